//! The plan of one search.

use super::agreement::check_agreement;
use super::graph_memory::GraphMemory;
use super::planner::{choose_engine, plan_with_layout, resume};
use crate::definition::State;
use crate::engine::{EnginePlan, Job, Wanted};
use crate::graph::{CompiledPuzzle, Key};
use crate::index::{Aim, Layout, SearchSpace};
use crate::reduce::{Relabelled, StateBounds};
use crate::search::{Context, Engine, Estimate, KeepTable, Method};
use crate::support::budget::Budget;
use crate::support::count::StateCount;
use crate::support::error::{Conflict, Error, Result};
use crate::support::shortage::Shortage;

/// A search space, with the engine that will search it.
pub(crate) struct SearchPlan<'p> {
    pub(super) wanted: Wanted,
    pub(crate) space: SearchSpace<'p>,
    pub(crate) context: Context,
    pub(crate) profile: Profile,
    pub(crate) engine: EnginePlan,
    /// A snapshot of the budget that the engine planned with. The engine runs with it too.
    pub(super) planned_budget: Budget,
    /// The context of the second search, if this search only explores from the starts.
    pub(crate) following: Option<Context>,
}

/// What planning has found out about a puzzle. The steps after the search use it too.
pub(crate) struct Profile {
    /// Bounds on the number of states, if any are known.
    pub(crate) count: Option<StateCount>,
    /// The most moves that a state has. For a Rust puzzle, this is the most seen in the sample.
    pub(crate) moves: usize,
    /// The memory estimate for listing every edge of the graph.
    pub(crate) graph: GraphMemory,
    /// The sets of states that differ only in the names of their pieces.
    pub(crate) relabelled: Relabelled,
    /// The state-count bounds of the rules. A plan keeps them only if it has a maximum distance.
    pub(crate) state_bounds: Option<StateBounds>,
    /// The states on which the methods of a Rust puzzle have been tested.
    pub(crate) sample: Vec<State>,
}

impl Profile {
    /// Computes state-count bounds from a graph's rules, or tests its code if it has no rules.
    pub(super) fn of(space: &SearchSpace<'_>, context: &Context) -> Result<Self> {
        let graph = space.graph();
        let mut moves = graph.most_moves();
        if let Some((rules, reduction)) = graph.rules().zip(space.whole_reduction()) {
            let state_bounds = StateBounds::of(reduction, context.budget.spare());
            return Ok(Self {
                count: Some(state_bounds.count.clone()),
                moves,
                graph: GraphMemory::new(2 * rules.cells(), moves),
                relabelled: state_bounds.relabelled(),
                state_bounds: Some(state_bounds),
                sample: Vec::new(),
            });
        }
        let sample = graph.check_before_search(context.options.max_distance)?;
        for state in &sample {
            let mut before = 0;
            space.each_predecessor(state, None, &mut |_| before += 1);
            moves = moves.max(before);
        }
        Ok(Self {
            count: graph.most_states().map(|most| StateCount::up_to(most.into())),
            moves,
            graph: GraphMemory::new(size_of::<Key>() + 8 * space.keys().words(), moves),
            relabelled: Relabelled::default(),
            state_bounds: None,
            sample,
        })
    }
}

impl<'p> SearchPlan<'p> {
    /// Plans a puzzle's first search.
    pub(crate) fn of(puzzle: CompiledPuzzle<'p>, context: Context) -> Result<Self> {
        Self::new(SearchSpace::new(puzzle, &context.budget)?, context)
    }

    /// Plans a search that keeps a table.
    pub(crate) fn new(space: SearchSpace<'p>, context: Context) -> Result<Self> {
        Self::wanting(Wanted::Table, space, context, None)
    }

    /// Plans the first search of an analysis, which may keep no table if the options allow that.
    pub(super) fn of_analysis(puzzle: CompiledPuzzle<'p>, context: Context) -> Result<Self> {
        let space = SearchSpace::new(puzzle, &context.budget)?;
        let keep_table = context.options.keep_table;
        // Counting from a start, forwards, or only some states takes the distances of many states.
        if keep_table == KeepTable::Always || !space.is_plain() || !space.question().only.is_empty()
        {
            return Self::new(space, context);
        }
        if keep_table == KeepTable::IfItFits {
            match Self::new(space.clone(), context.clone()) {
                Err(
                    Error::Shortage(_) | Error::WorkDir { conflict: Conflict::NoDistances, .. },
                ) => {}
                plan => return plan,
            }
        }
        Self::wanting(Wanted::Counts, space, context, None)
    }

    /// Plans a search, with the `layout` of an earlier search of the same space if one is given.
    pub(super) fn wanting(
        wanted: Wanted,
        mut space: SearchSpace<'p>,
        mut context: Context,
        layout: Option<Layout>,
    ) -> Result<Self> {
        if space.goals().is_empty() {
            return Err(Error::input("the puzzle has no goal"));
        }
        let mut following = None;
        if space.aim == Aim::Starts {
            following = Some(context.alone());
            context = context.exploring(!space.is_reversible());
        } else if !space.is_plain() && !space.is_forward && space.whole_reduction().is_none() {
            // Whichever engine explored from the starts, only the sparse one takes arbitrary goals.
            context.options.engine = Engine::Auto;
        }
        // Refuse oversized bit planes now, by size alone, before any of the user's moves are
        // played.
        if space.reduction.is_none()
            && !matches!(context.options.engine, Engine::Auto | Engine::Sparse)
        {
            choose_engine(&Job {
                wanted,
                is_total_exact: false,
                space: &space,
                context: &context,
                state_bounds: None,
                total: None,
                moves: 0,
            })?;
        }
        let mut profile = Profile::of(&space, &context)?;
        let keeps_bounds = context.options.max_distance.is_some();
        let bounds_bytes =
            profile.state_bounds.as_ref().filter(|_| keeps_bounds).map_or(0, StateBounds::bytes);
        let state_bytes = profile.relabelled.representatives.len() as u64 * space.state_bytes();
        space.keep(context.budget.record(bounds_bytes + state_bytes));

        let planned_budget = context.budget.snapshot();
        let job = Job {
            wanted,
            is_total_exact: false,
            space: &space,
            context: &context.with_budget(planned_budget.clone()),
            state_bounds: profile.state_bounds.as_ref(),
            total: None,
            moves: profile.moves,
        };
        let engine = match layout {
            Some(layout) => plan_with_layout(&job, layout),
            None => resume(&job).transpose().unwrap_or_else(|| choose_engine(&job)),
        };
        let engine = match engine {
            Err(Error::Shortage(shortage)) if following.is_some() => {
                return Err(shortage.without_a_partial_result().into());
            }
            engine => engine?,
        };
        let Estimate { method, disk, .. } = engine.estimate;
        // The sparse engine's estimate of disk is only an upper bound.
        if method != Method::Sparse
            && let Some(shortage) = Shortage::of_file_size("the work folder needs", disk)
        {
            return Err(shortage.into());
        }
        check_agreement(space.graph(), method, engine.shared_layout.as_ref(), &context)?;
        profile.state_bounds.take_if(|_| !keeps_bounds);
        Ok(Self { wanted, space, context, profile, engine, planned_budget, following })
    }

    pub(crate) fn estimate(&self) -> &Estimate {
        &self.engine.estimate
    }

    /// Whether the processes of a cluster make this search together.
    pub(super) fn is_shared(&self) -> bool {
        self.engine.shared_layout.is_some()
    }
}
