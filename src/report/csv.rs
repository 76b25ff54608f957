//! The CSV files.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use super::{Report, solution};
use crate::analysis::{Eccentricities, Hardest, Selection};
use crate::definition::Definition;
use crate::support::error::{AtPath, Result};
use crate::support::files::FileSet;

/// Rows for one file or stream.
pub(crate) struct Rows<'a> {
    writer: csv::Writer<&'a mut dyn Write>,
    path: &'a Path,
}

impl<'a> Rows<'a> {
    pub(crate) fn new(out: &'a mut dyn Write, path: &'a Path, header: &[&str]) -> Result<Self> {
        let mut rows = Self { writer: csv::Writer::from_writer(out), path };
        rows.push(header).map(|()| rows)
    }

    pub(crate) fn push<S: AsRef<str>>(&mut self, cells: impl IntoIterator<Item = S>) -> Result<()> {
        let written = cells
            .into_iter()
            .try_for_each(|cell| self.writer.write_field(inert(cell.as_ref()).as_bytes()));
        let as_io = |error: csv::Error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        };
        written.and_then(|()| self.writer.write_record(None::<&[u8]>)).map_err(as_io).at(self.path)
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        self.writer.flush().at(self.path)
    }
}

/// The cell with an apostrophe in front, if a spreadsheet would take it for a formula.
fn inert(cell: &str) -> Cow<'_, str> {
    let formula =
        cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@']);
    if formula { format!("'{cell}").into() } else { cell.into() }
}

/// Writes a file whose rows `fill` pushes.
pub(crate) fn write(
    batch: &mut FileSet,
    name: &str,
    header: &[&str],
    fill: impl FnOnce(&mut Rows<'_>) -> Result<()>,
) -> Result<()> {
    batch.write(name, |out, path| {
        let mut rows = Rows::new(out, path, header)?;
        fill(&mut rows)?;
        rows.finish()
    })
}

pub(crate) fn distribution(batch: &mut FileSet, report: &Report) -> Result<()> {
    write(batch, "distribution.csv", &["distance", "count", "cumulative", "share"], |rows| {
        report.levels().try_for_each(|level| {
            rows.push([
                level.distance.to_string(),
                level.count.to_string(),
                level.cumulative.to_string(),
                level.share.to_string(),
            ])
        })
    })
}

pub(crate) fn summary(batch: &mut FileSet, report: &Report) -> Result<()> {
    let distribution = &report.distribution;
    let cells = [
        ("puzzle", report.definition.name.clone()),
        ("counted", format!("{}s", report.unit())),
        ("total", distribution.total().to_string()),
        ("max_distance", distribution.max_distance().to_string()),
        ("hardest_count", distribution.hardest_count().to_string()),
        ("mean_distance", format!("{:.6}", distribution.mean())),
        ("diameter_min", distribution.diameter.low.to_string()),
        (
            "diameter_max",
            distribution.diameter.high.map(|high| high.to_string()).unwrap_or_default(),
        ),
        ("complete", distribution.complete.to_string()),
    ];
    write(batch, "summary.csv", &cells.each_ref().map(|cell| cell.0), |rows| {
        rows.push(cells.iter().map(|cell| &cell.1))
    })
}

pub(crate) fn eccentricity(batch: &mut FileSet, found: &Eccentricities) -> Result<()> {
    write(batch, "eccentricity.csv", &["eccentricity", "count"], |rows| {
        found.counts.iter().try_for_each(|(eccentricity, count)| {
            rows.push([eccentricity.to_string(), count.to_string()])
        })
    })
}

pub(crate) fn hardest_header(selection: Selection) -> Vec<&'static str> {
    let extra = [
        selection.count_solutions.then_some("solution_count"),
        selection.classes.then_some("class_size"),
    ];
    ["instance", "distance", "solution"].into_iter().chain(extra.into_iter().flatten()).collect()
}

pub(crate) fn hardest_row(definition: &Definition, row: &Hardest) -> impl Iterator<Item = String> {
    let extra = [
        row.solutions.as_ref().map(ToString::to_string),
        row.class_size.map(|size| size.to_string()),
    ];
    [row.case.text(definition), row.solution.len().to_string(), solution(definition, row)]
        .into_iter()
        .chain(extra.into_iter().flatten())
}
