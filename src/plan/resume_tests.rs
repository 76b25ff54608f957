//! Checkpoints and processes: a run that fails, is damaged or is shared ends with the same table.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use itertools::Itertools;

use super::engine_tests::{digest, small};
use crate::storage::{Processes, WriteBudget, threads_as_processes};
use crate::{Conflict, Definition, Engine, Error, Event, Overrides, Search};

impl Search {
    /// Fails the write that finds the budget used up.
    pub(super) fn write_budget(mut self, budget: WriteBudget) -> Self {
        self.links.hooks.write_budget = Some(budget);
        self
    }

    pub(super) fn among(mut self, processes: Processes) -> Self {
        self.links.processes = processes;
        self
    }

    /// Returns the search, and a cell in which a run records the first distance that it searches.
    pub(super) fn noting_first_level(self) -> (Self, Arc<AtomicI64>) {
        let first = Arc::new(AtomicI64::new(i64::MAX));
        let noted = first.clone();
        let search = self.on_progress(move |event| {
            if let Event::Level { distance, .. } = event {
                noted.fetch_min(distance.into(), Ordering::Relaxed);
            }
        });
        (search, first)
    }
}

/// Fails the n-th write of a run, for every n. The run resumes with another number of threads, and
/// with its levels moved from memory to disk or back.
#[test]
fn a_run_resumes_after_a_failure_at_any_step_of_saving() {
    let homes = [
        (Engine::Sparse, None),
        (Engine::Sparse, Some(8)),
        (Engine::Dense, None),
        (Engine::Dense, Some(8)),
        (Engine::Blocks, None),
        (Engine::Blocks, Some(8)),
    ];
    let costs = Overrides::new().cost("F1", 0).cost("F2", 3).cost("F3", 5);
    let puzzles = [
        ("burnt-pancake:4", Overrides::new()),
        ("lx:4", Overrides::new()),
        ("burnt-pancake:3", costs),
    ];
    for ((spec, overrides), (engine, frontier_cache)) in
        puzzles.into_iter().cartesian_product(homes)
    {
        let puzzle = Definition::open_with(spec, overrides).unwrap();
        if engine == Engine::Blocks && !puzzle.costs.are_unit() {
            continue;
        }
        let expected = digest(&Search::new().run(&puzzle).unwrap());
        let mut resumed = 0;
        for writes in 0.. {
            let folder = tempfile::tempdir().unwrap();
            let search =
                small(engine).work_dir(folder.path()).block_states(128).small_frontier_limit(4);
            let failing = search
                .clone()
                .write_budget(Arc::new(AtomicI64::new(writes)))
                .frontier_cache(frontier_cache);
            match failing.threads(1).run(&puzzle) {
                Ok(_) => break,
                Err(error) => assert!(matches!(error, Error::Io { .. }), "{error}"),
            }
            let (search, first_level) =
                search.frontier_cache(frontier_cache.xor(Some(8))).noting_first_level();
            assert_eq!(
                digest(&search.run(&puzzle).unwrap()),
                expected,
                "{spec} {engine} after {writes} writes"
            );
            assert_eq!(folder.path().read_dir().unwrap().count(), 0);
            resumed += usize::from(first_level.load(Ordering::Relaxed) > 0);
        }
        assert!(resumed > 5, "{spec} {engine}: only {resumed} runs resumed");
    }
}

/// A folder with the checkpoints of a run that failed part of the way.
pub(super) fn interrupted(search: &Search, puzzle: &Definition) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let left = Arc::new(AtomicI64::new(i64::MAX));
    let search = search.clone().write_budget(left.clone()).on_progress(move |event| {
        if matches!(event, Event::Level { distance: 3, .. }) {
            left.store(0, Ordering::Relaxed);
        }
    });
    search.work_dir(folder.path()).run(puzzle).unwrap_err();
    folder
}

#[test]
fn damaged_work_files_never_give_a_wrong_count() {
    let puzzle = Definition::load("pancake:6").unwrap();
    let expected = digest(&Search::new().run(&puzzle).unwrap());
    let (mut refused, mut recovered) = (0, 0);
    for (engine, ending) in [Engine::Sparse, Engine::Dense, Engine::Blocks]
        .into_iter()
        .cartesian_product(["data", "checkpoint-a", "checkpoint-b"])
    {
        for (back, cut) in [1, 30, 100, 10_000].into_iter().cartesian_product([false, true]) {
            let folder = interrupted(&small(engine), &puzzle);
            let path = folder.path().join(format!("antipodes-0.{ending}"));
            let mut bytes = std::fs::read(&path).unwrap();
            let at = bytes.len().saturating_sub(back);
            bytes[at] ^= 4;
            std::fs::write(&path, if cut { &bytes[..at] } else { &bytes }).unwrap();
            match small(engine).work_dir(folder.path()).run(&puzzle) {
                Ok(table) => {
                    assert_eq!(digest(&table), expected);
                    recovered += 1;
                }
                Err(Error::Damaged { .. }) => refused += 1,
                Err(other) => panic!("{other}"),
            }
        }
    }
    assert!(refused > 0 && recovered > 0);
}

/// Flips a bit in every word of the data.
fn damage_data(folder: &Path) {
    let path = folder.join("antipodes-0.data");
    let mut bytes = std::fs::read(&path).unwrap();
    bytes.iter_mut().skip(4096).step_by(8).for_each(|byte| *byte ^= 4);
    std::fs::write(path, bytes).unwrap();
}

#[test]
fn damage_to_planes_on_disk_is_neither_looked_up_nor_saved() {
    let puzzle = Definition::load("pancake:7").unwrap();
    for engine in [Engine::Dense, Engine::Blocks] {
        let folder = tempfile::tempdir().unwrap();
        let table =
            small(engine).work_dir(folder.path()).frontier_cache(Some(8)).run(&puzzle).unwrap();
        damage_data(folder.path());
        let distance = table.distance(&puzzle.parse("2134567").unwrap());
        assert!(matches!(distance, Err(Error::Damaged { .. })), "{distance:?}");
        let saved = table.save(folder.path().join("table"));
        assert!(matches!(saved, Err(Error::Damaged { .. })), "{saved:?}");
    }
}

#[test]
fn processes_with_other_puzzles_or_engines_are_refused() {
    let pancakes = Definition::load("pancake:6").unwrap();
    let turned = pancakes.with(Overrides::new().goal("213456")).unwrap();
    for (other, engine, aspect) in
        [(&turned, Engine::Blocks, "puzzle"), (&pancakes, Engine::Dense, "engine")]
    {
        threads_as_processes(2, |processes| {
            let (puzzle, engine) =
                if processes.is_root() { (&pancakes, Engine::Blocks) } else { (other, engine) };
            let error = small(engine).among(processes).plan(puzzle).unwrap_err().to_string();
            assert!(error.contains(&format!("differ in their {aspect}")), "{error}");
        });
    }
}

#[test]
fn a_work_folder_is_for_one_search() {
    let six = Definition::load("pancake:6").unwrap();
    let seven = Definition::load("pancake:7").unwrap();
    let folder = interrupted(&Search::new(), &six);
    let search = Search::new().work_dir(folder.path());
    let conflict = |search: Search, puzzle| match search.analyze(puzzle) {
        Err(Error::WorkDir { conflict, .. }) => conflict,
        other => panic!("{other:?}"),
    };
    assert_eq!(conflict(search.clone(), &seven), Conflict::OtherPuzzle("pancake:6".into()));
    assert!(matches!(
        conflict(search.clone().engine(Engine::Sparse), &six),
        Conflict::OtherMethod(_)
    ));
    assert_eq!(conflict(search.clone().max_distance(1), &six), Conflict::PastMaxDistance(3));

    std::fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    let running = search.run(&six).unwrap();
    assert_eq!(conflict(search.clone(), &six), Conflict::InUse);
    drop(running);
    assert_eq!(
        folder.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect_vec(),
        ["notes.txt"]
    );

    std::fs::write(folder.path().join("antipodes-0.data"), "mine").unwrap();
    assert!(search.run(&six).unwrap_err().to_string().contains("not written by antipodes"));
    assert_eq!(std::fs::read(folder.path().join("antipodes-0.data")).unwrap(), b"mine");
}

#[test]
fn a_checkpoint_keeps_its_layout_when_the_planner_would_choose_another() {
    let puzzle = Definition::load("burnt-pancake:5").unwrap();
    let expected = digest(&Search::new().run(&puzzle).unwrap());
    for begun in
        [small(Engine::Blocks).block_states(16), small(Engine::Dense), small(Engine::Sparse)]
    {
        let folder = interrupted(&begun, &puzzle);
        let (search, first_level) = Search::new().work_dir(folder.path()).noting_first_level();
        assert_eq!(digest(&search.run(&puzzle).unwrap()), expected);
        assert_eq!(first_level.load(Ordering::Relaxed), 4);
    }
}

#[test]
fn processes_find_what_one_does() {
    let jobs = [(2, None), (3, None), (3, Some(16))];
    for (spec, (count, frontier_cache)) in
        ["burnt-pancake:5", "lx:6", "sliding:2x3", "pancake:4"].into_iter().cartesian_product(jobs)
    {
        let puzzle = Definition::load(spec).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let expected = digest(&Search::new().run(&puzzle).unwrap());
        threads_as_processes(count, |processes| {
            let search = small(Engine::Blocks)
                .threads(2)
                .work_dir(folder.path())
                .frontier_cache(frontier_cache);
            if processes.is_root() {
                let table = search.among(processes).run(&puzzle).unwrap();
                assert_eq!(digest(&table), expected, "{spec} on {count} processes");
            } else {
                search.among(processes).plan(&puzzle).unwrap().assist().unwrap();
            }
        });
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn two_processes_resume_a_version_1_checkpoint() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1/several-blocks");
    let puzzle = Definition::load(fixtures.join("many-blocks.toml").to_str().unwrap()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    for file in fixtures.join("two-processes.work").read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    let expected = Search::new().run(&puzzle).unwrap().counts().to_vec();
    threads_as_processes(2, |processes| {
        let search = Search::new().engine(Engine::Blocks).threads(1).work_dir(folder.path());
        let (search, first_level) = search.among(processes.clone()).noting_first_level();
        if processes.is_root() {
            assert_eq!(search.run(&puzzle).unwrap().counts(), expected);
        } else {
            search.plan(&puzzle).unwrap().assist().unwrap();
        }
        assert!(first_level.load(Ordering::Relaxed) > 0);
    });
}
