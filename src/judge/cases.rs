//! A judge's input: reading it as people type it, and writing it as judges do.

use std::collections::VecDeque;

use crate::analysis::Case;
use crate::definition::{Definition, Judge, Problem, State, Value};
use crate::support::error::{Error, Result};
use crate::support::phrases::{counted, grouped, quoted};
use crate::support::text::{Lines, error_at, narrowed, uncommented, words};

pub(crate) fn write_input<'a>(
    definition: &Definition,
    cases: impl ExactSizeIterator<Item = &'a Case>,
    out: &mut String,
) {
    if definition.judge == Judge::Lock {
        out.push_str(&format!("{}\n", cases.len()));
    }
    for case in cases {
        case.write(definition, out);
        out.push('\n');
    }
    if definition.judge == Judge::RotationGame {
        out.push_str("0\n");
    }
}

/// Reads cases as a stream. A state may take many lines, and a line may hold many states.
pub(crate) struct CaseReader<'a> {
    definition: &'a Definition,
    lines: Lines<'a>,
    /// States that have been read and not handed out.
    states: VecDeque<State>,
    /// The cells of a state that is not whole yet, and the line on which it began.
    cells: Vec<Value>,
    began: usize,
    states_read: u64,
    count: Count,
    /// The line of the `0` that ends the input.
    ended: Option<usize>,
    /// The lines at the top that were taken for a title.
    pub(crate) titles: Vec<usize>,
}

/// The lock's count of cases, which may be missing, and may look like a code.
#[derive(Clone, Copy, PartialEq)]
enum Count {
    Unread,
    Absent,
    /// Its value and line.
    Given(u64, usize),
    /// The first state is this count instead, if an odd number of states shows that.
    Perhaps(u64, usize),
}

impl<'a> CaseReader<'a> {
    pub(crate) fn new(definition: &'a Definition, lines: Lines<'a>) -> Self {
        let count = if definition.judge == Judge::Lock { Count::Unread } else { Count::Absent };
        Self {
            definition,
            lines,
            states: VecDeque::new(),
            cells: Vec::new(),
            began: 0,
            states_read: 0,
            count,
            ended: None,
            titles: Vec::new(),
        }
    }

    /// The next `limit` cases, or fewer at the end.
    pub(crate) fn read(&mut self, limit: usize) -> Result<Vec<Case>> {
        let pairs = self.definition.problem == Problem::Pairs;
        let wanted = limit.saturating_mul(1 + usize::from(pairs));
        while self.states.len() <= wanted || matches!(self.count, Count::Perhaps(..)) {
            if !self.lines.advance()? {
                self.end()?;
                break;
            }
            let line = std::mem::take(&mut self.lines.line);
            let read = self.line(uncommented(&line));
            self.lines.line = line;
            read.map_err(|cause| self.lines.error(cause))?;
        }
        let next = || {
            Some(Case {
                start: self.states.pop_front()?,
                target: if pairs { self.states.pop_front() } else { None },
            })
        };
        Ok(std::iter::from_fn(next).take(limit).collect())
    }

    fn line(&mut self, line: &str) -> std::result::Result<(), String> {
        let (notation, number) = (&self.definition.notation, self.lines.number);
        let (carried, began, before) = (!self.cells.is_empty(), self.began, self.states_read);
        if before == 0 && !carried && self.is_title(line) {
            self.titles.push(number);
            return Ok(());
        }
        for word in words(line) {
            if let Some(end) = self.ended {
                return Err(format!(
                    "the `0` on line {end} ends the input, but {} follows it",
                    quoted(word)
                ));
            } else if self.definition.judge == Judge::RotationGame
                && word == "0"
                && self.cells.is_empty()
                && notation.value(0, word).is_none()
            {
                self.ended = Some(number);
            } else if self.count != Count::Unread || !self.take_count(word, line) {
                self.word(word)?;
            }
        }
        // If a state could end in the middle of a line, a short one would borrow from the next.
        let (whole, size) = ((self.states_read - before) as usize, notation.cells());
        if carried && (whole > 1 || whole == 1 && !self.cells.is_empty()) {
            return Err(format!(
                "the state that starts on line {began} does not end with this line: is it short? \
                 It needs {size} cells"
            ));
        } else if whole > 0 && !self.cells.is_empty() {
            return Err(format!(
                "found {}, but a state has {size}",
                counted(whole * size + self.cells.len(), "cell")
            ));
        }
        if let Count::Perhaps(count, line) = self.count {
            if before == 1 && self.states_read == 3 && !carried {
                // One word, and then a line of two.
                self.confirm(count, line);
            } else if self.states_read > count.saturating_mul(2).saturating_add(1) {
                self.count = Count::Absent;
            }
        }
        Ok(())
    }

    /// Whether a line above all data is prose: it starts with a word that no state could.
    fn is_title(&self, line: &str) -> bool {
        let notation = &self.definition.notation;
        let is_prose = |word: &str| {
            let is_label = |c: char| notation.value(0, c.encode_utf8(&mut [0; 4])).is_some();
            let strange = word.chars().filter(|&c| c.is_alphabetic() && !is_label(c)).count();
            strange >= 2 && 2 * strange >= word.chars().count() && notation.value(0, word).is_none()
        };
        let data = || {
            words(line).chain([line]).any(|text| notation.parse(text).is_ok())
                || words(line).filter(|word| notation.value(0, word).is_some()).count() * 2
                    > words(line).count()
        };
        matches!(self.count, Count::Unread | Count::Absent)
            && words(line).next().is_some_and(is_prose)
            && !data()
    }

    /// Looks at the input's first word, and returns whether it is surely the count.
    fn take_count(&mut self, word: &str, line: &str) -> bool {
        let notation = &self.definition.notation;
        let (digits, number) = (word.chars().map(narrowed).collect::<String>(), self.lines.number);
        let is_state = notation.parse(word).is_ok();
        // A code that is mistyped, or written with spaces, is not a count.
        let rest = line.split_once(word).map_or("", |(_, rest)| rest);
        let leads = || {
            words(rest).all(|word| notation.parse(word).is_ok())
                && words(rest).count().is_multiple_of(2)
        };
        self.count = match digits.parse::<u64>() {
            Ok(count) if !is_state && leads() => Count::Given(count, number),
            Ok(count) if is_state && leads() => Count::Perhaps(count, number),
            _ => Count::Absent,
        };
        matches!(self.count, Count::Given(..))
    }

    fn confirm(&mut self, count: u64, line: usize) {
        self.states.pop_front();
        self.states_read -= 1;
        self.count = Count::Given(count, line);
    }

    fn word(&mut self, word: &str) -> std::result::Result<(), String> {
        let (notation, size) = (&self.definition.notation, self.definition.notation.cells());
        if self.cells.is_empty() {
            self.began = self.lines.number;
        }
        let known = self.cells.len();
        notation.read_word(word, &mut self.cells)?;
        let length = self.cells.len() - known;
        if self.definition.judge == Judge::Lock
            && notation.joined
            && length > 1
            && (known > 0 || !length.is_multiple_of(size))
        {
            return Err(format!(
                "the code {} has {length} digits, but the lock has {}",
                quoted(word),
                counted(size, "wheel")
            ));
        }
        if self.cells.len() >= size {
            for cells in self.cells.chunks_exact(size) {
                let state = State::from(cells);
                self.definition.check_pieces(&state)?;
                self.states.push_back(state);
                self.states_read += 1;
            }
            self.cells.drain(..self.cells.len() / size * size);
        }
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        let fail = |reader: &Self, line: usize, cause: String| -> Result<()> {
            Err::<(), Error>(error_at(&reader.lines.name, line, "", cause))
        };
        if !self.cells.is_empty() {
            let (found, size) =
                (counted(self.cells.len(), "cell"), self.definition.notation.cells());
            return fail(
                self,
                self.began,
                format!(
                    "the state that starts on line {} is short: it has {found}, and needs {size}",
                    self.began
                ),
            );
        }
        match self.count {
            Count::Perhaps(count, line)
                if self.states_read == count.saturating_mul(2).saturating_add(1) =>
            {
                self.confirm(count, line)
            }
            Count::Perhaps(..) => self.count = Count::Absent,
            _ => {}
        }
        match (self.count, self.titles.first()) {
            _ if self.definition.problem == Problem::Pairs && self.states_read % 2 == 1 => fail(
                self,
                self.began,
                format!("the start on line {} has no target: a case is two states", self.began),
            ),
            (Count::Given(count, line), _) if count != self.states_read / 2 => fail(
                self,
                line,
                format!(
                    "the count on line {line} is {}, but the input has {}",
                    grouped(count),
                    counted(self.states_read / 2, "case")
                ),
            ),
            (Count::Unread | Count::Absent, Some(&line)) if self.states_read == 0 => {
                fail(self, line, format!("found no state: line {line} is only text"))
            }
            _ => Ok(()),
        }
    }
}
