//! Writing a table file.

use std::io::Write;
use std::path::Path;

use super::header::{FromStart, Header};
use super::pages::PageWriter;
use super::saved::LAST_LEVEL;
use crate::engine::{RankedView, SparseMemory};
use crate::graph::Key;
use crate::index::{Aim, IndexCheck, Layout, SearchSpace};
use crate::plan::{GraphPlan, SearchPlan, Work};
use crate::search::{Context, Method, Monitor, Search};
use crate::storage::LevelPlanes;
use crate::support::budget::Budget;
use crate::support::count::saturated;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::FileSet;
use crate::support::owned::kept;
use crate::support::phrases::excerpt;
use crate::support::shortage::Shortage;
use crate::support::text::open;
use crate::table::look_up::GraphTable;

const SORTING_NEEDS: &str = "sorting the table needs";

impl<'p> GraphPlan<'p> {
    /// Carries out the search and saves its table, as the public `Plan::save` documents.
    pub(crate) fn save(self, path: &Path) -> Result<GraphTable<'p>> {
        let (files, name) = FileSet::for_file(path)?;
        let planned = self.with_table()?;
        if let Work::Search(plan) = &planned.work {
            plan.space.graph().check_can_be_stored()?;
            check_may_replace(path, &plan.space, plan.context.options.max_distance)?;
            check_room_before_search(plan, files.folder())?;
        }
        let table = planned.table()?.unless_short()?;
        table.check_room_to_save(&table.context.budget)?;
        table.save_in(files, &name)?;
        Ok(table)
    }
}

/// Refuses a search whose table has a known size and is too large to sort or write.
fn check_room_before_search(plan: &SearchPlan<'_>, folder: &Path) -> Result<()> {
    let is_whole = plan.following.is_none() && plan.context.options.max_distance.is_none();
    let Some(count) = plan.estimate().states.as_ref().filter(|count| is_whole && count.is_exact())
    else {
        return Ok(());
    };
    let states = saturated(&count.high);
    if plan.estimate().method != Method::Sparse {
        return check_room_on_disk(states / 8 * 3, folder);
    }
    // Symmetries may shrink the search's own tables, so only the sort's memory can refuse the job.
    // The amount that the error advises must still cover both the sort and the tables.
    let sorting = sorting_memory(states, &plan.space);
    if sorting > plan.context.budget.spare() {
        let tables = SparseMemory::of(&plan.space).bytes_with_look_ups(&count.high);
        plan.context.budget.check(sorting.saturating_add(tables), SORTING_NEEDS)?;
    }
    check_room_on_disk(states.saturating_mul(16), folder)
}

impl GraphTable<'_> {
    /// Writes the table to a file, as the public `Table::save` documents.
    pub(crate) fn save(&self, path: &Path) -> Result<()> {
        self.checkpoints.keep();
        if !self.is_complete() {
            return Err(Error::input("only a complete table can be saved"));
        }
        self.space.graph().check_can_be_stored()?;
        let (files, name) = FileSet::for_file(path)?;
        // The search is over, so its memory limit no longer applies.
        self.check_room_to_save(&Context::new(&Search::new()).budget)?;
        self.save_in(files, &name)
    }

    fn check_room_to_save(&self, budget: &Budget) -> Result<()> {
        if self.levels.ranked().is_none() {
            budget.check(sorting_memory(self.counts.total(), &self.space), SORTING_NEEDS)?;
        }
        Ok(())
    }

    fn save_in(&self, mut files: FileSet, name: &Path) -> Result<()> {
        check_may_replace(&files.folder().join(name), &self.space, self.stopped_at)?;
        files.write(name, |out, path| match self.levels.ranked() {
            Some(ranked) => self.write_planes(&ranked, out, path),
            None => self.write_list(out, path),
        })?;
        files.commit_durably()?;
        self.checkpoints.remove();
        Ok(())
    }

    fn header(
        &self,
        layout: Layout,
        checks: Vec<IndexCheck>,
        records: u64,
        record_words: usize,
    ) -> Result<Header> {
        Ok(Header {
            puzzle: self.space.graph().title(),
            source: self.space.graph().source().cloned(),
            fingerprint: self.space.fingerprint()?,
            counts: self.counts.clone(),
            from_start: self.explored.map(|explored| FromStart {
                explored,
                all_goals: self.space.aim == Aim::Reached { all: true },
            }),
            stopped_at: self.stopped_at,
            whole_distances: layout == Layout::List || self.has_whole_distances(),
            index_version: layout.version(),
            layout,
            checks,
            shards: self.context.processes().count() as u32,
            records,
            record_words: record_words as u64,
        })
    }

    /// Writes the table as bit planes, streaming one segment at a time.
    fn write_planes(
        &self,
        ranked: &RankedView<'_>,
        out: &mut dyn Write,
        path: &Path,
    ) -> Result<()> {
        let RankedView { planes, index, layout } = *ranked;
        let checks =
            self.space.index_checks(self.stopped_at, &|state| Some(vec![index.rank(state)?]));
        let records = index.size().div_ceil(64);
        let seed =
            self.header(layout.clone(), checks, records, planes.count())?.write(out).at(path)?;
        let mut pages = PageWriter::new(out, seed);
        for segment in 0..planes.geometry().segments() {
            self.context.check_cancelled()?;
            each_word(planes, segment, records as usize, |word| pages.push(word).at(path))?;
        }
        pages.end_page().at(path)
    }

    /// Writes the table as a list of keys and distances, which is first sorted in memory.
    fn write_list(&self, out: &mut dyn Write, path: &Path) -> Result<()> {
        let keys = self.space.keys();
        let states = self.counts.total();

        let mut records: Vec<(Key, u32)> = Vec::with_capacity(states as usize);
        self.each_state(|state, distance| {
            records.push((keys.key(&state).expect("a state of the table has a key"), distance));
        })?;
        if records.len() as u64 != states {
            let evidence = format!("solutions lead from {} of its {states} states", records.len());
            return Err(Error::Inconsistent { method: "predecessors", evidence }.broadened());
        }
        records.sort_unstable();

        let checks =
            self.space.index_checks(self.stopped_at, &|state| Some(keys.key(state)?.to_vec()));
        let seed =
            self.header(Layout::List, checks, states, keys.words() + 1)?.write(out).at(path)?;
        let mut pages = PageWriter::new(out, seed);
        for (key, distance) in records {
            for word in key.into_iter().chain([distance.into()]) {
                pages.push(word).at(path)?;
            }
        }
        pages.end_page().at(path)
    }
}

/// Refuses to replace a file, unless it is empty or a table of the same puzzle that goes no farther
/// than the new one, which ends at `max_distance`.
fn check_may_replace(
    path: &Path,
    space: &SearchSpace<'_>,
    max_distance: Option<u32>,
) -> Result<()> {
    if path.metadata().is_ok_and(|file| file.len() == 0) || !path.exists() {
        return Ok(());
    }
    let header = match Header::read(&open(path)?, path) {
        Ok((header, _)) => header,
        Err(_) => return Err(kept(path, "it is not a table that this antipodes can read")),
    };
    // Before a search from a start is made, the fingerprint is not yet that of its table.
    let fingerprint = match space.aim {
        Aim::Starts => space.clone().back_from(Vec::new(), false)?.fingerprint()?,
        _ => space.fingerprint()?,
    };
    if header.fingerprint != fingerprint {
        return Err(kept(
            path,
            &format!("it is the table of another puzzle, {}", excerpt(&header.title(), 300)),
        ));
    }
    let end = header.stopped_at.unwrap_or(header.counts.len() - 1);
    if max_distance.is_some_and(|limit| limit < end) {
        return Err(kept(path, &format!("it goes farther, to distance {end}")));
    }
    Ok(())
}

/// The memory for sorting this many states by their keys.
fn sorting_memory(states: u64, space: &SearchSpace<'_>) -> u64 {
    states.saturating_mul((size_of::<(Key, u32)>() + 8 * space.keys().words()) as u64)
}

fn check_room_on_disk(needed: u64, folder: &Path) -> Result<()> {
    if let Some(shortage) = Shortage::of_file_size("the table needs", needed) {
        return Err(shortage.into());
    }
    let free = fs4::available_space(folder).unwrap_or(u64::MAX);
    if needed > free {
        let place = folder.display().to_string();
        return Err(Shortage::of_disk("the table needs", needed, &place, free).into());
    }
    Ok(())
}

/// Visits the words of a segment's records. `records` is the number of records in the whole file.
fn each_word(
    planes: &LevelPlanes,
    segment: usize,
    records: usize,
    mut visit: impl FnMut(u64) -> Result<()>,
) -> Result<()> {
    let range = planes.geometry().segment_range(segment);
    let mut last_level = vec![0; range.len()];
    planes.each_last_rank(segment, |ranks| {
        for rank in ranks {
            last_level[(rank / 64) as usize - range.start] |= 1 << (rank % 64);
        }
        Ok(())
    })?;
    planes.each_record(segment, |index, record| {
        if range.start + index >= records {
            return Ok(());
        }
        let (remainders, digits) = record.split_at(LAST_LEVEL);
        remainders
            .iter()
            .chain([&last_level[index]])
            .chain(digits)
            .try_for_each(|&word| visit(word))
    })
}
