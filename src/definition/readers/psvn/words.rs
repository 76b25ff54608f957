//! The words of a PSVN file. Line ends mean nothing, and neither does letter case.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::definition::readers::source_text::SourceText;
use crate::support::error::{Error, Result};
use crate::support::phrases::{number_within, quoted};

const KEYWORDS: [&str; 5] = ["=>", "cost", "domain", "goal", "label"];

#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub(super) text: &'a str,
    pub(super) line: usize,
}

impl Word<'_> {
    pub(super) fn is_keyword(&self) -> bool {
        KEYWORDS.iter().any(|keyword| self.text.eq_ignore_ascii_case(keyword))
    }
}

pub(super) struct Words<'a> {
    source: SourceText<'a>,
    rest: std::iter::Peekable<Box<dyn Iterator<Item = Word<'a>> + 'a>>,
    /// The word that was read last, which errors point to.
    last: Word<'a>,
}

impl<'a> Words<'a> {
    pub(super) fn new(source: SourceText<'a>) -> Self {
        let words = (1..).zip(source.text.lines()).flat_map(|(line, text)| {
            // Only a word that begins with `#` or `;` begins a comment.
            let words = text.split_whitespace().take_while(|word| !word.starts_with(['#', ';']));
            words.map(move |text| Word { text, line })
        });
        let rest: Box<dyn Iterator<Item = Word<'a>>> = Box::new(words);
        Self { source, rest: rest.peekable(), last: Word { text: "", line: 1 } }
    }

    pub(super) fn is_at_end(&mut self) -> bool {
        self.rest.peek().is_none()
    }

    /// Reads the next word if it is this keyword.
    pub(super) fn skip(&mut self, keyword: &str) -> bool {
        let word = self.rest.next_if(|word| word.text.eq_ignore_ascii_case(keyword));
        self.last = word.unwrap_or(self.last);
        word.is_some()
    }

    /// Reads a word. `expected` describes it, for the error at the end of the file.
    pub(super) fn next(&mut self, expected: &str) -> Result<Word<'a>> {
        let word = self.rest.next();
        self.last = word.ok_or_else(|| self.error(format!("the file ends before {expected}")))?;
        Ok(self.last)
    }

    pub(super) fn number(&mut self, what: &str, range: RangeInclusive<usize>) -> Result<usize> {
        number_within(what, self.next(what)?.text, range).map_err(|cause| self.error(cause))
    }

    /// An error at the word that was read last.
    pub(super) fn error(&self, cause: impl Display) -> Error {
        self.source.error(self.last.line, cause)
    }

    pub(super) fn unexpected(&self, expected: &str) -> Error {
        self.error(format!("expected {expected}, but found {}", quoted(self.last.text)))
    }

    /// A sentence for the user, with the file and the line in front.
    pub(super) fn note(&self, line: usize, sentence: &str) -> String {
        format!("{}:{line}: {sentence}", self.source.name)
    }
}
