//! The wide turns, slice turns and rotations of the 3x3x3 cube.
//!
//! The puzzle's centres never move, but these turns move them. So a sequence that has such turns is
//! rewritten as face turns: each is noted by the centre that it turns about, and then named after the
//! face on which that centre ends up. The result is the cube as it is held after the sequence.

use super::action::Action;
use super::state::{State, Value};
use crate::group::{Perm, compose, identity, invert};

/// The faces in the order of their colours. Opposite faces are three apart.
const FACES: &str = "URFDLB";
/// The names of one, two and three quarter turns of each face.
#[rustfmt::skip]
const FACE_TURNS: [[&str; 3]; 6] = [
    ["U", "U2", "U'"], ["R", "R2", "R'"], ["F", "F2", "F'"],
    ["D", "D2", "D'"], ["L", "L2", "L'"], ["B", "B2", "B'"],
];

/// A turn of some of the three layers across a face's axis.
#[derive(Clone, Copy)]
pub(super) struct LayerTurn {
    face: usize,
    /// Whether each layer turns, from that face to the opposite one.
    layers: [bool; 3],
    /// The number of quarter turns clockwise as seen from that face, from 0 to 3.
    quarters: usize,
}

impl LayerTurn {
    /// Reads a name such as `R`, `Rw2`, `r'`, `M` or `x`.
    pub(super) fn parse(name: &str, is_undone: bool) -> Option<Self> {
        let forwards = name.strip_suffix('\'').unwrap_or(name);
        let base = forwards.trim_end_matches(|c: char| c.is_ascii_digit());
        let digits = &forwards[base.len()..];
        let times = if digits.is_empty() { 1 } else { digits.parse::<usize>().ok()? % 4 };
        let (face, layers) = match base.as_bytes() {
            b"M" => (b'L', [false, true, false]),
            b"E" => (b'D', [false, true, false]),
            b"S" => (b'F', [false, true, false]),
            b"x" => (b'R', [true; 3]),
            b"y" => (b'U', [true; 3]),
            b"z" => (b'F', [true; 3]),
            &[face, b'w'] => (face, [true, true, false]),
            &[face] => (face.to_ascii_uppercase(), [true, face.is_ascii_lowercase(), false]),
            _ => return None,
        };
        let quarters = if (forwards != name) == is_undone { times } else { (4 - times) % 4 };
        Some(Self { face: FACES.find(char::from(face))?, layers, quarters })
    }

    pub(super) fn moves_centres(self) -> bool {
        self.layers[1]
    }
}

/// A quarter turn of the whole cube about each face, as a permutation of cells.
#[derive(Clone, Debug)]
pub(super) struct CubeRotations(Vec<Perm>);

impl CubeRotations {
    /// Takes the rotations about the faces, in the order of [`FACES`], of a cube of `cells` stickers.
    pub(super) fn new(rotations: impl Iterator<Item = Action>, cells: usize) -> Self {
        let perm = |action: Action| action.departures(cells).iter().map(|step| step.to).collect();
        Self(rotations.map(perm).collect())
    }

    pub(super) fn generators(&self) -> &[Perm] {
        &self.0
    }

    /// Rewrites turns as face turns, each after the position of the turn that it comes from. Also
    /// returns the rotation of the whole cube that the turns amount to.
    pub(super) fn as_face_turns(&self, turns: &[LayerTurn]) -> (Vec<(usize, &'static str)>, Perm) {
        let mut rotation = identity(self.0[0].len());
        let mut about_centres = Vec::new();
        for (position, &LayerTurn { face, layers, quarters }) in turns.iter().enumerate() {
            // An outer layer turns against the middle one if just one of the two moves. The opposite
            // face sees that turn from behind.
            let [near, middle, far] = layers.map(|turns| quarters * usize::from(turns));
            let back = invert(&rotation);
            for (face, quarters) in [(face, near + 4 - middle), ((face + 3) % 6, middle + 4 - far)]
            {
                about_centres.push((position, image_of_face(&back, face), quarters % 4));
            }
            for _ in 0..middle {
                rotation = compose(&self.0[face], &rotation);
            }
        }
        let named = about_centres.into_iter().filter_map(|(position, centre, quarters)| {
            Some((position, FACE_TURNS[image_of_face(&rotation, centre)][quarters.checked_sub(1)?]))
        });
        (named.collect(), rotation)
    }
}

/// The face that a rotation takes a face to.
pub(super) fn image_of_face(rotation: &Perm, face: usize) -> usize {
    let stickers = rotation.len() / FACES.len();
    usize::from(rotation[face * stickers]) / stickers
}

/// Rotates a whole cube, and renames each colour after the face that its centre is then on. Values
/// that are no colours stay as they are.
pub(super) fn rotated(state: &State, rotation: &Perm) -> State {
    let mut image = state.clone();
    for (&value, &to) in state.0.iter().zip(rotation) {
        let is_colour = usize::from(value) < FACES.len();
        image.0[usize::from(to)] =
            if is_colour { image_of_face(rotation, value.into()) as Value } else { value };
    }
    image
}
