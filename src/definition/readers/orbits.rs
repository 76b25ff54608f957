//! What the formats of twisty puzzles share: sets of numbered pieces, and whole-puzzle rotations.

use std::collections::BTreeMap;

use crate::definition::{CellSet, Declaration, Label, LabelStyle, Metric, Notation, State};

/// A piece of a state. Pieces with the same number look alike.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub(super) number: usize,
    /// The piece's orientation, or `None` if the puzzle ignores it.
    pub(super) orientation: Option<u16>,
}

impl Piece {
    /// The piece as it is written in a state: `number:orientation`.
    pub(super) fn text(self) -> String {
        format!("{}:{}", self.number, self.orientation.unwrap_or(0))
    }
}

/// A set of cells that exchange pieces, and its solved pieces. KPuzzle calls such a set an orbit.
pub(super) struct Orbit {
    set: CellSet,
    solved: Vec<Piece>,
}

impl Orbit {
    /// Fails with a piece number if only some pieces of that number have their orientation ignored.
    pub(super) fn new(solved: Vec<Piece>, orientations: u16) -> Result<Self, usize> {
        let mut blind_by_number = BTreeMap::new();
        for piece in &solved {
            let blind = piece.orientation.is_none() && orientations > 1;
            if *blind_by_number.entry(piece.number).or_insert(blind) != blind {
                return Err(piece.number);
            }
        }
        let labels = blind_by_number.into_iter().map(|(number, orientation_blind)| Label {
            text: number.to_string(),
            orientation_blind,
        });
        let set = CellSet {
            cells: solved.len(),
            orientations,
            style: LabelStyle::Labels,
            labels: labels.collect(),
            noun: "piece",
        };
        Ok(Self { set, solved })
    }
}

/// A puzzle of these sets in the half metric, without any moves yet.
pub(super) fn declaration_of(orbits: &[Orbit]) -> Result<Declaration, String> {
    let notation = Notation::new(orbits.iter().map(|orbit| orbit.set.clone()).collect())?;
    let pieces = orbits.iter().flat_map(|orbit| &orbit.solved);
    let values = pieces.enumerate().map(|(cell, piece)| notation.value(cell, &piece.text()));
    let goal = State::of(values.map(|value| value.expect("the labels are the goal's own")));
    let declaration = Declaration::new(notation, goal, Vec::new());
    Ok(Declaration { inverses: true, metric: Metric::Half, is_case_sensitive: true, ..declaration })
}

pub(super) const ONLY_ROTATIONS: &str =
    "the file has no moves; names such as x, y, z and Uv are rotations";

/// Whether twsearch takes the name for a rotation of the whole puzzle. Symmetries are found from
/// the moves and the goal, so rotations serve only to define other moves and to scramble.
pub(super) fn is_rotation(name: &str) -> bool {
    let axis = name.strip_suffix(['2', '\'']).unwrap_or(name);
    let faces = name.strip_suffix('v').unwrap_or_default();
    ["x", "y", "z"].contains(&axis)
        || !faces.is_empty() && faces.chars().all(|c| c == '_' || c.is_ascii_uppercase())
}
