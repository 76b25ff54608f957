//! Seeded random puzzles, with a naive search that shares no code with the engines.

use std::collections::{BTreeMap, VecDeque};
use std::fmt::Write as _;
use std::ops::RangeInclusive;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::definition::{Definition, State};
use crate::puzzle::Puzzle;
use crate::support::random::Random;

/// The number of random choices drawn for a puzzle, which is more than any puzzle needs.
const CHOICES: usize = 400;
/// No move gets further cases once a puzzle has this many turns.
const MAX_TURNS: usize = 8;

/// Configures `proptest` to run a fixed set of cases. `RANDOM_SEED` picks another set, and
/// `RANDOM_FACTOR` multiplies the number of cases.
pub(crate) fn cases(cases: u32) -> Config {
    let variable = |name| std::env::var(name).map_or(1, |number| number.parse::<u32>().unwrap());
    Config {
        cases: cases * variable("RANDOM_FACTOR"),
        rng_seed: RngSeed::Fixed(variable("RANDOM_SEED").into()),
        failure_persistence: None,
        max_global_rejects: 1_000_000,
        max_local_rejects: 10_000_000,
        ..Config::default()
    }
}

/// The choices that make a puzzle. A smaller number is a simpler choice, so as `proptest` shrinks
/// them, a failing puzzle loses cells, moves and twists.
struct Choices(std::vec::IntoIter<u8>);

impl Choices {
    fn below(&mut self, bound: usize) -> usize {
        usize::from(self.0.next().expect("there are enough choices")) * bound / 256
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        for first in 0..items.len() {
            items.swap(first, first + self.below(items.len() - first));
        }
    }
}

/// A label and an orientation for each cell.
pub(crate) type Board = Vec<(usize, usize)>;

/// A label and an orientation for each cell, or `None` where any piece matches.
pub(crate) type Pattern = Vec<Option<(usize, usize)>>;

pub(crate) fn fits(pattern: &Pattern, board: &Board) -> bool {
    pattern.iter().zip(board).all(|(wanted, piece)| wanted.is_none_or(|wanted| wanted == *piece))
}

pub(crate) type Distances = BTreeMap<Board, u32>;

#[derive(Clone, Debug)]
pub(crate) struct Turn {
    /// For each cell, the cell whose piece it gets and the twist that the piece gains.
    pub(crate) sources: Vec<(usize, usize)>,
    /// A cell, a label, and whether the cell must hold that piece upright or must not.
    pub(crate) when: Option<(usize, usize, bool)>,
    /// Whether this turn is a further case of the previous turn's move, rather than a new move.
    pub(crate) is_case: bool,
    pub(crate) cost: u8,
}

impl Turn {
    /// A move that can always be played.
    pub(crate) fn new(sources: impl IntoIterator<Item = (usize, usize)>) -> Self {
        Self { sources: sources.into_iter().collect(), when: None, is_case: false, cost: 1 }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Toy {
    /// The number of cells and the number of orientations of each set of pieces.
    pub(crate) sets: Vec<(usize, usize)>,
    pub(crate) turns: Vec<Turn>,
    pub(crate) inverses: bool,
    pub(crate) goals: Vec<Board>,
    pub(crate) forbidden: Vec<Board>,
    /// Patterns that no board may fit.
    pub(crate) barred: Vec<Pattern>,
}

impl Toy {
    pub(crate) fn any() -> impl Strategy<Value = Self> {
        let choices = prop::collection::vec(any::<u8>(), CHOICES);
        choices.prop_map(|choices| Self::chosen(&mut Choices(choices.into_iter())))
    }

    /// Generates a puzzle with costs, with forbidden patterns, or with both.
    pub(crate) fn varied() -> impl Strategy<Value = Self> {
        (Self::any(), any::<u64>()).prop_map(|(mut toy, seed)| {
            let mut random = Random::new(seed);
            let kind = random.below(4);
            if kind > 0 {
                let palettes = [[1, 2, 3], [0, 1, 1], [0, 2, 5], [2, 7, 40]];
                let palette = palettes[random.below(palettes.len())];
                toy.turns.iter_mut().for_each(|turn| turn.cost = palette[random.below(3)]);
                toy.give_inverses_one_cost();
            }
            for _ in 0..if kind < 2 { 1 + random.below(2) } else { 0 } {
                let pattern = toy.pattern_near_goal(1 + random.below(3), &mut random);
                if !toy.goals.iter().any(|goal| fits(&pattern, goal)) {
                    toy.barred.push(pattern);
                }
            }
            toy
        })
    }

    /// Gives turns that undo each other the same cost. In a definition, an inverse that equals a
    /// declared move takes that move's cost. With equal costs, the naive search can ignore that
    /// rule.
    fn give_inverses_one_cost(&mut self) {
        let orientations = self.orientations();
        let undoes = |one: &Turn, other: &Turn| {
            one.sources.iter().enumerate().all(|(cell, &(from, twist))| {
                other.sources[from].0 == cell
                    && (twist + other.sources[from].1).is_multiple_of(orientations[cell])
            })
        };
        for later in 0..self.turns.len() * usize::from(self.inverses) {
            let own = self.turns[later].clone();
            let twins = self.turns.iter_mut().filter(|other| undoes(other, &own));
            twins.for_each(|other| other.cost = own.cost);
        }
    }

    /// Returns a pattern that fixes at most `cells` cells of a solvable board.
    pub(crate) fn pattern_near_goal(&self, cells: usize, random: &mut Random) -> Pattern {
        let mut board = self.goals[0].clone();
        for _ in 0..random.below(8) {
            board = random
                .pick(&self.neighbours(&board, self.inverses, true))
                .cloned()
                .unwrap_or(board);
        }
        let shown = (0..cells).map(|_| random.below(board.len())).collect_vec();
        board
            .iter()
            .enumerate()
            .map(|(cell, &piece)| shown.contains(&cell).then_some(piece))
            .collect()
    }

    /// Generates a puzzle whose number of states lies in `states`, with each state's distance.
    pub(crate) fn solved(
        states: RangeInclusive<usize>,
    ) -> impl Strategy<Value = (Self, Distances)> {
        Self::solved_among(Self::any(), states)
    }

    pub(crate) fn solved_among(
        toys: impl Strategy<Value = Self>,
        states: RangeInclusive<usize>,
    ) -> impl Strategy<Value = (Self, Distances)> {
        toys.prop_filter_map("too few or too many states", move |toy| {
            let distances = toy.distances_to(&toy.goals, *states.end())?;
            states.contains(&distances.len()).then_some((toy, distances))
        })
    }

    fn chosen(choices: &mut Choices) -> Self {
        let mut sets = (0..1 + choices.below(4) / 2)
            .map(|_| (2 + choices.below(7), [1, 1, 1, 2, 2, 3, 4][choices.below(7)]))
            .collect_vec();
        // Four or five distinct pieces with two sides can fill the widest lanes.
        let has_signs = choices.below(6) == 5;
        if has_signs {
            sets = vec![(4 + choices.below(2), 2)];
        }
        let mut toy = Self {
            sets,
            turns: Vec::new(),
            inverses: choices.below(4) > 0,
            goals: Vec::new(),
            forbidden: Vec::new(),
            barred: Vec::new(),
        };
        let mut goal = Board::new();
        for &(cells, _) in &toy.sets {
            let kinds = [cells, cells, 1, 2, 3, cells - 1][choices.below(6)];
            let kinds = if has_signs { cells } else { kinds };
            goal.extend((0..cells).map(|cell| (cell.min(kinds - 1), 0)));
        }
        toy.goals.push(goal);
        toy.turns = (0..1 + choices.below(3)).map(|_| toy.random_turn(choices)).collect();
        if choices.below(5) == 4 {
            toy.add_mirror_images();
        }
        if choices.below(5) == 4 {
            toy.turns.push(toy.turns[choices.below(toy.turns.len())].clone());
        }
        if choices.below(3) == 2 {
            toy.add_conditions(choices);
        }
        if choices.below(6) == 5 {
            toy = toy.as_stickers();
        }
        for _ in 0..choices.below(8).saturating_sub(5) {
            let mut other = toy.goals[0].clone();
            choices.shuffle(&mut other[..toy.sets[0].0]);
            toy.goals.push(other);
        }
        for _ in 0..choices.below(8).saturating_sub(5) {
            let step = |board: Board, _| {
                toy.successors(&board).into_iter().nth(choices.below(2)).unwrap_or(board)
            };
            let board = (0..3).fold(toy.goals[0].clone(), step);
            toy.forbidden.extend((!toy.goals.contains(&board)).then_some(board));
        }
        toy
    }

    pub(crate) fn is_unconditional(&self) -> bool {
        self.turns.iter().all(|turn| turn.when.is_none())
    }

    fn orientations(&self) -> Vec<usize> {
        self.sets.iter().flat_map(|&(cells, turns)| vec![turns; cells]).collect()
    }

    fn random_turn(&self, choices: &mut Choices) -> Turn {
        let mut sources = Vec::new();
        for &(cells, turns) in &self.sets {
            let first = sources.len();
            sources.extend((first..first + cells).map(|cell| (cell, 0)));
            let mut cycle = (first..first + cells).collect_vec();
            choices.shuffle(&mut cycle);
            cycle.truncate(1 + choices.below(cells));
            for (index, &cell) in cycle.iter().enumerate() {
                sources[cell] =
                    (cycle[(index + 1) % cycle.len()], choices.below(turns) * choices.below(2));
            }
        }
        Turn::new(sources)
    }

    /// Adds each move's mirror image, with every set's cells reversed, to create a symmetry.
    fn add_mirror_images(&mut self) {
        let mut mirror: Vec<usize> = Vec::new();
        self.sets
            .iter()
            .for_each(|&(cells, _)| mirror.extend((mirror.len()..mirror.len() + cells).rev()));
        for turn in self.turns.clone() {
            let sources =
                mirror.iter().map(|&cell| (mirror[turn.sources[cell].0], turn.sources[cell].1));
            self.turns.push(Turn::new(sources));
        }
    }

    /// Gives some moves a condition. Some of these moves also get further cases, for when the
    /// condition fails or its cell holds other pieces. Different cases may end in the same state.
    fn add_conditions(&mut self, choices: &mut Choices) {
        let cells = self.sets[0].0;
        let labels = self.goals[0][..cells].iter().map(|piece| piece.0).dedup().collect_vec();
        for turn in std::mem::take(&mut self.turns) {
            let cell = choices.below(cells);
            let label = labels[choices.below(labels.len())];
            let conditions = match choices.below(6) {
                0 | 1 => vec![None],
                2 => vec![Some((cell, label, choices.below(2) == 0))],
                3 | 4 => vec![Some((cell, label, true)), Some((cell, label, false))],
                _ => labels.iter().take(3).map(|&label| Some((cell, label, true))).collect(),
            };
            for (index, when) in conditions.into_iter().enumerate() {
                let is_case = index > 0 && self.turns.len() < MAX_TURNS;
                if index == 0 {
                    self.turns.push(Turn { when, ..turn.clone() });
                } else if is_case {
                    self.turns.push(Turn { when, is_case, ..self.random_turn(choices) });
                }
            }
        }
    }

    /// Converts the puzzle to stickers: one cell per orientation of each cell. Labels may repeat.
    fn as_stickers(&self) -> Self {
        let turns = self.orientations();
        let first = |cell: usize| turns[..cell].iter().sum::<usize>();
        let stickers = || {
            turns
                .iter()
                .enumerate()
                .flat_map(|(cell, &turns)| (0..turns).map(move |face| (cell, face, turns)))
        };
        let turn = |turn: &Turn| {
            let sources = stickers().map(|(cell, face, turns)| {
                (first(turn.sources[cell].0) + (face + turns - turn.sources[cell].1) % turns, 0)
            });
            let when = turn.when.map(|(cell, label, holds)| (first(cell), label, holds));
            Turn { sources: sources.collect(), when, ..turn.clone() }
        };
        let goal = stickers().map(|(cell, face, _)| (self.goals[0][cell].0 + face, 0)).collect();
        let sets = self.sets.iter().map(|&(cells, turns)| (cells * turns, 1)).collect();
        Self {
            sets,
            turns: self.turns.iter().map(turn).collect(),
            goals: vec![goal],
            ..self.clone()
        }
    }

    fn forwards(&self, turn: &Turn, board: &Board) -> Option<Board> {
        let moved = turn
            .sources
            .iter()
            .zip(self.orientations())
            .map(|(&(from, twist), turns)| (board[from].0, (board[from].1 + twist) % turns));
        turn.when
            .is_none_or(|(cell, label, holds)| (board[cell] == (label, 0)) == holds)
            .then(|| moved.collect())
    }

    fn backwards(&self, turn: &Turn, board: &Board) -> Option<Board> {
        let mut before = board.clone();
        for ((&(from, twist), turns), piece) in
            turn.sources.iter().zip(self.orientations()).zip(board)
        {
            before[from] = (piece.0, (piece.1 + turns - twist) % turns);
        }
        self.forwards(turn, &before).map(|_| before)
    }

    pub(crate) fn allows(&self, board: &Board) -> bool {
        !self.forbidden.contains(board) && !self.barred.iter().any(|pattern| fits(pattern, board))
    }

    /// Each board that one turn leads to, with its cost.
    pub(crate) fn steps(&self, board: &Board, forwards: bool, backwards: bool) -> Vec<(Board, u8)> {
        let mut steps = Vec::new();
        for turn in &self.turns {
            let after = self.forwards(turn, board).filter(|_| forwards);
            let before = self.backwards(turn, board).filter(|_| backwards);
            steps.extend([after, before].into_iter().flatten().map(|board| (board, turn.cost)));
        }
        steps.retain(|(board, _)| self.allows(board));
        steps
    }

    pub(crate) fn neighbours(&self, board: &Board, forwards: bool, backwards: bool) -> Vec<Board> {
        self.steps(board, forwards, backwards).into_iter().map(|(board, _)| board).collect()
    }

    pub(crate) fn steps_on(&self, board: &Board) -> Vec<(Board, u8)> {
        self.steps(board, true, self.inverses)
    }

    pub(crate) fn successors(&self, board: &Board) -> Vec<Board> {
        self.neighbours(board, true, self.inverses)
    }

    /// Each board's distance to `goals`, or `None` if more than `limit` boards reach them.
    pub(crate) fn distances_to(
        &self,
        goals: &[Board],
        limit: usize,
    ) -> Option<BTreeMap<Board, u32>> {
        queue_search(goals.to_vec(), limit, |board| self.steps(board, self.inverses, true))
    }

    pub(crate) fn text(&self, board: &Board) -> String {
        self.pattern_text(&board.iter().copied().map(Some).collect())
    }

    pub(crate) fn pattern_text(&self, pattern: &Pattern) -> String {
        let mut pieces = pattern.iter().map(|piece| match piece {
            Some((label, turn)) => format!("{label}:{turn}"),
            None => "?".to_owned(),
        });
        self.sets.iter().map(|&(cells, _)| pieces.by_ref().take(cells).join(" ")).join(" | ")
    }

    /// The `inverses` key and the `[moves]` table of the puzzle's definition file.
    pub(crate) fn moves_toml(&self) -> String {
        let mut text = format!("inverses = {}\n[moves]\n", self.inverses);
        for (name, cases) in ('A'..).zip(self.turns.chunk_by(|_, next| next.is_case)) {
            writeln!(text, "{name} = [{}]", cases.iter().map(Self::case_toml).join(", ")).unwrap();
        }
        text
    }

    fn case_toml(turn: &Turn) -> String {
        let (mut cycles, mut seen) = (String::new(), vec![false; turn.sources.len()]);
        for start in 0..seen.len() {
            let next = |&cell: &usize| turn.sources.iter().position(|source| source.0 == cell);
            let cycle = std::iter::successors(Some(start), next)
                .take_while(|&cell| !std::mem::replace(&mut seen[cell], true));
            write!(
                cycles,
                "({})",
                cycle.map(|cell| format!("{}+{}", cell + 1, turn.sources[cell].1)).join(" ")
            )
            .unwrap();
        }
        let when = turn.when.map(|(cell, label, holds)| {
            format!("{}{}={label}", cell + 1, if holds { "" } else { "!" })
        });
        format!(
            "{{ cycles = {cycles:?}, when = {:?}, cost = {} }}",
            when.unwrap_or_default(),
            turn.cost
        )
    }

    pub(crate) fn toml(&self) -> String {
        let list = |boards: &[Board]| boards.iter().map(|board| self.text(board)).collect_vec();
        let orientations = self.sets.iter().map(|set| set.1).collect_vec();
        format!(
            "goal = {:?}\nforbid = {:?}\norientations = {orientations:?}\n{}",
            list(&self.goals),
            [list(&self.forbidden), self.barred.iter().map(|bar| self.pattern_text(bar)).collect()]
                .concat(),
            self.moves_toml()
        )
    }

    pub(crate) fn definition(&self) -> Definition {
        Definition::from_text("toy.toml", &self.toml()).unwrap()
    }

    /// Converts a board to a state of `definition`, which must have the same cells.
    pub(crate) fn state(&self, definition: &Definition, board: &Board) -> State {
        definition.notation.parse(&self.text(board)).unwrap()
    }
}

/// How many of the distances are 0, 1, 2 and so on.
pub(crate) fn histogram(distances: impl IntoIterator<Item = u32>) -> Vec<u64> {
    let counts = distances.into_iter().counts();
    let levels = counts.keys().max().map_or(0, |last| last + 1);
    (0..levels).map(|distance| counts.get(&distance).map_or(0, |&count| count as u64)).collect()
}

/// The states reachable from some starts, with their distances.
#[derive(Debug)]
pub(crate) struct Explored<S> {
    /// Each state's distance from the starts. `forward_counts` is the histogram of these distances.
    pub(crate) from_start: BTreeMap<S, u32>,
    pub(crate) forward_counts: Vec<u64>,
    /// Each state's distance to a goal, if it has one.
    pub(crate) distances: BTreeMap<S, Option<u32>>,
}

impl<S> Explored<S> {
    pub(crate) fn counts(&self) -> Vec<u64> {
        let counts = histogram(self.distances.values().flatten().copied());
        if counts.is_empty() { vec![0] } else { counts }
    }

    pub(crate) fn unsolvable(&self) -> u64 {
        self.distances.values().filter(|distance| distance.is_none()).count() as u64
    }
}

/// Searches from `starts` with unit costs. Returns `None` if they reach more than `limit` states.
pub(crate) fn explore<S: Ord + Clone>(
    starts: impl IntoIterator<Item = S>,
    successors: impl Fn(&S) -> Vec<S>,
    is_goal: impl Fn(&S) -> bool,
    limit: usize,
) -> Option<Explored<S>> {
    let steps = |state: &S| successors(state).into_iter().map(|next| (next, 1)).collect();
    explore_by_cost(starts, steps, is_goal, limit)
}

/// Works like [`explore`], but each successor comes with the cost of its move.
pub(crate) fn explore_by_cost<S: Ord + Clone>(
    starts: impl IntoIterator<Item = S>,
    successors: impl Fn(&S) -> Vec<(S, u8)>,
    is_goal: impl Fn(&S) -> bool,
    limit: usize,
) -> Option<Explored<S>> {
    let mut before: BTreeMap<S, Vec<(S, u8)>> = BTreeMap::new();
    let from_start = queue_search(starts.into_iter().collect(), limit, |state| {
        let after = successors(state);
        after.iter().for_each(|(next, cost)| {
            before.entry(next.clone()).or_default().push((state.clone(), *cost))
        });
        after
    })?;
    let goals = from_start.keys().filter(|state| is_goal(state)).cloned().collect();
    let solved =
        queue_search(goals, limit, |state| before.get(state).cloned().unwrap_or_default())?;
    Some(Explored {
        forward_counts: histogram(from_start.values().copied()),
        distances: from_start
            .keys()
            .map(|state| (state.clone(), solved.get(state).copied()))
            .collect(),
        from_start,
    })
}

/// Finds the distances from `sources`, queueing a state again whenever a cheaper path is found.
fn queue_search<S: Ord + Clone>(
    sources: Vec<S>,
    limit: usize,
    mut neighbours: impl FnMut(&S) -> Vec<(S, u8)>,
) -> Option<BTreeMap<S, u32>> {
    let mut distances: BTreeMap<S, u32> = sources.into_iter().map(|state| (state, 0)).collect();
    let mut queue: VecDeque<S> = distances.keys().cloned().collect();
    while let Some(state) = queue.pop_front().filter(|_| distances.len() <= limit) {
        for (other, cost) in neighbours(&state) {
            let distance = distances[&state] + u32::from(cost);
            if distances.get(&other).is_none_or(|&known| distance < known) {
                distances.insert(other.clone(), distance);
                queue.push_back(other);
            }
        }
    }
    (distances.len() <= limit).then_some(distances)
}

/// A toy as a Rust puzzle, whose structure no engine can see.
impl Puzzle for Toy {
    type State = Board;
    type Move = usize;

    fn goals(&self) -> Vec<Board> {
        self.goals.clone()
    }

    fn successors(&self, board: &Board) -> Vec<(usize, Board)> {
        self.successors(board).into_iter().enumerate().collect()
    }

    fn predecessors(&self, board: &Board) -> Vec<Board> {
        self.neighbours(board, self.inverses, true)
    }

    fn is_reversible(&self) -> bool {
        self.inverses
    }

    fn costs(&self) -> Vec<u8> {
        self.turns.iter().map(|turn| turn.cost).collect()
    }

    fn cost(&self, board: &Board, &played: &usize) -> u8 {
        self.steps_on(board)[played].1
    }
}

/// The cost of a solution, and the state that it ends at.
pub(crate) fn replay<P: Puzzle<Move: PartialEq>>(
    puzzle: &P,
    from: &P::State,
    moves: &[P::Move],
) -> (u32, P::State) {
    moves.iter().fold((0, from.clone()), |(cost, state), played| {
        let (_, next) =
            puzzle.successors(&state).into_iter().find(|(own, _)| own == played).unwrap();
        (cost + u32::from(puzzle.cost(&state, played)), next)
    })
}
