//! The order in which cosets are stored.

use itertools::Itertools;
use rayon::prelude::*;

use super::cosets::Cosets;
use crate::definition::Value;
use crate::reduce::StateSet;

/// The number of consecutive cosets that go to one process together.
const COSETS_OF_A_TURN: usize = 256;

/// Runs of cosets go round-robin to the processes, so that each process has its share of every level.
/// The shares are stored one after the other.
#[derive(Clone, Copy)]
pub(super) struct RoundRobin {
    pub(super) cosets: usize,
    pub(super) processes: usize,
}

impl RoundRobin {
    /// The number of cosets in one turn of every process.
    fn round(self) -> usize {
        COSETS_OF_A_TURN * self.processes
    }

    /// The place at which a process's share starts.
    fn start_of(self, process: usize) -> usize {
        let turns = process * COSETS_OF_A_TURN;
        self.cosets / self.round() * turns + (self.cosets % self.round()).min(turns)
    }

    /// The place at which the `nth` coset is stored.
    #[inline]
    pub(super) fn place_of(self, nth: usize) -> usize {
        if self.processes == 1 {
            return nth;
        }
        let start = self.start_of(nth / COSETS_OF_A_TURN % self.processes);
        start + nth / self.round() * COSETS_OF_A_TURN + nth % COSETS_OF_A_TURN
    }

    /// Which coset is stored at a place.
    pub(super) fn nth_at(self, place: usize) -> usize {
        let process = (0..self.processes).rfind(|&process| self.start_of(process) <= place);
        let process = process.expect("the first share starts at 0");
        let offset = place - self.start_of(process);
        offset / COSETS_OF_A_TURN * self.round()
            + process * COSETS_OF_A_TURN
            + offset % COSETS_OF_A_TURN
    }
}

/// Returns the listed cosets' numbers in storage order, for this many `processes`.
pub(super) fn stored_order(blocks: &StateSet, cosets: &Cosets, processes: usize) -> Vec<u32> {
    let sorted = sorted_by_fixed_pieces(blocks, cosets);
    let shares = RoundRobin { cosets: sorted.len(), processes };
    (0..sorted.len()).map(|place| sorted[shares.nth_at(place)]).collect()
}

/// Returns the cosets' numbers, sorted by the cells of the pieces that the subgroup fixes, and then
/// of the other pieces. A run of cosets then has its sources in a few runs, which gives long reads
/// on disk and long messages between processes.
fn sorted_by_fixed_pieces(blocks: &StateSet, cosets: &Cosets) -> Vec<u32> {
    // One large allocation is returned to the system when freed, but many small ones would not be.
    let length = (2 * blocks.cells_of(0).len()).max(1);
    let mut keys: Vec<Value> = vec![0; length * blocks.len()];
    keys.par_chunks_mut(length).enumerate().for_each(|(id, key)| {
        let cells = blocks.cells_of(id);
        let by_piece = (0..cells.len())
            .sorted_by_key(|&cell| (cosets.moves(cells[cell]), cosets.values.upright(cells[cell])));
        for (entry, cell) in key.as_chunks_mut().0.iter_mut().zip(by_piece) {
            *entry = [cell as Value, cells[cell]];
        }
    });
    let mut order: Vec<u32> = (0..blocks.len() as u32).collect();
    order.par_sort_unstable_by_key(|&id| &keys[id as usize * length..][..length]);
    order
}

#[test]
fn each_process_gets_every_few_runs_of_cosets() {
    for (cosets, processes) in [(1, 3), (300, 3), (1_024, 2), (2_000, 3), (700, 1)] {
        let all = (0..cosets).collect_vec();
        let share =
            |process| all.chunks(COSETS_OF_A_TURN).skip(process).step_by(processes).flatten();
        let shares = RoundRobin { cosets, processes };
        for (place, &nth) in (0..processes).flat_map(share).enumerate() {
            assert_eq!((shares.nth_at(place), shares.place_of(nth)), (nth, place));
        }
    }
}
