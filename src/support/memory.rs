//! The memory that the process holds.

pub(crate) const MIB: u64 = 1 << 20;

/// The memory that the process holds now, or 0 where the system does not say.
pub(crate) fn resident() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

/// Returns freed memory to the system. The GNU allocator would otherwise keep that memory, and no
/// new mapping could reuse it.
#[allow(unsafe_code)]
pub(crate) fn hand_back_freed() {
    // SAFETY: `malloc_trim` takes no pointer, and touches only memory that is free.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    let _ = unsafe { libc::malloc_trim(0) };
}
