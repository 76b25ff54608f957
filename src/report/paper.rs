//! The files of a family for a paper: its plot, its table, and its sequences as the OEIS takes them.

use itertools::Itertools;

use super::chart::chart_file;
use super::series::Series;
use super::summary::Summary;
use crate::support::level_sizes::LevelSizes;
use crate::support::phrases::{escaped, grouped};

/// The most characters of a file's name before its ending.
const LONGEST_STEM: usize = 100;

/// A report's figures, with its number of instances at each distance.
pub(super) type Counted<'a> = (&'a Summary, &'a LevelSizes<u128>);

fn stem_of(title: &str) -> String {
    let words =
        title.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|own| !own.is_empty());
    let stem: String = words.format("-").to_string().chars().take(LONGEST_STEM).collect();
    if stem.is_empty() { "family".to_owned() } else { stem }
}

/// One file for a paper.
pub(super) struct PaperFile {
    stem: String,
    ending: &'static str,
    pub(super) text: String,
}

impl PaperFile {
    /// The file's usual name, such as `topspin-k-4.tex`, and then names to use if that one is taken.
    pub(super) fn names(&self) -> impl Iterator<Item = String> {
        let versions = (2..).map(|number| format!("-v{number}"));
        let versions = std::iter::once(String::new()).chain(versions);
        versions.map(|version| format!("{}{version}{}", self.stem, self.ending))
    }
}

/// The files of every series among these reports. A b-file cannot have gaps, so it covers only the
/// longest run of consecutive members.
pub(super) fn files_of(reports: &[Counted<'_>]) -> Vec<PaperFile> {
    let mut files = Vec::new();
    for series in Series::all_in(reports.iter().map(|&(summary, _)| summary)) {
        let mut add =
            |ending, text| files.push(PaperFile { stem: stem_of(&series.title), ending, text });
        add(".svg", chart_file(&[series.chart_row()]));
        add(".tex", latex(&series));
        add(".md", markdown(&series));
        let run = series.runs().into_iter().rev().max_by_key(Vec::len).expect("it has members");
        let greatest = run.iter().map(|(_, summary)| summary.max_distance.into()).collect();
        add("-max-distance.b.txt", b_file(run[0].0, greatest));
        if let Some(counts) = triangle(&run, reports) {
            add("-counts.b.txt", b_file(run[0].0, counts));
        }
    }
    files
}

/// The headings of a series' table, and then a row for each member.
fn table(series: &Series<'_>) -> Vec<[String; 5]> {
    let unit = series.members.values().next().map_or("state", |summary| &summary.unit);
    let instances = format!("{unit}s");
    let headings =
        [&series.parameter, &instances, "maximum distance", "hardest instances", "mean distance"];
    let rows = series.members.iter().map(|(number, summary)| {
        [
            number.to_string(),
            grouped(summary.total),
            summary.max_distance.to_string(),
            grouped(summary.hardest_count),
            format!("{:.3}", summary.mean),
        ]
    });
    std::iter::once(headings.map(|own| escaped(own).into_owned())).chain(rows).collect()
}

/// A `tabular` that needs no package.
fn latex(series: &Series<'_>) -> String {
    let as_text = |c: char| match c {
        '\\' => r"\textbackslash{}".to_owned(),
        '~' | '^' => format!(r"\{c}{{}}"),
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!(r"\{c}"),
        _ => c.to_string(),
    };
    let line = |cells: &[String; 5]| {
        cells.iter().map(|cell| cell.chars().map(as_text).join("")).join(" & ") + " \\\\\n"
    };
    let rows = table(series);
    format!(
        "% {}\n\\begin{{tabular}}{{rrrrr}}\n\\hline\n{}\\hline\n{}\\hline\n\\end{{tabular}}\n",
        escaped(&series.title),
        line(&rows[0]),
        rows[1..].iter().map(line).join("")
    )
}

fn markdown(series: &Series<'_>) -> String {
    let as_text =
        |c: char| if "\\`*_[]<>|&~$".contains(c) { format!("\\{c}") } else { c.to_string() };
    let line = |cells: &[String; 5]| {
        format!("| {} |\n", cells.iter().map(|cell| cell.chars().map(as_text).join("")).join(" | "))
    };
    let rows = table(series);
    format!("{}|{}\n{}", line(&rows[0]), " ---: |".repeat(5), rows[1..].iter().map(line).join(""))
}

/// A sequence in the format of the OEIS, whose index starts at `first`.
fn b_file(first: u32, terms: Vec<u128>) -> String {
    (u64::from(first)..).zip(terms).map(|(index, term)| format!("{index} {term}\n")).collect()
}

/// The counts of each member in turn. `None` if large costs leave long gaps between the distances.
fn triangle(members: &[(u32, &Summary)], reports: &[Counted<'_>]) -> Option<Vec<u128>> {
    let rows = members.iter().map(|&(_, member)| {
        let (_, counts) = reports.iter().find(|&&(summary, _)| summary == member)?;
        (!counts.has_long_gaps()).then(|| counts.list().to_vec())
    });
    rows.collect::<Option<Vec<_>>>().map(|rows| rows.concat())
}
