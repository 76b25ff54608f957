//! The level loop, which every engine runs under.

use super::context::Context;
use super::events::Event;
use crate::engine::{Expand, Expanded, Monitor, NextLevel, Resume};
use crate::storage::CheckpointStore;
use crate::support::error::Result;

/// What the loop has found.
pub(crate) struct LevelCounts {
    /// The size of each level.
    pub(crate) counts: Vec<u64>,
    /// Whether it ended because the next level did not fit.
    pub(crate) out_of_memory: bool,
}

/// Makes levels until one is empty or does not fit, or the options say stop.
pub(crate) fn run_levels(engine: &mut impl Expand, context: &Context) -> Result<LevelCounts> {
    run_levels_after(Vec::new(), engine, context, |_, _| Ok(()))
}

/// The same from the newest checkpoint in the store, if there is a store, saving new ones.
pub(super) fn run_saved_levels(
    engine: &mut impl Resume,
    store: Option<&CheckpointStore>,
    context: &Context,
) -> Result<LevelCounts> {
    let Some(store) = store else { return run_levels(engine, context) };
    let counts =
        store.resume(|counts, record| engine.restore(store, counts.len() as u32 - 1, record))?;
    if !counts.is_empty() {
        context.emit(Event::Note(&format!("resuming after level {}", counts.len() - 1)));
        context.emit(Event::Resumed { counts: &counts });
        context.advance(counts.iter().sum());
    }
    run_levels_after(counts, engine, context, |engine, counts| {
        if store.save_if_due(counts, engine.unsaved_bytes(), || engine.save(store))? {
            engine.mark_saved();
            context.emit(Event::Saved { distance: counts.len() as u32 - 1 });
        }
        Ok(())
    })
}

/// Goes on from levels of these sizes, and calls `after_level` with the sizes so far.
fn run_levels_after<E: Expand>(
    mut counts: Vec<u64>,
    engine: &mut E,
    context: &Context,
    mut after_level: impl FnMut(&mut E, &[u64]) -> Result<()>,
) -> Result<LevelCounts> {
    let mut found = counts.iter().sum();
    for distance in counts.len() as u32..=context.options.max_distance.unwrap_or(u32::MAX) {
        context.check_cancelled()?;
        let frontier = counts.last().copied().unwrap_or(0);
        let count = match engine.expand(NextLevel { distance, frontier, found }, context)? {
            Expanded::States(0) => break,
            Expanded::States(count) => count,
            Expanded::NoRoom => return Ok(LevelCounts { counts, out_of_memory: true }),
        };
        counts.push(count);
        found += count;
        after_level(engine, &counts)?;
        context.emit(Event::Level { distance, count });
    }
    Ok(LevelCounts { counts, out_of_memory: false })
}
