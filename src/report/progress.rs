//! Progress on standard error: a bar on a terminal, and plain lines elsewhere.

use std::io::Write;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use console::Term;
use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};

use crate::search::Event;
use crate::support::phrases::{abbreviated, grouped};
use crate::support::sync::locked;

/// Up to this distance, every level gets a line. Past it, and in tasks without levels, lines are at
/// least `PAUSE` apart.
const EVERY_LEVEL: u32 = 200;
const PAUSE: Duration = Duration::from_secs(2);
/// How often a bar is drawn.
const TICK: Duration = Duration::from_millis(100);

/// The time left is shown once a task has run for `TELLING_TIME` and is 1/`TELLING_PART` done.
const TELLING_TIME: Duration = Duration::from_secs(1);
const TELLING_PART: u64 = 10;
/// The columns that a bar's line keeps for its level and for the bar itself.
const RESERVED_COLUMNS: usize = 20;

/// An observer that shows progress on standard error, as the program does: a bar on a terminal,
/// and a line for each level elsewhere.
///
/// ```
/// let search = antipodes::Search::new().on_progress(antipodes::progress_bar());
/// ```
pub fn progress_bar() -> impl Fn(Event<'_>) + Send + Sync + 'static {
    let shown = Mutex::default();
    move |event| show(event, &mut locked(&shown))
}

#[derive(Default)]
struct Shown {
    current: Option<Task>,
    /// The depth that is being searched, while a single instance is solved.
    depth: Option<u32>,
}

fn show(event: Event<'_>, Shown { current, depth }: &mut Shown) {
    match (event, current.as_mut()) {
        (Event::Started { unit, total, is_even }, _) => {
            let task = current.insert(Task::new(unit, total, is_even));
            task.bar.set_prefix(depth.map(|depth| format!("depth {depth}:")).unwrap_or_default());
        }
        (Event::LowerBound(bound), _) => *depth = bound,
        (Event::Note(text), Some(task)) => task.bar.suspend(|| print_line(text)),
        (Event::Note(text), None) => print_line(text),
        (Event::Advanced(count), Some(task)) => task.advance(count),
        (Event::Level { distance, count }, Some(task)) => task.end_level(distance, count),
        (Event::Finished, Some(task)) => {
            task.bar.finish_and_clear();
            *current = None;
        }
        (Event::Search { .. } | Event::Resumed { .. } | Event::Saved { .. }, _) | (_, None) => {}
    }
}

/// Prints a line and ignores errors, since a closed standard error is no reason to stop a search.
fn print_line(text: &str) {
    let _ = std::io::stderr().write_all(format!("{text}\n").as_bytes());
}

struct Task {
    unit: String,
    /// The bar, which still counts but draws nothing if standard error is not a terminal.
    bar: ProgressBar,
    prints_lines: bool,
    is_even: bool,
    has_levels: bool,
    last_line: Instant,
}

impl Task {
    fn new(unit: &str, total: Option<u64>, is_even: bool) -> Self {
        let template = match total {
            Some(_) => "{prefix} {wide_bar} {status}",
            None => "{spinner} {prefix} {status}",
        };
        let own_unit = unit.to_owned();
        let status = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            let columns = usize::from(Term::stderr().size().1).saturating_sub(RESERVED_COLUMNS);
            let status =
                Status { done: state.pos(), total: state.len(), time: state.elapsed(), is_even };
            let _ = out.write_str(&status.within(columns, &own_unit));
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = total.map_or_else(ProgressBar::no_length, ProgressBar::new);
        let bar = bar.with_style(style.with_key("status", status));
        // A terminal that cannot move its cursor gets lines, as a file does.
        let prints_lines = bar.is_hidden();
        if !prints_lines {
            bar.enable_steady_tick(TICK);
        }
        Self {
            unit: unit.to_owned(),
            bar,
            prints_lines,
            is_even,
            has_levels: false,
            last_line: Instant::now(),
        }
    }

    fn advance(&mut self, count: u64) {
        self.bar.inc(count);
        if !self.has_levels && self.last_line.elapsed() > PAUSE {
            self.print_status(format!("{} ", self.bar.prefix()).trim_start().to_owned());
        }
    }

    fn end_level(&mut self, distance: u32, count: u64) {
        self.has_levels = true;
        self.bar.set_prefix(format!("level {}", distance + 1));
        if distance <= EVERY_LEVEL || self.last_line.elapsed() > PAUSE {
            self.print_status(format!("level {distance}: {}, ", grouped(count)));
        }
    }

    /// Appends the task's progress to `line` and prints it, unless a bar is shown instead.
    fn print_status(&mut self, mut line: String) {
        if !self.prints_lines {
            return;
        }
        self.last_line = Instant::now();
        let status = Status {
            done: self.bar.position(),
            total: self.bar.length(),
            time: self.bar.elapsed(),
            is_even: self.is_even,
        };
        line += &status.within(usize::MAX, &self.unit);
        print_line(&line);
    }
}

/// The progress of a task.
struct Status {
    done: u64,
    total: Option<u64>,
    time: Duration,
    is_even: bool,
}

impl Status {
    /// Estimates the time left. A search gets no estimate, because a level's cost does not follow
    /// from its size, nor the number of levels from the first few.
    fn time_left(&self) -> Option<Duration> {
        let total = self.total?;
        let is_telling = self.time >= TELLING_TIME && self.done > total / TELLING_PART;
        let left = total.saturating_sub(self.done) as f64 / self.done as f64;
        (self.is_even && is_telling).then(|| self.time.mul_f64(left))
    }

    /// Returns the most detailed status text that fits in `columns`.
    fn within(&self, columns: usize, unit: &str) -> String {
        let count = |write: fn(u64) -> String| match self.total {
            Some(total) => format!("{} of {}", write(self.done), write(total)),
            None => write(self.done),
        };
        let short = count(|number| abbreviated(number as f64));
        let rate = abbreviated(self.done as f64 / self.time.as_secs_f64().max(1e-6));
        let left = self.time_left().map(|time| format!(", {:#} left", HumanDuration(time)));
        let left = left.unwrap_or_default();
        let accounts = [
            format!("{} {unit}, {rate}/s{left}", count(grouped)),
            format!("{short} {unit}{left}"),
            format!("{short}{left}"),
            short,
        ];
        accounts.into_iter().find(|text| text.len() <= columns).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn status(done: u64, is_even: bool) -> Status {
        Status { done, total: Some(6_227_020_800), time: Duration::from_secs(20), is_even }
    }

    #[test]
    fn time_left_is_told_only_of_even_work_that_is_well_begun() {
        let text = |done, is_even| status(done, is_even).within(usize::MAX, "states");
        assert!(text(3_113_510_400, true).ends_with("155.7M/s, 20s left"));
        assert!(!text(3_113_510_400, false).contains("left"));
        assert!(!text(1_000, true).contains("left"));
    }

    #[test]
    fn a_narrow_terminal_gets_a_shorter_line() {
        let text = |columns| status(1_234_567_890, false).within(columns, "states");
        assert_eq!(text(60), "1,234,567,890 of 6,227,020,800 states, 61.7M/s");
        assert_eq!(text(44 - RESERVED_COLUMNS), "1.2G of 6.2G states");
        assert_eq!(text(5), "");
    }
}
