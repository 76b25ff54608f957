//! A rules reduced to the pieces that move.
//!
//! Stickers that travel together become one piece, cells that never change are dropped, and each
//! orbit of places gets consecutive cells and values of its own.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::stickers::{PieceOrbit, assemble};
use crate::definition::{Action, Cell, Condition, Rules, State, Step, Value, Values};
use crate::group::Partition;
use crate::support::error::{Error, Result};

/// What the cells of one place hold.
type Faces = SmallVec<[Value; 4]>;

/// Places among which pieces move.
pub(crate) struct Orbit {
    pub(crate) cells: Range<usize>,
    pub(crate) values: Range<Value>,
    by_faces: FxHashMap<Faces, Value>,
    /// The same map by the value of a place's only cell: most places have one.
    by_value: Vec<Option<Value>>,
}

pub(crate) struct Reduction {
    /// The reduced rules. Its states match the original's one to one, and so do distances.
    pub(crate) rules: Rules,
    pub(crate) orbits: Vec<Orbit>,
    /// The original cells of each reduced cell.
    places: Vec<Vec<Cell>>,
    /// What each reduced value shows in its place's cells.
    faces: Vec<Faces>,
    fixed: Vec<Cell>,
    /// An original state, for the values of the fixed cells.
    template: State,
}

impl Reduction {
    pub(crate) fn of(outer: &Rules) -> Result<Self> {
        let mut partition = Partition::new(outer.cells());
        let mut twisted = vec![false; outer.cells()];
        for step in outer.actions.iter().flat_map(Action::steps) {
            partition.join(step.from.into(), step.to.into());
            twisted[usize::from(step.to)] |= step.twist != 0;
        }
        let watched: FxHashSet<Cell> = outer.constrained().map(|(cell, _)| cell).collect();
        let (mut fixed, mut oriented, mut plain) = (Vec::new(), Vec::new(), Vec::new());
        for class in partition.classes() {
            let orbit: Vec<Cell> = class.iter().map(|&cell| cell as Cell).collect();
            let constant = || outer.goals.iter().map(|goal| goal.0[class[0]]).all_equal();
            if class.iter().any(|&cell| twisted[cell]) {
                oriented.push(orbit);
            } else if orbit.len() == 1 && !watched.contains(&orbit[0]) && constant() {
                fixed.push(orbit[0]);
            } else {
                plain.push(orbit);
            }
        }

        let inner = Rules::new(Vec::new(), Values::default(), Vec::new(), Vec::new());
        let (orbits, places, faces) = (Vec::new(), Vec::new(), Vec::new());
        let mut pieces =
            Self { rules: inner, orbits, places, faces, fixed, template: outer.goals[0].clone() };
        for orbit in oriented {
            let assembly = PieceOrbit {
                orientations: outer.orientations[usize::from(orbit[0])],
                ..PieceOrbit::loose(&orbit)
            };
            pieces
                .add_orbit(outer, assembly, |faces| faces[0] = outer.values.twisted(faces[0], 1))?;
        }
        for assembly in assemble(outer, plain) {
            let row = usize::from(assembly.orientations);
            pieces.add_orbit(outer, assembly, |faces| {
                faces.chunks_mut(row).for_each(|row| row.rotate_right(1))
            })?;
        }
        pieces.rules = pieces.translate(outer);
        Ok(pieces)
    }

    /// Adds places, and a kind for each piece that a goal has in them. `turn` twists a piece once.
    fn add_orbit(
        &mut self,
        outer: &Rules,
        assembly: PieceOrbit,
        turn: impl Fn(&mut Faces),
    ) -> Result<()> {
        let first = self.faces.len() as Value;
        let mut by_faces = FxHashMap::default();
        for (goal, place) in outer.goals.iter().cartesian_product(&assembly.places) {
            let mut faces = faces_at(goal, place);
            let known = self.faces.len();
            while !by_faces.contains_key(&faces) {
                by_faces.insert(faces.clone(), self.faces.len() as Value);
                self.faces.push(faces.clone());
                turn(&mut faces);
            }
            if self.faces.len() >= usize::from(Value::MAX) {
                return Err(Error::TooLarge(
                    "the puzzle has more than 65,534 oriented pieces".into(),
                ));
            }
            self.rules.values.add_kind((self.faces.len() - known) as u16);
        }
        let mut by_value = Vec::new();
        for (faces, &value) in by_faces.iter().filter(|(faces, _)| faces.len() == 1) {
            by_value.resize(by_value.len().max(usize::from(faces[0]) + 1), None);
            by_value[usize::from(faces[0])] = Some(value);
        }
        let cells = self.places.len()..self.places.len() + assembly.places.len();
        self.rules.orientations.resize(cells.end, assembly.orientations);
        self.places.extend(assembly.places);
        self.orbits.push(Orbit {
            cells,
            values: first..self.faces.len() as Value,
            by_faces,
            by_value,
        });
        Ok(())
    }

    /// The rules in terms of the places and kinds that have been added.
    fn translate(&self, outer: &Rules) -> Rules {
        // Each original cell's place, and its position there.
        let mut seat: Vec<(Cell, u16)> = vec![(0, 0); outer.cells()];
        for (place, cells) in self.places.iter().enumerate() {
            for (position, &cell) in cells.iter().enumerate() {
                seat[usize::from(cell)] = (place as Cell, position as u16);
            }
        }
        let fact = |cell: Cell, value: Value| {
            let place = seat[usize::from(cell)].0;
            Some((place, self.orbit_of(place.into()).single(value)?))
        };
        let illegal =
            outer.illegal.iter().filter_map(|&(cell, value)| fact(cell, value)).collect_vec();
        let action = |action: &Action| {
            let steps = action.steps().iter().filter_map(|step| {
                let ((from, anchor), (to, position)) =
                    (seat[usize::from(step.from)], seat[usize::from(step.to)]);
                (anchor == 0).then_some(Step { to, from, twist: step.twist + position })
            });
            let mut conditions = Vec::new();
            for &Condition { cell, value, holds } in action.conditions() {
                match fact(cell, value) {
                    Some((cell, value)) => conditions.push(Condition { cell, value, holds }),
                    // It asks for a piece that can never be there.
                    None if holds => return None,
                    None => {}
                }
            }
            let action = Some(Action::new(steps)).filter(|action| !action.steps().is_empty())?;
            // As conditions, illegal values stop an action before it has copied the state.
            for &(cell, value) in &illegal {
                let (step, orientations) =
                    (action.arrival(cell), self.rules.orientations[usize::from(cell)]);
                let before =
                    (step.from, self.rules.values.twisted(value, orientations - step.twist));
                conditions.extend([before, (cell, value)].map(|(cell, value)| Condition {
                    cell,
                    value,
                    holds: false,
                }));
            }
            Some(action.when(conditions))
        };
        let reduced =
            |states: &[State]| states.iter().filter_map(|state| self.reduce(state)).collect();
        let actions = outer.actions.iter().filter_map(action).unique().collect();
        let mut inner = Rules::new(
            self.rules.orientations.clone(),
            self.rules.values.clone(),
            actions,
            reduced(&outer.goals),
        );
        inner.forbid(reduced(&outer.forbidden));
        inner.illegal = illegal;
        inner
    }

    pub(crate) fn orbit_of(&self, cell: usize) -> &Orbit {
        &self.orbits[self.orbits.partition_point(|orbit| orbit.cells.end <= cell)]
    }

    /// The reduced form of a state, or `None` if it has a piece where no goal could send it.
    pub(crate) fn reduce(&self, state: &State) -> Option<State> {
        let unmoved =
            |&cell: &Cell| state.0[usize::from(cell)] == self.template.0[usize::from(cell)];
        if state.0.len() != self.template.0.len() || !self.fixed.iter().all(unmoved) {
            return None;
        }
        let mut reduced = State::zeroed(self.places.len());
        let (cells, values): (&[Value], &mut [Value]) = (&state.0, &mut reduced.0);
        for orbit in &self.orbits {
            for (value, place) in
                values[orbit.cells.clone()].iter_mut().zip(&self.places[orbit.cells.clone()])
            {
                *value = match place[..] {
                    [cell] => orbit.single(cells[usize::from(cell)])?,
                    _ => *orbit.by_faces.get(&faces_at(state, place))?,
                };
            }
        }
        Some(reduced)
    }

    /// The original form of a reduced state.
    pub(crate) fn restore(&self, reduced: &State) -> State {
        let mut state = State::from(&self.template.0[..]);
        let cells: &mut [Value] = &mut state.0;
        for (place, &value) in self.places.iter().zip(&reduced.0) {
            for (&cell, &face) in place.iter().zip(&self.faces[usize::from(value)]) {
                cells[usize::from(cell)] = face;
            }
        }
        state
    }
}

impl Orbit {
    fn single(&self, value: Value) -> Option<Value> {
        *self.by_value.get(usize::from(value))?
    }
}

fn faces_at(state: &State, place: &[Cell]) -> Faces {
    place.iter().map(|&cell| state.0[usize::from(cell)]).collect()
}
