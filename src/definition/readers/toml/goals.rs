//! The cells, pieces and goals of a TOML definition.
//!
//! An open cell is a `?` in a goal, and may hold anything. A dial is a cell whose value changes in
//! place. The stock is the list of all pieces, from the key `pieces`.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::item::{Fields, Item};
use crate::definition::declaration::most_goals;
use crate::definition::marks::Mark;
use crate::definition::pattern::{self, Pattern, complete, stock_of};
use crate::definition::{
    CellSet, Goal, Label, LabelStyle, MAX_CELLS, MAX_ORIENTATIONS, Notation, Overrides, State,
    Value,
};
use crate::support::error::Result;
use crate::support::phrases::{counted, grouped, quoted};
use crate::support::text::{repetition, split_repetition, tokens};

/// A state as it is written: the tokens of each set.
struct Written<'a> {
    item: Item<'a>,
    sets: Vec<Vec<String>>,
    /// Whether the state is written as one token, with a character for each cell.
    joined: bool,
}

impl<'a> Written<'a> {
    /// Reads a state. `ab*3` means `a b b b` if the puzzle `has_short_labels`, of one character.
    /// Otherwise `ab` is one label, unless the word also has a `?` or continues after the count.
    fn read(item: Item<'a>, has_short_labels: bool, overrides: &Overrides) -> Result<Self> {
        let text = item.text()?.trim();
        let is_one_word = tokens(text).count() == 1 && !text.contains([':', '|', '-']);
        let has_run = split_repetition(text).is_some_and(|(labels, _, after)| {
            let is_a_run = labels.chars().count() > 1 && (has_short_labels || text.contains('?'));
            (is_a_run || !after.is_empty()) && !overrides.has_original_reading()
        });
        let joined = is_one_word && text.chars().count() > 1 && (has_run || !text.contains('*'));
        let mut sets = Vec::new();
        let mut cells: usize = 0;
        for part in text.split('|') {
            let mut set = Vec::new();
            let written = if joined {
                tokens(part).flat_map(characters_of).collect_vec()
            } else {
                tokens(part).map(repetition).collect()
            };
            for (token, times) in written {
                cells = times.saturating_add(cells);
                if cells > MAX_CELLS {
                    return Err(
                        item.error(format!("more than the limit of {} cells", grouped(MAX_CELLS)))
                    );
                }
                set.extend(std::iter::repeat_n(token.to_owned(), times));
            }
            if set.is_empty() {
                return Err(item.error(format!("{} has a set without cells", quoted(item.key))));
            }
            sets.push(set);
        }
        Ok(Self { item, sets, joined })
    }

    fn sizes(&self) -> String {
        self.sets.iter().map(Vec::len).join(" | ")
    }

    /// What each cell holds. A `?` leaves its cell open unless a piece has that label.
    fn marks(&self, notation: &Notation, overrides: &Overrides) -> Result<Vec<Mark>> {
        let mut marks = Vec::new();
        for (cell, token) in self.sets.iter().flatten().enumerate() {
            let label = token.strip_suffix(":?").unwrap_or(token);
            let is_turned = label != token && !overrides.has_original_reading();
            marks.push(match notation.value(cell, label) {
                Some(value) if is_turned => Mark::Turned(value),
                Some(value) => Mark::Piece(value),
                None if token == "?" => Mark::Open,
                None => {
                    let cause = notation.unknown(cell, token, token);
                    return Err(self.item.error(format!("cell {}: {cause}", cell + 1)));
                }
            });
        }
        Ok(marks)
    }

    fn has_short_labels(&self) -> bool {
        self.sets.iter().flatten().all(|token| token.chars().count() == 1)
    }
}

/// Each character of a word, with its repeat count.
fn characters_of(mut word: &str) -> Vec<(&str, usize)> {
    let mut characters = Vec::new();
    while !word.is_empty() {
        let (labels, times, after) = split_repetition(word).unwrap_or((word, 1, ""));
        characters.extend(labels.split_inclusive(|_| true).map(|label| (label, 1)));
        characters.last_mut().expect("a run has a label").1 = times;
        word = after;
    }
    characters
}

pub(super) struct Goals {
    pub(super) notation: Notation,
    /// The goal states. With `fill` or a `condition`, these states only list the pieces.
    pub(super) states: Vec<State>,
    pub(super) condition: Option<Goal>,
}

/// Reads the goals. If the puzzle `has_start`, goals with open cells become a condition, and are
/// not expanded into states.
pub(super) fn read(fields: &Fields<'_>, has_start: bool, overrides: &Overrides) -> Result<Goals> {
    let pieces =
        fields.get("pieces").map(|item| Written::read(item, false, overrides)).transpose()?;
    let dials = fields.get("dials").and_then(|item| dial_positions(item).ok()?);
    let has_short_labels = match (&pieces, dials) {
        (_, Some(positions)) => positions.iter().all(|label| label.chars().count() == 1),
        (pieces, None) => pieces.as_ref().is_some_and(Written::has_short_labels),
    };
    let goals: Vec<Written<'_>> = fields
        .get("goal")
        .into_iter()
        .flat_map(Item::one_or_many)
        .map(|item| Written::read(item, has_short_labels, overrides))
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
    if let Some(other) = all.iter().find(|other| other.sizes() != all[0].sizes()) {
        return Err(other.item.error(format!(
            "this goal does not fit: it has {} cells, but line {} has {}",
            other.sizes(),
            all[0].item.line(),
            all[0].sizes()
        )));
    }
    let named = if pieces.is_some() { &all[..1] } else { &all[..] };
    let sets = (0..all[0].sets.len()).map(|index| set(fields, named, index)).try_collect()?;
    let mut notation = Notation::new(sets).map_err(|cause| all[0].item.error(cause))?;
    notation.joined = all[0].joined
        && notation.can_be_joined()
        && notation.sets.iter().all(|set| set.orientations == 1 || set.style == LabelStyle::Dials);

    let stock = pieces.as_ref().map(|pieces| stock(pieces, &notation, overrides)).transpose()?;
    let goals: Vec<Marked<'_>> = goals
        .iter()
        .map(|goal| goal.marks(&notation, overrides).map(|marks| Marked { item: goal.item, marks }))
        .try_collect()?;
    if has_start && goals.iter().any(|goal| goal.marks.contains(&Mark::Open)) {
        let (states, condition) = as_condition(&goals, stock.as_deref(), &notation)?;
        return Ok(Goals { notation, states, condition: Some(condition) });
    }
    let states = match stock {
        Some(stock) if goals.is_empty() => vec![State::of(stock)],
        stock => all_goals(&goals, stock.as_deref(), &notation)?,
    };
    Ok(Goals { notation, states, condition: None })
}

/// A goal whose labels have been looked up.
struct Marked<'a> {
    item: Item<'a>,
    marks: Vec<Mark>,
}

/// Returns states that list the pieces of the goals, and the goals as a condition.
fn as_condition(
    goals: &[Marked<'_>],
    stock: Option<&[Value]>,
    notation: &Notation,
) -> Result<(Vec<State>, Goal)> {
    let mut patterns = Vec::new();
    let mut states = Vec::from_iter(stock.map(State::from_values));
    for goal in goals {
        let pattern: Pattern = goal.marks.iter().map(Mark::value).collect();
        if let Some(stock) = stock {
            spare_pieces(notation, stock, &pattern).map_err(|cause| goal.item.error(cause))?;
        } else {
            // Only dials are open, and any position will do.
            let cells = pattern.iter().enumerate();
            states.push(State::of(
                cells.map(|(cell, value)| value.unwrap_or(notation.values_of(cell).start)),
            ));
        }
        patterns.extend(notation.patterns_of(&goal.marks).map_err(|cause| goal.item.error(cause))?);
    }
    Ok((states, Goal::of_patterns(patterns)))
}

/// The value of each of the `pieces`.
fn stock(pieces: &Written<'_>, notation: &Notation, overrides: &Overrides) -> Result<Vec<Value>> {
    let marks = pieces.marks(notation, overrides)?;
    let values: Option<Vec<Value>> = marks.iter().map(Mark::value).collect();
    values.ok_or_else(|| pieces.item.error("`pieces` must name every piece"))
}

/// The states that the goals stand for, with their `?` cells filled from `stock` in every way.
fn all_goals(
    goals: &[Marked<'_>],
    stock: Option<&[Value]>,
    notation: &Notation,
) -> Result<Vec<State>> {
    let limit = most_goals(notation.cells());
    let mut states = Vec::new();
    let patterns = goals
        .iter()
        .flat_map(|goal| notation.each_pattern(&goal.marks).map(move |pattern| (goal, pattern)));
    for (goal, pattern) in patterns {
        let spare = match stock {
            Some(stock) => {
                spare_pieces(notation, stock, &pattern).map_err(|cause| goal.item.error(cause))?
            }
            // Without a list of pieces only dials are open, and any position will do.
            None => vec![notation.cells(); notation.values.count()],
        };
        if !complete(notation, &pattern, spare, limit, &mut states)? {
            let most = counted(limit, "goal");
            return Err(goal.item.error(format!("this makes more than the limit of {most}")));
        }
    }
    Ok(states)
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

/// Builds the set of cells at `index`, with the labels that the `named` states use.
fn set(fields: &Fields<'_>, named: &[&Written<'_>], index: usize) -> Result<CellSet> {
    let sets = named[0].sets.len();
    let cells = named[0].sets[index].len();
    if let Some(item) = setting(fields, "dials", index, sets)?
        && let Some(positions) = dial_positions(item)?
    {
        return Ok(CellSet::dials(cells, positions));
    }
    let orientations = match setting(fields, "orientations", index, sets)? {
        Some(item) => item.number(1..=MAX_ORIENTATIONS)? as u16,
        None => 1,
    };
    let labels = labels(named, index)?;
    Ok(CellSet { cells, orientations, style: LabelStyle::Labels, labels, noun: "piece" })
}

/// The positions that an entry of `dials` lists. `None` for the empty entry of a set of pieces.
fn dial_positions(item: Item<'_>) -> Result<Option<Vec<String>>> {
    let mut positions = item.tokens()?;
    if let [range] = &positions[..]
        && let Some((first, last)) = range.split_once('-')
        && let (Ok(first), Ok(last)) = (first.parse::<u32>(), last.parse())
    {
        let numbers = (first..=last).take(MAX_ORIENTATIONS + 1);
        positions = numbers.map(|position| position.to_string()).collect();
    }
    if positions.is_empty() && item.text_or_number()?.is_empty() {
        return Ok(None);
    }
    let is_plain = |position: &String| !position.contains(['?', '#', '\'']);
    if !(2..=MAX_ORIENTATIONS).contains(&positions.len())
        || !positions.iter().all_unique()
        || !positions.iter().all(is_plain)
    {
        return Err(item.error(format!(
            "`dials` lists from 2 to {MAX_ORIENTATIONS} different positions, as in \"1-9\" or \
             \"off on\""
        )));
    }
    Ok(Some(positions))
}

/// The labels of a set: numbers in their order, then the rest. Stored files depend on that order.
fn labels(named: &[&Written<'_>], index: usize) -> Result<Vec<Label>> {
    let mut blind_by_text: FxHashMap<&str, bool> = FxHashMap::default();
    for Written { item, sets, .. } in named {
        for token in &sets[index] {
            let (text, orientation) = token.split_once(':').unwrap_or((token, ""));
            if text.is_empty() || text.contains('#') || text.starts_with('\'') {
                return Err(item.error(format!("{} cannot be a label", quoted(token))));
            }
            let blind = text == "?" || orientation == "?";
            if *blind_by_text.entry(text).or_insert(blind) != blind {
                let label = quoted(text);
                return Err(item.error(format!("all or none of the pieces {label} must have `:?`")));
            }
            if blind_by_text.len() > MAX_CELLS {
                return Err(item.error("more labels than the limit of cells"));
            }
        }
    }
    let sorted = blind_by_text
        .into_iter()
        .sorted_by_key(|&(text, _)| (text.parse::<i64>().unwrap_or(i64::MAX), text));
    Ok(sorted
        .map(|(text, orientation_blind)| Label { text: text.to_owned(), orientation_blind })
        .collect())
}

/// The pieces that are left for the `?` cells.
fn spare_pieces(
    notation: &Notation,
    stock: &[Value],
    pattern: &Pattern,
) -> std::result::Result<Vec<usize>, String> {
    let values = &notation.values;
    pattern::spare_pieces(stock_of(stock, values), pattern, values).map_err(|surplus| {
        let label = quoted(notation.label(surplus));
        format!("this goal does not fit: it has more of {label} than `pieces` has")
    })
}
