//! Writing a case as a scramble that does not give its solution away.
//!
//! A shortest way to the case would be a solution read backwards. So a scramble takes a detour: a
//! shortest way to some other state, and from there a random walk to the case.

use itertools::Itertools;

use crate::analysis::Walker;
use crate::definition::{Definition, Move, Overrides, QuestionKind, State};
use crate::oracle::{Case, Chooser};
use crate::search::Context;
use crate::support::error::{Error, Result};
use crate::support::phrases::excerpt;
use crate::support::random::Random;

/// The fewest and the most moves of the random walk.
const SHORTEST_WALK: usize = 3;
const LONGEST_WALK: usize = 10;
/// The number of detours that are tried, until one is no shortest way and repeats no state.
const TRIES: usize = 24;
/// A scramble never has this many moves in a row that fewer could replace.
const CANCELLING_MOVES: usize = 3;

pub(super) struct Scrambler<'a> {
    definition: &'a Definition,
    origin: State,
    walker: Walker<'a>,
    /// Finds shortest ways from the origin.
    ways: Chooser,
    /// Whether the whole puzzle can be searched, so that a detour may go anywhere.
    is_small: bool,
    /// If the puzzle is a large part of a cube, its detours would be too long for an optimal search.
    two_phases: Option<TwoPhases>,
    random: Random,
}

/// The whole cube, and Kociemba's two phases that solve it quickly.
struct TwoPhases {
    cube: Definition,
    phases: Vec<(Definition, Chooser)>,
}

impl TwoPhases {
    fn new(context: &Context) -> Result<Self> {
        let rest = Overrides::new().moves(["U", "D", "R2", "L2", "F2", "B2"]);
        let mut phases = Vec::new();
        for phase in [Definition::open("cube333:domino")?, Definition::open_with("cube333", rest)?]
        {
            let chooser = Chooser::new(&phase, context, None)?;
            phases.push((phase, chooser));
        }
        Ok(Self { cube: Definition::open("cube333")?, phases })
    }

    /// Walks away from the cube that a `scramble` of this `length` makes, and solves the result. Returns
    /// all those states in reverse.
    fn detour(&mut self, scramble: &str, length: usize, random: &mut Random) -> Result<Vec<State>> {
        let cube = &self.cube;
        let state = cube.apply(scramble, None)?;
        let walker = Walker::new(cube, &state);
        let steps = (walker.quick_distance() + 1).saturating_sub(length).max(SHORTEST_WALK);
        let mut path = walker.walk(&state, steps, random);
        for (phase, chooser) in &mut self.phases {
            let case = Case::new(phase.parse(&cube.format(&path[path.len() - 1]))?);
            let moves = chooser.find(std::slice::from_ref(&case))?.solve(&case)?;
            for played in
                moves.ok_or_else(|| Error::input("a limit ended the search for a scramble"))?
            {
                path.push(cube.apply(phase.move_name(played), path.last())?);
            }
        }
        path.reverse();
        Ok(path)
    }
}

impl<'a> Scrambler<'a> {
    pub(super) fn new(
        definition: &'a Definition,
        is_small: bool,
        seed: u64,
        context: &Context,
    ) -> Result<Self> {
        let has_one_origin =
            !matches!(definition.question_kind, QuestionKind::Pairs | QuestionKind::AnyColour(_));
        if !has_one_origin || definition.own_board().is_some() {
            let name = definition.name();
            return Err(Error::Input(format!(
                "{name} has no single solved state, so it cannot be scrambled"
            )));
        }
        let origin = definition.scrambled_from()?;
        let context = &context.helper().silent();
        let needs_phases = definition.is_a_cube() && !is_small;
        Ok(Self {
            walker: Walker::new(definition, &origin),
            ways: Chooser::new(&definition.away_from(origin.clone()), context, None)?,
            definition,
            origin,
            is_small,
            two_phases: needs_phases.then(|| TwoPhases::new(context)).transpose()?,
            random: Random::new(seed),
        })
    }

    /// Returns a line of moves that make the case from the solved state.
    pub(super) fn scramble(&mut self, case: &Case) -> Result<String> {
        let Some(direct) = self.way_to(&case.start)? else {
            let state = excerpt(&self.definition.format(&case.start), 200);
            return Err(Error::Input(format!("no scramble of the solved state makes {state}")));
        };
        let shortest = names(self.definition, &direct);
        let mut best = ((false, false), shortest.clone());
        for _ in 0..TRIES {
            let path = match &mut self.two_phases {
                Some(own) => own.detour(&shortest, direct.len(), &mut self.random)?,
                None => self.detour(&case.start, direct.len())?,
            };
            let puzzle = self.two_phases.as_ref().map_or(self.definition, |own| &own.cube);
            let path = without_cancelling_moves(puzzle, path);
            let is_longer = path.len() > direct.len() + 1;
            let merit = (is_longer, is_longer && path.iter().skip(1).all_unique());
            if merit > best.0 {
                let moves = path.iter().tuple_windows().filter_map(|(from, to)| {
                    Some(puzzle.successors(from).into_iter().find(|(_, next)| next == to)?.0)
                });
                best = (merit, names(puzzle, &moves.collect_vec()));
            }
            if merit == (true, true) {
                break;
            }
        }
        // A pause stands for no moves, since an empty line would be skipped.
        Ok(if best.1.is_empty() { ".".to_owned() } else { best.1 })
    }

    fn way_to(&mut self, state: &State) -> Result<Option<Vec<Move>>> {
        let case = Case::new(state.clone());
        self.ways.find(std::slice::from_ref(&case))?.solve(&case)
    }

    /// The states of a detour from the origin to `end`, which `direct` moves can reach. The list is
    /// empty if no moves lead to the beginning of the random walk.
    fn detour(&mut self, end: &State, direct: usize) -> Result<Vec<State>> {
        let room = self.walker.quick_distance().saturating_sub(direct);
        let length =
            if self.is_small { LONGEST_WALK } else { room.clamp(SHORTEST_WALK, LONGEST_WALK) };
        let mut walk = self.walker.walk(end, length, &mut self.random);
        let turning_point = walk.pop().expect("a walk has its first state");
        let Some(moves) = self.way_to(&turning_point)? else { return Ok(Vec::new()) };
        let mut path = vec![self.origin.clone()];
        for played in moves {
            path.extend(self.definition.play(&path[path.len() - 1], played));
        }
        path.extend(walk.into_iter().rev());
        Ok(path)
    }
}

/// Shortens a path wherever fewer moves can replace a few in a row, as `U'` does for `D U' D'`.
fn without_cancelling_moves(puzzle: &Definition, mut path: Vec<State>) -> Vec<State> {
    let mut first = 0;
    while first + 1 < path.len() {
        let last = (first + CANCELLING_MOVES).min(path.len() - 1);
        match link(puzzle, &path[first], &path[last], last - first - 1) {
            Some(shorter) => {
                path.splice(first + 1..=last, shorter);
                first = first.saturating_sub(CANCELLING_MOVES);
            }
            None => first += 1,
        }
    }
    path
}

/// The states after each of at `most` so many moves that lead from one state to another.
fn link(puzzle: &Definition, from: &State, to: &State, most: usize) -> Option<Vec<State>> {
    if from == to {
        return Some(Vec::new());
    }
    let fewer = most.checked_sub(1)?;
    puzzle.successors(from).into_iter().find_map(|(_, next)| {
        let later = link(puzzle, &next, to, fewer)?;
        Some([vec![next], later].concat())
    })
}

fn names(definition: &Definition, moves: &[Move]) -> String {
    moves.iter().map(|&played| definition.move_name(played)).join(" ")
}
