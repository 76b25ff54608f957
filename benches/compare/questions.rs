//! Near instances of puzzles that are too large to finish, and moves with costs.

use crate::measure::{Measured, analyze, antipodes, heading, scratch};

/// Each with one of its moves.
const ONE_MOVE: [(&str, &str); 9] = [
    ("pancake:13", "F7"),
    ("pancake:20", "F20"),
    ("pancake:128", "F100"),
    ("reversals:60", "R7-50"),
    ("cube333", "R"),
    ("sliding:4x4", "u"),
    ("hanoi:30,pegs=4", "01"),
    ("lights-out:20x20", "c3"),
    ("lock:wheels=12", "U3"),
];

/// A puzzle on an engine, and costs for it.
const COSTS: [(&str, &str); 7] = [
    ("pancake:12", "F2=1,F12=1"),
    ("pancake:10 --engine dense", "F2=2,F3=3,F4=4,F5=5,F6=6,F7=7,F8=8,F9=9,F10=10"),
    ("pancake:10 --engine sparse", "F2=2,F3=3,F4=4,F5=5,F6=6,F7=7,F8=8,F9=9,F10=10"),
    ("pancake:10 --engine dense", "F2=0,F3=100,F4=255"),
    ("pancake:10 --engine sparse", "F2=0,F3=100,F4=255"),
    ("cube222 --engine dense", "R=2,U=3"),
    ("sliding:4x4 --goal 1,2,3,4,5,?*11 --engine dense", "?=0"),
];

pub fn compare() {
    one_move();
    costs();
}

fn solve(words: &str, case: &str) -> Measured {
    std::fs::write(scratch("case.txt"), case).unwrap();
    antipodes(&format!("solve {words} case.txt --answer distance --threads 2"))
}

fn one_move() {
    let baseline = analyze("pancake:13", 2).seconds;
    heading(&format!("one move of | time | `analyze pancake:13`, {baseline:.1} s, over that"));
    for (puzzle, played) in ONE_MOVE {
        let solved = solve(&format!("{puzzle} --scramble"), played);
        assert_eq!(solved.output, "1\n");
        println!("| `{puzzle}` | {:.3} s | {:.0} |", solved.seconds, baseline / solved.seconds);
    }
}

fn costs() {
    println!();
    heading("puzzle | costs | without | with | times as long");
    for (puzzle, costs) in COSTS {
        let plain = analyze(puzzle, 2);
        let priced = analyze(&format!("{puzzle} --cost {costs}"), 2);
        assert_eq!(plain.states(), priced.states());
        println!(
            "| `{puzzle}` | `{costs}` | {:.2} s | {:.2} s | {:.2} |",
            plain.seconds,
            priced.seconds,
            priced.seconds / plain.seconds
        );
    }
}
