//! Twisty puzzles, as cubers hold and scramble them.

use antipodes::{Definition, Puzzle, State};

use crate::common::{Folder, copy_folder, numbers, project};

fn after(puzzle: &Definition, mut state: State, moves: &str) -> State {
    for name in moves.split_whitespace() {
        state = puzzle.play(&state, puzzle.find_move(name).unwrap()).unwrap();
    }
    state
}

/// Solves the scramble on the puzzle `solved_as`, and checks that each face ends in one colour.
fn solution_of(scramble: &str, scrambled_as: &str, solved_as: &str) -> String {
    let scrambler = Definition::open(scrambled_as).unwrap();
    let stickers = scrambler.format(&after(&scrambler, scrambler.goals().remove(0), scramble));
    let solution = Folder::new().feed(&format!("solve {solved_as}"), &stickers).ok();

    let puzzle = Definition::open(solved_as).unwrap();
    let end = after(&puzzle, puzzle.parse(&stickers).unwrap(), &solution);
    let mut faces = end.values().chunks(end.values().len() / 6);
    assert!(faces.all(|face| face.iter().all(|&colour| colour == face[0])), "{solution}");
    solution.trim_end().to_owned()
}

#[test]
fn a_cube_is_solved_however_it_is_held() {
    let solution = |scramble| solution_of(scramble, "cube333-corners", "cube222");
    assert_eq!(solution("L"), "R'");
    assert_eq!(solution("R L'"), "");
    assert_eq!(solution("L D' B2 R U' B").split(' ').count(), 6);
    let twisted = "UUURFRRRFUFFDDDDLLLLBBBB";
    assert_eq!(Folder::new().feed("solve cube222", twisted).ok(), "unsolvable\n");
}

#[test]
fn the_skewb_has_the_axes_of_competitions_too() {
    let folder = Folder::new();
    let wca = "B turns DBL, L turns DFL, R turns DBR, U turns UBL";
    folder.run("info skewb:axes=wca").says(0, &[wca, "3,149,280 (exact)"]);
    folder.run("info skewb").says(0, &["B turns UBL, L turns DFL, R turns DBR, U turns UFR"]);
    assert_eq!(folder.counts("skewb:axes=wca"), folder.counts("skewb"));
    assert_eq!(solution_of("U B R", "skewb:axes=wca", "skewb:axes=wca"), "R' B' U'");
    assert_eq!(solution_of("U B R", "skewb:axes=wca", "skewb").split(' ').count(), 3);
}

#[test]
fn a_scramble_in_place_of_a_state_is_named_as_one() {
    for scramble in ["R U R' F2", "R U F", "L2 D R'"] {
        Folder::new().feed("solve cube222", scramble).says(2, &[":1: this is a list of moves"]);
    }
}

#[test]
fn the_steps_of_the_cube_have_their_known_sizes() {
    let folder = Folder::new();
    for (step, states, moves) in
        [("cross", 190_080, 8), ("eoline", 270_336, 9), ("first-block", 5_322_240, 9)]
    {
        let counts = folder.counts(&format!("cube333:{step}"));
        assert_eq!((counts.iter().sum::<u128>(), counts.len() - 1), (states, moves), "{step}");
    }
    folder.run("info cube333").says(0, &["43,252,003,274,489,856,000 (exact)"]);
}

/// The stickers are in the order of Herbert Kociemba's solver.
#[test]
fn apply_plays_standard_notation() {
    let folder = Folder::new();
    let after_r = "UUFUUFUUFRRRRRRRRRFFDFFDFFDDDBDDBDDBLLLLLLLLLUBBUBBUBB\n";
    assert_eq!(folder.run("apply cube333 R").ok(), after_r);
    let solved = folder.run_with("apply cube333", &[""]).ok();
    assert_eq!(folder.run(&format!("apply cube333 {}", "R U R' U' ".repeat(6))).ok(), solved);
    assert_eq!(folder.run(&format!("apply cube333 R' --start {after_r}")).ok(), solved);
    folder.run("apply cube333 R Q").says(2, &["move 2", "`Q`"]);
}

#[test]
fn scrambles_are_solved_in_every_shortest_way() {
    let folder = Folder::new();
    let solve = |words: &str, input| folder.feed(&format!("solve {words} --scramble"), input);
    assert_eq!(solve("cube333 --all-solutions", "R L\nU2").ok(), "L' R'\nR' L'\n\nU2\n\n");
    assert_eq!(
        solve("cube333:cross", "\u{feff}Scrambles of today\r\n1. U F2 // easy\r\n").ok(),
        "F2\n"
    );
    assert_eq!(solve("cube333", "#1 R\n2.\n3. 12.34+  U\n# R\n").ok(), "R'\n\nU'\n");
    solve("cube333", "m U").says(2, &["unknown move `m`", "the moves are B B' B2"]);
    solve("cube333", "r m U").says(2, &["move 2: unknown move `m`"]);
    solve("cube333", "[R, U").says(2, &["`[` is not closed"]);
    solve("cube333", "R U\nR Q").says(2, &["standard input:2", "unknown move `Q`"]);
}

#[test]
fn the_committed_report_of_the_edges_has_the_published_row_and_solutions_that_replay() {
    let folder = Folder::new();
    copy_folder(&project("reports/cube333-edges"), &folder.path(""));
    // Tomas Rokicki first made this count, in 2004.
    let published = numbers(
        "1 18 243 3240 42807 555866 7070103 87801812 1050559626 11588911021 110409721989 \
         552734197682 304786076626 330335518 248",
    );
    assert_eq!(numbers(&folder.column("distribution.csv", "count").join(" ")), published);
    assert_eq!(folder.counts("cube333-edges --max-distance 5"), published[..6]);

    let edges = Definition::open("cube333-edges").unwrap();
    let [instances, solutions] =
        ["instance", "solution"].map(|own| folder.column("hardest.csv", own));
    assert_eq!(instances.iter().collect::<std::collections::HashSet<_>>().len(), 248);
    for (instance, solution) in instances.iter().zip(solutions) {
        assert!(edges.is_goal(&after(&edges, edges.parse(instance).unwrap(), &solution)));
        assert_eq!(solution.split(' ').count(), 14);
    }
}

#[test]
fn symmetries_between_blocks_and_whole_words_change_no_report() {
    let folder = Folder::new();
    for (puzzle, name, plan, plain) in [
        ("cube333-corners", "cube333-corners", "16 symmetries", "--no-symmetry"),
        ("hanoi:10,pegs=4", "hanoi-10-pegs-4", "engine  dials", "--engine dense"),
    ] {
        folder.run(&format!("analyze {puzzle} --out quick --work-dir work")).says(0, &[plan]);
        folder.run(&format!("analyze {puzzle} {plain} --out plain")).ok();
        let files = |out| folder.csv_files(&format!("{out}/{name}"));
        assert_eq!(files("quick"), files("plain"));
    }
}
