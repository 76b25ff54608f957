//! Reads a fully coloured twisty puzzle as a state of a puzzle whose goal hides some stickers.
//!
//! A sticker's colour does not tell whether it is hidden, since a face has several stickers. The
//! colours of its piece tell where the piece belongs, and so which stickers the goal shows.

use rustc_hash::FxHashMap;

use super::state::{State, Value};

/// What the goal shows of each sticker. The default has no stickers, and changes no state.
#[derive(Clone, Debug)]
pub(super) struct StickerMask {
    /// The cells of each place that a piece can be in.
    pub(super) places: Vec<Vec<usize>>,
    /// The solved puzzle with nothing hidden.
    pub(super) solved: State,
    /// The value shown for a sticker, keyed by the bit set of its piece's colours
    /// and its own colour.
    shown: FxHashMap<(u64, Value), Value>,
}

impl Default for StickerMask {
    fn default() -> Self {
        Self::new(Vec::new(), State::of([]))
    }
}

impl StickerMask {
    /// Makes a mask that hides nothing.
    pub(super) fn new(places: Vec<Vec<usize>>, solved: State) -> Self {
        Self { places, solved, shown: FxHashMap::default() }
    }

    pub(super) fn has_stickers(&self) -> bool {
        !self.places.is_empty()
    }

    /// Whether a value hides a sticker's colour, as `?` does.
    pub(super) fn hides(&self, value: Value) -> bool {
        self.solved.0.iter().all(|&colour| colour < value)
    }

    /// Whether a goal is the solved puzzle, with any number of its stickers hidden.
    pub(super) fn is_a_step(&self, goal: &State) -> bool {
        let mut cells = goal.0.iter().zip(&self.solved.0);
        self.has_stickers() && cells.all(|(&shown, &own)| shown == own || self.hides(shown))
    }

    /// Makes the mask show each sticker as the goal does. Nothing is hidden unless there is one
    /// goal, which is a [step](Self::is_a_step).
    pub(super) fn show_as(&mut self, goals: &[State]) {
        self.shown.clear();
        let [goal] = goals else { return };
        if *goal == self.solved || !self.is_a_step(goal) {
            return;
        }
        for place in &self.places {
            let piece = colours_at(place, &self.solved);
            self.shown
                .extend(place.iter().map(|&cell| ((piece, self.solved.0[cell]), goal.0[cell])));
        }
    }

    /// Masks `state` as the goal is masked. A state without the whole puzzle's pieces is unchanged.
    pub(super) fn applied(&self, state: State) -> State {
        if self.shown.is_empty() {
            return state;
        }
        let mut masked = state.clone();
        for place in &self.places {
            let piece = colours_at(place, &state);
            for &cell in place {
                let Some(&shown) = self.shown.get(&(piece, state.0[cell])) else { return state };
                masked.0[cell] = shown;
            }
        }
        masked
    }
}

/// The bit set of the colours of the piece in a place.
pub(super) fn colours_at(place: &[usize], state: &State) -> u64 {
    place.iter().fold(0, |colours, &cell| colours | 1 << state.0[cell])
}
