//! A report for a terminal.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::content::{Report, Written, percent};
use super::drawing::Sketch;
use super::subject::{LINE, Subject};
use crate::support::phrases::{counted, excerpt, grouped};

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
        let unit = subject.unit;
        if let Some(positions) = positions {
            writeln!(f, "  layouts           {} in all", grouped(positions))?;
        }
        if start.is_some() {
            writeln!(f, "  the start         {}", self.report.start_in_words())?;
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
        writeln!(f, "  diameter          {}\n", distribution.diameter())?;
        Histogram { of: "distance", unit, first: 0, counts: distribution.counts() }.fmt(f)
    }

    fn write_instance(
        &self,
        f: &mut Formatter<'_>,
        name: &str,
        instance: &Written,
        sketch: Option<&Sketch>,
    ) -> fmt::Result {
        writeln!(f, "\n  {name}: {}\n", excerpt(&instance.instance, LINE))?;
        match sketch {
            Some(sketch) => writeln!(f, "{}", sketch.text("    ", self.coloured)),
            None => Ok(()),
        }
    }
}

impl Display for Summary<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Report { subject, distribution, start, start_sketch, hardest, sketch, .. } =
            self.report;
        write!(f, "{}: {}", title(subject), counted(distribution.total(), subject.unit))?;
        match subject.origin {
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
        let Some(first) = hardest.first() else { return Ok(()) };
        if start.as_ref().is_some_and(|start| start.instance == first.instance) {
            return Ok(());
        }
        let kind = if self.report.has_hardest() { "hardest" } else { "farthest" };
        self.write_instance(f, &format!("a {kind} {}", subject.unit), first, sketch.as_ref())?;
        let solution = if subject.origin.is_some() { "the way there" } else { "its solution" };
        writeln!(f, "  {solution}: {}", excerpt(&first.solution, LINE))
    }
}

/// Splits `values` into at most `most` runs, each labelled by its indices, counted from `first`.
pub(super) fn grouped_rows<T>(
    first: usize,
    values: &[T],
    most: usize,
) -> impl Iterator<Item = (String, &[T])> {
    let each = values.len().div_ceil(most).max(1);
    (first..).step_by(each).zip(values.chunks(each)).map(|(low, group)| {
        let high = low + group.len() - 1;
        (if high == low { low.to_string() } else { format!("{low}-{high}") }, group)
    })
}

/// A text histogram. `counts[i]` is the number of `unit`s whose quantity `of` is `first + i`.
pub(super) struct Histogram<'a> {
    pub(super) of: &'a str,
    pub(super) unit: &'a str,
    pub(super) first: usize,
    pub(super) counts: &'a [u128],
}

impl Display for Histogram<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let rows = grouped_rows(self.first, self.counts, MAX_ROWS)
            .map(|(label, counts)| (label, counts.iter().sum::<u128>()))
            .collect_vec();
        let total = self.counts.iter().sum::<u128>() as f64;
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
