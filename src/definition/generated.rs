//! Generated moves as a definition uses them: in the order of their names, at the user's costs, and
//! without forbidden states.

use std::ops::Deref;
use std::sync::Arc;

use itertools::Itertools;
use smallvec::SmallVec;

use super::board::{Board, Game};
use super::costs::Cost;
use super::generator::MoveGenerator;
use super::goal::Goal;
use super::move_list::Move;
use super::notation::Notation;
use super::packing::CellPacking;
use super::rules::Rules;
use super::state::State;
use super::vectors::VectorMoves;

/// The kinds of puzzle whose moves are not permutations of cells.
#[derive(Debug)]
pub(super) enum Generator {
    /// A cell is a piece, and its value is the piece's place. The board reads and draws the states.
    Board(Box<dyn Board>),
    /// A board whose states are all the boards of a game.
    Game(Arc<Game>),
    /// Each cell may hold any of its values. States are read and drawn like those of other puzzles.
    Vectors(Box<VectorMoves>),
}

impl Generator {
    pub(super) fn board(&self) -> Option<&dyn Board> {
        match self {
            Self::Board(board) => Some(&**board),
            Self::Game(game) => Some(&**game),
            Self::Vectors(_) => None,
        }
    }

    pub(super) fn game(&self) -> Option<&Arc<Game>> {
        if let Self::Game(game) = self { Some(game) } else { None }
    }
}

impl Deref for Generator {
    type Target = dyn MoveGenerator;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Board(board) => &**board,
            Self::Game(game) => &**game,
            Self::Vectors(moves) => &**moves,
        }
    }
}

#[derive(Debug)]
pub(crate) struct GeneratedMoves {
    pub(super) generator: Generator,
    /// The hash of [`MoveGenerator::identity`].
    pub(crate) identity: String,
    pub(crate) packing: CellPacking,
    /// The definition's move for each of the generator's move numbers.
    moves: Vec<Move>,
    /// The costs by the generator's move number. `costs_of_moves` has the same costs by [`Move`].
    costs: Vec<Cost>,
    costs_of_moves: Vec<Cost>,
    /// Whether the costs equal the generator's own.
    pub(super) has_own_costs: bool,
    /// The board's symmetries that preserve the costs and the definition's lists of states.
    symmetries: Vec<usize>,
}

impl GeneratedMoves {
    /// `goal` is given only for a puzzle that has a start.
    pub(super) fn new(
        generator: Generator,
        costs: Vec<Cost>,
        notation: &Notation,
        rules: &Rules,
        goal: Option<&Goal>,
    ) -> Self {
        let has_own_costs =
            costs.iter().enumerate().all(|(number, &cost)| cost == generator.cost(number));
        let mut symmetries = Vec::new();
        if let Some(board) = generator.board().filter(|_| has_own_costs) {
            let listed = if let Some(Goal::Listed(goals)) = goal { &goals[..] } else { &[] };
            let keeps = |symmetry: usize, states: &[State]| {
                let image = |state: &State| board.image(symmetry, &state.0);
                states.iter().all(|state| states.binary_search(&image(state)).is_ok())
            };
            let lists = [&rules.goals[..], &rules.forbidden, listed];
            symmetries.extend(
                (0..board.symmetries()).filter(|&own| lists.iter().all(|list| keeps(own, list))),
            );
        }
        // The definition's moves are sorted by name, and moves of one name keep their order.
        let names = generator.move_names();
        let numbers = (0..names.len()).sorted_by_key(|&number| &names[number]).collect_vec();
        let mut moves = vec![Move(0); numbers.len()];
        for (place, &number) in numbers.iter().enumerate() {
            moves[number] = Move(place);
        }
        Self {
            identity: blake3::hash(generator.identity().as_bytes()).to_hex().to_string(),
            packing: CellPacking::of(notation),
            moves,
            costs_of_moves: numbers.iter().map(|&number| costs[number]).collect(),
            costs,
            has_own_costs,
            symmetries,
            generator,
        }
    }

    pub(super) fn each_successor(
        &self,
        state: &State,
        rules: &Rules,
        visit: &mut dyn FnMut(Move, State),
    ) {
        let mut successors: SmallVec<[(Move, State); 16]> = SmallVec::new();
        self.generator.each_move(&state.0, &mut |number, next| {
            if rules.allows(&next) {
                successors.push((self.moves[number], next));
            }
        });
        let mut order: SmallVec<[usize; 16]> = (0..successors.len()).collect();
        order.sort_unstable_by_key(|&place| successors[place].0);
        for place in order {
            let (played, next) = &mut successors[place];
            visit(*played, State(std::mem::take(&mut next.0)));
        }
    }

    /// Visits each predecessor of a state: by any move, or by the moves of one `cost`.
    pub(super) fn each_predecessor(
        &self,
        state: &State,
        cost: Option<Cost>,
        rules: &Rules,
        visit: &mut dyn FnMut(State),
    ) {
        let mut visit_if_allowed = |before| {
            if rules.allows(&before) {
                visit(before);
            }
        };
        let Some(cost) = cost else {
            return self.generator.each_before(&state.0, &mut visit_if_allowed);
        };
        self.generator.each_move_to(&state.0, &mut |number, before| {
            if self.costs[number] == cost {
                visit_if_allowed(before);
            }
        });
    }

    pub(super) fn cost(&self, played: Move) -> Cost {
        self.costs_of_moves[played.0]
    }

    /// A hash of the costs, for stored files. Costs that all fit a byte are hashed as bytes.
    pub(super) fn costs_hash(&self) -> blake3::Hash {
        match self.costs.iter().map(|&cost| cost.try_into()).collect::<Result<Vec<u8>, _>>() {
            Ok(bytes) => blake3::hash(&bytes),
            Err(_) => blake3::hash(bytemuck::cast_slice(&self.costs)),
        }
    }

    /// False if the user has changed a board's costs, as a move and its inverse may then differ.
    pub(super) fn is_reversible(&self) -> bool {
        self.has_own_costs && self.generator.is_reversible()
    }

    pub(super) fn each_symmetric(&self, state: &State, visit: &mut dyn FnMut(State)) {
        let Some(board) = self.generator.board() else { return };
        for &symmetry in &self.symmetries {
            visit(board.image(symmetry, &state.0));
        }
    }

    /// Refuses values that are not a state of the board.
    pub(super) fn check(&self, state: &State) -> Result<(), String> {
        if self.generator.board().is_some_and(|own| own.arranged(&state.0).as_ref() != Some(state))
        {
            return Err("its pieces overlap, or those that look alike are out of order".to_owned());
        }
        Ok(())
    }
}
