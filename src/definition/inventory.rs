//! Which pieces a state must have to be an instance of a puzzle.

use itertools::Itertools;

use super::notation::Notation;
use super::state::{CellValues, State, Value, Values};
use crate::support::phrases::{counted, quoted};

/// The kinds of a state's pieces, each as its upright value, sorted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Inventory(CellValues);

impl Inventory {
    pub(super) fn of(state: &State, values: &Values) -> Self {
        let mut kinds: CellValues = state.0.iter().map(|&value| values.upright(value)).collect();
        kinds.sort_unstable();
        Self(kinds)
    }

    /// The distinct inventories of `goals`.
    pub(super) fn of_goals(goals: &[State], values: &Values) -> Vec<Self> {
        goals.iter().map(|goal| Self::of(goal, values)).unique().collect()
    }

    pub(super) fn kinds(&self) -> &[Value] {
        &self.0
    }

    fn count(&self, kind: Value) -> usize {
        self.0.iter().filter(|&&other| other == kind).count()
    }

    /// Refuses an inventory that is not one of `goals`.
    pub(super) fn check_among(&self, goals: &[Self], notation: &Notation) -> Result<(), String> {
        if goals.contains(self) {
            return Ok(());
        }
        let goal = &goals[0];
        let kinds = self.0.iter().chain(&goal.0).copied();
        let kind = kinds
            .filter(|&kind| self.count(kind) != goal.count(kind))
            // Blame a `?` last, since in an instance it only stands in for some other label.
            .min_by_key(|&kind| notation.label(kind) == "?")
            .expect("different inventories differ in some kind");
        Err(format!(
            "{} appears {} here, but {} in the goal",
            quoted(notation.label(kind)),
            counted(self.count(kind), "time"),
            counted(goal.count(kind), "time")
        ))
    }

    /// Refuses a position in which no colour has at least `needed` cells.
    pub(super) fn check_fills(&self, needed: usize, notation: &Notation) -> Result<(), String> {
        let colours = 0..notation.values.count() as Value;
        if colours.clone().any(|colour| self.count(colour) >= needed) {
            return Ok(());
        }
        let mut counts = colours
            .map(|colour| format!("{} of colour {}", self.count(colour), notation.label(colour)));
        Err(format!("no colour has {needed} cells: the board has {}", counts.join(", ")))
    }
}
