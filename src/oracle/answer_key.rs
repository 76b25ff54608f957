//! Solving any instance of a definition, with no more work than that takes.

use std::fmt;
use std::path::Path;

use super::case::Case;
use super::full_search::{SavedTable, full_oracle};
use super::interface::Oracle;
use crate::definition::{Definition, Move};
use crate::search::{Context, Search};
use crate::storage::Checkpoints;
use crate::support::error::{Error, Result};

/// The optimal solution of every instance of a definition, whatever its kind of question.
///
/// Unlike an [`Analysis`](crate::Analysis), an answer key counts nothing, so for the Magic Well it
/// takes one short search and no census. A [`Pathfinder`](crate::Pathfinder) searches only as far
/// as each instance needs.
///
/// ```
/// use antipodes::{AnswerKey, Case, Definition, Search};
///
/// let lock = Definition::open("lock")?;
/// let key = AnswerKey::new(&lock, &Search::new())?;
/// let case = Case::pair(lock.parse("1234")?, lock.parse("2144")?);
/// assert_eq!(key.distance(&case)?, Some(2));
/// # Ok::<(), antipodes::Error>(())
/// ```
pub struct AnswerKey(Box<dyn Oracle>);

impl AnswerKey {
    /// Searches the whole puzzle, whatever [`max_distance`](Search::max_distance) says. If the
    /// puzzle has a start, the key may instead search from each instance on demand.
    pub fn new(definition: &Definition, search: &Search) -> Result<Self> {
        full_oracle(definition, &Context::new(search).helper_with_checkpoints(None), None).map(Self)
    }

    /// Opens an answer key from a complete table of the definition's
    /// [`table_puzzle`](Definition::table_puzzle).
    pub fn open(definition: &Definition, search: &Search, table: impl AsRef<Path>) -> Result<Self> {
        let context = Context::new(search);
        let saved = SavedTable::open(definition, &context, table.as_ref())?;
        if !saved.table.is_complete() {
            return Err(Error::Input(format!(
                "{}: the table ends at a maximum distance, so it lacks some answers",
                table.as_ref().display()
            )));
        }
        full_oracle(definition, &context, Some(saved)).map(Self)
    }

    /// The fewest moves that solve the instance, or `None` if it is unsolvable.
    pub fn distance(&self, case: &Case) -> Result<Option<u32>> {
        self.0.distance(case)
    }

    /// The shortest solution that comes first alphabetically.
    pub fn solve(&self, case: &Case) -> Result<Option<Vec<Move>>> {
        self.0.solve(case)
    }

    /// The search's files in its work folder.
    pub fn checkpoints(&self) -> Checkpoints {
        self.0.checkpoints()
    }
}

impl fmt::Debug for AnswerKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AnswerKey").field(&self.0.puzzle().graph.title()).finish()
    }
}
