//! The instances of a page, each with what its solution's moves change.

use std::collections::{BTreeMap, BTreeSet};

use maud::Markup;

use super::cells::CellDrawing;
use super::grid::GridDrawing;
use super::sprite::{Placed, View};
use crate::analysis::Analysis;
use crate::definition::{Definition, State};
use crate::puzzle::{Grid, Puzzle, Tile};
use crate::support::error::Result;
use crate::table::Table;

// What a page has room for, over all its instances. Together they keep it under 2 MB.

/// The cells that are drawn, and those of one instance.
const MAX_CELLS: usize = 6_000;
const MAX_CELLS_EACH: usize = 1_500;
/// The moves that the reader can step through, and the cells that those change.
pub(in crate::report) const MAX_STEPS: usize = 20_000;
const MAX_CHANGES: usize = 25_000;
/// The different sprites that those changes bring in.
const MAX_SPRITES: usize = 1_500;
/// The tiles of all pictures that a Rust puzzle is asked for.
const MAX_TILES: usize = 200_000;

#[derive(Default)]
pub(in crate::report) struct Figures {
    pub(in crate::report) view: View,
    /// What lies under the sprites.
    pub(in crate::report) background: Markup,
    pub(in crate::report) sprites: BTreeMap<i32, Markup>,
    pub(in crate::report) instances: Vec<Figure>,
}

pub(in crate::report) struct Figure {
    pub(in crate::report) start: Vec<Placed>,
    /// For each move, the cells that it changes, as `page.js` reads them: the cell, its sprite, x
    /// and y. Empty if the solution is too long.
    pub(in crate::report) steps: Vec<Vec<[i32; 4]>>,
}

impl Figures {
    /// For as many of the instances as a page has room for, which is none if one is too large. Each
    /// is a start, with its moves' names unless they are too many to step through.
    pub(in crate::report) fn of<'a, 'p, P: Puzzle + 'p>(
        analysis: &'a Analysis<'p, P>,
        instances: impl Iterator<Item = (&'a P::State, &'a [String])>,
    ) -> Result<Self> {
        let distance = analysis.distribution().max_distance() as usize;
        let mut instances = instances.peekable();
        let Some(&(first, _)) = instances.peek() else { return Ok(Self::default()) };
        let definition = Definition::behind(analysis.puzzle());
        let cells = match definition {
            Some((definition, _)) => definition.rules.cells(),
            None => grid(analysis.puzzle(), first).rows.iter().map(Vec::len).sum(),
        };
        if cells > MAX_CELLS_EACH {
            return Ok(Self::default());
        }
        let room = (MAX_STEPS / (distance + 1)).min(MAX_CELLS / cells.max(1));
        let instances = instances.take(room.max(1));
        if let Some((definition, cast)) = definition {
            let instances = instances.map(|(start, moves)| ((cast.values)(start).into(), moves));
            return Ok(Self::of_definition(definition, instances));
        }
        let table = analysis.table().expect("a Rust puzzle is one search");
        let mut films = Vec::new();
        for (start, moves) in instances {
            let tiles = (films.len() + 1) * distance * cells;
            films.push(grids(table, start, !moves.is_empty() && tiles <= MAX_TILES)?);
        }
        Ok(Self::of_grids(&films))
    }

    fn of_definition<'a>(
        definition: &Definition,
        instances: impl Iterator<Item = (State, &'a [String])>,
    ) -> Self {
        let drawing = CellDrawing::new(definition);
        let mut figures = Vec::new();
        let mut room = Room::default();
        for (start, names) in instances {
            let mut moves = names
                .iter()
                .map(|name| definition.find_move(name).expect("it is a move's own name"));
            let states =
                std::iter::successors(Some(start), |state| definition.play(state, moves.next()?));
            figures.push(Figure::new(states.map(|state| drawing.place(&state)), &mut room));
        }
        Self::new(drawing.view(), drawing.background(), figures, |number| drawing.sprite(number))
    }

    fn of_grids(films: &[Vec<Grid>]) -> Self {
        let drawing = GridDrawing::new(films.iter().flatten());
        let mut room = Room::default();
        let figures = films
            .iter()
            .map(|grids| Figure::new(grids.iter().map(|grid| drawing.place(grid)), &mut room));
        Self::new(drawing.view(), Markup::default(), figures.collect(), |number| {
            drawing.sprite(number)
        })
    }

    fn new(
        view: View,
        background: Markup,
        instances: Vec<Figure>,
        sprite: impl Fn(i32) -> Markup,
    ) -> Self {
        let mut used = BTreeSet::new();
        for figure in &instances {
            used.extend(figure.start.iter().map(|placed| placed.sprite));
            used.extend(figure.steps.iter().flatten().map(|&[_, sprite, _, _]| sprite));
        }
        let sprites = used.into_iter().map(|number| (number, sprite(number))).collect();
        Self { view, background, sprites, instances }
    }
}

/// What the steps of a page have used up.
#[derive(Default)]
struct Room {
    changes: usize,
    sprites: BTreeSet<i32>,
}

impl Figure {
    /// From the start's sprites, and those after each move. It has no steps if there is no room for
    /// all of them.
    fn new(mut frames: impl Iterator<Item = Vec<Placed>>, room: &mut Room) -> Self {
        let start = frames.next().expect("an instance has a start");
        let mut before = start.clone();
        let mut steps = Vec::new();
        for after in frames {
            let changed = (0..).zip(&after).zip(&before).filter(|((_, new), old)| new != old);
            let step: Vec<[i32; 4]> =
                changed.map(|((cell, new), _)| [cell, new.sprite, new.x, new.y]).collect();
            room.changes += step.len();
            room.sprites.extend(step.iter().map(|&[_, sprite, _, _]| sprite));
            if room.changes > MAX_CHANGES || room.sprites.len() > MAX_SPRITES {
                return Self { start, steps: Vec::new() };
            }
            steps.push(step);
            before = after;
        }
        Self { start, steps }
    }
}

/// The pictures of a start and, `with_solution`, of the state after each move.
fn grids<P: Puzzle>(
    table: &Table<'_, P>,
    start: &P::State,
    with_solution: bool,
) -> Result<Vec<Grid>> {
    let mut grids = vec![grid(table.puzzle(), start)];
    if with_solution {
        table.descend(start, &mut |_, state| grids.push(grid(table.puzzle(), state)))?;
    }
    Ok(grids)
}

/// A puzzle that draws nothing gets its text on one tile.
fn grid<P: Puzzle>(puzzle: &P, state: &P::State) -> Grid {
    puzzle.draw(state).unwrap_or_else(|| Grid::new([[Tile::new(puzzle.state_text(state))]]))
}
