//! Distances between all pairs of states: searches from hundreds of sources at once, a bit for
//! each in every state's word, and from one source in each symmetry class.
//!
//! Time: a pass over all edges for each level and batch of sources. Memory: two words a state.

use std::time::Instant;

use itertools::Itertools;
use rayon::prelude::*;

use super::graph::Graph;
use crate::search::{Event, Expand, Search, run_levels};
use crate::support::cpu::{ones, vectorized};
use crate::support::error::Result;

/// How many nodes one task takes.
const CHUNK: usize = 1024;

#[derive(Default)]
pub(super) struct Sweep {
    /// The number of ordered pairs at each distance.
    pub(super) pairs: Vec<u128>,
    /// For each node, the distance of the farthest node that it can reach.
    pub(super) eccentricities: Vec<u32>,
    /// Whether every state can reach every other.
    pub(super) connected: bool,
}

/// Up to 64 sources whose classes have one size.
type Lane = (u64, Vec<u32>);

impl Sweep {
    /// `None` if it would not end by the deadline.
    pub(super) fn of(
        graph: &Graph,
        search: &Search,
        deadline: Option<Instant>,
    ) -> Result<Option<Self>> {
        let classes = graph.classes(search.symmetry);
        let mut sizes = vec![0_u64; graph.len()];
        graph.nodes().for_each(|node| sizes[classes[node] as usize] += 1);
        let by_size = (0..)
            .zip(&sizes)
            .filter(|&(_, &size)| size > 0)
            .map(|(node, &size)| (size, node))
            .into_group_map();
        let lanes = by_size.iter().sorted().flat_map(|(&size, sources)| {
            sources.chunks(64).map(move |sources| (size, sources.to_vec()))
        });
        let lanes: Vec<Lane> = lanes.collect();

        let states: u64 = sizes.iter().sum();
        let mut sweep =
            Self { pairs: Vec::new(), eccentricities: vec![0; graph.len()], connected: true };
        search.tell(Event::Started { unit: "pairs", total: Some(states * states) });
        let wide =
            search.room() / graph.len() as u64 > graph.bytes_per_node + 2 * 64 && lanes.len() > 1;
        let finished = if wide {
            sweep.run::<8>(graph, &lanes, search, deadline)
        } else {
            sweep.run::<1>(graph, &lanes, search, deadline)
        };
        search.tell(Event::Finished);

        sweep.connected = sweep.pairs.iter().sum::<u128>() == u128::from(states * states);
        sweep.eccentricities =
            classes.iter().map(|&source| sweep.eccentricities[source as usize]).collect();
        Ok(finished?.then_some(sweep))
    }

    fn run<const N: usize>(
        &mut self,
        graph: &Graph,
        lanes: &[Lane],
        search: &Search,
        deadline: Option<Instant>,
    ) -> Result<bool> {
        let (start, whole) = (Instant::now(), search.auxiliary().silent());
        let mut balls = [(); 2].map(|()| vec![Bits([0; N]); graph.len()]);
        for (done, batch) in (1..).zip(lanes.chunks(N)) {
            let mut counts = Vec::new();
            let mut searches = Searches {
                graph,
                lanes: batch,
                balls: &mut balls,
                eccentricities: &mut self.eccentricities,
                deadline,
                late: false,
            };
            run_levels(&mut searches, &whole, None, &mut counts)?;
            if searches.late {
                return Ok(false);
            }
            self.pairs.resize(self.pairs.len().max(counts.len()), 0);
            self.pairs
                .iter_mut()
                .zip(&counts)
                .for_each(|(total, &count)| *total += u128::from(count));
            search.tell(Event::Advanced(counts.iter().sum()));

            let left = lanes.len().div_ceil(N) as u32 - done;
            if left > 0
                && deadline.is_some_and(|deadline| {
                    Instant::now() + start.elapsed() / done * left > deadline
                })
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

#[derive(Clone, Copy)]
struct Bits<const N: usize>([u64; N]);

/// One batch of searches.
struct Searches<'a, const N: usize> {
    graph: &'a Graph,
    lanes: &'a [Lane],
    /// For each node, the sources within the last distance of it; and room for the next.
    balls: &'a mut [Vec<Bits<N>>; 2],
    eccentricities: &'a mut [u32],
    deadline: Option<Instant>,
    /// Whether the deadline ended the searches.
    late: bool,
}

impl<const N: usize> Expand for Searches<'_, N> {
    fn expand(&mut self, distance: u32) -> Result<u64> {
        self.late = self.deadline.is_some_and(|deadline| Instant::now() > deadline);
        if self.late {
            return Ok(0);
        }
        let [current, next] = &mut *self.balls;
        if distance == 0 {
            current.fill(Bits([0; N]));
            for (lane, (_, sources)) in self.lanes.iter().enumerate() {
                sources
                    .iter()
                    .enumerate()
                    .for_each(|(bit, &source)| current[source as usize].0[lane] |= 1 << bit);
            }
            return Ok(self.lanes.iter().map(|(size, sources)| size * sources.len() as u64).sum());
        }
        let all: [u64; N] = std::array::from_fn(|lane| {
            self.lanes.get(lane).map_or(0, |(_, sources)| u64::MAX >> (64 - sources.len()))
        });
        let (lists, ball) = (&self.graph.predecessors, &current[..]);
        let grow = |(chunk, next): (usize, &mut [Bits<N>])| {
            vectorized(
                #[inline(always)]
                || {
                    let (mut counts, mut alive) = ([0_u64; N], [0_u64; N]);
                    for (node, next) in (chunk * CHUNK..).zip(next) {
                        let old = ball[node].0;
                        let mut new = old;
                        if old != all {
                            for &before in lists.of(node) {
                                let bits = &ball[before as usize].0;
                                new = std::array::from_fn(|lane| new[lane] | bits[lane]);
                            }
                            for lane in 0..N {
                                counts[lane] += u64::from((new[lane] ^ old[lane]).count_ones());
                                alive[lane] |= new[lane] ^ old[lane];
                            }
                        }
                        next.0 = new;
                    }
                    (counts, alive)
                },
            )
        };
        let parts: Vec<_> = next.par_chunks_mut(CHUNK).enumerate().map(grow).collect();
        self.balls.swap(0, 1);

        let mut pairs = 0;
        for (lane, (size, sources)) in self.lanes.iter().enumerate() {
            pairs += size * parts.iter().map(|(counts, _)| counts[lane]).sum::<u64>();
            let alive = parts.iter().fold(0, |any, (_, alive)| any | alive[lane]);
            ones(alive).for_each(|bit| self.eccentricities[sources[bit] as usize] = distance);
        }
        Ok(pairs)
    }
}
