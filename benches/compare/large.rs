//! Checkpoints, disk and ranks, beside the same search in one process's memory.

use std::process::Command;

use crate::measure::{PROGRAM, analyze, heading, measure, scratch};

pub fn disk() {
    heading("puzzle | flags | time | in memory | times as long | memory");
    for (puzzle, limit) in
        [("pancake:12", "--memory 64M"), ("pancake:13", "--memory 256M"), ("sliding:2x7", "")]
    {
        let (plain, saved) =
            (analyze(puzzle, 2), analyze(&format!("{puzzle} {limit} --work-dir work"), 2));
        assert_eq!(plain.counts(), saved.counts());
        let (flags, ratio) = (format!("--work-dir work {limit}"), saved.seconds / plain.seconds);
        println!(
            "| {puzzle} | {} | {:.2} s | {:.2} s | {ratio:.2} | {:.0} MiB |",
            flags.trim(),
            saved.seconds,
            plain.seconds,
            saved.memory
        );
    }
}

pub fn mpi() {
    if !cfg!(feature = "mpi") {
        return println!(
            "Run `cargo bench --features mpi` for this group. It needs Open MPI and GNU time."
        );
    }
    let alone = analyze("pancake:13", 2);
    heading("pancake:13 | time | times as long | memory of the largest rank | share");
    println!(
        "| 1 rank, 2 threads | {:.1} s | 1.00 | {:.0} MiB | 100% |",
        alone.seconds, alone.memory
    );
    for ranks in ["2", "4"] {
        let _ = std::fs::remove_file(scratch("peaks"));
        let mut command = Command::new("mpirun");
        command.args([
            "--oversubscribe",
            "--mca",
            "btl",
            "self,vader",
            "-n",
            ranks,
            "time",
            "-f",
            "%M",
            "-a",
            "-o",
            "peaks",
            PROGRAM,
        ]);
        let run = measure(command.args(["analyze", "pancake:13", "--json", "--threads", "1"]));
        assert_eq!(run.counts(), alone.counts());
        let peaks = std::fs::read_to_string(scratch("peaks")).unwrap();
        let memory =
            peaks.lines().map(|kib| kib.parse::<f64>().unwrap() / 1024.0).fold(0.0, f64::max);
        let (ratio, share) = (run.seconds / alone.seconds, 100.0 * memory / alone.memory);
        println!(
            "| {ranks} ranks, 1 thread each | {:.1} s | {ratio:.2} | {memory:.0} MiB | \
             {share:.0}% |",
            run.seconds
        );
    }
}
