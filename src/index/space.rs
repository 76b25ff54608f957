//! A graph as one search sees it: where the search begins, which way it goes, and where it may not.
//!
//! To an engine, every search runs backwards from some goals. A search from a start is the same
//! search of the reversed graph: its goal is the start, and its predecessors are the puzzle's
//! successors.

use std::sync::Arc;

use itertools::Itertools;

use super::keys::Keys;
use super::listed_moves::ListedMoves;
use super::of_states::StateKeys;
use crate::definition::{Cost, Costs, Move, Rules, State};
use crate::graph::{CompiledPuzzle, Graph, Instances, Question, RankedGraph};
use crate::group::Perm;
use crate::reduce::{Reduction, Symmetry};
use crate::support::budget::{Budget, Reservation};
use crate::support::error::Result;
use crate::support::phrases::counted;
use crate::support::shortage::Shortage;

/// Which states a search space has for its goals.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aim {
    /// The question's goals or, if it counts forwards, the states that it counts from.
    Own,
    /// One target state, in place of the question's goals.
    Target,
    /// The question's starts. This search finds the states they reach, and a second counts those.
    Starts,
    /// The goals that the starts reach. `all` is true if every listed goal is among them.
    Reached { all: bool },
}

/// Tells whether a state is among those that the starts reach.
pub(crate) type Region<'p> = Arc<dyn Fn(&State) -> Result<bool> + Send + Sync + 'p>;

/// The part of a graph that one search covers, and the direction in which it does.
#[derive(Clone)]
pub(crate) struct SearchSpace<'p> {
    pub(crate) puzzle: CompiledPuzzle<'p>,
    pub(crate) costs: Costs,
    pub(crate) aim: Aim,
    /// Whether the search follows the moves forwards, and so searches the reversed graph.
    pub(crate) is_forward: bool,
    /// The states at distance 0, in the graph's order.
    goals: Arc<Vec<State>>,
    /// The graph's rules in their simplest form. `None` if the graph has no rules.
    pub(crate) reduction: Option<Arc<Reduction>>,
    /// Whether the reduction has this search's goals. Otherwise it has the starts in their place.
    reduces_goals: bool,
    /// The states that the search may enter, if one-way moves could lead it out of them.
    region: Option<Region<'p>>,
    /// Stored predecessor lists, if the graph cannot generate predecessors itself.
    pub(crate) listed_moves: Option<Arc<ListedMoves>>,
    /// The memory reserved for this space, which is given back when the last clone is dropped.
    reservations: Vec<Arc<Reservation>>,
}

impl<'p> SearchSpace<'p> {
    /// The space of a puzzle's first search, which is its only one unless it has starts.
    pub(crate) fn new(puzzle: CompiledPuzzle<'p>, budget: &Budget) -> Result<Self> {
        let CompiledPuzzle { graph, question } = &puzzle;
        let has_starts = !question.starts.is_empty();
        if let (Instances::AnyColour(definition, _) | Instances::AllBoards(definition), false) =
            (&question.instances, has_starts)
        {
            definition.check_has_goals()?;
        }
        let is_explored = graph.reached_states().is_some() && !question.goals.is_empty();
        let goals = if has_starts && !is_explored { &question.starts } else { &question.goals };
        if goals.is_empty() && graph.rules().is_some() {
            let cause = format!(
                "{} has too many solved states to search from, so only single instances can be solved",
                graph.title()
            );
            return Err(Shortage::past_limit(cause).into());
        }
        let job_needs = format!(
            "the moves and the {} of {} alone need",
            counted(goals.len(), "goal"),
            graph.title()
        );
        let reservation = budget
            .reserve(graph.bytes(), &job_needs)
            .map_err(|shortage| shortage.without_a_known_cure())?;
        let is_exploring = question.start_to_solve().is_some() && !is_explored;
        let space = Self {
            aim: if is_exploring { Aim::Starts } else { Aim::Own },
            is_forward: is_exploring || question.is_forward,
            costs: graph.costs().clone(),
            goals: goals.clone(),
            puzzle,
            reduction: None,
            reduces_goals: true,
            region: None,
            listed_moves: None,
            reservations: vec![Arc::new(reservation)],
        };
        space.with_reduction()
    }

    /// The space of a search that has this state as its only goal.
    pub(crate) fn towards(&self, target: &State) -> Result<Self> {
        let goals = Arc::new(vec![target.clone()]);
        let reduces_goals = self.region.is_none();
        Self { aim: Aim::Target, goals, reduces_goals, ..self.clone() }.with_reduction()
    }

    /// The space of the search back from the `goals` that a search from the starts has reached.
    ///
    /// `all` is true if every listed goal was reached. If the moves can also be undone, the search
    /// is the same as one without a start, and any engine can run it.
    pub(crate) fn back_from(&self, goals: Vec<State>, all: bool) -> Result<Self> {
        assert!(self.aim == Aim::Starts, "only what was explored is searched back");
        let space = Self {
            aim: Aim::Reached { all },
            is_forward: false,
            goals: Arc::new(self.graph().sorted(goals)),
            reduces_goals: all && self.is_reversible(),
            ..self.clone()
        };
        space.with_reduction()
    }

    /// The reversed space, which has the same keys. Use it only to generate moves.
    pub(crate) fn reversed(&self) -> Self {
        let mut space = Self { is_forward: !self.is_forward, ..self.clone() };
        if let Some(reduction) = space.reduction.as_mut().map(Arc::make_mut) {
            reduction.rules = reduction.rules.clone().reversed();
        }
        space
    }

    /// Sets the goals to those that a table file has at distance 0.
    pub(crate) fn set_goals(&mut self, goals: Vec<State>) {
        assert!(self.whole_reduction().is_none(), "the reduction stays as it is");
        self.goals = Arc::new(self.graph().sorted(goals));
    }

    pub(crate) fn confine_to(&mut self, region: Region<'p>) {
        self.region = Some(region);
    }

    /// Keeps memory reserved for as long as this space, or any clone of it, lives.
    pub(crate) fn keep(&mut self, reservation: Reservation) {
        self.reservations.push(Arc::new(reservation));
    }

    /// Counts the graph's interned states, which outlive the table whose search found them.
    pub(crate) fn record_interner(&self, budget: &Budget) -> Reservation {
        budget.record(self.graph().interner().map_or(0, |interner| interner.bytes()))
    }

    fn with_reduction(mut self) -> Result<Self> {
        let Some(rules) = self.graph().rules() else { return Ok(self) };
        let goals = if self.reduces_goals { &self.goals } else { &self.question().starts };
        let reduction = if Arc::ptr_eq(goals, &rules.goals) && !self.is_forward {
            Reduction::of(rules)?
        } else {
            let rules = Rules { goals: goals.clone(), ..rules.clone() };
            Reduction::of(&if self.is_forward { rules.reversed() } else { rules })?
        };
        self.reduction = Some(Arc::new(reduction));
        Ok(self)
    }

    #[inline]
    pub(crate) fn graph(&self) -> &(dyn Graph + 'p) {
        &*self.puzzle.graph
    }

    pub(crate) fn question(&self) -> &Question<'p> {
        &self.puzzle.question
    }

    /// The reduction, if it describes the whole search: its goals as well as its moves.
    pub(crate) fn whole_reduction(&self) -> Option<&Arc<Reduction>> {
        self.reduction.as_ref().filter(|_| self.reduces_goals)
    }

    /// Whether the search goes backwards from goals, with no start.
    pub(crate) fn is_plain(&self) -> bool {
        !self.is_forward && self.question().starts.is_empty()
    }

    /// Whether the symmetries that the graph gives keep every distance of this search.
    pub(crate) fn has_own_symmetries(&self) -> bool {
        let starts = &self.question().starts;
        let is_start = |state: &State| self.is_among(starts, state);
        self.aim != Aim::Target
            && starts.iter().all(|start| self.graph().orbit(start).iter().all(is_start))
    }

    /// The graph on the puzzle's own ranks, which cover only the states that can reach a goal.
    pub(crate) fn ranked(&self) -> Option<&dyn RankedGraph> {
        self.graph().ranked()
    }

    /// Drops the symmetries of the reduction that do not preserve this search's goals.
    pub(crate) fn keeping_goals(&self, symmetries: Vec<Perm>) -> Vec<Perm> {
        let Some(reduction) = self.reduction.as_ref().filter(|_| !self.reduces_goals) else {
            return symmetries;
        };
        let keeps_goals = |symmetry: &Symmetry| {
            let mut goals = self.goals.iter().filter_map(|goal| reduction.reduce(&goal.0));
            goals.all(|goal| self.is_goal(&reduction.restore(&symmetry.image(&goal))))
        };
        let maps = Symmetry::all_of(&symmetries, reduction);
        let kept = symmetries.into_iter().zip(maps).filter(|(_, map)| keeps_goals(map));
        kept.map(|(symmetry, _)| symmetry).collect()
    }

    /// The states that the search begins from, in the graph's order.
    pub(crate) fn goals(&self) -> &[State] {
        &self.goals
    }

    pub(crate) fn is_goal(&self, state: &State) -> bool {
        self.is_among(&self.goals, state)
    }

    fn is_among(&self, sorted: &[State], state: &State) -> bool {
        sorted.binary_search_by(|other| self.graph().compare(other, state)).is_ok()
    }

    /// Visits a state's predecessors in the search's direction, by any move or by moves of one
    /// `cost`. The search may not [admit](Self::admits) them all.
    #[inline]
    pub(crate) fn each_predecessor(
        &self,
        state: &State,
        cost: Option<Cost>,
        visit: &mut dyn FnMut(State),
    ) {
        let cost = cost.filter(|_| !self.costs.are_unit());
        match &self.listed_moves {
            Some(moves) if !self.is_forward => moves.each_before(self.graph(), state, cost, visit),
            _ => self.graph().each_neighbour(state, self.is_forward, cost, visit),
        }
    }

    /// Visits the steps that lead back towards the search's goals, in the order that solutions
    /// prefer. A step is a move, its cost and the state at its other end.
    pub(crate) fn each_step(&self, state: &State, visit: &mut dyn FnMut(Move, Cost, State)) {
        let graph = self.graph();
        if !self.is_forward {
            return graph.each_successor(state, visit);
        }
        let mut states = Vec::new();
        match &self.listed_moves {
            Some(moves) => {
                moves.each_before(graph, state, None, &mut |before| states.push(before));
                // Threads list the moves in any order, and solutions must not depend on that order.
                states = graph.sorted(states);
            }
            None => graph.each_predecessor(state, None, &mut |before| states.push(before)),
        }
        // A puzzle may list a predecessor once, however many of its moves lead here.
        for before in states.iter().unique() {
            graph.each_successor(before, &mut |played, cost, next| {
                if next == *state {
                    visit(played, cost, before.clone());
                }
            });
        }
    }

    /// Whether the moves must be listed before any can be played backwards.
    pub(crate) fn lacks_predecessors(&self) -> bool {
        !self.graph().has_predecessors() && self.listed_moves.is_none()
    }

    pub(crate) fn is_confined(&self) -> bool {
        self.region.is_some()
    }

    /// Whether the search may enter a state.
    #[inline]
    pub(crate) fn admits(&self, state: &State) -> Result<bool> {
        self.region.as_ref().map_or(Ok(true), |contains| contains(state))
    }

    /// Whether every path to a state has the same length, as in peg solitaire.
    pub(crate) fn is_graded(&self) -> bool {
        self.graph().rules().is_some_and(|rules| {
            rules.is_graded() && self.goals.iter().map(|goal| rules.grade(&goal.0)).all_equal()
        })
    }

    /// For a [graded](Self::is_graded) space, returns a function that gives the one distance at
    /// which a state can lie.
    pub(crate) fn only_distance(&self) -> Option<impl Fn(&State) -> u32 + Send + Sync + use<'p>> {
        let rules = self.graph().rules().filter(|_| self.is_graded())?;
        let step = rules.grade_step()?;
        let first = rules.grade(&self.goals.first()?.0);
        let graph = self.puzzle.graph.clone();
        Some(move |state: &State| {
            let rules = graph.rules().expect("only rules have a grade");
            (rules.grade(&state.0).abs_diff(first) / step) as u32
        })
    }

    pub(crate) fn state_bytes(&self) -> u64 {
        self.graph().state_bytes()
    }

    pub(crate) fn is_reversible(&self) -> bool {
        match &self.reduction {
            Some(reduction) => reduction.rules.is_reversible(),
            None => self.graph().is_reversible(),
        }
    }

    /// The shortest keys that tell the states of this space apart.
    pub(crate) fn keys(&self) -> StateKeys<'p> {
        match &self.reduction {
            Some(reduction) => StateKeys::Reduced(reduction.clone(), Keys::of(reduction)),
            None => StateKeys::Own(self.puzzle.graph.clone()),
        }
    }
}
