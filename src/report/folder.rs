//! A folder of reports, with a folder for each puzzle.

use std::fmt::{self, Debug};
use std::path::{Path, PathBuf};

use super::content::Report;
use super::diameter::DiameterReport;
use super::subject::Subject;
use super::{csv, html};
use crate::analysis::{Analysis, Distribution, Selection};
use crate::puzzle::Puzzle;
use crate::storage::Checkpoints;
use crate::support::error::{Error, Result};
use crate::support::files::FileSet;
use crate::support::phrases::quoted;

const INDEX: &str = "index.html";
const PAGE: &str = "report.html";
const CHART: &str = "distribution.svg";
/// What an analysis and a diameter write beside the summary, which both do.
const ANALYSIS_FILES: [&str; 4] = [csv::DISTRIBUTION, csv::HARDEST, CHART, PAGE];
const DIAMETER_FILES: [&str; 1] = [csv::ECCENTRICITY];

/// Where reports go. Make it before a long search, so that a folder which cannot be written to
/// fails at once.
///
/// A puzzle's files replace the earlier ones together, or not at all. Folders that get no file
/// are removed again.
///
/// ```
/// use antipodes::{Definition, ReportFolder, Search, Selection};
///
/// # let scratch = tempfile::tempdir().unwrap();
/// # let out = scratch.path();
/// let mut folder = ReportFolder::new(out)?;
/// let mut reports = Vec::new();
/// for name in ["pancake:5", "pancake:6"] {
///     let puzzle = Definition::open(name)?;
///     let place = folder.reserve(&puzzle)?;
///     reports.push(place.write(&Search::new().analyze(&puzzle)?, Selection::first(5))?);
/// }
/// folder.write_index(&reports)?;
/// assert!(out.join("pancake-6/hardest.csv").exists());
/// # Ok::<(), antipodes::Error>(())
/// ```
pub struct ReportFolder {
    path: PathBuf,
    files: FileSet,
    /// The names of its puzzles' folders, in lower case, as some file systems compare them.
    reserved: Vec<String>,
}

/// One puzzle's place in a [`ReportFolder`].
///
/// It describes one puzzle with one set of options. Files that an earlier run wrote there of
/// another are removed when the new ones come.
pub struct PuzzleFolder {
    files: FileSet,
    /// The index of the folder around it.
    index: PathBuf,
}

impl<'p, P: Puzzle<Move: Debug + Send> + 'p> Analysis<'p, P> {
    /// Writes into `folder` what `antipodes analyze` does: CSV files, a chart and a page in a
    /// folder for the puzzle, and `index.html`. A [`ReportFolder`] gives more control.
    pub fn write_reports(&self, folder: impl AsRef<Path>) -> Result<Report> {
        let mut folder = ReportFolder::new(folder)?;
        let report = folder.reserve(self.puzzle())?.write(self, Selection::default())?;
        folder.write_index(std::slice::from_ref(&report))?;
        Ok(report)
    }
}

impl ReportFolder {
    /// Makes the folder, if it is not there.
    pub fn new(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref().to_owned();
        let files = FileSet::new(&path)?;
        files.claim(INDEX)?;
        Ok(Self { path, files, reserved: Vec::new() })
    }

    /// The name of a puzzle's folder: `pancake-11`, or its file's stem.
    pub fn name_of(puzzle: &impl Puzzle) -> String {
        Subject::of(puzzle).folder
    }

    /// Makes a puzzle's folder, and fails if another puzzle has it or its files cannot be written.
    pub fn reserve(&mut self, puzzle: &impl Puzzle) -> Result<PuzzleFolder> {
        let name = Self::name_of(puzzle);
        if name.eq_ignore_ascii_case(INDEX) {
            return Err(Error::Input(format!(
                "the folder of this puzzle's reports would take the place of {INDEX}; rename it"
            )));
        }
        if self.reserved.contains(&name.to_lowercase()) {
            let name = quoted(&name);
            return Err(Error::Input(format!(
                "two puzzles would share the folder {name}; analyze them one at a time"
            )));
        }
        self.reserved.push(name.to_lowercase());
        let files = FileSet::new(&self.path.join(name))?;
        for name in ANALYSIS_FILES.into_iter().chain(DIAMETER_FILES).chain([csv::SUMMARY]) {
            files.claim(name)?;
        }
        Ok(PuzzleFolder { files, index: self.path.join(INDEX) })
    }

    /// Writes `index.html`, which compares these puzzles and links to their pages.
    pub fn write_index(mut self, reports: &[Report]) -> Result<()> {
        self.files.write_text(INDEX, &html::index(reports))?;
        self.files.commit()
    }
}

impl PuzzleFolder {
    /// Writes `distribution.csv`, `summary.csv`, `hardest.csv`, `distribution.svg` and
    /// `report.html`. Then the analysis's checkpoints are removed, unless memory cut it short.
    pub fn write<'p, P: Puzzle<Move: Debug + Send> + 'p>(
        mut self,
        analysis: &Analysis<'p, P>,
        selection: Selection,
    ) -> Result<Report> {
        let report = csv::write_hardest(&mut self.files, analysis, selection)?;
        self.remove_if_of_another(&DIAMETER_FILES, &report.subject, &report.distribution);
        csv::write_distribution(&mut self.files, &report.distribution)?;
        csv::write_summary(&mut self.files, &report.subject, &report.distribution)?;
        self.files.write_text(CHART, &report.chart())?;
        self.files.write_text(PAGE, &report.page())?;
        if analysis.shortage().is_some() {
            self.files.commit()?;
        } else {
            commit_in_place_of(self.files, &analysis.checkpoints())?;
        }
        Ok(report)
    }

    /// Writes `eccentricity.csv` and `summary.csv`. Then the checkpoints are removed.
    pub fn write_diameter(mut self, report: &DiameterReport) -> Result<()> {
        self.remove_if_of_another(&ANALYSIS_FILES, &report.subject, &report.found.distribution);
        csv::write_eccentricities(&mut self.files, &report.found.eccentricities)?;
        csv::write_summary(&mut self.files, &report.subject, &report.found.distribution)?;
        commit_in_place_of(self.files, &report.found.checkpoints)
    }

    /// Has these files go, unless they are of the same puzzle and options. An index that links to
    /// a page goes with it.
    fn remove_if_of_another(
        &mut self,
        names: &[&str],
        subject: &Subject,
        distribution: &Distribution,
    ) {
        if csv::has_summary_of(self.files.folder(), subject, distribution) {
            return;
        }
        for name in names {
            self.files.remove(self.files.folder().join(name));
        }
        let index = std::fs::read_to_string(&self.index).unwrap_or_default();
        if names.contains(&PAGE) && index.contains(&html::address_of_page(subject)) {
            self.files.remove(self.index.clone());
        }
    }
}

/// Checkpoints go only once not even a power cut can take the results.
pub(super) fn commit_in_place_of(files: FileSet, checkpoints: &Checkpoints) -> Result<()> {
    if !checkpoints.exist() {
        return files.commit();
    }
    files.commit_durably()?;
    checkpoints.remove();
    Ok(())
}

impl Debug for ReportFolder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ReportFolder").field(&self.path).finish()
    }
}

impl Debug for PuzzleFolder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PuzzleFolder").finish_non_exhaustive()
    }
}
