//! Adjacency lists, and single-source distances along them.

/// The distance of a state that cannot be reached.
pub(crate) const UNREACHED: u32 = u32::MAX;

/// A list of nodes for each node, in compressed sparse rows.
pub(crate) struct Lists {
    starts: Vec<u32>,
    nodes: Vec<u32>,
    /// The cost of the edge to each entry of `nodes`. Empty if every cost is 1.
    costs: Vec<u8>,
}

impl Lists {
    /// Builds the lists from (node, neighbour) pairs by a counting sort. `own_costs` has the cost
    /// of each pair, or is empty if every cost is 1.
    pub(crate) fn new(
        count: usize,
        pairs: impl Iterator<Item = (u32, u32)> + Clone,
        own_costs: &[u8],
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

    /// Runs Dial's algorithm, with a ring of buckets: one for each distance that an edge can reach.
    fn settle_by_cost(&self, source: usize, distances: &mut [u32]) {
        const RING: usize = u8::MAX as usize + 1;
        let mut ring = vec![Vec::new(); RING];
        ring[0].push(source);
        let mut distance = 0;
        let mut farthest = 0;
        while distance <= farthest {
            while let Some(node) = ring[distance as usize % RING].pop() {
                // A node stays in its old bucket after a cheaper path is found, so skip it there.
                if distances[node] < distance {
                    continue;
                }
                for (&other, &cost) in
                    self.of(node).iter().zip(&self.costs[self.starts[node] as usize..])
                {
                    let further = distance + u32::from(cost);
                    if further < distances[other as usize] {
                        distances[other as usize] = further;
                        farthest = farthest.max(further);
                        ring[further as usize % RING].push(other as usize);
                    }
                }
            }
            distance += 1;
        }
    }
}
