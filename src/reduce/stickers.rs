//! Finding the cells that always travel together.
//!
//! Two stickers are on one piece when some map that commutes with every action takes one to the
//! other. Such a map within an orbit turns every piece in place; one between orbits joins them.

use crate::definition::{Cell, Rules, Step};

/// Above this many cells, no search could finish, and looking for pieces would delay saying so.
const MAX_CELLS: usize = 1024;

/// The cells of one orbit of pieces.
pub(crate) struct PieceOrbit {
    /// The cells of each place: rows of `orientations` cells, each in the order in which a twist moves
    /// them.
    pub(crate) places: Vec<Vec<Cell>>,
    pub(crate) orientations: u16,
}

impl PieceOrbit {
    /// Each cell as a piece of its own.
    pub(crate) fn loose(orbit: &[Cell]) -> Self {
        Self { places: orbit.iter().map(|&cell| vec![cell]).collect(), orientations: 1 }
    }
}

/// Assembles `orbits`, none of which any action twists.
pub(crate) fn assemble(rules: &Rules, orbits: Vec<Vec<Cell>>) -> Vec<PieceOrbit> {
    // A condition on one sticker would become a condition on many values of its piece.
    if !rules.is_group() || rules.cells() > MAX_CELLS {
        return orbits.iter().map(|orbit| PieceOrbit::loose(orbit)).collect();
    }
    let moves: Vec<Vec<Step>> =
        rules.actions.iter().map(|action| action.departures(rules.cells())).collect();
    let commuting = |from, to| commuting_map(&moves, rules.cells(), from, to);

    let mut assemblies: Vec<(Vec<Cell>, PieceOrbit)> = Vec::new();
    for orbit in orbits {
        let twin = assemblies
            .iter_mut()
            .filter(|(cells, _)| cells.len() == orbit.len() && orbit.len() > 1)
            .find_map(|(cells, assembly)| {
                Some((orbit.iter().find_map(|&to| commuting(cells[0], to))?, assembly))
            });
        if let Some((link, PieceOrbit { places, orientations })) = twin {
            for place in places {
                let row: Vec<Cell> = place[..usize::from(*orientations)]
                    .iter()
                    .map(|&cell| link[usize::from(cell)])
                    .collect();
                place.extend(row);
            }
            continue;
        }
        let mut best = PieceOrbit::loose(&orbit);
        for &to in &orbit[1..] {
            if let Some(twist) = (best.places.len() > 1).then(|| commuting(orbit[0], to)).flatten()
            {
                let places = cycles(&twist, &orbit);
                if places.len() < best.places.len() {
                    best = PieceOrbit { orientations: places[0].len() as u16, places };
                }
            }
        }
        assemblies.push((orbit, best));
    }
    assemblies.into_iter().map(|(_, assembly)| assembly).collect()
}

/// The map on the orbit of `from` that takes it to `to` and commutes with all moves, if any.
fn commuting_map(moves: &[Vec<Step>], cells: usize, from: Cell, to: Cell) -> Option<Vec<Cell>> {
    let mut map = vec![Cell::MAX; cells];
    map[usize::from(from)] = to;
    let mut pending = vec![from];
    while let Some(cell) = pending.pop() {
        let image = map[usize::from(cell)];
        for steps in moves {
            let (next, next_image) = (steps[usize::from(cell)].to, steps[usize::from(image)].to);
            match std::mem::replace(&mut map[usize::from(next)], next_image) {
                Cell::MAX => pending.push(next),
                earlier if earlier != next_image => return None,
                _ => {}
            }
        }
    }
    Some(map)
}

fn cycles(map: &[Cell], orbit: &[Cell]) -> Vec<Vec<Cell>> {
    let mut seen = vec![false; map.len()];
    let cycle = |&start: &Cell| -> Vec<Cell> {
        let walk = std::iter::successors(Some(start), |&cell| Some(map[usize::from(cell)]));
        walk.take_while(|&cell| !std::mem::replace(&mut seen[usize::from(cell)], true)).collect()
    };
    orbit.iter().map(cycle).filter(|cycle| !cycle.is_empty()).collect()
}
