//! The heuristic that IDA* uses: the greatest of several *terms*. A term is the sum of some databases
//! that can be added, all looked up for the same image of the state.

use std::sync::Arc;

use itertools::Itertools;

use super::build::{UNREACHABLE, cost_unit};
use super::database::Database;
use super::lookup::Lookup;
use super::pieces::{Location, Pieces};
use super::views::{Inverter, View};

/// The most terms. Each is looked up only for the states that the earlier terms do not prune.
const MAX_TERMS: usize = 12;
/// A term is used if it is predicted to save at least this share of the nodes.
const LEAST_SAVING: f64 = 0.04;

pub(crate) struct Term {
    pub(crate) lookups: Vec<Lookup>,
}

impl Term {
    fn units(&self, record: &[Location]) -> u32 {
        self.lookups.iter().map(|lookup| u32::from(lookup.entry(record))).sum()
    }
}

pub(crate) struct Heuristic {
    /// The terms, with the most useful one first.
    pub(crate) terms: Vec<Term>,
    /// The cost that one unit of an entry stands for.
    pub(crate) unit: u32,
    /// What inverts a state, if the puzzle has inverses.
    pub(crate) inverter: Option<Arc<Inverter>>,
}

impl Heuristic {
    /// A lower bound on the distance of a state, or `None` if the state is proven unsolvable.
    pub(crate) fn estimate(&self, state: &[Location]) -> Option<u32> {
        let record = &record_of(state, self.inverter.as_deref());
        let mut lookups = self.terms.iter().flat_map(|term| &term.lookups);
        if lookups.any(|lookup| lookup.entry(record) == UNREACHABLE) {
            return None;
        }
        Some(self.terms.iter().map(|term| term.units(record)).max().unwrap_or(0) * self.unit)
    }

    /// The databases that the terms use.
    pub(super) fn databases(&self) -> Vec<Arc<Database>> {
        let lookups = self.terms.iter().flat_map(|term| &term.lookups);
        lookups.map(|lookup| lookup.database.clone()).unique_by(Arc::as_ptr).collect()
    }
}

/// Judges terms by their values on a sample of states.
pub(super) struct TermChooser {
    pub(super) views: Vec<View>,
    pub(super) inverter: Option<Arc<Inverter>>,
    /// The records of some random states.
    pub(super) sample: Vec<Vec<Location>>,
    /// The mean number of moves that can be played from a state of the sample.
    pub(super) branching: f64,
}

impl TermChooser {
    /// Picks terms one at a time, each time the one that raises the mean estimate most. Raising
    /// every estimate by the cost of a move would divide the number of nodes by the branching factor.
    pub(super) fn choose(&self, pieces: &Pieces, databases: &[Arc<Database>]) -> Heuristic {
        let unit = cost_unit(pieces);
        let mean_cost = pieces.rules().costs().map(f64::from).sum::<f64>()
            / pieces.rules().actions.len() as f64;
        let saving_per_unit = self.branching.max(2.0).ln() * f64::from(unit) / mean_cost.max(1.0);
        let mut candidates = Vec::new();
        for term in self.all_terms(pieces, databases) {
            let values = self.sample.iter().map(|state| term.units(state)).collect_vec();
            candidates.push((term, values));
        }
        let mut estimates = vec![0; self.sample.len()];
        let mut terms = Vec::new();
        while terms.len() < MAX_TERMS {
            let gains = candidates.iter().map(|(_, values)| -> u32 {
                values.iter().zip(&estimates).map(|(new, &old)| new.saturating_sub(old)).sum()
            });
            // Of equal terms, the first is the cheapest to look up.
            let Some((best, gain)) = gains.enumerate().rev().max_by_key(|&(_, gain)| gain) else {
                break;
            };
            if f64::from(gain) / self.sample.len() as f64 * saving_per_unit < LEAST_SAVING {
                break;
            }
            let (mut term, values) = candidates.remove(best);
            for lookup in &mut term.lookups {
                lookup.prepare(pieces, self.inverter.as_deref());
            }
            estimates.iter_mut().zip(values).for_each(|(old, new)| *old = new.max(*old));
            terms.push(term);
        }
        Heuristic { terms, unit, inverter: self.inverter.clone() }
    }

    /// Lists each sum of databases for each image of the state, and then for each image of its inverse.
    fn all_terms(&self, pieces: &Pieces, databases: &[Arc<Database>]) -> Vec<Term> {
        let mut sums: Vec<Vec<&Arc<Database>>> = Vec::new();
        for database in databases {
            let pattern = &database.subject.pattern;
            let suits = |own: &&Arc<Database>| pattern.can_be_added_to(&own.subject.pattern);
            match sums.iter_mut().find(|sum| sum.iter().all(suits)) {
                Some(sum) => sum.push(database),
                None => sums.push(vec![database]),
            }
        }
        let mut terms = Vec::new();
        for is_inverse in [false].into_iter().chain(self.inverter.is_some().then_some(true)) {
            for (sum, view) in sums.iter().cartesian_product(&self.views) {
                let lookups = sum.iter().map(|own| Lookup::new(own, view, is_inverse, pieces));
                terms.push(Term { lookups: lookups.collect() });
            }
        }
        terms
    }
}

/// Makes the record of a state, which a [`Lookup`] reads.
pub(super) fn record_of(state: &[Location], inverter: Option<&Inverter>) -> Vec<Location> {
    let mut record = state.to_vec();
    if let Some(inverter) = inverter {
        inverter.append_inverse(state, &mut record);
    }
    record
}
