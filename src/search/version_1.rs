//! Checkpoints of format 1, which do not store their layout.
//!
//! They have a line of text that names the engine, with a number that changes with its layout. To
//! resume one, make the choices that format 1 was written with, and compare the text.

use xxhash_rust::xxh3::xxh3_64;

use crate::group::generators_within;
use crate::index::{BlockLayout, CellOrder, Layout};
use crate::reduce::{Keep, Reduction, Survey, symmetry_generators};

/// The largest block, and the largest group of symmetries of the sparse engine.
const BLOCK_STATES: usize = 1 << 16;
const SPARSE_SYMMETRIES: usize = 240;

/// The layout of a search that was begun as `method`.
pub(super) fn layout(method: &str, reduction: &Reduction, survey: &Survey) -> Option<Layout> {
    match method.split_once(", ")? {
        ("blocks", _) => {
            let layout = BlockLayout::choose(survey.relabellings(), reduction, BLOCK_STATES);
            Some(Layout::Blocks { layout })
        }
        ("dense", _) => Some(Layout::Dense),
        ("sparse", "symmetries: 1") => Some(Layout::Sparse { symmetries: Vec::new() }),
        ("sparse", _) => {
            let generators = symmetry_generators(reduction, Keep::Goals);
            Some(Layout::Sparse { symmetries: generators_within(&generators, SPARSE_SYMMETRIES) })
        }
        _ => None,
    }
}

pub(super) fn blocks_method(layout: &BlockLayout) -> String {
    let json = serde_json::to_vec(layout).expect("a layout is plain data");
    format!("blocks, layout: {:016x}", xxh3_64(&json))
}

pub(super) fn dense_method(ranks: u64) -> String {
    format!("dense, ranks: {ranks}")
}

pub(super) fn sparse_method(symmetries: usize) -> String {
    format!("sparse, symmetries: {symmetries}")
}

pub(super) fn census_method(order: &CellOrder) -> String {
    format!("census, low cells: {}", order.low)
}
