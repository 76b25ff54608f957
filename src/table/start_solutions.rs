//! Counting the shortest solutions of a puzzle's start.
//!
//! Symmetric states have equally many solutions. So the count follows one state of each orbit, which
//! carries the number of ways to reach any state of that orbit.

use super::descent::{Descent, ShortestSteps, Step};
use super::look_up::GraphTable;
use crate::definition::State;
use crate::group::generators_within;
use crate::reduce::{Keep, SymmetryGroup, solution_symmetry_generators};
use crate::support::error::{Error, Result};

/// The largest symmetry group worth using. Past this, comparing images costs more than it saves.
const MAX_SYMMETRIES: usize = 48;

/// The steps of a table, each of which leads to the least state of an orbit.
struct StepsByOrbits<'a> {
    table: &'a GraphTable<'a>,
    least_of_orbit: &'a (dyn Fn(State) -> State + Sync),
}

impl ShortestSteps for StepsByOrbits<'_> {
    fn is_end(&self, state: &State) -> bool {
        self.table.is_end(state)
    }

    fn steps_down(&self, state: &State, distance: u32) -> Result<Vec<Step>> {
        let steps = self.table.steps_down(state, distance)?.into_iter();
        Ok(steps.map(|step| Step { next: (self.least_of_orbit)(step.next), ..step }).collect())
    }
}

impl GraphTable<'_> {
    /// The number that the public `Distribution::start_solutions` documents.
    pub(crate) fn start_solutions(&self) -> Result<Option<String>> {
        let Some(start) = self.space.question().start_to_solve() else { return Ok(None) };
        let Some(distance) = self.distance(start)? else {
            return Ok(self.is_complete().then(|| "0".to_owned()));
        };
        let least_of_orbit = self.least_of_orbit();
        let steps = StepsByOrbits { table: self, least_of_orbit: &least_of_orbit };
        let descent = Descent { shortest_steps: &steps, ..self.descent() };
        match self.context.install(|| descent.count_in_words(start, distance)) {
            Err(Error::Shortage(_)) => Ok(None),
            count => count.map(Some),
        }
    }

    /// Returns a function that maps each state of an orbit to the same one of them.
    fn least_of_orbit(&self) -> Box<dyn Fn(State) -> State + Sync + '_> {
        let (space, options) = (&self.space, &self.context.options);
        // With zero-cost moves, a move between two states of an orbit would look like a cycle.
        if !options.symmetry
            || self.counts.total() < options.tuning.symmetry_from
            || space.costs.has_zero()
        {
            return Box::new(|state| state);
        }
        let Some(reduction) = &space.reduction else {
            let has_orbits = space.has_own_symmetries();
            return Box::new(
                move |own| if has_orbits { space.graph().least_symmetric(own) } else { own },
            );
        };
        let generators = space.keeping_goals(solution_symmetry_generators(reduction, Keep::Goals));
        let generators = generators_within(&generators, MAX_SYMMETRIES);
        let group = SymmetryGroup::generated_by(&generators, reduction, MAX_SYMMETRIES);
        let group = group.expect("the generators were chosen to fit");
        Box::new(move |state| {
            let reduced = reduction.reduce(&state.0).expect("a state of the table can be reduced");
            reduction.restore(&group.canonical(&reduced).0)
        })
    }
}
