//! All boards of given colours: counting them, and listing those at a distance.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::census::Census;
use super::covers::Covers;
use super::slices::{NEVER, Slices};
use crate::analysis::distribution::{Bounds, Distribution};
use crate::analysis::listing::{CaseMap, Listing, Solved, Visit};
use crate::definition::{Action, Cell, Definition, State, Step, Value};
use crate::oracle::{Case, ColourOracle, Oracle};
use crate::plan::{CensusPlan, ColourPlans};
use crate::search::{Context, Event};
use crate::storage::Checkpoints;
use crate::support::budget::Reservation;
use crate::support::error::Result;
use crate::table::GraphTable;

pub(in crate::analysis) struct Boards {
    pub(super) oracle: ColourOracle,
    pub(super) slices: Slices,
    /// The number of cells of each colour.
    pub(super) sizes: Vec<usize>,
    _memory_of_slices: Reservation,
    pub(super) context: Context,
    /// The checkpoints of the census.
    checkpoints: Checkpoints,
}

impl Boards {
    /// Finds the distances of a single colour, with one search for each colour size.
    pub(in crate::analysis) fn search(plans: ColourPlans) -> Result<Self> {
        let ColourPlans { definition, goal_cells, context, order, exact, larger, bytes } = plans;
        context.emit(Event::Note("first, the distances of one colour"));
        let sizes = definition.colour_sizes();
        let mut slices = Slices::new(order);
        for &size in sizes.iter().unique().filter(|&&size| size < goal_cells.len()) {
            slices.add_hopeless(size);
        }
        for (size, plan) in larger {
            slices.add(size, &GraphTable::whole(plan)?)?;
        }
        let table = GraphTable::whole(exact)?;
        if sizes.contains(&goal_cells.len()) {
            slices.add(goal_cells.len(), &table)?;
        }
        let oracle = ColourOracle::with_table(definition, goal_cells, table);
        Ok(Self {
            oracle,
            slices,
            sizes,
            _memory_of_slices: context.budget.record(bytes),
            context,
            checkpoints: Checkpoints::default(),
        })
    }

    /// Runs [`Self::search`], and then counts the boards at each distance.
    pub(in crate::analysis) fn census(plan: CensusPlan) -> Result<(Self, Distribution)> {
        let store = plan.open_store()?;
        let context = plan.colours.context.clone();
        let mut boards = Self::search(plan.colours)?;
        let census = Census::new(&boards.slices, &boards.sizes, plan.boards, plan.by_orbits);
        let counts = census.run(store.as_deref(), &context)?.into_iter().collect();
        boards.checkpoints = Checkpoints::of(store);
        // Two boards are at least as far apart as any one of their colours.
        let diameter = Bounds::at_least(boards.slices.max_distance.into());
        Ok((boards, Distribution::up_to(context.options.max_distance, counts, diameter)))
    }

    pub(super) fn colours(&self) -> std::ops::Range<Value> {
        0..self.sizes.len() as Value
    }

    pub(super) fn size_of(&self, colour: Value) -> usize {
        self.sizes[usize::from(colour)]
    }

    pub(super) fn covers(&self, distance: u32) -> Covers {
        Covers::new(&self.slices, &self.sizes, distance as u8)
    }

    /// The colours in the order of their sizes.
    pub(super) fn first_colouring(&self) -> Vec<Value> {
        self.colours().sorted_by_key(|&colour| self.size_of(colour)).collect()
    }

    /// Yields the first colouring, and then every other way to permute colours of equal size.
    fn colourings(&self) -> impl Iterator<Item = Vec<Value>> + use<> {
        let mut orders = Vec::new();
        for alike in self.first_colouring().chunk_by(|&a, &b| self.size_of(a) == self.size_of(b)) {
            orders.push(Vec::from(alike).into_iter().permutations(alike.len()));
        }
        orders.into_iter().multi_cartesian_product().map(|parts| parts.concat())
    }

    /// The board that gives the sets of a cover these colours.
    pub(super) fn board(&self, colours: &[Value], cover: &[u64]) -> State {
        self.slices.order.board(colours.iter().copied().zip(cover.iter().copied()))
    }

    /// Looks up a board's distance in the slices. Its colours must have the puzzle's own sizes.
    pub(super) fn listed_distance(&self, board: &State) -> Option<u32> {
        let distances = self
            .colours()
            .map(|colour| self.slices.distance(self.slices.order.set_of(board, colour)));
        distances.filter(|&distance| distance != NEVER).min().map(u32::from)
    }
}

impl Solved for Boards {
    fn oracle(&self) -> &dyn Oracle {
        &self.oracle
    }

    fn checkpoints(&self) -> Checkpoints {
        self.checkpoints.clone()
    }
}

impl Listing for Boards {
    /// Visits boards that differ in more than their colours' names first, and then all the others.
    fn each_hardest(&self, distance: u32, _: usize, visit: Visit<'_>) -> Result<()> {
        let covers = self.covers(distance);
        let first_colouring = self.first_colouring();
        for cover in covers.firsts() {
            if visit(Case::new(self.board(&first_colouring, &cover)))?.is_break() {
                return Ok(());
            }
        }
        let stop = covers.each(|cover, is_first| {
            for colours in self.colourings().skip(usize::from(is_first)) {
                match visit(Case::new(self.board(&colours, cover))) {
                    Ok(flow) => flow.map_break(Ok)?,
                    Err(error) => return ControlFlow::Break(Err(error)),
                }
            }
            ControlFlow::Continue(())
        });
        stop.break_value().unwrap_or(Ok(()))
    }

    /// The board's own symmetries, and the swaps of two colours of equal size.
    fn symmetries(&self) -> Vec<CaseMap<'_>> {
        let mut maps: Vec<CaseMap<'_>> = Vec::new();
        let symmetries = self.slices.order.symmetries[1..].iter();
        for perm in symmetries.filter(|perm| keeps_multiplicities(perm, &self.oracle.definition)) {
            maps.push(Box::new(|case| {
                Some(Case::new(State::of(perm.iter().map(|&cell| case.start.0[usize::from(cell)]))))
            }));
        }
        for [a, b] in self.colours().array_combinations() {
            if self.size_of(a) == self.size_of(b) {
                let mut renamed = self.colours().collect_vec();
                renamed.swap(a.into(), b.into());
                maps.push(Box::new(move |case| Some(Case::new(recoloured(&case.start, &renamed)))));
            }
        }
        maps
    }
}

/// Whether a permutation of cells maps each move to a move that the puzzle lists equally often.
fn keeps_multiplicities(perm: &[Cell], definition: &Definition) -> bool {
    let actions = &definition.rules.actions;
    let mapped = |step: &Step| Step {
        from: perm[usize::from(step.from)],
        to: perm[usize::from(step.to)],
        ..*step
    };
    let images = actions
        .iter()
        .map(|action| Action::new(action.steps().iter().map(mapped)).at_cost(action.cost()));
    images.counts() == actions.iter().cloned().counts()
}

/// The board with each colour replaced by its entry in `renamed`.
pub(super) fn recoloured(board: &State, renamed: &[Value]) -> State {
    State::of(board.0.iter().map(|&colour| renamed[usize::from(colour)]))
}
