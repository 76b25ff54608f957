//! The CSV files.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use itertools::Itertools;

use super::content::{Report, levels};
use super::presentation::Presentation;
use super::written::Written;
use crate::analysis::{Distribution, GraphAnalysis, Selection};
use crate::search::MAX_DISTANCE;
use crate::support::error::{AtPath, Result};
use crate::support::files::FileSet;
use crate::support::level_sizes::LevelSizes;
use crate::support::phrases::escaped;

pub(super) const DISTRIBUTION: &str = "distribution.csv";
pub(super) const SUMMARY: &str = "summary.csv";
pub(super) const HARDEST: &str = "hardest.csv";
pub(super) const DEAD_ENDS: &str = "dead-ends.csv";
pub(super) const DEAD_ENDS_HEADER: [&str; 3] = ["dead_end", "from", "move"];
pub(super) const COMPONENTS: &str = "components.csv";
pub(super) const LEVELS: &str = "levels.csv";
pub(super) const ECCENTRICITY: &str = "eccentricity.csv";

/// The CSV writer's buffer is small, because files and streams have buffers of their own.
const BUFFER: usize = 256;

/// Rows for one file or stream.
pub(super) struct Rows<'a> {
    writer: csv::Writer<&'a mut dyn Write>,
    record: csv::ByteRecord,
    path: &'a Path,
}

impl<'a> Rows<'a> {
    pub(super) fn new(out: &'a mut dyn Write, path: &'a Path, header: &[&str]) -> Result<Self> {
        let mut rows = Self::continued(out, path);
        rows.push(header)?;
        Ok(rows)
    }

    /// Creates a writer for further rows, under a header that is already written.
    pub(super) fn continued(out: &'a mut dyn Write, path: &'a Path) -> Self {
        Self {
            writer: csv::WriterBuilder::new().buffer_capacity(BUFFER).from_writer(out),
            record: csv::ByteRecord::new(),
            path,
        }
    }

    pub(super) fn push<S: AsRef<str>>(&mut self, cells: impl IntoIterator<Item = S>) -> Result<()> {
        self.record.clear();
        for cell in cells {
            self.record.push_field(inert(cell.as_ref()).as_bytes());
        }
        self.writer.write_byte_record(&self.record).map_err(io_error).at(self.path)
    }

    pub(super) fn finish(mut self) -> Result<()> {
        self.writer.flush().at(self.path)
    }
}

/// Unwraps the I/O error, whose kind tells a closed pipe from a full disk.
fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => unreachable!("rows have their header's length, and are only text: {other:?}"),
    }
}

/// Escapes a cell so that no terminal or spreadsheet acts on it. A possible formula gets a leading
/// apostrophe, also after a semicolon, where some spreadsheets start a new cell.
pub(super) fn inert(cell: &str) -> Cow<'_, str> {
    let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) & (byte != b';');
    if cell.bytes().fold(true, |all, byte| all & is_plain(byte)) && !is_formula(cell) {
        return cell.into();
    }
    let guarded = |part: &str| {
        let part = escaped(part);
        if is_formula(&part) { format!("'{part}") } else { part.into_owned() }
    };
    cell.split('\n').map(|line| line.split(';').map(guarded).join(";")).join("\n").into()
}

pub(super) fn is_formula(text: &str) -> bool {
    let first = text.chars().find(|&c| !c.is_whitespace() && c != '"');
    matches!(first, Some('=' | '+' | '-' | '@'))
}

/// Writes a CSV file whose rows `fill` pushes, and returns the result of `fill`.
pub(super) fn write<T>(
    files: &mut FileSet,
    name: &str,
    header: &[&str],
    fill: impl FnOnce(&mut Rows<'_>) -> Result<T>,
) -> Result<T> {
    files.write(name, |out, path| {
        let mut rows = Rows::new(out, path, header)?;
        let filled = fill(&mut rows)?;
        rows.finish()?;
        Ok(filled)
    })
}

pub(super) fn write_distribution(files: &mut FileSet, distribution: &Distribution) -> Result<()> {
    write(files, DISTRIBUTION, &["distance", "count", "cumulative", "share"], |rows| {
        for level in levels(distribution) {
            rows.push([
                level.distance.to_string(),
                level.count.to_string(),
                level.cumulative.to_string(),
                level.share.to_string(),
            ])?;
        }
        Ok(())
    })
}

/// Writes the two files that only all boards of a game have.
pub(super) fn write_game(files: &mut FileSet, report: &Report) -> Result<()> {
    let Some((components, levels)) = report.distribution.components().zip(report.levels.as_ref())
    else {
        return Ok(());
    };
    write(files, COMPONENTS, &["distance", "count"], |rows| {
        let mut components = components.iter().enumerate();
        components
            .try_for_each(|(distance, count)| rows.push([distance.to_string(), count.to_string()]))
    })?;
    write(files, LEVELS, &["instance", "distance", "component_size", "solution"], |rows| {
        for Written { instance, distance, component_size, solution, .. } in levels {
            let size = component_size.unwrap_or_default();
            rows.push([instance, &distance.to_string(), &size.to_string(), solution])?;
        }
        Ok(())
    })
}

/// Reads the distribution in a puzzle's folder, unless it is unreadable or has over `most` levels.
pub(super) fn read_counts(folder: &Path, most: usize) -> Option<LevelSizes<u128>> {
    let mut reader = csv::Reader::from_path(folder.join(DISTRIBUTION)).ok()?;
    let levels = reader.records().take(most + 1).map(|row| {
        let row = row.ok()?;
        let distance = row.get(0)?.parse().ok().filter(|&distance| distance <= MAX_DISTANCE)?;
        Some((distance, row.get(1)?.parse().ok()?))
    });
    let levels = levels.collect::<Option<Vec<_>>>()?;
    (1..=most).contains(&levels.len()).then(|| LevelSizes::summed(levels))
}

/// Whether a puzzle's folder has exact eccentricities, and not only the header of their file.
pub(super) fn has_eccentricities(folder: &Path) -> bool {
    let reader = csv::Reader::from_path(folder.join(ECCENTRICITY));
    reader.is_ok_and(|mut reader| reader.records().next().is_some())
}

pub(super) fn write_eccentricities(
    files: &mut FileSet,
    counts: &BTreeMap<u32, u128>,
) -> Result<()> {
    write(files, ECCENTRICITY, &["eccentricity", "count"], |rows| {
        for (eccentricity, count) in counts {
            rows.push([eccentricity.to_string(), count.to_string()])?;
        }
        Ok(())
    })
}

/// Streams the selected instances, and makes the report from the first of them.
pub(super) fn write_hardest(
    files: &mut FileSet,
    analysis: &GraphAnalysis<'_>,
    presentation: &dyn Presentation,
    selection: Selection,
) -> Result<Report> {
    write(files, HARDEST, &hardest_header(selection), |rows| {
        analysis.report_listing(presentation, selection, &mut |_, written| {
            rows.push(hardest_row(written))
        })
    })
}

/// Writes the instances that a report has kept.
pub(super) fn write_kept_hardest(files: &mut FileSet, report: &Report) -> Result<()> {
    write(files, HARDEST, &hardest_header(report.selection), |rows| {
        let mut kept = report.hardest.iter().chain(&report.further);
        kept.try_for_each(|hardest| rows.push(hardest_row(hardest.clone())))
    })
}

fn hardest_header(selection: Selection) -> Vec<&'static str> {
    let mut header = vec!["instance", "distance", "solution"];
    if selection.count_solutions {
        header.push("solution_count");
    }
    if selection.classes {
        header.push("class_size");
    }
    header
}

fn hardest_row(hardest: Written) -> Vec<String> {
    let mut cells = vec![hardest.instance, hardest.distance.to_string(), hardest.solution];
    cells.extend(hardest.solution_count);
    cells.extend(hardest.class_size.map(|size| size.to_string()));
    cells
}
