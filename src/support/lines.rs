//! The lines of a stream, one at a time.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read};
use std::time::Duration;

use super::error::{Error, Result};
use super::memory::MIB;
use super::phrases::bytes;
use super::text::decoded;

/// The limit on the length of a line, in bytes.
const MAX_LINE: u64 = 256 * MIB;
/// The most bytes that are read ahead to detect the kind of input.
const MAX_BEGINNING: usize = 1 << 18;

/// Tells whether a stream is readable now, or becomes readable within the given time.
pub(crate) type Readiness<'a> = Box<dyn Fn(Duration) -> bool + 'a>;

pub(crate) struct Lines<'a> {
    pub(crate) name: String,
    /// The number of the current line, from 1.
    pub(crate) number: usize,
    pub(crate) line: String,
    input: BufReader<Box<dyn Read + 'a>>,
    is_ready: Readiness<'a>,
    /// Whether the stream has ended. A terminal would wait if it were asked again.
    is_exhausted: bool,
    /// A buffer of whole lines from the stream. `next` is the offset of the first unread line.
    stretch: String,
    next: usize,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(name: &str, input: impl Read + 'a, is_ready: Readiness<'a>) -> Self {
        Self {
            name: name.to_owned(),
            number: 0,
            line: String::new(),
            input: BufReader::with_capacity(1 << 16, Box::new(decoded(input))),
            is_ready,
            is_exhausted: false,
            stretch: String::new(),
            next: 0,
        }
    }

    /// Moves to the next line, and returns whether there is one.
    #[inline]
    pub(crate) fn advance(&mut self) -> Result<bool> {
        if self.next == self.stretch.len() {
            self.read_stretch()?;
        }
        let rest = &self.stretch[self.next..];
        if rest.is_empty() {
            return Ok(false);
        }
        let end = rest.bytes().position(|byte| matches!(byte, b'\r' | b'\n'));
        let (line, after) = rest.split_at(end.unwrap_or(rest.len()));
        self.next += line.len() + if after.starts_with("\r\n") { 2 } else { after.len().min(1) };
        self.number += 1;
        self.line.clear();
        self.line.push_str(line);
        Ok(true)
    }

    /// The buffered whole lines that follow the current line.
    #[inline]
    pub(crate) fn ahead(&self) -> &[u8] {
        &self.stretch.as_bytes()[self.next..]
    }

    /// Runs `test` on the first lines without consuming them, adding lines while it returns `None`.
    /// Returns false if the stream ends, or [`MAX_BEGINNING`] is reached, without an answer.
    pub(crate) fn begins_as(&mut self, test: impl Fn(&str) -> Option<bool>) -> Result<bool> {
        assert!(self.number == 0 && self.stretch.is_empty(), "nothing has been read");
        while !self.is_exhausted && self.stretch.len() < MAX_BEGINNING {
            self.extend_stretch()?;
            if let Some(answer) = test(&self.stretch) {
                return Ok(answer);
            }
        }
        Ok(false)
    }

    /// Reads all remaining lines. Fails if they take more than `limit` bytes.
    pub(crate) fn rest(&mut self, limit: u64) -> Result<String> {
        let mut text = String::new();
        while self.advance()? {
            text.extend([&self.line, "\n"]);
            if text.len() as u64 > limit {
                return Err(self.error(format!("larger than the limit of {}", bytes(limit))));
            }
        }
        Ok(text)
    }

    /// Skips the first `lines` lines of [`ahead`](Self::ahead), which take `bytes` bytes.
    #[inline]
    pub(crate) fn skip(&mut self, lines: usize, bytes: usize) {
        self.number += lines;
        self.next += bytes;
    }

    /// Whether more text, or the end of the stream, arrives within `time`. May skip blank lines.
    #[inline]
    pub(crate) fn has_more_within(&mut self, time: Duration) -> Result<bool> {
        while !self.is_exhausted
            && self.stretch.as_bytes()[self.next..].trim_ascii_start().is_empty()
        {
            while self.next < self.stretch.len() {
                self.advance()?;
            }
            if self.input.buffer().is_empty() && !(self.is_ready)(time) {
                return Ok(false);
            }
            self.read_stretch()?;
        }
        Ok(true)
    }

    fn read_stretch(&mut self) -> Result<()> {
        self.stretch.clear();
        self.next = 0;
        self.extend_stretch()
    }

    fn extend_stretch(&mut self) -> Result<()> {
        if !self.is_exhausted {
            let start = self.stretch.len();
            self.append_lines().map_err(|error| Error::unreadable(&self.name, error))?;
            self.is_exhausted = !self.stretch[start..].ends_with('\n');
        }
        Ok(())
    }

    /// Appends the next line to `stretch`, and every further whole line that is already buffered.
    fn append_lines(&mut self) -> io::Result<()> {
        if (&mut self.input).take(MAX_LINE).read_line(&mut self.stretch)? as u64 == MAX_LINE {
            let cause = format!("line {} is longer than {}", self.number + 1, bytes(MAX_LINE));
            return Err(io::Error::other(cause));
        }
        let buffer = self.input.buffer();
        let length = buffer.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        self.stretch.push_str(str::from_utf8(&buffer[..length]).expect("it has been decoded"));
        self.input.consume(length);
        Ok(())
    }

    /// An error at the current line.
    pub(crate) fn error(&self, cause: impl Display) -> Error {
        Error::at_line(&self.name, self.number, &self.line, cause)
    }

    /// An error at an earlier line, whose text is no longer available.
    pub(crate) fn error_at(&self, line: usize, cause: impl Display) -> Error {
        Error::at_line(&self.name, line, "", cause)
    }
}

#[test]
fn a_stream_and_a_whole_text_have_the_same_lines() {
    let text = "\u{feff}a\r\nb\rc\n\r\n\ré\n\nlast";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        let mut lines = Lines::new("text", bytes, Box::new(|_| true));
        let mut streamed = Vec::new();
        while lines.advance().unwrap() {
            streamed.push(lines.line.clone());
        }
        assert_eq!(streamed, ["a", "b", "c", "", "", "é", "", "last"]);
        assert_eq!(super::text::decode(bytes).lines().collect::<Vec<_>>(), streamed);
    }
}
