//! Counting the layouts of a tray of sliding blocks, without listing them.
//!
//! Both counts fill the cells in reading order. The first cell that is not decided yet either stays
//! empty, or becomes the anchor of a block.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::definition::{Game, MAX_KINDS, Piece};
use crate::support::error::Result;
use crate::support::phrases::grouped;
use crate::support::random::Random;
use crate::support::shortage::Shortage;

/// The number of random layouts that estimate the number of all.
const SAMPLES: usize = 1 << 13;
/// The exact count holds at most this many kinds of partly filled tray, which take about 200 MiB.
const MOST_PARTIAL_TRAYS: usize = 1 << 20;

/// The number of blocks of each kind.
pub(super) type BlockCounts = [u8; MAX_KINDS];

/// Estimates the number of layouts by Knuth's method: a layout is made by random choices, and stands for
/// the product of the numbers of choices ("Estimating the efficiency of backtrack programs", 1975).
/// Also returns the mean number of moves that a layout has.
pub(super) fn estimate_layouts(game: &Game) -> (f64, f64) {
    let mut random = Random::new(0);
    let (mut layouts, mut moves) = (0.0, 0.0);
    for (weight, pieces) in (0..SAMPLES).filter_map(|_| sample_layout(game, &mut random)) {
        let occupied = game.occupied(&pieces);
        let own: u32 =
            pieces.iter().map(|&piece| game.destinations(piece, occupied).count_ones()).sum();
        layouts += weight;
        moves += weight * f64::from(own);
    }
    (layouts / SAMPLES as f64, moves / f64::max(layouts, 1.0))
}

/// Returns the number of layouts that a random one stands for, and that layout.
fn sample_layout(game: &Game, random: &mut Random) -> Option<(f64, Vec<Piece>)> {
    let mut weight = 1.0;
    let mut pieces = Vec::new();
    // The blocks that every layout has are placed first, or few samples would have them.
    for (kind, own) in game.kinds.iter().enumerate() {
        for _ in 0..*own.count.start() {
            let anchors = own.free_anchors(game.occupied(&pieces));
            pieces.push(Piece { kind, anchor: *random.pick(&anchors)? });
            weight *= anchors.len() as f64;
        }
    }
    let mut occupied = game.occupied(&pieces);
    let mut counts = game.kinds.iter().map(|kind| *kind.count.start()).collect_vec();
    for anchor in 0..game.cells() {
        let fits = |&kind: &usize| {
            counts[kind] < *game.kinds[kind].count.end() && game.kinds[kind].fits(anchor, occupied)
        };
        let fitting = (0..counts.len()).filter(fits).collect_vec();
        weight *= (fitting.len() + 1) as f64;
        if let Some(&kind) = fitting.get(random.below(fitting.len() + 1)) {
            pieces.push(Piece { kind, anchor });
            occupied |= game.kinds[kind].covers[anchor];
            counts[kind] += 1;
        }
    }
    // Any of a kind's blocks could have been those that were placed first, in any order.
    let kinds = game.kinds.iter().zip(counts);
    let orders = kinds.flat_map(|(kind, count)| count + 1 - kind.count.start()..=count);
    let is_legal = game.cells() - occupied.count_ones() as usize >= game.least_empty;
    is_legal.then(|| (orders.fold(weight, |weight, choices| weight / choices as f64), pieces))
}

/// Returns each set of blocks that fits the tray with its number of layouts. The largest come first.
pub(super) fn count_layouts(game: &Game) -> Result<Vec<(BlockCounts, u128)>> {
    // The least area of a layout that has these blocks, and those that every layout has.
    let area = |counts: &BlockCounts| -> usize {
        let kinds = game.kinds.iter().zip(counts);
        kinds.map(|(kind, &count)| kind.area() * usize::from(count).max(*kind.count.start())).sum()
    };
    // Partly filled trays go on alike if they have the same blocks, and these cover the same later cells.
    let mut ways = FxHashMap::from_iter([((0_u64, BlockCounts::default()), 1_u128)]);
    for cell in 0..game.cells() {
        let mut next = FxHashMap::default();
        for ((covered, counts), count) in ways {
            let mut add = |covered: u64, counts| {
                let ways: &mut u128 = next.entry((covered & !(1 << cell), counts)).or_default();
                *ways = ways.saturating_add(count);
            };
            add(covered, counts);
            for (number, kind) in game.kinds.iter().enumerate() {
                let mut more = counts;
                more[number] += 1;
                if kind.fits(cell, covered)
                    && usize::from(more[number]) <= *kind.count.end()
                    && area(&more) + game.least_empty <= game.cells()
                {
                    add(covered | kind.covers[cell], more);
                }
            }
            if next.len() > MOST_PARTIAL_TRAYS {
                let cause = format!(
                    "the shapes can be combined in more than {} ways, which is too many to search",
                    grouped(MOST_PARTIAL_TRAYS)
                );
                return Err(Shortage::past_limit(cause).into());
            }
        }
        ways = next;
    }
    let sets = ways.into_iter().map(|((_, counts), layouts)| (counts, layouts));
    let sets = sets.filter(|(counts, _)| {
        game.kinds.iter().zip(counts).all(|(kind, &count)| kind.count.contains(&count.into()))
    });
    Ok(sets.sorted_by_key(|&(counts, layouts)| (std::cmp::Reverse(layouts), counts)).collect())
}
