//! Counting a game's positions and components by distance, on all threads and processes.
//!
//! The groups of jobs are dealt among the processes in a fixed random order, so the share that is done
//! tells the time that is left. With a work folder, the threads stop taking groups from time to time, and
//! each process saves its counts.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use itertools::Itertools;
use rayon::prelude::*;

use crate::game::SetSearch;
use crate::plan::GamePlan;
use crate::search::{Event, Monitor};
use crate::storage::CheckpointStore;
use crate::support::error::Result;
use crate::support::level_sizes::LevelSizes;
use crate::support::random::Random;

/// The time between two checkpoints. It doubles from the first to the longest.
const FIRST_STAGE: Duration = Duration::from_millis(50);
const LONGEST_STAGE: Duration = Duration::from_secs(60);

/// What some groups of jobs have been found to hold.
#[derive(Default)]
pub(super) struct Tally {
    /// The number of all positions, solvable or not.
    pub(super) positions: u128,
    /// The numbers of solvable positions and of their components, by distance.
    pub(super) by_distance: Vec<[u64; 2]>,
    /// Each finished group, with the number of distances that its positions have.
    pub(super) groups: Vec<[u32; 2]>,
}

impl Tally {
    fn add_set(&mut self, search: &dyn SetSearch) {
        let sizes = search.level_sizes();
        self.by_distance.resize(self.by_distance.len().max(sizes.len()), [0; 2]);
        for ([positions, _], &size) in self.by_distance.iter_mut().zip(sizes) {
            *positions += size as u64;
        }
        for component in search.components() {
            self.by_distance[component.distance as usize][1] += 1;
        }
    }

    fn add(&mut self, other: Self) {
        self.positions += other.positions;
        self.groups.extend(other.groups);
        self.by_distance.resize(self.by_distance.len().max(other.by_distance.len()), [0; 2]);
        let sums = self.by_distance.as_flattened_mut().iter_mut();
        sums.zip(other.by_distance.as_flattened()).for_each(|(sum, more)| *sum += more);
    }

    /// The tally as a checkpoint holds it. `docs/formats.md` describes the words.
    fn to_words(&self) -> Vec<u64> {
        let head =
            [self.positions as u64, (self.positions >> 64) as u64, self.by_distance.len() as u64];
        let groups =
            self.groups.iter().map(|&[group, depth]| u64::from(group) << 32 | u64::from(depth));
        head.into_iter().chain(self.by_distance.concat()).chain(groups).collect()
    }

    fn from_words(words: &[u64]) -> Option<Self> {
        let (&[low, high, distances], rest) = words.split_first_chunk()?;
        let (by_distance, groups) = rest.split_at_checked((distances as usize).checked_mul(2)?)?;
        Some(Self {
            positions: u128::from(high) << 64 | u128::from(low),
            by_distance: by_distance.as_chunks().0.to_vec(),
            groups: groups.iter().map(|&word| [(word >> 32) as u32, word as u32]).collect(),
        })
    }
}

/// Counts this process's share of a game. The root returns the tally of all processes.
pub(super) fn count(plan: &GamePlan, store: Option<&CheckpointStore>) -> Result<Tally> {
    let context = &plan.context;
    let processes = context.processes();
    let mut order = (0..plan.groups()).collect_vec();
    Random::new(0).shuffle(&mut order);
    let own = order.into_iter().skip(processes.own()).step_by(processes.count()).collect_vec();

    let mut tally = Tally::default();
    let mut stages = LevelSizes::new();
    if let Some(store) = store {
        stages = store.resume(|_, words| {
            tally = Tally::from_words(words).ok_or_else(|| store.damaged("is cut short"))?;
            Ok(())
        })?;
    }
    if !stages.is_empty() {
        let (done, all) = (tally.groups.len(), own.len());
        context.emit(Event::Note(&format!(
            "resuming with {}% of the work done",
            100 * done / all.max(1)
        )));
    }
    let left = own.len().saturating_sub(tally.groups.len()) as u64;
    context.even_task("groups of boards", left, || -> Result<()> {
        let mut time = if store.is_some() { FIRST_STAGE } else { Duration::MAX };
        while processes.any(tally.groups.len() < own.len()) {
            let more = count_for(time, &own[tally.groups.len()..], plan)?;
            stages.push_at(stages.len(), more.groups.len() as u64);
            tally.add(more);
            if let Some(store) = store {
                store.save_if_due(&stages, 0, || Ok(tally.to_words()))?;
                time = LONGEST_STAGE.min(2 * time);
            }
        }
        Ok(())
    })?;

    if !processes.is_root() {
        processes.send_to_root(&tally.to_words());
        return Ok(tally);
    }
    for words in processes.receive_from_others() {
        tally.add(Tally::from_words(&words).expect("a process sends a whole tally"));
    }
    Ok(tally)
}

/// Counts the first of these `groups`, and begins no further one after some `time`.
fn count_for(time: Duration, groups: &[usize], plan: &GamePlan) -> Result<Tally> {
    let began = Instant::now();
    let next = AtomicUsize::new(0);
    let work = || {
        let mut search = plan.game.search(&plan.context);
        let mut tally = Tally::default();
        while began.elapsed() < time
            && let Some(&group) = groups.get(next.fetch_add(1, Relaxed))
        {
            tally.add(count_group(group, &mut *search, plan)?);
        }
        Ok(tally)
    };
    let threads = (0..rayon::current_num_threads()).into_par_iter().with_max_len(1);
    // A thread that fails leaves no groups for the others.
    let tallies = threads.map(|_| work().inspect_err(|_| next.store(groups.len(), Relaxed)));
    let mut all = Tally::default();
    tallies.collect::<Result<Vec<_>>>()?.into_iter().for_each(|tally| all.add(tally));
    Ok(all)
}

fn count_group(group: usize, search: &mut dyn SetSearch, plan: &GamePlan) -> Result<Tally> {
    let mut tally = Tally::default();
    for job in plan.jobs_of(group) {
        plan.context.check_cancelled()?;
        let positions = search.each_set(job, &mut |search| {
            tally.add_set(search);
            Ok(())
        })?;
        tally.positions += positions;
    }
    tally.groups.push([group as u32, tally.by_distance.len() as u32]);
    plan.context.advance(1);
    Ok(tally)
}
