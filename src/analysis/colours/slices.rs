//! The distance of one colour, for every set of cells that it can lie in.
//!
//! A *slice* has the distances of the sets of one size, in the order of their masks.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::index::{CellOrder, binomial, set_rank, sets};
use crate::search::Monitor;
use crate::support::error::Result;
use crate::support::shortage::Shortage;
use crate::table::GraphTable;

/// The distance of a set that can never fill the goal's cells.
pub(super) const NEVER: u8 = u8::MAX;
/// Entries past the end of a slice, so that the census can read whole vectors.
pub(super) const PADDING: usize = 128;
/// How many sets one task looks up.
const TASK: usize = 1 << 14;

pub(super) struct Slices {
    pub(super) order: CellOrder,
    by_size: BTreeMap<usize, Vec<u8>>,
    /// The greatest distance of a set that can fill the goal's cells.
    pub(super) max_distance: u8,
}

impl Slices {
    pub(super) fn new(order: CellOrder) -> Self {
        Self { order, by_size: BTreeMap::new(), max_distance: 0 }
    }

    /// Adds the slice of a colour that has too few cells for the goal.
    pub(super) fn add_hopeless(&mut self, size: usize) {
        self.by_size
            .insert(size, vec![NEVER; binomial(self.order.bits(), size) as usize + PADDING]);
    }

    /// Adds the slice for a colour of `size` cells, with the distances in that colour's `table`.
    pub(super) fn add(&mut self, size: usize, table: &GraphTable<'_>) -> Result<()> {
        let greatest = table.max_distance();
        if greatest >= NEVER.into() {
            let cause = format!(
                "one colour takes up to {greatest} moves, and the census is limited to {}",
                NEVER - 1
            );
            return Err(Shortage::past_limit(cause).into());
        }
        let order = &self.order;
        let count = binomial(order.bits(), size) as usize;
        let mut slice = vec![NEVER; count + PADDING];
        slice[..count].par_chunks_mut(TASK).enumerate().try_for_each(
            |(task, entries)| -> Result<()> {
                table.context.check_cancelled()?;
                for (entry, set) in entries.iter_mut().zip(sets(order.bits(), size, task * TASK)) {
                    if let Some(distance) = table.distance(&order.board([(1, set)]))? {
                        *entry = distance as u8;
                    }
                }
                Ok(())
            },
        )?;
        self.by_size.insert(size, slice);
        self.max_distance = self.max_distance.max(greatest as u8);
        Ok(())
    }

    /// The distances of all sets of `size` cells, followed by [`PADDING`] extra entries.
    pub(super) fn slice(&self, size: usize) -> &[u8] {
        &self.by_size[&size]
    }

    /// Each set of `size` cells, with its distance.
    pub(super) fn entries(&self, size: usize) -> impl Iterator<Item = (u64, u8)> + '_ {
        sets(self.order.bits(), size, 0).zip(self.slice(size).iter().copied())
    }

    pub(super) fn distance(&self, set: u64) -> u8 {
        self.slice(set.count_ones() as usize)[set_rank(set)]
    }
}
