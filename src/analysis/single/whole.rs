//! About what it takes to answer instances by searching the whole puzzle.
//!
//! *Work* is counted in moves that the sparse engine could play in the same time.

use itertools::Itertools;

use crate::analysis::answer_key::plan_without_start;
use crate::analysis::case::Case;
use crate::analysis::pairs::PairLookup;
use crate::definition::{Definition, Problem};
use crate::puzzle::Handle;
use crate::search::{Context, Method, PairsPlan, SearchPlan, one_colour_plan};
use crate::support::count::saturated;
use crate::support::error::{ErrorKind, Result};

/// How many moves each engine plays while the sparse one plays one.
const BLOCK_SPEED: u64 = 200;
const DIAL_SPEED: u64 = 100;
const DENSE_SPEED: u64 = 4;
/// How many states the dense engine finds while the sparse one plays one move, however many moves
/// they have: most lead to states that it has, and its late levels try few.
const DENSE_STATES: u64 = 2;
/// Listing an edge of a graph takes about this much work.
const WORK_OF_AN_EDGE: u64 = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum WholeWork {
    About(u64),
    /// It explores from a start, and nothing tells how far that goes.
    Unknown,
    /// It does not fit.
    Impossible,
}

impl WholeWork {
    pub(super) fn of(definition: &Definition, cases: &[Case], context: &Context) -> Result<Self> {
        match Self::planned(definition, cases, context) {
            Err(error) if error.kind() == ErrorKind::TooLarge => Ok(Self::Impossible),
            planned => planned,
        }
    }

    fn planned(definition: &Definition, cases: &[Case], context: &Context) -> Result<Self> {
        let plan_of =
            |puzzle: Definition| SearchPlan::of(Handle::new(Box::new(puzzle)), context.clone());
        Ok(match &definition.problem {
            Problem::Goals | Problem::Forward { .. } => {
                Self::of_plan(&plan_of(definition.clone())?, 1)
            }
            Problem::AnyColour(cells) => Self::of_plan(
                &one_colour_plan(definition, cells, cells.len(), context.helper())?,
                1,
            ),
            Problem::FromStart(_) => match plan_without_start(definition, context) {
                Some(plan) => Self::of_plan(&plan, 1),
                None => plan_of(definition.clone()).map(|_| Self::Unknown)?,
            },
            Problem::Pairs => {
                let plan = PairsPlan::new(definition, context)?;
                if PairLookup::lists_the_graph(&plan) {
                    let edges = saturated(&plan.states.high) * definition.most_moves() as u64;
                    return Ok(Self::About(edges * WORK_OF_AN_EDGE));
                }
                let targets = cases.iter().map(|case| &case.target).unique().count();
                Self::of_plan(&SearchPlan::new(plan.space, context.helper())?, targets as u64)
            }
        })
    }

    /// That of so many searches by this plan.
    fn of_plan(plan: &SearchPlan<'_, Definition>, searches: u64) -> Self {
        let Some(states) = &plan.estimate.states else { return Self::Unknown };
        let speed = match plan.estimate.method {
            Method::Blocks => BLOCK_SPEED,
            Method::Dials => DIAL_SPEED,
            Method::Dense => DENSE_SPEED.max(DENSE_STATES * plan.traits.moves as u64),
            _ => 1,
        };
        Self::About(saturated(&(&states.high * plan.traits.moves * searches / speed)))
    }
}
