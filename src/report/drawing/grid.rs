//! The grids that a Rust puzzle gives, as sprites.

use indexmap::IndexSet;
use maud::{Markup, html};

use super::palette::Paint;
use super::sprite::{CELL, Placed, View};
use super::tiles::{Grid, Tile};
use crate::support::phrases::excerpt;

/// The most characters of a label, the approximate width of a character, and a label's padding.
const LABEL: usize = 80;
const CHARACTER: i32 = 10;
const PADDING: i32 = 16;

/// One frame for all grids of a page: the most rows and columns of any, and the widest label.
pub(super) struct GridDrawing {
    rows: usize,
    columns: usize,
    tile_width: i32,
    /// The distinct tiles. A tile's index here is its sprite number.
    tiles: IndexSet<Tile>,
}

impl GridDrawing {
    pub(super) fn new<'a>(grids: impl Iterator<Item = &'a Grid>) -> Self {
        let mut drawing =
            Self { rows: 1, columns: 1, tile_width: CELL, tiles: IndexSet::from([Tile::gap()]) };
        for grid in grids {
            drawing.rows = drawing.rows.max(grid.rows.len());
            for row in &grid.rows {
                drawing.columns = drawing.columns.max(row.len());
                drawing.tiles.extend(row.iter().cloned());
            }
        }
        for label in drawing.tiles.iter().filter_map(|tile| tile.label.as_ref()) {
            let width =
                console::measure_text_width(&excerpt(label, LABEL)) as i32 * CHARACTER + PADDING;
            drawing.tile_width = drawing.tile_width.max(width);
        }
        drawing
    }

    pub(super) fn view(&self) -> View {
        View::around(&[(0, 0), (self.columns as i32 * self.tile_width, self.rows as i32 * CELL)])
    }

    /// Places the sprites of `grid`, which must be one of the grids that the drawing was made from.
    pub(super) fn place(&self, grid: &Grid) -> Vec<Placed> {
        let gap = Tile::gap();
        let mut places = Vec::new();
        for row in 0..self.rows {
            for column in 0..self.columns {
                let tile = grid.rows.get(row).and_then(|tiles| tiles.get(column)).unwrap_or(&gap);
                let sprite = self.tiles.get_index_of(tile).expect("every tile has a sprite") as i32;
                places.push(Placed {
                    sprite,
                    x: column as i32 * self.tile_width,
                    y: row as i32 * CELL,
                });
            }
        }
        places
    }

    pub(super) fn sprite(&self, number: i32) -> Markup {
        let tile = &self.tiles[number as usize];
        let paint = tile.colour.map(Paint::of);
        html! {
            @if let Some(label) = &tile.label {
                rect.tile x="2" y="2" width=(self.tile_width - 4) height=(CELL - 4) rx="6"
                    style=[paint.map(Paint::fill)] {}
                text x=(self.tile_width / 2) y=(CELL / 2) style=[paint.map(Paint::ink)] {
                    (excerpt(label, LABEL))
                }
            }
        }
    }
}
