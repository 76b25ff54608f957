//! Definitions that are odd but legal, and those that could be misread.

use crate::common::{Folder, numbers};

#[test]
fn an_inverse_with_two_results_means_the_same_everywhere() {
    let folder = Folder::new();
    folder.run("table build merging-cases.toml --out t").ok();
    assert_eq!(folder.run("table export t").ok().lines().count(), 1 + 6);
    assert_eq!(folder.feed("solve merging-cases.toml --answer distance", "c a b").ok(), "5\n");
    folder.run("analyze merging-pairs.toml --hardest all").ok();
    assert_eq!(folder.column("reports/merging-pairs/hardest.csv", "instance").len(), 1_368);
}

#[test]
fn twsearch_files_are_split_as_twsearch_does() {
    let folder = Folder::new();
    folder.run("analyze commutator.tws").says(2, &["commutator.tws:15: `[R`", "no commutators"]);
    assert_eq!(folder.counts("hash-name.tws"), numbers("1 8 19 20 11 1"));
    folder.run("analyze shadow.tws").says(2, &["shadow.tws:15: `R2` is ambiguous"]);

    let with_sequence = |file: &str, sequence: &str| {
        let text = folder.read(file);
        let (moves, _) = text.split_once("MoveSequence").unwrap();
        folder.write("other.tws", format!("{moves}MoveSequence Q {sequence}\n"));
        "other.tws"
    };
    for same in ["C#,D", "(C# D)", "C# D # two moves", "C# D# two moves"] {
        assert_eq!(folder.counts(with_sequence("hash-name.tws", same)), numbers("1 8 19 20 11 1"));
    }
    for unread in ["[R: U]", "(R, U)", "(R U)2", "R;U"] {
        folder
            .run(&format!("info {}", with_sequence("commutator.tws", unread)))
            .says(2, &[":15: "]);
    }
    let written_out = folder.counts(with_sequence("digit-power.tws", "R1 R1 U"));
    assert_eq!(folder.counts("digit-power.tws"), written_out);
}

#[test]
fn moves_are_chosen_through_aliases_and_by_any_list() {
    let folder = Folder::new();
    let moves = |list: &str| {
        let info = folder.run_with("info alias-chain.tws --moves", &[list]).ok();
        info.lines().find(|line| line.starts_with("moves")).unwrap().to_owned()
    };
    for list in ["B,U", "R U", "A, U", "R;U"] {
        assert_eq!(moves(list), "moves   4: R R' R2 U");
    }
    assert_eq!([moves("B2"), moves("C")], ["moves   1: R2"; 2]);
    folder.run_with("info alias-chain.tws --moves", &[""]).says(2, &["unknown move"]);

    folder.write("named.tws", folder.read("alias-chain.tws") + "MoveAlias R3 U\n");
    folder.write("in", "1 2 3 5 4");
    folder.write("out", "R3");
    folder.run("check named.tws in out").ok();
}

#[test]
fn cases_exclude_each_other_by_the_pieces_that_they_need() {
    let folder = Folder::new();
    assert_eq!(folder.counts("car-cases.toml"), [1; 5]);
    let text = folder.read("car-cases.toml");
    folder.write("negated.toml", text.replace("=A", "!=o"));
    assert_eq!(folder.counts("negated.toml"), [1; 5]);
    folder.write("two-cars.toml", text.replace("o o o o A A", "o o A A A A"));
    folder.run("info two-cars.toml").says(2, &["cases 1 and 4", "can apply at once"]);
}

#[test]
fn a_files_blank_is_read_in_the_usual_ways() {
    for blank in ["x", "0", "_", "."] {
        let board = format!("1 2 3 4 5 6 7 {blank} 8");
        assert_eq!(Folder::new().feed("solve eight.toml", board).ok(), "r\n");
    }
}

#[test]
fn a_count_is_exact_only_if_it_is_what_analyze_finds() {
    let folder = Folder::new();
    folder.run("info fill-unsolvable.toml").says(0, &["states  at most 6 (a bound)"]);
    folder.run("info magic-well").says(0, &["99,561,092,450,391,000 (exact)"]);
    folder
        .write("apart.toml", "goal = [\"a b c\", \"a c b\"]\npairs = true\n[moves]\nA = \"(1 2)\"");
    folder.run("info apart.toml").says(0, &["pairs   at most 16 (a bound)"]);
}

#[test]
fn the_members_of_a_class_have_equally_many_solutions() {
    let folder = Folder::new();
    let column = |flags: &str, heading: &str| {
        folder
            .run(&format!("analyze duplicate-move.toml --hardest all --count-solutions {flags}"))
            .ok();
        numbers(&folder.column("reports/duplicate-move/hardest.csv", heading).join(" "))
    };
    let sizes = column("--classes", "class_size");
    let counts = column("--classes", "solution_count");
    let by_classes: u128 = sizes.iter().zip(counts).map(|(size, count)| size * count).sum();
    assert_eq!(by_classes, column("", "solution_count").iter().sum());
}

#[test]
fn a_refusal_names_its_cause() {
    let folder = Folder::new();
    folder.run("info well-two.toml").says(2, &["well-two.toml:1: `fill` takes one list of cells"]);
    folder.write("Index.html.toml", folder.read("semi.toml"));
    let run = folder.run("analyze Index.html.toml");
    run.says(2, &["would take the place of index.html"]);
    assert!(!run.errors.contains("level"));
}

#[test]
fn a_look_that_does_not_suit_the_pieces_still_gets_a_drawing() {
    let folder = Folder::new();
    folder.run("analyze pegs-look.toml").ok();
    assert!(folder.read("reports/pegs-look/report.html").contains("<figure"));
}

#[test]
fn the_manual_tells_where_twsearch_counts_otherwise() {
    let manual = std::fs::read_to_string(crate::common::project("docs/other-programs.md")).unwrap();
    assert!(manual.contains("counts classes of symmetric states"));
    // As the manual has it, `Illegal S 1 3` is about the piece that is written `2`.
    let folder = Folder::new();
    let moves = "MoveTransformation A\nS\n1 0 2\nEnd\nMoveTransformation B\nS\n0 2 1\nEnd\n";
    folder.write("p.tws", format!("Set S 3 1\nStartState\nS\n0 1 2\nEnd\n{moves}Illegal S 1 3\n"));
    assert!(manual.contains("the piece with the third-smallest number"));
    assert_eq!(folder.feed("solve p.tws", "2 0 1\n1 0 2").ok(), "unsolvable\nA\n");
}
