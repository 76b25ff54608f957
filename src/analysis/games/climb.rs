//! Finding one level of a game by hill climbing, and taking away the pieces that do not matter.
//!
//! A climb adds and removes random pieces, and moves on to the hardest position of each new board's
//! component. It keeps a change unless the board has become much easier. Taking a piece away never makes
//! a board harder. So a piece that matters still does after other pieces have gone, and one pass over the
//! pieces leaves only those that matter.

use itertools::Itertools;

use crate::definition::{Game, Piece, State};
use crate::game::SetSearch;
use crate::support::error::Result;
use crate::support::random::Random;

/// A climb ends once it has tried this many changes in a row without reaching a greater distance.
const PATIENCE: usize = 400;
/// A level's component grows when pieces are taken away, and may then have this many positions.
const LARGEST_LEVEL: usize = 1 << 20;
/// A change that makes a board easier by `n` moves is kept with a chance of 1 in this number to the `n`.
const ODDS_OF_A_STEP_DOWN: usize = 3;

/// A level in which every piece matters.
pub(super) struct Minimal {
    pub(super) state: State,
    pub(super) distance: u32,
    /// The least solved position of the level's component, which tells it from all other components.
    pub(super) component: State,
}

pub(super) struct Climber<'a> {
    pub(super) game: &'a Game,
    pub(super) search: &'a mut dyn SetSearch,
    pub(super) random: Random,
}

impl Climber<'_> {
    /// Climbs from a random board until it is at least at the `target` distance, or is stuck. Returns the
    /// hardest position that it has met, with its distance. The climb passes over components that have
    /// more than the `largest` number of positions.
    pub(super) fn climb(&mut self, target: u32, largest: usize) -> Result<Option<(State, u32)>> {
        let mut best: Option<(State, u32)> = None;
        let mut current = None;
        let mut tries = 0;
        while tries < PATIENCE && best.as_ref().is_none_or(|&(_, distance)| distance < target) {
            tries += 1;
            let board = match &current {
                Some((state, _)) => self.changed(state),
                None => self.random_board(),
            };
            let Some(board) = board else { continue };
            self.search.search_around(&board, largest)?;
            let Some(distance) = self.search.components().first().map(|own| own.distance) else {
                continue;
            };
            let loss =
                current.as_ref().map_or(0, |(_, own): &(_, u32)| own.saturating_sub(distance));
            if (0..loss).all(|_| self.random.below(ODDS_OF_A_STEP_DOWN) == 0) {
                current = Some((self.any_position_at(distance), distance));
            }
            if best.as_ref().is_none_or(|&(_, own)| own < distance) {
                (best, tries) = (current.clone(), 0);
            }
        }
        Ok(best)
    }

    fn any_position_at(&mut self, distance: u32) -> State {
        let mut positions = self.search.positions_at(distance);
        positions.swap_remove(self.random.below(positions.len())).1
    }

    /// Makes a solved board with random pieces, unless the pieces that it must have find no room.
    fn random_board(&mut self) -> Option<State> {
        let game = self.game;
        let goal = self.random.pick(&game.goals)?;
        let mut pieces = goal.pieces.clone();
        for (kind, own) in game.kinds.iter().enumerate() {
            for _ in pieces.iter().filter(|piece| piece.kind == kind).count()..*own.count.start() {
                let anchors = own.free_anchors(game.occupied(&pieces) | goal.empty);
                pieces.push(Piece { kind, anchor: *self.random.pick(&anchors)? });
            }
        }
        game.check(&pieces).ok()?;
        for _ in 0..self.random.below(game.cells()) {
            self.add_piece(&mut pieces, goal.empty);
        }
        Some(game.state(pieces))
    }

    /// Takes away up to two random pieces, and adds up to two. Returns `None` if nothing has changed.
    fn changed(&mut self, state: &State) -> Option<State> {
        let mut pieces = self.game.pieces(&state.0);
        for _ in 0..self.random.below(3) {
            let piece = pieces[self.random.below(pieces.len())];
            pieces = self.without(&pieces, piece).unwrap_or(pieces);
        }
        for _ in 0..self.random.below(3) {
            self.add_piece(&mut pieces, 0);
        }
        Some(self.game.state(pieces)).filter(|changed| changed != state)
    }

    /// The other pieces, unless the game's boards cannot do without this one.
    fn without(&self, pieces: &[Piece], piece: Piece) -> Option<Vec<Piece>> {
        let others = pieces.iter().copied().filter(|&own| own != piece).collect_vec();
        self.game.check(&others).is_ok().then_some(others)
    }

    /// Adds a random piece that covers none of the `spared` cells, if the game allows that piece.
    fn add_piece(&mut self, pieces: &mut Vec<Piece>, spared: u64) {
        let occupied = self.game.occupied(pieces) | spared;
        let kinds = self.game.kinds.iter().enumerate();
        let choices =
            kinds.filter(|(_, own)| own.count.start() < own.count.end()).flat_map(|(kind, own)| {
                own.free_anchors(occupied).into_iter().map(move |anchor| Piece { kind, anchor })
            });
        if let Some(&piece) = self.random.pick(&choices.collect_vec()) {
            pieces.push(piece);
            if self.game.check(pieces).is_err() {
                pieces.pop();
            }
        }
    }

    /// Makes a level from a position at this `distance` in the component of a board. Returns `None` if
    /// a search grows too large, or if the game demands a piece that does not matter.
    pub(super) fn level_of(&mut self, board: &State, distance: u32) -> Result<Option<Minimal>> {
        let game = self.game;
        if !self.search.search_around(board, LARGEST_LEVEL)? {
            return Ok(None);
        }
        let mut pieces = game.pieces(&self.any_position_at(distance).0);
        self.random.shuffle(&mut pieces);
        for piece in pieces.clone() {
            if game.goals.iter().flat_map(|goal| &goal.pieces).any(|own| own.kind == piece.kind) {
                continue;
            }
            let others = game.state(pieces.iter().copied().filter(|&own| own != piece));
            let matters = self.search.is_solved_before(&others, distance, LARGEST_LEVEL)?;
            match (matters, self.without(&pieces, piece)) {
                (Some(true), _) => {}
                (Some(false), Some(others)) => pieces = others,
                _ => return Ok(None),
            }
        }
        let state = game.state(pieces);
        self.search.search_around(&state, LARGEST_LEVEL)?;
        let component = self.search.positions_at(0).into_iter().map(|(_, solved)| solved).min();
        Ok(component.map(|component| Minimal { state, distance, component }))
    }
}
