//! Writing a table file.

use std::io::Write;
use std::path::Path;

use super::header::{FromStart, Header};
use super::pages::PageWriter;
use super::saved::LAST_LEVEL;
use crate::engine::{Monitor, RankedView};
use crate::index::{Aim, INDEX_VERSION, Key, Layout, Probe, Space};
use crate::puzzle::Puzzle;
use crate::search::{Context, Method, Plan, Search, SparseFootprint, Work, sorting_memory};
use crate::storage::LevelPlanes;
use crate::support::count::saturated;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::FileSet;
use crate::support::owned::kept;
use crate::support::phrases::excerpt;
use crate::support::shortage::Shortage;
use crate::support::text::open;
use crate::table::look_up::Table;

impl<'p, P: Puzzle + 'p> Plan<'p, P> {
    /// Carries out the search, and [saves](Table::save) its table. What would make saving fail
    /// is looked for before the search, and running out of memory is an error.
    ///
    /// A search that has a [`max_distance`](Search::max_distance) is saved as far as it goes.
    pub fn save(self, path: impl AsRef<Path>) -> Result<Table<'p, P>> {
        let (files, name) = FileSet::for_file(path.as_ref())?;
        if let Work::Search(plan) = &self.work {
            plan.space.fingerprint()?;
            check_may_replace(path.as_ref(), &plan.space, plan.context.options.max_distance)?;
            let count = plan.estimate.states.as_ref().filter(|count| count.is_exact());
            if let Some(count) = count
                .filter(|_| plan.following.is_none() && plan.context.options.max_distance.is_none())
            {
                let states = saturated(&count.high);
                let is_a_list = plan.estimate.method == Method::Sparse;
                if is_a_list {
                    // Symmetries may shrink the search's map, so only the sort can refuse the job.
                    // What is advised must hold both.
                    let map = SparseFootprint::of(&plan.space).bytes_with_look_ups(&count.high);
                    check_room_to_sort(states, 0, &plan.space, &plan.context)
                        .or_else(|_| check_room_to_sort(states, map, &plan.space, &plan.context))?;
                }
                let least_bytes =
                    if is_a_list { states.saturating_mul(16) } else { states / 8 * 3 };
                check_room_on_disk(least_bytes, files.folder())?;
            }
        }
        let table = self.table()?.unless_short()?;
        table.check_room_to_save(&table.context)?;
        table.save_in(files, &name)?;
        Ok(table)
    }
}

impl<'p, P: Puzzle + 'p> Table<'p, P> {
    /// Writes the table to a file, whole or not at all. Its [checkpoints](Self::checkpoints) go
    /// if that succeeds, and stay if it fails. It replaces only a table of the same puzzle.
    ///
    /// # Errors
    ///
    /// If the table is incomplete, if a Rust puzzle has no [`Packing`](crate::Packing), or if the
    /// file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.checkpoints.keep();
        if !self.is_complete() {
            return Err(Error::input("only a complete table can be saved"));
        }
        let (files, name) = FileSet::for_file(path.as_ref())?;
        // The search is over, so its limit no longer applies.
        self.check_room_to_save(&Context::new(&Search::new()))?;
        self.save_in(files, &name)
    }

    fn check_room_to_save(&self, context: &Context) -> Result<()> {
        if self.levels.ranked().is_some() {
            return Ok(());
        }
        check_room_to_sort(self.counts.iter().sum(), self.bytes(), &self.space, context)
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
        probes: Vec<Probe>,
        records: u64,
        record_words: usize,
    ) -> Result<Header> {
        Ok(Header {
            puzzle: self.puzzle().title(),
            source: self.space.definition().map(|definition| definition.source.clone()),
            fingerprint: self.space.fingerprint()?,
            counts: self.counts.clone(),
            from_start: self.explored.map(|explored| FromStart {
                explored,
                all_goals: self.space.aim == Aim::Reached { all: true },
            }),
            stopped_at: self.stopped_at,
            whole_distances: layout == Layout::List || self.has_whole_distances(),
            layout,
            index_version: INDEX_VERSION,
            probes,
            shards: self.context.processes().count() as u32,
            records,
            record_words: record_words as u64,
        })
    }

    /// Planes are streamed, a segment at a time.
    fn write_planes(
        &self,
        ranked: &RankedView<'_, P::State>,
        out: &mut dyn Write,
        path: &Path,
    ) -> Result<()> {
        let RankedView { planes, ranking, layout } = *ranked;
        let probes =
            self.space.probes(self.stopped_at, |state| Some(vec![ranking.rank(state)?]))?;
        let records = ranking.size().div_ceil(64);
        let seed =
            self.header(layout.clone(), probes, records, planes.count())?.write(out).at(path)?;
        let mut pages = PageWriter::new(out, seed);
        for segment in 0..planes.geometry().segments() {
            self.context.check_cancelled()?;
            each_word(planes, segment, records as usize, |word| pages.push(word).at(path))?;
        }
        pages.end_page().at(path)
    }

    /// A list is sorted whole.
    fn write_list(&self, out: &mut dyn Write, path: &Path) -> Result<()> {
        let keys = self.space.keys()?;
        let states: u64 = self.counts.iter().sum();

        let mut records: Vec<(Key, u32)> = Vec::with_capacity(states as usize);
        self.each_state(|state, distance| {
            records.push((keys.key(&state).expect("a state of the table has a key"), distance));
        })?;
        if records.len() as u64 != states {
            let evidence = format!("solutions lead from {} of its {states} states", records.len());
            return Err(Error::Inconsistent { method: "predecessors", evidence }.broadened());
        }
        records.sort_unstable();

        let probes = self.space.probes(self.stopped_at, |state| Some(keys.key(state)?.to_vec()))?;
        let seed =
            self.header(Layout::List, probes, states, keys.words() + 1)?.write(out).at(path)?;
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
fn check_may_replace<'p, P: Puzzle + 'p>(
    path: &Path,
    space: &Space<'p, P>,
    max_distance: Option<u32>,
) -> Result<()> {
    if path.metadata().is_ok_and(|file| file.len() == 0) || !path.exists() {
        return Ok(());
    }
    let header = match Header::read(&open(path)?, path) {
        Ok((header, _)) => header,
        Err(_) => return Err(kept(path, "it is no table that this antipodes can read")),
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
    let end = header.stopped_at.unwrap_or(header.counts.len() as u32 - 1);
    if max_distance.is_some_and(|limit| limit < end) {
        return Err(kept(path, &format!("it goes farther, to distance {end}")));
    }
    Ok(())
}

fn check_room_to_sort<'p, P: Puzzle + 'p>(
    states: u64,
    held: u64,
    space: &Space<'p, P>,
    context: &Context,
) -> Result<()> {
    let needed = context
        .budget
        .with_overhead(sorting_memory(states, space.keys()?.words()).saturating_add(held));
    if needed > context.budget.limit {
        return Err(
            Shortage::of_memory("sorting the table needs", needed, context.budget.limit).into()
        );
    }
    Ok(())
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

/// Visits the words of a segment's records. A whole file has so many `records`.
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
