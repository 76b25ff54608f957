//! Several ranks on this machine. These tests need Open MPI's `mpirun`.

use std::process::Command;

use crate::common::{Folder, PROGRAM};
use crate::resume::{interrupt, send};

fn mpirun(ranks: usize, words: &str) -> Command {
    let mut command = Command::new("mpirun");
    command.envs([("OMPI_ALLOW_RUN_AS_ROOT", "1"), ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")]);
    // The launcher gives each rank a terminal of its own.
    command.env("NO_COLOR", "1");
    command
        .args(["--oversubscribe", "--mca", "btl", "self,vader", "-n", &ranks.to_string(), PROGRAM])
        .args(words.split(' '));
    command
}

#[test]
fn any_number_of_ranks_writes_the_same_reports() {
    let folder = Folder::new();
    let puzzles = "pancake:10 hanoi:6 lx:9 lock sliding:2x5 cube333-corners rush-hour:all,size=4";
    let alone = folder.run(&format!("analyze {puzzles} --out alone")).ok();
    for ranks in 1..=3 {
        assert_eq!(
            folder
                .execute(&mut mpirun(ranks, &format!("analyze {puzzles} --out {ranks}")).into())
                .ok(),
            alone
        );
        for name in puzzles.replace([':', ',', '='], "-").split(' ') {
            assert_eq!(
                folder.csv_files(&format!("{ranks}/{name}")),
                folder.csv_files(&format!("alone/{name}"))
            );
        }
    }
}

#[test]
fn a_job_ends_when_a_rank_dies_and_then_resumes() {
    let (folder, words) = (Folder::new(), "analyze lrx:12 --threads 1 --work-dir work");
    folder.run("analyze lrx:12 --out alone").ok();
    let kill_a_rank = |launcher: u32| {
        let ranks =
            Command::new("pgrep").args(["-P", &launcher.to_string()]).output().unwrap().stdout;
        send("KILL", String::from_utf8(ranks).unwrap().lines().last().unwrap().parse().unwrap());
    };
    assert_ne!(interrupt(&folder, &mut mpirun(3, words), "level 3:", 0, kill_a_rank).code, Some(0));
    folder.execute(&mut mpirun(2, words).into()).says(2, &["-n 3"]);
    folder.execute(&mut mpirun(3, words).into()).says(0, &["resuming"]);
    assert_eq!(folder.csv_files("reports/lrx-12"), folder.csv_files("alone/lrx-12"));
    assert_eq!(folder.path("work").read_dir().unwrap().count(), 0);
}

#[test]
fn processes_that_cannot_be_one_job_are_refused() {
    let folder = Folder::new();
    let mut two_puzzles = mpirun(1, "analyze pancake:9 : -n 1");
    two_puzzles.args([PROGRAM, "analyze", "pancake:9", "--goal", "213456789"]);
    folder.execute(&mut two_puzzles.into()).says(2, &["differ in their puzzle"]);
    folder.execute(&mut mpirun(2, "table build pancake:9 --out t").into()).says(2, &["--alone"]);
    folder.execute(&mut mpirun(2, "analyze pancake:9 --alone").into()).ok();
    // Open MPI does not know this variable of MPICH's launcher, and starts a job of one process.
    let foreign = "export PMI_SIZE=2 OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_btl=self";
    folder
        .shell(&format!("{foreign}; antipodes analyze pancake:9"))
        .says(2, &["does not find the others"]);
}

#[test]
fn processes_repeat_a_search_that_keeps_no_distances() {
    let folder = Folder::new();
    let words = "analyze lx:11 --hardest 2 --max-distance 45";
    folder.run(&format!("{words} --out alone")).ok();
    let shared = format!("{words} --threads 1 --memory 28M");
    folder.execute(&mut mpirun(2, &shared).into()).says(0, &["two bits", "is repeated"]);
    assert_eq!(folder.csv_files("reports/lx-11"), folder.csv_files("alone/lx-11"));
}
