//! The definition formats. Each reader turns a file's text into a [`Declaration`].

mod gap;
mod kpuzzle;
mod orbits;
mod psvn;
mod sokoban;
mod source_text;
mod toml;
mod tws;

#[cfg(test)]
mod tests;

use std::path::Path;

pub(super) use sokoban::ALL_LEVELS;
use source_text::SourceText;

use super::declaration::Declaration;
use super::presentation::JudgeFormat;
use super::source::Overrides;
use crate::support::error::{Error, Result};
use crate::support::text::ZERO_BYTE;

type Reader = fn(SourceText<'_>) -> Result<Declaration>;

/// Each format's extension, in any letter case, and its reader.
const READERS: [(&str, Reader); 10] = [
    ("toml", toml::read),
    ("tws", tws::read),
    ("def", tws::read_ksolve),
    ("ksolve", tws::read_ksolve),
    ("json", kpuzzle::read),
    ("gap", gap::read),
    ("psvn", psvn::read),
    ("xsb", sokoban::read),
    ("sok", sokoban::read),
    ("txt", sokoban::read),
];
/// The extensions of files that hold several puzzles.
const COLLECTIONS: [&str; 3] = ["xsb", "sok", "txt"];

fn reader_for(name: &str) -> Option<Reader> {
    let extension = Path::new(name).extension()?;
    let found = READERS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known));
    found.map(|&(_, reader)| reader)
}

pub(super) fn has_reader(name: &str) -> bool {
    reader_for(name).is_some()
}

pub(super) fn has_extension(name: &str, extensions: &[&str]) -> bool {
    let extension = Path::new(name).extension().unwrap_or_default();
    extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

pub(super) fn has_levels(name: &str) -> bool {
    has_extension(name, &COLLECTIONS)
}

/// The number of levels in the text of a file that [has levels](has_levels).
pub(super) fn count_levels(name: &str, text: &str) -> usize {
    sokoban::count_levels(SourceText::new(name, text, &Overrides::new()))
}

/// The rule for the names of files, as messages give it.
pub(super) fn naming_rule() -> String {
    let [others @ .., last] = READERS.map(|(extension, _)| format!(".{extension}"));
    format!("a file's name must end in {} or {last}", others.join(", "))
}

pub(super) fn read(name: &str, text: &str, overrides: &Overrides) -> Result<Declaration> {
    let reader =
        reader_for(name).ok_or_else(|| Error::Input(format!("{name}: {}", naming_rule())))?;
    let source = SourceText::new(name, text, overrides);
    reader(source).map_err(|error| match text.find('\0') {
        Some(offset) => source.error(source.line_at(offset), ZERO_BYTE),
        None => error,
    })
}

/// Reads a judge format from the text of the file `name`.
pub(super) fn read_format(name: &str, text: &str) -> Result<JudgeFormat> {
    toml::read_format(SourceText { name, text, overrides: &Overrides::new() })
}
