//! A puzzle's page: one file, with nothing loaded from anywhere.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::axis::Scale;
use super::content::{MAX_TABLE_ROWS, Report, percent};
use super::csv;
use super::instances::instances_section;
use super::summary::solutions_in_words;
use super::terminal::grouped_rows;
use super::terms::Terms;
use super::written::TEXT;
use crate::support::phrases::{counted, excerpt, grouped};

const STYLE: &str = include_str!("page.css");
/// The name of the page that lists all reports, and of a puzzle's own page and chart.
pub(super) const INDEX: &str = "index.html";
pub(super) const PAGE: &str = "report.html";
pub(super) const CHART: &str = "distribution.svg";
/// A table with more rows than this comes after the instances, so that those are not far down.
const SHORT_TABLE: usize = 32;
/// The text at the end of every page.
pub(super) const FOOTER: &str = "Counted exactly by antipodes.";

pub(super) fn document(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(STYLE)) }
            }
            body { main { (body) footer { (FOOTER) } } }
        }
    };
    page.into_string() + "\n"
}

/// Links to some files that lie beside a page.
pub(super) fn file_links<'a>(names: impl IntoIterator<Item = &'a str>) -> Markup {
    html! { ul.files { @for name in names { li { a href={ "./" (name) } { (name) } } } } }
}

/// The headline figures in plain words.
fn headline(report: &Report) -> Markup {
    let distribution = &report.distribution;
    let unit = &report.subject.unit;
    let total = distribution.total();
    let hardest = distribution.hardest_count();
    let most = report.subject.measure.amount(distribution.max_distance());
    let unsolvable = distribution.unsolvable().unwrap_or(0);
    html! {
        @if report.start.is_some() { "The start " strong { (report.start_in_words()) } ". " }
        @if let Some(positions) = report.positions {
            "The pieces have " strong { (counted(positions, "layout")) } ". "
        }
        @if report.subject.is_game {
            "The game has " strong { (counted(total + unsolvable, "position")) } ", of which "
            strong { (grouped(total)) } " can be solved. The hardest takes " strong { (most) } "."
        } @else if let Some(origin) = &report.subject.origin {
            strong { (counted(total, unit)) } " can be reached from " (origin) " in at most "
            strong { (most) }
            @if distribution.is_complete() { ", and no others at all." }
            @else { ", where the search stopped." }
        } @else if total == 0 {
            "None of the " strong { (counted(unsolvable, unit)) } " that it reaches can be solved."
        } @else if !distribution.is_complete() {
            "The search stopped early. " strong { (counted(total, unit)) }
            " can be solved in at most " strong { (most) } ", and others need more."
        } @else if total == 1 {
            "There is only " strong { "1 " (unit) } ", and it is solved."
        } @else {
            "Each of the " strong { (counted(total, unit)) }
            @if report.terms.only.is_some() { " that fit the pattern and" } @else { " that" }
            " can be solved takes at most " strong { (most) } ", and "
            strong { (grouped(hardest)) }
            (if hardest == 1 { " of them needs" } else { " of them need" }) " that many."
        }
        @if total > 0 && unsolvable > 0 && !report.subject.is_game {
            " The start also reaches " strong { (counted(unsolvable, unit)) }
            " that cannot be solved."
        }
    }
}

impl Report {
    /// The page, with the distribution and hardest instances to step through.
    pub fn page(&self) -> String {
        let subject = &self.subject;
        let has_counts = self.distribution.total() > 0;
        let has_short_table = self.distribution.counts.rows().len() <= SHORT_TABLE;
        let body = html! {
            nav { a href={ "../" (INDEX) } { "All puzzles in this folder" } }
            @if let Some(heading) = &subject.heading {
                h1 { (excerpt(heading, TEXT)) }
                p { code { (excerpt(&subject.title(), TEXT)) } }
            } @else {
                h1 { (excerpt(&subject.name, TEXT)) }
                @if !subject.options.is_empty() { p { code { (excerpt(&subject.options, TEXT)) } } }
            }
            p.lead { (headline(self)) }
            @if has_counts { (key_figures(self)) }
            (rules_section(&self.terms))
            @if has_counts {
                h2 { "Distribution" }
                div.charts {
                    (self.bars().chart(Scale::Linear)) (self.bars().chart(Scale::Logarithmic))
                }
                p.note { "The orange bar is the last distance, where the " (if self.has_hardest() { "hardest" } else { "farthest" }) " instances are." }
                @if has_short_table { (table_of_levels(self)) }
            }
            @if !self.figures.instances.is_empty() { (instances_section(self)) }
            @if !has_short_table { h2 { "Every distance" } (table_of_levels(self)) }
            @for omission in self.omissions() { p.note { (omission) } }
            h2 { "Files" }
            p.note { "These files have the same figures, for spreadsheets and scripts." }
            (file_links(self.file_names()))
        };
        document(&excerpt(subject.heading.as_ref().unwrap_or(&subject.name), TEXT), &body)
    }

    fn file_names(&self) -> Vec<&'static str> {
        let mut names = vec![csv::SUMMARY, csv::DISTRIBUTION, csv::HARDEST];
        names.extend(self.levels.iter().flat_map(|_| [csv::COMPONENTS, csv::LEVELS]));
        let has_dead_ends = self.selection.dead_ends && self.distribution.is_complete();
        names.extend(has_dead_ends.then_some(csv::DEAD_ENDS));
        names.push(CHART);
        names
    }
}

fn key_figures(report: &Report) -> Markup {
    let distribution = &report.distribution;
    let complete = report.has_hardest();
    let limit = if distribution.is_complete() { "Greatest distance" } else { "Farthest found" };
    html! {
        dl.figures {
            @if let Some(distance) = distribution.start_distance() {
                div { dt { "The start's distance" } dd { (grouped(distance)) } }
                @if let Some(count) = distribution.start_solutions() {
                    div { dt { "Its shortest solutions" } dd { (solutions_in_words(count)) } }
                }
            }
            div {
                dt { (if complete { "God's number" } else { limit }) }
                dd { (grouped(distribution.max_distance())) }
            }
            div {
                dt { (if complete { "Hardest " } else { "Farthest " }) (report.subject.unit) "s" }
                dd { (grouped(distribution.hardest_count())) }
            }
            div { dt { "Mean distance" } dd { (format!("{:.2}", distribution.mean())) } }
            @if let Some(components) = &distribution.components {
                div { dt { "Solvable components" } dd { (grouped(components.total())) } }
            } @else {
                div { dt { "Diameter" } dd { (distribution.diameter()) } }
            }
        }
        p.note {
            "A distance is " (report.subject.measure.least()) " "
            @if let Some(origin) = &report.subject.origin { "from " (origin) ". " }
            @else { "to a goal. " }
            @if report.start.is_some() { "Only what the start reaches is counted. " }
            @if report.terms.only.is_some() {
                "Only the states that fit the pattern are counted; solutions may pass through others. "
            }
            @if complete { "God's number is the greatest such distance. " }
            @if report.subject.is_game {
                "A connected component is a set of positions that can all reach each other. Its \
                 hardest position is a level."
            } @else {
                "The diameter is the greatest distance between any two states, so it can exceed "
                (if complete { "God's number" } else { "every such distance" })
                ": two states can be farther from each other than any state is from "
                (report.subject.origin.as_deref().unwrap_or("a goal")) "."
                @if !distribution.diameter().is_exact() { " This search proves only bounds on the diameter." }
            }
        }
    }
}

fn rules_section(terms: &Terms) -> Markup {
    let lines = [
        ("Start", terms.start.as_ref()),
        ("Goal", Some(&terms.goal)),
        ("Pieces", terms.pieces.as_ref()),
        ("Forbidden", terms.forbidden.as_ref()),
        ("Counted only", terms.only.as_ref()),
        ("Moves", Some(&terms.moves)),
        ("Notation", terms.legend.as_ref()),
        ("Metric", Some(&terms.metric)),
        ("Costs", terms.costs.as_ref()),
    ];
    html! {
        h2 { "Rules" }
        @if let Some(rules) = &terms.rules { p { (rules) } }
        @if terms.goal.contains('?') {
            p { "Pieces that are written ? are not told apart, and may end anywhere that the goal has one." }
        }
        dl.terms {
            @for (name, text) in lines { @if let Some(text) = text { dt { (name) } dd { (text) } } }
        }
        @if !terms.effects.is_empty() {
            p.note {
                "A state lists the piece in each cell, from cell 1. A move takes the piece in each \
                 cell of a cycle to the next one; +1 after a cell turns the piece that arrives there."
            }
            dl.terms { @for (name, effect) in &terms.effects { dt { (name) } dd { (effect) } } }
        }
    }
}

fn table_of_levels(report: &Report) -> Markup {
    let total = report.distribution.total() as f64;
    let mut cumulative = 0;
    let rows = grouped_rows(report.distribution.levels(), MAX_TABLE_ROWS).into_iter().map(
        |(label, count)| {
            cumulative += count;
            [label, grouped(count), percent(count as f64 / total), grouped(cumulative)]
        },
    );
    html! {
        div.wide-table { table.levels {
            thead { tr { th { "Distance" } th { "Count" } th { "Share" } th { "Cumulative" } } }
            tbody { @for row in rows { tr { @for cell in row { td { (cell) } } } } }
        } }
    }
}
