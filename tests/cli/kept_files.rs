//! No command destroys a file that it did not write, or the result of another question.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::common::{Folder, copy_folder, project};

/// Every file in a folder and below, with its content.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files.extend(contents(&path));
        } else {
            files.insert(path.clone(), std::fs::read(path).unwrap());
        }
    }
    files
}

fn folders_in(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().unwrap().map(Result::unwrap).filter(|own| own.path().is_dir());
    let mut names: Vec<String> =
        entries.map(|own| own.file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// The command is refused for this file, before any search, and changes no file.
#[track_caller]
fn assert_keeps(folder: &Folder, words: &str, file: &str) {
    let before = contents(&folder.path(""));
    let run = folder.run(words);
    assert!(!run.errors.contains("level 1"), "{}", run.errors);
    run.says(2, &[&format!("{file}: this file is not replaced")]);
    assert!(contents(&folder.path("")) == before);
}

#[test]
fn another_question_gets_a_folder_beside_the_first() {
    let folder = Folder::new();
    folder.run("analyze pancake:6 --hardest all --out r").ok();
    let first = contents(&folder.path("r/pancake-6"));
    for _ in 0..2 {
        for (words, name) in [
            ("diameter pancake:6 --moves F2,F5,F6", "r/pancake-6-moves-F2-F5-F6"),
            ("analyze pancake:6 --max-distance 2", "r/pancake-6-partial"),
            ("analyze pancake:6 --goal 213456", "r/pancake-6-goal-213456"),
            ("analyze pancake:6 --only 1?????", "r/pancake-6-only-1"),
        ] {
            folder.run(&format!("{words} --out r")).says(0, &[name]);
        }
        assert_eq!(folders_in(&folder.path("r")).len(), 5);
        assert!(contents(&folder.path("r/pancake-6")) == first);
    }
    folder.run("analyze pancake:6 --hardest 1 --out r").ok();
    assert_eq!(folder.column("r/pancake-6/hardest.csv", "instance").len(), 1);
}

#[test]
fn levels_and_files_of_one_name_are_different_questions() {
    let folder = Folder::new();
    for words in ["levels.sok", "levels.sok --level 2", "levels.sok --level 1"] {
        folder.run(&format!("analyze {words}")).ok();
    }
    for (place, cycle) in [("x", "(1 2)"), ("y", "(1 2 3)"), ("x", "(1 2)")] {
        std::fs::create_dir_all(folder.path(place)).unwrap();
        folder
            .write(&format!("{place}/p.toml"), format!("goal = \"123\"\n[moves]\nA = \"{cycle}\""));
        folder.run(&format!("analyze {place}/p.toml")).ok();
    }
    assert_eq!(folders_in(&folder.path("reports")), ["levels", "levels-level-2", "p", "p-2"]);
    assert_eq!(folder.column("reports/p/summary.csv", "total"), ["2"]);
}

#[test]
fn a_result_is_replaced_only_by_one_that_is_as_full() {
    let folder = Folder::new();
    folder.run("diameter hanoi:7").ok();
    let exact = contents(&folder.path("reports/hanoi-7"));
    folder.run("diameter hanoi:7 --time-limit 0.0001").says(0, &["reports/hanoi-7-bounds"]);
    assert!(contents(&folder.path("reports/hanoi-7")) == exact);

    for (flags, total) in [("--max-distance 2", "26"), ("--max-distance 1", "26"), ("", "720")] {
        folder.run(&format!("analyze pancake:6 {flags}")).ok();
        assert_eq!(folder.column("reports/pancake-6/summary.csv", "total"), [total]);
    }
}

#[test]
fn reports_from_before_there_were_manifests_are_recognised() {
    let folder = Folder::new();
    copy_folder(&project("reports"), &folder.path("reports"));
    for place in ["reports", "reports/lock"] {
        std::fs::remove_file(folder.path(place).join(".antipodes.json")).unwrap();
    }
    folder.run("analyze lock --goal 1234").says(0, &["reports/lock-goal-1234"]);
    folder.run("analyze lock --hardest 1").ok();
    assert_eq!(folder.column("reports/lock/hardest.csv", "instance").len(), 1);
}

#[test]
fn the_overview_keeps_the_puzzles_of_earlier_runs() {
    let folder = Folder::new();
    for puzzles in ["pancake:4..5", "pancake:6", "lrx:4..5", "lrx:4..5"] {
        folder.run(&format!("analyze {puzzles}")).ok();
    }
    let names = ["pancake:4", "pancake:5", "pancake:6", "lrx:4", "lrx:5"];
    assert_eq!(folder.column("reports/overview.csv", "puzzle"), names);
}

#[test]
#[cfg(unix)]
fn a_file_of_the_users_stops_a_command_before_any_work() {
    for (words, file) in [
        ("analyze pancake:5 --out mine", "mine/index.html"),
        ("analyze pancake:4..5 --out mine", "mine/overview.csv"),
        ("analyze pancake:5 --out mine", "mine/pancake-5/summary.csv"),
        ("analyze pancake:5 --out mine", "mine/pancake-5/report.html"),
        ("diameter pancake:5 --out mine", "mine/pancake-5/eccentricity.csv"),
        ("generate lock --count 1 --files 2 --out mine", "mine/02.ans"),
        ("verify pancake:5 --out mine -- true", "mine/failures.in"),
        ("table build pancake:5 --out mine/notes", "mine/notes"),
    ] {
        let folder = Folder::new();
        std::fs::create_dir_all(folder.path(file).parent().unwrap()).unwrap();
        folder.write(file, "my own words\n");
        assert_keeps(&folder, words, file);

        // The same holds for a file that the command wrote, once the user has changed it.
        std::fs::remove_file(folder.path(file)).unwrap();
        assert_eq!(folder.run(words).code, folder.run(words).code);
        folder
            .write(file, [std::fs::read(folder.path(file)).unwrap(), b"a note\n".into()].concat());
        assert_keeps(&folder, words, file);
    }
}

#[test]
#[cfg(unix)]
fn tests_and_tables_of_another_puzzle_are_kept() {
    let folder = Folder::new();
    for (words, file) in [
        ("generate PUZZLE --count 2 --out tests", "tests/01.in"),
        ("verify PUZZLE --out faults -- true", "faults/failures.csv"),
        ("table build PUZZLE --out t", "t"),
    ] {
        folder.run(&words.replace("PUZZLE", "pancake:4"));
        assert_keeps(&folder, &words.replace("PUZZLE", "pancake:5"), file);
    }
    assert_keeps(&folder, "table build pancake:4 --max-distance 1 --out t", "t");
    folder.run("generate pancake:4 --count 3 --seed 1 --out tests").ok();
    for _ in 0..2 {
        folder.run("table build klotski --out blocks").ok();
    }
}

#[test]
fn a_checker_writes_over_no_file_but_its_own_report() {
    let folder = Folder::new();
    for (name, text) in [("in", "2 1 3\n"), ("good", "F2\n"), ("bad", "F3\n"), ("empty", "")] {
        folder.write(name, text);
    }
    for files in
        ["in good good good", "in good good ./in", "in empty good empty", "in good good bad"]
    {
        let before = contents(&folder.path(""));
        folder.run(&format!("check pancake:3 {files}")).says(3, &["the report would replace"]);
        assert!(contents(&folder.path("")) == before);
    }
    for mistake in ["--acept any", "--accept all", "extra", "--table"] {
        folder.run("check pancake:3 in good good report").ok();
        assert!(folder.read("report").starts_with("ok"));
        folder.run(&format!("check pancake:3 in bad good report {mistake}")).says(3, &[]);
        assert_eq!(folder.read("report"), "");
    }
}

#[test]
fn a_mistyped_flag_empties_no_file_that_check_reads() {
    let folder = Folder::new();
    folder.write("judge.toml", "[judge]\nanswer = \"ok {distance}\"\n");
    folder.write("in", "2 3 1\n");
    for name in ["out", "answer"] {
        folder.write(name, "ok 2\n");
    }
    for judge in ["--judge", "--jugde"] {
        folder
            .run(&format!("check pancake:3 {judge} judge.toml in out answer --acept any"))
            .says(3, &[]);
        assert_eq!([folder.read("out"), folder.read("answer")], ["ok 2\n", "ok 2\n"]);
    }
}

#[test]
fn a_partial_report_without_a_manifest_is_replaced_only_by_its_own_puzzle() {
    let folder = Folder::new();
    folder.write("p.toml", "goal = \"a b c d\"\n[moves]\nR = \"(1 2 3 4)\"\nS = \"(1 2)\"\n");
    folder.run("analyze p.toml --max-distance 2").ok();
    std::fs::remove_file(folder.path("reports/p/.antipodes.json")).unwrap();
    let first = folder.read("reports/p/distribution.csv");
    folder.write("p.toml", "goal = \"a b c d\"\n[moves]\nS = \"(1 2)\"\n");
    folder.run("analyze p.toml").ok();
    assert_eq!(folder.read("reports/p/distribution.csv"), first);
}
