//! A board in a definition: with its moves in the order of their names, and its states packed.

use smallvec::SmallVec;

use super::interface::Board;
use crate::definition::goal::Goal;
use crate::definition::move_list::{Move, MoveList};
use crate::definition::rules::Rules;
use crate::definition::state::{State, Value, in_order};
use crate::puzzle::Packing;

#[derive(Debug)]
pub(crate) struct BoardPlay {
    pub(crate) board: Box<dyn Board>,
    /// A hash of the board's.
    pub(crate) identity: String,
    /// The move that each of the board's numbers stands for.
    moves: Vec<Move>,
    /// Those of its symmetries that keep every state that the definition names.
    symmetries: Vec<usize>,
    pieces: usize,
    /// The bits of a packed piece. None is split between two words.
    piece_bits: usize,
}

impl BoardPlay {
    /// `goal` is that of a puzzle with a start.
    pub(in crate::definition) fn new(
        board: Box<dyn Board>,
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
        let symmetries = (0..board.symmetries()).filter(|&symmetry| {
            [&rules.goals[..], &rules.forbidden, listed]
                .iter()
                .all(|states| keeps(symmetry, states))
        });
        let names = board.move_names();
        Self {
            identity: blake3::hash(board.identity().as_bytes()).to_hex().to_string(),
            moves: names.iter().map(|name| moves.find(name).expect("it was declared")).collect(),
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
            visit(*played, std::mem::take(next));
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

    pub(in crate::definition) fn each_symmetric(
        &self,
        state: &State,
        visit: &mut dyn FnMut(State),
    ) {
        for &symmetry in &self.symmetries {
            visit(self.board.image(symmetry, &state.0));
        }
    }

    /// Refuses values that are no state of the board.
    pub(in crate::definition) fn check(&self, state: &State) -> Result<(), String> {
        if self.board.arranged(&state.0).as_ref() != Some(state) {
            return Err("its pieces overlap, or those that look alike are out of order".to_owned());
        }
        Ok(())
    }

    fn pieces_in_a_word(&self) -> usize {
        u64::BITS as usize / self.piece_bits
    }
}

impl Packing<State> for BoardPlay {
    fn identity(&self) -> String {
        self.identity.clone()
    }

    fn words(&self) -> usize {
        self.pieces.div_ceil(self.pieces_in_a_word())
    }

    fn pack(&self, state: &State, words: &mut [u64]) {
        for (word, pieces) in words.iter_mut().zip(state.0.chunks(self.pieces_in_a_word())) {
            *word = pieces
                .iter()
                .rev()
                .fold(0, |high, &place| high << self.piece_bits | u64::from(place));
        }
    }

    fn unpack(&self, words: &[u64]) -> State {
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
