//! What is reported of one puzzle.

use std::fmt::{self, Debug};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::drawing::{Figure, Figures, Sketch};
use super::page::{KEPT, Page};
use super::presentation::{Presentation, solution_text};
use super::subject::Subject;
use super::terms::Terms;
use super::written::Written;
use crate::analysis::{Distribution, GraphAnalysis, Hardest, Level as GameLevel, Selection};
use crate::definition::{Move, State};
use crate::oracle::Case;
use crate::support::error::{Error, Result};
use crate::support::phrases::counted;
use crate::table::FatalMove;

/// The most rows in the page's table of distances.
pub(super) const MAX_TABLE_ROWS: usize = 1_000;

/// An analysis in words and pictures. It borrows nothing, so the analysis can be dropped.
///
/// A report displays as the program prints it.
/// [`Analysis::write_reports`](crate::Analysis::write_reports) writes its files.
/// With `serde`, it can be passed to another process that has the same version of this crate.
#[derive(Serialize, Deserialize)]
pub struct Report {
    pub(super) subject: Subject,
    pub(super) terms: Terms,
    pub(super) distribution: Distribution,
    /// For a board without a start: the number of its positions, solvable or not.
    pub(super) positions: Option<u64>,
    /// The start with its solution. `None` if there is no start, or distances are counted from it.
    pub(super) start: Option<Written>,
    pub(super) start_sketch: Option<Sketch>,
    /// The first few hardest instances.
    pub(super) hardest: Vec<Written>,
    /// The remaining selected instances. Only a whole report keeps them.
    pub(super) further: Vec<Written>,
    /// For all boards of a game: the rows of `levels.csv`. The page shows these instead of `hardest`.
    pub(super) levels: Option<Vec<Written>>,
    /// The rows of `dead-ends.csv`. Only a whole report keeps them.
    pub(super) dead_ends: Option<Vec<[String; 3]>>,
    pub(super) selection: Selection,
    /// The pictures of the start and the hardest instances, as far as the page has room.
    pub(super) figures: Figures,
    /// A picture of the first hardest instance, for a terminal.
    pub(super) sketch: Option<Sketch>,
    /// Whether fewer instances were listed than the default, to save time.
    is_list_cut: bool,
    pub(super) folder: Option<PathBuf>,
}

/// A callback that gets each listed hardest instance, both as data and as text.
pub(super) type Listener<'a> = &'a mut dyn FnMut(&Hardest<State, Move>, Written) -> Result<()>;

impl GraphAnalysis<'_> {
    /// Makes the report with the first few of the selected instances.
    pub(crate) fn report(
        &self,
        presentation: &dyn Presentation,
        selection: Selection,
    ) -> Result<Report> {
        self.report_listing(presentation, selection.at_most(KEPT), &mut |_, _| Ok(()))
    }

    /// Makes a report that keeps every selected instance, and visits each on the way.
    pub(crate) fn whole_report(
        &self,
        presentation: &dyn Presentation,
        selection: Selection,
        visit: &mut dyn FnMut(&Hardest<State, Move>) -> Result<()>,
    ) -> Result<Report> {
        self.check_room_to_keep(selection)?;
        let mut further = Vec::new();
        let mut listed = 0;
        let report = self.report_listing(presentation, selection, &mut |instance, written| {
            listed += 1;
            further.extend((listed > KEPT).then_some(written));
            visit(instance)
        })?;
        let mut dead_ends = (selection.dead_ends && self.distribution.is_complete()).then(Vec::new);
        if let Some(rows) = &mut dead_ends {
            let mut bytes = 0;
            self.each_dead_end_row(presentation, &mut |row| {
                bytes += size_of_val(&row) + row.iter().map(String::capacity).sum::<usize>();
                rows.push(row);
                self.check_room_for_rows(bytes as u64)
            })?;
        }
        Ok(Report { further, dead_ends, ..report })
    }

    /// Visits each move into a dead end as text: the dead end, the state before it, and the move.
    pub(super) fn each_dead_end_row(
        &self,
        presentation: &dyn Presentation,
        visit: &mut dyn FnMut([String; 3]) -> Result<()>,
    ) -> Result<()> {
        self.each_fatal_move(&mut |FatalMove { from, played, dead_end }| {
            let name = solution_text(presentation, &|| Ok(from.clone()), &[played])?;
            visit([presentation.state_text(&dead_end), presentation.state_text(&from), name])
        })
    }

    /// Makes the report with the first few instances, and passes every selected one to `listener`.
    pub(super) fn report_listing(
        &self,
        presentation: &dyn Presentation,
        selection: Selection,
        listener: Listener<'_>,
    ) -> Result<Report> {
        let mut page = Page::new(self, presentation);
        let mut start = None;
        if let Some(state) = self.puzzle.question.start_to_solve() {
            let case = Case::new(state.clone());
            let solution = self.oracle()?.solve(&case)?.unwrap_or_default();
            let instance = Hardest { case, solution, class_size: None, solution_count: None };
            let distance = self.distribution.start_distance().unwrap_or_default();
            start = Some(page.add(&instance, page.written(&instance, distance)?)?);
        }
        let levels = self.levels(selection.limit())?.map(|own| page.add_levels(own)).transpose()?;
        let mut hardest = Vec::new();
        let mut listed = 0;
        self.each_hardest(selection, &mut |instance| {
            let written = page.written(&instance, self.distribution.max_distance())?;
            listed += 1;
            if hardest.len() < KEPT {
                let own = written.clone();
                hardest.push(if levels.is_some() { own } else { page.add(&instance, own)? });
            }
            listener(&instance, written)
        })?;
        let limit = self.affordable(selection).limit();
        let is_list_cut = limit < selection.limit()
            && listed == limit
            && (listed as u128) < self.distribution.hardest_count();
        let sketch_of = |place: usize| presentation.sketch(&page.instances.get(place)?.state);
        Ok(Report {
            subject: presentation.subject(),
            terms: presentation.terms(),
            distribution: self.distribution.clone(),
            figures: page.figures(),
            positions: presentation.positions(),
            levels,
            start_sketch: start.as_ref().and_then(|_| sketch_of(0)),
            sketch: sketch_of(usize::from(start.is_some())),
            start,
            hardest,
            further: Vec::new(),
            dead_ends: None,
            selection,
            is_list_cut,
            folder: None,
        })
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

    /// The instances that the page shows after the start.
    pub(super) fn shown(&self) -> &[Written] {
        self.levels.as_ref().map_or(&self.hardest, |levels| &levels[..levels.len().min(KEPT)])
    }

    /// For all boards of a game, the rows of `levels.csv`. Each has its position and its moves as text.
    pub fn levels(&self) -> Vec<GameLevel<String, String>> {
        let levels = self.levels.iter().flatten().map(|row| GameLevel {
            state: row.instance.clone(),
            distance: row.distance,
            component_size: row.component_size.unwrap_or_default(),
            solution: row.moves.clone(),
        });
        levels.collect()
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

    /// Describes the start's distance, in words that follow "the start".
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

    /// Returns a sentence for each thing that was left out to keep the report quick and small.
    pub fn omissions(&self) -> Vec<String> {
        let mut omissions = Vec::new();
        let listed = self.shown().len();
        let figures = self.hardest_figures();
        if self.is_list_cut {
            omissions.push(format!(
                "Solutions are slow to find here, so the list of hardest instances ends after \
                 {listed}. To get more, say how many hardest instances you want."
            ));
        }
        let distribution = &self.distribution;
        if distribution.start_distance().is_some() && distribution.start_solutions().is_none() {
            omissions.push("The memory was too small to count the start's solutions.".to_owned());
        }
        if self.selection.dead_ends && !distribution.is_complete() {
            omissions.push("The search stopped early, so no dead ends are listed.".to_owned());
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
            .zip(self.shown())
            .filter(|(figure, row)| figure.steps.len() < row.length)
            .count();
        if unstepped > 0 {
            let solutions = counted(unstepped, "solution");
            omissions.push(format!("The page has no room to step through {solutions}."));
        }
        if self.distribution.counts.rows().len() > MAX_TABLE_ROWS {
            omissions
                .push("The table on the page groups several distances in a row. distribution.csv has every distance.".to_owned());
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
    pub(super) distance: u32,
    pub(super) count: u128,
    pub(super) cumulative: u128,
    pub(super) share: f64,
}

pub(super) fn levels(distribution: &Distribution) -> impl Iterator<Item = Level> + '_ {
    let total = distribution.total().max(1) as f64;
    let mut cumulative = 0;
    distribution.levels().map(move |(distance, count)| {
        cumulative += count;
        Level { distance, count, cumulative, share: count as f64 / total }
    })
}

/// Formats a share as a percentage. A positive share is never shown as 0.
pub(super) fn percent(share: f64) -> String {
    if share > 0.0 && share < 0.000_05 { "<0.01%".into() } else { format!("{:.2}%", 100.0 * share) }
}
