//! The frame of a chart, and its vertical axis, whose labels all use one notation.

use maud::{Markup, html};

use crate::support::phrases::grouped;

pub(super) const WIDTH: f64 = 440.0;
pub(super) const HEIGHT: f64 = 260.0;
pub(super) const LEFT: f64 = 50.0;
pub(super) const RIGHT: f64 = WIDTH - 14.0;
const TOP: f64 = 32.0;
pub(super) const BOTTOM: f64 = HEIGHT - 40.0;
/// From this value on, a linear axis counts in a power of a thousand, which its heading names.
const SCALED_FROM: f64 = 100_000.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scale {
    Linear,
    Logarithmic,
}

/// A vertical axis. A *value* on the axis is a number, or its logarithm on a logarithmic scale.
pub(super) struct Axis {
    pub(super) scale: Scale,
    /// The value at the bottom.
    floor: f64,
    /// The difference between two ticks, and the number of ticks above 0.
    step: f64,
    ticks: u32,
}

impl Axis {
    pub(super) fn up_to(most: f64, scale: Scale) -> Self {
        let mut axis = Self { scale, floor: 0.0, step: round_step(most, 5.0), ticks: 0 };
        let mut span = most.max(1.0);
        if scale == Scale::Logarithmic {
            span = most.log10().max(1.0);
            // A count of 1 is a little above the floor, so that it shows.
            axis.floor = -0.04 * span;
            axis.step = round_step(span, 7.0);
        }
        axis.ticks = (span / axis.step).ceil() as u32;
        axis
    }

    fn ceiling(&self) -> f64 {
        f64::from(self.ticks) * self.step
    }

    pub(super) fn y(&self, value: f64) -> f64 {
        BOTTOM - (value - self.floor) / (self.ceiling() - self.floor) * (BOTTOM - TOP)
    }

    /// The power of ten that a linear axis counts in. It divides every tick.
    fn exponent(&self) -> u32 {
        if self.scale == Scale::Logarithmic || self.ceiling() < SCALED_FROM {
            return 0;
        }
        // The small term keeps an exact power of ten from being rounded down.
        (self.step.log10() + 1e-9) as u32 / 3 * 3
    }

    fn label(&self, value: f64) -> String {
        match self.scale {
            Scale::Linear => grouped((value / 10_f64.powi(self.exponent() as i32)).round()),
            Scale::Logarithmic => power_of_ten(value as u32),
        }
    }

    /// Draws the heading, and the horizontal grid lines with their labels.
    pub(super) fn drawn(&self, heading: &str) -> Markup {
        html! {
            text.heading x=(LEFT) y="16" {
                (heading)
                @if self.exponent() > 0 { ", in units of " (power_of_ten(self.exponent())) }
            }
            @for value in (0..=self.ticks).map(|tick| f64::from(tick) * self.step) {
                @let y = self.y(value);
                line.grid x1=(LEFT) x2=(RIGHT) y1=(fixed(y)) y2=(fixed(y)) {}
                text x=(LEFT - 6.0) y=(fixed(y + 4.0)) text-anchor="end" { (self.label(value)) }
            }
        }
    }
}

/// Draws the horizontal axis: each label at its x coordinate, and `name` below them.
pub(super) fn foot(labels: impl Iterator<Item = (f64, usize)>, name: &str) -> Markup {
    html! {
        @for (x, label) in labels {
            text x=(fixed(x)) y=(BOTTOM + 16.0) text-anchor="middle" { (label) }
        }
        text x=((LEFT + RIGHT) / 2.0) y=(HEIGHT - 6.0) text-anchor="middle" { (name) }
    }
}

/// Wraps a chart for a page, with `description` as its text for screen readers.
pub(super) fn framed(description: &str, content: &Markup) -> Markup {
    html! {
        svg.chart viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label=(description) {
            (content)
        }
    }
}

fn power_of_ten(exponent: u32) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let digits = exponent.to_string().into_bytes().into_iter();
    "10".chars().chain(digits.map(|digit| RAISED[usize::from(digit - b'0')])).collect()
}

/// The least of 1, 2, 5, 10, 20, … that goes into `span` at most `times` times.
pub(super) fn round_step(span: f64, times: f64) -> f64 {
    let mut steps = (0..).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
    steps.find(|step| step * times >= span).expect("the steps grow without end")
}

pub(super) fn fixed(value: f64) -> String {
    format!("{value:.1}")
}

#[test]
fn an_axis_has_one_notation() {
    let labels = |most: f64, scale| {
        let axis = Axis::up_to(most, scale);
        let labels = (0..=axis.ticks).map(|tick| axis.label(f64::from(tick) * axis.step));
        (labels.collect::<Vec<_>>().join(" "), axis.exponent())
    };
    assert_eq!(labels(1_900.0, Scale::Linear), ("0 500 1,000 1,500 2,000".into(), 0));
    assert_eq!(labels(1.4e6, Scale::Linear), ("0 500 1,000 1,500".into(), 3));
    assert_eq!(labels(3.5e16, Scale::Linear), ("0 10 20 30 40".into(), 15));
    assert_eq!(labels(3.5e16, Scale::Logarithmic), ("10⁰ 10⁵ 10¹⁰ 10¹⁵ 10²⁰".into(), 0));
}
