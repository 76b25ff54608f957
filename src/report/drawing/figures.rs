//! The instances of a page, each with what its solution's moves change.

use std::collections::{BTreeMap, BTreeSet};

use maud::Markup;
use serde::{Deserialize, Serialize};

use super::board::BoardDrawing;
use super::cells::CellDrawing;
use super::grid::GridDrawing;
use super::sprite::{Placed, View};
use super::tiles::Grid;
use crate::definition::{Definition, Move, State};

// These limits cover all instances of a page. Together they keep the page under 2 MB.

/// The most cells that are drawn on a page, and in one instance.
const MAX_CELLS: usize = 6_000;
const MAX_CELLS_EACH: usize = 1_500;
/// The most moves that the reader can step through, and the most cell changes that they make.
pub(in crate::report) const MAX_STEPS: usize = 20_000;
const MAX_CHANGES: usize = 25_000;
/// The most distinct sprites that the steps of a page may use.
const MAX_SPRITES: usize = 1_500;
/// The most tiles that a Rust puzzle is asked to draw for the steps of a page.
const MAX_TILES: usize = 200_000;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Figures {
    pub(in crate::report) view: View,
    /// For a game, the rules by which the reader can play it, as JSON.
    pub(in crate::report) game: Option<String>,
    /// The markup of what lies under the sprites, of what lies over them, and of each sprite.
    pub(in crate::report) background: String,
    pub(in crate::report) foreground: String,
    pub(in crate::report) sprites: BTreeMap<i32, String>,
    pub(in crate::report) instances: Vec<Figure>,
}

#[derive(Serialize, Deserialize)]
pub(in crate::report) struct Figure {
    pub(in crate::report) start: Vec<Placed>,
    /// The picture of the instance's [goal](Instance::goal), which is empty if it has none.
    pub(in crate::report) goal: Vec<Placed>,
    /// For each move, the cells that it changes, as `page.js` reads them: the cell, its sprite, x
    /// and y. Empty if the solution is too long.
    pub(in crate::report) steps: Vec<Vec<[i32; 4]>>,
}

/// What a figure shows: a state, and the moves that the reader can play from there.
pub(crate) struct Instance {
    /// The instance's own state.
    pub(crate) state: State,
    /// The state that the moves are played from.
    pub(crate) origin: State,
    /// The moves of the solution, or none if they are too many to step through.
    pub(crate) moves: Vec<Move>,
    /// The state to draw beside the instance: its goal, or its origin if distances count forwards.
    pub(crate) goal: Option<State>,
}

impl Figures {
    /// How many instances a page has room for, if each has this many `sprites` and `steps`.
    pub(in crate::report) fn room_for(sprites: usize, steps: usize) -> usize {
        if sprites > MAX_CELLS_EACH {
            return 0;
        }
        (MAX_STEPS / (steps + 1)).min(MAX_CELLS / sprites.max(1)).max(1)
    }

    /// The number of sprites in the picture of one of a definition's states.
    pub(in crate::report) fn sprites_of(definition: &Definition) -> usize {
        let board = definition.own_board();
        board.map_or(definition.rules.cells(), |board| BoardDrawing::new(board).cells())
    }

    pub(in crate::report) fn of_definition(
        definition: &Definition,
        instances: &[Instance],
    ) -> Self {
        type Placing<'a> = &'a dyn Fn(&State) -> Vec<Placed>;
        let mut room = Room::default();
        let mut figures = |place: Placing<'_>, place_goal: Placing<'_>| {
            let figure = |Instance { origin, moves, goal, .. }: &Instance| {
                let mut moves = moves.iter();
                let next = move |state: &State| definition.play(state, *moves.next()?);
                let frames =
                    std::iter::successors(Some(origin.clone()), next).map(|own| place(&own));
                Figure::new(frames, goal.as_ref().map(place_goal), &mut room)
            };
            instances.iter().map(figure).collect()
        };
        if let Some(board) = definition.own_board() {
            let drawing = BoardDrawing::new(board);
            let place = |state: &State| drawing.place(&state.0);
            let place_goal = |state: &State| drawing.place_goal(&state.0);
            let figures =
                figures(&place, if definition.is_forward() { &place } else { &place_goal });
            let drawn =
                Self::new(drawing.view(), drawing.background(), figures, |own| drawing.sprite(own));
            return Self {
                game: definition.game().map(|game| drawing.rules_to_play(game)),
                ..drawn
            };
        }
        let drawing = CellDrawing::new(definition);
        let place = |state: &State| drawing.place(state);
        let figures = figures(&place, &place);
        let drawn =
            Self::new(drawing.view(), drawing.background(), figures, |own| drawing.sprite(own));
        Self { foreground: drawing.foreground().into_string(), ..drawn }
    }

    /// The figures of a puzzle that draws its own states. `film` gives the picture of each state
    /// along an instance's solution, and `draw` the picture of one state.
    pub(crate) fn of_grids(
        instances: &[Instance],
        film: impl Fn(&Instance) -> Vec<Grid>,
        draw: impl Fn(&State) -> Grid,
    ) -> Self {
        let mut tiles = 0;
        let films = instances.iter().map(|instance| {
            let still = draw(&instance.state);
            tiles += instance.moves.len() * still.tiles();
            if tiles <= MAX_TILES { film(instance) } else { vec![still] }
        });
        let films: Vec<Vec<Grid>> = films.collect();
        let goals: Vec<_> = instances.iter().map(|own| own.goal.as_ref().map(&draw)).collect();
        let drawing = GridDrawing::new(films.iter().flatten().chain(goals.iter().flatten()));
        let place = |grid: &Grid| drawing.place(grid);
        let mut room = Room::default();
        let figures = films.iter().zip(&goals).map(|(grids, goal)| {
            Figure::new(grids.iter().map(place), goal.as_ref().map(place), &mut room)
        });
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
            used.extend(figure.start.iter().chain(&figure.goal).map(|placed| placed.sprite));
            used.extend(figure.steps.iter().flatten().map(|&[_, sprite, _, _]| sprite));
        }
        let sprites =
            used.into_iter().map(|number| (number, sprite(number).into_string())).collect();
        Self { view, background: background.into_string(), sprites, instances, ..Self::default() }
    }
}

/// What the steps of a page have used up.
#[derive(Default)]
struct Room {
    changes: usize,
    sprites: BTreeSet<i32>,
}

impl Figure {
    /// Builds a figure from `frames`: the sprites at the start, and then after each move. The
    /// figure has no steps if there is no room for all of them.
    fn new(
        mut frames: impl Iterator<Item = Vec<Placed>>,
        goal: Option<Vec<Placed>>,
        room: &mut Room,
    ) -> Self {
        let goal = goal.unwrap_or_default();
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
                return Self { start, goal, steps: Vec::new() };
            }
            steps.push(step);
            before = after;
        }
        Self { start, goal, steps }
    }
}
