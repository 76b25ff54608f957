//! How a declaration and the user's changes become a [`Definition`].

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::all_moves::AllMoves;
use super::branches::Stock;
use super::costs::Costs;
use super::declaration::Declaration;
use super::generated::GeneratedMoves;
use super::goal::Goal;
use super::inventory::Inventory;
use super::move_list::MoveList;
use super::moves::NamedMove;
use super::puzzle::{Definition, QuestionKind};
use super::rules::Rules;
use super::source::Source;
use crate::support::error::{Error, Result, Setting};
use crate::support::phrases::{escaped, quoted};

impl Declaration {
    pub(super) fn finish(mut self, source: Source) -> Result<Definition> {
        self.check_kind(&source)?;
        self.settle_question(&source.overrides)?;
        self.price_declared_moves(&source)?;
        self.choose_vector_rules(&source)?;
        let stock = Stock::of(&self.goals, &self.notation);
        let AllMoves { moves, aliases, repeats, glued } = self.all_moves(&source, &stock)?;
        let generated_costs = self.generated_costs(&source)?;
        let declared: FxHashSet<&str> =
            self.moves.iter().map(|named| named.name.as_str()).collect();
        // A declared move has one result, since its branches were checked not to overlap.
        let results = |named: &NamedMove| {
            if declared.contains(named.name.as_str()) {
                1
            } else {
                stock.most_results(&named.branches)
            }
        };
        let all_names =
            declared.iter().map(|&name| name.to_owned()).chain(self.move_lines.into_keys());
        let move_list = MoveList::new(&moves, &aliases, &repeats, all_names.collect(), results);
        let actions = moves.iter().flat_map(|named| named.branches.clone()).collect();
        let values = self.notation.values.clone();
        let mut rules = Rules::new(self.notation.orientations(), values, actions, self.goals);
        rules.forbid(self.forbidden);
        rules.illegal = self.illegal;
        rules.barred = self.barred;
        let goal =
            if let QuestionKind::FromStart(goal) = &self.question_kind { Some(goal) } else { None };
        let costs = Costs::of(rules.costs().chain(generated_costs.iter().copied()));
        let generated = self.generator.map(|generator| {
            Arc::new(GeneratedMoves::new(generator, generated_costs, &self.notation, &rules, goal))
        });
        let mut definition = Definition {
            name: escaped(&self.name).into_owned(),
            heading: self.heading,
            family: self.family,
            inventories: match generated {
                Some(_) => Vec::new(),
                None => Inventory::of_goals(&rules.goals, &rules.values),
            },
            generated,
            rules,
            costs,
            question_kind: self.question_kind,
            metric: source.overrides.metric.unwrap_or(self.metric),
            only: self.only,
            puzzle_orientations: self.puzzle_orientations,
            stickers: self.stickers,
            cube_rotations: self.cube_rotations,
            suggested_patterns: self.suggested_patterns,
            solved: self.solved,
            about: self.about,
            legend: self.legend,
            notation: self.notation,
            moves: move_list,
            glued,
            scramble_moves: self.scramble_moves,
            is_case_sensitive: self.is_case_sensitive,
            notes: self.notes,
            judge_format: self.judge_format,
            picture: self.picture,
            source,
        };
        check_forbidden_states(&definition)
            .map_err(|cause| Error::Input(format!("{}: {cause}", definition.source.spec)))?;
        if let Err(cause) = definition.check_has_one_reading() {
            definition.judge_format.give_way(cause, &definition.source.overrides)?;
        }
        Ok(definition)
    }

    /// Refuses a metric, or a choice of moves, that is for another kind of puzzle.
    fn check_kind(&self, Source { spec, overrides, .. }: &Source) -> Result<()> {
        if let Some(metric) = overrides.metric
            && !self.metrics.contains(&metric)
        {
            let own = self.metrics.iter().join(" or ");
            return Err(Error::Input(format!(
                "{spec}: this puzzle has no {metric} metric; use {own}"
            )));
        }
        if let (Some(name), Some(_)) = (overrides.moves.first(), self.board()) {
            let cause =
                "a puzzle of sliding blocks, cars or boxes always has all of its moves".to_owned();
            return Err(Error::Override { setting: Setting::Move, value: name.clone(), cause });
        }
        Ok(())
    }
}

/// Refuses a forbidden start or goal, and a forbidden state whose pieces match no goal's.
fn check_forbidden_states(definition: &Definition) -> std::result::Result<(), String> {
    let rules = &definition.rules;
    // With pairs, the goal only says which states there are.
    if definition.question_kind != QuestionKind::Pairs
        && let Some(goal) = rules.goals.iter().find(|goal| !rules.allows(goal))
    {
        let role = if definition.start_state().is_some() { "start" } else { "goal" };
        return Err(format!("the {role} {} is forbidden", quoted(&definition.format(goal))));
    }
    if let QuestionKind::FromStart(Goal::Listed(goals)) = &definition.question_kind
        && let [goal] = &goals[..]
        && !rules.allows(goal)
    {
        return Err(format!("the goal {} is forbidden", quoted(&definition.format(goal))));
    }
    for state in &rules.forbidden {
        definition.check_pieces(state).map_err(|cause| {
            format!("the forbidden state {}: {cause}", quoted(&definition.format(state)))
        })?;
    }
    Ok(())
}
