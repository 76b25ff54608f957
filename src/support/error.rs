//! The crate's only error type.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

use super::count::StateCount;
use super::phrases::{excerpt, grouped, quoted};
use super::shortage::Shortage;

/// The name that error messages give to a job's output stream.
pub(crate) const OUTPUT: &str = "the output";

/// A result whose error is an [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Why a job failed. Each message is written for the end user, and names no program's flags.
///
/// [`kind`](Self::kind) sorts errors broadly, and the variants' fields give the details.
/// [`Search::run`](crate::Search::run), [`Definition::load`](crate::Definition::load) and
/// [`Table::open`](crate::Table::open) give less detail: where the kind is `Input` or `TooLarge`,
/// they return the variant of that name. The documentation of each names a function that keeps the
/// details.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A puzzle, state or option is wrong, in a way that has no variant of its own.
    #[error("{0}")]
    Input(String),

    /// A [`Shortage`](Self::Shortage), as its message alone.
    #[error("{0}")]
    TooLarge(String),

    /// A table or checkpoint does not hold what was written to it.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with the file.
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

    /// A line of a definition, or of a list of instances, is wrong.
    #[error("{file}:{line}: {cause}{}", shown_line(*line, text))]
    #[non_exhaustive]
    Syntax {
        /// The name of the file or stream.
        file: String,
        /// The line's number, from 1.
        line: usize,
        /// The text of the line, or an empty string if the text is no longer available.
        text: String,
        /// What is wrong with the line.
        cause: String,
    },

    /// A file that the user named cannot be read.
    #[error("cannot read {}: {source}", path.display())]
    #[non_exhaustive]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// The system's error.
        source: io::Error,
    },

    /// A puzzle's name matches neither a family of the catalog nor a definition file.
    #[error("unknown puzzle {}{hint}", quoted(name))]
    #[non_exhaustive]
    UnknownPuzzle {
        /// The name.
        name: String,
        /// The end of the message, which suggests the nearest family or lists all families.
        hint: String,
    },

    /// Several cases were to be written to one input, in a judge format that has no room for them.
    #[error("an input in this format has only one case; for more cases, write them to a folder")]
    OneCaseAnInput,

    /// One of the [`Overrides`](crate::Overrides) does not fit the puzzle.
    #[error("{setting} {}: {cause}", quoted(value))]
    #[non_exhaustive]
    Override {
        /// The setting that was overridden.
        setting: Setting,
        /// The value given for the setting.
        value: String,
        /// What is wrong with the value.
        cause: String,
    },

    /// The engine that was asked for cannot take the puzzle.
    #[error("the {engine} engine cannot take {puzzle}: {cause}")]
    #[non_exhaustive]
    Unsuited {
        /// The engine.
        engine: &'static str,
        /// The puzzle's name.
        puzzle: String,
        /// Why the engine cannot take the puzzle.
        cause: &'static str,
    },

    /// The job needs more memory or disk than it may use, or passes a stated limit.
    #[error("{0}")]
    Shortage(Box<Shortage>),

    /// Every instance was asked for, and there are too many to go through.
    #[error("{puzzle} has {} boards, too many to list", grouped(count))]
    #[non_exhaustive]
    TooManyInstances {
        /// The puzzle's name.
        puzzle: String,
        /// The number of instances, in decimal digits.
        count: String,
    },

    /// The work folder holds a search that this job cannot resume.
    #[error("{}: {conflict}", folder.display())]
    #[non_exhaustive]
    WorkDir {
        /// The folder.
        folder: PathBuf,
        /// Why the job cannot use the folder.
        conflict: Conflict,
    },

    /// A table was built for another puzzle.
    #[error(
        "{}: the table is for another puzzle: it was built for {}, with other goals or moves than \
         {} has here; if it is the same puzzle, build the table again",
        path.display(), format_args!("`{}`", excerpt(built_for, 300)), quoted(asked_for)
    )]
    #[non_exhaustive]
    OtherPuzzle {
        /// The table's file.
        path: PathBuf,
        /// The puzzle name stored in the table, with any changes to the puzzle.
        built_for: String,
        /// The name of the puzzle that the table was opened for.
        asked_for: String,
    },

    /// The methods of a [`Puzzle`](crate::Puzzle) contradict each other.
    #[error("the puzzle's `{method}` is wrong: {evidence}")]
    #[non_exhaustive]
    Inconsistent {
        /// The method that disagrees with `successors`, or with itself.
        method: &'static str,
        /// The states that show the contradiction.
        evidence: String,
    },

    /// An instance is beyond the distance searched, or unsolvable. Only a longer search can tell.
    #[error("the search stopped at distance {limit}, and has not reached this instance")]
    #[non_exhaustive]
    TooFar {
        /// The greatest distance that was searched.
        limit: u32,
    },

    /// The job's [`Cancellation`](crate::Cancellation) was raised.
    #[error("cancelled")]
    Cancelled,
}

/// What sort of failure an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input or the question is wrong.
    Input,
    /// The job does not fit.
    TooLarge,
    /// A stored file is damaged.
    Damaged,
    /// The system refused a read or a write.
    Io,
    /// The job was cancelled.
    Cancelled,
}

/// A part of the [`Overrides`](crate::Overrides).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// A goal.
    Goal,
    /// A forbidden state.
    Forbidden,
    /// One of the moves to use.
    Move,
    /// The start.
    Start,
    /// The level of a file that has several.
    Level,
    /// The cost of a move.
    Cost,
    /// A pattern of the states to count.
    Only,
    /// The judge format.
    Judge,
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Goal => "the goal",
            Self::Forbidden => "the forbidden state",
            Self::Move => "the move",
            Self::Start => "the start",
            Self::Level => "the level",
            Self::Cost => "the cost",
            Self::Only => "the pattern",
            Self::Judge => "the judge format",
        })
    }
}

/// Why a work folder cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Conflict {
    /// Another run is using the folder.
    #[error("another run is using this work folder")]
    InUse,
    /// The folder holds a search of another puzzle, which has this name.
    #[error("this work folder holds another puzzle, or other options: {}; use another folder", quoted(.0))]
    OtherPuzzle(String),
    /// The stored search was begun with this engine or method.
    #[error(
        "the search in this folder was begun with the method `{0}`; resume it with the same options, or empty the folder"
    )]
    OtherMethod(String),
    /// The stored search keeps no distances, and this job needs them.
    #[error(
        "the search in this folder was begun by an analysis, and has not kept the distances that this job needs; use another folder"
    )]
    NoDistances,
    /// The stored search was begun by this many processes.
    #[error("the search in this folder was begun by {0} processes, and needs the same number")]
    Processes(usize),
    /// The stored search has reached this distance, which is past the requested maximum.
    #[error("the search in this folder is already at distance {0}")]
    PastMaxDistance(u32),
    /// The folder's checkpoint has a newer format or index version.
    #[error("the search in this folder was saved by a newer antipodes")]
    Newer,
}

impl Error {
    /// What sort of failure this is.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::TooLarge(_) | Self::Shortage(_) => ErrorKind::TooLarge,
            Self::Damaged { .. } => ErrorKind::Damaged,
            Self::Io { .. } => ErrorKind::Io,
            Self::Cancelled => ErrorKind::Cancelled,
            Self::Input(_)
            | Self::Syntax { .. }
            | Self::Unreadable { .. }
            | Self::UnknownPuzzle { .. }
            | Self::OneCaseAnInput
            | Self::Override { .. }
            | Self::Unsuited { .. }
            | Self::TooManyInstances { .. }
            | Self::WorkDir { .. }
            | Self::OtherPuzzle { .. }
            | Self::TooFar { .. }
            | Self::Inconsistent { .. } => ErrorKind::Input,
        }
    }

    /// Converts the error to the variant named after its kind, for callers that match on variants.
    pub(crate) fn broadened(self) -> Self {
        match self.kind() {
            ErrorKind::Input => Self::Input(self.to_string()),
            ErrorKind::TooLarge => Self::TooLarge(self.to_string()),
            ErrorKind::Damaged | ErrorKind::Io | ErrorKind::Cancelled => self,
        }
    }

    /// Attaches the puzzle's number of states to a shortage. Other errors are unchanged.
    pub(crate) fn about_states(self, states: &StateCount) -> Self {
        match self {
            Self::Shortage(shortage) => shortage.with_states(states).into(),
            other => other,
        }
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::Input(message.into())
    }

    pub(crate) fn at_line(file: &str, line: usize, text: &str, cause: impl fmt::Display) -> Self {
        let text = excerpt(text.trim(), 100);
        Self::Syntax { file: file.to_owned(), line, text, cause: cause.to_string() }
    }

    pub(crate) fn damaged(path: &Path, cause: impl Into<String>) -> Self {
        Self::Damaged { path: path.to_owned(), cause: cause.into() }
    }

    pub(crate) fn unreadable(path: impl AsRef<Path>, source: io::Error) -> Self {
        Self::Unreadable { path: path.as_ref().to_owned(), source }
    }

    /// The error for a read or write of the file or stream with this name.
    pub fn io(path: impl AsRef<Path>, source: io::Error) -> Self {
        Self::Io { path: path.as_ref().to_owned(), source }
    }
}

impl From<Shortage> for Error {
    fn from(shortage: Shortage) -> Self {
        Self::Shortage(Box::new(shortage))
    }
}

fn shown_line(line: usize, text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("\n  line {line} | {text}") }
}

/// Attaches a file's name to an I/O error.
pub(crate) trait AtPath<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> AtPath<T> for io::Result<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|source| Error::io(path, source))
    }
}
