//! Progress on standard error: a bar on a terminal, and plain lines elsewhere.

use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};

use super::output::message;
use crate::search::Event;
use crate::support::phrases::grouped;
use crate::support::sync::locked;

/// Past this distance, and in tasks without levels, plain lines come only this often.
const EVERY_LEVEL: u32 = 200;
const PAUSE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Progress(Mutex<Option<Task>>);

struct Task {
    unit: String,
    /// It draws nothing where standard error is no terminal, but still counts.
    bar: ProgressBar,
    plain: bool,
    has_levels: bool,
    last_line: Instant,
}

impl Progress {
    pub(super) fn tell(&self, event: Event<'_>) {
        let mut current = locked(&self.0);
        match (event, current.as_mut()) {
            (Event::Started { unit, total }, _) => *current = Some(Task::new(unit, total)),
            (Event::Note(text), Some(task)) => task.bar.suspend(|| message(text)),
            (Event::Note(text), None) => message(text),
            (Event::Advanced(count), Some(task)) => {
                task.bar.inc(count);
                if !task.has_levels && task.last_line.elapsed() > PAUSE {
                    task.line("");
                }
            }
            (Event::Level { distance, count }, Some(task)) => {
                task.has_levels = true;
                task.bar.set_prefix(format!("level {}", distance + 1));
                if distance <= EVERY_LEVEL || task.last_line.elapsed() > PAUSE {
                    task.line(&format!("level {distance}: {}, ", grouped(count)));
                }
            }
            (Event::Finished, Some(task)) => {
                task.bar.finish_and_clear();
                *current = None;
            }
            (_, None) => {}
        }
    }
}

impl Task {
    fn new(unit: &str, total: Option<u64>) -> Self {
        let plain = !std::io::stderr().is_terminal();
        let template = match total {
            Some(_) => "{prefix} {wide_bar} {human_pos} of {human_len} {msg}, {rate}, {eta} left",
            None => "{spinner} {prefix} {human_pos} {msg}, {rate}",
        };
        let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            out.write_str(&rate(state.per_sec())).unwrap_or_default()
        };
        let style = ProgressStyle::with_template(template)
            .unwrap_or_else(|_| ProgressStyle::default_bar())
            .with_key("rate", rate);
        let bar = total
            .map_or_else(ProgressBar::no_length, ProgressBar::new)
            .with_style(style)
            .with_message(unit.to_owned());
        if !plain {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Self { unit: unit.to_owned(), bar, plain, has_levels: false, last_line: Instant::now() }
    }

    fn line(&mut self, start: &str) {
        if !self.plain {
            return;
        }
        self.last_line = Instant::now();
        let (done, elapsed) = (self.bar.position(), self.bar.elapsed().as_secs_f64());
        let total =
            self.bar.length().map(|total| format!(" of {}", grouped(total))).unwrap_or_default();
        // Levels differ too much in cost for an estimate that stays in a log.
        let left = self
            .bar
            .length()
            .filter(|_| !self.has_levels)
            .map(|_| format!(", {:#} left", HumanDuration(self.bar.eta())));
        message(format_args!(
            "{start}{}{total} {}, {}{}",
            grouped(done),
            self.unit,
            rate(done as f64 / elapsed),
            left.unwrap_or_default()
        ));
    }
}

fn rate(per_second: f64) -> String {
    let power = (per_second.max(1.0).log10() as usize / 3).min(4);
    format!("{:.1}{}/s", per_second / 1000_f64.powi(power as i32), ["", "k", "M", "G", "T"][power])
}
