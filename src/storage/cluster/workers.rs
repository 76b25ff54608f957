//! After a shared search, the root looks distances up, and the other processes answer it.

use std::sync::{Arc, Mutex};

use super::processes::{Processes, ROOT};
use crate::storage::checkpoint::CheckpointStore;
use crate::storage::planes::Planes;
use crate::support::error::Result;
use crate::support::sync::locked;

/// A request is a plane and a range of its words. This value in place of the plane marks the last
/// request, whose next word says whether the checkpoints can be removed.
const SHUT_DOWN: u64 = u64::MAX;

/// The root's handle on the other processes. Dropping it lets them end.
pub(in crate::storage) struct Workers {
    processes: Processes,
    store: Option<Arc<CheckpointStore>>,
    /// This lock is held from a request until its answer.
    turn: Mutex<()>,
}

impl Workers {
    pub(in crate::storage) fn new(
        processes: Processes,
        store: Option<Arc<CheckpointStore>>,
    ) -> Self {
        Self { processes, store, turn: Mutex::new(()) }
    }

    pub(in crate::storage) fn read(
        &self,
        owner: usize,
        plane: usize,
        start: usize,
        out: &mut [u64],
    ) {
        let request = [plane, start, start + out.len()].map(|number| number as u64);
        let _turn = locked(&self.turn);
        self.processes.exchange(&[(owner, &request)], &mut [(owner, out)]);
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        let is_done = self.store.as_ref().is_some_and(|store| store.is_discarded());
        let request = [SHUT_DOWN, is_done.into(), 0];
        let sends: Vec<_> =
            self.processes.others().map(|process| (process, &request[..])).collect();
        self.processes.exchange(&sends, &mut []);
    }
}

/// Answers the root's requests for words of this process's shard, until it shuts down.
pub(in crate::storage) fn serve_root(
    processes: &Processes,
    planes: &Planes,
    store: Option<&CheckpointStore>,
) -> Result<()> {
    let mut scratch = Vec::new();
    loop {
        let mut request = [0; 3];
        processes.exchange(&[], &mut [(ROOT, &mut request)]);
        if let [SHUT_DOWN, is_done, _] = request {
            if let Some(store) = store {
                store.set_discarded(is_done == 1);
            }
            return Ok(());
        }
        let [plane, start, end] = request.map(|number| number as usize);
        processes.exchange(&[(ROOT, planes.view(plane, start..end, &mut scratch)?)], &mut []);
    }
}
