//! Level packs: levels from different components, across a range of distances.
//!
//! A pack is filled in rounds of [climbs](super::climb). Each climb has a seed of its own, and effort is
//! counted in positions and not in seconds. So a seed gives the same pack on every machine.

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
use crate::support::phrases::{counted, grouped};
use crate::support::random::Random;

/// The most levels of a pack.
const MOST_LEVELS: usize = 10_000;
const CLIMBS_OF_A_ROUND: usize = 32;
/// Small components are quick to search, and in most games some of them are hard. So climbs keep to
/// components of the first size at first. The size doubles after each round that adds few levels.
const FIRST_COMPONENTS: usize = 1 << 11;
const LARGEST_COMPONENTS: usize = 1 << 17;
const FEW_LEVELS: usize = 2;
/// Effort is counted in positions. Besides the positions that it visits, a round counts for this many.
const EFFORT_OF_A_ROUND: u64 = 1 << 23;
/// After this much effort without a new level, a pack may take more levels of the distances that are
/// easy to find. After the greater effort, which is about half a minute on two cores, it gives up.
const EFFORT_FOR_AN_EVEN_PACK: u64 = 1 << 25;
const EFFORT_FOR_ANY_PACK: u64 = 1 << 29;

pub(in crate::analysis) struct Packs {
    game: CompiledGame,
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
}

impl Pack {
    /// An empty pack whose distances are spread evenly from `first` to `last`.
    fn new(first: u32, last: u32, count: usize) -> Self {
        let (span, steps) = (u64::from(last - first), count.saturating_sub(1).max(1) as u64);
        let distances =
            (0..count as u64).map(|step| last - ((step * span + steps / 2) / steps) as u32);
        let levels: BTreeMap<_, _> = distances.map(|distance| (distance, Vec::new())).collect();
        Self {
            quota: count.div_ceil(levels.len()),
            levels,
            components: FxHashSet::default(),
            count,
        }
    }

    /// The distances that have fewer levels than this.
    fn short_of(&self, levels: usize) -> Vec<u32> {
        self.levels.iter().filter(|(_, own)| own.len() < levels).map(|(&own, _)| own).collect()
    }

    fn is_filled(&self) -> bool {
        self.components.len() >= self.count && self.short_of(1).is_empty()
    }

    /// Adds a level, and returns whether the pack had use for it.
    fn add(&mut self, Minimal { state, distance, component }: Minimal) -> bool {
        let levels = self.levels.get_mut(&distance).expect("a level has a wanted distance");
        let is_taken = levels.len() < self.quota && self.components.insert(component);
        levels.extend(is_taken.then(|| Case::new(state)));
        is_taken
    }

    fn failure(&self) -> Error {
        let missing = self.short_of(1);
        let listed = |distances: &[u32]| {
            let runs = distances.chunk_by(|low, high| low + 1 == *high);
            runs.map(|run| [run[0], run[run.len() - 1]].iter().dedup().join(" to ")).join(", ")
        };
        let lack = if missing.is_empty() {
            format!("no further level was found at distance {}", listed(&self.short_of(self.quota)))
        } else {
            format!("no level was found at distance {}", listed(&missing))
        };
        Error::Input(format!(
            "the pack has only {} of its {}: {lack}. Ask for fewer levels or other distances.",
            grouped(self.components.len().min(self.count - missing.len())),
            counted(self.count, "level")
        ))
    }
}

impl Packs {
    pub(in crate::analysis) fn new(definition: &Definition, context: &Context) -> Self {
        let game = CompiledGame::new(definition);
        Self { oracle: GameOracle::new(&game, context), game, context: context.clone() }
    }

    /// Gives each task a climber with a seed of its own. Returns the results in order, and the effort.
    fn round<T: Sync, R: Send>(
        &self,
        tasks: &[T],
        random: &mut Random,
        work: impl Fn(&mut Climber<'_>, &T) -> Result<Option<R>> + Sync,
    ) -> Result<(Vec<R>, u64)> {
        let seeds = tasks.iter().map(|_| random.below(usize::MAX) as u64).collect_vec();
        let results = tasks.par_iter().zip(seeds).with_max_len(1).map(|(task, seed)| {
            let search = &mut *self.game.search(&self.context);
            let mut climber = Climber { game: self.game.game(), search, random: Random::new(seed) };
            Ok((work(&mut climber, task)?, climber.search.work()))
        });
        let (results, efforts): (Vec<_>, Vec<u64>) = results.collect::<Result<_>>()?;
        Ok((
            results.into_iter().flatten().collect(),
            EFFORT_OF_A_ROUND + efforts.iter().sum::<u64>(),
        ))
    }

    /// Hard boards with their distances, hardest first. They come from the whole search if they
    /// `must_be_hardest`, and otherwise from one round of climbs.
    fn hard_boards(
        &self,
        must_be_hardest: bool,
        count: usize,
        random: &mut Random,
    ) -> Result<Vec<(State, u32)>> {
        if must_be_hardest {
            let plan = GamePlan::new(&self.game.definition, &self.context.helper())?;
            let levels = AllBoards::count(plan)?.levels(count.saturating_mul(CLIMBS_OF_A_ROUND))?;
            return Ok(levels.into_iter().map(|level| (level.state, level.distance)).collect());
        }
        let (mut boards, _) = self.round(&[u32::MAX; CLIMBS_OF_A_ROUND], random, |own, &far| {
            own.climb(far, 8 * FIRST_COMPONENTS)
        })?;
        boards.sort_by_key(|&(_, distance)| std::cmp::Reverse(distance));
        Ok(boards)
    }

    /// Fills a pack, beginning with the levels that some known `boards` give.
    fn fill(&self, pack: &mut Pack, boards: &[(State, u32)], random: &mut Random) -> Result<()> {
        let mut boards = boards.iter();
        let mut fruitless = 0;
        let mut largest = FIRST_COMPONENTS;
        while !(pack.is_filled()
            && (pack.short_of(pack.quota).is_empty() || fruitless > EFFORT_FOR_AN_EVEN_PACK))
        {
            if fruitless > EFFORT_FOR_ANY_PACK {
                return Err(pack.failure());
            }
            if fruitless > EFFORT_FOR_AN_EVEN_PACK && pack.components.len() < pack.count {
                pack.quota = (pack.quota + 1).min(pack.count);
            }
            let open = pack.short_of(pack.quota);
            let targets = open.iter().rev().cycle().take(CLIMBS_OF_A_ROUND);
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
            fruitless = if added == 0 { fruitless + effort } else { 0 };
            if added < FEW_LEVELS {
                largest = LARGEST_COMPONENTS.min(2 * largest);
            }
            let before = pack.components.len() - added;
            self.context.advance(added.min(pack.count.saturating_sub(before)) as u64);
        }
        Ok(())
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
        let boards = match distances {
            Distances::Unsolvable => {
                return Err(Error::input("every level of a pack can be solved"));
            }
            Distances::Greatest | Distances::Between(_, u32::MAX) => {
                self.hard_boards(true, count, &mut random)?
            }
            Distances::All => self.hard_boards(false, count, &mut random)?,
            Distances::Exactly(_) | Distances::Between(..) => Vec::new(),
        };
        let is_open = distances.ends(u32::MAX).1 == u32::MAX;
        let greatest = if is_open { boards.first().map_or(0, |&(_, own)| own) } else { u32::MAX };
        let (first, last) = within.up_to(greatest)?.into_inner();
        let first = if distances == Distances::All { last.min(1) } else { first };
        let mut pack = Pack::new(first, last, count);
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
