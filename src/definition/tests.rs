//! Features of definitions in random combinations, against naive readings of their rules.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use proptest::prelude::*;

use super::{Definition, Overrides};
use crate::support::random::Random;
use crate::testing::{Board, Toy, cases, explore, explore_by_cost};
use crate::{Case, Pathfinder, Search};

const DIALS: usize = 3;

type Dials = [usize; DIALS];
/// Each state that a move can be played on, with the state after it.
type Relation = BTreeSet<(Dials, Dials)>;

/// A move as a file's list of cases. Each case is for one state, and its conditions are spelled in
/// one of two ways.
fn cases_toml(relation: &Relation, positions: usize, cost: u8, random: &mut Random) -> String {
    let mut cases = relation.iter().collect_vec();
    random.shuffle(&mut cases);
    let mut written = cases.into_iter().map(|(before, after)| {
        let turn = |dial: usize| {
            format!("({}+{})", dial + 1, (after[dial] + positions - before[dial]) % positions)
        };
        let mut rules = Vec::new();
        for (dial, &own) in (1..).zip(before) {
            if random.below(2) == 0 {
                rules.push(format!("{dial}={own}"));
            } else {
                rules.extend(
                    (0..positions)
                        .filter(|&other| other != own)
                        .map(|other| format!("{dial}!={other}")),
                );
            }
        }
        let cycles = (0..DIALS).map(turn).join("");
        format!("{{ cycles = {cycles:?}, when = {:?}, cost = {cost} }}", rules.join(" "))
    });
    format!("[{}]", written.join(", "))
}

/// Checks a puzzle in which some moves undo themselves or each other, at equal or different costs.
fn check_inverses(seed: u64) {
    let mut random = Random::new(seed);
    let positions = 2 + random.below(2);
    let all = (0..DIALS).map(|_| 0..positions).multi_cartesian_product();
    let mut states: Vec<Dials> = all.map(|state| state.try_into().unwrap()).collect();
    let inverse = |own: &Relation| -> Relation { own.iter().map(|&(a, b)| (b, a)).collect() };
    let mut declared: Vec<(Relation, u8)> = Vec::new();
    for _ in 0..3 {
        random.shuffle(&mut states);
        let pairs: Relation = states.iter().copied().tuples().collect();
        let relation = match (random.below(3), declared.last()) {
            (0, Some((last, _))) => inverse(last),
            (1, _) => &pairs | &inverse(&pairs),
            _ => pairs,
        };
        declared.push((relation, 1 + random.below(3) as u8));
    }
    let mut text = format!("dials = \"0-{}\"\ngoal = \"0 0 0\"\n[moves]\n", positions - 1);
    for (name, (relation, cost)) in ('A'..).zip(&declared) {
        text += &format!("{name} = {}\n", cases_toml(relation, positions, *cost, &mut random));
    }
    let mut moves = declared.clone();
    let inverses = declared.iter().map(|(own, cost)| (inverse(own), *cost));
    moves.extend(inverses.filter(|(own, _)| declared.iter().all(|other| other.0 != *own)));
    let steps = |state: &Dials| {
        let pairs = moves.iter().flat_map(|(own, cost)| own.iter().map(move |pair| (pair, *cost)));
        pairs.filter(|(pair, _)| pair.0 == *state).map(|(pair, cost)| (pair.1, cost)).collect_vec()
    };
    let naive = explore_by_cost(states, steps, |state| *state == [0; DIALS], usize::MAX).unwrap();

    let puzzle = Definition::from_text("dials.toml", &text).unwrap();
    assert_eq!(Search::new().run(&puzzle).unwrap().counts(), naive.counts(), "{text}");
    let mut pathfinder = Pathfinder::new(&puzzle, &Search::new()).unwrap();
    let mut solutions = BTreeMap::from([([0; DIALS], 1)]);
    let solvable = naive.distances.iter().filter_map(|(state, own)| Some(((*own)?, *state)));
    for (distance, state) in solvable.sorted().skip(1) {
        let down = steps(&state).into_iter().filter(|(next, cost)| {
            naive.distances[next].is_some_and(|left| left + u32::from(*cost) == distance)
        });
        let expected: usize = down.map(|(next, _)| solutions[&next]).sum();
        solutions.insert(state, expected);
        let case = Case::new(puzzle.parse(&state.iter().join(" ")).unwrap());
        let mut found = Vec::new();
        pathfinder
            .each_solution(&case, |moves| {
                found.push(moves.to_vec());
                Ok(())
            })
            .unwrap();
        assert_eq!(found.len(), expected, "{state:?} in {text}");
    }
}

/// Checks a file with `pieces`, whose goal leaves some cells and some orientations open.
fn check_open_goal(toy: &Toy, seed: u64) {
    let mut random = Random::new(seed);
    let start = &toy.goals[0];
    let marks = start.iter().map(|_| random.below(6)).collect_vec();
    let mut tokens = start.iter().zip(&marks).map(|((label, turn), mark)| match mark {
        0 => "?".to_owned(),
        1 | 2 => format!("{label}:?"),
        _ => format!("{label}:{turn}"),
    });
    let goal = toy.sets.iter().map(|set| tokens.by_ref().take(set.0).join(" ")).join(" | ");
    let is_goal = |board: &Board| {
        itertools::izip!(board, start, &marks).all(|(piece, wanted, mark)| match mark {
            0 => true,
            1 | 2 => piece.0 == wanted.0,
            _ => piece == wanted,
        })
    };
    let orientations = toy.sets.iter().map(|set| set.1).collect_vec();
    let pieces = toy.text(start);
    let text = format!(
        "pieces = {pieces:?}\ngoal = {goal:?}\norientations = {orientations:?}\n{}",
        toy.moves_toml()
    );
    let toy = Toy { forbidden: Vec::new(), ..toy.clone() };
    let Some(naive) = explore([start.clone()], |own| toy.successors(own), is_goal, 2_000) else {
        return;
    };
    // Go on only if few enough cells are open that the goals can be listed.
    if marks.iter().filter(|&&mark| mark < 3).count() > 4 {
        return;
    }
    let puzzle = Definition::from_text("open.toml", &text).unwrap();
    let from_start = puzzle.with(Overrides::new().start(&pieces)).unwrap();
    assert_eq!(Search::new().run(&from_start).unwrap().counts(), naive.counts(), "{text}");
    let goals = naive.distances.keys().map(|board| puzzle.is_goal(&toy.state(&puzzle, board)));
    assert!(goals.eq(naive.distances.keys().map(is_goal)), "{text}");
}

/// Checks two wheels with a glued pair of pieces, from a random state.
fn check_bandage(seed: u64) {
    let mut random = Random::new(seed);
    let cycles: [&[usize]; 2] = [&[0, 1, 2, 3], &[3, 4, 5, 6]];
    let turned = |state: &[usize], cycle: &[usize]| {
        let mut next = state.to_vec();
        cycle.iter().circular_tuple_windows().for_each(|(&from, &to)| next[to] = state[from]);
        next
    };
    let solved = (1..=7).collect_vec();
    let glued = [[1, 2], [2, 3], [5, 6]][random.below(3)];
    let [left, right] = cycles.map(|cycle| turned(&solved, cycle).iter().join(" "));
    let text = format!(
        "Set P 7 1 Solved P 1 2 3 4 5 6 7 End Move L P {left} End Move R P {right} End\nBlock\nP\n{}\nEnd",
        glued.iter().join(" ")
    );
    let puzzle = Definition::from_text("glued.def", &text).unwrap();
    let table = Search::new().run(&puzzle).unwrap();
    let mut pieces = solved;
    random.shuffle(&mut pieces);
    let state = puzzle.parse(&pieces.iter().join(" ")).unwrap();
    for (name, cycle) in ["L", "R"].into_iter().zip(cycles) {
        let is_whole = cycle.iter().filter(|&&cell| glued.contains(&pieces[cell])).count() != 1;
        let expected = is_whole.then(|| turned(&pieces, cycle).iter().join(" "));
        assert_eq!(puzzle.apply(name, Some(&state)).ok().map(|own| puzzle.format(&own)), expected);
    }
    let mut pathfinder = Pathfinder::new(&puzzle, &Search::new()).unwrap();
    assert_eq!(
        pathfinder.locate(&Case::new(state.clone())).unwrap(),
        table.locate(&state).unwrap()
    );
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn an_inverse_that_is_a_declared_move_is_counted_once_at_that_moves_cost(seed: u64) {
        check_inverses(seed);
    }

    #[test]
    fn open_cells_and_orientations_of_a_goal_take_any_value(toy in Toy::any(), seed: u64) {
        check_open_goal(&toy, seed);
    }

    #[test]
    fn no_move_tears_a_bandage(seed: u64) {
        check_bandage(seed);
    }
}
