//! The page that lists every report of a folder. It is made from their files, whichever run wrote
//! them.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use itertools::Itertools;
use maud::{Markup, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use super::axis::{Scale, framed};
use super::chart::Bars;
use super::csv::{self, SUMMARY};
use super::html::{PAGE, document, file_links};
use super::series::Series;
use super::summary::Summary;
use super::written::TEXT;
use crate::support::error::{AtPath, Result};
use crate::support::level_sizes::LevelSizes;
use crate::support::phrases::{counted, excerpt};

const TITLE: &str = "Puzzles compared";
const HEADINGS: [&str; 5] = ["Instances", "Maximum distance", "Hardest", "Mean", "Diameter"];
const START_HEADINGS: [&str; 3] = ["Start", "Its solutions", "Unsolvable"];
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
    /// Whether the folder has a better or newer report with the same title.
    repeats_a_title: bool,
}

impl Entry {
    fn read(folder: PathBuf) -> Option<Self> {
        let has_page = folder.join(PAGE).is_file();
        let summary = Summary::read(&folder);
        (has_page || summary.is_some()).then_some(Self {
            folder,
            summary,
            has_page,
            repeats_a_title: false,
        })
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

    /// Sorts the reports of one title: complete ones first, and of those the newest.
    fn preference(&self) -> Reverse<(bool, Option<SystemTime>)> {
        Reverse(
            self.summary.as_ref().map_or((false, None), |own| (own.is_complete, own.counted_at)),
        )
    }

    fn link(&self) -> Markup {
        let folder = percent_encode(self.folder_name().as_encoded_bytes(), ESCAPED);
        let file = if self.has_page { PAGE } else { SUMMARY };
        let mut title = self.title();
        if self.repeats_a_title {
            title += &format!(" (in {})", excerpt(&self.folder_name().to_string_lossy(), TEXT));
        }
        html! { a href={ "./" (folder) "/" (file) } title=(title) { (title) } }
    }

    fn row(&self, headings: &[&str]) -> Markup {
        let sentence = |text: String| html! { td.sentence colspan=(headings.len()) { (text) } };
        let figures = match &self.summary {
            None => sentence(format!("Its {SUMMARY} cannot be read.")),
            Some(summary) if summary.total == 0 && summary.is_complete => {
                let states = counted(summary.unsolvable.unwrap_or(0), "state");
                sentence(format!("This puzzle cannot be solved. It has {states}."))
            }
            Some(summary) => {
                let cells = std::iter::once(instances(summary)).chain(summary.distance_cells());
                let cells = cells.chain(summary.start_cells()).zip(headings);
                // A narrow screen shows each figure on a line of its own, after its label.
                html! { @for (cell, heading) in cells { td data-label=(heading) { (cell) } } }
            }
        };
        html! { tr { td.name { (self.link()) } (figures) } }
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
    entries
        .sort_by_cached_key(|own| (own.order(), own.title(), own.preference(), own.folder.clone()));
    for index in 1..entries.len() {
        entries[index].repeats_a_title = entries[index].title() == entries[index - 1].title();
    }
    Ok(entries)
}

/// The summary and the distribution of each analysis in a folder, in the order of their titles.
pub(super) fn analyses_in(folder: &Path) -> Result<Vec<(Summary, LevelSizes<u128>)>> {
    let entries = entries_of(folder)?.into_iter();
    Ok(entries
        .filter_map(|own| own.summary.zip(csv::read_counts(&own.folder, u32::MAX as usize)))
        .collect())
}

/// The page of a folder, which also links to these `files` beside it.
pub(super) fn index_of(folder: &Path, files: &[String]) -> Result<String> {
    let entries = entries_of(folder)?;
    let all_series = Series::all_in(entries.iter().filter_map(|entry| entry.summary.as_ref()));
    let charts = entries.iter().filter_map(Entry::chart).take(MAX_CHARTS).collect_vec();
    let mut summaries = entries.iter().filter_map(|entry| entry.summary.as_ref());
    let has_starts = summaries.any(|summary| summary.start_solutions.is_some());
    let headings = [&HEADINGS[..], if has_starts { &START_HEADINGS } else { &[] }].concat();
    let body = html! {
        h1 { (TITLE) }
        p.note {
            "A distance is the fewest moves, or the least cost, from a state to a goal. The \
             maximum is God's number, and the hardest instances are those that need it. Each \
             puzzle's page has its rules."
        }
        div.wide-table { table.puzzles {
            thead { tr { th.name { "Puzzle" } @for heading in &headings { th { (heading) } } } }
            tbody { @for entry in &entries { (entry.row(&headings)) } }
        } }
        @for series in &all_series { (series_section(series)) }
        @if !charts.is_empty() {
            h2 { "Distributions" }
            p.note { "An orange bar is a puzzle's last distance." }
            div.charts { @for chart in &charts { (chart) } }
        }
        @if charts.len() == MAX_CHARTS && entries.len() > MAX_CHARTS {
            p.note { "These are the first " (MAX_CHARTS) ". Each puzzle's page has its own." }
        }
        @if !files.is_empty() { h2 { "Files" } (file_links(files.iter().map(String::as_str))) }
    };
    Ok(document(TITLE, &body))
}
