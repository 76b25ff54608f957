//! Counting and listing positions, the ways to place a set of blocks on a floor.
//!
//! Places are decided in reading order: the first undecided place stays empty, or becomes the
//! anchor (first cell) of a block. Each position is reached once, even if blocks look alike.

use rustc_hash::FxHashMap;

use super::kinds::{Kind, Places};
use super::wanted::Wanted;
use crate::definition::state::{State, Value, in_order};

/// Counting gives up once it has cached the counts of more than this many partial positions.
const MAX_PARTIAL: usize = 1 << 19;

pub(super) struct Positions<'a> {
    /// The number of the floor's places.
    pub(super) places: usize,
    pub(super) kinds: &'a [Kind],
}

/// A position that is decided up to some place. It holds only what its completions depend on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Partial {
    /// The places that have a block, or are to stay empty.
    decided: Places,
    /// How many blocks of each kind are still to be laid, and how many more places may stay empty.
    left: Vec<u16>,
    spare: usize,
}

/// A block's kind and anchor.
type Laid = (usize, Value);

/// The number of completions of each partial position.
type Completions = FxHashMap<Partial, u64>;

impl Positions<'_> {
    /// The empty floor, or the floor with what a goal requires. `None` if too little room is left.
    fn beginning(&self, goal: Option<&Wanted>) -> Option<Partial> {
        let covered: usize = self.kinds.iter().map(Kind::area).sum();
        let mut partial = Partial {
            decided: Places::default(),
            left: self.kinds.iter().map(|kind| kind.labels.len() as u16).collect(),
            spare: self.places - covered,
        };
        if let Some(Wanted { blocks, empty }) = goal {
            partial.decided = *empty;
            partial.spare = partial.spare.checked_sub(empty.numbers().count())?;
            for &(kind, anchor) in blocks {
                partial = self.with_block(&partial, kind, anchor)?;
            }
        }
        Some(partial)
    }

    fn with_block(&self, partial: &Partial, kind: usize, anchor: Value) -> Option<Partial> {
        let covered = self.kinds[kind].covered(anchor)?;
        let is_too_soon = self.kinds[kind].follows.is_some_and(|own| partial.left[own] > 0);
        if partial.left[kind] == 0 || is_too_soon || covered.meets(partial.decided) {
            return None;
        }
        let mut next = Partial { decided: partial.decided | covered, ..partial.clone() };
        next.left[kind] -= 1;
        Some(next)
    }

    /// Each way to decide the first undecided place, with the block that it lays, if any. `None` if
    /// every block has been laid.
    fn choices(&self, partial: &Partial) -> Option<Vec<(Partial, Option<Laid>)>> {
        if partial.left.iter().all(|&left| left == 0) {
            return None;
        }
        let open = (0..self.places as Value).find(|&place| !partial.decided.contains(place));
        let open = open.expect("blocks that are left have places to cover");
        let mut choices = Vec::new();
        for kind in 0..self.kinds.len() {
            choices.extend(
                self.with_block(partial, kind, open).map(|next| (next, Some((kind, open)))),
            );
        }
        if let Some(spare) = partial.spare.checked_sub(1) {
            let decided = partial.decided | Places::of([open]);
            choices.push((Partial { decided, spare, left: partial.left.clone() }, None));
        }
        Some(choices)
    }

    /// Counts the completions of `partial`. `None` if the count overflows or the cache is full.
    fn completions(&self, partial: &Partial, known: &mut Completions) -> Option<u64> {
        if let Some(&count) = known.get(partial) {
            return Some(count);
        }
        let Some(choices) = self.choices(partial) else { return Some(1) };
        let mut count: u64 = 0;
        for (next, _) in choices {
            count = count.checked_add(self.completions(&next, known)?)?;
        }
        known.insert(partial.clone(), count);
        (known.len() <= MAX_PARTIAL).then_some(count)
    }

    pub(super) fn count(&self) -> Option<u64> {
        self.completions(&self.beginning(None)?, &mut Completions::default())
    }

    /// The positions that satisfy some goal, or `None` if there are more than `limit`.
    pub(super) fn solved(&self, goals: &[Wanted], limit: usize) -> Option<Vec<State>> {
        let mut states = Vec::new();
        let mut known = Completions::default();
        for goal in goals {
            let Some(partial) = self.beginning(Some(goal)) else { continue };
            if self.completions(&partial, &mut known)? > (limit - states.len()) as u64 {
                return None;
            }
            self.list(&partial, &mut goal.blocks.clone(), &known, &mut states);
        }
        Some(in_order(states))
    }

    /// Appends the completions of `partial`, whose blocks are `laid`. `known` has their counts.
    fn list(
        &self,
        partial: &Partial,
        laid: &mut Vec<Laid>,
        known: &Completions,
        states: &mut Vec<State>,
    ) {
        let Some(choices) = self.choices(partial) else {
            return states
                .push(State::of(in_order(laid.clone()).into_iter().map(|(_, anchor)| anchor)));
        };
        for (next, block) in choices.into_iter().filter(|(next, _)| known.get(next) != Some(&0)) {
            let before = laid.len();
            laid.extend(block);
            self.list(&next, laid, known, states);
            laid.truncate(before);
        }
    }
}
