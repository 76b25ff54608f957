//! The processes that share one search.

/// A group of processes, of which rank 0 reports. A failure of any one ends them all.
pub(crate) trait Peers: Send + Sync {
    fn rank(&self) -> usize;

    fn size(&self) -> usize;

    /// Sends and receives all of these at once. Between two ranks, messages match in order.
    fn exchange(&self, sends: &[(usize, &[u64])], receives: &mut [(usize, &mut [u64])]);
}

impl dyn Peers + '_ {
    pub(crate) fn others(&self) -> impl Iterator<Item = usize> + use<> {
        let own = self.rank();
        (0..self.size()).filter(move |&rank| rank != own)
    }

    /// Gives each other rank its list, and returns the list that each gave this rank.
    pub(super) fn trade(&self, lists: &[Vec<u64>]) -> Vec<Vec<u64>> {
        let swap = |outgoing: &[Vec<u64>], mut incoming: Vec<Vec<u64>>| {
            let sends: Vec<_> = self.others().map(|rank| (rank, &outgoing[rank][..])).collect();
            let others = incoming.iter_mut().enumerate().filter(|&(rank, _)| rank != self.rank());
            self.exchange(
                &sends,
                &mut others.map(|(rank, list)| (rank, &mut list[..])).collect::<Vec<_>>(),
            );
            incoming
        };
        let lengths: Vec<Vec<u64>> = lists.iter().map(|list| vec![list.len() as u64]).collect();
        let lengths = swap(&lengths, vec![vec![0]; self.size()]);
        swap(lists, lengths.iter().map(|length| vec![0; length[0] as usize]).collect())
    }

    /// Every rank's value, this one's included. No rank returns before all have called.
    pub(crate) fn gather(&self, value: u64) -> Vec<u64> {
        let mut values = self.trade(&vec![vec![value]; self.size()]).concat();
        values.push(value);
        values
    }
}

/// [`gather`](Peers::gather), also for a process that works alone.
pub(super) fn gather(peers: Option<&dyn Peers>, value: u64) -> impl Iterator<Item = u64> {
    peers.map_or_else(|| vec![value], |peers| peers.gather(value)).into_iter()
}
