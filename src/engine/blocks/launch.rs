//! Starting the block engine: building its index and its edges, within the plan's memory.

use xxhash_rust::xxh3::xxh3_64;

use super::edges::Edges;
use super::expand::BlockEngine;
use super::index::{CosetIndex, IndexSettings};
use super::memory::BlockMemory;
use super::rows::Rows;
use crate::engine::backend::Finished;
use crate::engine::job::Job;
use crate::engine::planes::PlaneStart;
use crate::index::{CosetLayout, Encoding, Layout, index_of_states};
use crate::search::{Event, Monitor};
use crate::support::error::Result;
use crate::support::shortage::Remedy;

/// Finding more cosets than this takes seconds, so the user gets a note first.
const MANY_COSETS: u64 = 1 << 22;

pub(super) fn search<'p>(
    job: &Job<'_, 'p>,
    layout: CosetLayout,
    memory: BlockMemory,
) -> Result<Finished<'p>> {
    let (reduction, context) = (job.reduction(), job.context);
    let index = build_index(job, &layout, &memory)?;
    let fit = memory.for_index(&index).place(index.blocks() as u64, job);
    let (stores_edges, fit) = fit.map_err(|lack| job.too_large(lack))?;
    let geometry = index.geometry();
    let edges = if stores_edges {
        let own = geometry.own_blocks(context.processes());
        let odd = index.sides().map_or(0, |[_, odd]| odd.start);
        Edges::stored(&index, &reduction.rules, &[odd + own.start..odd + own.end, own], context)?
    } else {
        Edges::computed(&index, &reduction.rules)
    };
    // The rows get half of the memory that the plan leaves. On disk, they also get a part of the cache.
    let mut placement = fit.placement;
    let of_cache = if placement.on_disk { placement.frontier_cache / 4 } else { 0 };
    placement.frontier_cache -= of_cache;
    let rows =
        Rows::new(&index.group, context.budget.limit.saturating_sub(fit.memory) / 2 + of_cache);
    let engine = BlockEngine::new(&index, edges, rows, &reduction.rules, context.options.kernel)?;
    for kernel in engine.faulty_kernels() {
        let note =
            format!("the {kernel:?} kernel fails its test on this processor, and is not used");
        context.emit(Event::Note(&note));
    }
    let json = serde_json::to_vec(&layout).expect("a layout is plain data");
    let version_1_method = format!("blocks, layout: {:016x}", xxh3_64(&json));
    let layout = Layout::Blocks { layout, encoding: memory.encoding };
    let start = PlaneStart::of_rules(job, &index, layout, version_1_method, (geometry, placement))?;
    let start = PlaneStart { weights: index.orbit_sizes(), sides: index.sides(), ..start };
    Ok(start.run(job, engine)?.with_index(index_of_states(reduction, index)))
}

/// Builds the index, or fails once it outgrows the budget. The index always fits if the plan knew
/// the number of states.
fn build_index(
    job: &Job<'_, '_>,
    layout: &CosetLayout,
    memory: &BlockMemory,
) -> Result<CosetIndex> {
    let context = job.context;
    let most_cosets = job.total.map(|states| states / layout.states() as u64);
    if most_cosets > Some(MANY_COSETS) {
        context.emit(Event::Note("preparing the search, which can take a while"));
    }
    let settings = IndexSettings {
        processes: context.processes().count(),
        is_by_parity: memory.encoding == Encoding::OneBit,
        cosets: most_cosets.filter(|_| job.is_total_exact),
    };
    let may_hold = |blocks: usize| {
        context.check_cancelled().is_ok() && memory.place(blocks as u64, job).is_ok()
    };
    let index = CosetIndex::new(job.reduction(), layout, settings, &may_hold);
    context.check_cancelled()?;
    index.ok_or_else(|| {
        let when = format!("while the search of {} was prepared", job.space.graph().title());
        context.budget.exhausted(&when).or(Remedy::FewerMoves).into()
    })
}
