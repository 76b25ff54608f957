//! The program, run as a user runs it.

mod common;

mod browser;
mod diameter;
mod docs;
mod founding;
mod input;
#[cfg(unix)]
mod judging;
#[cfg(all(unix, feature = "mpi"))]
mod mpi;
mod planning;
mod published;
mod reports;
#[cfg(unix)]
mod resume;
mod stored;
mod tables;
