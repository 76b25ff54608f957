//! `analyze`

use std::path::PathBuf;

use antipodes::{Definition, Error, Plan, Report, ReportFolder, Result, Search, Selection};
use clap::Args;

use super::cluster::Cluster;
use super::memory_guard;
use super::options::{OverrideOptions, SearchOptions};
use super::output::{coloured, message, print};

/// Explore puzzles whole, and report their distributions and hardest instances
#[derive(Args)]
#[command(after_help = "Examples:
  antipodes analyze
  antipodes analyze lock --goal 1234
  antipodes analyze cube222 --metric quarter --hardest all --classes
  antipodes analyze pancake:14 --memory 4G --work-dir work")]
pub(super) struct Analyze {
    /// Families such as pancake:11, or definition files
    #[arg(value_name = "PUZZLE", default_values = ["lock", "magic-well"])]
    puzzles: Vec<String>,
    /// The folder that gets a folder of reports for each puzzle
    #[arg(long, value_name = "DIR", default_value = "reports")]
    out: PathBuf,
    /// How many hardest instances to list [default: 20, or fewer if they are slow to solve]
    #[arg(long, value_name = "N|all", value_parser = number_or_all)]
    hardest: Option<usize>,
    /// List one hardest instance of each symmetry class, with the class's size
    #[arg(long)]
    classes: bool,
    /// Count the shortest solutions of each hardest instance listed
    #[arg(long)]
    count_solutions: bool,
    /// Stop after the level at this distance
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

impl Analyze {
    pub(super) fn run(&self, quiet: bool, cluster: &Cluster) -> Result<()> {
        let search = self.search.start(quiet || !cluster.is_root(), cluster.is_shared())?;
        let definitions: Vec<Definition> =
            self.puzzles.iter().map(|spec| self.overrides.open(spec)).collect::<Result<_>>()?;
        memory_guard::loaded();
        let search = cluster.share(search);
        // Whatever would make a later puzzle fail is found before any search.
        let plans: Vec<_> = definitions
            .iter()
            .map(|definition| self.plan(definition, search.clone()))
            .collect::<Result<_>>()?;
        if !cluster.is_root() {
            return plans.into_iter().try_for_each(Plan::assist);
        }
        let mut folder = ReportFolder::new(&self.out)?;
        let places: Vec<_> = definitions
            .iter()
            .map(|definition| folder.reserve(definition))
            .collect::<Result<_>>()?;

        let selection = self
            .hardest
            .map_or_else(Selection::default, Selection::first)
            .classes(self.classes)
            .count_solutions(self.count_solutions);
        let mut reports = Vec::new();
        let mut shortage = None;
        let mut printed = Ok(());
        for (plan, place) in plans.into_iter().zip(places) {
            let analysis = plan.analyze()?;
            let report = place.write(&analysis, selection)?;
            if analysis.shortage().is_none() {
                super::stopping::reported();
            }
            // A terminal that has gone must not cost the other puzzles their reports.
            printed = printed.and(self.print_summary(&report));
            tell_omissions(&report, quiet);
            reports.push(report);
            shortage = shortage.or(analysis.shortage().cloned());
        }
        folder.write_index(&reports)?;
        printed?;
        if self.json {
            print(Report::json_array(&reports) + "\n")?;
        }
        if !quiet {
            message(format_args!(
                "The reports are in {}; open index.html there.",
                self.out.display()
            ));
        }
        shortage.map_or(Ok(()), |shortage| Err(Error::from(shortage)))
    }

    fn plan<'p>(
        &self,
        definition: &'p Definition,
        mut search: Search,
    ) -> Result<Plan<'p, Definition>> {
        if let Some(distance) = self.max_distance {
            search = search.max_distance(distance);
        }
        if let Some(folder) = &self.search.work_dir
            && self.puzzles.len() > 1
        {
            search = search.work_dir(folder.join(ReportFolder::name_of(definition)));
        }
        search.plan(definition)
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

fn tell_omissions(report: &Report, quiet: bool) {
    for omission in report.omissions() {
        message(format_args!("note: {omission}"));
    }
    let distribution = report.distribution();
    if !quiet && distribution.is_complete() && !distribution.diameter().is_exact() {
        message("note: The diameter takes more searches; `antipodes diameter` makes them.");
    }
}
