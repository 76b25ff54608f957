//! Every engine, kernel and home of the levels, against a naive search and each other.

use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use itertools::Itertools;
use proptest::prelude::*;

use super::peers::Peers;
use super::{Engine, Event, Kernel, Plan, Search};
use crate::definition::{Definition, Puzzle};
use crate::testing::{Board, Toy, cases, histogram};
use crate::{Error, Table};

/// Settings under which small puzzles take the paths that large ones do.
fn small(engine: Engine) -> Search {
    Search { block_states: 256, symmetry_from: 0, ..Search::new().engine(engine).memory(1 << 28) }
}

fn variants() -> Vec<Search> {
    let mut searches = vec![
        Search::new(),
        small(Engine::Auto),
        Search { block_states: 8, ..small(Engine::Blocks) },
    ];
    for engine in [Engine::Sparse, Engine::Dense] {
        searches.extend([small(engine).threads(3), small(engine).threads(1).symmetry(false)]);
    }
    searches.push(Search { whole_distances: true, ..small(Engine::Dense) });
    searches.extend(
        Kernel::available()
            .into_iter()
            .map(|kernel| Search { kernel: Some(kernel), ..small(Engine::Blocks) }),
    );
    searches
}

/// All that a report shows of a table.
fn digest(table: &Table<'_, Definition>) -> String {
    let hardest = table.hardest(7).unwrap();
    let solutions = hardest.iter().map(|state| table.solve(state).unwrap()).collect_vec();
    format!(
        "{:?} {} {hardest:?} {solutions:?} {:?}",
        table.counts(),
        table.is_complete(),
        table.sample(2, 5).unwrap()
    )
}

/// `None` if an engine that was asked for by name cannot take the puzzle.
fn run_if_able<'p>(search: &Search, puzzle: &'p Definition) -> Option<Table<'p, Definition>> {
    match search.run(puzzle) {
        Err(Error::Input(message)) if message.contains("engine cannot take") => None,
        Err(Error::TooLarge(_)) if search.engine == Engine::Dense => None,
        table => Some(table.unwrap()),
    }
}

proptest! {
    #![proptest_config(cases(250))]

    #[test]
    fn every_engine_agrees_with_a_naive_search(seed: u64) {
        let toy = Toy::random(seed);
        let naive = toy.distances_to(&toy.goals, 6_000);
        prop_assume!(naive.is_some());
        let (naive, puzzle) = (naive.unwrap(), toy.definition());
        let parse = |board: &Board| puzzle.notation.parse(&toy.text(board)).unwrap();

        let count = Plan::new(&puzzle, &Search::new()).unwrap().count().clone();
        prop_assert!(count.high >= naive.len().into() && (count.obstructed || count.low <= naive.len().into()), "{count:?}\n{}", toy.toml());

        let mut digests = Vec::new();
        for table in variants().iter().filter_map(|search| run_if_able(search, &puzzle)) {
            prop_assert_eq!(table.counts(), histogram(naive.values().copied()), "{}", toy.toml());
            for (board, &distance) in naive.iter().step_by(naive.len().div_ceil(40)) {
                prop_assert_eq!(table.distance(&parse(board)).unwrap(), Some(distance));
                let mut other = board.clone();
                other.swap(0, 1);
                prop_assert_eq!(table.distance(&parse(&other)).unwrap(), naive.get(&other).copied());
            }
            digests.push(digest(&table));
        }
        prop_assert!(digests.len() >= 4 && digests.iter().all_equal(), "{}", toy.toml());
    }

    #[test]
    fn saved_tables_list_what_a_naive_search_finds(seed: u64, engine in prop::sample::select(&[Engine::Sparse, Engine::Dense, Engine::Blocks][..])) {
        let toy = Toy::random(seed);
        let (naive, puzzle) = (toy.distances_to(&toy.goals, 1_000), toy.definition());
        let table = naive.as_ref().and_then(|_| run_if_able(&small(engine), &puzzle));
        prop_assume!(table.is_some());
        let folder = tempfile::tempdir().unwrap();
        table.as_ref().unwrap().save(folder.path().join("t")).unwrap();
        let saved = Table::open(&puzzle, folder.path().join("t")).unwrap();
        prop_assert_eq!(digest(&saved), digest(&table.unwrap()));

        let expected = naive.unwrap().into_iter().map(|(board, distance)| (puzzle.notation.parse(&toy.text(&board)).unwrap(), distance));
        prop_assert_eq!(saved.states().map(Result::unwrap).sorted().collect_vec(), expected.sorted().collect_vec());
    }
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn disk_and_a_limit_on_distance_change_nothing(seed: u64, limit in 0..12_u32) {
        let toy = Toy::random(seed);
        let naive = toy.distances_to(&toy.goals, 6_000).filter(|naive| naive.len() > 600);
        prop_assume!(naive.is_some());
        let (counts, puzzle) = (histogram(naive.unwrap().into_values()), toy.definition());
        let reference = small(Engine::Sparse).max_distance(limit).run(&puzzle).unwrap();
        prop_assert_eq!(reference.counts(), &counts[..counts.len().min(limit as usize + 1)]);
        prop_assert_eq!(reference.is_complete(), counts.len() <= limit as usize + 1);

        let folder = tempfile::tempdir().unwrap();
        for engine in [Engine::Dense, Engine::Blocks] {
            let search = Search { forced_staging: Some(24), ..small(engine).max_distance(limit).work_dir(folder.path()) };
            if let Some(table) = run_if_able(&search, &puzzle) {
                prop_assert_eq!(digest(&table), digest(&reference));
            }
        }
    }
}

#[test]
fn the_random_puzzles_reach_every_kind_of_word() {
    let widths = (0..300).filter_map(|seed| {
        let pieces = crate::index::Reduction::of(&Toy::random(seed).definition().rules).unwrap();
        let survey = crate::index::Survey::of(&pieces);
        let recipe =
            survey.recipe(&pieces, 256).ok().filter(|_| survey.count.high <= 6_000_u32.into())?;
        Some(crate::index::BlockGroup::new(&recipe, pieces.rules.values.count()).word_bits())
    });
    assert_eq!(widths.sorted().dedup().collect_vec(), [8, 16, 32, 128]);
}

#[test]
fn states_wider_than_128_bits_are_searched_whole() {
    let cycle = (1..=300).join(" ");
    let text = format!(
        "goal = \"a b c {}\"\n[moves]\nA = \"({cycle})\"\nB = \"(1 2)\"\n",
        "z ".repeat(297)
    );
    let puzzle = crate::testing::from_text("wide.toml", &text).unwrap();
    let table = Search::new().max_distance(12).run(&puzzle).unwrap();
    /// The same puzzle, with its structure hidden.
    struct Opaque<'a>(&'a Definition);
    impl Puzzle for Opaque<'_> {
        type State = crate::State;
        type Move = crate::Move;
        fn goals(&self) -> Vec<Self::State> {
            self.0.goals()
        }
        fn successors(&self, state: &Self::State) -> Vec<(Self::Move, Self::State)> {
            self.0.successors(state)
        }
        fn predecessors(&self, state: &Self::State) -> Vec<Self::State> {
            self.0.predecessors(state)
        }
    }
    assert_eq!(
        table.counts(),
        Search::new().max_distance(12).run(&Opaque(&puzzle)).unwrap().counts()
    );
}

/// Fails the n-th write of a run, for every n, and resumes in the other home with other threads.
#[test]
fn a_run_resumes_after_a_failure_at_any_step_of_saving() {
    let homes = [
        (Engine::Sparse, None),
        (Engine::Dense, None),
        (Engine::Dense, Some(8)),
        (Engine::Blocks, None),
        (Engine::Blocks, Some(8)),
    ];
    for (spec, (engine, staging)) in
        ["burnt-pancake:4", "lx:4"].into_iter().cartesian_product(homes)
    {
        let puzzle = Definition::load(spec).unwrap();
        let expected = digest(&Search::new().run(&puzzle).unwrap());
        let mut resumed = 0;
        for writes in 0.. {
            let folder = tempfile::tempdir().unwrap();
            let search = Search { block_states: 128, ..small(engine).work_dir(folder.path()) };
            let failing = Search {
                writes_left: Some(Arc::new(AtomicI64::new(writes))),
                forced_staging: staging,
                ..search.clone()
            };
            match failing.threads(1).run(&puzzle) {
                Ok(_) => break,
                Err(error) => assert!(matches!(error, Error::Io { .. }), "{error}"),
            }
            let first_level = Arc::new(AtomicI64::new(i64::MAX));
            let seen = first_level.clone();
            let search = Search { forced_staging: staging.xor(Some(8)), ..search }.on_progress(
                move |event| {
                    if let Event::Level { distance, .. } = event {
                        seen.fetch_min(distance.into(), Ordering::Relaxed);
                    }
                },
            );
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
fn interrupted(search: &Search, puzzle: &Definition) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let left = Arc::new(AtomicI64::new(i64::MAX));
    let search =
        Search { writes_left: Some(left.clone()), ..search.clone() }.on_progress(move |event| {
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

#[test]
fn a_work_folder_is_for_one_search() {
    let (six, seven) =
        (Definition::load("pancake:6").unwrap(), Definition::load("pancake:7").unwrap());
    let folder = interrupted(&Search::new(), &six);
    let search = Search::new().work_dir(folder.path());
    let refusal = |search: Search, puzzle| search.run(puzzle).unwrap_err().to_string();
    assert!(refusal(search.clone(), &seven).contains("another puzzle, `pancake:6`"));
    assert!(refusal(search.clone().engine(Engine::Sparse), &six).contains("same options"));
    assert!(refusal(search.clone().max_distance(1), &six).contains("past --max-distance"));

    std::fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    let running = search.run(&six).unwrap();
    assert!(refusal(search.clone(), &six).contains("another run"));
    drop(running);
    assert_eq!(
        folder.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect_vec(),
        ["notes.txt"]
    );

    std::fs::write(folder.path().join("antipodes-0.data"), "mine").unwrap();
    assert!(refusal(search, &six).contains("not written by antipodes"));
    assert_eq!(std::fs::read(folder.path().join("antipodes-0.data")).unwrap(), b"mine");
}

/// Ranks as threads.
struct Channels {
    rank: usize,
    outgoing: Vec<Sender<Vec<u64>>>,
    incoming: Vec<Mutex<Receiver<Vec<u64>>>>,
}

impl Peers for Channels {
    fn rank(&self) -> usize {
        self.rank
    }

    fn size(&self) -> usize {
        self.outgoing.len()
    }

    fn exchange(&self, sends: &[(usize, &[u64])], receives: &mut [(usize, &mut [u64])]) {
        sends.iter().for_each(|(rank, words)| self.outgoing[*rank].send(words.to_vec()).unwrap());
        receives.iter_mut().for_each(|(rank, words)| {
            words.copy_from_slice(&self.incoming[*rank].lock().unwrap().recv().unwrap())
        });
    }
}

#[test]
fn ranks_find_what_one_process_does() {
    for (spec, (ranks, staging)) in ["burnt-pancake:5", "lx:6", "sliding:2x3", "pancake:4"]
        .into_iter()
        .cartesian_product([(2, None), (3, None), (3, Some(16))])
    {
        let (puzzle, folder) = (Definition::load(spec).unwrap(), tempfile::tempdir().unwrap());
        let mut peers = (0..ranks)
            .map(|rank| Channels { rank, outgoing: Vec::new(), incoming: Vec::new() })
            .collect_vec();
        for (from, to) in (0..ranks).cartesian_product(0..ranks) {
            let (sender, receiver) = channel();
            peers[from].outgoing.push(sender);
            peers[to].incoming.push(Mutex::new(receiver));
        }
        let expected = digest(&Search::new().run(&puzzle).unwrap());
        std::thread::scope(|scope| {
            for peer in peers {
                let search = Search {
                    peers: Some(Arc::new(peer)),
                    forced_staging: staging,
                    ..small(Engine::Blocks).threads(2).work_dir(folder.path())
                };
                let (puzzle, expected) = (&puzzle, &expected);
                scope.spawn(move || {
                    let table = search.run(puzzle).unwrap();
                    assert!(
                        !search.is_root() || digest(&table) == *expected,
                        "{spec} on {ranks} ranks"
                    );
                });
            }
        });
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn two_processes_resume_a_version_1_checkpoint() {
    let fixtures =
        std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1/several-blocks");
    let puzzle = Definition::load(fixtures.join("many-blocks.toml").to_str().unwrap()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    for file in fixtures.join("two-processes.work").read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    let mut peers = (0..2)
        .map(|rank| Channels { rank, outgoing: Vec::new(), incoming: Vec::new() })
        .collect_vec();
    for (from, to) in (0..2).cartesian_product(0..2) {
        let (sender, receiver) = channel();
        peers[from].outgoing.push(sender);
        peers[to].incoming.push(Mutex::new(receiver));
    }
    let expected = Search::new().run(&puzzle).unwrap().counts().to_vec();
    std::thread::scope(|scope| {
        for peer in peers {
            let search = Search {
                peers: Some(Arc::new(peer)),
                ..Search::new().engine(Engine::Blocks).threads(1).work_dir(folder.path())
            };
            let (puzzle, expected) = (&puzzle, &expected);
            scope.spawn(move || assert_eq!(search.run(puzzle).unwrap().counts(), expected));
        }
    });
}
