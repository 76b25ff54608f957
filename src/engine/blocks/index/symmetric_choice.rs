//! Chooses a layout with symmetries between cosets, if such a layout is faster.
//!
//! The symmetries must normalise three nested groups of relabellings: a group of order 8, which
//! fills a byte; the lane group of order 128; and the subgroup that defines the cosets. If there is
//! any lane group, a 2-group of symmetries always normalises some choice of the first two. So a
//! 2-group is tried first, and then all symmetries.

use itertools::Itertools;

use super::cosets::Cosets;
use super::layout::{MAX_SYMMETRIES, VECTOR_LANE};
use crate::group::{Group, NormalisedSearch, Perm, members_of, series_through, solvable_subgroup};
use crate::index::CosetLayout;
use crate::reduce::{Reduction, Symmetry};
use crate::support::random::Random;

const BYTE: usize = 8;
/// How many elements are tried for each step of the lane group, and for the whole subgroup.
const TRIES_FOR_A_STEP: usize = 2_000;
const TRIES_FOR_A_BLOCK: usize = 500;
/// The search makes up to `LEAST_ATTEMPTS` attempts, plus one for each `WORK_OF_AN_ATTEMPT` of
/// work, but never more than `MOST_ATTEMPTS`.
const LEAST_ATTEMPTS: u64 = 3;
const MOST_ATTEMPTS: u64 = 40;
const WORK_OF_AN_ATTEMPT: u64 = 1 << 31;
/// The most renamings of values. They are the symmetries, times some twists of all pieces at once.
const MAX_RENAMINGS: usize = 16 * MAX_SYMMETRIES;

// Costs are in the time that the kernel takes for a state and a move, over a whole search.
/// The cost of finding the coset of one state.
const COST_OF_A_SPLIT: f64 = 1_000.0;
/// The extra cost of a move that goes through a symmetry.
const COST_OF_CONJUGATING: f64 = 0.45;
/// Symmetries are used only if they bring the cost below this share of the cost without them.
const WORTHWHILE: f64 = 0.85;

/// Orbit sizes are sampled at states that are spaced evenly along a random walk. This many samples are
/// enough to compare two layouts.
pub(crate) const FEWEST_SAMPLES: u64 = 16;
const MOVES_BETWEEN_SAMPLES: usize = 40;

/// A symmetry that takes relabellings to relabellings.
struct Candidate {
    on_facts: Perm,
    renaming: Perm,
}

pub(crate) struct SymmetricChoice<'a> {
    pub(crate) relabellings: &'a Group,
    pub(crate) reduction: &'a Reduction,
    /// The most states in a coset.
    pub(crate) largest: usize,
    /// The number of states times the number of moves.
    pub(crate) work: u64,
    /// Once the work per symmetry is below this, seeking more symmetries costs more than it saves.
    pub(crate) least_work: u64,
}

impl SymmetricChoice<'_> {
    /// Returns the quickest layout found with any of the symmetries that `generators` generate.
    pub(crate) fn best(&self, generators: &[Perm]) -> Option<CosetLayout> {
        let members = members_of(generators, generators.first()?.len(), MAX_SYMMETRIES)?;
        let mut candidates = Vec::new();
        for (map, on_facts) in Symmetry::all_of(&members, self.reduction).iter().zip(members) {
            if let Some(renaming) = map.renaming(self.relabellings) {
                candidates.push(Candidate { on_facts, renaming });
            }
        }
        if candidates.len() == 1 {
            return None;
        }
        let degree = self.relabellings.degree();
        let all = Group::generated_by(degree, candidates.iter().map(|own| own.renaming.clone()));
        let two_group = solvable_subgroup(&all, 1 << all.small_order().trailing_zeros());
        let outer_groups = two_group.as_deref().into_iter().chain([all.generators()]);
        let outer_groups = outer_groups.filter_map(|own| members_of(own, degree, MAX_RENAMINGS));
        let mut layouts = Vec::new();
        for outer in outer_groups.dedup_by(|one, other| one.len() == other.len()) {
            layouts.extend(self.best_for(&outer, &candidates));
            let is_quick = |layout: &CosetLayout| {
                self.work / (layout.symmetry_order() as u64) < self.least_work
            };
            if layouts.iter().any(is_quick) {
                break;
            }
        }
        layouts.into_iter().min_by(|a, b| self.nominal_cost(a).total_cmp(&self.nominal_cost(b)))
    }

    /// Whether a layout with symmetries is clearly quicker than the `plain` one.
    pub(crate) fn pays(&self, symmetric: &CosetLayout, plain: &CosetLayout) -> bool {
        let plain_cost = 1.0 + COST_OF_A_SPLIT / plain.states() as f64;
        self.cost(symmetric, symmetric.stored_share(self.reduction, FEWEST_SAMPLES).0)
            < WORTHWHILE * plain_cost
    }

    /// Returns the layout with the largest cosets that a few attempts find for the
    /// renamings `outer`.
    fn best_for(&self, outer: &[Perm], candidates: &[Candidate]) -> Option<CosetLayout> {
        let attempts = (LEAST_ATTEMPTS + self.work / WORK_OF_AN_ATTEMPT).min(MOST_ATTEMPTS);
        // A search of seconds does not notice an index that is twice as large.
        let enough = self.largest / if attempts == MOST_ATTEMPTS { 2 } else { 4 };
        let mut best: Option<CosetLayout> = None;
        for seed in 0..attempts {
            let found = self.attempt(outer, candidates, seed);
            best = found.into_iter().chain(best).max_by_key(CosetLayout::states);
            if best.as_ref().is_some_and(|layout| layout.states() > enough) {
                break;
            }
        }
        best
    }

    fn attempt(&self, outer: &[Perm], candidates: &[Candidate], seed: u64) -> Option<CosetLayout> {
        let mut search = NormalisedSearch::new(self.relabellings, outer, seed);
        let trivial = Group::trivial(self.relabellings.degree());
        let byte = search.two_group(&trivial, BYTE, TRIES_FOR_A_STEP)?;
        let lane = search.two_group(&byte, VECTOR_LANE, TRIES_FOR_A_STEP)?;
        let block = search.enlarged(&lane, self.largest, TRIES_FOR_A_BLOCK);
        let mut symmetries = Group::trivial(candidates[0].on_facts.len());
        for Candidate { on_facts, renaming } in candidates {
            if [&byte, &lane, &block].iter().all(|group| group.is_normalised_by(renaming)) {
                symmetries.add(on_facts.clone());
            }
        }
        (symmetries.small_order() > 1).then(|| CosetLayout {
            block: block.generators().to_vec(),
            lane: series_through(&[&byte, &lane]),
            symmetries: symmetries.generators().to_vec(),
            is_ranked: false,
        })
    }

    /// Returns a layout's cost, assuming that no symmetry fixes any coset.
    fn nominal_cost(&self, layout: &CosetLayout) -> f64 {
        self.cost(layout, 1.0 / layout.symmetry_order() as f64)
    }

    /// Returns the cost per state and move, if this `share` of the cosets is stored.
    fn cost(&self, layout: &CosetLayout, share: f64) -> f64 {
        let symmetries = layout.symmetry_order() as f64;
        let moves = self.reduction.rules.actions.len() as f64;
        // A stored coset takes one `split` for each symmetry, and three for each move.
        let index = COST_OF_A_SPLIT * (symmetries / moves + 3.0) / layout.states() as f64;
        share * (1.0 + COST_OF_CONJUGATING * (1.0 - 1.0 / symmetries) + index)
    }
}

impl CosetLayout {
    /// Estimates the share of cosets that are stored, from the orbit sizes along a random walk. Returns
    /// the estimate and its standard error.
    pub(crate) fn stored_share(&self, reduction: &Reduction, samples: u64) -> (f64, f64) {
        let rules = &reduction.rules;
        let Some(members) = self.all_symmetries() else { return (1.0, 0.0) };
        let symmetries = Symmetry::all_of(&members, reduction);
        let cosets = Cosets::new(&self.block, &rules.values);
        let mut random = Random::new(0);
        let mut state = rules.goals[0].clone();
        let mut shares = Vec::new();
        for _ in 0..samples {
            for _ in 0..MOVES_BETWEEN_SAMPLES {
                let before = rules.legal_predecessors(&state).collect_vec();
                state = random.pick(&before).cloned().unwrap_or(state);
            }
            let images = symmetries.iter().map(|symmetry| symmetry.image(&state));
            let orbit = images.map(|image| cosets.representative(&image)).unique().count();
            shares.push(1.0 / orbit as f64);
        }
        let mean = shares.iter().sum::<f64>() / samples as f64;
        let squares = shares.iter().map(|share| (share - mean).powi(2)).sum::<f64>();
        (mean, squares.sqrt() / samples as f64)
    }
}
