//! An explored puzzle as a [`Puzzle`], and in words and pictures.

use std::sync::Arc;

use super::moves::{number_of, state_of};
use super::puzzle::ExploredPuzzle;
use crate::definition::{Move, State};
use crate::graph::CompiledPuzzle;
use crate::puzzle::{Compilation, Puzzle, Translator};
use crate::report::{Figures, Grid, Instance, Origin, Presentation, Sketch, Subject, Terms, Tile};
use crate::support::error::Result;
use crate::support::handle::Handle;
use crate::support::phrases::excerpt;

/// The most characters of a line of a state that a terminal shows.
const LONGEST_LINE: usize = 200;

/// Searches read the listed moves themselves, with their costs, and call none of these methods.
impl Puzzle for ExploredPuzzle {
    type State = State;
    type Move = Move;

    fn goals(&self) -> Vec<State> {
        self.goals.as_deref().cloned().unwrap_or_default()
    }

    fn start(&self) -> Option<State> {
        Some(state_of(0))
    }

    fn is_forward(&self) -> bool {
        self.goals.is_none()
    }

    fn successors(&self, state: &State) -> Vec<(Move, State)> {
        self.graph
            .moves
            .of(number_of(state))
            .map(|own| (Move(own), self.after(Move(own))))
            .collect()
    }

    fn title(&self) -> String {
        self.graph.title.clone()
    }

    fn state_text(&self, state: &State) -> String {
        (self.show)(number_of(state))
    }

    fn move_text(&self, played: &Move) -> Option<String> {
        Some(self.move_name(*played).to_owned())
    }

    fn compile<'p>(puzzle: Handle<'p, Self>) -> Compilation<'p, Self>
    where
        Self: 'p,
    {
        Compilation { compiled: puzzle.compiled(), translator: Arc::new(puzzle) }
    }
}

impl ExploredPuzzle {
    fn after(&self, played: Move) -> State {
        state_of(self.graph.moves.targets[played.0])
    }

    /// A text of several lines becomes a tile for each character, and any other text one tile.
    fn grid(&self, state: &State) -> Grid {
        let text = Puzzle::state_text(self, state);
        if text.lines().nth(1).is_none() {
            return Grid::new([[Tile::new(text)]]);
        }
        let tile = |sign: char| if sign == ' ' { Tile::new("") } else { Tile::new(sign) };
        Grid::new(text.lines().map(|line| line.chars().map(tile)))
    }
}

impl Translator<ExploredPuzzle> for Handle<'_, ExploredPuzzle> {
    fn puzzle(&self) -> &ExploredPuzzle {
        self
    }

    fn graph_state(&self, state: &State) -> State {
        state.clone()
    }

    fn own_state(&self, state: State) -> State {
        state
    }

    fn own_moves(&self, _: Origin<'_>, moves: Vec<Move>) -> Result<Vec<Move>> {
        Ok(moves)
    }

    fn presentation<'a>(
        &'a self,
        _: &'a CompiledPuzzle<'a>,
        _: fn(&Move) -> String,
    ) -> Box<dyn Presentation + 'a> {
        Box::new(&**self)
    }
}

impl Presentation for &ExploredPuzzle {
    fn subject(&self) -> Subject {
        let origin = Subject::origin_of(self.goals.is_none(), true);
        let has_costs = !self.graph.moves.costs.is_empty();
        Subject::new(&self.graph.title, self.hash.clone(), has_costs, origin)
            .in_family(self.family.clone())
    }

    fn terms(&self) -> Terms {
        let moves = &self.graph.moves;
        let legal_moves = |state: &State| {
            moves.of(number_of(state)).map(|own| moves.name(own).to_owned()).collect()
        };
        Terms::of_code(
            &self.compiled(),
            None,
            |state| Puzzle::state_text(*self, state),
            legal_moves,
        )
    }

    fn state_text(&self, state: &State) -> String {
        Puzzle::state_text(*self, state)
    }

    /// Names such as `fill A` need more than a blank between them.
    fn between_moves(&self) -> &str {
        let names = &self.graph.moves.all_names;
        if names.iter().any(|name| name.contains(char::is_whitespace)) { ", " } else { " " }
    }

    fn each_move_name(
        &self,
        _: Origin<'_>,
        moves: &[Move],
        visit: &mut dyn FnMut(&str),
    ) -> Result<()> {
        moves.iter().for_each(|&played| visit(self.move_name(played)));
        Ok(())
    }

    fn sketch(&self, state: &State) -> Option<Sketch> {
        let text = Puzzle::state_text(*self, state);
        let lines: Vec<String> = text.lines().map(|line| excerpt(line, LONGEST_LINE)).collect();
        (lines.len() > 1).then_some(Sketch::Lines(lines))
    }

    fn sprites_of(&self, state: &State) -> usize {
        self.grid(state).tiles()
    }

    fn figures(&self, instances: &[Instance]) -> Figures {
        let film = |Instance { origin, moves, .. }: &Instance| {
            let later = moves.iter().map(|&played| self.grid(&self.after(played)));
            std::iter::once(self.grid(origin)).chain(later).collect()
        };
        Figures::of_grids(instances, film, |state| self.grid(state))
    }
}
