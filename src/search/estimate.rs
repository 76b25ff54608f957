//! A plan as plain data.

use std::fmt;

use crate::support::count::StateCount;
use crate::support::phrases::bytes;

/// How the instances will be counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// One search, on the [sparse](crate::Engine::Sparse) engine.
    Sparse,
    /// One search, on the [dense](crate::Engine::Dense) engine.
    Dense,
    /// One search, on the [block](crate::Engine::Blocks) engine.
    Blocks,
    /// Searches from every state, many at once.
    Pairs,
    /// Inclusion and exclusion, over the distances of one colour.
    Census,
    /// One search, on the [dial](crate::Engine::Dials) engine.
    Dials,
    /// A small search for each set of pieces that a board of a game can have.
    Sets,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// What a [`Plan`](crate::Plan) will do, and what that takes. It displays as `info` prints it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The number of states. For a Rust puzzle, only the size of its ranking is known.
    pub states: Option<StateCount>,
    /// The number of pairs, where an instance is a start and a target.
    pub pairs: Option<StateCount>,
    /// The engine, or other method.
    pub method: Method,
    /// Why the method was chosen, in a few words.
    pub reason: String,
    /// The whole process's memory in bytes. An upper bound for the sparse engine and the census.
    pub memory: u64,
    /// The most bytes that the work folder will hold.
    pub disk: u64,
    /// Whether the levels are kept on disk, since they do not fit the memory.
    pub on_disk: bool,
    /// Whether the search keeps every state's distance. See
    /// [`Search::keep_table`](crate::Search::keep_table).
    pub keeps_table: bool,
    /// Without a table, the bytes of `memory` that are for the last levels and their solutions.
    pub(crate) lists: u64,
}

impl Estimate {
    /// An estimate that knows no number of states, and needs no disk.
    pub(crate) fn new(method: Method, reason: impl Into<String>, memory: u64) -> Self {
        Self {
            states: None,
            pairs: None,
            method,
            reason: reason.into(),
            memory,
            disk: 0,
            on_disk: false,
            keeps_table: true,
            lists: 0,
        }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.states, &self.pairs) {
            (Some(states), Some(pairs)) => {
                writeln!(f, "states  {states}\npairs   {}", pairs.with_proof())?
            }
            (Some(states), None) => writeln!(f, "states  {}", states.with_proof())?,
            (None, _) => {}
        }
        writeln!(f, "engine  {}: {}", self.method, self.reason)?;
        let up_to =
            if matches!(self.method, Method::Sparse | Method::Census) { "up to " } else { "" };
        write!(f, "memory  {up_to}{}", bytes(self.memory))?;
        if self.disk > 0 {
            write!(f, "\ndisk    up to {}", bytes(self.disk))?;
        }
        Ok(())
    }
}
