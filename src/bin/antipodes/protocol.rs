//! How contest systems call a checker, and what they want back: testlib's way, and Kattis's.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use antipodes::{Error, Result};
use clap::{Arg, Command};
use maud::html;

pub(super) const KATTIS_ACCEPTED: u8 = 42;
pub(super) const KATTIS_REJECTED: u8 = 43;

/// Kattis's positional arguments: the puzzle, the input, the jury's answer and the feedback folder.
const KATTIS_ARGUMENTS: usize = 4;

/// The feedback folder's files: for a verdict on the contestant, and for a fault of the jury.
pub(super) const KATTIS_REPORTS: [&str; 2] = ["judgemessage.txt", "judgeerror.txt"];

/// The first words of a report for each [`Ruling`], and the start of an XML report.
const OPENINGS: [&str; 4] = ["ok ", "wrong answer ", "wrong output format ", "FAIL "];
const XML_OPENING: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?><result outcome = ";

/// The checker's decision. Each value is its exit code under testlib.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ruling {
    Accepted = 0,
    WrongAnswer = 1,
    PresentationError = 2,
    JuryError = 3,
}

pub(super) struct Outcome {
    pub(super) ruling: Ruling,
    pub(super) reason: String,
}

impl Outcome {
    pub(super) fn line(&self) -> String {
        format!("{}{}", OPENINGS[self.ruling as usize], self.reason.replace('\n', " "))
    }

    /// The report that testlib writes under `-appes`.
    pub(super) fn xml(&self) -> String {
        let outcome = match self.ruling {
            Ruling::Accepted => "accepted",
            Ruling::WrongAnswer => "wrong-answer",
            Ruling::PresentationError => "presentation-error",
            Ruling::JuryError => "fail",
        };
        let reason = html! { (self.reason) }.into_string();
        format!("{XML_OPENING}\"{outcome}\">{reason}</result>")
    }

    pub(super) fn exit_code(&self, is_kattis: bool) -> u8 {
        match self.ruling {
            Ruling::Accepted if is_kattis => KATTIS_ACCEPTED,
            Ruling::WrongAnswer | Ruling::PresentationError if is_kattis => KATTIS_REJECTED,
            ruling => ruling as u8,
        }
    }
}

pub(super) fn write_report(path: &Path, text: &str) -> Result<()> {
    std::fs::write(path, text).map_err(|error| Error::io(path, error))
}

/// Whether a file is empty, or holds only a report that an earlier `check` wrote.
pub(super) fn is_report(path: &Path) -> bool {
    const LONGEST_REPORT: u64 = 1 << 16;
    let mut text = String::new();
    let read =
        File::open(path).and_then(|file| file.take(LONGEST_REPORT).read_to_string(&mut text));
    let is_a_verdict =
        OPENINGS.iter().any(|opening| text.starts_with(opening)) && text.lines().count() == 1;
    read.is_ok() && (text.is_empty() || is_a_verdict || text.starts_with(XML_OPENING))
}

/// Picks the puzzle and the files out of a `check` command line that failed to parse. The word
/// after an unknown flag may be that flag's value, so it is left out.
pub(super) fn positional_arguments(arguments: &[OsString], check: &Command) -> Vec<PathBuf> {
    let mut positional = Vec::new();
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        if !text.starts_with('-') {
            positional.push(word.into());
        } else if !text.contains('=')
            && flag_named(&text, check).is_none_or(|flag| flag.get_action().takes_values())
        {
            words.next();
        }
    }
    positional
}

/// Empties the report of a `check` that was called wrongly. A judge would otherwise take an earlier
/// verdict for this one. `files` are the arguments after the puzzle.
pub(super) fn withdraw_verdicts(files: &[PathBuf]) {
    let reports = match files {
        [_, _, folder, ..] if folder.is_dir() => {
            KATTIS_REPORTS.map(|name| folder.join(name)).into()
        }
        [_, _, _, report, ..] if !files[..3].contains(report) => vec![report.clone()],
        _ => Vec::new(),
    };
    for report in reports.iter().filter(|report| report.is_file() && is_report(report)) {
        let _ = write_report(report, "");
    }
}

/// The flag of `check` that a word such as `--table=x` or `-q` names.
fn flag_named<'a>(word: &str, check: &'a Command) -> Option<&'a Arg> {
    let name = word.split('=').next()?;
    check.get_arguments().find(|flag| {
        flag.get_long().is_some_and(|long| name == format!("--{long}"))
            || flag.get_short().is_some_and(|short| name == format!("-{short}"))
    })
}

/// The arguments of `check`, in a form that its parser takes. testlib writes `-appes` with one dash.
/// Kattis adds a problem's own flags after the feedback folder, and they may be anything.
pub(super) fn usual_arguments(arguments: &[OsString], check: &Command) -> Vec<OsString> {
    let is_kattis = arguments.iter().any(|word| word == "--kattis");
    let mut kept = Vec::new();
    let mut files = 0;
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        if is_kattis && files == KATTIS_ARGUMENTS && word != "--kattis" {
            continue;
        }
        if let Some(flag) = flag_named(&text, check) {
            kept.push(word.clone());
            if flag.get_action().takes_values() && !text.contains('=') {
                kept.extend(words.next().cloned());
            }
        } else if text.eq_ignore_ascii_case("-appes") {
            kept.push("--appes".into());
        } else {
            files += usize::from(!text.starts_with('-'));
            kept.push(word.clone());
        }
    }
    kept
}
