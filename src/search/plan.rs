//! Choosing an engine and a home for its levels, or refusing, before any work is done.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::journal::Journal;
use super::options::{Engine, Search};
use super::planes::{Geometry, Housing, Planes};
use super::sparse::{bytes_per_node, key_bytes};
use crate::definition::Definition;
use crate::index::{
    BlockIndex, BlockLayout, Count, HOPELESS_BITS, Keys, MultisetRanker, Packing, Reduction,
    Survey, VECTOR_WORD,
};
use crate::support::error::{Error, Result};
use crate::support::memory::MIB;
use crate::support::phrases::{bytes, grouped};

/// The planes to allow for whole distances: enough for 191 levels.
const WHOLE_PLANES: u64 = 9;
/// A hash entry costs about as much memory as this many ranks.
const RANKS_PER_ENTRY: u32 = 200;
/// The most bytes of the dense engine's move tables.
const MOVE_TABLES: usize = 64 << 20;

pub(super) enum Method {
    Sparse,
    Dense(MultisetRanker),
    Blocks(BlockLayout),
}

/// What an engine that keeps planes needs, in bytes.
pub(super) struct Needs {
    /// One plane, over all ranks.
    pub(super) plane: u64,
    /// What every rank keeps in memory, wherever the planes are.
    pub(super) index: u64,
    /// The dense engine's ball.
    pub(super) ball: u64,
    pub(super) whole_distances: bool,
}

/// What a search will use, in bytes.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    memory: u64,
    disk: u64,
}

impl Needs {
    pub(super) fn dense(ranks: u64, index: u64, whole_distances: bool) -> Self {
        let geometry = Geometry::of_ranks(ranks);
        let plane = 8 * (geometry.blocks * geometry.words) as u64;
        Self {
            plane,
            index: index + geometry.blocks as u64 * Planes::BYTES_PER_BLOCK,
            ball: plane,
            whole_distances,
        }
    }

    /// Where the planes go. The error says what is needed.
    pub(super) fn house(&self, search: &Search) -> std::result::Result<(Housing, Usage), String> {
        let ranks = search.peers.as_ref().map_or(1, |peers| peers.size() as u64);
        let own = (self.plane / ranks).saturating_mul(if self.whole_distances {
            WHOLE_PLANES
        } else {
            3
        });
        let room = search.room().saturating_sub(self.index);
        let staging = match ranks {
            1 => self.ball,
            // Room for all of the other's frontier, so that nothing is sent twice in a level.
            2 => self.plane / 2 + MIB,
            _ => (own / 4).max(MIB),
        };
        let base = self.index.saturating_add(Search::overhead());
        let memory = own.saturating_add(staging).saturating_add(base);
        // A checkpoint is kept until the next one is whole.
        let disk = if search.work_dir.is_some() { own.saturating_mul(2) } else { 0 };
        let mut housing = Housing {
            on_disk: false,
            staging,
            room: room.saturating_sub(staging),
            whole_distances: self.whole_distances,
        };

        if let Some(folder) = &search.work_dir {
            let free = Journal::disk_room(folder);
            if free < disk {
                return Err(format!(
                    "{} of disk, and {} has {}",
                    size(disk),
                    folder.display(),
                    bytes(free)
                ));
            }
            #[cfg(test)]
            if let Some(words) = search.forced_staging {
                return Ok((
                    Housing { on_disk: true, staging: 8 * words as u64, ..housing },
                    Usage::default(),
                ));
            }
        }
        if memory <= search.memory_limit() {
            return Ok((housing, Usage { memory, disk }));
        }
        // Each thread holds a segment of each plane, and a checkpoint copies part of the index.
        let buffers = (2 * rayon::current_num_threads() as u64 + 2) * MIB + self.index / 2;
        let least = base.saturating_add(buffers + 8 * MIB);
        if search.work_dir.is_none() || search.memory_limit() < least {
            let need = if search.work_dir.is_some() { least.min(memory) } else { memory };
            return Err(format!(
                "{} of memory, and the limit is {}",
                size(need),
                bytes(search.memory_limit())
            ));
        }
        housing.on_disk = true;
        housing.staging = ((room - buffers) / ranks.min(2)).min(self.plane);
        if self.ball == 0 && self.plane < room {
            // The system's file cache can then hold the whole frontier, and makes better use of it.
            housing.staging = housing.staging.min(256 * MIB);
        }
        Ok((housing, Usage { memory: base + buffers + housing.staging * ranks.min(2), disk }))
    }
}

fn size(amount: u64) -> String {
    if amount >= 1 << 60 { "more than 1 EiB".into() } else { bytes(amount) }
}

fn saturated(number: &BigUint) -> u64 {
    number.to_u64().unwrap_or(u64::MAX)
}

/// How a definition will be searched.
pub(crate) struct Plan {
    pub(crate) pieces: Arc<Reduction>,
    pub(crate) survey: Survey,
    /// The method, with why it was chosen and what it takes; or why none will do.
    choice: Result<(Method, String, Usage)>,
}

impl Plan {
    pub(crate) fn new(definition: &Definition, search: &Search) -> Result<Self> {
        let pieces = Arc::new(Reduction::of(&definition.rules)?);
        let survey = Survey::of(&pieces);
        let choice = Planner { definition, pieces: &pieces, survey: &survey, search }.choose();
        Ok(Self { pieces, survey, choice })
    }

    pub(crate) fn count(&self) -> &Count {
        &self.survey.count
    }

    /// The engine, or why the search cannot be done.
    pub(crate) fn engine(&self) -> Result<Engine> {
        match &self.choice {
            Ok((Method::Sparse, ..)) => Ok(Engine::Sparse),
            Ok((Method::Dense(_), ..)) => Ok(Engine::Dense),
            Ok((Method::Blocks(_), ..)) => Ok(Engine::Blocks),
            Err(Error::TooLarge(why)) => Err(Error::TooLarge(why.clone())),
            Err(other) => Err(Error::Input(other.to_string())),
        }
    }

    pub(super) fn into_method(self) -> Result<(Arc<Reduction>, Count, Method)> {
        Ok((self.pieces, self.survey.count, self.choice?.0))
    }
}

/// The lines of `info`, and the first ones of `analyze`.
impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "states  {} ({})", self.count(), self.count().proof())?;
        if let (Ok((method, reason, usage)), Ok(engine)) = (&self.choice, self.engine()) {
            let up_to = if matches!(method, Method::Sparse) { "up to " } else { "" };
            write!(f, "\nengine  {engine}: {reason}\nmemory  {up_to}{}", bytes(usage.memory))?;
            if usage.disk > 0 {
                write!(f, "\ndisk    up to {}", bytes(usage.disk))?;
            }
        }
        Ok(())
    }
}

struct Planner<'a> {
    definition: &'a Definition,
    pieces: &'a Reduction,
    survey: &'a Survey,
    search: &'a Search,
}

type Choice = Result<(Method, String, Usage)>;

impl Planner<'_> {
    fn choose(&self) -> Choice {
        let Survey { count, ranks, .. } = self.survey;
        let recipe = || self.survey.recipe(self.pieces, self.search.block_states);
        let unfit = |engine: &str, why: &str| {
            Error::Input(format!("the {engine} engine cannot take {}: {why}", self.definition.name))
        };
        match self.search.engine {
            Engine::Sparse => return self.sparse("asked for"),
            Engine::Dense => {
                return self.dense("asked for").unwrap_or_else(|| {
                    Err(unfit("dense", "its states are too wide or too many to rank"))
                });
            }
            Engine::Blocks => return self.blocks(recipe().map_err(|why| unfit("block", why))?),
            Engine::Auto => {}
        }
        if self
            .search
            .max_distance
            .is_some_and(|distance| self.within(distance) * RANKS_PER_ENTRY < count.high)
        {
            return self.sparse("few states are within --max-distance");
        }
        // Far beyond any disk, there is no need to lay blocks out.
        if count.low.bits() > HOPELESS_BITS && self.search.max_distance.is_none() {
            return Err(self.too_large(&format!(
                "{} of memory",
                size(saturated(&(&count.low * 3_u8 / 8_u8)))
            )));
        }
        let compact = *ranks <= &count.high * RANKS_PER_ENTRY;
        let dense = || {
            self.dense("its states have a compact ranking, and too few relabellings for blocks")
                .filter(|_| compact)
        };
        let planes = match recipe().ok().map(|recipe| (recipe.block_size(), recipe)) {
            Some(((states, bits), recipe)) if states >= VECTOR_WORD && bits <= 2 * states => {
                Some(self.blocks(recipe))
            }
            Some(((states, _), recipe)) => {
                // Small blocks cost about as much to list as their states cost to search.
                let few = count.high <= BigUint::from(states) << 18;
                let worthwhile = few || states >= 16 && self.search.max_distance.is_none();
                dense().or_else(|| worthwhile.then(|| self.blocks(recipe)))
            }
            None => dense(),
        };
        match planes {
            Some(Ok(choice)) => Ok(choice),
            Some(Err(error)) => self
                .sparse("bit arrays would not fit; it stops at the memory limit")
                .map_err(|_| error),
            None if compact => self.sparse("its states are too wide to rank"),
            None => self.sparse("few of the arrangements of its pieces can be reached"),
        }
    }

    /// A bound on the number of states within a distance.
    fn within(&self, distance: u32) -> BigUint {
        let rules = &self.pieces.rules;
        let moves = BigUint::from(self.definition.moves().len().max(2));
        (moves.pow(distance.min(200) + 1) - 1_u8) / (moves - 1_u8) * rules.goals.len()
    }

    fn node_bytes(&self) -> u64 {
        bytes_per_node(key_bytes(Keys::of(self.pieces).words()))
    }

    fn sparse(&self, reason: &str) -> Choice {
        let count = &self.survey.count;
        let need = |states: &BigUint| {
            saturated(&(states * self.node_bytes())).saturating_add(Search::overhead())
        };
        // Asked for by name or cut short, it finishes the levels that fit.
        let whole = self.search.max_distance.is_none()
            && self.search.engine == Engine::Auto
            && !count.obstructed;
        let least = if whole { need(&count.low) } else { Search::overhead() + MIB };
        if least > self.search.memory_limit() {
            return Err(self.too_large(&format!(
                "{} of memory, and the limit is {}",
                size(least),
                bytes(self.search.memory_limit())
            )));
        }
        let most = self
            .search
            .max_distance
            .map_or(count.high.clone(), |distance| self.within(distance).min(count.high.clone()));
        let memory = need(&most).min(self.search.memory_limit());
        Ok((
            Method::Sparse,
            reason.into(),
            Usage { memory, disk: if self.search.work_dir.is_some() { memory / 3 } else { 0 } },
        ))
    }

    /// `None` if there is no dense index.
    fn dense(&self, reason: &str) -> Option<Choice> {
        let bytes = Packing::of(self.pieces)?.bytes();
        let tables =
            2 * self.pieces.rules.actions.len() * bytes * 256 * bytes.next_power_of_two().max(4);
        let ranks = self
            .survey
            .ranks
            .to_u64()
            .filter(|&ranks| ranks <= MultisetRanker::MAX_SIZE && tables <= MOVE_TABLES)?;
        let alone = Search { peers: None, ..self.search.clone() };
        let house = |index: u64| {
            Needs::dense(ranks, index, self.search.needs_whole_distances(&self.pieces.rules))
                .house(&alone)
                .map_err(|need| self.too_large(&need))
        };
        if let Err(error) = house(0) {
            return Some(Err(error));
        }
        let diagram = MultisetRanker::new(self.pieces)?;
        Some(
            house(diagram.bytes() + tables as u64)
                .map(|(_, usage)| (Method::Dense(diagram), reason.into(), usage)),
        )
    }

    fn blocks(&self, recipe: BlockLayout) -> Choice {
        let (states, bits) = recipe.block_size();
        let house = |count: &BigUint| {
            let blocks = saturated(&((count + states - 1_u8) / states));
            let index = blocks.saturating_mul(
                BlockIndex::bytes_per_block(&self.pieces.rules) + Planes::BYTES_PER_BLOCK,
            );
            Needs {
                plane: blocks.saturating_mul(bits as u64 / 8),
                index,
                ball: 0,
                whole_distances: self.search.needs_whole_distances(&self.pieces.rules),
            }
            .house(self.search)
        };
        // Where only bounds are known, the index is built until it is whole or too large.
        let count = &self.survey.count;
        let (_, usage) = house(&count.high)
            .or_else(|_| house(&count.low))
            .map_err(|need| self.too_large(&need))?;
        let most = BlockIndex::max_blocks(&self.pieces.rules);
        if &count.low / states > BigUint::from(most) {
            return Err(self.too_large(&format!("more than the limit of {} blocks", grouped(most))));
        }
        let reason = format!(
            "relabellings of its distinct pieces make blocks of {} states",
            grouped(states)
        );
        Ok((Method::Blocks(recipe), reason, usage))
    }

    fn too_large(&self, need: &str) -> Error {
        let fits = |distance: &u32| {
            saturated(&(self.within(*distance) * self.node_bytes())) <= self.search.room()
        };
        let distance = (1..200).take_while(fits).last().unwrap_or(1);
        let (name, count) = (&self.definition.name, &self.survey.count);
        Error::TooLarge(format!(
            "{name} is too large: its {count} states need {need}. Try:\n  \
             --max-distance {distance}  for the first levels\n  \
             --moves A,B  for the states that a few of its moves reach\n  \
             --memory SIZE  or  --work-dir DIR  to give it more memory, or disk"
        ))
    }
}
