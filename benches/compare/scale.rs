//! What ten times the cells, levels or cases costs.

use itertools::Itertools;

use crate::measure::{Measured, antipodes, heading, scratch};

/// What grows, its smaller size, and a job of any size.
type Growth = (&'static str, usize, fn(usize) -> String);

const GROWTHS: [Growth; 5] = [
    ("cells, in rows that move whole", 996, |count| rows(count, "")),
    ("cells, the same with a condition", 996, |count| rows(count, "1!=6")),
    ("levels, of two states each", 2_410, levels),
    ("cases to solve", 100_000, cases_to_solve),
    ("cases to check", 100_000, cases_to_check),
];

pub fn tenfold() {
    heading(
        "what grows | from | time | ten times as many | ratio | memory | ten times as many | ratio",
    );
    for (what, size, job) in GROWTHS {
        let [small, large]: [Measured; 2] =
            [size, 10 * size].map(|size| antipodes(&format!("{} --threads 2", job(size))));
        println!(
            "| {what} | {size} | {:.3} s | {:.3} s | {:.1} | {:.1} MiB | {:.1} MiB | {:.1} |",
            small.seconds,
            large.seconds,
            large.seconds / small.seconds,
            small.memory,
            large.memory,
            large.memory / small.memory
        );
    }
}

fn analysis_of(definition: String) -> String {
    std::fs::write(scratch("growing.toml"), definition).unwrap();
    "analyze growing.toml".to_owned()
}

/// Six rows of pieces trade places whole, in at most 720 ways.
fn rows(count: usize, condition: &str) -> String {
    let row = count / 6;
    let cycles = |rows: usize| {
        let cycle = |cell| (0..rows).map(|index| index * row + cell).join(" ");
        (1..=row).map(|cell| format!("({})", cycle(cell))).join("")
    };
    let goal = (1..=6).map(|label| format!("{label}*{row}")).join(" ");
    let swap = format!("{{ cycles = {:?}, when = {condition:?} }}", cycles(2));
    analysis_of(format!("goal = {goal:?}\n[moves]\nA = {:?}\nB = {swap}", cycles(6)))
}

/// Dials that turn together. Their sizes have no common factor, so the states make one ring.
fn levels(count: usize) -> String {
    let dials = format!("[\"1-241\", \"1-{}\"]", 2 * count / 241);
    analysis_of(format!("goal = \"1 | 1\"\ndials = {dials}\n[moves]\nA = \"(1+)(2+)\""))
}

fn cases_to_solve(count: usize) -> String {
    std::fs::write(scratch("cases.txt"), "1 2 3 4 5 6 x 7 8\n".repeat(count)).unwrap();
    "solve sliding:3x3 cases.txt --answer distance".to_owned()
}

fn cases_to_check(count: usize) -> String {
    std::fs::write(scratch("cases.txt"), "1234 2144\n".repeat(count)).unwrap();
    std::fs::write(scratch("answers.txt"), "2\n".repeat(count)).unwrap();
    "check lock cases.txt answers.txt".to_owned()
}
