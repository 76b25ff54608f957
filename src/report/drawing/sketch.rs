//! A state as lines of text.

use console::{Alignment, measure_text_width, pad_str};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::board_sketch::{Stroke, strokes};
use super::palette::{Paint, colour};
use super::pieces::pancake_size;
use super::tiles::{Grid, Tile};
use crate::definition::{Definition, DrawingStyle, State, Value};
use crate::support::phrases::excerpt;

/// The most characters of a label.
const LABEL: usize = 8;
/// The most cells that a definition may have to be drawn on a terminal.
const MAX_CELLS: usize = 400;

/// A picture of a state for a terminal.
#[derive(Serialize, Deserialize)]
pub(crate) enum Sketch {
    Lines(Vec<String>),
    Tiles(Grid),
    Strokes(Vec<Vec<Stroke>>),
}

impl Sketch {
    /// Returns `None` if the definition has too many cells.
    pub(in crate::report) fn of_definition(definition: &Definition, state: &State) -> Option<Self> {
        if let Some(board) = definition.own_board() {
            return Some(Self::Strokes(strokes(board, &state.0)));
        }
        (definition.rules.cells() <= MAX_CELLS).then(|| match definition.picture.style {
            DrawingStyle::Stack => Self::Lines(stack(definition, state)),
            DrawingStyle::Pegs => Self::Lines(pegs(definition, state)),
            DrawingStyle::Holes => Self::Lines(holes(definition, state)),
            _ => Self::Tiles(tiles(definition, state)),
        })
    }

    /// Returns the sketch as text. Each line starts with `indent` and ends with a line break.
    pub(in crate::report) fn text(&self, indent: &str, coloured: bool) -> String {
        let lines = match self {
            Self::Lines(lines) => lines.clone(),
            Self::Tiles(grid) => lines_of_tiles(grid, coloured),
            Self::Strokes(lines) => {
                lines.iter().map(|line| line_of_strokes(line, coloured)).collect()
            }
        };
        lines.iter().map(|line| format!("{indent}{}\n", line.trim_end())).collect()
    }
}

fn label(definition: &Definition, value: Value) -> String {
    excerpt(definition.notation.text(value), LABEL)
}

fn stack(definition: &Definition, state: &State) -> Vec<String> {
    let values = &definition.notation.values;
    let label_width = state
        .0
        .iter()
        .map(|&value| measure_text_width(&label(definition, value)))
        .max()
        .unwrap_or(1);
    let widest = state.0.iter().map(|&value| pancake_size(values, value)).max().unwrap_or(0);
    let mut lines = Vec::new();
    for &value in &state.0 {
        let size = pancake_size(values, value);
        let layer = if values.orientation(value) == 0 { "▄▄" } else { "▒▒" };
        let gap = " ".repeat(widest - size);
        lines.push(format!(
            "{:>label_width$} {gap}{}",
            label(definition, value),
            layer.repeat(size + 1)
        ));
    }
    lines
}

fn pegs(definition: &Definition, state: &State) -> Vec<String> {
    let mut lines = Vec::new();
    for peg in definition.notation.values_of(0) {
        let mut discs = state.0.iter().positions(|&value| value == peg).rev().map(|disc| disc + 1);
        lines.push(format!("{} ├ {}", label(definition, peg), discs.join(" ")));
    }
    lines
}

fn holes(definition: &Definition, state: &State) -> Vec<String> {
    let sign = |cell: &Option<usize>| match cell.map(|cell| colour(definition, state.0[cell])) {
        Some(Some(_)) => "●",
        Some(None) => "·",
        None => " ",
    };
    let rows = definition.picture.rows.iter();
    rows.map(|row| row.iter().map(sign).collect()).collect()
}

fn line_of_strokes(strokes: &[Stroke], coloured: bool) -> String {
    let painted = strokes.iter().map(|Stroke { text, paint }| match paint {
        Some(paint) if coloured => paint.on_terminal(text),
        _ => text.clone(),
    });
    painted.collect()
}

fn tiles(definition: &Definition, state: &State) -> Grid {
    Grid::new(definition.picture.rows.iter().map(|row| {
        row.iter().map(|cell| match cell.map(|cell| state.0[cell]) {
            Some(value) => Tile {
                colour: colour(definition, value),
                ..Tile::new(definition.notation.text(value))
            },
            None => Tile::gap(),
        })
    }))
}

fn lines_of_tiles(grid: &Grid, coloured: bool) -> Vec<String> {
    let width = grid
        .rows
        .iter()
        .flatten()
        .map(|tile| measure_text_width(&short_label(tile)))
        .max()
        .unwrap_or(1);
    let mut lines = Vec::new();
    for row in &grid.rows {
        let mut line = String::new();
        for tile in row {
            let padded =
                format!(" {} ", pad_str(&short_label(tile), width, Alignment::Right, None));
            match tile.colour {
                Some(colour) if coloured => line += &Paint::of(colour).on_terminal(&padded),
                _ => line += &padded,
            }
        }
        lines.push(line);
    }
    lines
}

fn short_label(tile: &Tile) -> String {
    excerpt(tile.label.as_deref().unwrap_or_default(), LABEL)
}
