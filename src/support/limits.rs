//! The limits that the system sets on this process: by its cgroups, by `ulimit` and by Slurm.

use std::fs::read_to_string;
use std::path::Path;

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use super::memory::{MIB, resident};

/// A memory limit that the process cannot exceed without being killed or throttled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SystemLimit {
    /// The memory that the limit allows the process, including what the process already holds.
    pub bytes: u64,
    /// The origin of the limit, such as `` `ulimit -v` ``.
    pub source: &'static str,
}

impl SystemLimit {
    /// The tightest limit now, if the system sets any.
    pub fn read() -> Option<Self> {
        let variable = |name: &str| std::env::var(name).ok()?.parse().ok();
        let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
        let in_cgroups = of_cgroups(Path::new("/sys/fs/cgroup"), &groups, resident());
        let limits = in_cgroups.into_iter().chain(of_resources()).chain(of_slurm(variable));
        limits.min_by_key(|limit| limit.bytes)
    }
}

/// Returns the default memory limit: 7/8 of the memory that is free now, both on the machine and
/// within the [`SystemLimit`].
pub fn available_memory() -> u64 {
    let limit = SystemLimit::read().map_or(u64::MAX, |limit| limit.bytes);
    free_on_machine().min(limit) / 8 * 7
}

fn free_on_machine() -> u64 {
    let refresh = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let free = System::new_with_specifics(refresh).available_memory();
    // Without `/proc`, the size of the file cache is unknown, so the cache counts as used.
    #[cfg(target_os = "linux")]
    if free == 0 {
        let system = rustix::system::sysinfo();
        return (system.freeram + system.bufferram) * u64::from(system.mem_unit);
    }
    free
}

/// The files of a memory controller, in one version of cgroups.
struct Controller {
    /// The controller's folder under `/sys/fs/cgroup`, and also its name in `/proc/self/cgroup`.
    name: &'static str,
    /// Each file that holds a limit, with the limit's name in messages.
    limits: &'static [(&'static str, &'static str)],
    usage: &'static str,
    /// The lines of `memory.stat` that count file cache, which the kernel can reclaim.
    cache: [&'static str; 2],
}

const CONTROLLERS: [Controller; 2] = [
    Controller {
        name: "",
        limits: &[
            ("memory.max", "the cgroup's `memory.max`"),
            ("memory.high", "the cgroup's `memory.high`"),
        ],
        usage: "memory.current",
        cache: ["active_file", "inactive_file"],
    },
    Controller {
        name: "memory",
        limits: &[("memory.limit_in_bytes", "the cgroup's `memory.limit_in_bytes`")],
        usage: "memory.usage_in_bytes",
        cache: ["total_active_file", "total_inactive_file"],
    },
];

/// Version 1 of cgroups writes "no limit" as a number near 2^63.
const UNLIMITED: u64 = 1 << 62;

/// Returns the limits that the cgroups in `groups`, and their ancestors, set on a process that
/// already holds `own` bytes.
///
/// In a container, the path of the process's cgroup is missing, and `mount` itself is that cgroup.
fn of_cgroups(mount: &Path, groups: &str, own: u64) -> Vec<SystemLimit> {
    let mut limits = Vec::new();
    for controller in &CONTROLLERS {
        let path = groups.lines().find_map(|line| {
            let (names, path) = line.split_once(':')?.1.split_once(":/")?;
            names.split(',').any(|name| name == controller.name).then_some(path)
        });
        for group in Path::new(path.unwrap_or_default()).ancestors() {
            limits.extend(controller.limits_in(&mount.join(controller.name).join(group), own));
        }
    }
    limits
}

impl Controller {
    fn limits_in(&self, group: &Path, own: u64) -> Vec<SystemLimit> {
        let number = |file: &str| read_to_string(group.join(file)).ok()?.trim().parse::<u64>().ok();
        let mut limits = Vec::new();
        for &(file, source) in self.limits {
            if let Some(limit) = number(file).filter(|&limit| limit < UNLIMITED) {
                let used = number(self.usage).unwrap_or(0).saturating_sub(self.cache_in(group));
                let bytes = limit.saturating_sub(used.saturating_sub(own));
                limits.push(SystemLimit { bytes, source });
            }
        }
        limits
    }

    fn cache_in(&self, group: &Path) -> u64 {
        let statistics = read_to_string(group.join("memory.stat")).unwrap_or_default();
        let entries = statistics.lines().filter_map(|line| line.split_once(' '));
        let of_cache = entries.filter(|(name, _)| self.cache.contains(name));
        of_cache.filter_map(|(_, bytes)| bytes.parse::<u64>().ok()).sum()
    }
}

/// Reads Slurm's memory allocation, because a cluster without cgroups still kills a job that
/// exceeds it. An allocation of 0 means the whole node.
fn of_slurm(variable: impl Fn(&str) -> Option<u64>) -> Option<SystemLimit> {
    let for_processors =
        || variable("SLURM_MEM_PER_CPU")?.checked_mul(variable("SLURM_CPUS_ON_NODE")?);
    let bytes = variable("SLURM_MEM_PER_NODE").or_else(for_processors)?.checked_mul(MIB)?;
    (bytes > 0).then_some(SystemLimit { bytes, source: "Slurm's allocation" })
}

#[cfg(target_os = "linux")]
fn of_resources() -> Vec<SystemLimit> {
    use rustix::process::{Resource, getrlimit};

    // Stacks and the allocator's arenas take address space that they never fill.
    let resources =
        [(Resource::As, 256 * MIB, "`ulimit -v`"), (Resource::Data, 16 * MIB, "`ulimit -d`")];
    let mut limits = Vec::new();
    for (resource, unfilled, source) in resources {
        if let Some(limit) = getrlimit(resource).current {
            let bytes = limit.saturating_sub(unfilled).max(limit / 4);
            limits.push(SystemLimit { bytes, source });
        }
    }
    limits
}

#[cfg(not(target_os = "linux"))]
fn of_resources() -> Vec<SystemLimit> {
    Vec::new()
}

/// Keeps a limit on address space, such as a contest's judge sets, from being used up by threads.
///
/// The GNU allocator reserves a 64 MiB arena for each thread, which counts against `ulimit -v`
/// though it is never filled. Under such a limit, this function makes threads share a few arenas.
/// Call it once, before starting any thread.
#[allow(unsafe_code)]
pub fn share_arenas_if_limited() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if rustix::process::getrlimit(rustix::process::Resource::As).current.is_some() {
        const ARENAS: i32 = 2;
        // SAFETY: `mallopt` takes no pointer, and only changes where later allocations come from.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, ARENAS) };
    }
}

/// The largest file that `ulimit -f` lets the process write.
pub(crate) fn largest_file() -> u64 {
    #[cfg(target_os = "linux")]
    if let Some(bytes) = rustix::process::getrlimit(rustix::process::Resource::Fsize).current {
        return bytes;
    }
    u64::MAX
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The tightest limit that these cgroups and files set on a process that holds 10 bytes.
    fn least(groups: &str, files: &[(&str, &str)]) -> Option<u64> {
        let mount = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = mount.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, format!("{text}\n")).unwrap();
        }
        of_cgroups(mount.path(), groups, 10).iter().map(|limit| limit.bytes).min()
    }

    #[test]
    fn a_nested_group_of_version_1_is_held_by_its_parent() {
        let files = [
            ("memory/memory.limit_in_bytes", "9223372036854771712"),
            ("memory/slurm/job/memory.limit_in_bytes", "5000"),
            ("memory/slurm/job/step/memory.limit_in_bytes", "9223372036854771712"),
        ];
        assert_eq!(least("5:cpu:/\n4:hugetlb,memory:/slurm/job/step\n0::/\n", &files), Some(5000));
        assert_eq!(least("4:memory:/other\n", &files), None);
    }

    #[test]
    fn what_others_use_of_a_group_is_not_free_but_its_file_cache_is() {
        let files = [
            ("job/memory.max", "5000"),
            ("job/memory.current", "4510"),
            ("job/memory.stat", "anon 4010\nfile 500\nactive_file 200\ninactive_file 300"),
            ("job/own/memory.max", "max"),
        ];
        assert_eq!(least("0::/job/own\n", &files), Some(1000));
    }

    #[test]
    fn a_container_is_held_by_the_root_of_its_mount_even_without_proc() {
        let files = [("memory.max", "5000"), ("memory.high", "3000")];
        assert_eq!(least("0::/docker/4f2a\n", &files), Some(3000));
        assert_eq!(least("", &files), Some(3000));
    }

    #[test]
    fn slurm_gives_memory_to_a_node_or_to_each_processor() {
        let by_processor = |name: &str| match name {
            "SLURM_MEM_PER_CPU" => Some(100),
            "SLURM_CPUS_ON_NODE" => Some(4),
            _ => None,
        };
        assert_eq!(of_slurm(by_processor).unwrap().bytes, 400 * MIB);
        assert_eq!(of_slurm(|_| Some(0)), None);
    }
}
