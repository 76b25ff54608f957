//! Solving a board of colours from the table of one colour with exactly as many cells as the goal.

use itertools::Itertools;

use super::case::Case;
use super::interface::Oracle;
use super::solutions::Solutions;
use crate::definition::{Definition, Move, State, Value};
use crate::graph::CompiledPuzzle;
use crate::index::binomial;
use crate::plan::one_colour_plan;
use crate::search::Context;
use crate::support::error::Result;
use crate::support::handle::Handle;
use crate::table::{Distance, GraphTable};

/// If a colour has more goal-sized subsets than this, a table of whole distances pays off: each
/// subset then takes one look-up instead of a whole solution.
const FEW_SUBSETS: u64 = 2_000;

pub(crate) struct ColourOracle {
    pub(crate) definition: Handle<'static, Definition>,
    puzzle: CompiledPuzzle<'static>,
    goal_cells: Vec<usize>,
    /// The table of one colour that has just enough cells to fill the goal.
    table: GraphTable<'static>,
}

impl ColourOracle {
    /// Searches one colour, unless its table is `saved`.
    pub(crate) fn new(
        definition: &Definition,
        goal_cells: &[usize],
        context: &Context,
        saved: Option<GraphTable<'static>>,
    ) -> Result<Self> {
        let table = match saved {
            Some(table) => table,
            None => search(definition, goal_cells, context.helper())?,
        };
        Ok(Self::with_table(definition.clone(), goal_cells.to_vec(), table))
    }

    pub(crate) fn with_table(
        definition: Definition,
        goal_cells: Vec<usize>,
        table: GraphTable<'static>,
    ) -> Self {
        let definition = Handle::new(Box::new(definition));
        Self { puzzle: CompiledPuzzle::of(definition.clone()), definition, goal_cells, table }
    }

    /// Lists the cells of each colour of the board.
    fn colours<'a>(&self, board: &'a State) -> impl Iterator<Item = Vec<usize>> + use<'a> {
        let colours = 0..self.definition.rules.values.count() as Value;
        colours.map(|colour| board.0.iter().positions(|&other| other == colour).collect())
    }

    fn has_many_subsets(&self, cells: &[usize]) -> bool {
        binomial(cells.len(), self.goal_cells.len()) > FEW_SUBSETS
    }

    /// Lists a state of the one-colour table for each goal-sized subset of `cells`.
    fn subsets(&self, cells: Vec<usize>) -> impl Iterator<Item = State> + use<> {
        let empty = State::of(std::iter::repeat_n(0, self.definition.rules.cells()));
        cells.into_iter().combinations(self.goal_cells.len()).map(move |subset| {
            let mut state = empty.clone();
            for cell in subset {
                state.0[cell] = 1;
            }
            state
        })
    }

    /// Returns the states that have the least distance among `states`.
    fn nearest(&self, states: impl Iterator<Item = State>) -> Result<Vec<State>> {
        let mut least = u32::MAX;
        let mut nearest = Vec::new();
        for state in states {
            let Some(distance) = self.table.distance(&state)? else { continue };
            if distance < least {
                least = distance;
                nearest.clear();
            }
            if distance == least {
                nearest.push(state);
            }
        }
        Ok(nearest)
    }
}

fn search(
    definition: &Definition,
    goal_cells: &[usize],
    context: Context,
) -> Result<GraphTable<'static>> {
    GraphTable::whole(one_colour_plan(definition, goal_cells, goal_cells.len(), context.silent())?)
}

impl Oracle for ColourOracle {
    fn puzzle(&self) -> &CompiledPuzzle<'_> {
        &self.puzzle
    }

    fn prepare(&mut self, cases: &[Case]) -> Result<()> {
        let is_slow =
            |case: &Case| self.colours(&case.start).any(|cells| self.has_many_subsets(&cells));
        if !self.table.has_whole_distances() && cases.iter().any(is_slow) {
            let mut context = self.table.context.helper();
            context.options.whole_distances = true;
            self.table = search(&self.definition, &self.goal_cells, context)?;
        }
        Ok(())
    }

    fn spare_memory(&self) -> u64 {
        self.table.spare_memory()
    }

    fn distance(&self, case: &Case) -> Result<Option<u32>> {
        let states = self.colours(case.lone_start()?).flat_map(|cells| self.subsets(cells));
        states
            .map(|state| self.table.distance(&state))
            .flatten_ok()
            .process_results(|distances| distances.min())
    }

    fn locate(&self, case: &Case) -> Result<Distance> {
        let farther = self.table.stopped_at.map_or(Distance::Unsolvable, Distance::Beyond);
        Ok(self.distance(case)?.map_or(farther, Distance::Exactly))
    }

    fn solve(&self, case: &Case) -> Result<Option<Vec<Move>>> {
        if self.definition.costs.has_zero() {
            let Some(distance) = self.distance(case)? else { return Ok(None) };
            return Solutions { oracle: self, case, distance, context: &self.table.context }
                .first()
                .map(Some);
        }
        let mut states = self.colours(case.lone_start()?).flat_map(|cells| self.subsets(cells));
        // With distances mod 3, finding a distance costs as much as finding a solution.
        let mut nearest;
        let candidates: &mut dyn Iterator<Item = State> = if self.table.has_whole_distances() {
            nearest = self.nearest(states)?.into_iter();
            &mut nearest
        } else {
            &mut states
        };
        let solutions = candidates.map(|state| self.table.solve(&state)).flatten_ok();
        solutions.process_results(|solutions| {
            if self.table.has_whole_distances() {
                return solutions.min();
            }
            solutions.min_by(|a, b| a.len().cmp(&b.len()).then_with(|| a.cmp(b)))
        })
    }
}
