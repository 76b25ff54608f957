//! Magic Squares (IOI 1996, USACO).

use super::arguments::Arguments;
use super::family::{Built, Family};
use crate::definition::{
    Action, CellSet, Declaration, DrawingStyle, JudgeFormat, NamedMove, Notation, Picture, State,
    Step,
};

pub(super) const FAMILIES: &[Family] = &[Family::new(
    "magic-squares",
    "eight squares with three one-way moves, counted from the goal",
    squares,
)
.with_rules(
    "Eight numbered squares lie in two rows, and are listed clockwise from the top left. A swaps \
     the rows, B shifts both of them one place to the right, and C turns the middle four \
     clockwise. A solution leads from the goal to the state.",
)];

/// The moves, each as a permutation: cell `i` gets the square from the cell at entry `i`.
const MOVES: [(&str, [u16; 8]); 3] = [
    ("A", [7, 6, 5, 4, 3, 2, 1, 0]),
    ("B", [3, 0, 1, 2, 5, 6, 7, 4]),
    ("C", [0, 6, 1, 3, 4, 2, 5, 7]),
];

fn squares(_: &mut Arguments) -> Built {
    let moves = MOVES.map(|(name, sources)| {
        let steps = (0..).zip(sources).map(|(to, from)| Step { to, from, twist: 0 });
        NamedMove::new(name, Action::new(steps))
    });
    let notation = Notation::new(vec![CellSet::plain(8, 1..=8).called("square")])?;
    let rows = [[0, 1, 2, 3], [7, 6, 5, 4]].map(|row| row.map(Some).to_vec());
    Ok(Declaration {
        judge_format: JudgeFormat::built_in("magic-squares"),
        picture: Picture::new(DrawingStyle::Tiles, rows.to_vec()),
        ..Declaration::new(notation, State::of(0..8), moves.into())
    })
}
