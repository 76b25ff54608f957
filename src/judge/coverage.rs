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

/// The most cases that are run alone, before all others.
const MAX_WARM_UP: usize = 32;

/// Which cases a solver gets. By default, a sample of about 1,000 with seed 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Coverage {
    count: usize,
    seed: u64,
    all: bool,
    /// Whether the user has asked for this many cases. The default sample may be cut by a budget.
    is_required: bool,
    budget: Option<Duration>,
}

impl Default for Coverage {
    fn default() -> Self {
        Self { is_required: false, ..Self::sample(1000) }
    }
}

impl Coverage {
    /// About this many, with at least one at every distance, and some that are unsolvable.
    pub fn sample(count: usize) -> Self {
        Self { count, seed: 0, all: false, is_required: true, budget: None }
    }

    /// Every instance. Where only solvable ones can be listed, a sample stands for the others.
    pub fn all() -> Self {
        Self { all: true, is_required: true, ..Self::default() }
    }

    /// Draws the sample by this seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Begins no run after this time, but for one case of a sample at each distance. If that leaves
    /// cases out, the verification is [incomplete](crate::Verification::is_complete), unless it has
    /// the default sample.
    pub fn budget(self, time: Duration) -> Self {
        Self { budget: Some(time), ..self }
    }

    /// Whether a case at each distance is enough, once the budget is used up.
    pub(super) fn may_be_cut(self) -> bool {
        !self.is_required
    }

    /// It has a ladder if that is wanted, and the cases are a sample.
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

/// Takes the first case of each distance, or of some at even steps, out of a sorted sample.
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

/// Every instance but those that are farther than a limit.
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
