//! CSV, JSON, HTML, SVG and terminal text from an analysis. None of them holds a time.

mod chart;
pub(crate) mod csv;
mod drawing;
pub(crate) mod html;
pub(crate) mod json;
pub(crate) mod terminal;
pub(crate) mod verification;

use std::sync::Arc;

pub(crate) use chart::chart_file;
use itertools::Itertools;

use crate::analysis::{Distribution, Hardest};
use crate::definition::{Definition, Metric, Problem};
use crate::judge::{Answer, Format};

/// How many hardest instances a report keeps, for its page and its JSON.
pub(crate) const SHOWN: usize = 20;

/// What is reported of one puzzle.
pub(crate) struct Report {
    pub(crate) definition: Arc<Definition>,
    pub(crate) distribution: Distribution,
    /// The first few.
    pub(crate) hardest: Vec<Hardest>,
}

/// One level of a distribution.
struct Level {
    distance: usize,
    count: u128,
    cumulative: u128,
    share: f64,
}

/// The name of the puzzle's folder: `pancake-11`, or a file's stem.
pub(crate) fn folder_name(definition: &Definition) -> String {
    match definition.origin.text {
        Some(_) if definition.origin.stem().chars().any(|c| c != '.') => definition.origin.stem(),
        Some(_) => "puzzle".into(),
        None => definition
            .name
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .join("-"),
    }
}

fn solution(definition: &Definition, row: &Hardest) -> String {
    Format::new(definition, Answer::Moves).moves(&row.solution)
}

impl Report {
    /// What an instance is: `state` or `pair`.
    fn unit(&self) -> &'static str {
        if self.definition.problem == Problem::Pairs { "pair" } else { "state" }
    }

    fn levels(&self) -> impl Iterator<Item = Level> + '_ {
        let (total, mut cumulative) = (self.distribution.total() as f64, 0);
        self.distribution.counts.iter().enumerate().map(move |(distance, &count)| {
            cumulative += count;
            Level { distance, count, cumulative, share: count as f64 / total }
        })
    }

    /// The flags that changed the puzzle, as they would be typed.
    fn options(&self) -> String {
        let overrides = &self.definition.origin.overrides;
        let states = |flag: &str, texts: &[String]| {
            texts.iter().map(|text| format!("{flag} \"{text}\"")).collect_vec()
        };
        let moves =
            (!overrides.moves.is_empty()).then(|| format!("--moves {}", overrides.moves.join(",")));
        let metric = overrides.metric.map(|metric| {
            format!("--metric {}", if metric == Metric::Half { "half" } else { "quarter" })
        });
        states("--goal", &overrides.goals)
            .into_iter()
            .chain(states("--forbid", &overrides.forbidden))
            .chain(moves)
            .chain(metric)
            .join(" ")
    }
}

/// A share as a percentage that is never a bare 0.
fn percent(share: f64) -> String {
    if share > 0.0 && share < 0.000_05 { "<0.01%".into() } else { format!("{:.2}%", 100.0 * share) }
}
