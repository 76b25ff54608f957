//! A file's text, for errors that point into it.

use std::fmt::Display;
use std::path::Path;

use crate::definition::Overrides;
use crate::support::error::Error;

#[derive(Clone, Copy)]
pub(in crate::definition) struct SourceText<'a> {
    pub(super) name: &'a str,
    pub(super) text: &'a str,
    /// The user's changes. A reader may need the chosen level, or to know if there is a start.
    pub(super) overrides: &'a Overrides,
}

impl<'a> SourceText<'a> {
    /// Drops a final Ctrl-Z, the end-of-file mark of DOS, which definition format 1 allows.
    pub(super) fn new(name: &'a str, text: &'a str, overrides: &'a Overrides) -> Self {
        Self { name, text: text.trim_end_matches('\u{1a}'), overrides }
    }

    /// The file's name without its folder and extension.
    pub(super) fn stem(&self) -> String {
        Path::new(self.name).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The line of a byte, counted from 1.
    pub(super) fn line_at(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    /// An error at a line, counted from 1.
    pub(super) fn error(&self, line: usize, cause: impl Display) -> Error {
        Error::at_line(self.name, line, self.text.lines().nth(line - 1).unwrap_or_default(), cause)
    }
}
