//! Running a solver once, whatever it does: it cannot hang us, flood us or outlive us.

use std::ffi::OsString;
use std::io::{Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use super::verdict::{Fault, Verdict, shown};
use crate::support::error::{AtPath, Error, Result};
use crate::support::phrases::{bytes, quoted};
use crate::support::sync::locked;

/// The most that a run may print on standard error.
const MAX_ERRORS: usize = 64 << 20;
/// How much of the end of standard error is kept.
const ERROR_TAIL: usize = 600;
/// How long output is awaited after the solver has ended, from a child that left its group.
const GRACE: Duration = Duration::from_millis(500);

/// The process groups that are running.
static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());

fn running() -> MutexGuard<'static, Vec<u32>> {
    locked(&RUNNING)
}

/// Ends every solver, and lets no other start. For an interrupt.
pub(crate) fn end_all_solvers() {
    let groups = running();
    groups.iter().for_each(|&group| end_group(group));
    std::mem::forget(groups);
}

#[cfg(unix)]
fn end_group(leader: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    if let Some(leader) = Pid::from_raw(leader as i32) {
        let _ = kill_process_group(leader, Signal::KILL);
    }
}

/// Without process groups, only the solver itself is ended.
#[cfg(not(unix))]
fn end_group(_: u32) {}

/// A solver's process. Dropping it ends its group.
struct Group(Child);

impl Drop for Group {
    fn drop(&mut self) {
        end_group(self.0.id());
        let _ = self.0.kill();
        let _ = self.0.wait();
        running().retain(|&group| group != self.0.id());
    }
}

pub(crate) struct Solver {
    /// The program and its arguments. No shell sees them.
    pub(crate) command: Vec<OsString>,
    pub(crate) timeout: Duration,
}

pub(super) struct Run {
    /// What it printed, if it ended well.
    pub(super) output: std::result::Result<Vec<u8>, Fault>,
    pub(super) time: Duration,
}

enum Chunk {
    Output(Vec<u8>),
    Errors(Vec<u8>),
}

impl Solver {
    fn spawn(&self) -> Result<Group> {
        let mut command = Command::new(&self.command[0]);
        command
            .args(&self.command[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut groups = running();
        let child = command.spawn().map_err(|error| {
            let program = self.command[0].to_string_lossy();
            let here = !program.contains('/') && std::path::Path::new(&*program).is_file();
            let hint =
                if here { "; for a file in this folder, put ./ before its name" } else { "" };
            Error::Input(format!("cannot run {}: {error}{hint}", quoted(&program)))
        })?;
        groups.push(child.id());
        Ok(Group(child))
    }

    pub(super) fn run(&self, input: String, max_output: usize) -> Result<Run> {
        let start = Instant::now();
        let mut group = self.spawn()?;
        // These threads end when the pipes close. Nothing waits for them.
        let (sender, chunks) = sync_channel(16);
        if let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (group.0.stdin.take(), group.0.stdout.take(), group.0.stderr.take())
        {
            thread::spawn(move || stdin.write_all(input.as_bytes()));
            forward(stdout, sender.clone(), Chunk::Output);
            forward(stderr, sender, Chunk::Errors);
        }
        let (mut output, mut errors, mut error_bytes) = (Vec::new(), Vec::new(), 0);
        let mut ended: Option<(ExitStatus, Duration)> = None;
        let problem = loop {
            match chunks.recv_timeout(Duration::from_millis(5)) {
                Ok(Chunk::Output(chunk)) => output.extend(chunk),
                Ok(Chunk::Errors(chunk)) => {
                    error_bytes += chunk.len();
                    errors.extend(chunk);
                    errors.drain(..errors.len().saturating_sub(ERROR_TAIL));
                }
                Err(RecvTimeoutError::Disconnected) if ended.is_none() => {
                    thread::sleep(Duration::from_micros(200))
                }
                Err(RecvTimeoutError::Timeout)
                    if ended.is_none_or(|(_, time)| start.elapsed() < time + GRACE) => {}
                Err(_) => {
                    break ended
                        .filter(|(status, _)| !status.success())
                        .map(|(status, _)| (Verdict::Crash, format!("it ended with {status}")));
                }
            }
            if ended.is_none()
                && let Some(status) = group.0.try_wait().at(&self.command[0])?
            {
                ended = Some((status, start.elapsed()));
                end_group(group.0.id());
            }
            if output.len() > max_output || error_bytes > MAX_ERRORS {
                let (stream, limit) = if error_bytes > MAX_ERRORS {
                    ("error", MAX_ERRORS)
                } else {
                    ("output", max_output)
                };
                break Some((
                    Verdict::TooMuchOutput,
                    format!("it printed more than {} on standard {stream}", bytes(limit as u64)),
                ));
            } else if start.elapsed()
                > self.timeout + if ended.is_some() { 2 * GRACE } else { Duration::ZERO }
            {
                break Some((
                    Verdict::TimeLimit,
                    format!("it was still running after {} s", self.timeout.as_secs_f64()),
                ));
            }
        };
        let time = ended.map_or_else(|| start.elapsed(), |(_, time)| time);
        let Some((verdict, mut reason)) = problem else {
            return Ok(Run { output: Ok(output), time });
        };
        if let Some(last) =
            String::from_utf8_lossy(&errors).lines().rfind(|line| !line.trim().is_empty())
        {
            reason = format!(
                "{reason}; its last line on standard error: {}",
                shown(last.trim().as_bytes())
            );
        }
        Ok(Run { output: Err(Fault { verdict, reason, got: shown(&output) }), time })
    }
}

fn forward(
    mut pipe: impl Read + Send + 'static,
    sender: SyncSender<Chunk>,
    wrap: fn(Vec<u8>) -> Chunk,
) {
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = pipe.read(&mut buffer) {
            if sender.send(wrap(buffer[..length].to_vec())).is_err() {
                break;
            }
        }
    });
}
