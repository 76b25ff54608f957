//! Reading states as people type them: a state may span lines, and a line may hold many states.

use std::collections::VecDeque;

use super::doubts::{Doubts, EmptyFields};
use super::numbered_lines::without_numbers;
use super::titles::{IF_A_TITLE, Vocabulary};
use crate::definition::{Definition, Framing, Notation, QuestionKind, State, Value};
use crate::oracle::Case;
use crate::support::error::Result;
use crate::support::lines::Lines;
use crate::support::phrases::{counted, grouped, quoted};
use crate::support::text::{ZERO_BYTE, in_ascii_form, tokens};

/// An error says what is wrong with the current line.
type LineResult = std::result::Result<(), String>;
/// An error holds the number of an earlier line, and what is wrong with that line.
type Checked = std::result::Result<(), (usize, String)>;

pub(super) struct CellReader<'a> {
    definition: &'a Definition,
    /// The number of the current line.
    line: usize,
    /// States that have been read and not handed out.
    states: VecDeque<State>,
    /// The cells of a state that is not whole yet, and the line on which it began.
    cells: Vec<Value>,
    began: usize,
    /// The text of line `began`, if the state continues past that line.
    first_line: String,
    states_read: u64,
    count: Count,
    /// The line number and error to report if the input turns out to have no count of cases.
    fault_without_count: Option<(usize, String)>,
    /// The empty fields on the line of a start whose target is still to come.
    fields_of_start: EmptyFields,
    /// The line of the mark that ends the input.
    end_mark: Option<usize>,
    /// Whether the first case has its number in front, so that the others may too.
    is_numbered: bool,
}

/// The count of cases that a format begins with. It may be missing, and may look like a state.
#[derive(Clone, Copy, PartialEq)]
enum Count {
    Unread,
    Absent,
    Given {
        cases: u64,
        line: usize,
    },
    /// The first token may be a state or the count. The number of states that follow decides.
    Perhaps {
        cases: u64,
        line: usize,
    },
}

impl<'a> CellReader<'a> {
    pub(super) fn new(definition: &'a Definition) -> Self {
        let has_count = definition.judge_format.framing == Framing::Count;
        Self {
            definition,
            line: 0,
            states: VecDeque::new(),
            cells: Vec::new(),
            began: 0,
            first_line: String::new(),
            states_read: 0,
            count: if has_count { Count::Unread } else { Count::Absent },
            fault_without_count: None,
            fields_of_start: EmptyFields::default(),
            end_mark: None,
            is_numbered: false,
        }
    }

    fn has_targets(&self) -> bool {
        matches!(self.definition.question_kind, QuestionKind::Pairs)
    }

    /// Whether a case has been read, and is known not to begin with a count.
    #[inline]
    pub(super) fn has_case(&self) -> bool {
        self.states.len() > usize::from(self.has_targets())
            && !matches!(self.count, Count::Perhaps { .. })
    }

    /// Reads the next case, or returns `None` at the end. `titles` collects title line numbers.
    #[inline]
    pub(super) fn next(
        &mut self,
        lines: &mut Lines<'_>,
        titles: &mut Vec<usize>,
    ) -> Result<Option<Case>> {
        while !self.has_case() {
            if !lines.advance()? {
                self.check_end().map_err(|(line, cause)| lines.error_at(line, cause))?;
                break;
            }
            self.line = lines.number;
            self.take_line(&lines.line, titles).map_err(|cause| lines.error(cause))?;
            self.check_fault_without_count()
                .map_err(|(line, cause)| lines.error_at(line, cause))?;
        }
        let Some(start) = self.states.pop_front() else { return Ok(None) };
        let target = if self.has_targets() { self.states.pop_front() } else { None };
        Ok(Some(Case { start, target }))
    }

    /// The fast path: adds buffered cases, up to `limit`, while each state is one run of joined labels
    /// and each case ends its line. Nearly all of a long input has this form, and none of it is copied.
    pub(super) fn take_plain_cases(
        &mut self,
        lines: &mut Lines<'_>,
        cases: &mut Vec<Case>,
        limit: usize,
    ) {
        if !self.states.is_empty() || !self.is_between_states() {
            return;
        }
        while cases.len() < limit {
            cases.push(Case {
                start: State::of([]),
                target: self.has_targets().then(|| State::of([])),
            });
            let case = cases.last_mut().expect("it was just added");
            let Some((count, bytes)) = self.read_plain_case(lines.ahead(), case) else {
                cases.pop();
                return;
            };
            lines.skip(count, bytes);
            self.states_read += 1 + u64::from(self.has_targets());
        }
    }

    /// Fills `case` from the start of `text`. Returns the numbers of lines and bytes consumed.
    #[inline]
    fn read_plain_case(&self, text: &[u8], case: &mut Case) -> Option<(usize, usize)> {
        let cells = self.notation().cells();
        let mut lines = text.iter().take_while(|&&byte| byte == b'\n').count();
        let mut end = lines;
        for state in std::iter::once(&mut case.start).chain(&mut case.target) {
            let (&after, labels) = text.get(end..=end + cells)?.split_last()?;
            self.notation().read_joined_into(labels, state)?;
            if !matches!(after, b'\n' | b' ') || !self.definition.is_plain_instance(state) {
                return None;
            }
            lines += usize::from(after == b'\n');
            end += cells + 1;
        }
        (text[end - 1] == b'\n').then_some((lines, end))
    }

    /// Whether nothing that has been read is in doubt or unfinished.
    #[inline]
    fn is_between_states(&self) -> bool {
        self.cells.is_empty()
            && self.end_mark.is_none()
            && matches!(self.count, Count::Absent | Count::Given { .. })
    }

    #[inline]
    fn take_line(&mut self, line: &str, titles: &mut Vec<usize>) -> LineResult {
        if line.is_empty() {
            self.settle_count_at_empty_line();
            return Ok(());
        }
        if self.is_between_states()
            && let Some(state) = self.notation().read_joined(line)
        {
            self.states.push_back(self.definition.instance(state)?);
            self.states_read += 1;
            self.began = self.line;
            self.fields_of_start = EmptyFields::default();
            return Ok(());
        }
        let data = self.doubts().uncommented(line)?;
        if self.is_between_states()
            && (self.is_numbered || self.states_read == 0)
            && let Some(cells) = without_numbers(self.definition, data, self.is_numbered)?
        {
            self.is_numbered = true;
            return self.read_line(&cells, titles);
        }
        self.read_line(data, titles).map_err(|cause| self.better_cause(cause, data))
    }

    /// Decides whether the first token was a count. An empty line follows each case, so two lines
    /// before the first empty line are a case, and three are a count and a case.
    fn settle_count_at_empty_line(&mut self) {
        let Count::Perhaps { cases, line } = self.count else { return };
        match (self.line - line, self.states_read) {
            (2, 2) => self.count = Count::Absent,
            (3, 3) => self.confirm_count(cases, line),
            _ => {}
        }
    }

    fn notation(&self) -> &'a Notation {
        &self.definition.notation
    }

    fn doubts(&self) -> Doubts<'a> {
        Doubts(self.definition)
    }

    /// Improves the error `cause` for a line that looks like a list of moves or a title.
    fn better_cause(&self, cause: String, line: &str) -> String {
        if let Some(cause) = self.doubts().as_moves(line) {
            return cause;
        }
        let has_words = tokens(line)
            .next()
            .is_some_and(|first| self.notation().read_token(first, &mut Vec::new()).is_err());
        if self.states_read == 0 && has_words && self.doubts().is_shaped_like_a_case(line) {
            return format!("{cause}. The line is as long as a case; {IF_A_TITLE}");
        }
        cause
    }

    fn read_line(&mut self, line: &str, titles: &mut Vec<usize>) -> LineResult {
        if line.contains('\0') {
            return Err(ZERO_BYTE.to_owned());
        }
        let cells_before = self.cells.len();
        let continues_a_state = cells_before > 0;
        let began = self.began;
        let states_before = self.states_read;
        let is_above_all_data = states_before == 0
            && !continues_a_state
            && matches!(self.count, Count::Unread | Count::Absent);
        if is_above_all_data && self.doubts().is_title(line) {
            titles.push(self.line);
            return Ok(());
        }
        for token in tokens(line) {
            self.read_token(token, line)?;
        }

        // If a state could end in the middle of a line, a short one would borrow from the next.
        let ended = (self.states_read - states_before) as usize;
        let size = self.notation().cells();
        let has_rest = !self.cells.is_empty();
        if continues_a_state && (ended > 1 || ended == 1 && has_rest) {
            return Err(format!(
                "the state that starts on line {began} does not end with this line: is it short? \
                 It needs {size} cells"
            ));
        }
        if ended > 0 && has_rest {
            return Err(format!(
                "found {}, but a state has {size}",
                counted(ended * size + self.cells.len(), "cell")
            ));
        }

        if (has_rest || continues_a_state) && ended * size + self.cells.len() > cells_before {
            self.doubts().check_part(line, cells_before..ended * size + self.cells.len())?;
        }
        if has_rest && !continues_a_state {
            line.clone_into(&mut self.first_line);
        }
        if self.definition.question_kind == QuestionKind::Pairs && ended > 0 {
            self.check_pairing(line, ended)?;
        }
        if let Count::Perhaps { cases, line } = self.count {
            let is_first_case = states_before == 1 && ended == 2 && !continues_a_state;
            if is_first_case {
                self.confirm_count(cases, line);
            } else if self.states_read > states_with_count(cases) {
                self.count = Count::Absent;
            }
        }
        Ok(())
    }

    /// Refuses a line that completes `ended` states, if a missing state would shift the pairs.
    fn check_pairing(&mut self, line: &str, ended: usize) -> LineResult {
        let leaves_a_start = self.states_read % 2 == 1;
        let cause = if ended > 1 && (ended % 2 == 1 || leaves_a_start) {
            format!(
                "the {} of this line are not whole cases: a start or a target is missing here, or \
                 on the line before",
                counted(ended, "state")
            )
        } else if ended == 1 && self.lacks_a_field(line, leaves_a_start) {
            "a case is two states, and this row has one beside an empty field".to_owned()
        } else {
            return Ok(());
        };
        if !matches!(self.count, Count::Perhaps { .. }) {
            return Err(cause);
        }
        self.fault_without_count.get_or_insert((self.line, cause));
        Ok(())
    }

    /// Whether a line with one state is a spreadsheet row that lacks its start, or the second
    /// consecutive row that lacks its target.
    fn lacks_a_field(&mut self, line: &str, is_a_start: bool) -> bool {
        let fields = EmptyFields::of(line);
        if is_a_start {
            self.fields_of_start = fields;
            return fields.first;
        }
        self.fields_of_start.last && fields.last
    }

    fn check_fault_without_count(&mut self) -> Checked {
        match self.fault_without_count.take_if(|_| self.count == Count::Absent) {
            Some((line, cause)) => Err((line, cause)),
            None => Ok(()),
        }
    }

    fn read_token(&mut self, token: &str, line: &str) -> LineResult {
        if let Framing::EndMark(mark) = &self.definition.judge_format.framing {
            if let Some(end) = self.end_mark {
                return Err(format!(
                    "the `{mark}` on line {end} ends the input, but {} follows it",
                    quoted(token)
                ));
            }
            if token == mark && self.cells.is_empty() && self.notation().value(0, token).is_none() {
                self.end_mark = Some(self.line);
                return Ok(());
            }
        }
        if self.count == Count::Unread {
            self.count = self.count_from(token, line);
            if matches!(self.count, Count::Given { .. }) {
                return Ok(());
            }
        }
        self.read_cells(token)
    }

    /// What the input's first token says of the count.
    fn count_from(&self, token: &str, line: &str) -> Count {
        let Ok(cases) = in_ascii_form(token).parse::<u64>() else { return Count::Absent };
        // A state that is mistyped, or written with spaces, is not followed by whole cases.
        let is_state = |token: &str| self.notation().parse(token).is_ok();
        let leads_cases = tokens(line).skip(1).all(is_state) && tokens(line).count() % 2 == 1;
        let line = self.line;
        if !leads_cases {
            Count::Absent
        } else if is_state(token) {
            Count::Perhaps { cases, line }
        } else {
            Count::Given { cases, line }
        }
    }

    /// Takes what was read as the first state to be the count of cases instead.
    fn confirm_count(&mut self, cases: u64, line: usize) {
        self.states.pop_front();
        self.states_read -= 1;
        self.count = Count::Given { cases, line };
    }

    fn read_cells(&mut self, token: &str) -> LineResult {
        let notation = self.notation();
        let size = notation.cells();
        let known = self.cells.len();
        if known == 0 {
            self.began = self.line;
        }
        notation.read_token(token, &mut self.cells)?;
        self.doubts().check_token(token, known..self.cells.len())?;
        if self.cells.len() >= size {
            for cells in self.cells.chunks_exact(size) {
                self.states.push_back(self.definition.instance(State::from_values(cells))?);
                self.states_read += 1;
            }
            self.cells.drain(..self.cells.len() / size * size);
        }
        Ok(())
    }

    /// Refuses an input that ends within a case, or whose count of cases is wrong.
    fn check_end(&mut self) -> Checked {
        let began = self.began;
        if !self.cells.is_empty() {
            if let Some(cause) = self.doubts().as_moves(&self.first_line) {
                return Err((began, cause));
            }
            let found = counted(self.cells.len(), "cell");
            let size = self.notation().cells();
            let cause = format!("is short: it has {found}, and needs {size}");
            return Err((began, format!("the state that starts on line {began} {cause}")));
        }
        if let Count::Perhaps { cases, line } = self.count {
            self.count = Count::Absent;
            if self.states_read == states_with_count(cases) {
                self.confirm_count(cases, line);
            }
        }
        self.check_fault_without_count()?;
        if self.definition.question_kind == QuestionKind::Pairs && self.states_read % 2 == 1 {
            return Err((
                began,
                format!("the start on line {began} has no target: a case is two states"),
            ));
        }
        if let Count::Given { cases, line } = self.count
            && cases != self.states_read / 2
        {
            return Err((line, wrong_count(line, cases, self.states_read / 2)));
        }
        Ok(())
    }
}

/// How many states an input of `cases` pairs seems to have if its count is read as a state.
fn states_with_count(cases: u64) -> u64 {
    cases.saturating_mul(2).saturating_add(1)
}

pub(super) fn wrong_count(line: usize, count: u64, found: u64) -> String {
    let found = counted(found, "case");
    format!("the count on line {line} is {}, but the input has {found}", grouped(count))
}
