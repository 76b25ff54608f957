//! Finds the cosets that can reach a goal, and the edges among the stored cosets.

use rayon::prelude::*;

use super::coset_orbits::{CosetOrbits, Origin};
use super::group::Subgroup;
use super::order::{places_in, stored_order};
use crate::reduce::{ReducedRules, StateSet};

/// An edge from the *source* coset's states to their predecessors in the *target* coset, since a
/// search goes backwards. Each group element is conjugated by the symmetry, and then multiplied
/// by the edge label.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct CosetEdge {
    pub(super) target: u32,
    pub(super) source: u32,
    pub(super) edge_label: u16,
    pub(super) symmetry: u8,
}

pub(super) struct CosetGraph {
    /// The representatives of the stored cosets, in storage order.
    pub(super) blocks: StateSet,
    pub(super) edges: Vec<CosetEdge>,
}

pub(super) struct GraphBuilder<'a> {
    pub(super) rules: &'a ReducedRules,
    pub(super) group: &'a Subgroup,
    pub(super) processes: usize,
    /// Tells whether a given number of cosets may be stored.
    pub(super) may_hold: &'a dyn Fn(usize) -> bool,
}

impl GraphBuilder<'_> {
    /// Builds the graph of all cosets, without symmetry. One walk finds the cosets and their edges.
    pub(super) fn of_blocks(&self) -> Option<CosetGraph> {
        let Self { rules, group: Subgroup { cosets, .. }, .. } = *self;
        let mut found = StateSet::new(rules.cells());
        for goal in rules.goals.iter() {
            found.insert(&cosets.split(goal, &rules.values).0);
        }
        let mut edges = Vec::new();
        let finished = found.close(
            rules.actions.len(),
            self.may_hold,
            |state| {
                let predecessors = rules.legal_predecessors(state);
                predecessors.map(|before| cosets.split(&before, &rules.values)).collect()
            },
            |source, target, number| {
                edges.push(CosetEdge { target, source, edge_label: number as u16, symmetry: 0 })
            },
        );
        if !finished {
            return None;
        }
        let order = stored_order(&found, cosets, &rules.values, self.processes);
        let places = places_in(&order);
        for edge in &mut edges {
            edge.target = places[edge.target as usize];
            edge.source = places[edge.source as usize];
        }
        Some(CosetGraph { blocks: found.reordered(&order), edges })
    }

    /// Builds the graph of one coset from each orbit, and records the orbits in `orbits`.
    pub(super) fn of_orbits(&self, orbits: &mut CosetOrbits) -> Option<CosetGraph> {
        let Self { rules, group, .. } = *self;
        let found = orbits.find(rules, group, self.may_hold)?;
        let order = stored_order(&found, &group.cosets, &rules.values, self.processes);
        orbits.renumber(&order, &places_in(&order));
        let blocks = found.reordered(&order);
        let targets = (0..blocks.len() as u32).into_par_iter();
        let edges =
            targets.flat_map_iter(|target| edges_into(target, &blocks, orbits, group, rules));
        Some(CosetGraph { edges: edges.collect(), blocks })
    }
}

/// Returns the edges into `target`. An action leads from the target to the image of some stored
/// coset. Undoing the action on the image of that coset's representative gives the edge label.
fn edges_into(
    target: u32,
    blocks: &StateSet,
    orbits: &CosetOrbits,
    group: &Subgroup,
    rules: &ReducedRules,
) -> Vec<CosetEdge> {
    let values = &rules.values;
    let representative = blocks.state(target as usize);
    let mut edges = Vec::new();
    for (action, undo) in rules.actions.iter().zip(&rules.undos) {
        let Some(next) = action.play(&representative, values) else { continue };
        let origin = orbits.origin(&group.cosets.split(&next, values).0, blocks);
        let Some(Origin { block: source, symmetry }) = origin else { continue };
        let image = orbits.image(&blocks.state(source as usize), symmetry);
        let before =
            undo.play(&image, values).expect("an action is legal on all of a block or none");
        let (own, edge_label) = group.cosets.split(&before, values);
        assert_eq!(own, representative, "a symmetry takes a block to one block");
        edges.push(CosetEdge { target, source, edge_label: edge_label as u16, symmetry });
    }
    edges
}
