//! Beside an earlier build of antipodes, on the jobs of the other groups.
//!
//! `ONLY=pancake/lock` keeps the jobs that have one of those texts.

use std::ffi::OsStr;
use std::process::Command;

use crate::baselines::{write_lock_pairs, write_well_board};
use crate::measure::{Measured, PROGRAM, heading, is_wanted, median, once, puzzle_file, scratch};
use crate::peers::FILES;

/// `PROGRAM` stands for the build that is measured.
const JOBS: [&str; 41] = [
    "analyze lock",
    "analyze magic-well:one-colour",
    "analyze magic-well",
    "analyze dino-cube",
    "analyze cube333-corners",
    "analyze lrx:12",
    "analyze lock:wheels=8 --goal 12345678",
    "analyze hanoi:13,pegs=4",
    "analyze centres.toml",
    "analyze centres.toml --goal rrrrrrrrllxxxxxxxxxxxxxx",
    "analyze centres.toml --goal rrrllllllxxxxxxxxxxxxxxx",
    "analyze sliding:3x4",
    "analyze burnt-pancake:9",
    "analyze burnt-pancake:9 --kernel portable",
    "analyze sliding:3x4 --engine dense",
    "analyze pancake:10 --engine sparse",
    "analyze peg33.toml",
    "analyze sliding:4x4 --max-distance 22",
    "analyze hanoi:15",
    "analyze pancake:13",
    "analyze lrx:13",
    "analyze cube333-edges",
    "analyze pancake:12 --memory 64M --work-dir work",
    "analyze pancake:13 --memory 256M --work-dir work",
    "solve lock pairs.txt",
    "verify lock --all -- PROGRAM solve lock",
    "solve magic-well board.txt",
    "solve cube333 cube-12-moves.txt --scramble",
    "solve sliding:4x4 board-40-moves.txt",
    "solve hanoi:13,pegs=4 towers.txt",
    "solve pancake:20 stack-9-flips.txt --scramble",
    "table build magic-well --out well.table",
    "solve magic-well board.txt --table earlier.table",
    "table export pancake9.table",
    "table export pancake10.table",
    "table export cube222.table",
    "diameter lock",
    "diameter sliding:3x3",
    "diameter hanoi:8,pegs=4",
    "diameter rotation-game:one-colour --memory 512M",
    "analyze sliding:2x7 --work-dir work",
];
const INSTANCES: [(&str, &str); 4] = [
    ("cube-12-moves.txt", "R U2 F' D L2 B R' F2 U' L D2 B'"),
    ("board-40-moves.txt", "2 5 6 7 3 10 8 4 x 15 11 12 9 1 13 14"),
    ("towers.txt", "1 2 0 3 1 0 2 2 3 1 0 1 2"),
    ("stack-9-flips.txt", "F7 F19 F4 F12 F20 F9 F15 F3 F17"),
];
const TABLES: [(&str, &str); 4] = [
    ("magic-well", "earlier.table"),
    ("pancake:9", "pancake9.table"),
    ("pancake:10", "pancake10.table"),
    ("cube222", "cube222.table"),
];
/// Each build has its own folder of reports, since neither replaces a file that the other wrote.
const REPORTS: [&str; 2] = ["reports-earlier", "reports-now"];
/// The two builds take turns for about this many seconds, and up to so many times.
const SECONDS: f64 = 10.0;
const MOST_ROUNDS: usize = 15;

pub fn compare() {
    let Some(release) = std::env::var_os("ANTIPODES_RELEASE") else {
        return println!("Set ANTIPODES_RELEASE to compare with an earlier build.");
    };
    let release = std::fs::canonicalize(release).expect("ANTIPODES_RELEASE names a program");
    let files = FILES.map(|(file, flags)| {
        let metric = if flags.contains("-q") { " --metric quarter" } else { "" };
        format!("analyze {}{metric}", puzzle_file(file))
    });
    puzzle_file("peg33.toml");
    puzzle_file("centres.toml");
    write_lock_pairs(4);
    write_well_board();
    for (file, text) in INSTANCES {
        std::fs::write(scratch(file), text).unwrap();
    }
    // Both builds read the earlier one's tables.
    for (puzzle, file) in TABLES {
        once(Command::new(&release).args(["table", "build", puzzle, "--out", file]));
    }

    heading(
        "job | earlier | now | time, now / earlier | earlier | now | memory, now / earlier | busy cores",
    );
    for job in files.iter().map(String::as_str).chain(JOBS).filter(|job| is_wanted(job)) {
        let [earlier, now] = take_turns(job, [release.as_os_str(), PROGRAM.as_ref()]);
        if ["analyze", "solve", "table export"].iter().any(|start| job.starts_with(start)) {
            assert_eq!(earlier.output, now.output, "{job}: the two builds disagree");
        }
        println!(
            "| `{job}` | {:.3} s | {:.3} s | {:.3} | {:.1} MiB | {:.1} MiB | {:.2} | {:.2} |",
            earlier.seconds,
            now.seconds,
            now.seconds / earlier.seconds,
            earlier.memory,
            now.memory,
            now.memory / earlier.memory,
            now.processor_seconds / now.seconds
        );
    }
    std::fs::remove_file(scratch("pairs.txt")).unwrap();
}

/// The median run of each build. Taking turns spreads the machine's drift over both.
fn take_turns(job: &str, builds: [&OsStr; 2]) -> [Measured; 2] {
    let mut runs: [Vec<Measured>; 2] = Default::default();
    let mut spent = 0.0;
    for round in 1..=MOST_ROUNDS {
        for ((build, runs), reports) in builds.iter().zip(&mut runs).zip(REPORTS) {
            let run = once(&mut command(job, build, reports));
            spent += run.seconds;
            runs.push(run);
        }
        if round % 2 == 1 && spent > SECONDS {
            break;
        }
    }
    runs.map(median)
}

fn command(job: &str, build: &OsStr, reports: &str) -> Command {
    let mut command = Command::new(build);
    command.env("RAYON_NUM_THREADS", "2");
    command.args(
        job.split_whitespace().map(|word| if word == "PROGRAM" { build } else { word.as_ref() }),
    );
    if job.starts_with("analyze") || job.starts_with("diameter") {
        command.args(["--out", reports]);
    }
    command
}
