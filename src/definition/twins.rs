//! Finds *twins*: declared moves that have the same effect as an added inverse or power.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::action::Action;
use super::branches::Stock;
use super::moves::NamedMove;
use super::state::Cell;

/// Pairs each of the `moves` that is not declared with the declared move that does the same, if
/// there is one. Costs and the way in which the cases are written make no difference.
pub(super) fn declared_twins<'d>(
    moves: &[NamedMove],
    declared: &'d [NamedMove],
    stock: &Stock<'_>,
) -> FxHashMap<String, &'d NamedMove> {
    let names: FxHashSet<&str> = declared.iter().map(|named| named.name.as_str()).collect();
    let by_cells = declared.iter().into_group_map_by(|named| changed_cells(named));
    let mut twins = FxHashMap::default();
    for added in moves.iter().filter(|named| !names.contains(named.name.as_str())) {
        let mut candidates = by_cells.get(&changed_cells(added)).into_iter().flatten();
        let twin = candidates.find(|own| match (added.unconditional(), own.unconditional()) {
            (Some(one), Some(other)) => one.steps() == other.steps(),
            _ => {
                stock.does_all_of(&own.branches, &added.branches, |_, _| true)
                    && stock.does_all_of(&added.branches, &own.branches, |_, _| true)
            }
        });
        twins.extend(twin.map(|&own| (added.name.clone(), own)));
    }
    twins
}

fn changed_cells(named: &NamedMove) -> Vec<Cell> {
    named.branches.iter().flat_map(Action::steps).map(|step| step.to).sorted().dedup().collect()
}

/// Whether `added` never costs less than its `twin`, so that playing it changes no distance.
pub(super) fn is_no_shortcut(added: &NamedMove, twin: &NamedMove, stock: &Stock<'_>) -> bool {
    stock.does_all_of(&twin.branches, &added.branches, |twin, added| twin <= added)
}
