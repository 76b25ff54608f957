//! Which folder a report goes to, so that it never takes the place of a report worth keeping.
//!
//! A question is a puzzle with the options that change it. A question's report goes to the puzzle's
//! usual folder, unless that folder holds the report of another question, or a fuller report of the
//! same question. The report then goes to a sibling folder, whose name tells how the two differ.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::csv::{self, SUMMARY};
use super::html::FOOTER;
use super::subject::Subject;
use super::summary::{Summary, USUAL_FOLDER};
use crate::support::level_sizes::LevelSizes;
use crate::support::owned::{Written, question_of};

/// The most characters that options add to the name of a folder.
const LONGEST_SUFFIX: usize = 40;

/// The result that is about to be written.
pub(super) struct Finding<'a> {
    pub(super) kind: FindingKind,
    pub(super) summary: Summary,
    /// The number of instances at each distance.
    pub(super) counts: &'a LevelSizes<u128>,
}

#[derive(Clone, Copy)]
pub(super) enum FindingKind {
    Analysis,
    /// A diameter, with the eccentricity of every state.
    ExactDiameter,
    DiameterBounds,
}

/// The folders that the reports of one question may go to.
pub(super) struct Placement {
    /// The folder that holds the report folders of all puzzles.
    pub(super) parent: PathBuf,
    /// The name of the puzzle's usual folder.
    pub(super) name: String,
    pub(super) subject: Subject,
}

impl Placement {
    /// Returns the folder for `finding`, or for a complete analysis if `finding` is `None`.
    pub(super) fn folder_for(&self, finding: Option<&Finding<'_>>) -> PathBuf {
        let usual = self.parent.join(&self.name);
        if !has_report(&usual) && self.siblings().all(|folder| !self.is_own(&folder, finding)) {
            return usual;
        }
        let own = std::iter::once(usual.clone()).chain(self.siblings());
        let own = own.filter(|folder| self.is_own(folder, finding)).collect_vec();
        if let Some(folder) = own.iter().find(|folder| may_replace(folder, finding)) {
            return folder.clone();
        }
        let stem = match (own.first(), finding) {
            (Some(fuller), Some(finding)) => {
                let name = fuller.file_name().expect("it is in a folder").to_string_lossy();
                format!("{name}-{}", finding.shortfall())
            }
            _ => format!("{}{}", self.name, self.suffix_beside(&usual)),
        };
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        let mut folders =
            std::iter::once(stem.clone()).chain(numbered).map(|name| self.parent.join(name));
        folders.find(|folder| !folder.exists()).expect("some number is free")
    }

    /// The other folders whose names begin as the usual one does, in the order of their names.
    fn siblings(&self) -> impl Iterator<Item = PathBuf> {
        let prefix = format!("{}-", self.name);
        let entries = self.parent.read_dir().into_iter().flatten().flatten();
        let named =
            entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix));
        named.map(|entry| entry.path()).sorted()
    }

    /// Whether a folder has a report of this question. A folder without a manifest is judged only
    /// by the name, the options and the figures in its summary.
    fn is_own(&self, folder: &Path, finding: Option<&Finding<'_>>) -> bool {
        if !has_report(folder) {
            return false;
        }
        if let Some(written) = question_of(folder, SUMMARY) {
            return written == Written::For(self.subject.question.clone());
        }
        Summary::read(folder).is_some_and(|stored| {
            stored.title() == self.subject.title()
                && finding.is_none_or(|finding| finding.agrees_with(&stored, folder))
        })
    }

    /// Returns a suffix that tells this question's options from the options in the usual folder.
    fn suffix_beside(&self, usual: &Path) -> String {
        if Summary::read(usual).is_none_or(|stored| stored.options == self.subject.options) {
            return String::new();
        }
        let words = self.subject.options.split(|c: char| !c.is_alphanumeric());
        let words = words.filter(|word| !word.is_empty()).join("-");
        let words: String = words.chars().take(LONGEST_SUFFIX).collect();
        format!("-{}", if words.is_empty() { "plain" } else { words.trim_end_matches('-') })
    }
}

fn has_report(folder: &Path) -> bool {
    Summary::read(folder).is_some()
        || question_of(folder, SUMMARY).is_some() && folder.join(SUMMARY).exists()
}

/// Whether `finding` can replace the folder's report of the same question without losing anything.
fn may_replace(folder: &Path, finding: Option<&Finding<'_>>) -> bool {
    let Some((Finding { kind, summary, .. }, stored)) = finding.zip(Summary::read(folder)) else {
        return true;
    };
    match kind {
        FindingKind::Analysis => {
            summary.is_complete
                || !stored.is_complete && summary.max_distance >= stored.max_distance
        }
        // The files of an analysis that was cut short would not fit the diameter's summary.
        FindingKind::ExactDiameter => stored.is_complete,
        FindingKind::DiameterBounds => stored.is_complete && !csv::has_eccentricities(folder),
    }
}

impl Finding<'_> {
    /// Whether the report in a folder could be of the same puzzle. If either search was cut short,
    /// the two must agree as far as both go.
    fn agrees_with(&self, stored: &Summary, folder: &Path) -> bool {
        if self.summary.is_complete && stored.is_complete {
            return self.summary.has_figures_of(stored);
        }
        csv::read_counts(folder, stored.max_distance as usize + 1).is_some_and(|counts| {
            let shared = 0..=counts.len().min(self.counts.len()) - 1;
            counts.within(shared.clone()) == self.counts.within(shared)
        })
    }

    /// A word for the name of a folder, which says what the finding lacks.
    fn shortfall(&self) -> &'static str {
        match self.kind {
            FindingKind::Analysis => "partial",
            FindingKind::ExactDiameter => "diameter",
            FindingKind::DiameterBounds => "bounds",
        }
    }
}

/// Whether antipodes wrote a file of a report, by its text alone.
pub(super) fn is_report_file(name: &str, text: &str) -> bool {
    let header = match name.rsplit_once('.') {
        _ if name == USUAL_FOLDER => return true,
        Some((_, "html")) => return text.contains(FOOTER),
        Some((_, "svg")) => return text.contains(".bar.last{fill:"),
        Some(("distribution", _)) => "distance,count,cumulative,share\n",
        Some(("hardest", _)) => "instance,distance,solution",
        Some(("levels", _)) => "instance,distance,component_size,solution\n",
        Some(("components", _)) => "distance,count\n",
        Some(("dead-ends", _)) => "dead_end,from,move\n",
        Some(("eccentricity", _)) => "eccentricity,count\n",
        Some(("distributions", _)) => "puzzle,options,distance,count\n",
        _ => "puzzle,counted,total,max_distance,hardest_count,mean_distance,",
    };
    text.starts_with(header)
}
