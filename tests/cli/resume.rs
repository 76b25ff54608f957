//! Real runs, ended at seeded moments.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::common::{Folder, PROGRAM, Run};

/// Lets the command be interrupted, even if these tests are a background job that ignores that.
#[allow(unsafe_code)]
pub fn interruptible(command: &mut Command) -> &mut Command {
    use std::os::unix::process::CommandExt;

    // SAFETY: `signal` may be called between a fork and an exec, and this installs no code.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            Ok(())
        })
    }
}

/// Starts the command, and signals it some microseconds after it prints a line with `cue`.
pub fn interrupt(
    folder: &Folder,
    command: &mut Command,
    cue: &str,
    delay: u64,
    signal: impl FnOnce(u32),
) -> Run {
    let mut child = interruptible(command)
        .current_dir(folder.path(""))
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains(cue)), "it never printed {cue}");
    std::thread::sleep(Duration::from_micros(delay));
    signal(child.id());
    let errors = lines.map(|line| line.unwrap() + "\n").collect();
    Run { code: child.wait().unwrap().code(), out: String::new(), errors }
}

pub fn send(signal: &str, process: u32) {
    Command::new("sh").arg("-c").arg(format!("kill -{signal} {process}")).status().unwrap();
}

/// Kills `analyze` a little after the cue. If the run is over by then, it tries again sooner.
fn kill(folder: &Folder, words: &str, cue: &str, mut delay: u64) {
    for _ in 0..20 {
        let mut command = Command::new(PROGRAM);
        command.args(words.split_whitespace());
        let code = interrupt(folder, &mut command, cue, delay, |id| send("KILL", id)).code;
        if code.is_none() && folder.path("work").read_dir().unwrap().count() > 1 {
            return;
        }
        delay /= 4;
    }
    panic!("no kill landed in `{words}`");
}

#[test]
fn a_killed_search_of_all_boards_resumes() {
    let (folder, words) = (Folder::new(), "analyze rush-hour:all,size=5 --threads 1");
    folder.run(&format!("{words} --out whole")).ok();
    let words = format!("{words} --work-dir work");
    kill(&folder, &words, "memory", 300_000);
    folder.run(&words).says(0, &["resuming"]);
    for file in ["distribution.csv", "summary.csv", "components.csv", "levels.csv"] {
        let [resumed, whole] = ["reports", "whole"]
            .map(|out| folder.read(&format!("{out}/rush-hour-all-size-5/{file}")));
        assert_eq!(resumed, whole);
    }
    assert_eq!(folder.path("work").read_dir().unwrap().count(), 0);
}

#[test]
fn killed_runs_resume_to_the_same_reports() {
    let runs = [
        ("lrx:11", "lrx-11", ["", "--memory 26M"], "level 9:"),
        ("lrx-binary:24", "lrx-binary-24", ["", ""], "level 9:"),
        ("lrx:9 --engine sparse", "lrx-9", ["", "--memory 1G"], "level 9:"),
    ];
    let mut seed = 1_u64;
    for (puzzle, name, limits, cue) in runs {
        let folder = Folder::new();
        folder.run(&format!("analyze {puzzle} --out whole")).ok();
        let words = |round: usize| {
            format!(
                "analyze {puzzle} --work-dir work --threads {} {}",
                1 + round % 2,
                limits[round % 2]
            )
        };
        for round in 0..4 {
            seed = seed * 48_271 % 0x7FFF_FFFF;
            kill(&folder, &words(round), cue, seed % 250_000);
            folder.run(&words(round + 1)).says(0, &["resuming"]);
            assert_eq!(
                folder.csv_files(&format!("reports/{name}")),
                folder.csv_files(&format!("whole/{name}"))
            );
            assert_eq!(folder.path("work").read_dir().unwrap().count(), 0);
        }
    }
}

#[test]
fn a_census_that_is_killed_while_it_lists_resumes() {
    let folder = Folder::new();
    let words = "analyze rotation-game --max-distance 9 --work-dir work";
    kill(&folder, &format!("{words} --hardest all"), "hardest instances", 0);
    let resumed = folder.run(&format!("{words} --json"));
    resumed.says(0, &["resuming the census"]);
    assert_eq!(resumed.out, folder.run("analyze rotation-game --max-distance 9 --json").ok());
}

#[test]
fn a_finished_search_is_kept_when_what_follows_it_fails() {
    let folder = Folder::new();
    folder.run("verify pancake:9 --work-dir work -- ./missing").says(2, &["cannot run"]);
    folder.run("generate pancake:9 --work-dir work --count 1 --distance 99").says(2, &["resuming"]);
    folder.run("diameter pancake:9 --work-dir work").says(0, &["resuming"]);
    assert_eq!(folder.path("work").read_dir().unwrap().count(), 0);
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
        ))
        .code,
        Some(130)
    );
    assert_eq!(folder.csv_files("reports/rotation-game"), before);
    assert_eq!(folder.path("reports/rotation-game").read_dir().unwrap().count(), 6);
    assert!(!folder.path("reports/rotation-game-partial").exists());
}

#[test]
fn a_hang_up_ends_a_run_unless_it_is_under_nohup() {
    let folder = Folder::new();
    let words = ["analyze", "pancake:12", "--threads", "1"];
    let hang_up = |command: &mut Command| {
        interrupt(&folder, command.args(words), "level 1:", 0, |id| send("HUP", id))
    };
    hang_up(Command::new("nohup").arg(PROGRAM)).says(0, &["level 14:"]);
    // These tests may be under `nohup` themselves.
    if folder.shell("kill -HUP $$").code.is_none() {
        hang_up(&mut Command::new(PROGRAM)).says(130, &["interrupted"]);
    }
}

#[test]
fn an_interrupt_tells_the_finished_levels_and_how_to_resume() {
    let folder = Folder::new();
    let stop = |words: &str| {
        let mut command = Command::new(PROGRAM);
        interrupt(&folder, command.args(words.split(' ')), "level 3:", 0, |id| send("INT", id))
    };
    let words = "analyze pancake:11 --engine sparse --threads 1";
    stop(words).says(130, &["pancake:11 had finished level", " 809 ", "With --work-dir DIR"]);
    stop(&format!("{words} --work-dir work")).says(130, &[" 809 ", "will resume after level"]);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs script"]
fn a_terminal_gets_no_guess_of_the_time_left_and_no_line_too_long() {
    let shown = |kind: &str| {
        let line = format!("stty cols 44 rows 20; TERM={kind} {PROGRAM} analyze pancake:12 > out");
        Folder::new().shell(&format!("script -qec '{line}' /dev/null")).ok()
    };
    assert!(shown("dumb").contains("level 3: 1,099"));
    let bars = console::strip_ansi_codes(&shown("xterm")).into_owned();
    let bars: Vec<&str> = bars.split(['\r', '\n']).filter(|line| line.contains('░')).collect();
    assert!(!bars.is_empty());
    assert!(bars.iter().all(|bar| bar.chars().count() <= 44 && !bar.contains("left")), "{bars:#?}");
}

#[test]
fn a_killed_run_resumes_with_two_bits_or_one_bit_a_state() {
    // The first resumes in more memory, and the second on disk.
    let runs = [
        ("lx:11", "lx-11", "two bits", ["30M", "1G"]),
        ("sliding:3x4", "sliding-3x4", "one bit", ["52M", "32M"]),
    ];
    for (puzzle, name, bits, limits) in runs {
        let folder = Folder::new();
        folder.run(&format!("analyze {puzzle} --hardest 2 --out whole")).ok();
        let [first, second] = limits.map(|limit| {
            format!("analyze {puzzle} --hardest 2 --work-dir work --threads 2 --memory {limit}")
        });
        kill(&folder, &first, "level 9:", 100_000);
        folder
            .run(&format!("table build {puzzle} --work-dir work --out table"))
            .says(2, &["has not kept the distances"]);
        folder.run(&second).says(0, &["resuming", bits]);
        let [resumed, whole] =
            ["reports", "whole"].map(|out| folder.csv_files(&format!("{out}/{name}")));
        assert_eq!(resumed, whole);
        assert_eq!(folder.path("work").read_dir().unwrap().count(), 0);
    }
}
