//! The fingerprint of each kind of question, as stored files have it.
//!
//! A table or a checkpoint opens only if its fingerprint is the one that the code works out. A value
//! in this file must therefore never change.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use antipodes::{Definition, Event, Overrides, Packing, Puzzle, Search};

use crate::common::{PLAIN, Ring};

/// The first eight digits of each hash in the fingerprint that a file holds.
fn fingerprint_in(file: &Path) -> Option<String> {
    let text = String::from_utf8_lossy(&std::fs::read(file).ok()?).into_owned();
    let fingerprint = text.split_once("\"fingerprint\"")?.1.split('"').nth(1)?;
    let words = fingerprint.split(' ').map(|word| &word[..word.len().min(8)]);
    Some(words.collect::<Vec<_>>().join(" "))
}

fn add_fingerprints(folder: &Path, found: &mut Vec<String>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            add_fingerprints(&path, found);
        }
        found.extend(fingerprint_in(&path).filter(|new| !found.contains(new)));
    }
}

/// The fingerprint of each search that an analysis and a diameter save, in the order of the searches.
fn fingerprints(puzzle: &impl Puzzle) -> String {
    let work = tempfile::tempdir().unwrap();
    let found = Arc::new(Mutex::new(Vec::new()));
    let (folder, seen) = (work.path().to_owned(), found.clone());
    let search = Search::new().work_dir(work.path()).on_progress(move |event| {
        if matches!(event, Event::Finished) {
            add_fingerprints(&folder, &mut seen.lock().unwrap());
        }
    });
    search.analyze(puzzle).unwrap().diameter(Duration::from_secs(60)).unwrap();
    found.lock().unwrap().join(", ")
}

/// The ring, with another question or other moves.
#[derive(Default)]
struct Asked {
    start: Option<u64>,
    is_forward: bool,
    is_one_way: bool,
    has_costs: bool,
    has_condition: bool,
}

impl Puzzle for Asked {
    type State = u64;
    type Move = i64;

    fn goals(&self) -> Vec<u64> {
        if self.has_condition { Vec::new() } else { vec![9, 0] }
    }

    fn is_goal(&self, place: &u64) -> bool {
        place.is_multiple_of(50)
    }

    fn start(&self) -> Option<u64> {
        self.start
    }

    fn is_forward(&self) -> bool {
        self.is_forward
    }

    fn successors(&self, place: &u64) -> Vec<(i64, u64)> {
        PLAIN.successors(place)
    }

    fn predecessors(&self, place: &u64) -> Vec<u64> {
        PLAIN.predecessors(place)
    }

    fn is_reversible(&self) -> bool {
        !self.is_one_way
    }

    fn costs(&self) -> Vec<u8> {
        if self.has_costs { vec![7, 1] } else { vec![1] }
    }

    fn cost(&self, _: &u64, step: &i64) -> u8 {
        if self.has_costs { step.unsigned_abs() as u8 } else { 1 }
    }

    fn packing(&self) -> Option<&dyn Packing<u64>> {
        const RING: &Ring = &PLAIN;
        Some(RING)
    }
}

#[test]
fn the_fingerprints_of_definitions_never_change() {
    let none = Overrides::new;
    let cases = [
        ("pancake:4", none(), "5196849b"),
        ("sliding:2x3", none(), "0438a2ed"),
        ("pancake:4", none().cost("F2", 3), "eda29a12"),
        ("pancake:4", none().forbid("2 1 3 4"), "1ef4ebe7"),
        ("pancake:4", none().goal("1 2 ? ?"), "7fa630a9"),
        ("pancake:4", none().forward(), "7b9cb9a0"),
        ("pancake:4", none().start("2 4 1 3"), "74b467ac, 4cb1ec10"),
        ("pancake:4", none().start("2 4 1 3").goal("1 ? ? ?"), "ca97a118, ca11cba3"),
        ("pancake:4", none().start("2 4 1 3").forward(), "d23f0f58"),
        ("lx:4", none().start("3 1 2 4"), "e6537faa, bebe3390"),
        ("rush-hour:oooooooBAAoBoooo", none(), "3bd56bf7, f99d6255"),
        ("rush-hour:oooooooBAAoBoooo", none().no_start(), "5b4f414d on 6ed7fc3a"),
    ];
    for (name, overrides, expected) in cases {
        let found = fingerprints(&Definition::open(name).unwrap().with(overrides).unwrap());
        assert_eq!(found, expected, "{name}");
    }
}

#[test]
fn the_fingerprints_of_rust_puzzles_never_change() {
    let started = || Asked { start: Some(3), ..Asked::default() };
    let cases = [
        (Asked::default(), "f4c28cd4"),
        (Asked { is_one_way: true, ..Asked::default() }, "bda76b9b"),
        (Asked { has_costs: true, ..Asked::default() }, "b43656f5"),
        (Asked { is_forward: true, ..Asked::default() }, "58631068"),
        (started(), "2d79595b, 04df8f97"),
        (Asked { has_condition: true, ..started() }, "2d79595b, 8980c9b0"),
        (Asked { is_one_way: true, has_costs: true, ..started() }, "9901298d, af505523"),
        (Asked { is_forward: true, ..started() }, "b94c0df8"),
    ];
    for (puzzle, expected) in cases {
        assert_eq!(fingerprints(&puzzle), expected);
    }
}
