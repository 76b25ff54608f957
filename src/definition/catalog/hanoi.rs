//! The Tower of Hanoi. A cell is a disc, smallest first, and shows the peg that it is on.

use itertools::Itertools;

use super::arguments::Arguments;
use super::{Built, Family};
use crate::definition::{
    Action, CellSet, Condition, Declaration, DrawingStyle, NamedMove, Notation, Picture, State,
};

pub(super) const FAMILIES: &[Family] = &[Family::new(
    "hanoi:10,pegs=3",
    "the Tower of Hanoi; move 02 takes peg 0's top disc to peg 2",
    hanoi,
)];

fn hanoi(arguments: &mut Arguments) -> Built {
    let discs = arguments.size(1..=64)?;
    let pegs = arguments.number("pegs", 3, 2..=10)? as u16;
    let lift = |(from, to): (u16, u16)| {
        let case =
            |disc: u16| {
                let smaller = (0..disc)
                    .cartesian_product([from, to])
                    .map(|(cell, value)| Condition { cell, value, holds: false });
                let on_top = smaller.chain([Condition { cell: disc, value: from, holds: true }]);
                Action::twisting([disc.into()], (to + pegs - from) % pegs).when(on_top)
            };
        NamedMove { name: format!("{from}{to}"), cases: (0..discs as u16).map(case).collect() }
    };
    let moves =
        (0..pegs).cartesian_product(0..pegs).filter(|(from, to)| from != to).map(lift).collect();
    let notation = Notation::new(vec![CellSet::dials(discs, 0..pegs).called("peg")])?;
    Ok(Declaration {
        picture: Picture::grid(DrawingStyle::Pegs, 1, discs),
        ..Declaration::new(notation, State::of(vec![0; discs]), moves)
    })
}
