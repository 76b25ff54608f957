//! `diameter`

use crate::common::{Folder, numbers};

#[test]
fn the_locks_eccentricities() {
    let folder = Folder::new();
    for puzzle in ["lock", "lock --goal 1234 --no-symmetry"] {
        folder.run(&format!("diameter {puzzle}")).says(0, &["diameter  16", "radius    9"]);
        let column =
            |heading| numbers(&folder.column("reports/lock/eccentricity.csv", heading).join(" "));
        assert_eq!(column("eccentricity"), numbers("9 10 11 12 13 14 15 16"));
        assert_eq!(column("count"), numbers("18 504 1278 1548 1530 936 522 225"));
    }
}

/// The published maximum distances are 31 with the blank in a corner or on an edge, and 30 in the
/// centre.
#[test]
fn the_eight_puzzle_has_three_classes() {
    let folder = Folder::new();
    let found: serde_json::Value =
        serde_json::from_str(&folder.run("diameter sliding:3x3 --json").ok()).unwrap();
    assert_eq!(
        folder.read("reports/sliding-3x3/eccentricity.csv"),
        "eccentricity,count\n30,20160\n31,161280\n"
    );
    let goal = found["to"].as_str().unwrap().replace(' ', "");
    assert_eq!(
        folder
            .feed(
                &format!("solve sliding:3x3 --answer distance --goal {goal}"),
                found["from"].as_str().unwrap()
            )
            .ok(),
        "31\n"
    );
}

#[test]
fn a_time_limit_gives_bounds() {
    let folder = Folder::new();
    folder.run("diameter hanoi:10,pegs=4 --time-limit 0.01").says(0, &["from 49 to 98 (bounds)"]);
    assert!(folder.read("reports/hanoi-10-pegs-4/summary.csv").ends_with(",49,98,true,,,\n"));
    assert_eq!(folder.read("reports/hanoi-10-pegs-4/eccentricity.csv"), "eccentricity,count\n");
}

#[test]
fn a_search_on_disk_gives_the_diameter_too() {
    let folder = Folder::new();
    folder
        .run("diameter pancake:11 --threads 1 --memory 20M --work-dir work")
        .says(0, &["diameter  13", "39,916,800"]);
    folder.run("diameter sliding:2x4 --work-dir work").says(0, &["diameter  36"]);
    assert_eq!(folder.path("work").read_dir().unwrap().count(), 0);
}

#[test]
fn one_way_streets_are_named() {
    let folder = Folder::new();
    folder.write("drain.toml", "goal = \"a\"\ndials = \"a b c\"\ninverses = false\n[moves]\nA = { cycles = \"(1+)\", when = \"1!=a\" }\n");
    folder.run("diameter drain.toml").says(0, &["Some states cannot reach others"]);
    assert!(folder.read("reports/drain/summary.csv").ends_with(",2,,true,,,\n"));
}
