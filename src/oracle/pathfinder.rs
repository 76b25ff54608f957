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
/// It uses bidirectional search for as long as that is cheaper than a search of the whole puzzle, and
/// keeps its search from the goals for the next instance. It looks no farther than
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
    /// It searches nothing yet, unless the settings name an engine. That then searches the whole
    /// puzzle.
    pub fn new(definition: &Definition, search: &Search) -> Result<Self> {
        let context = Context::new(search);
        Ok(Self { chooser: Chooser::new(definition, &context, None)?, context })
    }

    /// The instance's distance. It is [`Distance::Beyond`] the greatest that is asked for, or what
    /// could be proven in the memory.
    pub fn locate(&mut self, case: &Case) -> Result<Distance> {
        let limit = self.context.options.max_distance;
        Ok(self.chooser.find(slice::from_ref(case))?.locate(case)?.within(limit))
    }

    /// The shortest solution that comes first alphabetically. `None` if there is none, or none
    /// within the greatest distance.
    ///
    /// # Errors
    ///
    /// Among others, an [`Error::Shortage`] with the bound that was proven.
    pub fn solve(&mut self, case: &Case) -> Result<Option<Vec<Move>>> {
        if self.distance(case)?.is_none() {
            return Ok(None);
        }
        self.chooser.find(slice::from_ref(case))?.solve(case)
    }

    /// The same, where `None` proves that there is no solution.
    ///
    /// # Errors
    ///
    /// Also [`Error::TooFar`] if the instance is past the greatest distance.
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
    /// As [`solve`](Self::solve), and [`Error::Input`] if free moves make
    /// them endless.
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
