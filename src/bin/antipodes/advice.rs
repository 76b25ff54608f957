//! The library's errors in terms of flags, with advice that the failed command can follow.

use antipodes::{
    Conflict, Error, Remedy, Resource, Setting, Shortage, SystemLimit, available_memory,
};
use bytesize::{ByteSize, MIB};
use clap::parser::ValueSource;
use clap::{ArgMatches, Command};

/// Knows the flags of the command that is running.
pub(super) struct Advisor {
    /// The command's long flags, and the subset that the user gave.
    known: Vec<String>,
    given: Vec<String>,
}

impl Advisor {
    pub(super) fn new(command: Command, matches: &ArgMatches) -> Self {
        if let Some((name, matches)) = matches.subcommand() {
            return Self::new(
                command.find_subcommand(name).expect("it was parsed").clone(),
                matches,
            );
        }
        let mut advisor = Self { known: Vec::new(), given: Vec::new() };
        for argument in command.get_arguments() {
            let Some(flag) = argument.get_long() else { continue };
            advisor.known.push(flag.to_owned());
            if matches.value_source(argument.get_id().as_str()) == Some(ValueSource::CommandLine) {
                advisor.given.push(flag.to_owned());
            }
        }
        advisor
    }

    fn has(&self, flag: &str) -> bool {
        self.known.iter().any(|known| known == flag)
    }

    fn was_given(&self, flag: &str) -> bool {
        self.given.iter().any(|given| given == flag)
    }

    pub(super) fn explain(&self, error: &Error) -> String {
        match error {
            Error::Shortage(shortage) => self.explain_shortage(shortage),
            Error::OneCaseAnInput => {
                format!("{error}, with --out DIR")
            }
            Error::UnknownPuzzle { .. } => {
                format!("{error}\n`antipodes list` shows the built-in puzzles.")
            }
            Error::TooManyInstances { .. } => format!("{error}; try --sample N instead of --all"),
            Error::Override { setting: Setting::Goal, .. } => with_flag("--goal", error),
            Error::Override { setting: Setting::Forbidden, .. } => with_flag("--forbid", error),
            Error::Override { setting: Setting::Move, .. } => with_flag("--moves", error),
            Error::Override { setting: Setting::Start, .. } => with_flag("--start", error),
            Error::Override { setting: Setting::Level, .. } => with_flag("--level", error),
            Error::Override { setting: Setting::Cost, .. } => with_flag("--cost", error),
            Error::Override { setting: Setting::Only, .. } => with_flag("--only", error),
            Error::Override { setting: Setting::Judge, .. } => with_flag("--judge", error),
            Error::WorkDir { conflict: Conflict::PastMaxDistance(_), .. } => {
                format!("{error}, which is past --max-distance")
            }
            Error::WorkDir { conflict: Conflict::Processes(count), .. } => {
                format!("{error}; launch it with -n {count}")
            }
            Error::Syntax { cause, .. }
                if cause.contains("list of moves") && self.has("scramble") =>
            {
                format!("{error}\nTry --scramble.")
            }
            Error::Unreadable { .. } if self.was_given("scramble") => {
                format!("{error}\nScrambles are read from a file, or from standard input.")
            }
            _ => error.to_string(),
        }
    }

    fn explain_shortage(&self, shortage: &Shortage) -> String {
        let mut text = shortage.to_string();
        if shortage.resource == Resource::Limit && shortage.states.is_some() {
            text += "\nNo --memory or --work-dir is enough.";
        }
        let mut ways: Vec<String> =
            shortage.remedies.iter().filter_map(|&remedy| self.way(remedy, shortage)).collect();
        if shortage.resource == Resource::Disk {
            let way = if self.was_given("work-dir") {
                "a --work-dir on a larger disk"
            } else {
                "a larger disk"
            };
            ways.insert(0, way.into());
        }
        if !ways.is_empty() {
            text += &format!("\nTry {}.", ways.join("; or "));
        }
        text
    }

    /// Words `remedy` in this command's flags, or returns `None` if it has no such flag.
    fn way(&self, remedy: Remedy, shortage: &Shortage) -> Option<String> {
        let (flag, way) = match remedy {
            Remedy::Memory(needed) => ("memory", self.more_memory(needed, shortage.available)),
            Remedy::WorkDir(disk) => (
                "work-dir",
                format!("--work-dir DIR, on a disk with {} free", ByteSize(disk).display().iec()),
            ),
            Remedy::AnyWorkDir => ("work-dir", "--work-dir DIR, to use the disk".into()),
            Remedy::MaxDistance(distance) => (
                "max-distance",
                format!("--max-distance {distance}, to count only the states up to that distance"),
            ),
            Remedy::FewerMoves => ("moves", "fewer moves, with --moves".into()),
            Remedy::OneGoal if !self.was_given("goal") => {
                ("goal", "--goal STATE, to count the distances to one goal".into())
            }
            Remedy::SmallerSample if self.has("count") => ("count", "a smaller --count".into()),
            Remedy::SmallerSample => ("sample", "a smaller --sample".into()),
            Remedy::NoClasses => ("classes", "leaving out --classes".into()),
            Remedy::NoSolutionCounts => ("count-solutions", "leaving out --count-solutions".into()),
            Remedy::FewerThreads => ("threads", "fewer --threads".into()),
            _ => return None,
        };
        self.has(flag).then_some(way)
    }

    /// Advises how to get more memory. A higher `--memory` helps only if the machine has that much.
    fn more_memory(&self, needed: Option<u64>, limit: Option<u64>) -> String {
        let least = needed.or(limit.map(|limit| limit + 1)).unwrap_or(0);
        if !self.was_given("memory") || least > available_memory() {
            return match SystemLimit::read().filter(|limit| limit.bytes / 8 * 7 < least) {
                Some(limit) => format!("more memory than {} leaves", limit.source),
                None => "a machine with more free memory".into(),
            };
        }
        match needed {
            Some(needed) => format!("--memory {}M", needed.div_ceil(MIB)),
            None => "a larger --memory".into(),
        }
    }
}

/// The message for a wrong override, with its flag in place of the words before its quoted value.
fn with_flag(flag: &str, error: &Error) -> String {
    format!("{flag} {}", error.to_string().trim_start_matches(|c| c != '`'))
}
