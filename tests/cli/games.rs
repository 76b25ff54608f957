//! All boards of a game, and level packs.

use crate::common::{Folder, copy_folder, numbers, project};

const TRAY: &str =
    "board = 'AA./.../.../...'\ngoal = '???/???/???/?AA'\nshapes = ['x', 'xx', 'x/x']\nempty = 2";

fn counts(folder: &Folder, file: &str) -> Vec<u128> {
    numbers(&folder.column(&format!("reports/{file}"), "count").join(" "))
}

/// Checks that `solve` gives each listed level its distance and its solution.
fn assert_levels_solve(folder: &Folder, name: &str, puzzle: &str) {
    let column =
        |heading| folder.column(&format!("reports/{name}/levels.csv"), heading).join("\n") + "\n";
    assert_eq!(
        folder.feed(&format!("solve {puzzle} --answer distance"), column("instance")).ok(),
        column("distance")
    );
    assert_eq!(
        folder.feed(&format!("solve {puzzle}"), column("instance")).ok(),
        column("solution")
    );
}

#[test]
fn all_boards_of_rush_hour_have_their_reference_counts() {
    let folder = Folder::new();
    folder.run("analyze rush-hour:all,size=4..5").ok();
    for (size, unsolvable, positions, components) in [
        (4, "2412", "2896 2024 1086 618 186 62 17 3", "217 135 50 45 27 8 8 3"),
        (
            5,
            "2165627",
            "1566424 1222209 1023442 486526 204622 70014 30468 13404 5906 2364 1164 864 798 684 482 260 78 12 8 6 2",
            "28886 8146 6793 7336 4445 2658 1695 1114 520 246 111 50 14 38 22 16 12 0 2 0 2",
        ),
    ] {
        let name = format!("rush-hour-all-size-{size}");
        assert_eq!(counts(&folder, &format!("{name}/distribution.csv")), numbers(positions));
        assert_eq!(counts(&folder, &format!("{name}/components.csv")), numbers(components));
        assert_eq!(
            folder.column(&format!("reports/{name}/summary.csv"), "unsolvable"),
            [unsolvable]
        );
        assert_levels_solve(&folder, &name, "rush-hour");
    }
}

#[test]
fn the_committed_report_of_the_standard_board_has_michael_foglemans_figures() {
    let (folder, name) = (Folder::new(), "rush-hour-all-size-6");
    copy_folder(&project("reports").join(name), &folder.path("reports").join(name));
    let figure =
        |heading| numbers(&folder.column(&format!("reports/{name}/summary.csv"), heading)[0])[0];
    assert_eq!(figure("total") + figure("unsolvable"), 27_103_652_326);
    assert_eq!(figure("max_distance"), 51);
    assert_levels_solve(&folder, name, "rush-hour");
}

#[test]
#[ignore = "takes a minute"]
fn all_layouts_of_klotski_have_their_published_counts() {
    let folder = Folder::new();
    for (metric, greatest, positions, components) in [
        (
            "move",
            138,
            "2260392 1301450 2782750 2855489 2691049 2324961 2048666 1799848",
            "1188 13 336 9 19 75 46 25",
        ),
        (
            "step",
            179,
            "2260392 1082147 1489399 1752715 1472344 1403974 1245014 1123066",
            "1188 12 330 4 6 21 62 35",
        ),
    ] {
        let words =
            format!("analyze klotski:all --metric {metric} --hardest 2 --out reports/{metric}");
        folder
            .run(&words)
            .says(0, &["28,913,089 states", "421,409", "1,981", &format!("{greatest} (6 states)")]);
        let name = format!("{metric}/klotski-all");
        assert_eq!(counts(&folder, &format!("{name}/distribution.csv"))[..8], numbers(positions));
        assert_eq!(counts(&folder, &format!("{name}/components.csv"))[..8], numbers(components));
        assert_levels_solve(&folder, &name, &format!("klotski:all --metric {metric}"));
    }
}

#[test]
fn a_tray_from_a_file_gives_levels_and_tests() {
    let folder = Folder::new();
    folder.write("tray.toml", TRAY);
    folder.run("info klotski:all").says(0, &["29,334,498 (exact)"]);
    folder.run("analyze tray.toml --hardest 7 --count-solutions").ok();
    assert_eq!(folder.column("reports/tray/levels.csv", "distance").len(), 7);
    assert_levels_solve(&folder, "tray", "tray.toml");
    folder.run("generate tray.toml --count 3 --files 2 --distance 3..8 --out tests").ok();
    folder.run("check tray.toml tests/02.in tests/02.ans").says(0, &["ok 3 cases"]);
    let hardest = folder.run("generate tray.toml --count 1 --distance hardest").ok();
    let greatest = folder.column("reports/tray/summary.csv", "max_distance");
    assert_eq!(folder.feed("solve tray.toml --answer distance", hardest).ok().trim(), greatest[0]);
    folder.run("analyze rush-hour:all,size=5 --classes").ok();
    assert_eq!(folder.column("reports/rush-hour-all-size-5/hardest.csv", "class_size"), ["2"]);
}

#[test]
fn what_a_game_cannot_do_is_refused_at_once() {
    let folder = Folder::new();
    folder.run("analyze rush-hour:all,size=8").says(3, &["positions", "years"]);
    let rows = |sign: &str| [sign.repeat(8).as_str(); 7].join("/");
    folder.write(
        "huge.toml",
        format!(
            "board = 'A......./{}'\ngoal = '{}/???????A'\nshapes = ['x', 'xx']",
            rows("."),
            rows("?")
        ),
    );
    folder.run("analyze huge.toml").says(3, &["years"]);
    for command in ["diameter", "graph", "table build --out t"] {
        folder.run(&format!("{command} rush-hour:all")).says(2, &["single board"]);
    }
    folder.run("verify klotski:all -- cat").says(2, &["single board"]);
    folder.run("analyze klotski:all --forward").says(2, &["single board"]);
    folder.run("analyze rush-hour:all --max-distance 3").says(2, &["cannot stop"]);
    for (shape, cause) in [
        ("x/xx", "gaps"),
        ("10/11", "one letter"),
        ("xx xx", "one letter"),
        ("x#/xx", "one letter"),
        ("x./.x", "two parts"),
        ("xxxx", "does not fit"),
    ] {
        folder.write("bad.toml", TRAY.replace("'x/x'", &format!("'{shape}'")));
        folder.run("analyze bad.toml").says(2, &["bad.toml:3", cause]);
    }
}

#[test]
fn a_pack_that_cannot_be_filled_names_the_missing_distances() {
    let run = Folder::new().run("generate rush-hour:all,size=4 --count 6 --distance 5..10");
    assert_eq!(run.out, "");
    run.says(2, &["only 3 of its 6 levels", "distance 8 to 10"]);
    let run = Folder::new().run("generate rush-hour:all,size=4 --count 4 --distance hardest");
    run.says(2, &["only 3 levels at distance 7"]);
}

#[test]
fn a_pack_without_distances_takes_those_that_the_game_has() {
    let folder = Folder::new();
    // The block `B` is in every layout, and cannot matter in a level of one move.
    folder.write("tray.toml", TRAY.replace("AA./", "AAB/"));
    assert_eq!(folder.run("generate tray.toml --count 4").ok().lines().count(), 4);
}

#[test]
fn every_level_of_a_long_list_has_the_solution_that_solve_gives() {
    let folder = Folder::new();
    folder.run("analyze rush-hour:all,size=5 --hardest 1000").ok();
    assert_levels_solve(&folder, "rush-hour-all-size-5", "rush-hour:all,size=5");
}

#[test]
fn a_board_with_a_huge_component_is_solved_after_many_others() {
    let folder = Folder::new();
    let rows = |first: &str, rest: &str| format!("{first}{}", format!("/{rest}").repeat(4));
    let (board, goal) = (rows("AA...", "....."), "?????/?????/?????/?????/???AA");
    let shapes = "shapes = ['x', 'x/x', 'xx']\nempty = 2";
    folder.write("tray.toml", format!("board = '{board}'\ngoal = '{goal}'\n{shapes}"));
    let boards = format!("{board}\n").repeat(500) + "BCC.D/E.F.D/EGG.H/.I.JJ/KAA..\n";
    let answers = folder.feed("solve tray.toml --answer distance --memory 200M", boards).ok();
    assert_eq!(answers, "1\n".repeat(501));
}
