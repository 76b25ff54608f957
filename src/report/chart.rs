//! The distribution as a bar chart.

use maud::{Markup, html};

use super::Report;
use crate::support::phrases::grouped;

const WIDTH: f64 = 440.0;
const HEIGHT: f64 = 260.0;
const LEFT: f64 = 50.0;
const RIGHT: f64 = WIDTH - 14.0;
const TOP: f64 = 32.0;
const BOTTOM: f64 = HEIGHT - 40.0;
/// With more levels than this, a bar shows the largest of several.
const MAX_BARS: usize = 400;

/// For the file. A page styles the same classes in its own colours.
const FILE_STYLE: &str = "text{font:12px sans-serif;fill:#333}.heading{font-weight:bold}.bar{fill:#0072b2}.bar.last{fill:#d55e00}.grid{stroke:#ddd}";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scale {
    Linear,
    Logarithmic,
}

/// The least of 1, 2, 5, 10, 20, … that goes into `span` at most `times` times.
fn round_step(span: f64, times: f64) -> f64 {
    let steps = (0..).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
    steps.into_iter().find(|step| step * times >= span).unwrap_or(1.0)
}

/// `2500000` as `2.5M`, and from a thousand million million on as a power of ten.
fn short(value: f64) -> String {
    let power = (value.max(1.0).log10() + 1e-9) as usize;
    let scaled = |power: usize| (value / 10_f64.powi(power as i32) * 10.0).round() / 10.0;
    match ["", "k", "M", "G", "T"].get(power / 3) {
        Some(unit) => format!("{}{unit}", scaled(power / 3 * 3)),
        None => format!("{}e{power}", scaled(power)),
    }
}

fn fixed(value: f64) -> String {
    format!("{value:.1}")
}

fn panel(report: &Report, scale: Scale) -> Markup {
    let counts = &report.distribution.counts;
    let most = counts.iter().copied().max().unwrap_or(1) as f64;
    // On the logarithmic axis a count of 1 is a little above the floor, so that it shows.
    let (floor, span) = if scale == Scale::Linear {
        (0.0, most)
    } else {
        (-0.04 * most.log10().max(1.0), most.log10().max(1.0))
    };
    let step = round_step(span, if scale == Scale::Linear { 5.0 } else { 7.0 });
    let ticks = (span / step).ceil();
    let y = |value: f64| BOTTOM - (value - floor) / (ticks * step - floor) * (BOTTOM - TOP);
    let top_of = |count: u128| match (count, scale) {
        (0, _) => BOTTOM,
        (_, Scale::Linear) => y(count as f64).min(BOTTOM - 0.6),
        (_, Scale::Logarithmic) => y((count as f64).log10()),
    };
    let pitch = (RIGHT - LEFT) / counts.len() as f64;
    let each = counts.len().div_ceil(MAX_BARS);
    let width = if pitch > 4.0 { (0.82 * pitch).min(60.0) } else { pitch * each as f64 + 0.3 };
    let x = |distance: usize| LEFT + (distance as f64 + 0.5) * pitch;
    html! {
        text.heading x=(LEFT) y="16" {
            (report.unit()) "s, " (if scale == Scale::Linear { "linear" } else { "logarithmic" })
            " scale"
        }
        @for value in (0..=ticks as u32).map(|tick| f64::from(tick) * step) {
            line.grid x1=(LEFT) x2=(RIGHT) y1=(fixed(y(value))) y2=(fixed(y(value))) {}
            text x=(LEFT - 6.0) y=(fixed(y(value) + 4.0)) text-anchor="end" {
                (short(if scale == Scale::Linear { value } else { 10_f64.powf(value) }))
            }
        }
        @for (first, levels) in (0..).step_by(each).zip(counts.chunks(each)) {
            @let count = levels.iter().copied().max().unwrap_or(0);
            rect.bar.last[first + each >= counts.len()] x=(fixed(x(first) - width / 2.0))
                y=(fixed(top_of(count))) width=(fixed(width))
                    height=(fixed(BOTTOM - top_of(count))) {
                @if each == 1 { title { "distance " (first) ": " (grouped(count)) } }
            }
        }
        @for distance in
            (0..counts.len()).step_by(round_step(counts.len() as f64, if counts.len() > 100 { 8.0 } else { 12.0 }) as usize) {
            text x=(fixed(x(distance))) y=(BOTTOM + 16.0) text-anchor="middle" { (distance) }
        }
        text x=((LEFT + RIGHT) / 2.0) y=(HEIGHT - 6.0) text-anchor="middle" { "distance" }
    }
}

/// A chart for a page.
pub(super) fn chart(report: &Report, scale: Scale) -> Markup {
    html! {
        svg.chart viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img"
            aria-label={ "The " (report.unit()) "s at each distance, as in the table" } {
            (panel(report, scale))
        }
    }
}

/// Both charts side by side, as a file of their own.
pub(crate) fn chart_file(report: &Report) -> String {
    let (width, height) = (2.0 * WIDTH, HEIGHT + 34.0);
    let name = crate::support::phrases::excerpt(&report.definition.name, 60);
    let title = format!(
        "{name}: {} by distance",
        crate::support::phrases::counted(report.distribution.total(), report.unit())
    );
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
            viewBox={ "0 0 " (width) " " (height) } {
            title { (title) }
            style { (FILE_STYLE) }
            rect width=(width) height=(height) fill="#fff" {}
            text.heading x=(WIDTH) y="20" text-anchor="middle" style="font-size:14px" { (title) }
            g transform="translate(0 30)" { (panel(report, Scale::Linear)) }
            g transform={ "translate(" (WIDTH) " 30)" } { (panel(report, Scale::Logarithmic)) }
        }
    };
    svg.into_string() + "\n"
}
