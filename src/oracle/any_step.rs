//! The nearest of several steps of a twisty puzzle, such as the cross of any colour, if together they
//! stand for too many goal states to list. Each step is solved as a puzzle of its own.

use rustc_hash::FxHashMap;

use super::answer::Finding;
use super::case::Case;
use super::interface::Oracle;
use crate::definition::{Definition, State};
use crate::support::error::Result;
use crate::table::{Distance, Step};

/// What the steps that have been solved so far say of one instance.
#[derive(Default)]
pub(super) struct NearestSteps {
    /// The least distance to a step.
    distance: Option<u32>,
    /// The distance of each state on a shortest way to a step at that distance.
    on_paths: FxHashMap<State, u32>,
    /// The least bound of a step whose search was cut short.
    beyond: Option<u32>,
}

impl NearestSteps {
    /// Takes note of one step. `oracle` knows the step's own `view` of the instance `start`.
    pub(super) fn add(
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

    pub(super) fn finding(self) -> Finding {
        match (self.distance, self.beyond) {
            (Some(distance), beyond) if beyond.is_none_or(|beyond| distance <= beyond) => {
                Finding::Listed(distance, self.on_paths)
            }
            (_, Some(beyond)) => Finding::Beyond(beyond),
            (_, None) => Finding::Unsolvable,
        }
    }
}
