//! A board on a page: its ground, and a sprite for each whole piece.

use maud::{Markup, html};
use serde_json::json;

use super::palette::Paint;
use super::sprite::{CELL, Placed, View};
use crate::definition::{Board, Game, Ground, Look, Place, Scenery, Value, column_name};
use crate::support::cpu::ones;

/// The gap around a block, its corners' radius, and the room for the names of rows and columns.
const GAP: i32 = 3;
const ROUNDING: i32 = 5;
const COORDINATES: i32 = 20;
/// The width of the frame around the ground.
const FRAME: i32 = 3;
/// The room for the arrow of an exit.
const EXIT: i32 = 16;

pub(super) struct BoardDrawing<'a> {
    board: &'a dyn Board,
    scenery: Scenery,
}

impl<'a> BoardDrawing<'a> {
    pub(super) fn new(board: &'a dyn Board) -> Self {
        Self { board, scenery: board.scenery() }
    }

    /// The number of ground cells that are drawn under each instance.
    pub(super) fn cells(&self) -> usize {
        self.scenery.ground.iter().map(Vec::len).sum()
    }

    fn size(&self) -> (i32, i32) {
        (self.scenery.ground[0].len() as i32 * CELL, self.scenery.ground.len() as i32 * CELL)
    }

    fn has_blocks(&self) -> bool {
        matches!(self.scenery.looks[0], Look::Block { .. })
    }

    pub(super) fn view(&self) -> View {
        let (width, height) = self.size();
        let margin = if self.has_blocks() { COORDINATES } else { FRAME };
        let right = if self.scenery.exits.is_empty() { FRAME } else { EXIT };
        View::around(&[(-margin, -margin), (width + right, height + FRAME)])
    }

    /// Places only those pieces of a solved state that the goal is about.
    pub(super) fn place_goal(&self, pieces: &[Value]) -> Vec<Placed> {
        let mut placed = self.place(pieces);
        placed.retain(|own| {
            !matches!(
                self.scenery.looks[own.sprite as usize],
                Look::Player | Look::Block { is_wanted: false, .. }
            )
        });
        placed
    }

    /// The rules of the game that this board is, as the JSON that `play.js` reads.
    pub(super) fn rules_to_play(&self, game: &Game) -> String {
        let point = |place: Place| [place.column, place.row];
        let pieces = self.scenery.looks.iter().map(|look| {
            let Look::Block { shape, .. } = look else { return json!({ "cells": [[0, 0]], "steps": [] }) };
            // A car moves only along its length.
            let may_step = |&[_, down]: &[i32; 2]| game.cars.is_none() || (down == 0) == (shape[1].row == 0);
            let steps = [[1, 0], [-1, 0], [0, 1], [0, -1]].into_iter().filter(may_step);
            json!({ "cells": Vec::from_iter(shape.iter().copied().map(point)), "steps": Vec::from_iter(steps) })
        });
        // The look of a piece that a goal names has the number of its kind.
        let goals = game.goals.iter().map(|goal| {
            let pieces =
                goal.pieces.iter().map(|piece| (piece.kind, point(game.place(piece.anchor))));
            let empty = ones(goal.empty).map(|cell| point(game.place(cell)));
            json!({ "pieces": Vec::from_iter(pieces), "empty": Vec::from_iter(empty) })
        });
        let rules = json!({
            "side": CELL,
            "floor": Vec::from_iter((0..game.cells()).map(|cell| point(game.place(cell)))),
            "pieces": Vec::from_iter(pieces),
            "goals": Vec::from_iter(goals),
            "goesFar": game.goes_far(),
        });
        rules.to_string()
    }

    pub(super) fn place(&self, pieces: &[Value]) -> Vec<Placed> {
        let scene = self.board.scene(pieces).into_iter();
        scene
            .map(|(look, place)| Placed {
                sprite: look as i32,
                x: place.column * CELL,
                y: place.row * CELL,
            })
            .collect()
    }

    /// Returns one SVG path that covers all cells with the `wanted` ground.
    fn cells_of(&self, wanted: Ground, inset: i32) -> String {
        let side = CELL - 2 * inset;
        let mut path = String::new();
        for (row, grounds) in (0..).zip(&self.scenery.ground) {
            for (column, _) in (0..).zip(grounds).filter(|&(_, &ground)| ground == wanted) {
                path += &format!(
                    "M{} {}h{side}v{side}h-{side}z",
                    column * CELL + inset,
                    row * CELL + inset
                );
            }
        }
        path
    }

    pub(super) fn background(&self) -> Markup {
        let (width, height) = self.size();
        let has_blocks = self.has_blocks();
        html! {
            path.floor d={ (self.cells_of(Ground::Floor, 0)) (self.cells_of(Ground::Target, 0)) } {}
            path.target.spot[!has_blocks] d=(self.cells_of(Ground::Target, if has_blocks { 0 } else { 13 })) {}
            path.wall d=(self.cells_of(Ground::Wall, 0)) {}
            @if has_blocks {
                rect.edge x="-1" y="-1" width=(width + 2) height=(height + 2) rx="3" {}
                @for row in &self.scenery.exits {
                    path.exit d={ "M" (width + FRAME) " " (row * CELL + 10) "l12 10l-12 10z" } {}
                }
                @for column in 0..width / CELL {
                    text.small x=(column * CELL + CELL / 2) y="-12" {
                        (column_name(column as usize))
                    }
                }
                @for row in 0..height / CELL {
                    text.small x="-12" y=(row * CELL + CELL / 2) { (row + 1) }
                }
            }
        }
    }

    pub(super) fn sprite(&self, number: i32) -> Markup {
        let look = &self.scenery.looks[number as usize];
        let paint = Paint::of_look(look, number as usize);
        match look {
            Look::Block { shape, label, .. } => {
                let (x, y) = label_point(shape);
                html! {
                    path d=(outline(shape)) stroke=(paint.hex()) stroke-width=(2 * ROUNDING)
                        stroke-linejoin="round" style=(paint.fill()) {}
                    text x=(x) y=(y) style=(paint.ink()) { (label) }
                }
            }
            Look::Crate { .. } => html! {
                rect x="4" y="4" width="32" height="32" rx="3" style=(paint.fill()) {}
                path.planks d="M9 9h22v22h-22zM9 9l22 22M31 9l-22 22" {}
            },
            Look::Wall => html! { rect.wall width=(CELL) height=(CELL) {} },
            Look::Player => html! {
                g style=(paint.fill()) {
                    circle cx="20" cy="12" r="7" {}
                    path d="M8 36q0-15 12-15t12 15z" {}
                }
            },
        }
    }
}

/// Returns a block's SVG path: a square in each cell, joined to the squares beside and below it. A
/// thick stroke rounds the corners.
fn outline(shape: &[Place]) -> String {
    let inset = GAP + ROUNDING;
    let mut path = String::new();
    for &cell in shape {
        for (down, right) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let corners = [(down, 0), (0, right), (down, right)];
            if corners
                .iter()
                .all(|&(row, column)| shape.contains(&cell.plus(Place { row, column })))
            {
                let [width, height] = [right, down].map(|more| (1 + more) * CELL - 2 * inset);
                let [x, y] = [cell.column, cell.row].map(|first| first * CELL + inset);
                path += &format!("M{x} {y}h{width}v{height}h-{width}z");
            }
        }
    }
    path
}

/// Returns where a block's label goes: the middle of a rectangle, or else of the first cell.
fn label_point(shape: &[Place]) -> (i32, i32) {
    let last = shape[shape.len() - 1];
    let is_a_rectangle = shape.iter().all(|cell| (0..=last.column).contains(&cell.column))
        && shape.len() as i32 == (last.row + 1) * (last.column + 1);
    let far = if is_a_rectangle { last } else { shape[0] };
    ((far.column + 1) * CELL / 2, (far.row + 1) * CELL / 2)
}
