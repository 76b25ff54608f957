//! The part of a puzzle's page that draws its instances, each beside its goal.

use itertools::Itertools;
use maud::{Markup, PreEscaped, html};
use serde::Serialize;

use super::content::Report;
use super::drawing::{Figure, Figures, Placed};
use super::written::{TEXT, Written};
use crate::support::phrases::{counted, excerpt, grouped};

const STEPPING_SCRIPT: &str = include_str!("page.js");
const PLAYING_SCRIPT: &str = include_str!("play.js");
/// A drawing wider than this gets more of the page's width.
const NARROW: i32 = 420;
/// The most characters shown of a solution that cannot be stepped through.
const SOLUTION_TEXT: usize = 2_000;

/// The script's name for each button, its label and its symbol.
const BUTTONS: [(&str, &str, &str); 4] = [
    ("first", "Back to the start", "«"),
    ("back", "Previous move", "‹"),
    ("next", "Next move", "›"),
    ("last", "On to the end", "»"),
];

pub(super) fn instances_section(report: &Report) -> Markup {
    let Report { distribution, figures, .. } = report;
    let shown = report.shown();
    let all =
        distribution.components.as_ref().map_or(distribution.hardest_count(), |own| own.total());
    let heading = match (report.start.is_some(), report.has_hardest()) {
        _ if shown.is_empty() => "The start",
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
            @if !shown.is_empty() {
                "This page shows " (report.hardest_figures().len()) " of " (grouped(all))
                ", each with a shortest " (if is_forward { "way to it." } else { "solution." })
            }
            span.controls hidden {
                @if distribution.total() > 0 {
                    " To step through the moves, use the buttons, or click a card and use the arrow keys."
                }
                @if figures.game.is_some() { " To play a level yourself, drag its pieces." }
            }
        }
        svg.sprites aria-hidden="true" {
            defs {
                @for (number, sprite) in &figures.sprites { g id={ "s" (number) } { (PreEscaped(sprite)) } }
            }
        }
        div.instances.wide[figures.view.width > NARROW] data-game=[&figures.game] {
            @if let Some((row, figure)) = report.start_figure() {
                (instance(row, figure, report, true))
            }
            @for (row, figure) in shown.iter().zip(report.hardest_figures()) {
                (instance(row, figure, report, false))
            }
        }
        script { (PreEscaped(STEPPING_SCRIPT)) }
        @if figures.game.is_some() { script { (PreEscaped(PLAYING_SCRIPT)) } }
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("numbers and texts can be written as JSON")
}

fn picture(class: &str, label: &str, sprites: &[Placed], figures: &Figures) -> Markup {
    let view = figures.view;
    let view_box = [view.left, view.top, view.width, view.height].iter().join(" ");
    html! {
        svg class=(class) viewBox=(view_box) width=(view.width) role="img" aria-label=(label) {
            (PreEscaped(&figures.background))
            @for Placed { sprite, x, y } in sprites { use href={ "#s" (sprite) } x=(x) y=(y) {} }
            (PreEscaped(&figures.foreground))
        }
    }
}

fn instance(row: &Written, figure: &Figure, report: &Report, is_start: bool) -> Markup {
    let is_forward = report.subject.origin.is_some();
    let (end, other_end) = if is_forward { ("reached", "Start") } else { ("solved", "Goal") };
    let distance = report.subject.measure.amount(row.distance);
    let state = excerpt(&row.start, TEXT);
    let is_stepped = !figure.steps.is_empty();
    let states = if is_stepped { &row.states[..] } else { &[] };
    html! {
        figure.instance tabindex="0" data-steps=(json(&figure.steps)) data-states=(json(&states))
            data-costs=(json(&row.costs)) data-end=(end) data-distance=(distance) {
            @if is_start {
                h3 { "The start " (report.start_in_words()) }
            } @else if report.start.is_some() || report.subject.is_game {
                h3 { "This takes " (distance) }
            }
            div.pictures {
                div { (picture("board", &state, &figure.start, &report.figures)) }
                @if !figure.goal.is_empty() {
                    div.other-end { (other_end) (picture("end", other_end, &figure.goal, &report.figures)) }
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
                    @if is_stepped && states.is_empty() { span.note { "The instance is " } }
                    code { (state) }
                    @if let Some(target) = &row.target { " to " code { (excerpt(target, TEXT)) } }
                }
                @if is_stepped {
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
