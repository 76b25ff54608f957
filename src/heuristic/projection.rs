//! Matching a user's table to a puzzle, and proving that its distances are lower bounds.
//!
//! A *projection* takes each state of the puzzle to a state of the table's puzzle, in which some
//! pieces look alike. The table's distances are lower bounds if the projection takes goals to goals,
//! allowed states to allowed states, and each move to a move that costs no more.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::definition::{Action, Cell, Definition, Facts, Rules, State, Value};
use crate::index::SearchSpace;
use crate::reduce::{ReducedState, Reduction};

/// How many of a table's goals are tried as the image of the puzzle's first goal.
const MAX_TRIES: usize = 64;

const OTHER_PUZZLE: &str = "it is a table of another puzzle";

/// A puzzle and its question, as a projection sees them.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    definition: &'a Definition,
    reduction: &'a Reduction,
    /// The definition's actions, in the direction in which the search plays them.
    actions: &'a [Action],
}

impl<'a> Target<'a> {
    pub(super) fn new(definition: &'a Definition, space: &'a SearchSpace<'_>) -> Option<Self> {
        let rules = &definition.rules;
        let actions = if space.is_forward { &rules.undos } else { &rules.actions };
        Some(Self { definition, reduction: space.whole_reduction()?, actions })
    }

    /// The reduced cell that has one of the definition's cells, and the position within it.
    fn seat(&self, cell: Cell) -> Option<(usize, usize)> {
        (0..self.reduction.rules.cells()).find_map(|reduced| {
            Some((reduced, self.reduction.place(reduced).iter().position(|&own| own == cell)?))
        })
    }

    /// One of the definition's actions for each reduced action. Other actions change no state.
    fn distinct_actions(&self) -> impl Iterator<Item = &'a Action> {
        self.reduction.origins.iter().map(|origins| &self.actions[origins[0]])
    }
}

pub(super) struct Projection {
    /// The table's own rules.
    rules: Rules,
    /// The image of the first goal, which supplies the cells that never change.
    template: State,
    /// What the table's puzzle shows in the cells of a place, for each reduced cell and its value.
    faces: FxHashMap<(usize, Value), Vec<Value>>,
}

impl Projection {
    /// Finds a projection under which `table` gives lower bounds, or says why there is none.
    pub(super) fn find(target: Target<'_>, table: &Definition) -> Result<Self, &'static str> {
        let own = target.definition;
        if table.generated.is_some() || table.rules.orientations != own.rules.orientations {
            return Err(OTHER_PUZZLE);
        }
        let goal = target.reduction.restore(&target.reduction.rules.goals[0]);
        let labels = own.labels(&goal);
        let likeness = |image: &&State| {
            Reverse(table.labels(image).iter().zip(&labels).filter(|(a, b)| a == b).count())
        };
        let images = table.rules.goals.iter().k_smallest_by_key(MAX_TRIES, likeness);
        let tries = images.map(|image| Self::through(target, &table.rules, image)?.checked(target));
        tries.find_or_first(Result::is_ok).expect("a puzzle has a goal")
    }

    /// Derives the only projection that takes the first goal to `image` and commutes with the moves.
    fn through(target: Target<'_>, rules: &Rules, image: &State) -> Result<Self, &'static str> {
        let reduction = target.reduction;
        let mut faces = FxHashMap::default();
        let mut pending = Vec::new();
        for (cell, &value) in reduction.rules.goals[0].0.iter().enumerate() {
            let shown = reduction.place(cell).iter().map(|&own| image.0[usize::from(own)]);
            pending.push((cell, value, shown.collect_vec()));
        }
        while let Some((cell, value, shown)) = pending.pop() {
            match faces.insert((cell, value), shown.clone()) {
                Some(known) if known == shown => continue,
                Some(_) => return Err("it tells pieces apart that look alike in this puzzle"),
                None => {}
            }
            for (reduced, action) in reduction.rules.actions.iter().zip(target.distinct_actions()) {
                let Some(step) = reduced.steps().iter().find(|own| usize::from(own.from) == cell)
                else {
                    continue;
                };
                let moved = reduction.place(step.to.into()).iter().map(|&to| {
                    let arrival = action.arrival(to);
                    let from = reduction.place(cell).iter().position(|&own| own == arrival.from);
                    rules.values.twisted(shown[from.expect("a piece moves whole")], arrival.twist)
                });
                let value = reduction.rules.values.twisted(value, step.twist);
                pending.push((step.to.into(), value, moved.collect()));
            }
        }
        Ok(Self { rules: rules.clone(), template: image.clone(), faces })
    }

    fn checked(self, target: Target<'_>) -> Result<Self, &'static str> {
        let has_steps = |action: &Action| self.cases(action).next().is_some();
        if 2 * target.distinct_actions().filter(|&own| has_steps(own)).count()
            < target.reduction.origins.len()
        {
            return Err(OTHER_PUZZLE);
        }
        for goal in target.reduction.rules.goals.iter() {
            let image = self.image(target.reduction, goal);
            let image =
                image.ok_or("the goals have a piece in cells between which no move leads")?;
            if !self.rules.is_goal(&image.0) {
                return Err("it was built for other goals");
            }
        }
        if !Self::can_be_added(target, &[&self]) {
            return Err("it lacks some of this puzzle's moves, or charges more for them");
        }
        if !self.allows_as_much(target) {
            return Err("it forbids states that this puzzle allows");
        }
        Ok(self)
    }

    /// The image of a state, or `None` if the state has a piece where no goal could send it.
    pub(super) fn image(&self, reduction: &Reduction, state: &ReducedState) -> Option<State> {
        let mut image = self.template.clone();
        for (cell, &value) in state.0.iter().enumerate() {
            for (&own, &face) in reduction.place(cell).iter().zip(self.faces.get(&(cell, value))?) {
                image.0[usize::from(own)] = face;
            }
        }
        Some(image)
    }

    /// The table's actions that move the pieces as `action` does.
    fn cases<'a>(&'a self, action: &'a Action) -> impl Iterator<Item = &'a Action> {
        self.rules.actions.iter().filter(|own| own.steps() == action.steps())
    }

    /// Whether each restriction of the table stands for just one restriction, which the puzzle has too.
    fn allows_as_much(&self, target: Target<'_>) -> bool {
        let own = restrictions(&target.definition.rules);
        restrictions(&self.rules).iter().all(|facts| {
            let originals = facts.iter().map(|&(cell, value)| {
                let contents = contents(target, &[self], cell).into_iter();
                let alike = contents.filter(|(_, images)| images[0] == value).map(|(own, _)| own);
                Some((cell, alike.unique().exactly_one().ok()?))
            });
            originals.collect::<Option<Facts>>().is_some_and(|facts| own.contains(&facts))
        })
    }

    /// Whether each table has each move of the puzzle, and all together charge no more for it.
    pub(super) fn can_be_added(target: Target<'_>, tables: &[&Self]) -> bool {
        let rules = &target.definition.rules;
        let is_unique = rules
            .values
            .unique_pieces(&[target.reduction.restore(&target.reduction.rules.goals[0])]);
        let has_one_inventory = target.definition.has_one_inventory();
        target.distinct_actions().all(|action| {
            // A unique piece that the action needs in one cell, such as a blank, is in no other.
            let is_elsewhere = |cell: Cell, value: Value| {
                let mut needed = action.conditions().iter().filter(|rule| rule.holds);
                has_one_inventory
                    && is_unique[usize::from(value)]
                    && needed.any(|rule| rule.value == value && rule.cell != cell)
            };
            let choices = |cell: Cell| {
                let mut contents = contents(target, tables, cell);
                contents.retain(|&(own, _)| action.permits(cell, own) && !is_elsewhere(cell, own));
                contents.into_iter().map(|(_, images)| images).unique().collect_vec()
            };
            let cases = tables.iter().map(|table| table.cases(action).collect()).collect_vec();
            is_covered(&cases, action.cost().into(), &mut Vec::new(), &choices)
        })
    }
}

/// Each set of facts that no state may have.
fn restrictions(rules: &Rules) -> Vec<Facts> {
    let illegal = rules.illegal.iter().map(|&fact| Facts::from_iter([fact]));
    let forbidden = rules.forbidden.iter().map(|state| (0..).zip(state.0.clone()).collect());
    illegal.chain(forbidden).chain(rules.barred.iter().cloned()).collect()
}

/// Each value that one of the definition's cells can hold, with its image in each of the tables.
fn contents(target: Target<'_>, tables: &[&Projection], cell: Cell) -> Vec<(Value, Vec<Value>)> {
    let reduction = target.reduction;
    let Some((reduced, position)) = target.seat(cell) else {
        let own = reduction.restore(&reduction.rules.goals[0]).0[usize::from(cell)];
        return vec![(
            own,
            tables.iter().map(|table| table.template.0[usize::from(cell)]).collect(),
        )];
    };
    let contents = reduction.orbit_of(reduced).values.clone().filter_map(|value| {
        let images = tables.iter().map(|table| Some(table.faces.get(&(reduced, value))?[position]));
        Some((reduction.faces(value)[position], images.collect::<Option<_>>()?))
    });
    contents.collect()
}

/// Whether each table has one of its `cases` open whatever the cells hold, for at most `cost` in all.
/// The cases agree with the `decided` cells, and `choices` lists what a cell may show in each table.
fn is_covered(
    cases: &[Vec<&Action>],
    cost: u64,
    decided: &mut Vec<Cell>,
    choices: &dyn Fn(Cell) -> Vec<Vec<Value>>,
) -> bool {
    let cheapest = cases.iter().map(|own| own.iter().map(|case| u64::from(case.cost())).min());
    if cheapest.sum::<Option<u64>>().is_none_or(|least| least > cost) {
        return false;
    }
    let mut named = cases.iter().flatten().flat_map(|case| case.conditions()).map(|rule| rule.cell);
    let Some(cell) = named.find(|cell| !decided.contains(cell)) else { return true };
    decided.push(cell);
    let splits = choices(cell).into_iter().map(|images| {
        let open = cases.iter().zip(images).map(|(own, image)| {
            own.iter().copied().filter(|case| case.permits(cell, image)).collect_vec()
        });
        open.collect_vec()
    });
    let is_covered = splits.unique().all(|open| is_covered(&open, cost, decided, choices));
    decided.pop();
    is_covered
}
