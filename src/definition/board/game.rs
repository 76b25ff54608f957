//! A *game*: all boards that can be made of some kinds of piece, as one puzzle.
//!
//! A state has a value for each cell of the floor. The value is 1 more than the kind of the piece
//! whose anchor is in that cell, or 0 if no piece is anchored there. A set of cells is a `u64`.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::blocks::SlidingBlocks;
use super::floor::{Floor, Place};
use super::kinds::Kind;
use crate::definition::state::{State, Value};
use crate::support::cpu::ones;

/// The most cells of a game's floor, so that a set of cells fits one word.
const MAX_CELLS: usize = 64;
/// The most kinds of piece, so that a cell's value fits four bits.
pub(crate) const MAX_KINDS: usize = 15;
/// The letters of the cars. `X` is left out, because a car `X` would be taken for the red car.
pub(super) const CAR_LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWYZ";

/// A piece on a board: its kind, and the first cell that it covers in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    pub(crate) kind: usize,
    pub(crate) anchor: usize,
}

/// Pieces that look alike and move alike.
#[derive(Debug)]
pub(crate) struct PieceKind {
    pub(super) shape: Vec<Place>,
    /// How many pieces of this kind a board may have.
    pub(crate) count: RangeInclusive<usize>,
    /// For each anchor, the cells that a piece covers, or 0 if the piece cannot lie there.
    pub(crate) covers: Vec<u64>,
    /// For each anchor, the anchors that are one step away.
    steps: Vec<u64>,
}

impl PieceKind {
    fn new(kind: &Kind, count: RangeInclusive<usize>, floor: &Floor, directions: &[usize]) -> Self {
        let anchors = 0..floor.places.len() as Value;
        let covered = |anchor| kind.covered(anchor).map_or(0, |own| cell_set(own.numbers()));
        let steps = |anchor| {
            let around = directions.iter().filter_map(|&direction| floor.next(anchor, direction));
            cell_set(around.filter(|&next| kind.covered(next).is_some()))
        };
        Self {
            shape: kind.shape.clone(),
            count,
            covers: anchors.clone().map(covered).collect(),
            steps: anchors.map(steps).collect(),
        }
    }

    /// The number of cells that one piece covers.
    pub(crate) fn area(&self) -> usize {
        self.shape.len()
    }

    #[inline]
    pub(crate) fn fits(&self, anchor: usize, occupied: u64) -> bool {
        self.covers[anchor] != 0 && self.covers[anchor] & occupied == 0
    }

    /// The anchors at which a piece would cover none of the `occupied` cells.
    pub(crate) fn free_anchors(&self, occupied: u64) -> Vec<usize> {
        (0..self.covers.len()).filter(|&anchor| self.fits(anchor, occupied)).collect()
    }
}

fn cell_set(cells: impl Iterator<Item = Value>) -> u64 {
    cells.fold(0, |set, cell| set | 1 << cell)
}

/// One way for a board to be solved.
#[derive(Debug)]
pub(crate) struct GameGoal {
    pub(crate) pieces: Vec<Piece>,
    /// The cells that must be empty.
    pub(crate) empty: u64,
}

/// The options of Rush Hour.
#[derive(Clone, Debug)]
pub(crate) struct CarRules {
    pub(crate) size: usize,
    pub(crate) lengths: RangeInclusive<usize>,
    pub(crate) most_walls: usize,
}

impl CarRules {
    /// The kinds of the red car and of a wall. Each length then has a kind for rows and one for columns.
    pub(crate) const RED_CAR: usize = 0;
    pub(crate) const WALL: usize = 1;
    pub(crate) const RED_LENGTH: usize = 2;

    pub(crate) fn exit_row(&self) -> usize {
        (self.size - 1) / 2
    }

    /// The kind of any car but the red one.
    pub(crate) fn kind_of(&self, length: usize, is_vertical: bool) -> usize {
        2 + 2 * (length - self.lengths.start()) + usize::from(is_vertical)
    }

    pub(crate) fn is_vertical(kind: usize) -> bool {
        kind > Self::WALL && kind % 2 == 1
    }

    /// The row or column that a car moves in. The rows come first.
    pub(crate) fn line_of(&self, Piece { kind, anchor }: Piece) -> usize {
        if Self::is_vertical(kind) { self.size + anchor % self.size } else { anchor / self.size }
    }
}

#[derive(Debug)]
pub(crate) struct Game {
    /// The board with only the pieces that every position has.
    pub(in crate::definition) board: SlidingBlocks,
    /// The kinds of `board` come first.
    pub(crate) kinds: Vec<PieceKind>,
    pub(crate) goals: Vec<GameGoal>,
    /// The fewest cells that a position leaves empty.
    pub(crate) least_empty: usize,
    /// The options of Rush Hour, or `None` for a tray of sliding blocks.
    pub(crate) cars: Option<CarRules>,
}

impl Game {
    /// Makes the game in which any number of blocks of these `shapes` are added to a board's own.
    pub(in crate::definition) fn of_blocks(
        board: SlidingBlocks,
        shapes: &[Vec<Place>],
        least_empty: usize,
    ) -> Result<Self, String> {
        let board = board.with_kinds_for(shapes);
        let (floor, cells) = (&board.floor, board.floor.places.len());
        if cells > MAX_CELLS || board.kinds.len() > MAX_KINDS {
            return Err(format!(
                "with `shapes`, a board is limited to {MAX_CELLS} cells beside its walls, and to \
                 {MAX_KINDS} kinds of block"
            ));
        }
        let kinds = board.kinds.iter().map(|kind| {
            let drawn = kind.labels.len();
            let may_be_added = !kind.is_named && shapes.contains(&kind.shape);
            let count = drawn..=if may_be_added { MAX_CELLS } else { drawn };
            PieceKind::new(kind, count, floor, &[0, 1, 2, 3])
        });
        Ok(Self::new(kinds.collect(), board, least_empty, None))
    }

    /// Makes Rush Hour from a `board` that has only the red car.
    pub(in crate::definition) fn of_cars(board: SlidingBlocks, rules: CarRules) -> Self {
        let floor = &board.floor;
        let [vertical, horizontal] = [[0, 3], [1, 2]];
        let wall = Kind::new(&[Place::at(0, 0)], floor, |_| true);
        let mut kinds = vec![
            PieceKind::new(&board.kinds[CarRules::RED_CAR], 1..=1, floor, &horizontal),
            PieceKind::new(&wall, 0..=rules.most_walls, floor, &[]),
        ];
        for length in rules.lengths.clone() {
            let row = (0..length).map(|column| Place::at(0, column)).collect_vec();
            let column = (0..length).map(|row| Place::at(row, 0)).collect_vec();
            let in_row = Kind::new(&row, floor, |place| place.row as usize != rules.exit_row());
            let in_column = Kind::new(&column, floor, |_| true);
            kinds.push(PieceKind::new(&in_row, 0..=MAX_CELLS, floor, &horizontal));
            kinds.push(PieceKind::new(&in_column, 0..=MAX_CELLS, floor, &vertical));
        }
        Self::new(kinds, board, 0, Some(rules))
    }

    fn new(
        kinds: Vec<PieceKind>,
        board: SlidingBlocks,
        least_empty: usize,
        cars: Option<CarRules>,
    ) -> Self {
        let goals = board.goals.iter().map(|goal| GameGoal {
            pieces: Vec::from_iter(
                goal.blocks.iter().map(|&(kind, anchor)| Piece { kind, anchor: anchor.into() }),
            ),
            empty: cell_set(goal.empty.numbers()),
        });
        Self { goals: goals.collect(), board, kinds, least_empty, cars }
    }

    pub(crate) fn cells(&self) -> usize {
        self.board.floor.places.len()
    }

    /// Whether one move takes a piece any distance, or else only one step.
    pub(crate) fn goes_far(&self) -> bool {
        self.board.goes_far
    }

    /// The pieces of a state, in the order of their anchors.
    pub(crate) fn pieces(&self, cells: &[Value]) -> Vec<Piece> {
        let anchors = cells.iter().positions(|&value| value != 0);
        anchors.map(|anchor| Piece { kind: usize::from(cells[anchor]) - 1, anchor }).collect()
    }

    pub(crate) fn state(&self, pieces: impl IntoIterator<Item = Piece>) -> State {
        let mut state = State::of((0..self.cells()).map(|_| 0));
        for Piece { kind, anchor } in pieces {
            state.0[anchor] = kind as Value + 1;
        }
        state
    }

    #[inline]
    pub(crate) fn covered(&self, piece: Piece) -> u64 {
        self.kinds[piece.kind].covers[piece.anchor]
    }

    pub(crate) fn occupied(&self, pieces: &[Piece]) -> u64 {
        pieces.iter().fold(0, |all, &piece| all | self.covered(piece))
    }

    /// The anchors that a piece can reach in one move, when all pieces cover the `occupied` cells.
    /// A single board has the same rule, but the search of a game needs it on bit masks for its speed.
    #[inline]
    pub(crate) fn destinations(&self, piece: Piece, occupied: u64) -> u64 {
        let PieceKind { covers, steps, .. } = &self.kinds[piece.kind];
        let others = occupied ^ covers[piece.anchor];
        let mut reached = 1_u64 << piece.anchor;
        let mut frontier = reached;
        while frontier != 0 {
            let around = ones(frontier).fold(0, |all, anchor| all | steps[anchor]) & !reached;
            let is_free = |anchor: usize| u64::from(covers[anchor] & others == 0) << anchor;
            let next = ones(around).fold(0, |all, anchor| all | is_free(anchor));
            reached |= next;
            frontier = if self.goes_far() { next } else { 0 };
        }
        reached ^ 1 << piece.anchor
    }

    /// Says why some pieces are not a position of this game.
    pub(crate) fn check(&self, pieces: &[Piece]) -> Result<(), &'static str> {
        let mut occupied = 0;
        for &piece in pieces {
            if !self.kinds[piece.kind].fits(piece.anchor, occupied) {
                return Err("one of its pieces cannot lie where it is");
            }
            occupied |= self.covered(piece);
        }
        for (number, kind) in self.kinds.iter().enumerate() {
            let count = pieces.iter().filter(|piece| piece.kind == number).count();
            if count < *kind.count.start() {
                return Err("it lacks a piece that every board of this game has");
            } else if count > *kind.count.end() {
                return Err("it has more pieces of one kind than this game allows");
            }
        }
        if self.cells() - (occupied.count_ones() as usize) < self.least_empty {
            return Err("it has too few empty cells");
        }
        let Some(rules) = &self.cars else { return Ok(()) };
        let cars = pieces.iter().filter(|piece| piece.kind != CarRules::WALL);
        let mut filled = vec![0; 2 * rules.size];
        cars.clone().for_each(|&car| filled[rules.line_of(car)] += self.kinds[car.kind].area());
        if filled.contains(&rules.size) {
            Err("the cars of one row or column fill it from end to end")
        } else if cars.count() > CAR_LETTERS.len() {
            Err("it has more cars than there are letters for")
        } else {
            Ok(())
        }
    }

    /// The images of a position under each reflection and rotation that keeps the game's rules.
    pub(crate) fn images(&self, state: &State) -> Vec<State> {
        let image_under = |images: &Vec<Value>| {
            let moved = |cells: u64| cell_set(ones(cells).map(|cell| images[cell]));
            let all_covers = |kind: &PieceKind, map: &dyn Fn(u64) -> u64| {
                kind.covers.iter().map(|&cells| map(cells)).sorted().collect_vec()
            };
            let is_named = |kind: usize| self.board.kinds.get(kind).is_some_and(|own| own.is_named);
            let kind_image = |(number, kind): (usize, &PieceKind)| {
                self.kinds.iter().enumerate().position(|(other, image)| {
                    (other == number || !is_named(number) && !is_named(other))
                        && image.count == kind.count
                        && all_covers(image, &|cells| cells) == all_covers(kind, &moved)
                })
            };
            let kinds =
                self.kinds.iter().enumerate().map(kind_image).collect::<Option<Vec<_>>>()?;
            let image = |pieces: &[Piece]| {
                self.state(pieces.iter().map(|&piece| Piece {
                    kind: kinds[piece.kind],
                    anchor: moved(self.covered(piece)).trailing_zeros() as usize,
                }))
            };
            let keeps_goals = self.goals.iter().all(|goal| {
                let wanted = (image(&goal.pieces), moved(goal.empty));
                self.goals.iter().any(|own| (self.state(own.pieces.clone()), own.empty) == wanted)
            });
            keeps_goals.then(|| image(&self.pieces(&state.0)))
        };
        self.board.floor.symmetries().iter().filter_map(image_under).collect()
    }
}
