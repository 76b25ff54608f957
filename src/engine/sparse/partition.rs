//! Dealing the predecessors of a frontier into buckets, as many at a time as memory allows.

use std::sync::Mutex;

use rayon::prelude::*;

use super::hashed_graph::{HashedGraph, Task};
use crate::search::Monitor;
use crate::storage::KeyPiles;
use crate::support::error::Result;
use crate::support::sync::locked;

/// A level is *thin* if it deals about this many nodes at most. One thread then settles them one
/// by one, and touches no other bucket.
pub(super) const THIN: u64 = 1 << 13;

/// What came of a *pass*.
#[derive(Default)]
pub(super) struct Pass {
    pub(super) dealt: u64,
    /// Whether no task is left.
    pub(super) is_last: bool,
}

/// The piles of keys of all threads.
#[derive(Default)]
pub(super) struct Dealer {
    piles: Vec<KeyPiles>,
    /// The words that they have room for.
    room: u64,
}

impl Dealer {
    /// Deals about so many words, or all that the tasks have left.
    pub(super) fn pass(
        &mut self,
        words: u64,
        graph: &HashedGraph<'_>,
        tasks: &mut (impl Iterator<Item = Result<Task>> + Send),
        monitor: &dyn Monitor,
    ) -> Result<Pass> {
        let threads = rayon::current_num_threads();
        if self.room < words {
            self.piles.clear();
            for _ in 0..threads {
                self.piles.push(KeyPiles::new(words as usize / threads, graph.keys.words())?);
            }
            self.room = words;
        }
        let share = self.room / threads as u64;
        let tasks = Mutex::new(tasks);
        let passes = self.piles.par_iter_mut().with_max_len(1).map(|piles| {
            piles.clear();
            let mut pass = Pass::default();
            while pass.dealt <= share {
                monitor.check_cancelled()?;
                let Some(task) = locked(&tasks).next() else {
                    return Ok(Pass { is_last: true, ..pass });
                };
                let before = graph.predecessors(task?)?;
                piles.add(&before);
                pass.dealt += before.len() as u64;
            }
            Ok(pass)
        });
        passes.try_reduce(Pass::default, |one, other| {
            Ok(Pass { dealt: one.dealt + other.dealt, is_last: one.is_last || other.is_last })
        })
    }

    pub(super) fn piles(&self, bucket: usize) -> impl Iterator<Item = &[u64]> {
        self.piles.iter().flat_map(move |piles| piles.of(bucket))
    }
}
