//! The nearest of several steps of a twisty puzzle, such as the cross of any colour, if together they
//! stand for too many goal states to list. Each step is solved as a puzzle of its own.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::answer::Finding;
use super::case::Case;
use super::chooser::Chooser;
use super::interface::Oracle;
use crate::definition::{Definition, QuestionKind, State, Steps};
use crate::search::Context;
use crate::support::error::Result;
use crate::table::{Distance, Step};

/// A chooser for each step. The steps are searched one at a time, but each keeps what it has found.
pub(super) struct StepChoosers {
    steps: Arc<Steps>,
    choosers: Vec<Chooser>,
}

impl StepChoosers {
    /// Returns `None` unless the puzzle's goal is any of several steps that are solved separately.
    pub(super) fn of(definition: &Definition, context: &Context) -> Result<Option<Self>> {
        let QuestionKind::AnyStep(steps) = &definition.question_kind else { return Ok(None) };
        let goals = steps.goals();
        let choosers = goals.iter().map(|goal| {
            let mut own = context.helper().silent().with_budget(context.budget.share(goals.len()));
            own.options.max_distance = context.options.max_distance;
            Chooser::new(&definition.towards(goal.clone()), &own, None)
        });
        Ok(Some(Self { steps: steps.clone(), choosers: choosers.collect::<Result<_>>()? }))
    }

    /// Solves each step from `start`. The steps share the context's time limit.
    pub(super) fn find(
        &mut self,
        definition: &Definition,
        start: &State,
        context: &Context,
    ) -> Result<Finding> {
        let mut nearest = NearestSteps::default();
        let timed = context.timed_from_now();
        let steps_left = (1..=self.choosers.len() as u32).rev();
        let views = self.steps.views(start).map(Case::new).zip(steps_left);
        for ((view, steps_left), chooser) in views.zip(&mut self.choosers) {
            chooser.context.options.time_limit = timed.time_left().map(|all| all / steps_left);
            let oracle = chooser.find(std::slice::from_ref(&view))?;
            nearest.add(definition, start, &view, oracle)?;
        }
        Ok(nearest.finding())
    }
}

/// What the steps that have been solved so far say of one instance.
#[derive(Default)]
struct NearestSteps {
    /// The least distance to a step.
    distance: Option<u32>,
    /// The distance of each state on a shortest way to a step at that distance.
    on_paths: FxHashMap<State, u32>,
    /// The least bound of a step whose search was cut short.
    beyond: Option<u32>,
}

impl NearestSteps {
    /// Takes note of one step. `oracle` knows the step's own `view` of the instance `start`.
    fn add(
        &mut self,
        definition: &Definition,
        start: &State,
        view: &Case,
        oracle: &dyn Oracle,
    ) -> Result<()> {
        let distance = match oracle.locate(view)? {
            Distance::Exactly(own) if self.distance.is_none_or(|least| own <= least) => own,
            Distance::Beyond(own) => {
                self.beyond = Some(self.beyond.map_or(own, |least| least.min(own)));
                return Ok(());
            }
            _ => return Ok(()),
        };
        if self.distance.replace(distance) != Some(distance) {
            self.on_paths.clear();
        }
        let mut own = FxHashMap::default();
        let mut pending = vec![(start.clone(), view.clone(), distance)];
        while let Some((state, view, distance)) = pending.pop() {
            if own.insert(state.clone(), distance).is_some() {
                continue;
            }
            for Step { played, next, left } in oracle.steps_down(&view, distance)? {
                let after = definition.play(&state, played).expect("the steps have the same moves");
                pending.push((after, Case::new(next), left));
            }
        }
        self.on_paths.extend(own);
        Ok(())
    }

    fn finding(self) -> Finding {
        match (self.distance, self.beyond) {
            (Some(distance), beyond) if beyond.is_none_or(|beyond| distance <= beyond) => {
                Finding::Listed(distance, self.on_paths)
            }
            (_, Some(beyond)) => Finding::Beyond(beyond),
            (_, None) => Finding::Unsolvable,
        }
    }
}
