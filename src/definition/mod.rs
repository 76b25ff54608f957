//! Puzzles of cells and pieces, as data: their rules, the catalog, and the readers of files.

mod action;
pub(crate) mod catalog;
mod declaration;
mod moves;
mod notation;
mod picture;
mod puzzle;
mod readers;
mod rules;

pub(crate) use action::{Action, Condition, Step};
pub(crate) use declaration::{
    Declaration, MAX_CELLS, MAX_GOALS, MAX_ORIENTATIONS, Overrides, Source,
};
pub(crate) use moves::{Metric, NamedMove, check_move_name, power_by_name, slides};
pub(crate) use notation::{CellSet, Label, LabelStyle, Notation};
pub(crate) use picture::{Decoration, DrawingStyle, Picture, Point};
pub use puzzle::{Definition, Move};
pub(crate) use puzzle::{Judge, Problem};
pub use rules::State;
pub(crate) use rules::{Cell, Rules, Value, Values};

pub(crate) use crate::puzzle::{Puzzle, Ranking, Structure};
