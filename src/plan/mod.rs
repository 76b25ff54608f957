//! Deciding how a puzzle will be counted, before any work is done, and then making the search.
//!
//! A [`GraphPlan`] is the plan of a whole job. Most jobs are one [`SearchPlan`], for which the
//! [`planner`] picks an engine. Questions about all [`pairs`], the [`census`] and all boards of
//! [`games`] have plans of their own.

mod agreement;
mod census;
mod games;
mod graph_memory;
mod graph_plan;
mod pairs;
mod planner;
mod repeats;
mod run;
mod search_plan;

#[cfg(test)]
mod encoding_tests;
#[cfg(test)]
pub(crate) mod engine_tests;
#[cfg(test)]
mod resume_tests;
#[cfg(test)]
mod structure_tests;

pub(crate) use census::{CensusPlan, ColourPlans, one_colour_plan};
pub(crate) use games::GamePlan;
pub(crate) use graph_plan::{GraphPlan, Work};
pub(crate) use pairs::PairsPlan;
pub(crate) use repeats::Repeats;
pub(crate) use run::Searched;
pub(crate) use search_plan::{Profile, SearchPlan};
