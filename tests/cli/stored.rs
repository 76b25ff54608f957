//! Tables and checkpoints that earlier formats wrote. They must open for ever, so the files in
//! `tests/fixtures` are never written again.

use crate::common::{Folder, copy_folder, project};

/// A folder with a copy of these fixtures in it.
fn folder_with(fixtures: &str) -> Folder {
    let folder = Folder::new();
    copy_folder(&project("tests/fixtures").join(fixtures), &folder.path(""));
    folder
}

/// Each `NAME.table` lists what a new search of its puzzle does, and answers for that puzzle.
fn assert_tables_open(fixtures: &str, tables: &[(&str, &str)]) {
    let folder = folder_with(fixtures);
    let mut wrong = Vec::new();
    for (name, puzzle) in tables {
        folder.run(&format!("table build {puzzle} --out {name}.new")).ok();
        let states = folder.run(&format!("table export {name}.new")).ok();
        let sample = folder.run(&format!("generate {puzzle} --count 30")).ok();
        if folder.run(&format!("table export {name}.table")).out != states
            || folder.run(&format!("generate {puzzle} --count 30 --table {name}.table")).out
                != sample
        {
            wrong.push(name);
        }
    }
    assert!(wrong.is_empty(), "these tables are misread: {wrong:?}");
}

/// Each `NAME.work` resumes, and ends with the report of a search from the start.
fn assert_checkpoints_resume(fixtures: &str, checkpoints: &[(&str, &str)]) {
    let folder = folder_with(fixtures);
    let mut wrong = Vec::new();
    for (name, puzzle) in checkpoints {
        let resumed = folder.run(&format!("analyze {puzzle} --json --work-dir {name}.work"));
        let fresh = folder.run(&format!("analyze {puzzle} --json")).ok();
        if !resumed.errors.contains("resuming") || resumed.out != fresh {
            wrong.push(name);
        }
    }
    assert!(wrong.is_empty(), "these checkpoints are misread: {wrong:?}");
}

#[test]
fn version_1_tables_open() {
    let tables = [
        ("blocks", "burnt-pancake:5"),
        ("stickers", "pyraminx --moves U,R"),
        ("dense", "hanoi:5"),
        ("one-way", "lx:5"),
        ("list", "pancake:4"),
        ("file", "puzzle.toml"),
    ];
    assert_tables_open("v1", &tables);
}

#[test]
fn version_1_tables_of_several_blocks_open() {
    let tables = [
        ("twisted", "twisted.toml"),
        ("blank", "sliding:2x4"),
        ("stickers", "stickers.toml"),
        ("one-way", "one-way.toml"),
        ("mixed", "mixed.tws --metric quarter"),
        ("dense-stickers", "stickers.toml"),
        ("dense-mixed", "mixed.tws --metric quarter"),
        ("list-twisted", "twisted.toml"),
        ("pairs", "lock:wheels=2,digits=1-4"),
        ("changed", "pancake:6 --goal 213456 --forbid 123456 --moves F2,F5,F6"),
    ];
    assert_tables_open("v1/several-blocks", &tables);
}

#[test]
fn version_1_checkpoints_resume() {
    let checkpoints = [
        ("blocks", "burnt-pancake:5"),
        ("dense", "hanoi:5"),
        ("sparse", "pancake:5 --engine sparse"),
        ("census", "rotation-game"),
    ];
    assert_checkpoints_resume("v1", &checkpoints);
}

#[test]
fn version_1_checkpoints_of_several_blocks_resume() {
    let checkpoints = [
        ("twisted", "twisted.toml --engine blocks"),
        ("blank", "sliding:2x4"),
        ("stickers", "stickers.toml --engine blocks"),
        ("one-way", "one-way.toml"),
        // In these two, a block is a proper subgroup of the relabellings.
        ("subgroup", "pancake:9"),
        ("twisted-subgroup", "cube222"),
        ("dense", "stickers.toml --engine dense"),
        ("symmetric", "pyraminx --engine sparse"),
    ];
    assert_checkpoints_resume("v1/several-blocks", &checkpoints);
}

#[test]
fn version_2_tables_open() {
    let tables = [
        ("blocks", "sliding:2x4"),
        ("dense", "hanoi:5"),
        ("one-way", "lx:5"),
        ("list", "pancake:4"),
        ("pairs", "lock:wheels=2,digits=1-4"),
    ];
    assert_tables_open("v2", &tables);
}

#[test]
fn version_2_checkpoints_resume() {
    let checkpoints = [
        ("blocks", "sliding:2x4"),
        ("dense", "hanoi:5"),
        ("sparse", "pyraminx"),
        ("census", "rotation-game"),
    ];
    assert_checkpoints_resume("v2", &checkpoints);
}

#[test]
fn version_2_tables_from_a_start_open() {
    let tables = [
        ("all-goals", "sliding:2x3 --start 45x123"),
        ("pattern", "hanoi:4 --start 0000 --goal ???2"),
        ("forward", "lx:5 --forward"),
        ("cars", "rush-hour:ooBoAABCoDDCoooo"),
        ("blocks", "blocks.toml"),
        ("pegs", "peg-solitaire:triangle"),
        ("level", "level.xsb"),
    ];
    assert_tables_open("v2/from-start", &tables);
}

#[test]
fn version_3_tables_open() {
    let tables = [
        ("costs", "pancake:6 --cost F2=0,F5=7 --engine dense"),
        ("push", "level.xsb --metric push"),
        ("database", "sliding:2x3 --goal 12???? --cost ?=0"),
        ("phase", "pancake:5 --only 1???? --forbid ?54??"),
        ("near", "pancake:20 --max-distance 2"),
        ("near-blocks", "pancake:6 --max-distance 4 --engine blocks"),
        ("step", "cube333:cross --moves F,D"),
        ("cars", "cars.toml"),
    ];
    assert_tables_open("v3/tables", &tables);
}

#[test]
fn version_3_checkpoints_with_costs_resume() {
    let checkpoints = [
        ("dense", "pancake:6 --cost F2=0,F5=7 --engine dense"),
        ("sparse", "pancake:6 --cost F2=0,F5=7 --engine sparse"),
    ];
    assert_checkpoints_resume("v3/costs", &checkpoints);
}

#[test]
fn version_3_checkpoints_resume() {
    let checkpoints = [
        ("keys", "pancake:6 --engine sparse"),
        ("symmetric", "pyraminx --engine sparse --max-distance 4"),
        ("wide", "lrx:30 --max-distance 7"),
        ("pegs", "peg-solitaire:triangle --engine sparse"),
        ("blocks", "blocks.toml"),
        ("level", "level.xsb"),
    ];
    assert_checkpoints_resume("v3", &checkpoints);
}

#[test]
fn version_3_files_of_symmetric_blocks_and_of_dials_open() {
    let files = [("symmetric", "mirror.toml"), ("dials", "hanoi:6,pegs=4")];
    assert_tables_open("v3/words", &files);
    assert_checkpoints_resume("v3/words", &files);
}

#[test]
fn version_3_tables_of_other_programs_files_open() {
    let tables = [
        ("ksolve", "bandaged.def"),
        ("gap", "two-wheels.gap"),
        ("kpuzzle", "two-wheels.kpuzzle.json --goal pair.json"),
    ];
    assert_tables_open("v3/other-programs", &tables);
}

#[test]
fn version_3_files_whose_moves_had_needless_inverses_open() {
    assert_tables_open("v3/original-reading", &[("river", "river.toml"), ("swaps", "swaps.toml")]);
    assert_checkpoints_resume("v3/original-reading", &[("swaps", "swaps.toml")]);
}

#[test]
fn version_3_tables_keep_the_meaning_that_their_puzzles_had() {
    let folder = folder_with("v3/original-reading");
    for (name, states) in [
        ("costs", 3),
        ("orientation", 48),
        ("cars", 360),
        ("pegs", 222),
        ("illegal", 18),
        ("letters", 6),
        ("repetition", 6),
        ("red-car", 13),
    ] {
        let rows = folder.run(&format!("table export {name}.table")).ok();
        assert_eq!(rows.lines().count(), 1 + states, "{name}");
    }
    copy_folder(&project("tests/data/field"), &folder.path(""));
    folder.feed("solve uphill.toml --table costs.table", "3 1 2").says(2, &["another puzzle"]);
}

#[test]
fn files_of_ranked_cosets_and_of_fewer_bits_open() {
    let tables = [
        ("plain", "pancake:6"),
        ("symmetric", "signed-reversals:5"),
        ("burnt", "burnt-pancake:4"),
        ("alike", "lrx:7 --goal 1234???"),
    ];
    assert_tables_open("index-2", &tables);
    let checkpoints = [
        ("two-bits", "lx:6"),
        ("one-bit", "sliding:2x3"),
        ("symmetric", "cyclic-transpositions:9"),
        ("dials", "hanoi:5,pegs=4"),
        ("sets", "rush-hour:all,size=5"),
    ];
    assert_checkpoints_resume("index-2", &checkpoints);
}
