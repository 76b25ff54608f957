//! Writing a judge's input, and the right output.

use std::io::{self, Write};
use std::sync::LazyLock;

use itertools::Itertools;

use crate::analysis::Known;
use crate::definition::{
    Accept, Definition, Field, Framing, JudgeFormat, Move, Part, State, Template,
};
use crate::oracle::{Case, Oracle, Solutions};
use crate::search::Context;
use crate::support::error::Result;
use crate::table::Distance;

/// The bytes allowed for an answer beyond its template: per case, and per byte of its moves.
const OUTPUT_PER_CASE: u64 = 64;
const OUTPUT_PER_MOVE_BYTE: u64 = 2;
/// How many zero-cost moves to allow for between two positive-cost moves.
const ZERO_COST_MOVES_IN_A_ROW: u64 = 256;

/// The placeholder for the case's number in the text that means "unsolvable".
pub(super) const NUMBER: &str = "{number}";

static DISTANCE: LazyLock<Template> = LazyLock::new(|| Template::of_answer("{distance}"));
static MOVES: LazyLock<Template> = LazyLock::new(|| Template::of_answer("{moves}"));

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
    /// A heuristic's value, which must be admissible: at most the distance.
    Bound,
    /// A heuristic's value, which must be 0 at a goal and fall by at most a move's cost along any move. Only
    /// [`Judge::verify`](crate::Judge::verify) can check that.
    Consistent,
}

impl Answer {
    /// Whether the answer is a heuristic's value.
    pub(crate) fn is_a_bound(self) -> bool {
        matches!(self, Self::Bound | Self::Consistent)
    }
}

/// A contest's format, with the answer that is asked for.
#[derive(Clone, Copy)]
pub(super) struct Format<'a> {
    pub(super) definition: &'a Definition,
    pub(super) answer: Answer,
    /// The template of the requested answer, and whether the template includes moves.
    pub(super) template: &'a Template,
    pub(super) has_moves: bool,
    /// The texts for a solution without moves, for an unsolvable case, and between two moves.
    pub(super) no_moves: &'a str,
    pub(super) unsolvable: &'a str,
    pub(super) between_moves: &'a str,
    /// A case beyond this distance is answered with a bound only.
    max_distance: Option<u32>,
    /// Whether a forward question needs its alphabetically first solution, not just any.
    pub(super) orders_forwards: bool,
    /// Whether the text for "unsolvable" is a whole answer, rather than the end of a numbered line.
    pub(super) is_unsolvable_alone: bool,
}

/// A case, with its number in the input, counted from 1.
#[derive(Clone, Copy)]
pub(super) struct Numbered<'a> {
    pub(super) case: &'a Case,
    pub(super) number: usize,
}

impl<'a> Format<'a> {
    pub(super) fn new(
        definition: &'a Definition,
        answer: Answer,
        max_distance: Option<u32>,
    ) -> Self {
        let own = &definition.judge_format;
        let template = match answer {
            Answer::Judge => &own.answer,
            Answer::Distance | Answer::Bound | Answer::Consistent => &DISTANCE,
            Answer::Moves => &MOVES,
        };
        let mut format = Self {
            definition,
            answer,
            template,
            has_moves: template.has(Field::Moves),
            no_moves: "",
            unsolvable: JudgeFormat::UNSOLVABLE,
            between_moves: own.between_moves_in_line(),
            max_distance,
            orders_forwards: own.accept == Accept::First || !own.is_built_in(),
            is_unsolvable_alone: !template.has(Field::Number) || own.unsolvable.contains(NUMBER),
        };
        if answer == Answer::Judge {
            format.no_moves = &own.no_moves;
            format.unsolvable = &own.unsolvable;
            format.between_moves = &own.between_moves;
        }
        format
    }

    /// Moves as the contest writes them, but on one line.
    pub(super) fn moves(&self, moves: &[Move]) -> String {
        self.joined(moves, self.definition.judge_format.between_moves_in_line())
    }

    fn joined(&self, moves: &[Move], between: &str) -> String {
        moves.iter().map(|&played| self.definition.move_name(played)).join(between)
    }

    /// Returns the text of an input that holds these cases.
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
        let framing = &self.definition.judge_format.framing;
        if *framing == Framing::Count {
            writeln!(out, "{}", cases.len())?;
        }
        let mut text = Vec::new();
        for (number, case) in (1..).zip(cases) {
            text.clear();
            self.write_case(Numbered { case, number }, &mut text);
            out.write_all(&text)?;
        }
        if let Framing::EndMark(mark) = framing {
            writeln!(out, "{mark}")?;
        }
        Ok(())
    }

    #[inline]
    fn write_case(&self, Numbered { case, number }: Numbered<'_>, out: &mut Vec<u8>) {
        let Some(template) = &self.definition.judge_format.case else {
            self.write_state(&case.start, out);
            if let Some(target) = &case.target {
                out.extend_from_slice(self.definition.between_states().as_bytes());
                self.write_state(target, out);
            }
            return out.push(b'\n');
        };
        for line in &template.lines {
            for part in line {
                match (part, &case.target) {
                    (Part::Text(text), _) => out.extend_from_slice(text.as_bytes()),
                    (Part::Field(Field::Number), _) => push_number(out, number),
                    (Part::Field(Field::Target), Some(target)) => self.write_state(target, out),
                    (Part::Field(_), _) => self.write_state(&case.start, out),
                }
            }
            out.push(b'\n');
        }
    }

    #[inline]
    fn write_state(&self, state: &State, out: &mut Vec<u8>) {
        let Definition { notation, judge_format: format, .. } = self.definition;
        if format.between_cells.is_none() && format.cells_per_line.is_none() {
            return self.definition.write(state.values(), out);
        }
        let between =
            format.between_cells.as_deref().unwrap_or(if notation.joined { "" } else { " " });
        let rows = state.values().chunks(format.cells_per_line.unwrap_or(usize::MAX));
        let mut rows = rows.map(|row| row.iter().map(|&value| notation.text(value)).join(between));
        out.extend_from_slice(rows.join("\n").as_bytes());
    }

    /// An upper bound on the bytes of any shortest answer to this case.
    #[inline]
    pub(super) fn output_for(&self, known: &Known) -> u64 {
        let text = self.template.text.len() + self.unsolvable.len() + self.no_moves.len();
        if !self.has_moves {
            return OUTPUT_PER_CASE + text as u64;
        }
        let mut moves = u64::from(known.distance.unwrap_or(0));
        if self.definition.costs.has_zero() {
            moves += (moves + 1) * ZERO_COST_MOVES_IN_A_ROW;
        }
        let move_bytes = self.definition.longest_move_name() + self.between_moves.len().max(1);
        OUTPUT_PER_CASE + text as u64 + moves * move_bytes as u64 * OUTPUT_PER_MOVE_BYTE
    }

    /// Appends the right answer.
    #[inline]
    pub(super) fn write_answer(
        &self,
        oracle: &dyn Oracle,
        Numbered { case, number }: Numbered<'_>,
        context: &Context,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        let solution = if self.has_moves { self.solution(oracle, case, context)? } else { None };
        // If a table holds distances mod 3, finding the distance costs as much as the solution did.
        let distance = match &solution {
            Some(moves) if self.definition.costs.are_unit() => {
                Distance::Exactly(moves.len() as u32)
            }
            _ => self.locate(oracle, case)?,
        };
        let Distance::Exactly(distance) = distance else {
            self.write_without_results(&self.distance_text(distance), number, out);
            return Ok(());
        };
        let moves = solution.as_deref().unwrap_or_default();
        for line in &self.template.lines {
            if self.between_moves.contains('\n')
                && moves.is_empty()
                && self.no_moves.is_empty()
                && *line == [Part::Field(Field::Moves)]
            {
                continue;
            }
            for part in line {
                match part {
                    Part::Text(text) => out.extend(text.bytes()),
                    Part::Field(Field::Distance) => push_number(out, distance),
                    Part::Field(Field::Moves) if moves.is_empty() => {
                        out.extend(self.no_moves.bytes())
                    }
                    Part::Field(Field::Moves) => {
                        out.extend(self.joined(moves, self.between_moves).bytes())
                    }
                    Part::Field(Field::Colour) => {
                        out.extend(self.final_colour(case, moves).bytes())
                    }
                    Part::Field(_) => push_number(out, number),
                }
            }
            out.push(b'\n');
        }
        Ok(())
    }

    /// Writes an answer that has `word` in place of a distance or moves. Unless the word is a whole
    /// answer, it ends the first line that has a result, and later lines with results are left out.
    fn write_without_results(&self, word: &str, number: usize, out: &mut Vec<u8>) {
        if self.is_unsolvable_alone {
            out.extend(word.replace(NUMBER, &number.to_string()).bytes());
            let lines = self.template.lines.iter().rev();
            let empty_lines = lines.take_while(|line| line.is_empty()).count();
            return out.extend(std::iter::repeat_n(b'\n', 1 + empty_lines));
        }
        let mut word = Some(word);
        for line in &self.template.lines {
            let has_result = line.iter().any(Part::is_result);
            if has_result && word.is_none() {
                continue;
            }
            for part in line.iter().take_while(|part| !part.is_result()) {
                match part {
                    Part::Text(text) => out.extend(text.bytes()),
                    Part::Field(_) => push_number(out, number),
                }
            }
            if has_result {
                out.extend(word.take().unwrap_or_default().bytes());
            }
            out.push(b'\n');
        }
    }

    /// Returns a shortest solution, or `None` if there is none within `max_distance`.
    fn solution(
        &self,
        oracle: &dyn Oracle,
        case: &Case,
        context: &Context,
    ) -> Result<Option<Vec<Move>>> {
        let must_be_first = self.orders_forwards && self.definition.is_forward();
        if !must_be_first && self.max_distance.is_none() {
            return oracle.solve(case);
        }
        match self.locate(oracle, case)? {
            Distance::Exactly(distance) if must_be_first => {
                Solutions { oracle, case, distance, context }.first_in_order().map(Some)
            }
            Distance::Exactly(_) => oracle.solve(case),
            _ => Ok(None),
        }
    }

    #[inline]
    pub(super) fn locate(&self, oracle: &dyn Oracle, case: &Case) -> Result<Distance> {
        Ok(oracle.locate(case)?.within(self.max_distance))
    }

    /// The text for a distance, for a bound on it, or for an unsolvable case.
    pub(super) fn distance_text(&self, distance: Distance) -> String {
        match distance {
            Distance::Exactly(distance) => distance.to_string(),
            Distance::Beyond(distance) if self.answer.is_a_bound() => (distance + 1).to_string(),
            Distance::Beyond(distance) => format!("more than {distance}"),
            Distance::Unsolvable | Distance::Unreached => self.unsolvable.to_owned(),
        }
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

#[inline]
fn push_number(out: &mut Vec<u8>, number: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}
