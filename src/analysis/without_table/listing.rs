//! Counting a puzzle without a table, and listing its hardest instances.

use std::time::{Duration, Instant};

use num_bigint::BigUint;

use crate::analysis::listing::{CaseMap, Listing, PASS_MARGIN, Solution, Solved, Visit};
use crate::oracle::{Case, Oracle};
use crate::plan::{Profile, Repeats, SearchPlan};
use crate::search::Event;
use crate::support::error::Result;
use crate::support::memory::hand_back_freed;
use crate::table::{GraphTable, each_in_passes};

pub(in crate::analysis) struct WithoutTable<'p> {
    /// The counts of all levels. Look-ups find only the states of the last few levels, or none.
    pub(in crate::analysis) last_levels: GraphTable<'p>,
    repeats: Repeats<'p>,
    /// The memory that a repeated search leaves free. The counts of solutions come first. A ball gets
    /// three quarters of what they leave, and the rest is for the listed instances.
    pub(super) room: u64,
    pub(super) search_time: Duration,
}

impl<'p> WithoutTable<'p> {
    pub(in crate::analysis) fn search(plan: SearchPlan<'p>) -> Result<(Self, Profile)> {
        let began = Instant::now();
        let lists = plan.estimate().lists;
        let (searched, repeats) = plan.run_with_repeats()?;
        let room = lists.saturating_sub(searched.levels.bytes());
        let stopped_at = searched.counts.stopped_at;
        let (last_levels, profile) = GraphTable::of_search(searched);
        let mut counted = Self { last_levels, repeats, room, search_time: began.elapsed() };
        if let Some(limit) = stopped_at
            && counted.has_level_after(limit, &profile)?
        {
            counted.last_levels.stopped_at = stopped_at;
        }
        Ok((counted, profile))
    }

    fn has_level_after(&self, distance: u32, profile: &Profile) -> Result<bool> {
        let found = BigUint::from(self.last_levels.counts.total());
        Ok(match &profile.count {
            Some(count) if found == count.high => false,
            Some(count) if found < count.low && !count.obstructed => true,
            _ => self.level_at(distance + 1)?.max_distance() > distance,
        })
    }

    /// Searches again, and returns a table in which look-ups find only the level at `distance`.
    pub(super) fn level_at(&self, distance: u32) -> Result<GraphTable<'p>> {
        let GraphTable { context, counts, .. } = &self.last_levels;
        let note = format!(
            "to solve the hardest instances, the search is repeated up to distance {distance}"
        );
        context.emit(Event::Note(&note));
        hand_back_freed();
        let states = (distance < counts.len()).then(|| counts.total_within(0..=distance));
        let searched = context.task("states", states, || self.repeats.up_to(distance))?;
        Ok(GraphTable::of_search(searched).0)
    }
}

impl Solved for WithoutTable<'_> {
    fn oracle(&self) -> &dyn Oracle {
        &self.last_levels
    }
}

impl Listing for WithoutTable<'_> {
    fn each_hardest(&self, distance: u32, wanted: usize, visit: Visit<'_>) -> Result<()> {
        let table = &self.last_levels;
        let pass = |last: Option<&_>, length| match table.has_last_level() {
            true => table.hardest_after(last, length),
            false => self.level_at(distance)?.hardest_after(last, length),
        };
        let longest = table.longest_pass_within(self.room);
        each_in_passes(wanted.saturating_mul(PASS_MARGIN), longest, pass, |state| {
            visit(Case::new(state))
        })
    }

    fn solve_together(
        &self,
        cases: &[Case],
        count_solutions: bool,
    ) -> Option<Result<Vec<Solution>>> {
        Some(self.last_levels.context.install(|| self.solve(cases, count_solutions)))
    }

    fn symmetries(&self) -> Vec<CaseMap<'_>> {
        self.last_levels.symmetries()
    }
}
