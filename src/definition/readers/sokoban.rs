//! Sokoban collections in the SOK format, version 0.17: levels, with titles and notes between them.

use itertools::Itertools;

use super::source_text::SourceText;
use crate::definition::board::{SOKOBAN_LETTERS, SOKOBAN_SIGNS};
use crate::definition::{Declaration, Metric};
use crate::support::error::{Error, Result, Setting};
use crate::support::phrases::counted;

/// The most signs that a run-length encoded line may expand to. No valid level has more.
const MAX_SIGNS: usize = 20_000;

/// The choice of a level that stands for every level of the file.
pub(in crate::definition) const ALL_LEVELS: &str = "all";

#[derive(Default)]
struct Level<'a> {
    /// The lines that hold the level's rows, each with its line number.
    lines: Vec<(usize, &'a str)>,
    /// The last line of text above the level. `heading` is the last that is not a `Key: value`.
    last_text: Option<&'a str>,
    heading: Option<&'a str>,
    /// The value of the `Title:` next to the level.
    title: Option<&'a str>,
    /// The [fillers](Line::Filler) above the level, if only they separate it from earlier rows.
    fillers: Vec<(usize, &'a str)>,
}

impl Level<'_> {
    /// Whether the level's title or heading is `wanted`. A heading may begin with the level's
    /// number, which is ignored unless the match must be `exact`.
    fn is_called(&self, wanted: &str, exact: bool) -> bool {
        let is_wanted =
            |text: &str| unquoted(text).to_lowercase() == unquoted(wanted).to_lowercase();
        [self.title, self.heading, self.last_text].into_iter().flatten().any(|text| {
            let name = text.trim_start_matches(|c: char| c.is_ascii_digit());
            is_wanted(text)
                || !exact
                    && name != text
                    && is_wanted(name.trim_start_matches(['.', ':', ' ', '-']))
        })
    }

    fn has_player(&self) -> bool {
        self.lines.iter().any(|(_, line)| line.contains(['@', '+', 'p', 'P']))
    }

    /// Joins the rows below to this level, unless text separates them or both have a player.
    #[expect(clippy::result_large_err, reason = "`coalesce` takes both levels back")]
    fn joined(mut self, below: Self) -> std::result::Result<Self, (Self, Self)> {
        if below.fillers.is_empty() || self.has_player() && below.has_player() {
            return Err((self, below));
        }
        self.lines.extend(below.fillers.into_iter().chain(below.lines));
        Ok(Self { title: self.title.or(below.title), ..self })
    }
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['\'', '"'])
}

/// What a line of a collection is.
#[derive(PartialEq)]
enum Line {
    /// Rows with a wall or a piece.
    Rows,
    /// A line with only floor or boxes on targets. It counts as a row between two rows of a level.
    Filler,
    Text,
}

impl Line {
    /// Classifies a line. A line with a mistyped sign still counts as rows if it begins with a
    /// wall, and ends with a wall or `is_in_level`. The typo then causes an error, and splits no
    /// level.
    fn of(line: &str, is_in_level: bool, has_original_reading: bool) -> Self {
        let line = line.trim();
        let is_sign = |c: char| {
            SOKOBAN_SIGNS.contains(c)
                || c.is_ascii_digit()
                || "|()".contains(c)
                || SOKOBAN_LETTERS.contains(c) && !has_original_reading
        };
        let strange = line.chars().filter(|&c| !is_sign(c)).count();
        let is_numbered = line.ends_with(|c: char| c.is_ascii_digit());
        let is_a_heading =
            is_numbered && line.trim_start_matches(['#', ' ']).parse::<u32>().is_ok();
        let is_walled =
            line.starts_with('#') && !is_a_heading && (is_in_level || line.ends_with('#'));
        let has_only_signs = strange == 0 && !is_numbered && !line.is_empty();
        if has_only_signs && line.contains(['#', '@', '$']) || is_walled && strange <= 2 {
            Self::Rows
        } else if has_only_signs && is_in_level && !has_original_reading {
            Self::Filler
        } else {
            Self::Text
        }
    }
}

/// The line with its run-length encoding written out: `3#` is `###`, and `2(#-)` is `#-#-`.
fn expanded(line: &str) -> std::result::Result<String, &'static str> {
    let mut signs = String::new();
    // For each open group, its start in `signs` and its repeat count.
    let mut groups = Vec::new();
    let mut count: Option<usize> = None;
    for c in line.chars() {
        if let Some(digit) = c.to_digit(10) {
            count = Some((10 * count.unwrap_or(0) + digit as usize).min(MAX_SIGNS + 1));
            continue;
        }
        let here = (signs.len(), count.take().unwrap_or(1));
        let (start, times) = match c {
            '(' => {
                groups.push(here);
                continue;
            }
            ')' => groups.pop().ok_or("this `)` has no opening bracket")?,
            _ => {
                signs.push(c);
                here
            }
        };
        let repeated = signs.split_off(start);
        if start + repeated.len() * times > MAX_SIGNS {
            return Err("a board is limited to 100 rows and 100 columns");
        }
        signs += &repeated.repeat(times);
    }
    if groups.is_empty() { Ok(signs) } else { Err("a `(` in this row is not closed") }
}

/// The lines outside `Comment:` and `Comment-End:`, with their numbers.
fn uncommented_lines(text: &str) -> Vec<(usize, &str)> {
    let mut lines = Vec::new();
    let mut begun = None;
    for (number, line) in (1..).zip(text.lines()) {
        match line.trim().to_ascii_lowercase().as_str() {
            start if start.starts_with("comment:") => {
                begun = Some(lines.len());
                lines.push((number, line));
            }
            "comment-end:" | "comment_end:" => lines.truncate(begun.take().unwrap_or(usize::MAX)),
            _ => lines.push((number, line)),
        }
    }
    lines
}

/// Splits a collection into levels. A `Title:` belongs to the level that it touches, with no empty
/// line between. If it touches two, it belongs to the upper level, unless that level has a title.
fn levels(source: SourceText<'_>) -> Vec<Level<'_>> {
    let has_original_reading = source.overrides.has_original_reading();
    let mut levels: Vec<Level<'_>> = Vec::new();
    let mut next = Level::default();
    let mut fillers = Vec::new();
    let mut is_in_level = false;
    let mut touches_last = false;
    for (number, line) in uncommented_lines(source.text) {
        // A comment may follow a row.
        let (data, _) = line.split_once(';').unwrap_or((line, ""));
        let kind = Line::of(data, is_in_level, has_original_reading);
        if kind == Line::Filler {
            fillers.push((number, data));
            continue;
        }
        if kind == Line::Rows {
            if !is_in_level || !fillers.is_empty() {
                next.last_text = fillers.last().map(|(_, line)| line.trim()).or(next.last_text);
                next.fillers = std::mem::take(&mut fillers);
                levels.push(std::mem::take(&mut next));
            }
            levels.last_mut().expect("one was begun").lines.push((number, data));
            is_in_level = true;
            touches_last = true;
            continue;
        }
        is_in_level = false;
        fillers.clear();
        let words = unquoted(line.trim_start_matches([';', ' ']));
        if line.trim().is_empty() {
            touches_last = false;
            // A title above the first level can belong to no other level.
            if levels.is_empty() {
                next.heading = next.title.or(next.heading);
            }
            next.title = None;
            continue;
        }
        next.last_text = Some(words);
        match words.split_once(':') {
            Some((key, title)) if key.eq_ignore_ascii_case("title") => {
                let last = levels.last_mut().filter(|last| touches_last && last.title.is_none());
                last.unwrap_or(&mut next).title = Some(title.trim());
            }
            Some(_) if !line.starts_with(';') => {}
            _ => next.heading = Some(words),
        }
    }
    let mut levels = levels.into_iter().coalesce(Level::joined).collect_vec();
    // Drop banners, which are drawn with walls but have no player, box or target.
    let is_a_plaything = |c: char| "@+$*.".contains(c) || "pP".contains(c) && !has_original_reading;
    levels.retain(|level| level.lines.iter().any(|(_, line)| line.contains(is_a_plaything)));
    levels
}

/// The index of the level that has this number, or else this title.
fn chosen(levels: &[Level<'_>], wanted: &str) -> std::result::Result<usize, String> {
    let count = counted(levels.len(), "level");
    if let Ok(number) = wanted.trim().parse::<usize>() {
        return number
            .checked_sub(1)
            .filter(|&place| place < levels.len())
            .ok_or(format!("the file has {count}, from 1"));
    }
    let exact = levels.iter().any(|level| level.is_called(wanted, true));
    let by_title = levels.iter().positions(|level| level.is_called(wanted, exact));
    by_title.exactly_one().map_err(|found| match found.count() {
        0 if wanted.eq_ignore_ascii_case(ALL_LEVELS) => {
            "only `analyze` takes all levels".to_owned()
        }
        0 => format!("no level has that title; the file has {count}, from 1"),
        several => format!("{several} levels have that title; give a number"),
    })
}

pub(super) fn count_levels(source: SourceText<'_>) -> usize {
    levels(source).len()
}

pub(super) fn read(source: SourceText<'_>) -> Result<Declaration> {
    let levels = levels(source);
    if levels.is_empty() {
        let cause = "the file has no level of Sokoban: rows with walls of `#`, a player and boxes";
        return Err(source.error(1, cause));
    }
    let mut place = 0;
    if let Some(wanted) = &source.overrides.level {
        place = chosen(&levels, wanted).map_err(|cause| Error::Override {
            setting: Setting::Level,
            value: wanted.clone(),
            cause: format!("{}: {cause}", source.name),
        })?;
    }
    let mut rows = Vec::new();
    let mut numbers = Vec::new();
    for &(number, line) in &levels[place].lines {
        let signs = expanded(line).map_err(|cause| source.error(number, cause))?;
        // A `|` joins rows on one line.
        rows.extend(signs.split('|').filter(|row| !row.trim().is_empty()).map(str::to_owned));
        numbers.resize(rows.len(), number);
        if rows.len() > MAX_SIGNS {
            break;
        }
    }
    let first_line = levels[place].lines[0].0;
    let metric = source.overrides.metric.unwrap_or(Metric::Step);
    let declaration = Declaration::of_sokoban(&rows, metric).map_err(|fault| {
        source.error(numbers.get(fault.row).copied().unwrap_or(first_line), fault.cause)
    })?;
    let mut name = source.stem();
    if levels.len() > 1 {
        name += &format!(", level {} of {}", place + 1, levels.len());
    }
    let title = levels[place].title.or(levels[place].heading).map_or(&name[..], unquoted);
    Ok(Declaration { heading: Some(format!("Sokoban: {title}")), name, ..declaration })
}
