//! Reads text in UTF-8, or in the encoding that a byte-order mark names, with any line ending.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::error::{Error, Result};
use super::phrases::bytes;

/// The reason for refusing a text with a zero byte. Every line of UTF-16 has such a byte.
pub(crate) const ZERO_BYTE: &str =
    "it has a zero byte: if it is UTF-16, save it with a byte-order mark, or as UTF-8";

/// Decodes the input to UTF-8. Invalid bytes become U+FFFD, which is harmless in a comment.
pub(super) fn decoded(input: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build(input)
}

/// Decodes a whole text, and turns every line ending into `\n`.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    decoded(bytes).read_to_string(&mut text).expect("a slice can be read, and decodes to UTF-8");
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// Maps full-width letters and digits, and typographic minus signs and primes, to ASCII.
pub(crate) fn ascii_form(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(c) - 0xFEE0) as u8),
        '\u{2212}' | '\u{2013}' => '-',
        '\u{2019}' | '\u{2032}' => '\'',
        _ => c,
    }
}

/// A text with each character in its [`ascii_form`].
pub(crate) fn in_ascii_form(text: &str) -> String {
    text.chars().map(ascii_form).collect()
}

/// The line up to its `#` comment.
pub(crate) fn uncommented(line: &str) -> &str {
    line.split_once('#').map_or(line, |(data, _)| data)
}

/// Whether `c` can stand between the tokens of a state or of a list of moves.
pub(crate) fn is_separator(c: char) -> bool {
    match ascii_form(c) {
        ',' | ';' | '|' | '"' | '(' | ')' | '[' | ']' | '、' | '\u{200b}' | '“' | '”' => true,
        // Concatenated files keep their byte-order marks.
        '\u{feff}' => true,
        other => other.is_whitespace(),
    }
}

/// The tokens of a line, whatever separates them.
pub(crate) fn tokens(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_separator).filter(|token| !token.is_empty())
}

/// Splits `a*3` into `a` and 3. Any other token is returned whole, with a count of 1.
pub(crate) fn repetition(token: &str) -> (&str, usize) {
    if let Some((label, times)) = token.rsplit_once('*')
        && !label.is_empty()
        && let Ok(times) = times.parse()
    {
        return (label, times);
    }
    (token, 1)
}

/// Splits `ab*3c` into `ab`, 3 and `c`. `None` if the token has no such repetition.
#[inline]
pub(crate) fn split_repetition(token: &str) -> Option<(&str, usize, &str)> {
    let (labels, rest) = token.split_once('*').filter(|(labels, _)| !labels.is_empty())?;
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((labels, rest[..rest.len() - after.len()].parse().ok()?, after))
}

pub(crate) fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|error| Error::unreadable(path, error))
}

/// Reads a whole input of at most `limit` bytes.
pub(crate) fn read_all(name: &Path, input: impl Read, limit: u64) -> Result<Vec<u8>> {
    let mut content = Vec::new();
    let read = input.take(limit + 1).read_to_end(&mut content);
    if read.map_err(|error| Error::unreadable(name, error))? as u64 > limit {
        let limit = bytes(limit);
        return Err(Error::Input(format!("{}: larger than the limit of {limit}", name.display())));
    }
    Ok(content)
}
