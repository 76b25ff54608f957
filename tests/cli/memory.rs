//! The peak of the whole process, against its limit; and the bounds on what follows a search.

use std::process::{Command, Stdio};
use std::time::Duration;

use itertools::Itertools;

use crate::common::{Folder, PROGRAM};

/// The code of a test build takes about 14 MiB, which is this many more than a limit allows for.
const LARGER_CODE: u64 = 8;

/// Runs a command with a limit in MiB, and asserts its exit code and that its peak kept the limit.
#[track_caller]
fn assert_keeps(folder: &Folder, limit: u64, words: &str, code: i32) {
    let (command, solver) = words.split_once(" -- ").unwrap_or((words, ""));
    let errors = std::fs::File::create(folder.path("errors")).unwrap();
    let mut program = Command::new(PROGRAM);
    program.args(command.split(' ')).args(["--threads", "2", "--memory", &format!("{limit}M")]);
    if !solver.is_empty() {
        program.arg("--").args(solver.split(' ').map(|word| word.replace("PROGRAM", PROGRAM)));
    }
    program.current_dir(folder.path("")).stdin(Stdio::null()).stdout(Stdio::null()).stderr(errors);

    // The peak that `wait4` tells would include this process's own, and the solver's.
    let mut child = program.spawn().unwrap();
    let mut peak = 0;
    let status = loop {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        if let Some(line) = status.lines().find(|line| line.starts_with("VmHWM:")) {
            peak = line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() >> 10;
        }
        if let Some(status) = child.try_wait().unwrap() {
            break status;
        }
        std::thread::sleep(Duration::from_millis(1));
    };
    let errors = folder.read("errors");
    assert_eq!(status.code(), Some(code), "{words}: {errors}");
    assert!((1..limit + LARGER_CODE).contains(&peak), "{words} took {peak} MiB of {limit}");
}

/// With puzzles that have thousands of cells.
fn wide_folder() -> Folder {
    let folder = Folder::new();
    let cells = |count: usize| (1..=count).join(" ");
    let turn = format!("[moves]\nA = \"({})\"\n", cells(10_000));
    folder.write("one.toml", format!("goal = \"a b*9999\"\n{turn}B = \"(1 2)\"\n"));
    folder.write("ring.toml", format!("goal = \"{}\"\n{turn}", cells(10_000)));
    let swaps = (2..=2_001).map(|cell| format!("M{cell}x = \"(1 {cell})\"\n")).join("");
    folder.write("star.toml", format!("goal = \"a b*2000\"\n[moves]\n{swaps}"));
    let rows = (0..100).map(|row| (100 * row + 1..=100 * row + 100).join(" ")).join("\n");
    folder.write(
        "slide.toml",
        format!("goal = \"x b*9999\"\nblank = \"x\"\nlayout = \"\"\"\n{rows}\"\"\""),
    );
    folder
}

#[test]
fn planning_goals_and_reports_keep_the_limit() {
    let folder = wide_folder();
    assert_keeps(&folder, 18, "analyze one.toml", 3);
    assert_keeps(&folder, 40, "analyze one.toml", 0);
    assert_keeps(&folder, 200, "analyze ring.toml", 3);
    assert_keeps(&folder, 200, "info ring.toml", 0);
    assert_keeps(&folder, 24, "info ring.toml", 0);
    assert_keeps(&folder, 100, "analyze goals6.toml", 3);
    assert_keeps(&folder, 200, "analyze goals6.toml", 0);
    assert_keeps(&folder, 14, "analyze pancake:9 --hardest all", 0);
    assert_keeps(&folder, 14, "analyze pancake:10 --count-solutions", 0);
    assert_keeps(&folder, 24, "diameter hanoi:9", 0);
}

#[test]
fn the_sparse_engine_goes_to_disk_within_the_limit() {
    let folder = Folder::new();
    for (limit, job) in [
        (14, "pancake:10 --engine sparse"),
        (14, "lx:10 --engine sparse"),
        (14, "hanoi:13 --engine sparse"),
        (16, "peg-solitaire:english --forward --max-distance 13"),
    ] {
        assert_keeps(&folder, limit, &format!("analyze {job} --no-symmetry --hardest 1"), 3);
        assert_keeps(&folder, limit, &format!("analyze {job} --hardest 1 --work-dir work"), 0);
    }
}

#[test]
fn far_instances_keep_the_limit() {
    let folder = Folder::new();
    folder.write("stack", "9 4 14 1 11 6 16 3 8 13 2 10 15 5 12 7");
    folder.write("board", "15 14 13 12 11 10 9 8 7 6 5 4 3 1 2 0");
    for (limit, job) in [(64, "pancake:16 stack --cost F3=4,F7=2,F11=5"), (30, "sliding:4x4 board")]
    {
        assert_keeps(&folder, limit, &format!("solve {job} --time-limit 3"), 0);
    }
    // This stack is too tall for pattern databases.
    folder.write("flips", "F9 F30 F17 F66 F4 F51 F23 F40 F12");
    assert_keeps(&folder, 64, "solve pancake:70 flips --scramble --cost F3=4,F7=2", 3);
    assert!(folder.read("errors").contains("proven to be at least"));
}

#[test]
fn a_definition_that_outgrows_the_limit_is_stopped_while_it_loads() {
    Folder::new().run("info goals6.toml --memory 16M").says(3, &["while the puzzle was loaded"]);
}

#[test]
fn a_group_too_large_to_work_out_is_named_as_the_cause() {
    let info = wide_folder().run("info ring.toml --memory 100M");
    info.says(0, &["at most 10,000 (a bound)", "its group is too large to work out"]);
}

#[test]
fn cases_solutions_and_a_solvers_output_keep_the_limit() {
    let folder = Folder::new();
    assert_keeps(&folder, 20, "verify pancake:5 -- yes", 1);
    assert_keeps(&folder, 16, "verify lock:wheels=3 --all -- PROGRAM solve lock:wheels=3", 0);
    assert_keeps(&folder, 16, "verify pancake:8 --all -- sed s/.*/F2/", 1);
    assert_keeps(&folder, 20, "generate pancake:9 --count 1000000", 3);
    folder.write("towers", "1 1 1 1 1 1 1 1 1 1 1 1\n".repeat(1_000));
    assert_keeps(&folder, 12, "solve hanoi:12 towers", 0);
    folder.write("one", "2 1 3\n");
    folder.write("flood", "F2 ".repeat(10_000_000));
    assert_keeps(&folder, 20, "check pancake:3 one flood", 2);
    folder.write("many", "2 1 3\n".repeat(1_000_000));
    assert_keeps(&folder, 20, "check pancake:3 many flood", 3);
}

#[test]
fn a_table_larger_than_the_limit_is_read_from_disk() {
    let folder = Folder::new();
    assert_keeps(&folder, 28, "table build pancake:11 --out t", 0);
    folder.write("cases", folder.run("generate pancake:11 --count 3000 --table t").ok());
    assert_keeps(&folder, 14, "solve pancake:11 cases --table t", 0);
    assert_keeps(&folder, 14, "table check t", 0);
    let answers =
        |flags: &str| folder.run(&format!("solve pancake:11 cases --table t {flags}")).ok();
    assert_eq!(answers("--memory 14M --threads 2"), answers(""));
    std::fs::remove_file(folder.path("t")).unwrap();
    folder.run("table build pancake:10 --out t").ok();
    assert_keeps(&folder, 24, "table export t", 0);
}

#[test]
fn the_limits_of_the_shell_are_refused_in_time_and_by_name() {
    let folder = Folder::new();
    for (line, cause) in [
        ("ulimit -d 100000; antipodes analyze pancake:12 --threads 2", "`ulimit -d`"),
        ("ulimit -d 100000; antipodes analyze pancake:12 --threads 2 --memory 1G", "`ulimit -d`"),
        ("ulimit -d 60000; antipodes analyze goals6.toml --threads 2", "memory"),
        ("ulimit -f 100; antipodes table build pancake:10 --out t", "`ulimit -f`"),
        ("ulimit -f 100; antipodes analyze pancake:10 --work-dir work", "`ulimit -f`"),
        ("ulimit -f 100; antipodes analyze pancake:10 --hardest all -q", "File too large"),
    ] {
        let run = folder.shell(line);
        run.says(3, &[cause]);
        assert!(!run.errors.contains("level 0"), "{line}");
    }
    assert!(!folder.path("reports").exists() && !folder.path("t").exists());
}

#[test]
fn a_search_without_a_table_solves_its_hardest_states_in_the_memory_that_it_asked_for() {
    let folder = Folder::new();
    for words in [
        "cyclic-transpositions:12 --threads 16",
        "star-transpositions:12 --threads 16 --hardest 200",
    ] {
        let refusal = folder.run(&format!("analyze {words} --memory 25M")).errors;
        let advised =
            refusal.split_once("Try --memory ").unwrap().1.split([';', '.']).next().unwrap();
        folder.run(&format!("analyze {words} --memory {advised}")).says(0, &["its solution"]);
    }
    // Many of this puzzle's cosets are symmetric, which a small sample of them would miss.
    folder.run("analyze lights-out:5x6 --memory 116M --max-distance 3").ok();
}

#[test]
fn pages_stay_small_and_say_what_they_leave_out() {
    let folder = wide_folder();
    for (puzzle, name, omission) in [
        ("star.toml", "star", "too many cells to be drawn"),
        ("slide.toml", "slide", "too many cells to be drawn"),
        ("long-cycle.toml", "long-cycle", "no room to step through 2 solutions"),
        ("hanoi:12", "hanoi-12", "groups several distances"),
    ] {
        folder.run(&format!("analyze {puzzle} -q")).says(0, &[omission]);
        let page = folder.read(&format!("reports/{name}/report.html"));
        assert!(page.contains(omission) && page.len() < 2_000_000, "{name}: {}", page.len());
    }
}

#[test]
fn working_out_the_shifts_of_dials_keeps_the_limit() {
    let folder = Folder::new();
    let cells = (1..=22).join(" ");
    let ring = format!(
        "goal = \"{}\"\ndials = \"0-1\"\n[moves]\nR = \"({cells})\"\nF = \"(1+)\"\n",
        "0 ".repeat(22)
    );
    folder.write("ring.toml", &ring);
    assert_keeps(&folder, 24, "analyze ring.toml", 0);
    assert_keeps(&folder, 19, "analyze hanoi:12,pegs=4", 0);
}

#[test]
fn a_dense_search_with_hundreds_of_moves_keeps_the_limit() {
    let folder = Folder::new();
    let permutations = (0..10).permutations(10).step_by(6_007).skip(1);
    let moves =
        permutations.enumerate().map(|(number, own)| format!("m{number}x = {own:?}")).join("\n");
    folder.write("many.toml", format!("goal = \"0 1 2 3 4 5 6 7 8 9\"\n[moves]\n{moves}\n"));
    assert_keeps(&folder, 44, "analyze many.toml --engine dense --max-distance 2 --hardest 1", 0);
}
