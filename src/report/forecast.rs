//! Estimating how long a search will still take, from the sizes and times of its levels.
//!
//! The levels of most puzzles rise and fall like a bell curve, so their growth factor shrinks steadily.
//! The forecast takes the one rate of shrinking at which the further levels hold exactly the states
//! that are left. A level's time goes by the cache lines that it touches and not by its states, so all
//! large levels take about equally long, and the small ones at the end take next to nothing.

use std::time::Duration;

/// There is no forecast until a twentieth of the states have been found.
const TELLING_DIVISOR: u64 = 20;
/// A level counts as large if it has at least one in 500 of all states.
const LARGE_DIVISOR: f64 = 500.0;
/// A search with more further levels than this gets no forecast.
const MOST_LEVELS: usize = 10_000;

/// The last levels of a search whose number of states is known.
#[derive(Clone, Copy, Default)]
pub(super) struct Forecast {
    /// The sizes and times of the last three levels, oldest first.
    sizes: [u64; 3],
    times: [Duration; 3],
}

impl Forecast {
    pub(super) fn add_level(&mut self, size: u64, time: Duration) {
        self.sizes = [self.sizes[1], self.sizes[2], size];
        self.times = [self.times[1], self.times[2], time];
    }

    /// The time from the end of the last level to the end of the search, if the levels allow an
    /// estimate. `found` is the number of states in all finished levels.
    pub(super) fn time_left(&self, found: u64, total: u64) -> Option<Duration> {
        if self.sizes[0] == 0 || found < total / TELLING_DIVISOR {
            return None;
        }
        let left = total.saturating_sub(found) as f64;
        let (mut too_fast, mut too_slow) = (0.0, 1.0);
        for _ in 0..f32::MANTISSA_DIGITS {
            let shrinking = f64::midpoint(too_fast, too_slow);
            if self.further_levels(shrinking).sum::<f64>() < left {
                too_fast = shrinking;
            } else {
                too_slow = shrinking;
            }
        }
        let states: f64 = self.further_levels(too_slow).sum();
        let large =
            self.further_levels(too_slow).filter(|&size| size >= total as f64 / LARGE_DIVISOR);
        // Levels that have stopped growing too early are no bell curve.
        let is_bell = states >= left / 2.0;
        let time = self.times[2].max((self.times[1] + self.times[2]) / 2);
        is_bell.then(|| time * large.count() as u32)
    }

    /// The sizes of the further levels, if the growth factor shrinks by this factor at each.
    fn further_levels(&self, shrinking: f64) -> impl Iterator<Item = f64> {
        // The levels of a bipartite graph may alternate, so the growth is taken over two of them.
        let [oldest, _, last] = self.sizes.map(|size| size as f64);
        let next = move |&(size, growth): &(f64, f64)| {
            Some((size * growth * shrinking, growth * shrinking))
        };
        let levels = std::iter::successors(Some((last, (last / oldest).sqrt())), next).skip(1);
        levels.map(|(size, _)| size).take_while(|&size| size >= 1.0).take(MOST_LEVELS)
    }
}

#[test]
fn the_large_levels_that_are_left_are_foreseen_to_within_a_third() {
    let puzzle = crate::Definition::open("sliding:3x3").unwrap();
    let table = crate::Search::new().run(&puzzle).unwrap();
    let (counts, total) = (table.counts(), 181_440);
    let mut forecast = Forecast::default();
    let mut estimates = 0;
    for (distance, &size) in counts.iter().enumerate() {
        forecast.add_level(size, Duration::from_secs(1));
        let found: u64 = counts[..=distance].iter().sum();
        let Some(time) = forecast.time_left(found, total) else {
            assert!(found < total / 20 || found > total / 10 * 9, "level {distance}");
            continue;
        };
        let large =
            counts[distance + 1..].iter().filter(|&&size| size >= total / 500).count() as u64;
        assert!(time.as_secs().abs_diff(large) <= 1 + large / 3, "level {distance}: {time:?}");
        estimates += 1;
    }
    assert!(estimates >= 12);
}
