//! The figures of one puzzle: a row of `summary.csv`, which can also be read back.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::csv::{self as files, DISTRIBUTION, SUMMARY, is_formula};
use super::subject::Subject;
use crate::analysis::{Bounds, Distribution};
use crate::definition::Parameters;
use crate::support::error::Result;
use crate::support::files::FileSet;
use crate::support::phrases::{excerpt, grouped};

pub(super) const START_SOLUTIONS: &str = "start_solutions";
/// The file that names a puzzle's usual folder, in any other folder that holds a report of the puzzle.
pub(super) const USUAL_FOLDER: &str = ".usual-folder";
/// The further columns of a table in which some puzzle has a start.
pub(super) const START_HEADINGS: [&str; 3] = ["start", "solutions", "dead ends"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Summary {
    pub(super) name: String,
    pub(super) options: String,
    /// What an instance is: `state` or `pair`.
    pub(super) unit: String,
    pub(super) total: u128,
    pub(super) max_distance: u32,
    pub(super) hardest_count: u128,
    pub(super) mean: f64,
    pub(super) diameter: Bounds,
    pub(super) is_complete: bool,
    pub(super) start_distance: Option<u32>,
    pub(super) unsolvable: Option<u128>,
    /// The number of the start's solutions, which is empty if it is unknown. `None` without a start.
    pub(super) start_solutions: Option<String>,
    /// The puzzle's family, unless its name tells that.
    family: Option<Parameters>,
    /// The name of the puzzle's usual folder, which tells apart two files that share a title.
    usual_folder: String,
    /// When the distribution was counted. A folder with only a diameter has no such time.
    pub(super) counted_at: Option<SystemTime>,
}

impl Summary {
    pub(super) fn of(subject: &Subject, distribution: &Distribution) -> Self {
        Self {
            name: subject.name.clone(),
            options: subject.options.clone(),
            unit: subject.unit.clone(),
            total: distribution.total(),
            max_distance: distribution.max_distance(),
            hardest_count: distribution.hardest_count(),
            mean: distribution.mean(),
            diameter: distribution.diameter(),
            is_complete: distribution.is_complete(),
            start_distance: distribution.start_distance(),
            unsolvable: distribution.unsolvable(),
            start_solutions: distribution
                .has_start
                .then(|| or_empty(distribution.start_solutions())),
            family: subject.family.clone(),
            usual_folder: subject.folder.clone(),
            counted_at: Some(SystemTime::now()),
        }
    }

    /// The columns that every puzzle has, with their values.
    pub(super) fn columns(&self) -> [(&'static str, String); 12] {
        [
            ("puzzle", self.name.clone()),
            ("counted", format!("{}s", self.unit)),
            ("total", self.total.to_string()),
            ("max_distance", self.max_distance.to_string()),
            ("hardest_count", self.hardest_count.to_string()),
            ("mean_distance", format!("{:.6}", self.mean)),
            ("diameter_min", self.diameter.low.to_string()),
            ("diameter_max", or_empty(self.diameter.high)),
            ("complete", self.is_complete.to_string()),
            ("options", self.options.clone()),
            ("start_distance", or_empty(self.start_distance)),
            ("unsolvable", or_empty(self.unsolvable)),
        ]
    }

    pub(super) fn write(&self, set: &mut FileSet) -> Result<()> {
        if !set.folder().ends_with(&self.usual_folder) {
            set.write_text(USUAL_FOLDER, &self.usual_folder)?;
        }
        let mut columns = self.columns().to_vec();
        if let Some(own) = &self.family {
            columns.extend([("family", own.family.clone()), ("parameters", own.to_string())]);
        }
        columns.extend(self.start_solutions.clone().map(|count| (START_SOLUTIONS, count)));
        let (header, row): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
        files::write(set, SUMMARY, &header, |rows| rows.push(row))
    }

    /// Reads the summary in a puzzle's folder, if there is one. Optional columns may be missing.
    pub(super) fn read(folder: &Path) -> Option<Self> {
        let mut reader = csv::Reader::from_path(folder.join(SUMMARY)).ok()?;
        let row: BTreeMap<String, String> = reader.deserialize().next()?.ok()?;
        let text = |column: &str| row.get(column).map_or("", String::as_str);
        let own_name = folder.file_name()?.to_string_lossy().into_owned();
        Some(Self {
            name: without_guard(text("puzzle")),
            options: without_guard(text("options")),
            unit: text("counted").strip_suffix('s')?.to_owned(),
            total: text("total").parse().ok()?,
            max_distance: text("max_distance").parse().ok()?,
            hardest_count: text("hardest_count").parse().ok()?,
            mean: text("mean_distance").parse().ok().filter(|mean| (0.0..=1e10).contains(mean))?,
            diameter: Bounds {
                low: text("diameter_min").parse().ok()?,
                high: text("diameter_max").parse().ok(),
            },
            is_complete: text("complete").to_lowercase().parse().ok()?,
            start_distance: text("start_distance").parse().ok(),
            unsolvable: text("unsolvable").parse().ok(),
            start_solutions: row.get(START_SOLUTIONS).cloned(),
            family: row.get("family").map(|family| {
                Parameters::parse(&without_guard(family), &without_guard(text("parameters")))
            }),
            usual_folder: std::fs::read_to_string(folder.join(USUAL_FOLDER)).unwrap_or(own_name),
            counted_at: folder.join(DISTRIBUTION).metadata().and_then(|file| file.modified()).ok(),
        })
    }

    /// Whether two summaries give the same figures for their distributions.
    pub(super) fn has_figures_of(&self, other: &Self) -> bool {
        let figures = |own: &Self| {
            (own.total, own.max_distance, own.hardest_count, format!("{:.6}", own.mean))
        };
        figures(self) == figures(other)
    }

    /// The puzzle's name, followed by its options if it has any.
    pub(super) fn title(&self) -> String {
        format!("{} {}", self.name, self.options).trim_end().to_owned()
    }

    /// What all reports of one puzzle have in common, even if its file is edited between them.
    pub(super) fn identity(&self) -> (String, &str) {
        (self.title(), &self.usual_folder)
    }

    pub(super) fn parameters(&self) -> Parameters {
        self.family.clone().unwrap_or_else(|| Parameters::of(&self.name))
    }

    /// A table's cells for the maximum distance, the hardest instances, the mean and the diameter.
    pub(super) fn distance_cells(&self) -> [String; 4] {
        let stopped = if self.is_complete { "" } else { " (stopped)" };
        [
            format!("{}{stopped}", self.max_distance),
            grouped(self.hardest_count),
            format!("{:.3}", self.mean),
            self.diameter.to_string(),
        ]
    }

    /// The cells under the [`START_HEADINGS`], which are empty without a start.
    pub(super) fn start_cells(&self) -> [String; 3] {
        let is_unsolvable = self.is_complete && self.start_solutions.is_some();
        let lacking = if is_unsolvable { "unsolvable" } else { "" };
        [
            self.start_distance.map_or(lacking.to_owned(), grouped),
            self.start_solutions.as_deref().map(solutions_in_words).unwrap_or_default(),
            self.unsolvable.map(grouped).unwrap_or_default(),
        ]
    }
}

/// A number of solutions as a table or a sentence shows it.
pub(super) fn solutions_in_words(count: &str) -> String {
    match count.parse::<u64>() {
        Ok(number) => grouped(number),
        Err(_) if count.len() < 20 => excerpt(count, 20),
        Err(_) => format!("a number of {} digits", count.len()),
    }
}

fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// A cell without the apostrophe that kept it from being a formula.
fn without_guard(cell: &str) -> String {
    cell.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(cell).to_owned()
}
