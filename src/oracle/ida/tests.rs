//! IDA* on its own, against a naive search and against whole tables.

use std::sync::Arc;

use itertools::Itertools;
use proptest::prelude::*;

use super::{IdaSolver, Progress};
use crate::graph::CompiledPuzzle;
use crate::heuristic::Guides;
use crate::index::SearchSpace;
use crate::oracle::answer::{Finding, InstanceOracle};
use crate::oracle::{Oracle, Solutions};
use crate::search::Context;
use crate::support::random::Random;
use crate::testing::{Distances, Toy, cases};
use crate::{AnswerKey, Case, Definition, Move, Overrides, Pathfinder, Search};

/// IDA* takes time exponential in the distance where forbidden states defeat its databases.
const MOST_WORK: u64 = 1 << 18;

fn toys() -> impl Strategy<Value = (Toy, Distances)> {
    Toy::solved_among(prop_oneof![Toy::any(), Toy::varied(), Toy::varied()], 12..=6_000)
}

/// Settings under which even a toy gets several stages of databases.
fn small_databases() -> Search {
    let mut search = Search::new();
    search.options.tuning.first_database = 1;
    search
}

/// Solves a case by IDA* alone. Returns `None` if that takes too long.
fn deepened(definition: &Definition, case: &Case, search: &Search) -> Option<InstanceOracle> {
    let context = Context::new(search);
    let puzzle = CompiledPuzzle::from(definition.clone());
    let space = SearchSpace::new(puzzle.clone(), &context.budget).unwrap();
    let guides = Arc::new(Guides::open(definition, &context).unwrap());
    let mut solver = IdaSolver::new(&space, &case.start, &[], &guides, &context).unwrap()?;
    let mut search = solver.search(&case.start)?;
    let finding = loop {
        match search.step(&mut solver, |_| MOST_WORK, &context).unwrap() {
            Progress::Searching => {}
            Progress::Solved(solutions) => break Finding::Deepened(solutions),
            Progress::Unsolvable => break Finding::Unsolvable,
            _ => return None,
        }
    };
    Some(InstanceOracle { case: case.clone(), finding, puzzle, context })
}

fn all_solutions(oracle: &InstanceOracle, distance: u32) -> Vec<Vec<Move>> {
    let mut all = Vec::new();
    let solutions = Solutions { oracle, case: &oracle.case, distance, context: &oracle.context };
    solutions.each(&mut |moves| Ok(()).map(|()| all.push(moves.to_vec()))).unwrap();
    all
}

/// Compares IDA* with the table on some solvable boards, and on each with two cells swapped. Returns
/// the number of boards that IDA* has finished.
fn compare(
    toy: &Toy,
    naive: &Distances,
    definition: &Definition,
    search: &Search,
    seed: u64,
) -> usize {
    let key = AnswerKey::new(definition, &Search::new()).unwrap();
    let (boards, mut random) = (naive.keys().collect_vec(), Random::new(seed));
    let mut finished = 0;
    for swaps in [false, false, false, true] {
        let mut board = (*random.pick(&boards).unwrap()).clone();
        board.swap(0, swaps.into());
        let case = Case::new(toy.state(definition, &board));
        let Some(oracle) =
            toy.allows(&board).then(|| deepened(definition, &case, search)).flatten()
        else {
            continue;
        };
        finished += 1;
        let distance = oracle.distance(&case).unwrap();
        assert_eq!(distance, key.distance(&case).unwrap(), "{board:?}");
        assert!(definition.is_forward() || distance == naive.get(&board).copied());
        assert_eq!(oracle.solve(&case).unwrap(), key.solve(&case).unwrap(), "{board:?}");
        if let Some(distance) = distance.filter(|&own| own <= 5 && !definition.costs.has_zero()) {
            let mut expected = Vec::new();
            let mut pathfinder = Pathfinder::new(definition, &Search::new()).unwrap();
            pathfinder
                .each_solution(&case, |moves| Ok(()).map(|()| expected.push(moves.to_vec())))
                .unwrap();
            assert_eq!(all_solutions(&oracle, distance), expected);
        }
    }
    finished
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn ida_gives_the_distance_and_the_solution_of_the_table((toy, naive) in toys(), seed: u64) {
        let finished = compare(&toy, &naive, &toy.definition(), &small_databases(), seed);
        prop_assume!(finished > 0);
    }

    #[test]
    fn ida_finds_ways_forwards_too((toy, naive) in toys(), seed: u64) {
        let forward = toy.definition().with(Overrides::new().forward()).unwrap();
        prop_assume!(AnswerKey::new(&forward, &Search::new().memory(1 << 26)).is_ok());
        prop_assume!(compare(&toy, &naive, &forward, &small_databases(), seed) > 0);
    }

    /// The guides hide random cells of the goals. Some of them are refused, since their costs or goals
    /// differ from the puzzle's.
    #[test]
    fn a_guide_that_is_accepted_changes_no_answer((toy, naive) in toys(), seed: u64) {
        let (folder, mut random) = (tempfile::tempdir().unwrap(), Random::new(seed));
        let mut search = small_databases();
        for number in 0..1 + random.below(2) {
            let mut other = toy.clone();
            other.turns[0].cost += u8::from(random.below(4) == 0);
            let shown = toy.goals[0].iter().map(|_| random.below(2) == 0).collect_vec();
            let goals = toy.goals.iter().map(|goal| {
                toy.pattern_text(&goal.iter().zip(&shown).map(|(&own, shown)| shown.then_some(own)).collect())
            });
            let masked = other.definition().with(goals.fold(Overrides::new(), Overrides::goal));
            let path = folder.path().join(number.to_string());
            let saved = masked.and_then(|masked| Search::new().memory(1 << 26).plan(&masked)?.save(&path).map(drop));
            prop_assume!(saved.is_ok());
            search = search.guide(path);
        }
        prop_assume!(Guides::open(&toy.definition(), &Context::new(&search)).is_ok());
        prop_assume!(compare(&toy, &naive, &toy.definition(), &search, seed) > 0);
    }
}

/// Toys are too small to have databases of many rows, sums of many databases, or large symmetry groups.
#[test]
fn ida_agrees_with_the_tables_of_the_catalog() {
    let plain = Overrides::new;
    for (name, overrides) in [
        ("sliding:3x3", plain()),
        ("sliding:2x5", plain().cost("U", 3)),
        ("pancake:9", plain()),
        ("burnt-pancake:6", plain()),
        ("topspin:9,k=4", plain()),
        ("cube222", plain()),
        ("cube333:cross", plain()),
        ("pyraminx", plain()),
        ("lx:8", plain()),
    ] {
        let definition = Definition::open_with(name, overrides).unwrap();
        let table = Search::new().run(&definition).unwrap();
        let mut finished = 0;
        for state in table.sample(1, 1).unwrap().into_iter().flatten().rev().step_by(3).take(4) {
            let case = Case::new(state);
            let Some(oracle) = deepened(&definition, &case, &small_databases()) else { continue };
            assert_eq!(oracle.solve(&case).unwrap(), table.solve(&case.start).unwrap(), "{name}");
            finished += 1;
        }
        assert!(finished > 0, "{name}");
    }
}
