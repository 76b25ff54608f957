//! Distances between all pairs of states.
//!
//! Hundreds of searches run at once as a *batch*, with one bit per search at every node, as in Then
//! and others, "The more the merrier: efficient multi-source graph traversal" (2014). One source
//! stands for its whole orbit under the graph's symmetries.
//!
//! Time: a pass over all edges for each level and batch of sources. Memory: two bits for each node
//! and source of a batch. With costs, each source has a search of its own.

use std::collections::BTreeMap;
use std::time::Instant;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::analysis::distribution::Bounds;
use crate::definition::Costs;
use crate::oracle::ListedGraph;
use crate::search::{Context, run_levels};
use crate::search::{Expand, Expanded, Monitor, NextLevel};
use crate::support::adjacency::{Lists, UNREACHED};
use crate::support::buffer::Buffer;
use crate::support::cpu::{ones, vectorized};
use crate::support::error::Result;
use crate::support::level_sizes::LevelSizes;

/// The number of sources in a batch: one cache line of bits. If memory is short, a batch has 64.
pub(in crate::analysis) const SOURCES_AT_ONCE: usize = 512;
/// How many nodes one task takes.
const TASK: usize = 1024;

pub(in crate::analysis) struct MultiSource {
    /// The number of ordered pairs at each distance. Empty if every state is forbidden.
    pub(super) pairs: LevelSizes<u128>,
    /// For each node, the distance of the farthest node that it can reach.
    pub(in crate::analysis) eccentricities: Vec<u32>,
    /// Whether every state can reach every other.
    pub(in crate::analysis) connected: bool,
}

/// Up to 64 sources whose bits share a word. Their orbits all have the same size.
struct SourceWord {
    class_size: u64,
    sources: Vec<u32>,
}

/// The inputs that all batches of a multi-source search share.
struct Job<'a> {
    predecessors: &'a Lists,
    words: &'a [SourceWord],
    context: &'a Context,
    deadline: Option<Instant>,
}

impl Job<'_> {
    /// Whether the remaining batches would miss the deadline, at the pace of the first `done`.
    fn would_be_late(&self, start: Instant, done: u32, batches: u32) -> bool {
        let expected_end = start + start.elapsed() / done * batches;
        done < batches && self.deadline.is_some_and(|deadline| expected_end > deadline)
    }
}

impl MultiSource {
    pub(in crate::analysis) fn whole(graph: &ListedGraph<'_>, context: &Context) -> Result<Self> {
        Ok(Self::until(None, graph, context)?
            .expect("a multi-source search without a deadline ends"))
    }

    /// Runs the searches, or returns `None` if they would not finish by the deadline.
    pub(in crate::analysis) fn until(
        deadline: Option<Instant>,
        graph: &ListedGraph<'_>,
        context: &Context,
    ) -> Result<Option<Self>> {
        let orbits = if context.options.symmetry {
            graph.orbits()
        } else {
            (0..graph.len() as u32).collect()
        };
        let words = source_words(graph.nodes().map(|node| orbits[node]), graph.len());
        let all_pairs = (graph.nodes().count() as u64).pow(2);
        // Each node has two sets of bits, with a bit for each source.
        let wide_memory = (2 * graph.len() * SOURCES_AT_ONCE / 8) as u64;
        let is_wide = words.len() > 1 && wide_memory <= context.budget.available();

        let job = Job { predecessors: &graph.predecessors, words: &words, context, deadline };
        let mut searches = Self {
            pairs: LevelSizes::new(),
            eccentricities: vec![0; graph.len()],
            connected: true,
        };
        let is_finished = context.even_task("pairs", all_pairs, || {
            if graph.predecessors.has_costs() {
                searches.run_one_by_one(graph.successors(), &job)
            } else if is_wide {
                searches.run::<{ SOURCES_AT_ONCE / 64 }>(&job)
            } else {
                searches.run::<1>(&job)
            }
        })?;
        searches.connected = searches.pairs.total() == all_pairs.into();
        searches.eccentricities =
            orbits.iter().map(|&source| searches.eccentricities[source as usize]).collect();
        Ok(is_finished.then_some(searches))
    }

    /// The greatest distance of a pair.
    pub(in crate::analysis) fn max_distance(&self) -> u32 {
        self.pairs.max_distance()
    }

    /// A graph in which some state cannot reach another has no finite diameter.
    pub(in crate::analysis) fn diameter(&self) -> Bounds {
        Bounds { low: self.max_distance(), high: self.connected.then_some(self.max_distance()) }
    }

    /// Runs the searches in batches of `N` words. Returns false if the deadline stopped them.
    fn run<const N: usize>(&mut self, job: &Job<'_>) -> Result<bool> {
        let start = Instant::now();
        let silent = job.context.helper().silent();
        // A buffer is aligned, so that each node's bits lie in one cache line.
        let mut reached = Buffer::zeroed(N * self.eccentricities.len())?;
        let mut next = Buffer::zeroed(reached.len())?;
        let batches = job.words.len().div_ceil(N) as u32;
        for (done, words) in (1..).zip(job.words.chunks(N)) {
            let mut batch = Batch {
                job,
                words,
                reached: reached.as_chunks_mut::<N>().0,
                next: next.as_chunks_mut().0,
                eccentricities: &mut self.eccentricities,
                is_late: false,
            };
            let counts = run_levels(&mut batch, &Costs::unit(), &silent)?.counts;
            if batch.is_late {
                return Ok(false);
            }
            self.add(&counts, job.context);
            if job.would_be_late(start, done, batches) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Runs a separate search for each source, one word of sources at a time. Returns false if the
    /// deadline stopped the searches.
    fn run_one_by_one(&mut self, successors: &Lists, job: &Job<'_>) -> Result<bool> {
        let start = Instant::now();
        for (done, SourceWord { class_size, sources }) in (1..).zip(job.words) {
            let rows = sources.par_iter().map(|&source| {
                job.context.check_cancelled()?;
                let mut counts = FxHashMap::default();
                for distance in successors.distances(source as usize) {
                    if distance != UNREACHED {
                        *counts.entry(distance).or_default() += class_size;
                    }
                }
                Ok(LevelSizes::summed(counts))
            });
            for (&source, counts) in sources.iter().zip(rows.collect::<Result<Vec<_>>>()?) {
                self.eccentricities[source as usize] = counts.len() - 1;
                self.add(&counts, job.context);
            }
            if job.would_be_late(start, done, job.words.len() as u32) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Adds `counts`, the number of pairs at each distance from some sources, to the totals.
    fn add(&mut self, counts: &LevelSizes, context: &Context) {
        let all = [self.pairs.filled(), counts.widened().filled()].concat();
        self.pairs = LevelSizes::summed(all);
        context.advance(counts.total());
    }
}

/// Packs one source per orbit into words. `orbits` gives each allowed node's representative.
fn source_words(orbits: impl Iterator<Item = u32>, nodes: usize) -> Vec<SourceWord> {
    let mut sizes = vec![0_u64; nodes];
    for orbit in orbits {
        sizes[orbit as usize] += 1;
    }
    let mut by_size: BTreeMap<u64, Vec<u32>> = BTreeMap::new();
    for (source, &size) in (0..).zip(&sizes) {
        if size > 0 {
            by_size.entry(size).or_default().push(source);
        }
    }
    let mut words = Vec::new();
    for (class_size, sources) in by_size {
        words.extend(
            sources.chunks(64).map(|sources| SourceWord { class_size, sources: sources.to_vec() }),
        );
    }
    words
}

/// The searches of one batch, as an engine whose levels count pairs.
struct Batch<'a, const N: usize> {
    job: &'a Job<'a>,
    words: &'a [SourceWord],
    /// For each node, the sources that have reached it. `next` is the buffer for the next level.
    reached: &'a mut [[u64; N]],
    next: &'a mut [[u64; N]],
    eccentricities: &'a mut [u32],
    /// Whether the deadline ended the searches.
    is_late: bool,
}

/// The new pairs that one level found in a range of nodes, for each word of sources.
struct Gain<const N: usize> {
    pairs: [u64; N],
    /// The sources that reached a new node.
    growing: [u64; N],
}

impl<const N: usize> Expand for Batch<'_, N> {
    fn expand(&mut self, level: NextLevel<'_>, _: &dyn Monitor) -> Result<Expanded> {
        self.is_late = self.job.deadline.is_some_and(|deadline| Instant::now() > deadline);
        Ok(Expanded::States(if self.is_late {
            0
        } else if level.distance == 0 {
            self.start()
        } else {
            self.grow(level.distance)
        }))
    }
}

impl<const N: usize> Batch<'_, N> {
    fn start(&mut self) -> u64 {
        self.reached.fill([0; N]);
        for (index, word) in self.words.iter().enumerate() {
            for (bit, &source) in word.sources.iter().enumerate() {
                self.reached[source as usize][index] |= 1 << bit;
            }
        }
        self.words.iter().map(|word| word.class_size * word.sources.len() as u64).sum()
    }

    /// Makes the level at `distance`, and returns its number of pairs.
    fn grow(&mut self, distance: u32) -> u64 {
        let mut all_sources = [0; N];
        for (bits, word) in all_sources.iter_mut().zip(self.words) {
            *bits = u64::MAX >> (64 - word.sources.len());
        }
        let predecessors = self.job.predecessors;
        let reached = &self.reached[..];
        let tasks = self.next.par_chunks_mut(TASK).enumerate();
        let gains: Vec<Gain<N>> = tasks
            .map(|(task, next)| {
                vectorized(
                    #[inline(always)]
                    || pull(predecessors, reached, all_sources, task * TASK, next),
                )
            })
            .collect();
        std::mem::swap(&mut self.reached, &mut self.next);

        let mut pairs = 0;
        for (index, word) in self.words.iter().enumerate() {
            let mut growing = 0;
            for gain in &gains {
                pairs += word.class_size * gain.pairs[index];
                growing |= gain.growing[index];
            }
            for bit in ones(growing) {
                self.eccentricities[word.sources[bit] as usize] = distance;
            }
        }
        pairs
    }
}

/// Adds to each node the sources that have reached its predecessors. `next[0]` is node `first`.
#[inline(always)]
fn pull<const N: usize>(
    predecessors: &Lists,
    reached: &[[u64; N]],
    all_sources: [u64; N],
    first: usize,
    next: &mut [[u64; N]],
) -> Gain<N> {
    for (node, next) in (first..).zip(&mut *next) {
        let mut new = reached[node];
        if new != all_sources {
            for &before in predecessors.of(node) {
                let bits = &reached[before as usize];
                new = std::array::from_fn(|word| new[word] | bits[word]);
            }
        }
        *next = new;
    }
    // Counting has a loop of its own, so that the loop above can wait for many cache lines at once.
    let mut gain = Gain { pairs: [0; N], growing: [0; N] };
    for (new, old) in next.iter().zip(&reached[first..]) {
        for word in 0..N {
            gain.pairs[word] += u64::from((new[word] ^ old[word]).count_ones());
            gain.growing[word] |= new[word] ^ old[word];
        }
    }
    gain
}
