//! Making an oracle by searching the whole puzzle, and estimating the work of that search.
//!
//! *Work* is counted in the moves that the sparse engine could play in the same time.

use std::path::Path;

use itertools::Itertools;

use super::case::Case;
use super::colours::ColourOracle;
use super::from_start::StartOracle;
use super::game::GameOracle;
use super::interface::Oracle;
use super::pairs::{PairOracle, SavedPairs};
use crate::definition::{Definition, QuestionKind};
use crate::game::CompiledGame;
use crate::plan::{PairsPlan, SearchPlan, one_colour_plan};
use crate::search::{Context, Method};
use crate::support::count::saturated;
use crate::support::error::{ErrorKind, Result};
use crate::table::{GraphTable, TableFile};

/// Listing one edge of a graph takes about this much work.
const WORK_OF_AN_EDGE: u64 = 4;

/// A table file that the user has given, opened for a definition.
pub(crate) struct SavedTable {
    pub(crate) table: GraphTable<'static>,
    /// Whether each state of the table is a pair of the definition's states.
    is_of_pairs: bool,
}

impl SavedTable {
    pub(crate) fn open(definition: &Definition, context: &Context, path: &Path) -> Result<Self> {
        let file = TableFile::open(path)?;
        let searched = file.searched_form_of(definition)?;
        let is_of_pairs = searched.rules.cells() > definition.rules.cells();
        let table = file.graph_table_in(searched.into(), context.helper_with_checkpoints(None))?;
        Ok(Self { table, is_of_pairs })
    }

    pub(crate) fn for_pairs(self) -> SavedPairs {
        if self.is_of_pairs { SavedPairs::All(self.table) } else { SavedPairs::ToGoal(self.table) }
    }
}

/// Makes an oracle for every instance of a definition, from a `saved` table if there is one. A search
/// towards goals ends at the context's maximum distance, and any other search is whole.
pub(super) fn full_oracle(
    definition: &Definition,
    context: &Context,
    saved: Option<SavedTable>,
) -> Result<Box<dyn Oracle>> {
    let whole = &context.helper_with_checkpoints(None);
    context.install(|| -> Result<Box<dyn Oracle>> {
        Ok(match &definition.question_kind {
            QuestionKind::Goals | QuestionKind::AnyStep(_) | QuestionKind::Forward { .. } => {
                Box::new(goal_table(definition, context, saved)?)
            }
            QuestionKind::FromStart(_) => {
                match saved.is_none().then(|| plan_without_start(definition, whole)).flatten() {
                    Some(plan) => Box::new(GraphTable::whole(plan)?),
                    None => {
                        Box::new(StartOracle::new(definition, whole, saved.map(|own| own.table)))
                    }
                }
            }
            QuestionKind::AllBoards => {
                Box::new(GameOracle::new(&CompiledGame::new(definition), whole))
            }
            QuestionKind::Pairs => {
                let plan = PairsPlan::new(definition, whole)?;
                Box::new(PairOracle::new(plan, saved.map(SavedTable::for_pairs))?)
            }
            QuestionKind::AnyColour(cells) => {
                Box::new(ColourOracle::new(definition, cells, whole, saved.map(|own| own.table))?)
            }
        })
    })
}

/// Returns the `saved` table, or else searches the definition.
pub(crate) fn goal_table(
    definition: &Definition,
    context: &Context,
    saved: Option<SavedTable>,
) -> Result<GraphTable<'static>> {
    match saved {
        Some(saved) => Ok(saved.table),
        None => GraphTable::whole(SearchPlan::of(definition.clone().into(), context.alone())?),
    }
}

/// Plans to search the puzzle without its start, which changes no distance. Returns `None` unless
/// bit planes can hold every solvable state, since it is otherwise cheaper to explore from the
/// instances.
fn plan_without_start(definition: &Definition, context: &Context) -> Option<SearchPlan<'static>> {
    let whole = definition.without_start().filter(|_| definition.is_reversible())?;
    let plan = SearchPlan::of(whole.into(), context.clone()).ok()?;
    (plan.estimate().method != Method::Sparse).then_some(plan)
}

/// The work that [`full_oracle`] takes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FullWork {
    About(u64),
    /// Nothing bounds the number of states, as when the search explores from a start.
    Unknown,
    /// The search does not fit.
    Impossible,
}

impl FullWork {
    pub(super) fn of(definition: &Definition, cases: &[Case], context: &Context) -> Result<Self> {
        match Self::planned(definition, cases, context) {
            Err(error) if error.kind() == ErrorKind::TooLarge => Ok(Self::Impossible),
            planned => planned,
        }
    }

    fn planned(definition: &Definition, cases: &[Case], context: &Context) -> Result<Self> {
        let own_plan = || SearchPlan::of(definition.clone().into(), context.clone());
        Ok(match &definition.question_kind {
            QuestionKind::Goals | QuestionKind::AnyStep(_) | QuestionKind::Forward { .. } => {
                Self::of_plan(&own_plan()?, 1)
            }
            QuestionKind::AllBoards => Self::Unknown,
            QuestionKind::AnyColour(cells) => Self::of_plan(
                &one_colour_plan(definition, cells, cells.len(), context.helper())?,
                1,
            ),
            QuestionKind::FromStart(_) => match plan_without_start(definition, context) {
                Some(plan) => Self::of_plan(&plan, 1),
                None => own_plan().map(|_| Self::Unknown)?,
            },
            QuestionKind::Pairs => {
                let plan = PairsPlan::new(definition, context)?;
                if PairOracle::lists_the_graph(&plan) {
                    let edges = saturated(&plan.states.high) * definition.most_moves() as u64;
                    return Ok(Self::About(edges * WORK_OF_AN_EDGE));
                }
                let targets = cases.iter().map(|case| &case.target).unique().count();
                Self::of_plan(&SearchPlan::new(plan.space, context.helper())?, targets as u64)
            }
        })
    }

    /// The work of this many `searches` by one plan.
    fn of_plan(plan: &SearchPlan<'_>, searches: u64) -> Self {
        let Some(states) = &plan.estimate().states else { return Self::Unknown };
        Self::About(saturated(&(&states.high * plan.profile.moves * searches / plan.engine.speed)))
    }
}
