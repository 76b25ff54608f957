//! Rules reduced to the pieces that move.
//!
//! Stickers that travel together become one piece, cells that never change are dropped, and each
//! orbit of places gets consecutive cells and values of its own. A *place* is the cells of the
//! definition that one reduced cell stands for.
//!
//! Stored ranks depend on the order of the reduced cells and values.

use std::ops::Range;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::stickers::{PieceOrbit, assemble};
use crate::definition::{
    Action, Arrangement, Cell, CellValues, Condition, Facts, Pattern, Rules, State, Step, Value,
    Values,
};
use crate::group::Partition;
use crate::support::error::Result;
use crate::support::shortage::Shortage;

/// A value for each reduced cell.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ReducedState(pub(crate) CellValues);

impl ReducedState {
    pub(crate) fn of(values: impl IntoIterator<Item = Value>) -> Self {
        Self(values.into_iter().collect())
    }
}

impl Arrangement for ReducedState {
    #[inline]
    fn new(values: CellValues) -> Self {
        Self(values)
    }

    #[inline]
    fn cells(&self) -> &[Value] {
        &self.0
    }
}

pub(crate) type ReducedRules = Rules<ReducedState>;

/// The *faces* of a piece: the values that the definition's cells of one place hold.
type Faces = SmallVec<[Value; 4]>;

/// Reduced cells among which pieces move, and the values of those pieces.
#[derive(Clone)]
pub(crate) struct Orbit {
    pub(crate) cells: Range<usize>,
    pub(crate) values: Range<Value>,
    by_faces: FxHashMap<Faces, Value>,
    /// A quicker form of `by_faces` for places of one cell, as most are, indexed by that value.
    by_value: Vec<Option<Value>>,
}

impl Orbit {
    /// The reduced value of a place of one cell.
    #[inline]
    fn single(&self, value: Value) -> Option<Value> {
        *self.by_value.get(usize::from(value))?
    }
}

/// Reduced rules, whose states match the definition's one to one, as do their distances.
#[derive(Clone)]
pub(crate) struct Reduction {
    pub(crate) rules: ReducedRules,
    /// For each reduced action, the indices of the definition's actions that reduce to it.
    pub(crate) origins: Vec<Vec<usize>>,
    map: CellMap,
}

/// The map between a definition's states and the reduced ones.
#[derive(Clone)]
struct CellMap {
    orbits: Vec<Orbit>,
    /// The place of each reduced cell.
    places: Vec<Vec<Cell>>,
    /// What each reduced value shows in its place's cells.
    faces: Vec<Faces>,
    /// The number of bits in one of the definition's values.
    face_bits: u32,
    /// The cells that are dropped, in order.
    fixed: Vec<Cell>,
    /// A state of the definition, which supplies the values of the `fixed` cells.
    template: State,
    orientations: Vec<u16>,
    values: Values,
}

/// A bound compares this many of a state's first cells.
const CELLS_OF_A_BOUND: usize = 16;

/// A state with which reduced states are compared, before they are made.
pub(crate) struct StateBound<'a> {
    faces: &'a [Faces],
    /// For each of the definition's first cells that can change: its reduced cell, its position in that
    /// cell's place, and the bound's value there.
    leading: Vec<(usize, usize, Value)>,
}

impl StateBound<'_> {
    /// Whether a state is sure to come after the bound, given the value in each of its reduced cells.
    #[inline(always)]
    pub(crate) fn is_passed_by(&self, value_in: impl Fn(usize) -> Value) -> bool {
        for &(cell, face, bound) in &self.leading {
            let own = self.faces[usize::from(value_in(cell))][face];
            if own != bound {
                return own > bound;
            }
        }
        false
    }
}

/// The orbits of a definition's cells, by what the moves do to them.
#[derive(Default)]
struct CellOrbits {
    fixed: Vec<Cell>,
    twisted: Vec<Vec<Cell>>,
    untwisted: Vec<Vec<Cell>>,
}

impl CellOrbits {
    fn of(rules: &Rules) -> Self {
        let mut partition = Partition::new(rules.cells());
        let mut is_twisted = vec![false; rules.cells()];
        for step in rules.actions.iter().flat_map(Action::steps) {
            partition.join(step.from.into(), step.to.into());
            is_twisted[usize::from(step.to)] |= step.twist != 0;
        }
        let constrained: FxHashSet<Cell> = rules.constrained().map(|(cell, _)| cell).collect();
        let mut orbits = Self::default();
        for class in partition.classes() {
            let orbit: Vec<Cell> = class.iter().map(|&cell| cell as Cell).collect();
            if class.iter().any(|&cell| is_twisted[cell]) {
                orbits.twisted.push(orbit);
            } else if orbit.len() == 1
                && !constrained.contains(&orbit[0])
                && rules.goals.iter().map(|goal| goal.0[class[0]]).all_equal()
            {
                orbits.fixed.push(orbit[0]);
            } else {
                orbits.untwisted.push(orbit);
            }
        }
        orbits
    }
}

impl Reduction {
    pub(crate) fn of(rules: &Rules) -> Result<Self> {
        let CellOrbits { fixed, twisted, untwisted } = CellOrbits::of(rules);
        let mut map = CellMap {
            orbits: Vec::new(),
            places: Vec::new(),
            faces: Vec::new(),
            face_bits: rules.values.count().next_power_of_two().ilog2().max(1),
            fixed: fixed.into_iter().sorted().collect(),
            template: rules.goals[0].clone(),
            orientations: Vec::new(),
            values: Values::default(),
        };
        for cells in twisted {
            let orientations = rules.orientations[usize::from(cells[0])];
            let orbit = PieceOrbit { orientations, ..PieceOrbit::loose(&cells) };
            map.add_orbit(rules, orbit, |faces| faces[0] = rules.values.twisted(faces[0], 1))?;
        }
        for orbit in assemble(rules, untwisted) {
            let row = usize::from(orbit.orientations);
            map.add_orbit(rules, orbit, |faces| {
                for stickers in faces.chunks_mut(row) {
                    stickers.rotate_right(1);
                }
            })?;
        }
        let (rules, origins) = Translator::new(&map, rules).rules(rules);
        Ok(Self { rules, origins, map })
    }

    pub(crate) fn orbits(&self) -> &[Orbit] {
        &self.map.orbits
    }

    pub(crate) fn orbit_of(&self, cell: usize) -> &Orbit {
        self.map.orbit_of(cell)
    }

    /// The definition's cells that a reduced cell stands for.
    pub(crate) fn place(&self, cell: usize) -> &[Cell] {
        &self.map.places[cell]
    }

    /// What a reduced value shows in the cells of its place.
    pub(crate) fn faces(&self, value: Value) -> &[Value] {
        &self.map.faces[usize::from(value)]
    }

    /// The reduced form of a state, or `None` if it has a piece where no goal could send it.
    #[inline]
    pub(crate) fn reduce(&self, cells: &[Value]) -> Option<ReducedState> {
        self.map.reduce(cells)
    }

    /// The bits that a reduced cell's value contributes to a 64-bit sort key. The key orders states
    /// as the definition does, but only by as many leading cells as fit.
    pub(crate) fn sort_bits(&self, cell: Cell, value: Value) -> u64 {
        let CellMap { places, faces, fixed, face_bits, .. } = &self.map;
        let mut bits = 0;
        for (&own, &face) in places[usize::from(cell)].iter().zip(&faces[usize::from(value)]) {
            let position = usize::from(own) - fixed.partition_point(|&other| other < own);
            if let Some(shift) = u64::BITS.checked_sub((position as u32 + 1) * face_bits) {
                bits |= u64::from(face) << shift;
            }
        }
        bits
    }

    /// Prepares to compare reduced states with a state of the definition, in the definition's order.
    pub(crate) fn bound_at(&self, cells: &[Value]) -> StateBound<'_> {
        let places = self.map.places.iter().enumerate();
        let seats = places.flat_map(|(cell, place)| {
            place.iter().enumerate().map(move |(face, &own)| (own, cell, face))
        });
        let first = seats.k_smallest(CELLS_OF_A_BOUND);
        let leading =
            first.map(|(own, cell, face)| (cell, face, cells[usize::from(own)])).collect();
        StateBound { faces: &self.map.faces, leading }
    }

    /// For each reduced cell, lists the values whose faces match `pattern`. Returns `None` if the
    /// pattern asks for another value in a cell that never changes.
    pub(crate) fn values_that_fit(&self, pattern: &Pattern) -> Option<Vec<Vec<Value>>> {
        let CellMap { places, faces, fixed, template, .. } = &self.map;
        let suits =
            |&cell: &Cell, &face: &Value| pattern[usize::from(cell)].is_none_or(|own| own == face);
        if !fixed.iter().all(|cell| suits(cell, &template.0[usize::from(*cell)])) {
            return None;
        }
        let mut choices = Vec::new();
        for (cell, place) in places.iter().enumerate() {
            let values = self.orbit_of(cell).values.clone();
            let shows_it = |&value: &Value| {
                place.iter().zip(&faces[usize::from(value)]).all(|(cell, face)| suits(cell, face))
            };
            choices.push(values.filter(shows_it).collect());
        }
        Some(choices)
    }

    /// The definition's form of a reduced state.
    pub(crate) fn restore(&self, reduced: &ReducedState) -> State {
        let mut state = State::from_values(&self.map.template.0[..]);
        let cells: &mut [Value] = &mut state.0;
        for (place, &value) in self.map.places.iter().zip(&reduced.0) {
            for (&cell, &face) in place.iter().zip(&self.map.faces[usize::from(value)]) {
                cells[usize::from(cell)] = face;
            }
        }
        state
    }
}

impl CellMap {
    /// Adds places, and a kind for each piece that a goal has in them. `twist` turns a piece once.
    fn add_orbit(
        &mut self,
        rules: &Rules,
        orbit: PieceOrbit,
        twist: impl Fn(&mut Faces),
    ) -> Result<()> {
        let first = self.faces.len() as Value;
        let mut by_faces = FxHashMap::default();
        for (goal, place) in rules.goals.iter().cartesian_product(&orbit.places) {
            let mut faces = faces_at(&goal.0, place);
            let known = self.faces.len();
            while !by_faces.contains_key(&faces) {
                by_faces.insert(faces.clone(), self.faces.len() as Value);
                self.faces.push(faces.clone());
                twist(&mut faces);
            }
            if self.faces.len() >= usize::from(Value::MAX) {
                let cause = "the puzzle has more than 65,534 oriented pieces";
                return Err(Shortage::past_limit(cause).into());
            }
            self.values.add_kind((self.faces.len() - known) as u16);
        }
        let mut by_value = Vec::new();
        for (faces, &value) in &by_faces {
            if let [face] = faces[..] {
                by_value.resize(by_value.len().max(usize::from(face) + 1), None);
                by_value[usize::from(face)] = Some(value);
            }
        }
        let cells = self.places.len()..self.places.len() + orbit.places.len();
        self.orientations.resize(cells.end, orbit.orientations);
        self.places.extend(orbit.places);
        let values = first..self.faces.len() as Value;
        self.orbits.push(Orbit { cells, values, by_faces, by_value });
        Ok(())
    }

    fn orbit_of(&self, cell: usize) -> &Orbit {
        &self.orbits[self.orbits.partition_point(|orbit| orbit.cells.end <= cell)]
    }

    fn reduce(&self, cells: &[Value]) -> Option<ReducedState> {
        let template = &self.template.0[..];
        let is_unmoved = |&cell: &Cell| cells[usize::from(cell)] == template[usize::from(cell)];
        if cells.len() != template.len() || !self.fixed.iter().all(is_unmoved) {
            return None;
        }
        // Overwriting a truncated copy is quicker than pushing to a growing list.
        let mut reduced = CellValues::from_slice(&cells[..self.places.len()]);
        let values = &mut reduced[..];
        for orbit in &self.orbits {
            let places = &self.places[orbit.cells.clone()];
            for (value, place) in values[orbit.cells.clone()].iter_mut().zip(places) {
                *value = match place[..] {
                    [cell] => orbit.single(cells[usize::from(cell)])?,
                    _ => *orbit.by_faces.get(&faces_at(cells, place))?,
                };
            }
        }
        Some(ReducedState(reduced))
    }
}

fn faces_at(cells: &[Value], place: &[Cell]) -> Faces {
    place.iter().map(|&cell| cells[usize::from(cell)]).collect()
}

/// Where one of the definition's cells is in the reduced puzzle.
#[derive(Clone, Copy)]
struct Seat {
    cell: Cell,
    /// The position of the definition's cell among the cells of its place.
    position: u16,
}

/// Translates a definition's rules to the reduced cells and values of a [`CellMap`].
struct Translator<'a> {
    map: &'a CellMap,
    /// `None` for a fixed cell, which no action or condition names.
    seats: Vec<Option<Seat>>,
}

impl<'a> Translator<'a> {
    fn new(map: &'a CellMap, rules: &Rules) -> Self {
        let mut seats = vec![None; rules.cells()];
        for (cell, place) in (0..).zip(&map.places) {
            for (position, &own) in (0..).zip(place) {
                seats[usize::from(own)] = Some(Seat { cell, position });
            }
        }
        Self { map, seats }
    }

    fn seat(&self, cell: Cell) -> Seat {
        self.seats[usize::from(cell)].expect("a cell that a rule names is kept")
    }

    /// A cell's value in reduced terms, or `None` if that piece can never be there.
    fn fact(&self, cell: Cell, value: Value) -> Option<(Cell, Value)> {
        let cell = self.seat(cell).cell;
        Some((cell, self.map.orbit_of(cell.into()).single(value)?))
    }

    /// The reduced rules, and the origins of each action. Actions keep their order.
    fn rules(&self, rules: &Rules) -> (ReducedRules, Vec<Vec<usize>>) {
        let map = self.map;
        let illegal =
            rules.illegal.iter().filter_map(|&(cell, value)| self.fact(cell, value)).collect_vec();
        let mut actions: IndexMap<Action, Vec<usize>> = IndexMap::new();
        for (place, action) in rules.actions.iter().enumerate() {
            if let Some(reduced) = self.action(action, &illegal) {
                actions.entry(reduced).or_default().push(place);
            }
        }
        let (actions, origins) = actions.into_iter().unzip();
        let goals =
            rules.goals.iter().map(|goal| map.reduce(&goal.0).expect("goals give the kinds"));
        let mut reduced =
            Rules::new(map.orientations.clone(), map.values.clone(), actions, goals.collect());
        reduced.forbid(rules.forbidden.iter().filter_map(|state| map.reduce(&state.0)).collect());
        reduced.illegal = illegal;
        for facts in &rules.barred {
            reduced.barred.extend(
                facts
                    .iter()
                    .map(|&(cell, value)| self.fact(cell, value))
                    .collect::<Option<Facts>>(),
            );
        }
        (reduced, origins)
    }

    /// Reduces an action. Returns `None` if the action changes nothing, or can never be played.
    fn action(&self, action: &Action, illegal: &[(Cell, Value)]) -> Option<Action> {
        // A piece's first sticker tells where the piece goes, and how it turns.
        let mut steps = Vec::new();
        for step in action.steps() {
            let [from, to] = [step.from, step.to].map(|cell| self.seat(cell));
            if from.position == 0 {
                steps.push(Step { to: to.cell, from: from.cell, twist: step.twist + to.position });
            }
        }
        let reduced = Action::new(steps).at_cost(action.cost());
        if reduced.steps().is_empty() {
            return None;
        }
        let mut conditions = Vec::new();
        for &Condition { cell, value, holds } in action.conditions() {
            match self.fact(cell, value) {
                Some((cell, value)) => conditions.push(Condition { cell, value, holds }),
                None if holds => return None,
                None => {}
            }
        }
        // As conditions, illegal values stop an action before it has copied the state.
        for &(cell, value) in illegal {
            let step = reduced.arrival(cell);
            let back = self.map.orientations[usize::from(cell)] - step.twist;
            let before = self.map.values.twisted(value, back);
            conditions.push(Condition { cell: step.from, value: before, holds: false });
            conditions.push(Condition { cell, value, holds: false });
        }
        Some(reduced.when(conditions))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::definition::Definition;
    use crate::puzzle::Puzzle;

    #[test]
    fn the_stickers_of_a_pocket_cube_are_seven_corners() {
        let cube = Definition::open("cube222").unwrap();
        let reduction = Reduction::of(&cube.rules).unwrap();
        assert_eq!(reduction.rules.orientations, [3; 7]);

        let goal = &cube.rules.goals[0];
        let reduced = reduction.reduce(&goal.0).unwrap();
        let restored =
            reduction.rules.predecessors(&reduced).map(|state| reduction.restore(&state));
        assert_eq!(restored.collect_vec(), cube.predecessors(goal));
    }
}
