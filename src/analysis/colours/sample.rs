//! Boards for testing a solver: seeded samples, or every board.

use std::ops::ControlFlow;

use indexmap::IndexSet;
use itertools::Itertools;

use super::listing::{Boards, recoloured};
use crate::analysis::listing::{
    Cases, Known, Listing, SampledLevel, Source, Within, reserve_cases,
};
use crate::definition::{State, Value};
use crate::oracle::Case;
use crate::support::count::{multinomial, saturated};
use crate::support::error::{Error, Result};
use crate::support::random::Random;

/// The most boards that can be listed one by one.
const MAX_LISTED: u64 = 1 << 32;
/// The number of random boards, and then of random covers, to try for each board of a sample.
const TRIES: usize = 300;

impl Source for Boards {
    fn sample(&self, distances: Within, count: usize, seed: u64) -> Result<Vec<SampledLevel>> {
        let different = saturated(&multinomial(self.sizes.iter().copied())).min(count as u64);
        let _memory = reserve_cases(different, &self.oracle, &self.context.budget)?;
        let greatest = self.max_distance();
        // The boards at each distance have not been counted, but most distances have very many.
        let share = distances.share(count, (0..=greatest).map(|distance| (distance, u64::MAX)));
        let mut random = Random::new(seed);
        let mut levels = Vec::new();
        for distance in distances.up_to(greatest)? {
            let boards = self.sample_at(distance, share, &mut random)?;
            levels.extend(SampledLevel::of(distance, boards.into_iter().map(Case::new).collect()));
        }
        Ok(levels)
    }

    fn all(&self) -> Result<Cases<'_>> {
        let boards = multinomial(self.sizes.iter().copied());
        let Some(count) = u64::try_from(&boards).ok().filter(|&count| count <= MAX_LISTED) else {
            return Err(Error::TooManyInstances {
                puzzle: self.oracle.definition.name().to_owned(),
                count: boards.to_string(),
            });
        };
        let first = State::of(self.pieces().iter().copied().sorted());
        let stream = std::iter::successors(Some(first), next_arrangement).map(|board| {
            Ok(Known { distance: self.listed_distance(&board), case: Case::new(board) })
        });
        Ok(Cases { stream: Box::new(stream), count })
    }
}

impl Boards {
    fn pieces(&self) -> &[Value] {
        self.oracle.definition.rules.goals[0].values()
    }

    /// The greatest distance of a board, which may be less than that of a colour.
    fn max_distance(&self) -> u32 {
        let mut distances = (1..=u32::from(self.slices.max_distance)).rev();
        distances.find(|&distance| self.covers(distance).firsts().next().is_some()).unwrap_or(0)
    }

    /// Finds up to `count` different boards at `distance`, by three methods in turn. Each method is
    /// slower than the one before, and finds rarer boards.
    fn sample_at(
        &self,
        distance: u32,
        count: usize,
        random: &mut Random,
    ) -> Result<IndexSet<State>> {
        let mut found: IndexSet<State> =
            self.scrambled(distance, count, random).into_iter().collect();
        if found.len() < count {
            let covers = self.covers(distance);
            let colours = self.first_colouring();
            for _ in 0..TRIES * count {
                if let Some(cover) = covers.random(random) {
                    found.insert(self.recoloured_at_random(&self.board(&colours, &cover), random));
                }
                if found.len() == count {
                    break;
                }
            }
        }
        if found.len() < count {
            self.each_hardest(distance, count, &mut |case| {
                found.insert(case.start);
                Ok(if found.len() < count {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                })
            })?;
        }
        Ok(found)
    }

    /// Finds up to `count` boards at `distance` by placing the largest colour at that distance and
    /// the other colours at random.
    fn scrambled(&self, distance: u32, count: usize, random: &mut Random) -> Vec<State> {
        let colour = self
            .colours()
            .max_by_key(|&colour| self.size_of(colour))
            .expect("a board has a colour");
        let entries = self.slices.entries(self.size_of(colour));
        let sets = entries
            .filter(|&(_, other)| u32::from(other) == distance)
            .map(|(set, _)| set)
            .collect_vec();
        let mut rest = self.pieces().iter().copied().filter(|&piece| piece != colour).collect_vec();
        let mut found = Vec::new();
        for _ in 0..TRIES * count {
            let Some(&set) = random.pick(&sets) else { break };
            if found.len() == count {
                break;
            }
            random.shuffle(&mut rest);
            let mut others = rest.iter().copied();
            let mut board = self.slices.order.board([(1, set)]);
            for cell in &mut board.0 {
                *cell = if *cell == 1 {
                    colour
                } else {
                    others.next().expect("the pieces fill the board")
                };
            }
            if self.listed_distance(&board) == Some(distance) {
                found.push(self.recoloured_at_random(&board, random));
            }
        }
        found
    }

    /// The board with colours of equal size swapped at random.
    fn recoloured_at_random(&self, board: &State, random: &mut Random) -> State {
        let mut shuffled = self.colours().collect_vec();
        random.shuffle(&mut shuffled);
        shuffled.sort_by_key(|&colour| self.size_of(colour));
        let mut renamed = vec![0; shuffled.len()];
        for (old, new) in self.first_colouring().into_iter().zip(shuffled) {
            renamed[usize::from(old)] = new;
        }
        recoloured(board, &renamed)
    }
}

/// The next arrangement of the same pieces, in the order of states.
fn next_arrangement(board: &State) -> Option<State> {
    let mut next = board.clone();
    let cells = &mut next.0[..];
    let pivot = cells.windows(2).rposition(|pair| pair[0] < pair[1])?;
    cells.swap(pivot, cells.iter().rposition(|&cell| cell > cells[pivot])?);
    cells[pivot + 1..].reverse();
    Some(next)
}
