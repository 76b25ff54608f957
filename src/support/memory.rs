//! How much memory there is, and large zeroed arrays.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU64;

use memmap2::MmapMut;
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use super::error::Result;
use super::phrases::bytes;
use super::shortage::Shortage;

pub(crate) const MIB: u64 = 1 << 20;

/// The limit on memory where none is given: 7/8 of what the machine, the process's cgroup and its
/// address-space limit leave free now.
pub fn available_memory() -> u64 {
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

    use rustix::process::{Resource, getrlimit};

    let mut limits = Vec::new();
    if let Some(address_space) = getrlimit(Resource::As).current {
        // Stacks and the allocator's arenas take address space that they never fill.
        limits.push(address_space.saturating_sub(256 * MIB).max(address_space / 4));
    }
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    let own = groups.lines().find_map(|line| line.strip_prefix("0::/")).unwrap_or_default();
    for group in Path::new(own).ancestors() {
        let file = Path::new("/sys/fs/cgroup").join(group).join("memory.max");
        limits.extend(read_to_string(file).unwrap_or_default().trim().parse::<u64>());
    }
    limits.into_iter().min()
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
            Shortage::refused_by_system(format!("cannot allocate {} ({error})", bytes(size as u64)))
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
