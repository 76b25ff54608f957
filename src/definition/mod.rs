//! Making puzzles from their names and files.

mod toml;
mod tws;

use std::fmt::Display;
use std::path::Path;

use crate::catalog;
use crate::error::{Error, Result};
use crate::puzzle::{Definition, Origin, Question, Tweaks};
use crate::support::memory::MIB;
use crate::support::text::{decode, error_at, read_file};

/// The largest definition file.
const MAX_FILE: u64 = 16 * MIB;

/// A file's text, for errors that point into it.
#[derive(Clone, Copy)]
struct Source<'a> {
    name: &'a str,
    text: &'a str,
}

impl Source<'_> {
    /// An error at a line, counted from 1.
    fn error(&self, line: usize, cause: impl Display) -> Error {
        error_at(self.name, line, self.text.lines().nth(line - 1).unwrap_or_default(), cause)
    }
}

fn has_extension(spec: &str, extension: &str) -> bool {
    Path::new(spec).extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

impl Definition {
    /// A family such as `pancake:9` or `sliding:3x3`, or the path of a `.toml` or `.tws` file.
    ///
    /// A puzzle of pairs, such as `lock`, is searched towards its one listed goal.
    ///
    /// # Errors
    ///
    /// If the name or the file is wrong, or if the goal is any one colour: such a puzzle has no
    /// table of its own, so load its one-colour form.
    pub fn load(spec: &str) -> Result<Self> {
        let definition = Self::open(spec, Tweaks::default())?;
        if matches!(definition.question, Question::AnyColour(_)) {
            return Err(Error::Input(format!(
                "{spec}: its goal is any one colour, so only its one-colour form can be searched"
            )));
        }
        Ok(definition)
    }

    pub(crate) fn open(spec: &str, tweaks: Tweaks) -> Result<Self> {
        let is_file = has_extension(spec, "toml") || has_extension(spec, "tws");
        let text = is_file
            .then(|| read_file(spec.as_ref(), MAX_FILE))
            .transpose()?
            .map(|bytes| decode(&bytes).into_owned());
        Self::from_origin(Origin { spec: spec.to_owned(), text, tweaks })
    }

    pub(crate) fn from_origin(origin: Origin) -> Result<Self> {
        let Some(text) = &origin.text else {
            return catalog::build(&origin.spec).map_err(Error::Input)?.finish(origin);
        };
        let source = Source { name: &origin.spec, text };
        let mut draft =
            if has_extension(source.name, "tws") { tws::read(source) } else { toml::read(source) }?;
        if draft.name.is_empty() {
            draft.name = origin.stem();
        }
        let mut definition = draft.finish(origin)?;
        // A table carries its origin to other machines, where this one's folders mean nothing.
        let spec = &mut definition.origin.spec;
        *spec = Path::new(spec).file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(definition)
    }
}

#[cfg(test)]
mod tests;
