//! A file or stream, with the name that messages give it.

use std::fmt;
use std::io::Read;
use std::path::Path;

use crate::support::error::{Error, Result};
use crate::support::lines::{Lines, Readiness};
use crate::support::text::open;

/// Text for a [`Judge`](crate::Judge) to read.
pub struct Input<'a> {
    pub(super) name: String,
    pub(super) stream: Box<dyn Read + 'a>,
    is_ready: Readiness<'a>,
}

impl<'a> Input<'a> {
    /// Opens a file.
    pub fn file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = open(path)?;
        let is_ready = readiness(file.try_clone().map_err(|error| Error::unreadable(path, error))?);
        Ok(Self { is_ready, ..Self::stream(path.display().to_string(), file) })
    }

    /// Standard input. Another program can feed it a case at a time, and wait for each answer.
    pub fn standard() -> Self {
        let is_ready = readiness(std::io::stdin());
        Self { is_ready, ..Self::stream("standard input", std::io::stdin()) }
    }

    /// Wraps any reader, such as a string's bytes. Many cases are read before any is answered.
    pub fn stream(name: impl Into<String>, stream: impl Read + 'a) -> Self {
        Self { name: name.into(), stream: Box::new(stream), is_ready: Box::new(|_| true) }
    }

    pub(super) fn into_lines(self) -> Lines<'a> {
        Lines::new(&self.name, self.stream, self.is_ready)
    }
}

#[cfg(unix)]
fn readiness<'a>(source: impl std::os::fd::AsFd + 'a) -> Readiness<'a> {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    Box::new(move |time| {
        let time = Timespec::try_from(time).expect("the time is short");
        poll(&mut [PollFd::new(&source, PollFlags::IN)], Some(&time)).is_ok_and(|ready| ready > 0)
    })
}

/// Without `poll`, no input counts as ready, so cases are answered after each read that has some.
#[cfg(not(unix))]
fn readiness<'a, T>(_: T) -> Readiness<'a> {
    Box::new(|_| false)
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Input").field(&self.name).finish()
    }
}
