//! Solvers and checkers as contests have them.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::common::{Folder, PROGRAM, project};
use crate::judging::verify;
use crate::resume::{interruptible, send};

#[test]
#[ignore = "needs python3"]
fn solvers_written_for_the_real_problems_pass() {
    for (puzzle, solver) in [("lock", "lock_by_lines.py"), ("magic-squares", "magic_squares.py")] {
        let solver = project("tests/data/solvers").join(solver);
        Folder::new()
            .run_with(
                &format!("verify {puzzle} --sample 30 -- python3"),
                &[solver.to_str().unwrap()],
            )
            .says(0, &["Passed: 30 cases"]);
    }
}

#[test]
fn cases_repeat_only_if_the_puzzle_has_too_few() {
    for (request, count) in [("sliding:3x3 --distance 30", 221), ("pancake:7", 5_000)] {
        let cases = Folder::new().run(&format!("generate {request} --count {count}")).ok();
        assert_eq!(cases.lines().collect::<std::collections::HashSet<_>>().len(), count);
    }
}

#[test]
fn a_solver_with_named_files_runs_in_a_folder_of_its_own() {
    let folder = Folder::new();
    let script = "[ ! -e msquare.out ] && solve msquare.in > msquare.out";
    verify(&folder, "magic-squares", "--sample 30", script).says(0, &["Passed: 30 cases"]);
    let flags = "--input-file a.in --output-file a.out";
    folder.write("notes", "mine");
    verify(&folder, "pancake:4", flags, "echo noise; cp a.in notes; solve notes > a.out").ok();
    assert_eq!(folder.read("notes"), "mine");
    assert!(
        ["msquare.in", "msquare.out", "a.in", "a.out"].iter().all(|own| !folder.path(own).exists())
    );
}

#[test]
fn a_solver_that_reads_one_case_is_found_out() {
    let folder = Folder::new();
    for script in ["head -n 1 | solve", "head -n 1 | solve; echo"] {
        verify(&folder, "pancake:4", "--all --threads 1", script)
            .says(0, &["reads only one case", "Passed: 24 cases"]);
    }
    verify(&folder, "lock:wheels=1", "--sample 9", "solve | head -n 1").says(0, &["would reject"]);
}

#[test]
fn a_solver_that_dies_on_its_second_case_fails() {
    let script = "cat > $$; [ $(wc -l < $$) = 1 ] || kill -ABRT $$; solve $$";
    verify(&Folder::new(), "pancake:4", "--all", script).says(1, &["state leaks", "--batch 1"]);
}

#[test]
fn a_slow_solver_is_told_how_far_it_gets() {
    let script = "solve | awk 'NF > 2 { system(\"sleep 60\") } 1'";
    verify(&Folder::new(), "pancake:5", "--timeout 2", script)
        .says(1, &["right up to distance 2, too slow from 3", "First failure"]);
}

#[test]
fn an_interrupt_prints_the_tally() {
    let script = "\"$0\" solve pancake:5 | awk 'NF > 2 { system(\"echo > started; sleep 60\") } 1'";
    let folder = Folder::new();
    let mut command = Command::new(PROGRAM);
    command.args("verify pancake:5 --threads 1 --timeout 100 -- sh -c".split(' '));
    command.args([script, PROGRAM]).current_dir(folder.path(""));
    let child =
        interruptible(&mut command).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    while !folder.path("started").exists() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    send("INT", child.id());
    let output = child.wait_with_output().unwrap();
    let tally = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(tally.contains("by an interrupt") && tally.contains("Incomplete: 3 cases"), "{tally}");
}

#[test]
fn failures_become_a_test_that_the_solver_fails() {
    let folder = Folder::new();
    verify(&folder, "lock:wheels=2", "--all --out out", "solve | sed 's/^0$/2/'").says(1, &[]);
    let job = "lock:wheels=2 out/failures.in";
    folder.run(&format!("validate {job}")).says(0, &["ok 81 cases"]);
    assert_eq!(folder.read("out/failures.ans"), "0\n".repeat(81));
    verify(&folder, "lock:wheels=2", "--out out", "solve").says(0, &[]);
    assert!(!folder.path("out/failures.in").exists());
}

#[test]
fn a_folder_of_tests_rises_through_a_range_of_distances() {
    let folder = Folder::new();
    folder.run("generate lock --count 2 --distance 11..hardest --files 3 --out data").ok();
    let answers = ["01", "02", "03"].map(|name| {
        let solved = folder.run(&format!("solve lock data/{name}.in")).ok();
        assert_eq!(solved, folder.read(&format!("data/{name}.ans")));
        solved
    });
    assert_eq!(answers, ["11\n12\n", "13\n14\n", "15\n16\n"]);
    folder.run("generate lock --count 2 --distance 9..5").says(2, &["backwards"]);
    folder.run("generate lock --count 2 --distance 17..20").says(2, &["16"]);
}

#[test]
fn a_longer_solution_is_accepted_only_if_any_is_wanted() {
    let folder = Folder::new();
    folder.write("in", "1 2 3 4 5 6 7 x 8\n");
    folder.write("out", "udr\n");
    folder.run("check sliding:3x3 in out").says(1, &["takes 3 moves"]);
    folder.run("check sliding:3x3 in out --accept any").says(0, &[]);
    folder.write("out", "ud\n");
    folder.run("check sliding:3x3 in out --accept any").says(1, &["the moves end at"]);
}

#[test]
fn check_takes_its_callers_flags_and_never_leaves_an_old_verdict() {
    let folder = Folder::new();
    folder.write("in", "2 1 3\n");
    folder.write("right", "F2\n");
    folder.write("wrong", "F3\n");
    folder.run("check pancake:3 --testset tests --group 1 in right right report -appes").ok();
    assert!(folder.read("report").contains("outcome = \"accepted\""));
    folder.run("check pancake:3 in right wrong report").says(3, &[]);
    assert!(folder.read("report").starts_with("FAIL"));
    let kattis =
        |answer| format!("check pancake:3 --kattis in {answer} . float_tolerance 1e-6 --x");
    folder.feed(&kattis("right"), "F2").says(42, &[]);
    folder.feed(&kattis("wrong"), "F2").says(3, &[]);
    assert!(folder.read("judgeerror.txt").contains("the jury's answer is wrong"));
    assert_eq!(folder.read("judgemessage.txt"), "");
}

#[test]
#[cfg(target_os = "linux")]
fn check_gives_a_verdict_on_many_cores_in_little_address_space() {
    let folder = Folder::new();
    folder.write("in", "1\n1234\n2144\n");
    folder.write("out", "2\n");
    let check = "RAYON_NUM_THREADS=48 antipodes check lock in out || exit";
    folder.shell(&format!("ulimit -v 1048576; for run in 1 2 3 4 5; do {check}; done")).ok();
}

#[test]
fn a_case_that_could_begin_a_scramble_file_is_answered_at_once() {
    let folder = Folder::new();
    folder.write("numbered.toml", "case = '#{number} {state}'\n");
    folder.write("marked.toml", "case = '# case {state}'\n");
    for (flags, input) in [
        (&["--scramble"][..], "#1 L R"),
        (&["--scramble"], "Scramble list\nL R"),
        (&["--scramble"], "HTM scrambles\nL R"),
        (&["--scramble"], "Scramble list\n#1 L R"),
        (&["--scramble"], "HTM scrambles\n#1 L R"),
        (&[], "Scramble states\n4 1 2 7 3 5 6"),
        (&[], "Scramble states\n4127356"),
        (&["--judge", "numbered.toml"], "#1 4 1 2 7 3 5 6"),
        (&["--judge", "marked.toml"], "# case 4 1 2 7 3 5 6"),
    ] {
        let mut command = Command::new(PROGRAM);
        command.args(["solve", "plain.def", "--answer", "distance"]).args(flags);
        command.current_dir(folder.path("")).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        writeln!(child.stdin.as_mut().unwrap(), "{input}").unwrap();
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        assert_eq!(answers.next().unwrap().unwrap(), "2", "{input}");
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn solve_answers_each_case_before_the_next_is_sent() {
    let folder = Folder::new();
    folder.run("table build pancake:5 --out t").ok();
    let mut command = Command::new(PROGRAM);
    command.args(["solve", "pancake:5", "--table", "t"]).current_dir(folder.path(""));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (case, answer) in [("2 1 3 4 5", "F2"), ("5 4 3 2 1", "F5")] {
        writeln!(child.stdin.as_mut().unwrap(), "{case}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    assert!(child.wait().unwrap().success());
}
