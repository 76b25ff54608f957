//! Making the [`Source`] from which a judge draws the instances of a definition.

use std::path::Path;

use super::colours::Boards;
use super::listing::Source;
use super::only::Only;
use super::pairs::AllPairs;
use crate::definition::{Definition, QuestionKind};
use crate::oracle::{SavedTable, goal_table};
use crate::plan::{ColourPlans, PairsPlan};
use crate::search::{Context, Event};
use crate::support::error::{Error, Result};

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
            QuestionKind::Goals | QuestionKind::FromStart(_) | QuestionKind::Forward { .. } => {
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
