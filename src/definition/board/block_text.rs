//! The text form of a state of sliding blocks: its rows, with `/` between them.
//!
//! Cars are written as in Michael Fogleman's Rush Hour database: a square as one word, with `o` for
//! an empty cell and `x` for a wall.

use itertools::Itertools;
use num_integer::Roots;

use super::drawing::{Drawing, Fault, ROW_BREAKS, is_bracket, labels_of};
use super::floor::{Floor, Place};
use super::kinds::{Block, EMPTY, Kind, OPEN, WALL, first_out_of_order};
use crate::definition::state::{State, Value};
use crate::support::phrases::{counted, quoted};
use crate::support::text::{is_separator, tokens};

/// The most rows that a board of cars may have. A word with more cells is read as a whole board.
pub(super) const MAX_CAR_ROWS: usize = 12;

/// The red car is `X` on ThinkFun's cards, and `A` in Michael Fogleman's database.
pub(super) const RED_CARS: [&str; 2] = ["X", "A"];

pub(super) struct BlockText<'a> {
    pub(super) floor: &'a Floor,
    pub(super) kinds: &'a [Kind],
    pub(super) are_cars: bool,
}

/// Reads rows of cars, and translates `o` and `x` to the signs that blocks use. Cars may be small
/// letters if the board has no capitals.
pub(super) fn drawing_of_cars(rows: &[String]) -> Result<Drawing, Fault> {
    let has_capitals = rows.iter().any(|row| row.contains(|c: char| c.is_ascii_uppercase()));
    let drawing = Drawing::read(rows)?;
    for (place, label) in drawing.cells() {
        let is_a_car = |c: char| c.is_ascii_uppercase() || c.is_ascii_lowercase() && !has_capitals;
        if !["o", "x", EMPTY, OPEN].contains(&label)
            && !label.chars().exactly_one().is_ok_and(is_a_car)
        {
            let rule = "a car is a capital letter, `o` or `.` is empty, and `x` is a wall";
            return Err(Fault::at(
                place,
                format!("unknown cell {} at {}: {rule}", quoted(label), place.name()),
            ));
        }
    }
    Ok(drawing.relabelled(|label| match label {
        "o" => EMPTY.to_owned(),
        "x" => WALL.to_owned(),
        car => car.to_ascii_uppercase(),
    }))
}

/// Strips a `#` comment from a line of cars. A `#` among cells may be meant as a wall, so it is
/// kept, and refused later.
fn without_comment(line: &str) -> &str {
    let Some((data, rest)) = line.split_once('#') else { return line };
    let has_more_cells =
        tokens(rest).count() > 1 && tokens(rest).all(|token| token.chars().count() == 1);
    let is_comment = data.trim().is_empty() || data.ends_with(is_separator) && !has_more_cells;
    if is_comment { data } else { line }
}

/// Splits a square board that is written as one word into its rows.
pub(super) fn square_rows(word: &str) -> Result<Vec<String>, String> {
    let cells = word.chars().collect_vec();
    let side = cells.len().sqrt();
    if side * side != cells.len() || !(2..=MAX_CAR_ROWS).contains(&side) {
        return Err(format!(
            "the board has {}, but it must be a square of 2 to {MAX_CAR_ROWS} rows",
            counted(cells.len(), "cell")
        ));
    }
    Ok(cells.chunks(side).map(String::from_iter).collect())
}

impl BlockText<'_> {
    pub(super) fn noun(&self) -> &'static str {
        if self.are_cars { "car" } else { "block" }
    }

    pub(super) fn rows_in(&self, line: &str) -> Option<Vec<String>> {
        if self.are_cars {
            return self.rows_of_cars(line);
        }
        let Floor { rows, columns, .. } = *self.floor;
        let mut labels = self.kinds.iter().flat_map(|kind| &kind.labels);
        let has_bracket_labels = labels.any(|label| label.contains(is_bracket));
        let parts = line.split(ROW_BREAKS).map(|part| labels_of(part, has_bracket_labels));
        let parts = parts.filter(|labels| !labels.is_empty()).collect_vec();
        let written = |labels: &[String]| labels.join(" ");
        match &parts[..] {
            [all] if all.len() == rows * columns => {
                Some(all.chunks(columns).map(written).collect())
            }
            _ if parts.iter().any(|labels| labels.len() == columns) => {
                Some(parts.iter().map(|labels| written(labels)).collect())
            }
            _ => None,
        }
    }

    /// The rows of cars on a line. Numbers are skipped, as Fogleman's database puts two on a line.
    fn rows_of_cars(&self, line: &str) -> Option<Vec<String>> {
        let words = tokens(without_comment(line)).flat_map(|word| word.split('/'));
        let words = words.filter(|word| !word.chars().all(|c| c.is_ascii_digit())).collect_vec();
        let length = words.iter().map(|word| word.chars().count()).all_equal_value().ok()?;
        let cells = words.concat();
        let count = cells.chars().count();
        let is_whole = count > MAX_CAR_ROWS
            || count == self.floor.rows * self.floor.columns
            || count == 9 && length == 3;
        if is_whole {
            return square_rows(&cells)
                .ok()
                .filter(|rows| [1, rows.len(), count].contains(&length));
        }
        let is_cell = |c: char| c.is_ascii_uppercase() || ".ox".contains(c);
        let is_in_small_letters = cells.contains(['.', 'o', 'x'])
            && cells.chars().all(|c| c.is_ascii_lowercase() || c == '.');
        let is_a_row = words.len() == 1 || length == 1;
        (is_a_row
            && (cells.chars().all(is_cell) || is_in_small_letters || count == self.floor.rows))
            .then(|| vec![cells])
    }

    /// Reads nine cells as a 3x3 board if that board has a red car. Otherwise they are one row.
    pub(super) fn as_whole_board(&self, row: &str) -> Option<Vec<String>> {
        if !self.are_cars || self.floor.rows == 9 {
            return None;
        }
        let rows = square_rows(row).ok().filter(|rows| rows.len() == 3)?;
        // A small `x` is a wall.
        let has_red_car = |row: &String| {
            let row = row.replace('x', "#").to_uppercase();
            RED_CARS.iter().any(|car| row.contains(&car.repeat(2)))
        };
        rows.iter().any(has_red_car).then_some(rows)
    }

    pub(super) fn height(&self, first_row: &str) -> usize {
        if self.are_cars { first_row.chars().count() } else { self.floor.rows }
    }

    pub(super) fn read(&self, rows: &[String]) -> Result<State, Fault> {
        self.state_of(&self.blocks_in(rows)?)
    }

    pub(super) fn blocks_in(&self, rows: &[String]) -> Result<Vec<Block>, Fault> {
        self.blocks_of(&if self.are_cars { drawing_of_cars(rows)? } else { Drawing::read(rows)? })
    }

    /// The blocks of a drawing, which must have the floor of this board.
    pub(super) fn blocks_of(&self, drawing: &Drawing) -> Result<Vec<Block>, Fault> {
        if [drawing.rows(), drawing.columns()] != [self.floor.rows, self.floor.columns] {
            let cause = format!(
                "found {} of {}, but the board has {} of {}",
                counted(drawing.rows(), "row"),
                counted(drawing.columns(), "cell"),
                self.floor.rows,
                self.floor.columns
            );
            return Err(Fault::in_row(0, cause));
        }
        for (place, label) in drawing.cells() {
            if label == OPEN {
                return Err(Fault::at(
                    place,
                    "`?` is allowed in a goal, but not in a board to solve",
                ));
            }
            if (label == WALL) != self.floor.number(place).is_none() {
                let has = if label == WALL { "no" } else { "a" };
                return Err(Fault::at(
                    place,
                    format!("the board has {has} wall at {}", place.name()),
                ));
            }
        }
        Block::all_in(drawing, self.noun())
    }

    /// The state that has these blocks. Labels are ignored for blocks that look alike, and for a
    /// block with a unique shape that is not a car.
    pub(super) fn state_of(&self, blocks: &[Block]) -> Result<State, Fault> {
        let mut anchors: Vec<Vec<Value>> = vec![Vec::new(); self.kinds.len()];
        for block in blocks {
            let fault = |what: &str| {
                Fault::at(block.anchor, format!("{} {} {what}", self.noun(), quoted(&block.label)))
            };
            let kind = self
                .kind_of(block, blocks)
                .ok_or_else(|| fault("has a shape or a letter that this puzzle lacks"))?;
            let anchor = self.floor.number(block.anchor).expect("no block is on a wall");
            if self.kinds[kind].covered(anchor).is_none() {
                return Err(fault("is in the wrong row or column for this puzzle"));
            }
            if anchors[kind].len() == self.kinds[kind].labels.len() {
                return Err(fault("is one too many: this puzzle has fewer of that shape"));
            }
            anchors[kind].push(anchor);
        }
        for (kind, own) in self.kinds.iter().zip(&anchors) {
            if let Some(label) = kind.labels.get(own.len()) {
                let cause = format!("a {} like {} is missing", self.noun(), quoted(label));
                return Err(Fault::in_row(0, cause));
            }
        }
        let state = State::of(anchors.into_iter().flatten());
        if let Some(car) = first_out_of_order(self.kinds, &state.0) {
            let first = self.kinds[car].follows.expect("only such a car can be out of order");
            let [first, second] = [first, car].map(|own| quoted(&self.kinds[own].labels[0]));
            let cause = format!(
                "this puzzle has car {first} before car {second} in their lane; swap their letters"
            );
            return Err(Fault::at(self.floor.place(state.0[car]), cause));
        }
        Ok(state)
    }

    pub(super) fn kind_of(&self, block: &Block, all: &[Block]) -> Option<usize> {
        let of_shape = || self.kinds.iter().positions(|kind| kind.shape == block.shape);
        let has_its_label = |kind: &Kind| {
            let own = &kind.labels[0];
            let is_taken = all.iter().any(|other| other.label == *own);
            *own == block.label || !is_taken && own.eq_ignore_ascii_case(&block.label)
        };
        of_shape()
            .find(|&kind| self.kinds[kind].is_named && has_its_label(&self.kinds[kind]))
            .or_else(|| of_shape().find(|&kind| !self.kinds[kind].is_named))
            .or_else(|| of_shape().exactly_one().ok().filter(|_| !self.are_cars))
    }

    pub(super) fn format(&self, pieces: &[Value]) -> String {
        self.format_blocks(self.kinds.iter().flat_map(|kind| {
            let blocks = kind.labels.iter().zip(&pieces[kind.pieces.clone()]);
            blocks.map(|(label, &anchor)| (&label[..], self.floor.place(anchor), &kind.shape[..]))
        }))
    }

    /// Writes a board that has these blocks, each with its label, its anchor and its shape.
    pub(super) fn format_blocks<'b>(
        &self,
        blocks: impl Iterator<Item = (&'b str, Place, &'b [Place])>,
    ) -> String {
        let [empty, wall] = if self.are_cars { ["o", "x"] } else { [EMPTY, WALL] };
        let index = |place: Place| place.row as usize * self.floor.columns + place.column as usize;
        let mut cells = vec![wall; self.floor.rows * self.floor.columns];
        for &place in &self.floor.places {
            cells[index(place)] = empty;
        }
        for (label, anchor, shape) in blocks {
            for &offset in shape {
                cells[index(anchor.plus(offset))] = label;
            }
        }
        let between = if cells.iter().all(|label| label.chars().count() == 1) { "" } else { " " };
        let mut rows = cells.chunks(self.floor.columns).map(|row| row.join(between));
        rows.join(if self.are_cars { "" } else { "/" })
    }
}
