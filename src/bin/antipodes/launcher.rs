//! What `mpirun`, `prterun` or `srun` tells a process that it has started.

use antipodes::{Error, Result};

/// The environment variables that hold the size of the job, this process's number, and how many
/// processes share its machine. A PMIx launcher may give only the number.
const SIZES: [&str; 3] = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"];
const NUMBERS: [&str; 1] = ["PMIX_RANK"];
const LOCAL_SIZES: [&str; 2] = ["OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS"];

/// The first of these variables that is a number.
fn first_number(names: &[&str]) -> Option<u64> {
    names.iter().find_map(|name| std::env::var(name).ok()?.parse().ok())
}

/// The number of tasks that Slurm has put on this node. Slurm lists every node: `2(x3),1` is three
/// nodes with two tasks each, and then one with a single task.
fn slurm_tasks_on_node() -> Option<u64> {
    let list = std::env::var("SLURM_STEP_TASKS_PER_NODE").ok()?;
    let mut nodes = Vec::new();
    for entry in list.split(',') {
        let (tasks, times) = entry.trim_end_matches(')').split_once("(x").unwrap_or((entry, "1"));
        nodes.push(std::iter::repeat_n(tasks.parse().ok()?, times.parse().ok()?));
    }
    let mut tasks = nodes.into_iter().flatten();
    match first_number(&["SLURM_NODEID"]) {
        Some(node) => tasks.nth(node as usize),
        None => tasks.max(),
    }
}

/// Whether a launcher has started other processes beside this one, or may have.
pub(super) fn has_company() -> bool {
    first_number(&SIZES).map_or(first_number(&NUMBERS).is_some(), |size| size > 1)
}

/// A lower bound on the number of processes that the launcher has started.
pub(super) fn least_size() -> u64 {
    first_number(&SIZES).or(first_number(&NUMBERS).map(|number| number + 1)).unwrap_or(1)
}

/// How many of the job's processes share this machine's memory, as far as is known.
pub(super) fn on_this_machine() -> u64 {
    first_number(&LOCAL_SIZES).or_else(slurm_tasks_on_node).unwrap_or_else(least_size).max(1)
}

/// The error for a job that cannot be shared among processes, with advice to pass `--alone`.
pub(super) fn refusal(cause: &str) -> Error {
    Error::Input(format!(
        "mpirun or srun has started several copies of this command, but {cause}\nIf each process has \
         work of its own, pass --alone."
    ))
}

/// Refuses to be one of several copies of a command that would each do all of the work.
pub(super) fn check_is_alone(alone: bool) -> Result<()> {
    if has_company() && !alone {
        return Err(refusal("only `analyze` is shared among processes."));
    }
    Ok(())
}
