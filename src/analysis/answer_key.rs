//! Solving any instance of a definition, with no more work than that takes.

use std::fmt;
use std::path::Path;

use super::case::Case;
use super::colours::{Boards, ColourLookup};
use super::from_start::StartLookup;
use super::pairs::{AllPairs, PairLookup};
use super::traits::{Lookup, Source};
use crate::definition::{Definition, Move, Problem};
use crate::puzzle::{Handle, Puzzle};
use crate::search::{ColourPlans, Context, Method, PairsPlan, Search, SearchPlan};
use crate::storage::Checkpoints;
use crate::support::error::Result;
use crate::table::{Table, TableFile};

/// The optimal solution of every instance of a definition, whatever its kind of problem.
///
/// Unlike an [`Analysis`](crate::Analysis) it counts nothing, so for the Magic Well it takes one
/// short search and no census.
///
/// ```
/// use antipodes::{AnswerKey, Case, Definition, Search};
///
/// let lock = Definition::open("lock")?;
/// let key = AnswerKey::new(&lock, &Search::new())?;
/// let case = Case::pair(lock.parse("1234")?, lock.parse("2144")?);
/// assert_eq!(key.distance(&case)?, Some(2));
/// # Ok::<(), antipodes::Error>(())
/// ```
pub struct AnswerKey(Box<dyn Lookup<Definition>>);

impl AnswerKey {
    /// Searches the whole puzzle, whatever [`max_distance`](Search::max_distance) says. Of a puzzle
    /// with a start, it may instead search from each instance when that is asked for.
    pub fn new(definition: &Definition, search: &Search) -> Result<Self> {
        look_ups(definition, &Context::new(search), None).map(Self)
    }

    /// Takes its distances from a saved table of the definition's
    /// [`table_puzzle`](Definition::table_puzzle).
    pub fn open(definition: &Definition, search: &Search, table: impl AsRef<Path>) -> Result<Self> {
        look_ups(definition, &Context::new(search), Some(table.as_ref())).map(Self)
    }

    /// The fewest moves that solve the instance, or `None` if it is unsolvable.
    pub fn distance(&self, case: &Case) -> Result<Option<u32>> {
        self.0.distance(case)
    }

    /// The shortest solution that comes first alphabetically.
    pub fn solve(&self, case: &Case) -> Result<Option<Vec<Move>>> {
        self.0.solve(case)
    }

    /// The search's files in its work folder.
    pub fn checkpoints(&self) -> Checkpoints {
        self.0.checkpoints()
    }
}

impl fmt::Debug for AnswerKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AnswerKey").field(&self.0.puzzle().name()).finish()
    }
}

/// What looks up single instances, in a table `file` if there is one.
pub(crate) fn look_ups(
    definition: &Definition,
    context: &Context,
    file: Option<&Path>,
) -> Result<Box<dyn Lookup<Definition>>> {
    let context = &context.helper_with_checkpoints(None);
    let saved = saved_table(definition, context, file)?;
    context.install(|| -> Result<Box<dyn Lookup<Definition>>> {
        Ok(match &definition.problem {
            Problem::Goals | Problem::Forward { .. } => {
                Box::new(goal_table(definition, context, saved)?)
            }
            Problem::FromStart(_) => start_look_ups(definition, context, saved)?,
            Problem::Pairs => {
                Box::new(PairLookup::new(PairsPlan::new(definition, context)?, saved)?)
            }
            Problem::AnyColour(cells) => {
                Box::new(ColourLookup::new(definition, cells, context, saved)?)
            }
        })
    })
}

/// The same, which can also list and sample instances.
pub(crate) fn source(
    definition: &Definition,
    context: &Context,
    file: Option<&Path>,
) -> Result<Box<dyn Source>> {
    let context = &context.helper_with_checkpoints(None);
    let saved = saved_table(definition, context, file)?;
    context.install(|| -> Result<Box<dyn Source>> {
        Ok(match &definition.problem {
            Problem::Goals | Problem::FromStart(_) | Problem::Forward { .. } => {
                Box::new(goal_table(definition, context, saved)?)
            }
            Problem::Pairs => {
                let plan = PairsPlan::new(definition, context)?;
                plan.estimate()?;
                Box::new(AllPairs::search(plan, saved)?)
            }
            // Listing takes every distance of every size, which no table file has.
            Problem::AnyColour(cells) => {
                Box::new(Boards::search(ColourPlans::new(definition, cells, context)?)?)
            }
        })
    })
}

type OwnedTable = Table<'static, Definition>;

fn saved_table(
    definition: &Definition,
    context: &Context,
    file: Option<&Path>,
) -> Result<Option<OwnedTable>> {
    file.map(|path| TableFile::open(path)?.answering(definition, context.clone())).transpose()
}

/// A start changes no distance. So where planes can hold every state that can be solved, they
/// answer, and else the cases are explored.
fn start_look_ups(
    definition: &Definition,
    context: &Context,
    saved: Option<OwnedTable>,
) -> Result<Box<dyn Lookup<Definition>>> {
    if saved.is_none()
        && definition.is_reversible()
        && let Some(whole) = definition.without_start()
        && let Ok(plan) = SearchPlan::of(Handle::new(Box::new(whole)), context.clone())
        && plan.estimate.method != Method::Sparse
    {
        return Ok(Box::new(Table::whole(plan)?));
    }
    Ok(Box::new(StartLookup::new(definition, context, saved)))
}

fn goal_table(
    definition: &Definition,
    context: &Context,
    saved: Option<OwnedTable>,
) -> Result<OwnedTable> {
    if let Some(table) = saved {
        return Ok(table);
    }
    Table::whole(SearchPlan::of(Handle::new(Box::new(definition.clone())), context.clone())?)
}
