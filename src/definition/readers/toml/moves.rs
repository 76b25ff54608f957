//! The moves of a TOML definition: cycles of cells with conditions, and one-line permutations.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::item::Item;
use super::keys::KEYS;
use crate::definition::{
    Action, Cell, Condition, Declaration, MAX_MOVES, NamedMove, Notation, Step,
};
use crate::support::error::Result;
use crate::support::phrases::{counted, grouped, number_within, quoted};
use crate::support::text::{in_ascii_form, tokens};

type Parsed<T> = std::result::Result<T, String>;

pub(super) fn read(table: Item<'_>, declaration: &mut Declaration) -> Result<()> {
    for item in table.entries()? {
        declaration.declare(item.key, item.line()).map_err(|cause| item.error(cause))?;
        let is_one_line = item.is_list() && item.one_or_many().next().is_some_and(Item::is_number);
        if !is_one_line && item.one_or_many().len() > MAX_MOVES {
            let most = grouped(MAX_MOVES);
            return Err(item.error(format!("more than the limit of {most} cases of a move")));
        }
        if declaration.moves.iter().any(|slide| slide.name == item.key) {
            let name = quoted(item.key);
            return Err(
                item.error(format!("duplicate move {name}: the blank has a move of that name"))
            );
        }
        let notation = &declaration.notation;
        let branches: Vec<Action> = if is_one_line {
            vec![one_line(item, notation)?]
        } else {
            item.one_or_many().map(|branch| action(branch, notation)).try_collect()?
        };
        declaration.moves.push(NamedMove { name: item.key.to_owned(), branches });
    }
    Ok(())
}

/// Reads a one-line permutation: cell `i` gets the piece of the cell at entry `i`, counted from 0.
fn one_line(item: Item<'_>, notation: &Notation) -> Result<Action> {
    let wrong = |cause: String| item.error(format!("move {}: {cause}", quoted(item.key)));
    let cells = notation.cells();
    if item.one_or_many().len() != cells {
        let found = counted(item.one_or_many().len(), "number");
        return Err(wrong(format!(
            "found {found}, but a one-line permutation names all {cells} cells"
        )));
    }
    let mut steps = Vec::new();
    for (to, entry) in item.one_or_many().enumerate() {
        let what = "each cell of a one-line permutation";
        let from = number_within(what, &entry.text_or_number()?, 0..=cells - 1).map_err(wrong)?;
        if notation.set_of(from) != notation.set_of(to) {
            return Err(wrong(format!("cells {from} and {to}, from 0, are in different sets")));
        }
        steps.push(Step { from: from as Cell, to: to as Cell, twist: 0 });
    }
    match steps.iter().map(|step| step.from).duplicates().next() {
        Some(cell) => Err(wrong(format!("it is not a permutation: {cell} appears twice"))),
        None => Ok(Action::new(steps)),
    }
}

/// Reads one case of a move: a string of cycles, or a table of `cycles`, `when` and `cost`.
fn action(item: Item<'_>, notation: &Notation) -> Result<Action> {
    let wrong = |part: Item<'_>, cause: String| {
        let hint = if KEYS.contains(&item.key) { " (settings go above [moves])" } else { "" };
        part.error(format!("move {}: {cause}{hint}", quoted(item.key)))
    };
    let (written, when, cost) = match item.fields(&["cycles", "when", "cost"])? {
        Some(fields) => (
            fields.get("cycles").ok_or_else(|| wrong(item, "`cycles` is missing".into()))?,
            fields.get("when"),
            fields.get("cost").map_or(Ok(1), Item::cost)?,
        ),
        None => (item, None, 1),
    };
    let text = written.text().map_err(|_| {
        wrong(written, "expected cycles in quotes, such as \"(1 2 3)(4 5)\"".into())
    })?;
    let action = cycles(text, notation).map_err(|cause| wrong(written, cause))?.at_cost(cost);
    let Some(when) = when else { return Ok(action) };
    let conditions: Vec<Condition> = when
        .tokens()?
        .iter()
        .map(|token| condition(token, notation))
        .try_collect()
        .map_err(|cause| wrong(when, cause))?;
    Ok(action.when(conditions))
}

/// Parses a cell's number, counted from 1, into its index.
pub(super) fn cell(token: &str, cells: usize) -> Parsed<usize> {
    match token.parse::<u64>() {
        Ok(number) if (1..=cells as u64).contains(&number) => Ok(number as usize - 1),
        Ok(_) => Err(format!("cell {token} is out of range: the cells are 1 to {cells}")),
        Err(_) => {
            Err(format!("expected a cell's number, from 1 to {cells}, not {}", quoted(token)))
        }
    }
}

/// Parses `(1 2+ 3-2)(4+)`. Each piece goes to the next cell, and gets the twist written there.
fn cycles(text: &str, notation: &Notation) -> Parsed<Action> {
    let text = in_ascii_form(text);
    let mut rest = text.as_str();
    let mut steps = Vec::new();
    let mut used = FxHashSet::default();
    while tokens(rest).next().is_some() || rest.contains(['(', ')']) {
        let cycle = rest
            .trim_start_matches(|c: char| c.is_whitespace() || c == ',')
            .strip_prefix('(')
            .and_then(|rest| rest.split_once(')'));
        let (inside, after) = cycle
            .filter(|(inside, _)| !inside.contains('('))
            .ok_or_else(|| format!("expected a cycle such as (1 2 3) at {}", quoted(rest)))?;
        let entries: Vec<(usize, u16)> =
            tokens(inside).map(|token| entry(token, notation)).try_collect()?;
        for (&(from, _), &(to, twist)) in entries.iter().zip(entries.iter().cycle().skip(1)) {
            if !used.insert(from) {
                return Err(format!("it is not a permutation: cell {} appears twice", from + 1));
            } else if notation.set_of(from) != notation.set_of(to) {
                return Err(format!("cells {} and {} are in different sets", from + 1, to + 1));
            }
            steps.push(Step { from: from as Cell, to: to as Cell, twist });
        }
        rest = after;
    }
    Ok(Action::new(steps))
}

/// Parses one entry of a cycle, such as `2+`, into a cell and its twist.
fn entry(token: &str, notation: &Notation) -> Parsed<(usize, u16)> {
    let (number, twist) =
        token.split_at(token.find(['+', '-']).filter(|&sign| sign > 0).unwrap_or(token.len()));
    let cell = cell(number, notation.cells())?;
    let orientations = i64::from(notation.sets[notation.set_of(cell)].orientations);
    let twist: i64 = match twist {
        "" => 0,
        "+" => 1,
        "-" => -1,
        _ => twist.parse().map_err(|_| {
            format!("expected a twist such as +1 after the cell in {}", quoted(token))
        })?,
    };
    if twist.unsigned_abs() >= orientations as u64 {
        return Err(format!(
            "{} turns too far: that cell has `orientations = {orientations}`; set \
             `orientations` or \
             `dials`",
            quoted(token)
        ));
    }
    Ok((cell, twist.rem_euclid(orientations) as u16))
}

/// Parses a condition: `3=x` or `3!=x`.
fn condition(token: &str, notation: &Notation) -> Parsed<Condition> {
    let (place, label) = token.split_once('=').ok_or_else(|| {
        format!("expected a condition such as 3=x or 3!=x, not {}", quoted(token))
    })?;
    let cell = cell(place.strip_suffix('!').unwrap_or(place), notation.cells())?;
    let value = notation.value(cell, label).ok_or_else(|| notation.unknown(cell, label, token))?;
    Ok(Condition { cell: cell as Cell, value, holds: !place.ends_with('!') })
}
