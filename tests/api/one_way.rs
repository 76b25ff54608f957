//! A Rust puzzle with one-way moves and only a ranking, through the short forms of the API.

use std::sync::{Arc, Mutex};

use antipodes::{Definition, Engine, Error, Event, Puzzle, Ranking, Search, Table};

/// Numbers below a modulus. A move adds 1 or triples, so moves are one-way.
struct Counter(u64);

impl Puzzle for Counter {
    type State = u64;
    type Move = char;

    fn goals(&self) -> Vec<u64> {
        vec![0, 7]
    }

    fn successors(&self, &n: &u64) -> Vec<(char, u64)> {
        vec![('+', (n + 1) % self.0), ('*', n * 3 % self.0)]
    }

    fn predecessors(&self, &n: &u64) -> Vec<u64> {
        let thirds =
            (0..3).map(|turns| n + turns * self.0).filter(|sum| sum % 3 == 0).map(|sum| sum / 3);
        thirds.chain([(n + self.0 - 1) % self.0]).collect()
    }

    fn ranking(&self) -> Option<&dyn Ranking<u64>> {
        Some(self)
    }
}

impl Ranking<u64> for Counter {
    fn size(&self) -> u64 {
        self.0
    }

    fn rank(&self, &n: &u64) -> Option<u64> {
        Some(n)
    }

    fn unrank(&self, rank: u64) -> u64 {
        rank
    }
}

/// The distances, by relaxing every state until nothing changes.
fn relaxed(puzzle: &Counter) -> Vec<u32> {
    let mut distances: Vec<u32> =
        (0..puzzle.0).map(|n| if puzzle.goals().contains(&n) { 0 } else { 1 << 20 }).collect();
    loop {
        let step = |n: u64| {
            puzzle.successors(&n).iter().fold(distances[n as usize], |best, &(_, next)| {
                best.min(distances[next as usize] + 1)
            })
        };
        let next: Vec<u32> = (0..puzzle.0).map(step).collect();
        if next == distances {
            return distances;
        }
        distances = next;
    }
}

#[test]
fn both_engines_solve_a_users_puzzle() {
    for puzzle in [Counter(9_000), Counter(10_007)] {
        let truth = relaxed(&puzzle);
        for (engine, threads) in
            [(Engine::Sparse, 1), (Engine::Sparse, 3), (Engine::Dense, 1), (Engine::Dense, 3)]
        {
            let table = Search::new().engine(engine).threads(threads).run(&puzzle).unwrap();
            assert_eq!(table.verify(|&n| Some(truth[n as usize])).unwrap(), None);
            assert_eq!(table.states().count(), truth.len());
            assert_eq!(table.distance(&puzzle.0).unwrap(), None);
        }
    }
}

#[test]
fn verify_returns_the_simplest_mismatch() {
    let puzzle = Counter(100);
    let truth = relaxed(&puzzle);
    let mismatch = Search::new()
        .run(&puzzle)
        .unwrap()
        .verify(|&n| Some(truth[n as usize].min(2)))
        .unwrap()
        .unwrap();
    let first = truth.iter().position(|&distance| distance == 3).unwrap() as u64;
    assert_eq!((mismatch.state, mismatch.expected, mismatch.got), (first, 3, Some(2)));
}

#[test]
fn progress_adds_up() {
    let (puzzle, seen) =
        (Definition::load("pancake:6").unwrap(), Arc::new(Mutex::new((0, Vec::new()))));
    let log = seen.clone();
    let search = Search::new().on_progress(move |event| match event {
        Event::Advanced(states) => log.lock().unwrap().0 += states,
        Event::Level { count, .. } => log.lock().unwrap().1.push(count),
        _ => {}
    });
    let counts = search.run(&puzzle).unwrap().counts().to_vec();
    assert_eq!(*seen.lock().unwrap(), (720, counts));
}

#[test]
fn refusals_are_errors() {
    assert!(matches!(Search::new().engine(Engine::Blocks).run(&Counter(10)), Err(Error::Input(_))));
    assert!(matches!(
        Search::new().engine(Engine::Dense).run(&Counter(u64::MAX)),
        Err(Error::TooLarge(_))
    ));
    assert!(matches!(
        Search::new().memory(20 << 20).run(&Counter(1 << 40)),
        Err(Error::TooLarge(_))
    ));
    assert!(matches!(Definition::load("magic-well"), Err(Error::Input(_))));
    let puzzle = Definition::load("pancake:4").unwrap();
    assert!(matches!(
        Table::open(&puzzle, concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml")),
        Err(Error::Damaged { .. })
    ));
}
