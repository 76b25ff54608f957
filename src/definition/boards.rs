//! Declarations of board puzzles, shared by the catalog and the file readers.

use itertools::Itertools;

use super::board::{
    Board, Drawing, Fault, HOLE_LABELS, PegBoard, SlidingBlocks, Sokoban, rush_hour, usual_goals,
};
use super::declaration::Declaration;
use super::generated::Generator;
use super::goal::Goal;
use super::moves::Metric;
use super::notation::{CellSet, Notation};
use super::pattern::Pattern;
use super::presentation::JudgeFormat;
use super::source::Overrides;
use super::state::State;
use crate::support::phrases::quoted;

const BOARD_METRICS: &[Metric] = &[Metric::Move, Metric::Step];

pub(super) const BLOCK_LEGEND: &str = "b4-b5 moves the block at column b, row 4, down to row 5; a block is named by the left cell of its top row";
pub(super) const CAR_LEGEND: &str =
    "A+2 takes car A two cells right or down, and A-1 one cell left or up";

pub(super) const BLOCK_RULES: &str = "Blocks slide over the empty cells of a board, without turning. Cells \
    with one label are one block, a dot is empty and # a wall. Blocks that the goal does not name \
    look alike if they have one shape.";
pub(super) const CAR_RULES: &str = "Cars slide forwards and backwards in their rows and columns, over empty \
    cells. A board is written row by row, with a letter for each car, o for an empty cell and \
    x for a wall.";
const SOKOBAN_RULES: &str = "In Sokoban, a player (@) walks between walls (#), and can push one box ($) \
    at a time onto free floor, but never pull. A dot is a target, and * a box on one.";
const PEG_RULES: &str = "A peg (o) jumps in a straight line over a neighbouring peg into an \
    empty hole (a dot), and the peg that it passed is taken off. A state lists the holes row by row.";

/// The rows of a drawing that is typed on several lines, or with `/` between its rows.
pub(super) fn rows_of(text: &str) -> Vec<&str> {
    text.split(['\n', '/']).filter(|row| !row.trim().is_empty()).collect()
}

/// The user's metric if it applies to boards, or else the puzzle's `own` metric.
pub(super) fn board_metric(own: Metric, overrides: &Overrides) -> Metric {
    overrides.metric.filter(|metric| BOARD_METRICS.contains(metric)).unwrap_or(own)
}

/// Builds a board of sliding blocks, with its start. An error has the index of the goal at fault,
/// if any.
pub(super) fn sliding_blocks(
    start: &Drawing,
    goals: &[Drawing],
    metric: Metric,
    overrides: &Overrides,
) -> Result<(SlidingBlocks, State), (Option<usize>, Fault)> {
    let metric = board_metric(metric, overrides);
    let own = SlidingBlocks::new(start, goals, metric)?;
    let texts = &overrides.goals;
    if texts.is_empty() {
        return Ok(own);
    }
    let of_override = |goal: &str, Fault { cause, .. }| {
        (None, Fault { row: 0, cause: format!("the goal {}: {cause}", quoted(goal)) })
    };
    let read = |text: &String| Drawing::read(&rows_of(text)).map_err(|own| of_override(text, own));
    SlidingBlocks::new(start, &texts.iter().map(read).collect::<Result<Vec<_>, _>>()?, metric)
        .map_err(|(goal, fault)| of_override(&texts[goal.unwrap_or(0)], fault))
}

impl Declaration {
    /// Declares a puzzle whose moves `board` generates, counted in `metric`.
    fn of_board(board: impl Board + 'static, start: State, metric: Metric) -> Self {
        Self::of_generated_board(Generator::Board(Box::new(board)), start, metric)
    }

    pub(super) fn of_generated_board(generator: Generator, start: State, metric: Metric) -> Self {
        let board = generator.board().expect("the moves are those of a board");
        let places = CellSet::plain(start.0.len(), board.value_names()).called("place");
        let notation = Notation::new(vec![places]).expect("a board has few enough places");
        let mut declaration = Self {
            metric,
            metrics: BOARD_METRICS,
            condition: Some(Goal::OfBoard),
            start: Some(start.clone()),
            ..Self::new(notation, start, Vec::new())
        };
        declaration.set_generator(generator);
        declaration
    }

    pub(super) fn of_blocks((board, start): (SlidingBlocks, State)) -> Self {
        let metric = board.metric();
        let (about, legend) = (BLOCK_RULES.to_owned(), BLOCK_LEGEND.to_owned());
        Self { about, legend, ..Self::of_board(board, start, metric) }
    }

    /// Declares a Rush Hour puzzle from a position that is written as one word. Any `goals` are
    /// such words with `?`, and replace the usual goal.
    pub(super) fn of_cars(
        word: &str,
        goals: &[String],
        metric: Metric,
        overrides: &Overrides,
    ) -> Result<Self, String> {
        let metric = board_metric(metric, overrides);
        let goals = if overrides.goals.is_empty() { goals } else { &overrides.goals };
        let (board, start) = rush_hour(word, goals, metric, overrides)?;
        Ok(Self {
            about: CAR_RULES.to_owned(),
            legend: CAR_LEGEND.to_owned(),
            ..Self::of_board(board, start, metric)
        })
    }

    /// Declares a Sokoban level, counted in pushes if that is the metric, or else in steps.
    pub(super) fn of_sokoban(rows: &[String], metric: Metric) -> Result<Self, Fault> {
        let (mut level, start) = Sokoban::new(rows)?;
        level.is_walking_free = metric == Metric::Push;
        Ok(Self {
            about: SOKOBAN_RULES.to_owned(),
            judge_format: JudgeFormat::built_in("sokoban"),
            legend: "the player goes left, up, right or down; a capital pushes a box".to_owned(),
            metrics: &[Metric::Step, Metric::Push],
            ..Self::of_board(level, start, metric)
        })
    }

    /// Declares a peg solitaire puzzle. Without `goals` it gets the usual goals for its start,
    /// which is `other_start` if that is given to replace the drawing's.
    pub(super) fn of_pegs(
        board: &PegBoard,
        goals: Option<Vec<Pattern>>,
        other_start: Option<&str>,
        metric: Metric,
    ) -> Result<Self, Fault> {
        let Some(start) = board.pegs.iter().copied().collect::<Option<Vec<_>>>().map(State::of)
        else {
            return Err(Fault { row: 0, cause: "`?` is only for goals".to_owned() });
        };
        let holes = CellSet::dials(start.0.len(), HOLE_LABELS).called("sign");
        let mut notation = Notation::new(vec![holes]).expect("two values are within every limit");
        notation.joined = true;
        notation.row_starts = board.row_starts();
        let other_start = other_start.and_then(|text| notation.parse(text).ok());
        let goals = goals.unwrap_or_else(|| usual_goals(other_start.as_ref().unwrap_or(&start)));
        let (moves, aliases) = board.moves(metric)?;
        let example = moves.first().and_then(|named| named.name.split('-').next_tuple());
        let legend = example.map(|(from, to)| {
            format!("{from}-{to} is the jump of the peg in hole {from} to hole {to}; a hole's number is its row")
        });
        let mut declaration = Self {
            metric,
            metrics: BOARD_METRICS,
            aliases,
            about: PEG_RULES.to_owned(),
            start: Some(start.clone()),
            picture: board.picture(),
            legend: legend.unwrap_or_default(),
            ..Self::new(notation, start, moves)
        };
        declaration.set_goal(Goal::of_patterns(goals));
        Ok(declaration)
    }
}
