//! `antipodes._native`: the library's public items, in Python's types.
//!
//! The package in `python/antipodes` gives them their names, keywords and documentation.

mod analysis;
mod diameter;
mod errors;
mod explore;
mod job;
mod object_set;
mod options;
mod pickling;
mod puzzle;
mod sweep;
mod table;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::analysis::{Analysis, analyze};
    #[pymodule_export]
    use super::diameter::{Diameter, diameter};
    #[pymodule_export]
    use super::explore::{Exploration, Objects, Rows};
    #[pymodule_export]
    use super::options::{Changes, Selection, Settings};
    #[pymodule_export]
    use super::puzzle::{Puzzle, families, solve};
    #[pymodule_export]
    use super::sweep::{Sweep, sweep};
    #[pymodule_export]
    use super::table::{DeadEnds, Table, open_table, search};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MOST_HARDEST: u32 = u32::MAX;
}
