//! How often to save, so that saving is a small share of a run.

use std::time::{Duration, Instant};

/// Saving may take this long, and this share of the run's time on top.
const FREE_TIME: Duration = Duration::from_millis(400);
const TIME_SHARE: f64 = 0.06;
/// The disk's assumed speed in bytes a second, until a write has been measured.
const FIRST_GUESS: f64 = 300e6;
/// A smaller write takes about as long as any sync, and tells nothing of the disk's speed.
const TELLING_BYTES: u64 = 1 << 25;

pub(super) struct Throttle {
    began: Instant,
    spent: Duration,
    bytes_a_second: f64,
}

impl Throttle {
    pub(super) fn new() -> Self {
        Self { began: Instant::now(), spent: Duration::ZERO, bytes_a_second: FIRST_GUESS }
    }

    /// Whether there is time to save this many bytes now.
    pub(super) fn allows(&self, bytes: u64) -> bool {
        let cost = self.spent.as_secs_f64() + bytes as f64 / self.bytes_a_second;
        cost <= FREE_TIME.as_secs_f64() + TIME_SHARE * self.began.elapsed().as_secs_f64()
    }

    pub(super) fn record(&mut self, bytes: u64, time: Duration) {
        self.spent += time;
        if bytes > TELLING_BYTES {
            self.bytes_a_second = bytes as f64 / time.as_secs_f64();
        }
    }
}
