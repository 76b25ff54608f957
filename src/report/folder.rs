//! A folder of reports, with a folder for each puzzle.

use std::fmt::{self, Debug};
use std::path::{Path, PathBuf};

use super::content::Report;
use super::csv;
use super::diameter::DiameterReport;
use super::html::{CHART, INDEX, PAGE};
use super::index::index_of;
use super::overview::{DISTRIBUTIONS, OVERVIEW, Overview};
use super::placement::{Finding, FindingKind, Placement, is_report_file};
use super::presentation::Presentation;
use super::subject::Subject;
use super::summary::Summary;
use crate::analysis::{Diameter, Distribution, GraphAnalysis, Selection};
use crate::storage::Checkpoints;
use crate::support::error::{Error, Result};
use crate::support::files::FileSet;
use crate::support::owned::{OwnedFolder, Written};
use crate::support::phrases::quoted;

/// The files beside the puzzles' folders.
const SHARED_FILES: [&str; 3] = [INDEX, OVERVIEW, DISTRIBUTIONS];
/// The files that an analysis writes, the further files of a game, and the files that a diameter writes.
const ANALYSIS_FILES: &[&str] = &[csv::SUMMARY, csv::DISTRIBUTION, csv::HARDEST, CHART, PAGE];
const GAME_FILES: &[&str] = &[csv::COMPONENTS, csv::LEVELS];
const DIAMETER_FILES: &[&str] = &[csv::SUMMARY, csv::ECCENTRICITY];

/// The folder that reports go to. Create it before a long search, so that a folder which cannot be
/// written to fails at once.
///
/// A puzzle's files replace the earlier ones together, or not at all. A file that antipodes did not
/// write is never replaced. Folders that get no file are removed again.
///
/// ```
/// use antipodes::{Definition, Overview, ReportFolder, Search, Selection};
///
/// # let scratch = tempfile::tempdir().unwrap();
/// # let out = scratch.path();
/// let mut folder = ReportFolder::new(out)?;
/// let mut overview = Overview::new();
/// for name in ["pancake:5", "pancake:6"] {
///     let puzzle = Definition::open(name)?;
///     let place = folder.reserve(&puzzle)?;
///     overview.add(&place.write(&Search::new().analyze(&puzzle)?, Selection::first(5))?);
/// }
/// folder.write_overview(&overview)?;
/// assert!(out.join("pancake-6/hardest.csv").exists());
/// # Ok::<(), antipodes::Error>(())
/// ```
pub struct ReportFolder {
    path: PathBuf,
    shared: OwnedFolder,
    /// The names of the reserved puzzle folders, in lower case because some file
    /// systems ignore case.
    reserved: Vec<String>,
}

/// One puzzle's place in a [`ReportFolder`].
///
/// The report goes to the puzzle's [usual folder](ReportFolder::name_of). If the usual
/// folder holds a fuller report, or one of another puzzle or other options, the report goes
/// to a folder beside it.
pub struct PuzzleFolder {
    placement: Placement,
    /// The folder that a complete report would go to. It is created early, to detect errors early.
    likely: OwnedFolder,
}

impl ReportFolder {
    /// Makes the folder, if it is not there.
    pub fn new(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref().to_owned();
        let shared = OwnedFolder::new(&path, Written::Replaceable, [INDEX], is_report_file)?;
        Ok(Self { path, shared, reserved: Vec::new() })
    }

    /// Fails now if [`write_overview`](Self::write_overview) would replace a file of the user's.
    pub fn reserve_overview(&self) -> Result<()> {
        self.shared.claim([OVERVIEW, DISTRIBUTIONS])
    }

    /// The name of a subject's usual folder, with the words of its `variant` after it.
    pub(crate) fn usual_name(subject: &Subject, variant: Option<&str>) -> String {
        let words = variant.into_iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric()));
        words.fold(subject.folder.clone(), |name, word| format!("{name}-{word}"))
    }

    pub(crate) fn reserve_for(
        &mut self,
        subject: Subject,
        variant: Option<&str>,
    ) -> Result<PuzzleFolder> {
        let name = Self::usual_name(&subject, variant);
        if self.reserved.contains(&name.to_lowercase()) {
            let name = quoted(&name);
            return Err(Error::Input(format!(
                "two puzzles would share the folder {name}; analyze them one at a time"
            )));
        }
        self.reserved.push(name.to_lowercase());
        let files = analysis_files(&subject);
        PuzzleFolder::new(&self.path, name, subject, &files)
    }

    /// Writes the files of a report whose puzzle is no longer at hand, as
    /// [`PuzzleFolder::write_report`] does, and returns their folder.
    pub fn write_report(&mut self, report: &Report, variant: Option<&str>) -> Result<PathBuf> {
        self.reserve_for(report.subject.clone(), variant)?.write_report(report)
    }

    /// Writes `index.html`, which compares and links all reports in the folder, including those of
    /// earlier runs. An existing overview is brought up to date too.
    pub fn write_index(self) -> Result<()> {
        let has_overview = self.path.join(OVERVIEW).exists() && self.reserve_overview().is_ok();
        if has_overview { self.write_overview(&Overview::new()) } else { self.commit(&[]) }
    }

    /// Writes `index.html`, `overview.csv` and `distributions.csv`. The files cover all reports in
    /// the folder, and the CSV files list the puzzles of `overview` last.
    ///
    /// Each family with several members also gets a plot, tables in LaTeX and Markdown, and OEIS b-files.
    /// If the user has a file of such a name, it is kept, and the new file gets a name like
    /// `pancake-v2.tex`.
    pub fn write_overview(mut self, overview: &Overview) -> Result<()> {
        let mut names = vec![OVERVIEW.to_owned(), DISTRIBUTIONS.to_owned()];
        for file in overview.write(&mut self.shared.files)? {
            let is_free = |name: &String| {
                !names.iter().any(|own| own.to_lowercase() == name.to_lowercase())
                    && (!self.path.join(name).exists() || self.shared.claim([name]).is_ok())
            };
            let name = file.names().find(is_free).expect("there is no end of names");
            self.shared.files.write_text(&name, &file.text)?;
            names.push(name);
        }
        self.commit(&names)
    }

    /// Writes the index, with links to these `files`, and commits everything.
    fn commit(mut self, files: &[String]) -> Result<()> {
        let index = index_of(self.shared.files.folder(), files)?;
        self.shared.files.write_text(INDEX, &index)?;
        self.shared.commit()
    }
}

impl PuzzleFolder {
    pub(crate) fn for_diameter_of(reports: &Path, subject: Subject) -> Result<Self> {
        Self::new(reports, subject.folder.clone(), subject, DIAMETER_FILES)
    }

    fn new(parent: &Path, name: String, subject: Subject, files: &[&str]) -> Result<Self> {
        if let Some(file) = SHARED_FILES.iter().find(|file| name.eq_ignore_ascii_case(file)) {
            return Err(Error::Input(format!(
                "the folder of this puzzle's reports would take the place of {file}; rename it"
            )));
        }
        let placement = Placement { parent: parent.to_owned(), name, subject };
        let likely = opened(&placement, &placement.folder_for(None), files)?;
        Ok(Self { placement, likely })
    }

    /// Opens the folder that `finding` goes to, claims `files` in it, and writes the summary.
    fn open(self, finding: &Finding<'_>, files: &[&str]) -> Result<OwnedFolder> {
        drop(self.likely);
        let mut folder = opened(&self.placement, &self.placement.folder_for(Some(finding)), files)?;
        finding.summary.write(&mut folder.files)?;
        Ok(folder)
    }

    fn open_for_analysis(self, distribution: &Distribution) -> Result<OwnedFolder> {
        let summary = Summary::of(&self.placement.subject, distribution);
        let counts = &distribution.counts;
        let files = analysis_files(&self.placement.subject);
        self.open(&Finding { kind: FindingKind::Analysis, summary, counts }, &files)
    }

    /// Writes all files of an analysis, as the public [`write`](Self::write) documents.
    pub(crate) fn write_analysis(
        self,
        analysis: &GraphAnalysis<'_>,
        presentation: &dyn Presentation,
        selection: Selection,
    ) -> Result<Report> {
        let mut folder = self.open_for_analysis(&analysis.distribution)?;
        if selection.dead_ends && analysis.distribution.is_complete() {
            folder.claim([csv::DEAD_ENDS])?;
            csv::write(&mut folder.files, csv::DEAD_ENDS, &csv::DEAD_ENDS_HEADER, |rows| {
                analysis.each_dead_end_row(presentation, &mut |row| rows.push(row))
            })?;
        }
        let mut report = csv::write_hardest(&mut folder.files, analysis, presentation, selection)?;
        write_distribution(&mut folder.files, &report)?;
        report.folder = Some(folder.files.folder().to_owned());
        if analysis.table().is_some_and(|table| table.shortage.is_some()) {
            folder.commit()?;
        } else {
            commit_in_place_of(folder, &analysis.checkpoints())?;
        }
        Ok(report)
    }

    /// Writes the files of [`write`](Self::write) from a report alone, and returns their folder.
    /// `hardest.csv` lists the instances that the report has kept. A
    /// [whole report](crate::Analysis::whole_report) keeps every selected instance.
    pub fn write_report(self, report: &Report) -> Result<PathBuf> {
        let mut folder = self.open_for_analysis(&report.distribution)?;
        if let Some(dead_ends) = &report.dead_ends {
            folder.claim([csv::DEAD_ENDS])?;
            csv::write(&mut folder.files, csv::DEAD_ENDS, &csv::DEAD_ENDS_HEADER, |rows| {
                dead_ends.iter().try_for_each(|row| rows.push(row))
            })?;
        }
        csv::write_kept_hardest(&mut folder.files, report)?;
        write_distribution(&mut folder.files, report)?;
        let path = folder.files.folder().to_owned();
        folder.commit().map(|()| path)
    }

    /// Writes `eccentricity.csv` and `summary.csv`, and returns their folder. Then removes the
    /// checkpoints, and updates the parent folder's `index.html` if antipodes wrote one.
    pub fn write_diameter(self, report: &DiameterReport) -> Result<PathBuf> {
        let Diameter { distribution, eccentricities, checkpoints, .. } = &report.found;
        let parent = self.placement.parent.clone();
        let summary = Summary::of(&report.subject, distribution);
        let kind = if eccentricities.is_empty() {
            FindingKind::DiameterBounds
        } else {
            FindingKind::ExactDiameter
        };
        let finding = Finding { kind, summary, counts: &distribution.counts };
        let mut folder = self.open(&finding, DIAMETER_FILES)?;
        csv::write_eccentricities(&mut folder.files, eccentricities)?;
        let path = folder.files.folder().to_owned();
        commit_in_place_of(folder, checkpoints)?;
        if parent.join(INDEX).exists()
            && let Ok(reports) = ReportFolder::new(&parent)
        {
            reports.write_index()?;
        }
        Ok(path)
    }
}

impl DiameterReport {
    /// Writes the report into its puzzle's folder within `reports`, as
    /// [`PuzzleFolder::write_diameter`] does, and returns that folder.
    pub fn write(&self, reports: impl AsRef<Path>) -> Result<PathBuf> {
        PuzzleFolder::for_diameter_of(reports.as_ref(), self.subject.clone())?.write_diameter(self)
    }
}

fn analysis_files(subject: &Subject) -> Vec<&'static str> {
    [ANALYSIS_FILES, if subject.is_game { GAME_FILES } else { &[] }].concat()
}

fn opened(placement: &Placement, path: &Path, files: &[&str]) -> Result<OwnedFolder> {
    let written = Written::For(placement.subject.question.clone());
    OwnedFolder::new(path, written, files, is_report_file)
}

/// Writes the distribution as a CSV file, as a chart and on a page.
fn write_distribution(files: &mut FileSet, report: &Report) -> Result<()> {
    csv::write_distribution(files, &report.distribution)?;
    csv::write_game(files, report)?;
    files.write_text(CHART, &report.chart())?;
    files.write_text(PAGE, &report.page())
}

/// Commits the files, and removes the checkpoints only once the files would survive a power cut.
pub(super) fn commit_in_place_of(files: OwnedFolder, checkpoints: &Checkpoints) -> Result<()> {
    if !checkpoints.exist() {
        return files.commit();
    }
    files.commit_by(FileSet::commit_durably)?;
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
