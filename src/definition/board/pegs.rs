//! Peg solitaire on a drawn board, square or triangular.
//!
//! A jump is a fixed change of three holes, so pegs need no [`Board`](super::Board). Each hole is a
//! dial, a cell whose value changes in place, so every engine can search the puzzle.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::drawing::{Fault, check_size};
use super::floor::{DIRECTIONS, Place};
use crate::definition::action::{Action, Condition};
use crate::definition::moves::{Alias, MAX_UNIT_MOVES, Metric, NamedMove};
use crate::definition::pattern::Pattern;
use crate::definition::presentation::{DrawingStyle, Picture};
use crate::definition::state::{Cell, State, Value};
use crate::support::phrases::{grouped, quoted};

/// The labels of a hole's values.
pub(in crate::definition) const HOLE_LABELS: [&str; 2] = [".", "o"];
const EMPTY: Value = 0;
const PEG: Value = 1;
const MAX_HOLES: usize = 1_000;
/// The limit on series of jumps by one peg. Series that have the same effect all count.
const MAX_SERIES: usize = 100_000;
/// The two extra directions of a triangular board, whose rows are stored without their slant.
const DIAGONALS: [Place; 2] = [Place { row: 1, column: 1 }, Place { row: -1, column: -1 }];

/// How the holes of a board lie. On a triangular grid, each hole has six neighbours.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::definition) enum PegGrid {
    Square,
    Triangular,
}

pub(in crate::definition) struct PegBoard {
    /// The places of the holes, in reading order.
    holes: Vec<Place>,
    is_triangular: bool,
    /// The content of each hole in the drawing, or `None` for a `?`.
    pub(in crate::definition) pegs: Pattern,
}

impl PegBoard {
    /// Reads `o` for a peg, `.` for an empty hole, and a space or `#` for no hole. Signs may have a
    /// space between them. If each row is then half a step from the last, the board is triangular.
    pub(in crate::definition) fn read(rows: &[impl AsRef<str>]) -> Result<Self, Fault> {
        let mut signs = Vec::new();
        for (row, text) in rows.iter().enumerate() {
            for (column, sign) in text.as_ref().chars().enumerate() {
                if !" #.oO?".contains(sign) {
                    let rule = "`o` is a peg, `.` an empty hole, and a space or `#` no hole";
                    return Err(Fault::in_row(
                        row,
                        format!("unknown sign {}: {rule}", quoted(&sign.to_string())),
                    ));
                }
                signs.extend((sign != ' ').then_some((Place::at(row, column), sign)));
            }
        }
        let drawn = signs.iter().map(|&(place, _)| place).collect_vec();
        let (places, is_triangular) = lattice(&drawn)?;
        let (mut holes, pegs): (Vec<Place>, Pattern) = (places.into_iter().zip(signs))
            .filter(|&(_, (_, sign))| sign != '#')
            .map(|(place, (_, sign))| {
                (place, (sign != '?').then_some(if sign == '.' { EMPTY } else { PEG }))
            })
            .unzip();
        let Some(left) = holes.iter().map(|hole| hole.column).min() else {
            return Err(Fault::in_row(0, "the board has no hole"));
        };
        holes.iter_mut().for_each(|hole| hole.column -= left);
        check_size(
            rows.len(),
            holes.iter().map(|hole| hole.column as usize + 1).fold(0, usize::max),
        )?;
        if let Some(&hole) = holes.get(MAX_HOLES) {
            return Err(Fault::at(
                hole,
                format!("a board is limited to {} holes", grouped(MAX_HOLES)),
            ));
        }
        Ok(Self { holes, is_triangular, pegs })
    }

    /// Puts the board on the grid that its file names. A file must name the grid if its picture
    /// could be a triangular board whose rows were typed without their indentation.
    pub(in crate::definition) fn on_grid(mut self, grid: Option<PegGrid>) -> Result<Self, Fault> {
        let fault = |cause: &str| Err(Fault::in_row(0, cause));
        match (grid, self.is_triangular, self.centred()) {
            (Some(PegGrid::Square), true, _) => {
                fault("each row lies half a step from the last, so the grid cannot be square")
            }
            (Some(PegGrid::Triangular), false, None) => fault(
                "on a triangular grid, indent each row by half a step more or less than the last",
            ),
            (Some(PegGrid::Triangular), false, Some(holes)) => {
                self.holes = holes;
                Ok(Self { is_triangular: true, ..self })
            }
            (None, false, Some(_)) => fault(
                "these rows could lie on either grid; add `grid = \"triangular\"` if pegs jump in \
                 six directions, or `grid = \"square\"` if they jump in four",
            ),
            _ => Ok(self),
        }
    }

    /// The holes on a triangular grid, with each row centred. `None` unless the rows have no
    /// gaps, and each has one hole more or less than the row before.
    fn centred(&self) -> Option<Vec<Place>> {
        let rows = self.holes.chunk_by(|a, b| a.row == b.row).collect_vec();
        let ends = rows.iter().map(|row| (row[0], row[row.len() - 1]));
        let has_gap = ends
            .zip(&rows)
            .any(|((first, last), row)| (last.column - first.column) as usize >= row.len());
        let is_stepped = rows.iter().tuple_windows().all(|(upper, lower)| {
            upper.len().abs_diff(lower.len()) == 1 && lower[0].row == upper[0].row + 1
        });
        if rows.len() < 3 || has_gap || !is_stepped {
            return None;
        }
        let mut holes = Vec::new();
        let mut first = 0;
        for (number, row) in rows.iter().enumerate() {
            // The rows are stored without their slant, so only a shorter row begins further right.
            first += i32::from(number > 0 && row.len() < rows[number - 1].len());
            holes.extend((first..).zip(*row).map(|(column, hole)| Place { column, ..*hole }));
        }
        Some(holes)
    }

    /// The first hole of each row.
    pub(in crate::definition) fn row_starts(&self) -> Vec<usize> {
        let starts_a_row =
            |&hole: &usize| hole == 0 || self.holes[hole].row != self.holes[hole - 1].row;
        (0..self.holes.len()).filter(starts_a_row).collect()
    }

    pub(in crate::definition) fn has_holes_of(&self, other: &Self) -> bool {
        self.holes == other.holes && self.is_triangular == other.is_triangular
    }

    /// The jumps from a hole, each as the hole that is jumped over and the hole landed in.
    fn jumps(&self, from: usize) -> impl Iterator<Item = (usize, usize)> + '_ {
        let diagonals = if self.is_triangular { &DIAGONALS[..] } else { &[] };
        DIRECTIONS.iter().chain(diagonals).filter_map(move |&direction| {
            let over = self.holes[from].plus(direction);
            Some((
                self.holes.binary_search(&over).ok()?,
                self.holes.binary_search(&over.plus(direction)).ok()?,
            ))
        })
    }

    /// The moves: single jumps, or in the move metric series of jumps by one peg. A move is named
    /// after the holes that its peg visits: `d2-d4-f4`. Series with the same effect are one move,
    /// which has the least of their names. The other names become aliases.
    pub(in crate::definition) fn moves(
        &self,
        metric: Metric,
    ) -> Result<(Vec<NamedMove>, Vec<Alias>), Fault> {
        let mut names: FxHashMap<Action, Vec<String>> = FxHashMap::default();
        let mut series = 0;
        let mut pending = (0..self.holes.len()).map(|hole| (vec![hole], Vec::new())).collect_vec();
        while let Some((visited, taken)) = pending.pop() {
            for (over, to) in
                self.jumps(visited[visited.len() - 1]).filter(|(over, _)| !taken.contains(over))
            {
                let visited = [&visited[..], &[to]].concat();
                let taken = [&taken[..], &[over]].concat();
                let name = visited.iter().map(|&hole| self.holes[hole].name()).join("-");
                names.entry(Self::series(&visited, &taken)).or_default().push(name);
                series += 1;
                if metric == Metric::Move {
                    pending.push((visited, taken));
                }
            }
            if names.len() > MAX_UNIT_MOVES || series > MAX_SERIES {
                let cause = format!(
                    "this board has more than the limit of {} series of jumps; use the step metric",
                    grouped(MAX_UNIT_MOVES)
                );
                return Err(Fault::in_row(0, cause));
            }
        }
        let mut moves = Vec::new();
        let mut aliases = Vec::new();
        for (action, mut names) in names {
            names.sort_unstable();
            let meaning = names.remove(0);
            aliases.extend(names.into_iter().map(|name| Alias { name, meaning: meaning.clone() }));
            moves.push(NamedMove::new(meaning, action));
        }
        Ok((moves, aliases))
    }

    fn series(visited: &[usize], taken: &[usize]) -> Action {
        let [first, last] = [visited[0], visited[visited.len() - 1]];
        let ends = if first == last { &[][..] } else { &[first, last] };
        let has = |value| move |&hole: &usize| Condition { cell: hole as Cell, value, holds: true };
        let pegs = taken.iter().chain([&first]).map(has(PEG));
        let empty = visited.iter().filter(|&&hole| hole != first).unique().map(has(EMPTY));
        Action::twisting(taken.iter().chain(ends).copied(), 1).when(pegs.chain(empty))
    }

    pub(in crate::definition) fn picture(&self) -> Picture {
        let last_row = self.holes[self.holes.len() - 1].row;
        // Columns count half steps, so that the rows of a triangular board can be staggered.
        let across = |hole: &Place| {
            2 * hole.column + if self.is_triangular { last_row - hole.row } else { 0 }
        };
        let left = self.holes.iter().map(across).fold(i32::MAX, i32::min);
        let mut picture =
            Picture::new(DrawingStyle::Holes, vec![Vec::new(); last_row as usize + 1]);
        let row_height = if self.is_triangular { 0.75_f64.sqrt() } else { 1.0 };
        for (cell, hole) in self.holes.iter().enumerate() {
            let row = &mut picture.rows[hole.row as usize];
            row.resize((across(hole) - left) as usize, None);
            row.push(Some(cell));
            picture
                .outlines
                .push(vec![(f64::from(across(hole)) / 2.0, f64::from(hole.row) * row_height)]);
            picture.names.push(hole.name());
        }
        picture
    }
}

/// The default goals: one last peg in the start's only empty hole, or else in any hole.
pub(in crate::definition) fn usual_goals(start: &State) -> Vec<Pattern> {
    let all = 0..start.0.len();
    let last_holes = match start.0.iter().positions(|&value| value == EMPTY).exactly_one() {
        Ok(hole) => hole..hole + 1,
        Err(_) => all.clone(),
    };
    let goal =
        |last| all.clone().map(|hole| Some(if hole == last { PEG } else { EMPTY })).collect();
    last_holes.map(goal).collect()
}

/// Converts places in the text to places on the grid, and tells whether the grid is triangular.
fn lattice(drawn: &[Place]) -> Result<(Vec<Place>, bool), Fault> {
    let joined = drawn.iter().tuple_windows().find(|&(a, b)| b.minus(*a) == Place::at(0, 1));
    if let Some((&joined, _)) = joined {
        let is_alone = |place: &Place| {
            DIRECTIONS.iter().all(|&step| drawn.binary_search(&place.plus(step)).is_err())
        };
        let is_spaced = |row: &[Place]| {
            row.len() > 2 && row.windows(2).all(|pair| pair[1].column - pair[0].column > 1)
        };
        if drawn.iter().any(is_alone) || drawn.chunk_by(|a, b| a.row == b.row).any(is_spaced) {
            let cause =
                "the board is ragged: this row has signs that touch, and others have spaces";
            return Err(Fault::at(joined, cause));
        }
    }
    let Some(&first) = drawn.first().filter(|_| joined.is_none()) else {
        return Ok((drawn.to_vec(), false));
    };
    let offsets = drawn.iter().map(|place| place.minus(first)).collect_vec();
    // In a triangular board each row begins half a step further left.
    let half_steps = |offset: &Place, slant: i32| offset.column + slant * offset.row;
    let first_misfit = |slant| offsets.iter().position(|offset| half_steps(offset, slant) % 2 != 0);
    let slant = match [first_misfit(0), first_misfit(1)] {
        [None, _] => 0,
        [_, None] => 1,
        [Some(square), Some(triangular)] => {
            let cause = "the board is ragged: its holes must lie under each other, or each row \
                         half a step from the last";
            return Err(Fault::at(drawn[square.max(triangular)], cause));
        }
    };
    let places = offsets
        .iter()
        .map(|offset| Place { row: first.row + offset.row, column: half_steps(offset, slant) / 2 });
    Ok((places.collect(), slant == 1))
}
