//! The public types that are generic over a [`Puzzle`](crate::Puzzle).
//!
//! Each type wraps one that works on the compiled graph, and only converts states and moves:
//! [`Plan`] wraps a `GraphPlan`, [`Table`] a `GraphTable`, and [`Analysis`] a `GraphAnalysis`.

mod analysis;
mod plan;
mod proven;
mod reports;
mod table;
mod verify;

pub use analysis::Analysis;
pub use plan::Plan;
pub use table::Table;
pub use verify::Mismatch;
