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

/// The most moves that a page lets the reader step through, over all its instances.
const MAX_STEPS: usize = 20_000;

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
    /// For as many of the instances as a page has room for. Each is a start, and its moves' names.
    pub(in crate::report) fn of<'a, 'p, P: Puzzle + 'p>(
        analysis: &'a Analysis<'p, P>,
        instances: impl Iterator<Item = (&'a P::State, &'a [String])>,
    ) -> Result<Self> {
        let distance = analysis.distribution().max_distance() as usize;
        let instances = instances.take((MAX_STEPS / (distance + 1)).max(1));
        let steps = if distance <= MAX_STEPS { distance } else { 0 };
        if let Some((definition, cast)) = Definition::behind(analysis.puzzle()) {
            let instances =
                instances.map(|(start, moves)| ((cast.values)(start).into(), &moves[..steps]));
            return Ok(Self::of_definition(definition, instances));
        }
        let table = analysis.table().expect("a Rust puzzle is one search");
        let films: Result<Vec<Vec<Grid>>> =
            instances.map(|(start, _)| grids(table, start, steps > 0)).collect();
        Ok(Self::of_grids(&films?))
    }

    fn of_definition<'a>(
        definition: &Definition,
        instances: impl Iterator<Item = (State, &'a [String])>,
    ) -> Self {
        let drawing = CellDrawing::new(definition);
        let mut figures = Vec::new();
        for (start, names) in instances {
            let mut moves = names
                .iter()
                .map(|name| definition.find_move(name).expect("it is a move's own name"));
            let states =
                std::iter::successors(Some(start), |state| definition.play(state, moves.next()?));
            figures.push(Figure::new(states.map(|state| drawing.place(&state))));
        }
        Self::new(drawing.view(), drawing.background(), figures, |number| drawing.sprite(number))
    }

    fn of_grids(films: &[Vec<Grid>]) -> Self {
        let drawing = GridDrawing::new(films.iter().flatten());
        let figures =
            films.iter().map(|grids| Figure::new(grids.iter().map(|grid| drawing.place(grid))));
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

impl Figure {
    /// From the start's sprites, and those after each move.
    fn new(mut frames: impl Iterator<Item = Vec<Placed>>) -> Self {
        let start = frames.next().expect("an instance has a start");
        let mut before = start.clone();
        let mut steps = Vec::new();
        for after in frames {
            let changed = (0..).zip(&after).zip(&before).filter(|((_, new), old)| new != old);
            steps.push(changed.map(|((cell, new), _)| [cell, new.sprite, new.x, new.y]).collect());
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
