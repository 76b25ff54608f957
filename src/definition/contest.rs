//! Applies a judge format, which says how a contest writes cases and answers, to a puzzle.

use itertools::Itertools;

use super::declaration::Declaration;
use super::moves::check_move_name;
use super::presentation::{Changes, Field, Framing, JudgeFormat, Origin};
use super::puzzle::QuestionKind;
use super::readers;
use super::source::{FormatSource, Overrides};
use crate::support::error::{Error, Result, Setting};
use crate::support::phrases::{quoted, unknown};
use crate::support::text::tokens;

type Checked = std::result::Result<(), String>;

impl JudgeFormat {
    fn of_source(FormatSource { name, text }: &FormatSource) -> Result<Self> {
        match text {
            Some(text) => readers::read_format(name, text),
            None => Self::named(name).ok_or_else(|| {
                let cause = unknown("format", name, Self::names()) + "; or a .toml file";
                Error::Override { setting: Setting::Judge, value: name.clone(), cause }
            }),
        }
    }

    fn error(&self, cause: String) -> Error {
        match &self.origin {
            Origin::File { name, line } => {
                Error::at_line(name, *line, "", format!("the judge format: {cause}"))
            }
            Origin::BuiltIn(name) => {
                Error::Override { setting: Setting::Judge, value: (*name).to_owned(), cause }
            }
        }
    }

    /// Handles a format that does not suit the puzzle. The puzzle's own built-in format is
    /// replaced by the default, since the user's changes may have made it unfit. Any other
    /// format is refused.
    pub(super) fn give_way(&mut self, cause: String, overrides: &Overrides) -> Result<()> {
        if !self.is_built_in() || overrides.judge.is_some() {
            return Err(self.error(cause));
        }
        *self = Self::built_in(Self::DEFAULT);
        Ok(())
    }
}

impl Declaration {
    /// Takes the user's format if there is one, then makes the changes that the format asks for.
    pub(super) fn adopt_format(&mut self, overrides: &Overrides) -> Result<()> {
        if let Some(source) = &overrides.judge {
            self.judge_format = JudgeFormat::of_source(source)?;
        }
        let changes = std::mem::take(&mut self.judge_format.changes);
        self.make_changes(changes, overrides).map_err(|cause| self.judge_format.error(cause))
    }

    fn make_changes(&mut self, changes: Changes, overrides: &Overrides) -> Checked {
        let Changes { leads_from_goal, labels, names } = changes;
        if leads_from_goal
            && self.question_kind == QuestionKind::Pairs
            && overrides.goals.is_empty()
        {
            return Err("pairs have no goal to lead from; put {target} before {start}".to_owned());
        }
        if leads_from_goal && self.board().is_some() {
            return Err("blocks, cars and boxes have no one goal to lead from".to_owned());
        }
        self.forward |= leads_from_goal;
        if self.board().is_some() && !(labels.is_empty() && names.is_empty()) {
            return Err("blocks, cars and boxes cannot have other `labels` or `names`".to_owned());
        }
        if self.generator.is_some() && !names.is_empty() {
            return Err(
                "the moves of a PSVN file or of matrices cannot have other `names`".to_owned()
            );
        }
        if !labels.is_empty() {
            self.rename_labels(&labels)?;
        }
        self.rename_moves(&names)
    }

    fn rename_labels(&mut self, renames: &[(String, String)]) -> Checked {
        let mut sets = self.notation.sets.clone();
        let known = sets.iter().flat_map(|set| &set.labels).map(|label| &label.text).collect_vec();
        for (old, new) in renames {
            if !known.contains(&old) {
                return Err(unknown("label", old, known));
            }
            if !tokens(new).eq([new.as_str()]) || new.contains(['#', ':', '?', '*', '\'']) {
                return Err(format!("{} cannot be a label", quoted(new)));
            }
        }
        for set in &mut sets {
            set.labels.iter_mut().for_each(|label| rename(&mut label.text, renames));
            if let Some(twice) = set.labels.iter().map(|label| &label.text).duplicates().next() {
                return Err(format!("two pieces would both be {}", quoted(twice)));
            }
        }
        self.notation = self.notation.with_labels_of(sets)?;
        Ok(())
    }

    fn rename_moves(&mut self, renames: &[(String, String)]) -> Checked {
        for (old, new) in renames {
            if self.moves.iter().all(|named| named.name != *old) {
                let unknown = unknown("move", old, self.moves.iter().map(|named| &named.name));
                return Err(format!("`names` can rename only the declared moves: {unknown}"));
            }
            check_move_name(new)?;
        }
        let names = self.moves.iter_mut().map(|named| &mut named.name);
        let names = names.chain(self.prices.iter_mut().map(|price| &mut price.name));
        for name in names.chain(self.aliases.iter_mut().map(|alias| &mut alias.meaning)) {
            rename(name, renames);
        }
        match self.moves.iter().map(|named| &named.name).duplicates().next() {
            Some(twice) if !renames.is_empty() => {
                Err(format!("two moves would both be {}", quoted(twice)))
            }
            _ => Ok(()),
        }
    }

    /// Refuses a format whose fields do not suit the question, which must already be decided.
    pub(super) fn check_format_suits(&self) -> Checked {
        let format = &self.judge_format;
        if let Some(case) = &format.case {
            if !case.has(Field::Start) {
                return Err("`case` lacks {state}".to_owned());
            }
            match (case.has(Field::Target), self.question_kind == QuestionKind::Pairs) {
                (true, false) => return Err("{target} is for puzzles of pairs".to_owned()),
                (false, true) => return Err("`case` lacks the {target} of a pair".to_owned()),
                _ => {}
            }
        }
        let answer = &format.answer;
        if !answer.has(Field::Distance) && !answer.has(Field::Moves) {
            return Err("`answer` needs {distance} or {moves}".to_owned());
        }
        let has_colours = matches!(self.question_kind, QuestionKind::AnyColour(_));
        if answer.has(Field::Colour) && !(has_colours && answer.has(Field::Moves)) {
            return Err("{colour} needs {moves}, and a goal of any one colour".to_owned());
        }
        let uncounted = JudgeFormat { framing: Framing::Bare, ..format.clone() };
        let has_end_mark = matches!(format.framing, Framing::EndMark(_));
        if self.board().is_some() && (has_end_mark || !uncounted.has_plain_cases()) {
            return Err("blocks, cars and boxes are written as usual, with at most a count".into());
        }
        Ok(())
    }
}

fn rename(name: &mut String, renames: &[(String, String)]) {
    if let Some((_, new)) = renames.iter().find(|(old, _)| old == name) {
        name.clone_from(new);
    }
}
