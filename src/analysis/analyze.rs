//! Carrying out a plan of any kind, and what can be asked afterwards.

use std::sync::Arc;
use std::time::Duration;

use super::colours::Boards;
use super::diameter::{self, Diameter};
use super::distribution::Distribution;
use super::games::{AllBoards, Level};
use super::hardest::{Hardest, Lister, Selection};
use super::listing::Listing;
use super::only::{Only, check_patterns};
use super::pairs::AllPairs;
use super::without_table::WithoutTable;
use crate::definition::{Move, State};
use crate::graph::CompiledPuzzle;
use crate::oracle::Oracle;
use crate::plan::{GraphPlan, Profile, SearchPlan, Work};
use crate::search::{Context, Event};
use crate::storage::Checkpoints;
use crate::support::error::{Error, Result};
use crate::support::level_sizes::LevelSizes;
use crate::support::phrases::{counted, excerpt};
use crate::table::{FatalMove, GraphTable};

/// Each kept instance is budgeted as `KEPT_COPIES` copies of its state, plus `KEPT_MOVE_BYTES`
/// bytes for each move of its solution.
const KEPT_COPIES: u64 = 20;
const KEPT_MOVE_BYTES: u64 = 96;

/// The counted instances of a compiled puzzle. The public `Analysis` wraps it, and documents the
/// methods that it passes on.
pub(crate) struct GraphAnalysis<'p> {
    pub(crate) puzzle: CompiledPuzzle<'p>,
    pub(crate) distribution: Distribution,
    counted: Counted<'p>,
    context: Context,
}

/// The result of counting, from which the instances can be listed.
enum Counted<'p> {
    Goals(Arc<GraphTable<'p>>, Box<Profile>),
    Only(Box<Only<'p>>, Box<Profile>),
    WithoutTable(Box<WithoutTable<'p>>, Box<Profile>),
    Pairs(Box<AllPairs>),
    Colours(Box<Boards>),
    Game(Box<AllBoards>),
}

impl<'p> GraphPlan<'p> {
    pub(crate) fn analyze(self) -> Result<GraphAnalysis<'p>> {
        let Self { puzzle, work, estimate, context } = self;
        let context = context.alone();
        context.emit(Event::Note(&format!("puzzle  {}", excerpt(&puzzle.graph.title(), 200))));
        // A search announces its own plan.
        if !matches!(work, Work::Search(_)) {
            context.emit(Event::Note(&estimate.to_string()));
        }
        let (counted, distribution) = context.install(|| match work {
            Work::Search(plan) if estimate.keeps_table => count_by_search(*plan),
            Work::Search(plan) => {
                let (counted, profile) = WithoutTable::search(*plan)?;
                let levels = &counted.last_levels;
                let distribution = distribution_of(levels, &levels.counts, &profile)?;
                Ok((Counted::WithoutTable(Box::new(counted), Box::new(profile)), distribution))
            }
            Work::Pairs(plan) => {
                let pairs = AllPairs::search(*plan, None)?;
                let distribution = pairs.distribution();
                Ok((Counted::Pairs(Box::new(pairs)), distribution))
            }
            Work::Census(plan) => {
                let (boards, distribution) = Boards::census(*plan)?;
                Ok((Counted::Colours(Box::new(boards)), distribution))
            }
            Work::Game(plan) => {
                let boards = AllBoards::count(*plan)?;
                let distribution = boards.distribution();
                Ok((Counted::Game(Box::new(boards)), distribution))
            }
        })?;
        Ok(GraphAnalysis { puzzle, distribution, counted, context })
    }

    /// Does the part of a process that is not the root of its cluster.
    pub(crate) fn assist(self) -> Result<()> {
        match self.work {
            Work::Search(plan) => plan.assist(),
            Work::Game(plan) => AllBoards::assist(*plan),
            Work::Pairs(_) | Work::Census(_) => Ok(()),
        }
    }
}

fn count_by_search(plan: SearchPlan<'_>) -> Result<(Counted<'_>, Distribution)> {
    check_patterns(&plan.space, &plan.context)?;
    let (table, profile) = GraphTable::search(plan)?;
    if table.space.question().only.is_empty() {
        let mut distribution = distribution_of(&table, &table.counts, &profile)?;
        distribution.unsolvable = table.unsolvable().map(u128::from);
        return Ok((Counted::Goals(Arc::new(table), Box::new(profile)), distribution));
    }
    let only = Only::new(table)?;
    let distribution = distribution_of(&only.table, &only.counts, &profile)?;
    Ok((Counted::Only(Box::new(only), Box::new(profile)), distribution))
}

/// The distribution of those states of a table that are counted, whose levels have these sizes.
fn distribution_of(
    table: &GraphTable<'_>,
    counts: &LevelSizes,
    profile: &Profile,
) -> Result<Distribution> {
    let bounds = diameter::first_bounds(table, profile)?;
    let start = table.space.question().start_to_solve();
    let mut distribution = Distribution::new(counts.widened(), table.is_complete(), bounds);
    distribution.searched_to = table.stopped_at.unwrap_or(table.max_distance());
    distribution.has_start = start.is_some();
    distribution.start_distance = start.map_or(Ok(None), |start| table.distance(start))?;
    distribution.start_solutions = table.start_solutions()?;
    Ok(distribution)
}

fn no_table() -> Error {
    Error::input(
        "the analysis has kept no table of distances, so it has only the distribution and the hardest instances",
    )
}

impl<'p> GraphAnalysis<'p> {
    fn listing(&self) -> &dyn Listing {
        match &self.counted {
            Counted::Goals(table, _) => &**table,
            Counted::Only(only, _) => &**only,
            Counted::WithoutTable(counted, _) => &**counted,
            Counted::Pairs(pairs) => &**pairs,
            Counted::Colours(boards) => &**boards,
            Counted::Game(boards) => &**boards,
        }
    }

    /// The oracle for any instance, which an analysis without a table lacks.
    pub(crate) fn oracle(&self) -> Result<&dyn Oracle> {
        match self.counted {
            Counted::WithoutTable(..) => Err(no_table()),
            _ => Ok(self.listing().oracle()),
        }
    }

    /// The table of all states, if one was kept. Pairs and a census have none.
    pub(crate) fn table(&self) -> Option<&Arc<GraphTable<'p>>> {
        match &self.counted {
            Counted::Goals(table, _) => Some(table),
            Counted::Only(only, _) => Some(&only.table),
            _ => None,
        }
    }

    /// Returns the state that an instance's solution is played from: the instance's own state,
    /// unless distances are counted forwards.
    pub(crate) fn origin(&self, state: &State) -> Result<State> {
        self.table().map_or_else(|| Ok(state.clone()), |table| table.origin(state))
    }

    /// Visits each move from a solvable state to an unsolvable one. The search must be complete.
    pub(crate) fn each_fatal_move(
        &self,
        visit: &mut dyn FnMut(FatalMove) -> Result<()>,
    ) -> Result<()> {
        match self.counted {
            // Every move of a game can be undone.
            Counted::Game(_) => return Ok(()),
            Counted::WithoutTable(..) => return Err(no_table()),
            _ => {}
        }
        let table = self.table().filter(|table| !table.space.is_forward).ok_or_else(|| {
            Error::input(
                "only a puzzle whose states are counted by distance to a goal has dead ends",
            )
        })?;
        table.each_fatal_move(visit)
    }

    pub(crate) fn checkpoints(&self) -> Checkpoints {
        self.listing().checkpoints()
    }

    pub(crate) fn each_hardest(
        &self,
        selection: Selection,
        visit: &mut dyn FnMut(Hardest<State, Move>) -> Result<()>,
    ) -> Result<()> {
        let Self { distribution, context, .. } = self;
        let selection = self.affordable(selection);
        Lister { listing: self.listing(), distribution, selection, context }.run(visit)
    }

    /// The first levels of a game, or `None` for any other puzzle.
    pub(crate) fn levels(&self, limit: usize) -> Result<Option<Vec<Level<State, Move>>>> {
        let Counted::Game(boards) = &self.counted else { return Ok(None) };
        boards.levels(limit).map(Some)
    }

    /// Fails if the selected instances cannot be kept, as text and as the caller's own objects.
    pub(crate) fn check_room_to_keep(&self, selection: Selection) -> Result<()> {
        let Self { puzzle, distribution, context, .. } = self;
        let count = distribution.hardest_count().min(self.affordable(selection).limit() as u128);
        let each = KEPT_COPIES * puzzle.graph.state_bytes()
            + KEPT_MOVE_BYTES * distribution.usual_length();
        let job_needs = format!("a list of {} needs", counted(count, "hardest instance"));
        Ok(context.budget.check(each.saturating_mul(count as u64), &job_needs)?)
    }

    /// Fails if rows of text that take this many `bytes` cannot be kept in a growing list.
    pub(crate) fn check_room_for_rows(&self, bytes: u64) -> Result<()> {
        if 2 * bytes > self.context.budget.spare() {
            return Err(self.context.budget.exhausted("while dead ends were listed").into());
        }
        Ok(())
    }

    /// Cuts a default selection to what can be solved in a few seconds. Each step of a solution makes
    /// a state for each move.
    pub(crate) fn affordable(&self, selection: Selection) -> Selection {
        let graph = &self.puzzle.graph;
        let moves = match &self.counted {
            Counted::Goals(_, profile) | Counted::WithoutTable(_, profile) => profile.moves,
            _ => graph.most_moves(),
        };
        let step = moves as u64 * graph.state_bytes();
        selection.affordable(step.saturating_mul(self.distribution.usual_length()))
    }

    pub(crate) fn diameter(self, time_limit: Duration) -> Result<Diameter<State>> {
        let checkpoints = self.checkpoints();
        let Self { counted, mut distribution, context, .. } = self;
        let known = distribution.diameter;
        let found = context.install(|| match counted {
            Counted::Goals(table, profile) => {
                diameter::of_table(table, &profile, known, time_limit)
            }
            Counted::Only(only, profile) => {
                diameter::of_table(only.table, &profile, known, time_limit)
            }
            Counted::WithoutTable(..) | Counted::Game(_) => Err(no_table()),
            Counted::Pairs(pairs) => Ok(diameter::of_pairs(&pairs)),
            Counted::Colours(_) => Ok(diameter::of_colours(known)),
        })?;
        distribution.diameter = found.diameter;
        Ok(Diameter::new(found, distribution, checkpoints))
    }
}
