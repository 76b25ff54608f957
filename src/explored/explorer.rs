//! Finding all states that a start reaches, nearest first, while the caller plays the moves.

use std::collections::BTreeMap;
use std::fmt;
use std::time::{Duration, Instant};

use super::moves::{FoundMoves, state_of};
use super::puzzle::ExploredPuzzle;
use crate::definition::{Cost, MAX_COST};
use crate::plan::SearchPlan;
use crate::search::{Context, Event, MAX_DISTANCE, Monitor, Search};
use crate::support::adjacency::UNREACHED;
use crate::support::error::{Error, Result};
use crate::support::level_sizes::LevelSizes;
use crate::support::memory::resident;
use crate::support::phrases::{counted, grouped};
use crate::support::shortage::{Remedy, Shortage};
use crate::table::GraphTable;

/// The memory that is kept free for each state and each move, so that the caller's table of states
/// can double, and the searches that follow have room.
const BYTES_PER_STATE: u64 = 40;
const BYTES_PER_MOVE: u64 = 8;
/// The memory of the process is measured this often.
const BETWEEN_READINGS: Duration = Duration::from_millis(1);

/// What the states of an [`Explorer`] are wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objective {
    /// Counting them by their distance to a goal. Every state that the start reaches is explored.
    DistancesToGoals,
    /// Counting them by their distance from the start, up to [`Search::max_distance`].
    DistancesFromStart,
    /// [Solving](Explorer::into_solution) the start. No state past the nearest goal is explored.
    OneSolution,
}

/// A legal move of a state.
#[derive(Clone, Copy, Debug)]
pub struct FoundMove {
    /// The number that [`Explorer::name`] gave the move's name.
    pub name: u32,
    /// The move's cost, from 0 to 1,000,000.
    pub cost: i64,
    /// The number of the state after the move.
    pub next: u32,
}

/// Explores a puzzle whose moves the caller plays, once for each state.
///
/// The caller keeps the states, and numbers them as it meets them: the start is 0, and each new state
/// gets the next number. Whatever the process grows by counts against the search's memory limit.
///
/// ```
/// use antipodes::{Explorer, FoundMove, Objective, Search};
///
/// // A counter goes from 0 to 9 in steps of 1 or 3, and must end at 7.
/// let mut states = indexmap::IndexSet::from([0]);
/// let mut explorer = Explorer::new(&Search::new(), Objective::DistancesToGoals);
/// let steps = [1, 3].map(|step| (explorer.name(&format!("+{step}")), step));
/// while let [state] = explorer.next_states(1)?[..] {
///     let counter = states[state as usize];
///     let legal = steps.iter().filter(|(_, step)| counter + step <= 9);
///     let moves = legal.map(|&(name, step)| {
///         FoundMove { name, cost: 1, next: states.insert_full(counter + step).0 as u32 }
///     });
///     explorer.add(state, counter == 7, moves)?;
/// }
/// let puzzle = explorer.into_puzzle("counter", move |state| states[state as usize].to_string());
/// let analysis = Search::new().analyze(&puzzle)?;
/// assert_eq!(analysis.distribution().start_distance(), Some(3));
/// assert_eq!(analysis.distribution().unsolvable(), Some(2));
/// # Ok::<(), antipodes::Error>(())
/// ```
pub struct Explorer {
    context: Context,
    objective: Objective,
    moves: FoundMoves,
    goals: Vec<u32>,
    /// The least distance from the start that is known for each state.
    distances: Vec<u32>,
    /// The states that wait to be expanded, by that distance, and how many of the nearest were taken.
    waiting: BTreeMap<u32, Vec<u32>>,
    taken: usize,
    /// The sizes of the finished levels, and that of the current level so far.
    finished: LevelSizes,
    current: u64,
    /// The memory of the process at the beginning, and the time of the last reading.
    baseline: u64,
    last_reading: Instant,
}

impl Explorer {
    /// Begins at the start, which is state 0.
    pub fn new(search: &Search, objective: Objective) -> Self {
        let context = Context::new(search);
        context.emit(Event::Search { of: "the states from the start" });
        context.emit(Event::Started {
            unit: "states",
            total: None,
            is_exact: false,
            is_even: false,
        });
        let mut moves = FoundMoves::default();
        moves.spans.push(0..0);
        Self {
            context,
            objective,
            moves,
            goals: Vec::new(),
            distances: vec![0],
            waiting: BTreeMap::from([(0, vec![0])]),
            taken: 0,
            finished: LevelSizes::new(),
            current: 0,
            baseline: resident(),
            last_reading: Instant::now(),
        }
    }

    /// Returns the number of a move's name.
    pub fn name(&mut self, name: &str) -> u32 {
        self.moves.all_names.insert_full(name.to_owned()).0 as u32
    }

    /// The number of states at each distance from the start, for the levels that are finished.
    pub fn counts(&self) -> &[u64] {
        self.finished.list()
    }

    /// Returns up to `most` states, each of which must be [added](Self::add) before the next call.
    /// There are none once the exploration is over.
    ///
    /// # Errors
    ///
    /// An [`Error::Shortage`] if the memory limit is reached.
    pub fn next_states(&mut self, most: usize) -> Result<Vec<u32>> {
        self.context.check_cancelled()?;
        self.check_memory()?;
        while let Some((&distance, level)) = self.waiting.first_key_value() {
            if self.is_past_the_end(distance) {
                break;
            }
            let rest = &level[self.taken..];
            if rest.is_empty() {
                self.finish_level(distance);
                continue;
            }
            let mut states = rest[..rest.len().min(most)].to_vec();
            self.taken += states.len();
            // A state stays in its old list after a cheaper way to it is found.
            states.retain(|&state| self.distances[state as usize] == distance);
            if !states.is_empty() {
                self.current += states.len() as u64;
                self.context.advance(states.len() as u64);
                return Ok(states);
            }
        }
        Ok(Vec::new())
    }

    /// Records whether a state is a goal, and its moves in the order that solutions should prefer.
    ///
    /// # Errors
    ///
    /// Fails if a cost is out of range, or if the puzzle has more than 4 billion moves in all.
    pub fn add(
        &mut self,
        state: u32,
        is_goal: bool,
        moves: impl IntoIterator<Item = FoundMove>,
    ) -> Result<()> {
        let first = self.moves.targets.len();
        let distance = self.distances[state as usize];
        for FoundMove { name, cost, next } in moves {
            let Some(cost) = Cost::try_from(cost).ok().filter(|&cost| cost <= MAX_COST) else {
                let most = grouped(MAX_COST);
                return Err(Error::Input(format!("a cost must be from 0 to {most}, not {cost}")));
            };
            self.moves.push(name, cost, next);
            if next as usize >= self.distances.len() {
                self.distances.resize(next as usize + 1, UNREACHED);
                self.moves.spans.resize(next as usize + 1, 0..0);
            }
            if distance + cost < self.distances[next as usize] {
                self.distances[next as usize] = distance + cost;
                self.waiting.entry(distance + cost).or_default().push(next);
            }
        }
        let end = u32::try_from(self.moves.targets.len()).ok().filter(|_| distance <= MAX_DISTANCE);
        let end = end.ok_or_else(|| {
            let (moves, distance) = (grouped(u32::MAX), grouped(MAX_DISTANCE));
            Shortage::past_limit(format!(
                "rules are limited to {moves} moves, and distances to {distance}"
            ))
        })?;
        self.moves.spans[state as usize] = first as u32..end;
        if is_goal && self.objective != Objective::DistancesFromStart {
            self.goals.push(state);
        }
        Ok(())
    }

    /// Returns the puzzle, once [`next_states`](Self::next_states) has no more states. `show` gives
    /// the text of a state for reports. A text of several lines is also drawn as a grid.
    ///
    /// # Panics
    ///
    /// Panics if the objective was one solution.
    pub fn into_puzzle(
        self,
        name: &str,
        show: impl Fn(u32) -> String + Send + Sync + 'static,
    ) -> ExploredPuzzle {
        assert_ne!(self.objective, Objective::OneSolution, "it has too few states to be counted");
        self.context.emit(Event::Finished);
        let horizon = self.context.options.max_distance.filter(|_| !self.waiting.is_empty());
        let goals = (self.objective != Objective::DistancesFromStart).then_some(self.goals);
        ExploredPuzzle::new(name, self.moves, goals, horizon, Box::new(show))
    }

    /// Returns the start's distance and the names of the moves of its first shortest solution, or
    /// `None` if it has no solution. Call it once [`next_states`](Self::next_states) has no more states.
    ///
    /// # Errors
    ///
    /// [`Error::TooFar`] if no goal is within the search's maximum distance.
    pub fn into_solution(self) -> Result<Option<(u32, Vec<String>)>> {
        self.context.emit(Event::Finished);
        let Some(&nearest) = self.goals.first() else {
            let limit = self.context.options.max_distance.filter(|_| !self.waiting.is_empty());
            return limit.map_or(Ok(None), |limit| Err(Error::TooFar { limit }));
        };
        let show = Box::new(|state: u32| state.to_string());
        let puzzle = ExploredPuzzle::new("the puzzle", self.moves, Some(self.goals), None, show);
        let plan = SearchPlan::of(puzzle.compiled(), self.context.helper().silent())?;
        let moves = GraphTable::whole(plan)?.solve(&state_of(0))?;
        let names = moves.into_iter().flatten().map(|played| puzzle.move_name(played).to_owned());
        Ok(Some((self.distances[nearest as usize], names.collect())))
    }

    fn is_past_the_end(&self, distance: u32) -> bool {
        let nearest_goal = self.goals.first().map(|&goal| self.distances[goal as usize]);
        let end = match self.objective {
            Objective::DistancesToGoals => None,
            Objective::DistancesFromStart => self.context.options.max_distance,
            Objective::OneSolution => nearest_goal.or(self.context.options.max_distance),
        };
        end.is_some_and(|end| distance > end)
    }

    fn finish_level(&mut self, distance: u32) {
        self.waiting.pop_first();
        self.taken = 0;
        let count = std::mem::take(&mut self.current);
        if count > 0 {
            self.finished.push_at(distance, count);
            self.context.emit(Event::Level { distance, count });
        }
    }

    fn check_memory(&mut self) -> Result<()> {
        if self.last_reading.elapsed() < BETWEEN_READINGS {
            return Ok(());
        }
        self.last_reading = Instant::now();
        let kept_free = BYTES_PER_STATE * self.distances.len() as u64
            + BYTES_PER_MOVE * self.moves.targets.len() as u64;
        if resident().saturating_sub(self.baseline) + kept_free <= self.context.budget.spare() {
            return Ok(());
        }
        let mut shortage = self.context.budget.exhausted(&format!(
            "after {} from the start, with {}",
            counted(self.finished.len(), "level"),
            counted(self.finished.total(), "state")
        ));
        if self.objective == Objective::DistancesFromStart && !self.finished.is_empty() {
            // The search that follows needs memory too, so the advice stays well short of here.
            shortage = shortage.or(Remedy::MaxDistance(self.finished.max_distance() / 2));
        }
        Err(shortage.into())
    }
}

impl fmt::Debug for Explorer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Explorer").field("states", &self.distances.len()).finish_non_exhaustive()
    }
}
