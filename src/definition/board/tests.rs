//! Random boards of each kind, against a naive search on their cells.

use std::collections::BTreeSet;

use itertools::Itertools;
use proptest::prelude::*;

use crate::plan::engine_tests::small;
use crate::support::random::Random;
use crate::testing::{Explored, cases, explore};
use crate::{Definition, Engine, Metric, Overrides, Puzzle, Search, Table};

type Cell = (i32, i32);
type Cells = BTreeSet<Cell>;
/// Each block's cells, with its label if the block looks like no other.
type Blocks = BTreeSet<(Option<char>, Cells)>;

const STEPS: [Cell; 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

fn plus(a: Cell, b: Cell) -> Cell {
    (a.0 + b.0, a.1 + b.1)
}

fn rectangle(rows: i32, columns: i32) -> Vec<Cell> {
    (0..rows).cartesian_product(0..columns).collect()
}

fn drawn(rows: i32, columns: i32, between: &str, sign: impl Fn(Cell) -> char) -> String {
    (0..rows).map(|row| (0..columns).map(|column| sign((row, column))).join("")).join(between)
}

/// Checks the counts of every suitable engine, with and without symmetry, on disk, and from a file.
fn assert_counts<S>(puzzle: &Definition, naive: &Explored<S>, text: impl Fn(&S) -> String) {
    let folder = tempfile::tempdir().unwrap();
    let on_disk = small(Engine::Sparse).work_dir(folder.path()).frontier_cache(Some(1 << 14));
    let mut tables = [Search::new(), small(Engine::Auto).symmetry(false), on_disk]
        .map(|search| search.run(puzzle).unwrap())
        .into_iter()
        .collect_vec();
    tables[0].save(folder.path().join("table")).unwrap();
    tables.push(Table::open(puzzle, folder.path().join("table")).unwrap());
    for table in &tables {
        assert_eq!(table.counts(), naive.counts());
        assert_eq!(table.unsolvable(), Some(naive.unsolvable()));
        for (state, distance) in naive.distances.iter().step_by(naive.distances.len().div_ceil(20))
        {
            let mut state = puzzle.parse(&text(state)).unwrap();
            assert_eq!(puzzle.parse(&puzzle.format(&state)).unwrap(), state);
            let solution = table.solve(&state).unwrap();
            assert_eq!(solution.as_ref().map(|moves| moves.len() as u32), *distance);
            for played in solution.into_iter().flatten() {
                state = puzzle.play(&state, played).unwrap();
            }
            assert_eq!(puzzle.is_goal(&state), distance.is_some());
        }
    }
    let forward = puzzle.with(puzzle.overrides().clone().forward()).unwrap();
    assert_eq!(Search::new().run(&forward).unwrap().counts(), naive.forward_counts);
}

#[derive(Debug)]
struct Tray {
    rows: i32,
    columns: i32,
    floor: Cells,
    start: Blocks,
    are_cars: bool,
}

impl Tray {
    /// The first block is `A`.
    fn random(random: &mut Random, are_cars: bool) -> Self {
        let rows = 3 + random.below(2) as i32 + i32::from(are_cars);
        let columns = if are_cars { rows } else { 3 + random.below(2) as i32 };
        let mut free: Cells = rectangle(rows, columns).into_iter().collect();
        let mut floor = free.clone();
        let mut start = Blocks::new();
        let spare = 2 + random.below(3) + 3 * usize::from(are_cars);
        for label in 'A'..='W' {
            let Some(&first) = random.pick(&free.iter().copied().collect_vec()) else { break };
            let mut cells = Cells::from([first]);
            let lane = if start.is_empty() { STEPS[0] } else { STEPS[random.below(2)] };
            for _ in 0..random.below(if are_cars { 2 } else { 4 }) + usize::from(are_cars) {
                let step = if are_cars { lane } else { STEPS[random.below(4)] };
                let next = plus(*cells.last().unwrap(), step);
                cells.extend(free.contains(&next).then_some(next));
            }
            if free.len() < spare + cells.len() || are_cars && cells.len() == 1 {
                continue;
            }
            free = &free - &cells;
            if !start.is_empty() && random.below(12) == 0 {
                floor = &floor - &cells;
            } else {
                let label = if start.is_empty() { 'A' } else { label };
                start.insert(((are_cars || label == 'A').then_some(label), cells));
            }
        }
        Self { rows, columns, floor, start, are_cars }
    }

    fn text(&self, blocks: &Blocks) -> String {
        let [empty, wall] = if self.are_cars { ['o', 'x'] } else { ['.', '#'] };
        drawn(self.rows, self.columns, if self.are_cars { "" } else { "/" }, |cell| {
            let mut labelled = ('a'..).zip(blocks);
            let owner = labelled.find(|(_, (_, cells))| cells.contains(&cell));
            let bare = if self.floor.contains(&cell) { empty } else { wall };
            owner.map_or(bare, |(letter, (label, _))| label.unwrap_or(letter))
        })
    }

    fn successors(&self, blocks: &Blocks, metric: Metric) -> Vec<Blocks> {
        let mut successors = Vec::new();
        for (label, own) in blocks {
            let others: Blocks = blocks.iter().filter(|block| block.1 != *own).cloned().collect();
            let is_free = |cell| {
                self.floor.contains(cell) && others.iter().all(|block| !block.1.contains(cell))
            };
            let lies_across = own.iter().map(|cell| cell.0).all_equal();
            let mut reached = vec![own.clone()];
            let mut expanded = 0;
            while expanded < reached.len() && (expanded == 0 || metric == Metric::Move) {
                for step in
                    STEPS.into_iter().filter(|step| !self.are_cars || (step.0 == 0) == lies_across)
                {
                    let moved: Cells =
                        reached[expanded].iter().map(|&cell| plus(cell, step)).collect();
                    if moved.iter().all(|cell| self.floor.get(cell).is_some_and(is_free))
                        && !reached.contains(&moved)
                    {
                        reached.push(moved);
                    }
                }
                expanded += 1;
            }
            successors
                .extend(reached.drain(1..).map(|moved| &others | &Blocks::from([(*label, moved)])));
        }
        successors
    }

    /// Every placement of a block. A car stays in its lane.
    fn places(&self, cells: &Cells) -> Vec<Cells> {
        let lies_across = cells.iter().map(|cell| cell.0).all_equal();
        let shifts = (-5..5).cartesian_product(-5..5);
        let shifts = shifts.filter(|shift| {
            !self.are_cars || if lies_across { shift.0 == 0 } else { shift.1 == 0 }
        });
        let places =
            shifts.map(|shift| cells.iter().map(|&cell| plus(cell, shift)).collect::<Cells>());
        places.filter(|place| place.is_subset(&self.floor)).collect()
    }

    /// All positions, or `None` if there are too many.
    fn positions(&self) -> Option<BTreeSet<Blocks>> {
        let mut positions = BTreeSet::from([Blocks::new()]);
        for (label, cells) in
            self.start.iter().sorted_by_key(|block| std::cmp::Reverse(block.1.len()))
        {
            let places = self.places(cells);
            let pairs = positions.iter().cartesian_product(&places);
            let free = pairs
                .filter(|(layout, place)| layout.iter().all(|block| block.1.is_disjoint(place)));
            positions = free
                .map(|(layout, place)| layout | &Blocks::from([(*label, place.clone())]))
                .collect();
            if positions.len() > 2_000 {
                return None;
            }
        }
        Some(positions)
    }
}

fn check_tray(seed: u64, are_cars: bool, metric: Metric) -> Result<(), TestCaseError> {
    let mut random = Random::new(seed);
    let tray = Tray::random(&mut random, are_cars);
    let wanted = tray.start.iter().find(|block| block.0 == Some('A'));
    prop_assume!(wanted.is_some());
    let places = tray.places(&wanted.unwrap().1);
    let home = random.pick(&places).unwrap();
    let is_goal = |blocks: &Blocks| {
        let (_, cells) = blocks.iter().find(|block| block.0 == Some('A')).unwrap();
        if are_cars { cells.last().unwrap().1 == tray.columns - 1 } else { cells == home }
    };
    let successors = |blocks: &Blocks| tray.successors(blocks, metric);
    let naive = explore([tray.start.clone()], successors, is_goal, 1_500);
    prop_assume!(naive.is_some());

    let overrides = Overrides::new().metric(metric);
    let puzzle = if are_cars {
        Definition::open(&format!("rush-hour:{}", tray.text(&tray.start)))
    } else {
        let goal =
            drawn(
                tray.rows,
                tray.columns,
                "/",
                |cell| if home.contains(&cell) { 'A' } else { '?' },
            );
        Definition::from_text(
            "tray.toml",
            &format!("board = {:?}\ngoal = {goal:?}", tray.text(&tray.start)),
        )
    };
    let puzzle = puzzle.unwrap().with(overrides.clone()).unwrap();
    assert_counts(&puzzle, &naive.unwrap(), |blocks| tray.text(blocks));

    if let Some(positions) = tray.positions().filter(|positions| positions.iter().any(is_goal)) {
        let puzzle = puzzle.with(overrides.no_start()).unwrap();
        let mut naive = explore(positions, successors, is_goal, usize::MAX).unwrap();
        // Positions are the same if only the letters of cars that no goal names differ.
        let mut seen = BTreeSet::new();
        naive.distances.retain(|blocks, _| {
            let unlettered =
                blocks.iter().map(|(label, cells)| (*label == Some('A'), cells.clone()));
            seen.insert(BTreeSet::from_iter(unlettered))
        });
        assert_eq!(puzzle.count_positions(), Some(naive.distances.len() as u64));
        assert_eq!(Search::new().run(&puzzle).unwrap().counts(), naive.counts());
    }
    Ok(())
}

#[test]
fn cars_of_one_length_in_one_lane_agree_with_a_naive_search() {
    let has_twins = |&seed: &u64| {
        let tray = Tray::random(&mut Random::new(seed), true);
        let others = tray.start.iter().filter(|block| block.0 != Some('A'));
        !others.map(|(_, cells)| tray.places(cells)).all_unique() && tray.positions().is_some()
    };
    let checked =
        (0..).filter(has_twins).filter(|&seed| check_tray(seed, true, Metric::Step).is_ok());
    assert_eq!(checked.take(12).count(), 12);
}

fn check_level(seed: u64) -> Result<(), TestCaseError> {
    let mut random = Random::new(seed);
    let [rows, columns] = [5 + random.below(2) as i32, 5 + random.below(2) as i32];
    let is_inside =
        |cell: &Cell| (1..rows - 1).contains(&cell.0) && (1..columns - 1).contains(&cell.1);
    let mut cells = rectangle(rows, columns).into_iter().filter(is_inside).collect_vec();
    random.shuffle(&mut cells);
    // One inner wall cannot cut the floor in two.
    cells.truncate(cells.len() - random.below(2));
    let floor: Cells = cells.iter().copied().collect();
    let crates = 1 + random.below(2);
    let start = (cells[0], Cells::from_iter(cells[1..=crates].iter().copied()));
    random.shuffle(&mut cells);
    let targets = Cells::from_iter(cells[..crates + random.below(2)].iter().copied());

    let text = |(player, boxes): &(Cell, Cells)| {
        drawn(rows, columns, "\n", |cell| {
            let signs = if cell == *player {
                "@+"
            } else if boxes.contains(&cell) {
                "$*"
            } else {
                " ."
            };
            let sign = signs.chars().nth(targets.contains(&cell).into()).unwrap();
            if floor.contains(&cell) { sign } else { '#' }
        })
    };
    let successors = |(player, boxes): &(Cell, Cells)| {
        let moves = STEPS.into_iter().filter_map(|step| {
            let next = *floor.get(&plus(*player, step))?;
            let mut boxes = boxes.clone();
            if boxes.remove(&next) && !boxes.insert(*floor.get(&plus(next, step))?) {
                return None;
            }
            Some((next, boxes))
        });
        moves.collect_vec()
    };
    let is_goal = |(_, boxes): &(Cell, Cells)| boxes.is_subset(&targets);
    let puzzle = Definition::from_text("level.xsb", &text(&start)).unwrap();
    assert_counts(
        &puzzle,
        &explore([start.clone()], successors, is_goal, usize::MAX).unwrap(),
        text,
    );

    let pushes = |state: &(Cell, Cells)| {
        successors(state)
            .into_iter()
            .map(|next| (next.clone(), u8::from(next.1 != state.1)))
            .collect()
    };
    let naive = crate::testing::explore_by_cost([start], pushes, is_goal, usize::MAX).unwrap();
    let by_pushes = puzzle.with(Overrides::new().metric(Metric::Push)).unwrap();
    assert_eq!(Search::new().run(&by_pushes).unwrap().counts(), naive.counts());

    let positions = floor.iter().copied().combinations(crates).map(Cells::from_iter);
    let positions = positions
        .flat_map(|boxes| (&floor - &boxes).into_iter().map(move |player| (player, boxes.clone())));
    let naive = explore(positions, successors, is_goal, usize::MAX).unwrap();
    let puzzle = puzzle.with(Overrides::new().no_start()).unwrap();
    assert_eq!(puzzle.count_positions(), Some(naive.distances.len() as u64));
    assert_eq!(Search::new().run(&puzzle).unwrap().counts(), naive.counts());
    Ok(())
}

/// A cell is a row and a character of the drawing, where holes have a space between them.
fn check_pegs(seed: u64, is_triangular: bool, metric: Metric) -> Result<(), TestCaseError> {
    let mut random = Random::new(seed);
    let slant = i32::from(is_triangular);
    let mut holes = rectangle(4, 4)
        .into_iter()
        .map(|(row, column)| (row, 2 * column + slant * (row % 2)))
        .collect_vec();
    random.shuffle(&mut holes);
    holes.truncate(13 - random.below(3));
    prop_assume!(holes.iter().map(|hole| hole.0).unique().count() == 4);
    let mut empty = 1 + random.below(3);
    if !is_triangular && random.below(2) == 0 {
        // Make the board and the start symmetric under one reflection, or under two.
        let both_ways = random.below(2) == 0;
        let images = |(row, column): Cell| {
            let other = if both_ways { 3 - row } else { row };
            [(row, column), (row, 6 - column), (other, column), (other, 6 - column)]
        };
        empty = images(holes[0]).into_iter().unique().count();
        holes = holes.into_iter().take(7).flat_map(images).unique().collect();
        prop_assume!(holes.iter().map(|hole| hole.0).unique().count() == 4);
    }
    let start = Cells::from_iter(holes[empty..].iter().copied());
    let steps = if is_triangular {
        vec![(0, 2), (0, -2), (1, 1), (1, -1), (-1, 1), (-1, -1)]
    } else {
        vec![(0, 2), (0, -2), (1, 0), (-1, 0)]
    };
    let successors = |pegs: &Cells| {
        let mut successors = Vec::new();
        let mut pending = pegs.iter().map(|&peg| (peg, pegs.clone())).collect_vec();
        while let Some((peg, pegs)) = pending.pop() {
            for &step in &steps {
                let [over, to] = [plus(peg, step), plus(plus(peg, step), step)];
                if pegs.contains(&over) && holes.contains(&to) && !pegs.contains(&to) {
                    let after = &pegs ^ &Cells::from([peg, over, to]);
                    pending.extend((metric == Metric::Move).then(|| (to, after.clone())));
                    successors.push(after);
                }
            }
        }
        successors
    };
    let is_goal = |pegs: &Cells| pegs.len() == 1 && (empty > 1 || pegs.contains(&holes[0]));
    let text = |pegs: &Cells| {
        drawn(4, 8, "\n", |cell| {
            if pegs.contains(&cell) {
                'o'
            } else if holes.contains(&cell) {
                '.'
            } else {
                ' '
            }
        })
    };
    let file = format!("metric = \"{metric}\"\npegs = \"\"\"\n{}\"\"\"", text(&start));
    let puzzle = Definition::from_text("pegs.toml", &file).unwrap();
    assert_counts(&puzzle, &explore([start], successors, is_goal, usize::MAX).unwrap(), text);
    Ok(())
}

fn metrics() -> impl Strategy<Value = Metric> {
    prop::sample::select(&[Metric::Move, Metric::Step])
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn blocks_agree_with_a_naive_search(seed: u64, metric in metrics()) {
        check_tray(seed, false, metric)?;
    }

    #[test]
    fn cars_agree_with_a_naive_search(seed: u64, metric in metrics()) {
        check_tray(seed, true, metric)?;
    }

    #[test]
    fn sokoban_agrees_with_a_naive_search(seed: u64) {
        check_level(seed)?;
    }

    #[test]
    fn pegs_agree_with_a_naive_search(seed: u64, is_triangular: bool, metric in metrics()) {
        check_pegs(seed, is_triangular, metric)?;
    }
}

#[test]
fn a_symmetry_is_used_only_if_it_keeps_the_start_and_the_goal() {
    let symmetries = |board: &str, goal: &str| {
        let puzzle =
            Definition::from_text("b.toml", &format!("board = {board:?}\ngoal = {goal:?}"))
                .unwrap();
        let mut count = 0;
        puzzle.each_symmetric(&puzzle.start().unwrap(), &mut |_| count += 1);
        count
    };
    assert_eq!(symmetries("bAc/b.c/...", "???/???/?A?"), 1);
    assert_eq!(symmetries("bAc/b.c/...", "???/???/A??"), 0);
    assert_eq!(symmetries("bA./b.c/..c", "???/???/?A?"), 0);
    assert_eq!(symmetries("bb..c/....c/..A../e..../e..dd", "?????/?????/??A??/?????/?????"), 3);
}
