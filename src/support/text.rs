//! Text as people save it: any byte-order mark, UTF-8 or UTF-16, and any line ending.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use super::memory::MIB;
use super::phrases::{bytes, excerpt};
use crate::support::error::{Error, Result};

/// The longest line of a stream, and the largest UTF-16 stream.
const MAX_LINE: u64 = 256 * MIB;

/// Whether the bytes start as UTF-16 text does, and if so whether it is big-endian.
fn utf16_order(bytes: &[u8]) -> Option<bool> {
    match bytes {
        [0xFF, 0xFE, ..] | [1..0x80, 0, _, 0, ..] => Some(false),
        [0xFE, 0xFF, ..] | [0, 1..0x80, 0, _, ..] => Some(true),
        _ => None,
    }
}

/// Decodes a whole text, with `\n` for every line ending.
///
/// Bytes that are not text become U+FFFD: harmless in a comment, and refused anywhere else.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let text = match utf16_order(bytes) {
        Some(big) => {
            let unit = if big { u16::from_be_bytes } else { u16::from_le_bytes };
            let units: Vec<u16> = bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
            Cow::Owned(String::from_utf16_lossy(&units))
        }
        None => String::from_utf8_lossy(bytes),
    };
    if text.contains('\r') || text.contains('\u{feff}') || text.contains('\u{1a}') {
        text.replace("\r\n", "\n").replace('\r', "\n").replace(['\u{feff}', '\u{1a}'], "").into()
    } else {
        text
    }
}

/// Full-width letters and digits, and typographic minus signs and primes, as ASCII.
pub(crate) fn narrowed(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(c) - 0xFEE0) as u8),
        '\u{2212}' | '\u{2013}' => '-',
        '\u{2019}' | '\u{2032}' => '\'',
        _ => c,
    }
}

/// The line up to its `#` comment.
pub(crate) fn uncommented(line: &str) -> &str {
    line.split_once('#').map_or(line, |(data, _)| data)
}

/// Whether `c` can stand between the words of a state or of a list of moves.
pub(crate) fn is_separator(c: char) -> bool {
    match narrowed(c) {
        ',' | ';' | '|' | '"' | '(' | ')' | '[' | ']' | '、' | '\u{200b}' | '“' | '”' => true,
        other => other.is_whitespace(),
    }
}

/// The words of a line, whatever separates them.
pub(crate) fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_separator).filter(|word| !word.is_empty())
}

/// An error at a line of a named input, with the line itself when it is at hand.
pub(crate) fn error_at(name: &str, line: usize, text: &str, cause: impl Display) -> Error {
    let shown = match text.trim() {
        "" => String::new(),
        text => format!("\n  line {line} | {}", excerpt(text, 100)),
    };
    Error::Input(format!("{name}:{line}: {cause}{shown}"))
}

/// Reads a whole file of at most `limit` bytes.
pub(crate) fn read_file(path: &Path, limit: u64) -> Result<Vec<u8>> {
    read_all(path, File::open(path).map_err(|error| Error::unreadable(path, &error))?, limit)
}

/// The same for any input with a name.
pub(crate) fn read_all(name: &Path, input: impl Read, limit: u64) -> Result<Vec<u8>> {
    let mut content = Vec::new();
    input
        .take(limit + 1)
        .read_to_end(&mut content)
        .map_err(|error| Error::unreadable(name, &error))?;
    if content.len() as u64 > limit {
        return Err(Error::Input(format!(
            "{}: larger than the limit of {}",
            name.display(),
            bytes(limit)
        )));
    }
    Ok(content)
}

/// The lines of a stream, one at a time.
pub(crate) struct Lines<'a> {
    pub(crate) name: String,
    /// The number of the current line, from 1.
    pub(crate) number: usize,
    pub(crate) line: String,
    input: Box<dyn BufRead + 'a>,
    raw: Vec<u8>,
    after_return: bool,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(name: &str, input: impl Read + 'a) -> Result<Self> {
        let input = as_utf8(input).map_err(|error| Error::unreadable(name.as_ref(), &error))?;
        let (name, line, raw) = (name.to_owned(), String::new(), Vec::new());
        Ok(Self { name, number: 0, line, input, raw, after_return: false })
    }

    pub(crate) fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(|error| Error::unreadable(path, &error))?;
        Self::new(&path.display().to_string(), file)
    }

    /// Moves to the next line, and returns whether there is one.
    pub(crate) fn advance(&mut self) -> Result<bool> {
        let found =
            self.read_raw().map_err(|error| Error::unreadable(self.name.as_ref(), &error))?;
        self.line.clear();
        if found {
            self.number += 1;
            let line = String::from_utf8_lossy(&self.raw);
            self.line.push_str(line.trim_matches(['\u{feff}', '\u{1a}']));
        }
        Ok(found)
    }

    fn read_raw(&mut self) -> io::Result<bool> {
        self.raw.clear();
        loop {
            let buffer = self.input.fill_buf()?;
            if buffer.is_empty() {
                return Ok(!self.raw.is_empty());
            }
            if std::mem::take(&mut self.after_return) && buffer[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.unwrap_or(buffer.len());
            self.raw.extend_from_slice(&buffer[..length]);
            self.after_return = end.is_some_and(|end| buffer[end] == b'\r');
            self.input.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(true);
            }
            if self.raw.len() as u64 > MAX_LINE {
                let (line, limit) = (self.number + 1, bytes(MAX_LINE));
                return Err(io::Error::other(format!("line {line} is longer than {limit}")));
            }
        }
    }

    /// An error at the current line.
    pub(crate) fn error(&self, cause: impl Display) -> Error {
        error_at(&self.name, self.number, &self.line, cause)
    }
}

fn as_utf8<'a>(mut input: impl Read + 'a) -> io::Result<Box<dyn BufRead + 'a>> {
    let mut start = Vec::new();
    input.by_ref().take(4).read_to_end(&mut start)?;
    if utf16_order(&start).is_none() {
        return Ok(Box::new(BufReader::with_capacity(1 << 16, Cursor::new(start).chain(input))));
    }
    input.take(MAX_LINE).read_to_end(&mut start)?;
    if start.len() as u64 > MAX_LINE {
        let limit = bytes(MAX_LINE);
        return Err(io::Error::other(format!(
            "UTF-16 input is limited to {limit}; save it as UTF-8"
        )));
    }
    Ok(Box::new(Cursor::new(decode(&start).into_owned())))
}
