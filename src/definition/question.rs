//! Decides the question from a declaration and the user's overrides: its start, goal and direction.

use super::board::all_goals;
use super::declaration::Declaration;
use super::generated::Generator;
use super::goal::Goal;
use super::inventory::Inventory;
use super::marks::{Mark, Unnamed};
use super::pattern::{Pattern, filled_patterns, spare_pieces, stock_of};
use super::puzzle::QuestionKind;
use super::source::Overrides;
use super::state::State;
use super::vectors::all_vectors;
use crate::support::error::{Error, Result, Setting};
use crate::support::phrases::quoted;

/// Returns a function that turns a cause into the error for the user's `text` of `setting`.
fn wrong(setting: Setting, text: &str) -> impl Fn(String) -> Error {
    move |cause| Error::Override { setting, value: text.to_owned(), cause }
}

impl Declaration {
    /// Decides the question. Afterwards `goals` holds the states that the first search begins from.
    pub(super) fn settle_question(&mut self, overrides: &Overrides) -> Result<()> {
        if self.question_kind == QuestionKind::AllBoards {
            return self.check_suits_a_game(overrides);
        }
        let overrides = &self.as_read(overrides);
        self.override_start(overrides)?;
        let goals = self.goals_of(overrides)?;
        let is_open = |mark: &Mark| !matches!(mark, Mark::Piece(_));
        if self.start.is_none() && self.generator.is_none() && goals.iter().flatten().any(is_open) {
            // Restrictions may name pieces that the goals do not, and so keep them distinct.
            self.override_restrictions(overrides)?;
            self.mask(&goals)?;
            self.drop_forbidden_goals()?;
        } else {
            self.override_goals(&goals, overrides)?;
            self.override_restrictions(overrides)?;
        }
        if !goals.is_empty() {
            self.show_stickers_as_goals(overrides)?;
        }
        self.forward |= overrides.forward;
        self.check_suits_steps()?;
        // The user's own states mean their colours as they are written.
        if !overrides.goals.is_empty() || !overrides.forbidden.is_empty() || self.start.is_some() {
            // Without the orientations of the whole puzzle, a scramble may not move
            // the fixed corner.
            if std::mem::take(&mut self.puzzle_orientations).has_several() {
                self.scramble_moves.retain(|named| named.branches[0].steps().is_empty());
            }
        }
        match self.start.take() {
            Some(start) => self.begin_at(start, overrides)?,
            None => self.begin_at_goals()?,
        }
        self.fit_restrictions_to_question()?;
        if let Err(cause) = self.check_format_suits() {
            self.judge_format.give_way(cause, overrides)?;
        }
        Ok(())
    }

    /// A copy of `overrides` with [`Self::pattern_as_read`] applied to each pattern.
    fn as_read(&self, overrides: &Overrides) -> Overrides {
        let mut own = overrides.clone();
        let texts = own.goals.iter_mut().chain(&mut own.forbidden).chain(&mut own.only);
        texts.for_each(|text| *text = self.pattern_as_read(text, overrides));
        own
    }

    /// Respells a pattern from an older table so that it keeps its meaning under today's parser.
    pub(super) fn pattern_as_read(&self, text: &str, overrides: &Overrides) -> String {
        if overrides.has_original_reading() && self.board().is_none() {
            self.notation.with_words_repeated(text)
        } else {
            text.to_owned()
        }
    }

    /// Reads a state, whatever its pieces.
    pub(super) fn parse(&self, text: &str) -> std::result::Result<State, String> {
        match self.board() {
            Some(board) => board.parse(text),
            None => self.notation.parse(text).map(|state| self.stickers.applied(state)),
        }
    }

    fn override_start(&mut self, overrides: &Overrides) -> Result<()> {
        if overrides.no_start {
            self.start = None;
        } else if let Some(text) = &overrides.start {
            self.start = Some(self.parse(text).map_err(wrong(Setting::Start, text))?);
        }
        if let (None, Some(Generator::Board(board))) = (&self.start, &mut self.generator)
            && !overrides.has_original_reading()
        {
            board.keep_order_of(&self.goals[0].0);
        }
        Ok(())
    }

    fn override_restrictions(&mut self, overrides: &Overrides) -> Result<()> {
        for text in &overrides.forbidden {
            self.add_forbidden(text).map_err(wrong(Setting::Forbidden, text))?;
        }
        if !overrides.only.is_empty() {
            self.only.clear();
        }
        for text in &overrides.only {
            self.add_only(text).map_err(wrong(Setting::Only, text))?;
        }
        Ok(())
    }

    /// Parses the user's goals. Returns none for a board that was already built from them, to tell
    /// which of its blocks look alike.
    fn goals_of(&self, overrides: &Overrides) -> Result<Vec<Vec<Mark>>> {
        if self.board().is_some_and(|board| board.takes_pictured_goals()) {
            return Ok(Vec::new());
        }
        let texts = overrides.goals.iter();
        texts
            .map(|text| self.parse_goal(text, overrides).map_err(wrong(Setting::Goal, text)))
            .collect()
    }

    fn override_goals(&mut self, goals: &[Vec<Mark>], overrides: &Overrides) -> Result<()> {
        if goals.is_empty() {
            return Ok(());
        }
        let mut patterns = Vec::new();
        for (text, marks) in overrides.goals.iter().zip(goals) {
            let own = self.notation.patterns_of(marks).map_err(wrong(Setting::Goal, text))?;
            self.check_against_start(&own[0]).map_err(wrong(Setting::Goal, text))?;
            patterns.extend(own);
        }
        self.question_kind = QuestionKind::Goals;
        self.solved = None;
        self.set_goal(Goal::of_patterns(patterns));
        Ok(())
    }

    fn parse_goal(
        &self,
        text: &str,
        overrides: &Overrides,
    ) -> std::result::Result<Vec<Mark>, String> {
        // As a state, `a:?` could pass for a label that reads as the piece `?`.
        let is_a_state = !text.contains(":?") || overrides.has_original_reading();
        match self.parse(text) {
            Ok(state) if is_a_state => Ok(state.0.into_iter().map(Mark::Piece).collect()),
            Err(cause) if self.board().is_some() => Err(cause),
            _ => self.notation.parse_marks(text, Unnamed::IsThatPiece),
        }
    }

    /// Refuses a goal that has more of some piece than the start has. Without a start, any passes.
    fn check_against_start(&self, goal: &Pattern) -> std::result::Result<(), String> {
        let (Some(start), None) = (&self.start, &self.generator) else { return Ok(()) };
        let values = &self.notation.values;
        spare_pieces(stock_of(&start.0, values), goal, values).map(drop).map_err(|surplus| {
            format!("it has more of {} than the start has", quoted(self.notation.label(surplus)))
        })
    }

    fn drop_forbidden_goals(&mut self) -> Result<()> {
        let goals = std::mem::take(&mut self.goals);
        self.goals = goals.into_iter().filter(|goal| self.allows(goal)).collect();
        if self.goals.is_empty() {
            return Err(Error::input("every state that fits the goal is forbidden"));
        }
        Ok(())
    }

    /// Refuses a start whose pieces are not those of a goal.
    pub(super) fn check_start(&self, start: &State) -> std::result::Result<(), String> {
        if self.generator.is_some() {
            return Ok(());
        }
        let values = &self.notation.values;
        let pieces = Inventory::of(start, values);
        match &self.question_kind {
            QuestionKind::AnyColour(cells) => pieces.check_fills(cells.len(), &self.notation),
            _ => pieces.check_among(&Inventory::of_goals(&self.goals, values), &self.notation),
        }
    }

    fn begin_at(&mut self, start: State, overrides: &Overrides) -> Result<()> {
        self.check_start(&start).map_err(|cause| {
            let value = overrides.start.clone().unwrap_or_else(|| self.notation.format(&start));
            Error::Override { setting: Setting::Start, value, cause }
        })?;
        let listed = std::mem::replace(&mut self.goals, vec![start]);
        let goal = match (&self.question_kind, self.condition.take()) {
            _ if self.forward => {
                self.question_kind = QuestionKind::Forward { has_start: true };
                return Ok(());
            }
            (QuestionKind::Pairs, _) => {
                return Err(Error::input(
                    "this puzzle has no fixed goal; with a start, also give a goal or count forwards",
                ));
            }
            (QuestionKind::AnyColour(cells), _) => {
                Goal::of_patterns(filled_patterns(&self.notation, cells))
            }
            (_, Some(condition)) => condition,
            (_, None) => Goal::listed(listed),
        };
        self.question_kind = QuestionKind::FromStart(goal);
        Ok(())
    }

    fn begin_at_goals(&mut self) -> Result<()> {
        match (self.condition.take(), &self.generator) {
            (None, _) => {}
            (Some(Goal::Patterns(patterns)), Some(Generator::Vectors(_))) => {
                self.goals = all_vectors(&patterns, &self.notation)?;
                self.drop_forbidden_goals()?;
            }
            (Some(Goal::OfBoard), Some(Generator::Board(board))) => {
                self.goals = all_goals(&**board, &self.forbidden)?
            }
            (Some(_), _) => {
                return Err(Error::input(
                    "in this puzzle, a goal can have `?` only if you also give a start",
                ));
            }
        }
        if matches!(self.question_kind, QuestionKind::AnyColour(_)) && self.forward {
            return Err(Error::input(
                "the goal is any one colour, so counting forwards needs a start or a goal",
            ));
        }
        if self.forward {
            self.question_kind = QuestionKind::Forward { has_start: false };
        }
        Ok(())
    }
}
