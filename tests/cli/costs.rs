//! Moves with costs, through every command.

use crate::common::{Folder, numbers};

const FLIPS: &str = "pancake:7 --cost F2=2,F3=3,F4=4,F5=5,F6=6,F7=7";
const BY_PANCAKES_TURNED: &str = "1 0 1 1 1 3 3 6 5 13 13 22 28 39 55 73 98 127 159 207 246 296 \
                                  360 391 417 449 436 453 369 337 241 152 32 6";

#[test]
fn a_flip_may_cost_the_pancakes_that_it_turns() {
    let folder = Folder::new();
    for engine in ["auto", "sparse", "dense"] {
        let counts = folder.counts(&format!("{FLIPS} --engine {engine}"));
        assert_eq!(counts, numbers(BY_PANCAKES_TURNED));
    }
    folder.run(&format!("analyze {FLIPS} --engine blocks")).says(2, &["its moves have costs"]);
    folder.run(&format!("diameter {FLIPS}")).says(0, &["diameter  33"]);
}

#[test]
fn tables_solve_and_verify_honour_costs() {
    let folder = Folder::new();
    let dear = "pancake:3 --cost F3=9";
    folder.run(&format!("table build {dear} --out t")).ok();
    let solve = |flags: &str| folder.feed(&format!("solve {flags}"), "1 3 2");
    assert_eq!(solve(&format!("{dear} --table t")).ok(), "F2 F3 F2\n");
    assert_eq!(solve(&format!("{dear} --answer distance")).ok(), "11\n");
    solve("pancake:3 --table t").says(2, &["another puzzle"]);
    #[cfg(unix)]
    {
        let verify = |solver| {
            folder.shell(&format!("antipodes verify {FLIPS} --all -- \"$0\" solve {solver}"))
        };
        verify(FLIPS).ok();
        verify("pancake:7").says(1, &["not shortest"]);
    }
}

#[test]
fn costs_of_1_change_nothing() {
    let folder = Folder::new();
    folder.run("info pancake:9 --cost F2=1,F9=1").says(0, &["engine  blocks"]);
    folder.run("table build pancake:6 --out t").ok();
    assert_eq!(folder.feed("solve pancake:6 --cost F2=1 --table t", "213456").ok(), "F2\n");
}

#[test]
fn in_sokoban_walking_may_be_free() {
    let counts = Folder::new().counts("levels.sok --metric push");
    assert_eq!(counts, numbers("13 52 91 143 169 78 26"));
}

#[test]
fn a_wrong_cost_is_named() {
    let folder = Folder::new();
    for cost in ["F2=-1", "F2=1000001", "F2=1.5"] {
        folder.run(&format!("analyze pancake:4 --cost {cost}")).says(2, &["from 0 to 1000000"]);
    }
    folder.run("analyze pancake:4 --cost F9=2").says(2, &["--cost", "unknown move `F9`"]);
    folder.write("p.toml", "goal = \"1 2\"\n[moves]\nA = { cycles = \"(1 2)\", cost = -1 }");
    folder.run("analyze p.toml").says(2, &["p.toml:3", "from 0 to 1000000"]);
}

#[test]
fn endless_solutions_are_refused_and_counted_as_such() {
    let folder = Folder::new();
    folder
        .feed("solve pancake:3 --cost F2=0 --all-solutions", "3 2 1")
        .says(2, &["infinitely many"]);
    folder.run("analyze pancake:5 --cost F2=0 --count-solutions --hardest 1").ok();
    assert_eq!(folder.column("reports/pancake-5/hardest.csv", "solution_count"), ["infinite"]);
}

#[test]
fn a_table_from_a_start_plays_the_free_moves_to_the_goal() {
    let folder = Folder::new();
    let puzzle = "pancake:4 --goal 1??? --start 4321 --cost F2=0";
    folder.run(&format!("table build {puzzle} --out t")).ok();
    assert_eq!(folder.feed(&format!("solve {puzzle} --table t"), "2134").ok(), "F2\n");
}
