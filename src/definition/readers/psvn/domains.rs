//! The head of a PSVN file: its cells, and the *domain* of values that each can hold.

use indexmap::IndexMap;
use itertools::Itertools;

use super::words::Words;
use crate::definition::{CellSet, MAX_CELLS, MAX_VALUES, Notation};
use crate::support::error::Result;
use crate::support::phrases::{excerpt, quoted};
use crate::support::text::is_separator;

/// A word that is one letter from a value is taken for a slip only if it is this long.
const SHORTEST_MISTYPED: usize = 3;

/// Maps each value in lower case to its spelling in states.
type Values = IndexMap<String, String>;

pub(super) struct Domains {
    /// Each domain by its name in lower case.
    all: IndexMap<String, Values>,
    /// The number of each cell's domain.
    cells: Vec<usize>,
    /// A note on each value that states must spell differently.
    notes: Vec<String>,
}

/// The values of a domain such as `3`, which has 0 to 2, or `3n`, which has 1 to 3.
fn numbers_of(name: &str) -> Option<std::ops::Range<usize>> {
    let first = usize::from(name.ends_with('n'));
    Some(first..name[..name.len() - first].parse::<usize>().ok()?.saturating_add(first))
}

impl Domains {
    pub(super) fn read(words: &mut Words<'_>) -> Result<Self> {
        let mut domains = Self { all: IndexMap::new(), cells: Vec::new(), notes: Vec::new() };
        while words.skip("domain") {
            domains.declare(words)?;
        }
        for _ in 0..words.number("the number of cells", 1..=MAX_CELLS)? {
            let name = words.next("the domain of each cell")?.text.to_lowercase();
            if !domains.all.contains_key(&name) {
                let numbers = numbers_of(&name).filter(|own| (1..=MAX_VALUES).contains(&own.len()));
                let expected = format!(
                    "the domain of cell {}: a declared name, or a number of values such as 3 or 3N",
                    domains.cells.len() + 1
                );
                let numbers = numbers.ok_or_else(|| words.unexpected(&expected))?;
                let values = numbers.map(|number| (number.to_string(), number.to_string()));
                domains.all.insert(name.clone(), values.collect());
            }
            domains.cells.extend(domains.all.get_index_of(&name));
        }
        Ok(domains)
    }

    fn declare(&mut self, words: &mut Words<'_>) -> Result<()> {
        let name = words.next("the name of the domain")?.text.to_lowercase();
        if numbers_of(&name).is_some() || self.all.contains_key(&name) {
            return Err(words.unexpected("a new name for the domain, which is not like 7 or 7N"));
        }
        let mut values = Values::new();
        let mut declared = Vec::new();
        for _ in 0..words.number("the number of values", 2..=MAX_VALUES)? {
            let word = words.next("the values of the domain")?;
            if values.insert(word.text.to_lowercase(), word.text.to_owned()).is_some() {
                return Err(words.error(format!("the domain has {} twice", quoted(word.text))));
            }
            declared.push(word);
        }
        // In a state these characters separate values, begin a comment, or stand for any value.
        let is_reserved = |c: char| is_separator(c) || "#?".contains(c);
        for (index, word) in declared.into_iter().enumerate() {
            if word.text.contains(is_reserved) || word.text.starts_with('\'') {
                let mut spelling = word.text.replace(|c| is_reserved(c) || c == '\'', "_");
                while values.values().any(|other| other.eq_ignore_ascii_case(&spelling)) {
                    spelling.push('_');
                }
                let note = format!("states spell {} as {}.", quoted(word.text), quoted(&spelling));
                self.notes.push(words.note(word.line, &note));
                values[index] = spelling;
            }
        }
        self.all.insert(name, values);
        Ok(())
    }

    pub(super) fn notation(&self) -> std::result::Result<Notation, String> {
        let runs = self.cells.iter().dedup_with_count();
        let sets = runs.map(|(cells, &domain)| CellSet::plain(cells, self.all[domain].values()));
        Notation::new(sets.map(|set| set.called("value")).collect())
    }

    pub(super) fn notes(self) -> Vec<String> {
        self.notes
    }

    pub(super) fn of_cell(&self, cell: usize) -> usize {
        self.cells[cell]
    }

    /// The place of `word` among the values of a cell, if it is one of them.
    pub(super) fn index_of(&self, cell: usize, word: &str) -> Option<u16> {
        self.all[self.cells[cell]].get_index_of(&word.to_lowercase()).map(|index| index as u16)
    }

    /// Whether a variable, in lower case, may have been meant as a value. Its rule `uses` it so many
    /// times. A letter with a number after it, or without, is a usual name for a variable.
    pub(super) fn may_be_mistyped(&self, cell: usize, name: &str, uses: usize) -> bool {
        let is_usual = |word: &str| {
            word.trim_end_matches(|c: char| c.is_ascii_digit()).chars().count() == 1
                && word.starts_with(char::is_alphabetic)
        };
        let is_any_value = || self.all.values().any(|values| values.contains_key(name));
        let is_near_a_value = || {
            let mut values = self.all[self.cells[cell]].keys();
            values.any(|own| {
                name.len() >= SHORTEST_MISTYPED && strsim::damerau_levenshtein(own, name) == 1
            })
        };
        if is_usual(name) {
            let looks_like_a_value = ["o", "l"].contains(&name)
                || self.all[self.cells[cell]].keys().any(|own| is_usual(own));
            return uses == 1 && (looks_like_a_value || is_any_value());
        }
        uses == 1 || !name.starts_with(char::is_alphabetic) || is_any_value() || is_near_a_value()
    }

    pub(super) fn note_on_variable(&self, cell: usize, word: &str) -> String {
        format!(
            "{} is not a value of cell {}, so it is read as a variable, as PSVN reads it. The \
             cell's values are {}.",
            quoted(word),
            cell + 1,
            excerpt(&self.all[self.cells[cell]].values().join(" "), 100)
        )
    }
}
