//! Contests: reading and writing a puzzle's judge format, running a solver, and verdicts.
//!
//! A judge format is data in the puzzle's definition. A case is one instance in an input, and a
//! solver is the program under test. A [`Judge`] does five jobs, each in a file of its own:
//! [`solve`], [`generate`], [`validate`], [`check`] and [`verify`].

mod batches;
mod board_reader;
mod cell_reader;
mod check;
mod consistency;
mod coverage;
mod doubts;
mod examiner;
mod format;
mod generate;
mod grader;
mod input;
mod last_words;
mod numbered_lines;
mod other_boards;
mod pace;
mod reader;
mod replies;
mod reply;
mod sample;
mod scramble_reader;
mod scrambler;
mod scratch;
mod settings;
mod solve;
mod solver;
mod solving;
mod tally;
mod template_reader;
mod template_replies;
mod titles;
mod validate;
mod verdict;
mod verification;
mod verify;

pub use check::{Checker, Objection};
pub use coverage::Coverage;
pub use format::Answer;
pub use generate::{TestInput, TestSet};
pub use input::Input;
pub use reader::CaseReader;
pub use settings::Judge;
pub use solver::{Solver, clean_up_for_exit};
pub use tally::Score;
pub use verdict::Verdict;
pub use verification::{Failure, Stop, Timing, Verification};
pub use verify::Watcher;
