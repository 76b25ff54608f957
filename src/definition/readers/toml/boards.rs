//! A TOML definition that draws its puzzle: sliding blocks, cars, pegs or a Sokoban level.

use itertools::Itertools;

use super::item::{Fields, Item};
use crate::definition::board::{Drawing, Fault, PegBoard, PegGrid, SlidingBlocks, read_shape};
use crate::definition::boards::{board_metric, rows_of, sliding_blocks};
use crate::definition::{Declaration, Goal, Metric, Overrides, State};
use crate::support::error::{Error, Result};
use crate::support::text::tokens;

const METRICS: &[(&str, Metric)] = &[("move", Metric::Move), ("step", Metric::Step)];
const SOKOBAN_METRICS: &[(&str, Metric)] = &[("step", Metric::Step), ("push", Metric::Push)];

const GRIDS: &[(&str, PegGrid)] =
    &[("square", PegGrid::Square), ("triangular", PegGrid::Triangular)];

type BoardReader = fn(Item<'_>, &Fields<'_>, &Overrides) -> Result<Declaration>;

/// The key that each kind of board is drawn under, and its reader.
pub(super) const KINDS: [(&str, BoardReader); 4] =
    [("board", blocks), ("cars", cars), ("pegs", pegs), ("sokoban", sokoban)];

/// The rows of a drawing, with their source, so that an error can point at a row's line.
struct Rows<'a> {
    item: Item<'a>,
    /// Each row, with the TOML value that it comes from.
    rows: Vec<(Item<'a>, &'a str)>,
}

impl<'a> Rows<'a> {
    /// Reads the rows from one text, or from a list with a text for each row.
    fn of(item: Item<'a>) -> Result<Self> {
        let mut rows = Vec::new();
        for part in item.one_or_many() {
            rows.extend(rows_of(part.text()?).into_iter().map(|row| (part, row)));
        }
        Ok(Self { item, rows })
    }

    /// Reads the rows of each goal. A list of single rows is one goal.
    fn of_goals(item: Item<'a>, height: usize) -> Result<Vec<Self>> {
        let all = Self::of(item)?;
        if all.rows.len() <= height || height > 1 && all.rows.len() == item.one_or_many().len() {
            return Ok(vec![all]);
        }
        item.one_or_many().map(Self::of).collect()
    }

    /// Refuses an empty line between rows, where it could be a row without holes.
    fn check_has_no_gap(&self) -> Result<()> {
        for part in self.item.one_or_many() {
            if let Some(gap) = part.text()?.trim().lines().find(|line| line.trim().is_empty()) {
                return Err(
                    part.error_at(gap, "an empty line in a board; a row without holes is `#`")
                );
            }
        }
        Ok(())
    }

    fn texts(&self) -> Vec<&'a str> {
        self.rows.iter().map(|&(_, row)| row).collect()
    }

    /// All cells of the drawing, with nothing between them.
    fn as_word(&self) -> String {
        self.texts().into_iter().flat_map(tokens).collect()
    }

    fn error(&self, Fault { row, cause }: Fault) -> Error {
        match self.rows.get(row) {
            Some(&(part, text)) => part.error_at(text, cause),
            None => self.item.error(cause),
        }
    }
}

fn metric(fields: &Fields<'_>, usual: Metric) -> Result<Metric> {
    fields.get("metric").map_or(Ok(usual), |item| item.choice(METRICS))
}

fn blocks(board: Item<'_>, fields: &Fields<'_>, overrides: &Overrides) -> Result<Declaration> {
    let read = |rows: &Rows<'_>| Drawing::read(&rows.texts()).map_err(|fault| rows.error(fault));
    let start = Rows::of(board)?;
    let drawing = read(&start)?;
    let Some(goal) = fields.get("goal") else {
        return Err(board.error(
            "the board has no `goal`: draw it again, with `?` for all but the blocks that matter",
        ));
    };
    let goals = Rows::of_goals(goal, start.rows.len())?;
    let drawings: Vec<Drawing> = goals.iter().map(read).try_collect()?;
    let built = sliding_blocks(&drawing, &drawings, metric(fields, Metric::Move)?, overrides)
        .map_err(|(goal, fault)| goal.map_or(&start, |goal| &goals[goal]).error(fault))?;
    match (fields.get("shapes"), fields.get("empty")) {
        (None, None) => Ok(Declaration::of_blocks(built)),
        (None, Some(empty)) => Err(empty.error("`empty` needs `shapes`, the blocks to be added")),
        (Some(shapes), empty) => all_blocks(built, shapes, empty),
    }
}

/// Reads the game in which blocks of some `shapes` are added to a board.
fn all_blocks(
    built: (SlidingBlocks, State),
    shapes: Item<'_>,
    empty: Option<Item<'_>>,
) -> Result<Declaration> {
    let shape = |item: Item<'_>| {
        let shape = read_shape(&rows_of(item.text()?)).map_err(|cause| item.error(cause))?;
        let too_large = || item.error("this shape does not fit on the board");
        Some(shape).filter(|shape| built.0.has_room_for(shape)).ok_or_else(too_large)
    };
    let read: Vec<_> = shapes.one_or_many().map(shape).try_collect()?;
    if read.is_empty() {
        return Err(shapes.error("`shapes` is empty; list some, such as \"x\" and \"xx\""));
    }
    let least_empty = empty.map_or(Ok(1), |item| item.number(0..=built.0.empty_cells()))?;
    Declaration::of_all_blocks(built, &read, least_empty).map_err(|cause| shapes.error(cause))
}

fn cars(cars: Item<'_>, fields: &Fields<'_>, overrides: &Overrides) -> Result<Declaration> {
    let metric = metric(fields, Metric::Move)?;
    let board = Rows::of(cars)?;
    let word = board.as_word();
    let mut goals = Vec::new();
    if let Some(item) = fields.get("goal") {
        goals.extend(Rows::of_goals(item, board.rows.len())?.iter().map(Rows::as_word));
    }
    Declaration::of_cars(&word, &goals, metric, overrides).map_err(|cause| {
        match fields.get("goal") {
            Some(goal) if cause.starts_with("the goal") => goal.error(cause),
            _ => cars.error(cause),
        }
    })
}

fn sokoban(level: Item<'_>, fields: &Fields<'_>, overrides: &Overrides) -> Result<Declaration> {
    let own = fields.get("metric").map_or(Ok(Metric::Step), |item| item.choice(SOKOBAN_METRICS))?;
    let rows = Rows::of(level)?;
    let texts = rows.texts().into_iter().map(str::to_owned).collect_vec();
    let mut declaration = Declaration::of_sokoban(&texts, overrides.metric.unwrap_or(own))
        .map_err(|fault| rows.error(fault))?;
    let mut goals = Vec::new();
    for item in fields.get("goal").into_iter().flat_map(Item::one_or_many) {
        goals.push(declaration.parse(item.text()?).map_err(|cause| item.error(cause))?);
    }
    if !goals.is_empty() {
        declaration.set_goal(Goal::listed(goals));
    }
    Ok(declaration)
}

fn pegs(pegs: Item<'_>, fields: &Fields<'_>, overrides: &Overrides) -> Result<Declaration> {
    let grid = fields.get("grid").map(|item| item.choice(GRIDS)).transpose()?;
    let read = |rows: &Rows<'_>| {
        rows.check_has_no_gap()?;
        let board = PegBoard::read(&rows.texts()).map_err(|fault| rows.error(fault))?;
        if overrides.has_original_reading() {
            return Ok(board);
        }
        board.on_grid(grid).map_err(|fault| rows.error(fault))
    };
    let start = Rows::of(pegs)?;
    let board = read(&start)?;
    let mut goals = None;
    if let Some(item) = fields.get("goal") {
        for rows in Rows::of_goals(item, start.rows.len())? {
            let goal = read(&rows)?;
            if !goal.has_holes_of(&board) {
                return Err(rows.item.error("the goal has other holes than the board"));
            }
            goals.get_or_insert_with(Vec::new).push(goal.pegs);
        }
    }
    let metric = board_metric(metric(fields, Metric::Step)?, overrides);
    let own_start = fields.get("start").and_then(|item| item.text().ok());
    let other_start = overrides.start.as_deref().or(own_start);
    Declaration::of_pegs(&board, goals, other_start, metric).map_err(|fault| start.error(fault))
}
