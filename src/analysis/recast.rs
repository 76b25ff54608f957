//! A definition's own kinds of problem, for generic code that knows the definition only as `P`.

use super::case::Case;
use super::traits::{CaseMap, Listing, Lookup, Visit};
use crate::definition::{Definition, State};
use crate::puzzle::{Cast, Handle, Puzzle};
use crate::storage::Checkpoints;
use crate::support::error::Result;

pub(super) struct Recast<'p, P: Puzzle, L> {
    pub(super) inner: L,
    puzzle: Handle<'p, P>,
    cast: Cast<P::State>,
    move_at: fn(usize) -> P::Move,
}

impl<'p, P: Puzzle, L> Recast<'p, P, L> {
    pub(super) fn new(inner: L, puzzle: Handle<'p, P>) -> Self {
        let structure = puzzle.structure().expect("only a definition has this kind of problem");
        let cast = structure.cast;
        let move_at = structure.move_at;
        Self { inner, puzzle, cast, move_at }
    }

    fn inward(&self, case: &Case<P::State>) -> Case {
        case.map(|state| State::from((self.cast.values)(state)))
    }

    pub(super) fn outward(&self, case: &Case) -> Case<P::State> {
        case.map(|state| (self.cast.state)(state.values()))
    }
}

impl<P: Puzzle, L: Lookup<Definition>> Lookup<P> for Recast<'_, P, L> {
    fn puzzle(&self) -> &P {
        &self.puzzle
    }

    fn spare_memory(&self) -> u64 {
        self.inner.spare_memory()
    }

    fn distance(&self, case: &Case<P::State>) -> Result<Option<u32>> {
        self.inner.distance(&self.inward(case))
    }

    fn solve(&self, case: &Case<P::State>) -> Result<Option<Vec<P::Move>>> {
        let solution = self.inner.solve(&self.inward(case))?;
        Ok(solution.map(|moves| moves.iter().map(|played| (self.move_at)(played.0)).collect()))
    }

    fn checkpoints(&self) -> Checkpoints {
        self.inner.checkpoints()
    }
}

impl<P: Puzzle, L: Listing<Definition>> Listing<P> for Recast<'_, P, L> {
    fn each_hardest(&self, distance: u32, wanted: usize, visit: Visit<'_, P::State>) -> Result<()> {
        self.inner.each_hardest(distance, wanted, &mut |case| visit(self.outward(&case)))
    }

    fn symmetries(&self) -> Vec<CaseMap<'_, P::State>> {
        let mut maps: Vec<CaseMap<'_, P::State>> = Vec::new();
        for map in self.inner.symmetries() {
            maps.push(Box::new(move |case| Some(self.outward(&map(&self.inward(case))?))));
        }
        maps
    }
}
