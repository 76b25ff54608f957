//! Turns the declared moves into the playable moves, by choosing some and adding powers and costs.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bandages::{Glued, bandage};
use super::branches::Stock;
use super::costs::{Cost, MAX_COST};
use super::declaration::Declaration;
use super::moves::{Alias, Expansion, MoveError, NamedMove, without_aliases};
use super::prices::{Price, UNNAMED, place_of, price_error, price_unnamed, unknown_move};
use super::source::{Overrides, Source};
use super::twins::{declared_twins, is_no_shortcut};
use crate::support::error::{Error, Result, Setting};
use crate::support::phrases::number_within;

/// Everything that counts as one move, sorted by name, with the aliases of those moves.
#[derive(Default)]
pub(super) struct AllMoves {
    pub(super) moves: Vec<NamedMove>,
    pub(super) aliases: Vec<Alias>,
    /// The names of the `moves` that only repeat a declared move, and are never played or counted.
    /// Their actions stay in the rules, because the fingerprints in stored files include them.
    pub(super) repeats: FxHashSet<String>,
    pub(super) glued: Vec<Glued>,
}

impl Declaration {
    /// Gives the declared moves their costs, which their powers will share. Costs for any other
    /// name stay in `prices`.
    pub(super) fn price_declared_moves(&mut self, source: &Source) -> Result<()> {
        for (name, asked) in &source.overrides.costs {
            let cost = number_within("a cost", &asked.to_string(), 0..=MAX_COST as usize);
            let cost = cost.map_err(|cause| Error::Override {
                setting: Setting::Cost,
                value: format!("{name}={asked}"),
                cause,
            })?;
            self.prices.push(Price {
                name: name.trim().to_owned(),
                cost: cost as Cost,
                line: None,
            });
        }
        if self.generator.is_some() {
            return Ok(());
        }
        for price in std::mem::take(&mut self.prices) {
            match place_of(&self.meaning_of(&price.name), &self.moves, &[]) {
                Some(place) => self.moves[place].set_cost(price.cost),
                None => self.prices.push(price),
            }
        }
        Ok(())
    }

    pub(super) fn all_moves(&self, source: &Source, stock: &Stock<'_>) -> Result<AllMoves> {
        if self.generator.is_some() {
            let sorted = self.moves.iter().cloned().sorted_by(|a, b| a.name.cmp(&b.name));
            return Ok(AllMoves { moves: sorted.collect(), ..AllMoves::default() });
        }
        let (mut moves, mut aliases) =
            self.expanded(source, stock).map_err(|error| self.move_error(error, source))?;
        let mut twins = FxHashMap::default();
        if !source.overrides.has_original_reading() {
            twins = self.merge_twins(&mut moves, &mut aliases, stock);
        }
        aliases.retain(|made| self.aliases.iter().all(|declared| declared.name != made.name));
        let declared: FxHashSet<&String> = self.moves.iter().map(|named| &named.name).collect();
        for Alias { name, meaning } in &self.aliases {
            let is_plain = declared.contains(meaning);
            let meaning = if is_plain { meaning.clone() } else { self.meaning_of(meaning) };
            aliases.push(Alias { name: name.clone(), meaning });
        }
        let (unnamed, named): (Vec<_>, Vec<_>) = self.prices.iter().partition(|price| {
            price.name == UNNAMED && place_of(UNNAMED, &moves, &aliases).is_none()
        });
        for price in named {
            let place = place_of(&price.name, &moves, &aliases)
                .and_then(|place| place_of(&moves[place].name, &moves, &aliases))
                .ok_or_else(|| price_error(price, unknown_move(&price.name, &moves), source))?;
            moves[place].set_cost(price.cost);
        }
        let shortcuts = moves.iter().filter(|added| {
            let twin = twins.get(&added.name).and_then(|name| place_of(name, &moves, &[]));
            twin.is_some_and(|place| !is_no_shortcut(added, &moves[place], stock))
        });
        let shortcuts: FxHashSet<String> = shortcuts.map(|added| added.name.clone()).collect();
        moves.retain(|named| !shortcuts.contains(&named.name));
        let glued = bandage(&mut moves, &self.bandages, &self.goals, &self.notation, &source.spec)?;
        // Splitting a move into cases comes last, so that no other price undoes it.
        for price in unnamed {
            price_unnamed(&mut moves, price.cost, &self.notation)
                .map_err(|cause| price_error(price, cause, source))?;
        }
        Ok(AllMoves { moves, aliases, repeats: twins.into_keys().collect(), glued })
    }

    /// Merges each inverse or power into its twin, the declared move that has the same effect.
    /// Returns a map from each name that has become an alias to the name of its twin.
    fn merge_twins(
        &self,
        moves: &mut [NamedMove],
        aliases: &mut Vec<Alias>,
        stock: &Stock<'_>,
    ) -> FxHashMap<String, String> {
        let in_use: FxHashSet<String> = moves.iter().map(|named| named.name.clone()).collect();
        let twins = declared_twins(moves, &self.moves, stock);
        let mut merged = FxHashMap::default();
        for added in moves {
            let Some(twin) = twins.get(&added.name) else { continue };
            if in_use.contains(&twin.name) {
                merged.insert(added.name.clone(), twin.name.clone());
            } else if !stock.does_all_of(&twin.branches, &added.branches, |a, b| a == b) {
                // The user has left the declared move out, but its cost still holds.
                added.branches.clone_from(&twin.branches);
            }
        }
        for alias in aliases.iter_mut() {
            alias.meaning = merged.get(&alias.meaning).unwrap_or(&alias.meaning).clone();
        }
        for (name, meaning) in merged.clone() {
            aliases.push(Alias { name, meaning });
        }
        merged
    }

    /// The cost of each generated move, by its number.
    pub(super) fn generated_costs(&self, source: &Source) -> Result<Vec<Cost>> {
        let Some(generator) = &self.generator else { return Ok(Vec::new()) };
        let mut costs = (0..self.moves.len()).map(|number| generator.cost(number)).collect_vec();
        for price in &self.prices {
            let Some(number) = place_of(&price.name, &self.moves, &[]) else {
                return Err(price_error(price, unknown_move(&price.name, &self.moves), source));
            };
            costs[number] = price.cost;
        }
        Ok(costs)
    }

    fn expanded(
        &self,
        Source { overrides, .. }: &Source,
        stock: &Stock<'_>,
    ) -> std::result::Result<(Vec<NamedMove>, Vec<Alias>), MoveError> {
        for named in &self.moves {
            named.check_branches(stock)?;
        }
        self.with_expansion(overrides, |expansion, chosen| expansion.expand(chosen))
    }

    /// Keeps only the moves that the user names, if any are named.
    pub(super) fn choose_moves(&mut self, source: &Source) -> Result<()> {
        if !source.overrides.moves.is_empty() {
            let chosen =
                self.with_expansion(&source.overrides, |expansion, names| expansion.choose(names));
            self.moves = chosen.map_err(|error| self.move_error(error, source))?;
        }
        Ok(())
    }

    /// Calls `work` with the expansion of the declared moves and the move names
    /// that the user chose.
    fn with_expansion<T>(
        &self,
        overrides: &Overrides,
        work: impl FnOnce(&Expansion<'_>, &[String]) -> T,
    ) -> T {
        let chosen = overrides.moves.iter().map(|name| self.meaning_of(name.trim())).collect_vec();
        let expansion = Expansion {
            declared: &self.moves,
            metric: overrides.metric.unwrap_or(self.metric),
            inverses: self.inverses,
            orientations: &self.notation.orientations(),
            values: &self.notation.values,
        };
        work(&expansion, &chosen)
    }

    fn move_error(&self, error: MoveError, source: &Source) -> Error {
        match error {
            MoveError::NotDeclared { name, cause } => {
                let cause = format!("{}: {cause}", source.spec);
                Error::Override { setting: Setting::Move, value: name, cause }
            }
            MoveError::Invalid { name, cause } => match self.move_lines.get(&name) {
                Some(&line) => Error::at_line(&source.spec, line, "", cause),
                None => Error::Input(format!("{}: {cause}", source.spec)),
            },
        }
    }

    /// The declared move, or the power of one, that a name stands for.
    pub(super) fn meaning_of(&self, name: &str) -> String {
        if self.moves.iter().any(|named| named.name == name) {
            return name.to_owned();
        }
        without_aliases(name, &self.aliases, &self.moves)
    }
}
