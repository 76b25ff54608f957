//! The flags that many commands share.

use std::path::{Path, PathBuf};

use antipodes::{
    Definition, Error, Judge, Overrides, Result, Search, Sweep, available_memory, progress_bar,
};
use clap::Args;

use super::choices::{Accept, Answer, Engine, Kernel, Metric, cost, size};
use super::output::tell_notes;
use super::{launcher, memory_guard, stopping};

#[derive(Args)]
#[command(next_help_heading = "Changing the puzzle")]
pub(super) struct OverrideOptions {
    /// Use this state as the goal; write `?` for pieces that do not matter (repeat for several goals). For a KPuzzle, you can give a pattern's .json file
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    goal: Vec<String>,
    /// Forbid solutions to pass through this state; `?` matches any piece (repeat for several)
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    forbid: Vec<String>,
    /// Count, list and test only the states that match this pattern; `?` matches any piece (repeat for several)
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
    only: Vec<String>,
    /// Use only these moves
    #[arg(long, value_name = "A,B", value_delimiter = ',', allow_hyphen_values = true)]
    moves: Vec<String>,
    /// What counts as one move. With `half` a half turn counts 1, and with `quarter` it counts 2. On a board, `move` lets a piece go any distance, and `step` only one cell. In Sokoban, `push` counts only pushes. `analyze` accepts several
    /// [default: the puzzle's own]
    #[arg(
        long,
        value_delimiter = ',',
        ignore_case = true,
        hide_possible_values = true,
        value_name = "half|quarter|move|step|push"
    )]
    metric: Vec<Metric>,
    /// Give a move a cost from 0 to 1000000, which its inverse and powers share (repeat for several)
    #[arg(long, value_name = "MOVE=N", value_delimiter = ',', value_parser = cost, allow_hyphen_values = true)]
    cost: Vec<(String, u32)>,
    /// Count only the states that can be reached from this state; `?` in --goal then matches any piece
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    pub(super) start: Option<String>,
    /// Ignore the puzzle's start, and count every layout of its pieces that can be solved
    #[arg(long, conflicts_with = "start")]
    no_start: bool,
    /// Count by distance from the start, or from the goal if there is none
    #[arg(long)]
    forward: bool,
    /// The level of a Sokoban file. `analyze` also takes `all` [default: 1]
    #[arg(long, value_name = "N|TITLE")]
    level: Option<String>,
    /// Read and write cases in this format: a built-in format's name, or a .toml file that describes one
    #[arg(long, value_name = "NAME|FILE")]
    judge: Option<String>,
}

impl OverrideOptions {
    pub(super) fn open(&self, spec: &str) -> Result<Definition> {
        let overrides = match self.metric[..] {
            [] => self.all_but_metric()?,
            [metric] => self.all_but_metric()?.metric(metric.into()),
            _ => return Err(Error::Input("--metric: only `analyze` takes several".to_owned())),
        };
        Definition::open_with(spec, overrides)
    }

    /// The arguments that may name files which a command reads.
    fn files(&self) -> impl Iterator<Item = &Path> {
        self.goal.iter().chain(&self.judge).map(Path::new)
    }

    pub(super) fn sweep(&self, spec: &str) -> Result<Sweep> {
        let metrics: Vec<_> = self.metric.iter().map(|&metric| metric.into()).collect();
        Sweep::new(spec, &self.all_but_metric()?, &metrics)
    }

    fn all_but_metric(&self) -> Result<Overrides> {
        let mut overrides = Overrides::new().moves(&self.moves);
        for state in &self.goal {
            overrides = overrides.goal_or_file(state)?;
        }
        for state in &self.forbid {
            overrides = overrides.forbid(state);
        }
        for pattern in &self.only {
            overrides = overrides.only(pattern);
        }
        for (name, cost) in &self.cost {
            overrides = overrides.cost(name, *cost);
        }
        if let Some(state) = &self.start {
            overrides = overrides.start(state);
        }
        if self.no_start {
            overrides = overrides.no_start();
        }
        if self.forward {
            overrides = overrides.forward();
        }
        if let Some(level) = &self.level {
            overrides = overrides.level(level);
        }
        match &self.judge {
            Some(format) => overrides.judge(format),
            None => Ok(overrides),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Searching")]
pub(super) struct ResourceOptions {
    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The most memory for the process, such as 512M or 4G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory: Option<u64>,
}

impl ResourceOptions {
    /// Starts the threads and the memory guard, and returns the settings. Call this only once. A
    /// job that `is_shared` with other processes divides the default memory itself.
    pub(super) fn start(&self, is_shared: bool) -> Result<Search> {
        antipodes::internal::share_arenas_if_limited();
        memory_guard::start(self.memory);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        pool.build_global().map_err(|error| {
            Error::TooLarge(format!("cannot start the threads ({error}); try fewer --threads"))
        })?;
        Ok(match self.memory {
            Some(bytes) => Search::new().memory(bytes),
            None if launcher::has_company() && !is_shared => {
                Search::new().memory(available_memory() / launcher::on_this_machine())
            }
            None => Search::new(),
        })
    }
}

#[derive(Args)]
#[command(next_help_heading = "Searching")]
pub(super) struct SearchOptions {
    #[command(flatten)]
    resources: ResourceOptions,
    /// Save progress in this folder, so that the same command can resume, and keep states there if they do not fit in memory
    #[arg(long, value_name = "DIR")]
    pub(super) work_dir: Option<PathBuf>,
    /// The search method. This changes the speed, and never the result
    #[arg(
        long,
        default_value = "auto",
        ignore_case = true,
        hide_possible_values = true,
        value_name = "auto|sparse|dense|blocks|dials"
    )]
    engine: Engine,
    /// Do not use the puzzle's symmetries. This changes the speed, and never the result
    #[arg(long)]
    no_symmetry: bool,
    /// For benchmarks: the vector instructions of the `blocks` engine [default: the fastest]
    #[arg(long, ignore_case = true)]
    kernel: Option<Kernel>,
    /// For benchmarks: make the `blocks` engine compute its index, even if there is room to store it
    #[arg(long)]
    computed_index: bool,
}

impl SearchOptions {
    /// Calls [`ResourceOptions::start`], and adds the search flags and the progress display.
    pub(super) fn start(&self, quiet: bool, is_shared: bool) -> Result<Search> {
        let mut search =
            self.resources.start(is_shared)?.engine(self.engine.into()).symmetry(!self.no_symmetry);
        search = search.computed_index(self.computed_index);
        if let Some(folder) = &self.work_dir {
            search = search.work_dir(folder);
        }
        if let Some(kernel) = self.kernel {
            search = search.kernel(kernel.into());
        }
        let bar = (!quiet).then(progress_bar);
        Ok(search.on_progress(stopping::observing(bar, self.work_dir.is_some())))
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
    pub(super) fn start(&self, spec: &str, quiet: bool) -> Result<(Definition, Search)> {
        let search = self.search.start(quiet, false)?;
        let definition = self.overrides.open(spec)?;
        memory_guard::loaded();
        tell_notes(&definition);
        Ok((definition, search))
    }

    /// The arguments that may name files which a command reads.
    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        self.overrides.files()
    }
}

#[derive(Args)]
pub(super) struct JudgeOptions {
    /// Look distances up in this file from `table build`, instead of searching
    #[arg(long, value_name = "FILE")]
    pub(super) table: Option<PathBuf>,
    /// Ignore everything beyond this distance: longer solutions, and the instances that need them
    #[arg(long, value_name = "N")]
    max_distance: Option<u32>,
    /// Use your own pattern database: a table whose goal has `?`, or a file from --guide-dir (repeat for several)
    #[arg(long, value_name = "FILE")]
    pub(super) guide: Vec<PathBuf>,
    /// Save the pattern databases that antipodes builds in this folder, and reuse them in later runs
    #[arg(long, value_name = "DIR")]
    guide_dir: Option<PathBuf>,
}

impl JudgeOptions {
    pub(super) fn judge<'a>(&self, definition: &'a Definition, search: &Search) -> Judge<'a> {
        let search = self.guide.iter().fold(search.clone(), Search::guide);
        let search = self.guide_dir.iter().fold(search, Search::guide_dir);
        let mut judge = Judge::new(definition, &search);
        if let Some(distance) = self.max_distance {
            judge = judge.max_distance(distance);
        }
        match &self.table {
            Some(path) => judge.table(path),
            None => judge,
        }
    }
}

/// What a solver's output must be.
#[derive(Args)]
pub(super) struct AnswerOptions {
    /// What the output has for each case
    #[arg(long, default_value = "judge", ignore_case = true)]
    answer: Answer,
    /// Which solutions are right [default: those that the judge format wants]
    #[arg(long, ignore_case = true)]
    accept: Option<Accept>,
    /// The same as --accept first
    #[arg(long, conflicts_with = "accept")]
    strict: bool,
}

impl AnswerOptions {
    pub(super) fn applied<'a>(&self, judge: Judge<'a>) -> Judge<'a> {
        let accept = self.accept.or(self.strict.then_some(Accept::First));
        accept.map(Into::into).into_iter().fold(judge.answer(self.answer.into()), Judge::accept)
    }
}
