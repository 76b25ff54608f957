//! Giving moves the costs that a file or the user asks for by name.

use itertools::Itertools;

use super::action::{Action, Condition};
use super::costs::Cost;
use super::moves::{Alias, NamedMove};
use super::notation::Notation;
use super::source::Source;
use super::state::Cell;
use crate::support::error::{Error, Setting};
use crate::support::phrases::{hint, quoted};

/// A cost for this name applies to any move, in states where it changes only `?` pieces and blanks.
pub(super) const UNNAMED: &str = "?";

/// A cost that is requested for a move by its name.
#[derive(Clone, Debug)]
pub(super) struct Price {
    pub(super) name: String,
    pub(super) cost: Cost,
    /// The line of the file that sets the cost, or `None` if the user's overrides set it.
    pub(super) line: Option<usize>,
}

/// The error for a price that cannot be applied.
pub(super) fn price_error(
    Price { name, cost, line }: &Price,
    cause: String,
    source: &Source,
) -> Error {
    match line {
        Some(line) => Error::at_line(&source.spec, *line, "", cause),
        None => Error::Override {
            setting: Setting::Cost,
            value: format!("{name}={cost}"),
            cause: format!("{}: {cause}", source.spec),
        },
    }
}

impl NamedMove {
    pub(super) fn set_cost(&mut self, cost: Cost) {
        self.branches = self.branches.drain(..).map(|branch| branch.at_cost(cost)).collect();
    }
}

/// The index of the move called `name`. Another letter case matches if it fits only one move.
pub(super) fn place_of(name: &str, moves: &[NamedMove], aliases: &[Alias]) -> Option<usize> {
    let alias = aliases.iter().find(|alias| alias.name == name);
    let name = alias.map_or(name, |alias| &alias.meaning);
    moves.iter().position(|named| named.name == name).or_else(|| {
        moves.iter().positions(|named| named.name.eq_ignore_ascii_case(name)).exactly_one().ok()
    })
}

pub(super) fn unknown_move(name: &str, moves: &[NamedMove]) -> String {
    format!("unknown move {}{}", quoted(name), hint(name, moves.iter().map(|named| &named.name)))
}

/// Gives `cost` to each move in states where it changes only `?` pieces and pieces that its own
/// conditions require, such as a blank. In other states the move keeps its cost.
pub(super) fn price_unnamed(
    moves: &mut [NamedMove],
    cost: Cost,
    notation: &Notation,
) -> Result<(), String> {
    if (0..notation.cells()).all(|cell| notation.unnamed_piece(cell).is_none()) {
        return Err("this cost is for moves of `?` pieces, but the goal has no `?`".to_owned());
    }
    for named in moves {
        let branches = named.branches.drain(..);
        named.branches = branches.flat_map(|branch| split(branch, cost, notation)).collect();
    }
    Ok(())
}

/// Splits an action into cases: one for each cell that can be the first to hold a named piece, and
/// one at `cost` for when all those cells hold `?`.
fn split(action: Action, cost: Cost, notation: &Notation) -> Vec<Action> {
    let changed = action.steps().iter().map(|step| step.from);
    let open: Vec<Cell> = changed.filter(|&cell| action.needed_in(cell).is_none()).collect();
    let mut cases = Vec::new();
    let mut unnamed_so_far = action.clone();
    for cell in open {
        let Some(value) = notation.unnamed_piece(cell.into()) else { return vec![action] };
        cases.push(unnamed_so_far.clone().when([Condition { cell, value, holds: false }]));
        unnamed_so_far = unnamed_so_far.when([Condition { cell, value, holds: true }]);
    }
    if cases.is_empty() {
        return vec![action];
    }
    cases.push(unnamed_so_far.at_cost(cost));
    cases
}
