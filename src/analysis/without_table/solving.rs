//! Solving the hardest instances without a table.

use std::time::Instant;

use itertools::Itertools;
use rayon::prelude::*;

use super::ball::Ball;
use super::listing::WithoutTable;
use super::paths::{IsAt, Path};
use crate::analysis::listing::Solution;
use crate::oracle::{Case, Chooser};
use crate::search::Engine;
use crate::support::error::{ErrorKind, Result};
use crate::support::shortage::Remedy;
use crate::table::{Distance, GraphTable, Room};

/// Balls take about as long as the search did. So the methods for single instances get that much time
/// in all, and a sixth of it for any one instance.
const INSTANCES_TIME_DIVISOR: u32 = 6;
/// A state of a ball takes thousands of times as long as a state of the search. With one state for
/// every 8,192 of the puzzle's, a ball takes a small part of the search's time.
const BALL_DIVISOR: u64 = 8_192;
const LEAST_BALL: u64 = 64;

impl WithoutTable<'_> {
    /// Solves cases that are all at the greatest distance.
    pub(super) fn solve(&self, cases: &[Case], count_solutions: bool) -> Result<Vec<Solution>> {
        let table = &self.last_levels;
        let new_path = |case: &Case| Path::new(&case.start, table.max_distance(), count_solutions);
        let mut paths = cases.iter().map(new_path).collect_vec();
        let is_at = |state: &_, distance| Ok(table.distance(state)? == Some(distance));
        self.extend_all(&mut paths, &is_at)?;

        let finished = if count_solutions { 0 } else { self.finish_one_by_one(&mut paths)? };
        self.finish_through_balls(&mut paths[finished..], 0)?;
        Ok(paths.into_iter().map(Path::into_solution).collect())
    }

    /// Extends each path for as long as `is_at` finds a state that is one move nearer.
    fn extend_all(&self, paths: &mut [Path], is_at: IsAt<'_>) -> Result<()> {
        let GraphTable { space, context, .. } = &self.last_levels;
        // A room is divided among the threads, but here every path keeps its counts.
        let memory =
            context.budget.spare() / 2 / paths.len() as u64 * context.budget.threads as u64;
        let room = Room::new(memory, space.state_bytes(), context);
        paths.par_iter_mut().try_for_each(|path| path.extend(space, is_at, room))
    }

    /// Finishes the first paths by IDA* or bidirectional search, for as long as that is quick. Returns
    /// the number of those paths.
    fn finish_one_by_one(&self, paths: &mut [Path]) -> Result<usize> {
        let GraphTable { space, context, .. } = &self.last_levels;
        let time = context.options.tuning.solving_time.unwrap_or(self.search_time);
        let definition = space.graph().definition().expect("a graph with rules has a definition");
        let mut context = context.helper().silent();
        context.options.engine = Engine::Auto;
        context.options.time_limit = Some(time / INSTANCES_TIME_DIVISOR);
        let mut chooser = Chooser::new(definition, &context, None)?;
        let cases = paths.iter().map(|path| Case::new(path.end.clone())).collect_vec();
        let began = Instant::now();
        for (done, (path, case)) in paths.iter_mut().zip(&cases).enumerate() {
            let allowed =
                time / INSTANCES_TIME_DIVISOR + time.mul_f64(done as f64 / cases.len() as f64);
            if began.elapsed() >= allowed {
                return Ok(done);
            }
            let oracle = match chooser.find(&cases[done..]) {
                Err(error) if error.kind() == ErrorKind::TooLarge => return Ok(done),
                oracle => oracle?,
            };
            let Distance::Exactly(distance) = oracle.locate(case)? else { return Ok(done) };
            assert_eq!(distance, path.left, "all methods find the same distance");
            path.moves.extend(oracle.solve(case)?.expect("the case has a distance"));
        }
        Ok(cases.len())
    }

    /// Finishes paths whose ends are all equally far. Paths that are too many for one ball are finished
    /// half at a time. The counts of any other paths take `held` bytes meanwhile.
    fn finish_through_balls(&self, paths: &mut [Path], held: u64) -> Result<()> {
        let GraphTable { space, context, counts, .. } = &self.last_levels;
        let reduction = space.whole_reduction().expect("bit planes without distances have rules");
        let bytes_of =
            |paths: &[Path]| paths.iter().map(|own| own.bytes(space.state_bytes())).sum::<u64>();
        while paths.first().is_some_and(|path| path.left > 0) {
            let of_counts = held + bytes_of(paths);
            let fitting =
                self.room.saturating_sub(of_counts) / 4 * 3 / Ball::bytes_per_state(reduction);
            let least = Ball::least_room(reduction, paths.iter().flat_map(Path::ends).count());
            if least <= fitting as usize {
                let cheap = fitting.min(LEAST_BALL + counts.total() / BALL_DIVISOR) as usize;
                self.extend_through_ball(paths, cheap.max(least), of_counts)?;
            } else if paths.len() > 1 {
                let (first, second) = paths.split_at_mut(paths.len() / 2);
                self.finish_through_balls(first, held + bytes_of(second))?;
                return self.finish_through_balls(second, held + bytes_of(first));
            } else {
                let shortage = context.budget.exhausted("while the hardest instances were solved");
                return Err(shortage.or(Remedy::NoSolutionCounts).into());
            }
        }
        Ok(())
    }

    /// Extends paths by the radius of a ball around their ends, while counts take `of_counts` bytes.
    fn extend_through_ball(
        &self,
        paths: &mut [Path],
        most_states: usize,
        of_counts: u64,
    ) -> Result<()> {
        let GraphTable { space, context, .. } = &self.last_levels;
        let reduction = space.whole_reduction().expect("bit planes without distances have rules");
        let distance = paths[0].left;
        let ends = paths.iter().flat_map(Path::ends);
        let mut ball = Ball::new(reduction, ends, most_states, distance, context)?;
        let _memory = context.budget.record(ball.bytes() + of_counts);
        if ball.radius() == distance {
            ball.find_solutions(|state| Ok(space.is_goal(state)))?;
        } else {
            let level = self.level_at(distance - ball.radius())?;
            ball.find_solutions(|state| level.contains(state))?;
        }
        let is_at = |state: &_, left| Ok(ball.is_reached_after(state, distance - left));
        self.extend_all(paths, &is_at)?;
        let left = distance - ball.radius();
        assert!(paths.iter().all(|path| path.left == left), "each solution crosses the ball");
        Ok(())
    }
}
