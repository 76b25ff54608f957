//! Under the variables that `mpirun`, `prterun` and `srun` set.

use crate::common::Folder;

#[test]
fn separate_copies_of_one_job_are_refused_unless_they_are_wanted() {
    let folder = Folder::new();
    for launcher in
        ["PMIX_RANK=1", "OMPI_COMM_WORLD_SIZE=2", "PMI_SIZE=2", "SLURM_STEP_NUM_TASKS=2"]
    {
        let mut commands = vec!["table build pancake:5 --out t", "diameter pancake:5"];
        commands.extend((!cfg!(feature = "mpi")).then_some("analyze pancake:5"));
        for command in commands {
            folder.shell(&format!("export {launcher}; antipodes {command}")).says(2, &["--alone"]);
            folder.shell(&format!("export {launcher}; antipodes {command} --alone")).ok();
        }
    }
    folder.shell("export PMIX_RANK=0 SLURM_STEP_NUM_TASKS=1; antipodes analyze pancake:5").ok();
}

#[test]
fn copies_on_one_machine_share_its_memory() {
    let slurm =
        "export SLURM_MEM_PER_NODE=800 SLURM_STEP_NUM_TASKS=8 SLURM_STEP_TASKS_PER_NODE='4(x2)'";
    let run = Folder::new().shell(&format!("{slurm}; antipodes analyze pancake:13 --alone"));
    run.says(3, &["the limit is 175.0 MiB", "Slurm's allocation"]);
}
