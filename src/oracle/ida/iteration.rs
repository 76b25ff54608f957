//! One iteration of IDA*, on all threads.
//!
//! The top of the tree is expanded until it has many nodes, and the threads take those in order. A
//! solution below one node ends the walks below all later nodes, so the result is the first solution
//! whatever the number of threads.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::walk::{Found, Tree, Walk};
use crate::heuristic::Location;
use crate::search::Monitor;
use crate::support::error::Result;

/// The tree is split into at least this many parts for each thread, since their sizes differ widely.
const PARTS_FOR_A_THREAD: usize = 128;
/// A walk expands this many nodes at once.
const BATCH: usize = 16;
/// A thread reports its progress, and checks whether to stop, after this many lookups.
const WORK_BETWEEN_CHECKS: u64 = 1 << 15;

pub(super) enum Outcome {
    /// The first solution within the bound.
    Found(Found),
    /// There is no solution within the bound, nor one that exceeds it by less than this amount. With
    /// `None`, there is no solution at all.
    Exhausted(Option<u32>),
    /// The iteration would take more work than it may.
    Unfinished,
}

pub(super) struct Iteration<'a> {
    tree: &'a Tree,
    monitor: &'a dyn Monitor,
    most_work: u64,
    work: AtomicU64,
    next_part: AtomicUsize,
    /// The first part that is known to have a solution.
    solved_part: AtomicUsize,
}

/// What one thread has found in the parts that it took.
struct Share {
    /// A solution, after the number of its part.
    found: Option<(usize, Found)>,
    least_excess: Option<u32>,
    is_finished: bool,
}

impl<'a> Iteration<'a> {
    pub(super) fn new(tree: &'a Tree, most_work: u64, monitor: &'a dyn Monitor) -> Self {
        let (work, next_part, solved_part) = (0.into(), 0.into(), usize::MAX.into());
        Self { tree, monitor, most_work, work, next_part, solved_part }
    }

    /// The work so far, counted in lookups.
    pub(super) fn work(&self) -> u64 {
        self.work.load(Relaxed)
    }

    /// Searches below the [root](Tree::root) for a solution that costs at most `bound`.
    pub(super) fn run(&self, root: &[Location], bound: u32) -> Result<Outcome> {
        let threads = rayon::current_num_threads();
        let mut top = Walk::new(self.tree);
        top.begin_at_root(root, bound)?;
        while (1..PARTS_FOR_A_THREAD * threads).contains(&top.len()) {
            top.expand(usize::MAX)?;
            if top.work >= WORK_BETWEEN_CHECKS && !self.may_go_on(&mut top)? {
                return Ok(Outcome::Unfinished);
            }
        }
        self.may_go_on(&mut top)?;
        let shares = (0..threads.min(top.len())).into_par_iter().map(|_| self.take_parts(&top));
        let shares = shares.collect::<Result<Vec<Share>>>()?;
        if !shares.iter().all(|share| share.is_finished) {
            return Ok(Outcome::Unfinished);
        }
        let least_excess = shares.iter().filter_map(|share| share.least_excess);
        let least_excess = least_excess.chain(top.least_excess).min();
        let first = shares.into_iter().filter_map(|share| share.found).min_by_key(|own| own.0);
        let first = first.map(|(_, found)| found).or(top.found);
        Ok(first.map_or(Outcome::Exhausted(least_excess), Outcome::Found))
    }

    fn take_parts(&self, top: &Walk<'a>) -> Result<Share> {
        let mut walk = Walk::new(self.tree);
        let mut share = Share { found: None, least_excess: None, is_finished: true };
        while share.is_finished {
            let part = self.next_part.fetch_add(1, Relaxed);
            let is_needed = || part < self.solved_part.load(Relaxed);
            if part >= top.len() || !is_needed() {
                break;
            }
            walk.begin_at_node(top, part);
            while walk.len() > 0 && share.is_finished && is_needed() {
                walk.expand(BATCH)?;
                if walk.work >= WORK_BETWEEN_CHECKS {
                    share.is_finished = self.may_go_on(&mut walk)?;
                }
            }
            if let Some(found) = walk.found.take() {
                self.solved_part.fetch_min(part, Relaxed);
                share.found = Some((part, found));
            }
        }
        self.may_go_on(&mut walk)?;
        Ok(Share { least_excess: walk.least_excess, ..share })
    }

    /// Counts the work that a walk has done since the last call.
    fn may_go_on(&self, walk: &mut Walk<'_>) -> Result<bool> {
        let work = std::mem::take(&mut walk.work);
        self.monitor.advance(work);
        self.monitor.check_cancelled()?;
        Ok(self.work.fetch_add(work, Relaxed) + work <= self.most_work)
    }
}
