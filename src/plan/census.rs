//! The plan for a puzzle whose goal is any one colour in given cells.
//!
//! Moves act on each colour alone. So one search for each size of colour gives the distance of every
//! set of cells, and the *census* then counts the boards by inclusion and exclusion.

use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::search_plan::SearchPlan;
use crate::definition::Definition;
use crate::index::{CellOrder, Layout, binomial};
use crate::search::{Context, Estimate, Method};
use crate::storage::{CheckpointStore, StoredIndex};
use crate::support::count::{StateCount, multinomial, saturated};
use crate::support::error::Result;
use crate::support::phrases::grouped;
use crate::support::shortage::Shortage;

/// The bytes for each set of cells that a colour can take: its distance, its bits in the search,
/// and its place in a list of far sets.
const BYTES_PER_CELL_SET: u64 = 12;
/// The most cells of a census. The work doubles with each cell, and 40 take about an hour on two
/// cores.
const MAX_CENSUS_CELLS: usize = 40;
/// The most sets of one size whose distances are listed.
const MAX_CELL_SETS: u64 = i32::MAX as u64;

/// The plan of the search for a colour of `size` cells, which must be enough to fill `goal_cells`.
pub(crate) fn one_colour_plan(
    definition: &Definition,
    goal_cells: &[usize],
    size: usize,
    context: Context,
) -> Result<SearchPlan<'static>> {
    SearchPlan::of(definition.one_colour(goal_cells, size)?.into(), context)
}

/// The searches that give the distance of every set of cells that a colour can take.
pub(crate) struct ColourPlans {
    pub(crate) definition: Definition,
    pub(crate) goal_cells: Vec<usize>,
    pub(crate) context: Context,
    pub(crate) order: CellOrder,
    /// The search for a colour with exactly as many cells as the goal. Its table also solves every
    /// board.
    pub(crate) exact: SearchPlan<'static>,
    /// The size and the search for each larger size that a colour has.
    pub(crate) larger: Vec<(usize, SearchPlan<'static>)>,
    /// The memory of the distances of all sets of cells.
    pub(crate) bytes: u64,
}

impl ColourPlans {
    pub(crate) fn new(
        definition: &Definition,
        goal_cells: &[usize],
        context: &Context,
    ) -> Result<Self> {
        let cells = definition.rules.cells();
        let sizes = definition.colour_sizes().into_iter().sorted().dedup().collect_vec();
        let most_sets = sizes.iter().map(|&size| binomial(cells, size)).max().unwrap_or(0);
        let has_states = format!("one colour has {} states", grouped(most_sets));
        if most_sets > MAX_CELL_SETS {
            let cause = format!("{has_states}, and the limit is {}", grouped(MAX_CELL_SETS));
            return Err(Shortage::past_limit(cause).into());
        }
        let sets: BigUint = sizes.iter().map(|&size| BigUint::from(binomial(cells, size))).sum();
        let bytes = saturated(&(sets * BYTES_PER_CELL_SET));
        context.budget.check(bytes, &format!("{has_states}, and their distances need"))?;

        let mut helper = context.helper();
        helper.options.whole_distances = true;
        helper.subject_prefix = "one colour of ";
        let plan = |size| one_colour_plan(definition, goal_cells, size, helper.clone());
        let mut larger = Vec::new();
        for size in sizes.into_iter().filter(|&size| size > goal_cells.len()) {
            larger.push((size, plan(size)?));
        }
        Ok(Self {
            definition: definition.clone(),
            goal_cells: goal_cells.to_vec(),
            context: context.alone(),
            order: CellOrder::choose(&definition.rules, goal_cells),
            exact: plan(goal_cells.len())?,
            larger,
            bytes,
        })
    }

    /// Whether some colour is proven to reach the goal's cells from wherever it lies. If a colour
    /// with exactly as many cells as the goal can, so can every larger colour.
    fn solve_every_board(&self) -> bool {
        let cells = self.definition.rules.cells();
        let larger = self.larger.iter().map(|(size, plan)| (*size, plan));
        larger.chain([(self.goal_cells.len(), &self.exact)]).any(|(size, plan)| {
            let count =
                plan.estimate().states.as_ref().expect("a definition has bounds on its states");
            count.low == binomial(cells, size).into()
        })
    }
}

pub(crate) struct CensusPlan {
    pub(crate) colours: ColourPlans,
    pub(crate) estimate: Estimate,
    pub(crate) boards: u128,
    /// Whether the census counts only one of its chunks of work from each symmetry orbit.
    pub(crate) by_orbits: bool,
}

impl CensusPlan {
    pub(super) fn new(
        definition: &Definition,
        goal_cells: &[usize],
        context: &Context,
    ) -> Result<Self> {
        let mut states = StateCount::up_to(multinomial(definition.colour_sizes()));
        let boards = states.high.to_u128().filter(|_| definition.rules.cells() <= MAX_CENSUS_CELLS);
        let Some(boards) = boards else {
            let cause = format!(
                "{} is too large: the census is limited to {MAX_CENSUS_CELLS} cells and \
                 2^128 boards",
                definition.name()
            );
            return Err(Shortage::past_limit(cause).with_states(&states).into());
        };
        let mut colours = ColourPlans::new(definition, goal_cells, context)
            .map_err(|error| error.about_states(&states))?;
        if colours.solve_every_board() {
            states = StateCount::exactly(boards.into());
        }
        let mut by_orbits = context.options.symmetry;
        if let Some(job) = colours.context.saved_job(&definition.fingerprint())
            && let StoredIndex::Described {
                layout: Layout::Census { order, by_orbits: saved }, ..
            } = job.index
        {
            colours.order = order;
            by_orbits = saved;
        }
        let reason = "one search for a single colour, then inclusion and exclusion";
        let estimate = Estimate {
            states: Some(states),
            ..Estimate::new(Method::Census, reason, context.budget.total_with(colours.bytes))
        };
        Ok(Self { colours, estimate, boards, by_orbits })
    }

    /// Opens the work folder, if the job has one.
    pub(crate) fn open_store(&self) -> Result<Option<Arc<CheckpointStore>>> {
        let ColourPlans { definition, context, order, .. } = &self.colours;
        let layout = Layout::Census { order: order.clone(), by_orbits: self.by_orbits };
        let version_1_method = format!("census, low cells: {}", order.low);
        context.helper_with_checkpoints(None).open_store_of_count(
            definition,
            layout,
            version_1_method,
        )
    }
}
