//! Which cases a solver is tested on, and that it passes only if it was.

use crate::common::{Folder, PROGRAM};

const COUNTED: &str = "cases = \"counted\"\nmax_cases = 10\nanswer = \"{distance}\"";

#[test]
fn a_run_that_leaves_cases_out_is_incomplete() {
    let folder = Folder::new();
    folder.run("table build pancake:8 --max-distance 1 --out near").ok();
    for (words, why) in [
        ("pancake:6 --all --budget 0.000001", "no case was run"),
        ("pancake:8 --all --budget 0.05", "time budget"),
        ("pancake:8 --sample 5000 --budget 0.000001", "time budget"),
        ("pancake:8 --batch 5 --budget 0.000001", "no case was run"),
        ("pancake:8 --all --table near", "The table ends at distance 1"),
        ("pancake:8 --sample 500 --table near", "The table ends at distance 1"),
    ] {
        let run = folder.run_with(&format!("verify {words} --"), &[PROGRAM, "solve", "pancake:8"]);
        assert!(!run.out.contains("Passed"), "{}", run.out);
        run.says(4, &["Incomplete", why]);
    }
    for words in ["--all --max-distance 1 --table near", "--budget 0.000001"] {
        let solver = [PROGRAM, "solve", "pancake:8"];
        folder.run_with(&format!("verify pancake:8 {words} --"), &solver).says(0, &["Passed"]);
    }
}

#[test]
fn a_solver_that_is_slow_to_start_gets_few_runs() {
    let folder = Folder::new();
    let script = "echo >> runs; sleep 0.5; exec \"$0\" solve pancake:7";
    let words = "verify pancake:7 --sample 200 --threads 1 -- sh -c";
    folder.run_with(words, &[script, PROGRAM]).says(0, &["Passed: 200 cases"]);
    assert!(folder.read("runs").len() <= 12, "{} runs", folder.read("runs").len());
}

#[test]
fn generated_tests_have_unsolvable_cases() {
    let folder = Folder::new();
    let unsolvable = |flags: &str| {
        let cases = folder.run(&format!("generate sliding:2x3 --count 46 {flags}")).ok();
        let answers = folder.feed("solve sliding:2x3 --answer distance", cases).ok();
        answers.lines().filter(|&answer| answer == "unsolvable").count()
    };
    let flags = ["", "--distance unsolvable", "--distance 0..hardest", "--max-distance 9"];
    assert_eq!(flags.map(unsolvable), [2, 46, 0, 0]);
    folder.run("generate pancake:4 --count 1 --distance unsolvable").says(2, &["no unsolvable"]);
}

#[test]
fn a_format_can_limit_its_cases() {
    let folder = Folder::new();
    folder.write("ten.toml", COUNTED);
    let puzzle = "pancake:5 --judge ten.toml";
    let input = |cases: usize| format!("{cases}\n{}", "1 2 3 4 5\n".repeat(cases));
    folder.feed(&format!("validate {puzzle}"), input(10)).says(0, &["ok 10 cases"]);
    folder.feed(&format!("validate {puzzle}"), input(11)).says(1, &[":12: ", "1 to 10 cases"]);
    folder.run(&format!("generate {puzzle} --count 11")).says(2, &["at most 10 cases"]);
    let script = format!("cat > $$; \"$0\" validate {puzzle} $$ && \"$0\" solve {puzzle} $$");
    let words = "verify pancake:6 --judge ten.toml --all -- sh -c";
    let script = script.replace("pancake:5", "pancake:6");
    folder.run_with(words, &[&script, PROGRAM]).says(0, &["Passed: 720 cases"]);
    folder.write("copy.toml", folder.run(&format!("info {puzzle} --toml")).ok());
    folder.feed("validate copy.toml", input(11)).says(1, &["1 to 10 cases"]);
}
