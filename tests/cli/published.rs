//! The catalog against the literature. `tests/data/published.txt` has the figures and their
//! credits.

use std::ops::Range;

use crate::common::{Folder, copy_folder, numbers, project};

fn rows() -> impl Iterator<Item = (&'static str, Vec<u128>)> {
    let rows = include_str!("../data/published.txt")
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    rows.map(|row| (row.split(" | ").next().unwrap(), numbers(row.rsplit(" | ").next().unwrap())))
}

/// Reproduces the rows with this many states, and returns how many there were.
fn reproduce(states: Range<u128>, flags: &str) -> usize {
    let (folder, chosen) =
        (Folder::new(), rows().filter(|(_, counts)| states.contains(&counts.iter().sum())));
    chosen
        .map(|(puzzle, counts)| {
            assert_eq!(folder.counts(&format!("{puzzle} {flags}")), counts, "{puzzle}")
        })
        .count()
}

#[test]
fn rows_of_up_to_twelve_million_states() {
    assert!(reproduce(0..12_000_000, "") > 100);
}

#[test]
fn small_rows_on_the_other_engines() {
    assert!(
        reproduce(0..200_000, "--engine sparse") > 70
            && reproduce(0..200_000, "--engine dense") > 70
    );
}

#[test]
#[ignore = "takes a minute in a release build"]
fn rows_of_up_to_five_hundred_million_states() {
    assert!(reproduce(12_000_000..500_000_000, "") > 30);
}

#[test]
fn a_cube_by_pieces_is_the_cube_by_stickers() {
    let (_, counts) = rows().find(|&(puzzle, _)| puzzle == "cube222").unwrap();
    assert_eq!(Folder::new().counts("cube222.toml"), counts);
}

#[test]
fn the_plan_comes_before_any_search() {
    let folder = Folder::new();
    folder.run("info cube333-corners").says(0, &["88,179,840 (exact)", "engine  blocks", "memory"]);
    folder.run("info cube333-corners --moves R,U").says(0, &["29,160 (exact)"]);
    folder.run("info sliding:4x4").says(0, &["10,461,394,944,000 (exact)", "too large"]);
    folder.run("info pancake:6 --forbid 213456").says(0, &["at most 720 (a bound)"]);
    folder
        .run("analyze pancake:20")
        .says(3, &["2,432,902,008,176,640,000 states", "--max-distance", "--work-dir"]);
    folder
        .run("analyze lock pancake:12 --memory 64M")
        .says(3, &["pancake:12 is too large", "the limit is 64.0 MiB"]);
    folder
        .run("analyze hanoi:5 --engine blocks")
        .says(2, &["cannot take hanoi:5", "distinct pieces"]);
    assert!(!folder.path("reports").exists());
    assert_eq!(folder.counts("pancake:20 --max-distance 2"), [1, 19, 342]);
}

#[test]
fn the_committed_reports_of_larger_sizes_have_all_states_and_begin_as_a_new_search_does() {
    let folder = Folder::new();
    copy_folder(&project("reports/large"), &folder.path("large"));
    let factorial = |n: u32| (1..=u128::from(n)).product::<u128>();
    let mut puzzles = vec![("cyclic-transpositions:14".to_owned(), factorial(14))];
    puzzles.extend((12..=15).map(|n| (format!("star-transpositions:{n}"), factorial(n))));
    puzzles.extend((11..=18).map(|n| (format!("hanoi:{n},pegs=4"), 4_u128.pow(n))));
    for family in ["burnt-pancake", "signed-reversals"] {
        puzzles.extend((10..=11).map(|n| (format!("{family}:{n}"), factorial(n) << n)));
    }
    puzzles.push(("hungarian-rings:8x8,left-gap=2,right-gap=3".to_owned(), factorial(14)));
    puzzles.extend([5, 6].map(|rows| (format!("lights-out:{rows}x6"), 1 << (6 * rows))));
    puzzles.extend([33, 34].map(|n| {
        let ones = u128::from(n / 2_u32);
        (
            format!("lrx-binary:{n}"),
            (0..ones).fold(1, |ways, k| ways * (u128::from(n) - k) / (k + 1)),
        )
    }));
    for (puzzle, states) in puzzles {
        let file = format!("large/{}/distribution.csv", puzzle.replace([':', ',', '='], "-"));
        let counts = numbers(&folder.column(&file, "count").join(" "));
        assert_eq!(counts.iter().sum::<u128>(), states, "{puzzle}");
        assert_eq!(folder.counts(&format!("{puzzle} --max-distance 2 --hardest 0")), counts[..3]);
    }
}
