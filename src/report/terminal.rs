//! A report for a terminal.

use std::fmt::{self, Display, Formatter};
use std::iter::Sum;

use itertools::Itertools;

use super::content::{Report, percent};
use super::drawing::Sketch;
use super::subject::{LINE, Subject, in_one_line};
use super::summary::solutions_in_words;
use super::written::Written;
use crate::support::level_sizes::LevelSizes;
use crate::support::phrases::{counted, excerpt, grouped, span};

/// The length of the longest bar, and the characters that end a bar in eighths of a column.
const BAR: usize = 32;
const BAR_ENDS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
/// With more levels than this, a row stands for several.
pub(super) const MAX_ROWS: usize = 64;

impl Report {
    /// The report as it displays, with its picture in a terminal's colours.
    pub fn coloured(&self) -> impl Display + '_ {
        Summary { report: self, coloured: true }
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Summary { report: self, coloured: false }.fmt(f)
    }
}

struct Summary<'a> {
    report: &'a Report,
    coloured: bool,
}

pub(super) fn title(subject: &Subject) -> String {
    excerpt(&subject.title(), LINE)
}

impl Summary<'_> {
    fn write_figures(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Report { subject, distribution, positions, start, .. } = self.report;
        let unit = &subject.unit;
        if let Some(positions) = positions {
            writeln!(f, "  layouts           {} in all", grouped(positions))?;
        }
        if start.is_some() {
            writeln!(f, "  the start         {}", self.report.start_in_words())?;
        }
        if let Some(count) = distribution.start_distance().and(distribution.start_solutions()) {
            writeln!(f, "  shortest ways     {}", solutions_in_words(count))?;
        }
        if let Some(unsolvable) = distribution.unsolvable() {
            let more = if unsolvable == 0 {
                "none".to_owned()
            } else {
                format!("another {}", counted(unsolvable, unit))
            };
            writeln!(f, "  unsolvable        {more}")?;
        }
        if distribution.total() == 0 {
            return Ok(());
        }
        let distance = distribution.max_distance();
        let farthest = counted(distribution.hardest_count(), unit);
        if distribution.is_complete() {
            writeln!(f, "  maximum distance  {distance} ({farthest})")?;
        } else if distribution.searched_to > distance {
            let end = distribution.searched_to;
            writeln!(
                f,
                "  incomplete        stopped at distance {end}; {distance} has {farthest}"
            )?;
        } else {
            writeln!(f, "  incomplete        stopped at distance {distance} ({farthest})")?;
        }
        writeln!(f, "  mean distance     {:.3}", distribution.mean())?;
        match &distribution.components {
            Some(own) => {
                writeln!(f, "  components        {} can be solved\n", grouped(own.total()))?
            }
            None => writeln!(f, "  diameter          {}\n", distribution.diameter())?,
        }
        Histogram { of: "distance", unit, first: 0, counts: &distribution.counts }.fmt(f)
    }

    fn write_instance(
        &self,
        f: &mut Formatter<'_>,
        name: &str,
        instance: &Written,
        sketch: Option<&Sketch>,
    ) -> fmt::Result {
        writeln!(f, "\n  {name}: {}\n", in_one_line(&instance.instance))?;
        match sketch {
            Some(sketch) => writeln!(f, "{}", sketch.text("    ", self.coloured)),
            None => Ok(()),
        }
    }
}

impl Display for Summary<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Report { subject, distribution, start, start_sketch, sketch, .. } = self.report;
        write!(f, "{}: {}", title(subject), counted(distribution.total(), &subject.unit))?;
        match &subject.origin {
            Some(origin) => writeln!(f, ", by distance from {origin}")?,
            None => writeln!(f)?,
        }
        self.write_figures(f)?;
        if let Some(start) = start {
            self.write_instance(f, "the start", start, start_sketch.as_ref())?;
            if distribution.start_distance().is_some() {
                writeln!(f, "  its solution: {}", excerpt(&start.solution, LINE))?;
            }
        }
        let Some(first) = self.report.shown().first() else { return Ok(()) };
        if start.as_ref().is_some_and(|start| start.instance == first.instance) {
            return Ok(());
        }
        let kind = if self.report.has_hardest() { "hardest" } else { "farthest" };
        self.write_instance(f, &format!("a {kind} {}", subject.unit), first, sketch.as_ref())?;
        let solution = if subject.origin.is_some() { "the way there" } else { "its solution" };
        writeln!(f, "  {solution}: {}", excerpt(&first.solution, LINE))
    }
}

/// Joins levels, each a distance with an amount, into at most `most` rows. A row has its range of
/// distances as a label, and its total.
pub(super) fn grouped_rows<T: Copy + Sum>(
    levels: impl Iterator<Item = (u32, T)>,
    most: usize,
) -> Vec<(String, T)> {
    let levels = levels.collect_vec();
    let rows = levels.chunks(levels.len().div_ceil(most).max(1)).map(|group| {
        let label = span(group[0].0, "-", group[group.len() - 1].0);
        (label, group.iter().map(|&(_, count)| count).sum())
    });
    rows.collect()
}

/// A text histogram of the number of `unit`s by their quantity `of`, from the value `first` on.
pub(super) struct Histogram<'a> {
    pub(super) of: &'a str,
    pub(super) unit: &'a str,
    pub(super) first: u32,
    pub(super) counts: &'a LevelSizes<u128>,
}

impl Display for Histogram<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let levels = self.counts.rows().filter(|&(distance, _)| distance >= self.first);
        let rows = grouped_rows(levels, MAX_ROWS);
        let total = self.counts.total() as f64;
        let most = rows.iter().map(|&(_, count)| count).max().unwrap_or(0);
        let units = format!("{}s", self.unit);
        let left = rows.iter().map(|(label, _)| label.len()).fold(self.of.len(), usize::max);
        let right = grouped(most).len().max(units.len());
        writeln!(f, "  {:>left$}  {units:>right$}    share", self.of)?;
        for (label, count) in rows {
            let eighths = (count as f64 / most as f64 * (8 * BAR) as f64).round() as usize;
            let bar = "█".repeat(eighths / 8) + BAR_ENDS[eighths % 8];
            let share = percent(count as f64 / total);
            let line = format!("  {label:>left$}  {:>right$}  {share:>7}  {bar}", grouped(count));
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}
