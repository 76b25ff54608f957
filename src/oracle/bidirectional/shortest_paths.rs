//! All states on the shortest solutions of one instance.

use rustc_hash::FxHashMap;

use super::goal_search::{GoalSearch, Graph};
use super::half_search::HalfSearch;
use crate::definition::State;
use crate::graph::Key;
use crate::search::Context;
use crate::search::Monitor;
use crate::support::error::Result;

/// The memory for each state on a shortest path, excluding the words of its key. The figure covers
/// an entry in a map that has just grown and an entry in a list.
const BYTES_PER_STATE: u64 = 160;

pub(crate) struct ShortestPaths {
    /// The instance's distance.
    pub(crate) distance: u32,
    graph: Graph,
    distances: FxHashMap<Key, u32>,
}

impl ShortestPaths {
    /// The distance of a state, if the state lies on one of the shortest paths.
    pub(crate) fn distance_of(&self, state: &State) -> Option<u32> {
        self.distances.get(&self.graph.key(state)?).copied()
    }
}

/// Traces the shortest paths to the instance and to the goals from where the half-searches met.
pub(super) struct Tracer<'a> {
    pub(super) goal_search: &'a GoalSearch,
    pub(super) case_half: &'a HalfSearch,
    pub(super) total: u32,
    /// The memory left over beside the two half-searches.
    pub(super) memory: u64,
    pub(super) context: &'a Context,
}

impl Tracer<'_> {
    pub(super) fn paths(&self, met: Vec<Key>) -> Result<ShortestPaths> {
        let goal_half = self.goal_search.goal_half.as_ref();
        let to_goal = |key: &[u64]| goal_half.and_then(|half| half.engine.distance(key));
        let to_case = |key: &[u64]| self.total.checked_sub(self.case_half.engine.distance(key)?);
        // If the goal is a condition, the search ends at a goal, whose distance is 0.
        let seeds: FxHashMap<Key, u32> =
            met.into_iter().map(|key| (key.clone(), to_goal(&key).unwrap_or(0))).collect();
        let above =
            self.follow(seeds.clone(), &self.goal_search.upwards, |key, distance, cost| {
                to_case(key).filter(|&own| own == distance + cost)
            })?;
        let mut distances =
            self.follow(seeds, &self.goal_search.downwards, |key, distance, cost| {
                to_goal(key).filter(|own| own + cost == distance)
            })?;
        distances.extend(above);
        Ok(ShortestPaths {
            distance: self.total,
            graph: self.goal_search.upwards.clone(),
            distances,
        })
    }

    /// Extends `distances` along the shortest paths in `graph`. `on_a_path` gets a neighbour's key,
    /// the distance before the move and the move's cost. It returns the neighbour's distance if the
    /// neighbour lies on a shortest path.
    fn follow(
        &self,
        mut distances: FxHashMap<Key, u32>,
        graph: &Graph,
        on_a_path: impl Fn(&[u64], u32, u32) -> Option<u32>,
    ) -> Result<FxHashMap<Key, u32>> {
        let words = graph.words();
        let mut pending: Vec<(Key, u32)> = distances.clone().into_iter().collect();
        let mut neighbours = Vec::new();
        while let Some((key, distance)) = pending.pop() {
            self.context.check_cancelled()?;
            if distances.len() as u64 * (BYTES_PER_STATE + 16 * words as u64) > self.memory / 2 {
                let when = format!("while the solutions at distance {} were traced", self.total);
                return Err(self.context.budget.exhausted(&when).into());
            }
            for &cost in self.goal_search.space.costs.all() {
                neighbours.clear();
                graph.predecessors(&key, cost, &mut neighbours)?;
                for other in neighbours.chunks_exact(words) {
                    if let Some(own) = on_a_path(other, distance, cost)
                        && distances.insert(Key::from_slice(other), own).is_none()
                    {
                        pending.push((Key::from_slice(other), own));
                    }
                }
            }
        }
        Ok(distances)
    }
}
