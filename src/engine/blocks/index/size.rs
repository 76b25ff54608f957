//! The memory of an index, before it is built, and the choice between a ranking and a list.

use super::cosets::Cosets;
use super::list::CosetList;
use super::ranked::RankedCosets;
use super::ranker::CosetRanker;
use crate::index::CosetLayout;
use crate::reduce::Reduction;

/// While a list is built, its sort keys and its reordered copy take this many times its final size.
const LIST_BUILDING_FACTOR: u64 = 3;
/// While cosets are ranked, two levels of them are held, at up to this many bytes for each coset.
const RANKED_BUILDING_BYTES: u64 = 16;
/// A ranking is small beside a plane if it takes at most an eighth of the plane's size.
const SMALL_DIVISOR: u64 = 8;

/// Works out the memory of an index that has a given layout. Sizes are in bytes.
#[derive(Clone, Copy)]
pub(crate) struct IndexSize {
    /// The memory of the ranking, or `None` if the cosets are listed.
    ranking: Option<u64>,
    /// The memory of a list for each stored coset, with the other cosets of its orbit.
    listed_per_block: u64,
    symmetries: u64,
}

impl IndexSize {
    /// Returns `None` if the layout is ranked, and the puzzle's cosets cannot be ranked.
    pub(crate) fn new(
        reduction: &Reduction,
        layout: &CosetLayout,
        is_by_parity: bool,
    ) -> Option<Self> {
        let rules = &reduction.rules;
        let symmetries = layout.symmetry_order() as u64;
        let mut ranking = None;
        if layout.is_ranked {
            let ranker = CosetRanker::new(reduction, &Cosets::new(&layout.block, &rules.values))?;
            let sides = 1 + usize::from(is_by_parity);
            ranking = Some(RankedCosets::bytes_for(ranker.size(), sides, symmetries > 1));
        }
        let listed_per_block = symmetries * CosetList::bytes_per_coset(rules.cells());
        Some(Self { ranking, listed_per_block, symmetries })
    }

    /// Whether this size is no more than that of a list, or is small beside one plane. A ranking
    /// covers all arrangements, so it is neither if very few of those can be reached.
    pub(crate) fn is_compact(self, blocks: u64, block_bytes: u64) -> bool {
        let per_block = self.listed_per_block.max(block_bytes / SMALL_DIVISOR);
        self.bytes(blocks) <= blocks.saturating_mul(per_block)
    }

    /// The most stored cosets that the index can number.
    pub(crate) fn most_blocks(self) -> u64 {
        if self.ranking.is_some() { u64::MAX } else { CosetList::LIMIT / self.symmetries }
    }

    pub(crate) fn bytes(self, blocks: u64) -> u64 {
        self.ranking.unwrap_or(blocks.saturating_mul(self.listed_per_block))
    }

    /// The peak while the index is built.
    pub(crate) fn building(self, blocks: u64) -> u64 {
        match self.ranking {
            Some(bytes) => {
                bytes.saturating_mul(2).saturating_add(blocks.saturating_mul(RANKED_BUILDING_BYTES))
            }
            None => self.bytes(blocks).saturating_mul(LIST_BUILDING_FACTOR),
        }
    }
}
