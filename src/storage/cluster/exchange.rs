//! What processes send each other during a level.

use super::processes::Processes;
use crate::storage::geometry::Geometry;
use crate::storage::planes::Planes;
use crate::support::error::Result;

/// A request for some words of one segment.
pub(in crate::storage) struct Fetch<'a> {
    pub(in crate::storage) owner: usize,
    /// Where the words start in the plane.
    pub(in crate::storage) start: usize,
    pub(in crate::storage) words: &'a mut [u64],
}

/// Receives these words of a plane from their owners, and sends what the others ask for.
pub(in crate::storage) fn fetch_from_owners(
    processes: &Processes,
    planes: &Planes,
    plane: usize,
    mut fetches: Vec<Fetch<'_>>,
) -> Result<()> {
    let count = processes.count();
    let mut requests = vec![Vec::new(); count];
    for Fetch { owner, start, words } in &fetches {
        requests[*owner].extend([*start as u64, (start + words.len()) as u64]);
    }
    let requested = processes.all_to_all(&requests);
    // Each process serves one other at a time, so its reads from disk fit one frontier cache.
    for shift in 1..count {
        let client = (processes.own() + shift) % count;
        let server = (processes.own() + count - shift) % count;
        let ranges = requested[client].as_chunks().0;
        let mut scratches = vec![Vec::new(); ranges.len()];
        let mut sends = Vec::new();
        for (&[start, end], scratch) in ranges.iter().zip(&mut scratches) {
            sends.push((client, planes.view(plane, start as usize..end as usize, scratch)?));
        }
        let from_server = fetches.iter_mut().filter(|fetch| fetch.owner == server);
        let mut receives: Vec<_> = from_server.map(|fetch| (server, &mut *fetch.words)).collect();
        processes.exchange(&sends, &mut receives);
    }
    Ok(())
}

/// Sends this process's shard of `lines`, which has an entry for each block, and receives the rest.
pub(in crate::storage) fn share_lines(
    processes: &Processes,
    geometry: Geometry,
    mut lines: &mut [u128],
) {
    let mut shards: Vec<(usize, &mut [u64])> = Vec::new();
    for process in 0..processes.count() {
        let blocks = geometry.blocks_of(geometry.shard(process, processes.count()));
        let shard = lines.split_off_mut(..blocks.len()).expect("the shards are all the blocks");
        shards.push((process, bytemuck::cast_slice_mut(shard)));
    }
    let (_, own) = shards.remove(processes.own());
    let sends: Vec<_> = processes.others().map(|process| (process, &*own)).collect();
    processes.exchange(&sends, &mut shards);
}
