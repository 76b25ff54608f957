//! A rule that tests some cells of a vector, and writes some.
//!
//! Rules speak of a cell's *index*: the place of its value among the values that it can hold.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use crate::definition::costs::Cost;

/// What a cell must hold before the move.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::definition) enum Test {
    Index(u16),
    /// The index that this other cell holds.
    SameAs(usize),
}

/// What a cell holds after the move.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::definition) enum Write {
    Index(u16),
    /// The index that this other cell held before the move.
    CopyOf(usize),
    /// Each index in turn, so the rule has several results. Cells that name the same *leading* cell
    /// get the same index.
    AnyWith(usize),
    /// The sum of these cells' indices, each times its factor, modulo the number of indices.
    Sum(Vec<(usize, u16)>),
}

/// Both lists are in the order of the cells, and leave out the cells that need no test or keep their
/// values. So rewrites that are written alike are equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::definition) struct Rewrite {
    pub(in crate::definition) tests: Vec<(usize, Test)>,
    pub(in crate::definition) writes: Vec<(usize, Write)>,
}

impl Rewrite {
    /// The number of results where the tests pass. `size_of` gives a cell's number of indices.
    pub(in crate::definition) fn results(&self, size_of: impl Fn(usize) -> usize) -> usize {
        let leading = self.writes.iter().filter(|(cell, write)| *write == Write::AnyWith(*cell));
        leading.fold(1, |results, &(cell, _)| results.saturating_mul(size_of(cell)))
    }
}

/// Stored files hold a hash of this text, so it must not change.
impl Display for Rewrite {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (cell, test) in &self.tests {
            match test {
                Test::Index(index) => write!(f, "c{cell}={index} ")?,
                Test::SameAs(other) => write!(f, "c{cell}=c{other} ")?,
            }
        }
        for (cell, write) in &self.writes {
            let result = match write {
                Write::Index(index) => index.to_string(),
                Write::CopyOf(other) => format!("c{other}"),
                Write::AnyWith(leading) => format!("any{leading}"),
                Write::Sum(terms) => terms.iter().map(|(own, by)| format!("{by}c{own}")).join("+"),
            };
            write!(f, "c{cell}:={result} ")?;
        }
        Ok(())
    }
}

/// A named rewrite. Each of its results is one move.
#[derive(Clone, Debug)]
pub(in crate::definition) struct VectorRule {
    pub(in crate::definition) name: String,
    pub(in crate::definition) cost: Cost,
    pub(in crate::definition) forward: Rewrite,
    /// The rewrite whose results are exactly the predecessors by `forward`.
    pub(in crate::definition) backward: Rewrite,
    /// The name of the rule that this rule was added to undo. The user's choices of moves and costs
    /// for that rule hold for this one too.
    pub(in crate::definition) inverse_of: Option<String>,
}
