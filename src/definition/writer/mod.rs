//! Writing a puzzle as a TOML definition, with the user's changes made part of it.

mod boards;
mod cells;
mod file;
mod judge;
mod moves;

#[cfg(test)]
mod tests;

use file::File;
use toml::{Table, Value};

use super::all_moves::AllMoves;
use super::branches::Stock;
use super::declaration::Declaration;
use super::moves::Metric;
use super::parameters::Parameters;
use super::puzzle::{Definition, QuestionKind};
use super::source::{Overrides, Source};
use super::state::Cell;
use crate::support::error::{Error, Result};

impl Definition {
    /// Writes the puzzle as a TOML definition with the same states and distances, as a starting
    /// point for your own file. The [`overrides`](Self::overrides) are written into the text.
    ///
    /// ```
    /// use antipodes::{Definition, Search};
    ///
    /// let text = Definition::open("pancake:4")?.to_toml()?;
    /// assert!(text.contains(r#"F4 = "(1 4)(2 3)""#));
    /// let copy = Definition::from_text("mine.toml", &text)?;
    /// assert_eq!(Search::new().run(&copy)?.counts(), [1, 3, 6, 11, 3]);
    /// # Ok::<(), antipodes::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the puzzle is past a limit of definition files.
    pub fn to_toml(&self) -> Result<String> {
        let Source { spec, text, overrides } = &self.source;
        if let Some(text) = text
            && spec.to_ascii_lowercase().ends_with(".toml")
            && *overrides == Overrides::new()
        {
            return Ok(text.clone());
        }
        let unwritable = |cause: String| {
            Error::Input(format!("{} cannot be written as a definition file: {cause}", self.name))
        };
        let text = written(&self.source)?.map_err(unwritable)?;
        match Self::from_text("written.toml", &text) {
            Ok(_) => {
                Ok(format!("{}\n{text}", format!("# From {} {overrides}", self.name).trim_end()))
            }
            Err(Error::Syntax { cause, .. }) => Err(unwritable(cause)),
            Err(other) => Err(unwritable(other.to_string().replacen("written.toml: ", "", 1))),
        }
    }
}

/// The text of the file. The inner error says why the puzzle cannot be written.
fn written(source: &Source) -> Result<std::result::Result<String, String>> {
    let mut declaration = Declaration::of_source(source)?;
    if declaration.generator.is_some() && declaration.board().is_none() {
        return Ok(Err("its moves are not permutations of cells".to_owned()));
    }
    if declaration.game().is_some_and(|game| game.cars.is_some()) {
        return Ok(Err("a file draws only one board of cars".to_owned()));
    }
    let any_position = declaration.goals[0].clone();
    declaration.settle_question(&source.overrides)?;
    if matches!(declaration.question_kind, QuestionKind::AnyStep(_)) {
        return Ok(Err("its steps have too many solved states to list".to_owned()));
    }
    declaration.price_declared_moves(source)?;
    if declaration.bandages.is_empty() {
        declaration.choose_moves(source)?;
        declaration.metric = source.overrides.metric.unwrap_or(declaration.metric);
    } else {
        // With bandages, each power of a move has its own conditions, so it is written as a move.
        let stock = Stock::of(&declaration.goals, &declaration.notation);
        let AllMoves { mut moves, repeats, .. } = declaration.all_moves(source, &stock)?;
        moves.retain(|named| !repeats.contains(&named.name));
        declaration.moves = moves;
        declaration.prices.clear();
        declaration.inverses = false;
        declaration.metric = Metric::Quarter;
    }

    let mut file = File::default();
    // Omit a catalog name, which would pass the file off as that puzzle even after edits.
    if source.text.is_some() {
        file.set("name", declaration.name.as_str());
    }
    if let Some(Parameters { family, values }) = &declaration.family {
        file.set("family", family.as_str());
        let value = |text: &String| text.parse::<i64>().map_or(text.as_str().into(), Value::from);
        let values = values.iter().map(|(name, own)| (name.clone(), value(own)));
        file.set("parameters", Table::from_iter(values));
    }
    if !declaration.about.is_empty() {
        file.set("about", declaration.about.as_str());
    }
    file.set("metric", declaration.metric.to_string());
    if matches!(declaration.question_kind, QuestionKind::Forward { .. }) {
        file.set("forward", true);
    }
    if !declaration.suggested_patterns.is_empty() {
        let numbers =
            |cells: &Vec<Cell>| Vec::from_iter(cells.iter().map(|&own| i64::from(own) + 1));
        file.set("patterns", Vec::from_iter(declaration.suggested_patterns.iter().map(numbers)));
    }
    if let Err(cause) = cells::write_restrictions(&declaration, &mut file) {
        return Ok(Err(cause));
    }
    if let Some(board) = declaration.board() {
        boards::write_board(&declaration, board, &any_position, &mut file);
    } else if declaration.has_pegs() && source.overrides.moves.is_empty() {
        boards::write_pegs(&declaration, &mut file);
    } else {
        cells::write_cells(&declaration, &mut file);
        moves::write_moves(&declaration, &mut file);
    }
    moves::write_prices(&declaration, &mut file);
    judge::write_format(&declaration.judge_format, &mut file);
    Ok(Ok(file.into_text()))
}
