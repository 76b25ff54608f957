//! Ending the process in the middle of a job: on a signal, or at the memory limit.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use antipodes::{Event, LevelLog};

use super::INTERRUPTED;
use super::output::message;

static LEVELS: LevelLog = LevelLog::new();
static HAS_WORK_DIR: AtomicBool = AtomicBool::new(false);
/// Whether the last search has its reports, and so no checkpoint any more.
static IS_REPORTED: AtomicBool = AtomicBool::new(false);
/// Whether the job can end by itself on request, and whether a signal has made that request.
static CAN_BE_ASKED: AtomicBool = AtomicBool::new(false);
static IS_ASKED: AtomicBool = AtomicBool::new(false);
static IS_STOPPING: AtomicBool = AtomicBool::new(false);

/// Wraps a progress observer, to record how far the job got and to show nothing after a stop.
pub(super) fn observing(
    shown: Option<impl Fn(Event<'_>) + Send + Sync>,
    has_work_dir: bool,
) -> impl Fn(Event<'_>) + Send + Sync {
    HAS_WORK_DIR.store(has_work_dir, Relaxed);
    move |event| {
        LEVELS.record(event);
        if matches!(event, Event::Search { .. }) {
            IS_REPORTED.store(false, Relaxed);
        }
        if let Some(show) = &shown
            && !IS_STOPPING.load(Relaxed)
        {
            show(event);
        }
    }
}

/// Records that the last search is over, and that its reports are written.
pub(super) fn reported() {
    IS_REPORTED.store(true, Relaxed);
}

/// Makes the first signal only [ask](is_asked) the job to end, so that it can print its results.
pub(super) fn ask_first() {
    CAN_BE_ASKED.store(true, Relaxed);
}

pub(super) fn is_asked() -> bool {
    IS_ASKED.load(Relaxed)
}

fn on_signal() {
    if !CAN_BE_ASKED.load(Relaxed) || IS_ASKED.swap(true, Relaxed) {
        stop("interrupted", INTERRUPTED);
    }
}

/// Removes half-written files, prints `why` and how far the job got, and exits.
pub(super) fn stop(why: &str, code: u8) -> ! {
    IS_STOPPING.store(true, Relaxed);
    antipodes::internal::clean_up_for_exit();
    message(format!("\n{why}\n{LEVELS}{}", how_to_resume()).trim_end());
    std::process::exit(code.into());
}

fn how_to_resume() -> String {
    if IS_REPORTED.load(Relaxed) {
        return "The reports of that search are written.".to_owned();
    }
    match LEVELS.saved() {
        Some(distance) => format!("The same command will resume after level {distance}."),
        None if HAS_WORK_DIR.load(Relaxed) => {
            "If the work folder has a checkpoint, the same command will resume from it.".to_owned()
        }
        None if LEVELS.counts().is_empty() => String::new(),
        None => "Nothing was saved. With --work-dir DIR, a run that is stopped can resume.".into(),
    }
}

/// Makes SIGINT, SIGTERM and SIGHUP stop the job. An ignored signal stays ignored, such as SIGHUP
/// under `nohup`, or SIGINT in a script's background job.
pub(super) fn handle_signals() {
    #[cfg(unix)]
    let mut ignored = vec![libc::SIGINT, libc::SIGTERM, libc::SIGHUP];
    #[cfg(unix)]
    ignored.retain(|&signal| is_ignored(signal));
    // Without a handler, an interrupt still ends the process, only less tidily.
    let _ = ctrlc::set_handler(on_signal);
    #[cfg(unix)]
    {
        ignored.into_iter().for_each(ignore);
        // A write past `ulimit -f` then fails, instead of ending the process.
        ignore(libc::SIGXFSZ);
    }
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and without a new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn ignore(signal: libc::c_int) {
    // SAFETY: ignoring a signal installs no code.
    unsafe { libc::signal(signal, libc::SIG_IGN) };
}
