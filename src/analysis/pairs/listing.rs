//! All pairs: their distribution, the hardest, and samples.

use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;

use super::multi_source::MultiSource;
use crate::analysis::distribution::Distribution;
use crate::analysis::listing::{
    CaseMap, Cases, Known, Listing, SampledLevel, Solved, Source, Visit, Within, reserve_cases,
};
use crate::definition::State;
use crate::oracle::{Case, ListedGraph, Oracle, PairOracle, SavedTable};
use crate::plan::PairsPlan;
use crate::support::adjacency::UNREACHED;
use crate::support::error::{Error, Result};
use crate::support::random::Random;

/// A level's sample aims for at most this many starts, since each start needs a search.
const SAMPLED_STARTS: usize = 256;

pub(in crate::analysis) struct AllPairs {
    pub(in crate::analysis) oracle: PairOracle,
    pub(in crate::analysis) searches: MultiSource,
}

impl AllPairs {
    /// Lists the graph, and counts the pairs at each distance by a multi-source search.
    pub(in crate::analysis) fn search(plan: PairsPlan, saved: Option<SavedTable>) -> Result<Self> {
        let graph = ListedGraph::new(&plan.space, &plan.profile, &plan.context)?;
        let searches = MultiSource::whole(&graph, &plan.context)?;
        if searches.pairs.is_empty() {
            return Err(Error::input("every state is forbidden"));
        }
        Ok(Self {
            oracle: PairOracle::with_graph(plan, saved.map(SavedTable::for_pairs), Some(graph)),
            searches,
        })
    }

    pub(in crate::analysis) fn graph(&self) -> &ListedGraph<'static> {
        self.oracle.graph.as_ref().expect("all pairs have a graph")
    }

    pub(in crate::analysis) fn distribution(&self) -> Distribution {
        let max_distance = self.oracle.context.options.max_distance;
        Distribution::up_to(max_distance, self.searches.pairs.clone(), self.searches.diameter())
    }

    fn case(&self, start: usize, target: usize) -> Case {
        Case::pair(self.graph().state(start), self.graph().state(target))
    }

    /// The nodes whose eccentricity is at least `distance`, in the order of their states.
    fn reaching(&self, distance: u32) -> Vec<usize> {
        let nodes =
            self.graph().nodes().filter(|&node| self.searches.eccentricities[node] >= distance);
        nodes.sorted_by_cached_key(|&node| self.graph().state(node)).collect()
    }

    /// Up to `count` different pairs at `distance`.
    fn sample_at(&self, distance: u32, count: usize, random: &mut Random) -> Vec<Case> {
        let mut starts = self.reaching(distance);
        random.shuffle(&mut starts);
        // Take a few targets from each of many starts, then all targets if the sample is too small.
        let few = count.div_ceil(starts.len().clamp(1, SAMPLED_STARTS));
        let mut pairs = IndexSet::new();
        for per_start in [few, usize::MAX] {
            for &start in &starts {
                if pairs.len() >= count {
                    break;
                }
                let mut targets = self.graph().targets_at(start, distance);
                random.shuffle(&mut targets);
                pairs.extend(targets.into_iter().take(per_start).map(|target| (start, target)));
            }
        }
        pairs.into_iter().take(count).map(|(start, target)| self.case(start, target)).collect()
    }
}

impl Solved for AllPairs {
    fn oracle(&self) -> &dyn Oracle {
        &self.oracle
    }
}

impl Listing for AllPairs {
    fn each_hardest(&self, distance: u32, _: usize, visit: Visit<'_>) -> Result<()> {
        for start in self.reaching(distance) {
            let targets = self.graph().targets_at(start, distance);
            for case in targets.into_iter().map(|target| self.case(start, target)).sorted() {
                if visit(case)?.is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn symmetries(&self) -> Vec<CaseMap<'_>> {
        let graph = self.graph();
        let mut maps: Vec<CaseMap<'_>> = Vec::new();
        graph.each_automorphism(|images| {
            maps.push(Box::new(move |case| {
                let start = images[graph.node(&case.start)?];
                let target = images[graph.node(case.target.as_ref()?)?];
                Some(self.case(start as usize, target as usize))
            }));
        });
        maps
    }
}

impl Source for AllPairs {
    fn sample(&self, distances: Within, count: usize, seed: u64) -> Result<Vec<SampledLevel>> {
        let different = self.searches.pairs.total().min(count as u128);
        let _memory = reserve_cases(different as u64, &self.oracle, &self.oracle.context.budget)?;
        let greatest = self.searches.max_distance();
        let share = distances.share(count, self.searches.pairs.rows());
        let mut random = Random::new(seed);
        let mut levels = Vec::new();
        for &(distance, _) in self.searches.pairs.within(distances.up_to(greatest)?) {
            levels.extend(SampledLevel::of(distance, self.sample_at(distance, share, &mut random)));
        }
        Ok(levels)
    }

    fn all(&self) -> Result<Cases<'_>> {
        let graph = self.graph();
        let states: Arc<[(usize, State)]> =
            graph.nodes().map(|node| (node, graph.state(node))).collect();
        let count = states.len();
        let stream = (0..count).flat_map(move |target| {
            let states = states.clone();
            let distances = graph.predecessors.distances(states[target].0);
            (0..count).map(move |start| {
                let distance = distances[states[start].0];
                let case = Case::pair(states[start].1.clone(), states[target].1.clone());
                Ok(Known { case, distance: (distance != UNREACHED).then_some(distance) })
            })
        });
        Ok(Cases { stream: Box::new(stream), count: (count as u64).pow(2) })
    }
}
