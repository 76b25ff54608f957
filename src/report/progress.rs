//! Progress on standard error: a bar on a terminal, and plain lines elsewhere.

use std::io::Write;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use console::Term;
use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};

use super::forecast::Forecast;
use crate::search::Event;
use crate::support::phrases::{abbreviated, grouped};
use crate::support::sync::locked;

/// Up to this distance, every level gets a line. Past it, and in tasks without levels, lines are at
/// least `PAUSE` apart.
const EVERY_LEVEL: u32 = 200;
const PAUSE: Duration = Duration::from_secs(2);
/// A level that takes longer than this gets further lines.
const PAUSE_WITHIN_A_LEVEL: Duration = Duration::from_secs(60);
/// How often a bar is drawn.
const TICK: Duration = Duration::from_millis(100);

/// The time left is shown once a task has run for `TELLING_TIME`. If the task's units are even, it must
/// also be 1/`TELLING_PART` done, or have done `TELLING_UNITS`.
const TELLING_TIME: Duration = Duration::from_secs(1);
const TELLING_PART: u64 = 10;
const TELLING_UNITS: u64 = 1_000;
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

/// Like [`progress_bar`], but shows nothing of a job that ends within this `delay`. The time counts from
/// the job's first event. Use it for each puzzle of a sweep.
pub fn progress_bar_after(delay: Duration) -> impl Fn(Event<'_>) + Send + Sync + 'static {
    let began = OnceLock::new();
    let shown = Mutex::new(Shown { held_notes: Some(Vec::new()), ..Shown::default() });
    move |event| {
        let shown = &mut *locked(&shown);
        if began.get_or_init(Instant::now).elapsed() >= delay {
            for note in shown.held_notes.take().into_iter().flatten() {
                show(Event::Note(&note), shown);
            }
        }
        show(event, shown);
    }
}

#[derive(Default)]
struct Shown {
    current: Option<Task>,
    /// The depth that is being searched, while a single instance is solved.
    depth: Option<u32>,
    /// The notes so far, for as long as no lines are to be printed.
    held_notes: Option<Vec<String>>,
}

fn show(event: Event<'_>, Shown { current, depth, held_notes }: &mut Shown) {
    if let (Event::Note(text), Some(notes)) = (event, &mut *held_notes) {
        return notes.push(text.to_owned());
    }
    if let Some(task) = current {
        // A terminal that cannot move its cursor gets lines, as a file does.
        task.prints_lines = task.bar.is_hidden() && held_notes.is_none();
    }
    match (event, current.as_mut()) {
        (Event::Started { unit, total, is_exact, is_even }, _) => {
            let task =
                current.insert(Task::new(unit, total, Pace { is_exact, is_even, end: None }));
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
    /// The bar's own thread reads this too.
    pace: Arc<Mutex<Pace>>,
    forecast: Forecast,
    next_forecast: Duration,
    /// How long the task had run when its last level ended, if it has levels.
    last_level: Option<Duration>,
    last_line: Instant,
}

impl Task {
    fn new(unit: &str, total: Option<u64>, pace: Pace) -> Self {
        let pace = Arc::new(Mutex::new(pace));
        let template = match total {
            Some(_) => "{prefix} {wide_bar} {status}",
            None => "{spinner} {prefix} {status}",
        };
        let (own_unit, own_pace) = (unit.to_owned(), pace.clone());
        let status = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            let columns = usize::from(Term::stderr().size().1).saturating_sub(RESERVED_COLUMNS);
            let pace = *locked(&own_pace);
            let status =
                Status { done: state.pos(), total: state.len(), time: state.elapsed(), pace };
            let _ = out.write_str(&status.within(columns, &own_unit));
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = total.map_or_else(ProgressBar::no_length, ProgressBar::new);
        let bar = bar.with_style(style.with_key("status", status));
        if !bar.is_hidden() {
            bar.enable_steady_tick(TICK);
        }
        Self {
            unit: unit.to_owned(),
            bar,
            prints_lines: false,
            pace,
            forecast: Forecast::default(),
            next_forecast: TELLING_TIME,
            last_level: None,
            last_line: Instant::now(),
        }
    }

    fn advance(&mut self, count: u64) {
        self.bar.inc(count);
        let pause = if self.last_level.is_some() { PAUSE_WITHIN_A_LEVEL } else { PAUSE };
        if self.last_line.elapsed() > pause {
            self.print_status(format!("{} ", self.bar.prefix()).trim_start().to_owned());
        }
    }

    fn end_level(&mut self, distance: u32, count: u64) {
        let now = self.bar.elapsed();
        self.forecast.add_level(count, now - self.last_level.replace(now).unwrap_or_default());
        // Thousands of levels may take a moment each, so a forecast is made only now and then.
        if let Some(total) = self.bar.length().filter(|_| now >= self.next_forecast) {
            let left = self.forecast.time_left(self.bar.position(), total);
            locked(&self.pace).end = left.map(|left| now + left);
            self.next_forecast = now + TICK;
        }
        self.bar.set_prefix(format!("level {}", distance + 1));
        if distance <= EVERY_LEVEL || self.last_line.elapsed() > PAUSE {
            self.print_status(format!("level {distance}: {} new; so far ", grouped(count)));
        }
    }

    /// Appends the task's progress to `line` and prints it, unless a bar is shown instead.
    fn print_status(&mut self, mut line: String) {
        if !self.prints_lines {
            return;
        }
        self.last_line = Instant::now();
        let pace = *locked(&self.pace);
        let status = Status {
            done: self.bar.position(),
            total: self.bar.length(),
            time: self.bar.elapsed(),
            pace,
        };
        line += &status.within(usize::MAX, &self.unit);
        print_line(&line);
    }
}

/// What is known of how a task will go on.
#[derive(Clone, Copy)]
struct Pace {
    is_exact: bool,
    is_even: bool,
    /// For a search, how long it will have run at its end, once its levels allow a forecast.
    end: Option<Duration>,
}

/// The progress of a task.
struct Status {
    done: u64,
    total: Option<u64>,
    time: Duration,
    pace: Pace,
}

impl Status {
    /// Estimates the time left. A task that has outlasted its forecast gets no estimate.
    fn time_left(&self) -> Option<Duration> {
        let total = self.total.filter(|_| self.pace.is_exact && self.time >= TELLING_TIME)?;
        if !self.pace.is_even {
            return self.pace.end?.checked_sub(self.time);
        }
        let left = total.saturating_sub(self.done) as f64 / self.done as f64;
        (self.done > TELLING_UNITS.min(total / TELLING_PART)).then(|| self.time.mul_f64(left))
    }

    /// Returns the most detailed status text that fits in `columns`.
    fn within(&self, columns: usize, unit: &str) -> String {
        let count = |write: fn(u64) -> String| match self.total {
            Some(total) => format!("{} of {}", write(self.done), write(total)),
            None => write(self.done),
        };
        let short = count(|number| abbreviated(number as f64));
        let rate = abbreviated(self.done as f64 / self.time.as_secs_f64().max(1e-6));
        let left = self
            .time_left()
            .filter(|&left| left >= TELLING_TIME)
            .map(|time| format!(", about {:#} left", HumanDuration(time)));
        let left = left.unwrap_or_default();
        let total = self.total.filter(|&total| self.pace.is_exact && total > 0);
        let percent = total.map(|total| 100 * u128::from(self.done) / u128::from(total));
        let share = percent.map(|percent| format!(" ({percent}%)")).unwrap_or_default();
        let accounts = [
            format!("{} {unit}{share}, {rate}/s{left}", count(grouped)),
            format!("{short} {unit}{share}{left}"),
            format!("{short}{share}{left}"),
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
        let pace = Pace { is_exact: true, is_even, end: None };
        Status { done, total: Some(6_227_020_800), time: Duration::from_secs(20), pace }
    }

    #[test]
    fn a_search_shows_its_share_and_its_forecast_only_if_its_total_is_exact() {
        let mut status = status(3_113_510_400, false);
        status.pace.end = Some(Duration::from_secs(50));
        assert!(status.within(usize::MAX, "states").ends_with("(50%), 155.7M/s, about 30s left"));
        status.pace.is_exact = false;
        assert!(status.within(usize::MAX, "states").ends_with("states, 155.7M/s"));
    }

    #[test]
    fn even_work_tells_the_time_left_once_it_is_well_begun() {
        let text = |done, is_even| status(done, is_even).within(usize::MAX, "states");
        assert!(text(3_113_510_400, true).ends_with("155.7M/s, about 20s left"));
        assert!(!text(3_113_510_400, false).contains("left"));
        assert!(!text(900, true).contains("left"));
    }

    #[test]
    fn a_narrow_terminal_gets_a_shorter_line() {
        let text = |columns| status(1_234_567_890, false).within(columns, "states");
        assert_eq!(text(60), "1,234,567,890 of 6,227,020,800 states (19%), 61.7M/s");
        assert_eq!(text(44 - RESERVED_COLUMNS), "1.2G of 6.2G (19%)");
        assert_eq!(text(5), "");
    }
}
