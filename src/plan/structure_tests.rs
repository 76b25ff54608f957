//! Tests of symmetries between cosets, and of whole words of dials, on random puzzles built to have
//! them.

use std::cell::Cell;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::Work;
use super::engine_tests::{assert_has_distances, digest, small};
use super::resume_tests::interrupted;
use crate::engine::{CosetIndex, IndexSettings};
use crate::index::Layout;
use crate::storage::threads_as_processes;
use crate::support::random::Random;
use crate::testing::{Board, Distances, Toy, Turn, cases};
use crate::{Definition, Engine, Kernel, Method, Overrides, Search, Table};

/// Sets of distinct pieces, of which a turn may leave the first in place and only flip them.
const SHAPES: [(&[(usize, usize)], bool); 6] = [
    (&[(5, 2)], true),
    (&[(4, 2), (3, 1)], true),
    (&[(4, 2), (4, 1)], true),
    (&[(8, 2), (3, 1)], false),
    (&[(9, 2), (3, 1)], false),
    (&[(7, 2), (4, 1)], false),
];

/// A cycle of a few cells in each set, or in all but the first, as the image of each cell.
fn cycles(sets: &[(usize, usize)], moves_first: bool, random: &mut Random) -> Vec<usize> {
    let mut images = Vec::new();
    for (number, &(cells, _)) in sets.iter().enumerate() {
        let mut own = (images.len()..images.len() + cells).collect_vec();
        images.extend(&own);
        random.shuffle(&mut own);
        let length = if number > 0 || moves_first { 1 + random.below(cells.min(4)) } else { 1 };
        for cycle in own.chunks_exact(length).take(1 + random.below(3)) {
            cycle.iter().circular_tuple_windows().for_each(|(&from, &to)| images[from] = to);
        }
    }
    images
}

fn flipping_turn(toy: &Toy, moves_first: bool, random: &mut Random) -> Turn {
    let sources = cycles(&toy.sets, moves_first, random).into_iter().enumerate();
    let flip =
        |cell, random: &mut Random| usize::from(cell < toy.sets[0].0 && random.below(3) == 0);
    Turn::new(sources.map(|(cell, source)| (source, flip(cell, random))).collect_vec())
}

/// Makes a toy whose turns include all their conjugates by one permutation of the cells. A piece's
/// label is its cell in the goal, so the permutation renames the pieces too.
pub(super) fn symmetric(seed: u64) -> Toy {
    let mut random = Random::new(seed);
    let (sets, moves_first) = SHAPES[random.below(SHAPES.len())];
    let cells = sets.iter().map(|set| set.0).sum();
    let goal: Board = (0..cells).map(|cell| (cell, 0)).collect();
    let mut toy = Toy {
        sets: sets.to_vec(),
        turns: Vec::new(),
        inverses: random.below(4) > 0,
        goals: vec![goal],
        forbidden: Vec::new(),
        barred: Vec::new(),
    };
    let symmetry = cycles(sets, true, &mut random);
    for _ in 0..if moves_first { 2 } else { 4 } {
        let mut turn = flipping_turn(&toy, moves_first, &mut random);
        if sets.len() > 1 && random.below(6) == 0 {
            turn.when = Some((cells - 1, cells - 1 - random.below(3), false));
        }
        while toy.turns.iter().all(|own| (&own.sources, own.when) != (&turn.sources, turn.when)) {
            let earlier = turn.clone();
            for (cell, &(source, flip)) in earlier.sources.iter().enumerate() {
                turn.sources[symmetry[cell]] = (symmetry[source], flip);
            }
            turn.when =
                earlier.when.map(|(cell, label, holds)| (symmetry[cell], symmetry[label], holds));
            toy.turns.push(earlier);
        }
    }
    // Further goals and forbidden states, with their images or without.
    let mut board = toy.goals[0].clone();
    for _ in 0..5 {
        board = random.pick(&toy.successors(&board)).cloned().unwrap_or(board);
    }
    let image = |board: &Board| {
        let mut image = board.clone();
        for (cell, &(label, flip)) in board.iter().enumerate() {
            image[symmetry[cell]] = (symmetry[label], flip);
        }
        Some(image)
    };
    let class = std::iter::successors(Some(board), image).take(12).unique();
    let boards =
        class.take([12, 12, 1][random.below(3)]).filter(|own| *own != toy.goals[0]).collect_vec();
    match random.below(4) {
        0 => toy.goals.extend(boards),
        1 => toy.forbidden = boards,
        _ => {}
    }
    toy
}

/// Dials that turn, trade places and block each other.
pub(super) fn dials(seed: u64) -> Toy {
    let mut random = Random::new(seed);
    let sets =
        [vec![(4, 9)], vec![(6, 4)], vec![(12, 2)], vec![(3, 5), (4, 3)], vec![(2, 7), (6, 2)]];
    let sets = sets[random.below(sets.len())].clone();
    let radixes = sets.iter().flat_map(|&(cells, radix)| vec![radix; cells]).collect_vec();
    let mut turns = Vec::new();
    for _ in 0..3 + random.below(5) {
        let mut sources = (0..radixes.len()).map(|cell| (cell, 0)).collect_vec();
        for _ in 0..1 + random.below(2) {
            let [cell, other] = [(); 2].map(|()| random.below(radixes.len()));
            sources[cell].1 = random.below(radixes[cell]);
            if radixes[cell] == radixes[other] && random.below(2) == 0 {
                sources.swap(cell, other);
            }
        }
        let when =
            (random.below(3) == 0).then(|| (random.below(sets[0].0), 0, random.below(2) == 0));
        turns.push(Turn { when, ..Turn::new(sources) });
    }
    let board =
        |random: &mut Random| radixes.iter().map(|&radix| (0, random.below(radix))).collect_vec();
    let goals = (0..1 + random.below(2)).map(|_| board(&mut random)).collect_vec();
    let forbidden =
        (0..random.below(30)).map(|_| board(&mut random)).filter(|own| !goals.contains(own));
    let forbidden = forbidden.collect();
    Toy { sets, turns, inverses: random.below(4) > 0, goals, forbidden, barred: Vec::new() }
}

/// Asserts that the searches agree with the naive one, the first wherever its levels are kept.
fn assert_agree_everywhere(searches: &[Search], toy: &Toy, naive: &Distances) {
    let puzzle = toy.definition();
    let reference = Search::new().engine(Engine::Sparse).symmetry(false).run(&puzzle).unwrap();
    let expected = digest(&reference);
    for search in searches {
        let table = search.run(&puzzle).unwrap();
        assert_has_distances(&table, toy, naive);
        assert_eq!(digest(&table), expected, "{}", toy.toml());
    }

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("toy.table");
    let search = &searches[0];
    search.run(&puzzle).unwrap().save(&path).unwrap();
    let saved = Table::open(&puzzle, &path).unwrap();
    assert_eq!(digest(&saved), expected);
    assert!(saved.states().map(Result::unwrap).eq(reference.states().map(Result::unwrap)));

    threads_as_processes(2, |processes| {
        let search =
            search.clone().threads(1).work_dir(folder.path()).frontier_cache(Some(1 << 10));
        if processes.is_root() {
            assert_eq!(digest(&search.among(processes).run(&puzzle).unwrap()), expected);
        } else {
            search.among(processes).plan(&puzzle).unwrap().assist().unwrap();
        }
    });
    if reference.max_distance() > 4 {
        let work = interrupted(search, &puzzle);
        assert_eq!(digest(&Search::new().work_dir(work.path()).run(&puzzle).unwrap()), expected);
    }
}

/// The index that a search would build.
fn block_index(search: &Search, puzzle: &Definition) -> Option<CosetIndex> {
    let Work::Search(plan) = search.plan(puzzle).ok()?.inner.work else { return None };
    let Some(Layout::Blocks { layout, .. }) = &plan.engine.shared_layout else { return None };
    CosetIndex::new(
        plan.space.reduction.as_ref()?,
        layout,
        IndexSettings::for_processes(1),
        &|_| true,
    )
}

#[test]
fn symmetries_between_blocks_agree_with_a_naive_search_on_every_kernel() {
    let search = small(Engine::Blocks).block_states(256);
    let toys = any::<u64>().prop_map(symmetric).prop_filter("no symmetry is used", |toy| {
        toy.turns.len() < 26
            && block_index(&search, &toy.definition())
                .is_some_and(|index| index.conjugations().count() > 0)
    });
    let [with_fixed_blocks, with_free_blocks, with_thirds] = [(); 3].map(|()| Cell::new(0));
    let check = |(toy, naive): (Toy, Distances)| {
        let index = block_index(&search, &toy.definition()).unwrap();
        let order = index.conjugations().count() + 1;
        let sizes = index.orbit_sizes();
        with_fixed_blocks.update(|count| {
            count + usize::from(sizes.iter().any(|&size| usize::from(size) < order))
        });
        with_free_blocks.update(|count| count + usize::from(sizes.iter().any(|&size| size > 1)));
        with_thirds.update(|count| count + usize::from(order.is_multiple_of(3)));

        // The first search is also saved and shared, with listed and with ranked cosets in turn.
        let mut searches = vec![
            search.clone().computed_index(naive.len() % 3 == 0),
            search.clone().small_frontier_limit(40),
            search.clone().small_frontier_limit(40).computed_index(true),
            search.clone().block_states(128),
        ];
        searches
            .extend(Kernel::available().into_iter().map(|kernel| search.clone().kernel(kernel)));
        assert_agree_everywhere(&searches, &toy, &naive);
        Ok(())
    };
    TestRunner::new(cases(30)).run(&Toy::solved_among(toys, 700..=10_000), check).unwrap();
    let counts = [with_fixed_blocks, with_free_blocks, with_thirds].map(Cell::into_inner);
    assert!(counts[0] >= 20 && counts[1] >= 15 && counts[2] >= 2, "{counts:?}");
}

proptest! {
    #![proptest_config(cases(30))]

    #[test]
    fn whole_words_of_dials_agree_with_a_naive_search(
        (toy, naive) in Toy::solved_among(any::<u64>().prop_map(dials), 300..=11_000),
    ) {
        let search = small(Engine::Dials);
        let searches = [900, 1 << 16, 30, 1].map(|states| search.clone().block_states(states));
        assert_agree_everywhere(&[&searches[..], &[search.small_frontier_limit(40)]].concat(), &toy, &naive);
    }
}

#[test]
fn engines_and_symmetries_are_chosen_by_the_structure_of_the_moves() {
    let plan = |spec, overrides| {
        let puzzle = Definition::open_with(spec, overrides).unwrap();
        Search::new().memory(16 << 30).plan(&puzzle).unwrap().estimate().clone()
    };
    let none = Overrides::new;
    for (spec, overrides, method) in [
        ("lock:wheels=7", none().goal("1234567"), Method::Dials),
        ("lock:wheels=7", none().goal("1234567").cost("U1", 2), Method::Dense),
        ("hanoi:11,pegs=4", none(), Method::Dials),
        ("hanoi:14", none(), Method::Dense),
        ("lrx-binary:26", none(), Method::Dense),
    ] {
        assert_eq!(plan(spec, overrides).method, method, "{spec}");
    }
    assert!(plan("cube333-edges", none()).reason.contains("48 symmetries"));
    assert!(plan("cube333-corners", none()).reason.contains("16 symmetries"));
    assert!(!plan("pancake:12", none()).reason.contains("symmetries"));
}
