//! Sliding blocks of any shape, between walls. A car is a block that stays in its lane, which is
//! one row or column. A block's anchor is its first cell in reading order.

use itertools::Itertools;
use smallvec::SmallVec;

use super::block_text::{BlockText, drawing_of_cars, square_rows};
use super::drawing::{Drawing, Fault};
use super::floor::{DIRECTIONS, Floor, Place};
use super::interface::Board;
use super::kinds::{Block, EMPTY, Kind, OPEN, Places, WALL, first_out_of_order};
use super::positions::Positions;
use super::scenery::{Ground, Look, Scenery};
use super::wanted::{Wanted, read_goal};
use crate::definition::generator::MoveGenerator;
use crate::definition::moves::Metric;
use crate::definition::state::{State, Value};

#[derive(Debug)]
pub(crate) struct SlidingBlocks {
    pub(super) floor: Floor,
    pub(super) kinds: Vec<Kind>,
    pub(super) goals: Vec<Wanted>,
    /// Whether one move takes a block any distance.
    pub(super) goes_far: bool,
    are_cars: bool,
    /// The move numbers, indexed by `from * places + to` for two anchors. Each car has its own
    /// table, while blocks share one.
    moves: Vec<Vec<Option<u32>>>,
    move_names: Vec<String>,
    symmetries: Vec<Symmetry>,
}

/// For each kind of block, the kind that it maps to and the image of each anchor.
type Symmetry = Vec<(usize, Vec<Value>)>;

/// The floor of a drawing: every place that is not a wall.
pub(super) fn floor_of(drawing: &Drawing) -> Result<Floor, Fault> {
    let floor = Floor::new(drawing.rows(), drawing.columns(), |place| drawing.label(place) != WALL);
    if let Some(&place) = floor.places.get(Places::MAX) {
        let cause =
            format!("a board of blocks is limited to {} cells beside its walls", Places::MAX);
        return Err(Fault::at(place, cause));
    }
    if let Some((place, _)) = drawing.cells().find(|&(_, label)| label == OPEN) {
        return Err(Fault::at(place, "`?` is only for goals"));
    }
    Ok(floor)
}

impl SlidingBlocks {
    /// Builds the board and its start from drawings. A fault in a goal comes with its index.
    ///
    /// A block that some goal names is a kind of its own. Other blocks of equal shape look alike.
    pub(in crate::definition) fn new(
        start: &Drawing,
        goals: &[Drawing],
        metric: Metric,
    ) -> Result<(Self, State), (Option<usize>, Fault)> {
        let of_start = |fault| (None, fault);
        let floor = floor_of(start).map_err(of_start)?;
        let blocks = Block::all_in(start, "block").map_err(of_start)?;
        if blocks.is_empty() {
            return Err(of_start(Fault::in_row(0, "the board has no block")));
        }
        if start.cells().all(|(_, label)| label != EMPTY) {
            return Err(of_start(Fault::in_row(0, "the board has no empty cell, which is `.`")));
        }
        let mut kinds: Vec<Kind> = Vec::new();
        for Block { label, shape, .. } in &blocks {
            let is_named = goals.iter().flat_map(Drawing::cells).any(|(_, own)| own == label);
            let alike =
                kinds.iter().position(|kind| !is_named && !kind.is_named && kind.shape == *shape);
            let kind = alike.unwrap_or_else(|| {
                kinds.push(Kind { is_named, ..Kind::new(shape, &floor, |_| true) });
                kinds.len() - 1
            });
            kinds[kind].labels.push(label.clone());
        }
        let mut wanted = Vec::new();
        for (number, goal) in goals.iter().enumerate() {
            wanted.push(read_goal(goal, &floor, &kinds).map_err(|fault| (Some(number), fault))?);
        }
        let board = Self::of_kinds(floor, kinds, wanted, metric, false);
        let state = board.text().state_of(&blocks).map_err(of_start)?;
        Ok((board, state))
    }

    pub(super) fn of_kinds(
        floor: Floor,
        mut kinds: Vec<Kind>,
        goals: Vec<Wanted>,
        metric: Metric,
        are_cars: bool,
    ) -> Self {
        let mut pieces = 0;
        for kind in &mut kinds {
            kind.pieces = pieces..pieces + kind.labels.len();
            pieces = kind.pieces.end;
        }
        let mut board = Self {
            floor,
            kinds,
            goals: goals.into_iter().sorted().dedup().collect(),
            goes_far: metric == Metric::Move,
            are_cars,
            moves: Vec::new(),
            move_names: Vec::new(),
            symmetries: Vec::new(),
        };
        board.name_moves();
        if !are_cars {
            let images = board.floor.symmetries();
            board.symmetries = images.iter().filter_map(|images| board.symmetry(images)).collect();
        }
        board
    }

    /// The same board, with a kind of look-alike blocks for each of these shapes. A new kind has no
    /// blocks.
    pub(super) fn with_kinds_for(self, shapes: &[Vec<Place>]) -> Self {
        let metric = self.metric();
        let Self { floor, mut kinds, goals, .. } = self;
        for shape in shapes {
            if !kinds.iter().any(|kind| !kind.is_named && kind.shape == *shape) {
                kinds.push(Kind::new(shape, &floor, |_| true));
            }
        }
        Self::of_kinds(floor, kinds, goals, metric, false)
    }

    pub(in crate::definition) fn metric(&self) -> Metric {
        if self.goes_far { Metric::Move } else { Metric::Step }
    }

    pub(in crate::definition) fn empty_cells(&self) -> usize {
        self.floor.places.len() - self.kinds.iter().map(Kind::area).sum::<usize>()
    }

    /// Whether a block of this shape can lie anywhere on the empty floor.
    pub(in crate::definition) fn has_room_for(&self, shape: &[Place]) -> bool {
        Kind::new(shape, &self.floor, |_| true).anchors().next().is_some()
    }

    /// The number of the move that takes a block of this kind from one anchor to another.
    #[inline]
    pub(super) fn move_number(&self, kind: usize, from: Value, to: Value) -> usize {
        let moves = &self.moves[if self.are_cars { kind } else { 0 }];
        let number = moves[usize::from(from) * self.floor.places.len() + usize::from(to)];
        number.expect("every move has a name") as usize
    }

    pub(super) fn text(&self) -> BlockText<'_> {
        BlockText { floor: &self.floor, kinds: &self.kinds, are_cars: self.are_cars }
    }

    fn positions(&self) -> Positions<'_> {
        Positions { places: self.floor.places.len(), kinds: &self.kinds }
    }

    /// Names the moves. A car's move is its letter and its distance right or down: `A+2`. Blocks
    /// may look alike, so a block's move is its anchor before and after: `b4-b5`.
    fn name_moves(&mut self) {
        let places = self.floor.places.len();
        let mut names = indexmap::IndexSet::new();
        self.moves =
            vec![vec![None; places * places]; if self.are_cars { self.kinds.len() } else { 1 }];
        for (number, kind) in self.kinds.iter().enumerate() {
            let moves = &mut self.moves[if self.are_cars { number } else { 0 }];
            for (from, to) in kind.anchors().cartesian_product(kind.anchors().collect_vec()) {
                let [here, there] = [from, to].map(|anchor| self.floor.place(anchor));
                let Place { row: down, column: right } = there.minus(here);
                let own = &mut moves[usize::from(from) * places + usize::from(to)];
                if from == to || own.is_some() || !self.goes_far && down.abs() + right.abs() > 1 {
                    continue;
                }
                let name = if self.are_cars {
                    format!("{}{:+}", kind.labels[0], down + right)
                } else {
                    format!("{}-{}", here.name(), there.name())
                };
                *own = Some(names.insert_full(name).0 as u32);
            }
        }
        self.move_names = names.into_iter().collect();
    }

    /// The symmetry that maps each place to its image, if it preserves the blocks and the goals.
    fn symmetry(&self, images: &[Value]) -> Option<Symmetry> {
        let image_of =
            |places: Places| Places::of(places.numbers().map(|own| images[usize::from(own)]));
        let mut symmetry = Symmetry::new();
        for (number, kind) in self.kinds.iter().enumerate() {
            let mut anchors = vec![0; images.len()];
            let mut other = None;
            for anchor in kind.anchors() {
                let covered = image_of(kind.covered(anchor)?);
                let image = covered.numbers().next()?;
                anchors[usize::from(anchor)] = image;
                other = self.kinds.iter().enumerate().position(|(index, other)| {
                    let may_become = if kind.is_named { index == number } else { !other.is_named };
                    may_become
                        && other.labels.len() == kind.labels.len()
                        && other.covered(image) == Some(covered)
                });
            }
            symmetry.push((other?, anchors));
        }
        let goals = self.goals.iter().map(|Wanted { blocks, empty }| {
            let blocks =
                blocks.iter().map(|&(kind, anchor)| (kind, symmetry[kind].1[usize::from(anchor)]));
            Wanted { blocks: blocks.collect(), empty: image_of(*empty) }
        });
        goals.sorted().eq(self.goals.iter().cloned()).then_some(symmetry)
    }

    /// Each piece's kind and anchor.
    pub(super) fn blocks<'a>(
        &'a self,
        pieces: &'a [Value],
    ) -> impl Iterator<Item = (usize, Value)> + 'a {
        let kinds = self.kinds.iter().enumerate();
        kinds.flat_map(|(number, kind)| {
            pieces[kind.pieces.clone()].iter().map(move |&anchor| (number, anchor))
        })
    }

    fn covered_by(&self, kind: usize, anchor: Value) -> Places {
        self.kinds[kind].covered(anchor).expect("a state has its blocks where they can be")
    }

    /// The row in which a car with this anchor drives up to the right edge, if it does.
    fn exit_row(&self, kind: usize, anchor: Value) -> Option<i32> {
        let Place { row, column } = self.floor.place(anchor);
        let shape = &self.kinds[kind].shape;
        let is_at_edge = column as usize + shape.len() == self.floor.columns;
        (self.are_cars && is_at_edge && shape.iter().all(|cell| cell.row == 0)).then_some(row)
    }

    fn occupied(&self, pieces: &[Value]) -> Places {
        let covered = self.blocks(pieces).map(|(kind, anchor)| self.covered_by(kind, anchor));
        covered.fold(Places::default(), |all, own| all | own)
    }

    /// The anchors that a block can reach in one move, when the other blocks cover `others`.
    #[inline]
    fn destinations(&self, kind: &Kind, from: Value, others: Places) -> SmallVec<[Value; 16]> {
        let mut reached = SmallVec::<[Value; 16]>::new();
        let mut seen = Places::of([from]);
        let mut here = from;
        for expanded in 0.. {
            for next in
                (0..DIRECTIONS.len()).filter_map(|direction| self.floor.next(here, direction))
            {
                if kind.covered(next).is_some_and(|covered| !covered.meets(others))
                    && seen.insert(next)
                {
                    reached.push(next);
                }
            }
            match reached.get(expanded) {
                Some(&next) if self.goes_far => here = next,
                _ => break,
            }
        }
        reached
    }
}

impl MoveGenerator for SlidingBlocks {
    fn identity(&self) -> String {
        let Self { floor, kinds, goals, goes_far, .. } = self;
        let cells = |places: &[Place]| {
            places.iter().map(|place| format!("{},{}", place.row, place.column)).join(" ")
        };
        let kinds = kinds.iter().map(|kind| {
            format!(
                "{} of {} at {}",
                kind.labels.len(),
                cells(&kind.shape),
                kind.anchors().join(" ")
            )
        });
        let goals = goals.iter().map(|Wanted { blocks, empty }| {
            let blocks = blocks.iter().map(|(kind, anchor)| format!("{kind}:{anchor}")).join(" ");
            format!("{blocks} without {}", empty.numbers().join(" "))
        });
        let floor = format!("{} by {}: {}", floor.rows, floor.columns, cells(&floor.places));
        format!("blocks {goes_far}; {floor}; {}", kinds.chain(goals).join("; "))
    }

    fn move_names(&self) -> Vec<String> {
        self.move_names.clone()
    }

    fn most_moves(&self) -> usize {
        let blocks: usize = self.kinds.iter().map(|kind| kind.labels.len()).sum();
        let empty = self.empty_cells();
        let each = if self.goes_far && !self.are_cars { empty } else { DIRECTIONS.len() };
        (blocks.min(DIRECTIONS.len() * empty) * each).max(1)
    }

    fn each_move(&self, pieces: &[Value], visit: &mut dyn FnMut(usize, State)) {
        let occupied = self.occupied(pieces);
        for (number, kind) in self.kinds.iter().enumerate() {
            for piece in kind.pieces.clone() {
                let from = pieces[piece];
                for &to in &self.destinations(kind, from, occupied ^ self.covered_by(number, from))
                {
                    let mut next = State::from_values(pieces);
                    next.0[piece] = to;
                    next.0[kind.pieces.clone()].sort_unstable();
                    visit(self.move_number(number, from, to), next);
                }
            }
        }
    }

    fn is_reversible(&self) -> bool {
        true
    }

    fn each_before(&self, pieces: &[Value], visit: &mut dyn FnMut(State)) {
        self.each_move(pieces, &mut |_, next| visit(next));
    }
}

impl Board for SlidingBlocks {
    fn value_names(&self) -> Vec<String> {
        self.floor.places.iter().map(|place| place.name()).collect()
    }

    fn is_goal(&self, pieces: &[Value]) -> bool {
        self.goals.iter().any(|Wanted { blocks, empty }| {
            blocks.iter().all(|&(kind, anchor)| pieces[self.kinds[kind].pieces.start] == anchor)
                && !self.occupied(pieces).meets(*empty)
        })
    }

    fn goal_in_words(&self) -> String {
        if self.goals.is_empty() {
            return "cannot be reached, because a wall is in the red car's way".to_owned();
        }
        let goals = self.goals.iter().map(|Wanted { blocks, empty }| {
            let name = |number| self.floor.place(number).name();
            let blocks = blocks.iter().map(|&(kind, anchor)| {
                let label = &self.kinds[kind].labels[0];
                if self.exit_row(kind, anchor).is_some() {
                    return format!("car {label} reaches the exit at the right edge");
                }
                let cells = self.covered_by(kind, anchor).numbers().map(name).join(" ");
                format!("{} {label} covers {cells}", self.text().noun())
            });
            blocks
                .chain(empty.numbers().map(|number| format!("{} is empty", name(number))))
                .join(", ")
        });
        goals.format("; or ").to_string()
    }

    fn key(&self) -> &'static str {
        if self.are_cars { "cars" } else { "board" }
    }

    fn goal_pictures(&self) -> Vec<Vec<String>> {
        self.goals.iter().map(|goal| goal.picture(&self.floor, &self.kinds)).collect()
    }

    fn takes_pictured_goals(&self) -> bool {
        true
    }

    fn keep_order_of(&mut self, pieces: &[Value]) {
        if !self.are_cars {
            return;
        }
        let is_wanted =
            |car: usize| self.goals.iter().flat_map(|goal| &goal.blocks).any(|own| own.0 == car);
        let cars = (0..pieces.len()).filter(|&car| !is_wanted(car));
        let cars = cars.sorted_by_key(|&car| pieces[car]).collect_vec();
        for (place, &car) in cars.iter().enumerate() {
            // Two cars have equal `covers` exactly if they have the same length and lane.
            let is_alike = |&other: &usize| self.kinds[other].covers == self.kinds[car].covers;
            self.kinds[car].follows = cars[..place].iter().copied().rfind(is_alike);
        }
    }

    fn solved_positions(&self, limit: usize) -> Option<Vec<State>> {
        self.positions().solved(&self.goals, limit)
    }

    fn count_positions(&self) -> Option<u64> {
        self.positions().count()
    }

    fn symmetries(&self) -> usize {
        self.symmetries.len()
    }

    fn image(&self, symmetry: usize, pieces: &[Value]) -> State {
        let mut image = State::from_values(pieces);
        for (kind, (other, anchors)) in self.kinds.iter().zip(&self.symmetries[symmetry]) {
            let places = &mut image.0[self.kinds[*other].pieces.clone()];
            for (place, &anchor) in places.iter_mut().zip(&pieces[kind.pieces.clone()]) {
                *place = anchors[usize::from(anchor)];
            }
            places.sort_unstable();
        }
        image
    }

    fn arranged(&self, pieces: &[Value]) -> Option<State> {
        let mut occupied = Places::default();
        for (kind, anchor) in self.blocks(pieces) {
            occupied =
                occupied | self.kinds[kind].covered(anchor).filter(|own| !own.meets(occupied))?;
        }
        let mut state = State::from_values(pieces);
        self.kinds.iter().for_each(|kind| state.0[kind.pieces.clone()].sort_unstable());
        first_out_of_order(&self.kinds, pieces).is_none().then_some(state)
    }

    fn rows_in(&self, line: &str) -> Option<Vec<String>> {
        self.text().rows_in(line)
    }

    fn has_label(&self, word: &str) -> bool {
        let mut labels = self.kinds.iter().flat_map(|kind| &kind.labels);
        [EMPTY, WALL].contains(&word) || labels.any(|label| label.eq_ignore_ascii_case(word))
    }

    fn takes_any_letters(&self) -> bool {
        true
    }

    fn as_whole_board(&self, row: &str) -> Option<Vec<String>> {
        self.text().as_whole_board(row)
    }

    fn height(&self, first_row: &str) -> usize {
        self.text().height(first_row)
    }

    fn read(&self, rows: &[String]) -> Result<State, Fault> {
        self.text().read(rows)
    }

    fn name_of_other(&self, rows: &[String]) -> Option<Result<String, Fault>> {
        self.are_cars.then(|| {
            if let [word] = rows {
                square_rows(word).map_err(|cause| Fault { row: 0, cause })?;
            }
            drawing_of_cars(rows).map(|_| format!("rush-hour:{}", rows.concat()))
        })
    }

    fn format(&self, pieces: &[Value]) -> String {
        self.text().format(pieces)
    }

    fn scenery(&self) -> Scenery {
        let mut ground = vec![vec![Ground::Wall; self.floor.columns]; self.floor.rows];
        let wanted = self.goals.iter().flat_map(|goal| &goal.blocks);
        let targets = wanted
            .clone()
            .fold(Places::default(), |all, &(kind, anchor)| all | self.covered_by(kind, anchor));
        for (number, place) in (0..).zip(&self.floor.places) {
            ground[place.row as usize][place.column as usize] =
                if targets.contains(number) { Ground::Target } else { Ground::Floor };
        }
        let looks = self.kinds.iter().enumerate().map(|(number, kind)| Look::Block {
            shape: kind.shape.clone(),
            label: if kind.is_named { kind.labels[0].clone() } else { String::new() },
            is_wanted: self.goals.is_empty() && number == 0
                || wanted.clone().any(|&(own, _)| own == number),
        });
        let exits =
            wanted.clone().filter_map(|&(kind, anchor)| self.exit_row(kind, anchor)).collect();
        Scenery { looks: looks.collect(), ground, exits, has_coordinates: !self.are_cars }
    }

    fn scene(&self, pieces: &[Value]) -> Vec<(usize, Place)> {
        self.blocks(pieces).map(|(kind, anchor)| (kind, self.floor.place(anchor))).collect()
    }
}
