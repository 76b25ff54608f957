//! Answering "how far is this instance, and how is it solved?". Each way to do so is an [`Oracle`].
//!
//! | oracle | it answers from |
//! | --- | --- |
//! | [`table`] | one search of the whole graph |
//! | [`from_start`] | a search of what the instances reach |
//! | [`pairs`] | the listed graph, or a search towards each target |
//! | [`colours`] | the table of one colour |
//! | [`bidirectional`] | two small searches for each instance |
//! | [`ida`] | a depth-first search for each instance, guided by pattern databases |
//! | [`any_step`] | an oracle for each of several goals |
//!
//! [`full_search`] makes one of the first four oracles. As instances come, the [`chooser`] decides
//! whether a full search is cheaper than a [`race`] between bidirectional search and IDA*.

mod answer;
mod answer_key;
mod any_step;
mod bidirectional;
mod case;
mod chooser;
mod colours;
mod from_start;
mod full_search;
mod game;
mod ida;
mod interface;
mod pairs;
mod pathfinder;
mod race;
mod solutions;
mod table;

pub use answer_key::AnswerKey;
pub use case::Case;
pub(crate) use chooser::Chooser;
pub(crate) use colours::ColourOracle;
pub(crate) use from_start::StartOracle;
pub(crate) use full_search::{SavedTable, goal_table};
pub(crate) use game::GameOracle;
pub(crate) use interface::Oracle;
pub(crate) use pairs::{ListedGraph, PairOracle};
pub use pathfinder::Pathfinder;
pub(crate) use solutions::Solutions;
