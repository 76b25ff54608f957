//! Table files.

use antipodes::{Definition, Search, Table};

use crate::common::Folder;

#[test]
fn a_table_answers_as_a_search_does() {
    let folder = Folder::new();
    for puzzle in [
        "sliding:3x3",
        "hanoi:10",
        "magic-squares.toml",
        "rotation-game",
        "lock:wheels=3 --forbid 123",
        "pancake:6 --engine sparse",
    ] {
        let _ = std::fs::remove_file(folder.path("t"));
        folder.run(&format!("table build {puzzle} --out t")).ok();
        folder.run("table check t").says(0, &["ok t"]);
        let input = folder.run(&format!("generate {puzzle} --count 60")).ok();
        assert_eq!(
            folder.run(&format!("generate {puzzle} --count 60 --table t")).ok(),
            input,
            "{puzzle}"
        );
        assert_eq!(
            folder.feed(&format!("solve {puzzle} --table t"), &input).ok(),
            folder.feed(&format!("solve {puzzle}"), &input).ok()
        );
    }
}

#[test]
fn a_deep_table_is_small_and_right() {
    let folder = Folder::new();
    folder.run("table build hanoi:10 --out t").ok();
    assert!(8 * folder.path("t").metadata().unwrap().len() <= 4 * 59_049);
    folder.write("all.csv", folder.run("table export t").ok());
    // With three pegs, the distance is the binary number that the usual recursion gives.
    let expected = |state: &String| {
        let discs = state.split(' ').map(|peg| peg.parse::<u32>().unwrap()).rev();
        discs
            .fold((0, 0), |(moves, goal), peg| {
                if peg == goal { (2 * moves, goal) } else { (2 * moves + 1, 3 - peg - goal) }
            })
            .0
            .to_string()
    };
    let states = folder.column("all.csv", "state");
    assert_eq!(states.len(), 59_049);
    assert_eq!(
        folder.column("all.csv", "distance"),
        states.iter().map(expected).collect::<Vec<String>>()
    );
}

#[test]
fn a_faulty_table_is_refused_by_name() {
    let folder = Folder::new();
    folder.run("table build pancake:7 --out good").ok();
    let good = std::fs::read(folder.path("good")).unwrap();
    let flipped = |at: usize| [&good[..at], &[good[at] ^ 2], &good[at + 1..]].concat();
    for (bytes, cause) in [
        (Vec::new(), "cut short"),
        (good[..40].to_vec(), "cut short"),
        (good[..good.len() - 1].to_vec(), "cut short"),
        ([&good[..], b"x"].concat(), "damaged"),
        (flipped(0), "not an antipodes table"),
        (flipped(17), "newer than this antipodes"),
        (flipped(60), "header does not match"),
        (flipped(good.len() - 100), "page 0 does not match"),
    ] {
        folder.write("bad.table", bytes);
        folder.run("table check bad.table").says(1, &["bad.table: ", cause]);
        folder.run("table export bad.table").says(2, &["bad.table: ", cause]);
        folder
            .feed("solve pancake:7 --table bad.table", "7654321")
            .says(2, &["bad.table: ", cause]);
    }
    for other in ["lrx:7", "pancake:7 --goal 2134567", "pancake:7 --moves F2,F7"] {
        folder
            .feed(&format!("solve {other} --table good"), "7654321")
            .says(2, &["good: the table is for another puzzle"]);
    }
    folder.run("table build pancake:20 --out good").says(3, &["too large"]);
    assert_eq!(std::fs::read(folder.path("good")).unwrap(), good);
}

#[test]
fn the_library_and_the_program_open_each_others_tables_of_the_lock() {
    let folder = Folder::new();
    let lock = Definition::load("lock:wheels=2").unwrap();
    let searched = Search::new().run(&lock).unwrap();
    searched.save(folder.path("library.table")).unwrap();
    folder
        .run("table check library.table")
        .says(0, &["ok library.table: lock:wheels=2, 81 states"]);
    let answers = folder.feed("solve lock:wheels=2 --table library.table", "55 11\n12 21\n");
    assert_eq!(answers.ok(), "8\n1\n");

    folder.run("table build lock:wheels=2 --out program.table").ok();
    let opened = Table::open(&lock, folder.path("program.table")).unwrap();
    assert_eq!(searched.verify(|code| opened.distance(code).unwrap()).unwrap(), None);
}
