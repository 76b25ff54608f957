//! Judge formats: the built-in ones to the byte, a user's own, and those that are refused.

use crate::common::Folder;

#[test]
fn built_in_formats_read_and_write_their_problems_samples() {
    let rotation = "1 1 1 1 3 2 3 2 3 1 3 2 2 3 1 2 2 2 3 1 2 1 3 3\n\
                    1 1 1 1 1 1 1 1 2 2 2 2 2 2 2 2 3 3 3 3 3 3 3 3\n0\n";
    let folder = Folder::new();
    for (puzzle, input, output) in [
        ("lock", "2\n1234\n2144\n\n1111\n9999\n\n", "2\n4\n"),
        ("rotation-game", rotation, "AC\n2\nDDHH\n2\n"),
        ("magic-squares", "2 6 8 4 5 7 3 1\n", "7\nBCABCCB\n"),
        ("magic-squares", "1 2 3 4 5 6 7 8\n", "0\n\n"),
        ("sliding:3x3", "1 2 3 4 5 6 7 x 8\n2 1 3 4 5 6 7 8 x\n", "r\nunsolvable\n"),
    ] {
        assert_eq!(folder.feed(&format!("solve {puzzle}"), input).ok(), output);
        folder.feed(&format!("validate {puzzle}"), input).says(0, &["ok "]);
    }
}

#[test]
fn validate_names_the_first_line_that_is_laid_out_otherwise() {
    let folder = Folder::new();
    for input in ["1\n1234 2144\n", "1\r\n1234\r\n2144\r\n\r\n", "1234\n2144\n\n", ""] {
        folder.feed("validate lock", input).says(1, &["error: "]);
        folder.feed("validate lock --kattis", input).says(43, &[]);
    }
    folder.feed("validate lock", "1\n1234 2144\n").says(1, &[":2:"]);
    folder.feed("validate lock --kattis", "1\n1234\n2144\n\n").says(42, &[]);
}

#[test]
fn what_a_format_writes_it_reads_back() {
    let folder = Folder::new();
    for (puzzle, format) in [
        ("pancake:5", "end = 'END'\nanswer = '{distance}: {moves}'\nbetween_moves = ','"),
        (
            "pancake:5",
            "cases = 'counted'\nanswer = \"{distance}\\n{moves}\"\nbetween_moves = \"\\n\"",
        ),
        ("pancake:5", "case = \"Stack {number}:\\n{state}\"\nbetween_cells = ', '"),
        ("pancake:5", "answer = \"{moves}\\n{distance}\"\nno_moves = 'sorted'\nbetween_cells = ''"),
        ("lx:5", "way = 'from-goal'\naccept = 'first'\nbetween_moves = '->'"),
        ("sliding:2x3", "cells_per_line = 3\nlabels = { x = '0' }\nunsolvable = 'NO'"),
        ("lock:wheels=2", "case = '{target} {start}'\nanswer = 'Case #{number}: {distance}'"),
    ] {
        folder.write("f.toml", format);
        let job = format!("{puzzle} --judge f.toml");
        folder.write("in", folder.run(&format!("generate {job} --count 9")).ok());
        folder.write("out", folder.run(&format!("solve {job} in")).ok());
        folder.run(&format!("validate {job} in")).says(0, &["ok 9 cases"]);
        folder.run(&format!("check {job} in out")).says(0, &["ok 9 cases"]);

        folder.write("own.toml", folder.run(&format!("info {job} --toml")).ok());
        assert_eq!(folder.run("solve own.toml in").ok(), folder.read("out"), "{format}");
    }
}

#[test]
fn a_way_from_the_goal_is_not_the_way_to_it() {
    let folder = Folder::new();
    let state = "4 1 2 3 6 7 8 5";
    assert_eq!(folder.feed("solve magic-squares", state).ok(), "1\nB\n");
    assert_eq!(folder.feed("solve magic-squares.toml --answer distance", state).ok(), "3\n");
}

#[test]
fn a_format_with_two_readings_or_a_path_is_refused_when_it_is_loaded() {
    let folder = Folder::new();
    for (puzzle, format, cause) in [
        ("pancake:5", "end = 1", "could also begin a case"),
        ("sliding:2x3", "end = 'X'", "could also begin a case"),
        ("pancake:5", "way = 'from-goal'\n[judge]", "belongs under"),
        ("pancake:5", "between_moves = ''", "only if every move is one letter"),
        ("pancake:12", "between_cells = ''", "labels of several characters"),
        ("pancake:5", "answer = '{distance}{moves}'", "runs into"),
        ("pancake:5", "answer = '{moves} {distance}'", "last field"),
        ("pancake:5", "between_moves = \"\\n\"", "need their number"),
        ("pancake:5", "no_moves = 'F2'", "could also be moves"),
        ("pancake:5", "answer = '{distance}'\nunsolvable = 0", "could also be a distance"),
        ("sliding:3x3", "between_moves = ''\nunsolvable = 'dull'", "could also be moves"),
        ("pancake:5", "answer = '{length}'", "length"),
        ("pancake:5", "case = '{start} {target}'", "puzzles of pairs"),
        ("pancake:5", "input_file = '../in'", "f.toml:1"),
        ("pancake:5", "output_file = '/tmp/out'", "f.toml:1"),
        ("pancake:5", "output_file = 'a\\b'", "f.toml:1"),
    ] {
        folder.write("f.toml", format);
        folder.run(&format!("info {puzzle} --judge f.toml")).says(2, &["f.toml:", cause]);
    }
    folder.run("verify pancake:3 --input-file .. -- true").says(2, &["`..`"]);
    folder.run("solve pancake:3 --judge eigth").says(2, &["eight"]);
}

#[test]
fn an_answer_is_read_as_its_format_writes_it() {
    let folder = Folder::new();
    folder.write("in", "1 2 3 4 5 x\n2 1 3 4 5 x\n1 2 3 4 x 5\n");
    for (format, right, wrong) in [
        (
            "answer = \"{distance}\\n{moves}\"\nno_moves = '0'",
            "0\n0\nunsolvable\n1\nr\n",
            "0\nunsolvable\n1\nr\n",
        ),
        (
            "answer = \"YES\\n{distance}\"\nunsolvable = 'NO'",
            "YES\n0\nNO\nYES\n1\n",
            "YES\n0\nYES\nNO\nYES\n1\n",
        ),
        ("answer = '{distance}'\nunsolvable = 'NO'", "0\nNO\n1\n", "0\nNONE\n1\n"),
        ("answer = '{distance} {moves}'", "0 \nunsolvable\n1 r\n", "0\nunsolvable\n1r\n"),
        (
            "answer = '{number}: {moves}'\nno_moves = 'ok'",
            "1: ok\n2: unsolvable\n3: r\n",
            "1:\n2: unsolvable\n3: r\n",
        ),
        (
            "answer = 'Case {number}: in {distance}'\nunsolvable = 'Case {number}: no'",
            "Case 1: in 0\nCase 2: no\nCase 3: in 1\n",
            "Case1: in 0\nCase 2: no\nCase 3: in 1\n",
        ),
    ] {
        folder.write("f.toml", format);
        assert_eq!(folder.run("solve sliding:2x3 in --judge f.toml").ok(), right);
        for (output, code) in [(right, 0), (wrong, 2)] {
            folder.write("out", output);
            folder.run("check sliding:2x3 --judge f.toml in out").says(code, &[]);
        }
    }
    folder.write("out", "l r\n\nunsolvable\n\nr\n\n");
    folder.run("check sliding:2x3 --accept any in out").ok();
}

#[test]
fn answers_from_the_goal_are_the_first_in_order() {
    let folder = Folder::new();
    folder.write("f.toml", "way = 'from-goal'");
    folder.run("generate pancake:5 --judge f.toml --count 60 --out data").ok();
    folder.run("check pancake:5 --judge f.toml --accept first data/01.in data/01.ans").ok();
}
