//! What the terms of a PSVN rule or goal mean.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::definition::vectors::{Rewrite, Test, Write};
use crate::definition::{Notation, Pattern};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Term {
    /// A `-`: any value on the left, and the same value on the right.
    Open,
    /// The value that has this place in the cell's domain.
    Index(u16),
    /// A variable, with the number of its domain. One name in two domains is two variables.
    Variable(usize, String),
    /// Any value on the right, whatever the other cells get. No file has this term.
    Forgotten,
}

/// The rewrite of a rule that has these two sides.
pub(super) fn rewrite(left: &[Term], right: &[Term]) -> Rewrite {
    let mut rewrite = Rewrite::default();
    // The first cell on the left that has each variable.
    let mut bound = FxHashMap::default();
    for (cell, term) in left.iter().enumerate() {
        match term {
            Term::Index(index) => rewrite.tests.push((cell, Test::Index(*index))),
            Term::Variable(..) => {
                let first = *bound.entry(term).or_insert(cell);
                rewrite.tests.extend((first != cell).then_some((cell, Test::SameAs(first))));
            }
            Term::Open | Term::Forgotten => {}
        }
    }
    let mut unbound = FxHashMap::default();
    for (cell, term) in right.iter().enumerate().filter(|&(cell, term)| *term != left[cell]) {
        let write = match (term, bound.get(term)) {
            (Term::Open, _) => continue,
            (Term::Index(index), _) => Write::Index(*index),
            (Term::Forgotten, _) => Write::AnyWith(cell),
            (Term::Variable(..), Some(&source)) => Write::CopyOf(source),
            (Term::Variable(..), None) => Write::AnyWith(*unbound.entry(term).or_insert(cell)),
        };
        rewrite.writes.push((cell, write));
    }
    rewrite
}

/// The rewrite that gives the predecessors by a rule that has these two sides.
pub(super) fn backward(left: &[Term], right: &[Term]) -> Rewrite {
    let cells = left.iter().zip(right).map(|(before, after)| match (before, after) {
        (_, Term::Open) => (before.clone(), Term::Open),
        (Term::Open, _) => (after.clone(), Term::Forgotten),
        _ => (after.clone(), before.clone()),
    });
    let (after, before): (Vec<Term>, Vec<Term>) = cells.unzip();
    rewrite(&after, &before)
}

/// The patterns that a goal stands for: one for each value of each variable that it repeats. Returns
/// `None` if they are more than `most`.
pub(super) fn patterns(goal: &[Term], notation: &Notation, most: usize) -> Option<Vec<Pattern>> {
    let repeated = goal.iter().filter(|term| matches!(term, Term::Variable(..))).duplicates();
    let repeated = repeated.collect_vec();
    let choices = repeated.iter().map(|&variable| {
        let cell = goal.iter().position(|term| term == variable).expect("the goal has it");
        0..notation.values_of(cell).len() as u16
    });
    let patterns = choices.multi_cartesian_product().take(most + 1).map(|chosen| {
        let values = goal.iter().enumerate().map(|(cell, term)| {
            let index = match term {
                Term::Index(index) => *index,
                _ => chosen[repeated.iter().position(|&variable| variable == term)?],
            };
            Some(notation.values_of(cell).start + index)
        });
        values.collect()
    });
    Some(patterns.collect_vec()).filter(|patterns| patterns.len() <= most)
}
