//! The census, eccentricities and hardest instances, against brute force.

use std::collections::BTreeMap;
use std::time::Duration;

use itertools::Itertools;
use num_bigint::BigUint;
use proptest::prelude::*;

use super::{Distances, Selection, source_of_cases};
use crate::oracle::Case;
use crate::search::Context;
use crate::support::random::Random;
use crate::testing::{self, Board, Toy, Turn, cases, fits, histogram, replay};
use crate::{Analysis, Definition, Hardest, Move, Overrides, Puzzle, Search, State};

/// The true distance of each solvable case.
pub(super) type Truth = BTreeMap<Case, u32>;

/// Checks all that an analysis says, and all that a judge is given.
fn check(definition: &Definition, truth: &Truth) {
    check_with(&Search::new(), definition, truth);
}

fn check_with(search: &Search, definition: &Definition, truth: &Truth) {
    let analysis = search.analyze(definition).unwrap();
    let counts = histogram(truth.values().copied());
    assert_eq!(
        analysis.distribution().counts(),
        counts.iter().map(|&count| u128::from(count)).collect_vec()
    );
    check_hardest(&analysis, truth);
    let plan = Search::new().plan(definition).unwrap();
    let count = plan.estimate().pairs.as_ref().or(plan.estimate().states.as_ref()).unwrap();
    assert!(count.high >= truth.len().into(), "{count}");
    let counts_all = definition.only.is_empty();
    assert!(!count.is_exact() || !counts_all || count.high == truth.len().into(), "{count}");

    let source = source_of_cases(definition, &Context::new(search), None).unwrap();
    let all = source.all().unwrap().stream.map(Result::unwrap);
    assert_eq!(
        &all.filter_map(|known| Some((known.case, known.distance?))).collect::<Truth>(),
        truth
    );
    let sample = source.sample(Distances::All.within(None), 30, 1).unwrap();
    assert_eq!(sample.len(), counts.iter().filter(|&&count| count > 0).count());
    for level in sample {
        assert!(!level.cases.is_empty() && level.cases.iter().all_unique());
        for case in &level.cases {
            assert_eq!(truth[case], level.distance);
            assert_eq!(analysis.distance(case).unwrap(), Some(level.distance));
        }
    }
}

fn check_hardest(analysis: &Analysis<'_, Definition>, truth: &Truth) {
    let all = Selection::first(usize::MAX);
    let greatest = analysis.distribution().max_distance();
    let rows = analysis.hardest(all.count_solutions(true)).unwrap();
    let farthest = truth.keys().filter(|&case| truth[case] == greatest);
    assert_eq!(rows.iter().map(|row| &row.case).sorted().collect_vec(), farthest.collect_vec());

    let classes = analysis.hardest(all.classes(true).count_solutions(true)).unwrap();
    let solutions = |rows: &[Hardest<State, Move>]| -> BigUint {
        let count = |row: &Hardest<_, _>| {
            row.solution_count.as_ref().unwrap().parse::<BigUint>().unwrap_or_default()
        };
        rows.iter().map(|row| count(row) * row.class_size.unwrap_or(1)).sum()
    };
    assert_eq!(solutions(&classes), solutions(&rows));
    assert_eq!(classes.iter().map(|row| row.class_size.unwrap()).sum::<usize>(), rows.len());
    for row in rows.iter().take(3) {
        let (cost, end) = replay(analysis.puzzle(), &row.case.start, &row.solution);
        assert!(
            cost == greatest
                && row.case.is_solved_by(&end, |state| analysis.puzzle().is_goal(state))
        );
    }
    if rows[0].solution.len() <= 7
        && !analysis.puzzle().costs.has_zero()
        && analysis.puzzle().only.is_empty()
    {
        for row in rows.iter().take(3) {
            let solutions = shortest_solutions(analysis.puzzle(), &row.case, truth);
            assert_eq!(row.solution, solutions[0]);
            assert_eq!(row.solution_count, Some(solutions.len().to_string()));
        }
    }
}

/// Lists the shortest solutions of a case in alphabetical order.
pub(super) fn shortest_solutions(
    definition: &Definition,
    case: &Case,
    truth: &Truth,
) -> Vec<Vec<Move>> {
    if truth[case] == 0 {
        return vec![Vec::new()];
    }
    let mut solutions = Vec::new();
    for (played, next) in definition.successors(&case.start) {
        let moved = case.moved_to(next);
        let cost = definition.cost(&case.start, &played);
        if truth.get(&moved).is_some_and(|left| left + cost == truth[case]) {
            let rests = shortest_solutions(definition, &moved, truth);
            solutions.extend(rests.into_iter().map(|rest| [vec![played], rest].concat()));
        }
    }
    solutions
}

/// The distance of each pair of these boards that has one.
fn naive_pairs<S: Ord>(
    toy: &Toy,
    targets: impl Iterator<Item = Board>,
    state: impl Fn(&Board) -> S,
) -> BTreeMap<Case<S>, u32> {
    let mut pairs = BTreeMap::new();
    for target in targets {
        for (start, distance) in
            toy.distances_to(std::slice::from_ref(&target), usize::MAX).unwrap()
        {
            pairs.insert(Case::pair(state(&start), state(&target)), distance);
        }
    }
    pairs
}

fn check_diameter<P: Puzzle>(
    puzzle: &P,
    search: &Search,
    states: usize,
    pairs: &BTreeMap<Case<P::State>, u32>,
) {
    let by_start = pairs.iter().map(|(case, &distance)| (&case.start, distance));
    let mut expected = BTreeMap::new();
    for eccentricity in by_start.into_grouping_map().max().into_values() {
        *expected.entry(eccentricity).or_insert(0) += 1;
    }
    let analysis = search.analyze(puzzle).unwrap();
    let first_bounds = analysis.distribution().diameter();
    let found = analysis.diameter(Duration::from_secs(600)).unwrap();
    assert_eq!(found.eccentricities, expected);
    assert_eq!(found.disconnected, pairs.len() < states.pow(2));
    assert_eq!(Some(&pairs[&found.farthest.unwrap()]), expected.keys().last());
    assert_eq!(first_bounds, found.diameter);
}

fn check_goals(toy: &Toy, naive: &testing::Distances, search: &Search) {
    let definition = toy.definition();
    let state = |board: &Board| toy.state(&definition, board);
    check_diameter(
        &definition,
        search,
        naive.len(),
        &naive_pairs(toy, naive.keys().cloned(), state),
    );
    check_diameter(
        toy,
        search,
        naive.len(),
        &naive_pairs(toy, naive.keys().cloned(), Board::clone),
    );
    check(
        &definition,
        &naive.iter().map(|(board, &distance)| (Case::new(state(board)), distance)).collect(),
    );
}

fn check_pairs(toy: &Toy, boards: impl Iterator<Item = Board>) {
    let definition =
        Definition::from_text("toy.toml", &format!("pairs = true\n{}", toy.toml())).unwrap();
    let targets = boards.filter(|board| toy.allows(board));
    check(&definition, &naive_pairs(toy, targets, |board| toy.state(&definition, board)));
}

proptest! {
    #![proptest_config(cases(120))]

    #[test]
    fn diameters_agree_with_a_search_from_every_state(
        (toy, naive) in Toy::solved_among(prop_oneof![Toy::any(), Toy::varied()], 6..=250),
        symmetry: bool,
    ) {
        check_goals(&toy, &naive, &Search::new().symmetry(symmetry));
    }

    #[test]
    fn only_the_states_that_fit_are_counted_listed_and_drawn(
        (toy, naive) in Toy::solved_among(prop_oneof![Toy::any(), Toy::varied()], 6..=2_000),
        seed: u64,
    ) {
        let mut random = Random::new(seed);
        let patterns = (0..1 + random.below(2)).map(|_| toy.pattern_near_goal(1 + random.below(5), &mut random)).collect_vec();
        let only = patterns.iter().fold(Overrides::new(), |only, pattern| only.only(toy.pattern_text(pattern)));
        let definition = toy.definition().with(only).unwrap();
        let fitting = naive.iter().filter(|(board, _)| patterns.iter().any(|pattern| fits(pattern, board)));
        let truth = fitting.map(|(board, &distance)| (Case::new(toy.state(&definition, board)), distance)).collect();
        for most_fitting in [1, usize::MAX] {
            let mut search = Search::new();
            search.options.tuning.most_fitting = most_fitting;
            check_with(&search, &definition, &truth);
        }
    }

    /// A state of the pattern database is as far as the nearest of the states that look like it.
    #[test]
    fn a_goal_with_open_cells_makes_other_pieces_look_alike(toy in Toy::varied(), seed: u64) {
        let toy = Toy { forbidden: Vec::new(), barred: Vec::new(), goals: toy.goals[..1].to_vec(), ..toy };
        prop_assume!(toy.inverses && toy.sets.len() == 1);
        let mut random = Random::new(seed);
        let is_hidden = (0..40).map(|_| random.below(2) == 0).collect_vec();
        let is_ruled = |label: usize| toy.turns.iter().any(|turn| turn.when.is_some_and(|(_, own, _)| own == label));
        let seen = |board: &Board| -> testing::Pattern {
            board.iter().map(|&piece| (!is_hidden[piece.0] || is_ruled(piece.0)).then_some(piece)).collect()
        };
        let goal = seen(&toy.goals[0]);
        let reachable = toy.distances_to(&toy.goals, 2_000).filter(|_| goal.contains(&None));
        prop_assume!(reachable.is_some());
        let solved = reachable.unwrap().into_keys().filter(|board| seen(board) == goal).collect_vec();
        let naive = toy.distances_to(&solved, usize::MAX).unwrap();

        let definition = toy.definition().with(Overrides::new().goal(toy.pattern_text(&goal))).unwrap();
        let table = Search::new().run(&definition).unwrap();
        let different = naive.iter().map(|(board, &distance)| (seen(board), distance)).unique();
        prop_assert_eq!(table.counts(), histogram(different.map(|(_, distance)| distance)));
        for (board, &distance) in naive.iter().step_by(17) {
            prop_assert_eq!(table.distance(&definition.parse(&toy.text(board)).unwrap()).unwrap(), Some(distance));
        }
    }

    #[test]
    fn pairs_agree_with_a_search_to_every_target((toy, _) in Toy::solved_among(prop_oneof![Toy::any(), Toy::varied()], 6..=80)) {
        let boards = Toy { forbidden: Vec::new(), barred: Vec::new(), ..toy.clone() }.distances_to(&toy.goals, 80);
        prop_assume!(boards.is_some());
        check_pairs(&toy, boards.unwrap().into_keys());
    }
}

/// Every arrangement of the pieces.
fn arrangements(pieces: &[usize]) -> Vec<Board> {
    pieces.iter().fold(vec![Board::new()], |boards, &colour| {
        let insertions = boards.iter().flat_map(|board| {
            (0..=board.len()).map(move |at| [&board[..at], &[(colour, 0)], &board[at..]].concat())
        });
        insertions.sorted().dedup().collect()
    })
}

fn check_census(toy: &Toy, pieces: &[usize], fill: &[usize]) {
    let text = format!(
        "pieces = {:?}\nfill = {:?}\n{}",
        pieces.iter().join(" "),
        fill.iter().map(|cell| cell + 1).collect_vec(),
        toy.moves_toml()
    );
    let definition = Definition::from_text("well.toml", &text).unwrap();
    let open = arrangements(pieces)
        .into_iter()
        .filter(|board| fill.iter().map(|&cell| board[cell]).all_equal())
        .collect_vec();
    let truth = toy
        .distances_to(&open, usize::MAX)
        .unwrap()
        .into_iter()
        .map(|(board, distance)| (Case::new(toy.state(&definition, &board)), distance));
    check(&definition, &truth.collect());
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn the_census_agrees_with_brute_force(
        toy in prop_oneof![Toy::any(), Toy::varied()],
        colours in prop::collection::vec(0..4_usize, 9),
        filled in 2..=3_usize,
    ) {
        let cells = toy.sets[0].0;
        prop_assume!(toy.sets == [(cells, 1)] && toy.is_unconditional());
        prop_assume!((6..=9).contains(&cells));
        let pieces = [0, 0, 0].into_iter().chain(colours).take(cells).sorted().collect_vec();
        let turns = toy.turns.iter().map(|turn| Turn { cost: turn.cost.min(5), ..turn.clone() }).collect();
        check_census(&Toy { turns, forbidden: Vec::new(), barred: Vec::new(), ..toy }, &pieces, &[0, cells - 1, 2][..filled]);
    }
}

/// The puzzle has more cells than one chunk of the census, and a symmetry that merges chunks.
#[test]
fn the_census_agrees_with_brute_force_over_many_chunks() {
    let turn = |source: fn(usize) -> usize| Turn::new((0..20).map(|cell| (source(cell), 0)));
    let turns = vec![
        turn(|cell| (cell + 1) % 20),
        turn(|cell| if (8..12).contains(&cell) { 19 - cell } else { cell }),
    ];
    let toy = Toy {
        sets: vec![(20, 1)],
        turns,
        inverses: true,
        goals: Vec::new(),
        forbidden: Vec::new(),
        barred: Vec::new(),
    };
    let pieces = [vec![0; 15], vec![1; 5]].concat();
    check_census(&toy, &pieces, &[0, 3, 16, 19]);
}
