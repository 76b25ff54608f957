//! Any puzzle, as the indexes see it: a definition through its reduction, and a Rust puzzle
//! through its own methods.

use std::sync::Arc;

use super::keys::{Key, Keys};
use super::layout::Probe;
use super::rank_moves::{RankMoves, ReducedIndex};
use crate::definition::{Definition, Rules, State, Value, state_bytes};
use crate::puzzle::{Cast, Handle, Packing, Puzzle, Ranking};
use crate::reduce::{ReducedState, Reduction};
use crate::support::error::{Error, Result};
use crate::support::random::Random;

/// A file has this many probes, each so many random steps on from the last.
const PROBES: usize = 6;
const PROBE_STEPS: u32 = 25;

/// A puzzle with the goals to search from.
pub(crate) struct Space<'p, P: Puzzle> {
    pub(crate) puzzle: Handle<'p, P>,
    /// The one goal that stands in for the puzzle's own, if any does.
    target: Option<P::State>,
    /// Sorted, without repeats. Empty where they are a definition's own, which are not copied.
    listed_goals: Arc<[P::State]>,
    /// `None` for a Rust puzzle.
    pub(crate) reduced: Option<Reduced<P::State>>,
}

/// A definition's reduction, for generic code that knows its states only as `S`.
pub(crate) struct Reduced<S> {
    pub(crate) reduction: Arc<Reduction>,
    cast: Cast<S>,
}

impl<S> Reduced<S> {
    #[inline]
    pub(crate) fn reduce(&self, state: &S) -> Option<ReducedState> {
        self.reduction.reduce((self.cast.values)(state))
    }

    pub(crate) fn restore(&self, reduced: &ReducedState) -> S {
        (self.cast.state)(&self.reduction.restore(reduced).0)
    }

    /// A ranking of reduced states, as one of the puzzle's own.
    pub(crate) fn ranking<'p>(&self, ranking: impl ReducedIndex + 'p) -> StateRanking<'p, S>
    where
        S: 'p,
    {
        Box::new(ThroughReduction { reduced: self.clone(), inner: ranking })
    }
}

impl<S> Clone for Reduced<S> {
    fn clone(&self) -> Self {
        Self { reduction: self.reduction.clone(), cast: self.cast }
    }
}

impl<P: Puzzle> Clone for Space<'_, P> {
    fn clone(&self) -> Self {
        Self {
            puzzle: self.puzzle.clone(),
            target: self.target.clone(),
            listed_goals: self.listed_goals.clone(),
            reduced: self.reduced.clone(),
        }
    }
}

impl<'p, P: Puzzle + 'p> Space<'p, P> {
    pub(crate) fn new(puzzle: Handle<'p, P>) -> Result<Self> {
        let mut reduced = None;
        if let Some((definition, cast)) = Definition::behind(&*puzzle) {
            definition.check_has_goals()?;
            reduced =
                Some(Reduced { reduction: Arc::new(Reduction::of(&definition.rules)?), cast });
        }
        let mut goals = if reduced.is_none() { puzzle.goals() } else { Vec::new() };
        goals.sort_unstable();
        goals.dedup();
        Ok(Self { puzzle, target: None, listed_goals: goals.into(), reduced })
    }

    /// The same puzzle, with this state as its only goal.
    pub(crate) fn towards(&self, target: &P::State) -> Result<Self> {
        let mut space = Self {
            target: Some(target.clone()),
            listed_goals: [target.clone()].into(),
            ..self.clone()
        };
        if let Some(definition) = space.retargeted()
            && let Some(reduced) = &mut space.reduced
        {
            reduced.reduction = Arc::new(Reduction::of(&definition.rules)?);
        }
        Ok(space)
    }

    fn retargeted(&self) -> Option<Definition> {
        let (definition, cast) = Definition::behind(&*self.puzzle)?;
        Some(definition.towards(State::from((cast.values)(self.target.as_ref()?))))
    }

    pub(crate) fn definition(&self) -> Option<&Definition> {
        Definition::behind(&*self.puzzle).map(|(definition, _)| definition)
    }

    /// Whether the goals are the puzzle's own, which its symmetries keep.
    pub(crate) fn has_own_goals(&self) -> bool {
        self.target.is_none()
    }

    /// The definition's rules and the conversions of its states, if its goals are the space's.
    fn own_rules(&self) -> Option<(&Rules, Cast<P::State>)> {
        let (definition, cast) = Definition::behind(&*self.puzzle)?;
        self.has_own_goals().then_some((&definition.rules, cast))
    }

    /// Sorted, without repeats.
    pub(crate) fn goals(&self) -> impl ExactSizeIterator<Item = P::State> + '_ {
        let count =
            self.own_rules().map_or(self.listed_goals.len(), |(rules, _)| rules.goals.len());
        (0..count).map(|index| match self.own_rules() {
            Some((rules, cast)) => (cast.state)(rules.goals[index].values()),
            None => self.listed_goals[index].clone(),
        })
    }

    pub(crate) fn is_goal(&self, state: &P::State) -> bool {
        match self.own_rules() {
            Some((rules, cast)) => rules.is_goal((cast.values)(state)),
            None => self.listed_goals.binary_search(state).is_ok(),
        }
    }

    pub(crate) fn state_bytes(&self) -> u64 {
        bytes_of_state(&*self.puzzle)
    }

    pub(crate) fn is_reversible(&self) -> bool {
        match &self.reduced {
            Some(reduced) => reduced.reduction.rules.is_reversible(),
            None => self.puzzle.is_reversible(),
        }
    }

    /// A Rust puzzle's packing, which it needs to be stored.
    fn packing(&self) -> Result<&dyn Packing<P::State>> {
        match self.puzzle.packing() {
            Some(packing) if packing.words() > 0 => Ok(packing),
            _ => Err(Error::Input(format!(
                "{} has no `packing` of one word or more, which a table or a work folder needs",
                self.puzzle.title()
            ))),
        }
    }

    /// A hash that tells this puzzle and its goals from others.
    pub(crate) fn fingerprint(&self) -> Result<String> {
        if let Some(definition) = self.retargeted().as_ref().or(self.definition()) {
            return Ok(definition.rules.fingerprint());
        }
        // The states next to the goals show most changes that the identity fails to mention.
        let packing = self.packing()?;
        let mut lists: [Vec<Vec<u64>>; 2] = Default::default();
        for goal in self.goals() {
            lists[0].push(packing.packed(&goal));
            self.puzzle
                .each_predecessor(&goal, &mut |before| lists[1].push(packing.packed(&before)));
        }
        for list in &mut lists {
            list.sort_unstable();
            list.dedup();
        }
        let mut text = format!("{:?} {lists:?}", packing.identity());
        // It decides whether levels are kept as remainders.
        if !self.puzzle.is_reversible() {
            text.push_str(" one-way");
        }
        Ok(blake3::hash(text.as_bytes()).to_hex().to_string())
    }

    /// Keys for lists of states.
    pub(crate) fn keys(&self) -> Result<Box<dyn StateKeys<P::State> + 'p>> {
        if let Some(reduced) = &self.reduced {
            let inner = Keys::of(&reduced.reduction);
            return Ok(Box::new(ThroughReduction { reduced: reduced.clone(), inner }));
        }
        self.packing()?;
        Ok(Box::new(OwnKeys(self.puzzle.clone())))
    }

    /// Probes for an index that numbers states by `rank`, within `max_distance` of the goals.
    pub(crate) fn probes(
        &self,
        max_distance: Option<u32>,
        rank: impl Fn(&P::State) -> Option<Vec<u64>>,
    ) -> Result<Vec<Probe>> {
        let mut random = Random::new(0);
        let mut probes = Vec::new();
        let Some(mut state) = self.goals().next() else { return Ok(probes) };
        let mut steps_left = max_distance.unwrap_or(u32::MAX);
        for _ in 0..PROBES {
            for _ in 0..PROBE_STEPS.min(steps_left) {
                let mut before = Vec::new();
                self.puzzle.each_predecessor(&state, &mut |other| before.push(other));
                state = random.pick(&before).cloned().unwrap_or(state);
                steps_left -= 1;
            }
            if let Some(rank) = rank(&state) {
                probes.push(Probe { rank, state: self.stored_form(&state)? });
            }
        }
        Ok(probes)
    }

    /// Whether an index that numbers states by `rank` is the one that a file's probes came from.
    pub(crate) fn agrees_with(
        &self,
        probes: &[Probe],
        rank: impl Fn(&P::State) -> Option<Vec<u64>>,
    ) -> bool {
        probes.iter().all(|probe| {
            let state = self.of_stored_form(&probe.state);
            state.is_some_and(|state| rank(&state).as_ref() == Some(&probe.rank))
        })
    }

    fn stored_form(&self, state: &P::State) -> Result<Vec<u64>> {
        match &self.reduced {
            Some(reduced) => {
                Ok((reduced.cast.values)(state).iter().map(|&value| value.into()).collect())
            }
            None => Ok(self.packing()?.packed(state)),
        }
    }

    fn of_stored_form(&self, words: &[u64]) -> Option<P::State> {
        if let Some(reduced) = &self.reduced {
            let values: Option<Vec<Value>> =
                words.iter().map(|&word| word.try_into().ok()).collect();
            return Some((reduced.cast.state)(&values?));
        }
        let packing = self.packing().ok()?;
        (words.len() == packing.words()).then(|| packing.unpack(words))
    }
}

/// The memory of one state, with what it points to where that is known.
pub(crate) fn bytes_of_state<P: Puzzle>(puzzle: &P) -> u64 {
    match Definition::behind(puzzle) {
        Some((definition, _)) => state_bytes(definition.rules.cells()),
        None => size_of::<P::State>().max(1) as u64,
    }
}

/// A ranking of a puzzle's own states. It gives no rank at or above its size.
pub(crate) type StateRanking<'p, S> = Box<dyn StateIndex<S> + 'p>;

/// Such a ranking, with what a [`ReducedIndex`] can do beside. A Rust puzzle's can do neither.
pub(crate) trait StateIndex<S>: Ranking<S> + Send {
    fn bytes(&self) -> u64 {
        0
    }

    fn moves(&self, _memory: u64) -> Option<Box<dyn RankMoves + '_>> {
        None
    }
}

/// A puzzle's own states as keys of one length.
pub(crate) trait StateKeys<S>: Send + Sync {
    fn words(&self) -> usize;

    /// `None` for a state that can reach no goal.
    fn key(&self, state: &S) -> Option<Key>;

    fn state(&self, key: &[u64]) -> S;
}

/// An index of reduced states, asked about a definition's own.
struct ThroughReduction<S, I> {
    reduced: Reduced<S>,
    inner: I,
}

impl<S, I: Ranking<ReducedState>> Ranking<S> for ThroughReduction<S, I> {
    fn size(&self) -> u64 {
        self.inner.size()
    }

    fn rank(&self, state: &S) -> Option<u64> {
        self.inner.rank(&self.reduced.reduce(state)?)
    }

    fn unrank(&self, rank: u64) -> S {
        self.reduced.restore(&self.inner.unrank(rank))
    }
}

impl<S, I: ReducedIndex> StateIndex<S> for ThroughReduction<S, I> {
    fn bytes(&self) -> u64 {
        self.inner.bytes()
    }

    fn moves(&self, memory: u64) -> Option<Box<dyn RankMoves + '_>> {
        self.inner.moves(&self.reduced.reduction.rules, memory)
    }
}

impl<S> StateKeys<S> for ThroughReduction<S, Keys> {
    fn words(&self) -> usize {
        self.inner.words()
    }

    fn key(&self, state: &S) -> Option<Key> {
        Some(self.inner.key(&self.reduced.reduce(state)?))
    }

    fn state(&self, key: &[u64]) -> S {
        self.reduced.restore(&self.inner.state(key))
    }
}

/// A Rust puzzle that has a ranking, as that ranking.
pub(crate) struct OwnRanking<'p, P>(pub(crate) Handle<'p, P>);

impl<P: Puzzle> OwnRanking<'_, P> {
    fn ranking(&self) -> &dyn Ranking<P::State> {
        self.0.ranking().expect("a puzzle keeps the ranking that it had")
    }
}

impl<P: Puzzle> Ranking<P::State> for OwnRanking<'_, P> {
    fn size(&self) -> u64 {
        self.ranking().size()
    }

    fn rank(&self, state: &P::State) -> Option<u64> {
        let ranking = self.ranking();
        ranking.rank(state).filter(|&rank| rank < ranking.size())
    }

    fn unrank(&self, rank: u64) -> P::State {
        self.ranking().unrank(rank)
    }
}

impl<P: Puzzle> StateIndex<P::State> for OwnRanking<'_, P> {}

/// A Rust puzzle that has a packing, as its keys.
struct OwnKeys<'p, P>(Handle<'p, P>);

impl<P: Puzzle> OwnKeys<'_, P> {
    fn packing(&self) -> &dyn Packing<P::State> {
        self.0.packing().expect("a puzzle keeps the packing that it had")
    }
}

impl<P: Puzzle> StateKeys<P::State> for OwnKeys<'_, P> {
    fn words(&self) -> usize {
        self.packing().words()
    }

    fn key(&self, state: &P::State) -> Option<Key> {
        Some(Key::from_slice(&self.packing().packed(state)))
    }

    fn state(&self, key: &[u64]) -> P::State {
        self.packing().unpack(key)
    }
}
