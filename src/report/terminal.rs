//! Summaries for a terminal.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::drawing::{PALETTE, colour};
use super::{Report, percent, solution};
use crate::analysis::Eccentricities;
use crate::definition::{Definition, DrawingStyle, State};
use crate::support::phrases::{counted, excerpt, grouped};

/// The characters of the longest bar.
const BAR: usize = 32;
/// With more levels than this, a row stands for several.
const MAX_ROWS: usize = 64;
/// The longest solution or state that is printed whole.
const LINE: usize = 400;

/// What `analyze` prints of a puzzle.
pub(crate) struct Summary<'a> {
    pub(crate) report: &'a Report,
    pub(crate) coloured: bool,
}

fn title(report: &Report) -> String {
    excerpt(format!("{} {}", report.definition.name, report.options()).trim_end(), LINE)
}

impl Display for Summary<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Report { definition, distribution, hardest } = self.report;
        let (unit, farthest) =
            (self.report.unit(), counted(distribution.hardest_count(), self.report.unit()));
        writeln!(f, "{}: {}", title(self.report), counted(distribution.total(), unit))?;
        if distribution.complete {
            writeln!(f, "  maximum distance  {} ({farthest})", distribution.max_distance())?;
        } else {
            writeln!(
                f,
                "  incomplete        stopped at distance {} ({farthest})",
                distribution.max_distance()
            )?;
        }
        writeln!(
            f,
            "  mean distance     {:.3}\n  diameter          {}\n",
            distribution.mean(),
            distribution.diameter
        )?;
        histogram(f, ["distance", &format!("{unit}s")], 0, &distribution.counts)?;
        if let Some(row) = hardest.first() {
            let kind = if distribution.complete { "hardest" } else { "farthest" };
            writeln!(f, "\n  a {kind} {unit}: {}\n", excerpt(&row.case.text(definition), LINE))?;
            for line in board(definition, &row.case.start, self.coloured) {
                writeln!(f, "    {}", line.trim_end())?;
            }
            writeln!(f, "\n  its solution: {}", excerpt(&solution(definition, row), LINE))?;
        }
        Ok(())
    }
}

/// What `diameter` prints.
pub(crate) struct DiameterSummary<'a>(pub(crate) &'a Report, pub(crate) &'a Eccentricities);

impl Display for DiameterSummary<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(report, found) = self;
        writeln!(f, "{}", title(report))?;
        if found.disconnected {
            writeln!(f, "  Some states cannot reach others, so the diameter is not finite.")?;
            writeln!(
                f,
                "  These figures leave such pairs out.\n  diameter  {}",
                found.diameter.low
            )?;
        } else {
            writeln!(f, "  diameter  {}", found.diameter)?;
        }
        if found.radius.high.is_some() {
            writeln!(f, "  radius    {}", found.radius)?;
        }
        if let Some((start, target)) =
            found.farthest.as_ref().and_then(|pair| Some((&pair.start, pair.target.as_ref()?)))
        {
            let text = |state| excerpt(&report.definition.format(state), LINE);
            writeln!(f, "  from      {}\n  to        {}", text(start), text(target))?;
        }
        writeln!(f, "  method    {}\n", found.method)?;
        match found.counts.keys().next() {
            Some(&least) => {
                let counts = (least..=found.diameter.low)
                    .map(|value| found.counts.get(&value).copied().unwrap_or(0));
                histogram(f, ["eccentricity", "states"], least as usize, &counts.collect_vec())
            }
            None if found.farthest.is_none() => Ok(()),
            None => writeln!(
                f,
                "  Exact eccentricities are out of reach within --time-limit and --memory."
            ),
        }
    }
}

fn histogram(
    f: &mut Formatter<'_>,
    headings: [&str; 2],
    first: usize,
    counts: &[u128],
) -> fmt::Result {
    let each = counts.len().div_ceil(MAX_ROWS);
    let row = |(low, counts): (usize, &[u128])| {
        let label = if counts.len() == 1 {
            low.to_string()
        } else {
            format!("{low}-{}", low + counts.len() - 1)
        };
        (label, counts.iter().sum::<u128>())
    };
    let rows = (first..).step_by(each).zip(counts.chunks(each)).map(row).collect_vec();
    let (total, most) =
        (counts.iter().sum::<u128>() as f64, rows.iter().map(|row| row.1).max().unwrap_or(0));
    let left = rows.iter().map(|row| row.0.len()).fold(headings[0].len(), usize::max);
    let right = grouped(most).len().max(headings[1].len());
    writeln!(f, "  {:>left$}  {:>right$}    share", headings[0], headings[1])?;
    for (label, count) in rows {
        let eighths = (count as f64 / most as f64 * (8 * BAR) as f64).round() as usize;
        let bar = "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
        let line = format!(
            "  {label:>left$}  {:>right$}  {:>7}  {bar}",
            grouped(count),
            percent(count as f64 / total)
        );
        writeln!(f, "{}", line.trim_end())?;
    }
    Ok(())
}

/// The lines of a state's picture.
pub(crate) fn board(definition: &Definition, state: &State, coloured: bool) -> Vec<String> {
    let notation = &definition.notation;
    let text = |cell: usize| excerpt(notation.text(state.0[cell]), 8);
    let width = (0..notation.cells())
        .map(|cell| console::measure_text_width(&text(cell)))
        .max()
        .unwrap_or(1);
    match definition.picture.look {
        DrawingStyle::Stack => {
            let size = |cell: usize| {
                (0..=state.0[cell]).filter(|&value| notation.values.orientation(value) == 0).count()
            };
            let widest = (0..notation.cells()).map(size).max().unwrap_or(0);
            let layer = |cell| {
                if notation.values.orientation(state.0[cell]) == 0 { "▄▄" } else { "▒▒" }
            };
            (0..notation.cells())
                .map(|cell| {
                    format!(
                        "{:>width$} {}{}",
                        text(cell),
                        " ".repeat(widest - size(cell)),
                        layer(cell).repeat(size(cell))
                    )
                })
                .collect()
        }
        DrawingStyle::Pegs => {
            let discs = |peg| {
                state.0.iter().positions(|&value| value == peg).rev().map(|disc| disc + 1).join(" ")
            };
            notation
                .values_of(0)
                .map(|peg| format!("{} ├ {}", excerpt(notation.text(peg), 8), discs(peg)))
                .collect()
        }
        _ => {
            let place = |cell: &Option<usize>| {
                let Some(cell) = *cell else { return " ".repeat(width + 2) };
                let padded = format!(
                    " {} ",
                    console::pad_str(&text(cell), width, console::Alignment::Right, None)
                );
                let Some((rgb, light)) = colour(definition, state.0[cell])
                    .filter(|_| coloured)
                    .map(|index| PALETTE[index])
                else {
                    return padded;
                };
                // The nearest of the 6 by 6 by 6 colours that every modern terminal has.
                let paint =
                    rgb.iter().fold(0, |index, &part| 6 * index + part.saturating_sub(35) / 40);
                console::style(padded)
                    .on_color256(16 + paint)
                    .color256(if light { 231 } else { 16 })
                    .force_styling(true)
                    .to_string()
            };
            definition.picture.rows.iter().map(|row| row.iter().map(place).collect()).collect()
        }
    }
}
