//! The flags that many commands share.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;

use super::progress::Progress;
use crate::analysis::{Oracle, oracle};
use crate::definition::{Definition, Metric, Overrides};
use crate::search::{Engine, Kernel, Search};
use crate::support::error::{Error, Result};

#[derive(Args)]
#[command(next_help_heading = "Changing the puzzle")]
pub(super) struct OverrideOptions {
    /// Search towards this state instead (repeat for several)
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    goal: Vec<String>,

    /// Never enter this state (repeat for several)
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    forbid: Vec<String>,

    /// Use only these moves
    #[arg(long, value_name = "A,B", value_delimiter = ',', allow_hyphen_values = true)]
    moves: Vec<String>,

    /// Which powers of a move cost 1 [default: half for .tws files and twisty puzzles, else
    /// quarter]
    #[arg(long, ignore_case = true, hide_possible_values = true, value_name = "half|quarter")]
    metric: Option<Metric>,
}

impl OverrideOptions {
    pub(super) fn open(&self, spec: &str) -> Result<Arc<Definition>> {
        let overrides = Overrides {
            goals: self.goal.clone(),
            forbidden: self.forbid.clone(),
            moves: self.moves.clone(),
            metric: self.metric,
        };
        Definition::open(spec, overrides).map(Arc::new)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Searching")]
pub(super) struct SearchOptions {
    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// The most memory for the process, such as 512M or 4G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory: Option<u64>,

    /// Keep checkpoints here, and what --memory cannot hold; the same command resumes
    #[arg(long, value_name = "DIR")]
    work_dir: Option<PathBuf>,

    /// The engine, for comparing; it never changes a result
    #[arg(
        long,
        default_value = "auto",
        ignore_case = true,
        hide_possible_values = true,
        value_name = "auto|sparse|dense|blocks"
    )]
    engine: Engine,

    /// Use no symmetry, for comparing; it never changes a result
    #[arg(long)]
    no_symmetry: bool,

    /// The block engine's instructions, for comparing [default: the fastest]
    #[arg(long, ignore_case = true)]
    kernel: Option<Kernel>,
}

impl SearchOptions {
    /// Starts the threads, and returns the settings. Call it once.
    pub(super) fn start(&self, quiet: bool) -> Result<Search> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        pool.build_global().map_err(|error| {
            Error::TooLarge(format!("cannot start the threads ({error}); try fewer --threads"))
        })?;
        let search = Search::new().engine(self.engine).symmetry(!self.no_symmetry);
        let search = Search {
            memory: self.memory,
            work_dir: self.work_dir.clone(),
            kernel: self.kernel,
            ..search
        };
        let progress = Progress::default();
        Ok(if quiet { search } else { search.on_progress(move |event| progress.tell(event)) })
    }
}

/// One puzzle, with the ways to change and search it.
#[derive(Args)]
pub(super) struct PuzzleOptions {
    #[command(flatten)]
    overrides: OverrideOptions,

    #[command(flatten)]
    search: SearchOptions,
}

impl PuzzleOptions {
    pub(super) fn start(&self, spec: &str, quiet: bool) -> Result<(Arc<Definition>, Search)> {
        Ok((self.overrides.open(spec)?, self.search.start(quiet)?))
    }
}

#[derive(Args)]
pub(super) struct TableOption {
    /// Look distances up in this file from `table build`, instead of searching
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
}

impl TableOption {
    /// An oracle whose checkpoints go when it does.
    pub(super) fn oracle(
        &self,
        definition: &Arc<Definition>,
        search: &Search,
    ) -> Result<Box<dyn Oracle>> {
        oracle(definition, search, self.table.as_deref()).inspect(|oracle| oracle.discard_work())
    }
}

/// `512M`, `1.5G` or `4GiB`, in powers of 1024.
fn size(text: &str) -> std::result::Result<u64, String> {
    let text = text.trim().to_lowercase();
    let (number, unit) =
        text.split_at(text.find(|c: char| c.is_alphabetic()).unwrap_or(text.len()));
    let power = ["", "k", "m", "g", "t"]
        .iter()
        .position(|&letter| letter == unit.trim_end_matches('b').trim_end_matches('i'));
    let bytes = number
        .trim()
        .parse::<f64>()
        .ok()
        .zip(power)
        .map(|(number, power)| number * 1024_f64.powi(power as i32));
    bytes
        .filter(|&bytes| bytes >= 1024.0)
        .map(|bytes| bytes as u64)
        .ok_or_else(|| "expected a size such as 512M or 4G".into())
}

pub(super) fn seconds(text: &str) -> std::result::Result<Duration, String> {
    let seconds = text
        .trim_end_matches('s')
        .parse()
        .ok()
        .filter(|&seconds: &f64| seconds > 0.0 && seconds <= 1e9);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| "expected a number of seconds above 0 and up to 1e9, such as 2.5".into())
}
