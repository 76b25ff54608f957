//! `analyze`

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use itertools::Itertools;

use super::cluster::Cluster;
use super::options::{OverrideOptions, SearchOptions};
use super::output::{coloured, message, print};
use crate::analysis::{Selection, each_hardest, explore};
use crate::definition::{Definition, Problem};
use crate::report::terminal::Summary;
use crate::report::{Report, SHOWN, chart_file, csv, folder_name, html, json};
use crate::search::{Engine, Event, Plan, Search};
use crate::support::error::{Error, Result};
use crate::support::files::FileSet;
use crate::support::phrases::{excerpt, quoted};

const FILES: [&str; 5] =
    ["distribution.csv", "summary.csv", "hardest.csv", "distribution.svg", "report.html"];

/// Explore puzzles whole, and report their distributions and hardest instances
#[derive(Args)]
#[command(after_help = "Examples:
  antipodes analyze
  antipodes analyze lock --goal 1234
  antipodes analyze cube222 --metric quarter --hardest all --classes
  antipodes analyze pancake:14 --memory 4G --work-dir work")]
pub(super) struct Analyze {
    /// Families such as pancake:11, or .toml or .tws files
    #[arg(value_name = "PUZZLE", default_values = ["lock", "magic-well"])]
    puzzles: Vec<String>,

    /// The folder that gets a folder of reports for each puzzle
    #[arg(long, value_name = "DIR", default_value = "reports")]
    out: PathBuf,

    /// How many hardest instances to list
    #[arg(long, value_name = "N|all", default_value = "20", value_parser = number_or_all)]
    hardest: usize,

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
        let definitions: Vec<Arc<Definition>> =
            self.puzzles.iter().map(|spec| self.overrides.open(spec)).try_collect()?;
        let search =
            Search { max_distance: self.max_distance, ..cluster.share(self.search.start(quiet)?) };
        let searches = definitions.iter().map(|definition| {
            let own_folder = |folder: &PathBuf| {
                if definitions.len() > 1 {
                    folder.join(folder_name(definition))
                } else {
                    folder.clone()
                }
            };
            Search { work_dir: search.work_dir.as_ref().map(own_folder), ..search.clone() }
        });
        let jobs = definitions.iter().zip(searches).collect_vec();
        if !search.is_root() {
            return jobs
                .into_iter()
                .try_for_each(|(definition, search)| assist(definition, &search.silent()));
        }
        let (mut index, batches) = self.prepare(&jobs)?;

        let (mut reports, mut shortage) = (Vec::new(), None);
        for ((definition, search), batch) in jobs.iter().zip(batches) {
            search.tell(Event::Note(&format!("puzzle  {}", excerpt(&definition.name, 200))));
            let (report, stopped) = self.analyze(definition, search, batch)?;
            if !self.json {
                print(format_args!("{}\n", Summary { report: &report, coloured: coloured() }))?;
            }
            reports.push(report);
            shortage = shortage.or(stopped);
        }
        index.write_text("index.html", &html::index(&reports))?;
        index.commit()?;
        if self.json {
            print(format_args!(
                "{:#}\n",
                reports.iter().map(json::report).collect::<serde_json::Value>()
            ))?;
        }
        if !quiet {
            message(format_args!(
                "The reports are in {}; open index.html there.",
                self.out.display()
            ));
        }
        shortage.map_or(Ok(()), Err)
    }

    /// Finds, before any search, whatever would make a later one fail.
    fn prepare(&self, jobs: &[(&Arc<Definition>, Search)]) -> Result<(FileSet, Vec<FileSet>)> {
        if let Some(name) = jobs
            .iter()
            .map(|job| folder_name(job.0))
            .duplicates_by(|name| name.to_lowercase())
            .next()
        {
            return Err(Error::Input(format!(
                "two puzzles would share the folder {}; analyze them one at a time",
                quoted(&name)
            )));
        }
        for (definition, search) in
            jobs.iter().skip(1).filter(|job| job.0.problem == Problem::Goals)
        {
            Plan::new(definition, search)?.engine()?;
        }
        let index = FileSet::new(&self.out)?;
        index.claim("index.html")?;
        let batch = |job: &(&Arc<Definition>, Search)| {
            let batch = FileSet::new(&self.out.join(folder_name(job.0)))?;
            FILES.iter().try_for_each(|name| batch.claim(name).map(drop)).map(|()| batch)
        };
        let batches = jobs.iter().map(batch).try_collect()?;
        Ok((index, batches))
    }

    /// Writes one puzzle's reports. Also returns why memory cut them short, if it did.
    fn analyze(
        &self,
        definition: &Arc<Definition>,
        search: &Search,
        mut batch: FileSet,
    ) -> Result<(Report, Option<Error>)> {
        let (oracle, shortage) = explore(definition, search)?;
        let mut report = Report {
            definition: definition.clone(),
            distribution: oracle.distribution()?,
            hardest: Vec::new(),
        };
        let selection = Selection {
            limit: self.hardest,
            classes: self.classes,
            count_solutions: self.count_solutions,
        };
        csv::write(&mut batch, "hardest.csv", &csv::hardest_header(selection), |rows| {
            each_hardest(&*oracle, &report.distribution, selection, search, |row| {
                rows.push(csv::hardest_row(definition, &row))?;
                report.hardest.extend((report.hardest.len() < SHOWN).then_some(row));
                Ok(())
            })
        })?;
        csv::distribution(&mut batch, &report)?;
        csv::summary(&mut batch, &report)?;
        batch.write_text("distribution.svg", &chart_file(&report))?;
        batch.write_text("report.html", &html::page(&report))?;
        if search.work_dir.is_some() { batch.commit_durably() } else { batch.commit() }?;
        if shortage.is_none() {
            oracle.discard_work();
        }
        Ok((report, shortage))
    }
}

/// The part of a rank other than 0: its share of the blocks, if the puzzle has blocks.
fn assist(definition: &Arc<Definition>, search: &Search) -> Result<()> {
    if definition.problem == Problem::Goals {
        let plan = Plan::new(definition, search)?;
        if plan.engine()? == Engine::Blocks {
            search.tabulate(definition.clone(), plan)?;
        }
    }
    Ok(())
}
