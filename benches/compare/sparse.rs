//! A puzzle in Rust on the sparse engine: beside a queue and a `HashSet`, and on disk.

use std::collections::{HashSet, VecDeque};
use std::process::Command;

use antipodes::{Packing, Puzzle, Search};

use crate::measure::{MIB, Measured, heading, measure};

/// The first argument of a process that makes one search.
pub const CHILD: &str = "--sparse-child";

/// Beads of three colours in a row, of which some stretches turn as rings. A bead is two bits.
struct Rings {
    is_packed: bool,
}

/// With 8, 5 and 5 of each colour, they have 11,027,016 arrangements.
const BEADS: u32 = 18;
const GOAL: u64 = 0b10_10_10_10_10_01_01_01_01_01;
/// The first bead and the length of each.
const STRETCHES: [(u32, u32); 4] = [(0, 7), (4, 8), (9, 9), (0, BEADS)];

fn neighbours(state: u64) -> [u64; 2 * STRETCHES.len()] {
    std::array::from_fn(|index| {
        let (first, length) = STRETCHES[index / 2];
        let mask = (1 << (2 * length)) - 1;
        let beads = state >> (2 * first) & mask;
        let shift = if index % 2 == 0 { 2 } else { 2 * length - 2 };
        let turned = (beads << shift | beads >> (2 * length - shift)) & mask;
        state ^ (beads ^ turned) << (2 * first)
    })
}

impl Puzzle for Rings {
    type State = u64;
    type Move = usize;

    fn goals(&self) -> Vec<u64> {
        vec![GOAL]
    }

    fn successors(&self, &state: &u64) -> Vec<(usize, u64)> {
        neighbours(state).into_iter().enumerate().collect()
    }

    fn is_reversible(&self) -> bool {
        true
    }

    fn packing(&self) -> Option<&dyn Packing<u64>> {
        self.is_packed.then_some(self)
    }
}

impl Packing<u64> for Rings {
    fn identity(&self) -> String {
        format!("rings {STRETCHES:?}")
    }

    fn words(&self) -> usize {
        1
    }

    fn pack(&self, &state: &u64, words: &mut [u64]) {
        words[0] = state;
    }

    fn unpack(&self, words: &[u64]) -> u64 {
        words[0]
    }
}

fn plain_search() -> Vec<u64> {
    let mut seen = HashSet::from([GOAL]);
    let mut queue = VecDeque::from([(GOAL, 0)]);
    let mut counts = Vec::new();
    while let Some((state, distance)) = queue.pop_front() {
        counts.resize(distance + 1, 0);
        counts[distance] += 1;
        for next in neighbours(state) {
            if seen.insert(next) {
                queue.push_back((next, distance + 1));
            }
        }
    }
    counts
}

/// Makes the search that the arguments name, and prints its counts.
pub fn child(arguments: &[String]) {
    let mut search = Search::new().threads(2);
    if let Some(bytes) = arguments.get(1) {
        search = search.memory(bytes.parse().unwrap()).work_dir("rings-work");
    }
    let counts = match arguments[0].as_str() {
        "plain" => plain_search(),
        kind => search.run(&Rings { is_packed: kind == "packed" }).unwrap().counts().to_vec(),
    };
    println!("{counts:?}");
}

fn run(arguments: &[&str]) -> Measured {
    measure(Command::new(std::env::current_exe().unwrap()).arg(CHILD).args(arguments))
}

pub fn compare() {
    let plain = run(&["plain"]);
    let packed = run(&["packed"]);
    let quarter = (packed.memory / 4.0 * MIB) as u64;
    heading("search | time | memory | times faster than plain | times as long as packed");
    for (name, own) in [
        ("a queue and a `HashSet`", &plain),
        ("without a packing", &run(&["unpacked"])),
        ("with a packing", &packed),
        ("the same on disk, in a quarter of that memory", &run(&["packed", &quarter.to_string()])),
    ] {
        assert_eq!(own.output, plain.output);
        println!(
            "| {name} | {:.2} s | {:.0} MiB | {:.1} | {:.1} |",
            own.seconds,
            own.memory,
            plain.seconds / own.seconds,
            own.seconds / packed.seconds
        );
    }
}
