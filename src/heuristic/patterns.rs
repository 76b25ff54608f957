//! Choosing the pieces that each database tracks, and the moves that it pays for.
//!
//! Databases can be added if no move is paid for twice. To ensure that, each action gets one *paying
//! cell*, and a database pays for the action only while one of its own pieces is in that cell. For
//! sliding tiles this is the rule of Korf and Felner, "Disjoint pattern database heuristics" (2002).
//! The general rule is from Yang and others, "A general theory of additive state space abstractions"
//! (2008).

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::pieces::{Location, Piece, Pieces};
use super::ranking::{Digit, Ranking};
use super::views::View;
use crate::definition::{Action, Cell};

/// The most pieces, such as a blank, that every pattern tracks because moves ask for them.
const MAX_SHARED: usize = 1;
/// The most databases of one size whose maximum is taken.
const MAX_UNADDED: usize = 4;

/// Which moves a database pays for: the paying cell of each action, or `None` to pay for every move.
pub(super) type Charging = Option<Vec<Cell>>;

/// What one database holds.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Pattern {
    /// The pieces that are tracked, orbit by orbit.
    pub(super) pieces: Vec<usize>,
    /// The tracked pieces that pay for an action when they are in its paying cell.
    pub(super) payers: Vec<usize>,
    pub(super) charging: Charging,
}

impl Pattern {
    pub(super) fn ranking(&self, pieces: &Pieces) -> Ranking {
        let tracked = self.pieces.iter().map(|&piece| &pieces.list[piece]);
        let orbits = tracked.chunk_by(|piece| piece.offset);
        let digits = orbits.into_iter().flat_map(|(_, orbit)| orbit.enumerate());
        let digit = |(earlier, piece): (usize, &Piece)| {
            Digit::new(piece.cells.len(), piece.orientations, earlier)
        };
        Ranking::new(digits.map(digit).collect())
    }

    /// Whether `piece` pays for `action` when it is in `cell`.
    pub(super) fn is_paid_by(&self, piece: usize, cell: usize, action: usize) -> bool {
        let is_paying_cell = |cells: &Vec<Cell>| usize::from(cells[action]) == cell;
        self.charging.as_ref().is_some_and(is_paying_cell) && self.payers.contains(&piece)
    }

    /// Whether no move is paid for by both patterns.
    pub(super) fn can_be_added_to(&self, other: &Self) -> bool {
        self.charging.is_some()
            && self.charging == other.charging
            && self.payers.iter().all(|piece| !other.payers.contains(piece))
    }
}

/// Groups a puzzle's pieces into patterns of a given size.
pub(super) struct PatternChooser {
    /// The pieces that every pattern tracks, and that pay for nothing.
    shared: Vec<usize>,
    /// The other pieces that are worth tracking.
    candidates: Vec<usize>,
    /// For each two pieces, the share of the actions that move either from its home that move both.
    affinity: Vec<Vec<f32>>,
    /// The groups of pieces that the definition suggests.
    suggested: Vec<Vec<usize>>,
}

impl PatternChooser {
    /// Makes a chooser for pieces whose `homes` are their locations in a goal. Each `suggested` list
    /// has cells of the definition, and stands for the pieces whose homes they are.
    pub(super) fn new(pieces: &Pieces, homes: &[Location], suggested: &[Vec<Cell>]) -> Self {
        let actions = &pieces.rules().actions;
        let asked_for = actions.iter().flat_map(Action::conditions).filter(|rule| rule.holds);
        let asked_for = asked_for.filter_map(|rule| pieces.unique_piece(rule.value));
        let can_wander = |&piece: &usize| pieces.list[piece].cells.len() > 1;
        let shared = asked_for.filter(can_wander).unique().take(MAX_SHARED).collect_vec();

        let home_cells = pieces.list.iter().zip(homes).map(|(piece, &home)| piece.cell(home));
        let home_cells = home_cells.collect_vec();
        let movers = |&cell: &usize| -> FxHashSet<usize> {
            actions.iter().positions(|own| changes(own, cell)).collect()
        };
        let movers = home_cells.iter().map(movers).collect_vec();
        let share = |one: &FxHashSet<usize>, other: &FxHashSet<usize>| {
            let both = one.intersection(other).count();
            both as f32 / (one.len() + other.len() - both).max(1) as f32
        };
        let own_pieces = || (0..homes.len()).filter(|piece| !shared.contains(piece));
        let at_home_in = |cells: &Vec<Cell>| {
            let place = |piece: usize| pieces.reduction.place(home_cells[piece]);
            own_pieces().filter(|&own| place(own).iter().any(|cell| cells.contains(cell))).collect()
        };
        Self {
            candidates: own_pieces().filter(|&piece| !is_filler(pieces, piece)).collect(),
            affinity: movers.iter().map(|a| movers.iter().map(|b| share(a, b)).collect()).collect(),
            suggested: suggested.iter().map(at_home_in).filter(|own| !Vec::is_empty(own)).collect(),
            shared,
        }
    }

    /// The ways of paying for moves that are worth trying.
    ///
    /// One way pays for every move. The second charges the cell that most actions change, such as
    /// the top of a stack of pancakes. The third charges the cell whose piece arrives there.
    pub(super) fn chargings(&self, pieces: &Pieces) -> Vec<Charging> {
        let actions = &pieces.rules().actions;
        let changes = actions.iter().flat_map(Action::steps).map(|step| step.from).counts();
        let holds_shared = |action: &Action, cell: Cell| {
            let piece = action.needed_in(cell).and_then(|value| pieces.unique_piece(value));
            piece.is_some_and(|piece| self.shared.contains(&piece))
        };
        let mut busiest = Vec::new();
        let mut arriving = Vec::new();
        for action in actions {
            let cells = action.steps().iter().map(|step| step.from);
            let cell = cells.max_by_key(|&cell| (!holds_shared(action, cell), changes[&cell]));
            let cell = cell.expect("a reduced action changes some cell");
            let source = action.arrival(cell).from;
            busiest.push(cell);
            arriving.push(if holds_shared(action, source) { cell } else { source });
        }
        [None, Some(busiest), Some(arriving)].into_iter().dedup().collect()
    }

    /// The patterns that the definition suggests.
    pub(super) fn suggested(&self, pieces: &Pieces, charging: &Charging) -> Vec<Pattern> {
        self.suggested.iter().map(|group| self.pattern(pieces, group, charging)).collect()
    }

    /// Patterns of at most `limit` entries each. If they can be added, they cover all pieces.
    /// Otherwise no pattern begins with a piece that the `views` of an earlier one cover.
    pub(super) fn patterns(
        &self,
        pieces: &Pieces,
        charging: &Charging,
        limit: usize,
        views: &[View],
    ) -> Vec<Pattern> {
        let mut patterns = Vec::new();
        let mut uncovered = self.candidates.clone();
        while !uncovered.is_empty() && (charging.is_some() || patterns.len() < MAX_UNADDED) {
            let group = self.group(pieces, &uncovered, charging, limit);
            let views = if charging.is_some() { &views[..1] } else { views };
            let covered = views.iter().cartesian_product(&group);
            let covered = covered.map(|(view, &piece)| view.sources[piece].piece).collect_vec();
            uncovered.retain(|piece| !covered.contains(piece));
            patterns.push(self.pattern(pieces, &group, charging));
        }
        patterns
    }

    /// Gathers pieces that get in each other's way. The group begins at the edge of the `uncovered`
    /// pieces of the smallest orbit, and takes in a whole orbit before it goes on to another.
    fn group(
        &self,
        pieces: &Pieces,
        uncovered: &[usize],
        charging: &Charging,
        limit: usize,
    ) -> Vec<usize> {
        let pool = if charging.is_some() { uncovered } else { &self.candidates };
        let affinity = |piece: usize, others: &[usize]| -> f32 {
            others.iter().map(|&other| self.affinity[piece][other]).sum()
        };
        let mut group: Vec<usize> = Vec::new();
        loop {
            let merit = |piece: usize| {
                let Piece { cells, offset, .. } = &pieces.list[piece];
                let mates = group.iter().filter(|&&own| pieces.list[own].offset == *offset).count();
                // The other pieces of an orbit nearly always tell where its last piece is.
                let is_implied = charging.is_none() && mates > 0 && mates + 1 == cells.len();
                let order = (!is_implied, mates > 0, uncovered.contains(&piece));
                let smallness = if group.is_empty() { usize::MAX - cells.len() } else { 0 };
                (order, smallness, affinity(piece, &group), -affinity(piece, pool))
            };
            let others = pool.iter().copied().filter(|piece| !group.contains(piece));
            let best = others
                .map(|piece| (merit(piece), piece))
                .reduce(|best, next| if next.0 > best.0 { next } else { best });
            let Some((_, piece)) = best else { return group };
            group.push(piece);
            let entries = self.pattern(pieces, &group, charging).ranking(pieces).entries();
            if entries > limit && group.len() > 1 {
                group.pop();
                return group;
            }
        }
    }

    fn pattern(&self, pieces: &Pieces, group: &[usize], charging: &Charging) -> Pattern {
        let payers = group.iter().copied().sorted().collect_vec();
        // A shared piece comes first in its orbit, so that it blocks actions for whole rows.
        let tracked = self.shared.iter().chain(&payers).copied();
        Pattern {
            pieces: tracked.sorted_by_key(|&piece| pieces.list[piece].offset).collect(),
            payers,
            charging: charging.clone(),
        }
    }
}

fn changes(action: &Action, cell: usize) -> bool {
    action.steps().binary_search_by_key(&cell, |step| step.to.into()).is_ok()
}

/// Whether a piece is of the most numerous kind of its orbit, and shows no orientation. Such pieces
/// are home once the others are.
fn is_filler(pieces: &Pieces, piece: usize) -> bool {
    let own = &pieces.list[piece];
    let orbit = pieces.list.iter().filter(|other| other.offset == own.offset);
    let kinds = orbit.map(|other| &other.kind).dedup_with_count();
    let commonest = kinds.filter(|(_, kind)| kind.len() == 1).max_by_key(|&(count, _)| count);
    !own.is_unique && commonest.is_some_and(|(_, kind)| *kind == own.kind)
}
