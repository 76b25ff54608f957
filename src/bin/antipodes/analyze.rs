//! The `analyze` command. A member is one puzzle of those that a range or a list stands for.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use antipodes::{
    Definition, Error, ErrorKind, Member, Overview, Plan, PuzzleFolder, Report, ReportFolder,
    Result, Search, Selection, Shortage, Skipped, progress_bar_after,
};
use clap::Args;

use super::advice::Advisor;
use super::cluster::Cluster;
use super::memory_guard;
use super::options::{OverrideOptions, SearchOptions};
use super::output::{coloured, message, print, tell_notes};

/// A member of a sweep that is finished within this time prints no progress.
const QUICK_MEMBER: Duration = Duration::from_secs(2);

/// Count a puzzle's states by their distance from solved, and list the hardest
#[derive(Args)]
#[command(after_help = "Examples:
  antipodes analyze
  antipodes analyze pancake:4..11
  antipodes analyze topspin:8..10,k=3..5 --metric half,quarter
  antipodes analyze lock --goal 1234
  antipodes analyze levels.xsb --level all --dead-ends
  antipodes analyze rush-hour:all,size=5
  antipodes analyze cube222 --metric quarter --hardest all --classes
  antipodes analyze pancake:14 --memory 4G --work-dir work")]
pub(super) struct Analyze {
    /// Families such as pancake:11, ranges of them such as pancake:4..11, or definition files
    #[arg(value_name = "PUZZLE", default_values = ["lock", "magic-well"])]
    puzzles: Vec<String>,
    /// The folder for the reports; each puzzle gets a folder inside it
    #[arg(long, value_name = "DIR", default_value = "reports")]
    out: PathBuf,
    /// How many of the hardest instances, and of a game's hardest levels, to list [default: 20, or fewer if they are slow to solve]
    #[arg(long, value_name = "N|all", value_parser = number_or_all)]
    hardest: Option<usize>,
    /// List only one of the hardest instances that are symmetric to each other, with their number
    #[arg(long)]
    classes: bool,
    /// Count the shortest solutions of each hardest instance listed
    #[arg(long)]
    count_solutions: bool,
    /// Write dead-ends.csv, with each move from a solvable state to an unsolvable one
    #[arg(long, conflicts_with_all = ["forward", "max_distance"])]
    dead_ends: bool,
    /// Count only the states up to this distance
    #[arg(long, value_name = "N")]
    max_distance: Option<u32>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    overrides: OverrideOptions,

    #[command(flatten)]
    search: SearchOptions,
}

fn number_or_all(text: &str) -> std::result::Result<usize, &'static str> {
    if text.eq_ignore_ascii_case("all") {
        Ok(usize::MAX)
    } else {
        text.parse().map_err(|_| "expected a number or `all`")
    }
}

/// A puzzle that is ready to be searched.
struct Job {
    definition: Arc<Definition>,
    plan: Plan<'static, Definition>,
    /// The puzzle's report folder, once it is reserved.
    place: Option<PuzzleFolder>,
}

/// What the searches so far have left for the end of the run.
struct Outcome {
    overview: Overview,
    /// The reports, which are kept only for `--json`.
    reports: Vec<Report>,
    written: usize,
    /// The kind of error of each member that was skipped.
    failures: Vec<ErrorKind>,
    /// The shortage of the first search that was cut short by memory.
    shortage: Option<Shortage>,
    /// Any error from printing. It is deferred, so that a closed terminal loses no later report.
    printed: Result<()>,
}

impl Outcome {
    fn pass_over(&mut self, member: &Member, error: &Error) {
        self.overview.add_failure(member, error);
        self.failures.push(error.kind());
    }
}

impl Analyze {
    pub(super) fn run(&self, quiet: bool, cluster: &Cluster, advisor: &Advisor) -> Result<()> {
        let quiet = quiet || !cluster.is_root();
        let search = self.search.start(quiet, cluster.is_shared())?;
        let mut members = Vec::new();
        for spec in &self.puzzles {
            for member in self.overrides.sweep(spec)? {
                // Ranges may overlap.
                if !member.is_swept() || !members.contains(&member) {
                    members.push(member);
                }
            }
        }
        let is_comparison = members.len() > 1 || members.iter().any(Member::is_swept);
        // Required puzzles are opened and planned before any search, so that they fail early. In a
        // cluster every puzzle is required, since the processes could not agree on what to skip.
        let mut required = Vec::new();
        for member in &members {
            let is_required = !member.is_swept() || cluster.is_shared();
            required.push(is_required.then(|| member.open()).transpose()?);
        }
        memory_guard::loaded();
        let search = cluster.share(search);
        let mut jobs = Vec::new();
        for (member, definition) in members.iter().zip(required) {
            let job = definition.map(|own| self.plan(member, own, &search, is_comparison, quiet));
            jobs.push(job.transpose()?);
        }
        if !cluster.is_root() {
            return jobs.into_iter().flatten().try_for_each(|job| job.plan.assist());
        }
        let mut folder = ReportFolder::new(&self.out)?;
        if is_comparison {
            folder.reserve_overview()?;
        }
        for (member, job) in members.iter().zip(&mut jobs) {
            if let Some(job) = job {
                job.place = Some(reserve(&mut folder, member, &job.definition)?);
            }
        }

        let mut outcome = Outcome {
            overview: Overview::new(),
            reports: Vec::new(),
            written: 0,
            failures: Vec::new(),
            shortage: None,
            printed: Ok(()),
        };
        let mut skipped = Skipped::default();
        for (member, job) in members.iter().zip(jobs) {
            let is_required = job.is_some();
            if !is_required && let Some(error) = skipped.ruling_out(member) {
                outcome.pass_over(member, error);
                continue;
            }
            let job =
                job.map_or_else(|| self.plan(member, member.open()?, &search, true, quiet), Ok);
            match job.and_then(|job| self.search(member, job, &mut folder, quiet, &mut outcome)) {
                Err(error) if !is_required => {
                    let error = skipped.add(member, error)?;
                    message(format_args!("skipped {member}\nerror: {}\n", advisor.explain(error)));
                    outcome.pass_over(member, error);
                }
                other => other?,
            }
        }
        self.finish(folder, outcome, is_comparison, quiet)
    }

    fn selection(&self) -> Selection {
        self.hardest
            .map_or_else(Selection::default, Selection::first)
            .classes(self.classes)
            .count_solutions(self.count_solutions)
            .dead_ends(self.dead_ends)
    }

    fn plan(
        &self,
        member: &Member,
        definition: Definition,
        search: &Search,
        is_one_of_several: bool,
        quiet: bool,
    ) -> Result<Job> {
        let definition = Arc::new(definition);
        let mut search = search.clone().keep_table(self.selection().keep_table());
        if member.is_swept() && !quiet {
            let bar = Some(progress_bar_after(QUICK_MEMBER));
            search =
                search.on_progress(super::stopping::observing(bar, self.search.work_dir.is_some()));
        }
        if let Some(distance) = self.max_distance {
            search = search.max_distance(distance);
        }
        if is_one_of_several && let Some(folder) = &self.search.work_dir {
            let name = ReportFolder::name_of(&*definition, member.variant().as_deref());
            search = search.work_dir(folder.join(name));
        }
        Ok(Job { plan: search.plan(definition.clone())?, definition, place: None })
    }

    fn search(
        &self,
        member: &Member,
        Job { definition, plan, place }: Job,
        folder: &mut ReportFolder,
        quiet: bool,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let place = place.map_or_else(|| reserve(folder, member, &definition), Ok)?;
        let analysis = plan.analyze()?;
        let report = place.write(&analysis, self.selection()).inspect_err(|error| {
            // The counts may have taken hours, so they are shown even if no report can be written.
            if error.kind() == ErrorKind::TooLarge
                && let Ok(counts) = analysis.report(Selection::first(0))
            {
                _ = self.print_summary(&counts);
            }
        })?;
        let usual = self.out.join(ReportFolder::name_of(&*definition, member.variant().as_deref()));
        match analysis.shortage() {
            Some(shortage) => _ = outcome.shortage.get_or_insert_with(|| shortage.clone()),
            None => super::stopping::reported(),
        }
        // A sweep prints only its table.
        if outcome.printed.is_ok() && !member.is_swept() {
            outcome.printed = self.print_summary(&report);
            tell_omissions(&report, quiet);
        }
        tell_notes(&definition);
        if let Some(folder) = report.folder().filter(|&folder| folder != usual && usual.exists()) {
            let [usual, folder] = [&usual, folder].map(Path::display);
            message(format_args!(
                "This report is in {folder}, so that the one in {usual} is kept."
            ));
        }
        outcome.overview.add(&report);
        outcome.written += 1;
        outcome.reports.extend(self.json.then_some(report));
        Ok(())
    }

    fn finish(
        &self,
        folder: ReportFolder,
        outcome: Outcome,
        is_comparison: bool,
        quiet: bool,
    ) -> Result<()> {
        let Outcome { overview, reports, written, failures, shortage, printed } = outcome;
        if written > 0 && is_comparison {
            folder.write_overview(&overview)?;
        } else if written > 0 {
            folder.write_index()?;
        }
        printed?;
        if self.json {
            print(Report::json_array(&reports) + "\n")?;
        } else if is_comparison {
            print(overview)?;
        }
        if written > 0 && !quiet {
            let out = self.out.display();
            message(format_args!("The reports are in {out}; open index.html there."));
        }
        let left_out =
            format!("{} of {} puzzles could not be run", failures.len(), failures.len() + written);
        match (shortage, failures.is_empty()) {
            (Some(shortage), _) => Err(shortage.into()),
            (None, true) => Ok(()),
            (None, false) if failures.contains(&ErrorKind::Input) => Err(Error::Input(left_out)),
            (None, false) => Err(Error::TooLarge(left_out)),
        }
    }

    fn print_summary(&self, report: &Report) -> Result<()> {
        if self.json {
            Ok(())
        } else if coloured() {
            print(format_args!("{}\n", report.coloured()))
        } else {
            print(format_args!("{report}\n"))
        }
    }
}

fn reserve(folder: &mut ReportFolder, member: &Member, own: &Definition) -> Result<PuzzleFolder> {
    folder.reserve_variant(own, member.variant().as_deref())
}

fn tell_omissions(report: &Report, quiet: bool) {
    for omission in report.omissions() {
        message(format_args!("note: {omission}"));
    }
    let distribution = report.distribution();
    let has_diameter = distribution.is_complete() && distribution.components().is_none();
    if !quiet && has_diameter && !distribution.diameter().is_exact() {
        message(
            "note: This search gives only bounds on the diameter. For the exact value, run `antipodes diameter`.",
        );
    }
}
