//! Checking that a heuristic is consistent: along any move, it falls by at most the move's cost.

use super::examiner::Examiner;
use super::grader::{Grade, Graded};
use super::verdict::Verdict;
use crate::analysis::Known;
use crate::support::error::Result;
use crate::support::phrases::{excerpt, quoted};

/// A heuristic may fall by this much more than a move's cost, for its rounding errors.
const TOLERANCE: f64 = 1e-6;

impl Examiner<'_> {
    /// Runs the solver on the states that are one move from the `cases`, and fails each case from
    /// which its number falls too much. Returns `None` if `should_stop` ended a run.
    pub(super) fn grade_moves(
        &self,
        cases: &[Known],
        mut grades: Vec<Grade>,
    ) -> Result<Option<Graded>> {
        let definition = self.grader.format.definition;
        let mut moves = cases.iter().enumerate().flat_map(|(place, known)| {
            let successors = definition.successors(&known.case.start).into_iter();
            // With no distance, any number counts as right.
            successors.map(move |(played, next)| {
                ((place, played), Known { case: known.case.moved_to(next), distance: None })
            })
        });
        loop {
            // The solver has just shown that it takes this many cases at once.
            let (steps, ends): (Vec<_>, Vec<_>) = moves.by_ref().take(cases.len()).unzip();
            if ends.is_empty() {
                return Ok(Some(Graded::Cases(grades)));
            }
            let later = match self.run_once(&ends)?.map(|attempt| attempt.graded) {
                Some(Graded::Cases(later)) => later,
                Some(Graded::Failed(mut fault)) => {
                    fault.reason = format!("on a state one move away: {}", fault.reason);
                    return Ok(Some(Graded::Failed(fault)));
                }
                None => return Ok(None),
            };
            for (((place, played), end), later) in steps.into_iter().zip(&ends).zip(later) {
                let (&Grade::Right(before), Grade::Right(after)) = (&grades[place], later) else {
                    continue;
                };
                let cost = definition.cost(&cases[place].case.start, &played);
                if before > after + f64::from(cost) + TOLERANCE {
                    let name = quoted(definition.move_name(played));
                    let state = excerpt(&end.case.text(definition), 200);
                    let reason = format!(
                        "its value falls from {before} to {after} after the move {name}, which costs only {cost} and leads to {state}"
                    );
                    let fault = Verdict::Inconsistent.because(reason);
                    grades[place] =
                        Grade::Wrong(Box::new(fault.in_output(before.to_string().as_bytes())));
                }
            }
        }
    }
}
