//! PSVN files and matrix groups, in each kind of command.

use crate::common::{Folder, numbers};

const DEAR: &str = "2\n9 2\n0 - => 1 - COST 999999\n1 - => 2 - COST 999999\n2 0 => 3 0 COST 300\n\
                    - 1 => - 0\nGOAL 3 0\n";

#[test]
fn the_samples_have_the_counts_that_psvn_gives() {
    let folder = Folder::new();
    assert_eq!(folder.counts("counters.psvn"), numbers("4 3 6 7 5 4 12 11 7 8 9 3 2"));
    assert_eq!(folder.counts("trains.psvn"), numbers("4 2 4 4 6 10 4 6 2 6 2 4 2 2 2"));
    assert_eq!(
        folder.run("info trains.psvn").errors + &folder.run("info counters.psvn").errors,
        ""
    );
}

#[cfg(unix)]
#[test]
fn every_command_takes_a_psvn_file() {
    let folder = Folder::new();
    folder.run("analyze trains.psvn --count-solutions").ok();
    let [instance, solution] = ["instance", "solution"]
        .map(|column| folder.column("reports/trains/hardest.csv", column).remove(0));
    let end = folder.run_with("apply trains.psvn", &[&solution, "--start", &instance]).ok();
    assert!(
        end.starts_with("a b c d gap gap") || end.starts_with("gap a b c d gap green"),
        "{end}"
    );
    for line in [
        "antipodes table build trains.psvn --out t && antipodes table check t && antipodes table export t",
        "antipodes verify trains.psvn --all -- \"$0\" solve trains.psvn --table t",
        "antipodes verify counters.psvn --all -- \"$0\" solve counters.psvn",
        "antipodes generate trains.psvn --count 30 > in && antipodes validate trains.psvn in",
        "antipodes solve trains.psvn in > out && antipodes check trains.psvn in out",
        "antipodes diameter counters.psvn && antipodes graph counters.psvn",
        "antipodes analyze trains.psvn --work-dir work --only 'gap ? ? ? ? ? ?' --goal '? b c d gap gap red'",
    ] {
        folder.shell(line).ok();
    }
    assert_eq!(folder.feed("solve trains.psvn", "B A C D GAP GAP RED\n").code, Some(0));
    folder.run("info trains.psvn --toml").says(2, &["not permutations of cells"]);
}

#[test]
fn a_label_that_several_rules_share_may_mean_any_of_them() {
    let folder = Folder::new();
    folder.write(
        "p.psvn",
        "1\n4\n0 => 1 LABEL go\n0 => 2 LABEL GO COST 5\n2 => 3 LABEL end\nGOAL 3\n",
    );
    folder.write("in", "0\n");
    assert_eq!(folder.run("solve p.psvn in").ok(), "go end\n");
    folder.write("out", "GO end\n");
    folder.run("check p.psvn in out").ok();
    folder.run("apply p.psvn go --start 0").says(2, &["2 different states"]);
}

#[test]
fn large_costs_list_only_the_distances_that_have_states() {
    let folder = Folder::new();
    folder.write("dear.psvn", DEAR);
    folder.run("analyze dear.psvn --memory 24M --threads 2 --work-dir work").says(0, &["2000299"]);
    let distances = ["0", "1", "300", "301", "1000299", "1000300", "2000298", "2000299"];
    assert_eq!(folder.column("reports/dear/distribution.csv", "distance"), distances);
    folder.run("table build dear.psvn --out t --memory 24M --threads 2").ok();
    assert!(folder.path("t").metadata().unwrap().len() < 4_000);
    assert_eq!(
        folder.run("generate dear.psvn --count 8 --distance 0..hardest").ok().lines().count(),
        8
    );
    folder.run("diameter dear.psvn --memory 24M --threads 2").says(0, &["2000299"]);
    folder.run("analyze pancake:4 --cost F2=1000001").says(2, &["from 0 to 1000000"]);
    for engine in ["dense", "sparse"] {
        folder
            .run(&format!("analyze pancake:3 --cost F2=70000 --engine {engine}"))
            .says(0, &["70002"]);
    }
}

#[test]
fn a_mistyped_value_is_a_variable_with_a_note() {
    let folder = Folder::new();
    let head = "DOMAIN lamp 2 red green\n2\nlamp 3\nred - => green -\n";
    for (rest, word) in [
        ("GOAL gren 0", "`gren`"),
        ("GOAL red 5", "`5`"),
        ("GOAL red O", "`O`"),
        ("GOAL red *1", "`*1`"),
    ] {
        folder.write("p.psvn", format!("{head}{rest}"));
        folder.run("info p.psvn").says(0, &["p.psvn:5", word, "read as a variable"]);
    }
    assert_eq!(folder.counts("p.psvn"), [3]);
}

#[test]
fn an_error_names_its_line() {
    let folder = Folder::new();
    for (text, line, cause) in [
        ("2\n3 colour\n", 2, "the domain of cell 2"),
        ("DOMAIN d 2 a A\n", 1, "`A` twice"),
        ("2\n3 3\n0 => 1 1\nGOAL 0 0", 3, "1 term before `=>`"),
        ("2\n3 3\n0 0 0 => 1 1\nGOAL 0 0", 3, "expected `=>`"),
        ("2\n3 3\n0 0 => 1\nGOAL 0 0", 4, "1 term before `GOAL`"),
        ("2\n3 3\n0 0 => 1 1 COST 2 LABEL x\nGOAL 0 0", 3, "LABEL must come before"),
        ("2\n3 3\n0 0 => 1 1\n COST -2\nGOAL 0 0", 4, "a cost must be"),
        ("2\n3 3\n0 0 => 1 1\n", 3, "no GOAL"),
        ("3\n999 999 999\n- - - => X Y Z\nGOAL 0 0 0", 3, "more than the limit"),
    ] {
        folder.write("p.psvn", text);
        folder.run("analyze p.psvn").says(2, &[&format!("p.psvn:{line}: "), cause]);
    }
}

#[test]
fn a_file_of_matrices_is_a_group() {
    let folder = Folder::new();
    folder.write("sl.toml", "modulo = 7\n[moves]\nA = [[1, 1], [0, 1]]\nB = [[1, 0], [1, 1]]\n");
    assert_eq!(folder.counts("sl.toml").iter().sum::<u128>(), 7 * 48);
    assert_eq!(folder.counts("sl.toml --moves A"), [1, 2, 2, 2]);
    assert_eq!(folder.feed("solve sl.toml", "1 5\n0 1\n").ok(), "A A\n");
    folder.write("flat.toml", "modulo = 6\n[moves]\nA = [[1, 1], [0, 1]]\nB = [[2, 0], [0, 1]]\n");
    folder.run("analyze flat.toml").says(2, &["flat.toml:4", "no inverse modulo 6"]);
}
