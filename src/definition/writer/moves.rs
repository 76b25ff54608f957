//! A puzzle's moves and their costs, as a file declares them.

use indexmap::IndexMap;
use itertools::Itertools;
use toml::{Table, Value};

use super::cells::{token, write_layout};
use super::file::{File, one_or_list};
use crate::definition::prices::UNNAMED;
use crate::definition::{
    Action, Cost, Declaration, Definition, Metric, Move, Notation, State, slides,
};

pub(super) fn write_moves(declaration: &Declaration, file: &mut File) {
    let Declaration { notation, moves, picture, .. } = declaration;
    if !declaration.inverses {
        file.set("inverses", false);
    }
    // Peg jumps that are written as ordinary moves cannot keep their board's metric.
    if declaration.metric != Metric::Half {
        file.set("metric", Metric::Quarter.to_string());
    }
    if let Some(blank) = sliding_blank(declaration) {
        write_layout(picture, file);
        file.set("blank", blank);
        return;
    }
    if moves.is_empty() {
        file.add_to("moves", "nothing", "");
    }
    for named in moves {
        let cases = named.branches.iter().map(|action| case(action, notation));
        file.add_to("moves", &named.name, one_or_list(cases.collect()));
    }
}

/// The label of the blank, if the puzzle's moves are exactly that blank's slides on the `layout`.
fn sliding_blank(
    Declaration { notation, moves, picture, goals, .. }: &Declaration,
) -> Option<&str> {
    let blank = moves.first()?.branches.first()?.conditions().first()?.value;
    let is_plain = notation.sets.len() == 1
        && notation.values.kind(blank).len() == 1
        && notation.values.unique_pieces(goals)[usize::from(blank)];
    (is_plain && *moves == slides(&picture.rows, blank, 1)).then(|| notation.text(blank))
}

/// One case of a move: a string of cycles, or a table if the case has conditions or a cost.
fn case(action: &Action, notation: &Notation) -> Value {
    let mut fields = Table::new();
    if !action.conditions().is_empty() {
        fields.insert("when".into(), conditions(action, notation).into());
    }
    if action.cost() != 1 {
        fields.insert("cost".into(), i64::from(action.cost()).into());
    }
    let cycles = Value::from(action.cycles());
    if fields.is_empty() {
        return cycles;
    }
    Value::Table([("cycles".to_owned(), cycles)].into_iter().chain(fields).collect())
}

fn conditions(action: &Action, notation: &Notation) -> String {
    let mut written = action.conditions().iter().map(|rule| {
        let cell = usize::from(rule.cell);
        let sign = if rule.holds { "=" } else { "!=" };
        format!("{}{sign}{}", cell + 1, token(notation, cell, rule.value))
    });
    written.join(" ")
}

/// Writes the costs that no written move carries: the costs of powers, of `?`, and on a board.
pub(super) fn write_prices(declaration: &Declaration, file: &mut File) {
    let mut prices = Vec::new();
    if declaration.has_pegs() {
        let costs = declaration.moves.iter().map(|named| (&named.name, named.branches[0].cost()));
        prices
            .extend(costs.filter(|&(_, cost)| cost != 1).map(|(name, cost)| (name.clone(), cost)));
        prices.sort_unstable();
    }
    // The goals lack a `?` piece if pieces that the rules name fill all their open cells.
    let pieces = declaration.goals.iter().flat_map(State::values);
    let has_unnamed = pieces.unique().any(|&value| declaration.notation.label(value) == UNNAMED);
    let asked = declaration.prices.iter().filter(|price| price.name != UNNAMED || has_unnamed);
    prices.extend(asked.map(|price| (declaration.meaning_of(&price.name), price.cost)));
    // If a name has several costs, the last cost holds.
    for (name, cost) in IndexMap::<String, Cost>::from_iter(prices) {
        file.add_to("cost", &name, i64::from(cost));
    }
}

impl Definition {
    /// What a move does in each of its cases: cycles of cells from 1, and any conditions.
    pub(crate) fn move_in_words(&self, played: Move) -> String {
        let mut cases = self.branches(played).iter().map(|action| {
            let cycles = if action.steps().is_empty() { "nothing".into() } else { action.cycles() };
            if action.conditions().is_empty() {
                cycles
            } else {
                format!("{cycles} if {}", conditions(action, &self.notation))
            }
        });
        cases.join("; ")
    }
}
