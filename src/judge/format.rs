//! Writing a judge's input, and the right output.

use std::io::{self, Write};

use itertools::Itertools;

use crate::analysis::{Case, Lookup};
use crate::definition::{AnswerPart, Definition, Framing, Move};
use crate::support::error::Result;

pub(super) const UNSOLVABLE: &str = "unsolvable";

/// What a solver prints for each case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// What the puzzle's contest asks for.
    Judge,
    /// The distance, or `unsolvable`.
    Distance,
    /// A line of moves, or `unsolvable`.
    Moves,
    /// A number that is at most the distance.
    Bound,
}

/// A contest's format, with the answer that is asked for.
#[derive(Clone, Copy)]
pub(super) struct Format<'a> {
    pub(super) definition: &'a Definition,
    pub(super) answer: Answer,
    /// The lines of an answer.
    pub(super) parts: &'static [AnswerPart],
}

impl<'a> Format<'a> {
    pub(super) fn new(definition: &'a Definition, answer: Answer) -> Self {
        let parts: &[AnswerPart] = match answer {
            Answer::Judge => definition.judge_format.answer,
            Answer::Distance | Answer::Bound => &[AnswerPart::Distance],
            Answer::Moves => &[AnswerPart::Moves],
        };
        Self { definition, answer, parts }
    }

    /// Whether the contest asks for the alphabetically first solution.
    pub(super) fn wants_first(&self) -> bool {
        self.answer == Answer::Judge && self.definition.judge_format.wants_first
    }

    /// What stands for a solution without moves.
    pub(super) fn no_moves(&self) -> &'static str {
        if self.answer == Answer::Judge { self.definition.judge_format.no_moves } else { "" }
    }

    /// Moves as the contest writes them.
    pub(super) fn moves(&self, moves: &[Move]) -> String {
        let mut names = moves.iter().map(|&played| self.definition.move_name(played));
        names.join(self.definition.judge_format.separator)
    }

    /// An input of these cases.
    pub(super) fn input<'c>(&self, cases: impl ExactSizeIterator<Item = &'c Case>) -> String {
        let mut text = Vec::new();
        self.write_input(cases, &mut text).expect("a list takes all that is written");
        String::from_utf8(text).expect("it was written as text")
    }

    pub(super) fn write_input<'c>(
        &self,
        cases: impl ExactSizeIterator<Item = &'c Case>,
        out: &mut (impl Write + ?Sized),
    ) -> io::Result<()> {
        let framing = self.definition.judge_format.framing;
        if framing == Framing::Count {
            writeln!(out, "{}", cases.len())?;
        }
        let mut line = Vec::new();
        for case in cases {
            line.clear();
            case.write(self.definition, &mut line);
            line.push(b'\n');
            out.write_all(&line)?;
        }
        if let Framing::EndMark(mark) = framing {
            writeln!(out, "{mark}")?;
        }
        Ok(())
    }

    /// Appends the right answer.
    pub(super) fn write_answer(
        &self,
        lookup: &dyn Lookup<Definition>,
        case: &Case,
        out: &mut String,
    ) -> Result<()> {
        if self.parts == [AnswerPart::Distance] {
            push_line(out, &distance_text(lookup.distance(case)?));
            return Ok(());
        }
        let Some(solution) = lookup.solve(case)? else {
            push_line(out, UNSOLVABLE);
            return Ok(());
        };
        for part in self.parts {
            match part {
                AnswerPart::Distance => push_line(out, &solution.len().to_string()),
                AnswerPart::Moves if solution.is_empty() => push_line(out, self.no_moves()),
                AnswerPart::Moves => push_line(out, &self.moves(&solution)),
                AnswerPart::Colour => push_line(out, self.final_colour(case, &solution)),
            }
        }
        Ok(())
    }

    /// The colour that a solution brings into the goal's cells.
    fn final_colour(&self, case: &Case, solution: &[Move]) -> &'a str {
        let mut state = case.start.clone();
        for &played in solution {
            state = self.definition.play(&state, played).expect("a solution's moves are legal");
        }
        let colour = self.definition.filling_colour(&state).expect("a solution ends at a goal");
        self.definition.notation.text(colour)
    }
}

pub(super) fn distance_text(distance: Option<u32>) -> String {
    distance.map_or_else(|| UNSOLVABLE.to_owned(), |distance| distance.to_string())
}

fn push_line(out: &mut String, line: &str) {
    out.push_str(line);
    out.push('\n');
}
