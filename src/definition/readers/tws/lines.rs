//! Splitting a file into words.
//!
//! A file that twsearch accepts is split as twsearch splits it: at blanks, and in a sequence at
//! commas too. Other syntax is accepted only where it is unambiguous: a comment after a statement,
//! other separators among numbers, and parentheses that merely group a sequence.

use itertools::Itertools;

use crate::support::text::tokens;

/// A line that has at least one token.
#[derive(Clone)]
pub(super) struct Line<'a> {
    pub(super) number: usize,
    pub(super) tokens: Vec<&'a str>,
}

pub(super) fn split(text: &str) -> Vec<Line<'_>> {
    let names = text.lines().filter_map(declared_name).filter(|name| name.contains('#'));
    let names = names.collect_vec();
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let statement = without_comment(line, &names);
        let mut tokens = tokens(statement).collect_vec();
        if tokens.first().is_some_and(|first| first.eq_ignore_ascii_case("MoveSequence")) {
            tokens = words_of_sequence(statement);
        }
        if !tokens.is_empty() {
            lines.push(Line { number, tokens });
        }
    }
    lines
}

/// The name that a line gives to a puzzle, a set or a move, if twsearch would read it so.
fn declared_name(line: &str) -> Option<&str> {
    let mut words = line.split_whitespace();
    let keyword = words.next()?.to_ascii_lowercase();
    let name = words.next()?;
    let further = words.take_while(|word| !word.starts_with('#')).count();
    let is_declared = match keyword.as_str() {
        "name" | "move" | "movetransformation" => further == 0,
        "set" => further == 2,
        "movealias" | "movesequence" => true,
        _ => false,
    };
    is_declared.then_some(name)
}

/// The line up to the first `#` that is not part of one of these names.
fn without_comment<'a>(line: &'a str, names: &[&str]) -> &'a str {
    let mut start = 0;
    for word in line.split_inclusive(|c: char| c.is_whitespace() || c == ',' || c == '(') {
        let named = names.iter().filter(|name| word.starts_with(**name)).map(|name| name.len());
        // In the first column, twsearch takes `#` for a comment whatever follows.
        let skipped = if line.starts_with('#') { 0 } else { named.max().unwrap_or(0) };
        if let Some(offset) = word[skipped..].find('#') {
            return &line[..start + skipped + offset];
        }
        start += word.len();
    }
    line
}

/// Splits a `MoveSequence` at blanks, commas and parentheses. Other brackets stay in their words,
/// which then name no move. Parentheses stay too if a pair holds a comma, as in a commutator.
fn words_of_sequence(statement: &str) -> Vec<&str> {
    let mut groups =
        statement.split('(').skip(1).map(|rest| rest.split(')').next().unwrap_or(rest));
    let has_commutator = groups.any(|group| group.contains(','));
    let separators: &[char] = if has_commutator { &[','] } else { &[',', '(', ')'] };
    let words = statement.split(|c: char| c.is_whitespace() || separators.contains(&c));
    words.filter(|word| !word.is_empty()).collect()
}
