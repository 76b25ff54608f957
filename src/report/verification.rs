//! What is reported of a solver.

use std::fmt::{self, Display, Formatter};
use std::path::Path;

use itertools::Itertools;

use super::csv;
use super::folder::commit_in_place_of;
use super::terminal::{MAX_ROWS, grouped_rows};
use crate::definition::Definition;
use crate::judge::{Failure, Score, Stop, Verdict, Verification};
use crate::support::error::Result;
use crate::support::owned::{OwnedFolder, Written};
use crate::support::phrases::{counted, excerpt, grouped};

const FAILURES: &str = "failures.csv";
const INPUT: &str = "failures.in";
const ANSWER: &str = "failures.ans";
/// How many of the slowest cases are shown.
const SLOWEST: usize = 3;

/// A folder for `failures.csv`, and for the same cases as a test: `failures.in` and `failures.ans`.
/// Create it before a long verification, so that a folder which cannot be written to fails at once.
pub struct FailureFolder(OwnedFolder);

impl FailureFolder {
    /// Makes the folder, if it is not there. It is an error if one of the files is there, unless an
    /// earlier verification of this puzzle wrote it.
    pub fn new(path: impl AsRef<Path>, puzzle: &Definition) -> Result<Self> {
        let written = Written::For(puzzle.question_hash());
        OwnedFolder::new(path.as_ref(), written, [FAILURES, INPUT, ANSWER], |_, _| false).map(Self)
    }

    /// Writes the files, and then removes the verification's checkpoints. If the solver passed, an
    /// earlier `failures.in` and `failures.ans` are removed. An incomplete verification without
    /// failures changes nothing.
    pub fn write(mut self, verification: &Verification) -> Result<()> {
        if verification.failures.is_empty() && !verification.has_passed() {
            return Ok(());
        }
        if verification.has_passed() {
            self.0.hold_no_result();
        }
        let files = &mut self.0.files;
        csv::write(files, FAILURES, &["instance", "verdict", "expected", "got"], |rows| {
            for Failure { instance, verdict, expected, got, .. } in &verification.failures {
                rows.push([instance, &verdict.to_string(), expected, got])?;
            }
            Ok(())
        })?;
        for (name, text) in [(INPUT, &verification.test_input), (ANSWER, &verification.test_answer)]
        {
            if verification.failures.is_empty() {
                files.remove(name);
            } else {
                files.write_text(name, text)?;
            }
        }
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
        if self.answer.is_a_bound() {
            self.write_tightness(f)?;
        }
        if let (Some(startup), false) = (self.startup, self.slowest.is_empty()) {
            let seconds = startup.as_secs_f64();
            writeln!(f, "\nSlowest cases (the solver takes {seconds:.3} s just to start):")?;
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

/// Shows the distance and verdict, then the reason, the input, a right answer and
/// the solver's answer.
impl Display for Failure {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { distance, verdict, reason, input, expected, got, .. } = self;
        writeln!(f, "({}): {verdict}", in_words(*distance))?;
        // A heuristic need not give the distance itself.
        let is_a_bound = matches!(verdict, Verdict::BoundTooHigh | Verdict::Inconsistent);
        let truth = if is_a_bound { "distance" } else { "expected" };
        for (label, text) in [("why", reason), ("input", input), (truth, expected), ("got", got)] {
            let text = if text.is_empty() { "(nothing)" } else { text.trim_end() };
            writeln!(f, "  {label:<8}  {}", text.lines().join("\n            "))?;
        }
        Ok(())
    }
}

impl Verification {
    fn write_scores(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let has_bounds = self.answer.is_a_bound();
        let more = if has_bounds { "   mean bound    exact" } else { "" };
        writeln!(f, "{:>11} {:>12} {:>12}{more}", "distance", "passed", "failed")?;
        for (label, score) in grouped_rows(self.by_distance.clone().into_iter(), MAX_ROWS) {
            write_score(&label, score, has_bounds, f)?;
        }
        write_score("unsolvable", self.unsolvable, false, f)
    }

    fn write_tightness(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let distances: f64 = self
            .by_distance
            .iter()
            .map(|(&distance, score)| f64::from(distance) * score.passed as f64)
            .sum();
        if distances == 0.0 {
            return Ok(());
        }
        let score: Score = self.by_distance.values().copied().sum();
        writeln!(
            f,
            "\nTightness: in the cases that passed, the estimates add up to {:.1}% of the true distances. {:.1}% of the estimates are exact.",
            100.0 * score.sum / distances,
            percent_exact(score)
        )
    }

    fn write_failure(&self, failure: &Failure, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "\nSimplest failing case {failure}")?;
        if self.leaks_state {
            writeln!(
                f,
                "Run alone, this case passes. It fails only after other cases, so state leaks \
                 between cases."
            )?;
        } else if self.was_run_alone {
            writeln!(f, "It fails when run alone too.")?;
        }
        Ok(())
    }

    /// Writes how far the solver gets, if its simplest failure is a timeout.
    fn write_reach(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(Failure { verdict: Verdict::TimeLimit, distance, .. }) = self.failures.first()
        else {
            return Ok(());
        };
        let mut easier = self.by_distance.range(..distance.unwrap_or(u32::MAX));
        let Some((right, _)) = easier.rfind(|(_, score)| score.passed > 0) else { return Ok(()) };
        let slow = distance.map_or("on unsolvable cases".into(), |own| format!("from {own}"));
        writeln!(f, "\nIt is right up to distance {right}, too slow {slow}.")
    }

    fn write_stop(&self, not_run: u64, f: &mut Formatter<'_>) -> fmt::Result {
        let why = match self.stop {
            None => return Ok(()),
            Some(Stop::TableEnds(distance)) => {
                return writeln!(
                    f,
                    "\nThe table ends at distance {distance}, so no farther case was run."
                );
            }
            Some(Stop::Interrupted) => "by an interrupt",
            Some(Stop::KeptFailing) => "as the solver kept failing whole runs",
            Some(Stop::OutOfTime) => "as the time budget was used up",
            Some(Stop::TooSlow) => "where the solver is too slow",
        };
        writeln!(f, "\nStopped early, {why}: {} not run.", counted(not_run, "case"))
    }

    fn write_conclusion(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Score { passed, failed, .. } = self.total();
        let run = passed + failed;
        if self.reads_one_case {
            writeln!(
                f,
                "\nThe solver reads only one case of an input, so each case had a run of its own."
            )?;
            if self.is_framed {
                writeln!(f, "This format's inputs have several, so its judge would reject that.")?;
            }
        }
        self.write_reach(f)?;
        self.write_stop(self.planned - run, f)?;
        if self.has_passed() {
            return writeln!(f, "\nPassed: {}, all right.", counted(passed, "case"));
        }
        if run == 0 {
            return writeln!(f, "\nIncomplete: no case was run, so the solver is untested.");
        }
        if failed == 0 {
            let right = counted(passed, "case");
            return writeln!(f, "\nIncomplete: {right} right, but others were not run.");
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
