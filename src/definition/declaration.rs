//! A puzzle as a file or family declares it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bandages::Bandage;
use super::board::{Board, Game};
use super::cube_notation::CubeRotations;
use super::generated::Generator;
use super::goal::Goal;
use super::moves::{Alias, Metric, NamedMove, check_move_name};
use super::notation::Notation;
use super::parameters::Parameters;
use super::pattern::{Facts, Pattern};
use super::presentation::{DrawingStyle, JudgeFormat, Picture};
use super::prices::Price;
use super::puzzle::QuestionKind;
use super::puzzle_orientations::PuzzleOrientations;
use super::state::{Cell, State, Value};
use super::sticker_mask::StickerMask;
use crate::support::phrases::{grouped, quoted};

// The limits that all readers share.
pub(super) const MAX_CELLS: usize = 10_000;
pub(super) const MAX_ORIENTATIONS: usize = 255;
pub(super) const MAX_GOALS: usize = 1_000_000;
/// The most moves that a file may declare, and the most branches of one.
pub(super) const MAX_MOVES: usize = 2_000;

/// The most cells of all goals together.
const MAX_GOAL_CELLS: usize = 32 * MAX_GOALS;

/// The most states that may be listed for a puzzle with this many cells.
pub(super) fn most_goals(cells: usize) -> usize {
    MAX_GOALS.min(MAX_GOAL_CELLS / cells)
}

/// A puzzle as a file reader or a family fills it in, before it becomes a definition.
///
/// Every state must have a value of its notation for each cell, and every action must permute
/// cells within their sets. [`finish`](Self::finish) checks what needs the whole puzzle.
pub(super) struct Declaration {
    pub(super) name: String,
    pub(super) heading: Option<String>,
    /// The family that a file names, with its parameters.
    pub(super) family: Option<Parameters>,
    /// The puzzle's rules in words, or empty if none were given.
    pub(super) about: String,
    pub(super) notation: Notation,
    pub(super) moves: Vec<NamedMove>,
    pub(super) aliases: Vec<Alias>,
    /// Moves that a scramble may have and a solution may not, such as rotations of the whole puzzle.
    pub(super) scramble_moves: Vec<NamedMove>,
    /// Whether `r` and `R` are different moves, as they are in twisty puzzles.
    pub(super) is_case_sensitive: bool,
    /// A sentence for the user about each rule of the file that is not applied.
    pub(super) notes: Vec<String>,
    pub(super) bandages: Vec<Bandage>,
    /// Costs that are asked for by name, and have not been given to their moves yet.
    pub(super) prices: Vec<Price>,
    /// The line on which each move is declared, in a file.
    pub(super) move_lines: FxHashMap<String, usize>,
    /// Whether each move can also be played backwards.
    pub(super) inverses: bool,
    pub(super) metric: Metric,
    /// The metrics that the puzzle supports.
    pub(super) metrics: &'static [Metric],
    /// The goals, never empty. If there is a `condition`, they only tell which pieces there are.
    pub(super) goals: Vec<State>,
    pub(super) condition: Option<Goal>,
    /// If a goal with `?` has made several goals, the image of the unmasked goal among them.
    pub(super) solved: Option<State>,
    pub(super) start: Option<State>,
    pub(super) forward: bool,
    /// The code that generates the moves, if they are not permutations. They then have no actions.
    pub(super) generator: Option<Generator>,
    pub(super) forbidden: Vec<State>,
    pub(super) illegal: Vec<(Cell, Value)>,
    /// Forbidden patterns that name more than one cell.
    pub(super) barred: Vec<Facts>,
    /// Patterns of the states that are counted. If there are none, every state is counted.
    pub(super) only: Vec<Pattern>,
    pub(super) question_kind: QuestionKind,
    pub(super) puzzle_orientations: PuzzleOrientations,
    pub(super) stickers: StickerMask,
    /// The rotations of the whole puzzle, if it is a 3x3x3 cube or a part of one.
    pub(super) cube_rotations: Option<CubeRotations>,
    /// The home cells of the pieces that each suggested pattern database tracks.
    pub(super) suggested_patterns: Vec<Vec<Cell>>,
    /// What the moves do, where their names leave that open.
    pub(super) legend: String,
    pub(super) judge_format: JudgeFormat,
    pub(super) picture: Picture,
}

impl Declaration {
    /// A puzzle with one goal and exactly these moves.
    pub(super) fn new(notation: Notation, goal: State, moves: Vec<NamedMove>) -> Self {
        assert_eq!(goal.0.len(), notation.cells(), "a goal has a value for each cell");
        Self {
            name: String::new(),
            heading: None,
            family: None,
            about: String::new(),
            picture: Picture::suited_to(&notation, None),
            notation,
            moves,
            aliases: Vec::new(),
            scramble_moves: Vec::new(),
            is_case_sensitive: false,
            notes: Vec::new(),
            bandages: Vec::new(),
            prices: Vec::new(),
            move_lines: FxHashMap::default(),
            inverses: false,
            metric: Metric::Quarter,
            metrics: &[Metric::Half, Metric::Quarter],
            goals: vec![goal],
            condition: None,
            solved: None,
            start: None,
            forward: false,
            generator: None,
            forbidden: Vec::new(),
            illegal: Vec::new(),
            barred: Vec::new(),
            only: Vec::new(),
            stickers: StickerMask::default(),
            cube_rotations: None,
            suggested_patterns: Vec::new(),
            question_kind: QuestionKind::Goals,
            puzzle_orientations: PuzzleOrientations::default(),
            legend: String::new(),
            judge_format: JudgeFormat::built_in(JudgeFormat::DEFAULT),
        }
    }

    /// Records that `line` of a file declares the move `name`, or says why it may not.
    pub(super) fn declare(&mut self, name: &str, line: usize) -> Result<(), String> {
        check_move_name(name)?;
        if let Some(earlier) = self.move_lines.insert(name.to_owned(), line) {
            return Err(format!("duplicate move {}: line {earlier} has it too", quoted(name)));
        }
        if self.move_lines.len() > MAX_MOVES {
            return Err(format!("more than the limit of {} moves", grouped(MAX_MOVES)));
        }
        Ok(())
    }

    /// Stores a list of states in `goals`, and any other kind of goal in `condition`.
    pub(super) fn set_goal(&mut self, goal: Goal) {
        match goal {
            Goal::Listed(states) => {
                self.goals = Arc::unwrap_or_clone(states);
                self.condition = None;
            }
            condition => self.condition = Some(condition),
        }
    }

    /// Replaces the moves with those of `generator`.
    pub(super) fn set_generator(&mut self, generator: Generator) {
        let names = generator.move_names().into_iter();
        self.moves = names.map(|name| NamedMove { name, branches: Vec::new() }).collect();
        self.generator = Some(generator);
    }

    pub(super) fn board(&self) -> Option<&dyn Board> {
        self.generator.as_ref()?.board()
    }

    pub(super) fn game(&self) -> Option<&Arc<Game>> {
        self.generator.as_ref()?.game()
    }

    pub(super) fn has_pegs(&self) -> bool {
        self.picture.style == DrawingStyle::Holes
    }

    /// For each value, whether every goal has exactly one piece of its kind.
    pub(super) fn unique_pieces(&self) -> Vec<bool> {
        self.notation.values.unique_pieces(&self.goals)
    }
}
