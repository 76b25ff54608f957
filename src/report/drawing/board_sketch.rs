//! A board as lines of text: blocks with their outlines, or crates between walls.

use console::{Alignment, pad_str};
use serde::{Deserialize, Serialize};

use super::palette::Paint;
use crate::definition::{Board, Ground, Look, Place, Scenery, Value, column_name};

/// A piece of a line, and its colour on a terminal that has colours.
#[derive(Serialize, Deserialize)]
pub(crate) struct Stroke {
    pub(super) text: String,
    pub(super) paint: Option<Paint>,
}

/// The box-drawing character for each set of lines: up (1), down (2), left (4) and right (8).
const CORNERS: [&str; 16] =
    [" ", "│", "│", "│", "─", "┘", "┐", "┤", "─", "└", "┌", "├", "─", "┴", "┬", "┼"];
/// The width of a cell's inside, in characters.
const INSIDE: usize = 3;

/// What a cell shows.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Ground(Ground),
    /// A piece, by its index in `Scene::pieces`.
    Piece(usize),
}

struct Scene {
    scenery: Scenery,
    pieces: Vec<(usize, Place)>,
    contents: Vec<Vec<Content>>,
}

pub(super) fn strokes(board: &dyn Board, pieces: &[Value]) -> Vec<Vec<Stroke>> {
    let scenery = board.scenery();
    let pieces = board.scene(pieces);
    let mut contents: Vec<Vec<Content>> = scenery
        .ground
        .iter()
        .map(|row| row.iter().copied().map(Content::Ground).collect())
        .collect();
    for (piece, &(look, anchor)) in pieces.iter().enumerate() {
        let cells = match &scenery.looks[look] {
            Look::Block { shape, .. } => shape.iter().map(|&offset| anchor.plus(offset)).collect(),
            Look::Crate { .. } | Look::Player | Look::Wall => vec![anchor],
        };
        let is_wall = matches!(scenery.looks[look], Look::Wall);
        let content = if is_wall { Content::Ground(Ground::Wall) } else { Content::Piece(piece) };
        for cell in cells {
            contents[cell.row as usize][cell.column as usize] = content;
        }
    }
    let scene = Scene { scenery, pieces, contents };
    if matches!(scene.scenery.looks[0], Look::Block { .. }) {
        scene.outlined()
    } else {
        scene.tiled()
    }
}

impl Scene {
    fn look(&self, piece: usize) -> &Look {
        &self.scenery.looks[self.pieces[piece].0]
    }

    fn stroke(&self, text: &str, content: Content) -> Stroke {
        let paint = match content {
            Content::Piece(piece) => Some(Paint::of_look(self.look(piece), self.pieces[piece].0)),
            Content::Ground(_) => None,
        };
        Stroke { text: text.to_owned(), paint }
    }

    fn tiled(&self) -> Vec<Vec<Stroke>> {
        let tile = |&content: &Content| {
            let text = match content {
                Content::Ground(Ground::Wall) => "██",
                Content::Ground(Ground::Target) => "··",
                Content::Ground(Ground::Floor | Ground::Outside) => "  ",
                Content::Piece(piece) => match self.look(piece) {
                    Look::Crate { is_on_target: true } => "{}",
                    Look::Player => "@@",
                    _ => "[]",
                },
            };
            self.stroke(text, content)
        };
        self.contents.iter().map(|row| row.iter().map(tile).collect()).collect()
    }

    /// Returns a cell's content. Targets count as floor, so that no line is drawn between the two.
    fn at(&self, row: i32, column: i32) -> Content {
        let cells = usize::try_from(row).ok().and_then(|row| self.contents.get(row));
        match cells.and_then(|cells| cells.get(usize::try_from(column).ok()?)) {
            None => Content::Ground(Ground::Outside),
            Some(Content::Ground(Ground::Target)) => Content::Ground(Ground::Floor),
            Some(&content) => content,
        }
    }

    fn outlined(&self) -> Vec<Vec<Stroke>> {
        let columns = self.contents[0].len() as i32;
        let rows = self.contents.len() as i32;
        let plain = |text: String| Stroke { text, paint: None };
        let margin = |text: String| {
            plain(if self.scenery.has_coordinates { format!("{text:>2} ") } else { String::new() })
        };
        let mut lines = Vec::new();
        if self.scenery.has_coordinates {
            let names =
                (0..columns as usize).map(|column| plain(format!("{:>3} ", column_name(column))));
            lines.push([margin(String::new())].into_iter().chain(names).collect());
        }
        for row in 0..=rows {
            let mut top = vec![margin(String::new())];
            let mut middle = vec![margin((row + 1).to_string())];
            for column in 0..=columns {
                let own = self.at(row, column);
                let above = self.at(row - 1, column);
                let left = self.at(row, column - 1);
                let diagonal = self.at(row - 1, column - 1);
                let has_lines = [above != diagonal, own != left, left != diagonal, own != above];
                let corner =
                    has_lines.iter().rev().fold(0, |bits, &has| 2 * bits + usize::from(has));
                top.push(if corner == 0 {
                    self.fill(1, own)
                } else {
                    plain(CORNERS[corner].into())
                });
                top.push(if own == above {
                    self.fill(INSIDE, own)
                } else {
                    plain("─".repeat(INSIDE))
                });
                middle.push(if own == left { self.fill(1, own) } else { plain("│".into()) });
                middle.push(self.inside(Place { row, column }));
            }
            lines.push(top);
            lines.extend((row < rows).then_some(middle));
        }
        lines
    }

    fn fill(&self, width: usize, content: Content) -> Stroke {
        let sign = if content == Content::Ground(Ground::Wall) { "▒" } else { " " };
        self.stroke(&sign.repeat(width), content)
    }

    fn inside(&self, place: Place) -> Stroke {
        let content = self.at(place.row, place.column);
        let label = match content {
            Content::Ground(Ground::Floor) => "·",
            Content::Piece(piece) if self.pieces[piece].1 == place => match self.look(piece) {
                Look::Block { label, .. } => label,
                _ => "",
            },
            _ => return self.fill(INSIDE, content),
        };
        self.stroke(&pad_str(label, INSIDE, Alignment::Center, Some("")), content)
    }
}
