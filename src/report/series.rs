//! Members of a family that differ in one number, and the chart of a figure over that number.

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexMap;
use itertools::Itertools;
use maud::{Markup, html};

use super::axis::{Axis, LEFT, RIGHT, Scale, fixed, foot, round_step};
use super::chart;
use super::summary::Summary;
use crate::support::phrases::{excerpt, span};

pub(super) struct Series<'a> {
    /// The family, with the parameters and options that its members share.
    pub(super) title: String,
    /// The parameter that differs.
    pub(super) parameter: String,
    /// The members whose searches finished, by the value of the parameter.
    pub(super) members: BTreeMap<u32, &'a Summary>,
}

impl<'a> Series<'a> {
    /// Returns each series of two or more members, trying each parameter in turn. A series is left
    /// out if earlier series cover all of its members. If several summaries are of the same member,
    /// the newest finished one is used.
    pub(super) fn all_in(summaries: impl Iterator<Item = &'a Summary>) -> Vec<Self> {
        let finished = summaries.filter(|own| own.is_complete && own.total > 0).collect_vec();
        let most = finished.iter().map(|own| own.parameters().values.len()).max().unwrap_or(0);
        let mut shown = HashSet::new();
        let mut all = Vec::new();
        for series in (0..most).flat_map(|place| Self::over_parameter(&finished, place)) {
            let before = shown.len();
            shown.extend(series.members.values().map(|summary| summary.title()));
            if shown.len() > before {
                all.push(series);
            }
        }
        all
    }

    fn over_parameter(summaries: &[&'a Summary], place: usize) -> Vec<Self> {
        let mut groups: IndexMap<[String; 2], BTreeMap<u32, &Summary>> = IndexMap::new();
        for &summary in summaries {
            let mut parameters = summary.parameters();
            let Some(Ok(number)) = parameters.values.get(place).map(|(_, value)| value.parse())
            else {
                continue;
            };
            let (parameter, _) = parameters.values.remove(place);
            let shared = parameters.values.iter().map(|(key, value)| match key.as_str() {
                "variant" => format!(", {value}"),
                _ => format!(", {key}={value}"),
            });
            let title = format!("{}{} {}", parameters.family, shared.format(""), summary.options);
            let key = [title.trim_end().to_owned(), parameter];
            let member = groups.entry(key).or_default().entry(number).or_insert(summary);
            if summary.counted_at > member.counted_at {
                *member = summary;
            }
        }
        let groups = groups.into_iter().filter(|(_, members)| members.len() > 1);
        groups.map(|([title, parameter], members)| Self { title, parameter, members }).collect()
    }

    /// The runs of members whose parameters follow each other without a gap.
    pub(super) fn runs(&self) -> Vec<Vec<(u32, &'a Summary)>> {
        let members =
            self.members.iter().map(|(&number, &summary)| (number, summary)).collect_vec();
        members.chunk_by(|earlier, later| later.0 - earlier.0 == 1).map(<[_]>::to_vec).collect()
    }

    /// God's numbers as the OEIS takes them, for each run of members without a gap: the values of
    /// the parameter, such as `n = 4..7`, and the terms, such as `4, 5, 7, 8`.
    pub(super) fn sequences(&self) -> Vec<(String, String)> {
        self.runs()
            .into_iter()
            .map(|run| {
                let values = span(run[0].0, "..", run[run.len() - 1].0);
                let terms = run.iter().map(|(_, summary)| summary.max_distance).join(", ");
                (format!("{} = {values}", self.parameter), terms)
            })
            .collect()
    }

    /// The series' title and charts, as a row of an SVG file.
    pub(super) fn chart_row(&self) -> (String, [Markup; 2]) {
        (excerpt(&self.title, chart::TITLE), self.panels().map(|(_, panel)| panel))
    }

    /// Returns the charts of God's number and of the mean distance, each with its description.
    pub(super) fn panels(&self) -> [(String, Markup); 2] {
        [
            self.panel("God's number", |summary| summary.max_distance.into()),
            self.panel("mean distance", |summary| summary.mean),
        ]
    }

    fn panel(&self, name: &str, figure: impl Fn(&Summary) -> f64) -> (String, Markup) {
        let (&first, &last) =
            self.members.keys().minmax().into_option().expect("a series has members");
        let most = self.members.values().map(|summary| figure(summary)).fold(0.0, f64::max);
        let axis = Axis::up_to(most, Scale::Linear);
        let span = f64::from(last - first) + 1.0;
        let x = |number: u32| LEFT + (f64::from(number - first) + 0.5) / span * (RIGHT - LEFT);
        let points = self.members.iter().map(|(&number, summary)| Point {
            number,
            value: figure(summary),
            x: fixed(x(number)),
            y: fixed(axis.y(figure(summary))),
        });
        let points = points.collect_vec();
        let labelled = (first..=last).step_by(round_step(span, 12.0) as usize);
        let content = html! {
            (axis.drawn(name))
            polyline.line points=(points.iter().flat_map(|point| [&point.x, &point.y]).join(" ")) {}
            @for Point { number, value, x, y } in &points {
                circle.point cx=(x) cy=(y) r="3.5" {
                    title { (self.parameter) " = " (number) ": " ((value * 1e3).round() / 1e3) }
                }
            }
            (foot(labelled.map(|number| (x(number), number as usize)), &self.parameter))
        };
        (format!("{name} over {}", self.parameter), content)
    }
}

struct Point {
    number: u32,
    value: f64,
    x: String,
    y: String,
}
