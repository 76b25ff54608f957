//! Checkpoints of the planes. They are the same in memory and on disk, so either resumes the other.
//!
//! A record is the number of planes, each block's frontier lines and count, and the slots.

use itertools::{Itertools, izip};
use rayon::prelude::*;

use super::Planes;
use crate::search::journal::Journal;
use crate::support::cpu::ones;
use crate::support::error::Result;

impl Planes {
    pub(in crate::search) fn unsaved_bytes(&self) -> u64 {
        let segments: u64 = self.changed.iter().map(|planes| u64::from(planes.count_ones())).sum();
        8 * (segments * self.geometry.segment_words() as u64 + 3 * self.geometry.blocks as u64)
    }

    pub(in crate::search) fn save(&mut self) -> Result<Vec<u64>> {
        let Some(slots) = &self.slots else { return Ok(Vec::new()) };
        self.changed.par_iter().enumerate().try_for_each(|(segment, &planes)| {
            let words = self.geometry.words_of(segment..segment + 1);
            let resident = ones(planes)
                .filter_map(|plane| Some((plane, self.in_memory(plane, words.clone())?)));
            resident.into_iter().try_for_each(|(plane, words)| slots.store(plane, segment, words))
        })?;
        let blocks = self
            .lines
            .iter()
            .zip(&self.found)
            .flat_map(|(&lines, &found)| [lines as u64, (lines >> 64) as u64, found.into()]);
        Ok([self.count as u64].into_iter().chain(blocks).chain(slots.record()).collect())
    }

    pub(in crate::search) fn saved(&mut self) {
        self.changed.fill(0);
        self.slots.iter().for_each(|slots| slots.pin());
    }

    pub(in crate::search) fn restore(
        &mut self,
        journal: &Journal,
        counts: &[u64],
        record: &[u64],
    ) -> Result<()> {
        let parts = record.split_first().and_then(|(&count, rest)| {
            Some((count, rest.split_at_checked(3 * self.geometry.blocks)?))
        });
        let (count, (blocks, directory)) =
            parts.ok_or_else(|| journal.damaged("has another layout"))?;
        self.add_planes(count as usize)?;
        self.distance = counts.len() as u32 - 1;
        for (lines, found, &[low, high, count]) in
            izip!(&mut self.lines, &mut self.found, blocks.as_chunks().0)
        {
            (*lines, *found) = (u128::from(high) << 64 | u128::from(low), count as u32);
        }
        let Some(slots) = &self.slots else { return Ok(()) };
        slots.restore(directory);

        let (geometry, owned) = (self.geometry, self.owned.clone());
        if self.housing.on_disk {
            let all = (0..self.count).cartesian_product(owned).collect_vec();
            return all.into_par_iter().try_for_each_init(Vec::new, |scratch, (plane, segment)| {
                scratch.resize(geometry.words_of(segment..segment + 1).len(), 0);
                slots.load(plane, segment, scratch)
            });
        }
        self.resident.iter_mut().enumerate().try_for_each(|(plane, words)| {
            let segments = words.par_chunks_mut(geometry.segment_words()).zip(owned.clone());
            segments.try_for_each(|(words, segment)| slots.load(plane, segment, words))
        })
    }
}
