//! Sorting a sequence: by flips, shifts, swaps or reversals.

use itertools::Itertools;

use super::arguments::Arguments;
use super::family::{Built, Family};
use crate::definition::{
    Action, Cell, CellSet, Declaration, DrawingStyle, LabelStyle, NamedMove, Notation, Picture,
    State, Step, Value,
};

pub(super) const FAMILIES: &[Family] = &[
    Family::new("pancake:11", "reverse the first k items", |a| {
        distinct(a, DrawingStyle::Stack, |_, n| Ok(flips(n, false)))
    })
    .with_rules(
        "A stack of pancakes of different sizes is listed from the top. F3 lifts the top three \
         and flips them over together, which reverses their order.",
    ),
    Family::new("burnt-pancake:8", "the same, but each item is also turned over", |a| {
        signed(a, |n| flips(n, true))
    })
    .with_rules(
        "A stack of pancakes of different sizes, each burnt on one side, is listed from the \
         top, with a minus where the burnt side is up. F3 lifts the top three and flips them \
         over together.",
    ),
    Family::new("lrx:11", "shift left, shift right, or swap the first two", |a| {
        distinct(a, DrawingStyle::Ring, |_, n| Ok(lrx(n, 2)))
    })
    .with_rules(
        "Items stand in a ring. L shifts all of them one place to the left, R one place to the \
         right, and X swaps the first two.",
    ),
    Family::new("lx:10", "the same without the shift right, so moves are one-way", |a| {
        distinct(a, DrawingStyle::Ring, |_, n| Ok(lrx(n, 2).split_off(1)))
    })
    .with_rules(
        "Items stand in a ring. L shifts all of them one place to the left, and X swaps the \
         first two. No move shifts them to the right.",
    ),
    Family::new("topspin:10,k=4", "shift either way, or reverse the first k", |a| {
        distinct(a, DrawingStyle::Ring, topspin)
    })
    .with_rules(
        "Items stand in a ring. L shifts all of them one place to the left, R one place to the \
         right, and X reverses the first k, which is 4 unless the name gives it.",
    ),
    Family::new(
        "lrx-binary:20,ones=10,goal=sorted",
        "lrx on bits; the goal is sorted or alternating",
        |a| binary(a, |_, n| Ok(lrx(n, 2))),
    )
    .with_rules(
        "Zeros and ones stand in a ring. L shifts all of them one place to the left, R one \
         place to the right, and X swaps the first two.",
    ),
    Family::new("topspin-binary:20,k=4,ones=10,goal=sorted", "topspin on bits", |a| {
        binary(a, topspin)
    })
    .with_rules(
        "Zeros and ones stand in a ring. L shifts all of them one place to the left, R one \
         place to the right, and X reverses the first k, which is 4 unless the name gives it.",
    ),
    Family::new("adjacent-transpositions:9", "swap two neighbours", |a| {
        swaps(a, |_, i, j| j == i + 1)
    })
    .with_rules("Items stand in a row. A move swaps two neighbours: S2-3 those in places 2 and 3."),
    Family::new("cyclic-transpositions:9", "the same round a ring", |a| {
        swaps(a, |n, i, j| j == i + 1 || j == i + n - 1)
    })
    .with_rules(
        "Items stand in a ring. A move swaps two neighbours: S2-3 those in places 2 and 3. The \
         last place is next to the first.",
    ),
    Family::new("star-transpositions:9", "swap the first item with another", |a| {
        swaps(a, |_, i, _| i == 0)
    })
    .with_rules(
        "Items stand in a row. A move swaps the first with any other: S1-3 with that in place \
         3.",
    ),
    Family::new("all-transpositions:9", "swap any two items", |a| swaps(a, |_, _, _| true))
        .with_rules("Items stand in a row. A move swaps any two: S2-5 those in places 2 and 5."),
    Family::new("reversals:9", "reverse any run of items", |a| {
        distinct(a, DrawingStyle::Tiles, |_, n| Ok(reversals(n, false)))
    })
    .with_rules(
        "Items stand in a row. A move reverses any run of them: R2-5 those in places 2 to 5.",
    ),
    Family::new("signed-reversals:7", "the same, but each item is also turned over", |a| {
        signed(a, |n| reversals(n, true))
    })
    .with_rules(
        "Items with signs stand in a row. A move reverses any run of them and changes their \
         signs: R2-5 those in places 2 to 5.",
    ),
    Family::new("block-transpositions:9", "swap two adjacent runs of items", |a| {
        block_swaps(a, MAX_TRANSPOSED, |[_, end, next, _]| end == next)
    })
    .with_rules(
        "Items stand in a row. A move swaps two adjacent runs of any lengths: B2-3/4-7 swaps the \
         items in places 2 to 3 with those in places 4 to 7.",
    ),
    Family::new("prefix-transpositions:9", "the same, where the first run starts the row", |a| {
        block_swaps(a, MAX_TRANSPOSED, |[first, end, next, _]| first == 0 && end == next)
    })
    .with_rules(
        "Items stand in a row. A move swaps a run at the start of the row with the run that \
         follows it: B1-3/4-7 swaps the items in places 1 to 3 with those in places 4 to 7.",
    ),
    Family::new("block-interchanges:9", "swap any two runs of items", |a| {
        block_swaps(a, MAX_INTERCHANGED, |_| true)
    })
    .with_rules(
        "Items stand in a row. A move swaps any two runs that do not overlap: B2-3/6-8 swaps the \
         items in places 2 to 3 with those in places 6 to 8.",
    ),
];

const MAX_ITEMS: usize = 128;
/// With these many items, swapping runs makes about ten thousand moves.
const MAX_TRANSPOSED: usize = 40;
const MAX_INTERCHANGED: usize = 22;

type Moves = Result<Vec<NamedMove>, String>;

fn declaration(set: CellSet, goal: State, style: DrawingStyle, moves: Vec<NamedMove>) -> Built {
    let declaration = Declaration::new(Notation::new(vec![set.called("item")])?, goal, moves);
    Ok(Declaration { picture: Picture { style, ..declaration.picture }, ..declaration })
}

fn distinct(
    arguments: &mut Arguments,
    style: DrawingStyle,
    moves: impl Fn(&mut Arguments, usize) -> Moves,
) -> Built {
    let n = arguments.size(1..=MAX_ITEMS)?;
    declaration(CellSet::plain(n, 1..=n), State::of(0..n as Value), style, moves(arguments, n)?)
}

fn signed(arguments: &mut Arguments, moves: impl Fn(usize) -> Vec<NamedMove>) -> Built {
    let n = arguments.size(1..=MAX_ITEMS)?;
    let set = CellSet { orientations: 2, style: LabelStyle::Signed, ..CellSet::plain(n, 1..=n) };
    declaration(set, State::of((0..n as Value).map(|item| 2 * item)), DrawingStyle::Stack, moves(n))
}

fn binary(arguments: &mut Arguments, moves: impl Fn(&mut Arguments, usize) -> Moves) -> Built {
    let n = arguments.size(2..=MAX_ITEMS)?;
    let alternating = arguments.choice("goal", &["sorted", "alternating"])? == "alternating";
    let ones = arguments.number("ones", n / 2, 0..=if alternating { n / 2 } else { n })?;
    let bit = |cell: usize| {
        Value::from(if alternating { cell % 2 == 1 && cell < 2 * ones } else { cell >= n - ones })
    };
    declaration(
        CellSet::plain(n, 0..2),
        State::of((0..n).map(bit)),
        DrawingStyle::Ring,
        moves(arguments, n)?,
    )
}

fn swaps(arguments: &mut Arguments, allowed: fn(usize, usize, usize) -> bool) -> Built {
    distinct(arguments, DrawingStyle::Tiles, |_, n| {
        let pairs = (0..n).array_combinations().filter(|&[i, j]| allowed(n, i, j));
        Ok(pairs
            .map(|[i, j]| NamedMove::new(format!("S{}-{}", i + 1, j + 1), Action::cycle([i, j])))
            .collect())
    })
}

/// Swaps the run of cells `first..end` with the later run `next..last`, for each of the bounds
/// `[first, end, next, last]` that is `allowed`.
fn block_swaps(arguments: &mut Arguments, most: usize, allowed: fn([usize; 4]) -> bool) -> Built {
    let n = arguments.size(1..=most)?;
    let runs = (0..=n).array_combinations::<2>().collect_vec();
    let pairs = runs.iter().cartesian_product(&runs).filter(|(one, other)| one[1] <= other[0]);
    let bounds = pairs.map(|(&[first, end], &[next, last])| [first, end, next, last]);
    let moves = bounds.filter(|&own| allowed(own)).map(|[first, end, next, last]| {
        let sources = (next..last).chain(end..next).chain(first..end);
        let steps = (first..).zip(sources).map(|(to, from)| Step {
            from: from as Cell,
            to: to as Cell,
            twist: 0,
        });
        NamedMove::new(format!("B{}-{end}/{}-{last}", first + 1, next + 1), Action::new(steps))
    });
    let goal = State::of(0..n as Value);
    declaration(CellSet::plain(n, 1..=n), goal, DrawingStyle::Tiles, moves.collect())
}

/// Reverses the cells from `first` to `last`.
fn reversal(first: usize, last: usize, signed: bool) -> Action {
    Action::new((first..=last).map(|cell| Step {
        from: cell as Cell,
        to: (first + last - cell) as Cell,
        twist: signed.into(),
    }))
}

fn flips(n: usize, signed: bool) -> Vec<NamedMove> {
    (usize::from(!signed)..n)
        .map(|last| NamedMove::new(format!("F{}", last + 1), reversal(0, last, signed)))
        .collect()
}

fn reversals(n: usize, signed: bool) -> Vec<NamedMove> {
    let runs =
        (0..n).flat_map(|first| (first + usize::from(!signed)..n).map(move |last| (first, last)));
    runs.map(|(first, last)| {
        NamedMove::new(format!("R{}-{}", first + 1, last + 1), reversal(first, last, signed))
    })
    .collect()
}

/// `R`, `L`, and an `X` that reverses the first `k` items.
fn lrx(n: usize, k: usize) -> Vec<NamedMove> {
    let moves = [
        ("R", Action::cycle(0..n)),
        ("L", Action::cycle((0..n).rev())),
        ("X", reversal(0, k.min(n) - 1, false)),
    ];
    moves.map(|(name, action)| NamedMove::new(name, action)).into()
}

fn topspin(arguments: &mut Arguments, n: usize) -> Moves {
    Ok(lrx(n, arguments.number("k", 4, 1..=n)?))
}
