//! A judge format in TOML: the table `[judge]` of a definition, or a file of its own.
//! `docs/contests.md` describes the keys. The built-in formats are such files too.

use itertools::Itertools;

use super::item::{Fields, Item, parse};
use crate::definition::readers::source_text::SourceText;
use crate::definition::{
    Accept, Changes, Field, Framing, JudgeFormat, MAX_CELLS, Origin, Overrides, Template,
};
use crate::support::error::Result;
use crate::support::phrases::quoted;
use crate::support::text::{is_separator, tokens};

const BUILT_IN: [(&str, &str); 7] = [
    ("lines", include_str!("formats/lines.toml")),
    ("lock", include_str!("formats/lock.toml")),
    ("magic-well", include_str!("formats/magic-well.toml")),
    ("rotation-game", include_str!("formats/rotation-game.toml")),
    ("eight", include_str!("formats/eight.toml")),
    ("magic-squares", include_str!("formats/magic-squares.toml")),
    ("sokoban", include_str!("formats/sokoban.toml")),
];

const KEYS: &[&str] = &[
    "about",
    "cases",
    "max_cases",
    "end",
    "case",
    "between_cells",
    "cells_per_line",
    "labels",
    "answer",
    "between_moves",
    "names",
    "no_moves",
    "unsolvable",
    "way",
    "accept",
    "input_file",
    "output_file",
];
const WAYS: &[(&str, bool)] = &[("to-goal", false), ("from-goal", true)];
/// The most bytes of a text in a format, limited as the text is repeated for every case or move.
const MAX_TEXT: usize = 1_000;

impl JudgeFormat {
    pub(crate) fn names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|&(name, _)| name)
    }

    /// The built-in format of this name, in any letter case.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let &(name, text) = BUILT_IN.iter().find(|own| own.0.eq_ignore_ascii_case(name.trim()))?;
        let format = read_file(SourceText { name, text, overrides: &Overrides::new() });
        Some(Self { origin: Origin::BuiltIn(name), ..format.expect("a built-in format is valid") })
    }

    pub(crate) fn built_in(name: &str) -> Self {
        Self::named(name).expect("it is a built-in format")
    }
}

/// Reads a file that has a format's keys, at the top level or in the table `[judge]`.
pub(in crate::definition) fn read_file(source: SourceText<'_>) -> Result<JudgeFormat> {
    let table = parse(source)?;
    let fields = Fields::lenient(source, table.get_ref());
    let Some(item) = fields.get("judge") else {
        return of_fields(&Fields::of(source, table.get_ref(), KEYS)?, source.name, 1);
    };
    // The file may be a whole definition, which has an `about` of its own.
    match KEYS.iter().filter(|&&key| key != "about").find_map(|key| fields.get(key)) {
        Some(stray) => Err(stray.error(format!("{} belongs under `[judge]`", quoted(stray.key)))),
        None => read(item, source),
    }
}

/// Reads the value of `judge`: the name of a built-in format, or a table.
pub(super) fn read(item: Item<'_>, source: SourceText<'_>) -> Result<JudgeFormat> {
    match item.fields(KEYS)? {
        Some(fields) => of_fields(&fields, source.name, item.line()),
        None => Ok(JudgeFormat::built_in(item.choice(&BUILT_IN.map(|(name, _)| (name, name)))?)),
    }
}

fn of_fields(fields: &Fields<'_>, file: &str, line: usize) -> Result<JudgeFormat> {
    let origin = Origin::File { name: file.to_owned(), line };
    let mut format = JudgeFormat { origin, framing: framing(fields)?, ..JudgeFormat::default() };
    fields.set(&mut format.about, "about", |item| line_of_text(item).map(Some))?;
    fields.set(&mut format.max_cases, "max_cases", |item| {
        item.number(1..=JudgeFormat::MAX_CASES).map(Some)
    })?;
    fields.set(&mut format.case, "case", |item| template(item, Field::OF_CASES).map(Some))?;
    fields.set(&mut format.between_cells, "between_cells", |item| between_cells(item).map(Some))?;
    fields.set(&mut format.cells_per_line, "cells_per_line", |item| {
        item.number(1..=MAX_CELLS).map(Some)
    })?;
    fields.set(&mut format.answer, "answer", |item| template(item, Field::OF_ANSWERS))?;
    fields.set(&mut format.between_moves, "between_moves", text)?;
    fields.set(&mut format.no_moves, "no_moves", line_of_text)?;
    fields.set(&mut format.unsolvable, "unsolvable", line_of_text)?;
    fields.set(&mut format.accept, "accept", |item| item.choice(Accept::ALL))?;
    let Changes { leads_from_goal, labels, names } = &mut format.changes;
    fields.set(leads_from_goal, "way", |item| item.choice(WAYS))?;
    fields.set(labels, "labels", new_names)?;
    fields.set(names, "names", new_names)?;
    if let Some(item) = fields.get("input_file") {
        format.files.input = Some(text(item)?);
        format.files.check().map_err(|cause| item.error(cause))?;
    }
    if let Some(item) = fields.get("output_file") {
        format.files.output = Some(text(item)?);
        format.files.check().map_err(|cause| item.error(cause))?;
    }
    Ok(format)
}

fn framing(fields: &Fields<'_>) -> Result<Framing> {
    match (fields.get("cases"), fields.get("end")) {
        (Some(_), Some(end)) => Err(end.error("`end` takes the place of `cases`; give only one")),
        (Some(cases), None) => {
            let choices =
                [("any", &Framing::Bare), ("one", &Framing::One), ("counted", &Framing::Count)];
            cases.choice(&choices).cloned()
        }
        (None, Some(end)) => {
            let mark = line_of_text(end)?;
            if !tokens(&mark).eq([mark.as_str()]) {
                return Err(end.error("`end` is one word or number"));
            }
            Ok(Framing::EndMark(mark))
        }
        (None, None) => Ok(Framing::Bare),
    }
}

fn text(item: Item<'_>) -> Result<String> {
    let text = item.text_or_number()?;
    if text.len() > MAX_TEXT {
        return Err(item.error(format!("{} is limited to {MAX_TEXT} bytes", quoted(item.key))));
    }
    if text.contains(|c: char| c.is_control() && !"\n\t".contains(c)) {
        return Err(item.error(format!("{} has a control character", quoted(item.key))));
    }
    Ok(text)
}

fn line_of_text(item: Item<'_>) -> Result<String> {
    let text = text(item)?.trim().to_owned();
    if text.contains('\n') {
        return Err(item.error(format!("{} must keep to one line", quoted(item.key))));
    }
    Ok(text)
}

fn between_cells(item: Item<'_>) -> Result<String> {
    let text = text(item)?;
    if !text.chars().all(is_separator) {
        return Err(item.error("`between_cells` is blanks, commas, semicolons, bars or nothing"));
    }
    Ok(text)
}

fn template(item: Item<'_>, known: &[(&str, Field)]) -> Result<Template> {
    let template = Template::parse(&text(item)?, known).map_err(|cause| item.error(cause))?;
    if !template.fields().filter(|&field| field != Field::Number).all_unique() {
        return Err(item.error(format!("{} has a field twice", quoted(item.key))));
    }
    Ok(template)
}

/// Reads a table of new names, such as `{ x = "0" }`.
fn new_names(item: Item<'_>) -> Result<Vec<(String, String)>> {
    let entries = item.entries()?.into_iter();
    entries.map(|entry| Ok((entry.key.to_owned(), line_of_text(entry)?))).collect()
}
