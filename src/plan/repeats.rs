//! Making the first levels of a search again, after that search has kept no distances.
//!
//! In a cluster, the root tells the other processes how far each such search goes.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::run::Searched;
use super::search_plan::SearchPlan;
use crate::engine::Wanted;
use crate::index::{Layout, SearchSpace};
use crate::search::Context;
use crate::storage::{CheckpointStore, Checkpoints};
use crate::support::error::Result;

/// The folder within the work folder that holds the planes of a repeated search.
const FOLDER: &str = "repeated";
/// The root's last order, in place of a distance, says whether the first search's checkpoints can go.
const END_AND_KEEP: u64 = u64::MAX;
const END_AND_REMOVE: u64 = u64::MAX - 1;

pub(crate) struct Repeats<'p> {
    space: SearchSpace<'p>,
    context: Context,
    layout: Layout,
    /// The files of the first search.
    checkpoints: Checkpoints,
    /// Whether the other processes are waiting for an order. After a failure, they may not be.
    are_others_waiting: AtomicBool,
}

impl<'p> SearchPlan<'p> {
    /// Carries out a plan that keeps no table.
    pub(crate) fn run_with_repeats(self) -> Result<(Searched<'p>, Repeats<'p>)> {
        let layout = self.engine.shared_layout.clone().expect("only bit planes can lack distances");
        let searched = self.run()?;
        let mut context = searched.context.clone().only_advancing();
        if let Some(folder) = &mut context.options.work_dir {
            folder.push(FOLDER);
            // A run that was killed during a repeated search has left its planes there.
            CheckpointStore::clear(folder, searched.context.processes())?;
        }
        let repeats = Repeats {
            space: searched.space.clone(),
            context,
            layout,
            checkpoints: searched.checkpoints.clone(),
            are_others_waiting: AtomicBool::new(true),
        };
        Ok((searched, repeats))
    }

    /// Does the part of a process that is not the root of its cluster.
    pub(crate) fn assist(self) -> Result<()> {
        if !self.estimate().keeps_table {
            self.run_with_repeats()?.1.assist()
        } else if self.is_shared() && self.following.is_none() {
            self.run().map(drop)
        } else {
            Ok(())
        }
    }
}

impl<'p> Repeats<'p> {
    /// Searches up to the level at `distance`, and keeps only that level. Drop the result before the
    /// next call.
    pub(crate) fn up_to(&self, distance: u32) -> Result<Searched<'p>> {
        assert!(
            self.are_others_waiting.swap(false, Relaxed) || self.is_alone(),
            "a cluster stops at a failure"
        );
        self.context.processes().gather(distance.into());
        let searched = self.search(distance)?;
        self.are_others_waiting.store(true, Relaxed);
        Ok(searched)
    }

    fn is_alone(&self) -> bool {
        self.context.processes().count() == 1
    }

    fn search(&self, distance: u32) -> Result<Searched<'p>> {
        let mut context = self.context.clone();
        context.options.max_distance = Some(distance);
        let layout = Some(self.layout.clone());
        let searched =
            SearchPlan::wanting(Wanted::LastLevel, self.space.clone(), context, layout)?.run()?;
        searched.checkpoints.clone().with_their_folder().remove();
        Ok(searched)
    }

    /// Takes part in each search that the root orders, until the root has finished.
    fn assist(self) -> Result<()> {
        loop {
            match self.context.processes().gather(0)[0] {
                END_AND_KEEP => return Ok(()),
                END_AND_REMOVE => {
                    self.checkpoints.remove();
                    return Ok(());
                }
                distance => drop(self.search(distance as u32)?),
            }
        }
    }
}

impl Drop for Repeats<'_> {
    fn drop(&mut self) {
        let processes = self.context.processes();
        if processes.is_root() && self.are_others_waiting.load(Relaxed) {
            processes.gather(if self.checkpoints.are_removed() {
                END_AND_REMOVE
            } else {
                END_AND_KEEP
            });
        }
    }
}
