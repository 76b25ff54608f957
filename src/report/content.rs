//! What is reported of one puzzle.

use std::fmt::{self, Debug};

use super::drawing::{Figures, MAX_STEPS, Sketch};
use super::subject::Subject;
use crate::analysis::{Analysis, Case, Distribution, Hardest, Selection};
use crate::definition::Definition;
use crate::puzzle::{Puzzle, written_move};
use crate::support::error::Result;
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
    pub(super) distribution: Distribution,
    /// The first few.
    pub(super) hardest: Vec<Written>,
    /// Those of them that the page has room for.
    pub(super) figures: Figures,
    /// The first, for a terminal.
    pub(super) sketch: Option<Sketch>,
    /// Whether fewer instances were listed than the default, to save time.
    is_list_cut: bool,
}

/// A hardest instance, as text.
pub(super) struct Written {
    pub(super) instance: String,
    pub(super) start: String,
    pub(super) target: Option<String>,
    /// Empty if the page has no room to step through them.
    pub(super) moves: Vec<String>,
    /// The moves, as the puzzle's contest writes them.
    pub(super) solution: String,
    pub(super) class_size: Option<usize>,
    pub(super) solution_count: Option<String>,
}

impl Written {
    fn of<P: Puzzle<Move: Debug>>(puzzle: &P, hardest: &Hardest<P::State, P::Move>) -> Self {
        let Case { start, target } = &hardest.case;
        Self {
            instance: hardest.case.text(puzzle),
            start: puzzle.state_text(start),
            target: target.as_ref().map(|target| puzzle.state_text(target)),
            moves: Vec::new(),
            solution: solution_text(puzzle, &hardest.solution),
            class_size: hardest.class_size,
            solution_count: hardest.solution_count.clone(),
        }
    }
}

pub(super) fn solution_text<P: Puzzle<Move: Debug>>(puzzle: &P, moves: &[P::Move]) -> String {
    let separator =
        Definition::behind(puzzle).map_or(" ", |(definition, _)| definition.judge_format.separator);
    let mut text = String::new();
    for (index, played) in moves.iter().enumerate() {
        if index > 0 {
            text.push_str(separator);
        }
        text.push_str(&written_move(puzzle, played));
    }
    text
}

impl<'p, P: Puzzle<Move: Debug + Send> + 'p> Analysis<'p, P> {
    /// The report, with the first 20 of the selected instances. It writes no file.
    pub fn report(&self, selection: Selection) -> Result<Report> {
        self.report_visiting(selection.at_most(KEPT), |_| Ok(()))
    }

    /// The same, and visits every selected instance on the way.
    pub(super) fn report_visiting(
        &self,
        selection: Selection,
        mut visit: impl FnMut(&Hardest<P::State, P::Move>) -> Result<()>,
    ) -> Result<Report> {
        let puzzle = self.puzzle();
        let mut starts = Vec::new();
        let mut hardest = Vec::new();
        let mut steps = 0;
        let mut bytes = 0;
        let mut listed = 0;
        self.each_hardest(selection, |instance| {
            visit(&instance)?;
            listed += 1;
            if hardest.len() < KEPT {
                let mut written = Written::of(puzzle, &instance);
                steps += instance.solution.len();
                bytes += written.solution.len();
                if steps <= MAX_STEPS && bytes <= MAX_STEPPED_BYTES {
                    let moves = instance.solution.iter();
                    written.moves = moves.map(|played| written_move(puzzle, played)).collect();
                }
                hardest.push(written);
                starts.push(instance.case.start);
            }
            Ok(())
        })?;
        let limit = self.affordable(selection).limit();
        let is_list_cut = limit < selection.limit()
            && listed == limit
            && (listed as u128) < self.distribution().hardest_count();
        let solutions = hardest.iter().map(|written| &written.moves[..]);
        Ok(Report {
            subject: Subject::of(puzzle),
            distribution: self.distribution().clone(),
            figures: Figures::of(self, starts.iter().zip(solutions))?,
            sketch: starts.first().and_then(|start| Sketch::of(puzzle, start)),
            hardest,
            is_list_cut,
        })
    }
}

impl Report {
    /// How many instances there are at each distance.
    pub fn distribution(&self) -> &Distribution {
        &self.distribution
    }

    /// What was left out to keep the report quick to make and its page small, a sentence each.
    pub fn omissions(&self) -> Vec<String> {
        let mut omissions = Vec::new();
        let distance = self.distribution.max_distance() as usize;
        let listed = self.hardest.len();
        let figures = &self.figures.instances;
        if self.is_list_cut {
            omissions.push(format!(
                "Solutions are slow to find here, so the list of hardest instances ends after \
                 {listed}. Ask for a number of them to get more."
            ));
        }
        if figures.is_empty() && listed > 0 {
            omissions.push("The puzzle has too many cells to be drawn.".to_owned());
        } else if figures.len() < listed {
            let drawn = figures.len();
            omissions
                .push(format!("The page has room for {drawn} of the first {listed} instances."));
        }
        let unstepped = figures.iter().filter(|figure| figure.steps.len() < distance).count();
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
    let total = distribution.total() as f64;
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
