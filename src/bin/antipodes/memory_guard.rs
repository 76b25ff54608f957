//! The last line of defence for the memory limit.
//!
//! The library plans each job to fit. What it cannot foresee, such as the size of a definition
//! while it is parsed, is caught here: a thread watches the process, and ends it tidily before the
//! system would. It needs Linux's `/proc`, and elsewhere does nothing.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use antipodes::SystemLimit;
use bytesize::{ByteSize, MIB};

use super::NO_ROOM;
use super::stopping::stop;

/// The approximate memory that a release build's code takes. The guard measures only data, since
/// the system can drop code and read it again.
const CODE: u64 = 6 * MIB;
/// Even the smallest limit allows this much data, so that a plan can be made and refused.
const LEAST_DATA: u64 = 4 * MIB;
/// Until the puzzles are loaded no work can be lost, so the guard acts this much sooner.
const LOADING_MARGIN: u64 = 4 * MIB;
/// Once the puzzles are loaded, a job may exceed the limit by one part in this many, so that
/// rounding does not end it.
const TOLERANCE: u64 = 100;
/// The fastest that a thread fills memory, in bytes a second, and the bounds of a pause.
const FILL_RATE: f64 = 4e9;
const SHORTEST_PAUSE: Duration = Duration::from_millis(1);
const LONGEST_PAUSE: Duration = Duration::from_millis(250);

static IS_LOADED: AtomicBool = AtomicBool::new(false);

/// Starts to hold the process to the user's limit, if there is one, and to the system's.
pub(super) fn start(given: Option<u64>) {
    // The default limit is 7/8 of free memory. The guard allows 15/14 of that, as a reserve.
    let own = given.unwrap_or_else(|| antipodes::available_memory() / 14 * 15);
    let (limit, way_out) = match SystemLimit::read().filter(|system| system.bytes / 8 * 7 < own) {
        Some(system) => {
            (own.min(system.bytes), format!("more memory than {} leaves", system.source))
        }
        None if given.is_some() => (own, "a larger --memory".to_owned()),
        None => (own, "a machine with more free memory".to_owned()),
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let watch = move || {
        while let Some(data) = data_in_memory() {
            let (ceiling, when) = if IS_LOADED.load(Relaxed) {
                (limit.saturating_add(limit / TOLERANCE), "")
            } else {
                (limit.saturating_sub(LOADING_MARGIN), " while the puzzle was loaded")
            };
            let Some(room) = ceiling.saturating_sub(CODE).max(LEAST_DATA).checked_sub(data) else {
                let limit = ByteSize(limit).display().iec();
                let why =
                    format!("error: the memory limit of {limit} was reached{when}\nTry {way_out}.");
                stop(&why, NO_ROOM);
            };
            let pause = Duration::from_secs_f64(room as f64 / FILL_RATE / threads as f64);
            std::thread::sleep(pause.clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
        }
    };
    // If the thread cannot start, each job is still planned to fit the limit.
    let _ = std::thread::Builder::new().spawn(watch);
}

/// Tells the guard that the puzzles are loaded, and that their jobs begin.
pub(super) fn loaded() {
    IS_LOADED.store(true, Relaxed);
}

fn data_in_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:"))?;
    Some(line.trim().strip_suffix(" kB")?.parse::<u64>().ok()? << 10)
}
