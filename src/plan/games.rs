//! The plan for all boards of a game.

use std::sync::Arc;

use crate::definition::Definition;
use crate::game::{CompiledGame, Size};
use crate::index::Layout;
use crate::search::{Context, Estimate, Method};
use crate::storage::CheckpointStore;
use crate::support::count::StateCount;
use crate::support::error::{Error, Result};
use crate::support::phrases::{counted, rough_count, rough_time};
use crate::support::shortage::{Remedy, Shortage};

/// A game is refused if its search would take longer than this many days.
const MOST_DAYS: f64 = 30.0;
const SECONDS_OF_A_DAY: f64 = 24.0 * 60.0 * 60.0;
/// The jobs are divided into at most this many groups. Memory and checkpoints have a number for each.
const MOST_GROUPS: u64 = 1 << 16;

pub(crate) struct GamePlan {
    pub(crate) game: CompiledGame,
    pub(crate) context: Context,
    pub(crate) estimate: Estimate,
    jobs: u64,
}

impl GamePlan {
    pub(crate) fn new(definition: &Definition, context: &Context) -> Result<Self> {
        let name = definition.name();
        if context.options.max_distance.is_some() {
            return Err(Error::Input(format!(
                "{name} is all boards of a game, whose search cannot stop at a distance"
            )));
        }
        let game = CompiledGame::new(definition);
        let threads = context.budget.threads * context.processes().count();
        let Size { positions: estimated, seconds_of_a_position, seconds_of_jobs } =
            game.jobs().estimate();
        let time_for = |positions: f64| {
            let seconds = (positions * seconds_of_a_position + seconds_of_jobs) / threads as f64;
            let time = format!("{} on {}", rough_time(seconds), counted(threads, "thread"));
            if seconds <= MOST_DAYS * SECONDS_OF_A_DAY {
                return Ok(time);
            }
            Err(Error::from(Shortage::past_limit(format!(
                "{name} has about {} positions. Searching them would take {time}, and the limit \
                 is {MOST_DAYS} days. `generate` can still make levels of this game.",
                rough_count(positions)
            ))))
        };
        time_for(estimated)?;
        let division = game.jobs().divide()?;
        let time = time_for(division.positions.map_or(estimated, |exact| exact as f64))?;

        let budget = &context.budget;
        let searches = division.largest_search.saturating_mul(budget.threads as u64);
        budget.check(searches, &format!("the search of {name} needs")).map_err(|shortage| {
            if budget.threads > 1 { shortage.or(Remedy::FewerThreads) } else { shortage }
        })?;
        let size = match division.positions {
            Some(_) => String::new(),
            None => format!("about {} positions, in ", rough_count(estimated)),
        };
        let reason = format!("a small search for each set of pieces; {size}{time}");
        let estimate = Estimate {
            states: division.positions.map(|exact| StateCount::exactly(exact.into())),
            keeps_table: false,
            ..Estimate::new(Method::Sets, reason, budget.total_with(searches))
        };
        Ok(Self { game, context: context.clone(), estimate, jobs: division.jobs })
    }

    /// The number of groups. A group is the unit of progress, and of the work of a thread.
    pub(crate) fn groups(&self) -> usize {
        self.jobs.min(MOST_GROUPS) as usize
    }

    pub(crate) fn jobs_of(&self, group: usize) -> impl Iterator<Item = u64> + use<> {
        (group as u64..self.jobs).step_by(self.groups())
    }

    /// Opens the work folder, if the job has one.
    pub(crate) fn open_store(&self) -> Result<Option<Arc<CheckpointStore>>> {
        let layout = Layout::Sets { groups: self.groups() };
        self.context.open_store_of_count(&self.game.definition, layout, String::new())
    }
}
