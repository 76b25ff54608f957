//! Checkpoints of the planes. They are the same in memory and on disk, so either resumes the other.
//!
//! A checkpoint's *record* starts with the number of planes. Then come three words for each block,
//! with its frontier lines and its number of states, and last the directory of slots.

use itertools::izip;

use super::level_planes::LevelPlanes;
use crate::support::error::Result;
use crate::support::shortage::Shortage;

const WORDS_PER_BLOCK: usize = 3;

impl LevelPlanes {
    /// About how many bytes the next checkpoint must write.
    pub(crate) fn unsaved_bytes(&self) -> u64 {
        self.planes.changed_bytes() + 8 * (WORDS_PER_BLOCK * self.lines.len()) as u64
    }

    /// Writes what has changed, and returns the record.
    pub(crate) fn save(&self) -> Result<Vec<u64>> {
        self.planes.store_changes()?;
        let mut record = vec![self.count() as u64];
        for (&lines, &found) in self.lines.iter().zip(&self.found) {
            record.extend([lines as u64, (lines >> 64) as u64, found.into()]);
        }
        record.extend(self.planes.slots().directory_words());
        Ok(record)
    }

    /// Tells the planes that the last checkpoint is safe on every process.
    pub(crate) fn mark_saved(&mut self) {
        self.planes.mark_saved();
    }

    /// Restores the planes from a record saved after level `distance`. `limit` is the memory limit.
    pub(crate) fn restore(&mut self, distance: u32, record: &[u64], limit: u64) -> Result<()> {
        let Some(([count, blocks @ ..], directory)) =
            record.split_at_checked(1 + WORDS_PER_BLOCK * self.lines.len())
        else {
            return Err(self.planes.slots().store.damaged("has another layout"));
        };
        if !self.make_room_for(distance)? {
            return Err(Shortage::out_of_memory(limit, "while resuming").into());
        }
        self.planes.grow_to(*count as usize)?;
        self.distance = distance;
        for (lines, found, &[low, high, states]) in
            izip!(&mut self.lines, &mut self.found, blocks.as_chunks::<WORDS_PER_BLOCK>().0)
        {
            *lines = u128::from(high) << 64 | u128::from(low);
            *found = states as u32;
        }
        self.planes.slots().restore(directory);
        self.planes.load_all()
    }
}
