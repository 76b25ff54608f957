//! Checkpoints of the planes. They are the same in memory and on disk, so either resumes the other.
//!
//! A checkpoint's *record* starts with the number of planes. Then come three words for each block,
//! with its frontier lines and its number of states, and last the directory of slots. If the two
//! planes have blocks of their own, the second plane's number is in the high half of the third word.

use super::level_planes::LevelPlanes;
use crate::support::error::Result;
use crate::support::shortage::Shortage;

const WORDS_PER_BLOCK: usize = 3;

impl LevelPlanes {
    /// The memory for each block while a checkpoint is written or read: its record, and a copy.
    pub(crate) const CHECKPOINT_BYTES_PER_BLOCK: u64 = 2 * 8 * WORDS_PER_BLOCK as u64;

    /// About how many bytes the next checkpoint must write.
    pub(crate) fn unsaved_bytes(&self) -> u64 {
        self.planes.changed_bytes() + 8 * (WORDS_PER_BLOCK * self.lines.len()) as u64
    }

    /// Writes what has changed, and returns the record.
    pub(crate) fn save(&self) -> Result<Vec<u64>> {
        self.planes.store_changes()?;
        let mut record = vec![self.count() as u64];
        let (first, second) = self.found.split_at(self.sides[0].end);
        for (block, &lines) in self.lines.iter().enumerate() {
            let [low, high] =
                [first, second].map(|side| side.get(block).map_or(0, |&own| own.into()));
            record.extend([lines as u64, (lines >> 64) as u64, low | high << 32]);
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
        let blocks = blocks.as_chunks::<WORDS_PER_BLOCK>().0;
        for (lines, &[low, high, _]) in self.lines.iter_mut().zip(blocks) {
            *lines = u128::from(high) << 64 | u128::from(low);
        }
        let (first, second) = self.found.split_at_mut(self.sides[0].end);
        for (side, shift) in [(first, 0), (second, 32)] {
            for (found, &[_, _, states]) in side.iter_mut().zip(blocks) {
                *found = (states >> shift) as u32;
            }
        }
        self.planes.slots().restore(directory);
        self.planes.load_all()
    }
}
