//! Drawing instances of a puzzle that is too large to finish. Each instance is made by a random walk
//! backwards from the goal, and is then solved by a search of its own.

use std::collections::BTreeMap;
use std::slice;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::listing::{Cases, Distances, SampledLevel, Solved, Source, Within};
use crate::definition::{Definition, Move, State};
use crate::graph::CompiledPuzzle;
use crate::oracle::{Case, Chooser, Oracle};
use crate::search::{Context, Monitor};
use crate::support::error::{Error, Result};
use crate::support::handle::Handle;
use crate::support::random::Random;
use crate::support::sync::locked;
use crate::table::Distance;

/// An instance is solved quickly if the puzzle has at most 2^`QUICK_BITS` states, or if no more
/// sequences of moves are as short as its solution.
const QUICK_BITS: f64 = 46.0;
/// A walk ends at a random state once it is this many times as long as a solution has to be.
const MIXING: f64 = 3.0;
/// The number of moves over which the branching factor is measured.
const TRIAL_WALK: usize = 64;
/// Drawing ends once this many instances in a row were known already, or once it has taken this long
/// without a new one. The time decides only when to give up, and never which instances are drawn.
const MOST_REPEATS: usize = 100;
const PATIENCE: Duration = Duration::from_secs(30);

/// After this many walks that end too near the goal, any distance in the range will do.
const MOST_MISSES: usize = 20;

/// Makes random walks against the direction of the moves.
pub(crate) struct Walker<'a> {
    definition: &'a Definition,
    /// The mean number of ways to go on.
    branching: f64,
}

impl<'a> Walker<'a> {
    pub(crate) fn new(definition: &'a Definition, from: &State) -> Self {
        let mut walker = Self { definition, branching: 0.0 };
        let mut ways = 0;
        walker.walk_counting(from, TRIAL_WALK, &mut Random::new(0), &mut ways);
        walker.branching = (ways as f64 / TRIAL_WALK as f64).max(2.0);
        walker
    }

    /// The length of which there are 2^`bits` walks.
    pub(crate) fn length_for(&self, bits: f64) -> usize {
        (bits / self.branching.log2()) as usize
    }

    /// The greatest distance at which any instance is solved quickly.
    pub(crate) fn quick_distance(&self) -> usize {
        self.length_for(QUICK_BITS)
    }

    /// Returns the states of a walk, beginning with `from`. Each has a move to the one before it.
    pub(crate) fn walk(&self, from: &State, length: usize, random: &mut Random) -> Vec<State> {
        self.walk_counting(from, length, random, &mut 0)
    }

    /// Where it can, a walk avoids two moves in a row that one move or none could replace.
    fn walk_counting(
        &self,
        from: &State,
        length: usize,
        random: &mut Random,
        ways: &mut usize,
    ) -> Vec<State> {
        let mut walk = vec![from.clone()];
        let mut near = Vec::new();
        for step in 0..length {
            let mut before = Vec::new();
            self.definition.each_predecessor(&walk[step], &mut |state| before.push(state));
            let is_new = |state: &&State| !near.contains(*state) && **state != walk[step];
            let new: Vec<&State> = before.iter().filter(is_new).collect();
            *ways += new.len();
            let next = random.pick(&new).copied().or_else(|| random.pick(&before)).cloned();
            let Some(next) = next else { break };
            near = before;
            near.push(walk[step].clone());
            walk.push(next);
        }
        walk
    }
}

/// A source of random instances, and an oracle for the instances that it has drawn.
pub(super) struct Walks {
    definition: Handle<'static, Definition>,
    puzzle: CompiledPuzzle<'static>,
    context: Context,
    /// The base-2 logarithm of the number of states, if that is known.
    bits: Option<f64>,
    chooser: Mutex<Chooser>,
    /// The distance and the solution of each instance that has been drawn.
    drawn: Mutex<FxHashMap<Case, (u32, Vec<Move>)>>,
}

impl Walks {
    pub(super) fn new(
        definition: &Definition,
        bits: Option<f64>,
        context: &Context,
    ) -> Result<Self> {
        // A walk may end past the maximum distance, and is then cut back along its solution.
        let context = context.helper();
        let shared = Handle::new(Box::new(definition.clone()));
        Ok(Self {
            puzzle: CompiledPuzzle::of(shared.clone()),
            definition: shared,
            chooser: Mutex::new(Chooser::new(definition, &context.clone().silent(), None)?),
            context,
            bits,
            drawn: Mutex::default(),
        })
    }

    /// The distance and the solution of a state, unless its search runs out of memory.
    fn solved(&self, state: &State) -> Result<Option<(u32, Vec<Move>)>> {
        let case = Case::new(state.clone());
        let mut chooser = locked(&self.chooser);
        let oracle = chooser.find(slice::from_ref(&case))?;
        let Distance::Exactly(distance) = oracle.locate(&case)? else { return Ok(None) };
        Ok(oracle.solve(&case)?.map(|moves| (distance, moves)))
    }

    /// Plays the solution of a state at `distance` for as long as `wanted` or more is left.
    fn cut_back(&self, mut state: State, mut distance: u32, moves: &[Move], wanted: u32) -> State {
        for played in moves {
            let left = distance - self.definition.cost(&state, played);
            if left < wanted {
                break;
            }
            state = self.definition.play(&state, *played).expect("a solution's moves are legal");
            distance = left;
        }
        state
    }

    /// Draws up to `count` different instances, easiest first. With a `range`, they are spread evenly
    /// over its distances. Otherwise they go as far as is solved quickly.
    fn draw(
        &self,
        range: Option<(u32, u32)>,
        count: usize,
        seed: u64,
    ) -> Result<BTreeMap<u32, Vec<Case>>> {
        let goal = &self.definition.scrambled_from()?;
        let walker = Walker::new(&self.definition, goal);
        let longest = match self.bits {
            Some(bits) if bits <= QUICK_BITS => walker.length_for(MIXING * bits),
            _ => walker.quick_distance(),
        };
        let (least, most) = range.unwrap_or((0, u32::MAX));
        let farthest = if most < u32::MAX { most } else { least.max(longest as u32) };
        let dearest = self.definition.costs.greatest().max(1);
        let mut random = Random::new(seed);
        let mut levels: BTreeMap<u32, Vec<Case>> = BTreeMap::new();
        let (mut found, mut repeats, mut misses, mut length) = (0, 0, 0, 0);
        let mut last_found = Instant::now();
        while found < count && repeats < MOST_REPEATS && last_found.elapsed() < PATIENCE {
            self.context.check_cancelled()?;
            // The few instances near the goal soon run out, so each repeat moves the aim outwards.
            let share = ((found + repeats) as f64 / (count - 1) as f64).min(1.0);
            let share = if count == 1 { 1.0 } else { share };
            let wanted = least + (share * f64::from(farthest - least)).round() as u32;
            let shortest = (wanted / dearest) as usize;
            let mixed = longest + (MIXING * f64::from(wanted)) as usize;
            length = length.clamp(shortest, mixed).max(usize::from(found > 0));

            let walk = walker.walk(goal, length, &mut random);
            let mut state = walk.last().expect("a walk has its first state").clone();
            let Some((distance, moves)) = self.solved(&state)? else { continue };
            if range.is_some() && distance < wanted {
                length += (wanted - distance).div_ceil(dearest) as usize;
                misses += 1;
                if misses <= MOST_MISSES {
                    continue;
                }
            }
            if range.is_some() {
                state = self.cut_back(state, distance, &moves, wanted);
            }
            let case = Case::new(state);
            let Some((distance, moves)) = self.solved(&case.start)? else { continue };
            if !(least..=most).contains(&distance) || !self.definition.is_counted(&case.start.0) {
                continue;
            }
            repeats += 1;
            if locked(&self.drawn).insert(case.clone(), (distance, moves)).is_none() {
                levels.entry(distance).or_default().push(case);
                (found, repeats, misses, last_found) = (found + 1, 0, 0, Instant::now());
                self.context.advance(1);
            }
        }
        Ok(levels)
    }
}

impl Solved for Walks {
    fn oracle(&self) -> &dyn Oracle {
        self
    }
}

impl Source for Walks {
    fn sample(&self, distances: Within, count: usize, seed: u64) -> Result<Vec<SampledLevel>> {
        if distances.distances == Distances::Greatest {
            let name = self.definition.name();
            return Err(Error::TooLarge(format!(
                "{name} is too large to search completely, so its hardest instances are unknown; ask for a distance instead"
            )));
        }
        let range = distances.up_to(u32::MAX)?.into_inner();
        let range = Some(range).filter(|&range| range != (0, u32::MAX));
        let draw = || self.draw(range, count, seed);
        let levels = self.context.task("random instances", Some(count as u64), draw)?;
        if levels.is_empty() {
            return Err(Error::TooLarge(format!(
                "random walks found no such instance of {} in {} seconds; such instances are rare or do not exist, so try another distance",
                self.definition.name(),
                PATIENCE.as_secs()
            )));
        }
        Ok(levels.into_iter().map(|(distance, cases)| SampledLevel { distance, cases }).collect())
    }

    fn all(&self) -> Result<Cases<'_>> {
        let name = self.definition.name();
        Err(Error::TooLarge(format!(
            "{name} has too many instances to test them all; test a sample"
        )))
    }

    fn is_whole(&self) -> bool {
        false
    }
}

impl Oracle for Walks {
    fn puzzle(&self) -> &CompiledPuzzle<'_> {
        &self.puzzle
    }

    fn spare_memory(&self) -> u64 {
        self.context.budget.spare() / 4
    }

    fn distance(&self, case: &Case) -> Result<Option<u32>> {
        Ok(locked(&self.drawn).get(case).map(|&(distance, _)| distance))
    }

    /// A case that was not drawn is not searched, since it may be of any difficulty.
    fn locate(&self, case: &Case) -> Result<Distance> {
        Ok(match self.distance(case)? {
            Some(distance) => Distance::Exactly(distance),
            None if locked(&self.chooser).rules_out(case)? => Distance::Unsolvable,
            None => Distance::Beyond(0),
        })
    }

    fn solve(&self, case: &Case) -> Result<Option<Vec<Move>>> {
        Ok(locked(&self.drawn).get(case).map(|(_, moves)| moves.clone()))
    }
}
