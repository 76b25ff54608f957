//! Searches with fewer bits for each state, or with a computed index, beside the usual search.
//!
//! With `ANTIPODES_RELEASE`, that build makes the usual search. `ONLY=lx/pancake` keeps the jobs that
//! have one of those texts.

use std::process::Command;

use crate::measure::{PROGRAM, heading, is_wanted, measure};

/// Each job has a puzzle, the flags that are measured, and the flags of the usual search.
const JOBS: [(&str, &str, &str); 5] = [
    ("sliding:3x4", "--computed-index", ""),
    ("pancake:12", "--computed-index", ""),
    ("lx:13", "--memory 2G", ""),
    ("sliding:2x7", "--memory 6G", ""),
    ("pancake:14", "--memory 22G", "--memory 22G --work-dir work"),
];

pub fn compare() {
    let release = std::env::var_os("ANTIPODES_RELEASE");
    let release = release.map(|path| std::fs::canonicalize(path).expect("it names a program"));
    heading("job | time | memory | usual flags | time | memory | times as long");
    for (puzzle, flags, usual_flags) in JOBS.into_iter().filter(|job| is_wanted(job.0)) {
        // This build would not use the disk for 14 pancakes, so only the earlier one has that baseline.
        let usual_program = match &release {
            Some(release) if flags != "--computed-index" => release.as_os_str(),
            _ if usual_flags.is_empty() => PROGRAM.as_ref(),
            _ => continue,
        };
        let [own, usual] =
            [(PROGRAM.as_ref(), flags, "own"), (usual_program, usual_flags, "usual")].map(
                |(program, flags, name)| {
                    let words =
                        format!("analyze {puzzle} {flags} --json --threads 2 --out reports-{name}");
                    measure(Command::new(program).args(words.split_whitespace()))
                },
            );
        assert_eq!(own.counts(), usual.counts(), "{puzzle}");
        println!(
            "| `{puzzle} {flags}` | {:.2} s | {:.0} MiB | {usual_flags} | {:.2} s | {:.0} MiB | {:.2} |",
            own.seconds,
            own.memory,
            usual.seconds,
            usual.memory,
            own.seconds / usual.seconds
        );
    }
}
