//! Timing whole processes, and work in this one.

use std::fs::File;
use std::hint::black_box;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_antipodes");
pub const MIB: f64 = (1 << 20) as f64;
/// A quick command is repeated for about this many seconds, up to `MOST_RUNS` times.
const SECONDS: f64 = 6.0;
const MOST_RUNS: usize = 9;

/// A file in the benchmark's own folder, where every command runs.
pub fn scratch(name: &str) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("compare");
    std::fs::create_dir_all(&folder).unwrap();
    folder.join(name)
}

pub fn puzzle_file(name: &str) -> String {
    let source = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("benches/puzzles").join(name);
    std::fs::copy(source, scratch(name)).unwrap();
    name.to_owned()
}

/// Whether a job has one of the texts that `ONLY` lists between slashes.
pub fn is_wanted(job: &str) -> bool {
    std::env::var("ONLY").unwrap_or_default().split('/').any(|text| job.contains(text))
}

pub struct Measured {
    pub seconds: f64,
    /// The processor time of all threads.
    pub processor_seconds: f64,
    /// The peak resident size, in MiB.
    pub memory: f64,
    /// The seconds from the last level's line of progress to the end.
    pub after_search: f64,
    /// The start of standard output.
    pub output: String,
}

pub fn once(command: &mut Command) -> Measured {
    let (start, output) = (Instant::now(), scratch("output"));
    command.current_dir(scratch("")).stdout(File::create(&output).unwrap()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let (mut searched, mut last) = (start, String::new());
    for line in BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap) {
        if line.starts_with("level") {
            searched = Instant::now();
        }
        last = line;
    }
    let used = child.wait4().unwrap();
    let (seconds, after_search) = (start.elapsed().as_secs_f64(), searched.elapsed().as_secs_f64());
    assert!(used.status.success(), "{command:?}: {last}");
    let lines = BufReader::new(File::open(output).unwrap()).lines().take(10_000);
    Measured {
        seconds,
        processor_seconds: (used.rusage.utime + used.rusage.stime).as_secs_f64(),
        memory: used.rusage.maxrss as f64 / MIB,
        after_search,
        output: lines.map(|line| line.unwrap() + "\n").collect(),
    }
}

/// The run with the median time.
pub fn measure(command: &mut Command) -> Measured {
    let mut runs = vec![once(command)];
    while runs.len() < MOST_RUNS && runs[0].seconds * (runs.len() + 2) as f64 <= SECONDS {
        runs.extend([once(command), once(command)]);
    }
    median(runs)
}

/// The least time of a few runs.
pub fn seconds<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    let timed = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64()
    };
    (0..runs).map(timed).fold(f64::MAX, f64::min)
}

pub fn median(mut runs: Vec<Measured>) -> Measured {
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    runs.swap_remove(runs.len() / 2)
}

pub fn antipodes(words: &str) -> Measured {
    measure(Command::new(PROGRAM).args(words.split_whitespace()))
}

/// The whole `analyze` process, reports included.
pub fn analyze(words: &str, threads: usize) -> Measured {
    antipodes(&format!("analyze --json --threads {threads} {words}"))
}

impl Measured {
    /// The distribution that `analyze` printed.
    pub fn counts(&self) -> Vec<u64> {
        let json: serde_json::Value = serde_json::from_str(&self.output).unwrap();
        json[0]["distribution"]
            .as_array()
            .unwrap()
            .iter()
            .map(|level| level["count"].as_str().unwrap().parse().unwrap())
            .collect()
    }

    pub fn states(&self) -> f64 {
        self.counts().iter().sum::<u64>() as f64
    }
}

pub fn heading(columns: &str) {
    println!("| {columns} |\n|{}", " --- |".repeat(columns.split('|').count()));
}
