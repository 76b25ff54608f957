//! Sharing one search among processes. Each owns a shard of the planes: a range of their segments.

mod exchange;
#[cfg(feature = "cluster")]
mod mpi;
mod processes;
#[cfg(test)]
mod threads;
mod workers;

pub(super) use exchange::{Fetch, fetch_from_owners, share_lines};
#[cfg(feature = "cluster")]
pub(crate) use mpi::Mpi;
pub(crate) use processes::Processes;
#[cfg(test)]
pub(crate) use threads::threads_as_processes;
pub(super) use workers::{Workers, serve_root};
