//! Making the [`Source`] from which a judge draws the instances of a definition.

use std::path::Path;

use super::colours::Boards;
use super::games::Packs;
use super::listing::Source;
use super::only::Only;
use super::pairs::AllPairs;
use super::walks::Walks;
use crate::definition::{Definition, QuestionKind};
use crate::oracle::{SavedTable, goal_table};
use crate::plan::{ColourPlans, PairsPlan, SearchPlan};
use crate::search::{Context, Event};
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::shortage::Remedy;

/// Makes a source from which only samples are drawn, none of them past the `farthest` distance.
///
/// A puzzle that is too large to finish is searched up to that distance, which then becomes the
/// context's maximum distance. If that is not sure to fit either, instances come from random walks.
pub(crate) fn source_of_samples(
    definition: &Definition,
    context: &mut Context,
    file: Option<&Path>,
    farthest: u32,
) -> Result<Box<dyn Source>> {
    if definition.game().is_some() && file.is_none() {
        return Ok(Box::new(Packs::new(definition, context)));
    }
    let limit = context.options.max_distance;
    let can_walk = file.is_none()
        && matches!(definition.question_kind, QuestionKind::Goals | QuestionKind::AnyStep(_));
    let whole_plan =
        || SearchPlan::of(definition.clone().into(), context.helper_with_checkpoints(None));
    // A search with a maximum distance is never refused, but fills the memory before it fails.
    let refusal = (can_walk && limit.is_some()).then(|| whole_plan().err()).flatten();
    let error = match refusal.map_or_else(|| source_of_cases(definition, context, file), Err) {
        Err(error) if error.kind() == ErrorKind::TooLarge => error,
        source => return source,
    };
    let farthest = limit.map_or(farthest, |limit| limit.min(farthest));
    let shortage = if let Error::Shortage(shortage) = &error { Some(shortage) } else { None };
    let mut remedies = shortage.into_iter().flat_map(|shortage| &shortage.remedies);
    let fits = remedies.any(|own| matches!(*own, Remedy::MaxDistance(most) if farthest <= most));
    if can_walk && !fits {
        let name = definition.name();
        let note = format!(
            "{name} is too large to search completely, so instances come from random walks"
        );
        context.emit(Event::Note(&note));
        let bits = shortage.and_then(|own| Some(own.states.as_ref()?.high.bits() as f64));
        return Ok(Box::new(Walks::new(definition, bits, context)?));
    }
    if !can_walk && farthest == limit.unwrap_or(u32::MAX) {
        return Err(error);
    }
    context.options.max_distance = Some(farthest);
    source_of_cases(definition, context, file)
}

/// Searches a definition as far as the context's maximum distance, or opens its table `file`.
pub(crate) fn source_of_cases(
    definition: &Definition,
    context: &Context,
    file: Option<&Path>,
) -> Result<Box<dyn Source>> {
    let whole = &context.helper_with_checkpoints(None);
    let saved = file.map(|path| SavedTable::open(definition, context, path)).transpose()?;
    if let Some((path, end)) = file.zip(saved.as_ref().and_then(|saved| saved.table.stopped_at)) {
        let ends = format!("{}: the table ends at distance {end}", path.display());
        match context.options.max_distance {
            Some(limit) if limit > end => {
                return Err(Error::Input(format!("{ends}, before {limit}")));
            }
            Some(_) => {}
            None => {
                context.emit(Event::Note(&format!("{ends}, so no instance is drawn past that")))
            }
        }
    }
    context.install(|| -> Result<Box<dyn Source>> {
        Ok(match &definition.question_kind {
            QuestionKind::Goals
            | QuestionKind::AnyStep(_)
            | QuestionKind::FromStart(_)
            | QuestionKind::AllBoards
            | QuestionKind::Forward { .. } => {
                let table = goal_table(definition, context, saved)?;
                if definition.only.is_empty() {
                    Box::new(table)
                } else {
                    Box::new(Only::new(table)?)
                }
            }
            QuestionKind::Pairs => {
                let plan = PairsPlan::new(definition, whole)?;
                plan.estimate()?;
                Box::new(AllPairs::search(plan, saved)?)
            }
            // Listing boards takes the distances of colours of every size, which no table file has.
            QuestionKind::AnyColour(cells) => {
                drop(saved);
                Box::new(Boards::search(ColourPlans::new(definition, cells, whole)?)?)
            }
        })
    })
}
