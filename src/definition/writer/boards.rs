//! Writing the puzzles that a file draws: blocks, cars, Sokoban and pegs.

use itertools::Itertools;

use super::file::{File, drawing};
use crate::definition::board::all_goals;
use crate::definition::pattern::of_state;
use crate::definition::{Board, Declaration, Goal, Pattern, QuestionKind, State};

/// Writes a board of blocks, cars or boxes. Without a start, the position drawn is `any_position`.
pub(super) fn write_board(
    declaration: &Declaration,
    board: &dyn Board,
    any_position: &State,
    file: &mut File,
) {
    let Declaration { question_kind, goals, .. } = declaration;
    let drawn = |state: &State| {
        drawing(board.rows_in(&board.format(&state.0)).expect("a board reads what it writes"))
    };
    file.set(board.key(), drawn(if question_kind.has_start() { &goals[0] } else { any_position }));
    if let Some(game) = declaration.game() {
        file.set("shapes", game.shape_pictures());
        file.set("empty", game.least_empty as i64);
    } else if !question_kind.has_start() {
        file.set("start", false);
    }
    match question_kind {
        _ if board.takes_pictured_goals() => {
            file.set_each("goal", board.goal_pictures().into_iter().map(drawing));
        }
        QuestionKind::FromStart(Goal::Listed(listed)) => {
            file.set_each("goal", listed.iter().map(drawn))
        }
        // Without a start, the goals need writing only if they are not all the solved positions.
        _ if !question_kind.has_start()
            && !are_all_solved(goals, board, &declaration.forbidden) =>
        {
            file.set_each("goal", goals.iter().map(drawn));
        }
        _ => {}
    }
}

fn are_all_solved(goals: &[State], board: &dyn Board, forbidden: &[State]) -> bool {
    all_goals(board, forbidden).is_ok_and(|solved| solved == goals)
}

pub(super) fn write_pegs(declaration: &Declaration, file: &mut File) {
    let Declaration { question_kind, goals, picture, notation, .. } = declaration;
    let drawn = |pattern: &Pattern| {
        let sign = |cell: usize| pattern[cell].map_or("?", |value| notation.text(value));
        drawing(picture.rows.iter().map(|row| {
            let signs: String = row.iter().map(|cell| cell.map_or(" ", sign)).collect();
            if signs.is_empty() { "#".to_owned() } else { signs }
        }))
    };
    file.set("pegs", drawn(&of_state(&goals[0])));
    let holes = picture.rows.iter().flat_map(|row| row.iter().positions(Option::is_some));
    // The rows of a triangular board lie half a step apart, which the picture has as odd columns.
    if holes.into_iter().all(|column| column % 2 == 0) {
        file.set("grid", "square");
    }
    if !question_kind.has_start() {
        file.set("start", false);
    }
    let patterns = match question_kind {
        QuestionKind::FromStart(Goal::Patterns(patterns)) => patterns.clone(),
        QuestionKind::FromStart(Goal::Listed(listed)) => listed.iter().map(of_state).collect(),
        QuestionKind::Forward { has_start: true } => Vec::new(),
        _ => goals.iter().map(of_state).collect(),
    };
    file.set_each("goal", patterns.iter().map(drawn));
}
