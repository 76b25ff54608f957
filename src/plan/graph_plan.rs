//! The plan of a whole job.

use super::agreement::check_agreement;
use super::census::CensusPlan;
use super::games::GamePlan;
use super::pairs::PairsPlan;
use super::search_plan::SearchPlan;
use crate::graph::{CompiledPuzzle, Instances};
use crate::search::{Context, Estimate, KeepTable};
use crate::support::error::Result;

/// How the instances of a compiled puzzle will be counted. The public `Plan` wraps it.
pub(crate) struct GraphPlan<'p> {
    pub(crate) puzzle: CompiledPuzzle<'p>,
    pub(crate) work: Work<'p>,
    pub(crate) estimate: Estimate,
    pub(crate) context: Context,
}

/// The plan for each kind of [`Instances`].
pub(crate) enum Work<'p> {
    Search(Box<SearchPlan<'p>>),
    Pairs(Box<PairsPlan>),
    Census(Box<CensusPlan>),
    Game(Box<GamePlan>),
}

impl<'p> GraphPlan<'p> {
    pub(crate) fn new(puzzle: CompiledPuzzle<'p>, context: Context) -> Result<Self> {
        let (estimate, work) = match &puzzle.question.instances {
            Instances::States => {
                let plan = SearchPlan::of_analysis(puzzle.clone(), context.clone())?;
                (plan.estimate().clone(), Work::Search(Box::new(plan)))
            }
            Instances::Pairs(definition) => {
                let plan = PairsPlan::new(definition, &context)?;
                (plan.estimate()?, Work::Pairs(Box::new(plan)))
            }
            Instances::AnyColour(definition, cells) => {
                let plan = CensusPlan::new(definition, cells, &context)?;
                (plan.estimate.clone(), Work::Census(Box::new(plan)))
            }
            Instances::AllBoards(definition) => {
                let plan = GamePlan::new(definition, &context)?;
                (plan.estimate.clone(), Work::Game(Box::new(plan)))
            }
        };
        // `SearchPlan::new` has already checked agreement, including the layout.
        if !matches!(work, Work::Search(_)) {
            check_agreement(&*puzzle.graph, estimate.method, None, &context)?;
        }
        Ok(Self { puzzle, work, estimate, context })
    }

    /// Returns the plan as it is if it keeps a table, and otherwise plans again.
    pub(crate) fn with_table(self) -> Result<Self> {
        if let Work::Game(plan) = &self.work {
            plan.game.definition.check_has_goals()?;
        }
        if self.estimate.keeps_table {
            return Ok(self);
        }
        let Self { puzzle, work, mut context, .. } = self;
        drop(work);
        context.options.keep_table = KeepTable::Always;
        Self::new(puzzle, context)
    }
}
