//! Symmetries, found from the moves and goals alone.
//!
//! A *fact* is a cell with a value in it. A symmetry permutes facts so that cells go to cells,
//! actions to actions, and forbidden states and goals to their own kind. That covers rotations,
//! reflections and relabellings at once, and trusts nothing that a file declares.

use std::cmp::Ordering;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::definition::{Action, Cell, Rules, State, Value};
use crate::group::{Perm, compose, identity};
use crate::group::{Tuple, automorphisms};
use crate::reduce::reduction::Reduction;

/// Past these sizes no symmetry is sought.
const MAX_FACTS: usize = 8192;
const MAX_TUPLES: usize = 400_000;

/// What a symmetry must keep.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    /// The graph of states.
    Moves,
    /// The graph and its goals, and so every distance.
    Goals,
}

/// One symmetry, ready to apply.
pub(crate) struct Symmetry {
    /// For each cell of the image: the cell that it comes from, that cell's first value, and what
    /// each of its values becomes.
    sources: Vec<(usize, Value, Vec<Value>)>,
}

impl Symmetry {
    #[inline]
    fn cells<'a>(&'a self, state: &'a [Value]) -> impl Iterator<Item = Value> + 'a {
        self.sources.iter().map(|(cell, first, images)| images[usize::from(state[*cell] - first)])
    }

    pub(crate) fn image(&self, state: &State) -> State {
        State::of(self.cells(&state.0))
    }

    /// Where a cell's value goes, and what it becomes.
    pub(crate) fn fact(&self, cell: Cell, value: Value) -> (Cell, Value) {
        let to = self.sources.iter().position(|source| source.0 == usize::from(cell)).unwrap_or(0);
        let (_, first, images) = &self.sources[to];
        (to as Cell, images[usize::from(value - first)])
    }
}

/// Generators of a rules's symmetries.
#[derive(Default)]
pub(crate) struct Symmetries {
    /// Sorted.
    facts: Vec<(Cell, Value)>,
    generators: Vec<Perm>,
}

impl Symmetries {
    pub(crate) fn of(pieces: &Reduction, keep: Keep) -> Self {
        let of_cell = |cell: usize| {
            pieces.orbit_of(cell).values.clone().map(move |value| (cell as Cell, value))
        };
        let facts = (0..pieces.rules.cells()).flat_map(of_cell).take(MAX_FACTS + 1).collect();
        let mut found = Self { facts, generators: Vec::new() };
        let Some((sorts, tuples)) = found.structure(pieces, keep) else { return Self::default() };
        found.generators = on_first(found.facts.len(), &sorts, &tuples);
        found
    }

    /// The sort of each vertex, facts first, and the relations among them. `None` if too large.
    fn structure(&self, pieces: &Reduction, keep: Keep) -> Option<(Vec<u8>, Vec<Tuple>)> {
        let rules = &pieces.rules;
        let goals = if keep == Keep::Goals { &rules.goals[..] } else { &[] };
        if self.facts.len() > MAX_FACTS
            || (goals.len() + rules.forbidden.len()) * rules.cells() > MAX_TUPLES
        {
            return None;
        }
        let fact = |cell: Cell, value: Value| {
            self.facts.partition_point(|&other| other < (cell, value)) as u32
        };
        let mut sorts: Vec<u8> =
            self.facts.iter().map(|fact| u8::from(rules.illegal.contains(fact))).collect();
        let mut vertex = |sort: u8| {
            sorts.push(sort);
            sorts.len() as u32 - 1
        };
        let mut tuples: Vec<Tuple> = Vec::new();
        for facts in self.facts.chunk_by(|a, b| a.0 == b.0) {
            let owner = vertex(2);
            tuples
                .extend(facts.iter().map(|&(cell, value)| (0, [owner, fact(cell, value), owner])));
        }
        for (sort, states) in [(3, goals), (4, &rules.forbidden)] {
            for state in states {
                let owner = vertex(sort);
                tuples.extend(
                    (0..)
                        .zip(&state.0)
                        .map(|(cell, &value)| (sort, [owner, fact(cell, value), owner])),
                );
            }
        }
        for action in &rules.actions {
            let (owner, steps) = (vertex(5), action.departures(rules.cells()));
            for (from, &(cell, value)) in (0..).zip(&self.facts) {
                let step = steps[usize::from(cell)];
                if !action.permits(cell, value) {
                    tuples.push((1, [owner, from, owner]));
                } else if step.to != cell || rules.values.twisted(value, step.twist) != value {
                    tuples.push((
                        2,
                        [owner, from, fact(step.to, rules.values.twisted(value, step.twist))],
                    ));
                }
            }
            if tuples.len() > MAX_TUPLES {
                return None;
            }
        }
        Some((sorts, tuples))
    }

    fn ready(&self, perm: &Perm) -> Symmetry {
        let mut sources = Vec::new();
        let mut images = perm.iter().map(|&fact| self.facts[usize::from(fact)]);
        for facts in self.facts.chunk_by(|a, b| a.0 == b.0) {
            let (cells, values): (Vec<Cell>, Vec<Value>) =
                images.by_ref().take(facts.len()).unzip();
            sources.push((cells[0], (usize::from(facts[0].0), facts[0].1, values)));
        }
        sources.sort_by_key(|&(to, _)| to);
        Symmetry { sources: sources.into_iter().map(|(_, source)| source).collect() }
    }

    pub(crate) fn generators(&self) -> Vec<Symmetry> {
        self.generators.iter().map(|perm| self.ready(perm)).collect()
    }

    /// A subgroup of at most `limit` members: all symmetries, if they are that few.
    pub(crate) fn group(&self, limit: usize) -> SymmetryGroup {
        let members = subgroup(&self.generators, self.facts.len(), limit);
        SymmetryGroup { others: members[1..].iter().map(|perm| self.ready(perm)).collect() }
    }
}

/// At most `limit` permutations of cells, a group, that keep the actions and the `marked` cells.
pub(crate) fn cell_symmetries(rules: &Rules, marked: &[usize], limit: usize) -> Vec<Perm> {
    let cells = rules.cells();
    let actions: Vec<&Action> = rules.actions.iter().unique().collect();
    let sorts =
        (0..cells).map(|cell| marked.contains(&cell).into()).chain(actions.iter().map(|_| 2));
    let steps = actions.iter().zip(cells as u32..).flat_map(|(action, owner)| {
        action.steps().iter().map(move |step| (0, [owner, step.from.into(), step.to.into()]))
    });
    subgroup(&on_first(cells, &sorts.collect_vec(), &steps.collect_vec()), cells, limit)
}

/// The automorphisms, as they permute the first `count` vertices.
fn on_first(count: usize, sorts: &[u8], tuples: &[Tuple]) -> Vec<Perm> {
    let restricted = |map: Vec<u32>| map[..count].iter().map(|&vertex| vertex as u16).collect();
    automorphisms(sorts, tuples).into_iter().map(restricted).collect()
}

/// The members of a group of at most `limit`, from as many of the generators as that allows.
fn subgroup(generators: &[Perm], degree: usize, limit: usize) -> Vec<Perm> {
    let (mut chosen, mut members) = (Vec::new(), vec![identity(degree)]);
    for generator in generators {
        chosen.push(generator);
        match closure(&chosen, limit) {
            Some(larger) => members = larger,
            None => drop(chosen.pop()),
        }
    }
    members
}

/// All products of the generators, the identity first. `None` if there are more than `limit`.
fn closure(generators: &[&Perm], limit: usize) -> Option<Vec<Perm>> {
    let mut members = vec![identity(generators[0].len())];
    let mut seen: FxHashSet<Perm> = members.iter().cloned().collect();
    let mut next = 0;
    while next < members.len() && members.len() <= limit {
        let products: Vec<Perm> =
            generators.iter().map(|generator| compose(generator, &members[next])).collect();
        members.extend(products.into_iter().filter(|product| seen.insert(product.clone())));
        next += 1;
    }
    (members.len() <= limit).then_some(members)
}

/// A group of symmetries, member by member.
#[derive(Default)]
pub(crate) struct SymmetryGroup {
    /// All members but the identity.
    pub(crate) others: Vec<Symmetry>,
}

impl SymmetryGroup {
    pub(crate) fn order(&self) -> usize {
        self.others.len() + 1
    }

    /// The least image of `state`, and the number of its images.
    pub(crate) fn canonical(&self, state: &State) -> (State, u64) {
        let (mut least, mut ties) = (State::from(&state.0[..]), 1);
        for symmetry in &self.others {
            match symmetry.cells(&state.0).cmp(least.0.iter().copied()) {
                Ordering::Less => (least, ties) = (symmetry.image(state), 1),
                Ordering::Equal => ties += 1,
                Ordering::Greater => {}
            }
        }
        (least, self.order() as u64 / ties)
    }
}
