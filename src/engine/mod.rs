//! The engines, which make the levels of a search. Each is one folder, and one [`Backend`].
//!
//! The [`blocks`], [`dials`] and [`dense`] engines give each state a rank, and keep their levels in
//! bit [`planes`]. The [`sparse`] engine keeps keys in hash tables, and takes any graph.

mod backend;
mod blocks;
mod dense;
mod dials;
mod job;
mod levels;
mod planes;
mod sparse;

#[cfg(test)]
mod index_tests;

pub(crate) use backend::{Backend, EnginePlan, Finished, StoredRanks};
#[cfg(test)]
pub(crate) use blocks::{CosetIndex, IndexSettings};
pub(crate) use job::{Job, Wanted};
pub(crate) use levels::{Levels, ListedLevels, RankedRecords, RankedView};
pub(crate) use planes::least_planes;
pub(crate) use sparse::{
    HashedGraph, KeyGraph, KeyedEngine, KeyedSettings, Lookback, Overlap, Sparse, SparseMemory,
    key_graph_of,
};

/// Every engine, in the order in which the planner asks for offers. The first offer is taken, so
/// the faster engines come first. The sparse engine offers itself only where it is plainly the best,
/// and also takes every job that gets no offer.
pub(crate) const BACKENDS: [&dyn Backend; 6] = [
    &Sparse,
    &blocks::Blocks::WithVectorLanes,
    &dials::Dials,
    &blocks::Blocks::WithNarrowLanes,
    &dense::Dense,
    &blocks::Blocks::Small,
];

/// The backend of the engine that has this name, such as `dense`.
pub(crate) fn backend_named(name: &str) -> Option<&'static dyn Backend> {
    BACKENDS.into_iter().find(|backend| backend.method().to_string() == name)
}
