//! The one error type.

use std::io;
use std::path::{Path, PathBuf};

/// A result whose error is an [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Why a puzzle could not be read or searched. Each message is written for the end user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A puzzle, state or option is wrong. The message names the file and line, if there is one.
    #[error("{0}")]
    Input(String),

    /// The job needs more memory or disk than it may use. The message says what to try.
    #[error("{0}")]
    TooLarge(String),

    /// A table or checkpoint does not hold what was written to it.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },

    /// The operating system refused to read or write a file.
    #[error("{}: {source}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// The system's error.
        source: io::Error,
    },
}

impl Error {
    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::Input(message.into())
    }

    pub(crate) fn damaged(path: &Path, cause: impl Into<String>) -> Self {
        Self::Damaged { path: path.to_owned(), cause: cause.into() }
    }

    /// For a file that the user named: naming one that cannot be opened is bad input.
    pub(crate) fn unreadable(path: &Path, source: &io::Error) -> Self {
        Self::Input(format!("cannot read {}: {source}", path.display()))
    }
}

/// Attaches a file's name to an I/O error.
pub(crate) trait AtPath<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> AtPath<T> for io::Result<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|source| Error::Io { path: path.as_ref().to_owned(), source })
    }
}
