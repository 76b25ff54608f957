//! All boards of a game, beside one thread, and beside a special program if there is one.
//!
//! `ALL_CARS` names a program that takes a size, searches all boards of Rush Hour on
//! `OMP_NUM_THREADS` threads, and prints a line `by distance: …`.

use std::process::Command;

use crate::measure::{analyze, antipodes, heading, measure};

pub fn compare() {
    heading("job | time | memory | beside | times faster");
    for puzzle in ["rush-hour:all,size=5", "klotski:all"] {
        let [one, two] = [1, 2].map(|threads| analyze(puzzle, threads));
        assert_eq!(one.counts(), two.counts(), "{puzzle}");
        let (time, memory, ratio) = (two.seconds, two.memory, one.seconds / two.seconds);
        println!(
            "| `{puzzle}` | {time:.2} s | {memory:.0} MiB | one thread: {:.2} s | {ratio:.1} |",
            one.seconds
        );
        if let Some(program) = std::env::var_os("ALL_CARS").filter(|_| puzzle.starts_with("rush")) {
            let peer = measure(Command::new(program).arg("5").env("OMP_NUM_THREADS", "1"));
            let counts = one.counts().iter().map(|count| format!(" {count}")).collect::<String>();
            assert!(peer.output.contains(&format!("by distance:{counts}\n")));
            for (threads, own) in [("one thread", one), ("two threads", two)] {
                println!(
                    "| the same on {threads} | {:.2} s | {:.0} MiB | `ALL_CARS` on one: {:.2} s | {:.1} |",
                    own.seconds,
                    own.memory,
                    peer.seconds,
                    peer.seconds / own.seconds
                );
            }
        }
    }
    let words = "generate rush-hour:all,size=6 --count 40 --distance 5..30";
    let pack = antipodes(&format!("{words} --threads 2"));
    println!("| `{words}` | {:.1} s | {:.0} MiB | | |", pack.seconds, pack.memory);
}
