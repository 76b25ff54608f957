//! The TOML definition format. `docs/puzzles.md` describes it.

mod boards;
mod family;
mod goals;
mod item;
mod judge;
mod keys;
mod matrices;
mod moves;

use itertools::Itertools;

use super::source_text::SourceText;
use crate::definition::{
    Cell, Declaration, DrawingStyle, Field, Metric, Overrides, Picture, Price, QuestionKind, slides,
};
use crate::support::error::Result;
use crate::support::phrases::quoted;
use crate::support::text::tokens;
use goals::Goals;
use item::{Fields, Item, parse};
pub(super) use judge::read_file as read_format;
use keys::{BOARD_KEYS, KEYS, MATRIX_KEYS};

const VERSION: usize = 1;
const METRICS: &[(&str, Metric)] = &[("quarter", Metric::Quarter), ("half", Metric::Half)];
/// The most cells of a puzzle with `fill`, since a colour's cells are the bits of one word.
const MAX_FILL_CELLS: usize = 64;
/// The most rows and columns of a layout.
const MAX_SIDE: usize = 256;

pub(super) fn read(source: SourceText<'_>) -> Result<Declaration> {
    let table = parse(source)?;
    if let Some(version) = Fields::lenient(source, table.get_ref()).get("version")
        && version.number(1..=usize::MAX)? > VERSION
    {
        return Err(version.error(format!(
            "this file needs a newer antipodes: this one reads version {VERSION}"
        )));
    }
    let fields = Fields::of(source, table.get_ref(), KEYS)?;
    let drawing = boards::KINDS.iter().find_map(|&(key, read)| Some((fields.get(key)?, read)));
    let mut declaration = match (drawing, fields.get("modulo")) {
        (Some((item, read_board)), _) => {
            let mut keys = [BOARD_KEYS, &[item.key]].concat();
            keys.extend(fields.get("pegs").map(|_| "grid"));
            keys.extend(fields.get("board").into_iter().flat_map(|_| ["shapes", "empty"]));
            read_board(item, &Fields::of(source, table.get_ref(), &keys)?, source.overrides)?
        }
        (None, Some(modulo)) => {
            matrices::read(modulo, &Fields::of(source, table.get_ref(), MATRIX_KEYS)?)?
        }
        (None, None) => cells_and_moves(&fields, source.overrides)?,
    };
    fields.set(&mut declaration.name, "name", |item| item.text().map(str::to_owned))?;
    fields.set(&mut declaration.about, "about", |item| Ok(item.text()?.trim().to_owned()))?;
    declaration.family = family::read(&fields)?;
    if let Some(item) = fields.get("judge") {
        declaration.judge_format = judge::read(item, source)?;
        if declaration.judge_format.is_built_in() {
            check_built_in(item, &declaration)?;
        }
    }
    fields.set(&mut declaration.forward, "forward", Item::flag)?;
    for item in fields.get("cost").map(Item::entries).transpose()?.into_iter().flatten() {
        let price =
            Price { name: item.key.to_owned(), cost: item.cost()?, line: Some(item.line()) };
        declaration.prices.push(price);
    }
    if let Some(item) = fields.get("start") {
        set_start(item, &mut declaration)?;
    }
    for item in fields.get("forbid").into_iter().flat_map(Item::one_or_many) {
        let pattern = declaration.pattern_as_read(item.text()?, source.overrides);
        declaration.add_forbidden(&pattern).map_err(|cause| item.error(cause))?;
    }
    for item in fields.get("only").into_iter().flat_map(Item::one_or_many) {
        let pattern = declaration.pattern_as_read(item.text()?, source.overrides);
        declaration.add_only(&pattern).map_err(|cause| item.error(cause))?;
    }
    Ok(declaration)
}

/// Reads `start`: a state, or `false` to stop a drawn board from being the start.
fn set_start(item: Item<'_>, declaration: &mut Declaration) -> Result<()> {
    if item.is_flag() {
        if item.flag()? && declaration.start.is_none() {
            return Err(item.error("`start` is a state in quotes, written as the goal is"));
        }
        let is_kept = item.flag()?;
        declaration.start.take_if(|_| !is_kept);
        return Ok(());
    }
    let start = declaration.parse(item.text()?).map_err(|cause| item.error(cause))?;
    declaration.check_start(&start).map_err(|cause| item.error(format!("the start: {cause}")))?;
    declaration.start = Some(start);
    Ok(())
}

/// Reads a puzzle that lists its cells and its moves, and draws no board.
fn cells_and_moves(fields: &Fields<'_>, overrides: &Overrides) -> Result<Declaration> {
    if let Some(item) = fields.get("grid") {
        return Err(item.error("`grid` is for a board of `pegs`; other puzzles have a `layout`"));
    }
    if let Some(item) = fields.get("shapes").or(fields.get("empty")) {
        return Err(item.error(format!("`{}` is for a `board` of sliding blocks", item.key)));
    }
    let has_start =
        overrides.leave_a_start(fields.get("start").is_some_and(|item| !item.is_flag()));
    let Goals { notation, states: goals, condition } = goals::read(fields, has_start, overrides)?;
    let layout = fields.get("layout").map(|item| layout(item, notation.cells())).transpose()?;

    let mut declaration = Declaration {
        picture: Picture::suited_to(&notation, layout),
        inverses: true,
        ..Declaration::new(notation, goals[0].clone(), Vec::new())
    };
    declaration.goals = goals;
    declaration.condition = condition;
    fields.set(&mut declaration.inverses, "inverses", Item::flag)?;
    fields.set(&mut declaration.metric, "metric", |item| item.choice(METRICS))?;
    if let Some(style) =
        fields.get("look").map(|item| item.choice(DrawingStyle::LOOKS)).transpose()?
        && style.can_show(&declaration.notation)
    {
        declaration.picture.style = style;
    }
    if let Some(item) = fields.get("blank") {
        add_blank(item, &mut declaration, fields.get("layout").is_some())?;
    }
    if let Some(item) = fields.get("moves") {
        moves::read(item, &mut declaration)?;
    }
    if declaration.moves.is_empty() {
        return Err(fields.missing("the puzzle has no moves: list them under [moves]"));
    }
    declaration.question_kind = question_kind(fields, &declaration)?;
    let cells = declaration.notation.cells();
    fields.set(&mut declaration.suggested_patterns, "patterns", |item| patterns(item, cells))?;
    Ok(declaration)
}

/// Reads `patterns`: a list of cell numbers for each pattern database.
fn patterns(item: Item<'_>, cells: usize) -> Result<Vec<Vec<Cell>>> {
    let is_one_list = item.one_or_many().any(Item::is_number);
    let lists = if is_one_list { vec![item] } else { item.one_or_many().collect() };
    let pattern = |list: Item<'_>| {
        let cell = |token: &String| moves::cell(token, cells).map_err(|cause| list.error(cause));
        list.tokens()?.iter().map(|token| Ok(cell(token)? as Cell)).collect()
    };
    lists.into_iter().map(pattern).collect()
}

/// Reads `layout`: a row on each line, with cell numbers and a dot for each gap.
fn layout(item: Item<'_>, cells: usize) -> Result<Vec<Vec<Option<usize>>>> {
    let mut rows = Vec::new();
    let mut placed = vec![false; cells];
    for part in item.one_or_many() {
        for line in part.text()?.lines().filter(|line| !line.trim().is_empty()) {
            let mut row = Vec::new();
            for token in tokens(line) {
                if token == "." {
                    row.push(None);
                    continue;
                }
                let cell = moves::cell(token, cells).map_err(|cause| part.error_in(line, cause))?;
                if placed[cell] {
                    return Err(part.error_in(line, format!("cell {token} is in the layout twice")));
                }
                placed[cell] = true;
                row.push(Some(cell));
            }
            rows.push(row);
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

/// Gives the puzzle the moves of its blank, and the usual ways to write one.
fn add_blank(item: Item<'_>, declaration: &mut Declaration, has_layout: bool) -> Result<()> {
    let text = item.text_or_number()?;
    let blank = declaration
        .notation
        .value(0, &text)
        .filter(|&blank| declaration.unique_pieces()[usize::from(blank)]);
    let blank = blank
        .ok_or_else(|| item.error(format!("every goal must have exactly one {}", quoted(&text))))?;
    if !has_layout
        || declaration.notation.sets.len() > 1
        || declaration.notation.values.kind(blank).len() > 1
    {
        return Err(item.error(
            "a blank needs a `layout` to slide on, one set of cells, and no orientation of its own",
        ));
    }
    declaration.notation.alias_blank(blank);
    declaration.moves = slides(&declaration.picture.rows, blank, 1);
    Ok(())
}

/// The kind of question that an instance asks, from the keys `pairs` and `fill`.
fn question_kind(fields: &Fields<'_>, declaration: &Declaration) -> Result<QuestionKind> {
    if let Some(item) = fields.get("pairs")
        && item.flag()?
    {
        if fields.get("fill").is_some() {
            return Err(item.error("`pairs` and `fill` cannot go together"));
        }
        return Ok(QuestionKind::Pairs);
    }
    match fields.get("fill") {
        Some(item) => Ok(QuestionKind::AnyColour(cells_to_fill(item, declaration)?)),
        None => Ok(QuestionKind::Goals),
    }
}

fn cells_to_fill(item: Item<'_>, declaration: &Declaration) -> Result<Vec<usize>> {
    let notation = &declaration.notation;
    if item.one_or_many().any(Item::is_list) {
        return Err(item.error(
            "`fill` takes one list of cells, for one colour. For several places to fill, give \
             `pieces`, and a `goal` with `?` for each way to fill them",
        ));
    }
    let mut cells = Vec::new();
    for token in item.tokens()? {
        cells.push(moves::cell(&token, notation.cells()).map_err(|cause| item.error(cause))?);
    }
    let is_plain = notation.sets.len() == 1
        && notation.sets[0].orientations == 1
        && declaration.moves.iter().all(|named| named.unconditional().is_some());
    if !is_plain || notation.cells() > MAX_FILL_CELLS {
        return Err(item.error(format!(
            "`fill` needs one set of at most {MAX_FILL_CELLS} cells, without orientations, dials \
             or conditions"
        )));
    }
    let largest = declaration.goals[0].0.iter().counts().into_values().max().unwrap_or(0);
    if cells.is_empty() || !cells.iter().all_unique() || cells.len() > largest {
        return Err(item.error(format!(
            "`fill` must name from 1 to {largest} different cells, or no colour can fill them"
        )));
    }
    Ok(cells)
}

/// Refuses a built-in format that is for another kind of question.
fn check_built_in(
    item: Item<'_>,
    Declaration { judge_format, question_kind, .. }: &Declaration,
) -> Result<()> {
    if judge_format.has_targets() && *question_kind != QuestionKind::Pairs {
        return Err(item.error("this judge format needs `pairs = true`"));
    }
    if judge_format.answer.has(Field::Colour)
        && !matches!(question_kind, QuestionKind::AnyColour(_))
    {
        return Err(item.error("this judge format needs `fill`"));
    }
    Ok(())
}
