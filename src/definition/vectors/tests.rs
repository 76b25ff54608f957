//! Random PSVN files and matrix groups, against a naive reading of their rules.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use itertools::Itertools;
use proptest::prelude::*;

use crate::support::random::Random;
use crate::testing::cases;
use crate::{Case, Definition, Distance, Overrides, Pathfinder, Search, Table};

type Vector = Vec<usize>;
/// Each move of each state: its name, its cost and its result.
type Moves = BTreeMap<Vector, Vec<(String, u32, Vector)>>;

struct Rule {
    left: Vec<String>,
    right: Vec<String>,
    label: String,
    cost: u32,
}

/// Each cell's domain is the numbers below its size.
struct File {
    sizes: Vec<usize>,
    rules: Vec<Rule>,
    goals: Vec<Vec<String>>,
}

impl File {
    fn random(random: &mut Random) -> Self {
        let mut sizes = (0..1 + random.below(4)).map(|_| 2 + random.below(3)).collect_vec();
        // Cells of one value make keys of several words, and add no states.
        if random.below(4) == 0 {
            let place = random.below(sizes.len());
            sizes.splice(place..place, [1; 62]);
        }
        let costs: &[u32] = [&[1][..], &[0, 1, 3], &[1, 300, 999_999]][random.below(3)];
        let terms = |random: &mut Random| {
            let term = |&size: &usize| match random.below(5) {
                _ if size == 1 => "-".to_owned(),
                0 | 1 => "-".to_owned(),
                2 => random.below(size).to_string(),
                _ => ["X", "Y"][random.below(2)].to_owned(),
            };
            sizes.iter().map(term).collect_vec()
        };
        let count = if random.below(8) == 0 { 70 } else { 1 + random.below(5) };
        let mut rules = Vec::new();
        for _ in 0..count {
            let (left, right) = (terms(random), terms(random));
            let label = ["a", "b", "c"][random.below(3)].to_owned();
            rules.push(Rule { left, right, label, cost: *random.pick(costs).unwrap() });
        }
        // With each rule's sides swapped too, many files are reversible.
        if random.below(3) == 0 {
            for place in 0..count {
                let Rule { left, right, label, cost } = &rules[place];
                let (left, right) = (right.clone(), left.clone());
                rules.push(Rule { left, right, label: label.clone(), cost: *cost });
            }
        }
        let goals = (0..1 + random.below(2)).map(|_| terms(random)).collect();
        Self { sizes, rules, goals }
    }

    fn text(&self) -> String {
        let rules = self.rules.iter().map(|Rule { left, right, label, cost }| {
            format!("{} => {} label {label} cost {cost}\n", left.join(" "), right.join(" "))
        });
        let goals = self.goals.iter().map(|goal| format!("goal {}\n", goal.join(" ")));
        format!(
            "{}\n{}\n{}",
            self.sizes.len(),
            self.sizes.iter().join(" "),
            rules.chain(goals).join("")
        )
    }

    /// Whether each vector fits its terms, with one value for each variable of each domain.
    fn fits(&self, sides: &[(&[String], &Vector)]) -> bool {
        let mut values = HashMap::new();
        sides.iter().all(|(terms, vector)| {
            terms.iter().zip(*vector).zip(&self.sizes).all(|((term, &value), size)| {
                term == "-"
                    || term.parse().unwrap_or_else(|_| *values.entry((term, size)).or_insert(value))
                        == value
            })
        })
    }

    fn is_goal(&self, vector: &Vector) -> bool {
        self.goals.iter().any(|goal| self.fits(&[(goal, vector)]))
    }

    /// Tries every rule on every pair of vectors.
    fn moves(&self) -> Moves {
        let all = self.sizes.iter().map(|&size| 0..size).multi_cartesian_product().collect_vec();
        let of = |from: &Vector| {
            let rules = self.rules.iter().filter(|rule| self.fits(&[(&rule.left, from)]));
            let steps = rules.cartesian_product(&all).filter(|(rule, to)| {
                let keeps =
                    (0..from.len()).all(|cell| rule.right[cell] != "-" || from[cell] == to[cell]);
                keeps && self.fits(&[(&rule.left, from), (&rule.right, to)])
            });
            steps.map(|(rule, to)| (rule.label.clone(), rule.cost, to.clone())).collect()
        };
        all.iter().map(|from| (from.clone(), of(from))).collect()
    }
}

/// Relaxes every move until no distance falls.
fn distances(moves: &Moves, is_goal: impl Fn(&Vector) -> bool) -> BTreeMap<Vector, u32> {
    let mut known: BTreeMap<_, _> =
        moves.keys().filter(|own| is_goal(own)).map(|own| (own.clone(), 0)).collect();
    loop {
        let before = known.clone();
        for (from, steps) in moves {
            let through = steps.iter().filter_map(|(_, cost, to)| Some(cost + known.get(to)?));
            if let Some(least) = through.chain(known.get(from).copied()).min() {
                known.insert(from.clone(), least);
            }
        }
        if known == before {
            return known;
        }
    }
}

fn reached(moves: &Moves, start: &Vector) -> BTreeSet<Vector> {
    let mut found = BTreeSet::from([start.clone()]);
    let mut pending = vec![start];
    while let Some(from) = pending.pop() {
        pending
            .extend(moves[from].iter().map(|step| &step.2).filter(|&to| found.insert(to.clone())));
    }
    found
}

fn text_of(vector: &Vector) -> String {
    vector.iter().join(" ")
}

fn assert_levels<'a>(table: &Table<'_, Definition>, distances: impl Iterator<Item = &'a u32>) {
    let expected =
        distances.counts().into_iter().map(|(&distance, count)| (distance, count as u64));
    assert_eq!(
        table.levels().filter(|level| level.1 > 0).collect_vec(),
        expected.sorted().collect_vec()
    );
}

/// Compares the moves, the table, a saved table and bidirectional search with the naive results.
fn check(puzzle: &Definition, moves: &Moves, naive: &BTreeMap<Vector, u32>) {
    let table = Search::new().run(puzzle).unwrap();
    assert_levels(&table, naive.values());
    let folder = tempfile::tempdir().unwrap();
    table.save(folder.path().join("table")).unwrap();
    let saved = Table::open(puzzle, folder.path().join("table")).unwrap();
    let mut pathfinder = Pathfinder::new(puzzle, &Search::new()).unwrap();
    for (vector, steps) in moves.iter().step_by(moves.len().div_ceil(12)) {
        let state = puzzle.parse(&text_of(vector)).unwrap();
        let own = puzzle.successors(&state).into_iter().map(|(played, next)| {
            (
                puzzle.move_name(played).to_owned(),
                puzzle.cost(&state, &played),
                puzzle.format(&next),
            )
        });
        let expected = steps.iter().map(|(name, cost, to)| (name.clone(), *cost, text_of(to)));
        assert_eq!(own.sorted().collect_vec(), expected.sorted().collect_vec());

        let distance = naive.get(vector).copied();
        assert_eq!(
            [table.distance(&state).unwrap(), saved.distance(&state).unwrap()],
            [distance; 2]
        );
        let case = Case::new(state.clone());
        assert_eq!(
            pathfinder.locate(&case).unwrap(),
            distance.map_or(Distance::Unsolvable, Distance::Exactly)
        );
        let Some(solution) = table.solve(&state).unwrap() else { continue };
        assert_eq!(table.length_of_solution(&state, &solution), distance);
        assert_eq!(pathfinder.solve(&case).unwrap().as_ref(), Some(&solution));
        let names = solution.iter().map(|&played| puzzle.move_name(played)).join(" ");
        assert!(puzzle.is_goal(&puzzle.apply(&names, Some(&state)).unwrap()));
    }
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn psvn_files_agree_with_a_naive_reading(seed: u64) {
        let mut random = Random::new(seed);
        let file = File::random(&mut random);
        let puzzle = Definition::from_text("random.psvn", &file.text()).unwrap();
        let mut moves = file.moves();
        let naive = distances(&moves, |own| file.is_goal(own));
        check(&puzzle, &moves, &naive);

        let start = moves.keys().nth(random.below(moves.len())).unwrap().clone();
        let from_start = puzzle.with(Overrides::new().start(text_of(&start))).unwrap();
        let table = Search::new().run(&from_start).unwrap();
        let (solvable, dead): (Vec<_>, Vec<_>) =
            reached(&moves, &start).into_iter().partition(|own| naive.contains_key(own));
        assert_levels(&table, solvable.iter().map(|own| &naive[own]));
        let dead_ends = table.dead_ends().unwrap().map(|own| from_start.format(&own.unwrap()));
        prop_assert_eq!(dead_ends.sorted().collect_vec(), dead.iter().map(text_of).collect_vec());

        if !file.is_goal(&start) {
            let label = &file.rules[0].label;
            moves.remove(&start);
            for steps in moves.values_mut() {
                steps.retain(|step| step.0 == *label && step.2 != start);
                steps.iter_mut().for_each(|step| step.1 = 7);
            }
            let overrides = Overrides::new().forbid(text_of(&start)).moves([label]).cost(label, 7);
            let naive = distances(&moves, |own| file.is_goal(own));
            check(&puzzle.with(overrides).unwrap(), &moves, &naive);
        }
    }

    #[test]
    fn matrix_groups_agree_with_naive_products(seed: u64) {
        let mut random = Random::new(seed);
        let (size, columns, modulo) = [(2, 2, 2), (2, 2, 4), (2, 1, 12), (3, 1, 6), (1, 1, 30)][random.below(5)];
        let all = (0..size * columns).map(|_| 0..modulo).multi_cartesian_product().collect_vec();
        let goal = random.pick(&all).unwrap();
        let has_inverses = random.below(2) == 0;
        let mut builder =
            Definition::builder("random").modulo(modulo as i64).goal(&text_of(goal)).inverses(has_inverses);
        let mut moves: Moves = all.iter().map(|own| (own.clone(), Vec::new())).collect();
        let mut matrices: Vec<(String, Vec<Vector>)> = Vec::new();
        while matrices.len() < 2 {
            let rows = (0..size).map(|_| (0..size).map(|_| random.below(modulo)).collect_vec()).collect_vec();
            let times = |state: &Vector| {
                let entry = |cell: usize| (0..size).map(move |inner| (cell / columns, inner, cell % columns));
                let sum = |cell| entry(cell).map(|(row, inner, column)| rows[row][inner] * state[inner * columns + column]).sum::<usize>();
                (0..size * columns).map(|cell| sum(cell) % modulo).collect_vec()
            };
            let images = all.iter().map(times).collect_vec();
            let name = format!("M{}", matrices.len());
            let signed = rows.iter().map(|row| row.iter().map(|&own| own as i64 - modulo as i64).collect_vec());
            let with_it = builder.clone().matrix(&name, &signed.collect_vec());
            prop_assert_eq!(with_it.build().is_ok(), images.iter().all_unique());
            if images.iter().all_unique() {
                builder = with_it;
                matrices.push((name, images));
            }
        }
        for (name, images) in &matrices {
            let image_of = |images: &[Vector], own: &Vector| images[all.binary_search(own).unwrap()].clone();
            let is_undone_by = |other: &[Vector]| all.iter().all(|own| image_of(other, &image_of(images, own)) == *own);
            let lacks_inverse = !matrices.iter().any(|(_, other)| is_undone_by(other));
            for (from, to) in all.iter().zip(images) {
                moves.get_mut(from).unwrap().push((name.clone(), 1, to.clone()));
                if has_inverses && lacks_inverse {
                    moves.get_mut(to).unwrap().push((format!("{name}'"), 1, from.clone()));
                }
            }
        }
        check(&builder.build().unwrap(), &moves, &distances(&moves, |own| own == goal));
    }
}
