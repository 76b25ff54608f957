//! The oracle for the usual problem: from a state to the nearest goal.

use std::sync::Arc;

use super::diameter::{self, Bounds, Eccentricities};
use super::{Case, CaseMap, Cases, Distances, Distribution, Oracle, Visit};
use crate::definition::{Definition, Move, State};
use crate::index::{Keep, Reduction, Symmetries, Symmetry};
use crate::search::{Plan, Search};
use crate::support::error::{Error, Result};
use crate::support::phrases::bytes;
use crate::table::Table;

pub(super) struct Goals {
    table: Table<'static, Definition>,
    search: Search,
    /// Whether the graph is known to look the same from every state.
    transitive: bool,
}

impl Goals {
    pub(super) fn search(
        definition: &Arc<Definition>,
        search: &Search,
    ) -> Result<(Self, Option<Error>)> {
        let plan = Plan::new(definition, search)?;
        let transitive = plan.survey.shapes().is_some_and(|(shapes, _)| shapes.len() == 1);
        let mut table = search.tabulate(definition.clone(), plan)?;
        let shortage = table.take_shortage();
        Ok((Self { table, search: search.clone(), transitive }, shortage))
    }

    pub(super) fn saved(table: Table<'static, Definition>, search: &Search) -> Self {
        Self { table, search: search.clone(), transitive: false }
    }

    /// The memory of a state in a list.
    fn bytes_per_state(&self) -> u64 {
        (size_of::<State>() + 2 * self.definition().rules.cells()) as u64
    }

    fn diameter(&self) -> Result<Bounds> {
        let (table, rules) = (&self.table, &self.definition().rules);
        let farthest = table.max_distance();
        let from_one_goal = table.is_complete() && rules.goals.len() == 1;
        if from_one_goal && self.transitive {
            return Ok(Bounds::exactly(farthest));
        }
        if table.is_complete()
            && let Some(bounds) =
                diameter::if_cheap(self.definition(), table.counts(), &self.search)?
        {
            return Ok(bounds);
        }
        // Any two states are joined through the goal.
        Ok(Bounds {
            low: farthest,
            high: (from_one_goal && rules.is_reversible()).then_some(2 * farthest),
        })
    }
}

impl Oracle for Goals {
    fn definition(&self) -> &Definition {
        self.table.puzzle()
    }

    fn distance(&self, case: &Case) -> Result<Option<u32>> {
        self.table.distance(&case.start)
    }

    fn nearer(&self, case: &Case, distance: u32) -> Result<Vec<(Move, State)>> {
        self.table.steps_to(&case.start, distance - 1).collect()
    }

    fn solve(&self, case: &Case) -> Result<Option<Vec<Move>>> {
        self.table.solve(&case.start)
    }

    fn distribution(&self) -> Result<Distribution> {
        let counts = self.table.counts().iter().map(|&count| count.into()).collect();
        Ok(Distribution { counts, complete: self.table.is_complete(), diameter: self.diameter()? })
    }

    fn eccentricities(&self) -> Result<Option<Eccentricities>> {
        let [goal] = &self.definition().rules.goals[..] else { return Ok(None) };
        if !self.transitive {
            return Ok(None);
        }
        let farthest =
            Case { start: self.table.hardest(1)?.swap_remove(0), target: Some(goal.clone()) };
        Ok(Some(Eccentricities::all_equal(
            self.table.max_distance(),
            self.table.counts().iter().sum(),
            farthest,
        )))
    }

    fn each_hardest(&self, _: u32, wanted: usize, visit: Visit<'_>) -> Result<()> {
        // The table has had most of the room.
        let held =
            self.search.room() / 8 / self.bytes_per_state() / rayon::current_num_threads() as u64;
        self.table.each_hardest(wanted, held as usize, |state| visit(state.into()))
    }

    fn symmetries(&self) -> Result<Vec<CaseMap<'_>>> {
        let pieces = Arc::new(Reduction::of(&self.definition().rules)?);
        let on_cases = |symmetry: Symmetry| -> CaseMap<'_> {
            let pieces = pieces.clone();
            Box::new(move |case| {
                Some(pieces.restore(&symmetry.image(&pieces.reduce(&case.start)?)).into())
            })
        };
        Ok(Symmetries::of(&pieces, Keep::Goals).generators().into_iter().map(on_cases).collect())
    }

    fn sample(
        &self,
        distances: Distances,
        count: usize,
        seed: u64,
    ) -> Result<Vec<(u32, Vec<Case>)>> {
        let greatest = self.table.max_distance();
        let wanted = distances.up_to(greatest)?;
        let (share, counts) = (distances.share(count, greatest), self.table.counts());
        let pools = counts.iter().map(|&level| level.min(share as u64));
        let held = pools.clone().sum::<u64>()
            + pools.max().unwrap_or(0) * 2 * self.definition().moves().len() as u64;
        let need = held * self.bytes_per_state();
        if need > self.search.room() {
            return Err(Error::TooLarge(format!(
                "so large a sample needs {}; try a smaller one, or a larger --memory",
                bytes(need)
            )));
        }
        let levels = (0..).zip(self.table.sample(share, seed)?);
        let cases = |(distance, states): (u32, Vec<State>)| {
            (distance, states.into_iter().map(Case::from).collect())
        };
        Ok(levels.filter(|(distance, _)| wanted.contains(distance)).map(cases).collect())
    }

    fn all(&self) -> Result<(Cases<'_>, u64)> {
        let cases = self
            .table
            .states()
            .map(|entry| entry.map(|(state, distance)| (state.into(), Some(distance))));
        Ok((Box::new(cases), self.table.counts().iter().sum()))
    }

    fn discard_work(&self) {
        self.table.discard_work();
    }
}
