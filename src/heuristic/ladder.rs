//! Building ever larger pattern databases, as a search earns them.
//!
//! The databases come in *stages*, each several times the size of the one before. The next stage is
//! built once the search has done as much work as the stage will take. So an easy instance never
//! waits for large databases, and a hard one spends about half of its time on them.

use std::sync::Arc;

use itertools::Itertools;

use super::database::{Database, Subject};
use super::guide::Guides;
use super::patterns::{Charging, Pattern, PatternChooser};
use super::pieces::{Location, Pieces};
use super::terms::{Heuristic, TermChooser, record_of};
use super::views::{Inverter, View};
use crate::definition::Cell;
use crate::index::SearchSpace;
use crate::search::{Context, Monitor};
use crate::support::error::{ErrorKind, Result};
use crate::support::memory::MIB;
use crate::support::random::Random;

/// A stage has at least this many times the entries of the one before, if the memory allows.
const GROWTH: usize = 4;
/// The number of states on which terms are judged, and the length of the random walk between two.
const SAMPLE: usize = 1 << 10;
const WALK_BETWEEN_SAMPLES: usize = 48;
/// This many moves between entries take one unit of work. Each entry of a database that can be added
/// takes `MORE_WORK_IF_ADDED` more, since it falls several times.
const MOVES_IN_A_UNIT: f64 = 56.0;
const MORE_WORK_IF_ADDED: f64 = 0.9;
/// This many entries are read from a file in one unit of work.
const READ_IN_A_UNIT: f64 = 32.0;
/// The memory that is left beside the databases, for the search itself and for their huge pages, which
/// round each database's size up.
const BESIDE_DATABASES: u64 = 4 * MIB;

/// The databases of one stage.
#[derive(Default)]
struct Stage {
    patterns: Vec<Pattern>,
    /// The entries of the largest database, and of all together.
    largest: usize,
    total: usize,
}

pub(crate) struct Ladder {
    pub(crate) pieces: Arc<Pieces>,
    pub(crate) heuristic: Arc<Heuristic>,
    puzzle: String,
    fingerprint: String,
    patterns: PatternChooser,
    terms: TermChooser,
    /// The ways of paying for moves that the heuristic has used so far.
    chargings: Vec<Charging>,
    /// The user's databases that have the same form as those built here.
    given: Vec<Arc<Database>>,
    /// The stage after the current one, or `None` if no larger stage fits.
    next: Option<Stage>,
    has_tried_suggestion: bool,
    /// The work that the search has to do before the next stage is built.
    pub(crate) work_to_earn: u64,
}

impl Ladder {
    /// Builds the first stage. Returns `None` if no goal has these pieces. `suggested` has the cells
    /// of each pattern that the definition suggests.
    pub(crate) fn new(
        space: &SearchSpace<'_>,
        pieces: Pieces,
        suggested: &[Vec<Cell>],
        guides: &Guides,
        context: &Context,
    ) -> Result<Option<Self>> {
        let Some(homes) = pieces.goals().next() else { return Ok(None) };
        let patterns = PatternChooser::new(&pieces, &homes, suggested);
        let (sample, branching) = random_states(&pieces, &homes);
        let wants_symmetry = context.options.symmetry;
        let inverter = Inverter::of(&pieces, &homes).filter(|_| wants_symmetry);
        let terms = TermChooser {
            views: View::all(&pieces, wants_symmetry),
            sample: sample.iter().map(|state| record_of(state, inverter.as_ref())).collect(),
            inverter: inverter.map(Arc::new),
            branching,
        };
        let given = guides.databases.iter().filter(|own| own.subject.kinds == pieces.kinds());
        let given = given.cloned().collect_vec();
        let mut ladder = Self {
            heuristic: Arc::new(terms.choose(&pieces, &given)),
            puzzle: space.graph().title(),
            fingerprint: space.fingerprint()?,
            chargings: patterns.chargings(&pieces),
            pieces: Arc::new(pieces),
            patterns,
            terms,
            given,
            next: None,
            has_tried_suggestion: false,
            work_to_earn: 0,
        };
        ladder.next = Some(ladder.stage(context.options.tuning.first_database));
        context.task_if_long("", 0, |monitor| ladder.climb(context, monitor))?;
        Ok(Some(ladder))
    }

    /// The work of building the next stage, or [`u64::MAX`] if there is none.
    pub(crate) fn work_of_next(&self, context: &Context) -> u64 {
        let Some(stage) = &self.next else { return u64::MAX };
        let work = self.missing(stage).map(|pattern| {
            let entries = pattern.ranking(&self.pieces).entries() as f64;
            let folder = context.options.guide_dir.as_ref();
            if folder.is_some_and(|folder| self.subject(pattern).path_in(folder).exists()) {
                return entries / READ_IN_A_UNIT;
            }
            let more = if pattern.charging.is_some() { MORE_WORK_IF_ADDED } else { 0.0 };
            entries * (self.terms.branching.max(1.0) / MOVES_IN_A_UNIT + more)
        });
        work.sum::<f64>() as u64
    }

    /// Builds the next stage, and chooses the terms anew. If the memory runs out, the heuristic
    /// stays as it is for good.
    pub(crate) fn climb(&mut self, context: &Context, monitor: &dyn Monitor) -> Result<()> {
        // If a time limit ends the build, the search has to earn the stage again.
        self.work_to_earn = self.work_of_next(context);
        let Some(stage) = &self.next else { return Ok(()) };
        let mut databases = match self.build(stage, context, monitor) {
            Err(error) if error.kind() == ErrorKind::TooLarge => {
                (self.next, self.work_to_earn) = (None, u64::MAX);
                return Ok(());
            }
            databases => databases?,
        };
        databases.extend(self.given.iter().cloned().chain(self.heuristic.databases()));
        let databases = databases.into_iter().unique_by(Arc::as_ptr).collect_vec();
        self.heuristic = Arc::new(self.terms.choose(&self.pieces, &databases));
        drop(databases);

        let stage = self.next.take().expect("it was just built");
        self.has_tried_suggestion |= stage.patterns == self.suggestion().patterns;
        let used = self.heuristic.databases();
        let is_used = |own: &Charging| used.iter().any(|db| db.subject.pattern.charging == *own);
        self.chargings
            .retain(|charging| is_used(charging) || used.is_empty() && charging.is_none());
        self.next = self.stage_after(&stage, context);
        self.work_to_earn = self.work_of_next(context);
        Ok(())
    }

    fn build(
        &self,
        stage: &Stage,
        context: &Context,
        monitor: &dyn Monitor,
    ) -> Result<Vec<Arc<Database>>> {
        let mut databases = Vec::new();
        for pattern in &stage.patterns {
            let (subject, pieces) = (self.subject(pattern), &self.pieces);
            let new = || Database::of(subject, pieces, &self.puzzle, context, monitor);
            databases.push(match self.held(pattern) {
                Some(database) => database,
                None => Arc::new(new()?),
            });
        }
        Ok(databases)
    }

    fn subject(&self, pattern: &Pattern) -> Subject {
        let (fingerprint, pattern) = (self.fingerprint.clone(), pattern.clone());
        Subject { fingerprint, kinds: self.pieces.kinds(), pattern }
    }

    fn held(&self, pattern: &Pattern) -> Option<Arc<Database>> {
        let mut held = self.heuristic.databases().into_iter().chain(self.given.iter().cloned());
        held.find(|database| database.subject.pattern == *pattern)
    }

    /// The patterns of a stage whose databases are not in memory yet.
    fn missing<'s>(&self, stage: &'s Stage) -> impl Iterator<Item = &'s Pattern> {
        stage.patterns.iter().filter(|pattern| self.held(pattern).is_none())
    }

    /// Plans the stage after `current`: the first that is enough of a step up, or else the largest
    /// that fits. A suggestion is taken up as soon as it is no larger than the stage would be.
    fn stage_after(&self, current: &Stage, context: &Context) -> Option<Stage> {
        let fits = |stage: &Stage| {
            let entries = self.missing(stage).map(|own| own.ranking(&self.pieces).entries());
            // Building takes two bits for each entry, and the column maps take a little more.
            let bytes = entries.fold(stage.largest / 3, usize::saturating_add);
            bytes as u64 <= context.budget.available().saturating_sub(BESIDE_DATABASES)
        };
        let limits = std::iter::successors(Some(current.largest), |limit| limit.checked_mul(2));
        let mut chosen = None;
        for stage in limits.skip(1).map(|limit| self.stage(limit)).take_while(fits) {
            let is_enough = stage.largest >= GROWTH * current.largest;
            chosen = Some(stage).filter(|stage| stage.largest > current.largest);
            if is_enough {
                break;
            }
        }
        let suggestion = self.suggestion();
        let is_due = chosen.as_ref().is_none_or(|stage| suggestion.total <= stage.total);
        let is_new = !self.has_tried_suggestion && suggestion.total > 0;
        if is_new && is_due && fits(&suggestion) { Some(suggestion) } else { chosen }
    }

    /// The stage whose databases have at most `limit` entries each.
    fn stage(&self, limit: usize) -> Stage {
        let views = &self.terms.views;
        self.stage_of(|charging| self.patterns.patterns(&self.pieces, charging, limit, views))
    }

    fn suggestion(&self) -> Stage {
        self.stage_of(|charging| self.patterns.suggested(&self.pieces, charging))
    }

    fn stage_of(&self, patterns: impl Fn(&Charging) -> Vec<Pattern>) -> Stage {
        let mut stage = Stage::default();
        for pattern in self.chargings.iter().flat_map(patterns) {
            let entries = pattern.ranking(&self.pieces).entries();
            stage.largest = stage.largest.max(entries);
            stage.total = stage.total.saturating_add(entries);
            stage.patterns.push(pattern);
        }
        stage
    }
}

/// Samples a random walk backwards from a goal. Also returns the mean number of moves from a state.
fn random_states(pieces: &Pieces, homes: &[Location]) -> (Vec<Vec<Location>>, f64) {
    let rules = pieces.rules();
    let mut random = Random::new(0);
    let mut state = pieces.state(homes);
    let mut sample = Vec::new();
    let (mut tried, mut played) = (0, 0);
    for _ in 0..SAMPLE {
        // Most actions of a sliding puzzle are blocked, so it takes many tries to make the walk.
        let tries = WALK_BETWEEN_SAMPLES * (tried + 1) / (played + 1);
        for _ in 0..tries.min(WALK_BETWEEN_SAMPLES * rules.undos.len()).min(1 << 12) {
            let undo = random.pick(&rules.undos).expect("pieces have actions");
            tried += 1;
            if let Some(before) = rules.play(undo, &state) {
                state = before;
                played += 1;
            }
        }
        sample.push(pieces.locate(&state).expect("moves keep the pieces"));
    }
    (sample, rules.undos.len() as f64 * played as f64 / tried as f64)
}
