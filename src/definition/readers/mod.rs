//! Making puzzles from their names and files.

mod toml;
mod tws;

use std::fmt::Display;
use std::path::Path;

use crate::definition::catalog;
use crate::definition::{Definition, Overrides, Problem, Source};
use crate::support::error::{Error, Result};
use crate::support::memory::MIB;
use crate::support::text::{decode, error_at, read_file};

/// The largest definition file.
const MAX_FILE: u64 = 16 * MIB;

/// A file's text, for errors that point into it.
#[derive(Clone, Copy)]
struct SourceText<'a> {
    name: &'a str,
    text: &'a str,
}

impl SourceText<'_> {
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
        let definition = Self::open(spec, Overrides::default())?;
        if matches!(definition.problem, Problem::AnyColour(_)) {
            return Err(Error::Input(format!(
                "{spec}: its goal is any one colour, so only its one-colour form can be searched"
            )));
        }
        Ok(definition)
    }

    pub(crate) fn open(spec: &str, overrides: Overrides) -> Result<Self> {
        let is_file = has_extension(spec, "toml") || has_extension(spec, "tws");
        let text = is_file
            .then(|| read_file(spec.as_ref(), MAX_FILE))
            .transpose()?
            .map(|bytes| decode(&bytes).into_owned());
        Self::from_origin(Source { spec: spec.to_owned(), text, overrides })
    }

    pub(crate) fn from_origin(origin: Source) -> Result<Self> {
        let Some(text) = &origin.text else {
            return catalog::build(&origin.spec).map_err(Error::Input)?.finish(origin);
        };
        let source = SourceText { name: &origin.spec, text };
        let mut declaration =
            if has_extension(source.name, "tws") { tws::read(source) } else { toml::read(source) }?;
        if declaration.name.is_empty() {
            declaration.name = origin.stem();
        }
        let mut definition = declaration.finish(origin)?;
        // A table carries its origin to other machines, where this one's folders mean nothing.
        let spec = &mut definition.origin.spec;
        *spec = Path::new(spec).file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(definition)
    }
}

#[cfg(test)]
mod tests;
