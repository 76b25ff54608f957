//! The databases that a user gives as lower bounds, which are called *guides*.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::database::{Database, DatabaseFile};
use super::projection::{Projection, Target};
use crate::definition::{Definition, QuestionKind};
use crate::graph::CompiledPuzzle;
use crate::index::SearchSpace;
use crate::reduce::{ReducedState, Reduction};
use crate::search::Context;
use crate::support::budget::Reservation;
use crate::support::error::{Error, Result};
use crate::support::phrases::quoted;
use crate::table::{GraphTable, TableFile};

/// A table file of a puzzle in which some pieces look alike.
struct Guide {
    table: GraphTable<'static>,
    projection: Projection,
}

#[derive(Default)]
pub(crate) struct Guides {
    /// The files that an earlier search has written to its folder of databases.
    pub(super) databases: Vec<Arc<Database>>,
    tables: Vec<Guide>,
    /// Whether no move is paid for twice, so that the distances of the `tables` can be added.
    are_additive: bool,
    _memory: Vec<Reservation>,
}

impl Guides {
    /// Opens the job's guides.
    ///
    /// # Errors
    ///
    /// Names a file whose distances are not proven to be lower bounds for this question.
    pub(crate) fn open(definition: &Definition, context: &Context) -> Result<Self> {
        let paths = &context.options.guides;
        let mut guides = Self::default();
        let Some(first) = paths.first() else { return Ok(guides) };
        // A start changes no distance.
        let definition = &definition.without_start().unwrap_or_else(|| definition.clone());
        let refuse = |path: &Path, cause: &str| {
            let name = quoted(definition.name());
            Error::Input(format!("{}: it cannot guide a search of {name}: {cause}", path.display()))
        };
        let no_fixed_goals = "a guide works only for a puzzle whose moves permute cells, and whose goals can be listed";
        if !matches!(definition.question_kind, QuestionKind::Goals | QuestionKind::Forward { .. }) {
            return Err(refuse(first, no_fixed_goals));
        }
        let space = SearchSpace::new(CompiledPuzzle::from(definition.clone()), &context.budget)?;
        let target =
            Target::new(definition, &space).ok_or_else(|| refuse(first, no_fixed_goals))?;
        for path in paths.iter().unique() {
            if path.is_dir() {
                return Err(refuse(path, "it is a folder, and a guide is one file"));
            }
            if let Some(file) = DatabaseFile::open(path)? {
                if file.header.subject.fingerprint != space.fingerprint()? {
                    let other = quoted(&file.header.puzzle);
                    let cause = format!("it was built for {other}, with other goals or moves");
                    return Err(refuse(path, &cause));
                }
                guides.databases.push(Arc::new(file.read(context)?));
                continue;
            }
            let file = TableFile::open(path)?;
            let own = file.carried_definition()?;
            let built_for =
                |cause: &str| format!("{cause} (the table is of {})", quoted(own.name()));
            if own.question_kind != QuestionKind::Goals {
                return Err(refuse(
                    path,
                    &built_for(
                        "the table lacks some distances, because it stops early, has a start or counts forwards",
                    ),
                ));
            }
            let projection =
                Projection::find(target, &own).map_err(|cause| refuse(path, &built_for(cause)))?;
            // Each guide may keep a part of its file in memory, and leaves the rest for the search.
            let share = context.helper().with_budget(context.budget.share(2 * paths.len()));
            guides._memory.push(context.budget.record(file.bytes().min(share.budget.spare())));
            let table = file.graph_table_in(own.into(), share)?;
            guides.tables.push(Guide { table, projection });
        }
        let projections = guides.tables.iter().map(|guide| &guide.projection).collect_vec();
        guides.are_additive = Projection::can_be_added(target, &projections);
        Ok(guides)
    }

    /// The number of tables, each of which needs a note of its last distance at every node.
    pub(crate) fn tables(&self) -> usize {
        self.tables.len()
    }

    /// A lower bound on the distance of a state, or `None` if the state is proven unsolvable.
    ///
    /// Most tables hold only distances mod 3. So `notes` has each table's distance of a neighbouring
    /// state, unless the state `is_root`. It gets the distances of this state.
    pub(crate) fn estimate(
        &self,
        reduction: &Reduction,
        state: &ReducedState,
        notes: &mut [u16],
        is_root: bool,
    ) -> Result<Option<u32>> {
        let mut estimate: u32 = 0;
        for (Guide { table, projection }, note) in self.tables.iter().zip(notes) {
            let Some(image) = projection.image(reduction, state) else { return Ok(None) };
            let distance = if is_root || *note == u16::MAX {
                table.distance(&image)?
            } else {
                table.distance_near(&image, (*note).into())?
            };
            let Some(distance) = distance.or(table.stopped_at.map(|last| last + 1)) else {
                return Ok(None);
            };
            *note = distance.try_into().unwrap_or(u16::MAX);
            estimate = if self.are_additive {
                estimate.saturating_add(distance)
            } else {
                estimate.max(distance)
            };
        }
        Ok(Some(estimate))
    }
}
