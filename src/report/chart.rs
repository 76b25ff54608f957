//! A distribution as a bar chart.

use maud::{Markup, html};

use super::axis::{
    Axis, BOTTOM, HEIGHT, LEFT, RIGHT, Scale, WIDTH, fixed, foot, framed, round_step,
};
use super::content::Report;
use crate::support::level_sizes::LevelSizes;
use crate::support::phrases::{counted, excerpt, grouped};

/// With more levels than this, a bar shows the largest of several.
const MAX_BARS: usize = 400;

/// The style sheet of an SVG file. A page styles the same CSS classes in its own colours.
const FILE_STYLE: &str = "text{font:12px sans-serif;fill:#333}.heading{font-weight:bold}\
                          .bar{fill:#0072b2}.bar.last{fill:#d55e00}.grid{stroke:#ddd}\
                          .line{fill:none;stroke:#0072b2;stroke-width:2}.point{fill:#0072b2}";
/// The most characters of a puzzle's title in a file.
pub(super) const TITLE: usize = 80;

/// The data of a bar chart: the count at each distance, and the name of what is counted.
pub(super) struct Bars<'a> {
    pub(super) counts: &'a LevelSizes<u128>,
    pub(super) unit: &'a str,
}

fn top_of_bar(axis: &Axis, count: u128) -> f64 {
    match axis.scale {
        _ if count == 0 => BOTTOM,
        Scale::Linear => axis.y(count as f64).min(BOTTOM - 0.6),
        Scale::Logarithmic => axis.y((count as f64).log10()),
    }
}

impl Bars<'_> {
    fn panel(&self, scale: Scale) -> Markup {
        let Self { counts, unit } = self;
        let most_within = |distances| counts.within(distances).iter().map(|level| level.1).max();
        let axis = Axis::up_to(most_within(0..=u32::MAX).unwrap_or(1) as f64, scale);
        let levels = counts.len() as usize;
        let pitch = (RIGHT - LEFT) / levels as f64;
        let levels_a_bar = levels.div_ceil(MAX_BARS);
        let width =
            if pitch > 4.0 { (0.82 * pitch).min(60.0) } else { pitch * levels_a_bar as f64 + 0.3 };
        let x = |distance: usize| LEFT + (distance as f64 + 0.5) * pitch;
        let most_labels = if levels > 100 { 8.0 } else { 12.0 };
        let label_step = round_step(levels as f64, most_labels) as usize;
        let labels = (0..levels).step_by(label_step).map(|distance| (x(distance), distance));
        let scale_name = if scale == Scale::Linear { "linear" } else { "logarithmic" };
        html! {
            (axis.drawn(&format!("{unit}s, {scale_name} scale")))
            @for first in (0..levels).step_by(levels_a_bar) {
                @let count = most_within(first as u32..=(first + levels_a_bar - 1) as u32).unwrap_or(0);
                @let top = top_of_bar(&axis, count);
                rect.bar.last[first + levels_a_bar >= levels]
                    x=(fixed(x(first) - width / 2.0)) y=(fixed(top))
                    width=(fixed(width)) height=(fixed(BOTTOM - top)) {
                    @if levels_a_bar == 1 { title { "distance " (first) ": " (grouped(count)) } }
                }
            }
            (foot(labels, "distance"))
        }
    }

    /// The chart, for a page.
    pub(super) fn chart(&self, scale: Scale) -> Markup {
        framed(&format!("The {}s at each distance", self.unit), &self.panel(scale))
    }
}

impl Report {
    pub(super) fn bars(&self) -> Bars<'_> {
        Bars { counts: &self.distribution.counts, unit: &self.subject.unit }
    }

    /// The distribution on a linear and a logarithmic scale, as an SVG file.
    pub fn chart(&self) -> String {
        let instances = counted(self.distribution.total(), &self.subject.unit);
        let title = format!("{}: {instances} by distance", excerpt(&self.subject.title(), TITLE));
        let panels = [Scale::Linear, Scale::Logarithmic].map(|scale| self.bars().panel(scale));
        chart_file(&[(title, panels)])
    }
}

/// An SVG file of some rows, each with a title over two panels.
pub(super) fn chart_file(rows: &[(String, [Markup; 2])]) -> String {
    let width = 2.0 * WIDTH;
    let row_height = HEIGHT + 34.0;
    let height = row_height * rows.len() as f64;
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
            viewBox={ "0 0 " (width) " " (height) } {
            title { (rows[0].0) }
            style { (FILE_STYLE) }
            rect width=(width) height=(height) fill="#fff" {}
            @for (row, (title, [left, right])) in rows.iter().enumerate() {
                @let top = row_height * row as f64;
                text.heading x=(WIDTH) y=(top + 20.0) text-anchor="middle" style="font-size:14px" {
                    (title)
                }
                g transform={ "translate(0 " (top + 30.0) ")" } { (left) }
                g transform={ "translate(" (WIDTH) " " (top + 30.0) ")" } { (right) }
            }
        }
    };
    svg.into_string() + "\n"
}
