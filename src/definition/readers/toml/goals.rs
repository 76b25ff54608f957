//! The cells, pieces and goals of a TOML definition.

use itertools::Itertools;

use super::item::{Fields, Item};
use crate::definition::{
    CellSet, Label, LabelStyle, MAX_CELLS, MAX_GOALS, MAX_ORIENTATIONS, Notation, State, Value,
};
use crate::support::error::Result;
use crate::support::phrases::{counted, grouped, quoted};
use crate::support::text::words;

/// The most cells of all goals together.
const MAX_GOAL_CELLS: usize = 32 * MAX_GOALS;

/// A state as it is written: the words of each set.
struct Written<'a> {
    item: Item<'a>,
    sets: Vec<Vec<String>>,
    /// Whether it is one word, with a character for each cell.
    joined: bool,
}

impl<'a> Written<'a> {
    fn read(item: Item<'a>) -> Result<Self> {
        let text = item.text()?.trim();
        let joined = words(text).count() == 1
            && !text.contains([':', '*', '|', '-'])
            && text.chars().count() > 1;
        let (mut sets, mut cells) = (Vec::new(), 0);
        for part in text.split('|') {
            let mut set = Vec::new();
            let tokens = if joined {
                words(part).flat_map(|word| word.split_inclusive(|_| true)).collect_vec()
            } else {
                words(part).collect()
            };
            for token in tokens {
                let repeated = token
                    .rsplit_once('*')
                    .and_then(|(word, times)| Some((word, times.parse().ok()?)));
                let (word, times): (&str, usize) =
                    repeated.filter(|(word, _)| !word.is_empty()).unwrap_or((token, 1));
                cells = times.saturating_add(cells);
                if cells > MAX_CELLS {
                    return Err(
                        item.error(format!("more than the limit of {} cells", grouped(MAX_CELLS)))
                    );
                }
                set.extend(std::iter::repeat_n(word.to_owned(), times));
            }
            if set.is_empty() {
                return Err(item.error(format!("{} has a set without cells", quoted(item.key))));
            }
            sets.push(set);
        }
        Ok(Self { item, sets, joined })
    }

    fn shape(&self) -> String {
        self.sets.iter().map(Vec::len).join(" | ")
    }

    /// Each cell's value, or `None` for a `?` that no piece is called.
    fn values(&self, notation: &Notation) -> Result<Vec<Option<Value>>> {
        let value = |(cell, word): (usize, &String)| match notation
            .value(cell, word.strip_suffix(":?").unwrap_or(word))
        {
            None if word != "?" => Err(self.item.error(format!(
                "cell {}: {}",
                cell + 1,
                notation.unknown(cell, word, word)
            ))),
            value => Ok(value),
        };
        self.sets.iter().flatten().enumerate().map(value).collect()
    }
}

/// The notation and the goals. For `fill`, the one goal lists the pieces.
pub(super) fn read(fields: &Fields<'_>) -> Result<(Notation, Vec<State>)> {
    let pieces = fields.get("pieces").map(Written::read).transpose()?;
    let goals: Vec<Written<'_>> = fields
        .get("goal")
        .into_iter()
        .flat_map(Item::one_or_many)
        .map(Written::read)
        .try_collect()?;
    match (fields.get("fill"), goals.first(), &pieces) {
        (Some(fill), Some(_), _) | (Some(fill), _, None) => {
            return Err(fill.error("`fill` takes the place of `goal`, and needs `pieces`"));
        }
        (None, None, _) => {
            return Err(fields.missing("the file has no `goal`; it goes above [moves]"));
        }
        _ => {}
    }
    let all = pieces.iter().chain(&goals).collect_vec();
    if let Some(other) = all.iter().find(|other| other.shape() != all[0].shape()) {
        let (found, wanted, line) = (other.shape(), all[0].shape(), all[0].item.line());
        return Err(other.item.error(format!(
            "this goal does not fit: it has {found} cells, but line {line} has {wanted}"
        )));
    }
    let named = if pieces.is_some() { &all[..1] } else { &all[..] };
    let sets = (0..all[0].sets.len()).map(|index| set(fields, named, index)).try_collect()?;
    let mut notation = Notation::new(sets).map_err(|cause| all[0].item.error(cause))?;
    notation.joined = all[0].joined
        && notation.sets.iter().all(|set| {
            set.is_joinable() && (set.orientations == 1 || set.style == LabelStyle::Dials)
        });

    let stock = pieces
        .as_ref()
        .map(|pieces| pieces.values(&notation))
        .transpose()?
        .map(|values| values.into_iter().flatten().collect_vec());
    if stock.as_ref().is_some_and(|stock| stock.len() != notation.cells()) {
        return Err(all[0].item.error("`pieces` must name every piece"));
    }
    let limit = MAX_GOALS.min(MAX_GOAL_CELLS / notation.cells());
    let mut states = Vec::new();
    for goal in &goals {
        let pattern = goal.values(&notation)?;
        let spare = stock
            .as_ref()
            .map(|stock| spare_pieces(&notation, stock, &pattern))
            .transpose()
            .map_err(|cause| goal.item.error(cause))?;
        if !complete(&notation, &pattern, spare, limit, &mut states) {
            return Err(goal
                .item
                .error(format!("this makes more than the limit of {}", counted(limit, "goal"))));
        }
    }
    states.extend(stock.filter(|_| goals.is_empty()).map(State::of));
    Ok((notation, states))
}

/// The setting for one set, from a key with one value for all sets or a list with one for each.
fn setting<'a>(
    fields: &Fields<'a>,
    key: &str,
    index: usize,
    sets: usize,
) -> Result<Option<Item<'a>>> {
    let Some(item) = fields.get(key) else { return Ok(None) };
    match item.one_or_many().len() {
        length if length == sets || length == 1 => Ok(item.one_or_many().nth(index % length)),
        length => Err(item.error(format!(
            "`{key}` has {length} entries, but the goal has {} (`|` separates sets)",
            counted(sets, "set")
        ))),
    }
}

fn set(fields: &Fields<'_>, named: &[&Written<'_>], index: usize) -> Result<CellSet> {
    let (sets, cells) = (named[0].sets.len(), named[0].sets[index].len());
    if let Some(item) = setting(fields, "dials", index, sets)? {
        let mut positions = item.words()?;
        let range = |word: &String| {
            word.split_once('-')
                .and_then(|(first, last)| Some(first.parse::<u32>().ok()?..=last.parse().ok()?))
        };
        if let Some(range) = positions.iter().exactly_one().ok().and_then(range) {
            positions =
                range.take(MAX_ORIENTATIONS + 1).map(|position| position.to_string()).collect();
        }
        let plain = |position: &String| !position.contains(['?', '#', '\'']);
        match positions.len() {
            0 if item.word()?.is_empty() => {}
            2..=MAX_ORIENTATIONS if positions.iter().all_unique() && positions.iter().all(plain) => return Ok(CellSet::dials(cells, positions)),
            _ => return Err(item.error(format!("`dials` lists from 2 to {MAX_ORIENTATIONS} different positions, as in \"1-9\" or \"off on\""))),
        }
    }
    let orientations = setting(fields, "orientations", index, sets)?
        .map_or(Ok(1), |item| item.number(1..=MAX_ORIENTATIONS))? as u16;
    let mut labels: Vec<Label> = Vec::new();
    for (written, word) in named
        .iter()
        .flat_map(|written| written.sets[index].iter().unique().map(move |word| (written, word)))
    {
        let (text, turn) = word.split_once(':').unwrap_or((word, ""));
        let label = Label { text: text.to_owned(), orientation_blind: text == "?" || turn == "?" };
        if text.is_empty() || text.contains('#') || text.starts_with('\'') {
            return Err(written.item.error(format!("{} cannot be a label", quoted(word))));
        }
        match labels.iter().find(|other| other.text == text) {
            Some(other) if *other != label => {
                return Err(written
                    .item
                    .error(format!("all or none of the pieces {} must have `:?`", quoted(text))));
            }
            Some(_) => {}
            None if labels.len() >= MAX_CELLS => {
                return Err(written.item.error("more labels than the limit of cells"));
            }
            None => labels.push(label),
        }
    }
    labels.sort_by_key(|label| (label.text.parse::<i64>().unwrap_or(i64::MAX), label.text.clone()));
    Ok(CellSet { cells, orientations, style: LabelStyle::Labels, labels, noun: "piece" })
}

/// For each value, how many pieces of the kind that it starts are left for the `?` cells.
fn spare_pieces(
    notation: &Notation,
    stock: &[Value],
    pattern: &[Option<Value>],
) -> std::result::Result<Vec<usize>, String> {
    let kind = |value: Value| usize::from(notation.values.kind(value).start);
    let mut spare = vec![0_usize; notation.values.count()];
    stock.iter().for_each(|&value| spare[kind(value)] += 1);
    for &value in pattern.iter().flatten() {
        let surplus = || {
            format!(
                "this goal does not fit: it has more of {} than `pieces` has",
                quoted(notation.label(value))
            )
        };
        spare[kind(value)] = spare[kind(value)].checked_sub(1).ok_or_else(surplus)?;
    }
    Ok(spare)
}

/// Adds every way to fill the pattern's open cells. Returns false if that passes `limit`.
fn complete(
    notation: &Notation,
    pattern: &[Option<Value>],
    spare: Option<Vec<usize>>,
    limit: usize,
    states: &mut Vec<State>,
) -> bool {
    let open = pattern.iter().positions(Option::is_none).collect_vec();
    let kind = |value: Value| usize::from(notation.values.kind(value).start);
    // Without a list of pieces only dials are open, and any position will do.
    let mut spare = spare.unwrap_or_else(|| vec![open.len(); notation.values.count()]);
    let mut state = State::of(pattern.iter().map(|value| value.unwrap_or(0)));
    // For each open cell that is filled, the values still to try there.
    let mut untried: Vec<std::ops::Range<Value>> = Vec::new();
    loop {
        match open.get(untried.len()) {
            Some(&cell) => untried.push(notation.values_of(cell)),
            None => {
                states.push(state.clone());
                if states.len() > limit || open.is_empty() {
                    return states.len() <= limit;
                }
                spare[kind(state.0[open[open.len() - 1]])] += 1;
            }
        }
        while let Some(values) = untried.last_mut() {
            if let Some(value) = values.find(|&value| spare[kind(value)] > 0) {
                spare[kind(value)] -= 1;
                state.0[open[untried.len() - 1]] = value;
                break;
            }
            untried.pop();
            let Some(depth) = untried.len().checked_sub(1) else { return true };
            spare[kind(state.0[open[depth]])] += 1;
        }
    }
}
