//! The public way to solve instances of a puzzle that is too large to finish.

use std::fmt;
use std::slice;

use super::case::Case;
use super::chooser::Chooser;
use super::solutions::Solutions;
use crate::definition::{Definition, Move};
use crate::search::{Context, Search};
use crate::support::error::{Error, Result};
use crate::table::Distance;

/// Solves instances optimally, one at a time, and with no more work than they take.
///
/// A pathfinder uses bidirectional search for as long as that is cheaper than a search of the whole
/// puzzle, and keeps its search from the goals for the next instance. It looks no farther than
/// [`Search::max_distance`].
///
/// ```
/// use antipodes::{Case, Definition, Distance, Pathfinder, Search};
///
/// let cube = Definition::open("cube333")?;
/// let case = cube.scrambled("R U2 F' D L2")?;
/// let mut pathfinder = Pathfinder::new(&cube, &Search::new())?;
/// assert_eq!(pathfinder.locate(&case)?, Distance::Exactly(5));
///
/// let solution = pathfinder.solve(&case)?.expect("it was scrambled");
/// assert_eq!(cube.move_name(solution[0]), "L2");
/// # Ok::<(), antipodes::Error>(())
/// ```
pub struct Pathfinder {
    chooser: Chooser,
    context: Context,
}

impl Pathfinder {
    /// Makes a pathfinder. Nothing is searched yet, unless the settings name an engine, in which
    /// case that engine searches the whole puzzle.
    pub fn new(definition: &Definition, search: &Search) -> Result<Self> {
        let context = Context::new(search);
        Ok(Self { chooser: Chooser::new(definition, &context, None)?, context })
    }

    /// Returns the instance's distance. If the maximum distance or the memory limit ends the search
    /// first, the result is [`Distance::Beyond`] the distance that was ruled out.
    pub fn locate(&mut self, case: &Case) -> Result<Distance> {
        let limit = self.context.options.max_distance;
        Ok(self.chooser.find(slice::from_ref(case))?.locate(case)?.within(limit))
    }

    /// Returns the shortest solution that comes first alphabetically, or `None` if there is no
    /// solution within the maximum distance.
    ///
    /// # Errors
    ///
    /// Errors include an [`Error::Shortage`] with the proven lower bound, if memory runs out.
    pub fn solve(&mut self, case: &Case) -> Result<Option<Vec<Move>>> {
        if self.distance(case)?.is_none() {
            return Ok(None);
        }
        self.chooser.find(slice::from_ref(case))?.solve(case)
    }

    /// Like [`solve`](Self::solve), but `None` proves that there is no solution.
    ///
    /// # Errors
    ///
    /// Fails as `solve` does, and with [`Error::TooFar`] if the instance is past the maximum
    /// distance.
    pub fn proven_solution(&mut self, case: &Case) -> Result<Option<Vec<Move>>> {
        let solution = self.solve(case)?;
        match self.locate(case)? {
            Distance::Beyond(limit) => Err(Error::TooFar { limit }),
            _ => Ok(solution),
        }
    }

    /// Visits every shortest solution, in alphabetical order.
    ///
    /// # Errors
    ///
    /// Fails as [`solve`](Self::solve) does, and with [`Error::Input`] if zero-cost cycles make the
    /// solutions infinite.
    pub fn each_solution(
        &mut self,
        case: &Case,
        mut visit: impl FnMut(&[Move]) -> Result<()>,
    ) -> Result<()> {
        let Some(distance) = self.distance(case)? else { return Ok(()) };
        let oracle = self.chooser.find(slice::from_ref(case))?;
        Solutions { oracle, case, distance, context: &self.context }.each(&mut visit)
    }

    fn distance(&mut self, case: &Case) -> Result<Option<u32>> {
        if let Distance::Exactly(distance) = self.locate(case)? {
            return Ok(Some(distance));
        }
        self.chooser
            .shortage(case, "the instance")
            .map_or(Ok(None), |shortage| Err(shortage.into()))
    }
}

impl fmt::Debug for Pathfinder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pathfinder").finish_non_exhaustive()
    }
}
