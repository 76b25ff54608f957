//! Random graphs, explored and searched, against naive relaxation.

use indexmap::IndexSet;
use itertools::Itertools;
use proptest::prelude::*;

use super::{Explorer, FoundMove, Objective, RowSet};
use crate::support::random::Random;
use crate::testing::cases;
use crate::{Error, Search};

/// Each node's moves, as their costs and targets. Node 0 is the start.
struct Toy {
    moves: Vec<Vec<(u32, usize)>>,
    is_goal: Vec<bool>,
}

impl Toy {
    fn random(random: &mut Random) -> Self {
        let nodes = 1 + random.below(60);
        let costs: &[u32] = [&[1][..], &[0, 1, 2], &[1, 256, 1_000_000]][random.below(3)];
        let mut moves = vec![Vec::new(); nodes];
        for _ in 0..random.below(3 * nodes) {
            moves[random.below(nodes)].push((*random.pick(costs).unwrap(), random.below(nodes)));
        }
        Self { moves, is_goal: (0..nodes).map(|_| random.below(8) == 0).collect() }
    }

    /// The least cost from `from` to each node.
    fn distances(&self, from: usize) -> Vec<Option<u32>> {
        let mut known = vec![None; self.moves.len()];
        known[from] = Some(0);
        for (_, node) in (0..known.len()).cartesian_product(0..known.len()) {
            for &(cost, next) in &self.moves[node] {
                known[next] =
                    known[node].map(|own| own + cost).into_iter().chain(known[next]).min();
            }
        }
        known
    }

    fn to_goal(&self, from: usize) -> Option<u32> {
        self.distances(from)
            .into_iter()
            .zip(&self.is_goal)
            .filter(|own| *own.1)
            .flat_map(|own| own.0)
            .min()
    }

    /// The number of shortest solutions, if no move is free.
    fn solutions(&self, from: usize, to_goal: &[Option<u32>]) -> u64 {
        let steps = self.moves[from].iter();
        let down =
            steps.filter(|&&(cost, next)| to_goal[next].map(|own| own + cost) == to_goal[from]);
        u64::from(self.is_goal[from])
            + down.map(|&(_, next)| self.solutions(next, to_goal)).sum::<u64>()
    }

    /// Returns the explorer and the node of each number, and asserts that no node is played twice.
    fn explore(&self, search: &Search, objective: Objective) -> (Explorer, IndexSet<usize>) {
        let mut explorer = Explorer::new(search, objective);
        let (mut nodes, mut played) = (IndexSet::from([0]), IndexSet::new());
        while let batch @ [_, ..] = &explorer.next_states(3).unwrap()[..] {
            for &number in batch {
                let node = nodes[number as usize];
                assert!(played.insert(node));
                let moves =
                    self.moves[node].iter().enumerate().map(|(place, &(cost, next))| FoundMove {
                        name: explorer.name(&place.to_string()),
                        cost: cost.into(),
                        next: nodes.insert_full(next).0 as u32,
                    });
                let moves = moves.collect_vec();
                explorer.add(number, self.is_goal[node], moves).unwrap();
            }
        }
        (explorer, nodes)
    }
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn explored_puzzles_agree_with_naive_relaxation(seed: u64) {
        let toy = Toy::random(&mut Random::new(seed));
        let search = Search::new();
        let to_goal = (0..toy.moves.len()).map(|node| toy.to_goal(node)).collect_vec();
        let (explorer, nodes) = toy.explore(&search, Objective::DistancesToGoals);
        let puzzle = explorer.into_puzzle("toy", |number| number.to_string());
        let analysis = search.analyze(&puzzle).unwrap();
        let table = analysis.table().unwrap();
        for (number, &node) in (0..).zip(&nodes) {
            prop_assert_eq!(table.proven_distance(&puzzle.state(number).unwrap()).unwrap(), to_goal[node]);
        }
        let dead = table.dead_ends().unwrap().map(|own| nodes[puzzle.number(&own.unwrap()) as usize]);
        let expected = nodes.iter().copied().filter(|&node| to_goal[node].is_none());
        prop_assert_eq!(dead.sorted().collect_vec(), expected.sorted().collect_vec());
        if toy.moves.iter().flatten().all(|&(cost, _)| cost > 0) {
            let solutions = to_goal[0].map_or(0, |_| toy.solutions(0, &to_goal)).to_string();
            prop_assert_eq!(analysis.distribution().start_solutions(), Some(&solutions[..]));
        }

        let moves = table.solve(&puzzle.state(0).unwrap()).unwrap();
        let names = moves.map(|own| own.iter().map(|&played| puzzle.move_name(played).to_owned()).collect());
        let alone = toy.explore(&search, Objective::OneSolution).0.into_solution().unwrap();
        prop_assert_eq!(alone, to_goal[0].zip(names));

        let solvable = nodes.iter().copied().filter(|&node| to_goal[node].is_some()).collect_vec();
        let farthest = solvable.iter().flat_map(|&from| {
            let distances = toy.distances(from);
            solvable.iter().filter_map(move |&to| distances[to])
        });
        let found = analysis.diameter(std::time::Duration::MAX).unwrap();
        prop_assert_eq!(found.diameter.low, farthest.max().unwrap_or(0));
    }

    #[test]
    fn an_exploration_from_the_start_stops_at_the_maximum_distance(seed: u64, limit in 0..6_u32) {
        let toy = Toy::random(&mut Random::new(seed));
        let search = Search::new().max_distance(limit);
        let puzzle = toy.explore(&search, Objective::DistancesFromStart).0.into_puzzle("toy", |_| String::new());
        let table = search.run(&puzzle).unwrap();
        let (near, far): (Vec<_>, Vec<_>) = toy.distances(0).into_iter().flatten().partition(|&own| own <= limit);
        let levels = table.levels().flat_map(|(distance, count)| vec![distance; count as usize]);
        prop_assert_eq!(levels.collect_vec(), near.into_iter().sorted().collect_vec());
        prop_assert_eq!(table.is_complete(), far.is_empty());
        if !far.is_empty() {
            let is_refused = matches!(Search::new().run(&puzzle), Err(Error::TooFar { .. } | Error::Input(_) | Error::TooLarge(_)));
            prop_assert!(is_refused);
        }
    }
}

#[test]
fn rows_are_numbered_as_an_index_set_numbers_them() {
    let mut random = Random::new(1);
    let rows = (0..50_000).map(|_| [(); 3].map(|()| random.below(30) as u8)).collect_vec();
    let (mut set, mut naive) = (RowSet::new(3), IndexSet::new());
    for batch in rows.chunks(777) {
        let expected = batch.iter().map(|row| naive.insert_full(row).0 as u32).collect_vec();
        assert_eq!(set.insert_all(&batch.iter().map(|row| &row[..]).collect_vec()), expected);
    }
    assert!(
        (0..)
            .zip(naive)
            .all(|(number, row)| set.find(row) == Some(number) && set.row(number) == row)
    );
}
