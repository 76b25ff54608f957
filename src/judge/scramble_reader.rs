//! Reading cases that are scrambles: a sequence of moves on each line.

use std::borrow::Cow;

use super::titles::{IF_A_TITLE, Vocabulary, has_one_letter_case};
use crate::definition::{Definition, State};
use crate::oracle::Case;
use crate::support::error::Result;
use crate::support::lines::Lines;
use crate::support::text::{ZERO_BYTE, tokens};

pub(super) struct Scrambles<'a> {
    definition: &'a Definition,
    /// The puzzle with all of its moves, since a scramble may use moves that a solution may not.
    with_every_move: Cow<'a, Definition>,
    origin: State,
}

impl<'a> Scrambles<'a> {
    pub(super) fn new(definition: &'a Definition) -> Result<Self> {
        Ok(Self {
            definition,
            with_every_move: definition.with_every_move()?,
            origin: definition.scrambled_from()?,
        })
    }

    /// Reads the next case, or returns `None` at the end. Pass `titles` only for the first case, to
    /// collect the line numbers of the titles above it.
    pub(super) fn next(
        &self,
        lines: &mut Lines<'_>,
        mut titles: Option<&mut Vec<usize>>,
    ) -> Result<Option<Case>> {
        while lines.advance()? {
            if lines.line.contains('\0') {
                return Err(lines.error(ZERO_BYTE));
            }
            let numbered = self.after_number(&lines.line);
            let moves = uncommented(numbered.unwrap_or(&lines.line));
            match &mut titles {
                _ if numbered.is_none() && tokens(moves).next().is_none() => {}
                Some(titles) if numbered.is_none() && self.is_title(moves) => {
                    titles.push(lines.number)
                }
                _ => {
                    let state = self.with_every_move.played(moves, self.origin.clone());
                    let state = state.map_err(|cause| match tokens(moves).next() {
                        Some(first) if numbered.is_none() && self.is_prose(first) => {
                            lines.error(format!("{cause}; {IF_A_TITLE}"))
                        }
                        _ => lines.error(cause),
                    })?;
                    return Ok(Some(Case::of_scramble(self.definition, state, &self.origin)));
                }
            }
        }
        Ok(None)
    }

    /// Strips a timer's prefix: a number such as `12.`, `12)` or `#12`, and then any solve time.
    fn after_number<'l>(&self, line: &'l str) -> Option<&'l str> {
        let line = line.trim_start();
        let digits = line.strip_prefix('#').unwrap_or(line);
        let after = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        let rest =
            after.strip_prefix(['.', ')', ':']).or(line.starts_with('#').then_some(after))?;
        if after.len() == digits.len() {
            return None;
        }
        let (first, moves) = split_off_time(rest.trim_start()).unwrap_or_default();
        Some(if self.with_every_move.names_moves(first) { rest } else { moves })
    }
}

impl Vocabulary for Scrambles<'_> {
    fn is_symbol(&self, text: &str) -> bool {
        self.with_every_move.scramble_names().any(|name| name.eq_ignore_ascii_case(text))
    }

    fn could_be_a_case(&self, _: &str, words: &[&str]) -> bool {
        let is_a_slip = |word: &str| {
            let word = word.to_lowercase();
            let mut names = self.with_every_move.scramble_names().filter(|name| name.len() > 2);
            names.any(|name| strsim::damerau_levenshtein(&word, &name.to_lowercase()) <= 1)
        };
        words.iter().any(|word| self.with_every_move.names_moves(word) || is_a_slip(word))
            || words[0].ends_with(|c: char| c.is_ascii_digit() || c == '\'')
            || self.definition.has_letter_moves()
                && (words.len() == 1 || has_one_letter_case(words[0]))
    }
}

/// Splits a text after the time that it begins with, as timers write one: `7.02`, `1:07.02+`,
/// `(DNF(9.99))` or `7.02[slow start]`.
fn split_off_time(text: &str) -> Option<(&str, &str)> {
    let mut is_in_note = false;
    let end = text.find(|c: char| {
        is_in_note = c == '[' || is_in_note && c != ']';
        c.is_whitespace() && !is_in_note
    })?;
    let time = text[..end].split('[').next()?.replacen("DNF", "", 1);
    let is_a_time = time.contains('.')
        && time.contains(|c: char| c.is_ascii_digit())
        && time.chars().all(|c| c.is_ascii_digit() || "().:+=".contains(c));
    is_a_time.then(|| text.split_at(end))
}

/// Strips a comment after `#` or `//`, or a timer's date after `@`. A move's name may contain `#`
/// or `@`, so these two marks count only at the start of a word.
fn uncommented(line: &str) -> &str {
    let starts_a_word = |&start: &usize| start == 0 || line[..start].ends_with(char::is_whitespace);
    let is_a_date = |start: usize| line[start + 1..].starts_with(|c: char| c.is_ascii_digit());
    let marks =
        line.match_indices(['#', '@']).filter(|&(start, mark)| mark == "#" || is_a_date(start));
    let comment = marks.map(|(start, _)| start).find(starts_a_word);
    &line[..comment.into_iter().chain(line.find("//")).min().unwrap_or(line.len())]
}
