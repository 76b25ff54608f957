//! What each action does to the columns of a row.
//!
//! Column digits count among the cells that the row's pieces leave free. So the effect of an action
//! on them depends only on which cells those are, and many rows share one *column map*.

use indexmap::IndexSet;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::patterns::Pattern;
use super::pieces::Pieces;
use super::ranking::{Place, Ranking, rank, unrank};
use crate::search::Monitor;
use crate::support::budget::{Budget, Reservation};
use crate::support::error::Result;

/// In a column map, the entry of a column that no legal play of the action leads to.
pub(super) const BLOCKED: u16 = u16::MAX;
/// In a column map, the bit that is set if a piece of the column pays for the action.
pub(super) const PAID: u16 = 1 << 15;

/// Where an action takes one column piece, and whether that piece pays. `None` if it blocks the action.
type Outcome = Option<(Place, bool)>;
/// For each column piece, the outcome from each location that is free.
type Effect = Vec<Vec<Outcome>>;

pub(super) struct ColumnMaps {
    /// Each row, after the number of its set of taken cells. Rows that share maps come together.
    pub(super) rows: Vec<(u32, u32)>,
    /// For each set of taken cells and each action, the number of its map.
    numbers: Vec<u32>,
    actions: usize,
    maps: Vec<Vec<u16>>,
    _memory: Reservation,
}

impl ColumnMaps {
    pub(super) fn new(
        pieces: &Pieces,
        pattern: &Pattern,
        ranking: &Ranking,
        budget: &Budget,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let (row_digits, column_digits) = ranking.digits.split_at(ranking.row_digits);
        let mut taken_sets: IndexSet<u64, FxBuildHasher> = IndexSet::default();
        let mut rows = Vec::with_capacity(ranking.rows);
        for row in 0..ranking.rows {
            let places = row_digits.iter().zip(unrank(row_digits, row * ranking.stride));
            let taken = places
                .fold(0, |taken, (digit, place)| taken & digit.shares_cells | 1 << place.cell);
            let (number, _) = taken_sets.insert_full(taken & column_digits[0].shares_cells);
            rows.push((number as u32, row as u32));
        }
        rows.par_sort_unstable();

        let actions = pieces.rules().actions.len();
        let mut effects: IndexSet<Effect, FxBuildHasher> = IndexSet::default();
        let mut numbers = Vec::new();
        let mut bytes = 0;
        for &taken in &taken_sets {
            for action in 0..actions {
                let effect = effect_of(action, taken, pieces, pattern, ranking);
                numbers.push(effects.insert_full(effect).0 as u32);
            }
            // An effect is smaller than its map, and is dropped once the maps are made.
            bytes = size_of_val(&rows[..]) + size_of_val(&numbers[..]);
            bytes += 2 * effects.len() * ranking.stride * size_of::<u16>();
            budget.check(bytes as u64, "a pattern database needs")?;
            monitor.check_cancelled()?;
        }

        let columns = (0..ranking.columns).flat_map(|column| unrank(column_digits, column));
        let columns = columns.collect_vec();
        let effects = Vec::from_iter(effects);
        let maps = effects.par_iter().map(|effect| {
            monitor.check_cancelled()?;
            Ok(map_of(effect, &columns, ranking))
        });
        let maps = maps.collect::<Result<_>>()?;
        Ok(Self { rows, numbers, actions, maps, _memory: budget.record(bytes as u64) })
    }

    /// For each column of the row that `action` leads to, the column that the action leads from.
    #[inline(always)]
    pub(super) fn map(&self, taken_set: u32, action: usize) -> &[u16] {
        &self.maps[self.numbers[taken_set as usize * self.actions + action] as usize]
    }
}

/// The effect of `action` in a row whose pieces have `taken` these cells of the first column piece's
/// orbit.
fn effect_of(
    action: usize,
    mut taken: u64,
    pieces: &Pieces,
    pattern: &Pattern,
    ranking: &Ranking,
) -> Effect {
    let mut effect = Vec::new();
    for (&number, digit) in pattern.pieces.iter().zip(&ranking.digits).skip(ranking.row_digits) {
        taken &= digit.shares_cells;
        let piece = &pieces.list[number];
        let after = |from: u16| piece.place(pieces.moved(action)[piece.offset + usize::from(from)]);
        let (used, free): (Vec<_>, Vec<_>) =
            piece.locations().partition(|&from| taken >> piece.place(from).cell & 1 == 1);
        let taken_after = used.iter().fold(0, |cells, &from| cells | 1 << after(from).cell);
        let outcomes = free.into_iter().map(|from| {
            let place = after(from).among_free(taken_after, digit.orientations);
            let pays = pattern.is_paid_by(number, piece.cell(from), action);
            pieces.allows(number, from, action).then_some((place, pays))
        });
        effect.push(outcomes.collect());
    }
    effect
}

/// Makes a column map. `columns` has the places of the column pieces, for one column after another.
fn map_of(effect: &Effect, columns: &[Place], ranking: &Ranking) -> Vec<u16> {
    let digits = &ranking.digits[ranking.row_digits..];
    let mut map = vec![BLOCKED; ranking.stride];
    for (column, places) in (0..).zip(columns.chunks_exact(digits.len())) {
        let outcomes = effect.iter().zip(places).map(|(own, from)| own[usize::from(from.location)]);
        if outcomes.clone().all(|outcome| outcome.is_some()) {
            let is_paid = outcomes.clone().flatten().any(|(_, pays)| pays);
            let after = rank(digits, outcomes.flatten().map(|(place, _)| place));
            map[after] = if is_paid { column | PAID } else { column };
        }
    }
    map
}
