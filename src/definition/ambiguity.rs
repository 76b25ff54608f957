//! Detects judge formats whose cases or answers could be read in two ways.

use itertools::Itertools;

use super::presentation::{Field, Framing, Part};
use super::puzzle::Definition;
use crate::support::phrases::quoted;
use crate::support::text::{is_separator, tokens};

type Checked = Result<(), String>;

impl Definition {
    /// Splits the moves of an answer into names, at blanks, commas and the format's own separator.
    /// If every move is one letter, the names need no separator.
    pub(crate) fn names_in_answer<'t>(&'t self, text: &'t str) -> impl Iterator<Item = &'t str> {
        let has_letters = self.has_letter_moves();
        let sign = Some(self.judge_format.between_moves.trim()).filter(|sign| !sign.is_empty());
        let words = text.split(sign.unwrap_or(" ")).flat_map(|part| part.split(is_blank_or_comma));
        words.filter(|word| !word.is_empty()).flat_map(move |word| {
            let is_run = has_letters && self.find_move(word).is_none();
            word.split_inclusive(move |_| is_run)
        })
    }

    /// Whether `text` is a non-empty list of move names, legal or not.
    pub(crate) fn reads_as_moves(&self, text: &str) -> bool {
        !text.is_empty() && self.names_in_answer(text).all(|name| self.find_move(name).is_some())
    }

    /// Refuses an ambiguous judge format, and says what is ambiguous.
    pub(super) fn check_has_one_reading(&self) -> Checked {
        self.check_cases()?;
        let lines = self.judge_format.answer.filled_lines();
        lines.iter().try_for_each(|line| check_fields_are_apart(line))?;
        if self.judge_format.answer.has(Field::Moves) {
            self.check_moves()?;
            self.check_line_of_moves(&lines)?;
        }
        self.check_unsolvable()
    }

    fn move_names(&self) -> impl Iterator<Item = &str> {
        self.moves().map(|played| self.move_name(played))
    }

    fn is_colour(&self, text: &str) -> bool {
        self.notation.value(0, text).is_some()
    }

    fn check_cases(&self) -> Checked {
        let Self { judge_format: format, notation, .. } = self;
        if format.between_cells.as_deref() == Some("") && !notation.can_be_joined() {
            return Err("labels of several characters need something between cells".to_owned());
        }
        let is_state = |part: &Part| matches!(part.field(), Some(Field::Start | Field::Target));
        for pair in format.case.iter().flat_map(|case| &case.lines).flat_map(|line| line.windows(2))
        {
            let is_apart = match pair {
                [Part::Text(text), state] if is_state(state) => text.ends_with(is_separator),
                [state, Part::Text(text)] if is_state(state) => text.starts_with(is_separator),
                _ => !pair.iter().any(is_state),
            };
            if !is_apart {
                return Err("in `case`, a state needs a blank or a comma beside it".to_owned());
            }
        }
        // A built-in format is exempt: it reads its end mark as a label if the
        // puzzle has that label.
        if let Framing::EndMark(mark) = &format.framing
            && !format.is_built_in()
            && self.could_begin_a_case(mark)
        {
            return Err(format!("the end mark {} could also begin a case", quoted(mark)));
        }
        Ok(())
    }

    fn could_begin_a_case(&self, word: &str) -> bool {
        let Self { judge_format: format, notation, .. } = self;
        let first =
            format.case.as_ref().and_then(|case| case.filled_lines().first().map(|line| &line[0]));
        match first {
            Some(Part::Text(text)) if tokens(text).next().is_some() => {
                tokens(text).next().is_some_and(|own| own.eq_ignore_ascii_case(word))
            }
            Some(Part::Field(Field::Number)) => word.parse::<u64>().is_ok_and(|number| number > 0),
            _ => {
                let is_label = |text: &str| {
                    notation.values_of(0).any(|own| notation.text(own).eq_ignore_ascii_case(text))
                };
                let is_joined =
                    format.between_cells.as_ref().map_or(notation.joined, String::is_empty);
                let width = format.cells_per_line.unwrap_or(usize::MAX).min(notation.cells());
                if is_joined {
                    word.chars().count() == width && word.split_inclusive(|_| true).all(is_label)
                } else {
                    is_label(word)
                }
            }
        }
    }

    fn check_moves(&self) -> Checked {
        let format = &self.judge_format;
        if format.between_moves.is_empty() && !self.has_letter_moves() {
            let cause = "`between_moves` can be empty only if every move is one letter, including \
                         inverses such as `A'`";
            return Err(cause.to_owned());
        }
        let sign = format.between_moves.trim();
        if !sign.is_empty()
            && let Some(name) = self.move_names().find(|name| name.contains(sign))
        {
            return Err(format!("the move {} has what stands between moves", quoted(name)));
        }
        if self.reads_as_moves(&format.no_moves) {
            return Err(format!("{} could also be moves", quoted(&format.no_moves)));
        }
        if format.answer.has(Field::Colour)
            && let Some(name) = self.move_names().find(|name| self.is_colour(name))
        {
            return Err(format!("{} is both a move and a colour", quoted(name)));
        }
        Ok(())
    }

    /// Refuses a format in which a reader cannot tell how many lines the moves of an answer take.
    fn check_line_of_moves(&self, lines: &[&[Part]]) -> Checked {
        let format = &self.judge_format;
        let place = lines.iter().position(|line| **line == [Part::Field(Field::Moves)]);
        let earlier = lines[..place.unwrap_or(0)].concat();
        let follows_distance = earlier.contains(&Part::Field(Field::Distance));
        if format.has_a_line_for_each_move() && !(follows_distance && self.costs.are_unit()) {
            return Err(
                "moves on a line each need their number, {distance}, on a line above".into()
            );
        }
        let may_be_empty =
            format.no_moves.is_empty() && (!follows_distance || self.costs.has_zero());
        let Some(place) = place else { return Ok(()) };
        if !may_be_empty || lines.len() == 1 {
            return Ok(());
        }
        let next = lines[(place + 1) % lines.len()];
        let looks_like_moves = match &next[0] {
            Part::Text(text) => {
                text.split_whitespace().next().is_none_or(|word| self.reads_as_moves(word))
            }
            Part::Field(Field::Colour) => false,
            Part::Field(_) => self.move_names().any(|name| name.parse::<u64>().is_ok()),
        };
        if looks_like_moves {
            return Err(
                "the line after an empty {moves} could be moves; give `no_moves`".to_owned()
            );
        }
        Ok(())
    }

    fn check_unsolvable(&self) -> Checked {
        let format = &self.judge_format;
        let word = &format.unsolvable;
        // A built-in format's word for "unsolvable" is known never to be a solution.
        if format.is_built_in() {
            return Ok(());
        }
        let other = match format.answer.fields().find(|field| field.is_result()) {
            _ if word.is_empty() => "an empty line",
            Some(Field::Distance) if word.starts_with(|c: char| c.is_ascii_digit()) => "a distance",
            Some(Field::Colour) if self.is_colour(word) => "a colour",
            Some(Field::Moves) if word.eq_ignore_ascii_case(&format.no_moves) => "`no_moves`",
            _ if format.answer.has(Field::Moves) && self.reads_as_moves(word) => "moves",
            _ => return Ok(()),
        };
        Err(format!("`unsolvable` is {}, which could also be {other}", quoted(word)))
    }
}

fn is_blank_or_comma(c: char) -> bool {
    c.is_whitespace() || c == ','
}

/// Refuses a line of an answer in which the end of a field cannot be seen.
fn check_fields_are_apart(line: &[Part]) -> Checked {
    for (part, next) in line.iter().tuple_windows() {
        let runs_on = match (part, next) {
            (Part::Field(_), Part::Field(_)) => true,
            (Part::Field(Field::Moves), _) => false,
            (Part::Field(_), Part::Text(text)) => {
                text.starts_with(|c: char| c.is_ascii_alphanumeric())
            }
            (Part::Text(_), _) => false,
        };
        if runs_on {
            return Err("in `answer`, a field runs into what follows it".to_owned());
        }
    }
    let mut from_moves = line.iter().filter_map(Part::field).skip_while(|&own| own != Field::Moves);
    if from_moves.nth(1).is_some() {
        return Err("in `answer`, {moves} must be the last field of its line".to_owned());
    }
    Ok(())
}
