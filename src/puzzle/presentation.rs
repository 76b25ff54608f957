//! Turning the states and moves of a Rust puzzle's graph back into the puzzle's own, and into words
//! and pictures.

use itertools::Itertools;

use super::adapter::{Adapter, least_image};
use super::interface::Puzzle;
use super::keys::{KeySource, holding};
use super::translator::Translator;
use crate::definition::{Move, State};
use crate::graph::CompiledPuzzle;
use crate::report::{Figures, Grid, Instance, Origin, Presentation, Sketch, Subject, Terms, Tile};
use crate::support::error::Result;

impl<P: Puzzle> Adapter<'_, P> {
    /// Plays some moves in turn from a state, and gives each with the state after it.
    fn replay(&self, from: &State, moves: &[Move]) -> impl Iterator<Item = (P::Move, P::State)> {
        moves.iter().scan(self.unwrap(from), |state, &Move(place)| {
            let (played, next) = self.puzzle.successors(state).swap_remove(place);
            state.clone_from(&next);
            Some((played, next))
        })
    }
}

impl<P: Puzzle> Translator<P> for Adapter<'_, P> {
    fn puzzle(&self) -> &P {
        &self.puzzle
    }

    fn graph_state(&self, state: &P::State) -> State {
        self.wrap(state)
    }

    fn known_state(&self, state: &P::State) -> Option<State> {
        match self.keys() {
            KeySource::Interning(map) => {
                // A search by orbits has interned only the least state of each orbit.
                let least = || map.find(&least_image(&*self.puzzle, state.clone()));
                map.find(state).or_else(least).map(|_| self.wrap(state))
            }
            keys => keys.key(state).map(|key| holding(&key)),
        }
    }

    fn own_state(&self, state: State) -> P::State {
        self.unwrap(&state)
    }

    fn own_moves(&self, origin: Origin<'_>, moves: Vec<Move>) -> Result<Vec<P::Move>> {
        Ok(self.replay(&origin()?, &moves).map(|(played, _)| played).collect())
    }

    fn presentation<'a>(
        &'a self,
        compiled: &'a CompiledPuzzle<'a>,
        debug_text: fn(&P::Move) -> String,
    ) -> Box<dyn Presentation + 'a> {
        Box::new(OwnPresentation { adapter: self, compiled, debug_text })
    }
}

/// Shows a Rust puzzle by its own texts and pictures.
struct OwnPresentation<'a, 'p, P: Puzzle> {
    adapter: &'a Adapter<'p, P>,
    compiled: &'a CompiledPuzzle<'a>,
    debug_text: fn(&P::Move) -> String,
}

impl<P: Puzzle> OwnPresentation<'_, '_, P> {
    fn move_name(&self, played: &P::Move) -> String {
        let unquoted = || (self.debug_text)(played).trim_matches(['"', '\'']).to_owned();
        self.adapter.puzzle.move_text(played).unwrap_or_else(unquoted)
    }

    /// Draws a state. If the puzzle has no picture, the grid is one tile with the state's text.
    fn grid(&self, state: &P::State) -> Grid {
        let puzzle = &self.adapter.puzzle;
        puzzle.draw(state).unwrap_or_else(|| Grid::new([[Tile::new(puzzle.state_text(state))]]))
    }

    /// Hashes the question. A puzzle's code cannot be hashed, so the hash covers its title, costs,
    /// start and goals, and the successors of the start or else of the least goal.
    fn question_hash(&self) -> String {
        let puzzle = &*self.adapter.puzzle;
        let mut hasher = blake3::Hasher::new();
        let identity = puzzle.packing().map(|packing| packing.identity());
        let (title, costs) = (puzzle.title(), puzzle.costs());
        hasher.update(format!("{title} {identity:?} {} {costs:?}", puzzle.is_forward()).as_bytes());
        let ends =
            puzzle.start().into_iter().chain(puzzle.goals().into_iter().sorted()).collect_vec();
        let next = ends.first().map(|first| puzzle.successors(first)).unwrap_or_default();
        for state in ends.into_iter().chain(next.into_iter().map(|(_, state)| state).sorted()) {
            hasher.update(puzzle.state_text(&state).as_bytes()).update(b"\n");
        }
        hasher.finalize().to_hex()[..32].to_owned()
    }
}

impl<P: Puzzle> Presentation for OwnPresentation<'_, '_, P> {
    fn subject(&self) -> Subject {
        let CompiledPuzzle { graph, question } = self.compiled;
        let origin = Subject::origin_of(question.is_forward, !question.starts.is_empty());
        Subject::new(&graph.title(), self.question_hash(), !graph.costs().are_unit(), origin)
    }

    fn terms(&self) -> Terms {
        let puzzle = &self.adapter.puzzle;
        let legal_moves = |state: &State| {
            let successors = puzzle.successors(&self.adapter.unwrap(state));
            successors.iter().map(|(played, _)| self.move_name(played)).collect()
        };
        Terms::of_code(self.compiled, puzzle.about(), |state| self.state_text(state), legal_moves)
    }

    fn state_text(&self, state: &State) -> String {
        self.adapter.puzzle.state_text(&self.adapter.unwrap(state))
    }

    fn each_move_name(
        &self,
        origin: Origin<'_>,
        moves: &[Move],
        visit: &mut dyn FnMut(&str),
    ) -> Result<()> {
        self.adapter
            .replay(&origin()?, moves)
            .for_each(|(played, _)| visit(&self.move_name(&played)));
        Ok(())
    }

    fn sketch(&self, state: &State) -> Option<Sketch> {
        self.adapter.puzzle.draw(&self.adapter.unwrap(state)).map(Sketch::Tiles)
    }

    fn sprites_of(&self, state: &State) -> usize {
        self.grid(&self.adapter.unwrap(state)).tiles()
    }

    fn figures(&self, instances: &[Instance]) -> Figures {
        let draw = |state: &State| self.grid(&self.adapter.unwrap(state));
        let film = |Instance { origin, moves, .. }: &Instance| {
            let later = self.adapter.replay(origin, moves).map(|(_, state)| self.grid(&state));
            std::iter::once(draw(origin)).chain(later).collect()
        };
        Figures::of_grids(instances, film, draw)
    }
}
