//! The shuffles of a lane, in the form that the kernel with Galois field instructions takes.

use crate::engine::blocks::index::VECTOR_LANE;

pub(super) struct Controls {
    /// For each shuffle, a control for each target byte. Its low four bits name the source byte, and
    /// the next three are set for the generators that do not apply.
    pub(super) shuffles: [[u64; 2]; VECTOR_LANE],
    /// The bit matrix of each generator, and that of the reordering which comes before them.
    pub(super) generators: [i64; 3],
    pub(super) reordering: i64,
}

impl Controls {
    /// Builds the controls of `shuffles` that follow a `reordering` of the bits of every byte.
    pub(super) fn new(shuffles: &[[u8; VECTOR_LANE]], reordering: &[u8]) -> Self {
        let controls = |index: usize| {
            let mut controls = [0_u8; 16];
            for (byte, &first) in (0..).zip(shuffles[index].iter().step_by(8)) {
                controls[usize::from(first / 8)] = (!first % 8) << 4 | byte;
            }
            bytemuck::cast(controls)
        };
        Self {
            shuffles: std::array::from_fn(controls),
            generators: [1, 2, 4].map(|generator| matrix(&shuffles[generator][..8])),
            reordering: matrix(reordering),
        }
    }
}

/// The matrix that takes bit `i` of a byte to `places[i]`. Its last byte gives the lowest bit.
fn matrix(places: &[u8]) -> i64 {
    (0..).zip(places).fold(0, |matrix, (bit, &place)| matrix | 1 << (8 * (7 - place) + bit))
}
