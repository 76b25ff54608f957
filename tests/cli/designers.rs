//! What a level designer asks: the start's solutions, dead ends, and levels and families compared.

use crate::common::Folder;

const LEVELS: &str =
    "#####\n#@$.#\n#####\n\n######\n#@   #\n# $ .#\n#    #\n######\n\n####\n#@$#\n#. #\n####\n";

#[test]
fn the_summary_counts_the_solutions_of_a_start() {
    let folder = Folder::new();
    for (puzzle, count) in [
        ("all-transpositions:5 --start 23451", "125"),
        ("adjacent-transpositions:5 --start 54321", "768"),
        // This search is large enough to count by orbits.
        ("adjacent-transpositions:9 --start 987654321", "29258366996258488320"),
        ("pancake:4 --start 2134 --cost F3=0,F4=0", "infinite"),
    ] {
        let json: serde_json::Value =
            serde_json::from_str(&folder.run(&format!("analyze {puzzle} --json")).ok()).unwrap();
        assert_eq!(json[0]["start_solutions"], count, "{puzzle}");
    }
    let summary = folder.read("reports/all-transpositions-5/summary.csv");
    assert!(summary.lines().next().unwrap().ends_with(",unsolvable,start_solutions"));
    folder.run("analyze lrx:4").ok();
    assert!(!folder.read("reports/lrx-4/summary.csv").contains("start_solutions"));
}

#[test]
fn all_levels_of_a_file_are_compared() {
    let folder = Folder::new();
    folder.write("set.xsb", LEVELS);
    folder.run("analyze set.xsb --level all --dead-ends").says(0, &["solutions", "unsolvable"]);
    let column = |name| folder.column("reports/overview.csv", name);
    assert_eq!(column("level"), ["1", "2", "3"]);
    assert_eq!(column("start_distance"), ["1", "3", ""]);
    assert_eq!(column("start_solutions"), ["1", "1", "0"]);
    folder.run("solve set.xsb --level all").says(2, &["only `analyze` takes all levels"]);

    let [dead_ends, from, moves] = ["dead_end", "from", "move"]
        .map(|name| folder.column("reports/set-level-2/dead-ends.csv", name));
    assert!(!dead_ends.is_empty());
    for ((dead_end, from), played) in dead_ends.iter().zip(&from).zip(&moves) {
        let after = folder.run_with("apply set.xsb --level 2", &[played, "--start", from]).ok();
        assert_eq!(after.trim(), dead_end);
        let solve = |state: &str| folder.feed("solve set.xsb --level 2", state).ok();
        assert!(solve(dead_end).contains("unsolvable") && !solve(from).contains("unsolvable"));
    }
}

#[test]
fn files_of_one_family_are_compared_and_plotted() {
    let folder = Folder::new();
    for n in 4..=6 {
        let text = folder.run(&format!("info pancake:{n} --toml")).ok();
        folder.write(
            &format!("{n}.toml"),
            format!("family = \"flips\"\nparameters = {{ n = {n} }}\n{text}"),
        );
    }
    folder.run("analyze 4.toml 5.toml").says(0, &["God's number of flips, for n = 4..5: 4, 5"]);
    folder.run("analyze 6.toml").ok();
    assert!(folder.read("reports/index.html").contains("4, 5, 7"));
    assert_eq!(folder.column("reports/overview.csv", "family"), ["flips"; 3]);
    assert_eq!(folder.column("reports/overview.csv", "n"), ["4", "5", "6"]);
    folder.write(
        "bad.toml",
        "family = \"f\"\nparameters = { total = 3 }\n".to_owned()
            + &folder.run("info lrx:3 --toml").ok(),
    );
    folder.run("analyze bad.toml").says(2, &["bad.toml:2", "reports have that column"]);
}

#[test]
fn swapping_runs_has_the_known_diameters_and_hultman_numbers() {
    let folder = Folder::new();
    // Eriksson and others (2001), Dias and Meidanis (2002), and Christie (1996).
    folder.run("analyze block-transpositions:3..8").says(0, &["n = 3..8: 2, 3, 3, 4, 4, 5"]);
    folder.run("analyze prefix-transpositions:3..8").says(0, &["n = 3..8: 2, 3, 4, 5, 6, 6"]);
    assert_eq!(folder.counts("block-interchanges:7"), [1, 126, 1869, 3044]);
}
