//! Progress on standard error: a bar on a terminal, and plain lines elsewhere.

use std::io::{IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};

use crate::search::Event;
use crate::support::phrases::{abbreviated, grouped};
use crate::support::sync::locked;

/// Past this distance, and in tasks without levels, plain lines come only after such a pause.
const EVERY_LEVEL: u32 = 200;
const PAUSE: Duration = Duration::from_secs(2);
/// How often a bar is drawn.
const TICK: Duration = Duration::from_millis(100);

/// An observer that shows progress on standard error, as the program does: a bar on a terminal,
/// and a line for each level elsewhere.
///
/// ```
/// let search = antipodes::Search::new().on_progress(antipodes::progress_bar());
/// ```
pub fn progress_bar() -> impl Fn(Event<'_>) + Send + Sync + 'static {
    let current = Mutex::new(None);
    move |event| show(event, &mut locked(&current))
}

fn show(event: Event<'_>, current: &mut Option<Task>) {
    match (event, current.as_mut()) {
        (Event::Started { unit, total }, _) => *current = Some(Task::new(unit, total)),
        (Event::Note(text), Some(task)) => task.bar.suspend(|| print_line(text)),
        (Event::Note(text), None) => print_line(text),
        (Event::Advanced(count), Some(task)) => task.advance(count),
        (Event::Level { distance, count }, Some(task)) => task.end_level(distance, count),
        (Event::Finished, Some(task)) => {
            task.bar.finish_and_clear();
            *current = None;
        }
        (_, None) => {}
    }
}

/// Standard error may be closed, which is no reason to stop a search.
fn print_line(text: &str) {
    let _ = std::io::stderr().write_all(format!("{text}\n").as_bytes());
}

struct Task {
    unit: String,
    /// It draws nothing where standard error is no terminal, but still counts.
    bar: ProgressBar,
    prints_lines: bool,
    has_levels: bool,
    last_line: Instant,
}

impl Task {
    fn new(unit: &str, total: Option<u64>) -> Self {
        let template = match total {
            Some(_) => "{prefix} {wide_bar} {human_pos} of {human_len} {msg}, {rate}, {eta} left",
            None => "{spinner} {prefix} {human_pos} {msg}, {rate}",
        };
        let style = ProgressStyle::with_template(template)
            .expect("the templates are valid")
            .with_key("rate", write_rate);
        let bar = total.map_or_else(ProgressBar::no_length, ProgressBar::new);
        let bar = bar.with_style(style).with_message(unit.to_owned());
        let is_watched = std::io::stderr().is_terminal();
        if is_watched {
            bar.enable_steady_tick(TICK);
        }
        Self {
            unit: unit.to_owned(),
            bar,
            prints_lines: !is_watched,
            has_levels: false,
            last_line: Instant::now(),
        }
    }

    fn advance(&mut self, count: u64) {
        self.bar.inc(count);
        if !self.has_levels && self.last_line.elapsed() > PAUSE {
            self.print_status(String::new());
        }
    }

    fn end_level(&mut self, distance: u32, count: u64) {
        self.has_levels = true;
        self.bar.set_prefix(format!("level {}", distance + 1));
        if distance <= EVERY_LEVEL || self.last_line.elapsed() > PAUSE {
            self.print_status(format!("level {distance}: {}, ", grouped(count)));
        }
    }

    /// Ends `line` with how far the task is, and prints it.
    fn print_status(&mut self, mut line: String) {
        if !self.prints_lines {
            return;
        }
        self.last_line = Instant::now();
        let done = self.bar.position();
        line += &grouped(done);
        if let Some(total) = self.bar.length() {
            line += &format!(" of {}", grouped(total));
        }
        line += &format!(
            " {}, {}/s",
            self.unit,
            abbreviated(done as f64 / self.bar.elapsed().as_secs_f64())
        );
        // Levels differ too much in cost for an estimate that stays in a log.
        if self.bar.length().is_some() && !self.has_levels {
            line += &format!(", {:#} left", HumanDuration(self.bar.eta()));
        }
        print_line(&line);
    }
}

fn write_rate(state: &ProgressState, out: &mut dyn std::fmt::Write) {
    let _ = write!(out, "{}/s", abbreviated(state.per_sec()));
}
