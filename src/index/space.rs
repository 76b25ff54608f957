//! Any puzzle, as the indexes see it: a definition through its reduction, and a Rust puzzle
//! through its own methods.

use std::sync::Arc;

use super::layout::Probe;
use super::of_states::{OwnKeys, StateKeys};
use super::reduced::Reduced;
use crate::definition::{Definition, Rules, State, Value, state_bytes};
use crate::puzzle::{Cast, Handle, Packing, Puzzle};
use crate::reduce::Reduction;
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

    #[inline]
    pub(crate) fn each_predecessor(&self, state: &P::State, visit: &mut dyn FnMut(P::State)) {
        self.puzzle.each_predecessor(state, visit);
    }

    pub(crate) fn is_plain(&self) -> bool {
        true
    }

    pub(crate) fn is_confined(&self) -> bool {
        false
    }

    pub(crate) fn has_own_symmetries(&self) -> bool {
        self.has_own_goals()
    }

    /// Whether a state can lie at only one distance, whatever way leads to it.
    pub(crate) fn is_graded(&self) -> bool {
        self.reduced.as_ref().is_some_and(|reduced| reduced.reduction.rules.is_graded())
    }

    pub(crate) fn admits(&self, _state: &P::State) -> Result<bool> {
        Ok(true)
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
    pub(crate) fn packing(&self) -> Result<&dyn Packing<P::State>> {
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
            return Ok(reduced.keys());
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
