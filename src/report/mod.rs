//! CSV, JSON, HTML, SVG and terminal text from results, and the progress bar.
//!
//! A [`Report`] holds what is said of one puzzle, as text and numbers, so that no writer needs to
//! know the puzzle's types. No report holds a time, so a run can be repeated byte for byte.

mod axis;
mod chart;
mod content;
mod csv;
mod description;
mod diameter;
mod drawing;
mod folder;
mod forecast;
mod graph;
mod html;
mod index;
mod instances;
mod json;
mod level_log;
mod overview;
mod page;
mod paper;
mod placement;
mod presentation;
mod progress;
mod series;
mod subject;
mod summary;
mod table;
mod terminal;
mod terms;
mod verification;
mod written;

#[cfg(test)]
mod tests;

pub use content::Report;
pub use diameter::DiameterReport;
pub(crate) use drawing::{Figures, Instance, Sketch};
pub use drawing::{Grid, Tile};
pub use folder::{PuzzleFolder, ReportFolder};
pub use graph::GraphFormat;
pub use level_log::LevelLog;
pub use overview::Overview;
pub(crate) use presentation::{Origin, Presentation};
pub use progress::{progress_bar, progress_bar_after};
pub(crate) use subject::Subject;
pub(crate) use terms::Terms;
pub use verification::FailureFolder;
