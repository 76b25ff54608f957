//! A goal of sliding blocks, and how it is read from a picture.

use itertools::Itertools;

use super::drawing::{Drawing, Fault};
use super::floor::Floor;
use super::kinds::{Block, EMPTY, Kind, OPEN, Places, WALL};
use crate::definition::state::Value;
use crate::support::phrases::quoted;

/// One goal: where some blocks must be, and which places must be empty.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Wanted {
    /// Each named kind with the anchor that its block must have, sorted.
    pub(super) blocks: Vec<(usize, Value)>,
    pub(super) empty: Places,
}

impl Wanted {
    /// The goal as the rows of a picture, which [`read_goal`] reads back.
    pub(super) fn picture(&self, floor: &Floor, kinds: &[Kind]) -> Vec<String> {
        let mut rows = vec![vec![OPEN; floor.columns]; floor.rows];
        let mut draw = |places: Places, label| {
            for place in places.numbers().map(|number| floor.place(number)) {
                rows[place.row as usize][place.column as usize] = label;
            }
        };
        draw(self.empty, EMPTY);
        for &(kind, anchor) in &self.blocks {
            let covered = kinds[kind].covered(anchor).expect("a goal has its blocks on the floor");
            draw(covered, &kinds[kind].labels[0]);
        }
        rows.iter().map(|row| row.join(" ")).collect()
    }
}

pub(super) fn read_goal(goal: &Drawing, floor: &Floor, kinds: &[Kind]) -> Result<Wanted, Fault> {
    if [goal.rows(), goal.columns()] != [floor.rows, floor.columns] {
        let cause = format!(
            "the goal has {} rows of {}, but the board has {} rows of {}",
            goal.rows(),
            goal.columns(),
            floor.rows,
            floor.columns
        );
        return Err(Fault::in_row(0, cause));
    }
    let mut wanted = Wanted { blocks: Vec::new(), empty: Places::default() };
    for (place, label) in goal.cells() {
        match (floor.number(place), label) {
            (_, OPEN) | (None, WALL) => {}
            (None, _) => {
                return Err(Fault::at(place, format!("the board has a wall at {}", place.name())));
            }
            (Some(_), WALL) => {
                return Err(Fault::at(place, format!("the board has no wall at {}", place.name())));
            }
            (Some(number), EMPTY) => _ = wanted.empty.insert(number),
            (Some(_), _) => {}
        }
    }
    for Block { label, anchor, shape } in Block::all_in(goal, "block")? {
        let Some(kind) = kinds.iter().position(|kind| kind.labels.contains(&label)) else {
            let known = kinds.iter().flat_map(|kind| &kind.labels).sorted().join(" ");
            let cause = format!(
                "the goal names {}, but the board has no such block; the blocks are {known}",
                quoted(&label)
            );
            return Err(Fault::at(anchor, cause));
        };
        if kinds[kind].shape != shape {
            let cause =
                format!("block {} has another shape on the board; draw all of it", quoted(&label));
            return Err(Fault::at(anchor, cause));
        }
        let number = floor.number(anchor).expect("no block is on a wall");
        if kinds[kind].covered(number).is_none() {
            return Err(Fault::at(anchor, format!("{} cannot leave its lane", quoted(&label))));
        }
        wanted.blocks.push((kind, number));
    }
    if wanted.blocks.is_empty() {
        return Err(Fault::in_row(0, "the goal names no block: draw one where it must end"));
    }
    wanted.blocks.sort_unstable();
    Ok(wanted)
}
