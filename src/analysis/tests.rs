//! The census, eccentricities and hardest instances, against brute force.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use proptest::prelude::*;

use super::{Case, Distances, Eccentricities, Hardest, Oracle, Selection, each_hardest, oracle};
use crate::definition::Definition;
use crate::search::Search;
use crate::support::random::Random;
use crate::testing::{Board, Toy, Turn, cases, from_text, histogram};

fn hardest(oracle: &dyn Oracle, classes: bool) -> Vec<Hardest> {
    let (mut rows, selection) =
        (Vec::new(), Selection { limit: usize::MAX, classes, count_solutions: !classes });
    let keep = |row| {
        rows.push(row);
        Ok(())
    };
    each_hardest(oracle, &oracle.distribution().unwrap(), selection, &Search::new(), keep).unwrap();
    rows
}

/// Checks all that an oracle says against the true distance of each solvable case.
fn check(oracle: &dyn Oracle, truth: &BTreeMap<Case, u32>) -> Result<(), TestCaseError> {
    let definition = oracle.definition();
    let counts = histogram(truth.values().copied());
    prop_assert_eq!(
        oracle.distribution().unwrap().counts,
        counts.iter().map(|&count| u128::from(count)).collect_vec()
    );
    let listed = oracle
        .all()
        .unwrap()
        .0
        .map(Result::unwrap)
        .filter_map(|(case, distance)| Some((case, distance?)));
    prop_assert_eq!(&listed.collect::<BTreeMap<_, _>>(), truth);

    let most = counts.len() as u32 - 1;
    let rows = hardest(oracle, false);
    let farthest = truth.iter().filter(|&(_, &distance)| distance == most).map(|(case, _)| case);
    prop_assert_eq!(
        rows.iter().map(|row| &row.case).sorted().collect_vec(),
        farthest.collect_vec()
    );
    prop_assert_eq!(
        hardest(oracle, true).iter().map(|row| row.class_size.unwrap()).sum::<usize>(),
        rows.len()
    );
    for row in rows.iter().take(3).filter(|_| most <= 7) {
        // All shortest solutions, in alphabetical order.
        let mut paths = vec![(Vec::new(), row.case.start.clone())];
        for left in (0..most).rev() {
            let steps = paths.iter().cartesian_product(definition.moves().collect_vec());
            let steps = steps.filter_map(|((moves, state), which)| {
                Some(([&moves[..], &[which]].concat(), definition.play(state, which)?))
            });
            paths = steps
                .filter(|(_, start)| {
                    truth.get(&Case { start: start.clone(), ..row.case.clone() }) == Some(&left)
                })
                .collect();
        }
        prop_assert_eq!(
            (&row.solution, row.solutions.clone()),
            (&paths[0].0, Some(paths.len().into()))
        );
    }
    let sample = oracle.sample(Distances::All, 30, 1).unwrap();
    prop_assert_eq!(sample.len(), counts.len());
    for (distance, cases) in sample {
        prop_assert!(!cases.is_empty() && cases.iter().all_unique());
        prop_assert!(cases.iter().all(
            |case| truth[case] == distance && oracle.distance(case).unwrap() == Some(distance)
        ));
    }
    Ok(())
}

fn state(toy: &Toy, definition: &Definition, board: &Board) -> crate::State {
    definition.notation.parse(&toy.text(board)).unwrap()
}

proptest! {
    #![proptest_config(cases(120))]

    #[test]
    fn eccentricities_agree_with_a_search_from_every_state(seed: u64, symmetry: bool) {
        let toy = Toy::random(seed);
        let naive = toy.distances_to(&toy.goals, 250).filter(|naive| naive.len() > 5);
        prop_assume!(naive.is_some());
        let (naive, definition) = (naive.unwrap(), Arc::new(toy.definition()));
        let mut apart = BTreeMap::new();
        for target in naive.keys() {
            let distances = toy.distances_to(std::slice::from_ref(target), usize::MAX).unwrap();
            apart.extend(distances.into_iter().map(|(start, distance)| ((state(&toy, &definition, &start), state(&toy, &definition, target)), distance)));
        }
        let eccentricities = apart.iter().map(|((start, _), &distance)| (start, distance)).into_grouping_map().max();
        let expected: BTreeMap<u32, u128> = eccentricities.values().counts().into_iter().map(|(&value, count)| (value, count as u128)).collect();

        let search = Search::new().symmetry(symmetry);
        let oracle = oracle(&definition, &search, None).unwrap();
        let found = Eccentricities::of(&definition, &search, oracle.distribution().unwrap().diameter, Duration::from_secs(600)).unwrap();
        prop_assert_eq!(&found.counts, &expected, "{}", toy.toml());
        prop_assert_eq!(found.disconnected, apart.len() < naive.len().pow(2));
        let Case { start, target } = found.farthest.unwrap();
        prop_assert_eq!(Some(&apart[&(start, target.unwrap())]), expected.keys().last());
        prop_assert_eq!(oracle.distribution().unwrap().diameter, found.diameter);

        check(&*oracle, &naive.iter().map(|(board, &distance)| (state(&toy, &definition, board).into(), distance)).collect())?;
    }

    #[test]
    fn pairs_agree_with_a_search_to_every_target(seed: u64) {
        let toy = Toy::random(seed);
        let boards = Toy { forbidden: Vec::new(), ..toy.clone() }.distances_to(&toy.goals, 80).filter(|boards| boards.len() > 5);
        prop_assume!(boards.is_some());
        let definition = Arc::new(from_text("toy.toml", &format!("pairs = true\n{}", toy.toml())).unwrap());
        let mut truth = BTreeMap::new();
        for target in boards.unwrap().into_keys().filter(|board| !toy.forbidden.contains(board)) {
            for (start, distance) in toy.distances_to(std::slice::from_ref(&target), usize::MAX).unwrap() {
                truth.insert(Case { start: state(&toy, &definition, &start), target: Some(state(&toy, &definition, &target)) }, distance);
            }
        }
        check(&*oracle(&definition, &Search::new(), None).unwrap(), &truth)?;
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

fn check_census(toy: &Toy, pieces: &[usize], fill: &[usize]) -> Result<(), TestCaseError> {
    let text = format!(
        "pieces = {:?}\nfill = {:?}\n{}",
        pieces.iter().join(" "),
        fill.iter().map(|cell| cell + 1).collect_vec(),
        toy.moves_toml()
    );
    let definition = Arc::new(from_text("well.toml", &text).unwrap());
    let open = arrangements(pieces)
        .into_iter()
        .filter(|board| fill.iter().map(|&cell| board[cell]).all_equal())
        .collect_vec();
    let truth = toy
        .distances_to(&open, usize::MAX)
        .unwrap()
        .into_iter()
        .map(|(board, distance)| (state(toy, &definition, &board).into(), distance));
    check(&*oracle(&definition, &Search::new(), None).unwrap(), &truth.collect())
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn the_census_agrees_with_brute_force(seed: u64) {
        let toy = Toy { forbidden: Vec::new(), ..Toy::random(seed) };
        let cells = toy.sets[0].0;
        prop_assume!(toy.sets == [(cells, 1)] && (6..=9).contains(&cells) && toy.is_unconditional());
        let mut random = Random::new(seed);
        let pieces = (0..cells).map(|cell| if cell < 3 { 0 } else { random.below(4) }).sorted().collect_vec();
        check_census(&toy, &pieces, &[0, cells - 1, 2][..2 + random.below(2)])?;
    }
}

/// More cells than one chunk of the census has, and a symmetry that merges chunks.
#[test]
fn the_census_agrees_with_brute_force_over_many_chunks() {
    let turn = |source: fn(usize) -> usize| Turn {
        sources: (0..20).map(|cell| (source(cell), 0)).collect(),
        when: None,
    };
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
    };
    let pieces = [vec![0; 15], vec![1; 5]].concat();
    check_census(&toy, &pieces, &[0, 3, 16, 19]).unwrap();
}
