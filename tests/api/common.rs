//! A small puzzle in Rust, whose optional methods can be turned on and off.

use std::sync::{Arc, Mutex};

use antipodes::{Cancellation, Event, Packing, Puzzle, Ranking, Search};

/// A counter on a ring. A move adds or takes away 1 or 7.
#[derive(Clone, Copy)]
pub struct Ring {
    pub size: u64,
    pub is_ranked: bool,
    pub is_symmetric: bool,
}

pub const PLAIN: Ring = Ring { size: 200, is_ranked: false, is_symmetric: false };
pub const RANKED: Ring = Ring { is_ranked: true, ..PLAIN };
pub const SYMMETRIC: Ring = Ring { is_symmetric: true, ..PLAIN };

impl Puzzle for Ring {
    type State = u64;
    type Move = i64;

    fn goals(&self) -> Vec<u64> {
        vec![0]
    }

    fn successors(&self, &place: &u64) -> Vec<(i64, u64)> {
        let moved = |step| (place + self.size).wrapping_add_signed(step) % self.size;
        [1, -1, 7, -7].map(|step| (step, moved(step))).into()
    }

    fn is_reversible(&self) -> bool {
        true
    }

    fn each_symmetric(&self, &place: &u64, visit: &mut dyn FnMut(u64)) {
        if self.is_symmetric {
            visit((self.size - place) % self.size);
        }
    }

    fn ranking(&self) -> Option<&dyn Ranking<u64>> {
        self.is_ranked.then_some(self)
    }

    fn packing(&self) -> Option<&dyn Packing<u64>> {
        Some(self)
    }
}

impl Ranking<u64> for Ring {
    fn size(&self) -> u64 {
        self.size
    }

    fn rank(&self, &place: &u64) -> Option<u64> {
        (place < self.size).then_some(place)
    }

    fn unrank(&self, rank: u64) -> u64 {
        rank
    }
}

impl Packing<u64> for Ring {
    fn identity(&self) -> String {
        format!("a ring of {}", self.size)
    }

    fn words(&self) -> usize {
        1
    }

    fn pack(&self, &place: &u64, words: &mut [u64]) {
        words[0] = place;
    }

    fn unpack(&self, words: &[u64]) -> u64 {
        words[0]
    }
}

/// The distances of the levels that searches make.
#[derive(Clone, Default)]
pub struct Levels(Arc<Mutex<Vec<u32>>>);

impl Levels {
    pub fn noted_by(&self, search: Search) -> Search {
        let levels = self.clone();
        search.on_progress(move |event| {
            if let Event::Level { distance, .. } = event {
                levels.0.lock().unwrap().push(distance);
            }
        })
    }

    pub fn all(&self) -> Vec<u32> {
        self.0.lock().unwrap().clone()
    }
}

/// Settings that cancel their job once it has made the level at `distance`.
pub fn cancelling_after(distance: u32, search: Search) -> Search {
    let cancellation = Cancellation::new();
    search.cancel_on(&cancellation).on_progress(move |event| {
        if matches!(event, Event::Level { distance: reached, .. } if reached == distance) {
            cancellation.cancel();
        }
    })
}

pub fn files_in(folder: &std::path::Path) -> usize {
    folder.read_dir().unwrap().count()
}
