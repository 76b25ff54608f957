//! What `verify` prints and writes.

use std::fmt::Write as _;

use itertools::Itertools;

use super::csv;
use crate::judge::{Failure, Grader, Row, Tally, write_input};
use crate::support::error::Result;
use crate::support::files::FileSet;
use crate::support::phrases::{counted, excerpt, grouped};

/// With more distances than this, a row stands for several.
const MAX_ROWS: usize = 64;
const SLOWEST: usize = 3;

fn expected(grader: &Grader<'_>, failure: &Failure) -> Result<String> {
    let mut text = String::new();
    grader.format.write(grader.oracle, &failure.case.0, &mut text)?;
    Ok(text.trim_end().to_owned())
}

fn distance(distance: Option<u32>) -> String {
    distance.map_or("unsolvable".into(), |distance| format!("distance {distance}"))
}

pub(crate) fn failures_csv(batch: &mut FileSet, grader: &Grader<'_>, tally: &Tally) -> Result<()> {
    csv::write(batch, "failures.csv", &["instance", "verdict", "expected", "got"], |rows| {
        tally.failures.iter().try_for_each(|failure| {
            let instance = failure.case.0.text(grader.oracle.definition());
            rows.push([
                instance,
                failure.fault.verdict.to_string(),
                expected(grader, failure)?,
                failure.fault.got.clone(),
            ])
        })
    })
}

/// The whole result. `planned` is the number of cases that there were to run.
pub(crate) fn summary(
    grader: &Grader<'_>,
    tally: &Tally,
    planned: u64,
    bounds: bool,
) -> Result<String> {
    let (definition, mut out) = (grader.oracle.definition(), by_distance(tally, bounds));
    if !tally.slowest.is_empty() {
        out.push_str("\nSlowest cases, each run alone:\n");
    }
    for (time, (case, known)) in tally.slowest.iter().take(SLOWEST) {
        let _ = writeln!(
            out,
            "  {:8.3} s  {}  ({})",
            time.as_secs_f64(),
            excerpt(&case.text(definition), 200),
            distance(*known)
        );
    }
    if let Some(failure) = tally.failures.first() {
        let mut input = String::new();
        write_input(definition, [&failure.case.0].into_iter(), &mut input);
        let _ = writeln!(
            out,
            "\nSimplest failing case ({}): {}",
            distance(failure.case.1),
            failure.fault.verdict
        );
        for (label, text) in [
            ("why", &failure.fault.reason),
            ("input", &input),
            ("expected", &expected(grader, failure)?),
            ("got", &failure.fault.got),
        ] {
            let text = if text.is_empty() {
                "(nothing)".into()
            } else {
                text.lines().join("\n            ")
            };
            let _ = writeln!(out, "  {label:<8}  {text}");
        }
        out.push_str(if tally.leaks {
            "Run alone, this case passes. It fails only after other cases, so state leaks between cases.\nIf the solver reads a single case, use --batch 1.\n"
        } else {
            "It fails when run alone too.\n"
        });
    }
    let (passed, failed) = (tally.passed(), tally.failed());
    if passed + failed < planned {
        let _ = writeln!(
            out,
            "\nStopped early, as the solver kept failing whole runs: {} not run.",
            counted(planned - passed - failed, "case")
        );
    }
    let verdicts = tally
        .verdicts
        .iter()
        .map(|(verdict, count)| format!("{} {verdict}", grouped(count)))
        .join(", ");
    let _ = match failed {
        0 => writeln!(out, "\nPassed: {}, all right.", counted(passed, "case")),
        _ => writeln!(
            out,
            "\nFailed: {} of {} ({verdicts}).",
            grouped(failed),
            counted(passed + failed, "case")
        ),
    };
    Ok(out)
}

fn by_distance(tally: &Tally, bounds: bool) -> String {
    let mut out = format!(
        "{:>11} {:>12} {:>12}{}\n",
        "distance",
        "passed",
        "failed",
        if bounds { "   mean bound    exact" } else { "" }
    );
    let each = tally.rows.len().div_ceil(MAX_ROWS).max(1);
    let groups = (0..).step_by(each).zip(tally.rows.chunks(each)).map(|(low, rows)| {
        (
            if rows.len() == 1 {
                low.to_string()
            } else {
                format!("{low}-{}", low + rows.len() - 1)
            },
            rows,
            bounds,
        )
    });
    for (label, rows, bounds) in
        groups.chain([("unsolvable".to_owned(), std::slice::from_ref(&tally.unsolvable), false)])
    {
        let Row { passed, failed, sum, tight } = rows.iter().copied().sum();
        if passed + failed > 0 {
            let _ = write!(out, "{label:>11} {:>12} {:>12}", grouped(passed), grouped(failed));
            if bounds && passed > 0 {
                let _ = write!(
                    out,
                    " {:>12.2} {:>7.1}%",
                    sum / passed as f64,
                    100.0 * tight as f64 / passed as f64
                );
            }
            out.push('\n');
        }
    }
    let distances: f64 = tally
        .rows
        .iter()
        .enumerate()
        .map(|(distance, row)| distance as f64 * row.passed as f64)
        .sum();
    if bounds && distances > 0.0 {
        let Row { passed, sum, tight, .. } = tally.rows.iter().copied().sum();
        let (ratio, exact) = (100.0 * sum / distances, 100.0 * tight as f64 / passed as f64);
        let _ = writeln!(
            out,
            "\nTightness: the bounds add up to {ratio:.1}% of the distances, and {exact:.1}% are exact."
        );
    }
    out
}
