//! A Rust puzzle's files in `tests/fixtures`, and probes that show a changed order.

use std::path::{Path, PathBuf};

use antipodes::{Error, Packing, Puzzle, Ranking, Search, Table};

use crate::common::{Levels, PLAIN, RANKED, Ring, SYMMETRIC};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v2").join(name)
}

fn copy_of(name: &str) -> tempfile::TempDir {
    let copy = tempfile::tempdir().unwrap();
    for file in fixture(name).read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), copy.path().join(file.file_name())).unwrap();
    }
    copy
}

#[test]
fn version_2_files_of_a_rust_puzzle_open() {
    let fresh = Search::new().run(&PLAIN).unwrap();
    for (name, ring) in [("rust-ranked", RANKED), ("rust-packed", SYMMETRIC)] {
        let saved = Table::open(&ring, fixture(&format!("{name}.table"))).unwrap();
        let work = copy_of(&format!("{name}.work"));
        let levels = Levels::default();
        let resumed = levels.noted_by(Search::new().work_dir(work.path())).run(&ring).unwrap();
        assert_eq!(levels.all()[0], 5);
        for table in [saved, resumed] {
            assert_eq!(fresh.verify(|place| table.distance(place).unwrap()).unwrap(), None);
        }
    }
}

/// The same puzzle and packing, with its ranks in order of states. It may keep quiet about being
/// reversible.
struct Renumbered(Ring, bool);

impl Puzzle for Renumbered {
    type State = u64;
    type Move = i64;

    fn goals(&self) -> Vec<u64> {
        self.0.goals()
    }

    fn successors(&self, place: &u64) -> Vec<(i64, u64)> {
        self.0.successors(place)
    }

    fn predecessors(&self, place: &u64) -> Vec<u64> {
        self.0.predecessors(place)
    }

    fn is_reversible(&self) -> bool {
        self.1
    }

    fn ranking(&self) -> Option<&dyn Ranking<u64>> {
        Some(self)
    }

    fn packing(&self) -> Option<&dyn Packing<u64>> {
        Some(&self.0)
    }
}

impl Ranking<u64> for Renumbered {
    fn size(&self) -> u64 {
        self.0.size
    }

    fn rank(&self, place: &u64) -> Option<u64> {
        Some(place ^ 1)
    }

    fn unrank(&self, rank: u64) -> u64 {
        rank ^ 1
    }
}

#[test]
fn probes_refuse_files_that_number_states_in_another_order() {
    let work = copy_of("rust-ranked.work");
    let resumed = Search::new().work_dir(work.path()).run(&Renumbered(RANKED, true));
    let opened = Table::open(&Renumbered(RANKED, true), fixture("rust-ranked.table"));
    for error in [resumed.unwrap_err(), opened.unwrap_err()] {
        assert!(
            matches!(&error, Error::Damaged { cause, .. } if cause.contains("order of states")),
            "{error}"
        );
    }
}

#[test]
fn a_checkpoint_of_remainders_is_not_resumed_with_whole_distances() {
    let work = copy_of("rust-ranked.work");
    let error = Search::new().work_dir(work.path()).run(&Renumbered(RANKED, false)).unwrap_err();
    assert!(error.to_string().contains("another puzzle"), "{error}");
}
