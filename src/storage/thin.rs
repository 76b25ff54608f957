//! Adding a level of few states to the planes, a rank at a time.
//!
//! It leaves the planes just as a level step would, so either can make the next level.

use super::geometry::LINE_WORDS;
use super::level_planes::{LevelPlanes, PlaneRoles};

impl LevelPlanes {
    /// Whether this process has all planes in its memory, as the methods below need.
    pub(crate) fn are_at_hand(&self) -> bool {
        self.processes.count() == 1 && !self.planes.placement.on_disk
    }

    /// Adds the ranks that no plane has to the level in the making, and keeps only those.
    pub(crate) fn add_ranks(&mut self, roles: &PlaneRoles, ranks: &mut Vec<u64>) {
        let geometry = self.geometry();
        let (planes, changed) = self.planes.whole_mut();
        let [previous, own, following] = planes
            .get_disjoint_mut([roles.source, roles.written[0], roles.written[1]])
            .expect("a plane has one role")
            .map(|plane| &mut plane[..]);
        let written: u64 = roles.written.iter().map(|plane| 1 << plane).sum();
        ranks.retain(|&rank| {
            let word = (rank / 64) as usize;
            let bit = 1 << (rank % 64);
            if (previous[word] | own[word] | following[word]) & bit != 0 {
                return false;
            }
            let block = word / geometry.block_words;
            let first = block * geometry.block_words;
            let line = (word - first) / LINE_WORDS;
            if self.next_lines[block] >> line & 1 == 0 {
                // The line's earlier states of this plane leave the frontier.
                let end = geometry.block_words.min((line + 1) * LINE_WORDS);
                for other in first + line * LINE_WORDS..first + end {
                    following[other] &= !own[other];
                }
                self.next_lines[block] |= 1 << line;
                changed[block / geometry.segment_blocks] |= written;
            }
            own[word] |= bit;
            following[word] |= bit;
            self.found[block] += 1;
            true
        });
        for &digit in &roles.written[2..] {
            for &rank in ranks.iter() {
                planes[digit][(rank / 64) as usize] |= 1 << (rank % 64);
            }
        }
    }

    /// Ends the level at `distance`, which has states, and follows one of just these ranks.
    pub(crate) fn finish_thin_level(&mut self, distance: u32, frontier: &[u64]) {
        self.distance = distance;
        std::mem::swap(&mut self.lines, &mut self.next_lines);
        if frontier.len() > self.lines.len() {
            return self.next_lines.fill(0);
        }
        let block_bits = 64 * self.geometry().block_words as u64;
        for &rank in frontier {
            self.next_lines[(rank / block_bits) as usize] = 0;
        }
    }
}
