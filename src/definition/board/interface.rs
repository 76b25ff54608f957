//! The trait that each kind of board implements. A position is any legal placement of the pieces.

use itertools::Itertools;

use super::drawing::Fault;
use super::floor::Place;
use super::scenery::Scenery;
use crate::definition::generator::MoveGenerator;
use crate::definition::state::{State, Value};
use crate::support::error::{Error, Result};
use crate::support::phrases::grouped;
use crate::support::shortage::Shortage;

/// The most solved positions that a search without a start may begin from.
const MAX_SOLVED: usize = 1_000_000;

/// A board's goals, symmetries, text and picture. Its symmetries preserve the costs of its moves.
pub(crate) trait Board: MoveGenerator {
    /// The name of each value that a state can hold. For a single board, the values are places.
    fn value_names(&self) -> Vec<String>;

    fn is_goal(&self, pieces: &[Value]) -> bool;

    /// Words that complete "the goal is".
    fn goal_in_words(&self) -> String;

    /// The key under which a definition file draws this board.
    fn key(&self) -> &'static str;

    /// The rows of each goal's picture. Empty if the board's goals are not pictures.
    fn goal_pictures(&self) -> Vec<Vec<String>> {
        Vec::new()
    }

    /// Whether the board is built from the user's goals, which are given as pictures.
    fn takes_pictured_goals(&self) -> bool {
        false
    }

    /// Prepares a search of all positions. Pieces that look alike and can never pass each other
    /// keep the order that they have in this state, because swapping them makes no new position.
    fn keep_order_of(&mut self, _pieces: &[Value]) {}

    /// Every position that is a goal, or `None` if there are more than `limit`.
    fn solved_positions(&self, _limit: usize) -> Option<Vec<State>> {
        None
    }

    /// The number of positions, or `None` if there are too many to count.
    fn count_positions(&self) -> Option<u64> {
        None
    }

    /// The number of symmetries, without the identity. Each maps moves to moves and goals to goals.
    fn symmetries(&self) -> usize {
        0
    }

    fn image(&self, _symmetry: usize, _pieces: &[Value]) -> State {
        unreachable!("a board that has symmetries maps its states")
    }

    /// The state that has its pieces in these places, if they can all be there.
    fn arranged(&self, pieces: &[Value]) -> Option<State>;

    /// The row or rows of a board that a line holds, or `None` if the line is other text.
    fn rows_in(&self, line: &str) -> Option<Vec<String>>;

    /// Whether the puzzle's own picture has this word in a cell.
    fn has_label(&self, _word: &str) -> bool {
        false
    }

    /// Whether an instance may label its pieces with any letters.
    fn takes_any_letters(&self) -> bool {
        false
    }

    /// The rows of a small board, if `row` can also be read as that whole board.
    fn as_whole_board(&self, _row: &str) -> Option<Vec<String>> {
        None
    }

    /// The number of rows of a board that begins with `first_row`.
    fn height(&self, first_row: &str) -> usize;

    fn read(&self, rows: &[String]) -> std::result::Result<State, Fault>;

    /// The catalog name of the board of this kind that has these rows, or why the rows are invalid.
    /// `None` if the catalog cannot name other boards of this kind.
    fn name_of_other(&self, _rows: &[String]) -> Option<std::result::Result<String, Fault>> {
        None
    }

    /// Writes a state on one line.
    fn format(&self, pieces: &[Value]) -> String;

    fn scenery(&self) -> Scenery;

    /// For each piece, its index in [`Scenery::looks`] and its place.
    fn scene(&self, pieces: &[Value]) -> Vec<(usize, Place)>;
}

impl dyn Board + '_ {
    /// Reads a state, on one line or several.
    pub(crate) fn parse(&self, text: &str) -> std::result::Result<State, String> {
        let mut rows = Vec::new();
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            rows.extend(self.rows_in(line).unwrap_or_else(|| vec![line.to_owned()]));
        }
        self.read(&rows).map_err(|fault| fault.cause)
    }
}

/// Lists the goals of a search without a start: the solved positions that are not forbidden.
pub(in crate::definition) fn all_goals(
    board: &dyn Board,
    forbidden: &[State],
) -> Result<Vec<State>> {
    let Some(goals) = board.solved_positions(MAX_SOLVED) else {
        let cause = format!(
            "more than the limit of {} layouts of these pieces are solved; search from a start instead",
            grouped(MAX_SOLVED)
        );
        return Err(Shortage::past_limit(cause).into());
    };
    let goals = goals.into_iter().filter(|goal| !forbidden.contains(goal)).collect_vec();
    if goals.is_empty() {
        return Err(Error::input("no layout of these pieces is solved"));
    }
    Ok(goals)
}
