//! A board as a definition uses it, with moves in the order of their names and packed states.

use smallvec::SmallVec;

use super::interface::Board;
use crate::definition::goal::Goal;
use crate::definition::move_list::{Move, MoveList};
use crate::definition::rules::Rules;
use crate::definition::state::{State, Value, in_order};

#[derive(Debug)]
pub(crate) struct BoardPlay {
    pub(crate) board: Box<dyn Board>,
    /// The hash of [`Board::identity`].
    pub(crate) identity: String,
    /// The definition's move for each of the board's move numbers.
    moves: Vec<Move>,
    /// The costs by the board's move number. `costs_of_moves` has the same costs by [`Move`].
    pub(in crate::definition) costs: Vec<u8>,
    costs_of_moves: Vec<u8>,
    /// Whether the costs equal the board's own, so that the user has changed none.
    pub(in crate::definition) has_own_costs: bool,
    /// The board's symmetries that preserve the costs and the definition's lists of states.
    symmetries: Vec<usize>,
    pieces: usize,
    /// The number of bits of a packed piece. No piece is split between two words.
    piece_bits: usize,
}

impl BoardPlay {
    /// `goal` is given only for a puzzle that has a start.
    pub(in crate::definition) fn new(
        board: Box<dyn Board>,
        costs: Vec<u8>,
        moves: &MoveList,
        rules: &Rules,
        goal: Option<&Goal>,
    ) -> Self {
        let listed = if let Some(Goal::Listed(goals)) = goal { &goals[..] } else { &[] };
        let keeps = |symmetry: usize, states: &[State]| {
            states
                .iter()
                .all(|state| states.binary_search(&board.image(symmetry, &state.0)).is_ok())
        };
        let has_own_costs =
            costs.iter().enumerate().all(|(number, &cost)| cost == board.cost(number));
        let symmetries = (0..board.symmetries()).filter(|&symmetry| {
            has_own_costs
                && [&rules.goals[..], &rules.forbidden, listed]
                    .iter()
                    .all(|states| keeps(symmetry, states))
        });
        let names = board.move_names();
        let moves: Vec<Move> =
            names.iter().map(|name| moves.find(name).expect("it was declared")).collect();
        let mut costs_of_moves = costs.clone();
        for (played, &cost) in moves.iter().zip(&costs) {
            costs_of_moves[played.0] = cost;
        }
        Self {
            identity: blake3::hash(board.identity().as_bytes()).to_hex().to_string(),
            moves,
            costs,
            costs_of_moves,
            has_own_costs,
            symmetries: in_order(symmetries.collect()),
            pieces: rules.cells(),
            piece_bits: rules.values.count().next_power_of_two().ilog2().max(1) as usize,
            board,
        }
    }

    pub(in crate::definition) fn each_successor(
        &self,
        state: &State,
        rules: &Rules,
        visit: &mut dyn FnMut(Move, State),
    ) {
        let mut successors: SmallVec<[(Move, State); 16]> = SmallVec::new();
        self.board.each_move(&state.0, &mut |number, next| {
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

    pub(in crate::definition) fn each_predecessor(
        &self,
        state: &State,
        rules: &Rules,
        visit: &mut dyn FnMut(State),
    ) {
        self.board.each_before(&state.0, &mut |before| {
            if rules.allows(&before) {
                visit(before);
            }
        });
    }

    pub(in crate::definition) fn each_predecessor_at_cost(
        &self,
        state: &State,
        cost: u8,
        rules: &Rules,
        visit: &mut dyn FnMut(State),
    ) {
        self.board.each_move_to(&state.0, &mut |number, before| {
            if self.costs[number] == cost && rules.allows(&before) {
                visit(before);
            }
        });
    }

    pub(in crate::definition) fn cost(&self, played: Move) -> u8 {
        self.costs_of_moves[played.0]
    }

    /// False if the user has changed the costs, as a move and its inverse may then differ in cost.
    pub(in crate::definition) fn is_reversible(&self) -> bool {
        self.has_own_costs && self.board.is_reversible()
    }

    pub(in crate::definition) fn each_symmetric(
        &self,
        state: &State,
        visit: &mut dyn FnMut(State),
    ) {
        for &symmetry in &self.symmetries {
            visit(self.board.image(symmetry, &state.0));
        }
    }

    /// Refuses values that are not a state of the board.
    pub(in crate::definition) fn check(&self, state: &State) -> Result<(), String> {
        if self.board.arranged(&state.0).as_ref() != Some(state) {
            return Err("its pieces overlap, or those that look alike are out of order".to_owned());
        }
        Ok(())
    }

    fn pieces_in_a_word(&self) -> usize {
        u64::BITS as usize / self.piece_bits
    }

    pub(crate) fn key_words(&self) -> usize {
        self.pieces.div_ceil(self.pieces_in_a_word())
    }

    pub(crate) fn pack(&self, state: &State, words: &mut [u64]) {
        for (word, pieces) in words.iter_mut().zip(state.0.chunks(self.pieces_in_a_word())) {
            *word = pieces
                .iter()
                .rev()
                .fold(0, |high, &place| high << self.piece_bits | u64::from(place));
        }
    }

    pub(crate) fn unpack(&self, words: &[u64]) -> State {
        let mask = (1 << self.piece_bits) - 1;
        let mut state = State(SmallVec::from_elem(0, self.pieces));
        for (&word, pieces) in words.iter().zip(state.0.chunks_mut(self.pieces_in_a_word())) {
            for (index, place) in pieces.iter_mut().enumerate() {
                *place = (word >> (index * self.piece_bits) & mask) as Value;
            }
        }
        state
    }
}
