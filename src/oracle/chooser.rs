//! Choosing between a search for each instance and a search of the whole puzzle, as instances come.
//!
//! Nothing tells in advance how far an instance is. So the instances' own searches may spend a part of
//! the work that the full search would take, and the full search is made once they would spend more. The
//! first few levels are tried before anything is planned, since planning would take longer.

use std::path::Path;
use std::time::Duration;

use itertools::Either;

use super::answer::{Finding, InstanceOracle};
use super::any_step::NearestSteps;
use super::bidirectional::{BidirectionalSearch, Ending, GoalSearch, GoalSearches};
use super::case::Case;
use super::full_search::{FullWork, SavedTable, full_oracle};
use super::interface::Oracle;
use super::race::{IdaSetup, Race};
use crate::definition::{Definition, QuestionKind};
use crate::graph::CompiledPuzzle;
use crate::heuristic::Guides;
use crate::search::{Context, Engine, Event};
use crate::storage::Checkpoints;
use crate::support::error::{ErrorKind, Result};
use crate::support::handle::Handle;
use crate::support::shortage::Shortage;
use crate::table::Distance;

/// The work of setting up one bidirectional search, in the unit that `full_search` defines.
const WORK_TO_SET_UP_A_SEARCH: u64 = 1 << 11;
/// The work of setting up the shared goal search.
const WORK_TO_SET_UP_THE_GOALS: u64 = 1 << 14;
/// The instances' own searches may take the full search's work divided by this.
const INSTANCES_SHARE: u64 = 4;
/// About this much work is done in a second.
const WORK_IN_A_SECOND: f64 = 2e7;
const TIME_TO_PLAN: Duration = Duration::from_millis(100);
/// If the work of a full search is unknown, bidirectional searches stop once their total work
/// exceeds this multiple of the longest one.
const MULTIPLE_OF_LONGEST: u64 = 64;
/// If the work of a full search is unknown, bidirectional searches also stop at this total, unless
/// the puzzle's moves are generated. A full search of any other puzzle can use symmetries, which a
/// bidirectional search cannot.
const MOST_WORK_IF_UNKNOWN: u64 = 1 << 24;
/// With less work than this allowed, computing state-count bounds could take longer than the
/// searches that they save.
const WORTH_PROVING_BOUNDS: u64 = 1 << 24;

const UNLIMITED: u64 = u64::MAX;

/// The work of the instances' own searches so far.
#[derive(Default)]
struct Spent {
    searches: u64,
    total: u64,
    longest: u64,
}

/// The outcome of one instance's own search.
enum Attempt {
    Found(Finding),
    /// The search would take more work than it is allowed.
    TooLong,
}

/// Gives each instance the oracle that answers it with the least work.
pub(crate) struct Chooser {
    definition: Handle<'static, Definition>,
    context: Context,
    /// A table that has every answer, or else the user's table file, which may lack far states.
    table: Option<Box<dyn Oracle>>,
    has_every_answer: bool,
    /// The estimated work of a full search, or `None` until the estimate is needed.
    full_work: Option<FullWork>,
    spent: Spent,
    goal_searches: GoalSearches,
    ida: IdaSetup,
    last: Option<InstanceOracle>,
    /// If the puzzle's goal is any of several steps, a chooser for each, which does all the work.
    steps: Vec<Chooser>,
}

impl Chooser {
    /// Makes a chooser that consults the table `file` first, and searches no farther than the
    /// context's maximum distance.
    pub(crate) fn new(
        definition: &Definition,
        context: &Context,
        file: Option<&Path>,
    ) -> Result<Self> {
        if let Some(single) = definition.with_one_board() {
            return Self::new(&single, context, file);
        }
        let guides = Guides::open(definition, context)?;
        let steps = definition.steps();
        // The steps are searched one at a time, but each keeps what it has found.
        let step_chooser = |step: &Definition| {
            let mut own = context.helper().silent().with_budget(context.budget.share(steps.len()));
            own.options.max_distance = context.options.max_distance;
            Self::new(step, &own, None)
        };
        let mut chooser = Self {
            definition: Handle::new(Box::new(definition.clone())),
            context: context.alone(),
            table: None,
            has_every_answer: false,
            full_work: None,
            spent: Spent::default(),
            goal_searches: GoalSearches::new(definition),
            ida: IdaSetup::new(guides, definition.suggested_patterns.clone()),
            last: None,
            steps: steps.iter().map(step_chooser).collect::<Result<_>>()?,
        };
        if let Some(path) = file {
            let saved = SavedTable::open(definition, &chooser.context, path)?;
            chooser.has_every_answer = saved.table.is_complete();
            chooser.table = Some(full_oracle(definition, &chooser.context, Some(saved))?);
        } else if context.options.engine != Engine::Auto && steps.is_empty() {
            chooser.table = Some(full_oracle(definition, &chooser.context, None)?);
            chooser.has_every_answer = true;
        }
        Ok(chooser)
    }

    /// Returns the table if it has every answer.
    pub(crate) fn whole(&mut self) -> Option<&mut (dyn Oracle + 'static)> {
        if self.has_every_answer { self.table.as_deref_mut() } else { None }
    }

    pub(crate) fn table(&self) -> Option<&dyn Oracle> {
        self.table.as_deref()
    }

    pub(crate) fn spare_memory(&self) -> u64 {
        self.table().map_or(self.context.budget.spare() / 4, Oracle::spare_memory)
    }

    pub(crate) fn checkpoints(&self) -> Checkpoints {
        self.table().map(Oracle::checkpoints).unwrap_or_default()
    }

    /// Returns a shortage if `case` was searched last, and memory ran out with only a bound proven.
    pub(crate) fn shortage(&self, case: &Case, name: &str) -> Option<Shortage> {
        let answer = self.last.as_ref().filter(|answer| answer.case == *case)?;
        let Finding::OutOfMemory { at_least } = answer.finding else { return None };
        let when =
            format!("with {name} unsolved; its distance is proven to be at least {at_least}");
        Some(self.context.budget.exhausted(&when))
    }

    /// Returns an oracle for the first case. The other cases are those that will be asked next.
    pub(crate) fn find(&mut self, cases: &[Case]) -> Result<&dyn Oracle> {
        let case = &cases[0];
        let is_answered = self.last.as_ref().is_some_and(|answer| answer.case == *case);
        if !is_answered {
            self.last = None;
        }
        if !is_answered && !self.has_every_answer {
            let found = self.context.clone().install(|| self.find_answer(cases));
            self.context.emit(Event::LowerBound(None));
            found?;
        }
        Ok(match &self.last {
            Some(answer) => answer,
            None => self.table().expect("a case without an answer of its own is in the table"),
        })
    }

    /// Whether the structure of the moves proves that a case has no solution.
    pub(crate) fn rules_out(&mut self, case: &Case) -> Result<bool> {
        if !self.steps.is_empty() {
            return Ok(false);
        }
        let (goal_search, _) = self.goal_searches.take(case, &self.context)?;
        let is_ruled_out = self.goal_searches.rule_out(&goal_search.space, case, &self.context);
        self.goal_searches.put_back(goal_search, case);
        Ok(is_ruled_out)
    }

    /// Answers the first case by a search of its own, unless a table has its answer or is made for it.
    fn find_answer(&mut self, cases: &[Case]) -> Result<()> {
        let case = &cases[0];
        self.check_shape(case)?;
        if self.table_answers(case)? {
            return Ok(());
        }
        let attempt = match &self.definition.question_kind {
            QuestionKind::AnyStep(steps) => {
                let mut nearest = NearestSteps::default();
                let timed = self.context.timed_from_now();
                let steps_left = (1..=self.steps.len() as u32).rev();
                let views = steps.views(&case.start).map(Case::new).zip(steps_left);
                for ((view, steps_left), chooser) in views.zip(&mut self.steps) {
                    chooser.context.options.time_limit =
                        timed.time_left().map(|all| all / steps_left);
                    let oracle = chooser.find(std::slice::from_ref(&view))?;
                    nearest.add(&self.definition, &case.start, &view, oracle)?;
                }
                Attempt::Found(nearest.finding())
            }
            _ => self.search_alone(cases)?,
        };
        let finding = match attempt {
            Attempt::TooLong | Attempt::Found(Finding::OutOfMemory { .. })
                if self.try_whole(cases)? =>
            {
                return Ok(());
            }
            Attempt::Found(finding) => finding,
            // The full search does not fit after all, so retry with no limit on the work.
            Attempt::TooLong => return self.find_answer(cases),
        };
        if matches!(finding, Finding::OutOfMemory { at_least: 0 }) {
            let has_zero_cost_moves = self.definition.costs.has_zero();
            let when = if has_zero_cost_moves {
                "among the states that moves of cost 0 reach"
            } else {
                "at distance 0"
            };
            return Err(self.context.budget.exhausted(when).into());
        }
        let puzzle = CompiledPuzzle::of(self.definition.clone());
        self.last = Some(InstanceOracle {
            case: case.clone(),
            finding,
            puzzle,
            context: self.context.clone(),
        });
        Ok(())
    }

    fn check_shape(&self, case: &Case) -> Result<()> {
        if self.definition.question_kind == QuestionKind::Pairs {
            case.target_in(&self.definition).map(drop)
        } else {
            case.lone_start().map(drop)
        }
    }

    fn table_answers(&self, case: &Case) -> Result<bool> {
        let Some(table) = self.table() else { return Ok(false) };
        Ok(match table.locate(case)? {
            Distance::Beyond(distance) => {
                self.context.options.max_distance.is_some_and(|limit| limit <= distance)
            }
            _ => true,
        })
    }

    /// Searches the whole puzzle. Returns false if that is too large for these cases.
    fn try_whole(&mut self, cases: &[Case]) -> Result<bool> {
        if self.full_work(cases)? == FullWork::Impossible {
            return Ok(false);
        }
        self.goal_searches.forget();
        self.ida.forget();
        let searched = full_oracle(&self.definition, &self.context, None).and_then(|mut table| {
            table.prepare(cases)?;
            Ok(table)
        });
        match searched {
            Ok(table) => {
                self.table = Some(table);
                self.has_every_answer = true;
            }
            Err(error) if error.kind() == ErrorKind::TooLarge => {
                self.full_work = Some(FullWork::Impossible)
            }
            Err(error) => return Err(error),
        }
        Ok(self.has_every_answer)
    }

    fn full_work(&mut self, cases: &[Case]) -> Result<FullWork> {
        // Planning can take longer than a very short time limit.
        if self.context.options.time_limit.is_some_and(|time| time < TIME_TO_PLAN) {
            return Ok(FullWork::Impossible);
        }
        let work = match self.full_work {
            Some(work) => work,
            None => FullWork::of(&self.definition, cases, &self.context)?,
        };
        // A full search cannot stop with a bound, so none is made that would outlast the time limits.
        let time =
            self.context.options.time_limit.map(|each| each.as_secs_f64() * cases.len() as f64);
        let work = match (work, time) {
            (FullWork::About(work), Some(time)) if work as f64 <= time * WORK_IN_A_SECOND => {
                FullWork::About(work)
            }
            (_, Some(_)) => FullWork::Impossible,
            (work, None) => work,
        };
        Ok(*self.full_work.insert(work))
    }

    /// Returns the work that the first case may take. This plans the full search if necessary.
    fn allowance(&mut self, cases: &[Case]) -> Result<u64> {
        let full_work = self.full_work(cases)?;
        let Spent { searches, total, longest } = self.spent;
        let (budget, whole) = match full_work {
            FullWork::Impossible => return Ok(UNLIMITED),
            FullWork::About(whole) => (whole / INSTANCES_SHARE, whole),
            FullWork::Unknown if total > MULTIPLE_OF_LONGEST * longest => return Ok(0),
            FullWork::Unknown if self.definition.generated.is_some() => return Ok(UNLIMITED),
            FullWork::Unknown => (MOST_WORK_IF_UNKNOWN, UNLIMITED),
        };
        let each = total.checked_div(searches).unwrap_or(WORK_TO_SET_UP_A_SEARCH);
        let would_pass_whole = each.saturating_mul(cases.len() as u64) > whole;
        Ok(if would_pass_whole { 0 } else { budget.saturating_sub(total) })
    }

    fn search_alone(&mut self, cases: &[Case]) -> Result<Attempt> {
        let case = &cases[0];
        let least_work = self.spent.total + WORK_TO_SET_UP_A_SEARCH * cases.len() as u64;
        let unplanned = self.context.options.tuning.unplanned_work.saturating_sub(least_work);
        if unplanned == 0 && self.allowance(cases)? == 0 {
            return Ok(Attempt::TooLong);
        }
        if case.target.as_ref().is_some_and(|target| !self.definition.rules.allows(target)) {
            return Ok(Attempt::Found(Finding::Unsolvable));
        }
        let spent_before = self.spent.total;
        let (mut goal_search, is_new) = self.goal_searches.take(case, &self.context)?;
        self.spent.total += if is_new { WORK_TO_SET_UP_THE_GOALS } else { 0 };
        let finding = self.run_search(&mut goal_search, cases, unplanned);
        if finding.is_err() {
            // A level may have been left half made.
            goal_search.restart();
        }
        self.goal_searches.put_back(goal_search, case);
        self.spent.searches += 1;
        self.spent.longest = self.spent.longest.max(self.spent.total - spent_before);
        finding
    }

    fn run_search(
        &mut self,
        goal_search: &mut GoalSearch,
        cases: &[Case],
        unplanned: u64,
    ) -> Result<Attempt> {
        let case = &cases[0];
        let context = self.context.clone();
        let timed = context.timed_from_now();
        let space = Box::new(goal_search.space.clone());
        let served = cases.iter().take_while(|other| other.target == case.target).count();
        let search = self
            .definition
            .can_search_from(&case.start)
            .then(|| BidirectionalSearch::new(goal_search, &case.start, served as u64, &context));
        let Some(mut search) = search.flatten() else {
            return Ok(Attempt::Found(Finding::Unsolvable));
        };
        let mut ending = search.run(unplanned)?;
        let is_open =
            |ending: &Ending| matches!(ending, Ending::Paused | Ending::OutOfMemory { .. });
        let allowance = if is_open(&ending) { self.allowance(cases)? } else { 0 };
        if allowance >= WORTH_PROVING_BOUNDS && self.goal_searches.rule_out(&space, case, &context)
        {
            ending = Ending::Unsolvable;
        }

        let earlier_work = if case.target.is_none() { self.spent.total } else { 0 };
        let mut race = Race::new(&mut self.ida, &space, case, served as u64, &timed);
        let result = race.run(search, ending, allowance, earlier_work)?;
        self.spent.total += race.work() + WORK_TO_SET_UP_A_SEARCH;
        let ending = match result {
            Either::Left(ending) => ending,
            Either::Right(finding) => return Ok(Attempt::Found(finding)),
        };
        Ok(Attempt::Found(match ending {
            Ending::Paused => return Ok(Attempt::TooLong),
            Ending::Solved(paths) => Finding::Met(paths, space),
            Ending::Unsolvable => Finding::Unsolvable,
            _ if self.goal_searches.rule_out(&space, case, &context) => Finding::Unsolvable,
            Ending::PastMaxDistance(limit) => Finding::Beyond(limit),
            Ending::OutOfMemory { at_least } => Finding::OutOfMemory { at_least },
        }))
    }
}
