//! The distribution as a bar chart.

use maud::{Markup, html};

use super::content::Report;
use crate::support::phrases::{abbreviated, counted, excerpt, grouped};

const WIDTH: f64 = 440.0;
const HEIGHT: f64 = 260.0;
const LEFT: f64 = 50.0;
const RIGHT: f64 = WIDTH - 14.0;
const TOP: f64 = 32.0;
const BOTTOM: f64 = HEIGHT - 40.0;
/// With more levels than this, a bar shows the largest of several.
const MAX_BARS: usize = 400;

/// For the file. A page styles the same classes in its own colours.
const FILE_STYLE: &str = "text{font:12px sans-serif;fill:#333}.heading{font-weight:bold}\
                          .bar{fill:#0072b2}.bar.last{fill:#d55e00}.grid{stroke:#ddd}";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scale {
    Linear,
    Logarithmic,
}

/// The axis of counts. A *value* on it is a count, or the logarithm of one.
struct Axis {
    scale: Scale,
    /// The value at the bottom.
    floor: f64,
    /// The difference between two ticks, and the number of ticks above 0.
    step: f64,
    ticks: u32,
}

impl Axis {
    fn up_to(most: f64, scale: Scale) -> Self {
        let mut axis = Self { scale, floor: 0.0, step: round_step(most, 5.0), ticks: 0 };
        let mut span = most;
        if scale == Scale::Logarithmic {
            span = most.log10().max(1.0);
            // A count of 1 is a little above the floor, so that it shows.
            axis.floor = -0.04 * span;
            axis.step = round_step(span, 7.0);
        }
        axis.ticks = (span / axis.step).ceil() as u32;
        axis
    }

    fn y(&self, value: f64) -> f64 {
        let ceiling = f64::from(self.ticks) * self.step;
        BOTTOM - (value - self.floor) / (ceiling - self.floor) * (BOTTOM - TOP)
    }

    fn top_of_bar(&self, count: u128) -> f64 {
        match self.scale {
            _ if count == 0 => BOTTOM,
            Scale::Linear => self.y(count as f64).min(BOTTOM - 0.6),
            Scale::Logarithmic => self.y((count as f64).log10()),
        }
    }

    fn label(&self, value: f64) -> String {
        abbreviated(if self.scale == Scale::Linear { value } else { 10_f64.powf(value) })
    }
}

/// The least of 1, 2, 5, 10, 20, … that goes into `span` at most `times` times.
fn round_step(span: f64, times: f64) -> f64 {
    let mut steps = (0..).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
    steps.find(|step| step * times >= span).expect("the steps grow without end")
}

fn fixed(value: f64) -> String {
    format!("{value:.1}")
}

fn panel(report: &Report, scale: Scale) -> Markup {
    let counts = report.distribution.counts();
    let axis = Axis::up_to(counts.iter().copied().fold(1, u128::max) as f64, scale);
    let pitch = (RIGHT - LEFT) / counts.len() as f64;
    let levels_a_bar = counts.len().div_ceil(MAX_BARS);
    let width =
        if pitch > 4.0 { (0.82 * pitch).min(60.0) } else { pitch * levels_a_bar as f64 + 0.3 };
    let x = |distance: usize| LEFT + (distance as f64 + 0.5) * pitch;
    let most_labels = if counts.len() > 100 { 8.0 } else { 12.0 };
    let labelled = (0..counts.len()).step_by(round_step(counts.len() as f64, most_labels) as usize);
    let scale_name = if scale == Scale::Linear { "linear" } else { "logarithmic" };
    html! {
        text.heading x=(LEFT) y="16" { (report.subject.unit) "s, " (scale_name) " scale" }
        @for value in (0..=axis.ticks).map(|tick| f64::from(tick) * axis.step) {
            @let y = axis.y(value);
            line.grid x1=(LEFT) x2=(RIGHT) y1=(fixed(y)) y2=(fixed(y)) {}
            text x=(LEFT - 6.0) y=(fixed(y + 4.0)) text-anchor="end" { (axis.label(value)) }
        }
        @for (first, levels) in (0..).step_by(levels_a_bar).zip(counts.chunks(levels_a_bar)) {
            @let count = levels.iter().copied().max().unwrap_or(0);
            @let top = axis.top_of_bar(count);
            rect.bar.last[first + levels_a_bar >= counts.len()] x=(fixed(x(first) - width / 2.0))
                y=(fixed(top)) width=(fixed(width)) height=(fixed(BOTTOM - top)) {
                @if levels_a_bar == 1 { title { "distance " (first) ": " (grouped(count)) } }
            }
        }
        @for distance in labelled {
            text x=(fixed(x(distance))) y=(BOTTOM + 16.0) text-anchor="middle" { (distance) }
        }
        text x=((LEFT + RIGHT) / 2.0) y=(HEIGHT - 6.0) text-anchor="middle" { "distance" }
    }
}

/// A chart for a page.
pub(super) fn chart(report: &Report, scale: Scale) -> Markup {
    html! {
        svg.chart viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img"
            aria-label={ "The " (report.subject.unit) "s at each distance, as in the table" } {
            (panel(report, scale))
        }
    }
}

impl Report {
    /// The distribution on a linear and a logarithmic scale, as an SVG file.
    pub fn chart(&self) -> String {
        let width = 2.0 * WIDTH;
        let height = HEIGHT + 34.0;
        let instances = counted(self.distribution.total(), self.subject.unit);
        let title = format!("{}: {instances} by distance", excerpt(&self.subject.title(), 80));
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
                viewBox={ "0 0 " (width) " " (height) } {
                title { (title) }
                style { (FILE_STYLE) }
                rect width=(width) height=(height) fill="#fff" {}
                text.heading x=(WIDTH) y="20" text-anchor="middle" style="font-size:14px" {
                    (title)
                }
                g transform="translate(0 30)" { (panel(self, Scale::Linear)) }
                g transform={ "translate(" (WIDTH) " 30)" } { (panel(self, Scale::Logarithmic)) }
            }
        };
        svg.into_string() + "\n"
    }
}
