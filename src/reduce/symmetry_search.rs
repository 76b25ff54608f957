//! Finding symmetries, from the moves and goals alone. Nothing that a file declares is trusted.
//!
//! The rules are encoded as a relational structure, with a vertex for each cell, goal, forbidden
//! state, action and *fact* (a cell with a value in it). The symmetries are the automorphisms of
//! that structure, restricted to the facts.

use itertools::Itertools;

use super::reduction::{ReducedRules, ReducedState, Reduction};
use super::symmetry::Facts;
use crate::definition::{Action, Rules};
use crate::group::{Perm, Tuple, automorphisms, generators_within, identity, members_of};

/// No symmetry is sought if the encoding of the rules has more tuples than this.
const MAX_TUPLES: usize = 400_000;

/// What a symmetry must keep.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    /// The graph of states.
    Moves,
    /// The graph and its goals, and so every distance.
    Goals,
}

// The numbers of sorts and relations go into hashes, which decide the order in which symmetries
// are found. A checkpoint of format 1 depends on that order.

/// What a vertex stands for.
#[derive(Clone, Copy)]
enum Sort {
    Fact = 0,
    IllegalFact = 1,
    Cell = 2,
    Goal = 3,
    Forbidden = 4,
    /// An action of the least weight and cost. Each further weight or cost takes the next number.
    Action = 5,
}

/// What a tuple says of its owner, which is its first vertex, and of its facts.
#[derive(Clone, Copy)]
enum Relation {
    CellHas = 0,
    ActionIsBlockedBy = 1,
    ActionTakesTo = 2,
    GoalHas = 3,
    ForbiddenHas = 4,
}

/// Generators of the symmetries, as permutations of facts. For huge rules there are none, or only
/// those of a subgroup.
pub(crate) fn symmetry_generators(reduction: &Reduction, keep: Keep) -> Vec<Perm> {
    generators(reduction, keep, &vec![1; reduction.rules.actions.len()])
}

/// Like [`symmetry_generators`], but the symmetries also preserve how many moves make each edge.
/// Instances that these symmetries map to each other have equally many solutions.
pub(crate) fn solution_symmetry_generators(reduction: &Reduction, keep: Keep) -> Vec<Perm> {
    generators(reduction, keep, &reduction.origins.iter().map(Vec::len).collect_vec())
}

/// Finds generators of the symmetries that map each action to one of equal weight and cost.
fn generators(reduction: &Reduction, keep: Keep, weights: &[usize]) -> Vec<Perm> {
    let Some(facts) = Facts::of(reduction) else { return Vec::new() };
    match Encoding::of(&reduction.rules, &facts, keep, weights) {
        Some(encoding) => on_first(facts.all().len(), &encoding.sorts, &encoding.tuples),
        None => Vec::new(),
    }
}

/// The rules, encoded as a relational structure whose first vertices are the facts.
struct Encoding<'a> {
    facts: &'a Facts,
    sorts: Vec<u8>,
    tuples: Vec<Tuple>,
}

impl<'a> Encoding<'a> {
    /// Encodes the rules. Returns `None` if the encoding would be too large.
    fn of(rules: &ReducedRules, facts: &'a Facts, keep: Keep, weights: &[usize]) -> Option<Self> {
        let goals = if keep == Keep::Goals { &rules.goals[..] } else { &[] };
        if (goals.len() + rules.forbidden.len()) * rules.cells() > MAX_TUPLES {
            return None;
        }
        let mut encoding = Self { facts, sorts: Vec::new(), tuples: Vec::new() };
        for fact in facts.all() {
            encoding.vertex(if rules.illegal.contains(fact) {
                Sort::IllegalFact
            } else {
                Sort::Fact
            });
        }
        for own in facts.by_cell() {
            let owner = encoding.vertex(Sort::Cell);
            for &(cell, value) in own {
                encoding.relate(Relation::CellHas, [owner, facts.number(cell, value), owner]);
            }
        }
        for goal in goals {
            encoding.add_state(goal, Sort::Goal, Relation::GoalHas);
        }
        for state in &rules.forbidden {
            encoding.add_state(state, Sort::Forbidden, Relation::ForbiddenHas);
        }
        // A barred pattern has fewer facts than a forbidden state, so no symmetry mixes the two.
        for facts in &rules.barred {
            let owner = encoding.vertex(Sort::Forbidden);
            for &(cell, value) in facts {
                encoding.relate(
                    Relation::ForbiddenHas,
                    [owner, encoding.facts.number(cell, value), owner],
                );
            }
        }
        let weights = weights.iter().zip(rules.costs()).collect_vec();
        let different = weights.iter().sorted().dedup().collect_vec();
        for (action, weight) in rules.actions.iter().zip(&weights) {
            let sort = Sort::Action as usize + different.partition_point(|&other| other < weight);
            encoding.add_action(action, sort.try_into().ok()?, rules);
            if encoding.tuples.len() > MAX_TUPLES {
                return None;
            }
        }
        Some(encoding)
    }

    fn vertex(&mut self, sort: Sort) -> u32 {
        self.sorts.push(sort as u8);
        self.sorts.len() as u32 - 1
    }

    fn relate(&mut self, relation: Relation, vertices: [u32; 3]) {
        self.tuples.push(Tuple { relation: relation as u8, vertices });
    }

    fn add_state(&mut self, state: &ReducedState, sort: Sort, relation: Relation) {
        let owner = self.vertex(sort);
        for (cell, &value) in (0..).zip(&state.0) {
            self.relate(relation, [owner, self.facts.number(cell, value), owner]);
        }
    }

    fn add_action(&mut self, action: &Action, sort: u8, rules: &ReducedRules) {
        let owner = self.sorts.len() as u32;
        self.sorts.push(sort);
        let steps = action.departures(rules.cells());
        for (from, &(cell, value)) in (0..).zip(self.facts.all()) {
            let step = steps[usize::from(cell)];
            let to = self.facts.number(step.to, rules.values.twisted(value, step.twist));
            if !action.permits(cell, value) {
                self.relate(Relation::ActionIsBlockedBy, [owner, from, owner]);
            } else if to != from {
                self.relate(Relation::ActionTakesTo, [owner, from, to]);
            }
        }
    }
}

/// A group of at most `limit` permutations of cells that keep the actions, their costs and the
/// `marked` cells. The identity comes first.
pub(crate) fn cell_symmetries(rules: &Rules, marked: &[usize], limit: usize) -> Vec<Perm> {
    const PLAIN_CELL: u8 = 0;
    const MARKED_CELL: u8 = 1;
    const ACTION: u8 = 2;
    let cells = rules.cells();
    let mut sorts = vec![PLAIN_CELL; cells];
    for &cell in marked {
        sorts[cell] = MARKED_CELL;
    }
    let mut tuples = Vec::new();
    let costs = rules.costs().sorted().dedup().collect_vec();
    for action in rules.actions.iter().unique() {
        let owner = sorts.len() as u32;
        let cheaper = costs.partition_point(|&cost| cost < action.cost());
        let Some(sort) = ACTION.checked_add(cheaper as u8) else { return vec![identity(cells)] };
        sorts.push(sort);
        for step in action.steps() {
            tuples.push(Tuple { relation: 0, vertices: [owner, step.from.into(), step.to.into()] });
        }
    }
    let generators = generators_within(&on_first(cells, &sorts, &tuples), limit);
    members_of(&generators, cells, limit).expect("the generators were chosen to fit")
}

/// The automorphisms, as they permute the first `count` vertices.
fn on_first(count: usize, sorts: &[u8], tuples: &[Tuple]) -> Vec<Perm> {
    let maps = automorphisms(sorts, tuples).into_iter();
    maps.map(|map| map[..count].iter().map(|&vertex| vertex as u16).collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::definition::{Definition, Overrides};
    use crate::reduce::SymmetryGroup;

    fn group(definition: &Definition, keep: Keep) -> (Reduction, SymmetryGroup) {
        let reduction = Reduction::of(&definition.rules).unwrap();
        let generators = symmetry_generators(&reduction, keep);
        let group = SymmetryGroup::generated_by(&generators, &reduction, 10_000).unwrap();
        (reduction, group)
    }

    #[test]
    fn known_puzzles_have_their_known_symmetries() {
        for (spec, order) in [
            ("pancake:7", 1),
            ("lrx:7", 2),
            ("sliding:3x3", 2),
            ("sliding:3x3,blank=centre", 8),
            ("hanoi:4,pegs=4", 6),
            ("magic-well:one-colour", 8),
            ("cube333-corners", 48),
        ] {
            let (_, group) = group(&Definition::open(spec).unwrap(), Keep::Goals);
            assert_eq!(group.order(), order, "{spec}");
        }
    }

    #[test]
    fn a_symmetry_keeps_goals_and_forbidden_states_only_when_it_must() {
        let hanoi = Definition::open("hanoi:3").unwrap();
        assert_eq!(group(&hanoi, Keep::Moves).1.order(), 6);
        assert_eq!(group(&hanoi, Keep::Goals).1.order(), 2);
        let blocked = hanoi.with(Overrides::new().forbid("1 1 1")).unwrap();
        assert_eq!(group(&blocked, Keep::Goals).1.order(), 1);
    }

    #[test]
    fn the_quarter_turns_of_a_cube_are_one_class() {
        let cube = Definition::open("cube333-corners").unwrap();
        let (reduction, group) = group(&cube, Keep::Goals);
        let near = reduction.rules.predecessors(&reduction.rules.goals[0]);
        let classes = near.map(|state| group.canonical(&state)).unique();
        assert_eq!(classes.map(|(_, size)| size).sorted().collect_vec(), [6, 12]);
    }
}
