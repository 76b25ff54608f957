//! Adjacency lists, and single-source distances along them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The distance of a state that cannot be reached.
pub(crate) const UNREACHED: u32 = u32::MAX;

/// A list of nodes for each node, in compressed sparse rows.
pub(crate) struct Lists {
    starts: Vec<u32>,
    nodes: Vec<u32>,
    /// The cost of the edge to each entry of `nodes`. Empty if every cost is 1.
    costs: Vec<u32>,
}

impl Lists {
    /// Builds the lists from (node, neighbour) pairs by a counting sort. `own_costs` has the cost
    /// of each pair, or is empty if every cost is 1.
    pub(crate) fn new(
        count: usize,
        pairs: impl Iterator<Item = (u32, u32)> + Clone,
        own_costs: &[u32],
    ) -> Self {
        // Until the entries are placed, each node's start is stored one index later than usual.
        let mut starts = vec![0_u32; count + 2];
        for (node, _) in pairs.clone() {
            starts[node as usize + 2] += 1;
        }
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut nodes = vec![0; starts[count + 1] as usize];
        let mut costs = vec![0; own_costs.len()];
        for (place, (node, entry)) in pairs.enumerate() {
            let next = &mut starts[node as usize + 1];
            nodes[*next as usize] = entry;
            if let Some(&cost) = own_costs.get(place) {
                costs[*next as usize] = cost;
            }
            *next += 1;
        }
        starts.pop();
        Self { starts, nodes, costs }
    }

    #[inline(always)]
    pub(crate) fn of(&self, node: usize) -> &[u32] {
        &self.nodes[self.starts[node] as usize..self.starts[node + 1] as usize]
    }

    /// The costs of the edges to the nodes that [`of`](Self::of) lists.
    #[inline]
    pub(crate) fn costs_of(&self, node: usize) -> impl Iterator<Item = u32> {
        let edges = self.starts[node] as usize..self.starts[node + 1] as usize;
        edges.map(|edge| self.costs.get(edge).copied().unwrap_or(1))
    }

    pub(crate) fn has_costs(&self) -> bool {
        !self.costs.is_empty()
    }

    /// The distance along the lists from `source` to each node.
    pub(crate) fn distances(&self, source: usize) -> Vec<u32> {
        let mut distances = vec![UNREACHED; self.starts.len() - 1];
        distances[source] = 0;
        if self.has_costs() {
            self.settle_by_cost(source, &mut distances);
            return distances;
        }
        // Every neighbour is written at the queue's end, new or not, so the queue has a spare slot.
        let mut queue = vec![source as u32; distances.len() + 1];
        let mut next = 0;
        let mut end = 1;
        while next < end {
            let node = queue[next] as usize;
            let distance = distances[node] + 1;
            // The processor cannot predict which nodes are new, so this loop is branch-free.
            for &other in self.of(node) {
                let known = distances[other as usize];
                queue[end] = other;
                end += usize::from(known == UNREACHED);
                distances[other as usize] = known.min(distance);
            }
            next += 1;
        }
        distances
    }

    /// Runs Dijkstra's algorithm. Most costs are small, so the nodes that are less than `RING`
    /// farther than the nearest wait in a ring of buckets, as in Dial's algorithm. Only the others
    /// need a heap.
    fn settle_by_cost(&self, source: usize, distances: &mut [u32]) {
        const RING: u32 = 256;
        let mut ring = vec![Vec::new(); RING as usize];
        let mut far = BinaryHeap::from([Reverse((0, source))]);
        while let Some(&Reverse((mut distance, _))) = far.peek() {
            let mut last_in_ring = distance;
            while distance <= last_in_ring {
                while let Some(&Reverse((_, node))) = far.peek().filter(|next| next.0.0 == distance)
                {
                    far.pop();
                    ring[(distance % RING) as usize].push(node);
                }
                while let Some(node) = ring[(distance % RING) as usize].pop() {
                    // A node stays in its old bucket after a cheaper path is found, so skip it there.
                    if distances[node] < distance {
                        continue;
                    }
                    for (&other, cost) in self.of(node).iter().zip(self.costs_of(node)) {
                        let further = distance.checked_add(cost).expect("a distance fits 32 bits");
                        if further >= distances[other as usize] {
                            continue;
                        }
                        distances[other as usize] = further;
                        if cost < RING {
                            last_in_ring = last_in_ring.max(further);
                            ring[(further % RING) as usize].push(other as usize);
                        } else {
                            far.push(Reverse((further, other as usize)));
                        }
                    }
                }
                distance += 1;
            }
        }
    }
}
