//! A log of a job's finished levels, to show if the job is stopped.

use std::fmt::{self, Display, Formatter};
use std::sync::Mutex;

use super::subject::LINE;
use super::terminal::Histogram;
use crate::search::Event;
use crate::support::level_sizes::LevelSizes;
use crate::support::phrases::excerpt;
use crate::support::sync::locked;

/// Remembers the levels of a job's latest search, from the job's [`Event`]s. The log displays as a
/// table of the levels, or as nothing before the first level. While a single instance is being solved,
/// it displays as the lower bound that has been proven.
///
/// ```
/// use antipodes::{Definition, LevelLog, Search};
///
/// static LOG: LevelLog = LevelLog::new();
/// Search::new().on_progress(|event| LOG.record(event)).run(&Definition::open("pancake:4")?)?;
/// assert_eq!(LOG.counts(), [1, 3, 6, 11, 3]);
/// # Ok::<(), antipodes::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct LevelLog(Mutex<Levels>);

#[derive(Debug, Default)]
struct Levels {
    subject: String,
    counts: LevelSizes,
    saved: Option<u32>,
    lower_bound: Option<u32>,
}

impl LevelLog {
    /// Creates an empty log.
    pub const fn new() -> Self {
        Self(Mutex::new(Levels {
            subject: String::new(),
            counts: LevelSizes::new(),
            saved: None,
            lower_bound: None,
        }))
    }

    /// Takes note of an event.
    pub fn record(&self, event: Event<'_>) {
        match event {
            Event::Search { of } => {
                let mut levels = locked(&self.0);
                let (subject, lower_bound) = (excerpt(of, LINE), levels.lower_bound);
                *levels = Levels { subject, lower_bound, ..Levels::default() };
            }
            Event::Resumed { counts } => {
                let mut levels = locked(&self.0);
                levels.counts = counts.iter().copied().collect();
                levels.saved = Some(counts.len() as u32 - 1);
            }
            Event::Level { distance, count } => {
                // A search that starts again with another engine reports its levels again.
                let counts = &mut locked(&self.0).counts;
                counts.resize(distance);
                counts.push_at(distance, count);
            }
            Event::Saved { distance } => locked(&self.0).saved = Some(distance),
            Event::LowerBound(bound) => {
                let known = &mut locked(&self.0).lower_bound;
                *known = bound.and(bound.max(*known));
            }
            Event::Note(_) | Event::Started { .. } | Event::Advanced(_) | Event::Finished => {}
        }
    }

    /// The number of states at each distance that is finished.
    pub fn counts(&self) -> Vec<u64> {
        locked(&self.0).counts.list().to_vec()
    }

    /// The distance that the search would resume from, if it has a checkpoint.
    pub fn saved(&self) -> Option<u32> {
        locked(&self.0).saved
    }
}

impl Display for LevelLog {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Levels { subject, counts, lower_bound, .. } = &*locked(&self.0);
        if let Some(ruled_out) = lower_bound.and_then(|bound| bound.checked_sub(1)) {
            writeln!(f, "The distance of the current instance is more than {ruled_out}.")?;
        }
        let Some(last) = counts.len().checked_sub(1) else { return Ok(()) };
        writeln!(f, "The search of {subject} had finished level {last}:")?;
        Histogram { of: "distance", unit: "state", first: 0, counts: &counts.widened() }.fmt(f)
    }
}
