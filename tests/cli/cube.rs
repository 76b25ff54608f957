//! The cube as cubers write it: notation, steps of any colour, and scrambles.

use itertools::Itertools;

use crate::common::Folder;

const SCRAMBLES: [&str; 4] = [
    "D2 F' U2 L2 F U2 R2 B2 D' R' B L' U F2 D' B' R' U2",
    "R U F D L B R U F D2 L2 B2 U R F'",
    "B2 L' D R2 F U' L2 B' D2 R F2 U L' B R' D' F' U2",
    "U",
];
/// The rotation that brings each face to D.
const TO_DOWN: [(char, &str); 6] =
    [('U', "x2"), ('R', "z"), ('F', "x'"), ('D', ""), ('L', "z'"), ('B', "x")];

fn distances(folder: &Folder, puzzle: &str, scrambles: &str) -> Vec<u32> {
    let printed =
        folder.feed(&format!("solve {puzzle} --scramble --answer distance"), scrambles).ok();
    printed.lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn each_notation_means_its_face_turns() {
    let folder = Folder::new();
    let state = |moves: &str| folder.run_with("apply cube333", &[moves]).ok();
    for (written, plain) in [
        ("[R, U]", "R U R' U'"),
        ("[F: R U]", "F R U F'"),
        ("[F: [R, U]]2", "F R U R' U' R U R' U' F'"),
        ("[R U: D, F]'", "R U F D F' D' U' R'"),
        ("(R U)3", "R U R U R U"),
        ("x U x'", "F"),
        ("y F y'", "R"),
        ("z U z'", "L"),
        ("U x", "B"),
        ("Rw U Rw'", "L F L'"),
        ("r U r’", "L F L'"),
        ("M U M'", "R L' B R' L"),
        ("E F E'", "U D' L U' D"),
        ("S U S'", "F' B L F B'"),
        ("(M' U)4 (M U)4 (M' U)4 (M U)4", ""),
        ("u d' E y' f2 b2 S2 z2", ""),
    ] {
        assert_eq!(state(written), state(plain), "{written}");
    }
    // The H permutation.
    assert_eq!(distances(&folder, "cube333", "M2 U M2 U2 M2 U M2"), [10]);
    assert_eq!(distances(&folder, "cube222", "D U'\nL x R'\nx y z\n[B, L]"), [0, 0, 0, 4]);
    let hidden = folder.run("apply cube333:cross R").ok();
    folder
        .run(&format!("apply cube333:cross --start {hidden} x"))
        .says(2, &["hides some stickers"]);
}

#[test]
fn a_step_on_several_faces_is_the_best_of_them() {
    let folder = Folder::new();
    let all = SCRAMBLES.join("\n");
    for step in ["cross", "eoline"] {
        let on_face = TO_DOWN.map(|(face, rotation)| {
            let turns = ["", "y", "y2", "y'"];
            let held = SCRAMBLES
                .iter()
                .cartesian_product(turns)
                .map(|(own, turn)| format!("{own} {rotation} {turn}"));
            let each =
                distances(&folder, &format!("cube333:{step}"), &held.format("\n").to_string());
            (face, each.chunks(turns.len()).map(|own| *own.iter().min().unwrap()).collect_vec())
        });
        for faces in ["U", "F", "UD", "RF", "any"] {
            let wanted = on_face.iter().filter(|(face, _)| faces == "any" || faces.contains(*face));
            let best = (0..SCRAMBLES.len())
                .map(|case| wanted.clone().map(|own| own.1[case]).min().unwrap());
            let puzzle = format!("cube333:{step},face={faces}");
            assert_eq!(distances(&folder, &puzzle, &all), best.collect_vec(), "{puzzle}");
        }
    }
    let solutions = folder.feed("solve cube333:cross,face=any --scramble", &all).ok();
    let solved =
        SCRAMBLES.iter().zip(solutions.lines()).map(|(own, moves)| format!("{own} {moves}"));
    assert_eq!(
        distances(&folder, "cube333:cross,face=any", &solved.format("\n").to_string()),
        [0; 4]
    );
    folder.run("info cube333:cross,face=UX").says(2, &["URFDLB"]);
    folder.run("analyze cube333:cross,face=any").says(3, &["only single instances"]);
}

#[test]
fn steps_whose_solved_states_can_be_listed_are_counted() {
    let folder = Folder::new();
    assert_eq!(folder.counts("cube333:cross,face=F"), folder.counts("cube333:cross"));
    // Either cross is solved in 8 * 7 * 6 * 5 * 16 states, and both in one.
    assert_eq!(folder.counts("cube333:cross,face=UD --max-distance 0"), [2 * 26_880 - 1]);

    // These goals show the first face of the 2x2x2 cube on D and on L, which share a fixed corner.
    let solved = folder.run("apply cube222 U U'").ok();
    let goals = ['D', 'L'].map(|face| solved.trim().replace(|own| own != face, "?"));
    let either = format!("cube222 --goal {} --goal {}", goals[0], goals[1]);
    let scrambles = "R U F R2 U' F2 R\nF U2 R' F R U' R2 F'\nR F' U R' F2 U R";
    let [down, left] =
        goals.map(|goal| distances(&folder, &format!("cube222 --goal {goal}"), scrambles));
    let best = down.into_iter().zip(left).map(|(down, left)| down.min(left)).collect_vec();
    assert_eq!(distances(&folder, &either, scrambles), best);
}

#[test]
fn a_generated_scramble_makes_its_case_and_hides_the_solution() {
    let folder = Folder::new();
    for (puzzle, distance) in
        [("cube333:cross", 6), ("cube222", 7), ("sliding:3x3", 20), ("cube333 --memory 300M", 3)]
    {
        let generate = format!("generate {puzzle} --count 3 --distance {distance}");
        let scrambles = folder.run(&format!("{generate} --scramble")).ok();
        assert_eq!(distances(&folder, puzzle, &scrambles), [distance; 3], "{puzzle}");
        let solutions = folder.feed(&format!("solve {puzzle}"), folder.run(&generate).ok()).ok();
        assert_eq!(folder.feed(&format!("solve {puzzle} --scramble"), &scrambles).ok(), solutions);
        let length = |line: &str| line.split_whitespace().count() as u32;
        assert!(scrambles.lines().all(|line| length(line) > distance), "{scrambles}");
    }
    folder.run("generate lock --count 1 --scramble").says(2, &["no single solved state"]);
}
