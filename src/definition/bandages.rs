//! Bandages: pieces that are glued together, so that a move takes all of them or none.
//!
//! One piece of a bandage is its *anchor*, whose cell and orientation tell where the others are. A
//! bandage therefore becomes conditions on each move, which say where the anchor must not be.

use indexmap::IndexSet;
use itertools::Itertools;

use super::action::{Action, Condition};
use super::moves::NamedMove;
use super::notation::Notation;
use super::state::{Cell, State, Value, Values};
use crate::support::error::{Error, Result};

/// A bandage with more placements than this is taken not to be rigid.
const MAX_PLACEMENTS: usize = 1 << 15;

/// Pieces that a move takes all or none of.
#[derive(Clone, Debug)]
pub(super) struct Bandage {
    /// The upright value of each piece.
    pub(super) pieces: Vec<Value>,
    /// The line of the file that declares the bandage.
    pub(super) line: usize,
}

/// The cell and the value of each piece of a bandage.
type Placement = Vec<(Cell, Value)>;

/// A bandage, with every placement that the moves can give it from the start, or else from a goal.
/// The conditions of the moves are right only for these placements.
#[derive(Clone, Debug)]
pub(super) struct Glued {
    bandage: Bandage,
    placements: IndexSet<Placement>,
    anchor: usize,
}

impl Glued {
    /// Whether `state` has the bandage's pieces in one of the known placements.
    pub(super) fn fits(&self, state: &State, values: &Values) -> bool {
        self.bandage.placement_in(state, values).is_some_and(|own| self.placements.contains(&own))
    }

    /// Whether an action would take the pieces apart, wherever they lie in the state.
    pub(super) fn is_torn(&self, action: &Action, state: &State, values: &Values) -> bool {
        self.bandage.placement_in(state, values).is_some_and(|own| tears(action, &own))
    }
}

/// Whether an action takes some of the pieces, and leaves others.
fn tears(action: &Action, placement: &Placement) -> bool {
    let is_taken = |cell: Cell| action.steps().binary_search_by_key(&cell, |step| step.to).is_ok();
    !placement.iter().map(|&(cell, _)| is_taken(cell)).all_equal()
}

fn moved(placement: &Placement, action: &Action, values: &Values) -> Placement {
    let follow = |&(cell, value): &(Cell, Value)| {
        let step = action.steps().iter().find(|step| step.from == cell);
        step.map_or((cell, value), |step| (step.to, values.twisted(value, step.twist)))
    };
    placement.iter().map(follow).collect()
}

/// The first piece whose cell and value determine the cells of the whole bandage.
fn anchor_of(placements: &IndexSet<Placement>) -> Option<usize> {
    let cells =
        |placement: &Placement| placement.iter().map(|&(cell, _)| cell).sorted().collect_vec();
    (0..placements[0].len()).find(|&piece| {
        let different = placements.iter().map(|own| (own[piece], cells(own))).unique();
        different.map(|(fact, _)| fact).all_unique()
    })
}

impl Bandage {
    /// The bandage's placement in `state`, or `None` unless each piece occurs exactly once.
    fn placement_in(&self, state: &State, values: &Values) -> Option<Placement> {
        let find = |&piece: &Value| {
            let facts = (0..).zip(state.values().iter().copied());
            facts.filter(|&(_, value)| values.upright(value) == piece).exactly_one().ok()
        };
        self.pieces.iter().map(find).collect()
    }

    /// Finds every placement that the moves can reach from the placements in `states`.
    fn glued(
        &self,
        states: &[State],
        moves: &[NamedMove],
        values: &Values,
    ) -> std::result::Result<Glued, &'static str> {
        const LOOSE: &str = "a `Block` is supported only if it is rigid: the place and orientation \
                             of one of its pieces must tell where the others are";
        let found: Option<IndexSet<Placement>> =
            states.iter().map(|state| self.placement_in(state, values)).collect();
        let mut found =
            found.ok_or("a `Block` of pieces that have look-alikes is not supported")?;
        let mut expanded = 0;
        while let Some(placement) = found.get_index(expanded).cloned() {
            let actions = moves.iter().flat_map(|named| &named.branches);
            let legal = actions.filter(|action| !tears(action, &placement));
            found.extend(legal.map(|action| moved(&placement, action, values)));
            expanded += 1;
            if found.len() > MAX_PLACEMENTS {
                return Err(LOOSE);
            }
        }
        let anchor = anchor_of(&found).ok_or(LOOSE)?;
        Ok(Glued { bandage: self.clone(), placements: found, anchor })
    }
}

/// Gives each move the conditions under which it tears no bandage. `moves` must already include all
/// powers and inverses, and have no conditions yet.
pub(super) fn bandage(
    moves: &mut [NamedMove],
    bandages: &[Bandage],
    starts: &[State],
    notation: &Notation,
    file: &str,
) -> Result<Vec<Glued>> {
    if bandages.is_empty() {
        return Ok(Vec::new());
    }
    let values = &notation.values;
    let orientations = notation.orientations();
    let mut all = Vec::new();
    for bandage in bandages {
        let own = bandage.glued(starts, moves, values);
        all.push(own.map_err(|cause| Error::at_line(file, bandage.line, "", cause))?);
    }
    let conditions = |action: &Action| {
        let torn = all.iter().flat_map(|Glued { placements, anchor, .. }| {
            placements.iter().filter(|own| tears(action, own)).map(|own| own[*anchor])
        });
        torn.map(|(cell, value)| Condition { cell, value, holds: false }).collect_vec()
    };
    for action in moves.iter_mut().flat_map(|named| &mut named.branches) {
        // The inverse's conditions rule out nothing more, but let the engines see that the
        // action can be undone.
        let back = action.inverse(&orientations, values);
        let mirrored = back.clone().when(conditions(&back)).inverse(&orientations, values);
        let both = conditions(action).into_iter().chain(mirrored.conditions().iter().copied());
        *action = action.clone().when(both.sorted().dedup());
    }
    Ok(all)
}
