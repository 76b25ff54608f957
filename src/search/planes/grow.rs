//! Adding a level to the planes.

use std::ops::Range;

use itertools::{Itertools, izip};
use rayon::prelude::*;

use super::{BLOCK, LINE, Planes};
use crate::search::options::Event;
use crate::support::cpu::{ones, vectorized};
use crate::support::error::{Error, Result};
use crate::support::memory::Buffer;
use crate::support::phrases::bytes;
use crate::support::sync::locked;

/// The states of one block that a level reaches, seen before or not.
#[repr(align(64))]
pub(in crate::search) struct Reached(pub(in crate::search) [u64; BLOCK]);

/// Tells which states a level reaches.
pub(in crate::search) trait Feed: Sync {
    /// The blocks of the frontier that [`fill`](Self::fill) reads for `block`.
    fn sources(&self, _block: usize) -> impl Iterator<Item = usize> {
        std::iter::empty()
    }

    /// Whether anything may reach `block`, given each block's frontier lines.
    fn reaches(&self, block: usize, lines: &[u128]) -> bool;

    /// Sets the bits of the states reached. They start as zeros.
    fn fill(&self, block: usize, frontier: &Frontier<'_>, reached: &mut Reached);
}

/// The frontier's blocks, with states of earlier levels among its own.
pub(in crate::search) struct Frontier<'a> {
    pub(in crate::search) lines: &'a [u128],
    words: usize,
    /// The blocks that are in memory, and their words.
    local: (Range<usize>, &'a [u64]),
    /// The blocks that have been fetched, in order, and their words.
    staged: (&'a [u32], &'a [u64]),
}

impl Frontier<'_> {
    #[inline]
    pub(in crate::search) fn block(&self, block: usize) -> &[u64] {
        let (index, words) = if self.local.0.contains(&block) {
            (block - self.local.0.start, self.local.1)
        } else {
            (self.staged.0.partition_point(|&staged| (staged as usize) < block), self.staged.1)
        };
        &words[index * self.words..][..self.words]
    }
}

/// The goals, as sorted ranks.
struct Seeds<'a> {
    ranks: &'a [u64],
    block_bits: u64,
}

/// The offsets in `block` of those sorted ranks that lie in it.
fn offsets(ranks: &[u64], block: usize, block_bits: u64) -> impl Iterator<Item = usize> {
    let first = block as u64 * block_bits;
    let later = ranks[ranks.partition_point(|&rank| rank < first)..].iter();
    later
        .map(move |rank| (rank - first) as usize)
        .take_while(move |&offset| (offset as u64) < block_bits)
}

impl Feed for Seeds<'_> {
    fn reaches(&self, block: usize, _: &[u128]) -> bool {
        offsets(self.ranks, block, self.block_bits).next().is_some()
    }

    fn fill(&self, block: usize, _: &Frontier<'_>, reached: &mut Reached) {
        offsets(self.ranks, block, self.block_bits)
            .for_each(|bit| reached.0[bit / 64] |= 1 << (bit % 64));
    }
}

/// One segment's share of what a level changes.
struct Task<'a> {
    segment: usize,
    /// The segment in each plane that is written. Empty if the planes are on disk.
    written: Vec<&'a mut [u64]>,
    lines: &'a mut [u128],
    found: &'a mut [u32],
    changed: &'a mut u64,
}

impl Planes {
    pub(super) fn add_planes(&mut self, count: usize) -> Result<()> {
        self.count = self.count.max(count);
        let words = self.geometry.words_of(self.owned.clone()).len();
        while !self.housing.on_disk && self.resident.len() < count {
            let need = 8 * (count * words) as u64;
            if count > 3 && need > self.housing.room {
                let need = bytes(need);
                return Err(Error::TooLarge(format!(
                    "distances this long need {need}; try a larger --memory, or a much smaller \
                     one with --work-dir"
                )));
            }
            self.resident.push(Buffer::zeroed(words)?);
        }
        Ok(())
    }

    /// Makes level 0, and returns its size.
    pub(in crate::search) fn seed(&mut self, ranks: &mut [u64]) -> Result<u64> {
        ranks.sort_unstable();
        let seeds = Seeds { ranks, block_bits: 64 * self.geometry.words as u64 };
        self.grow(0, 0..self.geometry.segments(), &seeds)?;
        Ok(self.finish(0))
    }

    /// Adds the new states that `feed` reaches in these segments to the level at `distance`.
    pub(in crate::search) fn grow(
        &mut self,
        distance: u32,
        segments: Range<usize>,
        feed: &impl Feed,
    ) -> Result<()> {
        let digits = if self.housing.whole_distances { distance / 3 } else { 0 };
        self.add_planes(3 + (u32::BITS - digits.leading_zeros()) as usize)?;
        let remainder = distance as usize % 3;
        let written: Vec<usize> = [remainder, (remainder + 1) % 3]
            .into_iter()
            .chain(ones(digits).map(|digit| 3 + digit))
            .collect();

        let segments = segments.start.max(self.owned.start)..segments.end.min(self.owned.end);
        let active: Vec<usize> =
            segments.filter(|&segment| self.open_blocks(segment, feed).next().is_some()).collect();
        let mut rest = &active[..];
        while self.any_rank(!rest.is_empty()) {
            let (length, wanted) = self.next_window(rest, feed);
            self.stage((remainder + 2) % 3, &wanted)?;
            self.grow_window(&rest[..length], &wanted, &written, feed)?;
            rest = &rest[length..];
        }
        Ok(())
    }

    /// The segment's blocks that are not full and that something may reach.
    fn open_blocks<'a>(
        &'a self,
        segment: usize,
        feed: &'a impl Feed,
    ) -> impl Iterator<Item = usize> + 'a {
        let blocks = self.geometry.blocks_of(segment..segment + 1);
        blocks.filter(|&block| {
            self.found[block] < self.geometry.states && feed.reaches(block, &self.lines)
        })
    }

    /// The blocks that are in memory.
    fn local_blocks(&self) -> Range<usize> {
        if self.housing.on_disk { 0..0 } else { self.geometry.blocks_of(self.owned.clone()) }
    }

    /// How many of these segments have sources that fit the staging together, and those sources.
    fn next_window(&self, segments: &[usize], feed: &impl Feed) -> (usize, Vec<u32>) {
        let local = self.local_blocks();
        if local.len() == self.geometry.blocks {
            return (segments.len(), Vec::new());
        }
        let capacity = self.housing.staging as usize / 8 / self.geometry.words;
        let mut listed = vec![false; self.geometry.blocks];
        let (mut wanted, mut length) = (Vec::new(), 0);
        for &segment in segments {
            let before = wanted.len();
            for source in self.open_blocks(segment, feed).flat_map(|block| feed.sources(block)) {
                if self.lines[source] != 0
                    && !local.contains(&source)
                    && !std::mem::replace(&mut listed[source], true)
                {
                    wanted.push(source as u32);
                }
            }
            if length > 0 && wanted.len() > capacity {
                wanted.truncate(before);
                break;
            }
            length += 1;
        }
        wanted.sort_unstable();
        (length, wanted)
    }

    fn grow_window(
        &mut self,
        segments: &[usize],
        staged: &[u32],
        written: &[usize],
        feed: &impl Feed,
    ) -> Result<()> {
        let (geometry, local) = (self.geometry, self.local_blocks());
        let (size, source) = (geometry.segment_words(), (written[0] + 2) % 3);
        let mut planes: Vec<Option<&mut [u64]>> =
            self.resident.iter_mut().map(|plane| Some(&mut plane[..])).collect();
        let mut take = |plane: usize| planes.get_mut(plane).and_then(Option::take);
        let current: &[u64] = take(source).unwrap_or_default();
        let mut strips: Vec<_> =
            written.iter().filter_map(|&plane| Some(take(plane)?.chunks_mut(size))).collect();

        let mut per_segment = izip!(
            self.next_lines.chunks_mut(geometry.segment),
            self.found.chunks_mut(geometry.segment),
            &mut self.changed
        )
        .skip(self.owned.start);
        let mut position = self.owned.start;
        let tasks = segments.iter().filter_map(|&segment| {
            let skipped = segment - std::mem::replace(&mut position, segment + 1);
            let (lines, found, changed) = per_segment.nth(skipped)?;
            let written = strips.iter_mut().filter_map(|strips| strips.nth(skipped)).collect();
            Some(Task { segment, written, lines, found, changed })
        });
        let tasks: Vec<Task<'_>> = tasks.collect();

        let staged = (staged, self.staging.as_deref().unwrap_or_default());
        let frontier = Frontier {
            lines: &self.lines,
            words: geometry.words,
            local: (local.clone(), current),
            staged,
        };
        let merge = |task: &mut Task<'_>, older: &[u64], written: &mut [&mut [u64]]| {
            let mut reached = Reached([0; BLOCK]);
            let mut gained = 0;
            for (index, block) in geometry.blocks_of(task.segment..task.segment + 1).enumerate() {
                if task.found[index] < geometry.states && feed.reaches(block, frontier.lines) {
                    feed.fill(block, &frontier, &mut reached);
                    for bit in offsets(&self.forbidden, block, 64 * geometry.words as u64) {
                        reached.0[bit / 64] &= !(1 << (bit % 64));
                    }
                    let words = index * geometry.words..(index + 1) * geometry.words;
                    let (lines, count) =
                        keep_new(&mut reached.0[..geometry.words], older, written, words);
                    task.lines[index] = lines;
                    task.found[index] += count;
                    gained += u64::from(count);
                }
            }
            self.search.tell(Event::Advanced(gained));
            gained
        };
        let run = |scratch: &mut Vec<u64>, mut task: Task<'_>| {
            let words = geometry.words_of(task.segment..task.segment + 1);
            let gained = match self.slots.as_ref().filter(|_| self.housing.on_disk) {
                Some(slots) => {
                    slots.update(task.segment, source, written, scratch, |older, written| {
                        merge(&mut task, older, written)
                    })?
                }
                None => {
                    let older =
                        &current[words.start - local.start * geometry.words..][..words.len()];
                    let mut written = std::mem::take(&mut task.written);
                    merge(&mut task, older, &mut written)
                }
            };
            *task.changed |=
                written.iter().map(|plane| u64::from(gained > 0) << plane).sum::<u64>();
            Ok(gained)
        };
        let scratches = (0..rayon::current_num_threads())
            .map(|_| std::sync::Mutex::new(Vec::new()))
            .collect_vec();
        let with_scratch = |task| {
            let scratch = &scratches[rayon::current_thread_index().unwrap_or(0)];
            run(&mut locked(scratch), task)
        };
        self.gained +=
            tasks.into_par_iter().with_max_len(1).map(with_scratch).sum::<Result<u64>>()?;
        Ok(())
    }

    /// Ends the level at `distance` on all ranks, and returns its size.
    pub(in crate::search) fn finish(&mut self, distance: u32) -> u64 {
        let count = self.share_level();
        if count > 0 {
            self.distance = distance;
            std::mem::swap(&mut self.lines, &mut self.next_lines);
            self.next_lines.fill(0);
        }
        count
    }
}

/// Writes the unseen states of `reached` to these words of the planes, and zeroes it.
///
/// `written` holds the level's plane, the plane of its marks, and its digits' planes. Returns the
/// lines that gained states, and the number gained.
fn keep_new(
    reached: &mut [u64],
    older: &[u64],
    written: &mut [&mut [u64]],
    words: Range<usize>,
) -> (u128, u32) {
    let [own, marks, digits @ ..] = written else { return (0, 0) };
    let (older, own, marks) =
        (&older[words.clone()], &mut own[words.clone()], &mut marks[words.clone()]);
    vectorized(
        #[inline(always)]
        || {
            let (mut lines, mut count) = (0, 0);
            for line in 0..reached.len().div_ceil(LINE) {
                let start = line * LINE;
                let gained = if start + LINE <= reached.len() {
                    let part = start..start + LINE;
                    keep_line(
                        &mut reached[part.clone()],
                        &older[part.clone()],
                        &mut own[part.clone()],
                        &mut marks[part],
                    )
                } else {
                    keep_line(
                        &mut reached[start..],
                        &older[start..],
                        &mut own[start..],
                        &mut marks[start..],
                    )
                };
                lines |= u128::from(gained > 0) << line;
                count += gained;
            }
            for digit in digits {
                let digit = &mut digit[words.clone()];
                for line in ones(lines) {
                    digit[line * LINE..]
                        .iter_mut()
                        .zip(&reached[line * LINE..])
                        .take(LINE)
                        .for_each(|(word, new)| *word |= new);
                }
            }
            reached.fill(0);
            (lines, count)
        },
    )
}

/// The same for one line, leaving the new states in `reached`. An idle line touches no plane.
#[inline(always)]
fn keep_line(reached: &mut [u64], older: &[u64], own: &mut [u64], marks: &mut [u64]) -> u32 {
    if reached.iter().fold(0, |any, word| any | word) == 0 {
        return 0;
    }
    let mut any = 0;
    for index in 0..reached.len() {
        reached[index] &= !(older[index] | own[index] | marks[index]);
        any |= reached[index];
    }
    if any == 0 {
        return 0;
    }
    for index in 0..reached.len() {
        marks[index] = marks[index] & !own[index] | reached[index];
        own[index] |= reached[index];
    }
    reached.iter().map(|word| word.count_ones()).sum()
}
