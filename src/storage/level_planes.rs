//! Levels as bit planes, in one of three [`Encoding`]s.
//!
//! # Distances
//!
//! Plane `d % 3` holds the states at distance `d`. A level is made by reading one plane anywhere
//! and writing the other two only where a thread owns them, so no word is read while it changes.
//!
//! A new state is also set in the plane after its own. This *frontier bit* tells the newest level
//! from the levels 3, 6, … before it. The bit is cleared when its *line* (cache line) next gains
//! states of the same plane. So a state has one bit, or two in a row of which its own is the first:
//!
//! | plane 0 | plane 1 | plane 2 | the state is |
//! | --- | --- | --- | --- |
//! | 0 | 0 | 0 | not found |
//! | 1 | either | 0 | at distance 0 mod 3 |
//! | 0 | 1 | either | at distance 1 mod 3 |
//! | either | 0 | 1 | at distance 2 mod 3 |
//!
//! With reversible moves, a neighbour's distance differs by at most 1, so distances mod 3 are
//! enough to walk to a goal. Otherwise the distances are kept *whole*: the *digit planes* 3, 4, …
//! hold the binary digits of `d / 3`.
//!
//! # Two bits or one bit
//!
//! Plane `d % 2` holds the states at distance `d`. A level is the predecessors of one plane that
//! neither plane has, and it is written to the other plane. Earlier states in the source plane do no
//! harm, because all their predecessors have been found. This is also right for one-way moves.
//!
//! If each block of the index has states of only one parity, each plane needs only the blocks of its
//! own parity. The planes then take one bit a state together.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::checkpoint::CheckpointStore;
use super::cluster::{Processes, Workers, serve_root, share_lines};
use super::geometry::{Geometry, LINE_WORDS, all_lines};
use super::planes::{PieceWriter, Placement, PlaneRoles, Planes};
use crate::index::Encoding;
use crate::support::cpu::ones;
use crate::support::error::Result;

/// The number of planes that hold the distance mod 3.
const PLANES_MOD_3: usize = 3;
/// The frontier's ranks are handed out about this many at a time.
const RANKS_AT_A_TIME: usize = 256;

/// One task clears the lines of this many blocks.
const BLOCKS_CLEARED_AT_ONCE: usize = 1 << 16;

/// The blocks of the index that the levels at even distances can have states in, and those of the
/// levels at odd distances. Both are all blocks, unless the encoding has one bit a state.
pub(crate) type Sides = [Range<usize>; 2];

/// What the planes of a search hold.
pub(crate) struct PlaneShape {
    pub(crate) geometry: Geometry,
    pub(crate) sides: Sides,
    pub(crate) encoding: Encoding,
    /// Whether distances are kept whole, if the encoding keeps any.
    pub(crate) whole_distances: bool,
}

/// What a level step may use while it writes some segments.
pub(crate) struct OpenSegments<'a> {
    /// The blocks that are in memory, and their words in the source plane.
    pub(crate) resident_blocks: Range<usize>,
    pub(crate) resident_source: &'a [u64],
    pub(crate) frontier_lines: &'a [u128],
    /// The pieces to write, which each have `piece_blocks` blocks.
    pub(crate) writers: Vec<PieceWriter<'a>>,
    pub(crate) piece_blocks: usize,
    /// For each opened block, the lines that the new level has gained, and the states found in all.
    pub(crate) next_lines: &'a mut [u128],
    pub(crate) found: &'a mut [u32],
}

pub(crate) struct LevelPlanes {
    /// On the root, after a shared search: the processes that hold the other shards. This field is
    /// dropped first, so that they are told before this process's own files are removed.
    workers: Option<Workers>,
    pub(super) planes: Planes,
    pub(super) processes: Processes,
    encoding: Encoding,
    whole_distances: bool,
    pub(super) sides: Sides,
    /// The distance of the frontier.
    pub(super) distance: u32,
    /// For each block, a bit for each of its lines that holds frontier states.
    pub(super) lines: Vec<u128>,
    /// For each block, a bit for each of its lines that holds states of the level being made.
    pub(super) next_lines: Vec<u128>,
    /// The number of states found in each block of the index, if this process owns the block.
    pub(super) found: Vec<u32>,
}

impl LevelPlanes {
    /// The bytes that are kept for each block beside its bits.
    pub(crate) const BYTES_PER_BLOCK: u64 = (2 * size_of::<u128>() + size_of::<u32>()) as u64;

    pub(crate) fn new(
        PlaneShape { geometry, sides, encoding, whole_distances }: PlaneShape,
        placement: Placement,
        processes: Processes,
        store: Option<Arc<CheckpointStore>>,
    ) -> Result<Self> {
        let owned = geometry.shard(processes.own(), processes.count());
        let mut planes = Planes::new(geometry, placement, owned, store);
        planes.grow_to(if encoding == Encoding::Distances { PLANES_MOD_3 } else { 2 })?;
        Ok(Self {
            workers: None,
            planes,
            processes,
            encoding,
            whole_distances: whole_distances && encoding == Encoding::Distances,
            distance: 0,
            lines: vec![0; geometry.blocks],
            next_lines: vec![0; geometry.blocks],
            found: vec![0; sides[1].end],
            sides,
        })
    }

    /// Maps the planes' memory in advance, for a search that will fill it.
    pub(crate) fn touch_all(&mut self) {
        self.planes.touch_all();
    }

    pub(crate) fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// The blocks of the index that the level at `distance` can have states in. The first of them is
    /// block 0 of that level's plane.
    pub(crate) fn side(&self, distance: u32) -> Range<usize> {
        self.sides[distance as usize % 2].clone()
    }

    pub(crate) fn geometry(&self) -> Geometry {
        self.planes.geometry
    }

    pub(crate) fn processes(&self) -> &Processes {
        &self.processes
    }

    pub(crate) fn has_whole_distances(&self) -> bool {
        self.whole_distances
    }

    /// How many planes there are.
    pub(crate) fn count(&self) -> usize {
        self.planes.count
    }

    /// The memory that the planes hold, with the data kept for each block.
    pub(crate) fn bytes(&self) -> u64 {
        self.planes.resident_bytes(self.count()) + self.lines.len() as u64 * Self::BYTES_PER_BLOCK
    }

    pub(crate) fn owned_segments(&self) -> Range<usize> {
        self.planes.owned.clone()
    }

    pub(crate) fn resident_blocks(&self) -> Range<usize> {
        self.planes.resident_blocks()
    }

    pub(crate) fn frontier_lines(&self) -> &[u128] {
        &self.lines
    }

    /// Whether all states of a block of the index have been found.
    pub(crate) fn is_full(&self, block: usize) -> bool {
        self.found[block] == self.geometry().block_states
    }

    pub(crate) fn roles(&self, distance: u32) -> PlaneRoles {
        let shares_blocks = self.encoding != Encoding::OneBit;
        if self.encoding != Encoding::Distances {
            let own = distance as usize % 2;
            return PlaneRoles { source: 1 - own, shares_blocks, written: vec![own] };
        }
        let own = distance as usize % PLANES_MOD_3;
        let mut written = vec![own, (own + 1) % PLANES_MOD_3];
        if self.whole_distances {
            written.extend(ones(distance / 3).map(|digit| PLANES_MOD_3 + digit));
        }
        PlaneRoles { source: (own + 2) % PLANES_MOD_3, shares_blocks, written }
    }

    /// Adds the planes that the level at `distance` needs. Returns false if they do not fit.
    pub(crate) fn make_room_for(&mut self, distance: u32) -> Result<bool> {
        let last = self.roles(distance).written.into_iter().max();
        let count = last.map_or(0, |plane| plane + 1);
        if count > self.count()
            && self.planes.resident_bytes(count) > self.planes.placement.resident_budget
        {
            return Ok(false);
        }
        self.planes.grow_to(count)?;
        Ok(true)
    }

    /// Opens owned segments for the level at `distance`, whose planes have these `roles`.
    pub(crate) fn open<'a>(
        &'a mut self,
        segments: Range<usize>,
        distance: u32,
        roles: &'a PlaneRoles,
    ) -> OpenSegments<'a> {
        let resident_blocks = self.resident_blocks();
        let blocks = self.geometry().blocks_of(segments.clone());
        let side = self.side(distance);
        // The plane of the smaller side ends with blocks that the index does not have.
        let in_side = blocks.start.min(side.len())..blocks.end.min(side.len());
        let (resident_source, piece_blocks, writers) = self.planes.open(segments, roles);
        OpenSegments {
            resident_blocks,
            resident_source,
            frontier_lines: &self.lines,
            writers,
            piece_blocks,
            next_lines: &mut self.next_lines[blocks],
            found: &mut self.found[side][in_side],
        }
    }

    /// Ends the level at `distance` on all processes, and returns its size. `gained` is the number
    /// of states that this process found. After an empty level, the frontier stays as it was.
    pub(crate) fn finish_level(&mut self, distance: u32, gained: u64) -> u64 {
        self.planes.mark_changed(&self.roles(distance).written, &self.next_lines);
        share_lines(&self.processes, self.planes.geometry, &mut self.next_lines);
        let count = self.processes.gather(gained).into_iter().sum();
        if count > 0 {
            self.distance = distance;
            std::mem::swap(&mut self.lines, &mut self.next_lines);
            self.next_lines.par_chunks_mut(BLOCKS_CLEARED_AT_ONCE).for_each(|lines| lines.fill(0));
        }
        count
    }

    /// Ends the search. The root returns at once, and can then read all shards. Every other process
    /// answers the root's requests until the root drops its levels.
    pub(crate) fn finish_search(&mut self, store: Option<&Arc<CheckpointStore>>) -> Result<()> {
        if !self.processes.is_root() {
            return serve_root(&self.processes, &self.planes, store.map(|store| &**store));
        }
        if self.processes.count() > 1 {
            self.workers = Some(Workers::new(self.processes.clone(), store.cloned()));
        }
        Ok(())
    }

    /// Returns words of one segment: in place if they are in memory, or else copied to `scratch`.
    pub(crate) fn view<'a>(
        &'a self,
        plane: usize,
        words: Range<usize>,
        scratch: &'a mut Vec<u64>,
    ) -> Result<&'a [u64]> {
        let segment = words.start / self.geometry().segment_words();
        if self.planes.owned.contains(&segment) {
            return self.planes.view(plane, words, scratch);
        }
        let workers = self.workers.as_ref().expect("other shards are read only after the search");
        scratch.resize(words.len(), 0);
        workers.read(
            self.geometry().owner(segment, self.processes.count()),
            plane,
            words.start,
            scratch,
        );
        Ok(scratch)
    }

    /// The plane that holds the frontier, if all of it is in memory. It also holds earlier levels.
    pub(crate) fn whole_frontier_plane(&self) -> Option<&[u64]> {
        self.planes.in_memory(self.distance as usize % PLANES_MOD_3, 0..self.geometry().words())
    }

    /// Sets the bit of every state found so far in a segment.
    pub(crate) fn copy_found(&self, segment: usize, out: &mut [u64]) -> Result<()> {
        out.fill(0);
        let mut scratch = Vec::new();
        for plane in 0..PLANES_MOD_3 {
            let words = self.view(plane, self.geometry().segment_range(segment), &mut scratch)?;
            for (found, word) in out.iter_mut().zip(words) {
                *found |= word;
            }
        }
        Ok(())
    }

    /// The distance of a rank, mod 3 unless distances are whole. `None` if it has not been found.
    pub(crate) fn look_up(&self, rank: u64) -> Result<Option<u32>> {
        debug_assert_eq!(self.encoding, Encoding::Distances);
        let index = (rank / 64) as usize;
        let mut bits = 0;
        for plane in 0..self.count() {
            let word = match self.planes.in_memory(plane, index..index + 1) {
                Some(words) => words[0],
                None => self.view(plane, index..index + 1, &mut Vec::new())?[0],
            };
            bits |= (word >> (rank % 64) & 1) << plane;
        }
        debug_assert_ne!(bits & 0b111, 0b111, "no state is in all three planes");
        let [low, high] = decode_mod_3([bits & 1, bits >> 1 & 1, bits >> 2 & 1]);
        let mod_3 = (low | high << 1).checked_sub(1);
        Ok(mod_3.map(|mod_3| (mod_3 + 3 * (bits >> PLANES_MOD_3)) as u32))
    }

    /// Whether a rank is in the last level, if that level is [alone](Self::each_lone_rank).
    pub(crate) fn is_in_lone_level(&self, rank: u64) -> Result<bool> {
        let Some(own) = rank.checked_sub(self.first_rank_of_frontier()) else { return Ok(false) };
        let word = (own / 64) as usize;
        let block_words = self.geometry().block_words;
        let lines = self.lines.get(word / block_words).copied().unwrap_or(0);
        if lines >> (word % block_words / LINE_WORDS) & 1 == 0 {
            return Ok(false);
        }
        let mut scratch = Vec::new();
        let bits = self.view(self.distance as usize % 2, word..word + 1, &mut scratch)?[0];
        Ok(bits >> (own % 64) & 1 == 1)
    }

    /// Visits the ranks of the last level in a segment, in an encoding without distances. That level
    /// must be *alone*: it has replaced the earlier states in each line that it has written.
    pub(crate) fn each_lone_rank(
        &self,
        segment: usize,
        mut visit: impl FnMut(&[u64]),
    ) -> Result<()> {
        let first = self.first_rank_of_frontier();
        self.each_rank_with(&[(self.distance as usize % 2, true)], segment, &self.lines, |own| {
            visit(&own.iter().map(|rank| first + rank).collect::<Vec<_>>());
            Ok(())
        })
    }

    /// The rank of the first bit in the frontier's plane.
    fn first_rank_of_frontier(&self) -> u64 {
        64 * (self.side(self.distance).start * self.geometry().block_words) as u64
    }

    /// Visits the *record* of each 64 ranks of a segment, with its position in the segment. A
    /// record is the two words that [`decode_mod_3`] gives, and then a word of each digit plane.
    pub(crate) fn each_record(
        &self,
        segment: usize,
        mut visit: impl FnMut(usize, &[u64]) -> Result<()>,
    ) -> Result<()> {
        let range = self.geometry().segment_range(segment);
        let mut scratches = vec![Vec::new(); self.count()];
        let mut strips = Vec::new();
        for (plane, scratch) in scratches.iter_mut().enumerate() {
            strips.push(self.view(plane, range.clone(), scratch)?);
        }
        let mut record = Vec::new();
        for index in 0..range.len() {
            record.clear();
            record.extend(decode_mod_3([0, 1, 2].map(|plane| strips[plane][index])));
            record.extend(strips[PLANES_MOD_3..].iter().map(|digits| digits[index]));
            visit(index, &record)?;
        }
        Ok(())
    }

    /// Visits the ranks of the frontier in a segment, a few hundred at a time, in order.
    pub(crate) fn each_frontier_rank(
        &self,
        segment: usize,
        visit: impl FnMut(&[u64]) -> Result<()>,
    ) -> Result<()> {
        let own = self.distance as usize % PLANES_MOD_3;
        self.each_rank_with(
            &[(own, true), ((own + 1) % PLANES_MOD_3, true)],
            segment,
            &self.lines,
            visit,
        )
    }

    /// Visits the ranks of the last level in a segment. If the level took several rounds, the
    /// frontier is only a part of it.
    pub(crate) fn each_last_rank(
        &self,
        segment: usize,
        visit: impl FnMut(&[u64]) -> Result<()>,
    ) -> Result<()> {
        if self.whole_distances {
            self.each_rank_at(self.distance, segment, &[], visit)
        } else {
            self.each_frontier_rank(segment, visit)
        }
    }

    /// Visits the ranks at `distance` in a segment, which needs whole distances. Reads only these
    /// `lines` of each block, or every line if `lines` is empty.
    pub(crate) fn each_rank_at(
        &self,
        distance: u32,
        segment: usize,
        lines: &[u128],
        visit: impl FnMut(&[u64]) -> Result<()>,
    ) -> Result<()> {
        assert!(self.whole_distances, "remainders do not tell one level from another");
        let own = distance as usize % PLANES_MOD_3;
        let third = u64::from(distance / 3);
        let mut bits = vec![(own, true), ((own + 2) % PLANES_MOD_3, false)];
        bits.extend(
            (PLANES_MOD_3..self.count())
                .map(|plane| (plane, third >> (plane - PLANES_MOD_3) & 1 == 1)),
        );
        self.each_rank_with(&bits, segment, lines, visit)
    }

    /// Visits the ranks in these `lines` that match `bits`, a required value for some planes.
    fn each_rank_with(
        &self,
        bits: &[(usize, bool)],
        segment: usize,
        lines: &[u128],
        mut visit: impl FnMut(&[u64]) -> Result<()>,
    ) -> Result<()> {
        let geometry = self.geometry();
        let all_lines = all_lines(geometry.block_words);
        let blocks = geometry.blocks_of(segment..segment + 1);
        let lines = blocks.map(|block| lines.get(block).copied().unwrap_or(all_lines));
        if lines.clone().all(|lines| lines == 0) {
            return Ok(());
        }
        let range = geometry.segment_range(segment);
        let mut scratches = vec![Vec::new(); bits.len()];
        let mut strips = Vec::with_capacity(bits.len());
        for (&(plane, is_set), scratch) in bits.iter().zip(&mut scratches) {
            let flip = if is_set { 0 } else { u64::MAX };
            strips.push((self.view(plane, range.clone(), scratch)?, flip));
        }
        let mut ranks = Vec::new();
        for (start, lines) in (0..).step_by(geometry.block_words).zip(lines) {
            for line in ones(lines) {
                let first = start + line * LINE_WORDS;
                let words = first..(start + geometry.block_words).min(first + LINE_WORDS);
                for (word, picked) in words.clone().zip(common_bits(&strips, words)) {
                    let base = 64 * (range.start + word) as u64;
                    ranks.extend(ones(picked).map(|bit| base + bit as u64));
                }
                if ranks.len() >= RANKS_AT_A_TIME {
                    visit(&ranks)?;
                    ranks.clear();
                }
            }
        }
        visit(&ranks)
    }
}

/// The bits of a line that are set in all `strips`, after each is XORed with its mask.
#[inline(always)]
fn common_bits(strips: &[(&[u64], u64)], words: Range<usize>) -> [u64; LINE_WORDS] {
    let mut common = [u64::MAX; LINE_WORDS];
    for &(strip, flip) in strips {
        // The first arm has a length that the compiler knows, and becomes vector code.
        match strip[words.clone()].first_chunk::<LINE_WORDS>() {
            Some(line) => common = std::array::from_fn(|word| common[word] & (line[word] ^ flip)),
            None => {
                for (own, word) in common.iter_mut().zip(&strip[words.clone()]) {
                    *own &= word ^ flip;
                }
            }
        }
    }
    common
}

/// Decodes 64 states at once from a word of each of the first three planes. Returns the low and the
/// high bits of their codes: 0 for a state not found, or else 1 + its distance mod 3.
fn decode_mod_3([zero, one, two]: [u64; 3]) -> [u64; 2] {
    let is_zero = zero & !two;
    let is_one = one & !zero;
    let is_two = two & !one;
    [is_zero | is_two, is_one | is_two]
}

#[test]
fn a_states_own_plane_is_the_first_of_its_bits() {
    let code = |planes: [u64; 3]| {
        let [low, high] = decode_mod_3(planes);
        low | high << 1
    };
    assert_eq!(code([0, 0, 0]), 0);
    assert_eq!([[1, 0, 0], [0, 1, 0], [0, 0, 1]].map(code), [1, 2, 3]);
    assert_eq!([[1, 1, 0], [0, 1, 1], [1, 0, 1]].map(code), [1, 2, 3]);
}
