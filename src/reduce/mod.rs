//! What a definition's structure tells without a search: its pieces, symmetries and number of states.

pub(crate) mod count;
mod move_group;
pub(crate) mod reduction;
mod relabel;
pub(crate) mod state_set;
mod stickers;
pub(crate) mod symmetry;
