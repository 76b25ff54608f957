//! Hungarian rings: two rings of distinct balls that cross once or twice.

use super::arguments::Arguments;
use super::{Built, Family};
use crate::puzzle::{Action, BaseMove, Draft, Notation, Set, State, Value};

pub(super) const FAMILIES: &[Family] = &[Family::new(
    "hungarian-rings:6x6,left-gap=2,right-gap=2",
    "two rings that cross at slot 0 and at the gaps; gaps of 0 cross once",
    rings,
)];

fn rings(arguments: &mut Arguments) -> Built {
    let (left, right) = arguments.dimensions(2..=100)?;
    let left_gap = arguments.number("left-gap", 2.min(left - 1), 0..=left - 1)?;
    let right_gap = arguments.number("right-gap", left_gap.min(right - 1), 0..=right - 1)?;
    if (left_gap == 0) != (right_gap == 0) {
        return Err("either both gaps are 0, or neither is".into());
    }
    let mut own = left..;
    let cell = |slot| match slot {
        0 => Some(0),
        _ if slot == right_gap => Some(left_gap),
        _ => own.next(),
    };
    let right_ring: Vec<usize> = (0..right).filter_map(cell).collect();
    let moves = vec![
        BaseMove::new("L", Action::cycle(0..left)),
        BaseMove::new("R", Action::cycle(right_ring)),
    ];
    let notation = Notation::new(vec![Set::plain(own.start, 1..=own.start).called("ball")])?;
    Ok(Draft { inverses: true, ..Draft::new(notation, State::of(0..own.start as Value), moves) })
}
