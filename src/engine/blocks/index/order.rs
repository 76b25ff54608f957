//! The order in which cosets are stored.

use itertools::Itertools;
use rayon::prelude::*;

use super::cosets::Cosets;
use crate::definition::{Value, Values};
use crate::reduce::StateSet;

/// The number of consecutive cosets that go to one process together.
const COSETS_OF_A_TURN: usize = 256;

/// Returns the cosets' numbers in storage order, for this many `processes`.
pub(super) fn stored_order(
    blocks: &StateSet,
    cosets: &Cosets,
    values: &Values,
    processes: usize,
) -> Vec<u32> {
    interleaved(&sorted_by_fixed_pieces(blocks, cosets, values), processes)
}

/// Returns each coset's place in `order`.
pub(super) fn places_in(order: &[u32]) -> Vec<u32> {
    let mut places = vec![0; order.len()];
    for (place, &block) in (0..).zip(order) {
        places[block as usize] = place;
    }
    places
}

/// Returns the cosets' numbers, sorted by the cells of the pieces that the subgroup fixes, and then
/// of the other pieces. A run of cosets then has its sources in a few runs, which gives long reads
/// on disk and long messages between processes.
fn sorted_by_fixed_pieces(blocks: &StateSet, cosets: &Cosets, values: &Values) -> Vec<u32> {
    // One large allocation is returned to the system when freed, but many small ones would not be.
    let length = (2 * blocks.cells_of(0).len()).max(1);
    let mut keys: Vec<Value> = vec![0; length * blocks.len()];
    keys.par_chunks_mut(length).enumerate().for_each(|(id, key)| {
        let cells = blocks.cells_of(id);
        let by_piece = (0..cells.len())
            .sorted_by_key(|&cell| (cosets.moves(cells[cell]), values.upright(cells[cell])));
        for (entry, cell) in key.as_chunks_mut().0.iter_mut().zip(by_piece) {
            *entry = [cell as Value, cells[cell]];
        }
    });
    let mut order: Vec<u32> = (0..blocks.len() as u32).collect();
    order.par_sort_unstable_by_key(|&id| &keys[id as usize * length..][..length]);
    order
}

/// Partitions runs of cosets round-robin among the processes, so that each process has its share of
/// every level. Returns the shares one after the other.
fn interleaved(order: &[u32], processes: usize) -> Vec<u32> {
    let shard = |process| order.chunks(COSETS_OF_A_TURN).skip(process).step_by(processes).flatten();
    (0..processes).flat_map(shard).copied().collect()
}
