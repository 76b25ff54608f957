//! Finding the cells that always travel together.
//!
//! Two stickers are on one piece when some map that commutes with every action takes one to the
//! other. Such a map within an orbit turns every piece in place; one between orbits joins them.

use crate::definition::{Cell, Rules, Step};

/// The most cells for which stickers are joined into pieces. With more, no search could finish, and
/// looking for pieces would only delay the refusal. Stored ranks depend on this limit.
const MAX_CELLS: usize = 1024;

/// The cells of one orbit of pieces.
pub(super) struct PieceOrbit {
    /// The cells of each *place*, which holds one piece. A place has rows of `orientations` cells,
    /// each row in the order in which a twist moves its cells.
    pub(super) places: Vec<Vec<Cell>>,
    pub(super) orientations: u16,
}

impl PieceOrbit {
    /// Treats each cell as a piece of its own.
    pub(super) fn loose(orbit: &[Cell]) -> Self {
        Self { places: orbit.iter().map(|&cell| vec![cell]).collect(), orientations: 1 }
    }

    /// Adds a row to each place: the image of its first row under `link`.
    fn attach(&mut self, link: &[Cell]) {
        for place in &mut self.places {
            for position in 0..usize::from(self.orientations) {
                place.push(link[usize::from(place[position])]);
            }
        }
    }
}

/// Joins the cells of `orbits` into pieces. No action may twist any of these cells.
pub(super) fn assemble(rules: &Rules, orbits: Vec<Vec<Cell>>) -> Vec<PieceOrbit> {
    // A condition on one sticker would become a condition on many values of its piece.
    if !rules.is_group() || rules.cells() > MAX_CELLS {
        return orbits.iter().map(|orbit| PieceOrbit::loose(orbit)).collect();
    }
    let moves = CellMoves {
        departures: rules.actions.iter().map(|action| action.departures(rules.cells())).collect(),
        cells: rules.cells(),
    };
    // Each orbit of pieces, with the orbit of cells that it began as.
    let mut assembled: Vec<(Vec<Cell>, PieceOrbit)> = Vec::new();
    for orbit in orbits {
        let twin =
            assembled.iter_mut().find_map(|(own, pieces)| Some((moves.link(own, &orbit)?, pieces)));
        match twin {
            Some((link, pieces)) => pieces.attach(&link),
            None => assembled.push((orbit.clone(), moves.largest_pieces(&orbit))),
        }
    }
    assembled.into_iter().map(|(_, pieces)| pieces).collect()
}

/// Where each action takes each cell.
struct CellMoves {
    departures: Vec<Vec<Step>>,
    cells: usize,
}

impl CellMoves {
    /// A map from one orbit onto another that commutes with all actions.
    fn link(&self, from: &[Cell], to: &[Cell]) -> Option<Vec<Cell>> {
        if from.len() != to.len() || from.len() == 1 {
            return None;
        }
        to.iter().find_map(|&image| self.commuting_map(from[0], image))
    }

    /// The orbit, cut into the cycles of the commuting map that has the fewest.
    fn largest_pieces(&self, orbit: &[Cell]) -> PieceOrbit {
        let mut best = PieceOrbit::loose(orbit);
        for &image in &orbit[1..] {
            if best.places.len() > 1
                && let Some(twist) = self.commuting_map(orbit[0], image)
            {
                let places = cycles(&twist, orbit);
                if places.len() < best.places.len() {
                    best = PieceOrbit { orientations: places[0].len() as u16, places };
                }
            }
        }
        best
    }

    /// The map on `from`'s orbit that takes `from` to `to` and commutes with all actions, if any.
    fn commuting_map(&self, from: Cell, to: Cell) -> Option<Vec<Cell>> {
        const UNMAPPED: Cell = Cell::MAX;
        let mut map = vec![UNMAPPED; self.cells];
        map[usize::from(from)] = to;
        let mut pending = vec![from];
        while let Some(cell) = pending.pop() {
            let image = map[usize::from(cell)];
            for steps in &self.departures {
                let next = steps[usize::from(cell)].to;
                let next_image = steps[usize::from(image)].to;
                let known = &mut map[usize::from(next)];
                if *known == UNMAPPED {
                    *known = next_image;
                    pending.push(next);
                } else if *known != next_image {
                    return None;
                }
            }
        }
        Some(map)
    }
}

fn cycles(map: &[Cell], orbit: &[Cell]) -> Vec<Vec<Cell>> {
    let mut seen = vec![false; map.len()];
    let mut cycles = Vec::new();
    for mut cell in orbit.iter().copied() {
        let mut cycle = Vec::new();
        while !seen[usize::from(cell)] {
            seen[usize::from(cell)] = true;
            cycle.push(cell);
            cell = map[usize::from(cell)];
        }
        if !cycle.is_empty() {
            cycles.push(cycle);
        }
    }
    cycles
}
