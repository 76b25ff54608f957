//! Levels as bit planes, a bit per rank in each: in memory or on disk, on one rank or many.
//!
//! Plane `d % 3` holds the states at distance `d`. A level is made by reading one plane anywhere
//! and writing the other two only where a thread owns them, so no word is read while it changes.
//! A new state is also set in the plane after its own. That *mark* tells the frontier from the
//! levels 3, 6, … before it, and is cleared when its cache line next gains states of its plane.
//!
//! Where remainders are not enough, further planes hold the binary digits of `d / 3`.

mod grow;
mod saving;
mod sharing;
mod slots;

use std::ops::Range;
use std::sync::{Arc, Mutex};

pub(super) use grow::{Feed, Frontier, Reached};
use slots::Slots;

use super::journal::Journal;
use super::options::Search;
use crate::support::cpu::ones;
use crate::support::error::Result;
use crate::support::memory::Buffer;

/// The words of a cache line.
pub(super) const LINE: usize = 8;
/// The most words of a block: its lines fit a `u128`.
pub(super) const BLOCK: usize = 128 * LINE;
/// The most words of a segment.
const SEGMENT: usize = 1 << 16;

/// Blocks are the unit of work; segments of blocks, of threads' tasks, disk and ownership.
#[derive(Clone, Copy)]
pub(crate) struct Geometry {
    pub(super) blocks: usize,
    /// The words of a block.
    pub(super) words: usize,
    /// The most states of a block.
    states: u32,
    /// The blocks of a segment.
    segment: usize,
}

impl Geometry {
    pub(super) fn new(blocks: usize, words: usize, states: usize) -> Self {
        Self {
            blocks,
            words,
            states: states as u32,
            segment: (blocks / 64).clamp(1, SEGMENT / words),
        }
    }

    /// Blocks of consecutive ranks.
    pub(super) fn of_ranks(ranks: u64) -> Self {
        let words = (ranks.div_ceil(64 * 64) as usize).next_power_of_two().clamp(LINE, BLOCK);
        Self::new(ranks.div_ceil(64 * words as u64).max(1) as usize, words, 64 * words)
    }

    pub(crate) fn segments(&self) -> usize {
        self.blocks.div_ceil(self.segment)
    }

    pub(super) fn blocks_of(&self, segments: Range<usize>) -> Range<usize> {
        (segments.start * self.segment).min(self.blocks)
            ..(segments.end * self.segment).min(self.blocks)
    }

    pub(crate) fn words_of(&self, segments: Range<usize>) -> Range<usize> {
        let blocks = self.blocks_of(segments);
        blocks.start * self.words..blocks.end * self.words
    }

    pub(super) fn segment_words(&self) -> usize {
        self.segment * self.words
    }

    /// The segments that `rank` of `ranks` owns.
    fn share(&self, rank: usize, ranks: usize) -> Range<usize> {
        self.segments() * rank / ranks..self.segments() * (rank + 1) / ranks
    }
}

/// Where the planes are kept.
#[derive(Clone, Copy, Debug)]
pub(super) struct Housing {
    pub(super) on_disk: bool,
    /// Bytes for the part of the frontier that is fetched from disk or from other ranks.
    pub(super) staging: u64,
    /// The most bytes that planes in memory may come to.
    pub(super) room: u64,
    pub(super) whole_distances: bool,
}

pub(crate) struct Planes {
    pub(crate) geometry: Geometry,
    housing: Housing,
    search: Search,
    /// The segments that this rank keeps.
    owned: Range<usize>,
    /// How many planes there are.
    count: usize,
    /// The owned part of each plane, unless they are on disk.
    resident: Vec<Buffer>,
    /// For each segment, a bit for each plane that has changed since the last checkpoint.
    changed: Vec<u64>,
    slots: Option<Slots>,
    staging: Option<Buffer>,
    /// The distance of the frontier.
    distance: u32,
    /// For each block, the lines that hold frontier states; and the same for the level in the
    /// making.
    lines: Vec<u128>,
    next_lines: Vec<u128>,
    /// The number of states found in each block.
    found: Vec<u32>,
    /// The states of the level in the making that this rank has found.
    gained: u64,
    /// Ranks that may not be entered, sorted.
    forbidden: Vec<u64>,
    /// Held while another rank is being asked for words.
    asking: Mutex<()>,
    /// Whether the other ranks are waiting to be asked.
    served: bool,
}

impl Planes {
    /// What is kept for each block beside its bits.
    pub(super) const BYTES_PER_BLOCK: u64 = 36;

    pub(super) fn new(
        geometry: Geometry,
        housing: Housing,
        mut forbidden: Vec<u64>,
        search: &Search,
        journal: Option<Arc<Journal>>,
    ) -> Result<Self> {
        forbidden.sort_unstable();
        let (rank, ranks) =
            search.peers.as_ref().map_or((0, 1), |peers| (peers.rank(), peers.size()));
        let mut planes = Self {
            geometry,
            housing,
            search: search.clone(),
            owned: geometry.share(rank, ranks),
            count: 0,
            resident: Vec::new(),
            changed: vec![0; geometry.segments()],
            slots: journal.map(|journal| Slots::new(journal, geometry)),
            staging: None,
            distance: 0,
            lines: vec![0; geometry.blocks],
            next_lines: vec![0; geometry.blocks],
            found: vec![0; geometry.blocks],
            gained: 0,
            forbidden,
            asking: Mutex::new(()),
            served: false,
        };
        planes.add_planes(3)?;
        Ok(planes)
    }

    pub(crate) fn has_whole_distances(&self) -> bool {
        self.housing.whole_distances
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// The words of one plane.
    pub(crate) fn words(&self) -> usize {
        self.geometry.blocks * self.geometry.words
    }

    /// The plane that holds the frontier and nothing farther, if all of it is in memory.
    pub(super) fn current(&self) -> Option<&[u64]> {
        self.in_memory(self.distance as usize % 3, 0..self.words())
    }

    #[inline]
    fn in_memory(&self, plane: usize, words: Range<usize>) -> Option<&[u64]> {
        let first = self.owned.start * self.geometry.segment_words();
        self.resident.get(plane)?.get(words.start.checked_sub(first)?..words.end - first)
    }

    /// Copies words of a plane, from wherever they are.
    pub(crate) fn read(&self, plane: usize, mut start: usize, mut out: &mut [u64]) -> Result<()> {
        let size = self.geometry.segment_words();
        while !out.is_empty() {
            let (segment, offset) = (start / size, start % size);
            let (part, rest) = out.split_at_mut(out.len().min(size - offset));
            match (self.in_memory(plane, start..start + part.len()), &self.slots) {
                (Some(words), _) => part.copy_from_slice(words),
                (None, Some(slots)) if self.owned.contains(&segment) => {
                    slots.read(plane, segment, offset, part)?
                }
                (None, _) => self.ask(segment, plane, start, part),
            }
            (start, out) = (start + part.len(), rest);
        }
        Ok(())
    }

    /// Words of a plane: in place if they are in memory, and else copied to `scratch`.
    fn view<'a>(
        &'a self,
        plane: usize,
        words: Range<usize>,
        scratch: &'a mut Vec<u64>,
    ) -> Result<&'a [u64]> {
        if let Some(words) = self.in_memory(plane, words.clone()) {
            return Ok(words);
        }
        scratch.resize(words.len(), 0);
        self.read(plane, words.start, scratch).map(|()| &scratch[..])
    }

    /// Sets the bit of every state found so far in a segment.
    pub(super) fn seen(&self, segment: usize, out: &mut [u64]) -> Result<()> {
        out.fill(0);
        let mut scratch = Vec::new();
        for plane in 0..3 {
            let words =
                self.view(plane, self.geometry.words_of(segment..segment + 1), &mut scratch)?;
            out.iter_mut().zip(words).for_each(|(seen, word)| *seen |= word);
        }
        Ok(())
    }

    /// The distance of a rank, or its remainder.
    pub(super) fn mark(&self, rank: u64) -> Result<Option<u32>> {
        let (word, mut copy) = ((rank / 64) as usize, [0]);
        let mut bits = 0;
        for plane in 0..self.count {
            match self.in_memory(plane, word..word + 1) {
                Some(words) => copy[0] = words[0],
                None => self.read(plane, word, &mut copy)?,
            }
            bits |= (copy[0] >> (rank % 64) & 1) << plane;
        }
        let (low, high) = decode([bits & 1, bits >> 1 & 1, bits >> 2 & 1]);
        Ok((low | high << 1).checked_sub(1).map(|remainder| (remainder + 3 * (bits >> 3)) as u32))
    }

    /// Visits the ranks of the frontier in a segment, a few hundred at a time, in order.
    pub(crate) fn frontier(&self, segment: usize, mut visit: impl FnMut(&[u64])) -> Result<()> {
        let blocks = self.geometry.blocks_of(segment..segment + 1);
        if self.lines[blocks.clone()].iter().all(|&lines| lines == 0) {
            return Ok(());
        }
        let (range, plane) =
            (self.geometry.words_of(segment..segment + 1), self.distance as usize % 3);
        let (mut first, mut second, mut ranks) = (Vec::new(), Vec::new(), Vec::new());
        let own = self.view(plane, range.clone(), &mut first)?;
        let marks = self.view((plane + 1) % 3, range.clone(), &mut second)?;
        for (start, &lines) in (0..).step_by(self.geometry.words).zip(&self.lines[blocks]) {
            for line in ones(lines) {
                for word in start + line * LINE..start + self.geometry.words.min((line + 1) * LINE)
                {
                    let base = 64 * (range.start + word) as u64;
                    ranks.extend(ones(own[word] & marks[word]).map(|bit| base + bit as u64));
                }
                if ranks.len() >= 256 {
                    visit(&ranks);
                    ranks.clear();
                }
            }
        }
        visit(&ranks);
        Ok(())
    }
}

/// The low and high bits of 1 + the remainder, or of 0 for an unseen state, bit by bit.
pub(crate) fn decode([zero, one, two]: [u64; 3]) -> (u64, u64) {
    let (is_zero, is_one, is_two) = (zero & !two, one & !zero, two & !one);
    (is_zero | is_two, is_one | is_two)
}
