//! The dense engine where moves have costs.
//!
//! The planes hold whole distances, not distances mod 3, so every earlier level can be read from
//! them. A level is made in *rounds*, and each further round follows zero-cost moves from the last.
//! A round pushes each of its source levels by the moves of one cost. Every move of a state is
//! still played once, and nothing is kept for states that are yet to be found.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::frontier_list::NewNodes;
use super::graph::DenseGraph;
use super::plain::DenseEngine;
use super::visited::VisitedCopies;
use crate::definition::Cost;
use crate::engine::planes::OnPlanes;
use crate::search::{Expand, Expanded, Monitor, NextLevel, Resume, SourceLevel};
use crate::storage::{CheckpointStore, Geometry, LevelPlanes};
use crate::support::error::Result;

/// The most ranks that the recent levels list, all together.
const MOST_LISTED: usize = 1 << 16;

/// Where some states are, so that finding them takes no pass over all planes.
#[derive(Clone)]
enum Location {
    /// The ranks of the states, if they are few.
    Listed(Vec<u64>),
    /// For each block, the cache lines that hold some of the states. Empty if they are unknown.
    InLines(Vec<u128>),
}

impl Location {
    fn into_lines(self, geometry: Geometry) -> Vec<u128> {
        match self {
            Self::InLines(lines) => lines,
            Self::Listed(ranks) => geometry.lines_of(&ranks),
        }
    }

    /// Returns the union of both sets, which stays a list only up to `most_listed` ranks.
    fn joined(self, other: &Self, most_listed: usize, geometry: Geometry) -> Self {
        match (self, other) {
            (Self::Listed(mut ranks), Self::Listed(more))
                if ranks.len() + more.len() <= most_listed =>
            {
                ranks.extend(more);
                Self::Listed(ranks)
            }
            (own, other) => {
                let mut lines = own.into_lines(geometry);
                for (lines, more) in lines.iter_mut().zip(other.clone().into_lines(geometry)) {
                    *lines |= more;
                }
                Self::InLines(lines)
            }
        }
    }
}

/// The levels that later ones may still be made from, and the last round.
struct Recent {
    levels: BTreeMap<u32, Location>,
    last_round: Location,
    /// Whether a round reads all of its sources before it writes. A round made in parts does not:
    /// its first part clears frontier bits of the last round, whose planes it shares.
    keeps_frontier: bool,
}

impl Recent {
    fn of(&self, source: SourceLevel) -> &Location {
        if source.cost == 0 { &self.last_round } else { &self.levels[&source.distance] }
    }

    /// Visits the ranks of a source that is not listed, in one segment.
    fn each_rank(
        &self,
        source: SourceLevel,
        planes: &LevelPlanes,
        segment: usize,
        visit: impl FnMut(&[u64]) -> Result<()>,
    ) -> Result<()> {
        match self.of(source) {
            Location::Listed(_) => Ok(()),
            Location::InLines(_) if source.cost == 0 && self.keeps_frontier => {
                planes.each_frontier_rank(segment, visit)
            }
            Location::InLines(lines) => planes.each_rank_at(source.distance, segment, lines, visit),
        }
    }

    /// All ranks of a source, which must be few.
    fn ranks(&self, source: SourceLevel, planes: &LevelPlanes) -> Result<Vec<u64>> {
        if let Location::Listed(ranks) = self.of(source) {
            return Ok(ranks.clone());
        }
        let mut all = Vec::new();
        for segment in 0..planes.geometry().segments() {
            self.each_rank(source, planes, segment, |ranks| {
                all.extend(ranks);
                Ok(())
            })?;
        }
        Ok(all)
    }
}

pub(crate) struct DenseWithCosts<G: DenseGraph> {
    inner: OnPlanes<DenseEngine<G>>,
    greatest_cost: u32,
    recent: Recent,
}

impl<G: DenseGraph> DenseWithCosts<G> {
    pub(crate) fn new(inner: OnPlanes<DenseEngine<G>>, greatest_cost: u32) -> Self {
        let recent = Recent {
            levels: BTreeMap::new(),
            last_round: Location::Listed(Vec::new()),
            keeps_frontier: inner.engine.parts().count() == 1,
        };
        Self { inner, greatest_cost, recent }
    }

    pub(crate) fn into_planes(self) -> LevelPlanes {
        self.inner.into_planes()
    }

    /// Makes a round on one thread, and returns its ranks.
    fn small_round(&mut self, next: NextLevel<'_>) -> Result<Vec<u64>> {
        let OnPlanes { engine, step, .. } = &mut self.inner;
        let lists = next.sources.iter().map(|&source| self.recent.ranks(source, &step.planes));
        let lists: Vec<Vec<u64>> = lists.collect::<Result<_>>()?;
        step.add_small_level(next.distance, |level| {
            for (source, ranks) in next.sources.iter().zip(&lists) {
                engine.graph.extend_small_frontier(ranks, source.cost, false, level)?;
            }
            Ok(())
        })
    }

    /// Makes a round through the visited set, and returns its size.
    fn wide_round(&mut self, next: NextLevel<'_>, monitor: &dyn Monitor) -> Result<u64> {
        let OnPlanes { engine, step, .. } = &mut self.inner;
        let geometry = step.planes.geometry();
        for part in engine.parts() {
            engine.load(step, part.clone())?;
            let graph = &engine.graph;
            let visited =
                VisitedCopies::new(&mut engine.copies, geometry, part.clone(), next.frontier);
            for &source in next.sources {
                if let Location::Listed(ranks) = self.recent.of(source) {
                    push_ranks(graph, ranks, source.cost, &visited)?;
                }
            }
            // A segment's planes stay in the cache from one source to the next.
            (0..geometry.segments()).into_par_iter().try_for_each(|segment| {
                monitor.check_cancelled()?;
                next.sources.iter().try_for_each(|&source| {
                    self.recent.each_rank(source, &step.planes, segment, |ranks| {
                        push_ranks(graph, ranks, source.cost, &visited)
                    })
                })
            })?;
            step.extend(next.distance, part, &visited, monitor)?;
        }
        Ok(step.finish(next.distance, monitor))
    }

    fn remember(&mut self, distance: u32, round: Location) {
        let levels = &mut self.recent.levels;
        let most_listed = MOST_LISTED / (self.greatest_cost as usize + 1);
        let earlier = levels.remove(&distance).unwrap_or(Location::Listed(Vec::new()));
        levels.insert(
            distance,
            earlier.joined(&round, most_listed, self.inner.step.planes.geometry()),
        );
        while let Some(oldest) = levels.first_entry()
            && oldest.key() + self.greatest_cost < distance
        {
            oldest.remove();
        }
        self.recent.last_round = round;
    }
}

fn push_ranks(
    graph: &impl DenseGraph,
    ranks: &[u64],
    cost: Cost,
    visited: &VisitedCopies<'_>,
) -> Result<()> {
    let mut nodes = Vec::new();
    graph.append_nodes(ranks, &mut nodes);
    graph.push(&nodes, cost, visited.own(), &mut NewNodes::new(None))
}

impl<G: DenseGraph> Expand for DenseWithCosts<G> {
    fn expand(&mut self, next: NextLevel<'_>, monitor: &dyn Monitor) -> Result<Expanded> {
        let planes = &mut self.inner.step.planes;
        if !planes.make_room_for(next.distance)? {
            return Ok(Expanded::NoRoom);
        }
        let count = if next.sources.is_empty() {
            self.inner.step.seed(&mut self.inner.goals, monitor)?;
            self.inner.step.finish(0, monitor)
        } else if next.frontier <= self.inner.small_frontier_limit && planes.are_in_local_memory() {
            let ranks = self.small_round(next)?;
            let count = ranks.len() as u64;
            monitor.advance(count);
            self.remember(next.distance, Location::Listed(ranks));
            return Ok(Expanded::States(count));
        } else {
            self.wide_round(next, monitor)?
        };
        if count > 0 {
            let lines = self.inner.step.planes.frontier_lines().to_vec();
            self.remember(next.distance, Location::InLines(lines));
        }
        Ok(Expanded::States(count))
    }
}

impl<G: DenseGraph> Resume for DenseWithCosts<G> {
    fn unsaved_bytes(&self) -> u64 {
        self.inner.unsaved_bytes()
    }

    fn save(&mut self, store: &CheckpointStore) -> Result<Vec<u64>> {
        self.inner.save(store)
    }

    fn mark_saved(&mut self) {
        self.inner.mark_saved();
    }

    fn restore(&mut self, store: &CheckpointStore, distance: u32, record: &[u64]) -> Result<()> {
        let levels = distance.saturating_sub(self.greatest_cost)..=distance;
        self.recent.levels = levels.map(|own| (own, Location::InLines(Vec::new()))).collect();
        self.inner.restore(store, distance, record)
    }
}
