//! Choosing what a page shows of each instance, within the room that a page has.

use super::drawing::{Figures, Instance, MAX_STEPS};

use super::presentation::{Presentation, solution_text};
use super::written::{TEXT, Written};
use crate::analysis::{GraphAnalysis, Hardest, Level};
use crate::definition::{Cost, Move, State};
use crate::oracle::Case;
use crate::support::error::Result;
use crate::support::phrases::excerpt;

/// How many hardest instances a report keeps, for its page and its JSON.
pub(super) const KEPT: usize = 20;
/// The most bytes of solutions that the reader can step through, and of the states on their way.
const MAX_SOLUTION_BYTES: usize = 100_000;
const MAX_STATE_BYTES: usize = 200_000;
/// The quotes round a state's text take this many bytes of a page.
const QUOTING_BYTES: usize = 14;

/// The instances that a page shows, with how much of its room they have used.
pub(super) struct Page<'a> {
    analysis: &'a GraphAnalysis<'a>,
    presentation: &'a dyn Presentation,
    pub(super) instances: Vec<Instance>,
    steps: usize,
    solution_bytes: usize,
    state_bytes: usize,
}

impl<'a> Page<'a> {
    pub(super) fn new(analysis: &'a GraphAnalysis<'a>, presentation: &'a dyn Presentation) -> Self {
        Self {
            analysis,
            presentation,
            instances: Vec::new(),
            steps: 0,
            solution_bytes: 0,
            state_bytes: 0,
        }
    }

    pub(super) fn written(&self, hardest: &Hardest<State, Move>, distance: u32) -> Result<Written> {
        let Hardest { case, solution, class_size, solution_count } = hardest;
        let origin = || self.analysis.origin(&case.start);
        Ok(Written {
            instance: self.presentation.case_text(case),
            start: self.presentation.state_text(&case.start),
            target: case.target.as_ref().map(|target| self.presentation.state_text(target)),
            distance,
            length: solution.len(),
            solution: solution_text(self.presentation, &origin, solution)?,
            class_size: *class_size,
            solution_count: solution_count.clone(),
            ..Written::default()
        })
    }

    fn move_names(&self, origin: &State, moves: &[Move]) -> Result<Vec<String>> {
        let mut names = Vec::new();
        let mut add = |name: &str| names.push(name.to_owned());
        self.presentation.each_move_name(&|| Ok(origin.clone()), moves, &mut add)?;
        Ok(names)
    }

    /// The state before the first move and after each, with the cost of the moves so far.
    fn replay<'m>(
        &'m self,
        origin: &State,
        moves: &'m [Move],
    ) -> impl Iterator<Item = (State, Cost)> + 'm {
        let mut moves = moves.iter();
        std::iter::successors(Some((origin.clone(), 0)), move |(state, spent)| {
            let wanted = *moves.next()?;
            let mut after = None;
            self.analysis.puzzle.graph.each_successor(state, &mut |played, cost, next| {
                if played == wanted {
                    after = Some((next, spent + cost));
                }
            });
            Some(after.expect("a solution can be played"))
        })
    }

    /// The state that is drawn beside an instance: its goal, or the state that it is reached from if
    /// distances are counted forwards. `end` is the last state of its solution, if that was replayed.
    fn other_end(&self, case: &Case, end: Option<State>) -> Result<Option<State>> {
        let question = &self.analysis.puzzle.question;
        if question.is_forward {
            return self.analysis.origin(&case.start).map(Some);
        }
        let goal = end.filter(|end| case.is_solved_by(end, &*question.is_goal));
        Ok(goal.or_else(|| case.target.as_ref().or(question.goals.first()).cloned()))
    }

    /// Puts an instance on the page, with its moves if there is room to step through them.
    pub(super) fn add(
        &mut self,
        hardest: &Hardest<State, Move>,
        mut written: Written,
    ) -> Result<Written> {
        let Hardest { case: case @ Case { start: state, .. }, solution, .. } = hardest;
        self.steps += solution.len();
        self.solution_bytes += written.solution.len();
        let mut end = None;
        let mut instance =
            Instance { state: state.clone(), origin: state.clone(), moves: Vec::new(), goal: None };
        if self.steps <= MAX_STEPS && self.solution_bytes <= MAX_SOLUTION_BYTES {
            instance.origin = self.analysis.origin(state)?;
            instance.moves.clone_from(solution);
            written.moves = self.move_names(&instance.origin, solution)?;
            self.state_bytes +=
                (solution.len() + 1) * (written.start.len().min(TEXT) + QUOTING_BYTES);
            let has_costs = !self.analysis.puzzle.graph.costs().are_unit();
            for (state, spent) in self.replay(&instance.origin, solution) {
                written.costs.extend(has_costs.then_some(spent));
                if self.state_bytes <= MAX_STATE_BYTES {
                    written.states.push(excerpt(&self.presentation.state_text(&state), TEXT));
                }
                end = Some(state);
            }
        }
        instance.goal = self.other_end(case, end)?;
        self.instances.push(instance);
        Ok(written)
    }

    /// Writes the levels of a game as text, and puts the first few on the page.
    pub(super) fn add_levels(&mut self, levels: Vec<Level<State, Move>>) -> Result<Vec<Written>> {
        let mut rows = Vec::new();
        for Level { state, distance, component_size, solution } in levels {
            let moves = self.move_names(&state, &solution)?;
            let level = Hardest {
                case: Case::new(state),
                solution,
                class_size: None,
                solution_count: None,
            };
            let component_size = Some(component_size);
            let written = Written { component_size, moves, ..self.written(&level, distance)? };
            rows.push(if rows.len() < KEPT { self.add(&level, written)? } else { written });
        }
        Ok(rows)
    }

    /// Draws as many of the instances as there is room for, which is none if one is too large.
    pub(super) fn figures(&self) -> Figures {
        let Some(first) = self.instances.first() else { return Figures::default() };
        let steps = if self.analysis.puzzle.graph.costs().are_unit() {
            self.analysis.distribution.max_distance() as usize
        } else {
            self.instances.iter().map(|instance| instance.moves.len()).max().unwrap_or(0)
        };
        match Figures::room_for(self.presentation.sprites_of(&first.state), steps) {
            0 => Figures::default(),
            room => self.presentation.figures(&self.instances[..room.min(self.instances.len())]),
        }
    }
}
