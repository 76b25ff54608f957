//! A puzzle that is no permutation, and an A* solver that is checked against its table.
//!
//! `cargo run --example water_jugs` prints the hardest start; `cargo test` runs the check.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use antipodes::{Puzzle, Search};

/// Pour from jug to jug, never spilling, until two jugs hold half the water each.
struct Jugs {
    sizes: [u8; 3],
}

impl Jugs {
    /// Every way to share out as much water as the first jug holds.
    fn fillings(&self) -> impl Iterator<Item = [u8; 3]> {
        let [water, second, third] = self.sizes;
        (0..=second).flat_map(move |b| {
            (0..=third).filter_map(move |c| Some([water.checked_sub(b + c)?, b, c]))
        })
    }
}

impl Puzzle for Jugs {
    type State = [u8; 3];
    type Move = (usize, usize);

    fn goals(&self) -> Vec<[u8; 3]> {
        vec![[self.sizes[0] / 2, self.sizes[0] / 2, 0]]
    }

    fn successors(&self, jugs: &[u8; 3]) -> Vec<((usize, usize), [u8; 3])> {
        let pour = |(from, to): (usize, usize)| {
            let (mut after, amount) = (*jugs, jugs[from].min(self.sizes[to] - jugs[to]));
            after[from] -= amount;
            after[to] += amount;
            (amount > 0).then_some(((from, to), after))
        };
        [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)].into_iter().filter_map(pour).collect()
    }

    // Pouring cannot always be undone, so these are not the successors. In a small puzzle the
    // simplest way to find them is to ask every state.
    fn predecessors(&self, jugs: &[u8; 3]) -> Vec<[u8; 3]> {
        self.fillings()
            .filter(|before| self.successors(before).iter().any(|(_, after)| after == jugs))
            .collect()
    }
}

/// The fewest pours, by A*.
fn a_star(puzzle: &Jugs, start: [u8; 3]) -> Option<u32> {
    let goal = puzzle.goals()[0];
    // A pour changes two jugs.
    let estimate =
        |jugs: [u8; 3]| ((0..3).filter(|&jug| jugs[jug] != goal[jug]).count() as u32).div_ceil(2);
    let (mut open, mut closed) = (BinaryHeap::from([Reverse((0, 0, start))]), HashSet::new());
    while let Some(Reverse((_, pours, jugs))) = open.pop() {
        if jugs == goal {
            return Some(pours);
        }
        if closed.insert(jugs) {
            let next = puzzle.successors(&jugs).into_iter();
            open.extend(
                next.map(|(_, after)| Reverse((pours + 1 + estimate(after), pours + 1, after))),
            );
        }
    }
    None
}

const JUGS: Jugs = Jugs { sizes: [16, 9, 7] };

fn main() -> antipodes::Result<()> {
    let table = Search::new().run(&JUGS)?;
    for start in table.hardest(1)? {
        println!("{start:?} takes {} pours: {:?}", table.max_distance(), table.solve(&start)?);
        println!("A* says {:?}", a_star(&JUGS, start));
    }
    Ok(())
}

#[test]
fn a_star_is_optimal_from_every_state() -> antipodes::Result<()> {
    let table = Search::new().run(&JUGS)?;
    assert_eq!(table.verify(|&jugs| a_star(&JUGS, jugs))?, None);
    Ok(())
}
