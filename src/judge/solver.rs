//! Running a solver once, with limits on its time and output. No solver outlives its run.

use std::ffi::{OsStr, OsString};
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::last_words::last_words;
use super::scratch::{Scratch, abandon_scratch_folders};
use super::verdict::{Fault, Verdict, shown};
use crate::definition::NamedFiles;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::abandon_unfinished;
use crate::support::phrases::{bytes, quoted};
use crate::support::shortage::{Remedy, Shortage};
use crate::support::sync::locked;
use crate::support::text::{open, read_all};

/// The most bytes that a run may print on standard error, and how many of the last bytes are kept.
/// The tail is long enough for the deepest stack trace that Java prints.
const MAX_ERRORS: usize = 64 << 20;
const ERROR_TAIL: usize = 128 << 10;
/// How long to await output after the solver exits, in case a child has left its process group.
const GRACE: Duration = Duration::from_millis(500);
/// How often a solver is polled: while its pipes are open, and once it has closed them.
const POLL: Duration = Duration::from_millis(5);
const POLL_CLOSED: Duration = Duration::from_micros(200);

/// A solver with all of its children.
type Child = Arc<Mutex<Box<dyn ChildWrapper>>>;

static RUNNING: Mutex<Vec<Child>> = Mutex::new(Vec::new());

/// Ends every [`Solver`] that is running, and removes every scratch folder, and every file that
/// is half written.
///
/// Call this only from an interrupt handler that exits next. Afterwards, any job that starts a
/// solver or writes a file waits for ever. To stop a job and go on, use a
/// [`Cancellation`](crate::Cancellation).
pub fn clean_up_for_exit() {
    let running = locked(&RUNNING);
    for child in running.iter() {
        end(child);
    }
    std::mem::forget(running);
    abandon_scratch_folders();
    abandon_unfinished();
}

fn end(child: &Child) {
    // Killing fails only if the solver and all of its children have already ended.
    let _ = locked(child).start_kill();
}

/// A child that is ended when this is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        end(&self.0);
        let _ = locked(&self.0).wait();
        locked(&RUNNING).retain(|child| !Arc::ptr_eq(child, &self.0));
    }
}

/// A program that reads cases on standard input and prints their answers, for
/// [`Judge::verify`](crate::Judge::verify).
#[derive(Clone, Debug)]
#[must_use]
pub struct Solver {
    program: OsString,
    arguments: Vec<OsString>,
    pub(super) timeout: Duration,
    pub(super) batch: Option<usize>,
    pub(super) files: NamedFiles,
}

pub(super) struct Run {
    /// The solver's output, or the fault if the run failed.
    pub(super) output: std::result::Result<Vec<u8>, Fault>,
    pub(super) time: Duration,
    /// Whether a signal ended the solver, ours or the system's.
    pub(super) was_killed: bool,
}

enum Chunk {
    Output(Vec<u8>),
    Errors(Vec<u8>),
}

/// What a run has done so far.
#[derive(Default)]
struct Observed {
    output: Vec<u8>,
    error_tail: Vec<u8>,
    error_bytes: usize,
    /// The length of the solver's output file.
    file_bytes: usize,
    /// How the solver ended, and after how long.
    exit: Option<(ExitStatus, Duration)>,
}

impl Solver {
    /// A solver that runs `program` directly, without a shell, for at most 10 seconds a run.
    pub fn new(program: impl Into<OsString>) -> Self {
        Self {
            program: program.into(),
            arguments: Vec::new(),
            timeout: Duration::from_secs(10),
            batch: None,
            files: NamedFiles::default(),
        }
    }

    /// Adds arguments.
    pub fn args<A: Into<OsString>>(mut self, arguments: impl IntoIterator<Item = A>) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    /// The time limit for one run.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Gives each run this many cases. By default, batches start at 1 and grow while quick.
    pub fn batch(self, cases: usize) -> Self {
        Self { batch: Some(cases.max(1)), ..self }
    }

    /// Also gives the solver its input as a file of this name, whatever the judge format says. Each
    /// run then gets a scratch folder, with copies of or links to the current folder's files.
    pub fn input_file(mut self, name: impl Into<String>) -> Self {
        self.files.input = Some(name.into());
        self
    }

    /// Takes the answers from a file of this name in the scratch folder, if the solver writes one.
    pub fn output_file(mut self, name: impl Into<String>) -> Self {
        self.files.output = Some(name.into());
        self
    }

    /// Runs the solver on `input`. Returns `None` if `should_stop` ends the run early.
    pub(super) fn run(
        &self,
        input: Vec<u8>,
        max_output: usize,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<Option<Run>> {
        let has_files = self.files != NamedFiles::default();
        let scratch = has_files.then(|| Scratch::new(&self.files, &input)).transpose()?;
        let output_file = || scratch.as_ref().and_then(Scratch::output);
        let start = Instant::now();
        let running = self.spawn(scratch.as_ref())?;
        let chunks = connect(&running.0, input).map_err(no_thread)?;
        let mut observed = Observed::default();
        let fault = loop {
            let is_closed = observed.receive(&chunks);
            observed.file_bytes = output_file().map_or(0, |(_, length)| length as usize);
            if should_stop() {
                return Ok(None);
            }
            if let Some(fault) = observed.flood(max_output) {
                break Some(fault);
            }
            if let Some((status, time)) = observed.exit {
                if is_closed || start.elapsed() > time + GRACE {
                    break (!status.success())
                        .then(|| Verdict::Crash.because(format!("it ended with {status}")));
                }
            } else if let Some(status) = { locked(&running.0).try_wait() }.at(&self.program)? {
                observed.exit = Some((status, start.elapsed()));
                end(&running.0);
            } else if start.elapsed() > self.timeout {
                let seconds = self.timeout.as_secs_f64();
                break Some(
                    Verdict::TimeLimit.because(format!("it was still running after {seconds} s")),
                );
            } else if is_closed {
                thread::sleep(POLL_CLOSED);
            }
        };
        let time = observed.exit.map_or_else(|| start.elapsed(), |(_, time)| time);
        drop(running);
        let was_killed = observed.exit.is_none_or(|(status, _)| status.code().is_none());
        let output = match output_file() {
            Some((path, _)) if fault.is_none() => open(path)
                .and_then(|file| read_all(path, file, max_output as u64))
                .map_err(|error| Verdict::Malformed.because(error.to_string())),
            _ => observed.into_output(fault),
        };
        Ok(Some(Run { output, time, was_killed }))
    }

    fn spawn(&self, scratch: Option<&Scratch>) -> Result<Running> {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        if let Some(scratch) = scratch {
            let has_folder = Path::new(&self.program).components().count() > 1;
            command = Command::new(if has_folder {
                absolute(&self.program)
            } else {
                self.program.clone()
            });
            command.args(self.arguments.iter().map(|word| seen_from_scratch(word)));
            command.current_dir(scratch.path());
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let mut running = locked(&RUNNING);
        let child = Arc::new(Mutex::new(command.spawn().map_err(|error| self.cannot_run(&error))?));
        running.push(child.clone());
        Ok(Running(child))
    }

    fn cannot_run(&self, error: &io::Error) -> Error {
        let program = self.program.to_string_lossy();
        let is_here = !program.contains('/') && Path::new(&self.program).is_file();
        let hint = if is_here {
            "; for a file in this folder, put ./ before its name"
        } else if program.contains(' ') {
            "; write the command and its arguments as separate words, without quotes round them"
        } else {
            ""
        };
        Error::Input(format!("cannot run {}: {error}{hint}", quoted(&program)))
    }
}

fn absolute(path: &OsStr) -> OsString {
    std::path::absolute(path).map_or_else(|_| path.to_owned(), Into::into)
}

/// An argument, made absolute if it is a path that a scratch folder has no link for.
fn seen_from_scratch(word: &OsStr) -> OsString {
    let path = Path::new(word);
    let has_link = cfg!(unix) && !path.starts_with("..");
    if !has_link && path.exists() { absolute(word) } else { word.to_owned() }
}

impl Observed {
    /// Waits briefly for output, and stores it. Returns whether both pipes are closed.
    fn receive(&mut self, chunks: &Receiver<Chunk>) -> bool {
        match chunks.recv_timeout(POLL) {
            Ok(Chunk::Output(chunk)) => self.output.extend(chunk),
            Ok(Chunk::Errors(chunk)) => {
                self.error_bytes += chunk.len();
                self.error_tail.extend(chunk);
                self.error_tail.drain(..self.error_tail.len().saturating_sub(ERROR_TAIL));
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return true,
        }
        false
    }

    fn flood(&self, max_output: usize) -> Option<Fault> {
        let places = [
            ("on standard error", self.error_bytes, MAX_ERRORS),
            ("on standard output", self.output.len(), max_output),
            ("to its file", self.file_bytes, max_output),
        ];
        let (place, _, limit) = places.into_iter().find(|(_, printed, limit)| printed > limit)?;
        let reason = format!("it printed more than {} {place}", bytes(limit as u64));
        Some(Verdict::TooMuchOutput.because(reason))
    }

    fn into_output(self, fault: Option<Fault>) -> std::result::Result<Vec<u8>, Fault> {
        let Some(mut fault) = fault else { return Ok(self.output) };
        if let Some(words) = last_words(&String::from_utf8_lossy(&self.error_tail)) {
            fault.reason += &format!("; on standard error: {}", shown(words.as_bytes()));
        }
        Err(fault.in_output(&self.output))
    }
}

/// Feeds the child its input, and passes on what it prints. The threads end when the pipes close,
/// and nothing waits for them.
fn connect(child: &Child, input: Vec<u8>) -> io::Result<Receiver<Chunk>> {
    const PIPED: &str = "the child's streams are pipes";
    let mut child = locked(child);
    let mut stdin = child.stdin().take().expect(PIPED);
    thread::Builder::new().spawn(move || stdin.write_all(&input))?;
    let (sender, chunks) = sync_channel(2);
    forward(child.stdout().take().expect(PIPED), sender.clone(), Chunk::Output)?;
    forward(child.stderr().take().expect(PIPED), sender, Chunk::Errors)?;
    Ok(chunks)
}

fn forward(
    mut pipe: impl Read + Send + 'static,
    sender: SyncSender<Chunk>,
    wrap: fn(Vec<u8>) -> Chunk,
) -> io::Result<()> {
    let work = move || {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = pipe.read(&mut buffer) {
            if sender.send(wrap(buffer[..length].to_vec())).is_err() {
                break;
            }
        }
    };
    thread::Builder::new().spawn(work).map(drop)
}

pub(super) fn no_thread(error: io::Error) -> Error {
    let cause = format!("cannot start a thread to run the solver ({error})");
    Shortage::refused_by_system(cause).or(Remedy::FewerThreads).into()
}
