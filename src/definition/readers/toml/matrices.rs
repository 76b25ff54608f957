//! A TOML definition whose moves are matrices modulo a number.

use itertools::Itertools;

use super::item::{Fields, Item};
use crate::definition::vectors::{Matrix, VectorRule};
use crate::definition::{
    CellSet, Declaration, DrawingStyle, MAX_CELLS, MAX_VALUES, Notation, Picture, State, Value,
};
use crate::support::error::Result;
use crate::support::phrases::{counted, grouped, quoted};

/// The most rows of a matrix. A square state then has the most cells that a puzzle may have.
const MAX_SIZE: usize = MAX_CELLS.isqrt();

pub(super) fn read(modulo: Item<'_>, fields: &Fields<'_>) -> Result<Declaration> {
    let modulo = modulo.number(2..=MAX_VALUES)?;
    let items = fields.get("moves").map(Item::entries).transpose()?.unwrap_or_default();
    let matrices = items.iter().map(|&item| matrix(item, modulo)).collect::<Result<Vec<_>>>()?;
    let Some(size) = matrices.first().map(Matrix::size) else {
        return Err(fields.missing("the puzzle has no moves: list its matrices under [moves]"));
    };
    let goals = match fields.get("goal") {
        Some(item) => goals(item, size, modulo)?,
        None => vec![State::of((0..size * size).map(|cell| Value::from(cell % (size + 1) == 0)))],
    };
    let columns = goals[0].0.len() / size;
    let mut has_inverses = true;
    fields.set(&mut has_inverses, "inverses", Item::flag)?;

    let mut rules = Vec::new();
    for (item, matrix) in items.iter().zip(&matrices) {
        let name = item.key;
        if matrix.size() != size {
            let (own, first) = (counted(matrix.size(), "row"), quoted(items[0].key));
            return Err(item.error(format!("{} has {own}, but {first} has {size}", quoted(name))));
        }
        let inverse = matrix.inverse().ok_or_else(|| {
            item.error(format!(
                "{} has no inverse modulo {modulo}, but every matrix must have one",
                quoted(name)
            ))
        })?;
        let [forward, backward] = [matrix, &inverse].map(|own| own.rewrite(columns));
        let rule =
            VectorRule { name: name.to_owned(), cost: 1, forward, backward, inverse_of: None };
        if has_inverses && !matrices.contains(&inverse) {
            let VectorRule { forward: backward, backward: forward, .. } = rule.clone();
            let inverse_of = Some(name.to_owned());
            let mut name = format!("{name}'");
            while items.iter().any(|other| other.key == name) {
                name.push('\'');
            }
            rules.push(VectorRule { name, cost: 1, forward, backward, inverse_of });
        }
        rules.push(rule);
    }
    let entries = CellSet::plain(size * columns, 0..modulo).called("number");
    let notation = Notation::new(vec![entries]).expect("the modulus is within the limit");
    let mut declaration = Declaration {
        about: format!(
            "A state is a matrix of {} and {}, written row by row. A move multiplies the state \
             from the left by the move's own matrix, modulo {modulo}.",
            counted(size, "row"),
            counted(columns, "column"),
        ),
        picture: Picture::grid(DrawingStyle::Tiles, size, columns),
        ..Declaration::of_vectors(notation, rules, goals[0].clone())
    };
    declaration.goals = goals;
    for item in items {
        declaration.declare(item.key, item.line()).map_err(|cause| item.error(cause))?;
    }
    Ok(declaration)
}

fn matrix(item: Item<'_>, modulo: usize) -> Result<Matrix> {
    let size = item.one_or_many().len();
    let name = quoted(item.key);
    if !(1..=MAX_SIZE).contains(&size) || !item.is_list() {
        let shape = "such as [[1, 1], [0, 1]]";
        return Err(item.error(format!("{name} must be a list of 1 to {MAX_SIZE} rows, {shape}")));
    }
    let mut rows = Vec::new();
    for row in item.one_or_many() {
        let entries = row.tokens()?.into_iter().map(|entry| number(row, &entry));
        let entries = entries.collect::<Result<Vec<_>>>()?;
        if entries.len() != size {
            let (rows, found) = (counted(size, "row"), counted(entries.len(), "number"));
            return Err(
                row.error(format!("{name} must be square: it has {rows}, and one has {found}"))
            );
        }
        rows.push(entries);
    }
    Ok(Matrix::new(rows, modulo as i64))
}

fn number(item: Item<'_>, text: &str) -> Result<i64> {
    text.parse().map_err(|_| item.error(format!("{} is not a whole number", quoted(text))))
}

/// Reads one goal or several. Each is a matrix of `size` rows, written row by row in one text. A
/// single goal may also be a list of rows, as a move is.
fn goals(item: Item<'_>, size: usize, modulo: usize) -> Result<Vec<State>> {
    let parts = item.one_or_many().map(Item::tokens).collect::<Result<Vec<_>>>()?;
    let is_one_matrix = item.one_or_many().any(|part| part.is_list() || part.is_number());
    let has_rows = parts.len() == size && parts.iter().map(Vec::len).all_equal();
    if is_one_matrix && !has_rows {
        return Err(
            item.error(format!("the goal must have {} of one length", counted(size, "row")))
        );
    }
    if !is_one_matrix && has_rows && size > 1 && parts[0].len() == size {
        return Err(item.error(
            "these could be the rows of one goal, or several vectors; write a matrix as \
             [[1, 0], [0, 1]], or repeat one of the vectors",
        ));
    }
    let mut goals = Vec::new();
    for goal in if is_one_matrix { vec![parts.concat()] } else { parts } {
        let entries = goal.iter().map(|entry| number(item, entry));
        let entries = entries.map_ok(|entry| entry.rem_euclid(modulo as i64) as Value);
        goals.push(State::from_values(&entries.collect::<Result<Vec<_>>>()?));
    }
    match goals.iter().map(|goal| goal.0.len()).all_equal_value() {
        Ok(cells @ 1..=MAX_CELLS) if cells.is_multiple_of(size) => Ok(goals),
        _ => Err(item.error(format!(
            "every goal must be a matrix of {} with the same number of columns, and with at most \
             {} numbers",
            counted(size, "row"),
            grouped(MAX_CELLS)
        ))),
    }
}
