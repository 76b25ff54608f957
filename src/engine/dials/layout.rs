//! Which cell each digit stands for.

use itertools::Itertools;

use crate::definition::Cell;
use crate::group::is_permutation;
use crate::index::DialLayout;
use crate::reduce::Reduction;
use crate::storage::MAX_BLOCK_BITS;

/// The most blocks, so that a block number fits 32 bits with room to spare.
const MAX_BLOCKS: u64 = 1 << 30;

impl DialLayout {
    /// Chooses a layout with at most `largest` states in a block. Returns `None`
    /// for too many blocks.
    ///
    /// The cells that move under the fewest conditions are lowest. States that are near each other
    /// then share cache lines, and most lines are idle in any one level.
    pub(crate) fn choose(reduction: &Reduction, largest: usize) -> Option<Self> {
        let rules = &reduction.rules;
        let mut conditions = vec![usize::MAX; rules.cells()];
        for action in &rules.actions {
            for step in action.steps() {
                let fewest = &mut conditions[usize::from(step.to)];
                *fewest = action.conditions().len().min(*fewest);
            }
        }
        let cells = (0..rules.cells() as Cell)
            .sorted_by_key(|&cell| conditions[usize::from(cell)])
            .collect_vec();
        let fits = |&low: &usize| product(&cells[..low], reduction) <= largest as u64;
        let low = (0..=cells.len()).take_while(fits).last()?;
        Some(Self { cells, low }).filter(|layout| layout.fits(reduction))
    }

    /// Whether a layout from a file can be used with this reduction.
    pub(crate) fn fits(&self, reduction: &Reduction) -> bool {
        is_permutation(&self.cells, reduction.rules.cells())
            && self.low <= self.cells.len()
            && product(&self.cells[..self.low], reduction) <= MAX_BLOCK_BITS as u64
            && product(&self.cells[self.low..], reduction) <= MAX_BLOCKS
    }
}

/// The number of ways to give these cells values.
fn product(cells: &[Cell], reduction: &Reduction) -> u64 {
    let radixes = cells.iter().map(|&cell| reduction.orbit_of(cell.into()).values.len() as u64);
    radixes.fold(1, u64::saturating_mul)
}
