//! Sets up the shared goal search for each kind of question, and keeps it for the next instance.

use super::goal_search::GoalSearch;
use crate::definition::{Definition, QuestionKind, State};
use crate::graph::CompiledPuzzle;
use crate::index::SearchSpace;
use crate::oracle::case::Case;
use crate::reduce::StateBounds;
use crate::search::Context;
use crate::support::error::Result;

pub(crate) struct GoalSearches {
    /// The puzzle that supplies the goals or the goal condition.
    puzzle: CompiledPuzzle<'static>,
    has_listed_goals: bool,
    /// The puzzle's search space, built on first use.
    space: Option<SearchSpace<'static>>,
    /// The most recent goal search, with its target if instances have targets.
    last: Option<(GoalSearch, Option<State>)>,
    /// The state-count bounds of the most recent goal search's space, computed on first use.
    state_bounds: Option<StateBounds>,
}

impl GoalSearches {
    pub(crate) fn new(definition: &Definition) -> Self {
        // A start changes no distance.
        let puzzle = definition.without_start().unwrap_or_else(|| definition.clone());
        Self {
            has_listed_goals: !matches!(
                puzzle.question_kind,
                QuestionKind::FromStart(_) | QuestionKind::AnyColour(_)
            ),
            puzzle: puzzle.into(),
            space: None,
            last: None,
            state_bounds: None,
        }
    }

    /// Frees the cached goal search and its state-count bounds.
    pub(crate) fn forget(&mut self) {
        self.last = None;
        self.state_bounds = None;
    }

    /// Returns the goal search for an instance, and whether it was newly built.
    pub(crate) fn take(&mut self, case: &Case, context: &Context) -> Result<(GoalSearch, bool)> {
        // Without listed goals, a definition's keys cover only the pieces of one instance.
        let suits_any = self.has_listed_goals || self.puzzle.graph.rules().is_none();
        if let Some((goal_search, _)) =
            self.last.take_if(|(_, target)| suits_any && *target == case.target)
        {
            return Ok((goal_search, false));
        }
        self.forget();
        if !self.has_listed_goals {
            let from_case = SearchSpace::new(
                self.puzzle.with_starts(vec![case.start.clone()]),
                &context.budget,
            )?;
            return Ok((GoalSearch::to_condition(&from_case), true));
        }
        let space = match self.space.take() {
            Some(space) => space,
            None => SearchSpace::new(self.puzzle.clone(), &context.budget)?,
        };
        let space = self.space.insert(space);
        let space = case
            .target
            .as_ref()
            .map_or_else(|| Ok(space.clone()), |target| space.towards(target))?;
        Ok((GoalSearch::to_goals(space), true))
    }

    pub(crate) fn put_back(&mut self, goal_search: GoalSearch, case: &Case) {
        self.last = Some((goal_search, case.target.clone()));
    }

    /// Whether the structure of the moves proves that an instance reaches no goal of `space`.
    pub(crate) fn rule_out(
        &mut self,
        space: &SearchSpace<'_>,
        case: &Case,
        context: &Context,
    ) -> bool {
        let (Some(reduction), true) = (space.whole_reduction(), self.has_listed_goals) else {
            return false;
        };
        let state_bounds = self
            .state_bounds
            .get_or_insert_with(|| StateBounds::of(reduction, context.budget.spare() / 4));
        reduction
            .reduce(&case.start.0)
            .is_none_or(|state| state_bounds.rules_out(&state, reduction))
    }
}
