//! Tests of each engine and kernel, in memory and on disk, against a naive search and each other.

use std::cell::RefCell;
use std::collections::BTreeMap;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::engine::{CosetIndex, IndexSettings};
use crate::index::CosetLayout;
use crate::reduce::{Reduction, StateBounds};
use crate::table::LongSolutions;
use crate::testing::{Distances, Toy, cases, histogram, replay};
use crate::{Definition, Distance, Engine, Error, Kernel, Search, Table};

/// Settings under which small puzzles take the paths that large ones do.
pub(crate) fn small(engine: Engine) -> Search {
    let mut search = Search::new().engine(engine).memory(1 << 28);
    search.options.tuning.block_states = 512;
    search.options.tuning.symmetry_from = 0;
    search.options.tuning.block_symmetry_from = 0;
    search.options.tuning.dials_from = 0;
    search.options.tuning.small_frontier_limit = Some(0);
    search.options.tuning.long_from = 0;
    search
}

impl Search {
    pub(crate) fn block_states(mut self, states: usize) -> Self {
        self.options.tuning.block_states = states;
        self
    }

    pub(crate) fn small_frontier_limit(mut self, states: u64) -> Self {
        self.options.tuning.small_frontier_limit = Some(states);
        self
    }

    /// Puts the planes on disk, with a frontier cache of `bytes`. The sparse engine gets hardly
    /// more.
    pub(crate) fn frontier_cache(mut self, bytes: Option<u64>) -> Self {
        self.links.hooks.forced_frontier_cache = bytes;
        self
    }
}

fn variants() -> Vec<Search> {
    let mut searches = vec![
        Search::new(),
        small(Engine::Auto),
        small(Engine::Blocks).block_states(8),
        small(Engine::Dials),
    ];
    for engine in [Engine::Sparse, Engine::Dense] {
        searches.extend([small(engine).threads(3), small(engine).threads(1).symmetry(false)]);
    }
    // Treat every level as a small frontier, and then only some levels.
    for engine in [Engine::Sparse, Engine::Dense, Engine::Blocks] {
        searches.extend([u64::MAX, 12].map(|states| small(engine).small_frontier_limit(states)));
    }
    // Threads share the visited set, only some levels fit the lists, and some frontiers are small.
    let mut shared = small(Engine::Dense).threads(3).small_frontier_limit(3);
    shared.options.tuning.cached_words = 0;
    shared.options.tuning.most_listed = 500;
    searches.extend([shared.clone().symmetry(false), shared]);
    // The sparse engine on trial, where moves are one-way.
    let mut trial = small(Engine::Auto);
    trial.options.tuning.trial_from = 0;
    searches.push(trial);
    // Ranked cosets, with computed edges and with stored ones.
    let mut ranked = small(Engine::Blocks).block_states(24);
    ranked.options.tuning.ranked_from = 0;
    searches.extend([small(Engine::Blocks).computed_index(true), ranked]);
    let mut whole = small(Engine::Dense);
    whole.options.whole_distances = true;
    searches.push(whole);
    searches
        .extend(Kernel::available().into_iter().map(|kernel| small(Engine::Blocks).kernel(kernel)));
    searches
}

/// Summarises everything that a report shows of a table.
pub(super) fn digest(table: &Table<'_, Definition>) -> String {
    let hardest = table.hardest(7).unwrap();
    let solutions = hardest.iter().map(|state| table.solve(state).unwrap()).collect_vec();
    let long = LongSolutions::of(&table.inner);
    for (state, solution) in hardest.iter().zip(&solutions) {
        let on_ranks = long.as_ref().and_then(|long| long.solve(state, table.max_distance()));
        assert!(on_ranks.is_none() || on_ranks == *solution);
    }
    let sample = table.sample(2, 5).unwrap();
    format!("{:?} {} {hardest:?} {solutions:?} {sample:?}", table.counts(), table.is_complete())
}

/// Runs the search. Returns `None` if the engine that it names cannot take the puzzle.
fn run_if_able<'p>(search: &Search, puzzle: &'p Definition) -> Option<Table<'p, Definition>> {
    let engine = search.options.engine;
    let table = match search.plan(puzzle) {
        Err(Error::Unsuited { .. }) => return None,
        Err(Error::Shortage(_)) if matches!(engine, Engine::Dense | Engine::Dials) => return None,
        // Distinct pieces give the dials engine far more ranks than states.
        Ok(plan) if engine == Engine::Dials && plan.estimate().memory > 10 << 20 => return None,
        plan => plan.unwrap().table().unwrap(),
    };
    table.checkpoints().remove();
    Some(table)
}

/// Runs `check` on `count` puzzles. `check` returns the engines that took the puzzle. Each engine
/// must take a third of the puzzles, so that none can drop out of the test unseen.
fn check_engines<T: std::fmt::Debug>(
    count: u32,
    puzzles: impl Strategy<Value = T>,
    check: impl Fn(T) -> Vec<Engine>,
) {
    check_engines_with(count / 3, count, puzzles, check);
}

/// Like `check_engines`, with a separate minimum for the block engine, which takes no costs.
fn check_engines_with<T: std::fmt::Debug>(
    least_for_blocks: u32,
    count: u32,
    puzzles: impl Strategy<Value = T>,
    check: impl Fn(T) -> Vec<Engine>,
) {
    let runs = RefCell::new(BTreeMap::new());
    let counting = |puzzle| {
        for engine in check(puzzle).iter().map(Engine::to_string).unique() {
            *runs.borrow_mut().entry(engine).or_insert(0) += 1;
        }
        Ok(())
    };
    TestRunner::new(cases(count)).run(&puzzles, counting).unwrap();
    let runs = runs.into_inner();
    for (engine, least) in
        [("sparse", count / 3), ("dense", count / 3), ("blocks", least_for_blocks)]
    {
        assert!(runs.get(engine).copied().unwrap_or(0) >= least, "{runs:?}");
    }
}

pub(super) fn assert_has_distances(table: &Table<'_, Definition>, toy: &Toy, naive: &Distances) {
    assert_eq!(table.counts(), histogram(naive.values().copied()), "{}", toy.toml());
    for board in naive.keys().step_by(naive.len().div_ceil(40)) {
        let mut swapped = board.clone();
        swapped.swap(0, 1);
        for board in [board, &swapped] {
            let distance = table.distance(&toy.state(table.puzzle(), board)).unwrap();
            assert_eq!(distance, naive.get(board).copied());
            let state = toy.state(table.puzzle(), board);
            let solution = table.solve(&state).unwrap();
            let end = solution.map(|moves| replay(table.puzzle(), &state, &moves));
            assert_eq!(end.as_ref().map(|(cost, _)| *cost), distance);
            assert!(end.is_none_or(|(_, end)| table.puzzle().is_goal(&end)));
        }
    }
}

#[test]
fn every_engine_agrees_with_a_naive_search() {
    check_engines(250, Toy::solved(1..=6_000), check_every_engine);
}

#[test]
fn with_costs_and_patterns_every_engine_agrees_with_a_naive_search() {
    check_engines_with(10, 200, Toy::solved_among(Toy::varied(), 1..=3_000), check_every_engine);
}

fn check_every_engine((toy, naive): (Toy, Distances)) -> Vec<Engine> {
    let puzzle = toy.definition();
    let count = Search::new().plan(&puzzle).unwrap().estimate().states.clone().unwrap();
    assert!(count.high >= naive.len().into(), "{count:?}");
    assert!(count.obstructed || count.low <= naive.len().into(), "{count:?}");

    let mut engines = Vec::new();
    let mut digests = Vec::new();
    for search in variants() {
        let Some(table) = run_if_able(&search, &puzzle) else { continue };
        assert_has_distances(&table, &toy, &naive);
        digests.push(digest(&table));
        engines.push(search.options.engine);
    }
    assert!(digests.iter().all_equal(), "{}", toy.toml());
    for search in [Search::new(), small(Engine::Auto)] {
        assert_eq!(search.run(&toy).unwrap().counts(), histogram(naive.values().copied()));
    }
    engines
}

#[test]
fn saved_tables_list_what_a_naive_search_finds() {
    check_engines(80, Toy::solved(1..=1_000), check_saved_tables);
}

#[test]
fn with_costs_and_patterns_saved_tables_list_what_a_naive_search_finds() {
    check_engines_with(3, 60, Toy::solved_among(Toy::varied(), 1..=1_000), check_saved_tables);
}

fn check_saved_tables((toy, naive): (Toy, Distances)) -> Vec<Engine> {
    let puzzle = toy.definition();
    let expected = naive.iter().map(|(board, &distance)| (toy.state(&puzzle, board), distance));
    let expected = expected.sorted().collect_vec();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("toy.table");
    let mut engines = Vec::new();
    let mut orders = Vec::new();
    let ranked = small(Engine::Blocks).block_states(24).computed_index(true);
    for search in
        [Engine::Sparse, Engine::Dense, Engine::Blocks].map(small).into_iter().chain([ranked])
    {
        let engine = search.options.engine;
        let Some(table) = run_if_able(&search, &puzzle) else { continue };
        table.save(&path).unwrap();
        let saved = Table::open(&puzzle, &path).unwrap();
        assert_eq!(digest(&saved), digest(&table));
        assert_eq!(saved.states().map(Result::unwrap).sorted().collect_vec(), expected);
        orders
            .extend([&table, &saved].map(|table| table.states().map(Result::unwrap).collect_vec()));
        engines.push(engine);
    }
    assert!(orders.iter().all_equal(), "{}", toy.toml());
    engines
}

#[test]
fn disk_and_a_limit_on_distance_change_nothing() {
    check_engines(40, (Toy::solved(600..=6_000), 0..12_u32), check_disk_and_limit);
}

#[test]
fn with_costs_and_patterns_disk_and_a_limit_on_distance_change_nothing() {
    check_engines_with(
        0,
        30,
        (Toy::solved_among(Toy::varied(), 300..=2_000), 0..20_u32),
        check_disk_and_limit,
    );
}

fn check_disk_and_limit(((toy, naive), limit): ((Toy, Distances), u32)) -> Vec<Engine> {
    let puzzle = toy.definition();
    let counts = histogram(naive.values().copied());
    let reference = small(Engine::Sparse).max_distance(limit).run(&puzzle).unwrap();
    assert_eq!(reference.counts(), histogram(naive.values().copied().filter(|&own| own <= limit)));
    assert_eq!(reference.is_complete(), counts.len() <= limit as usize + 1);
    for (board, &distance) in naive.iter().step_by(20) {
        let expected =
            if distance <= limit { Distance::Exactly(distance) } else { Distance::Beyond(limit) };
        assert_eq!(reference.locate(&toy.state(&puzzle, board)).unwrap(), expected);
    }

    let folder = tempfile::tempdir().unwrap();
    let mut engines = vec![Engine::Sparse];
    for small_frontier_limit in [0, 20] {
        let search = small(Engine::Sparse).max_distance(limit).work_dir(folder.path());
        let table = search
            .small_frontier_limit(small_frontier_limit)
            .frontier_cache(Some(1 << 13))
            .run(&puzzle)
            .unwrap();
        assert_eq!(digest(&table), digest(&reference));
    }
    for engine in [Engine::Dense, Engine::Blocks] {
        // With so small a frontier cache, the dense engine's reads grow as the square of its
        // planes.
        let in_memory = small(engine).threads(1).plan(&puzzle);
        if !in_memory.is_ok_and(|plan| plan.estimate().memory <= 12 << 20) {
            continue;
        }
        let search =
            small(engine).max_distance(limit).work_dir(folder.path()).frontier_cache(Some(24));
        let Some(table) = run_if_able(&search, &puzzle) else { continue };
        assert_eq!(digest(&table), digest(&reference));
        engines.push(engine);
    }
    engines
}

#[test]
fn the_random_puzzles_mix_cases_with_inverses_duplicates_and_forbidden_states() {
    let mut runner = TestRunner::new(cases(250));
    let toys = (0..250).map(|_| Toy::solved(6..=6_000).new_tree(&mut runner).unwrap().current().0);
    let merging = toys.filter(|toy| toy.definition().description().contains("'~2")).collect_vec();
    let has_duplicates = |toy: &Toy| !toy.turns.iter().map(|turn| &turn.sources).all_unique();
    assert!(merging.len() >= 20, "{}", merging.len());
    assert!(merging.iter().any(has_duplicates));
    assert!(merging.iter().any(|toy| !toy.forbidden.is_empty()));
    assert!(merging.iter().any(|toy| toy.goals.len() > 1));
}

#[test]
fn the_random_puzzles_reach_many_blocks_and_every_width_of_lane() {
    let mut runner = TestRunner::new(cases(250));
    let mut widths = Vec::new();
    let mut with_many_blocks = 0;
    for _ in 0..250 {
        let (toy, _) = Toy::solved(1..=6_000).new_tree(&mut runner).unwrap().current();
        let reduction = Reduction::of(&toy.definition().rules).unwrap();
        let layout = CosetLayout::choose(
            StateBounds::of(&reduction, u64::MAX).relabellings(),
            &reduction,
            512,
        );
        let index =
            CosetIndex::new(&reduction, &layout, IndexSettings::for_processes(1), &|_| true)
                .unwrap();
        widths.push(index.group.lane_bits());
        with_many_blocks += usize::from(index.blocks() >= 64 && index.group.order() > 1);
    }
    assert!(with_many_blocks >= 10, "{with_many_blocks}");
    assert_eq!(widths.into_iter().sorted().dedup().collect_vec(), [8, 16, 32, 128]);
}

#[test]
fn long_solutions_are_found_on_ranks() {
    let towers = Definition::open("hanoi:10").unwrap();
    let table = Search::new().run(&towers).unwrap();
    let state = table.hardest(1).unwrap().remove(0);
    let on_ranks = LongSolutions::of(&table.inner).unwrap().solve(&state, 1_023);
    assert_eq!(on_ranks, table.solve(&state).unwrap());
}

#[test]
fn states_wider_than_128_bits_are_searched_whole() {
    let turn = |source: fn(usize) -> usize| {
        crate::testing::Turn::new((0..300).map(|cell| (source(cell), 0)))
    };
    let toy = Toy {
        sets: vec![(300, 1)],
        turns: vec![
            turn(|cell| (cell + 1) % 300),
            turn(|cell| if cell < 2 { 1 - cell } else { cell }),
        ],
        inverses: true,
        goals: vec![(0..300).map(|cell| (cell.min(3), 0)).collect()],
        forbidden: Vec::new(),
        barred: Vec::new(),
    };
    let search = Search::new().max_distance(12);
    assert_eq!(search.run(&toy.definition()).unwrap().counts(), search.run(&toy).unwrap().counts());
}
