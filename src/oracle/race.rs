//! Letting bidirectional search and IDA* take turns on one instance.
//!
//! Neither is always quicker. IDA* wins where pattern databases give good bounds, and bidirectional
//! search wins where many paths lead to the same states. Both prove lower bounds as they go, so those
//! tell which is ahead: IDA* may spend a share of the work that bidirectional search would need to
//! find a solution at IDA*'s bound. When IDA* has used that up, bidirectional search gets a longer turn.

use std::sync::Arc;

use itertools::Either;

use super::answer::Finding;
use super::bidirectional::{BidirectionalSearch, Ending};
use super::case::Case;
use super::ida::{IdaSearch, IdaSolver, Progress};
use crate::definition::{Cell, State};
use crate::heuristic::Guides;
use crate::index::SearchSpace;
use crate::search::Context;
use crate::support::error::{Error, Result};

/// IDA* may take the work of bidirectional search divided by this, up to the `QUICK_WORK` of about
/// ten seconds. Past that, or once IDA* has won a race, both may take the same work.
const IDA_SHARE: u64 = 8;
const QUICK_WORK: u64 = 200_000_000;
/// The first turn of bidirectional search, if IDA* has been set up already.
const SHORTEST_TURN: u64 = 1 << 12;

/// What IDA* is set up from, and what it keeps between instances.
pub(super) struct IdaSetup {
    guides: Arc<Guides>,
    suggested: Vec<Vec<Cell>>,
    /// The solver, with its target if instances have targets.
    solver: Option<(IdaSolver, Option<State>)>,
    has_won: bool,
}

impl IdaSetup {
    pub(super) fn new(guides: Guides, suggested: Vec<Vec<Cell>>) -> Self {
        Self { guides: Arc::new(guides), suggested, solver: None, has_won: false }
    }

    /// Frees the pattern databases.
    pub(super) fn forget(&mut self) {
        self.solver = None;
    }
}

/// How bidirectional search has ended, or else what IDA* has found or the time limit has left.
type Outcome = Either<Ending, Finding>;

pub(super) struct Race<'a> {
    setup: &'a mut IdaSetup,
    space: &'a SearchSpace<'static>,
    case: &'a Case,
    context: &'a Context,
    /// The instance's IDA* search, once that has begun.
    search: Option<IdaSearch>,
    /// Whether IDA* has turned out not to suit the instance.
    is_ida_out: bool,
    bidirectional_work: u64,
    /// The number of instances that share the work of IDA* in this race.
    sharers: u64,
}

impl<'a> Race<'a> {
    /// Makes the race of one case. With that case, `served` cases are waiting that have its target.
    pub(super) fn new(
        setup: &'a mut IdaSetup,
        space: &'a SearchSpace<'static>,
        case: &'a Case,
        served: u64,
        context: &'a Context,
    ) -> Self {
        setup.solver.take_if(|(_, target)| *target != case.target);
        // The first race builds the pattern databases, which the later instances use too.
        let sharers = if setup.solver.is_none() { served.min(IDA_SHARE) } else { 1 };
        Self {
            setup,
            space,
            case,
            context,
            search: None,
            is_ida_out: false,
            bidirectional_work: 0,
            sharers,
        }
    }

    /// The work of both searches.
    pub(super) fn work(&self) -> u64 {
        self.bidirectional_work + self.ida_work()
    }

    fn ida_work(&self) -> u64 {
        self.search.as_ref().map_or(0, |search| search.work)
    }

    /// Goes on from the `ending` of the first turn of a bidirectional search, for at most the work of
    /// the `allowance`. `earlier_work` has gone into instances that IDA* could have been set up for.
    pub(super) fn run(
        &mut self,
        mut bidirectional: BidirectionalSearch<'a>,
        ending: Ending,
        allowance: u64,
        earlier_work: u64,
    ) -> Result<Outcome> {
        bidirectional.context = self.context;
        let mut outcome = match ending {
            Ending::Paused if allowance > 0 => {
                self.take_turns(&mut bidirectional, allowance, earlier_work)
            }
            ending => Ok(Either::Left(ending)),
        };
        self.bidirectional_work = bidirectional.work;
        let mut at_least = bidirectional.at_least;
        if let Ok(Either::Left(Ending::OutOfMemory { at_least: proven })) = outcome {
            bidirectional.discard();
            at_least = proven;
            match self.run_ida(|_| allowance, proven).transpose() {
                Some(finding) => outcome = finding.map(Either::Right),
                None if self.is_ida_out => {}
                None => outcome = Ok(Either::Left(Ending::Paused)),
            }
        } else if outcome.is_err() {
            // A level may have been left half made.
            bidirectional.discard();
        }
        let at_least = at_least.max(self.search.as_ref().map_or(0, |search| search.at_least));
        match outcome {
            // Only a lack of memory keeps the first turn from proving any bound.
            Err(Error::Cancelled) if self.context.is_late() => Ok(match at_least.checked_sub(1) {
                Some(ruled_out) => Either::Right(Finding::Beyond(ruled_out)),
                None => Either::Left(Ending::OutOfMemory { at_least }),
            }),
            outcome => outcome,
        }
    }

    /// Runs both searches until one ends, or until together they would exceed the `allowance`.
    fn take_turns(
        &mut self,
        bidirectional: &mut BidirectionalSearch<'_>,
        allowance: u64,
        earlier_work: u64,
    ) -> Result<Outcome> {
        let options = &self.context.options;
        let is_ready = self.setup.solver.is_some() || !options.guides.is_empty();
        let wait = if is_ready { 0 } else { options.tuning.ida_from.saturating_sub(earlier_work) };
        let mut turn = wait.max(SHORTEST_TURN);
        loop {
            let left = allowance.saturating_sub(self.ida_work());
            let is_last_turn = self.is_ida_out || turn >= left;
            match bidirectional.run(if is_last_turn { left } else { turn })? {
                Ending::Paused if !is_last_turn => {}
                ending => return Ok(Either::Left(ending)),
            }
            let _memory = self.context.budget.record(bidirectional.bytes());
            let quick = if self.setup.has_won { 0 } else { QUICK_WORK };
            let sharers = self.sharers;
            let allowed = |bound: u32| {
                let rival = bidirectional.work_to_reach(bound).max(turn);
                let share = rival.min(quick) / IDA_SHARE * sharers + rival.saturating_sub(quick);
                share.min(allowance.saturating_sub(bidirectional.work))
            };
            if let Some(finding) = self.run_ida(allowed, bidirectional.at_least)? {
                self.setup.has_won = true;
                return Ok(Either::Right(finding));
            }
            turn = turn.saturating_mul(2);
        }
    }

    /// Runs IDA* until it ends, or until it has done the work that is `allowed` for the bound that it
    /// has proven. The distance is known to be `at_least` this great.
    fn run_ida(&mut self, allowed: impl Fn(u32) -> u64, at_least: u32) -> Result<Option<Finding>> {
        if self.search.is_none() && !self.is_ida_out {
            self.search = self.begin_ida()?;
            self.is_ida_out = self.search.is_none();
        }
        let (Some(search), Some((solver, _)), false) =
            (&mut self.search, &mut self.setup.solver, self.is_ida_out)
        else {
            return Ok(None);
        };
        search.at_least = search.at_least.max(at_least);
        loop {
            match search.step(solver, &allowed, self.context)? {
                Progress::Searching => {}
                Progress::Solved(solutions) => return Ok(Some(Finding::Deepened(solutions))),
                Progress::Unsolvable => return Ok(Some(Finding::Unsolvable)),
                Progress::Beyond(limit) => return Ok(Some(Finding::Beyond(limit))),
                Progress::Paused => return Ok(None),
                Progress::GaveUp => {
                    self.is_ida_out = true;
                    return Ok(None);
                }
            }
        }
    }

    fn begin_ida(&mut self) -> Result<Option<IdaSearch>> {
        let IdaSetup { guides, suggested, solver, .. } = &mut *self.setup;
        let start = &self.case.start;
        if let Some(search) = solver.as_ref().and_then(|(solver, _)| solver.search(start)) {
            return Ok(Some(search));
        }
        *solver = None;
        let new = IdaSolver::new(self.space, start, suggested, guides, self.context)?;
        *solver = new.map(|new| (new, self.case.target.clone()));
        Ok(solver.as_ref().and_then(|(solver, _)| solver.search(start)))
    }
}
