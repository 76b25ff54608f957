//! The program, run as a user runs it.

mod common;

mod answers;
mod boards;
mod browser;
#[cfg(unix)]
mod contests;
mod costs;
#[cfg(unix)]
mod coverage;
mod cube;
mod definitions;
mod designers;
mod diameter;
mod docs;
mod export;
mod far;
mod field;
mod formats;
mod founding;
mod games;
mod input;
#[cfg(unix)]
mod judging;
mod kept_files;
#[cfg(unix)]
mod launchers;
#[cfg(target_os = "linux")]
mod memory;
#[cfg(all(unix, feature = "mpi"))]
mod mpi;
mod other_programs;
mod patterns;
mod planning;
mod psvn;
mod published;
mod reports;
#[cfg(unix)]
mod resume;
mod stored;
mod sweeps;
mod tables;
mod twisty;
