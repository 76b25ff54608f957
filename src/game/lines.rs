//! The ways for cars to lie in one *line*, which is a row or a column, and the moves between them.
//!
//! A line's *kind* is the lengths of its cars in order, which no move changes. A *placement* puts those
//! cars in certain cells. A set of a line's cells is a byte.

use std::ops::RangeInclusive;

use itertools::Itertools;

/// A line of eight cells has at most this many placements of all kinds, and 15 of one kind.
const MOST_PLACEMENTS: usize = 128;

pub(super) struct LineKind {
    pub(super) lengths: Vec<usize>,
    /// The number of the kind's first placement. The others follow it.
    pub(super) first: u8,
    /// For each set of blocked cells, a bit for each of the kind's placements that avoids them.
    pub(super) fitting: Vec<u16>,
    /// The same, but only for the placements in which no car can move towards the line's first cell.
    /// Moves within the line reach every fitting placement from one of these.
    pub(super) packed: Vec<u16>,
}

/// All kinds and placements of a line of `size` cells.
pub(super) struct Lines {
    size: usize,
    pub(super) kinds: Vec<LineKind>,
    /// For each placement, the first cell of each of its cars.
    pub(super) starts: Vec<Vec<usize>>,
    /// For each placement, its cells. Cell `i` is the low bit of byte `i`, so a shift by the line's
    /// number gives the cells that the placement blocks in each line that crosses it.
    pub(super) crossing: [u64; 2 * MOST_PLACEMENTS],
    /// For each placement and set of blocked cells, a byte for each move, up to the first zero. The
    /// byte is the exclusive or of the two placements' numbers within their kind.
    moves: Vec<u64>,
}

impl Lines {
    /// `other_kind` is a further kind that is wanted, even if cars of its `lengths` are not.
    pub(super) fn new(
        size: usize,
        lengths: RangeInclusive<usize>,
        other_kind: &[usize],
        goes_far: bool,
    ) -> Self {
        let mut kinds = vec![Vec::new()];
        for next in 0.. {
            let Some(cars) = kinds.get(next).cloned() else { break };
            let room = size - cars.iter().sum::<usize>();
            let longer = lengths.clone().filter(|&length| length < room);
            kinds.extend(longer.map(|length| [&cars[..], &[length]].concat()));
        }
        kinds.push(other_kind.to_vec());
        let mut lines = Self {
            size,
            kinds: Vec::new(),
            starts: Vec::new(),
            crossing: [0; 2 * MOST_PLACEMENTS],
            moves: Vec::new(),
        };
        kinds.into_iter().for_each(|lengths| lines.add_kind(lengths, goes_far));
        lines
    }

    fn add_kind(&mut self, lengths: Vec<usize>, goes_far: bool) {
        let is_apart = |starts: &Vec<usize>| {
            let limits = starts.iter().skip(1).chain([&self.size]);
            starts.iter().zip(&lengths).zip(limits).all(|((at, length), &end)| at + length <= end)
        };
        let all = (0..self.size).combinations(lengths.len()).filter(is_apart).collect_vec();
        let run = |first: usize, length: usize| ((1_usize << length) - 1) << first;
        // The cells that a car sweeps on its way from one placement to another, if that is one move.
        let swept = |from: &[usize], to: &[usize]| {
            let car = (0..from.len()).filter(|&car| from[car] != to[car]).exactly_one().ok()?;
            let distance = from[car].abs_diff(to[car]);
            (goes_far || distance == 1)
                .then(|| run(from[car].min(to[car]), distance + lengths[car]))
        };
        let first = self.starts.len();
        let mut fitting = vec![0; 1 << self.size];
        let mut packed = fitting.clone();
        for (own, starts) in all.iter().enumerate() {
            let cells: usize = starts.iter().zip(&lengths).map(|(&at, &n)| run(at, n)).sum();
            self.crossing[first + own] = crossing(cells as u8);
            let ways = all.iter().enumerate();
            let ways =
                ways.filter_map(|(to, other)| Some((to, swept(starts, other)?))).collect_vec();
            for blocked in 0..1 << self.size {
                let open = ways.iter().filter(|(_, cells)| cells & blocked == 0).map(|way| way.0);
                self.moves.push(open.clone().fold(0, |bytes, to| bytes << 8 | (own ^ to) as u64));
                if cells & blocked == 0 {
                    fitting[blocked] |= 1 << own;
                    packed[blocked] |= u16::from(open.clone().all(|to| to > own)) << own;
                }
            }
        }
        self.starts.extend(all);
        self.kinds.push(LineKind { lengths, first: first as u8, fitting, packed });
    }

    #[inline(always)]
    pub(super) fn moves(&self, placement: u8, blocked: u8) -> u64 {
        self.moves[usize::from(placement) << self.size | usize::from(blocked)]
    }
}

/// Moves each bit of a set of cells to the low bit of a byte of its own.
fn crossing(cells: u8) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|cell| cells >> cell & 1))
}
