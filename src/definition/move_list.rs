//! The names of a definition's moves, and which actions each stands for.

use std::borrow::Cow;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::action::Action;
use super::costs::Cost;
use super::moves::{Alias, NamedMove, stem, take_free_name};
use crate::support::phrases::escaped;
use crate::support::text::in_ascii_form;

/// A move of a [`Definition`](super::Definition). Ask the definition for the move's
/// [name](super::Definition::move_name).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(pub(crate) usize);

/// A named move, which stands for one result of a range of the rules' actions.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) name: String,
    pub(super) branches: Range<usize>,
    /// Which of the branches that are playable in a state the move takes, counted from 0.
    pub(super) result: usize,
    /// The cost of the branches, if they all cost the same.
    pub(super) cost: Option<Cost>,
}

#[derive(Clone, Debug)]
pub(super) struct MoveList {
    /// The moves, sorted by name, since solutions are ordered by the names of their moves.
    pub(super) entries: Vec<Entry>,
    pub(super) longest_name: usize,
    has_namesakes: bool,
    by_name: FxHashMap<String, Move>,
    /// The moves by lower-case name, with `None` for a name that could mean several moves.
    by_folded_name: FxHashMap<String, Option<Move>>,
    /// Every name that the puzzle declares, whether its move is in use or not.
    declared: FxHashSet<String>,
}

impl MoveList {
    /// Lists the moves of rules whose actions are the branches of `moves`, in order. The `repeats`
    /// get no entry. If a move `A'` may have several `results`, the later ones become the moves
    /// `A'~2`, `A'~3` and so on.
    pub(super) fn new(
        moves: &[NamedMove],
        aliases: &[Alias],
        repeats: &FxHashSet<String>,
        declared: FxHashSet<String>,
        results: impl Fn(&NamedMove) -> usize,
    ) -> Self {
        let mut taken: FxHashSet<String> = moves.iter().map(|named| named.name.clone()).collect();
        let mut entries = Vec::new();
        let mut first = 0;
        for named in moves {
            let branches = first..first + named.branches.len();
            first = branches.end;
            if repeats.contains(&named.name) {
                continue;
            }
            let cost = named.branches.iter().map(Action::cost).all_equal_value().ok();
            for result in 1..results(named) {
                let name = take_free_name(&named.name, &format!("~{}", result + 1), &mut taken);
                entries.push(Entry { name, branches: branches.clone(), result, cost });
            }
            entries.push(Entry { name: named.name.clone(), branches, result: 0, cost });
        }
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        let mut by_name: FxHashMap<String, Move> =
            (0..).zip(&entries).map(|(index, entry)| (entry.name.clone(), Move(index))).collect();
        for Alias { name, meaning } in aliases {
            if let Some(&meant) = by_name.get(meaning) {
                by_name.entry(name.clone()).or_insert(meant);
            }
        }
        for (index, entry) in entries.iter_mut().enumerate() {
            if let Cow::Owned(shown) = escaped(&entry.name) {
                entry.name = take_free_name(&shown, "", &mut taken);
                by_name.insert(entry.name.clone(), Move(index));
            }
        }
        let mut by_folded_name = FxHashMap::default();
        for (name, &which) in &by_name {
            let meant = by_folded_name.entry(name.to_ascii_lowercase()).or_insert(Some(which));
            meant.take_if(|other| *other != which);
        }
        let longest_name = entries.iter().map(|entry| entry.name.len()).max().unwrap_or(0);
        let has_namesakes = entries.iter().tuple_windows().any(|(one, next)| one.name == next.name);
        Self { entries, longest_name, has_namesakes, by_name, by_folded_name, declared }
    }

    /// The moves that have the name of this one. Only the rules of a PSVN file can share a name.
    pub(super) fn namesakes(&self, which: Move) -> impl Iterator<Item = Move> + use<> {
        let is_namesake = |entry: &&Entry| entry.name == self.entries[which.0].name;
        let (mut first, mut end) = (which.0, which.0 + 1);
        if self.has_namesakes {
            first -= self.entries[..first].iter().rev().take_while(is_namesake).count();
            end += self.entries[end..].iter().take_while(is_namesake).count();
        }
        (first..end).map(Move)
    }

    /// The move with this name, in exactly this letter case.
    pub(super) fn find_exactly(&self, name: &str) -> Option<Move> {
        self.by_name.get(name).or_else(|| self.by_name.get(&in_ascii_form(name))).copied()
    }

    /// The move with this name. Another letter case matches too if it can mean only one move.
    pub(super) fn find(&self, name: &str) -> Option<Move> {
        if let Some(&exact) = self.by_name.get(name) {
            return Some(exact);
        }
        let name = in_ascii_form(name);
        // Where a puzzle has `r` beside `R`, neither stands for the other, even if one is not used.
        if self.declared.contains(&name) || self.declared.contains(stem(&name)) {
            return self.by_name.get(&name).copied();
        }
        *self.by_folded_name.get(&name.to_ascii_lowercase())?
    }
}
