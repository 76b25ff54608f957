//! A file's text, for errors that point into it.

use std::fmt::Display;

use crate::support::error::Error;

#[derive(Clone, Copy)]
pub(super) struct SourceText<'a> {
    pub(super) name: &'a str,
    pub(super) text: &'a str,
}

impl SourceText<'_> {
    /// The line of a byte, counted from 1.
    pub(super) fn line_at(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    /// An error at a line, counted from 1.
    pub(super) fn error(&self, line: usize, cause: impl Display) -> Error {
        Error::at_line(self.name, line, self.text.lines().nth(line - 1).unwrap_or_default(), cause)
    }
}
