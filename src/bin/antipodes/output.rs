//! The standard streams, which may be closed at any time.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use antipodes::{Definition, Error, Result};
use thousands::Separable;

pub(super) fn failed(source: io::Error) -> Error {
    Error::io("standard output", source)
}

/// Prints a result. If nobody reads it, the command still finishes its work.
pub(super) fn print(text: impl Display) -> Result<()> {
    match stream(|out| write!(out, "{text}").map_err(failed)) {
        Err(Error::Io { source, .. }) if source.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Prints output that is the command's only effect. If nobody reads it, the command ends.
pub(super) fn stream<T>(write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let written = write(&mut out)?;
    out.flush().map_err(failed)?;
    Ok(written)
}

/// Prints a line on standard error, if it is open.
pub(super) fn message(text: impl Display) {
    let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

/// Prints the definition's notes, which name the rules of its file that solutions do not obey.
pub(super) fn tell_notes(definition: &Definition) {
    for note in definition.notes() {
        message(format_args!("note: {note}"));
    }
}

/// Whether standard output is a terminal whose user wants colour.
pub(super) fn coloured() -> bool {
    console::colors_enabled() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// A count with its noun: `1 case`, `2,000 cases`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", count.separate_with_commas(), if count == 1 { "" } else { "s" })
}
