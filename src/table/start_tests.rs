//! Random puzzles from a start, to goals and forwards, against a naive search.

use std::ops::ControlFlow;
use std::time::Duration;

use itertools::Itertools;
use proptest::prelude::*;

use crate::plan::engine_tests::small;
use crate::support::random::Random;
use crate::testing::{Board, Explored, Toy, cases, explore_by_cost, replay};
use crate::{
    AnswerKey, Case, Definition, Distance, Engine, Error, Overrides, Packing, Pathfinder, Puzzle,
    Search, Selection, Table,
};

/// A toy with a start. With a `condition`, the goals are the boards whose first cell matches it.
#[derive(Debug)]
struct Started {
    toy: Toy,
    start: Board,
    condition: Option<(usize, usize)>,
    is_forward: bool,
    is_packed: bool,
}

impl Started {
    fn any() -> impl Strategy<Value = (Self, Explored<Board>)> {
        Self::among(Toy::any())
    }

    /// Generates toys with starts, half of which have costs or forbidden patterns.
    fn varied() -> impl Strategy<Value = (Self, Explored<Board>)> {
        Self::among(prop_oneof![Toy::any(), Toy::varied()])
    }

    fn among(toys: impl Strategy<Value = Toy>) -> impl Strategy<Value = (Self, Explored<Board>)> {
        (toys, any::<u64>()).prop_filter_map("too many states", |(mut toy, seed)| {
            let mut random = Random::new(seed);
            // Dead ends take one-way moves with conditions, which few toys have.
            if random.below(2) == 0 {
                toy.inverses = false;
                for turn in toy.turns.iter_mut().filter(|turn| turn.when.is_none()) {
                    let [cell, other] = [0; 2].map(|_| random.below(toy.sets[0].0));
                    turn.when = Some((cell, toy.goals[0][other].0, false));
                }
            }
            let mut start = toy.goals[0].clone();
            if random.below(3) == 0 {
                random.shuffle(&mut start[..toy.sets[0].0]);
            }
            for _ in 0..random.below(12) {
                start = random
                    .pick(&toy.neighbours(&start, toy.inverses, true))
                    .cloned()
                    .unwrap_or(start);
            }
            let condition = (random.below(2) == 0).then_some(toy.goals[0][0]);
            let is_allowed = toy.allows(&start);
            let started =
                Self { toy, start, condition, is_forward: false, is_packed: random.below(2) == 0 };
            let naive = started.naive(&started.start).filter(|_| is_allowed)?;
            Some((started, naive))
        })
    }

    fn naive(&self, start: &Board) -> Option<Explored<Board>> {
        explore_by_cost(
            [start.clone()],
            |board| self.toy.steps_on(board),
            |board| self.is_goal(board),
            1_200,
        )
    }

    fn definition(&self) -> Definition {
        let mut overrides = Overrides::new().start(self.toy.text(&self.start));
        if let Some((label, turn)) = self.condition {
            overrides =
                overrides.goal(format!("{label}:{turn}{}", " ?".repeat(self.start.len() - 1)));
        }
        if self.is_forward {
            overrides = overrides.forward();
        }
        self.toy.definition().with(overrides).unwrap()
    }
}

/// This puzzle does not implement `predecessors`.
impl Puzzle for Started {
    type State = Board;
    type Move = usize;

    fn start(&self) -> Option<Board> {
        Some(self.start.clone())
    }

    fn goals(&self) -> Vec<Board> {
        if self.condition.is_some() { Vec::new() } else { self.toy.goals.clone() }
    }

    fn is_goal(&self, board: &Board) -> bool {
        self.condition.map_or_else(|| self.toy.goals.contains(board), |piece| board[0] == piece)
    }

    fn is_forward(&self) -> bool {
        self.is_forward
    }

    fn successors(&self, board: &Board) -> Vec<(usize, Board)> {
        Puzzle::successors(&self.toy, board)
    }

    fn is_reversible(&self) -> bool {
        self.toy.inverses
    }

    fn costs(&self) -> Vec<u8> {
        self.toy.costs()
    }

    fn cost(&self, board: &Board, played: &usize) -> u8 {
        self.toy.cost(board, played)
    }

    fn packing(&self) -> Option<&dyn Packing<Board>> {
        self.is_packed.then_some(self)
    }
}

impl Packing<Board> for Started {
    fn identity(&self) -> String {
        self.toy.toml()
    }

    fn words(&self) -> usize {
        self.start.len().div_ceil(8)
    }

    fn pack(&self, board: &Board, words: &mut [u64]) {
        for (byte, &(label, turn)) in bytemuck::cast_slice_mut::<_, u8>(words).iter_mut().zip(board)
        {
            *byte = (4 * label + turn) as u8;
        }
    }

    fn unpack(&self, words: &[u64]) -> Board {
        let bytes = &bytemuck::cast_slice::<_, u8>(words)[..self.start.len()];
        bytes.iter().map(|&byte| (usize::from(byte / 4), usize::from(byte % 4))).collect()
    }
}

/// The table of each engine that takes the puzzle, on disk too, and each again from its file.
fn tables<'p, P: Puzzle>(
    puzzle: &'p P,
    folder: &std::path::Path,
    can_be_stored: bool,
) -> Vec<Table<'p, P>> {
    let mut searches = vec![
        Search::new(),
        small(Engine::Sparse).small_frontier_limit(3),
        small(Engine::Dense),
        small(Engine::Blocks),
    ];
    if can_be_stored {
        searches.push(small(Engine::Sparse).work_dir(folder).frontier_cache(Some(1 << 13)));
    }
    let mut tables = Vec::new();
    for (number, search) in searches.iter().enumerate() {
        let table = match search.plan(puzzle).and_then(|plan| plan.table()) {
            Err(Error::Unsuited { .. } | Error::Shortage(_)) if (2..4).contains(&number) => {
                continue;
            }
            table => table.unwrap(),
        };
        if can_be_stored {
            let path = folder.join(format!("{number}.table"));
            table.save(&path).unwrap();
            tables.push(Table::open(puzzle, &path).unwrap());
        }
        tables.push(table);
    }
    tables
}

fn assert_agree<P: Puzzle<Move: PartialEq + std::fmt::Debug>>(
    puzzle: &P,
    can_be_stored: bool,
    naive: &Explored<Board>,
    state_of: impl Fn(&Board) -> P::State,
) {
    let folder = tempfile::tempdir().unwrap();
    let is_forward = puzzle.is_forward();
    let distance_of = |board: &Board| {
        if is_forward { Some(naive.from_start[board]) } else { naive.distances[board] }
    };
    let expected =
        naive.distances.keys().filter_map(|board| Some((state_of(board), distance_of(board)?)));
    let expected = expected.sorted().collect_vec();
    let mut listings = Vec::new();
    for table in tables(puzzle, folder.path(), can_be_stored) {
        assert_eq!(
            table.counts(),
            if is_forward { naive.forward_counts.clone() } else { naive.counts() }
        );
        assert_eq!(table.unsolvable(), (!is_forward).then(|| naive.unsolvable()));
        let listing = table.states().map(Result::unwrap).collect_vec();
        assert_eq!(listing.iter().cloned().sorted().collect_vec(), expected);
        listings.push(listing);
        for board in naive.distances.keys().step_by(naive.distances.len().div_ceil(10)) {
            let state = state_of(board);
            assert_eq!(
                table.locate(&state).unwrap(),
                distance_of(board).map_or(Distance::Unreached, Distance::Exactly)
            );
            let Some(solution) = table.solve(&state).unwrap() else { continue };
            let origin = if is_forward { puzzle.start().unwrap() } else { state.clone() };
            let (cost, end) = replay(puzzle, &origin, &solution);
            assert_eq!(Some(cost), distance_of(board));
            assert!(if is_forward { end == state } else { puzzle.is_goal(&end) });
        }
    }
    assert!(listings.iter().all_equal());
    let left = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
    assert!(
        left.into_iter().all(|path| path.extension().is_some_and(|extension| extension == "table"))
    );
}

proptest! {
    #![proptest_config(cases(120))]

    #[test]
    fn a_start_counts_what_a_naive_search_does((mut started, naive) in Started::varied(), is_forward: bool) {
        started.is_forward = is_forward;
        let definition = started.definition();
        assert_agree(&definition, true, &naive, |board| started.toy.state(&definition, board));
        assert_agree(&started, started.is_packed, &naive, Board::clone);
    }

    #[test]
    fn reports_and_diameters_are_of_the_counted_states((mut started, naive) in Started::varied(), is_forward: bool) {
        prop_assume!(naive.distances.len() <= 200);
        started.is_forward = is_forward;
        let is_counted = |board: &Board| is_forward || naive.distances[board].is_some();
        let within = |board: &Board| started.toy.steps_on(board).into_iter().filter(|(next, _)| is_counted(next)).collect();
        let reach = |board: &Board| explore_by_cost([board.clone()], within, |_| false, usize::MAX).unwrap().forward_counts.len() as u32 - 1;
        let diameter = naive.distances.keys().filter(|board| is_counted(board)).map(reach).max().unwrap_or(0);

        let definition = started.definition();
        let analysis = small(Engine::Auto).analyze(&definition).unwrap();
        let distribution = analysis.distribution().clone();
        prop_assert_eq!(distribution.start_distance(), naive.distances[&started.start].filter(|_| !is_forward));
        let classes = analysis.hardest(Selection::first(usize::MAX).classes(true).count_solutions(true)).unwrap();
        prop_assert_eq!(classes.iter().map(|class| class.class_size.unwrap() as u128).sum::<u128>(), distribution.hardest_count());
        prop_assert!(analysis.report(Selection::first(2)).unwrap().page().contains("<figure"));
        prop_assert_eq!(analysis.diameter(Duration::from_secs(60)).unwrap().diameter.low, diameter);

        let analysis = Search::new().analyze(&started).unwrap();
        prop_assert!(analysis.report(Selection::first(2)).unwrap().page().contains("<figure"));
        prop_assert_eq!(analysis.diameter(Duration::from_secs(60)).unwrap().diameter.low, diameter);
    }

    #[test]
    fn a_case_is_solved_whether_the_start_reaches_it_or_not((started, _) in Started::varied(), seed: u64) {
        let mut board = started.start.clone();
        Random::new(seed).shuffle(&mut board[..started.toy.sets[0].0]);
        let naive = started.naive(&board).filter(|_| started.toy.allows(&board));
        prop_assume!(naive.is_some());
        let definition = started.definition();
        let key = AnswerKey::new(&definition, &Search::new()).unwrap();
        let case = Case::new(started.toy.state(&definition, &board));
        let expected = naive.unwrap().distances[&board];
        prop_assert_eq!(key.distance(&case).unwrap(), expected);

        let mut pathfinder = Pathfinder::new(&definition, &Search::new()).unwrap();
        let solution = pathfinder.solve(&case).unwrap();
        prop_assert_eq!(solution.as_ref().map(|moves| replay(&definition, &case.start, moves).0), expected);
        prop_assert_eq!(solution, key.solve(&case).unwrap());
    }

    #[test]
    fn the_first_way_forwards_is_the_least_of_all_shortest((mut started, naive) in Started::any()) {
        started.is_forward = true;
        let definition = started.definition();
        let table = Search::new().run(&definition).unwrap();
        // A breadth-first search reaches each state first by its least path.
        let mut ways = indexmap::IndexMap::from([(definition.start().unwrap(), Vec::new())]);
        for next in 0..naive.distances.len() {
            let (state, way) = ways.get_index(next).map(|(state, way)| (state.clone(), way.clone())).unwrap();
            for (played, after) in definition.successors(&state) {
                ways.entry(after).or_insert_with(|| [&way[..], &[played]].concat());
            }
        }
        for (state, way) in ways.iter().step_by(ways.len().div_ceil(5)) {
            let mut all = Vec::new();
            table.inner.descent().each_from_the_end(state, way.len() as u32, &mut |moves| {
                all.push(moves.to_vec());
                Ok(if all.len() < 50 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
            }).unwrap();
            prop_assert_eq!(&all[0], way);
            prop_assert!(all.is_sorted_by(|a, b| a < b));
        }
    }
}

#[test]
fn the_random_starts_have_one_way_moves_dead_ends_and_no_goal() {
    use proptest::strategy::ValueTree;

    let mut runner = proptest::test_runner::TestRunner::new(cases(120));
    let all =
        (0..120).map(|_| Started::any().new_tree(&mut runner).unwrap().current().1).collect_vec();
    assert!(all.iter().filter(|naive| naive.counts() == [0]).count() >= 3);
    assert!(
        all.iter().filter(|naive| naive.counts() != [0] && naive.unsolvable() > 0).count() >= 8
    );
}
