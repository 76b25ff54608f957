//! Real runs, ended at seeded moments.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::common::{Folder, PROGRAM};

/// Starts the command, and signals it some microseconds after it prints a line with `cue`.
pub fn interrupt(
    folder: &Folder,
    command: &mut Command,
    cue: &str,
    delay: u64,
    signal: impl FnOnce(u32),
) -> Option<i32> {
    let mut child = command
        .current_dir(folder.path(""))
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains(cue)), "it never printed {cue}");
    std::thread::sleep(Duration::from_micros(delay));
    signal(child.id());
    lines.for_each(drop);
    child.wait().unwrap().code()
}

pub fn send(signal: &str, process: u32) {
    Command::new("sh").arg("-c").arg(format!("kill -{signal} {process}")).status().unwrap();
}

#[test]
fn killed_runs_resume_to_the_same_reports() {
    let runs = [
        ("lrx:11", "lrx-11", ["", "--memory 26M"], "level 9:"),
        ("lrx-binary:24", "lrx-binary-24", ["", ""], "level 9:"),
        ("lrx:9 --engine sparse", "lrx-9", ["", "--memory 1G"], "level 9:"),
        ("rotation-game", "rotation-game", ["", ""], "level 14:"),
    ];
    let (mut seed, mut resumed) = (1_u64, 0);
    for (puzzle, name, limits, cue) in runs {
        let folder = Folder::new();
        folder.run(&format!("analyze {puzzle} --out whole")).ok();
        for round in 0..4 {
            seed = seed * 48_271 % 0x7FFF_FFFF;
            let words = |round: usize| {
                format!(
                    "analyze {puzzle} --work-dir work --threads {} {}",
                    1 + round % 2,
                    limits[round % 2]
                )
            };
            interrupt(
                &folder,
                Command::new(PROGRAM).args(words(round).split_whitespace()),
                cue,
                seed % 250_000,
                |id| send("KILL", id),
            );
            let run = folder.run(&words(round + 1));
            resumed += usize::from(run.errors.contains("resuming"));
            run.ok();
            assert_eq!(
                folder.csv_files(&format!("reports/{name}")),
                folder.csv_files(&format!("whole/{name}"))
            );
            assert_eq!(folder.path("work").read_dir().unwrap().count(), 0);
        }
    }
    assert!(resumed > 0);
}

#[test]
fn an_interrupt_leaves_the_reports_as_they_were() {
    let folder = Folder::new();
    folder.run("analyze rotation-game").ok();
    let before = folder.csv_files("reports/rotation-game");
    // There are billions of boards at distance 9, so it is still writing when the signal comes.
    let words = "analyze rotation-game --max-distance 9 --hardest all".split(' ');
    assert_eq!(
        interrupt(&folder, Command::new(PROGRAM).args(words), "hardest instances", 0, |id| send(
            "INT", id
        )),
        Some(130)
    );
    assert_eq!(folder.csv_files("reports/rotation-game"), before);
    assert_eq!(folder.path("reports/rotation-game").read_dir().unwrap().count(), 5);
}
