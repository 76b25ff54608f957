//! Fetching blocks that are not in this process's memory, and serving those that are.

use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;

use super::Planes;
use crate::search::peers::gather;
use crate::support::error::Result;
use crate::support::memory::Buffer;
use crate::support::sync::locked;

/// In a request, this in place of a plane means that no more will come.
const DISMISSED: u64 = u64::MAX;

impl Planes {
    fn owner(&self, segment: usize) -> usize {
        let ranks = self.search.peers.as_ref().map_or(1, |peers| peers.size());
        (0..ranks).find(|&rank| self.geometry.share(rank, ranks).contains(&segment)).unwrap_or(0)
    }

    pub(super) fn any_rank(&self, holds: bool) -> bool {
        gather(self.search.peers.as_deref(), holds.into()).any(|holds| holds == 1)
    }

    /// Fetches these blocks of a plane, in as few reads and messages as their order allows.
    pub(super) fn stage(&mut self, plane: usize, blocks: &[u32]) -> Result<()> {
        let geometry = self.geometry;
        if blocks.is_empty() && self.search.peers.is_none() {
            return Ok(());
        }
        let need = blocks.len() * geometry.words;
        let mut staging = match self.staging.take().filter(|staging| staging.len() >= need) {
            Some(staging) => staging,
            None => Buffer::zeroed(need.max(self.housing.staging as usize / 8))?,
        };
        let mut rest = &mut staging[..];
        let (mut local, mut remote) = (Vec::new(), Vec::new());
        for run in
            blocks.chunk_by(|&a, &b| a + 1 == b && !(b as usize).is_multiple_of(geometry.segment))
        {
            let (part, after) = rest.split_at_mut(run.len() * geometry.words);
            let segment = run[0] as usize / geometry.segment;
            let list = if self.owned.contains(&segment) { &mut local } else { &mut remote };
            list.push((self.owner(segment), run[0] as usize * geometry.words, part));
            rest = after;
        }
        local.into_par_iter().try_for_each(|(_, start, part)| self.read(plane, start, part))?;
        self.trade_runs(plane, remote)?;
        self.staging = Some(staging);
        Ok(())
    }

    /// Receives each `(owner, first word, destination)`, and sends what the other ranks ask for.
    fn trade_runs(&self, plane: usize, mut runs: Vec<(usize, usize, &mut [u64])>) -> Result<()> {
        let Some(peers) = self.search.peers.as_deref() else { return Ok(()) };
        let mut requests = vec![Vec::new(); peers.size()];
        for (owner, start, part) in &runs {
            requests[*owner].extend([*start as u64, (start + part.len()) as u64]);
        }
        let requested = peers.trade(&requests);
        // Each rank serves one other at a time, so what it reads from disk fits one staging.
        for shift in 1..peers.size() {
            let (client, server) = (
                (peers.rank() + shift) % peers.size(),
                (peers.rank() + peers.size() - shift) % peers.size(),
            );
            let ranges = requested[client]
                .as_chunks()
                .0
                .iter()
                .map(|&[start, end]| start as usize..end as usize)
                .collect_vec();
            let mut scratch = vec![Vec::new(); ranges.len()];
            let view = |(words, scratch): (Range<usize>, _)| {
                Ok((client, self.view(plane, words, scratch)?))
            };
            let sends: Vec<(usize, &[u64])> =
                ranges.into_iter().zip(&mut scratch).map(view).collect::<Result<_>>()?;
            let from_server = runs.iter_mut().filter(|run| run.0 == server);
            peers.exchange(&sends, &mut from_server.map(|run| (server, &mut *run.2)).collect_vec());
        }
        Ok(())
    }

    /// Tells all ranks the lines of the new level, and returns its size over all of them.
    pub(super) fn share_level(&mut self) -> u64 {
        let gained = std::mem::take(&mut self.gained);
        let Some(peers) = self.search.peers.as_deref() else { return gained };
        let (mut rest, mut own, mut receives) = (&mut self.next_lines[..], &[][..], Vec::new());
        for rank in 0..peers.size() {
            let (part, after) = rest.split_at_mut(
                self.geometry.blocks_of(self.geometry.share(rank, peers.size())).len(),
            );
            let part: &mut [u64] = bytemuck::cast_slice_mut(part);
            if rank == peers.rank() {
                own = part;
            } else {
                receives.push((rank, part));
            }
            rest = after;
        }
        peers.exchange(&peers.others().map(|rank| (rank, own)).collect_vec(), &mut receives);
        let count = peers.gather(gained).into_iter().sum();
        self.search.tell(crate::search::Event::Advanced(count - gained));
        count
    }

    /// After the search, rank 0 returns at once, and the others answer it until it is dropped.
    pub(in crate::search) fn serve(&mut self) -> Result<()> {
        self.staging = None;
        let Some(peers) = self.search.peers.as_deref() else { return Ok(()) };
        self.served = peers.rank() == 0;
        let (mut request, mut scratch) = ([0; 3], Vec::new());
        while peers.rank() != 0 {
            peers.exchange(&[], &mut [(0, &mut request)]);
            match request {
                [DISMISSED, succeeded, _] => {
                    self.slots
                        .iter()
                        .filter(|_| succeeded == 1)
                        .for_each(|slots| slots.journal.discard());
                    break;
                }
                [plane, start, end] => {
                    let words =
                        self.view(plane as usize, start as usize..end as usize, &mut scratch)?;
                    peers.exchange(&[(0, words)], &mut []);
                }
            }
        }
        Ok(())
    }

    /// Asks the rank that owns `segment` for words of it.
    pub(super) fn ask(&self, segment: usize, plane: usize, start: usize, out: &mut [u64]) {
        let _turn = locked(&self.asking);
        let (owner, request) =
            (self.owner(segment), [plane, start, start + out.len()].map(|number| number as u64));
        if let Some(peers) = &self.search.peers {
            peers.exchange(&[(owner, &request)], &mut [(owner, out)]);
        }
    }
}

impl Drop for Planes {
    fn drop(&mut self) {
        if let Some(peers) = self.search.peers.as_deref().filter(|_| self.served) {
            let succeeded = self.slots.as_ref().is_some_and(|slots| slots.journal.is_discarded());
            let request = [DISMISSED, succeeded.into(), 0];
            peers.exchange(&peers.others().map(|rank| (rank, &request[..])).collect_vec(), &mut []);
        }
    }
}
