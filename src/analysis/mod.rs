//! Answers about a puzzle: distances of instances, the distribution, the hardest, and diameters.
//!
//! An [`Oracle`] gives them alike for each kind of [`Problem`].

mod boards;
mod census;
mod chunk;
mod diameter;
mod goals;
mod graph;
mod hardest;
mod pairs;
mod partitions;
mod slices;
mod sweep;

#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

pub(crate) use diameter::{Bounds, Eccentricities};
pub(crate) use hardest::{Hardest, Selection, each_hardest};

use crate::definition::{Definition, Move, Problem, State};
use crate::search::{Plan, Search};
use crate::support::error::{Error, Result};
use crate::table::{Table, TableFile};

/// One instance of a puzzle.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Case {
    pub(crate) start: State,
    /// Only where the problem is about pairs.
    pub(crate) target: Option<State>,
}

impl From<State> for Case {
    fn from(start: State) -> Self {
        Self { start, target: None }
    }
}

impl Case {
    /// Whether `state`, reached from the start, solves the instance.
    pub(crate) fn is_solved_by(&self, definition: &Definition, state: &State) -> bool {
        match (&self.target, &definition.problem) {
            (Some(target), _) => state == target,
            (None, Problem::AnyColour(_)) => definition.filling_colour(state).is_some(),
            (None, _) => definition.rules.is_goal(state),
        }
    }

    /// The instance as `solve` reads it.
    pub(crate) fn write(&self, definition: &Definition, out: &mut String) {
        definition.notation.write(&self.start, out);
        if let Some(target) = &self.target {
            out.push_str(if definition.notation.joined { " " } else { " | " });
            definition.notation.write(target, out);
        }
    }

    pub(crate) fn text(&self, definition: &Definition) -> String {
        let mut text = String::new();
        self.write(definition, &mut text);
        text
    }
}

/// How many instances there are at each distance, and what that proves.
pub(crate) struct Distribution {
    /// Not empty, and not ending in 0.
    pub(crate) counts: Vec<u128>,
    pub(crate) complete: bool,
    pub(crate) diameter: Bounds,
}

impl Distribution {
    pub(crate) fn total(&self) -> u128 {
        self.counts.iter().sum()
    }

    pub(crate) fn max_distance(&self) -> u32 {
        self.counts.len() as u32 - 1
    }

    pub(crate) fn hardest_count(&self) -> u128 {
        self.counts[self.counts.len() - 1]
    }

    pub(crate) fn mean(&self) -> f64 {
        let weighted =
            self.counts.iter().enumerate().map(|(distance, &count)| distance as f64 * count as f64);
        weighted.sum::<f64>() / self.total() as f64
    }

    /// Of all counts, those up to the search's `--max-distance`.
    fn cut(mut counts: Vec<u128>, diameter: Bounds, search: &Search) -> Self {
        let kept = search.max_distance.map_or(usize::MAX, |limit| limit as usize + 1);
        let complete = counts.iter().skip(kept).all(|&count| count == 0);
        counts.truncate(kept);
        counts.truncate(counts.iter().rposition(|&count| count > 0).unwrap_or(0) + 1);
        Self { counts, complete, diameter }
    }
}

type Visit<'a> = &'a mut dyn FnMut(Case) -> Result<ControlFlow<()>>;
type CaseMap<'a> = Box<dyn Fn(&Case) -> Option<Case> + 'a>;
pub(crate) type Cases<'a> = Box<dyn Iterator<Item = Result<(Case, Option<u32>)>> + Send + 'a>;

/// Which distances a sample is of.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Distances {
    All,
    Exactly(u32),
    Greatest,
}

impl Distances {
    fn up_to(self, greatest: u32) -> Result<std::ops::RangeInclusive<u32>> {
        match self {
            Self::All => Ok(0..=greatest),
            Self::Greatest => Ok(greatest..=greatest),
            Self::Exactly(distance) if distance <= greatest => Ok(distance..=distance),
            Self::Exactly(distance) => Err(Error::Input(format!(
                "no instance has distance {distance}: the greatest is {greatest}"
            ))),
        }
    }

    /// How many of `count` instances each of these distances gets.
    fn share(self, count: usize, greatest: u32) -> usize {
        // Small levels cannot fill an even share, so the others are asked for more.
        if matches!(self, Self::All) {
            count.min(2 * count.div_ceil(greatest as usize + 1)).max(1)
        } else {
            count
        }
    }
}

/// Knows the distance of every instance of a puzzle.
pub(crate) trait Oracle: Sync {
    fn definition(&self) -> &Definition;

    fn distance(&self, case: &Case) -> Result<Option<u32>>;

    /// The moves that bring a case at `distance` nearer, by name, with the states they make.
    fn nearer(&self, case: &Case, distance: u32) -> Result<Vec<(Move, State)>> {
        let mut steps = Vec::new();
        for which in self.definition().moves() {
            if let Some(start) = self.definition().play(&case.start, which) {
                let next = Case { start, target: case.target.clone() };
                if self.distance(&next)? == Some(distance - 1) {
                    steps.push((which, next.start));
                }
            }
        }
        Ok(steps)
    }

    /// The shortest solution that comes first alphabetically.
    fn solve(&self, case: &Case) -> Result<Option<Vec<Move>>>;

    fn distribution(&self) -> Result<Distribution>;

    /// Visits the instances at the distribution's last `distance`, expecting a stop after `wanted`.
    fn each_hardest(&self, distance: u32, wanted: usize, visit: Visit<'_>) -> Result<()>;

    /// Generators of the maps that keep every distance.
    fn symmetries(&self) -> Result<Vec<CaseMap<'_>>>;

    /// For each of these distances, different instances: together `count` or more, if there are.
    fn sample(
        &self,
        distances: Distances,
        count: usize,
        seed: u64,
    ) -> Result<Vec<(u32, Vec<Case>)>>;

    /// Every instance that can be solved, with its distance, and their number.
    fn all(&self) -> Result<(Cases<'_>, u64)>;

    /// The eccentricities, if the distribution gives them at no further cost.
    fn eccentricities(&self) -> Result<Option<Eccentricities>> {
        Ok(None)
    }

    /// The job is done, so its checkpoints can go.
    fn discard_work(&self) {}
}

/// An oracle, with why memory kept it from being complete, if it did.
pub(crate) fn explore(
    definition: &Arc<Definition>,
    search: &Search,
) -> Result<(Box<dyn Oracle>, Option<Error>)> {
    if definition.problem != Problem::Goals {
        return Ok((oracle(definition, search, None)?, None));
    }
    let (goals, shortage) = goals::Goals::search(definition, search)?;
    Ok((Box::new(goals), shortage))
}

/// A complete oracle, from a table file if one is given.
pub(crate) fn oracle(
    definition: &Arc<Definition>,
    search: &Search,
    file: Option<&Path>,
) -> Result<Box<dyn Oracle>> {
    let open = |path| TableFile::open(path)?.into_table(tabled(definition, search)?);
    let table: Option<Table<'static, Definition>> = file.map(open).transpose()?;
    Ok(match (&definition.problem, table) {
        (Problem::Goals, Some(table)) => Box::new(goals::Goals::saved(table, search)),
        (Problem::Goals, None) => match goals::Goals::search(definition, search)? {
            (_, Some(shortage)) => return Err(shortage),
            (goals, None) => Box::new(goals),
        },
        (Problem::Pairs, table) => Box::new(pairs::Pairs::new(definition, search, table)?),
        (Problem::AnyColour(cells), table) => {
            Box::new(boards::Boards::new(definition, cells, search, table))
        }
    })
}

/// The puzzle whose distance table answers this one's problem.
pub(crate) fn tabled(definition: &Arc<Definition>, search: &Search) -> Result<Arc<Definition>> {
    Ok(match &definition.problem {
        Problem::Goals => definition.clone(),
        Problem::Pairs => Arc::new(pairs::paired(definition, search)?),
        Problem::AnyColour(cells) => Arc::new(definition.one_colour(cells, cells.len())?),
    })
}

/// Lines that give the number of instances, and how they would be counted.
pub(crate) fn outline(definition: &Definition, search: &Search) -> Result<String> {
    match &definition.problem {
        Problem::Goals => {
            let plan = Plan::new(definition, search)?;
            match plan.engine() {
                Ok(_) => Ok(plan.to_string()),
                Err(refusal @ Error::TooLarge(_)) => Ok(format!("{plan}\n{refusal}")),
                Err(error) => Err(error),
            }
        }
        Problem::Pairs => pairs::outline(definition),
        Problem::AnyColour(_) => Ok(census::outline(definition)),
    }
}
