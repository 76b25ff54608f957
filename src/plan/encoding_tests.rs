//! Tests of the analyses that keep two bits or one bit a state, and of the computed index.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::Duration;

use itertools::{Itertools, iproduct};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::engine_tests::small;
use super::structure_tests::{dials, symmetric};
use crate::index::Encoding;
use crate::storage::threads_as_processes;
use crate::testing::{Distances, Toy, cases, histogram};
use crate::{
    Analysis, Conflict, Definition, Engine, Error, KeepTable, Kernel, Overrides, Search, Selection,
};

const LEAN: [Encoding; 2] = [Encoding::TwoBits, Encoding::OneBit];

/// Settings for an analysis without a table, whose hardest instances are solved through balls.
fn lean(engine: Engine, encoding: Encoding) -> Search {
    let mut search = small(engine).keep_table(KeepTable::IfQuickest);
    search.options.tuning.encoding = Some(encoding);
    search.options.tuning.solving_time = Some(Duration::ZERO);
    search
}

/// Summarises everything that a report shows of an analysis.
fn digest(analysis: &Analysis<'_, Definition>, selection: Selection) -> String {
    let all = analysis.distribution();
    let hardest = analysis.hardest(selection).unwrap();
    format!("{:?} {} {:?} {hardest:?}", all.counts(), all.is_complete(), all.diameter())
}

fn counted() -> Selection {
    Selection::first(3).count_solutions(true)
}

fn has_one_bit(search: &Search, puzzle: &Definition) -> bool {
    search.plan(puzzle).unwrap().estimate().reason.contains("one bit")
}

/// Adds a coin that every turn flips, which makes the graph bipartite. If one turn is an `exception`,
/// the graph may only look so.
fn with_coin(mut toy: Toy, exception: Option<usize>) -> Toy {
    let coin = toy.goals[0].len();
    toy.sets.push((1, 2));
    let turns = toy.turns.len();
    for (number, turn) in toy.turns.iter_mut().enumerate() {
        turn.sources.push((coin, usize::from(exception.is_none_or(|own| own % turns != number))));
    }
    toy.goals.iter_mut().chain(&mut toy.forbidden).for_each(|board| board.push((0, 0)));
    toy
}

fn with_coins(toys: impl Strategy<Value = Toy>) -> impl Strategy<Value = Toy> {
    (toys, 0..24_usize).prop_map(|(toy, choice)| match choice {
        0..4 => toy,
        4..8 => with_coin(toy, Some(choice)),
        _ => with_coin(toy, None),
    })
}

/// Whether every move between two solvable states changes the parity of the distance.
fn is_bipartite(toy: &Toy, naive: &Distances) -> bool {
    naive.iter().all(|(board, distance)| {
        let nearby = toy.successors(board).into_iter().filter(|next| next != board);
        nearby.filter_map(|next| naive.get(&next)).all(|other| (distance + other) % 2 == 1)
    })
}

/// Compares some analyses with the naive search, and their hardest instances with those of a table.
fn assert_agree(searches: &[Search], toy: &Toy, naive: &Distances) {
    let puzzle = toy.definition();
    let reference = Search::new().engine(Engine::Sparse).analyze(&puzzle).unwrap();
    let counts = histogram(naive.values().copied()).into_iter().map(u128::from).collect_vec();
    let selections = [counted(), Selection::first(2).classes(true)];
    for (search, selection) in searches.iter().zip(selections.into_iter().cycle()) {
        let analysis = search.analyze(&puzzle).unwrap();
        assert!(analysis.table().is_none());
        assert_eq!(analysis.distribution().counts(), counts, "{}", toy.toml());
        assert_eq!(digest(&analysis, selection), digest(&reference, selection), "{}", toy.toml());
        analysis.checkpoints().remove();
    }
}

#[test]
fn every_encoding_and_index_agrees_with_a_naive_search() {
    let [one_bit, two_bits] = [(); 2].map(|()| Cell::new(0));
    let check = |(toy, naive): (Toy, Distances)| {
        let puzzle = toy.definition();
        if matches!(small(Engine::Blocks).plan(&puzzle), Err(Error::Unsuited { .. })) {
            return Ok(());
        }
        let is_one_bit = has_one_bit(&lean(Engine::Blocks, Encoding::OneBit), &puzzle);
        assert!(!is_one_bit || is_bipartite(&toy, &naive), "{}", toy.toml());
        (if is_one_bit { &one_bit } else { &two_bits }).update(|count| count + 1);

        let folder = tempfile::tempdir().unwrap();
        let [two, one] = LEAN.map(|encoding| lean(Engine::Blocks, encoding));
        let mut by_instances = one.clone().block_states(16);
        by_instances.options.tuning.solving_time = Some(Duration::from_secs(600));
        let on_disk = one.clone().block_states(32).work_dir(folder.path()).frontier_cache(Some(64));
        let searches =
            [one.clone().computed_index(true), by_instances, two.computed_index(true), on_disk];
        assert_agree(&searches, &toy, &naive);
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
        Ok(())
    };
    let toys = Toy::solved_among(with_coins(Toy::any()), 20..=3_000);
    TestRunner::new(cases(60)).run(&toys, check).unwrap();
    assert!(one_bit.get() >= 15 && two_bits.get() >= 10, "{one_bit:?} {two_bits:?}");
}

#[test]
fn with_symmetries_every_encoding_agrees_with_a_naive_search_on_every_kernel() {
    let with_both = Cell::new(0);
    let check = |(toy, naive): (Toy, Distances)| {
        let search = lean(Engine::Blocks, Encoding::OneBit).block_states(256);
        let Ok(plan) = search.plan(Arc::new(toy.definition())) else { return Ok(()) };
        let reason = &plan.estimate().reason;
        with_both.update(|count| {
            count + usize::from(reason.contains("symm") && reason.contains("one bit"))
        });
        let kernels = Kernel::available().into_iter().zip([true, false].into_iter().cycle());
        let searches = kernels
            .map(|(kernel, computed)| search.clone().kernel(kernel).computed_index(computed));
        assert_agree(&searches.collect_vec(), &toy, &naive);
        Ok(())
    };
    let toys =
        any::<u64>().prop_map(symmetric).prop_filter("too many turns", |toy| toy.turns.len() < 26);
    TestRunner::new(cases(12))
        .run(&Toy::solved_among(with_coins(toys), 700..=10_000), check)
        .unwrap();
    assert!(with_both.get() >= 3, "{with_both:?}");
}

proptest! {
    #![proptest_config(cases(12))]

    #[test]
    fn dials_at_two_bits_agree_with_a_naive_search(
        (toy, naive) in Toy::solved_among(any::<u64>().prop_map(dials), 300..=11_000),
    ) {
        let search = lean(Engine::Dials, Encoding::OneBit);
        assert_agree(&[900, 30].map(|states| search.clone().block_states(states)), &toy, &naive);
    }
}

#[test]
fn one_bit_is_taken_only_where_every_move_changes_the_parity() {
    let none = Overrides::new;
    for (spec, overrides, is_bipartite) in [
        ("sliding:3x3", none(), true),
        ("star-transpositions:7", none(), true),
        ("cube222", none().metric(crate::Metric::Quarter), true),
        ("lx:6", none(), true),
        ("lights-out:3x3", none(), true),
        ("cube222", none(), false),
        ("lx:7", none(), false),
        ("pancake:6", none().moves(["F2", "F3", "F6"]), true),
        ("pancake:6", none().moves(["F2", "F3", "F6", "F4"]), false),
        ("star-transpositions:4", none().goal("1234").goal("2314"), true),
        ("star-transpositions:4", none().goal("1234").goal("2134"), false),
    ] {
        let puzzle = Definition::open_with(spec, overrides).unwrap();
        assert_eq!(
            has_one_bit(&lean(Engine::Blocks, Encoding::OneBit), &puzzle),
            is_bipartite,
            "{spec}"
        );
    }
}

#[test]
fn a_maximum_distance_changes_nothing() {
    let forbidding = Overrides::new().forbid("213456");
    let puzzles = [("star-transpositions:6", Overrides::new()), ("lx:6", forbidding)];
    for ((spec, overrides), encoding) in iproduct!(puzzles, LEAN) {
        let puzzle = Definition::open_with(spec, overrides).unwrap();
        let greatest = Search::new().run(&puzzle).unwrap().max_distance();
        for limit in [0, 3, greatest - 1, greatest, greatest + 1] {
            let [own, expected] = [lean(Engine::Blocks, encoding), Search::new()].map(|search| {
                digest(&search.max_distance(limit).analyze(&puzzle).unwrap(), counted())
            });
            assert_eq!(own, expected, "{spec} to {limit}");
        }
    }
}

#[test]
fn processes_find_what_one_does() {
    let puzzles = [
        ("sliding:2x4", Engine::Blocks),
        ("lx:7", Engine::Blocks),
        ("hanoi:6,pegs=4", Engine::Dials),
    ];
    let jobs = [(2, None, false), (3, Some(16), true)];
    for ((spec, engine), (count, frontier_cache, computed)) in iproduct!(puzzles, jobs) {
        let puzzle = Definition::open(spec).unwrap();
        let expected = digest(&Search::new().analyze(&puzzle).unwrap(), counted());
        let folder = tempfile::tempdir().unwrap();
        threads_as_processes(count, |processes| {
            let search = lean(engine, Encoding::OneBit).block_states(24).computed_index(computed);
            let search = search.threads(2).work_dir(folder.path()).frontier_cache(frontier_cache);
            let plan = search.among(processes.clone()).plan(&puzzle).unwrap();
            if !processes.is_root() {
                return plan.assist().unwrap();
            }
            let analysis = plan.analyze().unwrap();
            assert_eq!(digest(&analysis, counted()), expected, "{spec} on {count} processes");
            analysis.checkpoints().remove();
        });
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

/// Fails every few writes of a run. The run resumes with its planes moved from memory to disk or back,
/// and with settings that would choose another encoding.
#[test]
fn a_run_resumes_after_a_failure_in_any_encoding() {
    let jobs = [("lx:6", Engine::Blocks), ("lock:wheels=3", Engine::Dials)];
    for ((spec, engine), encoding, frontier_cache) in iproduct!(jobs, LEAN, [None, Some(8)]) {
        let goal = if engine == Engine::Dials { "123" } else { "123456" };
        let puzzle = Definition::open_with(spec, Overrides::new().goal(goal)).unwrap();
        let expected = digest(&Search::new().analyze(&puzzle).unwrap(), counted());
        let mut resumed = 0;
        for writes in (0..).step_by(7) {
            let folder = tempfile::tempdir().unwrap();
            let search = lean(engine, encoding).block_states(128).work_dir(folder.path());
            let failing = search.write_budget(Arc::new(AtomicI64::new(writes)));
            match failing.frontier_cache(frontier_cache).threads(1).analyze(&puzzle) {
                Ok(_) => break,
                Err(error) => assert!(matches!(error, Error::Io { .. }), "{error}"),
            }
            let (search, first_level) = Search::new().work_dir(folder.path()).noting_first_level();
            let is_refused = matches!(
                search.clone().keep_table(KeepTable::Always).plan(&puzzle),
                Err(Error::WorkDir { conflict: Conflict::NoDistances, .. })
            );
            let analysis =
                search.frontier_cache(frontier_cache.xor(Some(8))).analyze(&puzzle).unwrap();
            assert_eq!(digest(&analysis, counted()), expected, "{spec} after {writes} writes");
            assert_eq!(is_refused, analysis.table().is_none());
            resumed += usize::from(is_refused && first_level.load(Relaxed) > 0);
        }
        assert!(resumed > 2, "{spec} {encoding:?}: only {resumed} runs resumed");
    }
}

#[test]
fn the_planner_takes_the_first_encoding_that_fits() {
    let plan = |spec, gibibytes: f64, search: Search| {
        let puzzle = Definition::open(spec).unwrap();
        let search = search.threads(2).memory((gibibytes * f64::from(1 << 30)) as u64);
        search.plan(&puzzle).map(|plan| plan.estimate().clone())
    };
    for (spec, gibibytes, bits) in [
        ("sliding:2x7", 16.0, ""),
        ("sliding:2x7", 12.0, "two bits"),
        ("sliding:2x7", 6.0, "one bit"),
        ("lx:13", 2.0, "two bits"),
        ("pancake:14", 22.0, "two bits"),
        ("hanoi:17,pegs=4", 5.0, "two bits"),
        ("block-transpositions:14", 12.0, "computed index; two bits"),
        ("sliding:4x4", 1024.0, "one bit"),
        ("pancake:16", 6.0 * 1024.0, "two bits"),
    ] {
        let estimate =
            plan(spec, gibibytes, Search::new().keep_table(KeepTable::IfQuickest)).unwrap();
        assert!(estimate.reason.contains(bits), "{spec}: {}", estimate.reason);
        assert_eq!(estimate.keeps_table, bits.is_empty(), "{spec}");
    }
    assert!(!plan("lx:13", 2.0, Search::new()).unwrap().keeps_table);
    assert!(matches!(
        plan("lx:13", 2.0, Search::new().keep_table(KeepTable::Always)),
        Err(Error::Shortage(_))
    ));
}

#[test]
fn what_needs_a_table_gets_one_or_is_refused() {
    let puzzle = Definition::open("pancake:6").unwrap();
    let search = lean(Engine::Blocks, Encoding::TwoBits);
    let case = puzzle.scrambled("F3 F5").unwrap();
    let table = search.plan(&puzzle).unwrap().table().unwrap();
    assert_eq!(table.distance(&case.start).unwrap(), Some(2));
    let analysis = search.analyze(&puzzle).unwrap();
    assert!(analysis.distance(&case).is_err() && analysis.solve(&case).is_err());
    assert!(analysis.diameter(Duration::from_secs(1)).is_err());
}
