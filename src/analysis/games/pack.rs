//! Level packs: levels from different components, across a range of distances.
//!
//! A pack is filled in rounds of [climbs](super::climb). Each climb has a seed of its own. *Effort* is an
//! estimate of one thread's time in seconds, which is computed from the work that was done, and is never
//! measured. So a seed gives the same pack on every machine.

use std::collections::BTreeMap;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::climb::{Climber, Minimal};
use super::listing::AllBoards;
use crate::analysis::listing::{Cases, Distances, SampledLevel, Solved, Source, Within};
use crate::definition::{Definition, State};
use crate::game::CompiledGame;
use crate::oracle::{Case, GameOracle, Oracle};
use crate::plan::GamePlan;
use crate::search::{Context, Monitor};
use crate::support::error::{Error, Result};
use crate::support::phrases::{counted, grouped, span};
use crate::support::random::Random;

/// The most levels of a pack.
const MOST_LEVELS: usize = 10_000;
/// A round has this many climbs for each level that is missing, up to the most.
const CLIMBS_OF_A_LEVEL: usize = 4;
const MOST_CLIMBS: usize = 32;
/// Small components are quick to search, and in most games some of them are hard. So climbs keep to
/// components of the first size at first. The size doubles after each round in which few climbs succeed.
const FIRST_COMPONENTS: usize = 1 << 11;
const LARGEST_COMPONENTS: usize = 1 << 17;
const FEW_SUCCEED_DIVISOR: usize = 16;
/// Besides the positions that it visits, a climb counts for this much effort.
const EFFORT_OF_A_CLIMB: f64 = 0.03;
/// After this much effort without a new level, a pack takes more levels of the distances that are easy to
/// find. After the greater effort, it gives up.
const EFFORT_FOR_AN_EVEN_PACK: f64 = 4.0;
const EFFORT_FOR_ANY_PACK: f64 = 100.0;

pub(in crate::analysis) struct Packs {
    game: CompiledGame,
    effort_of_a_position: f64,
    oracle: GameOracle,
    context: Context,
}

/// A pack that is being filled.
struct Pack {
    /// The levels so far, for each distance that is wanted.
    levels: BTreeMap<u32, Vec<Case>>,
    components: FxHashSet<State>,
    count: usize,
    /// How many levels each distance takes for now.
    quota: usize,
    /// Whether the user has asked for these distances, so that each must have a level.
    needs_each_distance: bool,
}

impl Pack {
    /// An empty pack whose distances are spread evenly from `first` to `last`.
    fn new((first, last): (u32, u32), count: usize, needs_each_distance: bool) -> Self {
        let (span, steps) = (u64::from(last - first), count.saturating_sub(1).max(1) as u64);
        let distances =
            (0..count as u64).map(|step| last - ((step * span + steps / 2) / steps) as u32);
        let levels: BTreeMap<_, _> = distances.map(|distance| (distance, Vec::new())).collect();
        let quota = count.div_ceil(levels.len());
        Self { levels, components: FxHashSet::default(), count, quota, needs_each_distance }
    }

    /// The distances that have fewer levels than this.
    fn short_of(&self, levels: usize) -> Vec<u32> {
        self.levels.iter().filter(|(_, own)| own.len() < levels).map(|(&own, _)| own).collect()
    }

    /// The distances that must have a level, and have none yet.
    fn missing(&self) -> Vec<u32> {
        self.short_of(self.needs_each_distance.into())
    }

    /// The number of levels that count towards a full pack.
    fn filled(&self) -> usize {
        self.components.len().min(self.count - self.missing().len())
    }

    /// Lets the distances that are easy to find make up for the others.
    fn widen(&mut self) {
        self.quota = (self.quota + 1).min(self.count);
        if !self.needs_each_distance {
            let last = self.levels.keys().copied().max().unwrap_or(0);
            (1..last).for_each(|distance| _ = self.levels.entry(distance).or_default());
        }
    }

    /// Adds a level, and returns whether the pack had use for it.
    fn add(&mut self, Minimal { state, distance, component }: Minimal) -> bool {
        let levels = self.levels.get_mut(&distance).expect("a level has a wanted distance");
        let is_taken = levels.len() < self.quota && self.components.insert(component);
        levels.extend(is_taken.then(|| Case::new(state)));
        is_taken
    }

    fn failure(&self) -> Error {
        let listed = |distances: &[u32]| {
            let runs = distances.chunk_by(|low, high| low + 1 == *high);
            runs.map(|run| span(run[0], " to ", run[run.len() - 1])).join(", ")
        };
        let lack = match &self.missing()[..] {
            [] => format!(
                "no further level was found at distance {}",
                listed(&self.short_of(self.count))
            ),
            missing => format!("no level was found at distance {}", listed(missing)),
        };
        Error::Input(format!(
            "the pack has only {} of its {}: {lack}. {ADVICE}",
            grouped(self.filled()),
            counted(self.count, "level")
        ))
    }
}

const ADVICE: &str = "Ask for fewer levels or other distances.";

impl Packs {
    pub(in crate::analysis) fn new(definition: &Definition, context: &Context) -> Self {
        let game = CompiledGame::new(definition);
        Self {
            effort_of_a_position: game.jobs().estimate().seconds_of_a_position,
            oracle: GameOracle::new(&game, context),
            game,
            context: context.clone(),
        }
    }

    /// Gives each task a climber with a seed of its own. Returns the results in order, and the effort.
    fn round<T: Sync, R: Send>(
        &self,
        tasks: &[T],
        random: &mut Random,
        work: impl Fn(&mut Climber<'_>, &T) -> Result<Option<R>> + Sync,
    ) -> Result<(Vec<R>, f64)> {
        let seeds = tasks.iter().map(|_| random.below(usize::MAX) as u64).collect_vec();
        let results = tasks.par_iter().zip(seeds).with_max_len(1).map(|(task, seed)| {
            let search = &mut *self.game.search(&self.context);
            let mut climber = Climber { game: self.game.game(), search, random: Random::new(seed) };
            Ok((work(&mut climber, task)?, climber.search.work()))
        });
        let (results, positions): (Vec<_>, Vec<u64>) = results.collect::<Result<_>>()?;
        let effort = tasks.len() as f64 * EFFORT_OF_A_CLIMB
            + positions.iter().sum::<u64>() as f64 * self.effort_of_a_position;
        Ok((results.into_iter().flatten().collect(), effort))
    }

    /// Searches the whole game, and returns many more than `count` of its hardest levels, each with its
    /// distance.
    fn hardest_boards(&self, count: usize) -> Result<Vec<(State, u32)>> {
        let plan = GamePlan::new(&self.game.definition, &self.context.helper())?;
        let levels = AllBoards::count(plan)?.levels(count * CLIMBS_OF_A_LEVEL + MOST_CLIMBS)?;
        Ok(levels.into_iter().map(|level| (level.state, level.distance)).collect())
    }

    /// The boards that one round of climbs reaches, with their distances, hardest first.
    fn climbed_boards(&self, random: &mut Random) -> Result<Vec<(State, u32)>> {
        let climb = |own: &mut Climber<'_>, _: &()| own.climb(u32::MAX, FIRST_COMPONENTS);
        let (mut boards, _) = self.round(&[(); MOST_CLIMBS], random, climb)?;
        boards.sort_by_key(|&(_, distance)| std::cmp::Reverse(distance));
        Ok(boards)
    }

    /// Fills a pack, beginning with the levels that some known `boards` give.
    fn fill(&self, pack: &mut Pack, boards: &[(State, u32)], random: &mut Random) -> Result<()> {
        let mut boards = boards.iter();
        let mut fruitless = 0.0;
        let mut largest = FIRST_COMPONENTS;
        loop {
            let is_stuck = fruitless > EFFORT_FOR_AN_EVEN_PACK;
            let filled = pack.filled();
            if filled == pack.count && (is_stuck || pack.short_of(pack.quota).is_empty()) {
                return Ok(());
            } else if fruitless > EFFORT_FOR_ANY_PACK {
                return Err(pack.failure());
            } else if is_stuck && pack.components.len() < pack.count {
                pack.widen();
            }
            let open = pack.short_of(pack.quota);
            let climbs = MOST_CLIMBS.min(CLIMBS_OF_A_LEVEL * open.len().max(pack.count - filled));
            // Each round begins at a random distance, so that every open distance gets its turn.
            let targets = open.iter().rev().cycle().skip(random.below(open.len())).take(climbs);
            let tasks = targets.map(|&target| (target, boards.next())).collect_vec();
            let (levels, effort) = self.round(&tasks, random, |climber, &(target, known)| {
                let board = known
                    .map_or_else(|| climber.climb(target, largest), |own| Ok(Some(own.clone())))?;
                let Some((board, greatest)) = board else { return Ok(None) };
                // A known board may be the only one that reaches its distance.
                let reach = if known.is_some() { greatest } else { greatest.min(target) };
                match open.iter().rfind(|&&distance| distance <= reach) {
                    Some(&distance) => climber.level_of(&board, distance),
                    None => Ok(None),
                }
            })?;
            let added = levels.into_iter().map(|level| usize::from(pack.add(level))).sum::<usize>();
            fruitless = if added == 0 { fruitless + effort } else { 0.0 };
            if added * FEW_SUCCEED_DIVISOR < climbs {
                largest = LARGEST_COMPONENTS.min(2 * largest);
            }
            self.context.advance((pack.filled() - filled) as u64);
        }
    }
}

impl Solved for Packs {
    fn oracle(&self) -> &dyn Oracle {
        &self.oracle
    }
}

impl Source for Packs {
    fn sample(&self, within: Within, count: usize, seed: u64) -> Result<Vec<SampledLevel>> {
        if count > MOST_LEVELS {
            return Err(Error::Input(format!(
                "a pack has at most {}",
                counted(MOST_LEVELS, "level")
            )));
        }
        let mut random = Random::new(seed);
        let distances = within.distances;
        let needs_hardest =
            matches!(distances, Distances::Greatest | Distances::Between(_, u32::MAX));
        let boards = match distances {
            Distances::Unsolvable => {
                return Err(Error::input("every level of a pack can be solved"));
            }
            Distances::All => self.climbed_boards(&mut random)?,
            _ if needs_hardest => self.hardest_boards(count)?,
            _ => Vec::new(),
        };
        let is_open = distances.ends(u32::MAX).1 == u32::MAX;
        let greatest = if is_open { boards.first().map_or(0, |&(_, own)| own) } else { u32::MAX };
        let (first, last) = within.up_to(greatest)?.into_inner();
        let far_enough = boards.iter().filter(|&&(_, distance)| distance >= first).count();
        if needs_hardest && far_enough < count {
            let levels = counted(far_enough, "level");
            return Err(Error::Input(format!(
                "the game has only {levels} at distance {first} or more. {ADVICE}"
            )));
        }
        let is_asked = distances != Distances::All;
        let mut pack =
            Pack::new((if is_asked { first } else { last.min(1) }, last), count, is_asked);
        self.context
            .task("levels", Some(count as u64), || self.fill(&mut pack, &boards, &mut random))?;
        Ok(pack
            .levels
            .into_iter()
            .filter_map(|(own, cases)| SampledLevel::of(own, cases))
            .collect())
    }

    fn all(&self) -> Result<Cases<'_>> {
        unreachable!("only samples are drawn from a game")
    }

    fn is_whole(&self) -> bool {
        false
    }
}
