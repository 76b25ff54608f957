//! The puzzles of one run, side by side.

use std::collections::HashSet;
use std::fmt::{self, Display, Formatter};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::content::Report;
use super::index::analyses_in;
use super::paper::PaperFile;
use super::series::Series;
use super::summary::{START_HEADINGS, START_SOLUTIONS, Summary};
use super::{chart, csv, paper};
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::files::FileSet;
use crate::support::level_sizes::LevelSizes;
use crate::support::phrases::{escaped, excerpt, grouped};

pub(super) const OVERVIEW: &str = "overview.csv";
pub(super) const DISTRIBUTIONS: &str = "distributions.csv";

const HEADINGS: [&str; 6] = ["puzzle", "instances", "maximum", "hardest", "mean", "diameter"];
/// The most characters of a puzzle's title in the table.
const TITLE: usize = 100;

/// The figures of several puzzles, such as the members of a [`Sweep`](crate::Sweep).
///
/// An overview displays as one table, followed by God's numbers for each family with several
/// members. [`ReportFolder::write_overview`](crate::ReportFolder::write_overview) writes its files.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Overview {
    rows: Vec<Row>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Row {
    Counted { summary: Box<Summary>, counts: LevelSizes<u128> },
    Failed { title: String, reason: String },
}

impl Overview {
    /// Creates an overview without puzzles.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a puzzle that was counted.
    pub fn add(&mut self, report: &Report) {
        let summary = Box::new(Summary::of(&report.subject, &report.distribution));
        self.rows.push(Row::Counted { summary, counts: report.distribution.counts.clone() });
    }

    /// Adds a puzzle that could not be counted. The table shows it, and the files leave it out.
    pub fn add_failure(&mut self, title: impl Display, error: &Error) {
        let reason = match error.kind() {
            ErrorKind::Input => "invalid",
            ErrorKind::TooLarge => "too large",
            _ => "failed",
        };
        self.rows.push(Row::Failed { title: title.to_string(), reason: reason.to_owned() });
    }

    /// God's number and the mean over each family that has several members, as an SVG file. `None`
    /// if there is no such family.
    pub fn chart(&self) -> Option<String> {
        let all_series = Series::all_in(self.counted().map(|(summary, _)| summary));
        let rows = all_series.iter().map(Series::chart_row).collect_vec();
        (!rows.is_empty()).then(|| chart::chart_file(&rows))
    }

    fn counted(&self) -> impl Iterator<Item = (&Summary, &LevelSizes<u128>)> {
        self.rows.iter().filter_map(|row| match row {
            Row::Counted { summary, counts } => Some((&**summary, counts)),
            Row::Failed { .. } => None,
        })
    }

    /// Writes the overview's CSV files, with one report of each puzzle: the folder's other puzzles
    /// first, and then its own. Returns the [files for a paper](paper::files_of) of the same reports.
    pub(super) fn write(&self, files: &mut FileSet) -> Result<Vec<PaperFile>> {
        let stored = analyses_in(files.folder())?;
        let stored = stored.iter().map(|(summary, counts)| (summary, counts));
        let mut listed: HashSet<_> = self.counted().map(|(own, _)| own.identity()).collect();
        let others = stored.clone().filter(|&(summary, _)| listed.insert(summary.identity()));
        let all = others.chain(self.counted()).collect_vec();
        let Some((first, _)) = all.first() else { return Ok(Vec::new()) };
        let parameters = all.iter().map(|(summary, _)| summary.parameters()).collect_vec();
        let keys = parameters.iter().flat_map(|own| &own.values).map(|(key, _)| key.as_str());
        let keys = keys.unique().collect_vec();
        let has_starts = all.iter().any(|(summary, _)| summary.start_solutions.is_some());
        let mut columns = first.columns().map(|(column, _)| column).to_vec();
        columns.extend(has_starts.then_some(START_SOLUTIONS));
        csv::write(files, OVERVIEW, &[&columns[..], &["family"], &keys].concat(), |rows| {
            for ((summary, _), own) in all.iter().zip(&parameters) {
                let mut cells = summary.columns().map(|(_, value)| value).to_vec();
                cells.extend(
                    has_starts.then(|| summary.start_solutions.clone().unwrap_or_default()),
                );
                cells.push(own.family.clone());
                cells.extend(keys.iter().map(|key| own.value(key).unwrap_or_default().to_owned()));
                rows.push(cells)?;
            }
            Ok(())
        })?;
        csv::write(files, DISTRIBUTIONS, &["puzzle", "options", "distance", "count"], |rows| {
            for (Summary { name, options, .. }, counts) in &all {
                for (distance, count) in counts.rows() {
                    rows.push([name, options, &distance.to_string(), &count.to_string()])?;
                }
            }
            Ok(())
        })?;
        Ok(paper::files_of(&self.counted().chain(stored).collect_vec()))
    }
}

impl Row {
    /// Returns a cell for each heading. A failed puzzle has only the first two cells.
    fn cells(&self, has_starts: bool) -> Vec<String> {
        match self {
            Self::Failed { title, reason } => vec![excerpt(title, TITLE), reason.clone()],
            Self::Counted { summary, .. } => {
                let mut cells = vec![excerpt(&summary.title(), TITLE), grouped(summary.total)];
                cells.extend(summary.distance_cells());
                cells.extend(summary.start_cells().into_iter().filter(|_| has_starts));
                cells
            }
        }
    }
}

impl Display for Overview {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let has_starts = self.counted().any(|(summary, _)| summary.start_solutions.is_some());
        let headings =
            HEADINGS.into_iter().chain(START_HEADINGS.into_iter().filter(|_| has_starts));
        let mut lines = vec![headings.map(str::to_owned).collect_vec()];
        lines.extend(self.rows.iter().map(|row| row.cells(has_starts)));
        let mut widths = [0; HEADINGS.len() + START_HEADINGS.len()];
        for (column, cell) in lines.iter().flat_map(|cells| cells.iter().enumerate()) {
            widths[column] = widths[column].max(cell.chars().count());
        }
        for cells in &lines {
            write!(f, "{:1$}", cells[0], widths[0])?;
            for (cell, width) in cells.iter().zip(widths).skip(1) {
                write!(f, "  {cell:>width$}")?;
            }
            writeln!(f)?;
        }
        let all_series = Series::all_in(self.counted().map(|(summary, _)| summary));
        if !all_series.is_empty() {
            writeln!(f)?;
        }
        for series in all_series {
            for (values, terms) in series.sequences() {
                writeln!(f, "God's number of {}, for {values}: {terms}", escaped(&series.title))?;
            }
        }
        Ok(())
    }
}
