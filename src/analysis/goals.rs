//! Listing and sampling the instances of the usual question, which one table answers.

use super::listing::{
    CaseMap, Cases, HardestSolver, Known, Listing, SampledLevel, Solved, Source, Visit, Within,
};
use crate::definition::State;
use crate::oracle::{Case, Oracle};
use crate::reduce::{Keep, Symmetry, solution_symmetry_generators};
use crate::support::budget::Reservation;
use crate::support::error::Result;
use crate::support::shortage::Remedy;
use crate::table::{GraphTable, LongSolutions, Sample};

impl Solved for GraphTable<'_> {
    fn oracle(&self) -> &dyn Oracle {
        self
    }
}

impl Listing for GraphTable<'_> {
    fn each_hardest(&self, distance: u32, wanted: usize, visit: Visit<'_>) -> Result<()> {
        assert_eq!(distance, self.max_distance(), "a table lists only its last level");
        self.each_hardest(wanted, |state| visit(Case::new(state)))
    }

    fn own_orbit(&self, state: &State) -> Vec<State> {
        if self.space.has_own_symmetries() { self.space.graph().orbit(state) } else { Vec::new() }
    }

    fn hardest_solver(&self) -> HardestSolver<'_> {
        let long = LongSolutions::of(self);
        Box::new(move |case| {
            match long.as_ref().and_then(|long| long.solve(&case.start, self.max_distance())) {
                Some(solution) => Ok(Some(solution)),
                None => self.solve(&case.start),
            }
        })
    }

    fn symmetries(&self) -> Vec<CaseMap<'_>> {
        let Some(reduction) = &self.space.reduction else { return Vec::new() };
        let generators = solution_symmetry_generators(reduction, Keep::Goals);
        let generators = self.space.keeping_goals(generators);
        let mut maps: Vec<CaseMap<'_>> = Vec::new();
        for symmetry in Symmetry::all_of(&generators, reduction) {
            maps.push(Box::new(move |case| {
                let image = symmetry.image(&reduction.reduce(&case.start.0)?);
                Some(Case::new(reduction.restore(&image)))
            }));
        }
        maps
    }
}

impl Source for GraphTable<'_> {
    fn stopped_at(&self) -> Option<u32> {
        self.stopped_at
    }

    fn sample(&self, distances: Within, count: usize, seed: u64) -> Result<Vec<SampledLevel>> {
        let wanted = distances.up_to(self.max_distance())?;
        let share = distances.share(count, self.counts.rows());
        let _memory = reserve_sample(self, share)?;
        Ok(sampled_levels(self.sample(wanted, share, count, seed)?))
    }

    fn all(&self) -> Result<Cases<'_>> {
        let stream = self.states().map(|entry| {
            let (state, distance) = entry?;
            Ok(Known { case: Case::new(state), distance: Some(distance) })
        });
        Ok(Cases { stream: Box::new(stream), count: self.counts.total() })
    }
}

/// Makes cases of the states of a sample.
pub(super) fn sampled_levels(sample: Sample) -> Vec<SampledLevel> {
    sample
        .into_iter()
        .filter_map(|(distance, states)| {
            SampledLevel::of(distance, states.into_iter().map(Case::new).collect())
        })
        .collect()
}

/// Reserves the memory to draw this many states from each level of a table.
pub(super) fn reserve_sample(table: &GraphTable<'_>, per_level: usize) -> Result<Reservation> {
    let bytes = |per_level| table.sample_memory(per_level, table.space.graph().most_moves());
    table.context.budget.reserve(bytes(per_level), "the sample needs").map_err(|mut shortage| {
        shortage
            .remedies
            .extend((bytes(1) <= table.spare_memory()).then_some(Remedy::SmallerSample));
        shortage.into()
    })
}
