//! What a declaration and the user's changes ask: from which start, towards what, and which way.

use itertools::Itertools;

use super::board::all_goals;
use super::declaration::Declaration;
use super::frames::Frames;
use super::goal::{Goal, Pattern};
use super::inventory::Inventory;
use super::presentation::JudgeFormat;
use super::puzzle::Problem;
use super::source::Overrides;
use super::state::{State, Value};
use crate::support::error::{Error, Result, Setting};
use crate::support::phrases::quoted;

impl Declaration {
    /// Settles the problem. Afterwards `goals` are what the rules' first search begins from.
    pub(super) fn settle_question(&mut self, overrides: &Overrides) -> Result<()> {
        for text in &overrides.forbidden {
            self.forbidden.push(self.parse_override(Setting::Forbidden, text)?);
        }
        self.override_start(overrides)?;
        self.override_goals(overrides)?;
        self.forward |= overrides.forward;
        // The user's own states mean their colours as they are written.
        if !overrides.goals.is_empty() || !overrides.forbidden.is_empty() || self.start.is_some() {
            self.frames = Frames::default();
        }
        match self.start.take() {
            Some(start) => self.begin_at(start, overrides)?,
            None => self.begin_at_goals()?,
        }
        let format = self.judge_format;
        if format.names_a_colour() && !matches!(self.problem, Problem::AnyColour(_))
            || format.counts_pairs() && self.problem != Problem::Pairs
        {
            self.judge_format = JudgeFormat::LINES;
        }
        Ok(())
    }

    /// Reads a state, whatever its pieces.
    pub(super) fn parse(&self, text: &str) -> std::result::Result<State, String> {
        match &self.board {
            Some(board) => board.parse(text),
            None => self.notation.parse(text),
        }
    }

    fn parse_override(&self, setting: Setting, text: &str) -> Result<State> {
        self.parse(text).map_err(|cause| Error::Override { setting, value: text.to_owned(), cause })
    }

    fn override_start(&mut self, overrides: &Overrides) -> Result<()> {
        if overrides.no_start {
            self.start = None;
        } else if let Some(text) = &overrides.start {
            self.start = Some(self.parse_override(Setting::Start, text)?);
        }
        Ok(())
    }

    fn override_goals(&mut self, overrides: &Overrides) -> Result<()> {
        // Goals tell which blocks look alike, so such a board was made with them.
        let has_them = self.board.as_ref().is_some_and(|board| board.takes_pictured_goals());
        if overrides.goals.is_empty() || has_them {
            return Ok(());
        }
        self.problem = Problem::Goals;
        let mut patterns = Vec::new();
        for text in &overrides.goals {
            if let Some(start) = self.start.as_ref().filter(|_| self.board.is_none()) {
                let wrong =
                    |cause| Error::Override { setting: Setting::Goal, value: text.clone(), cause };
                patterns.push(self.parse_pattern(text, start).map_err(wrong)?);
            } else {
                let goal = self.parse_override(Setting::Goal, text)?;
                patterns.push(goal.0.iter().copied().map(Some).collect());
            }
        }
        self.set_goal(Goal::of_patterns(patterns));
        Ok(())
    }

    /// Reads a goal with open cells, for a puzzle with this start.
    fn parse_pattern(&self, text: &str, start: &State) -> std::result::Result<Pattern, String> {
        let pattern = self.notation.parse_pattern(text)?;
        let values = &self.notation.values;
        let stock = start.0.iter().map(|&value| values.upright(value)).counts();
        let wanted = pattern.iter().flatten().map(|&value| values.upright(value)).counts();
        let surplus =
            wanted.into_iter().filter(|(kind, count)| stock.get(kind).unwrap_or(&0) < count);
        match surplus.min() {
            Some((kind, _)) => Err(format!(
                "it has more of {} than the start has",
                quoted(self.notation.label(kind))
            )),
            None => Ok(pattern),
        }
    }

    /// Refuses a start whose pieces are not those of a goal.
    pub(super) fn check_start(&self, start: &State) -> std::result::Result<(), String> {
        if self.board.is_some() {
            return Ok(());
        }
        let values = &self.notation.values;
        let pieces = Inventory::of(start, values);
        match &self.problem {
            Problem::AnyColour(cells) => pieces.check_fills(cells.len(), &self.notation),
            _ => pieces.check_among(&Inventory::of_goals(&self.goals, values), &self.notation),
        }
    }

    fn begin_at(&mut self, start: State, overrides: &Overrides) -> Result<()> {
        self.check_start(&start).map_err(|cause| {
            let value = overrides.start.clone().unwrap_or_else(|| self.notation.format(&start));
            Error::Override { setting: Setting::Start, value, cause }
        })?;
        let listed = std::mem::replace(&mut self.goals, vec![start]);
        let goal = match (&self.problem, self.condition.take()) {
            _ if self.forward => {
                self.problem = Problem::Forward { has_start: true };
                return Ok(());
            }
            (Problem::Pairs, _) => {
                return Err(Error::input(
                    "an instance of this puzzle is any start with any target, so one start needs \
                     a goal too, or to be counted forwards",
                ));
            }
            (Problem::AnyColour(cells), _) => {
                let filled = |colour: Value| {
                    (0..self.notation.cells())
                        .map(|cell| cells.contains(&cell).then_some(colour))
                        .collect()
                };
                Goal::of_patterns(self.notation.values_of(0).map(filled).collect())
            }
            (_, Some(condition)) => condition,
            (_, None) => Goal::listed(listed),
        };
        self.problem = Problem::FromStart(goal);
        Ok(())
    }

    fn begin_at_goals(&mut self) -> Result<()> {
        match (self.condition.take(), &self.board) {
            (None, _) => {}
            (Some(Goal::OfBoard), Some(board)) => {
                self.goals = all_goals(&**board, &self.forbidden)?
            }
            (Some(_), _) => return Err(Error::input("a goal with `?` needs a start here")),
        }
        if matches!(self.problem, Problem::AnyColour(_)) {
            if !self.forbidden.is_empty() {
                return Err(Error::input(
                    "boards cannot be forbidden when the goal is any one colour: each colour is \
                     solved on its own",
                ));
            }
            if self.forward {
                return Err(Error::input(
                    "the goal is any one colour, so counting forwards needs a start or a goal",
                ));
            }
        }
        if self.forward {
            self.problem = Problem::Forward { has_start: false };
        }
        Ok(())
    }
}
