//! The page that lists every report of a folder. It is made from their files, whichever run wrote
//! them.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use maud::{Markup, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use super::axis::{Scale, framed};
use super::chart::Bars;
use super::csv::{self, SUMMARY};
use super::html::{TEXT, document};
use super::series::Series;
use super::summary::Summary;
use crate::support::error::{AtPath, Result};
use crate::support::level_sizes::LevelSizes;
use crate::support::phrases::{counted, excerpt, grouped};

pub(super) const INDEX: &str = "index.html";
pub(super) const PAGE: &str = "report.html";

const TITLE: &str = "Puzzles compared";
/// What a link must escape in a folder's name.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
/// The most reports whose distributions are drawn, and the most levels of one.
const MAX_CHARTS: usize = 60;
const MAX_LEVELS: usize = 100_000;

/// The folder of one puzzle.
struct Entry {
    folder: PathBuf,
    /// The summary, or `None` if `summary.csv` is missing or unreadable.
    summary: Option<Summary>,
    /// Whether the folder has a page. A folder with only a diameter has none.
    has_page: bool,
}

impl Entry {
    fn read(folder: PathBuf) -> Option<Self> {
        let has_page = folder.join(PAGE).is_file();
        let summary = Summary::read(&folder);
        (has_page || summary.is_some()).then_some(Self { folder, summary, has_page })
    }

    fn folder_name(&self) -> &std::ffi::OsStr {
        self.folder.file_name().expect("it is in another folder")
    }

    fn title(&self) -> String {
        let title = self.summary.as_ref().map(Summary::title);
        excerpt(&title.unwrap_or_else(|| self.folder_name().to_string_lossy().into_owned()), TEXT)
    }

    /// The sort key: titles sort alphabetically, and numbers within them by value.
    fn order(&self) -> Vec<(Option<u128>, String)> {
        let title = self.title().to_lowercase().chars().collect_vec();
        let parts = title.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        parts.map(String::from_iter).map(|part| (part.parse().ok(), part)).collect()
    }

    fn link(&self) -> Markup {
        let folder = percent_encode(self.folder_name().as_encoded_bytes(), ESCAPED);
        let file = if self.has_page { PAGE } else { SUMMARY };
        html! { a href={ "./" (folder) "/" (file) } { (self.title()) } }
    }

    fn row(&self, has_starts: bool) -> Markup {
        html! {
            tr {
                td.name { (self.link()) }
                @if let Some(summary) = &self.summary {
                    td { (instances(summary)) }
                    td { (summary.max_distance) @if !summary.is_complete { " (stopped)" } }
                    td { (grouped(summary.hardest_count)) }
                    td { (format!("{:.2}", summary.mean)) }
                    td { (summary.diameter) }
                    @if has_starts { @for cell in summary.start_cells() { td { (cell) } } }
                } @else {
                    td colspan="5" { "its " (SUMMARY) " cannot be read" }
                }
            }
        }
    }

    fn chart(&self) -> Option<Markup> {
        let summary = self.summary.as_ref().filter(|summary| summary.total > 0)?;
        let counts = csv::read_counts(&self.folder, MAX_LEVELS)?;
        let bars = Bars { counts: &counts, unit: &summary.unit };
        Some(html! { section { h3 { (self.link()) } (bars.chart(Scale::Linear)) } })
    }
}

fn instances(summary: &Summary) -> String {
    counted(summary.total, &excerpt(&summary.unit, TEXT))
}

fn series_section(series: &Series<'_>) -> Markup {
    html! {
        h2 { (excerpt(&series.title, TEXT)) }
        @for (values, terms) in series.sequences() {
            p { "God's number for " (values) ": " code.sequence { (terms) } }
        }
        div.charts {
            @for (shown, panel) in series.panels() { (framed(&shown, &panel)) }
        }
    }
}

/// The reports in a folder, in the order of their titles.
fn entries_of(folder: &Path) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for entry in folder.read_dir().at(folder)? {
        entries.extend(Entry::read(entry.at(folder)?.path()));
    }
    entries.sort_by_cached_key(|entry| (entry.order(), entry.folder.clone()));
    Ok(entries)
}

/// The summary and the distribution of each analysis in a folder, in the order of their titles.
pub(super) fn analyses_in(folder: &Path) -> Result<Vec<(Summary, LevelSizes<u128>)>> {
    let entries = entries_of(folder)?.into_iter();
    Ok(entries
        .filter_map(|own| own.summary.zip(csv::read_counts(&own.folder, u32::MAX as usize)))
        .collect())
}

pub(super) fn index_of(folder: &Path) -> Result<String> {
    let entries = entries_of(folder)?;
    let all_series = Series::all_in(entries.iter().filter_map(|entry| entry.summary.as_ref()));
    let charts = entries.iter().filter_map(Entry::chart).take(MAX_CHARTS).collect_vec();
    let mut summaries = entries.iter().filter_map(|entry| entry.summary.as_ref());
    let has_starts = summaries.any(|summary| summary.start_solutions.is_some());
    let body = html! {
        h1 { (TITLE) }
        p.note {
            "A distance is the fewest moves, or the least cost, from a state to a goal. The \
             maximum is God's number, and the hardest instances are those that need it. Each \
             puzzle's page has its rules."
        }
        div.wide-table { table {
            thead {
                tr {
                    th.name { "Puzzle" }
                    th { "Instances" }
                    th { "Maximum distance" } th { "Hardest" } th { "Mean" } th { "Diameter" }
                    @if has_starts { th { "Start" } th { "Its solutions" } th { "Dead ends" } }
                }
            }
            tbody { @for entry in &entries { (entry.row(has_starts)) } }
        } }
        @for series in &all_series { (series_section(series)) }
        @if !charts.is_empty() {
            h2 { "Distributions" }
            div.charts { @for chart in &charts { (chart) } }
        }
        @if charts.len() == MAX_CHARTS && entries.len() > MAX_CHARTS {
            p.note { "These are the first " (MAX_CHARTS) ". Each puzzle's page has its own." }
        }
    };
    Ok(document(TITLE, &body))
}
