//! Lower bounds on distances, from pattern databases.
//!
//! A *pattern database* holds, for every placement of a few pieces, the least cost of bringing those
//! pieces home. No solution of the whole puzzle can cost less, so the bound is *admissible*. See
//! Culberson and Schaeffer, "Pattern databases" (1998).
//!
//! | file | job |
//! | --- | --- |
//! | [`pieces`] | a state as the location of each piece |
//! | [`patterns`] | which pieces a database tracks, and which moves it pays for |
//! | [`ranking`], [`build`], [`column_maps`] | numbering the placements, and finding their distances |
//! | [`database`] | one database, and its file |
//! | [`views`] | the symmetric images and the inverse of a state |
//! | [`lookup`], [`terms`] | finding a state's entry, and choosing the lookups that are worth making |
//! | [`ladder`] | ever larger databases, as the search earns them |
//! | [`guide`], [`projection`] | a user's own databases |

mod build;
mod column_maps;
mod database;
mod guide;
mod ladder;
mod lookup;
mod patterns;
mod pieces;
mod projection;
mod ranking;
mod terms;
mod views;

pub(crate) use guide::Guides;
pub(crate) use ladder::Ladder;
pub(crate) use pieces::{Location, Pieces};
pub(crate) use terms::Heuristic;
