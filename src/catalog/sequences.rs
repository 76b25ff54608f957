//! Sorting a sequence: by flips, shifts, swaps or reversals.

use itertools::Itertools;

use super::arguments::Arguments;
use super::{Built, Family};
use crate::puzzle::{
    Action, BaseMove, Cell, Draft, Look, Notation, Picture, Set, State, Step, Style, Value,
};

pub(super) const FAMILIES: &[Family] = &[
    Family::new("pancake:11", "reverse the first k items", |a| {
        distinct(a, Look::Stack, |_, n| Ok(flips(n, false)))
    }),
    Family::new("burnt-pancake:8", "the same, turning each item over", |a| {
        signed(a, |n| flips(n, true))
    }),
    Family::new("lrx:11", "shift left, shift right, or swap the first two", |a| {
        distinct(a, Look::Ring, |_, n| Ok(lrx(n, 2)))
    }),
    Family::new("lx:10", "the same without the shift right, so moves are one-way", |a| {
        distinct(a, Look::Ring, |_, n| Ok(lrx(n, 2).split_off(1)))
    }),
    Family::new("topspin:10,k=4", "shift either way, or reverse the first k", |a| {
        distinct(a, Look::Ring, topspin)
    }),
    Family::new(
        "lrx-binary:20,ones=10,goal=sorted",
        "lrx on bits; the goal is sorted or alternating",
        |a| binary(a, |_, n| Ok(lrx(n, 2))),
    ),
    Family::new("topspin-binary:20,k=4,ones=10,goal=sorted", "topspin on bits", |a| {
        binary(a, topspin)
    }),
    Family::new("adjacent-transpositions:9", "swap two neighbours", |a| {
        swaps(a, |_, i, j| j == i + 1)
    }),
    Family::new("cyclic-transpositions:9", "the same round a ring", |a| {
        swaps(a, |n, i, j| j == i + 1 || j == i + n - 1)
    }),
    Family::new("star-transpositions:9", "swap the first item with another", |a| {
        swaps(a, |_, i, _| i == 0)
    }),
    Family::new("all-transpositions:9", "swap any two items", |a| swaps(a, |_, _, _| true)),
    Family::new("reversals:9", "reverse any run of items", |a| {
        distinct(a, Look::Tiles, |_, n| Ok(reversals(n, false)))
    }),
    Family::new("signed-reversals:7", "the same, turning each item over", |a| {
        signed(a, |n| reversals(n, true))
    }),
];

const MAX_ITEMS: usize = 128;

type Moves = Result<Vec<BaseMove>, String>;

fn draft(set: Set, goal: State, look: Look, moves: Vec<BaseMove>) -> Built {
    let draft = Draft::new(Notation::new(vec![set.called("item")])?, goal, moves);
    Ok(Draft { picture: Picture { look, ..draft.picture }, ..draft })
}

fn distinct(
    arguments: &mut Arguments,
    look: Look,
    moves: impl Fn(&mut Arguments, usize) -> Moves,
) -> Built {
    let n = arguments.size(1..=MAX_ITEMS)?;
    draft(Set::plain(n, 1..=n), State::of(0..n as Value), look, moves(arguments, n)?)
}

fn signed(arguments: &mut Arguments, moves: impl Fn(usize) -> Vec<BaseMove>) -> Built {
    let n = arguments.size(1..=MAX_ITEMS)?;
    let set = Set { turns: 2, style: Style::Signed, ..Set::plain(n, 1..=n) };
    draft(set, State::of((0..n as Value).map(|item| 2 * item)), Look::Stack, moves(n))
}

fn binary(arguments: &mut Arguments, moves: impl Fn(&mut Arguments, usize) -> Moves) -> Built {
    let n = arguments.size(2..=MAX_ITEMS)?;
    let alternating = arguments.choice("goal", &["sorted", "alternating"])? == "alternating";
    let ones = arguments.number("ones", n / 2, 0..=if alternating { n / 2 } else { n })?;
    let bit = |cell: usize| {
        Value::from(if alternating { cell % 2 == 1 && cell < 2 * ones } else { cell >= n - ones })
    };
    draft(Set::plain(n, 0..2), State::of((0..n).map(bit)), Look::Ring, moves(arguments, n)?)
}

fn swaps(arguments: &mut Arguments, allowed: fn(usize, usize, usize) -> bool) -> Built {
    distinct(arguments, Look::Tiles, |_, n| {
        let pairs = (0..n).array_combinations().filter(|&[i, j]| allowed(n, i, j));
        Ok(pairs
            .map(|[i, j]| BaseMove::new(format!("S{}-{}", i + 1, j + 1), Action::cycle([i, j])))
            .collect())
    })
}

/// Reverses the cells from `first` to `last`.
fn reversal(first: usize, last: usize, signed: bool) -> Action {
    Action::new((first..=last).map(|cell| Step {
        from: cell as Cell,
        to: (first + last - cell) as Cell,
        twist: signed.into(),
    }))
}

fn flips(n: usize, signed: bool) -> Vec<BaseMove> {
    (usize::from(!signed)..n)
        .map(|last| BaseMove::new(format!("F{}", last + 1), reversal(0, last, signed)))
        .collect()
}

fn reversals(n: usize, signed: bool) -> Vec<BaseMove> {
    let runs =
        (0..n).flat_map(|first| (first + usize::from(!signed)..n).map(move |last| (first, last)));
    runs.map(|(first, last)| {
        BaseMove::new(format!("R{}-{}", first + 1, last + 1), reversal(first, last, signed))
    })
    .collect()
}

/// `R`, `L`, and an `X` that reverses the first `k` items.
fn lrx(n: usize, k: usize) -> Vec<BaseMove> {
    let moves = [
        ("R", Action::cycle(0..n)),
        ("L", Action::cycle((0..n).rev())),
        ("X", reversal(0, k.min(n) - 1, false)),
    ];
    moves.map(|(name, action)| BaseMove::new(name, action)).into()
}

fn topspin(arguments: &mut Arguments, n: usize) -> Moves {
    Ok(lrx(n, arguments.number("k", 4, 1..=n)?))
}
