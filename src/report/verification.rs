//! What is reported of a solver.

use std::fmt::{self, Display, Formatter};
use std::path::Path;

use itertools::Itertools;

use super::csv;
use super::folder::commit_in_place_of;
use super::terminal::{MAX_ROWS, grouped_rows};
use crate::judge::{Answer, Failure, Score, Verification};
use crate::support::error::Result;
use crate::support::files::FileSet;
use crate::support::phrases::{counted, excerpt, grouped};

const FAILURES: &str = "failures.csv";
/// How many of the slowest cases are shown.
const SLOWEST: usize = 3;

/// A folder for `failures.csv`. Make it before a long verification, so that one which cannot be
/// written to fails at once.
pub struct FailureFolder(FileSet);

impl FailureFolder {
    /// Makes the folder, if it is not there.
    pub fn new(path: impl AsRef<Path>) -> Result<Self> {
        let files = FileSet::new(path.as_ref())?;
        files.claim(FAILURES)?;
        Ok(Self(files))
    }

    /// Writes the file. Then the verification's checkpoints are removed.
    pub fn write(mut self, verification: &Verification) -> Result<()> {
        csv::write(&mut self.0, FAILURES, &["instance", "verdict", "expected", "got"], |rows| {
            for Failure { instance, verdict, expected, got, .. } in &verification.failures {
                rows.push([instance, &verdict.to_string(), expected, got])?;
            }
            Ok(())
        })?;
        commit_in_place_of(self.0, &verification.checkpoints)
    }
}

impl fmt::Debug for FailureFolder {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("FailureFolder").finish_non_exhaustive()
    }
}

impl Display for Verification {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_scores(f)?;
        if self.answer == Answer::Bound {
            self.write_tightness(f)?;
        }
        if !self.slowest.is_empty() {
            writeln!(f, "\nSlowest cases, each run alone:")?;
        }
        for timing in self.slowest.iter().take(SLOWEST) {
            let instance = excerpt(&timing.instance, 200);
            writeln!(
                f,
                "  {:8.3} s  {instance}  ({})",
                timing.time.as_secs_f64(),
                in_words(timing.distance)
            )?;
        }
        if let Some(simplest) = self.failures.first() {
            self.write_failure(simplest, f)?;
        }
        self.write_conclusion(f)
    }
}

impl Verification {
    fn write_scores(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let has_bounds = self.answer == Answer::Bound;
        let more = if has_bounds { "   mean bound    exact" } else { "" };
        writeln!(f, "{:>11} {:>12} {:>12}{more}", "distance", "passed", "failed")?;
        for (label, scores) in grouped_rows(0, &self.by_distance, MAX_ROWS) {
            write_score(&label, scores.iter().copied().sum(), has_bounds, f)?;
        }
        write_score("unsolvable", self.unsolvable, false, f)
    }

    fn write_tightness(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let distances: f64 = (0_u32..)
            .zip(&self.by_distance)
            .map(|(distance, score)| f64::from(distance) * score.passed as f64)
            .sum();
        if distances == 0.0 {
            return Ok(());
        }
        let score: Score = self.by_distance.iter().copied().sum();
        writeln!(
            f,
            "\nTightness: the bounds add up to {:.1}% of the distances, and {:.1}% are exact.",
            100.0 * score.sum / distances,
            percent_exact(score)
        )
    }

    fn write_failure(&self, failure: &Failure, f: &mut Formatter<'_>) -> fmt::Result {
        let Failure { distance, verdict, reason, input, expected, got, .. } = failure;
        writeln!(f, "\nSimplest failing case ({}): {verdict}", in_words(*distance))?;
        for (label, text) in
            [("why", reason), ("input", input), ("expected", expected), ("got", got)]
        {
            let text = if text.is_empty() { "(nothing)" } else { text };
            writeln!(f, "  {label:<8}  {}", text.lines().join("\n            "))?;
        }
        if self.leaks_state {
            writeln!(
                f,
                "Run alone, this case passes. It fails only after other cases, so state leaks \
                 between cases."
            )
        } else {
            writeln!(f, "It fails when run alone too.")
        }
    }

    fn write_conclusion(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Score { passed, failed, .. } = self.total();
        let run = passed + failed;
        if run < self.planned {
            let skipped = counted(self.planned - run, "case");
            writeln!(
                f,
                "\nStopped early, as the solver kept failing whole runs: {skipped} not run."
            )?;
        }
        if failed == 0 {
            return writeln!(f, "\nPassed: {}, all right.", counted(passed, "case"));
        }
        let mut verdicts =
            self.verdicts.iter().map(|(verdict, count)| format!("{} {verdict}", grouped(count)));
        writeln!(
            f,
            "\nFailed: {} of {} ({}).",
            grouped(failed),
            counted(run, "case"),
            verdicts.join(", ")
        )
    }
}

fn write_score(label: &str, score: Score, has_bounds: bool, f: &mut Formatter<'_>) -> fmt::Result {
    if score.passed + score.failed == 0 {
        return Ok(());
    }
    write!(f, "{label:>11} {:>12} {:>12}", grouped(score.passed), grouped(score.failed))?;
    if has_bounds && score.passed > 0 {
        write!(f, " {:>12.2} {:>7.1}%", score.sum / score.passed as f64, percent_exact(score))?;
    }
    writeln!(f)
}

fn percent_exact(score: Score) -> f64 {
    100.0 * score.exact as f64 / score.passed as f64
}

fn in_words(distance: Option<u32>) -> String {
    distance.map_or("unsolvable".into(), |distance| format!("distance {distance}"))
}
