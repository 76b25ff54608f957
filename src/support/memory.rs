//! How much memory there is, and large zeroed arrays.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU64;

use memmap2::MmapMut;
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use super::phrases::bytes;
use crate::support::error::{Error, Result};

pub(crate) const MIB: u64 = 1 << 20;

/// Most of what the machine, the process's cgroup and its address-space limit leave free.
pub(crate) fn default_limit() -> u64 {
    let refresh = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let system = System::new_with_specifics(refresh);
    // A cgroup's own count of free memory leaves out file cache that would be given up.
    let in_cgroup =
        system.cgroup_limits().map(|group| group.total_memory.saturating_sub(group.rss));
    let free = [Some(system.available_memory()), in_cgroup, process_limit()];
    free.into_iter().flatten().min().unwrap_or(0) / 8 * 7
}

/// The tightest limit set on this process alone: by `ulimit -v`, or on a nested cgroup.
#[cfg(target_os = "linux")]
fn process_limit() -> Option<u64> {
    use std::fs::read_to_string;
    use std::path::Path;

    let limits = read_to_string("/proc/self/limits").unwrap_or_default();
    let address_space = limits.lines().find_map(|line| {
        let limit: u64 =
            line.strip_prefix("Max address space")?.split_whitespace().next()?.parse().ok()?;
        // Stacks and the allocator's arenas take address space that they never fill.
        Some(limit.saturating_sub(256 * MIB).max(limit / 4))
    });
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    let own = groups.lines().find_map(|line| line.strip_prefix("0::/")).unwrap_or_default();
    let nested = Path::new(own).ancestors().filter_map(|group| {
        let file = Path::new("/sys/fs/cgroup").join(group).join("memory.max");
        read_to_string(file).ok()?.trim().parse().ok()
    });
    nested.chain(address_space).min()
}

#[cfg(not(target_os = "linux"))]
fn process_limit() -> Option<u64> {
    None
}

/// The memory that the process holds now, or 0 where the system does not say.
pub(crate) fn resident() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

/// Zeroed words that take memory only once touched, and give it back when dropped.
pub(crate) struct Buffer {
    map: MmapMut,
    words: usize,
}

impl Buffer {
    pub(crate) fn zeroed(words: usize) -> Result<Self> {
        let size = words.max(1) * 8;
        let map = MmapMut::map_anon(size).map_err(|error| {
            let size = bytes(size as u64);
            Error::TooLarge(format!(
                "cannot allocate {size} ({error}); try --memory with --work-dir"
            ))
        })?;
        // Huge pages save most TLB misses. The search is right without them.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { map, words })
    }

    /// The words, for threads to change at once.
    #[allow(unsafe_code)]
    pub(crate) fn shared(&mut self) -> &[AtomicU64] {
        // SAFETY: the mapping is page-aligned and holds `words` words, an `AtomicU64` has the
        // layout of a `u64`, and the borrow of `self` keeps every other access away.
        unsafe { std::slice::from_raw_parts(self.map.as_mut_ptr().cast(), self.words) }
    }
}

impl Deref for Buffer {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        bytemuck::cast_slice(&self.map[..self.words * 8])
    }
}

impl DerefMut for Buffer {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.map[..self.words * 8])
    }
}
