//! Declaring a puzzle of vectors, and applying the user's choice of moves and costs to its rules.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::moves::VectorMoves;
use super::rewrite::VectorRule;
use crate::definition::declaration::{Declaration, most_goals};
use crate::definition::generated::Generator;
use crate::definition::moves::Metric;
use crate::definition::notation::Notation;
use crate::definition::packing::CellPacking;
use crate::definition::pattern::Pattern;
use crate::definition::prices::price_error;
use crate::definition::source::Source;
use crate::definition::state::{State, in_order};
use crate::support::error::{Error, Result, Setting};
use crate::support::phrases::{grouped, unknown};
use crate::support::shortage::Shortage;

impl Declaration {
    /// Declares a puzzle whose moves are these rules.
    pub(in crate::definition) fn of_vectors(
        mut notation: Notation,
        rules: Vec<VectorRule>,
        goal: State,
    ) -> Self {
        notation.marks_sets = false;
        let moves = VectorMoves::new(rules, CellPacking::of(&notation));
        let mut declaration =
            Self { metrics: &[Metric::Quarter], ..Self::new(notation, goal, Vec::new()) };
        declaration.set_generator(Generator::Vectors(Box::new(moves)));
        declaration
    }

    /// Gives the rules of a puzzle of vectors their prices, and keeps only those that the user names.
    pub(in crate::definition) fn choose_vector_rules(&mut self, source: &Source) -> Result<()> {
        let Some(Generator::Vectors(moves)) = &mut self.generator else { return Ok(()) };
        let mut rules = std::mem::take(&mut moves.rules);
        for price in std::mem::take(&mut self.prices) {
            let named = rules_called(&price.name, &rules);
            for place in named.map_err(|cause| price_error(&price, cause, source))? {
                rules[place].cost = price.cost;
            }
        }
        let mut is_chosen = vec![source.overrides.moves.is_empty(); rules.len()];
        for name in &source.overrides.moves {
            let named = rules_called(name.trim(), &rules).map_err(|cause| Error::Override {
                setting: Setting::Move,
                value: name.clone(),
                cause: format!("{}: {cause}", source.spec),
            })?;
            named.into_iter().for_each(|place| is_chosen[place] = true);
        }
        let chosen = rules.into_iter().zip(is_chosen).filter_map(|(rule, is)| is.then_some(rule));
        let moves = VectorMoves::new(chosen.collect(), moves.packing.clone());
        self.set_generator(Generator::Vectors(Box::new(moves)));
        Ok(())
    }
}

/// Lists every vector that fits one of the patterns. An open cell may hold any of its values.
pub(in crate::definition) fn all_vectors(
    patterns: &[Pattern],
    notation: &Notation,
) -> Result<Vec<State>> {
    let most = most_goals(notation.cells());
    let mut vectors = FxHashSet::default();
    for pattern in patterns {
        let choices = pattern.iter().enumerate().map(|(cell, value)| {
            value.map_or_else(|| notation.values_of(cell), |value| value..value + 1)
        });
        vectors.extend(choices.multi_cartesian_product().map(State::of).take(most + 1));
        if vectors.len() > most {
            let cause = format!(
                "more than the limit of {} states are goals; search from a start instead",
                grouped(most)
            );
            return Err(Shortage::past_limit(cause).into());
        }
    }
    Ok(in_order(vectors.into_iter().collect()))
}

/// The places of the rules that have this name, and of their inverses. Another letter case will do
/// if no rule has exactly this name.
fn rules_called(name: &str, rules: &[VectorRule]) -> std::result::Result<Vec<usize>, String> {
    let names = || rules.iter().map(|rule| &rule.name);
    let own = names().find(|own| *own == name);
    let own = own.or_else(|| names().find(|own| own.eq_ignore_ascii_case(name)));
    let own = own.ok_or_else(|| unknown("move", name, names().unique()))?;
    let is_meant = |rule: &VectorRule| rule.name == *own || rule.inverse_of.as_ref() == Some(own);
    Ok((0..rules.len()).filter(|&place| is_meant(&rules[place])).collect())
}
