//! The processes that share one search, and the steps that they take together.

use std::sync::Arc;

/// The number of the process that reports.
pub(super) const ROOT: usize = 0;

/// A way for a group of processes to send each other words. If one process fails, all end.
pub(super) trait Peers: Send + Sync {
    /// This process's number, from 0.
    fn own(&self) -> usize;

    fn count(&self) -> usize;

    /// Sends and receives all of these at once, each with the number of the other process.
    /// Between two processes, messages match in order.
    fn exchange(&self, sends: &[(usize, &[u64])], receives: &mut [(usize, &mut [u64])]);
}

/// A group of processes. Number 0 is the *root*, which reports. The default is this process alone.
#[derive(Clone, Default)]
pub(crate) struct Processes {
    pub(super) peers: Option<Arc<dyn Peers>>,
}

impl Processes {
    pub(crate) fn own(&self) -> usize {
        self.peers.as_ref().map_or(0, |peers| peers.own())
    }

    pub(crate) fn count(&self) -> usize {
        self.peers.as_ref().map_or(1, |peers| peers.count())
    }

    pub(crate) fn is_root(&self) -> bool {
        self.own() == ROOT
    }

    pub(super) fn others(&self) -> impl Iterator<Item = usize> + use<> {
        let own = self.own();
        (0..self.count()).filter(move |&process| process != own)
    }

    pub(super) fn exchange(&self, sends: &[(usize, &[u64])], receives: &mut [(usize, &mut [u64])]) {
        match &self.peers {
            Some(peers) => peers.exchange(sends, receives),
            None => assert!(sends.is_empty() && receives.is_empty(), "there is no other process"),
        }
    }

    /// Gives each other process its list, and returns the list that each gave this one.
    pub(super) fn all_to_all(&self, lists: &[Vec<u64>]) -> Vec<Vec<u64>> {
        let lengths: Vec<Vec<u64>> = lists.iter().map(|list| vec![list.len() as u64]).collect();
        let lengths = self.swap(&lengths, vec![vec![0]; self.count()]);
        self.swap(lists, lengths.iter().map(|length| vec![0; length[0] as usize]).collect())
    }

    /// Like [`all_to_all`](Self::all_to_all), but fills `incoming`, whose lengths are known.
    fn swap(&self, outgoing: &[Vec<u64>], mut incoming: Vec<Vec<u64>>) -> Vec<Vec<u64>> {
        let sends: Vec<_> =
            self.others().map(|process| (process, &outgoing[process][..])).collect();
        let mut receives: Vec<_> = incoming.iter_mut().map(Vec::as_mut_slice).enumerate().collect();
        receives.remove(self.own());
        self.exchange(&sends, &mut receives);
        incoming
    }

    /// Sends words to the root, which must [receive](Self::receive_from_others) them.
    pub(crate) fn send_to_root(&self, words: &[u64]) {
        self.exchange(&[(ROOT, &[words.len() as u64])], &mut []);
        self.exchange(&[(ROOT, words)], &mut []);
    }

    /// On the root, receives the words that each other process sends, in the order of the processes.
    pub(crate) fn receive_from_others(&self) -> impl Iterator<Item = Vec<u64>> {
        self.others().map(|process| {
            let mut length = [0];
            self.exchange(&[], &mut [(process, &mut length)]);
            let mut words = vec![0; length[0] as usize];
            self.exchange(&[], &mut [(process, &mut words)]);
            words
        })
    }

    /// Returns every process's value, this one's included, once all processes have called it.
    pub(crate) fn gather(&self, value: u64) -> Vec<u64> {
        let values = vec![vec![value]; self.count()];
        self.swap(&values, values.clone()).concat()
    }

    /// Whether `holds` is true on some process.
    pub(crate) fn any(&self, holds: bool) -> bool {
        self.gather(holds.into()).contains(&1)
    }

    /// Whether `holds` is true on every process.
    pub(crate) fn all(&self, holds: bool) -> bool {
        !self.any(!holds)
    }

    /// Returns once every process has called it.
    pub(crate) fn barrier(&self) {
        self.gather(0);
    }
}
