//! Restrictions say which states are forbidden and which are counted. A `?` in either is any piece.

use super::declaration::{Declaration, most_goals};
use super::inventory::Inventory;
use super::marks::Unnamed;
use super::pattern::{
    self, Pattern, as_state, complete, facts_of, of_facts, spare_pieces, stock_of,
};
use super::puzzle::QuestionKind;
use super::state::{Cell, State, Value};
use crate::support::error::{Error, Result};
use crate::support::phrases::{counted, quoted};

type Parsed<T> = std::result::Result<T, String>;

impl Declaration {
    pub(super) fn add_forbidden(&mut self, text: &str) -> Parsed<()> {
        for pattern in self.parse_restriction(text)? {
            let facts = facts_of(&pattern);
            match (as_state(&pattern), &facts[..]) {
                (Some(state), _) => self.forbidden.push(state),
                (None, []) => return Err("the pattern forbids every state".to_owned()),
                (None, &[fact]) => self.illegal.push(fact),
                (None, _) => self.barred.push(facts),
            }
        }
        Ok(())
    }

    pub(super) fn add_only(&mut self, text: &str) -> Parsed<()> {
        for pattern in self.parse_restriction(text)? {
            self.check_can_fit(&pattern)?;
            self.only.push(pattern);
        }
        Ok(())
    }

    /// Parses a restriction into patterns. If `?` is also a piece, a whole state that contains it
    /// is read as a state, which means the same as its pattern would.
    fn parse_restriction(&self, text: &str) -> Parsed<Vec<Pattern>> {
        let has_open_cells = text.contains('?');
        match self.parse(text) {
            Ok(state)
                if !has_open_cells || !text.contains(":?") && self.check_start(&state).is_ok() =>
            {
                return Ok(vec![pattern::of_state(&state)]);
            }
            Err(_) if has_open_cells && self.board().is_some() => {
                return Err(
                    "in a puzzle of sliding blocks, cars or boxes, only a goal can have `?`"
                        .to_owned(),
                );
            }
            Err(cause) if self.board().is_some() => return Err(cause),
            _ => {}
        }
        let patterns =
            self.notation.patterns_of(&self.notation.parse_marks(text, Unnamed::IsOpen)?)?;
        self.check_can_fit(&patterns[0])?;
        Ok(patterns)
    }

    /// The piece counts, by kind, of each distinct set of pieces that a state can have.
    fn stocks(&self) -> Vec<Vec<usize>> {
        let values = &self.notation.values;
        let states = self.start.as_ref().map_or(&self.goals[..], std::slice::from_ref);
        let inventories = Inventory::of_goals(states, values);
        inventories.iter().map(|pieces| stock_of(pieces.kinds(), values)).collect()
    }

    /// Refuses a pattern that has more of some piece than any state has.
    pub(super) fn check_can_fit(&self, pattern: &Pattern) -> Parsed<()> {
        if self.generator.is_some() {
            return Ok(());
        }
        let values = &self.notation.values;
        let mut surplus = None;
        for stock in self.stocks() {
            let Err(value) = spare_pieces(stock, pattern, values) else { return Ok(()) };
            surplus.get_or_insert(value);
        }
        let label = quoted(self.notation.label(surplus.expect("a puzzle has a goal")));
        Err(format!("the pattern fits no state: it has more of {label} than the puzzle has"))
    }

    /// Whether `state` is not forbidden, either by itself or by a pattern.
    pub(super) fn allows(&self, state: &State) -> bool {
        let holds = |&(cell, value): &(Cell, Value)| state.0[usize::from(cell)] == value;
        !self.forbidden.contains(state)
            && !self.illegal.iter().any(holds)
            && !self.barred.iter().any(|facts| facts.iter().all(holds))
    }

    pub(super) fn forbids_states(&self) -> bool {
        !(self.forbidden.is_empty() && self.illegal.is_empty() && self.barred.is_empty())
    }

    /// Refuses or adapts the restrictions that do not suit the question, which must be decided.
    pub(super) fn fit_restrictions_to_question(&mut self) -> Result<()> {
        let is_whole_graph =
            matches!(self.question_kind, QuestionKind::Pairs | QuestionKind::AnyColour(_));
        if is_whole_graph && !self.only.is_empty() {
            return Err(Error::input(
                "this puzzle has no fixed goal, so a pattern cannot be counted; give a goal too",
            ));
        }
        match self.question_kind {
            QuestionKind::AnyColour(_) if self.forbids_states() => Err(Error::input(
                "boards cannot be forbidden when the goal is any one colour: each colour is \
                 solved on its own",
            )),
            QuestionKind::Pairs => self.list_forbidden_patterns(),
            _ => Ok(()),
        }
    }

    /// Lists the states that fit the forbidden patterns. The states of a puzzle of pairs are found
    /// by searching through forbidden states, which works only for listed ones.
    fn list_forbidden_patterns(&mut self) -> Result<()> {
        let limit = most_goals(self.notation.cells());
        let single = self.illegal.drain(..).map(|fact| vec![fact]);
        let patterns: Vec<_> = single.chain(self.barred.drain(..)).collect();
        for facts in patterns {
            let pattern = of_facts(&facts, self.notation.cells());
            for stock in self.stocks() {
                if let Ok(spare) = spare_pieces(stock, &pattern, &self.notation.values)
                    && !complete(&self.notation, &pattern, spare, limit, &mut self.forbidden)?
                {
                    let most = counted(limit, "state");
                    return Err(Error::Input(format!(
                        "a puzzle of pairs can have at most {most} forbidden"
                    )));
                }
            }
        }
        Ok(())
    }
}
