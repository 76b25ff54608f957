//! The Magic Well and the Rotation Game: four lines that cross round a hole.

use itertools::Itertools;

use super::arguments::Arguments;
use super::{Built, Family};
use crate::definition::{
    Action, CellSet, Declaration, Decoration, DrawingStyle, Judge, NamedMove, Notation, Picture,
    Problem, State, Value,
};

pub(super) const FAMILIES: &[Family] = &[
    Family::new(
        "magic-well",
        "32 cells, four colours: bring any one round the hole (or :one-colour)",
        |arguments| well(arguments, 3, Judge::Well),
    ),
    Family::new(
        "rotation-game",
        "the same with 24 cells and three colours (or :one-colour)",
        |arguments| well(arguments, 2, Judge::RotationGame),
    ),
];

/// The board whose lines stick out by `arm` cells at each end.
fn well(arguments: &mut Arguments, arm: usize, judge: Judge) -> Built {
    let one_colour =
        arguments.choice("", &["all-colours", "one-colour", "one-color"])? != "all-colours";
    let (side, near, far) = (2 * arm + 3, arm, arm + 2);
    let mut numbers = 0..;
    let mut place = |row, column| {
        [row, column].iter().any(|line| [near, far].contains(line)).then(|| numbers.next())?
    };
    let rows: Vec<Vec<Option<usize>>> =
        (0..side).map(|row| (0..side).map(|column| place(row, column)).collect()).collect();
    let cells = numbers.start;

    let row = |row: usize| rows[row].iter().flatten().copied().collect_vec();
    let column = |column: usize| rows.iter().filter_map(|row| row[column]).collect_vec();
    let lines = [
        ("F", "A", column(near)),
        ("E", "B", column(far)),
        ("C", "H", row(near)),
        ("D", "G", row(far)),
    ];
    let both_ways = |(forwards, backwards, line): (&str, &str, Vec<usize>)| {
        [
            NamedMove::new(forwards, Action::cycle(line.clone())),
            NamedMove::new(backwards, Action::cycle(line.into_iter().rev())),
        ]
    };
    let moves = lines.into_iter().flat_map(both_ways).collect();
    let centre =
        rows[near..=far].iter().flat_map(|row| &row[near..=far]).flatten().copied().collect_vec();

    // Each move's letter stands at the end that its line moves towards.
    let (before, after, near, far) = (-0.3, side as f64 + 0.3, near as f64 + 0.5, far as f64 + 0.5);
    let ends = [
        (near, before),
        (far, before),
        (after, near),
        (after, far),
        (far, after),
        (near, after),
        (before, far),
        (before, near),
    ];
    let marks = ends
        .into_iter()
        .zip(["A", "B", "C", "D", "E", "F", "G", "H"])
        .map(|(end, name)| Decoration::Text(end, name));
    let picture = |look| Picture { marks: marks.collect(), ..Picture::new(look, rows) };

    if one_colour {
        let notation = Notation::new(vec![CellSet::plain(cells, 0..2).called("colour")])?;
        let declaration = Declaration::new(
            notation,
            State::of((0..cells).map(|cell| centre.contains(&cell).into())),
            moves,
        );
        return Ok(Declaration { picture: picture(DrawingStyle::Lights), ..declaration });
    }
    let notation =
        Notation::new(vec![CellSet::plain(cells, 1..=cells / centre.len()).called("colour")])?;
    let declaration = Declaration::new(
        notation,
        State::of((0..cells).map(|cell| (cell / centre.len()) as Value)),
        moves,
    );
    Ok(Declaration {
        problem: Problem::AnyColour(centre),
        judge,
        picture: picture(DrawingStyle::Colours),
        ..declaration
    })
}
