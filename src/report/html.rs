//! The pages: one file each, with nothing loaded from anywhere.

use std::collections::BTreeSet;

use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::chart::{Scale, chart};
use super::drawing::{Drawing, Placed};
use super::{Report, folder_name, percent, solution};
use crate::analysis::Hardest;
use crate::definition::Definition;
use crate::support::phrases::{counted, grouped};

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");
/// The most moves that a page lets the reader step through, over all its instances.
const MAX_STEPS: usize = 20_000;

/// The script's name for each button, its label and its symbol.
const BUTTONS: [(&str, &str, &str); 4] = [
    ("first", "Back to the start", "«"),
    ("back", "Previous move", "‹"),
    ("next", "Next move", "›"),
    ("last", "On to the goal", "»"),
];

fn document(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(STYLE)) }
            }
            body { main { (body) footer { "Counted exactly by antipodes." } } }
        }
    };
    page.into_string() + "\n"
}

/// The headline figures in plain words.
fn headline(report: &Report) -> Markup {
    let (distribution, unit) = (&report.distribution, report.unit());
    let (total, hardest) = (distribution.total(), distribution.hardest_count());
    let most = counted(distribution.max_distance(), "move");
    html! {
        @if !distribution.complete {
            "The search stopped early. " strong { (counted(total, unit)) }
            " can be solved in at most " strong { (most) } ", and others need more."
        } @else if total == 1 {
            "There is only " strong { "1 " (unit) } ", and it is solved."
        } @else {
            "Each of the " strong { (counted(total, unit)) }
            " that can be solved takes at most " strong { (most) } ", and "
            strong { (grouped(hardest)) }
            (if hardest == 1 { " of them needs" } else { " of them need" }) " that many."
        }
    }
}

pub(crate) fn page(report: &Report) -> String {
    let Report { definition, distribution, hardest } = report;
    let drawing = Drawing::new(definition);
    let shown = &hardest[..hardest.len().min((MAX_STEPS / distribution.counts.len()).max(1))];
    let frames = shown.iter().map(|row| frames(definition, &drawing, row)).collect_vec();
    let sprites: BTreeSet<i32> =
        frames.iter().flatten().flatten().map(|placed| placed[0]).collect();
    let (diameter, complete) = (distribution.diameter, distribution.complete);
    let body = html! {
        h1 { (definition.name) }
        @if !report.options().is_empty() { p { code { (report.options()) } } }
        p.lead { (headline(report)) }
        dl.figures {
            div {
                dt { (if complete { "God's number" } else { "Searched to" }) }
                dd { (grouped(distribution.max_distance())) }
            }
            div {
                dt { (if complete { "Hardest " } else { "Farthest " }) (report.unit()) "s" }
                dd { (grouped(distribution.hardest_count())) }
            }
            div { dt { "Mean distance" } dd { (format!("{:.2}", distribution.mean())) } }
            div { dt { "Diameter" } dd { (diameter) } }
        }
        p.note {
            "A distance is the fewest moves to a goal. "
            "The diameter is the greatest distance between any two states"
            @if diameter.is_exact() { "." } @else { ", and only what is proven of it is shown." }
        }
        h2 { "Distribution" }
        div.charts { (chart(report, Scale::Linear)) (chart(report, Scale::Logarithmic)) }
        div.scroll tabindex="0" { table {
            thead { tr { th { "Distance" } th { "Count" } th { "Share" } th { "Cumulative" } } }
            tbody { @for level in report.levels() {
                tr {
                    td { (level.distance) }
                    td { (grouped(level.count)) }
                    td { (percent(level.share)) }
                    td { (grouped(level.cumulative)) }
                }
            } }
        } }
        @if !shown.is_empty() {
            h2 { (if complete { "Hardest instances" } else { "Farthest instances found" }) }
            p.note {
                (shown.len()) " of " (grouped(distribution.hardest_count()))
                ", each with a shortest solution."
                span.controls hidden {
                    " Step through one with its buttons, or select it and use the arrow keys."
                }
            }
            svg.sprites aria-hidden="true" {
                defs {
                    @for &sprite in &sprites { g id={ "s" (sprite) } { (drawing.sprite(sprite)) } }
                }
            }
            div.instances.wide[drawing.view[2] > 420] {
                @for (row, frames) in shown.iter().zip(&frames) {
                    (instance(definition, &drawing, row, frames))
                }
            }
            script { (PreEscaped(SCRIPT)) }
        }
    };
    document(&definition.name, &body)
}

/// The sprites of the instance, and after each move of a solution that is not too long.
fn frames(definition: &Definition, drawing: &Drawing<'_>, row: &Hardest) -> Vec<Vec<Placed>> {
    let mut moves = row.solution.iter().filter(|_| row.solution.len() <= MAX_STEPS);
    let states = std::iter::successors(Some(row.case.start.clone()), |state| {
        definition.play(state, *moves.next()?)
    });
    states.map(|state| drawing.place(&state)).collect()
}

fn instance(
    definition: &Definition,
    drawing: &Drawing<'_>,
    row: &Hardest,
    frames: &[Vec<Placed>],
) -> Markup {
    // For each move, the cells that it changes: the cell, its sprite and its place.
    let changes = frames.iter().tuple_windows().map(|(before, after)| {
        let changed = (0..).zip(after).zip(before).filter(|((_, new), old)| new != old);
        changed.map(|((cell, &[sprite, x, y]), _)| [cell, sprite, x, y]).collect_vec()
    });
    let steps = serde_json::to_string(&changes.collect_vec()).unwrap_or_default();
    let start = definition.format(&row.case.start);
    html! {
        figure.instance tabindex="0" data-steps=(steps) {
            svg.board viewBox=(drawing.view.iter().join(" ")) width=(drawing.view[2]) role="img"
                aria-label=(start) {
                (drawing.background())
                @for &[sprite, x, y] in &frames[0] { use href={ "#s" (sprite) } x=(x) y=(y) {} }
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
                    @if let Some(target) = &row.case.target {
                        " to " code { (definition.format(target)) }
                    }
                }
                @if frames.len() > row.solution.len() {
                    p.moves {
                        @for &which in &row.solution { span { (definition.move_name(which)) } " " }
                    }
                } @else {
                    p.moves { (solution(definition, row)) }
                }
                @if let Some(count) = &row.solutions {
                    p.note { (counted(count, "shortest solution")) }
                }
                @if let Some(size) = row.class_size {
                    p.note { "Its symmetry class has " (counted(size, "instance")) }
                }
            }
        }
    }
}

/// The page that compares the puzzles of a run.
pub(crate) fn index(reports: &[Report]) -> String {
    let link = |report: &Report| {
        let escaped = folder_name(&report.definition)
            .bytes()
            .map(|byte| match byte {
                b'-' | b'_' | b'.' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => {
                    char::from(byte).to_string()
                }
                _ => format!("%{byte:02X}"),
            })
            .join("");
        html! { a href={ "./" (escaped) "/report.html" } { (report.definition.name) } }
    };
    let body = html! {
        h1 { "Puzzles compared" }
        div.scroll tabindex="0" { table {
            thead {
                tr {
                    th.name { "Puzzle" }
                    th { "Instances" }
                    th { "Maximum distance" } th { "Hardest" } th { "Mean" } th { "Diameter" }
                }
            }
            tbody { @for report in reports {
                @let distribution = &report.distribution;
                tr {
                    td.name { (link(report)) }
                    td { (counted(distribution.total(), report.unit())) }
                    td { (distribution.max_distance()) @if !distribution.complete { " (stopped)" } }
                    td { (grouped(distribution.hardest_count())) }
                    td { (format!("{:.2}", distribution.mean())) }
                    td { (distribution.diameter) }
                }
            } }
        } }
        div.charts {
            @for report in reports {
                section {
                    h2 { (link(report)) } p { (headline(report)) } (chart(report, Scale::Linear))
                }
            }
        }
    };
    document("Puzzles compared", &body)
}
