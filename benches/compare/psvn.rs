//! Beside PSVN's `distSummary`, on the same files.
//!
//! PSVN compiles a program for each file. `PSVN_PROGRAMS` names a folder that has those programs, as
//! `hanoi12.distSummary` and so on.

use std::path::PathBuf;
use std::process::Command;

use crate::measure::{analyze, heading, measure, puzzle_file};

const FILES: [&str; 2] = ["topspin11.psvn", "hanoi12.psvn"];

pub fn compare() {
    let Some(folder) = std::env::var_os("PSVN_PROGRAMS").map(PathBuf::from) else {
        return println!("Set PSVN_PROGRAMS to compare with PSVN.");
    };
    heading(
        "file | states | distSummary | antipodes | times faster | memory, distSummary | memory",
    );
    for file in FILES {
        let ours = analyze(&puzzle_file(file), 2);
        let program = std::fs::canonicalize(folder.join(file).with_extension("distSummary"));
        let theirs = measure(&mut Command::new(program.expect("the folder has each program")));
        // Its lines are like `12 states at distance 3`.
        let count = |line: &str| line.split_once(" states at distance")?.0.parse().ok();
        let counts: Vec<u64> = theirs.output.lines().filter_map(count).collect();
        assert_eq!(ours.counts(), counts, "{file}: the two programs disagree");
        println!(
            "| {file} | {:.1} M | {:.1} s | {:.2} s | {:.1} | {:.0} MiB | {:.0} MiB |",
            ours.states() / 1e6,
            theirs.seconds,
            ours.seconds,
            theirs.seconds / ours.seconds,
            theirs.memory,
            ours.memory
        );
    }
}
