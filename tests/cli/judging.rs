//! `verify` and `check`, with a faulty solver for every verdict.

use itertools::Itertools;

use crate::common::{Folder, PROGRAM, Run, project};

/// Verifies a shell script in which `solve` is the right solver.
pub fn verify(folder: &Folder, puzzle: &str, flags: &str, script: &str) -> Run {
    folder.shell("rm -f t").ok();
    folder.run(&format!("table build {puzzle} --out t")).ok();
    let script = format!("solve() {{ \"$0\" solve {puzzle} --table t \"$@\"; }}; {script}");
    folder.run_with(&format!("verify {puzzle} {flags} -- sh -c"), &[&script, PROGRAM])
}

#[test]
fn right_solvers_pass() {
    let folder = Folder::new();
    verify(&folder, "lock:wheels=2", "--all", "solve").says(0, &["Passed: 6,561 cases"]);
    verify(&folder, "sliding:2x3", "--all --strict", "solve").says(0, &["unsolvable", "all right"]);
    verify(&folder, "rotation-game", "--sample 40 --batch 1", "solve")
        .says(0, &["Passed: 40 cases", "\n         13 "]);
    verify(
        &folder,
        "lx:5",
        "--sample 50",
        "printf '\\357\\273\\277'; solve | tr A-Z a-z | awk '{ printf \"%s \\r\\n\", $0 }'",
    )
    .says(0, &[]);
    folder
        .run_with("verify magic-well --all -- true", &[])
        .says(2, &["99,561,092,450,391,000 boards"]);
    folder.run("verify lock -- ./missing").says(2, &["cannot run `./missing`"]);
    folder.run_with("verify lock --", &["python3 solver.py"]).says(2, &["as separate words"]);
}

#[test]
#[ignore = "needs python3"]
fn the_example_solver_passes() {
    let solver = project("examples/lock_solver.py");
    Folder::new()
        .run_with("verify lock -- python3", &[solver.to_str().unwrap()])
        .says(0, &["Passed: 1,000 cases"]);
}

#[test]
fn each_fault_gets_its_verdict() {
    for (puzzle, flags, script, texts) in [
        (
            "lock:wheels=2",
            "",
            "solve | sed 's/^0$/2/'",
            &["(distance 0): wrong distance", "it says 2", "fails when run alone"][..],
        ),
        (
            "sliding:2x3",
            "",
            "solve | sed 's/^unsolvable$/-/; s/^d$/dd/'",
            &["(distance 1): illegal move", "move 2, `d`, cannot be played"],
        ),
        (
            "sliding:2x3",
            "",
            "solve | sed 's/^.....$/unsolvable/'",
            &["(distance 5): wrong distance"],
        ),
        ("pancake:4", "", "solve | sed 's/ F4$//'", &["(distance 2): goal not reached"]),
        (
            "pancake:4",
            "",
            "solve | sed 's/F3 /F3 F2 F2 /'",
            &["(distance 2): not shortest", "takes 4 moves"],
        ),
        (
            "pancake:3",
            "--strict",
            "solve | sed 's/F2 F3 F2/F3 F2 F3/'",
            &["(distance 3): not first"],
        ),
        ("rotation-game", "", "solve | tr 123 231", &["(distance 0): wrong colour"]),
        (
            "lock:wheels=2",
            "--answer bound",
            "solve | sed 's/^3$/4/'",
            &["(distance 3): bound too high"],
        ),
        ("lock:wheels=2", "", "solve; echo done", &["malformed output", "expected a whole number"]),
        ("lock:wheels=2", "", "solve; echo 7", &["malformed output", "extra output"]),
        ("lock:wheels=2", "", "printf '\\377\\n'", &["malformed output", "not UTF-8"]),
        ("lock:wheels=2", "", "exec <&-", &["malformed output", "0 answers"]),
        (
            "lock:wheels=2",
            "",
            "solve | awk '$0 == 5 { print \"oh no\" > \"/dev/stderr\"; exit 3 } 1'",
            &["(distance 5): crash", "oh no"],
        ),
        ("lock:wheels=2", "", "kill -SEGV $$", &["crash", "signal"]),
        (
            "lock:wheels=2",
            "--timeout 0.2",
            "sleep 60",
            &["(distance 0): time limit", "Stopped early"],
        ),
        ("lock:wheels=2", "--timeout 60", "yes", &["too much output", "standard output"]),
        ("lock:wheels=2", "--timeout 60", "yes >&2", &["too much output", "standard error"]),
        (
            "lock:wheels=2",
            "",
            "solve | awk 'NR > 1 { $0++ } 1'",
            &["wrong distance", "state leaks between cases"],
        ),
        (
            "pancake:4",
            "--batch 8 --timeout 1",
            "cat > $$; [ $(wc -l < $$) -lt 8 ] || sleep 60; solve $$",
            &["time limit"],
        ),
        (
            "pancake:4",
            "",
            "head -n 1 | solve | sed 's/^F3$/F4/'",
            &["(distance 1): goal not reached", "reads only one case"],
        ),
    ] {
        verify(&Folder::new(), puzzle, &format!("--sample 40 {flags}"), script).says(1, texts);
    }
}

#[test]
fn any_shortest_solution_is_right_and_bounds_are_measured() {
    let folder = Folder::new();
    verify(&folder, "pancake:3", "", "solve | sed 's/F2 F3 F2/F3 F2 F3/'").says(0, &[]);
    verify(
        &folder,
        "pancake:5",
        "--all --answer bound",
        "solve --answer distance | awk '{ print $0 / 2 }'",
    )
    .says(0, &["50.0% of the true distances"]);
}

#[test]
fn failures_are_written_simplest_first() {
    let folder = Folder::new();
    verify(&folder, "lock:wheels=1", "--all --out out", "solve | sed 's/^[34]$/9/'")
        .says(1, &["Failed: 36 of 81"]);
    assert!(
        folder
            .read("out/failures.csv")
            .starts_with("instance,verdict,expected,got\n1 4,wrong distance,3,9\n")
    );
}

#[test]
fn a_solvers_children_are_ended() {
    let folder = Folder::new();
    // The child holds the pipe open, so `cat` can end only when every child has.
    folder.execute(assert_cmd::Command::new("mkfifo").arg("pipe")).ok();
    let mut cat = std::process::Command::new("cat").arg(folder.path("pipe")).spawn().unwrap();
    verify(&folder, "pancake:1", "--batch 1", "exec 3> pipe; (sleep 20; touch survived) & solve")
        .says(0, &[]);
    cat.wait().unwrap();
    assert!(!folder.path("survived").exists());
}

#[test]
fn check_follows_testlib_and_kattis() {
    let folder = Folder::new();
    folder.write("in", "1 3 2\n1 2 3\n");
    let outputs =
        [("F2 F3 F2\n\n", 0), ("F3 F2 F3", 0), ("F2 F3\n\n", 1), ("F2 F3 F2\n\nF2\n", 2), ("", 2)];
    folder.write("answer", outputs[0].0);
    for (output, code) in outputs {
        folder.write("out", output);
        folder.run("check pancake:3 in out answer").says(code, &[]);
        folder
            .feed("check pancake:3 --kattis in answer .", output)
            .says(if code == 0 { 42 } else { 43 }, &[]);
        assert!(folder.read("judgemessage.txt").starts_with(if code == 0 {
            "ok"
        } else {
            "wrong"
        }));
    }
    folder.run("check pancake:3 in answer out").says(3, &["the jury's answer is wrong"]);
    folder.run("check pancake:3 answer answer").says(3, &["answer:1: "]);
    folder.run("-q check pancake:3 in").says(3, &["required"]);
    folder.run("check pancake:3 out out").says(3, &["from 1 to"]);
    folder.run("check pancake:3 in answer answer report").says(0, &[]);
    assert_eq!(folder.read("report"), "ok 2 cases\n");
}

#[test]
fn check_is_strict() {
    for (puzzle, input, output, code) in [
        ("case.tws --moves R", "2 3 1 4 5", "R'", 0),
        ("case.tws --moves R", "2 3 1 4 5", "r'", 1),
        ("alias-chain.tws", "3 4 1 2 5", "R2'", 0),
        ("alias-chain.tws", "2 3 4 1 5", "R3", 0),
        ("alias-chain.tws", "2 3 4 1 5", "r3", 1),
        ("alias-chain.tws", "3 4 1 2 5", "[R2]", 1),
        ("lock", "1111 5555", "16", 0),
        ("lock", "1111 5555", "1\u{1a}6", 2),
        ("lock", "1111 5555", "+16", 2),
        ("lock", "1111 5555", "016", 2),
        ("lock", "1111 5555", "16,", 2),
        ("pancake:3", "1 2 3\n2 1 3", "\nF2\n", 0),
        ("pancake:3", "1 2 3\n2 1 3", "\n\nF2\n\n", 0),
        ("pancake:3", "1 2 3\n2 1 3", "F2\n\n", 1),
        ("pancake:3", "1 2 3\n2 1 3", "F2\n\n\n", 1),
        ("pancake:3", "2 1 3\n2 1 3\n1 2 3", "F2\n\n\nF2\n", 0),
        ("pancake:3", "2 1 3\n1 2 3", "\nF2\n", 1),
    ] {
        let folder = Folder::new();
        folder.write("in", input);
        folder.write("out", output);
        let run = folder.run(&format!("check {puzzle} in out"));
        assert_eq!(run.code, Some(code), "{output:?}: {run:?}");
    }
}

#[test]
fn a_few_generated_cases_are_spread_up_to_the_hardest() {
    let folder = Folder::new();
    for (count, distances) in [(1, "10\n"), (2, "0\n10\n"), (3, "0\n5\n10\n")] {
        let input = folder.run(&format!("generate pancake:9 --count {count}")).ok();
        assert_eq!(folder.feed("solve pancake:9 --answer distance", input).ok(), distances);
    }
}

#[test]
fn generate_is_seeded_and_at_the_distance() {
    let folder = Folder::new();
    for (puzzle, distance, expected) in [
        ("rotation-game", "hardest", "13\n"),
        ("rotation-game", "3", "3\n"),
        ("lock", "hardest", "16\n"),
        ("skewb", "7", "7\n"),
    ] {
        let generate = |seed| {
            folder
                .run(&format!("generate {puzzle} --count 12 --distance {distance} --seed {seed}"))
                .ok()
        };
        let input = generate(1);
        assert!(input == generate(1) && input != generate(2));
        let between = if puzzle == "lock" { "\n\n" } else { "\n" };
        let cases = input.strip_prefix("12\n").unwrap_or(&input).split(between);
        assert_eq!(cases.filter(|case| case.len() > 2).unique().count(), 12);
        assert_eq!(
            folder.feed(&format!("solve {puzzle} --answer distance"), input).ok(),
            expected.repeat(12)
        );
    }
}
