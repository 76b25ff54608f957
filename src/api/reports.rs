//! Reports and exports of any puzzle.

use std::fmt::Debug;
use std::io::Write;
use std::path::Path;

use super::analysis::Analysis;
use super::table::Table;
use crate::analysis::{Diameter, Hardest, Selection};
use crate::oracle::Case;
use crate::puzzle::{Compilation, Puzzle};
use crate::report::{
    DiameterReport, GraphFormat, Presentation, PuzzleFolder, Report, ReportFolder, Subject,
};
use crate::support::error::Result;
use crate::support::handle::Handle;

fn debug_text(played: &impl Debug) -> String {
    format!("{played:?}")
}

/// Stands in for [`debug_text`] where no move is written, so that moves need not implement `Debug`.
fn no_text<M>(_: &M) -> String {
    String::new()
}

fn subject_of<P: Puzzle>(puzzle: &P) -> Subject {
    let Compilation { compiled, translator } = P::compile(Handle::new(puzzle));
    translator.presentation(&compiled, no_text).subject()
}

impl<S> Case<S> {
    /// Formats the instance as reports do. For a definition, the `solve` command reads this format.
    pub fn text<P: Puzzle<State = S>>(&self, puzzle: &P) -> String {
        let start = puzzle.state_text(&self.start);
        let Some(target) = &self.target else { return start };
        let Compilation { compiled, translator } = P::compile(Handle::new(puzzle));
        let presentation = translator.presentation(&compiled, no_text);
        format!("{start}{}{}", presentation.between_states(), puzzle.state_text(target))
    }
}

impl<'p, P: Puzzle<Move: Debug> + 'p> Analysis<'p, P> {
    fn presentation(&self) -> Box<dyn Presentation + '_> {
        self.translator.presentation(&self.inner.puzzle, debug_text)
    }

    /// Makes the report, with the first 20 of the selected instances. It writes no file.
    pub fn report(&self, selection: Selection) -> Result<Report> {
        self.inner.report(&*self.presentation(), selection)
    }

    /// Makes a report that keeps every selected instance, and visits each on the way.
    /// [`PuzzleFolder::write_report`] can write all of its files when the analysis is long gone.
    ///
    /// # Errors
    ///
    /// Errors include a [`Shortage`](crate::Shortage) if memory cannot hold the instances.
    pub fn whole_report(
        &self,
        selection: Selection,
        mut visit: impl FnMut(&Hardest<P::State, P::Move>),
    ) -> Result<Report> {
        self.inner.whole_report(&*self.presentation(), selection, &mut |hardest| {
            self.own_hardest(hardest.clone()).map(|own| visit(&own))
        })
    }

    /// Writes into `folder` what `antipodes analyze` does: CSV files, a chart and a page in a
    /// folder for the puzzle, and `index.html`. A [`ReportFolder`] gives more control.
    pub fn write_reports(&self, folder: impl AsRef<Path>) -> Result<Report> {
        let mut folder = ReportFolder::new(folder)?;
        let place = folder.reserve_for(self.presentation().subject(), None)?;
        let report = place.write(self, Selection::default())?;
        folder.write_index()?;
        Ok(report)
    }
}

impl<'p, P: Puzzle + 'p> Table<'p, P> {
    /// Writes every state with its distance as CSV, in the order of [`states`](Self::states). If
    /// [`only`](crate::Overrides::only) some states are counted, it writes those.
    pub fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        self.inner.write_csv(&*self.translator.presentation(&self.inner.space.puzzle, no_text), out)
    }

    /// Writes each move between two of the table's states, in the order of [`states`](Self::states).
    pub fn write_graph(&self, format: GraphFormat, out: &mut dyn Write) -> Result<()>
    where
        P::Move: Debug,
    {
        let presentation = self.translator.presentation(&self.inner.space.puzzle, debug_text);
        self.inner.write_graph(&*presentation, format, out)
    }
}

impl ReportFolder {
    /// The name of a puzzle's usual folder: `pancake-11`, or its file's stem. If a run has the puzzle in
    /// several [variants](crate::Member::variant), the variant follows, as in `cube222-half`.
    pub fn name_of(puzzle: &impl Puzzle, variant: Option<&str>) -> String {
        Self::usual_name(&subject_of(puzzle), variant)
    }

    /// Makes a puzzle's folder, and fails if another puzzle has it or its files cannot be written.
    pub fn reserve(&mut self, puzzle: &impl Puzzle) -> Result<PuzzleFolder> {
        self.reserve_variant(puzzle, None)
    }

    /// [Reserves](Self::reserve) the folder that has the [name](Self::name_of) of a variant.
    pub fn reserve_variant(
        &mut self,
        puzzle: &impl Puzzle,
        variant: Option<&str>,
    ) -> Result<PuzzleFolder> {
        self.reserve_for(subject_of(puzzle), variant)
    }
}

impl PuzzleFolder {
    /// Returns a puzzle's folder within `reports`, for writing only a diameter. No index is needed.
    pub fn for_diameter(reports: impl AsRef<Path>, puzzle: &impl Puzzle) -> Result<Self> {
        Self::for_diameter_of(reports.as_ref(), subject_of(puzzle))
    }

    /// Writes `distribution.csv`, `summary.csv`, `hardest.csv`, `distribution.svg` and
    /// `report.html`. Then the analysis's checkpoints are removed, unless memory cut it short. The
    /// report tells which [`folder`](Report::folder) has the files.
    pub fn write<'p, P: Puzzle<Move: Debug> + 'p>(
        self,
        analysis: &Analysis<'p, P>,
        selection: Selection,
    ) -> Result<Report> {
        self.write_analysis(&analysis.inner, &*analysis.presentation(), selection)
    }
}

impl DiameterReport {
    /// The report of what was `found` of this puzzle.
    pub fn new<P: Puzzle>(puzzle: &P, found: &Diameter<P::State>) -> Self {
        Self { subject: subject_of(puzzle), found: found.map(|state| puzzle.state_text(state)) }
    }
}
