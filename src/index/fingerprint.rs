//! Checks that a stored file matches a search. The *fingerprint* identifies the puzzle and its
//! goals, and the *index checks*, a few states with their ranks, show that the index is unchanged.

use super::layout::IndexCheck;
use super::space::{Aim, SearchSpace};
use crate::definition::State;
use crate::graph::Identity;
use crate::support::error::Result;
use crate::support::random::Random;

/// A file has this many index checks. Their states lie along a random walk from a goal.
const INDEX_CHECKS: usize = 6;
/// The number of random steps from the state of one index check to that of the next.
const STEPS_BETWEEN_CHECKS: u32 = 25;

/// Gives a state's rank, or the words of an engine's key for it.
pub(crate) type Numbering<'a> = &'a dyn Fn(&State) -> Option<Vec<u64>>;

fn hashed(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex().to_string()
}

impl SearchSpace<'_> {
    /// A hash that tells this puzzle and its goals from others. Files store it, so it must never
    /// change for a search that can be stated today. `tests/api/fingerprints.rs` holds it fixed.
    pub(crate) fn fingerprint(&self) -> Result<String> {
        let graph = self.graph();
        graph.check_can_be_stored()?;
        if self.is_plain() {
            let target = self.goals().first().filter(|_| self.aim == Aim::Target);
            return Ok(match graph.identity(target) {
                Identity::Fingerprint(fingerprint) => fingerprint,
                Identity::Packing(identity) => self.fingerprint_with_goals(&identity),
            });
        }
        // The goals that a start reaches follow from the start, so they need not be hashed.
        let (puzzle, back) = match graph.identity(None) {
            Identity::Fingerprint(fingerprint) => (fingerprint, "back".to_owned()),
            Identity::Packing(identity) => (
                format!("{identity:?} {}{}", graph.is_reversible(), self.costs_in_words()),
                format!("back from {:?}", self.sorted_keys(&self.question().goals)),
            ),
        };
        let aim = match self.aim {
            Aim::Starts => "explored".to_owned(),
            Aim::Reached { .. } => back,
            Aim::Own => format!("on from {:?}", self.sorted_keys(self.goals())),
            Aim::Target => format!("{} {:?}", self.is_forward, self.sorted_keys(self.goals())),
        };
        Ok(hashed(&format!("{puzzle} {:?} {aim}", self.sorted_keys(&self.question().starts))))
    }

    /// Hashes the identity of a Rust puzzle together with its goals and their predecessors. The
    /// predecessors reveal most changes to the rules that the identity fails to mention.
    fn fingerprint_with_goals(&self, identity: &str) -> String {
        let mut before = Vec::new();
        for goal in self.goals() {
            self.each_predecessor(goal, None, &mut |state| before.push(state));
        }
        let lists = [self.sorted_keys(self.goals()), self.sorted_keys(&before)];
        // Reversibility decides whether the levels keep only distances mod 3.
        let one_way = if self.graph().is_reversible() { "" } else { " one-way" };
        hashed(&format!("{identity:?} {lists:?}{one_way}{}", self.costs_in_words()))
    }

    fn costs_in_words(&self) -> String {
        if self.costs.are_unit() { String::new() } else { format!(" at {:?}", self.costs.all()) }
    }

    fn sorted_keys(&self, states: &[State]) -> Vec<Vec<u64>> {
        let mut keys: Vec<_> = states.iter().map(|state| self.stored_key(state)).collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    fn stored_key(&self, state: &State) -> Vec<u64> {
        self.graph().key(state).expect("a graph that can be stored packs every state").to_vec()
    }

    /// Records how an index numbers a few states within `max_distance` of the goals.
    pub(crate) fn index_checks(
        &self,
        max_distance: Option<u32>,
        numbering: Numbering<'_>,
    ) -> Vec<IndexCheck> {
        let mut random = Random::new(0);
        let mut checks = Vec::new();
        let Some(mut state) = self.goals().first().cloned() else { return checks };
        let mut steps_left = max_distance.unwrap_or(u32::MAX);
        for _ in 0..INDEX_CHECKS {
            for _ in 0..STEPS_BETWEEN_CHECKS.min(steps_left) {
                let mut before = Vec::new();
                self.each_predecessor(&state, None, &mut |other| before.push(other));
                state = random.pick(&before).cloned().unwrap_or(state);
                steps_left -= 1;
            }
            if let Some(rank) = numbering(&state) {
                checks.push(IndexCheck { rank, state: self.stored_key(&state) });
            }
        }
        checks
    }

    /// Whether `numbering` gives each state in a file's `checks` the rank that the file records.
    pub(crate) fn agrees_with(&self, checks: &[IndexCheck], numbering: Numbering<'_>) -> bool {
        let graph = self.graph();
        checks.iter().all(|IndexCheck { rank, state }| {
            state.len() == graph.key_words()
                && numbering(&graph.state(state)).as_ref() == Some(rank)
        })
    }
}
