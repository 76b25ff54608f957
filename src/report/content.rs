//! What is reported of one puzzle.

use std::fmt::{self, Debug};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::drawing::{Figure, Figures, Instance, MAX_STEPS, Sketch};
use super::subject::Subject;
use super::terms::Terms;
use crate::analysis::{Analysis, Case, Distribution, Hardest, Selection};
use crate::definition::{Definition, Move};
use crate::puzzle::{Puzzle, written_move};
use crate::support::error::{Error, Result};
use crate::support::phrases::counted;

/// How many hardest instances a report keeps, for its page and its JSON.
const KEPT: usize = 20;
/// The most bytes of solutions whose moves it keeps one by one.
const MAX_STEPPED_BYTES: usize = 100_000;

/// The most rows of the table on its page.
pub(super) const MAX_TABLE_ROWS: usize = 1_000;

/// An analysis in words and pictures. It borrows nothing, so the analysis can be dropped.
///
/// It displays as the program prints it. [`Analysis::write_reports`] writes its files.
pub struct Report {
    pub(super) subject: Subject,
    pub(super) terms: Terms,
    pub(super) distribution: Distribution,
    /// For a board without a start: the ways to lay out its pieces, solvable or not.
    pub(super) layouts: Option<u64>,
    /// Unless there is none, or distances are counted from it.
    pub(super) start: Option<Written>,
    pub(super) start_sketch: Option<Sketch>,
    /// The first few.
    pub(super) hardest: Vec<Written>,
    /// The others that were selected, in a whole report.
    pub(super) further: Vec<Written>,
    pub(super) selection: Selection,
    /// The start and those, as far as the page has room for them.
    pub(super) figures: Figures,
    /// The first, for a terminal.
    pub(super) sketch: Option<Sketch>,
    /// Whether fewer instances were listed than the default, to save time.
    is_list_cut: bool,
    pub(super) folder: Option<PathBuf>,
}

/// A hardest instance, as text.
pub(super) struct Written {
    pub(super) instance: String,
    pub(super) start: String,
    pub(super) target: Option<String>,
    /// Empty if the page has no room to step through them.
    pub(super) moves: Vec<String>,
    /// The number of its moves.
    pub(super) length: usize,
    /// The moves, as the puzzle's contest writes them.
    pub(super) solution: String,
    pub(super) class_size: Option<usize>,
    pub(super) solution_count: Option<String>,
}

impl Written {
    pub(super) fn of<P: Puzzle<Move: Debug>>(
        puzzle: &P,
        hardest: &Hardest<P::State, P::Move>,
    ) -> Self {
        let Case { start, target } = &hardest.case;
        Self {
            instance: hardest.case.text(puzzle),
            start: puzzle.state_text(start),
            target: target.as_ref().map(|target| puzzle.state_text(target)),
            moves: Vec::new(),
            length: hardest.solution.len(),
            solution: solution_text(puzzle, &hardest.solution),
            class_size: hardest.class_size,
            solution_count: hardest.solution_count.clone(),
        }
    }
}

pub(super) fn solution_text<P: Puzzle<Move: Debug>>(puzzle: &P, moves: &[P::Move]) -> String {
    let Some(((definition, _), structure)) = Definition::behind(puzzle).zip(puzzle.structure())
    else {
        return moves.iter().map(|played| written_move(puzzle, played)).join(" ");
    };
    let names = moves.iter().map(|played| definition.move_name(Move((structure.place_of)(played))));
    Itertools::intersperse(names, definition.judge_format.between_moves_in_line()).collect()
}

impl<'p, P: Puzzle<Move: Debug + Send> + 'p> Analysis<'p, P> {
    /// The report, with the first 20 of the selected instances. It writes no file.
    pub fn report(&self, selection: Selection) -> Result<Report> {
        self.report_visiting(selection.at_most(KEPT), |_| Ok(()))
    }

    /// A report that keeps every selected instance, and visits each on the way.
    /// [`PuzzleFolder::write_report`](crate::PuzzleFolder::write_report) can write all of its files
    /// when the analysis is long gone.
    ///
    /// # Errors
    ///
    /// Among others, a [`Shortage`](crate::Shortage) if memory cannot hold the instances.
    pub fn whole_report(
        &self,
        selection: Selection,
        mut visit: impl FnMut(&Hardest<P::State, P::Move>),
    ) -> Result<Report> {
        self.check_room_to_keep(selection)?;
        let mut further = Vec::new();
        let mut listed = 0;
        let report = self.report_visiting(selection, |instance| {
            visit(instance);
            listed += 1;
            if listed > KEPT {
                further.push(Written::of(self.puzzle(), instance));
            }
            Ok(())
        })?;
        Ok(Report { further, ..report })
    }

    /// The report with the first few instances. It visits every selected one on the way.
    pub(super) fn report_visiting(
        &self,
        selection: Selection,
        mut visit: impl FnMut(&Hardest<P::State, P::Move>) -> Result<()>,
    ) -> Result<Report> {
        let puzzle = self.puzzle();
        let mut stepping = Stepping::default();
        let mut states = Vec::new();
        let mut start = None;
        if let Some(instance) = self.solved_start()? {
            start = Some(stepping.written(puzzle, &instance));
            states.push(instance.case.start);
        }
        let mut hardest = Vec::new();
        let mut listed = 0;
        self.each_hardest(selection, |instance| {
            visit(&instance)?;
            listed += 1;
            if hardest.len() < KEPT {
                hardest.push(stepping.written(puzzle, &instance));
                states.push(instance.case.start);
            }
            Ok(())
        })?;
        let limit = self.affordable(selection).limit();
        let is_list_cut = limit < selection.limit()
            && listed == limit
            && (listed as u128) < self.distribution().hardest_count();
        let sketch_of =
            |place: usize| states.get(place).and_then(|state| Sketch::of(puzzle, state));
        let start_sketch = start.as_ref().and_then(|_| sketch_of(0));
        let sketch = sketch_of(usize::from(start.is_some()));
        let instances = states.into_iter().zip(start.iter().chain(&hardest));
        let instances = instances.map(|(state, written)| Instance { state, moves: &written.moves });
        Ok(Report {
            subject: Subject::of(puzzle),
            terms: Terms::of(puzzle),
            distribution: self.distribution().clone(),
            figures: Figures::of(self, &instances.collect_vec())?,
            layouts: Definition::behind(puzzle)
                .and_then(|(definition, _)| definition.count_layouts()),
            start,
            start_sketch,
            sketch,
            hardest,
            further: Vec::new(),
            selection,
            is_list_cut,
            folder: None,
        })
    }

    /// The start with its solution, which is empty if it has none. `None` unless distances are from
    /// what a start reaches to a goal.
    fn solved_start(&self) -> Result<Option<Hardest<P::State, P::Move>>> {
        let Some(start) = self.puzzle().start().filter(|_| !self.puzzle().is_forward()) else {
            return Ok(None);
        };
        let case = Case::new(start);
        let solution = self.solve(&case)?.unwrap_or_default();
        Ok(Some(Hardest { case, solution, class_size: None, solution_count: None }))
    }
}

/// How much of its room for stepping through solutions a page has used.
#[derive(Default)]
struct Stepping {
    steps: usize,
    bytes: usize,
}

impl Stepping {
    fn written<P: Puzzle<Move: Debug>>(
        &mut self,
        puzzle: &P,
        instance: &Hardest<P::State, P::Move>,
    ) -> Written {
        let mut written = Written::of(puzzle, instance);
        self.steps += instance.solution.len();
        self.bytes += written.solution.len();
        if self.steps <= MAX_STEPS && self.bytes <= MAX_STEPPED_BYTES {
            written.moves =
                instance.solution.iter().map(|played| written_move(puzzle, played)).collect();
        }
        written
    }
}

impl Report {
    /// How many instances there are at each distance.
    pub fn distribution(&self) -> &Distribution {
        &self.distribution
    }

    /// Whether the last level has the hardest instances, and not only the farthest.
    pub(super) fn has_hardest(&self) -> bool {
        self.distribution.is_complete() && self.subject.origin.is_none()
    }

    pub(super) fn start_figure(&self) -> Option<(&Written, &Figure)> {
        self.start.as_ref().zip(self.figures.instances.first())
    }

    pub(super) fn hardest_figures(&self) -> &[Figure] {
        &self.figures.instances[usize::from(self.start_figure().is_some())..]
    }

    /// The start's distance, where `None` means that there is no start or that it reaches no goal.
    ///
    /// # Errors
    ///
    /// [`Error::TooFar`] if the search stopped before it could tell.
    pub fn proven_start_distance(&self) -> Result<Option<u32>> {
        let distribution = &self.distribution;
        match distribution.start_distance() {
            None if self.start.is_some() && !distribution.is_complete() => {
                Err(Error::TooFar { limit: distribution.max_distance() })
            }
            distance => Ok(distance),
        }
    }

    /// The folder that [`PuzzleFolder::write`](crate::PuzzleFolder::write) has put its files in.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// What the start takes, in words that follow "the start".
    pub(super) fn start_in_words(&self) -> String {
        let distribution = &self.distribution;
        match distribution.start_distance() {
            Some(distance) => format!("takes {}", self.subject.measure.amount(distance)),
            None if distribution.is_complete() => "reaches no goal".to_owned(),
            None => format!(
                "takes more than {}",
                self.subject.measure.amount(distribution.max_distance())
            ),
        }
    }

    /// What was left out to keep the report quick to make and its page small, a sentence each.
    pub fn omissions(&self) -> Vec<String> {
        let mut omissions = Vec::new();
        let distance = self.distribution.max_distance() as usize;
        let listed = self.hardest.len();
        let figures = self.hardest_figures();
        if self.is_list_cut {
            omissions.push(format!(
                "Solutions are slow to find here, so the list of hardest instances ends after \
                 {listed}. Ask for a number of them to get more."
            ));
        }
        if self.figures.instances.is_empty() && listed > 0 {
            omissions.push("The puzzle has too many cells to be drawn.".to_owned());
        } else if figures.len() < listed {
            let drawn = figures.len();
            omissions
                .push(format!("The page has room for {drawn} of the first {listed} instances."));
        }
        let unstepped = figures
            .iter()
            .zip(&self.hardest)
            .filter(|(figure, row)| figure.steps.len() < row.length)
            .count();
        if unstepped > 0 {
            let solutions = counted(unstepped, "solution");
            omissions.push(format!("The page has no room to step through {solutions}."));
        }
        if distance >= MAX_TABLE_ROWS {
            omissions
                .push("The page's table joins distances; distribution.csv has each.".to_owned());
        }
        omissions
    }
}

impl Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Report").field("puzzle", &self.subject.name).finish_non_exhaustive()
    }
}

/// One level of a distribution.
pub(super) struct Level {
    pub(super) distance: usize,
    pub(super) count: u128,
    pub(super) cumulative: u128,
    pub(super) share: f64,
}

pub(super) fn levels(distribution: &Distribution) -> impl Iterator<Item = Level> + '_ {
    let total = distribution.total().max(1) as f64;
    let mut cumulative = 0;
    distribution.counts().iter().enumerate().map(move |(distance, &count)| {
        cumulative += count;
        Level { distance, count, cumulative, share: count as f64 / total }
    })
}

/// A share as a percentage that is never a bare 0.
pub(super) fn percent(share: f64) -> String {
    if share > 0.0 && share < 0.000_05 { "<0.01%".into() } else { format!("{:.2}%", 100.0 * share) }
}
