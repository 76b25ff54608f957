//! PSVN files, as the compiler `psvn2c` of 2014 reads them. `docs/other-programs.md` describes them.
//!
//! A `*` before a term is the author's promise that a test would pass, which lets PSVN skip the
//! test. This reader makes every test, which gives the same graph wherever the promise is kept.

mod domains;
mod terms;
mod words;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::source_text::SourceText;
use crate::definition::declaration::most_goals;
use crate::definition::moves::check_move_name;
use crate::definition::vectors::VectorRule;
use crate::definition::{Cost, Declaration, Goal, MAX_COST, Notation, Pattern, State};
use crate::support::error::Result;
use crate::support::phrases::{counted, grouped, quoted};
use domains::Domains;
use terms::{Term, backward, patterns, rewrite};
use words::{Word, Words};

/// The most moves of all rules together, and the most predecessors that one rule gives a state.
const MAX_RESULTS: usize = 1_000_000;
/// The most notes on words that may be mistyped.
const MAX_NOTES: usize = 10;

const RULES: &str = "A state is a vector with a value in each cell. A move is one of the rules of \
    a PSVN file, and has that rule's label as its name.";

struct Reader<'a> {
    words: Words<'a>,
    domains: Domains,
    notation: Notation,
    rules: Vec<VectorRule>,
    moves: usize,
    goals: Vec<Pattern>,
    /// The first spelling of each label, by the label in lower case.
    labels: FxHashMap<String, String>,
    /// A note on each variable that may be a mistyped value, by the variable in lower case.
    doubts: IndexMap<String, String>,
}

pub(super) fn read(source: SourceText<'_>) -> Result<Declaration> {
    let mut words = Words::new(source);
    let domains = Domains::read(&mut words)?;
    let mut reader = Reader {
        notation: domains.notation().map_err(|cause| words.error(cause))?,
        words,
        domains,
        rules: Vec::new(),
        moves: 0,
        goals: Vec::new(),
        labels: FxHashMap::default(),
        doubts: IndexMap::new(),
    };
    while !reader.words.is_at_end() {
        if reader.words.skip("goal") { reader.goal()? } else { reader.rule()? }
    }
    let Reader { words, domains, notation, rules, goals, doubts, .. } = reader;
    if goals.is_empty() || rules.is_empty() {
        let lacking = if goals.is_empty() { "GOAL" } else { "rule" };
        return Err(words.error(format!("the file has no {lacking}")));
    }
    let mut notes = domains.notes();
    notes.extend(doubts.into_values());
    if notes.len() > MAX_NOTES {
        let others = counted(notes.len() - MAX_NOTES, "other word");
        notes.splice(MAX_NOTES.., [format!("{}: there are such notes on {others}.", source.name)]);
    }
    let any_state = State::of((0..notation.cells()).map(|cell| notation.values_of(cell).start));
    let mut declaration = Declaration {
        about: RULES.to_owned(),
        notes,
        ..Declaration::of_vectors(notation, rules, any_state)
    };
    declaration.set_goal(Goal::of_patterns(goals));
    Ok(declaration)
}

impl<'a> Reader<'a> {
    fn goal(&mut self) -> Result<()> {
        let words = self.vector("the goal")?;
        let terms = self.terms(&words);
        let room = most_goals(terms.len()) - self.goals.len();
        self.goals.extend(patterns(&terms, &self.notation, room).ok_or_else(|| {
            let most = grouped(most_goals(terms.len()));
            self.words.error(format!("the goals are more than the limit of {most} states"))
        })?);
        Ok(())
    }

    fn rule(&mut self) -> Result<()> {
        let mut words = self.vector("the left side of the rule")?;
        let cells = words.len();
        if self.words.next("`=>`")?.text != "=>" {
            let (terms, Word { text, line }) = (counted(cells, "term"), words[0]);
            return Err(self.words.unexpected(&format!(
                "`=>` after the {terms} of a rule that begins with {} on line {line}",
                quoted(text)
            )));
        }
        words.extend(self.vector("the right side of the rule")?);
        for word in &mut words {
            word.text =
                word.text.strip_prefix('*').filter(|rest| !rest.is_empty()).unwrap_or(word.text);
        }
        let terms = self.terms(&words);
        let (left, right) = terms.split_at(cells);
        let forward = rewrite(left, right);
        let backward = backward(left, right);
        let size_of = |cell| self.notation.values_of(cell).len();
        self.moves = self.moves.saturating_add(forward.results(size_of));
        if self.moves.max(backward.results(size_of)) > MAX_RESULTS {
            return Err(self.words.error(format!(
                "with this rule, a state has more than the limit of {} successors or predecessors",
                grouped(MAX_RESULTS)
            )));
        }
        let mut name = format!("rule_{}", self.rules.len() + 1);
        if self.words.skip("label") {
            name = move_name(self.words.next("a label")?.text);
        }
        let name = self.labels.entry(name.to_lowercase()).or_insert(name).clone();
        let has_cost = self.words.skip("cost");
        let cost = if has_cost { self.words.number("a cost", 0..=MAX_COST as usize)? } else { 1 };
        if has_cost && self.words.skip("label") {
            return Err(self.words.error("a rule's LABEL must come before its COST"));
        }
        self.rules.push(VectorRule {
            name,
            cost: cost as Cost,
            forward,
            backward,
            inverse_of: None,
        });
        Ok(())
    }

    /// Reads a word for each cell. `what` names the vector in an error.
    fn vector(&mut self, what: &str) -> Result<Vec<Word<'a>>> {
        let cells = self.notation.cells();
        let mut words = Vec::with_capacity(cells);
        for cell in 0..cells {
            let word = self.words.next(&format!("the rest of {what}"))?;
            if word.is_keyword() && self.domains.index_of(cell, word.text).is_none() {
                return Err(self.words.error(format!(
                    "{what} has {} before {}, but a state has {}",
                    counted(cell, "term"),
                    quoted(word.text),
                    counted(cells, "cell")
                )));
            }
            words.push(word);
        }
        Ok(words)
    }

    /// Reads the words of a goal, or of both sides of a rule, and notes the doubtful variables.
    fn terms(&mut self, words: &[Word<'_>]) -> Vec<Term> {
        let cells = (0..self.notation.cells()).cycle();
        let uses = words.iter().map(|word| word.text.to_lowercase()).counts();
        let mut terms = Vec::new();
        for (cell, word) in cells.zip(words) {
            terms.push(match self.domains.index_of(cell, word.text) {
                _ if word.text == "-" => Term::Open,
                Some(index) => Term::Index(index),
                None => {
                    let name = word.text.to_lowercase();
                    if !self.doubts.contains_key(&name)
                        && self.domains.may_be_mistyped(cell, &name, uses[&name])
                    {
                        let note = self.domains.note_on_variable(cell, word.text);
                        self.doubts.insert(name.clone(), self.words.note(word.line, &note));
                    }
                    Term::Variable(self.domains.of_cell(cell), name)
                }
            });
        }
        terms
    }
}

/// A label as the name of a move, with `_` for each character that would split it in a solution.
fn move_name(label: &str) -> String {
    let is_unfit = |c: char| check_move_name(&c.to_string()).is_err();
    let name = label.replace(is_unfit, "_");
    if check_move_name(&name).is_ok() { name } else { name + "_" }
}
