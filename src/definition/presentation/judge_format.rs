//! The input and output of a contest problem, as data. `judge/` reads and writes by it.

use std::path::{Component, Path};

use itertools::Itertools;

use super::template::{Field, Part, Template};
use crate::support::phrases::{counted, excerpt, quoted};

/// What surrounds the cases of an input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Framing {
    /// Nothing surrounds the cases, which run to the end of the input.
    Bare,
    /// The input is a single case.
    One,
    /// The number of cases comes first.
    Count,
    /// This token follows the last case.
    EndMark(String),
}

/// Which of a case's solutions are right answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Accept {
    /// Any moves that solve it
    Any,
    /// Any shortest solution
    Shortest,
    /// The shortest solution that comes first alphabetically
    First,
}

impl Accept {
    /// Each variant with its name in a file.
    pub(crate) const ALL: &[(&str, Self)] =
        &[("any", Self::Any), ("shortest", Self::Shortest), ("first", Self::First)];
}

/// Where a format is written down.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The format is built in, under this name.
    BuiltIn(&'static str),
    /// The format is in a user's file, from this line on.
    File { name: String, line: usize },
}

/// The files that a solver may use in place of its standard streams.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct NamedFiles {
    pub(crate) input: Option<String>,
    pub(crate) output: Option<String>,
}

impl NamedFiles {
    /// Refuses a name that could lead out of the solver's folder.
    pub(crate) fn check(&self) -> Result<(), String> {
        for name in self.input.iter().chain(&self.output) {
            let is_one_name = matches!(
                Path::new(name).components().exactly_one(),
                Ok(Component::Normal(own)) if own == name.as_str()
            );
            // Refuse the folder and drive separators of every system, not only of this one.
            if !is_one_name || name.contains(['/', '\\', ':']) || name.contains(char::is_control) {
                return Err(format!(
                    "{} must be a file's name alone, with no folder",
                    quoted(name)
                ));
            }
        }
        match (&self.input, &self.output) {
            (Some(input), Some(output)) if input.eq_ignore_ascii_case(output) => {
                Err("the input and the output cannot be one file".to_owned())
            }
            _ => Ok(()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct JudgeFormat {
    pub(crate) origin: Origin,
    /// The description that `info` prints, if the format gives one.
    pub(crate) about: Option<String>,
    pub(crate) framing: Framing,
    /// The most cases of an input, if the problem's statement limits them.
    pub(crate) max_cases: Option<usize>,
    /// The template of a case. `None` means one line that has the case as reports write it.
    pub(crate) case: Option<Template>,
    /// The text between two cells, and the cells per line. `None` keeps a state's usual form.
    pub(crate) between_cells: Option<String>,
    pub(crate) cells_per_line: Option<usize>,
    pub(crate) answer: Template,
    pub(crate) between_moves: String,
    /// The text that stands for a solution without moves.
    pub(crate) no_moves: String,
    /// The text that replaces an answer's results if the case has no solution.
    pub(crate) unsolvable: String,
    pub(crate) accept: Accept,
    pub(crate) files: NamedFiles,
    pub(crate) changes: Changes,
}

/// The changes that a format makes to the puzzle that it is used with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Changes {
    /// Whether the moves of an answer lead from the goal to the case.
    pub(crate) leads_from_goal: bool,
    /// The puzzle's labels, each with the contest's name for it. `names` does the same for moves.
    pub(crate) labels: Vec<(String, String)>,
    pub(crate) names: Vec<(String, String)>,
}

/// The default format has one instance a line, answered by its moves. It also supplies every key
/// that a file leaves out.
impl Default for JudgeFormat {
    fn default() -> Self {
        Self {
            origin: Origin::BuiltIn(Self::DEFAULT),
            about: None,
            framing: Framing::Bare,
            max_cases: None,
            case: None,
            between_cells: None,
            cells_per_line: None,
            answer: Template::of_answer("{moves}"),
            between_moves: " ".to_owned(),
            no_moves: String::new(),
            unsolvable: Self::UNSOLVABLE.to_owned(),
            accept: Accept::Shortest,
            files: NamedFiles::default(),
            changes: Changes::default(),
        }
    }
}

impl JudgeFormat {
    pub(crate) const DEFAULT: &str = "lines";
    pub(crate) const UNSOLVABLE: &str = "unsolvable";

    /// The most cases that an input of any format may have.
    pub(crate) const MAX_CASES: usize = 5_000_000;

    /// The most cases that a solver is given in one input.
    pub(crate) fn most_cases(&self) -> usize {
        if self.framing == Framing::One { 1 } else { self.max_cases.unwrap_or(Self::MAX_CASES) }
    }

    pub(crate) fn is_built_in(&self) -> bool {
        matches!(self.origin, Origin::BuiltIn(_))
    }

    /// Whether a case is written as a start and a target.
    pub(crate) fn has_targets(&self) -> bool {
        self.case.as_ref().is_some_and(|case| case.has(Field::Target))
    }

    /// Whether an input has only states, so that people may spread them over lines as they like.
    pub(crate) fn has_plain_cases(&self) -> bool {
        let parts = self.case.iter().flat_map(|case| case.lines.iter().flatten());
        let fields = parts.filter(|part| !part.is_blank()).map(Part::field).collect_vec();
        let are_states = matches!(
            fields[..],
            [] | [Some(Field::Start)] | [Some(Field::Start), Some(Field::Target)]
        );
        matches!(self.framing, Framing::Bare | Framing::One)
            && are_states
            && self.between_cells.is_none()
            && self.cells_per_line.is_none()
    }

    /// Whether the format's first case opens with a `#`, and `line` has the same opening.
    pub(crate) fn is_marked_case(&self, line: &str) -> bool {
        let Some(case) = &self.case else { return false };
        let Some(&first_line) = case.filled_lines().first() else { return false };
        let before_the_state = first_line.iter().map_while(|part| match part {
            Part::Text(text) => Some(text.as_str()),
            Part::Field(Field::Number) => Some("1"),
            Part::Field(_) => None,
        });
        let bare = |text: &str| text.split_whitespace().collect::<String>().to_lowercase();
        let opening = bare(&before_the_state.collect::<String>());
        opening.starts_with('#') && bare(line).starts_with(&opening)
    }

    pub(crate) fn has_a_line_for_each_move(&self) -> bool {
        self.between_moves.contains('\n')
    }

    /// The separator for moves that must stay on one line.
    pub(crate) fn between_moves_in_line(&self) -> &str {
        if self.has_a_line_for_each_move() { " " } else { &self.between_moves }
    }

    /// One line that says what is read and what is printed.
    pub(crate) fn description(&self) -> String {
        if let Some(about) = &self.about {
            return excerpt(about, 400);
        }
        let in_one_line = |template: &Template| quoted(&template.text.trim().replace('\n', " / "));
        let case = self.case.as_ref().map_or("an instance a line".to_owned(), in_one_line);
        let input = match &self.framing {
            Framing::Bare => case,
            Framing::One => format!("one case, {case}"),
            Framing::Count => format!("a count, then {case}"),
            Framing::EndMark(mark) => format!("{case}, then {}", quoted(mark)),
        };
        let limit = self.max_cases.map(|most| format!(", at most {}", counted(most, "case")));
        let limit = limit.unwrap_or_default();
        let unsolvable = quoted(&self.unsolvable);
        format!("{input}{limit}; print {}, or {unsolvable}", in_one_line(&self.answer))
    }
}
