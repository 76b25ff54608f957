//! Puzzles of cells and pieces, as data.
//!
//! A family of the [`catalog`] or one of the [`readers`] fills in a [`Declaration`]. Together with
//! the user's [`Overrides`], the declaration becomes a [`Definition`]. A definition holds its
//! [`Rules`], which determine all distances, and also its names, [`Notation`] and presentation.

mod action;
mod all_moves;
mod ambiguity;
mod bandages;
mod board;
mod boards;
mod brackets;
mod branches;
mod builder;
mod catalog;
mod contest;
mod costs;
mod cube_notation;
mod declaration;
mod derived;
mod finish;
mod games;
mod generated;
mod generator;
mod goal;
mod inventory;
mod load;
mod marks;
mod mask;
mod move_list;
mod moves;
mod neighbours;
mod notation;
mod numbers;
mod packing;
mod parameters;
mod pattern;
mod presentation;
mod prices;
mod puzzle;
mod puzzle_orientations;
mod question;
mod ranges;
mod readers;
mod restrictions;
mod rules;
mod sequence;
mod source;
mod state;
mod step_goals;
mod steps;
mod sticker_mask;
mod sweep;
mod twins;
mod vectors;
mod writer;

#[cfg(test)]
mod tests;

pub(crate) use action::{Action, Condition, Step};
use bandages::Bandage;
pub(crate) use board::{
    Board, CarRules, Fault, Game, Ground, Look, MAX_KINDS, Piece, Place, Scenery, column_name,
};
pub use builder::DefinitionBuilder;
pub use catalog::{Family, families};
pub(crate) use costs::{Cost, Costs, MAX_COST};
use cube_notation::{CubeRotations, image_of_face, rotated};
use declaration::{Declaration, MAX_CELLS, MAX_MOVES, MAX_ORIENTATIONS};
pub(crate) use generated::GeneratedMoves;
pub(crate) use goal::Goal;
pub(crate) use load::MAX_FILE;
pub use move_list::Move;
pub use moves::Metric;
use moves::{NamedMove, power_by_name, slides};
use notation::{CellSet, Label, MAX_VALUES};
pub(crate) use notation::{LabelStyle, Notation};
pub use numbers::NumberNotation;
pub(crate) use parameters::Parameters;
pub(crate) use pattern::{Facts, Filling, Pattern, as_state, fits, of_facts, stock_of};
pub use presentation::Accept;
use presentation::{Changes, Origin};
pub(crate) use presentation::{
    Decoration, DrawingStyle, Field, Framing, JudgeFormat, NamedFiles, Part, Picture, Point,
    Template,
};
use prices::Price;
pub use puzzle::Definition;
pub(crate) use puzzle::QuestionKind;
use puzzle_orientations::PuzzleOrientations;
pub(crate) use rules::Rules;
pub use source::Overrides;
pub(crate) use source::Source;
pub use state::State;
pub(crate) use state::{Arrangement, Cell, CellValues, Value, Values, in_order, state_bytes};
use sticker_mask::StickerMask;
pub use sweep::{Member, Skipped, Sweep};
