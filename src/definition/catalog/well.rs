//! The Magic Well and the Rotation Game: four lines that cross round a hole.

use itertools::Itertools;

use super::arguments::Arguments;
use super::family::{Built, Family};
use crate::definition::{
    Action, CellSet, Declaration, Decoration, DrawingStyle, JudgeFormat, NamedMove, Notation,
    Picture, QuestionKind, State, Value,
};

pub(super) const FAMILIES: &[Family] = &[
    Family::new(
        "magic-well",
        "shift rows of four colours until one colour surrounds the hole (or :one-colour)",
        |arguments| well(arguments, 3, JudgeFormat::built_in("magic-well")),
    )
    .with_rules(
        "Two rows and two columns of coloured cells cross round a hole, in the shape of #. Each \
         of the moves A to H shifts one line by a cell towards its letter, and the cell that \
         leaves comes back at the other end. The well opens when the eight cells round the hole \
         have one colour.",
    ),
    Family::new(
        "rotation-game",
        "the same with 24 cells and three colours (or :one-colour)",
        |arguments| well(arguments, 2, JudgeFormat::built_in("rotation-game")),
    )
    .with_rules(
        "Two rows and two columns of coloured cells cross round a hole, in the shape of #. Each \
         of the moves A to H shifts one line by a cell towards its letter, and the cell that \
         leaves comes back at the other end. The game is won when the eight cells round the \
         hole have one colour.",
    ),
];

/// Builds the puzzle whose lines stick out by `arm` cells at each end.
fn well(arguments: &mut Arguments, arm: usize, judge_format: JudgeFormat) -> Built {
    let one_colour =
        arguments.choice("", &["all-colours", "one-colour", "one-color"])? != "all-colours";
    // The rows, and the columns, that the four lines run along.
    let near = arm;
    let far = arm + 2;
    let rows = cross(2 * arm + 3, [near, far]);
    let cells = rows.iter().flatten().flatten().count();

    let row = |row: usize| rows[row].iter().flatten().copied().collect_vec();
    let column = |column: usize| rows.iter().filter_map(|row| row[column]).collect_vec();
    let lines = [
        ("F", "A", column(near)),
        ("E", "B", column(far)),
        ("C", "H", row(near)),
        ("D", "G", row(far)),
    ];
    let mut moves = Vec::new();
    for (forwards, backwards, line) in lines {
        moves.push(NamedMove::new(forwards, Action::cycle(line.clone())));
        moves.push(NamedMove::new(backwards, Action::cycle(line.into_iter().rev())));
    }
    let centre =
        rows[near..=far].iter().flat_map(|row| &row[near..=far]).flatten().copied().collect_vec();
    let decorations = letters(rows.len(), [near, far]);
    let picture = |style| Picture { decorations, ..Picture::new(style, rows) };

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
        question_kind: QuestionKind::AnyColour(centre),
        judge_format,
        picture: picture(DrawingStyle::Colours),
        ..declaration
    })
}

/// A square grid that has cells, in reading order, only on these rows and columns.
fn cross(side: usize, lines: [usize; 2]) -> Vec<Vec<Option<usize>>> {
    let mut rows = vec![vec![None; side]; side];
    let mut numbers = 0..;
    for (row, column) in (0..side).cartesian_product(0..side) {
        if lines.contains(&row) || lines.contains(&column) {
            rows[row][column] = numbers.next();
        }
    }
    rows
}

/// Each move's letter, at the end that its line moves towards.
fn letters(side: usize, lines: [usize; 2]) -> Vec<Decoration> {
    let [near, far] = lines.map(|line| line as f64 + 0.5);
    let before = -0.3;
    let after = side as f64 + 0.3;
    vec![
        Decoration::Text((near, before), "A"),
        Decoration::Text((far, before), "B"),
        Decoration::Text((after, near), "C"),
        Decoration::Text((after, far), "D"),
        Decoration::Text((far, after), "E"),
        Decoration::Text((near, after), "F"),
        Decoration::Text((before, far), "G"),
        Decoration::Text((before, near), "H"),
    ]
}
