//! Puzzles and inputs that are easy to get a wrong number for.

use crate::common::Folder;

const DISTANCE: &str = "--answer distance";

#[test]
fn a_move_that_undoes_itself_is_counted_once() {
    let folder = Folder::with_field_files();
    let river = folder.read("river.toml");
    folder.write("negated.toml", river.replace("1=R 3=R", "3!=L 1!=L"));
    for name in ["river", "negated"] {
        folder.run(&format!("analyze {name}.toml --count-solutions")).ok();
        assert_eq!(folder.column(&format!("reports/{name}/hardest.csv"), "solution_count"), ["2"]);
        let solutions = folder.feed(&format!("solve {name}.toml --all-solutions"), "L L L L").ok();
        assert_eq!(solutions.trim_end().lines().count(), 2);
        assert_eq!(folder.run(&format!("graph {name}.toml")).ok().lines().count(), 1 + 20);
    }
    assert_eq!(folder.run("apply river.toml goat' alone").ok(), "L L R L\n");
    let dearer = format!("solve river.toml --cost goat'=3 {DISTANCE}");
    assert_eq!(folder.feed(&dearer, "L L L L").ok(), "13\n");
}

#[test]
fn an_inverse_that_does_what_a_declared_move_does_has_its_cost() {
    let folder = Folder::with_field_files();
    for flags in ["", "--metric half", "--moves down", "--moves down'", "--engine dense"] {
        let solve = format!("solve uphill.toml {flags} {DISTANCE}");
        assert_eq!(folder.feed(&solve, "3 1 2").ok(), "2\n", "{flags}");
    }
    folder.run("info uphill.toml").says(0, &[": down up\n"]);
}

#[test]
fn an_open_orientation_is_any_orientation() {
    let folder = Folder::with_field_files();
    let puzzle = "pieces-any-orientation.toml";
    assert_eq!(folder.feed(&format!("solve {puzzle} {DISTANCE}"), "a:1 b c").ok(), "0\n");
    assert_eq!(folder.counts(puzzle)[0], 4);
    assert_eq!(folder.counts(&format!("{puzzle} --start b,a,c")), folder.counts(puzzle));

    folder.write("hidden.toml", "orientations = 2\ngoal = \"a b ?\"\n[moves]\nA = \"(1+ 2 3)\"");
    assert_eq!(folder.counts("hidden.toml --goal a:?,b,?").iter().sum::<u128>(), 6);
}

#[test]
fn cars_that_cannot_pass_each_other_make_one_layout() {
    let folder = Folder::with_field_files();
    let puzzle = "cars-in-one-row.toml --no-start --metric step";
    let counts = folder.counts(puzzle);
    assert_eq!((counts.iter().sum::<u128>(), counts[counts.len() - 1]), (180, 2));
    folder.run(&format!("table build {puzzle} --out t")).ok();
    let swapped = "CCoDDoAAGBoooGBHHoGoEEEoo";
    folder.feed(&format!("solve {puzzle} --table t"), swapped).says(2, &["swap their letters"]);
}

#[test]
fn pegs_that_could_lie_on_either_grid_must_name_one() {
    let folder = Folder::with_field_files();
    folder.run("analyze left-triangle.toml").says(2, &["left-triangle.toml:2:", "grid = "]);
    let upside_down = ["ooooo", "oooo", "ooo", "oo", "."];
    let to_the_right = ["    .", "   oo", "  ooo", " oooo", "ooooo"];
    let spaced = [".", "o o", "o o o", "o o o o", "o o o o o"];
    for rows in [[".", "oo", "ooo", "oooo", "ooooo"], upside_down, to_the_right, spaced] {
        folder.write("t.toml", format!("pegs = {rows:?}"));
        folder.run("analyze t.toml").says(2, &["either grid"]);
        folder.write("t.toml", format!("grid = \"triangular\"\npegs = {rows:?}"));
        folder.run("analyze t.toml").says(0, &["takes 13 jumps"]);
        assert_eq!(folder.counts("t.toml --forward").iter().sum::<u128>(), 3_016);
        folder.write("t.toml", format!("grid = \"square\"\npegs = {rows:?}"));
        folder.write("copy.toml", folder.run("info t.toml --forward --toml").ok());
        assert_eq!(folder.counts("copy.toml").iter().sum::<u128>(), 222);
    }
}

#[test]
fn a_bandage_holds_wherever_its_pieces_lie() {
    let folder = Folder::with_field_files();
    let apart = "1,3,4,5,2,6,7";
    folder.run(&format!("apply glued.def --start {apart} L")).says(2, &["cannot be played"]);
    assert_eq!(folder.run("apply glued.def --start 3,4,5,6,1,7,2 R").ok(), "3 4 5 2 6 1 7\n");
    for flags in ["", "--start 4,1,2,3,5,6,7"] {
        assert_eq!(folder.feed(&format!("solve glued.def {flags}"), apart).ok(), "unsolvable\n");
    }
}

#[test]
fn a_mistyped_first_case_is_never_taken_for_a_title() {
    let folder = Folder::with_field_files();
    let cars = "ooBoAABCoDDCoooo";
    let both =
        folder.feed(&format!("solve rush-hour {DISTANCE}"), format!("oobo aabc oddc oooo\n{cars}"));
    assert_eq!(both.ok(), "4\n4\n");
    for (puzzle, first, second) in [
        ("rush-hour", "oobo aabc odd oooo", cars),
        ("rush-hour", "Gbbolo ghiolm ghiaam ccckom oojkdd eejff", cars),
        ("rush-hour", "aabc oddc", cars),
        ("klotski", "abbc abbc deef dghf", "ABBC/ABBC/DEEF/DGHF/I..J"),
        ("cube222", "WWWWRRRRGGGGYYYYOOOOBBB", "UUUURRRRFFFFDDDDLLLLBBBB"),
        ("cube222", "wogy gywo wogy gywo wogy gywo", "UUUURRRRFFFFDDDDLLLLBBBB"),
        ("lock", "abcd efgh", "1234 2144"),
        ("cube333 --scramble", "Rv Uv", "R"),
        ("pancake:5 --scramble", "flip2 flip3", "F2"),
        ("river.toml --scramble", "gaot aloen", "goat"),
        ("sliding:3x3 --scramble", "wasd wasd", "u"),
    ] {
        let run = folder.feed(&format!("solve {puzzle}"), format!("{first}\n{second}\n"));
        run.says(2, &["standard input:1: "]);
    }
}

#[test]
fn a_title_is_skipped_only_above_the_first_case() {
    let folder = Folder::with_field_files();
    for (puzzle, case) in [
        ("rush-hour", "ooBoAABCoDDCoooo"),
        ("groups.sok", "######\n#@$-.#\n######"),
        ("pancake:5", "2 1 3 4 5"),
        ("cube222 --scramble", "R U"),
    ] {
        let solve = format!("solve {puzzle} {DISTANCE}");
        let titled = folder.feed(&solve, format!("Puzzles for Monday\n{case}\n"));
        assert!(titled.errors.contains("line 1 was taken for a title"), "{titled:?}");
        assert_eq!(titled.ok(), folder.feed(&solve, case).ok());
        let line = format!("input:{}: ", case.lines().count() + 1);
        folder.feed(&solve, format!("{case}\nPuzzles for Monday\n{case}\n")).says(2, &[&line]);
    }
}

#[test]
fn a_star_repeats_the_label_before_it() {
    let folder = Folder::with_field_files();
    let written_out = format!("cube222 --goal UUUU{}", "?".repeat(20));
    assert_eq!(folder.counts("cube222 --goal UUUU?*20"), folder.counts(&written_out));
    folder.run("analyze runs.toml").says(0, &["takes 3 moves"]);
    folder.run("analyze runs.toml --start b*2a*2ba").says(0, &["takes 3 moves"]);
    assert_eq!(
        folder.feed(&format!("solve runs.toml {DISTANCE}"), "b*2 a*2 b a\naaab*3").ok(),
        "3\n0\n"
    );
    folder.feed("solve runs.toml", "a*99999999999").says(2, &["more than the puzzle's 6 cells"]);
    folder.write("open.toml", "goal = \"ab?*3\"\n[moves]\nA = \"(1 2 3 4 5)\"\nB = \"(1 2)\"");
    assert_eq!(folder.counts("open.toml").iter().sum::<u128>(), 20);
}

#[test]
fn a_board_of_nine_rows_may_be_drawn_on_nine_lines() {
    let folder = Folder::new();
    let solve = |input: &str| folder.feed(&format!("solve rush-hour {DISTANCE}"), input).ok();
    for red_row in [0, 4] {
        let mut rows = ["ooooooooo"; 9];
        rows[red_row] = "AAooooooB";
        rows[red_row + 1] = "ooooooooB";
        assert_eq!(solve(&rows.join("\n")), "2\n");
    }
    assert_eq!(solve("oooAAoooo\nAABooBooo\n"), "1\n2\n");
}

#[test]
#[cfg(unix)]
fn all_solutions_are_printed_as_they_are_found() {
    let boards = "ooBoAABCoDDCoooo\\nGBBoLoGHIoLMGHIAAMCCCKoMooJKDDEEJFFo\\n";
    let line = format!("printf '{boards}' | antipodes solve rush-hour --all-solutions | head -n 7");
    let solutions = Folder::new().shell(&line).ok();
    let lengths: Vec<usize> = solutions.lines().map(|own| own.split_whitespace().count()).collect();
    assert_eq!(lengths, [4, 4, 4, 0, 51, 51, 51]);
}

#[test]
#[cfg(unix)]
fn solutions_that_lead_to_a_state_are_printed_before_all_are_listed() {
    // Fourteen wheels can be turned in any of 87 billion orders.
    let moves: String =
        (1..=14).map(|wheel| format!("{} = \"({wheel}+)\"\n", char::from(64 + wheel))).collect();
    let folder = Folder::new();
    folder.write("lamps.toml", format!("dials = \"0-1\"\ngoal = \"0*14\"\n[moves]\n{moves}"));
    let line = "echo '1*14' | antipodes solve lamps.toml --forward --all-solutions | head -n 2";
    assert_eq!(
        folder.shell(line).ok(),
        "A B C D E F G H I J K L M N\nA B C D E F G H I J K L N M\n"
    );
}

#[test]
fn a_deep_search_with_one_way_moves_finishes_on_disk() {
    let folder = Folder::with_field_files();
    let puzzle = "one-way-deep.toml --engine sparse --hardest 1";
    let counts = folder.counts(&format!("{puzzle} --work-dir work --memory 22M --threads 2"));
    assert_eq!((counts.iter().sum::<u128>(), counts.len()), (665_280, 5_555));
    assert_eq!(counts, folder.counts(puzzle));
}

#[test]
fn a_solver_cannot_pass_off_a_wide_turn_as_a_face_turn() {
    let folder = Folder::new();
    folder.write("in", folder.run("apply cube222 R").ok());
    folder.write("face", "R'\n");
    folder.write("wide", "r'\n");
    folder.run("check cube222 in face").says(0, &["ok"]);
    folder.run("check cube222 in wide").says(1, &["is not a move"]);
}

#[test]
fn a_short_line_between_two_levels_does_not_join_them() {
    let folder = Folder::new();
    for between in ["2.", "-----", "*****", "(2)", "B"] {
        let levels = format!("#####\n#@$.#\n#####\n{between}\n######\n#@$ .#\n######\n");
        folder.write("two.sok", levels);
        let report = folder.run("analyze two.sok --level 2").ok();
        assert!(report.contains("level 2 of 2") && report.contains("2 steps"), "{report}");
    }
}

#[test]
fn a_goal_may_be_several_runs_in_one_word() {
    let folder = Folder::new();
    folder.write("runs.toml", "goal = \"a*3b*3\"\n[moves]\nR = \"(1 2 3 4 5 6)\"\n");
    assert_eq!(folder.run("apply runs.toml R").ok(), "baaabb\n");
}

#[test]
fn a_triangle_that_is_only_roughly_centred_must_name_its_grid() {
    let folder = Folder::new();
    folder.write("rough.toml", r#"pegs = ["  .", "  oo", " ooo", " oooo", "ooooo"]"#);
    folder.run("analyze rough.toml").says(2, &["grid = \"triangular\""]);
}

#[test]
fn a_large_board_is_read_whole_however_slowly_its_rows_come() {
    let folder = Folder::new();
    let rest = "printf 'ooooooooo\\n%.0s' 1 2 3 4 5 6 7 8";
    let line = format!("(echo oooAAoooo; sleep 0.2; {rest}) | antipodes solve rush-hour");
    assert_eq!(folder.shell(&line).ok(), "A+4\n");
}

#[test]
fn a_capitalised_word_begins_a_title() {
    let folder = Folder::new();
    let board = "ooooooooooooAAoooooooooooooooooooooo";
    for title in ["Beginner", "Card 1", "Hard boards"] {
        assert_eq!(folder.feed("solve rush-hour", format!("{title}\n{board}\n")).ok(), "A+4\n");
    }
    assert_eq!(folder.feed("solve cube222 --scramble", "Round 1\nR\n").ok(), "R'\n");
}
