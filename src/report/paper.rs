//! The files of a family for a paper: its plot, its table, and its sequences as the OEIS takes them.

use itertools::Itertools;

use super::chart::{self, chart_file};
use super::series::Series;
use super::summary::Summary;
use crate::support::level_sizes::LevelSizes;
use crate::support::phrases::{escaped, excerpt, grouped};

const ENDINGS: [&str; 5] = [".svg", ".tex", ".md", "-max-distance.b.txt", "-counts.b.txt"];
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

/// The names of the files of a family that has only one series in its folder.
pub(super) fn usual_names(family: &str) -> [String; 5] {
    ENDINGS.map(|ending| stem_of(family) + ending)
}

/// The family, the name and the text of each file, for every series among these reports.
///
/// The files are named after the family. If a family has several series, the names also have what the
/// members of each series share, as in `topspin-k-4`.
pub(super) fn files_of(reports: &[Counted<'_>]) -> Vec<(String, String, String)> {
    let all = Series::all_in(reports.iter().map(|&(summary, _)| summary));
    let mut stems: Vec<String> = Vec::new();
    let mut files = Vec::new();
    for series in &all {
        let is_alone = all.iter().filter(|other| other.family == series.family).count() == 1;
        let usual = stem_of(if is_alone { &series.family } else { &series.title });
        let numbered = (2..).map(|number| format!("{usual}-{number}"));
        let mut names = std::iter::once(usual.clone()).chain(numbered);
        let stem =
            names.find(|own| !stems.contains(&own.to_lowercase())).expect("some number is free");
        stems.push(stem.to_lowercase());
        let [greatest, counts] = b_files(series, reports);
        let texts =
            [Some(plot(series)), Some(latex(series)), Some(markdown(series)), greatest, counts];
        let named = ENDINGS.into_iter().zip(texts);
        files.extend(named.filter_map(|(ending, text)| {
            Some((series.family.clone(), format!("{stem}{ending}"), text?))
        }));
    }
    files
}

fn plot(series: &Series<'_>) -> String {
    chart_file(&[(excerpt(&series.title, chart::TITLE), series.panels().map(|(_, panel)| panel))])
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

/// The maximum distances, and the triangle of counts read by rows, for the longest run of members without
/// a gap. As in the OEIS, both are indexed from the first member's parameter. There is no triangle if
/// large costs leave long gaps between the distances.
fn b_files(series: &Series<'_>, reports: &[Counted<'_>]) -> [Option<String>; 2] {
    let run = series.runs().into_iter().rev().max_by_key(Vec::len).expect("a series has members");
    let b_file = |terms: Vec<u128>| {
        (u64::from(run[0].0)..)
            .zip(terms)
            .map(|(index, term)| format!("{index} {term}\n"))
            .collect()
    };
    let rows = run.iter().map(|&(_, member)| {
        let (_, counts) = reports.iter().find(|(summary, _)| std::ptr::eq(*summary, member))?;
        (!counts.has_long_gaps()).then(|| counts.list().to_vec())
    });
    [
        Some(b_file(run.iter().map(|(_, summary)| summary.max_distance.into()).collect())),
        rows.collect::<Option<Vec<_>>>().map(|rows| b_file(rows.concat())),
    ]
}
