//! Writing the keys for a puzzle's cells, pieces, goals and picture.

use itertools::Itertools;

use super::file::{File, drawing};
use crate::definition::pattern::{of_facts, of_state, spare_pieces};
use crate::definition::{
    CellSet, Declaration, DrawingStyle, Goal, LabelStyle, Notation, Pattern, Picture, QuestionKind,
    State, Value, stock_of,
};

/// Whether a written state declares the pieces, or is read after the pieces are known.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    NamesPieces,
    Instance,
}

/// A value as a file writes it. A piece that is upside down gets `:1`, as files have no minus sign.
pub(super) fn token(notation: &Notation, cell: usize, value: Value) -> String {
    let style = &notation.sets[notation.set_of(cell)].style;
    match notation.values.orientation(value) {
        twist if twist > 0 && *style == LabelStyle::Signed => {
            format!("{}:{twist}", notation.label(value))
        }
        _ => notation.text(value).to_owned(),
    }
}

fn text(notation: &Notation, pattern: &Pattern, role: Role) -> String {
    let mut tokens = pattern.iter().enumerate().map(|(cell, value)| {
        let Some(value) = *value else { return "?".to_owned() };
        let token = token(notation, cell, value);
        let is_blind = notation.values.kind(value).len() == 1
            && notation.sets[notation.set_of(cell)].orientations > 1;
        if is_blind && role == Role::NamesPieces && token != "?" { token + ":?" } else { token }
    });
    let between = if notation.joined && notation.sets.len() == 1 { "" } else { " " };
    notation.sets.iter().map(|set| tokens.by_ref().take(set.cells).join(between)).join(" | ")
}

/// Writes `forbid` and `only`. Fails if a pattern needs `?` both for an open cell and for a piece.
pub(super) fn write_restrictions(declaration: &Declaration, file: &mut File) -> Result<(), String> {
    let Declaration { notation, forbidden, illegal, barred, only, .. } = declaration;
    let mut refused = forbidden.iter().map(of_state).collect_vec();
    refused.extend(illegal.iter().map(|&fact| of_facts(&[fact], notation.cells())));
    refused.extend(barred.iter().map(|facts| of_facts(facts, notation.cells())));
    // A goal with `?` may leave too few of some piece for a pattern, which a file then refuses.
    refused.retain(|pattern| declaration.check_can_fit(pattern).is_ok());
    for (key, patterns) in [("forbid", &refused), ("only", only)] {
        let mut texts = Vec::new();
        for pattern in patterns {
            let values = pattern.iter().copied().flatten().collect_vec();
            let has_unnamed = values.iter().any(|&value| notation.label(value) == "?");
            if has_unnamed && values.len() < pattern.len() {
                return Err(format!("a pattern of `{key}` has both open cells and `?` pieces"));
            }
            texts.push(match declaration.board() {
                Some(board) => board.format(&values),
                None => text(notation, pattern, Role::Instance),
            });
        }
        file.set_each(key, texts.into_iter());
    }
    Ok(())
}

pub(super) fn write_cells(declaration: &Declaration, file: &mut File) {
    write_sets(&declaration.notation.sets, file);
    write_question(declaration, file);
    write_picture(declaration, file);
}

fn write_sets(sets: &[CellSet], file: &mut File) {
    let is_dials = |set: &CellSet| set.style == LabelStyle::Dials;
    if sets.iter().any(is_dials) {
        let positions = sets.iter().map(|set| {
            let labels = if is_dials(set) { &set.labels[..] } else { &[] };
            labels.iter().map(|label| &label.text).join(" ")
        });
        file.set_each("dials", positions);
    }
    if sets.iter().any(|set| !is_dials(set) && set.orientations > 1) {
        file.set_each("orientations", sets.iter().map(|set| i64::from(set.orientations)));
    }
}

fn write_question(declaration: &Declaration, file: &mut File) {
    let Declaration { notation, goals, question_kind, .. } = declaration;
    let pieces_of = |state: &State| text(notation, &of_state(state), Role::NamesPieces);
    match question_kind {
        QuestionKind::AnyColour(cells) => {
            file.set("pieces", pieces_of(&goals[0]));
            file.set("fill", cells.iter().map(|&cell| cell as i64 + 1).collect_vec());
        }
        QuestionKind::FromStart(Goal::Patterns(patterns)) => {
            let stock = stock_of(&goals[0].0, &notation.values);
            let possible = patterns
                .iter()
                .filter(|pattern| spare_pieces(stock.clone(), pattern, &notation.values).is_ok());
            file.set("pieces", pieces_of(&goals[0]));
            file.set_each("goal", possible.map(|pattern| text(notation, pattern, Role::Instance)));
        }
        QuestionKind::FromStart(Goal::Listed(listed)) => {
            file.set_each("goal", listed.iter().map(pieces_of));
        }
        _ => file.set_each("goal", goals.iter().map(pieces_of)),
    }
    if *question_kind == QuestionKind::Pairs {
        file.set("pairs", true);
    }
    if question_kind.has_start() {
        file.set("start", text(notation, &of_state(&goals[0]), Role::Instance));
    }
}

/// Writes `look` and `layout`, if the puzzle would be drawn differently without them.
fn write_picture(Declaration { notation, picture, .. }: &Declaration, file: &mut File) {
    let has_layout = picture.rows != Picture::suited_to(notation, None).rows;
    if has_layout {
        write_layout(picture, file);
    }
    let usual = Picture::suited_to(notation, has_layout.then(|| picture.rows.clone())).style;
    let look = DrawingStyle::LOOKS.iter().find(|&&(_, style)| style == picture.style);
    if picture.style != usual
        && let Some(&(name, _)) = look
    {
        file.set("look", name);
    }
}

pub(super) fn write_layout(picture: &Picture, file: &mut File) {
    let cells = picture.rows.iter().flatten().flatten().count();
    let width = cells.to_string().len();
    let rows = picture.rows.iter().map(|row| {
        let names = row.iter().map(|cell| cell.map_or(".".into(), |cell| (cell + 1).to_string()));
        names.map(|name| format!("{name:>width$}")).join(" ")
    });
    file.set("layout", drawing(rows));
}
