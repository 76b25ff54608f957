//! A file or stream, with the name that messages give it.

use std::fmt;
use std::io::Read;
use std::path::Path;

use crate::support::error::Result;
use crate::support::text::open;

/// Text for a [`Judge`](crate::Judge) to read.
pub struct Input<'a> {
    pub(super) name: String,
    pub(super) stream: Box<dyn Read + 'a>,
}

impl<'a> Input<'a> {
    /// Opens a file.
    pub fn file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Ok(Self::stream(path.display().to_string(), open(path)?))
    }

    /// Any other source, such as standard input or a string's bytes.
    pub fn stream(name: impl Into<String>, stream: impl Read + 'a) -> Self {
        Self { name: name.into(), stream: Box::new(stream) }
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Input").field(&self.name).finish()
    }
}
