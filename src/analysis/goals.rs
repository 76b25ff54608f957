//! The usual problem: from a state to the nearest goal. One table answers it.

use std::ops::RangeInclusive;

use super::case::Case;
use super::traits::{
    CaseMap, Cases, HardestSolver, Known, Listing, Lookup, SampledLevel, Source, Visit, Within,
};
use crate::definition::{Definition, State};
use crate::puzzle::{Puzzle, symmetry_class};
use crate::reduce::{Keep, Symmetry, solution_symmetry_generators};
use crate::storage::Checkpoints;
use crate::support::error::Result;
use crate::support::shortage::{Remedy, Shortage};
use crate::table::{Distance, LongSolutions, Slope, Step, Table};

impl<'p, P: Puzzle + 'p> Lookup<P> for Table<'p, P> {
    fn puzzle(&self) -> &P {
        self.puzzle()
    }

    fn spare_memory(&self) -> u64 {
        self.spare_memory()
    }

    fn distance(&self, case: &Case<P::State>) -> Result<Option<u32>> {
        self.distance(case.lone_start()?)
    }

    fn solve(&self, case: &Case<P::State>) -> Result<Option<Vec<P::Move>>> {
        self.solve(case.lone_start()?)
    }

    fn locate(&self, case: &Case<P::State>) -> Result<Distance> {
        self.locate(case.lone_start()?)
    }

    fn is_solved(&self, case: &Case<P::State>) -> bool {
        self.space.is_goal(&case.start)
    }

    fn steps_down(&self, case: &Case<P::State>, distance: u32) -> Result<Vec<Step<P>>> {
        Slope::steps_down(self, &case.start, distance)
    }

    fn checkpoints(&self) -> Checkpoints {
        self.checkpoints()
    }
}

impl<'p, P: Puzzle + 'p> Listing<P> for Table<'p, P> {
    fn each_hardest(&self, distance: u32, wanted: usize, visit: Visit<'_, P::State>) -> Result<()> {
        assert_eq!(distance, self.max_distance(), "a table lists only its last level");
        self.each_hardest(wanted, |state| visit(Case::new(state)))
    }

    fn own_class(&self, state: &P::State) -> Vec<P::State> {
        if self.space.has_own_symmetries() {
            symmetry_class(self.puzzle(), state)
        } else {
            vec![state.clone()]
        }
    }

    fn hardest_solver(&self) -> HardestSolver<'_, P> {
        let long = LongSolutions::of(self);
        Box::new(move |case| {
            match long.as_ref().and_then(|long| long.solve(&case.start, self.max_distance())) {
                Some(solution) => Ok(Some(solution)),
                None => self.solve(&case.start),
            }
        })
    }

    /// A definition's. A Rust puzzle gives whole classes instead.
    fn symmetries(&self) -> Vec<CaseMap<'_, P::State>> {
        let Some(reduced) = &self.space.reduced else { return Vec::new() };
        let generators = solution_symmetry_generators(&reduced.reduction, Keep::Goals);
        let generators = self.space.keeping_goals(generators);
        let mut maps: Vec<CaseMap<'_, P::State>> = Vec::new();
        for symmetry in Symmetry::all_of(&generators, &reduced.reduction) {
            maps.push(Box::new(move |case| {
                let image = symmetry.image(&reduced.reduce(&case.start)?);
                Some(Case::new(reduced.restore(&image)))
            }));
        }
        maps
    }
}

impl Source for Table<'_, Definition> {
    fn stopped_at(&self) -> Option<u32> {
        self.stopped_at
    }
    fn sample(&self, distances: Within, count: usize, seed: u64) -> Result<Vec<SampledLevel>> {
        let wanted = distances.up_to(self.max_distance())?;
        let share = distances.share(count, self.max_distance());
        check_room_to_sample(self, share)?;
        Ok(sampled_levels(self.sample(share, seed)?, &wanted))
    }

    fn all(&self) -> Result<Cases<'_>> {
        let stream = self.states().map(|entry| {
            let (state, distance) = entry?;
            Ok(Known { case: Case::new(state), distance: Some(distance) })
        });
        Ok(Cases { stream: Box::new(stream), count: self.counts().iter().sum() })
    }
}

/// The cases of a sample that has states for each distance.
pub(super) fn sampled_levels(
    sample: Vec<Vec<State>>,
    wanted: &RangeInclusive<u32>,
) -> Vec<SampledLevel> {
    let levels = (0..).zip(sample).filter(|(distance, _)| wanted.contains(distance));
    levels
        .filter_map(|(distance, states)| {
            SampledLevel::of(distance, states.into_iter().map(Case::new).collect())
        })
        .collect()
}

pub(super) fn check_room_to_sample(table: &Table<'_, Definition>, per_level: usize) -> Result<()> {
    let bytes = table.sample_memory(per_level, table.puzzle().most_moves());
    if bytes > table.spare_memory() {
        let budget = &table.context.budget;
        let needed = budget.with_overhead(table.bytes() + bytes);
        let mut shortage = Shortage::of_memory("the sample needs", needed, budget.limit);
        if table.sample_memory(1, table.puzzle().most_moves()) <= table.spare_memory() {
            shortage = shortage.or(Remedy::SmallerSample);
        }
        return Err(shortage.into());
    }
    Ok(())
}
