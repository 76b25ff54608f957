//! Bidirectional search, against a naive search and against whole tables.

use itertools::Itertools;
use proptest::prelude::*;

use crate::analysis::tests::{Truth, shortest_solutions};
use crate::oracle::Chooser;
use crate::search::Context;
use crate::support::random::Random;
use crate::testing::{Board, Distances, Toy, cases, replay};
use crate::{AnswerKey, Case, Definition, Distance, Error, Move, Overrides, Pathfinder, Search};

/// Settings under which no whole search is ever made.
fn always_bidirectional() -> Search {
    let mut search = Search::new();
    search.options.tuning.unplanned_work = u64::MAX;
    search
}

fn toys() -> impl Strategy<Value = (Toy, Distances)> {
    Toy::solved_among(prop_oneof![Toy::any(), Toy::varied(), Toy::varied()], 4..=3_000)
}

/// Some boards that can be solved, and each again with two cells swapped.
fn some_boards(naive: &Distances, seed: u64) -> Vec<Board> {
    let all = naive.keys().collect_vec();
    let mut random = Random::new(seed);
    let mut boards = Vec::new();
    for _ in 0..5 {
        let mut board = (*random.pick(&all).unwrap()).clone();
        boards.push(board.clone());
        board.swap(0, 1);
        boards.push(board);
    }
    boards
}

fn all_solutions(pathfinder: &mut Pathfinder, case: &Case) -> Result<Vec<Vec<Move>>, Error> {
    let mut solutions = Vec::new();
    pathfinder.each_solution(case, |moves| {
        solutions.push(moves.to_vec());
        Ok(())
    })?;
    Ok(solutions)
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn a_bidirectional_search_finds_the_first_of_all_shortest_solutions((toy, naive) in toys(), seed: u64) {
        let definition = toy.definition();
        let truth: Truth = naive.iter().map(|(board, &distance)| (Case::new(toy.state(&definition, board)), distance)).collect();
        let key = AnswerKey::new(&definition, &Search::new()).unwrap();
        for search in [always_bidirectional(), Search::new()] {
            let mut pathfinder = Pathfinder::new(&definition, &search).unwrap();
            for board in some_boards(&naive, seed) {
                let case = Case::new(toy.state(&definition, &board));
                let expected = naive.get(&board).map_or(Distance::Unsolvable, |&own| Distance::Exactly(own));
                prop_assert_eq!(pathfinder.locate(&case).unwrap(), expected);
                let solution = pathfinder.solve(&case).unwrap();
                prop_assert_eq!(&solution, &key.solve(&case).unwrap());
                if solution.is_some_and(|moves| moves.len() <= 7) && !definition.costs.has_zero() {
                    prop_assert_eq!(all_solutions(&mut pathfinder, &case).unwrap(), shortest_solutions(&definition, &case, &truth));
                }
            }
        }
    }

    #[test]
    fn a_bidirectional_search_keeps_to_the_maximum_distance((toy, naive) in toys(), seed: u64, limit in 0..12_u32) {
        let definition = toy.definition();
        let mut pathfinder = Pathfinder::new(&definition, &always_bidirectional().max_distance(limit)).unwrap();
        for board in some_boards(&naive, seed) {
            let found = pathfinder.locate(&Case::new(toy.state(&definition, &board))).unwrap();
            match naive.get(&board) {
                Some(&distance) if distance <= limit => prop_assert_eq!(found, Distance::Exactly(distance)),
                Some(_) => prop_assert_eq!(found, Distance::Beyond(limit)),
                None => prop_assert!([Distance::Unsolvable, Distance::Beyond(limit)].contains(&found)),
            }
        }
    }

    #[test]
    fn pairs_and_ways_forwards_meet_too((toy, naive) in toys(), seed: u64) {
        let pairs = Definition::from_text("toy.toml", &format!("pairs = true\n{}", toy.toml())).unwrap();
        let forward = toy.definition().with(Overrides::new().forward()).unwrap();
        let mut between = Pathfinder::new(&pairs, &always_bidirectional()).unwrap();
        let mut from_goals = Pathfinder::new(&forward, &always_bidirectional()).unwrap();
        let key = AnswerKey::new(&forward, &Search::new().memory(1 << 26));
        prop_assume!(key.is_ok());
        let key = key.unwrap();
        for (start, target) in some_boards(&naive, seed).into_iter().step_by(2).tuple_windows() {
            let expected = toy.distances_to(std::slice::from_ref(&target), usize::MAX).unwrap().get(&start).copied();
            let case = Case::pair(toy.state(&pairs, &start), toy.state(&pairs, &target));
            let end = between.solve(&case).unwrap().map(|moves| replay(&pairs, &case.start, &moves));
            prop_assert_eq!(end, expected.zip(case.target));

            let case = Case::new(toy.state(&forward, &start));
            prop_assert_eq!(from_goals.solve(&case).unwrap(), key.solve(&case).unwrap());
        }
    }
}

/// With little memory, some bidirectional searches finish, some need the last pass, and some only
/// prove a bound. The stack is too tall for pattern databases, so IDA* does not take over.
#[test]
fn past_its_memory_a_bidirectional_search_proves_a_bound() {
    let flips = (2..=24).chain([45, 64, 65]).map(|size| format!("F{size}"));
    let plain = Overrides::new().moves(flips);
    for overrides in [plain.clone(), plain.cost("F3", 2).cost("F9", 3)] {
        let pancakes = Definition::open_with("pancake:65", overrides).unwrap();
        let mut roomy = Pathfinder::new(&pancakes, &Search::new()).unwrap();
        let tight = Search::new().threads(2).memory(16 << 20);
        let mut random = Random::new(1);
        let mut bounds = 0;
        let mut farthest = 0;
        for length in 1..=9 {
            let flips = (0..length).map(|_| format!("F{}", 2 + random.below(23))).join(" ");
            let case = pancakes.scrambled(&flips).unwrap();
            let mut chooser = Chooser::new(&pancakes, &Context::new(&tight), None).unwrap();
            let Distance::Exactly(distance) = roomy.locate(&case).unwrap() else {
                panic!("{flips}")
            };
            let found = chooser.find(std::slice::from_ref(&case)).unwrap();
            match found.locate(&case).unwrap() {
                Distance::Beyond(bound) => {
                    assert!((farthest..distance).contains(&bound), "{flips}");
                    assert!(chooser.shortage(&case, "it").is_some());
                    bounds += 1;
                }
                _ => {
                    assert_eq!(found.solve(&case).unwrap(), roomy.solve(&case).unwrap());
                    farthest = distance;
                }
            }
        }
        assert!(bounds > 0 && farthest >= 4, "{bounds} {farthest}");
    }
}

#[test]
fn free_moves_make_solutions_endless_only_in_a_circle() {
    let text = "goal = \"1 2 3\"\ninverses = false\n[moves]\n\
                A = { cycles = \"(1 2)\", when = \"1=2\", cost = 0 }\nB = \"(2 3)\"";
    let one_way = Definition::from_text("free.toml", text).unwrap();
    let case = Case::new(one_way.parse("2 3 1").unwrap());
    let mut pathfinder = Pathfinder::new(&one_way, &Search::new()).unwrap();
    let names = |moves: &Vec<Move>| moves.iter().map(|&own| one_way.move_name(own)).join(" ");
    assert_eq!(
        all_solutions(&mut pathfinder, &case).unwrap().iter().map(names).collect_vec(),
        ["B A"]
    );

    let circle = Definition::open_with("pancake:3", Overrides::new().cost("F2", 0)).unwrap();
    let case = Case::new(circle.parse("3 2 1").unwrap());
    let error = all_solutions(&mut Pathfinder::new(&circle, &Search::new()).unwrap(), &case);
    assert!(error.unwrap_err().to_string().contains("infinitely many"));
}
