//! Finding the cells that always travel together.
//!
//! Two stickers are on one piece when some map that commutes with every action takes one to the
//! other. Such a map within an orbit turns every piece in place; one between orbits joins them.

use crate::puzzle::{Cell, Mechanism, Step};

/// Above this many cells, no search could finish, and looking for pieces would delay saying so.
const MAX_CELLS: usize = 1024;

/// The cells of one orbit of pieces.
pub(super) struct Assembly {
    /// The cells of each place: rows of `turns` cells, each in the order in which a twist moves
    /// them.
    pub(super) places: Vec<Vec<Cell>>,
    pub(super) turns: u16,
}

impl Assembly {
    /// Each cell as a piece of its own.
    pub(super) fn loose(orbit: &[Cell]) -> Self {
        Self { places: orbit.iter().map(|&cell| vec![cell]).collect(), turns: 1 }
    }
}

/// Assembles `orbits`, none of which any action twists.
pub(super) fn assemble(mechanism: &Mechanism, orbits: Vec<Vec<Cell>>) -> Vec<Assembly> {
    // A condition on one sticker would become a condition on many values of its piece.
    if !mechanism.is_group() || mechanism.cells() > MAX_CELLS {
        return orbits.iter().map(|orbit| Assembly::loose(orbit)).collect();
    }
    let moves: Vec<Vec<Step>> =
        mechanism.actions.iter().map(|action| action.departures(mechanism.cells())).collect();
    let commuting = |from, to| commuting_map(&moves, mechanism.cells(), from, to);

    let mut assemblies: Vec<(Vec<Cell>, Assembly)> = Vec::new();
    for orbit in orbits {
        let twin = assemblies
            .iter_mut()
            .filter(|(cells, _)| cells.len() == orbit.len() && orbit.len() > 1)
            .find_map(|(cells, assembly)| {
                Some((orbit.iter().find_map(|&to| commuting(cells[0], to))?, assembly))
            });
        if let Some((link, Assembly { places, turns })) = twin {
            for place in places {
                let row: Vec<Cell> = place[..usize::from(*turns)]
                    .iter()
                    .map(|&cell| link[usize::from(cell)])
                    .collect();
                place.extend(row);
            }
            continue;
        }
        let mut best = Assembly::loose(&orbit);
        for &to in &orbit[1..] {
            if let Some(twist) = (best.places.len() > 1).then(|| commuting(orbit[0], to)).flatten()
            {
                let places = cycles(&twist, &orbit);
                if places.len() < best.places.len() {
                    best = Assembly { turns: places[0].len() as u16, places };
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
