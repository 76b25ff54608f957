//! The sets and the moves of a tray of sliding blocks.
//!
//! A set has a certain number of blocks of each kind, and each set is a job. A key has four bits for
//! each cell, which hold the cell's value in a state.

use std::sync::{Arc, OnceLock};

use super::layout_counts::{BlockCounts, count_layouts, estimate_layouts};
use super::levels::Levels;
use super::rules::{Division, Jobs, Key, SetRules, Size, VisitSet};
use crate::definition::{Game, Piece, State};
use crate::support::cpu::ones;
use crate::support::error::Result;

pub(super) const CELLS_OF_A_WORD: usize = 16;
/// The time that one thread takes for each position, and for each move of it, as measured on Klotski.
const SECONDS_OF_A_POSITION: f64 = 200e-9;
const SECONDS_OF_A_MOVE: f64 = 70e-9;
const EVERY_CELL: u64 = u64::MAX / 0xF;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct TrayKey<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Default for TrayKey<WORDS> {
    fn default() -> Self {
        Self([0; WORDS])
    }
}

impl<const WORDS: usize> Key for TrayKey<WORDS> {
    #[inline]
    fn hash(self) -> u64 {
        self.0.iter().fold(0, |hash: u64, word| (hash.rotate_left(29) ^ word).hash())
    }
}

impl<const WORDS: usize> TrayKey<WORDS> {
    /// Adds a piece, or takes it away if it is there.
    #[inline(always)]
    fn toggled(self, Piece { kind, anchor }: Piece) -> Self {
        let value = (kind as u64 + 1) << (4 * (anchor % CELLS_OF_A_WORD));
        let is_its = |word: usize| u64::from(word == anchor / CELLS_OF_A_WORD);
        Self(std::array::from_fn(|word| self.0[word] ^ (value * is_its(word))))
    }

    #[inline(always)]
    fn value(self, cell: usize) -> usize {
        (self.0[cell / CELLS_OF_A_WORD] >> (4 * (cell % CELLS_OF_A_WORD)) & 0xF) as usize
    }

    #[inline(always)]
    fn each_piece(self, mut visit: impl FnMut(Piece)) {
        for (index, word) in self.0.into_iter().enumerate() {
            for bit in ones((word | word >> 1 | word >> 2 | word >> 3) & EVERY_CELL) {
                let anchor = index * CELLS_OF_A_WORD + bit / 4;
                visit(Piece { kind: (word >> bit & 0xF) as usize - 1, anchor });
            }
        }
    }
}

pub(super) struct Tray<const WORDS: usize> {
    game: Arc<Game>,
    /// Each set with its number of layouts, once the game is divided into jobs.
    sets: OnceLock<Vec<(BlockCounts, u128)>>,
}

/// What is still to be put on a tray.
struct Stock {
    blocks: BlockCounts,
    empty_cells: usize,
}

impl<const WORDS: usize> Tray<WORDS> {
    pub(super) fn new(game: Arc<Game>) -> Self {
        Self { game, sets: OnceLock::new() }
    }

    #[inline(always)]
    fn occupied(&self, key: TrayKey<WORDS>) -> u64 {
        let mut occupied = 0;
        key.each_piece(|piece| occupied |= self.game.covered(piece));
        occupied
    }

    /// Lists every way to use up the `stock` on the cells that are not `decided`.
    fn fill(
        &self,
        key: TrayKey<WORDS>,
        decided: u64,
        stock: &mut Stock,
        all: &mut Vec<TrayKey<WORDS>>,
    ) {
        let anchor = decided.trailing_ones() as usize;
        if anchor == self.game.cells() {
            return all.push(key);
        }
        if stock.empty_cells > 0 {
            stock.empty_cells -= 1;
            self.fill(key, decided | 1 << anchor, stock, all);
            stock.empty_cells += 1;
        }
        for (kind, own) in self.game.kinds.iter().enumerate() {
            if stock.blocks[kind] > 0 && own.fits(anchor, decided) {
                stock.blocks[kind] -= 1;
                self.fill(
                    key.toggled(Piece { kind, anchor }),
                    decided | own.covers[anchor],
                    stock,
                    all,
                );
                stock.blocks[kind] += 1;
            }
        }
    }
}

impl<const WORDS: usize> Jobs for Tray<WORDS> {
    fn estimate(&self) -> Size {
        let (positions, moves) = estimate_layouts(&self.game);
        let seconds_of_a_position = SECONDS_OF_A_POSITION + moves * SECONDS_OF_A_MOVE;
        Size { positions, seconds_of_a_position, seconds_of_jobs: 0.0 }
    }

    fn divide(&self) -> Result<Division> {
        let counted = count_layouts(&self.game)?;
        let layouts = self.sets.get_or_init(|| counted).iter().map(|&(_, layouts)| layouts);
        let largest = u64::try_from(layouts.clone().max().unwrap_or(0)).unwrap_or(u64::MAX);
        Ok(Division {
            jobs: layouts.len() as u64,
            positions: Some(layouts.sum()),
            largest_search: Levels::<TrayKey<WORDS>>::bytes_for(largest),
        })
    }
}

impl<const WORDS: usize> SetRules for Tray<WORDS> {
    type Key = TrayKey<WORDS>;
    /// A key tells which blocks it has.
    type Set = ();

    /// Each of 32 blocks may go to each of 32 empty cells.
    const MOST_MOVES: usize = 1024;

    fn each_set(&self, job: u64, visit: VisitSet<'_, Self>) -> Result<u128> {
        let game = &*self.game;
        let (blocks, layouts) = self.sets.get().expect("the game is divided")[job as usize];
        let area: usize =
            game.kinds.iter().zip(blocks).map(|(kind, n)| kind.area() * usize::from(n)).sum();
        let mut seeds = Vec::new();
        for goal in &game.goals {
            let Some(empty_cells) =
                (game.cells() - area).checked_sub(goal.empty.count_ones() as usize)
            else {
                continue;
            };
            let mut stock = Stock { blocks, empty_cells };
            goal.pieces.iter().for_each(|piece| stock.blocks[piece.kind] -= 1);
            let key = goal.pieces.iter().copied().fold(TrayKey::default(), TrayKey::toggled);
            self.fill(key, game.occupied(&goal.pieces) | goal.empty, &mut stock, &mut seeds);
        }
        visit(&(), &seeds)?;
        Ok(layouts)
    }

    fn pack(&self, state: &State) -> ((), Self::Key) {
        ((), self.game.pieces(&state.0).into_iter().fold(TrayKey::default(), TrayKey::toggled))
    }

    fn unpack(&self, (): &(), key: Self::Key) -> State {
        let mut pieces = Vec::new();
        key.each_piece(|piece| pieces.push(piece));
        self.game.state(pieces)
    }

    #[inline]
    fn is_solved(&self, (): &(), key: Self::Key) -> bool {
        self.game.goals.iter().any(|goal| {
            goal.pieces.iter().all(|piece| key.value(piece.anchor) == piece.kind + 1)
                && (goal.empty == 0 || self.occupied(key) & goal.empty == 0)
        })
    }

    #[inline]
    fn each_move(&self, (): &(), key: Self::Key, mut visit: impl FnMut(Self::Key)) {
        let occupied = self.occupied(key);
        key.each_piece(|piece| {
            for anchor in ones(self.game.destinations(piece, occupied)) {
                visit(key.toggled(piece).toggled(Piece { anchor, ..piece }));
            }
        });
    }
}
