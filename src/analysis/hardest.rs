//! The hardest instances, with their solutions and symmetry classes.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use num_traits::One;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Case, CaseMap, Distribution, Oracle};
use crate::definition::{Move, State};
use crate::search::{Event, Search};
use crate::support::error::{Error, Result};

/// How many instances are solved in one parallel step.
const BATCH: usize = 1024;
/// The memory to allow for a state that is held while solutions are counted or a class is walked.
const BYTES_PER_STATE: u64 = 640;

/// Which hardest instances to list, and with what.
#[derive(Clone, Copy)]
pub(crate) struct Selection {
    pub(crate) limit: usize,
    /// One for each symmetry class, with the size of the class.
    pub(crate) classes: bool,
    pub(crate) count_solutions: bool,
}

#[derive(Clone)]
pub(crate) struct Hardest {
    pub(crate) case: Case,
    pub(crate) solution: Vec<Move>,
    pub(crate) class_size: Option<usize>,
    /// The number of shortest sequences of moves.
    pub(crate) solutions: Option<BigUint>,
}

/// Visits the selected instances at the distribution's last distance.
pub(crate) fn each_hardest(
    oracle: &dyn Oracle,
    distribution: &Distribution,
    selection: Selection,
    search: &Search,
    mut visit: impl FnMut(Hardest) -> Result<()>,
) -> Result<()> {
    if selection.limit == 0 {
        return Ok(());
    }
    let distance = distribution.max_distance();
    let symmetries = selection.classes.then(|| oracle.symmetries()).transpose()?;
    let needs_room = selection.classes || selection.count_solutions;
    let most = if needs_room {
        search.room() / BYTES_PER_STATE / rayon::current_num_threads() as u64
    } else {
        0
    } as usize;
    let complete = |(case, class_size): (Case, Option<usize>)| {
        let solutions = selection
            .count_solutions
            .then(|| count_solutions(oracle, &case, distance, most))
            .transpose()?;
        Ok(Hardest {
            solution: oracle.solve(&case)?.unwrap_or_default(),
            case,
            class_size,
            solutions,
        })
    };
    let mut flush = |batch: &mut Vec<(Case, Option<usize>)>| {
        let rows: Vec<Hardest> = batch.par_drain(..).map(complete).collect::<Result<_>>()?;
        search.tell(Event::Advanced(rows.len() as u64));
        rows.into_iter().try_for_each(&mut visit)
    };

    let (mut batch, mut listed) = (Vec::new(), 0);
    let total = distribution.hardest_count().min(selection.limit as u128) as u64;
    search.tell(Event::Started {
        unit: "hardest instances",
        total: Some(total).filter(|_| !selection.classes),
    });
    let listing = oracle.each_hardest(distance, selection.limit, &mut |case| {
        let class_size =
            symmetries.as_ref().map(|maps| class_size_if_least(&case, maps, most)).transpose()?;
        if class_size != Some(None) {
            batch.push((case, class_size.flatten()));
            listed += 1;
        }
        if batch.len() == BATCH {
            flush(&mut batch)?;
        }
        Ok(if listed == selection.limit {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    });
    let result = listing.and_then(|()| flush(&mut batch));
    search.tell(Event::Finished);
    result
}

fn too_many(flag: &str) -> Error {
    Error::TooLarge(format!(
        "{flag} needs more memory than the limit; try a larger --memory, or leave it out"
    ))
}

/// The number of the case's images, or `None` if one of them comes before it.
fn class_size_if_least(case: &Case, maps: &[CaseMap<'_>], most: usize) -> Result<Option<usize>> {
    let (mut seen, mut pending) = (FxHashSet::from_iter([case.clone()]), vec![case.clone()]);
    while let Some(member) = pending.pop() {
        for image in maps.iter().filter_map(|map| map(&member)) {
            if image < *case {
                return Ok(None);
            }
            if seen.insert(image.clone()) {
                pending.push(image);
            }
        }
        if seen.len() > most {
            return Err(too_many("--classes"));
        }
    }
    Ok(Some(seen.len()))
}

/// Counts the ways to each state on a shortest solution, a level at a time.
fn count_solutions(
    oracle: &dyn Oracle,
    case: &Case,
    distance: u32,
    most: usize,
) -> Result<BigUint> {
    let mut ways: FxHashMap<State, BigUint> =
        FxHashMap::from_iter([(case.start.clone(), BigUint::one())]);
    for left in (1..=distance).rev() {
        for (start, count) in std::mem::take(&mut ways) {
            for (_, next) in oracle.nearer(&Case { start, target: case.target.clone() }, left)? {
                *ways.entry(next).or_default() += &count;
            }
            if ways.len() > most {
                return Err(too_many("--count-solutions"));
            }
        }
    }
    Ok(ways.into_values().sum())
}
