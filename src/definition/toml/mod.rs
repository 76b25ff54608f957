//! The TOML definition format. `docs/puzzles.md` describes it.

mod goals;
mod item;
mod moves;

use itertools::Itertools;
use toml::de::DeTable;

use super::Source;
use crate::error::Result;
use crate::puzzle::{Draft, Judge, Look, Metric, Picture, Question, slides};
use crate::support::text::words;
use crate::support::words::quoted;
use item::{Fields, Item};

const VERSION: usize = 1;
const KEYS: &[&str] = &[
    "version",
    "name",
    "goal",
    "pieces",
    "fill",
    "pairs",
    "forbid",
    "orientations",
    "dials",
    "blank",
    "inverses",
    "metric",
    "layout",
    "look",
    "judge",
    "moves",
];
const METRICS: &[(&str, Metric)] = &[("quarter", Metric::Quarter), ("half", Metric::Half)];
const JUDGES: &[(&str, Judge)] = &[
    ("lines", Judge::Lines),
    ("lock", Judge::Lock),
    ("magic-well", Judge::Well),
    ("rotation-game", Judge::RotationGame),
    ("eight", Judge::Eight),
];
const LOOKS: &[(&str, Look)] = &[
    ("tiles", Look::Tiles),
    ("colours", Look::Colours),
    ("stickers", Look::Stickers),
    ("lights", Look::Lights),
    ("wheels", Look::Wheels),
    ("stack", Look::Stack),
    ("pegs", Look::Pegs),
    ("ring", Look::Ring),
];
/// A colour's cells are the bits of one word.
const MAX_FILL_CELLS: usize = 64;
/// The most rows and columns of a layout.
const MAX_SIDE: usize = 256;

pub(super) fn read(source: Source<'_>) -> Result<Draft> {
    let table = DeTable::parse(source.text).map_err(|error| {
        let span = error.span().unwrap_or_default();
        let culprit = source.text.get(span.clone()).filter(|text| !text.trim().is_empty());
        let at = culprit.map(|text| format!(" at {}", quoted(text))).unwrap_or_default();
        source.error(source.line_at(span.start), format!("not valid TOML{at}: {}", error.message()))
    })?;
    if let Some(version) = Fields::lenient(source, table.get_ref()).get("version")
        && version.number(1..=usize::MAX)? > VERSION
    {
        return Err(version.error(format!(
            "this file needs a newer antipodes: this one reads version {VERSION}"
        )));
    }
    let fields = Fields::of(source, table.get_ref(), KEYS)?;
    let (notation, goals) = goals::read(&fields)?;
    let layout = fields.get("layout").map(|item| layout(item, notation.cells())).transpose()?;

    let mut draft = Draft {
        picture: Picture::suited_to(&notation, layout),
        inverses: true,
        ..Draft::new(notation, goals[0].clone(), Vec::new())
    };
    draft.goals = goals;
    fields.set(&mut draft.name, "name", |item| item.text().map(str::to_owned))?;
    fields.set(&mut draft.inverses, "inverses", Item::flag)?;
    fields.set(&mut draft.metric, "metric", |item| item.choice(METRICS))?;
    fields.set(&mut draft.picture.look, "look", |item| item.choice(LOOKS))?;
    for item in fields.get("forbid").into_iter().flat_map(Item::one_or_many) {
        draft
            .forbidden
            .push(draft.notation.parse(item.text()?).map_err(|cause| item.error(cause))?);
    }
    if let Some(item) = fields.get("blank") {
        draft.moves = blank_moves(item, &draft, fields.get("layout").is_some())?;
    }
    if let Some(item) = fields.get("moves") {
        moves::read(item, &mut draft)?;
    }
    if draft.moves.is_empty() {
        return Err(fields.missing("the puzzle has no moves: list them under [moves]"));
    }
    question(&fields, &mut draft)?;
    Ok(draft)
}

/// Cell numbers and dots, a row on each line.
fn layout(item: Item<'_>, cells: usize) -> Result<Vec<Vec<Option<usize>>>> {
    let (mut rows, mut placed) = (Vec::new(), vec![false; cells]);
    for part in item.one_or_many() {
        for line in part.text()?.lines().filter(|line| !line.trim().is_empty()) {
            let place = |word: &str| {
                let cell = (word != ".")
                    .then(|| moves::cell(word, cells))
                    .transpose()
                    .map_err(|cause| part.error_in(line, cause))?;
                match cell {
                    Some(cell) if std::mem::replace(&mut placed[cell], true) => {
                        Err(part.error_in(line, format!("cell {word} is in the layout twice")))
                    }
                    cell => Ok(cell),
                }
            };
            rows.push(words(line).map(place).collect::<Result<Vec<_>>>()?);
        }
    }
    if rows.iter().map(Vec::len).chain([rows.len()]).any(|side| side > MAX_SIDE) {
        return Err(item.error(format!("a layout is limited to {MAX_SIDE} rows and columns")));
    }
    match placed.iter().position(|&placed| !placed) {
        Some(cell) => Err(item.error(format!("the layout lacks cell {}", cell + 1))),
        None => Ok(rows),
    }
}

fn blank_moves(
    item: Item<'_>,
    draft: &Draft,
    has_layout: bool,
) -> Result<Vec<crate::puzzle::BaseMove>> {
    let text = item.word()?;
    let blank = draft.notation.value(0, &text).filter(|&blank| draft.singles()[usize::from(blank)]);
    let blank = blank
        .ok_or_else(|| item.error(format!("every goal must have exactly one {}", quoted(&text))))?;
    if !has_layout || draft.notation.sets.len() > 1 || draft.notation.values.kind(blank).len() > 1 {
        return Err(item.error(
            "a blank needs a `layout` to slide on, one set of cells, and no orientation of its own",
        ));
    }
    Ok(slides(&draft.picture.rows, blank, 1))
}

/// What an instance asks, and the judge format that goes with it.
fn question(fields: &Fields<'_>, draft: &mut Draft) -> Result<()> {
    if let Some(item) = fields.get("pairs").filter(|item| !matches!(item.flag(), Ok(false))) {
        if !item.flag()? || fields.get("fill").is_some() {
            return Err(item.error("`pairs` and `fill` cannot go together"));
        }
        draft.question = Question::Pairs;
    }
    if let Some(item) = fields.get("fill") {
        let size = draft.notation.cells();
        let cells: Vec<usize> = item
            .words()?
            .iter()
            .map(|word| moves::cell(word, size))
            .try_collect()
            .map_err(|cause| item.error(cause))?;
        let largest = draft.goals[0].0.iter().counts().into_values().max().unwrap_or(0);
        let plain = draft.notation.sets.len() == 1
            && draft.notation.sets[0].turns == 1
            && draft.moves.iter().all(|base| base.unconditional().is_some());
        if !plain || size > MAX_FILL_CELLS {
            return Err(item.error(format!("`fill` needs one set of at most {MAX_FILL_CELLS} cells, without orientations, dials or conditions")));
        } else if cells.is_empty() || !cells.iter().all_unique() || cells.len() > largest {
            return Err(item.error(format!(
                "`fill` must name from 1 to {largest} different cells, or no colour can fill them"
            )));
        }
        draft.question = Question::AnyColour(cells);
    }
    if let Some(item) = fields.get("judge") {
        draft.judge = item.choice(JUDGES)?;
        let needs = match (draft.judge, &draft.question) {
            (Judge::Lock, Question::Pairs)
            | (Judge::Well | Judge::RotationGame, Question::AnyColour(_))
            | (Judge::Lines | Judge::Eight, _) => return Ok(()),
            (Judge::Lock, _) => "pairs = true",
            _ => "fill",
        };
        return Err(item.error(format!("this judge format needs `{needs}`")));
    }
    Ok(())
}
