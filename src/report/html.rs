//! A puzzle's page: one file, with nothing loaded from anywhere.

use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::axis::Scale;
use super::content::{MAX_TABLE_ROWS, Report, Written, percent};
use super::drawing::{Figure, Placed};
use super::summary::solutions_in_words;
use super::terminal::grouped_rows;
use super::terms::Terms;
use crate::support::phrases::{counted, excerpt, grouped};

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");
/// A drawing wider than this gets a row of the page to itself.
const NARROW: i32 = 420;
/// The most characters shown of a name or a state.
pub(super) const TEXT: usize = 1_000;
/// The most characters shown of a solution that cannot be stepped through.
const SOLUTION_TEXT: usize = 2_000;
/// A table with more rows than this comes after the instances, so that those are not far down.
const SHORT_TABLE: usize = 32;
/// The text at the end of every page.
pub(super) const FOOTER: &str = "Counted exactly by antipodes.";

/// The script's name for each button, its label and its symbol.
const BUTTONS: [(&str, &str, &str); 4] = [
    ("first", "Back to the start", "«"),
    ("back", "Previous move", "‹"),
    ("next", "Next move", "›"),
    ("last", "On to the goal", "»"),
];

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
            h1 { (excerpt(&subject.name, TEXT)) }
            @if !subject.options.is_empty() { p { code { (excerpt(&subject.options, TEXT)) } } }
            p.lead { (headline(self)) }
            @if has_counts { (key_figures(self)) }
            (rules_section(&self.terms))
            @if has_counts {
                h2 { "Distribution" }
                div.charts {
                    (self.bars().chart(Scale::Linear)) (self.bars().chart(Scale::Logarithmic))
                }
                @if has_short_table { (table_of_levels(self)) }
            }
            @if !self.figures.instances.is_empty() { (instances_section(self)) }
            @if !has_short_table { h2 { "Every distance" } (table_of_levels(self)) }
            @for omission in self.omissions() { p.note { (omission) } }
        };
        document(&excerpt(&subject.name, TEXT), &body)
    }
}

fn key_figures(report: &Report) -> Markup {
    let distribution = &report.distribution;
    let complete = report.has_hardest();
    let limit = if distribution.is_complete() { "Greatest distance" } else { "Farthest found" };
    html! {
        dl.figures {
            @if let Some(distance) = distribution.start_distance() {
                div { dt { "The start" } dd { (grouped(distance)) } }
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
                @if !distribution.diameter().is_exact() { " Only what is proven of it is shown." }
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
        div.wide-table { table {
            thead { tr { th { "Distance" } th { "Count" } th { "Share" } th { "Cumulative" } } }
            tbody { @for row in rows { tr { @for cell in row { td { (cell) } } } } }
        } }
    }
}

fn instances_section(report: &Report) -> Markup {
    let Report { distribution, figures, .. } = report;
    let hardest = report.shown();
    let all =
        distribution.components.as_ref().map_or(distribution.hardest_count(), |own| own.total());
    let heading = match (report.start.is_some(), report.has_hardest()) {
        _ if hardest.is_empty() => "The start",
        _ if report.subject.is_game => "The hardest levels",
        (true, true) => "The start, and the hardest instances",
        (true, false) => "The start, and the farthest instances found",
        (false, true) => "Hardest instances",
        (false, false) => "Farthest instances found",
    };
    let is_forward = report.subject.origin.is_some();
    html! {
        h2 { (heading) }
        p.note {
            @if !hardest.is_empty() {
                (report.hardest_figures().len()) " of " (grouped(all))
                ", each with a shortest " (if is_forward { "way to it." } else { "solution." })
            }
            span.controls hidden {
                @if distribution.total() > 0 {
                    " Step through one with its buttons, or select it and use the arrow keys."
                }
            }
        }
        svg.sprites aria-hidden="true" {
            defs {
                @for (number, sprite) in &figures.sprites { g id={ "s" (number) } { (PreEscaped(sprite)) } }
            }
        }
        div.instances.wide[figures.view.width > NARROW] {
            @if let Some((row, figure)) = report.start_figure() {
                (instance(row, figure, report, true))
            }
            @for (row, figure) in hardest.iter().zip(report.hardest_figures()) {
                (instance(row, figure, report, false))
            }
        }
        script { (PreEscaped(SCRIPT)) }
    }
}

fn instance(row: &Written, figure: &Figure, report: &Report, is_start: bool) -> Markup {
    let figures = &report.figures;
    let end = if report.subject.origin.is_some() { "reached" } else { "solved" };
    let steps = serde_json::to_string(&figure.steps).expect("numbers can be written as JSON");
    let start = excerpt(&row.start, TEXT);
    let view = figures.view;
    let view_box = [view.left, view.top, view.width, view.height].iter().join(" ");
    html! {
        figure.instance.start[is_start] tabindex="0" data-steps=(steps) data-end=(end) {
            @if is_start {
                h3 { "The start " (report.start_in_words()) }
            } @else if report.start.is_some() || report.subject.is_game {
                h3 { "This takes " (report.subject.measure.amount(row.distance)) }
            }
            svg.board viewBox=(view_box) width=(view.width) role="img" aria-label=(start) {
                (PreEscaped(&figures.background))
                @for Placed { sprite, x, y } in &figure.start {
                    use href={ "#s" (sprite) } x=(x) y=(y) {}
                }
            }
            div.controls hidden {
                @for (action, label, symbol) in BUTTONS {
                    button type="button" data-action=(action) aria-label=(label) title=(label) {
                        (symbol)
                    }
                }
                output aria-live="polite" {}
            }
            figcaption {
                p {
                    code { (start) }
                    @if let Some(target) = &row.target { " to " code { (excerpt(target, TEXT)) } }
                }
                @if !figure.steps.is_empty() {
                    p.moves { @for name in &row.moves { span { (name) } " " } }
                } @else {
                    p.moves { (excerpt(&row.solution, SOLUTION_TEXT)) }
                }
                @if let Some(count) = &row.solution_count {
                    p.note { (counted(count, "shortest solution")) }
                }
                @if let Some(size) = row.component_size {
                    p.note { "Its component has " (counted(size, "position")) }
                }
                @if let Some(size) = row.class_size {
                    p.note { "Its symmetry class has " (counted(size, "instance")) }
                }
            }
        }
    }
}
