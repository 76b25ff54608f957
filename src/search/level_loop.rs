//! The level loop, which every engine runs under.

use super::journal::Journal;
use super::options::{Event, Search};
use crate::support::error::Result;

/// An engine: it holds the levels so far, and makes the next.
pub(crate) trait Expand {
    /// Finds the states at `distance`, the goals for 0, and returns their number.
    ///
    /// If there are none, the last level stays as it was.
    fn expand(&mut self, distance: u32) -> Result<u64>;

    /// About how many bytes the next checkpoint must write.
    fn unsaved_bytes(&self) -> u64 {
        0
    }

    /// Writes what is unsaved to the journal's data, and returns what it takes to find it again.
    fn save(&mut self, _journal: &Journal) -> Result<Vec<u64>> {
        Ok(Vec::new())
    }

    /// The last checkpoint is safe on every rank, so the data of the one before may go.
    fn saved(&mut self) {}

    /// Takes up the state that `save` described, when the levels had these counts.
    fn restore(&mut self, _journal: &Journal, _counts: &[u64], _record: &[u64]) -> Result<()> {
        Ok(())
    }
}

/// Appends the size of each level to `counts`, until one is empty or the settings say stop.
pub(crate) fn run_levels(
    engine: &mut impl Expand,
    search: &Search,
    journal: Option<&Journal>,
    counts: &mut Vec<u64>,
) -> Result<()> {
    if let Some(journal) = journal
        && let Some(saved) =
            journal.resume(|counts, record| engine.restore(journal, counts, record))?
    {
        *counts = saved;
        search.tell(Event::Note(&format!("resuming after level {}", counts.len() - 1)));
        search.tell(Event::Advanced(counts.iter().sum()));
    }
    for distance in counts.len() as u32..=search.max_distance.unwrap_or(u32::MAX) {
        let count = engine.expand(distance)?;
        if count == 0 {
            break;
        }
        counts.push(count);
        if let Some(journal) = journal.filter(|journal| journal.is_due(engine.unsaved_bytes())) {
            journal.checkpoint(counts, engine.unsaved_bytes(), || engine.save(journal))?;
            engine.saved();
        }
        search.tell(Event::Level { distance, count });
    }
    Ok(())
}
