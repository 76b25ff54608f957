//! Finding the distance of every placement of a pattern.
//!
//! The search works in passes. In a pass, each row looks at the rows that its actions lead to, and
//! takes over the distances that fell there in the pass before. Only one thread writes to a row, and
//! the row stays in its cache meanwhile. If every move costs 1, a pass is a level of a
//! breadth-first search. Otherwise a distance may fall several times, as in Bellman and Ford's method.

use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, Ordering::Relaxed};

use itertools::Itertools;
use num_integer::Integer;
use rayon::prelude::*;

use super::column_maps::{BLOCKED, ColumnMaps, PAID};
use super::patterns::Pattern;
use super::pieces::Pieces;
use super::ranking::{MAX_COLUMNS, Place, Ranking, rank, unrank};
use crate::search::Monitor;
use crate::support::budget::Budget;
use crate::support::buffer::Buffer;
use crate::support::cpu::{ones, vectorized};
use crate::support::error::Result;

/// The entry of a placement that reaches no goal. Greater distances are stored as one less than this.
pub(super) const UNREACHABLE: u8 = u8::MAX;
/// An entry has a byte, so costs are rounded down to at most this many units.
const MAX_UNITS: u32 = 16;
/// The number of rows that a thread takes at once.
const ROWS_IN_A_TASK: usize = 64;

/// The cost that one unit of an entry stands for.
pub(super) fn cost_unit(pieces: &Pieces) -> u32 {
    let divisor = pieces.rules().costs().fold(0, |divisor, cost| cost.gcd(&divisor));
    let greatest = pieces.rules().costs().max().unwrap_or(0);
    divisor.max(greatest.div_ceil(MAX_UNITS)).max(1)
}

/// The entries that have fallen in one pass: a bit for each, and a flag for each row that has any.
/// The bits of a row without its flag are left over from earlier passes.
struct Fallen<'a> {
    bits: &'a [AtomicU64],
    rows: Vec<AtomicBool>,
}

struct Builder<'a> {
    pieces: &'a Pieces,
    pattern: &'a Pattern,
    ranking: &'a Ranking,
    maps: ColumnMaps,
    /// The cost of each action, in units.
    costs: Vec<u8>,
    entries: &'a [AtomicU8],
}

/// Returns the entries of a pattern's database.
pub(super) fn build(
    pieces: &Pieces,
    pattern: &Pattern,
    budget: &Budget,
    monitor: &dyn Monitor,
) -> Result<Buffer> {
    let ranking = &pattern.ranking(pieces);
    let _memory = budget.reserve(ranking.entries() as u64 / 4, "a pattern database needs")?;
    let mut buffer = Buffer::zeroed(ranking.entries() / 8)?;
    buffer.par_chunks_mut(1 << 18).for_each(|words| words.fill(u64::MAX));
    let unit = cost_unit(pieces);
    let builder = Builder {
        pieces,
        pattern,
        ranking,
        maps: ColumnMaps::new(pieces, pattern, ranking, budget, monitor)?,
        costs: pieces.rules().costs().map(|cost| (cost / unit) as u8).collect(),
        entries: buffer.shared_bytes(),
    };
    if let Some(rest) = builder.run(monitor)? {
        let entries: &mut [u8] = bytemuck::cast_slice_mut(&mut buffer);
        let cap = |part: &mut [u8]| part.iter_mut().for_each(|entry| *entry = rest.min(*entry));
        entries.par_chunks_mut(1 << 20).for_each(cap);
    }
    Ok(buffer)
}

impl Builder<'_> {
    /// Makes passes until no entry falls. A breadth-first search ends sooner, once few placements are
    /// left, and returns the least distance that those can have. Its last levels would take most of
    /// the time, and hardly raise an entry above that distance.
    fn run(&self, monitor: &dyn Monitor) -> Result<Option<u8>> {
        let Ranking { rows, columns, .. } = *self.ranking;
        let words = self.entries.len() / 64;
        let mut buffers = [Buffer::zeroed(words)?, Buffer::zeroed(words)?];
        let [mut before, mut now] = buffers.each_mut().map(|buffer| Fallen {
            bits: buffer.shared(),
            rows: (0..rows).map(|_| AtomicBool::new(false)).collect(),
        });
        let mut left = rows * columns - self.enter_goals(&before, monitor)?;
        let is_breadth_first =
            self.pattern.charging.is_none() && self.costs.iter().all(|&c| c == 1);
        let mut level = is_breadth_first.then_some(1);
        loop {
            let tasks = self.maps.rows.par_chunks(ROWS_IN_A_TASK).map(|rows| {
                monitor.check_cancelled()?;
                let fallen = vectorized(
                    #[inline(always)]
                    || self.relax_rows(rows, level, &before, &now),
                );
                monitor.advance(fallen as u64);
                Ok(fallen)
            });
            let fallen: usize = tasks.sum::<Result<_>>()?;
            if fallen == 0 {
                return Ok(None);
            }
            if let Some(level) = &mut level {
                *level += 1;
                left -= fallen;
                if left < fallen / 2 || *level == UNREACHABLE - 1 {
                    return Ok(Some(*level));
                }
            }
            std::mem::swap(&mut before, &mut now);
        }
    }

    /// Gives distance 0 to each placement that a goal has, and returns their number. A tracked piece
    /// may stand in for any piece that looks the same, in any orientation that looks the same.
    fn enter_goals(&self, fallen: &Fallen<'_>, monitor: &dyn Monitor) -> Result<usize> {
        let list = &self.pieces.list;
        let choices = self.pieces.goals().map(|goal| {
            let homes = self.pattern.pieces.iter().map(|&number| {
                let piece = &list[number];
                let alike = list.iter().zip(&goal).filter(|(other, _)| other.kind == piece.kind);
                let homes =
                    alike.cartesian_product((0..piece.orientations).step_by(piece.kind.len()));
                let places = homes.map(|((_, &home), turn)| piece.place(home + turn as u16));
                places.collect_vec()
            });
            homes.collect_vec()
        });
        let mut count = 0;
        for homes in choices.unique() {
            monitor.check_cancelled()?;
            self.each_placement(&homes, &mut Vec::new(), 0, &mut |entry| {
                count += usize::from(self.entries[entry].swap(0, Relaxed) != 0);
                fallen.bits[entry / 64].fetch_or(1 << (entry % 64), Relaxed);
                fallen.rows[entry / self.ranking.stride].store(true, Relaxed);
            });
        }
        Ok(count)
    }

    /// Visits the rank of each way to extend `places` with one of each later piece's `homes`.
    fn each_placement(
        &self,
        homes: &[Vec<Place>],
        places: &mut Vec<Place>,
        taken: u64,
        visit: &mut dyn FnMut(usize),
    ) {
        let Some(digit) = self.ranking.digits.get(places.len()) else {
            return visit(rank(&self.ranking.digits, places.iter().copied()));
        };
        let taken = taken & digit.shares_cells;
        for &home in homes[places.len()].iter().filter(|home| taken >> home.cell & 1 == 0) {
            places.push(home);
            self.each_placement(homes, places, taken | 1 << home.cell, visit);
            places.pop();
        }
    }

    /// Makes a pass over some rows, and returns the number of entries that have fallen. In a
    /// breadth-first search, they all fall to `level`.
    #[inline(always)]
    fn relax_rows(
        &self,
        rows: &[(u32, u32)],
        level: Option<u8>,
        before: &Fallen<'_>,
        now: &Fallen<'_>,
    ) -> usize {
        let Self { pieces, pattern, ranking, .. } = *self;
        let digits = &ranking.digits[..ranking.row_digits];
        let stride = ranking.stride;
        let mut placed = Vec::new();
        let mut count = 0;
        for &(taken_set, row) in rows {
            let first = row as usize * stride;
            let entries = &self.entries[first..][..stride];
            placed.clear();
            placed.extend(pattern.pieces.iter().copied().zip(unrank(digits, first)));
            let mut fallen = [0; MAX_COLUMNS / 64];
            for action in 0..self.costs.len() {
                if !placed.iter().all(|&(piece, at)| pieces.allows(piece, at.location, action)) {
                    continue;
                }
                let after = placed.iter().map(|&(number, at)| {
                    let piece = &pieces.list[number];
                    piece.place(pieces.moved(action)[piece.offset + usize::from(at.location)])
                });
                let source = rank(digits, after);
                if !before.rows[source / stride].load(Relaxed) {
                    continue;
                }
                let bits = &before.bits[source / 64..][..stride / 64];
                let map = self.maps.map(taken_set, action);
                if let Some(level) = level {
                    lower(entries, bits, map, &mut fallen, |_, _| level);
                    continue;
                }
                let row_pays = pattern.charging.is_none()
                    || placed.iter().any(|&(piece, at)| {
                        pattern.is_paid_by(piece, pieces.list[piece].cell(at.location), action)
                    });
                let (sources, cost) = (&self.entries[source..][..stride], self.costs[action]);
                lower(entries, bits, map, &mut fallen, |column, column_pays| {
                    let cost = cost * u8::from(row_pays | column_pays);
                    sources[column].load(Relaxed).saturating_add(cost).min(UNREACHABLE - 1)
                });
            }
            let fallen = &fallen[..stride / 64];
            let in_row: u32 = fallen.iter().map(|word| word.count_ones()).sum();
            now.rows[row as usize].store(in_row > 0, Relaxed);
            if in_row > 0 {
                for (word, &bits) in now.bits[first / 64..].iter().zip(fallen) {
                    word.store(bits, Relaxed);
                }
            }
            count += in_row as usize;
        }
        count
    }
}

/// Lowers the `entries` of a row by way of one action, and marks those that have `fallen`.
/// `source_bits` marks the columns to take over, and `offer` gives the distance by way of one.
#[inline(always)]
fn lower(
    entries: &[AtomicU8],
    source_bits: &[AtomicU64],
    map: &[u16],
    fallen: &mut [u64; MAX_COLUMNS / 64],
    offer: impl Fn(usize, bool) -> u8,
) {
    for (index, (word, map)) in source_bits.iter().zip(map.as_chunks::<64>().0).enumerate() {
        for bit in ones(word.load(Relaxed)) {
            let target = map[bit];
            if target == BLOCKED {
                continue;
            }
            let column = usize::from(target) % MAX_COLUMNS;
            let (known, offered) =
                (entries[column].load(Relaxed), offer(64 * index + bit, target & PAID != 0));
            entries[column].store(known.min(offered), Relaxed);
            fallen[column / 64] |= u64::from(offered < known) << (column % 64);
        }
    }
}
