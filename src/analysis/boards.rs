//! The oracle for a goal of any one colour in given cells.
//!
//! Moves act on each colour alone, so a board's distance is the least of its colours', and the
//! table of one colour solves every board.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::census::{self, census, colour_sizes};
use super::diameter::Bounds;
use super::partitions::Partitions;
use super::slices::{NEVER, Slices, binomial, position, sets};
use super::{Case, CaseMap, Cases, Distances, Distribution, Oracle, Visit};
use crate::definition::{Definition, Move, State, Value};
use crate::index::multinomial;
use crate::search::{Event, Journal, Search};
use crate::support::cpu::ones;
use crate::support::error::{Error, Result};
use crate::support::phrases::grouped;
use crate::support::random::Random;
use crate::support::sync::try_get;
use crate::table::Table;

/// A colour with more ways than this to fill the goal is looked up in a slice, not solved for each.
const FEW_SUBSETS: u64 = 2_000;
/// The most boards that `verify --all` takes on.
const MAX_LISTED: u64 = 1 << 32;
/// How many random boards, and random opening sets, are tried for each board of a sample.
const TRIES: usize = 300;

pub(super) struct Boards {
    definition: Arc<Definition>,
    goal_cells: Vec<usize>,
    search: Search,
    /// The table of a colour with just enough cells.
    table: OnceLock<Table<'static, Definition>>,
    slices: Slices,
    /// The number of cells of each colour.
    sizes: Vec<usize>,
    journal: OnceLock<Option<Arc<Journal>>>,
}

impl Boards {
    pub(super) fn new(
        definition: &Arc<Definition>,
        cells: &[usize],
        search: &Search,
        table: Option<Table<'static, Definition>>,
    ) -> Self {
        Self {
            definition: definition.clone(),
            goal_cells: cells.to_vec(),
            search: search.clone(),
            table: table.map(OnceLock::from).unwrap_or_default(),
            slices: Slices::new(definition, cells, search),
            sizes: colour_sizes(definition),
            journal: OnceLock::new(),
        }
    }

    fn table(&self) -> Result<&Table<'static, Definition>> {
        try_get(&self.table, || {
            self.search
                .auxiliary()
                .silent()
                .whole_table(super::tabled(&self.definition, &self.search)?)
        })
    }

    /// Sets of one colour's cells, as many as the goal has, among which are all the nearest.
    fn candidates(&self, board: &State) -> Result<Vec<u64>> {
        let needed = self.goal_cells.len();
        let mut candidates = Vec::new();
        for colour in 0..self.sizes.len() as Value {
            let bits = ones(self.slices.set_of(board, colour)).collect_vec();
            let subsets = || {
                sets(bits.len(), needed, 0)
                    .map(|picks| ones(picks).map(|pick| 1 << bits[pick]).sum::<u64>())
            };
            if binomial(bits.len(), needed) <= FEW_SUBSETS {
                candidates.extend(subsets());
            } else {
                let slice = self.slices.slice(needed)?;
                candidates.extend(
                    subsets()
                        .min_set_by_key(|&set| slice[position(set)])
                        .into_iter()
                        .filter(|&set| slice[position(set)] != NEVER),
                );
            }
        }
        Ok(candidates)
    }

    /// The colours in the order of their sizes, once for each way to swap those of one size.
    fn colourings(&self) -> impl Iterator<Item = Vec<Value>> + Clone {
        let colours = (0..self.sizes.len() as Value)
            .sorted_by_key(|&colour| self.sizes[usize::from(colour)])
            .collect_vec();
        let alike = colours
            .chunk_by(|&a, &b| self.sizes[usize::from(a)] == self.sizes[usize::from(b)])
            .map(<[_]>::to_vec)
            .collect_vec();
        let orders =
            alike.into_iter().map(|alike| alike.clone().into_iter().permutations(alike.len()));
        orders.multi_cartesian_product().map(|parts| parts.concat())
    }

    fn case(&self, colours: &[Value], cover: &[u64]) -> Case {
        self.slices.board(colours.iter().copied().zip(cover.iter().copied())).into()
    }

    /// A board's distance from the slices, which is quick once they are built.
    fn listed_distance(&self, board: &State) -> Result<Option<u32>> {
        let mut distances = (0..self.sizes.len() as Value)
            .map(|colour| self.slices.distance(self.slices.set_of(board, colour)));
        let least = distances.fold_ok(NEVER, u8::min)?;
        Ok((least != NEVER).then_some(least.into()))
    }

    fn max_distance(&self) -> Result<u32> {
        for distance in (1..=self.slices.max_distance(&self.sizes)?).rev() {
            if Partitions::new(&self.slices, &self.sizes, distance)?
                .each(true, |_, _| ControlFlow::Break(()))
                .is_some()
            {
                return Ok(distance.into());
            }
        }
        Ok(0)
    }

    /// Up to `count` different boards at `distance`.
    fn sample_at(&self, distance: u32, count: usize, random: &mut Random) -> Result<Vec<Case>> {
        let mut found: Vec<Case> = Vec::new();
        // Most distances have enough boards that scrambling one colour into place soon finds one.
        let (colour, size) = self
            .sizes
            .iter()
            .copied()
            .enumerate()
            .max_by_key(|&(_, size)| size)
            .unwrap_or_default();
        let all = sets(self.slices.bits(), size, 0).zip(self.slices.slice(size)?);
        let near = all
            .filter(|&(_, &other)| u32::from(other) == distance)
            .map(|(set, _)| set)
            .collect_vec();
        let mut rest = self.definition.rules.goals[0]
            .0
            .iter()
            .copied()
            .filter(|&piece| usize::from(piece) != colour)
            .collect_vec();
        for _ in 0..TRIES * count {
            let Some(&set) = random.pick(&near).filter(|_| found.len() < count) else { break };
            random.shuffle(&mut rest);
            let mut others = rest.iter().copied();
            let marked = self.slices.board([(1, set)]);
            let board =
                State::of(marked.0.iter().filter_map(|&mark| {
                    if mark == 1 { Some(colour as Value) } else { others.next() }
                }));
            found.extend(
                (self.listed_distance(&board)? == Some(distance))
                    .then(|| self.recoloured(&board, random).into()),
            );
        }
        found = found.into_iter().unique().collect();
        if found.len() < count {
            let (partitions, colours) = (
                Partitions::new(&self.slices, &self.sizes, distance as u8)?,
                self.colourings().next().unwrap_or_default(),
            );
            let covers = (0..TRIES * count).filter_map(|_| {
                let board = self.case(&colours, &partitions.random(random)?).start;
                Some(self.recoloured(&board, random).into())
            });
            found = found.into_iter().chain(covers).unique().take(count).collect();
        }
        if found.len() < count {
            let mut listed = Vec::new();
            self.each_hardest(distance, count, &mut |case| {
                listed.push(case);
                Ok(if listed.len() < count {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                })
            })?;
            found = found.into_iter().chain(listed).unique().take(count).collect();
        }
        Ok(found)
    }

    /// The board with colours of equal size swapped at random.
    fn recoloured(&self, board: &State, random: &mut Random) -> State {
        let by_size = |colours: Vec<Value>| {
            colours.into_iter().sorted_by_key(|&colour| self.sizes[usize::from(colour)])
        };
        let colours = (0..self.sizes.len() as Value).collect_vec();
        let mut shuffled = colours.clone();
        random.shuffle(&mut shuffled);
        let renamed =
            by_size(colours).zip(by_size(shuffled)).sorted().map(|(_, new)| new).collect_vec();
        State::of(board.0.iter().map(|&colour| renamed[usize::from(colour)]))
    }
}

impl Oracle for Boards {
    fn definition(&self) -> &Definition {
        &self.definition
    }

    fn distance(&self, case: &Case) -> Result<Option<u32>> {
        Ok(self.solve(case)?.map(|moves| moves.len() as u32))
    }

    fn solve(&self, case: &Case) -> Result<Option<Vec<Move>>> {
        let table = self.table()?;
        let solutions = self
            .candidates(&case.start)?
            .into_iter()
            .map(|set| table.solve(&self.slices.board([(1, set)])));
        solutions
            .flatten_ok()
            .process_results(|solutions| solutions.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))))
    }

    fn distribution(&self) -> Result<Distribution> {
        self.search.tell(Event::Note(&census::outline(&self.definition)));
        let (counts, journal) = census(&self.definition, &self.slices, &self.search)?;
        self.journal.get_or_init(|| journal);
        // Two boards are at least as far apart as any one of their colours.
        let diameter = Bounds { low: self.slices.max_distance(&self.sizes)?.into(), high: None };
        Ok(Distribution::cut(counts, diameter, &self.search))
    }

    /// First boards that differ in more than their colours' names, and then all the others.
    fn each_hardest(&self, distance: u32, _: usize, visit: Visit<'_>) -> Result<()> {
        let partitions = Partitions::new(&self.slices, &self.sizes, distance as u8)?;
        for firsts_only in [true, false] {
            let stop = partitions.each(firsts_only, |cover, first| {
                let (skipped, taken) =
                    if firsts_only { (0, 1) } else { (usize::from(first), usize::MAX) };
                self.colourings().skip(skipped).take(taken).try_for_each(|colours| {
                    match visit(self.case(&colours, cover)) {
                        Ok(flow) => flow.map_break(Ok),
                        Err(error) => ControlFlow::Break(Err(error)),
                    }
                })
            });
            if let Some(result) = stop {
                return result;
            }
        }
        Ok(())
    }

    fn symmetries(&self) -> Result<Vec<CaseMap<'_>>> {
        let mut maps: Vec<CaseMap<'_>> = Vec::new();
        for perm in &self.slices.symmetries[1..] {
            maps.push(Box::new(|case| {
                Some(State::of(perm.iter().map(|&cell| case.start.0[usize::from(cell)])).into())
            }));
        }
        for [a, b] in (0..self.sizes.len() as Value)
            .array_combinations()
            .filter(|&[a, b]| self.sizes[usize::from(a)] == self.sizes[usize::from(b)])
        {
            let swapped = move |&colour: &Value| {
                if colour == a || colour == b { a + b - colour } else { colour }
            };
            maps.push(Box::new(move |case| {
                Some(State::of(case.start.0.iter().map(swapped)).into())
            }));
        }
        Ok(maps)
    }

    fn sample(
        &self,
        distances: Distances,
        count: usize,
        seed: u64,
    ) -> Result<Vec<(u32, Vec<Case>)>> {
        let (greatest, mut random) = (self.max_distance()?, Random::new(seed));
        let level = |distance| {
            Ok((distance, self.sample_at(distance, distances.share(count, greatest), &mut random)?))
        };
        distances.up_to(greatest)?.map(level).collect()
    }

    fn all(&self) -> Result<(Cases<'_>, u64)> {
        let boards = multinomial(self.sizes.iter().copied());
        let count =
            u64::try_from(&boards).ok().filter(|&count| count <= MAX_LISTED).ok_or_else(|| {
                Error::Input(format!(
                    "{} has {} boards, too many for --all; try --sample N",
                    self.definition.name,
                    grouped(&boards)
                ))
            })?;
        let first = State::of(self.definition.rules.goals[0].0.iter().copied().sorted());
        let cases = std::iter::successors(Some(first), next_arrangement)
            .map(|board| self.listed_distance(&board).map(|distance| (board.into(), distance)));
        Ok((Box::new(cases), count))
    }

    fn discard_work(&self) {
        self.journal.get().into_iter().flatten().for_each(|journal| journal.discard());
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
