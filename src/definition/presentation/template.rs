//! The lines of a case or of an answer: text, with fields such as `{distance}` in it.

use crate::support::phrases::unknown;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Field {
    /// The case's state, or its start if it also has a target.
    Start,
    Target,
    /// The case's number in its input, from 1.
    Number,
    Distance,
    Moves,
    /// The colour that the moves bring into the goal's cells.
    Colour,
}

impl Field {
    pub(crate) const OF_CASES: &[(&str, Self)] = &[
        ("state", Self::Start),
        ("start", Self::Start),
        ("target", Self::Target),
        ("number", Self::Number),
    ];
    pub(crate) const OF_ANSWERS: &[(&str, Self)] = &[
        ("distance", Self::Distance),
        ("moves", Self::Moves),
        ("colour", Self::Colour),
        ("color", Self::Colour),
        ("number", Self::Number),
    ];

    /// Whether the field is part of a solution, so that an unsolvable case lacks it.
    pub(crate) fn is_result(self) -> bool {
        matches!(self, Self::Distance | Self::Moves | Self::Colour)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Text(String),
    Field(Field),
}

impl Part {
    pub(crate) fn field(&self) -> Option<Field> {
        match self {
            Self::Field(field) => Some(*field),
            Self::Text(_) => None,
        }
    }

    pub(crate) fn is_result(&self) -> bool {
        self.field().is_some_and(Field::is_result)
    }

    pub(crate) fn is_blank(&self) -> bool {
        matches!(self, Self::Text(text) if text.trim().is_empty())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Template {
    /// The template as a file writes it.
    pub(crate) text: String,
    /// The parts of each line, without its line break. No two `Text` parts are adjacent.
    pub(crate) lines: Vec<Vec<Part>>,
}

impl Template {
    /// Parses a template that may use these `fields`. `{{` and `}}` stand for braces.
    pub(crate) fn parse(text: &str, fields: &[(&str, Field)]) -> Result<Self, String> {
        let lines = text.lines().map(|line| parts_of(line, fields)).collect::<Result<_, _>>()?;
        Ok(Self { text: text.to_owned(), lines })
    }

    /// The template of an answer that is one field on a line.
    pub(crate) fn of_answer(text: &str) -> Self {
        Self::parse(text, Field::OF_ANSWERS).expect("it is a field of answers")
    }

    /// The fields, in the order in which they appear.
    pub(crate) fn fields(&self) -> impl Iterator<Item = Field> + '_ {
        self.lines.iter().flatten().filter_map(Part::field)
    }

    pub(crate) fn has(&self, field: Field) -> bool {
        self.fields().any(|own| own == field)
    }

    /// The lines that are not blank, without blank parts at their ends. Only these lines are read.
    pub(crate) fn filled_lines(&self) -> Vec<&[Part]> {
        let mut filled = Vec::new();
        for line in &self.lines {
            let first = line.iter().position(|part| !part.is_blank());
            let last = line.iter().rposition(|part| !part.is_blank());
            filled.extend(first.zip(last).map(|(first, last)| &line[first..=last]));
        }
        filled
    }
}

fn parts_of(mut line: &str, fields: &[(&str, Field)]) -> Result<Vec<Part>, String> {
    let mut parts = Vec::new();
    let mut text = String::new();
    while let Some(place) = line.find(['{', '}']) {
        text += &line[..place];
        let (brace, rest) = line[place..].split_at(1);
        if let Some(after) = rest.strip_prefix(brace) {
            text += brace;
            line = after;
            continue;
        }
        let (Some((name, after)), "{") = (rest.split_once('}'), brace) else {
            return Err(format!("a lone `{brace}`; write `{brace}{brace}` for the sign itself"));
        };
        let found = fields.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
        let Some(&(_, field)) = found else {
            return Err(unknown("field", name, fields.iter().map(|(known, _)| known)));
        };
        if !text.is_empty() {
            parts.push(Part::Text(std::mem::take(&mut text)));
        }
        parts.push(Part::Field(field));
        line = after;
    }
    text += line;
    if !text.is_empty() {
        parts.push(Part::Text(text));
    }
    Ok(parts)
}
