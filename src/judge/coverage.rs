//! Which cases a solver gets, and in what order.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::batches::Schedule;
use super::generate::spread;
use super::sample::mixed_sample;
use crate::analysis::{Cases, Known, Source};
use crate::definition::{Definition, QuestionKind};
use crate::support::error::Result;

/// The most warm-up cases, which run before all others to show how far the solver gets.
const MAX_WARM_UP: usize = 32;

/// Which cases a solver gets. By default, a sample of about 1,000 with seed 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Coverage {
    count: usize,
    seed: u64,
    pub(super) all: bool,
    /// Whether the user asked for these cases. Only the default sample may be cut by a time budget.
    is_required: bool,
    budget: Option<Duration>,
}

impl Default for Coverage {
    fn default() -> Self {
        Self { count: 1000, seed: 0, all: false, is_required: false, budget: None }
    }
}

impl Coverage {
    /// About `count` cases, with at least one at every distance, and some that are unsolvable.
    pub fn sample(count: usize) -> Self {
        Self { count, is_required: true, ..Self::default() }
    }

    /// Every instance. If the unsolvable instances cannot be listed, a sample of them is used.
    pub fn all() -> Self {
        Self { all: true, is_required: true, ..Self::default() }
    }

    /// Sets the random seed of the sample.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Starts no solver run after `time`, except for the warm-up cases, which are a sample's first
    /// case at each of up to 32 distances. If cases are left out, the verification is
    /// [incomplete](crate::Verification::is_complete), unless it uses the default sample.
    pub fn budget(self, time: Duration) -> Self {
        Self { budget: Some(time), ..self }
    }

    /// Whether a run that the time budget ends early can still pass. Only the default sample can.
    pub(super) fn may_be_cut(self) -> bool {
        !self.is_required
    }

    /// Lists the cases to run. Only a sample has warm-up cases, and only if `wants_warm_up`.
    pub(super) fn schedule<'a>(
        self,
        definition: &Definition,
        source: &'a dyn Source,
        max_distance: Option<u32>,
        wants_warm_up: bool,
    ) -> Result<Schedule<'a>> {
        let mut rest = Cases { stream: Box::new(std::iter::empty()), count: 0 };
        if self.all {
            rest = all_within(source, max_distance)?;
        }
        let lists_unsolvable =
            matches!(definition.question_kind, QuestionKind::Pairs | QuestionKind::AnyColour(_));
        let mut sample = Vec::new();
        if !(self.all && lists_unsolvable) {
            sample = mixed_sample(definition, source, max_distance, self.count, self.seed)?;
        }
        let mut warm_up = VecDeque::new();
        if self.all {
            sample.retain(|known| known.distance.is_none());
        } else if wants_warm_up {
            warm_up = take_warm_up(&mut sample);
        }
        rest.count += sample.len() as u64;
        rest.stream = Box::new(rest.stream.chain(sample.into_iter().map(Ok)));
        Ok(Schedule {
            warm_up,
            rest,
            deadline: self.budget.and_then(|time| Instant::now().checked_add(time)),
        })
    }
}

/// Removes the warm-up cases from a sorted sample: the first case at evenly spaced distances.
fn take_warm_up(sample: &mut Vec<Known>) -> VecDeque<Known> {
    let is_first =
        |&place: &usize| place == 0 || sample[place - 1].distance != sample[place].distance;
    let places = spread((0..sample.len()).filter(is_first).collect(), MAX_WARM_UP);
    let mut warm_up = VecDeque::new();
    for place in places.into_iter().rev() {
        warm_up.push_front(sample.remove(place));
    }
    warm_up
}

/// Every instance, except for the solvable ones whose distance exceeds `limit`.
fn all_within(source: &dyn Source, limit: Option<u32>) -> Result<Cases<'_>> {
    let Some(limit) = limit else { return source.all() };
    let within = || -> Result<_> {
        Ok(source
            .all()?
            .stream
            .filter_ok(move |known| known.distance.is_none_or(|own| own <= limit)))
    };
    let count = within()?.process_results(|cases| cases.count())? as u64;
    Ok(Cases { stream: Box::new(within()?), count })
}
