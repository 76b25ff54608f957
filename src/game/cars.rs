//! The sets and the moves of Rush Hour.
//!
//! A set has certain walls, and a [kind](super::lines) for each line. A key has four bits for each line,
//! which hold the number of its placement within its kind. A job is all sets that have the same walls,
//! the same kinds of row, and the same kind of first column. Checkpoints rely on the jobs' numbers.

use std::sync::Arc;

use itertools::Itertools;
use num_integer::binomial;

use super::levels::Levels;
use super::lines::{LineKind, Lines};
use super::rules::{Division, Jobs, SetRules, Size, VisitSet};
use crate::definition::{CarRules, Game, Piece, State};
use crate::support::cpu::ones;
use crate::support::error::Result;
use crate::support::random::Random;

/// The number of random boards that estimate the number of positions.
const SAMPLES: usize = 1 << 13;
/// The time that one thread takes for each position, and for each job, as measured on the 6x6 board.
const SECONDS_OF_A_POSITION: f64 = 100e-9;
const SECONDS_OF_A_JOB: f64 = 200e-9;
/// The largest set has about this power of the number of positions that have no walls.
const LARGEST_SET_EXPONENT: f64 = 0.6;
const EVERY_BYTE: u64 = u64::MAX / 0xFF;

/// Cells as the lines of one direction see them. Each line has a byte.
type LineCells = u64;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct CarSet {
    /// The number of the first placement of each line's kind. The rows come first.
    firsts: [u8; 16],
    walls_in_rows: LineCells,
    walls_in_columns: LineCells,
}

/// A board whose lines have their cars up to some line.
#[derive(Clone, Copy)]
struct Partial {
    key: u64,
    /// The cells that walls and the cars of the rows block.
    blocked_in_columns: LineCells,
}

pub(super) struct Cars {
    game: Arc<Game>,
    rules: CarRules,
    lines: Lines,
}

#[inline(always)]
fn of_line(cells: LineCells, line: usize) -> u8 {
    (cells >> (8 * line)) as u8
}

impl Cars {
    pub(super) fn new(game: Arc<Game>) -> Self {
        let rules = game.cars.clone().expect("the game has cars");
        let lengths = rules.lengths.clone();
        let lines = Lines::new(rules.size, lengths, &[CarRules::RED_LENGTH], game.goes_far());
        Self { game, rules, lines }
    }

    /// The kind of the red car's row, and the kinds that any other line can have.
    fn kinds(&self) -> (&LineKind, &[LineKind]) {
        self.lines.kinds.split_last().expect("the red car has a kind")
    }

    fn kinds_of_line(&self, line: usize) -> &[LineKind] {
        let (red, others) = self.kinds();
        if line == self.rules.exit_row() { std::slice::from_ref(red) } else { others }
    }

    #[inline(always)]
    fn placement(set: &CarSet, key: u64, line: usize) -> u8 {
        set.firsts[line % 16] + (key >> (4 * line) & 0xF) as u8
    }

    fn add_wall(&self, set: &mut CarSet, cell: usize) {
        let (row, column) = (cell / self.rules.size, cell % self.rules.size);
        set.walls_in_rows |= 1 << (8 * row + column);
        set.walls_in_columns |= 1 << (8 * column + row);
    }

    /// The number of ways to place up to the most walls.
    fn wall_choices(&self) -> u64 {
        (0..=self.rules.most_walls as u64)
            .map(|walls| binomial(self.game.cells() as u64, walls))
            .sum()
    }

    /// A set without cars that has the walls of this number. Fewer walls have lower numbers.
    fn with_walls(&self, mut number: u64) -> CarSet {
        let cells = self.game.cells() as u64;
        let mut walls = 0;
        while let Some(rest) = number.checked_sub(binomial(cells, walls)) {
            (number, walls) = (rest, walls + 1);
        }
        let mut set = CarSet::default();
        for cell in (0..cells).rev() {
            if let Some(rest) = number.checked_sub(binomial(cell, walls)).filter(|_| walls > 0) {
                self.add_wall(&mut set, cell as usize);
                (number, walls) = (rest, walls - 1);
            }
        }
        set
    }

    fn with_row(&self, board: Partial, row: usize, kind: &LineKind, own: usize) -> Partial {
        let crossing = self.lines.crossing[usize::from(kind.first) + own];
        Partial {
            key: board.key | (own as u64) << (4 * row),
            blocked_in_columns: board.blocked_in_columns | crossing << row,
        }
    }

    /// The number of ways to fill a column of a board with cars of these kinds.
    fn ways(board: Partial, column: usize, kinds: &[LineKind]) -> u64 {
        let blocked = usize::from(of_line(board.blocked_in_columns, column));
        kinds.iter().map(|kind| u64::from(kind.fitting[blocked].count_ones())).sum()
    }

    /// Gives the next column each of these `kinds` in turn, and visits the sets that this leads to.
    /// `boards[0]` has the seeds as far as that column, and the later lists are for the later columns.
    fn add_columns(
        &self,
        set: &mut CarSet,
        kinds: &[LineKind],
        boards: &mut [Vec<Partial>],
        visit: &mut dyn FnMut(&CarSet, &[Partial]) -> Result<()>,
    ) -> Result<()> {
        let size = self.rules.size;
        let (before, later) = boards.split_first_mut().expect("there is a list for each column");
        if later.is_empty() {
            return visit(set, before);
        }
        let column = size - later.len();
        for kind in kinds {
            set.firsts[size + column] = kind.first;
            later[0].clear();
            for &board in before.iter() {
                for own in ones(kind.packed[usize::from(of_line(board.blocked_in_columns, column))])
                {
                    let key = board.key | (own as u64) << (4 * (size + column));
                    later[0].push(Partial { key, ..board });
                }
            }
            if !later[0].is_empty() {
                self.add_columns(set, self.kinds().1, later, visit)?;
            }
        }
        Ok(())
    }

    /// Estimates the number of positions that have one of the first few choices of walls. Each sample has
    /// random walls and rows, and counts all ways to add columns to them.
    fn estimate_positions(&self, wall_choices: u64) -> f64 {
        let mut random = Random::new(0);
        let size = self.rules.size;
        let mut sample = || {
            let set = self.with_walls(random.below(wall_choices as usize) as u64);
            let mut board = Partial { key: 0, blocked_in_columns: set.walls_in_columns };
            let mut ways = wall_choices as f64;
            for row in 0..size {
                let walls = usize::from(of_line(set.walls_in_rows, row));
                let choices = self.kinds_of_line(row).iter();
                let choices =
                    choices.flat_map(|kind| ones(kind.fitting[walls]).map(move |own| (kind, own)));
                let count = choices.clone().count();
                let (kind, own) = choices.clone().nth(random.below(count))?;
                board = self.with_row(board, row, kind, own);
                ways *= count as f64;
            }
            let columns = (0..size).map(|column| Self::ways(board, column, self.kinds().1) as f64);
            Some(ways * columns.product::<f64>())
        };
        (0..SAMPLES).filter_map(|_| sample()).sum::<f64>() / SAMPLES as f64
    }
}

impl Jobs for Cars {
    fn estimate(&self) -> Size {
        let jobs_each = (self.kinds().1.len() as f64).powi(self.rules.size as i32);
        Size {
            positions: self.estimate_positions(self.wall_choices()),
            seconds_of_a_position: SECONDS_OF_A_POSITION,
            seconds_of_jobs: self.wall_choices() as f64 * jobs_each * SECONDS_OF_A_JOB,
        }
    }

    fn divide(&self) -> Result<Division> {
        let without_walls = self.estimate_positions(1);
        let largest = without_walls.powf(LARGEST_SET_EXPONENT) as u64;
        Ok(Division {
            jobs: self.wall_choices() * (self.kinds().1.len() as u64).pow(self.rules.size as u32),
            positions: None,
            largest_search: Levels::<u64>::bytes_for(largest),
        })
    }
}

impl SetRules for Cars {
    type Key = u64;
    type Set = CarSet;

    /// Each of 16 lines has at most eight moves.
    const MOST_MOVES: usize = 128;

    fn each_set(&self, mut job: u64, visit: VisitSet<'_, Self>) -> Result<u128> {
        let size = self.rules.size;
        let mut next_kind = |line: usize| {
            let kinds = self.kinds_of_line(line);
            let kind = &kinds[(job % kinds.len() as u64) as usize];
            job /= kinds.len() as u64;
            kind
        };
        let line_kinds = (0..=size).map(&mut next_kind).collect_vec();
        let (row_kinds, first_column) = line_kinds.split_at(size);
        let first_column = std::slice::from_ref(first_column[0]);
        let mut set = self.with_walls(job);

        let mut rows = vec![Partial { key: 0, blocked_in_columns: set.walls_in_columns }];
        for (row, kind) in row_kinds.iter().enumerate() {
            set.firsts[row] = kind.first;
            let fitting = kind.fitting[usize::from(of_line(set.walls_in_rows, row))];
            let choices = rows.iter().cartesian_product(ones(fitting));
            rows = choices.map(|(&board, own)| self.with_row(board, row, kind, own)).collect();
        }
        let positions = rows.iter().map(|&board| {
            let later = (1..size).map(|column| Self::ways(board, column, self.kinds().1));
            u128::from(Self::ways(board, 0, first_column) * later.product::<u64>())
        });
        let positions = positions.sum();

        rows.retain(|board| self.is_solved(&set, board.key));
        let mut boards = vec![Vec::new(); size + 1];
        boards[0] = rows;
        let mut seeds = Vec::new();
        self.add_columns(&mut set, first_column, &mut boards, &mut |set, boards| {
            seeds.clear();
            seeds.extend(boards.iter().map(|board| board.key));
            visit(set, &seeds)
        })?;
        Ok(positions)
    }

    fn pack(&self, state: &State) -> (CarSet, u64) {
        let size = self.rules.size;
        let mut set = CarSet::default();
        let mut lengths = vec![Vec::new(); 2 * size];
        let mut starts = lengths.clone();
        for piece @ Piece { kind, anchor } in self.game.pieces(&state.0) {
            if kind == CarRules::WALL {
                self.add_wall(&mut set, anchor);
                continue;
            }
            let line = self.rules.line_of(piece);
            lengths[line].push(self.game.kinds[kind].area());
            starts[line].push(if line < size { anchor % size } else { anchor / size });
        }
        let mut key = 0;
        for line in 0..2 * size {
            let kind = self.kinds_of_line(line).iter().find(|kind| kind.lengths == lengths[line]);
            set.firsts[line] = kind.expect("a position's lines have kinds").first;
            let mut placements = self.lines.starts[set.firsts[line].into()..].iter();
            let own = placements.position(|own| *own == starts[line]);
            key |= (own.expect("a kind has all its placements") as u64) << (4 * line);
        }
        (set, key)
    }

    fn unpack(&self, set: &CarSet, key: u64) -> State {
        let size = self.rules.size;
        let walls = ones(set.walls_in_rows).map(|bit| bit / 8 * size + bit % 8);
        let mut pieces = walls.map(|anchor| Piece { kind: CarRules::WALL, anchor }).collect_vec();
        for line in 0..2 * size {
            let kind = self.lines.kinds.iter().find(|kind| kind.first == set.firsts[line]);
            let starts = &self.lines.starts[usize::from(Self::placement(set, key, line))];
            for (&at, &length) in starts.iter().zip(&kind.expect("a line has a kind").lengths) {
                let is_red = line == self.rules.exit_row();
                pieces.push(Piece {
                    kind: if is_red {
                        CarRules::RED_CAR
                    } else {
                        self.rules.kind_of(length, line >= size)
                    },
                    anchor: if line < size { line * size + at } else { at * size + line - size },
                });
            }
        }
        self.game.state(pieces)
    }

    /// The placements of the red car are numbered by its first cell.
    #[inline(always)]
    fn is_solved(&self, _: &CarSet, key: u64) -> bool {
        (key >> (4 * self.rules.exit_row()) & 0xF) as usize + CarRules::RED_LENGTH
            == self.rules.size
    }

    /// The moves of all lines are first copied to one list, which takes no branch. Each is a byte, with
    /// the line in its high half and the change of placement in its low half.
    #[inline(always)]
    fn each_move(&self, set: &CarSet, key: u64, mut visit: impl FnMut(u64)) {
        let size = self.rules.size.min(8);
        let crossing = |line| self.lines.crossing[usize::from(Self::placement(set, key, line))];
        let (mut in_rows, mut in_columns) = (set.walls_in_rows, set.walls_in_columns);
        for line in 0..size {
            in_columns |= crossing(line) << line;
            in_rows |= crossing(size + line) << line;
        }
        let mut list = [0; Self::MOST_MOVES + 8];
        let mut count = 0;
        let mut add = |line: usize, blocked: u8| {
            let moves = self.lines.moves(Self::placement(set, key, line), blocked);
            let named = moves | (EVERY_BYTE * line as u64) << 4;
            list[count % Self::MOST_MOVES..][..8].copy_from_slice(&named.to_le_bytes());
            count += ((moves << 1 | 1).ilog2() as usize).div_ceil(8);
        };
        for line in 0..size {
            add(line, of_line(in_rows, line));
            add(size + line, of_line(in_columns, line));
        }
        for &played in &list[..count] {
            visit(key ^ u64::from(played & 0xF) << (played >> 4 << 2));
        }
    }
}
