//! Judge formats, running a solver, and verdicts.

mod answer;
mod cases;
mod process;
mod session;
mod tally;
mod verdict;

pub(crate) use answer::{Answer, Format};
pub(crate) use cases::{CaseReader, write_input};
pub(crate) use process::{Solver, end_all_solvers};
pub(crate) use session::{Session, sample};
pub(crate) use tally::{Failure, Row, Tally};
pub(crate) use verdict::{Grader, Known, Verdict};
