//! All readers: right results, errors that point at the line, and no panic on any text.

use itertools::Itertools;
use proptest::prelude::*;

use crate::support::random::Random;
use crate::testing::{Toy, cases, histogram};
use crate::{Definition, Engine, Metric, Overrides, Puzzle, Search, Selection};

const TWS: &str = "Name demo\nSet A 4 2\nSet B 3 1\nSolved\nA\n1 2 9 9\n0 0 ? ?\nEnd\nMove F\nA\n2 3 4 1\n1 0 0 0\nEnd\n\
    MoveTransformation G\nB\n1 2 0\nEnd\nMoveSequence H F2 G'\nMoveAlias K F'\nMove x\nB\n2 1 3\nEnd\nIllegal B 1 3\n";
const TOML: [&str; 5] = [
    include_str!("../../../examples/puzzles/lock.toml"),
    include_str!("../../../examples/puzzles/magic-well.toml"),
    include_str!("../../../examples/puzzles/cube222.toml"),
    include_str!("../../../examples/puzzles/eight.toml"),
    "pieces = \"a*2 b c | 1 2\"\ngoal = [\"a ? ? b | 1 ?\"]\norientations = [2, 1]\nforbid = \"b a a c | 1 2\"\n\
     [moves]\nA = [{ cycles = \"(1 2+)(5 6)\", when = \"3=b\" }, { cycles = \"(3-)\", when = \"3!=b\" }]\nB = \"(1 2 3 4)\"\n",
];

const BOARDS: [(&str, &str); 4] = [
    ("p.toml", "board = \"A A ./B . C/# D C\"\ngoal = [\"? ? ?/? A A/? ? .\"]\nmetric = \"step\""),
    ("p.toml", "pegs = \"\"\"\n   .\n  o o\n o o o\no o o o\n\"\"\"\nmetric = \"move\""),
    (
        "p.toml",
        "pieces = \"a*2 b c\"\ngoal = \"a ? ? b\"\nstart = \"b a a c\"\n[moves]\nB = \"(1 2 3 4)\"",
    ),
    ("p.sok", "; one\n 4#\n##.@#\n# $ #\n#*  #\n#####\nTitle: One\n"),
];

const KPUZZLE: &str = include_str!("../../../tests/data/puzzles/two-wheels.kpuzzle.json");
const GAP: &str = include_str!("../../../tests/data/puzzles/two-wheels.gap");
const KSOLVE: &str = include_str!("../../../tests/data/puzzles/bandaged.def");
const SCRAMBLES: &str = include_str!("../../../tests/data/puzzles/wheels.scr");
const ONE_LINE: &str = include_str!("../../../tests/data/puzzles/one-line.toml");
/// A ksolve file with a centre that a move marks, a bandage between sets, and solver hints.
const MARKED: &str = "Set E 4 2\nSet C 2 1\nSolved\nE\n1 2 3 4\nC\n1 2\nEnd\n\
    Move A\nE\n2 3 1 4\n1 1 0 0\nC\n1 2\n1 0\nEnd\nMove B\nE\n1 2 4 3\nC\n1 2\n0 1\nEnd\n\
    Block\nE\n1\nC\n1\nEnd\nIgnore\nE\n1 0 0 0\nEnd\nForbiddenPairs\nA B\nEnd\n";
const OF_OTHER_PROGRAMS: [(&str, &str); 7] = [
    ("p.psvn", include_str!("../../../examples/puzzles/trains.psvn")),
    (
        "p.toml",
        "modulo = 5\ngoal = \"1 0\"\n[moves]\nA = [[1, 1], [0, 1]]\nB = [[0, -1], [1, 0]]\n",
    ),
    ("p.json", KPUZZLE),
    ("p.gap", GAP),
    ("p.def", KSOLVE),
    ("p.def", MARKED),
    ("p.toml", ONE_LINE),
];

fn counts(name: &str, text: &str) -> Vec<u64> {
    Search::new().run(&Definition::from_text(name, text).unwrap()).unwrap().counts().to_vec()
}

fn assert_refused(name: &str, text: &str, line: usize, cause: &str) {
    let message = Definition::from_text(name, text).unwrap_err().to_string();
    assert!(
        message.starts_with(&format!("{name}:{line}: ")) && message.contains(cause),
        "{message}"
    );
}

#[test]
fn toml_errors_name_the_line_and_the_cause() {
    let with_move = |text: &str| format!("goal = \"1 2 3\"\n[moves]\nA = \"(1 2)\"\n{text}\n");
    for (text, line, cause) in [
        (with_move("B = \"(1 2)(2 3)\""), 4, "not a permutation: cell 2"),
        (with_move("B = \"(1 4)\""), 4, "cell 4 is out of range"),
        (with_move("B = \"(1 2\""), 4, "expected a cycle"),
        (with_move("B = \"(1+ 2)\""), 4, "turns too far"),
        (with_move("A = \"(2 3)\""), 4, "duplicate key"),
        (with_move("inverses = false"), 4, "settings go above [moves]"),
        (with_move("\"a b\" = \"(2 3)\""), 4, "cannot name a move"),
        (with_move("B = [\"(1 2)\", \"(2 3)\"]"), 4, "can apply at once"),
        (format!("\ninverse = true\n{}", with_move("")), 2, "did you mean `inverses`?"),
        (format!("metric = \"hlaf\"\n{}", with_move("")), 1, "did you mean `half`?"),
        (format!("version = 2\nnovelty = 1\n{}", with_move("")), 1, "newer antipodes"),
        (format!("layout = \"\"\"\n1 2\n3 3\n\"\"\"\n{}", with_move("")), 3, "twice"),
        ("goal = [\n\"1 2 3\",\n\"1 2\"]\n".into(), 3, "does not fit"),
        ("goal = \"1*20000\"".into(), 1, "limit of 10,000 cells"),
        (
            format!("pieces = \"{}\"\ngoal = \"?*30\"", (1..=30).join(" ")),
            2,
            "limit of 1,000,000 goals",
        ),
        ("goal = \"1 2\"".into(), 1, "no moves"),
    ] {
        assert_refused("p.toml", &text, line, cause);
    }
}

#[test]
fn tws_errors_name_the_line_and_the_cause() {
    for (from, to, line, cause) in [
        ("2 3 4 1", "2 3 3 1", 11, "not a permutation: 3 appears twice"),
        ("2 3 4 1", "2 3 5 1", 11, "from 1 to 4"),
        ("2 3 4 1", "2 3 4", 11, "found 3 numbers, but set A has 4"),
        ("1 0 0 0", "2 0 0 0", 12, "an orientation must be a number from 0 to 1"),
        ("0 0 ? ?", "0 0 ? 0", 7, "all or none"),
        ("Set B", "Set A", 3, "duplicate set"),
        ("Set B 3", "Set B 300", 3, "from 1 to 255"),
        ("Move x", "Move F", 20, "duplicate move `F`: line 9"),
        ("Move x", "Mvoe x", 20, "did you mean `Move`?"),
        ("F2 G'", "F2 Q", 18, "unknown move `Q`"),
        ("Illegal B 1 3", "Illegal B 1 1", 24, "solved state illegal"),
    ] {
        assert_refused("p.tws", &TWS.replace(from, to), line, cause);
    }
}

#[test]
fn kpuzzle_errors_name_the_line_and_the_cause() {
    for (from, to, line, cause) in [
        ("[1, 2, 0, 3, 4]", "[1, 2, 2, 3, 4]", 6, "not a permutation: 2 appears twice"),
        ("[1, 2, 0, 3, 4]", "[1, 2, 0, 3]", 6, "has 4 numbers, but orbit `P` has 5"),
        ("[1, 1, 0, 0, 0]", "[2, 1, 0, 0, 0]", 6, "from 0 to 1, not 2"),
        (r#""B": { "P""#, r#""B": { "Q""#, 7, "unknown orbit `Q`"),
        (r#""B": {"#, r#""A": {"#, 7, "duplicate key `A`"),
        (r#""name""#, r#""bandages""#, 2, "unknown field `bandages`"),
        ("[A: B]", "[A: Z]", 9, "unknown move `Z`"),
        ("[A: B]", "[A: C]", 9, "defined by itself"),
        ("[A: B]", "A / B", 9, "`/ B` is not supported"),
        ("\"numPieces\": 5", "\"numPieces\": 50000", 3, "at most 10,000"),
    ] {
        assert_refused("p.json", &KPUZZLE.replace(from, to), line, cause);
    }
}

#[test]
fn derived_moves_do_what_they_spell() {
    for (derived, spelled) in [
        ("[A: B]", "A B A'"),
        ("[A, B]", "A B A' B'"),
        ("[A B: [B', A2]]", "A B B' A A B A' A' B' A'"),
        ("(A B)2'", "B' A' B' A'"),
    ] {
        let puzzle = Definition::from_text("p.json", &KPUZZLE.replace("[A: B]", derived)).unwrap();
        assert_eq!(puzzle.apply("C", None).unwrap(), puzzle.apply(spelled, None).unwrap());
    }
}

#[test]
fn older_kpuzzle_files_give_the_same_counts() {
    let older = KPUZZLE
        .replace(r#"[{ "orbitName": "P","#, r#"{ "P": {"#)
        .replace("2 }]", "2 } }")
        .replace("defaultPattern", "startStateData")
        .replace("orientationDelta", "orientation");
    assert_eq!(counts("p.json", &older), counts("p.json", KPUZZLE));
}

#[test]
fn an_orbit_that_a_kpuzzle_does_not_list_is_no_part_of_it() {
    let more = KPUZZLE.replace(r#""B": {"#, r#""B": { "Q": { "permutation": [1, 0] },"#);
    assert_eq!(counts("p.json", &more), counts("p.json", KPUZZLE));
}

#[test]
fn gap_errors_name_the_line_and_the_cause() {
    for (from, to, line, cause) in [
        ("(4,5,6,7)", "(4,5,6,5)", 3, "point 5 appears twice"),
        ("(4,5,6,7)", "(0,5,6,7)", 3, "from 1 to 10"),
        ("(4,5,6,7)", "(4,5,6,7)^2", 3, "powers are not supported"),
        ("(4,5,6,7)", "M_L*M_L", 3, "`M_R:=M_L*M_L` is not supported"),
        ("(1,2,3,4);", "(1,2,3,4)", 2, "a `;` is missing"),
        ("M_R:=", "M_L:=", 3, "assigned twice"),
        ("M_L,M_R", "M_L,M_U", 4, "unknown permutation `M_U`"),
        ("(4,5,6,7)", "(4,5),(6,7)", 3, "expected points"),
        ("Gen:=", "general:=", 4, "not clear what `general` is for"),
        ("M_R:=", "Gen[2]:=", 3, "`Gen[2]:=(4,5,6,7)` is not supported"),
        ("Gen:=[\nM_L,M_R\n]", "scramble:=(1,4)", 4, "not clear what `scramble` is for"),
        ("[3],", "[2],", 7, "point 2 appears twice"),
    ] {
        assert_refused("p.gap", &GAP.replace(from, to), line, cause);
    }
}

#[test]
fn gap_generators_may_be_listed_in_any_usual_way() {
    for listing in ["", "G := Group(M_L, M_R);", "moves := [M_L, M_R];; G := Group(moves);"] {
        let text = GAP.replace("Gen:=[\nM_L,M_R\n];", listing);
        assert_eq!(counts("p.gap", &text), counts("p.gap", GAP), "{listing}");
    }
}

#[test]
fn a_name_that_is_a_move_and_another_power_is_refused() {
    let text = KPUZZLE.replace(r#""B":"#, r#""A2":"#).replace("[A: B]", "A2");
    assert_refused("p.json", &text, 9, "`A2` is ambiguous");
    let later = KPUZZLE.replace("[A: B]", r#"A2 B", "A2": "B A"#);
    assert_refused("p.json", &later, 9, "`A2` is ambiguous");
}

#[test]
fn ksolve_errors_name_the_line_and_the_cause() {
    for (from, to, line, cause) in [
        ("P\n1 2\nEnd", "P\n1 8\nEnd", 22, "set P has no piece 8"),
        ("P\n1 2\nEnd", "Q\n1 2\nEnd", 21, "unknown set `Q`"),
        ("P\n1 2\nEnd", "P\n1 2", 20, "no `End`"),
        ("1 2 3 4 5 6 7", "1 2 2 4 5 6 7", 20, "look-alikes is not supported"),
        ("Move R", "ForbiddenPairs\nL L\nmove R", 15, "no `End`"),
        ("Block", "Glue", 20, "unknown keyword `Glue`"),
    ] {
        assert_refused("p.def", &KSOLVE.replace(from, to), line, cause);
    }
}

#[test]
fn a_set_may_be_named_like_a_keyword() {
    let renamed = KSOLVE.replace("P\n", "BLOCK\n").replace("Set P", "Set BLOCK");
    assert_eq!(counts("p.def", &renamed), counts("p.def", KSOLVE));
    let other_case = renamed.replace("Set BLOCK", "Set Block");
    assert_eq!(counts("p.def", &other_case), counts("p.def", KSOLVE));

    let unclosed = format!("{other_case}ForbiddenPairs\nL R\nBlock\nBlock\n1 2\nEnd\n");
    assert_refused("p.def", &unclosed, other_case.lines().count() + 1, "has no `End`");
}

#[test]
fn one_line_errors_name_the_line_and_the_cause() {
    for (to, cause) in [
        ("[1, 1, 2, 3]", "1 appears twice"),
        ("[2, 1, 3, 4]", "from 0 to 3"),
        ("[1, 0, 2]", "names all 4 cells"),
    ] {
        assert_refused("p.toml", &ONE_LINE.replace("[1, 0, 2, 3]", to), 5, cause);
    }
}

#[test]
fn a_bandage_to_a_marked_centre_holds_its_piece_back() {
    // Edge 1 is glued to the centre that only A takes, so B is illegal when it is in slot 3.
    let puzzle = Definition::from_text("p.def", MARKED).unwrap();
    assert!(puzzle.apply("A2 B", None).is_ok());
    assert!(puzzle.apply("A B", None).is_err());
}

#[test]
fn a_move_of_astronomical_order_is_refused_only_in_the_half_metric() {
    let mut cells = 1..;
    let cycles = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53]
        .map(|length| format!("({})", cells.by_ref().take(length).join(" ")));
    let text = format!("goal = \"a b*380\"\n[moves]\nA = \"{}\"\n", cycles.concat());
    assert_eq!(counts("p.toml", &text), [1, 1]);
    assert_refused("p.toml", &format!("metric = \"half\"\n{text}"), 4, "more than 1000 powers");
}

#[test]
fn odd_but_legal_definitions_give_right_results() {
    let tws = |moves: &str| {
        format!("Set P 4 1\nSolved\nP\n1 2 9 9\nEnd\nMove F\nP\n2 3 4 1\nEnd\n{moves}")
    };
    let plain = counts("p.tws", &tws(""));
    assert_eq!(plain, [1, 3]);
    for harmless in [
        "Move N\nEnd\n",
        "Move G\nP\n2 3 4 1\nEnd\n",
        "Move F2\nP\n3 4 1 2\nEnd\n",
        "Move Uv\nP\n2 1 3 4\nEnd\n",
        "MoveAlias G F2\n",
    ] {
        assert_eq!(counts("p.tws", &tws(harmless)), plain, "{harmless}");
    }
    // An `F2` that is not F twice is a move of its own, beside F's square.
    let (named, other) = (tws("Move F2\nP\n2 1 3 4\nEnd\n"), tws("Move S\nP\n2 1 3 4\nEnd\n"));
    assert_eq!(counts("p.tws", &named), counts("p.tws", &other));
    let puzzle = Definition::from_text("p.tws", &named).unwrap();
    assert_eq!(
        puzzle.moves().map(|which| puzzle.move_name(which)).collect_vec(),
        ["F", "F'", "F2", "F^2"]
    );
}

#[test]
fn illegal_pieces_block_moves_on_every_engine() {
    let text = "Set P 4 2\nSolved\nP\n1 2 3 4\nEnd\nMove A\nP\n2 3 4 1\n1 0 0 0\nEnd\nMove B\nP\n2 1 3 4\nEnd\nIllegal P 4 1\n";
    let puzzle = Definition::from_text("p.tws", text).unwrap();
    // The definition's own successors apply the rule after each move, and the engines before it.
    let mut levels = vec![puzzle.goals()];
    while let Some(last) = levels.last().filter(|last| !last.is_empty()) {
        let next =
            last.iter().flat_map(|state| puzzle.successors(state)).map(|step| step.1).unique();
        levels.push(next.filter(|state| !levels.concat().contains(state)).collect());
    }
    assert_eq!(levels.concat().len(), 18 * 16);
    for engine in [Engine::Sparse, Engine::Dense, Engine::Blocks] {
        let table = Search::new().engine(engine).run(&puzzle).unwrap();
        assert_eq!(
            [table.counts(), &[0]].concat(),
            levels.iter().map(|level| level.len() as u64).collect_vec()
        );
    }
}

#[test]
fn cells_that_nobody_cares_about() {
    let moves = "[moves]\nA = \"(1 2)\"\nB = \"(2 3)\"\nC = \"(3 4)\"\n";
    assert_eq!(counts("p.toml", &format!("goal = \"1 ? ? ?\"\n{moves}")), [1, 1, 1, 1]);
    let puzzle = Definition::from_text("p.toml", &format!("goal = \"1 ? ? ?\"\n{moves}")).unwrap();
    assert_eq!(
        ["3142", "30 1 x ?"].map(|text| puzzle.format(&puzzle.parse(text).unwrap())),
        ["? 1 ? ?"; 2]
    );
    assert_eq!(
        counts("p.toml", &format!("pieces = \"1 2 3 4\"\ngoal = \"1 ? ? ?\"\n{moves}")),
        [6, 6, 6, 6]
    );
    assert_eq!(
        counts("p.toml", "goal = \"0?\"\ndials = \"0-4\"\n[moves]\nA = \"(1+)(2+)\"\n"),
        [5, 10, 10]
    );
}

/// A toy in twsearch's format. Pieces count from `first`: 1 in a `Move`, where a twist goes with
/// the slot that is left, and 0 in a `MoveTransformation`, where it goes with the one entered.
fn as_tws(toy: &Toy, first: usize) -> String {
    let mut text = toy
        .sets
        .iter()
        .enumerate()
        .map(|(set, (cells, turns))| format!("Set S{set} {cells} {turns}\n"))
        .join("");
    let mut block = |heading: String, row: &dyn Fn(usize, usize) -> (usize, usize)| {
        let mut start = 0;
        text += &heading;
        for (set, &(cells, _)) in toy.sets.iter().enumerate() {
            let (pieces, twists): (Vec<_>, Vec<_>) =
                (start..start + cells).map(|cell| row(start, cell)).unzip();
            text += &format!(
                "\nS{set}\n{}\n{}",
                pieces.iter().map(|piece| piece + first).join(" "),
                twists.iter().join(" ")
            );
            start += cells;
        }
        text += "\nEnd\n";
    };
    block(["StartState", "Solved"][first].into(), &|_, cell| toy.goals[0][cell]);
    for (name, turn) in ('A'..).zip(&toy.turns) {
        let leaving = |cell| turn.sources.iter().find(|source| source.0 == cell).unwrap().1;
        let row = |start, cell: usize| {
            (
                turn.sources[cell].0 - start,
                if first == 1 { leaving(cell) } else { turn.sources[cell].1 },
            )
        };
        block(format!("{} {name}", ["MoveTransformation", "Move"][first]), &row);
    }
    text
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn both_kinds_of_tws_move_agree_with_a_naive_search(toy in Toy::any(), first in 0..2_usize) {
        let mut toy = Toy { inverses: true, forbidden: Vec::new(), ..toy };
        toy.goals.truncate(1);
        let naive = toy.distances_to(&toy.goals, 2_000);
        prop_assume!(naive.is_some() && toy.is_unconditional());

        let puzzle = Definition::from_text("p.tws", &as_tws(&toy, first)).unwrap();
        let puzzle = puzzle.with(Overrides::new().metric(Metric::Quarter)).unwrap();
        let table = Search::new().run(&puzzle).unwrap();
        prop_assert_eq!(table.counts(), histogram(naive.unwrap().into_values()));
    }
}

/// One set of up to 7 pieces in ksolve's format, with its moves as one-line permutations and the
/// pieces of its one bandage.
fn bandaged_puzzle(seed: u64) -> (String, Vec<Vec<usize>>, Vec<usize>) {
    let mut random = Random::new(seed);
    let cells = 4 + random.below(4);
    let mut text = format!("Set P {cells} 1\nSolved\nP\n{}\nEnd\n", (1..=cells).join(" "));
    let mut moves = Vec::new();
    for name in ["A", "B", "C"] {
        let first = random.below(cells - 1);
        let length = 2 + random.below(cells - first - 1);
        let mut sources = (0..cells).collect_vec();
        sources[first..first + length].rotate_left(1);
        text +=
            &format!("Move {name}\nP\n{}\nEnd\n", sources.iter().map(|cell| cell + 1).join(" "));
        moves.push(sources);
    }
    let glued = random.below(cells - 1);
    text += &format!("Block\nP\n{} {}\nEnd\n", glued + 1, glued + 2);
    (text, moves, vec![glued, glued + 1])
}

/// A move, or a power of it, is legal if it takes all of the bandage or none.
fn naive_bandaged_counts(moves: &[Vec<usize>], bandage: &[usize]) -> Vec<u64> {
    let solved = (0..moves[0].len()).collect_vec();
    let play =
        |state: &[usize], sources: &[usize]| sources.iter().map(|&cell| state[cell]).collect_vec();
    let powers = moves.iter().flat_map(|own| {
        std::iter::successors(Some(own.clone()), |power| Some(play(power, own)))
            .take_while(|power| *power != solved)
    });
    let powers = powers.collect_vec();
    let mut distances = indexmap::IndexMap::from([(solved.clone(), 0)]);
    let mut expanded = 0;
    while let Some((state, &distance)) = distances.get_index(expanded) {
        let state = state.clone();
        for power in &powers {
            let glued = (0..state.len()).filter(|&cell| bandage.contains(&state[cell]));
            if glued.map(|cell| power[cell] == cell).all_equal() {
                distances.entry(play(&state, power)).or_insert(distance + 1);
            }
        }
        expanded += 1;
    }
    histogram(distances.into_values())
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn bandages_agree_with_a_naive_search(seed: u64) {
        let (text, moves, bandage) = bandaged_puzzle(seed);
        let refusal = Definition::from_text("p.def", &text).err();
        prop_assume!(!refusal.is_some_and(|error| error.to_string().contains("only if it is rigid")));
        prop_assert_eq!(counts("p.def", &text), naive_bandaged_counts(&moves, &bandage));
    }
}

/// The name of a good file, and its text with a few random edits.
fn edited_file(seed: u64) -> (&'static str, String) {
    let mut random = Random::new(seed);
    let own = TOML.map(|text| ("p.toml", text)).into_iter().chain(BOARDS);
    let files = own.chain([("p.tws", TWS); 3]).chain(OF_OTHER_PROGRAMS);
    let (name, text) = *random.pick(&files.collect_vec()).unwrap();
    (name, edited(text, &mut random))
}

fn edited(text: &str, random: &mut Random) -> String {
    const SPLICES: &str =
        ",,0,1,2,7,255,99999999999999999999,-,+,?,*,:,|,(,),\",\n, ,é,End,[,=,',#,.,/,@,$";
    let splices = SPLICES.split(',').collect_vec();
    let mut parts = text.split_inclusive(|c: char| !c.is_alphabetic()).collect_vec();
    for _ in 0..1 + random.below(3) {
        let at = random.below(parts.len());
        let other = random.below(parts.len());
        match random.below(4) {
            0 => parts.swap(at, other),
            1 => parts.insert(at, random.pick(&splices).unwrap()),
            _ => parts[at] = random.pick(&splices).unwrap(),
        }
    }
    parts.concat()
}

/// Checks that a file that still loads can also be described, searched and reported.
fn assert_reports(puzzle: &Definition) {
    assert!(puzzle.description().contains("moves"));
    puzzle.goal_picture(true);
    if puzzle.rules.goals.len() >= 1_000 {
        return;
    }
    if puzzle.start_state().is_some() {
        let analysis = Search::new().memory(1 << 28).analyze(puzzle).unwrap();
        let report = analysis.report(Selection::first(2)).unwrap();
        return assert!(
            report.page().contains("<figure") && report.to_string().contains("the start")
        );
    }
    // All pairs, or a census, would take too long for each of thousands of files.
    let searched = match puzzle.check_has_goals() {
        Ok(()) if puzzle.question_kind == crate::definition::QuestionKind::Goals => puzzle.clone(),
        Ok(()) => puzzle.towards(puzzle.rules.goals[0].clone()),
        Err(_) => puzzle.table_puzzle().unwrap(),
    };
    let analysis = Search::new().memory(1 << 28).max_distance(2).analyze(&searched).unwrap();
    let (at_zero, goals) =
        (analysis.distribution().counts()[0], searched.rules.goals.len() as u128);
    assert!(at_zero == goals || at_zero > goals && searched.costs.has_zero());
    let report = analysis.report(Selection::first(2)).unwrap();
    let page = report.page();
    assert!(page.contains("<figure") || page.contains("too many cells"));
    assert!(report.to_string().contains("its solution"));
}

fn fuzz_cases() -> u32 {
    std::env::var("FUZZ_CASES").map_or(3_000, |cases| cases.parse().unwrap())
}

proptest! {
    #![proptest_config(cases(fuzz_cases()))]

    #[test]
    fn no_text_makes_a_reader_or_a_report_panic(seed: u64) {
        let (name, text) = edited_file(seed);
        match Definition::from_text(name, &text) {
            Err(error) => prop_assert!(error.to_string().starts_with(name), "{error}"),
            Ok(puzzle) => assert_reports(&puzzle),
        }
    }

    #[test]
    fn no_text_makes_the_reader_of_scrambles_panic(seed: u64) {
        const OF_MARKED: &str = "HTM\nScramble a\nE\n2 3 1 4\n1 1 0 0\nC\n1 2\n1 0\nEnd\nScrambleAlg b\nA2 B\nEnd\n";
        const OF_TWS: &str = "Scramble a\nA\n9 1 2 9\n0 1 0 0\nB\n2 3 1\nEnd\nScrambleAlg b\nF H K'\nEnd\n";
        let mut random = Random::new(seed);
        let files = [("p.def", KSOLVE, SCRAMBLES), ("p.def", MARKED, OF_MARKED), ("p.tws", TWS, OF_TWS)];
        let (name, text, scrambles) = *random.pick(&files).unwrap();
        let puzzle = Definition::from_text(name, text).unwrap();
        match puzzle.read_scramble_file("s.scr", &edited(scrambles, &mut random)) {
            Err(error) => prop_assert!(error.to_string().starts_with("s.scr:"), "{error}"),
            Ok(states) => for state in states {
                prop_assert_eq!(puzzle.parse(&puzzle.format(&state)).unwrap(), state);
            },
        }
    }
}
