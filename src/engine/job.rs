//! One search, as an engine gets it to plan and to run, with the steps that all engines share.

use std::sync::Arc;

use num_bigint::BigUint;

use crate::group::{Perm, generators_within};
use crate::index::{Layout, Numbering, SearchSpace};
use crate::reduce::{Keep, Reduction, StateBounds, symmetry_generators};
use crate::search::{Context, Event, LevelCounts, Resume, run_saved_levels};
use crate::storage::{CheckpointStore, SavedJob, StoredIndex};
use crate::support::count::StateCount;
use crate::support::error::{Error, Result};
use crate::support::shortage::{Remedy, Shortage};

/// A key in a hash table takes about as much memory as this many ranks in bit planes.
pub(super) const RANKS_PER_ENTRY: u32 = 200;
/// The reason that an estimate gives for an engine that the user has named.
const NAMED: &str = "asked for";
const RESUMING: &str = "the saved search was begun with this engine";

/// What the caller needs of a search's levels. An engine may always keep a table instead.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    /// The distance of every state.
    Table,
    /// The size of every level, and as many of the last levels as are cheap to keep.
    Counts,
    /// All states at the maximum distance that the options give.
    LastLevel,
}

#[derive(Clone, Copy)]
pub(crate) struct Job<'a, 'p> {
    pub(crate) wanted: Wanted,
    pub(crate) space: &'a SearchSpace<'p>,
    pub(crate) context: &'a Context,
    /// The state-count bounds of a graph that has rules. They are present only while planning.
    pub(crate) state_bounds: Option<&'a StateBounds>,
    /// The most states that the search can find, if that is known.
    pub(crate) total: Option<u64>,
    /// Whether a complete search finds exactly that many states.
    pub(crate) is_total_exact: bool,
    /// About the most moves that a state has.
    pub(crate) moves: usize,
}

/// Why an engine's data does not fit.
pub(super) enum Lack {
    /// Memory is short. `disk_instead` is the disk that the data would take, if a work folder would
    /// let it fit.
    Memory {
        needed: u64,
        disk_instead: Option<u64>,
    },
    Disk {
        needed: u64,
        free: u64,
    },
    /// The cosets cannot be ranked, and are too many for a list.
    Numbers,
}

impl<'a> Job<'a, '_> {
    /// The depth at which [`states_within`](Self::states_within) stops growing.
    pub(crate) const DEEP: u32 = 200;

    /// Returns the reduced rules and their state-count bounds, or an error that `engine` is
    /// unsuited.
    pub(super) fn rules_for(
        &self,
        engine: &'static str,
    ) -> Result<(&'a Reduction, &'a StateBounds)> {
        self.rules().ok_or_else(|| {
            self.unsuited(engine, "its moves are not given as permutations of cells")
        })
    }

    /// Returns the reduced rules and their state-count bounds, if they describe the whole search.
    pub(crate) fn rules(&self) -> Option<(&'a Reduction, &'a StateBounds)> {
        Some((self.space.whole_reduction()?, self.state_bounds?))
    }

    /// Whether the levels must keep whole distances. Distances mod 3 lead to a goal only if every
    /// move costs 1 and can be undone.
    pub(super) fn needs_whole_distances(&self) -> bool {
        self.context.options.whole_distances
            || !self.space.is_reversible()
            || !self.space.costs.are_unit()
    }

    /// Bounds the number of states, from the rules or else from the puzzle's own ranking.
    pub(crate) fn count(&self) -> Option<StateCount> {
        match self.state_bounds {
            Some(state_bounds) => Some(state_bounds.count.clone()),
            None => self.space.ranked().map(|ranked| StateCount::up_to(ranked.size().into())),
        }
    }

    /// A bound on the number of states within a distance of the goals.
    pub(crate) fn states_within(&self, distance: u32) -> BigUint {
        let moves = BigUint::from(self.moves.max(2));
        let depth = distance.checked_div(self.space.costs.least()).unwrap_or(Self::DEEP);
        (moves.pow(depth.min(Self::DEEP) + 1) - 1_u8) / (moves - 1_u8) * self.space.goals().len()
    }

    /// Whether one-way moves may reach very few of many arrangements, as the jumps of pegs do. The
    /// state-count bounds cannot tell whether they do.
    pub(super) fn may_reach_few(&self) -> bool {
        self.state_bounds.is_some_and(|StateBounds { count, .. }| {
            count.high >= self.context.options.tuning.trial_from.into()
                && &count.low * RANKS_PER_ENTRY < count.high
                && !self.space.is_reversible()
        })
    }

    /// The reason that an estimate gives for an engine that was named, or that resumes a
    /// checkpoint.
    pub(super) fn reason_for(saved: Option<&Layout>) -> &'static str {
        if saved.is_some() { RESUMING } else { NAMED }
    }

    pub(super) fn unsuited(&self, engine: &'static str, cause: &'static str) -> Error {
        Error::Unsuited { engine, puzzle: self.space.graph().title(), cause }
    }

    /// The first words of a refusal.
    pub(crate) fn states_need(&self) -> String {
        let title = self.space.graph().title();
        match self.count() {
            Some(count) => format!("{title} is too large: its {count} states need"),
            None => format!("a search of {title} needs"),
        }
    }

    pub(super) fn too_large(&self, lack: Lack) -> Error {
        let job_needs = self.states_need();
        match lack {
            Lack::Memory { needed, disk_instead } => {
                let mut shortage =
                    Shortage::of_memory(&job_needs, needed, self.context.budget.limit);
                shortage.remedies.extend(disk_instead.map(Remedy::WorkDir));
                shortage.into()
            }
            Lack::Disk { needed, free } => {
                let folder = self.context.work_dir().expect("only a work folder lacks disk");
                Shortage::of_disk(&job_needs, needed, &folder.display().to_string(), free).into()
            }
            Lack::Numbers => {
                let cause = format!("{job_needs} more room than antipodes can address");
                Shortage::past_limit(cause).into()
            }
        }
    }

    /// Returns the reduced rules. Only an engine that requires rules may call this.
    pub(super) fn reduction(&self) -> &'a Arc<Reduction> {
        self.space.reduction.as_ref().expect("only a graph with rules gets this engine")
    }

    /// Opens the work folder, if there is one, for an index that has this layout and numbering.
    /// `version_1_method` is the line by which a checkpoint of format 1 names the same layout.
    pub(super) fn open_store(
        &self,
        layout: &Layout,
        version_1_method: String,
        numbering: Numbering<'_>,
    ) -> Result<Option<Arc<CheckpointStore>>> {
        if self.context.work_dir().is_none() {
            return Ok(None);
        }
        let job = SavedJob {
            puzzle: self.space.graph().title(),
            fingerprint: self.space.fingerprint()?,
            index: StoredIndex::Described {
                index_version: layout.version(),
                layout: layout.clone(),
                checks: self.space.index_checks(self.context.options.max_distance, numbering),
            },
        };
        let agrees_with = |checks: &[_]| self.space.agrees_with(checks, numbering);
        self.context.open_store(job, version_1_method, &agrees_with).map(Some)
    }

    /// Runs the level loop, from the store's checkpoint if it has one.
    pub(super) fn run_levels(
        &self,
        engine: &mut dyn Resume,
        store: Option<&CheckpointStore>,
    ) -> Result<LevelCounts> {
        self.announced(|| run_saved_levels(engine, &self.space.costs, store, self.context))
    }

    /// Runs `search` between the events that begin and end a search.
    pub(super) fn announced<R>(&self, search: impl FnOnce() -> R) -> R {
        let total = self.total.filter(|_| self.context.options.max_distance.is_none());
        let subject = format!("{}{}", self.context.subject_prefix, self.space.graph().title());
        self.context.emit(Event::Search { of: &subject });
        let is_exact = self.is_total_exact && total.is_some();
        let started = Event::Started { unit: "states", total, is_exact, is_even: false };
        self.context.between_events(started, search)
    }

    /// Finds generators of a group of at most `limit` symmetries, unless the search is so small that
    /// finding them would take longer than they save.
    pub(super) fn symmetries(&self, limit: usize) -> Vec<Perm> {
        let options = &self.context.options;
        let is_small = self.total.is_some_and(|total| total < options.tuning.symmetry_from);
        if !options.symmetry || is_small {
            return Vec::new();
        }
        let generators = symmetry_generators(self.reduction(), Keep::Goals);
        generators_within(&self.space.keeping_goals(generators), limit)
    }
}
