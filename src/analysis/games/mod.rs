//! All boards of a game: their [`count`], the [`listing`] of the hardest ones, and level [`pack`]s.
//!
//! A *level* is one position that stands for its connected component.

mod climb;
mod count;
mod listing;
mod pack;

#[cfg(test)]
mod tests;

pub(super) use listing::AllBoards;
pub use listing::Level;
pub(super) use pack::Packs;
