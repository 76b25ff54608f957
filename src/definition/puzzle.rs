//! A puzzle of cells and pieces, ready to search.

use std::sync::Arc;

use itertools::Itertools;

use super::action::Action;
use super::bandages::Glued;
use super::board::{Board, Game};
use super::costs::{Cost, Costs};
use super::cube_notation::CubeRotations;
use super::generated::GeneratedMoves;
use super::goal::Goal;
use super::inventory::Inventory;
use super::move_list::{Move, MoveList};
use super::moves::{Metric, NamedMove};
use super::notation::Notation;
use super::parameters::Parameters;
use super::pattern::{Pattern, fits};
use super::presentation::{JudgeFormat, Picture};
use super::puzzle_orientations::PuzzleOrientations;
use super::rules::Rules;
use super::source::{Overrides, Source};
use super::state::{Cell, State, Value};
use super::steps::Steps;
use super::sticker_mask::StickerMask;
use crate::support::error::{Error, Result};
use crate::support::phrases::{counted, quoted};

/// What an instance of the puzzle asks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum QuestionKind {
    /// From a state to the nearest goal.
    Goals,
    /// From a start to a target, both among the states that can reach the goal.
    Pairs,
    /// From a position to one where any colour fills these cells. The goal only lists the pieces.
    AnyColour(Vec<usize>),
    /// From a state of a twisty puzzle to the nearest of these steps, whose solved states are too
    /// many to list. The rules have the solved puzzle as their goal.
    AnyStep(Arc<Steps>),
    /// From a state that the start reaches to this goal. The rules have the start as their goal.
    FromStart(Goal),
    /// From any board of a game to the nearest solved board. The rules have one board as their goal,
    /// which only serves as an example.
    AllBoards,
    /// From the rules' goals to a state. If the puzzle `has_start`, the start is their only goal.
    Forward { has_start: bool },
}

impl QuestionKind {
    /// Whether the question has a start, which is then the only goal of the rules.
    pub(crate) fn has_start(&self) -> bool {
        matches!(self, Self::FromStart(_) | Self::Forward { has_start: true })
    }
}

/// A puzzle from the catalog, a definition file or a [builder](Self::builder).
///
/// The engines can see a definition's structure, so a search is as fast as in the program.
///
/// ```
/// use antipodes::{Definition, Search};
///
/// let pancakes = Definition::open("pancake:7")?;
/// let table = Search::new().run(&pancakes)?;
/// assert_eq!(table.max_distance(), 8);
///
/// let stack = pancakes.parse("2 3 1 4 5 6 7")?;
/// let flips = table.solve(&stack)?.expect("every stack can be sorted");
/// let names: Vec<&str> = flips.iter().map(|&flip| pancakes.move_name(flip)).collect();
/// assert_eq!(names, ["F2", "F3"]);
/// # Ok::<(), antipodes::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Definition {
    pub(crate) name: String,
    /// A heading for the puzzle's page, if its name is only a code.
    pub(crate) heading: Option<String>,
    /// The puzzle's family, unless its name tells that as the names of the catalog do.
    pub(crate) family: Option<Parameters>,
    pub(crate) rules: Rules,
    pub(crate) costs: Costs,
    pub(crate) question_kind: QuestionKind,
    /// The moves, if they are not permutations of cells. The rules then have no actions.
    pub(crate) generated: Option<Arc<GeneratedMoves>>,
    pub(crate) metric: Metric,
    /// Patterns of the states that are counted. If there are none, every state is counted.
    pub(crate) only: Vec<Pattern>,
    /// If a goal with `?` has made several goals, the image of the unmasked goal among them.
    pub(super) solved: Option<State>,
    pub(super) puzzle_orientations: PuzzleOrientations,
    pub(super) stickers: StickerMask,
    /// The rotations of the whole puzzle, if it is a 3x3x3 cube or a part of one.
    pub(super) cube_rotations: Option<CubeRotations>,
    /// The home cells of the pieces that each suggested pattern database tracks.
    pub(crate) suggested_patterns: Vec<Vec<Cell>>,
    /// The puzzle's rules in words, or empty if none were given.
    pub(crate) about: String,
    /// What the moves do, where their names leave that open.
    pub(crate) legend: String,
    pub(crate) notation: Notation,
    pub(super) moves: MoveList,
    pub(super) glued: Vec<Glued>,
    /// Moves that a scramble may have and a solution may not, such as rotations of the whole puzzle.
    pub(super) scramble_moves: Vec<NamedMove>,
    /// Whether `r` and `R` are different moves, as they are in twisty puzzles.
    pub(crate) is_case_sensitive: bool,
    pub(super) notes: Vec<String>,
    /// The pieces of each goal, without repeats.
    pub(super) inventories: Vec<Inventory>,
    pub(crate) judge_format: JudgeFormat,
    pub(crate) picture: Picture,
    pub(crate) source: Source,
}

impl Definition {
    /// The family with its options, or the name that its file gives it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The overrides that the puzzle was opened with.
    pub fn overrides(&self) -> &Overrides {
        &self.source.overrides
    }

    /// A sentence on each part of the puzzle's file that may not mean what its author expects, such
    /// as a rule that solutions do not obey. Show these to the user.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The name of the puzzle's family: one of the catalog, or the one that its file names.
    pub fn family(&self) -> Option<String> {
        Some(self.place_in_family().family).filter(|name| !name.is_empty())
    }

    /// The parameters of a family's member, with their values: `n` and `k` for `topspin:9,k=4`.
    pub fn parameters(&self) -> Vec<(String, String)> {
        self.place_in_family().values
    }

    fn place_in_family(&self) -> Parameters {
        self.family.clone().unwrap_or_else(|| Parameters::of(self.name()))
    }

    /// Whether an instance is a start and a target.
    pub fn has_pairs(&self) -> bool {
        self.question_kind == QuestionKind::Pairs
    }

    /// Reads a state, written as the puzzle's goal is.
    ///
    /// # Errors
    ///
    /// [`Error::Input`] if a label is unknown, or the pieces are not those of a goal.
    pub fn parse(&self, text: &str) -> Result<State> {
        let wrong = |cause: String| Error::Input(format!("{}: {cause}", quoted(text)));
        if let Some(board) = self.own_board() {
            return board.parse(text).map_err(wrong);
        }
        let state = self.stickers.applied(self.notation.parse(text).map_err(wrong)?);
        self.check_pieces(&state).map_err(wrong)?;
        Ok(state)
    }

    /// Recolours `state` to the goal's colours, for a twisty puzzle that is held another way up.
    ///
    /// The moves of `cube222`, `skewb` and the pyramids leave some corners in place, and those
    /// corners tell which colour each face must get. Moves that solve the result also solve the
    /// puzzle as it is held. Any other state is returned unchanged. A [`Judge`](crate::Judge)
    /// recolours every case that it reads.
    pub fn recoloured(&self, state: State) -> State {
        self.puzzle_orientations.recoloured(state)
    }

    /// Checks a state that a judge has read, and masks and recolours it to make the instance.
    #[inline]
    pub(crate) fn instance(&self, mut state: State) -> std::result::Result<State, String> {
        if self.stickers.has_stickers() {
            state = self.stickers.applied(state);
            self.check_pieces(&state)?;
            return Ok(self.recoloured(state));
        }
        self.check_pieces(&state)?;
        self.check_bandages(&state)?;
        Ok(state)
    }

    /// Whether a state is its own [instance](Self::instance).
    #[inline]
    pub(crate) fn is_plain_instance(&self, state: &State) -> bool {
        !self.stickers.has_stickers() && self.glued.is_empty() && self.check_pieces(state).is_ok()
    }

    /// Whether the state `cells` passes the `only` patterns, and so is counted, listed and tested.
    pub(crate) fn is_counted(&self, cells: &[Value]) -> bool {
        self.only.is_empty() || self.only.iter().any(|pattern| fits(pattern, cells))
    }

    /// Writes a state as [`parse`](Self::parse) reads it.
    pub fn format(&self, state: &State) -> String {
        let mut text = Vec::new();
        self.write(&state.0, &mut text);
        String::from_utf8(text).expect("labels are text")
    }

    /// Appends a state's text as UTF-8. The text has no comma, quote or control character.
    #[inline]
    pub(crate) fn write(&self, cells: &[Value], out: &mut Vec<u8>) {
        match self.own_board() {
            Some(board) => out.extend_from_slice(board.format(cells).as_bytes()),
            None => self.notation.write(cells, out),
        }
    }

    /// The label in each cell. For blocks, cars and crates, the labels are the
    /// places of the pieces.
    pub fn labels(&self, state: &State) -> Vec<&str> {
        state.0.iter().map(|&value| self.notation.text(value)).collect()
    }

    /// The state with these [values](State::values).
    ///
    /// # Errors
    ///
    /// [`Error::Input`] unless the values are the pieces of a goal, each in a cell
    /// that can hold it.
    pub fn state(&self, values: &[u16]) -> Result<State> {
        let cells = self.notation.cells();
        if values.len() != cells {
            let found = counted(values.len(), "value");
            return Err(Error::Input(format!("found {found}, but the puzzle has {cells} cells")));
        }
        for (cell, value) in values.iter().enumerate() {
            if !self.notation.values_of(cell).contains(value) {
                return Err(Error::Input(format!(
                    "cell {} cannot hold the value {value}",
                    cell + 1
                )));
            }
        }
        let state = State::from_values(values);
        self.check_pieces(&state).map_err(Error::Input)?;
        Ok(state)
    }

    /// Everything that counts as one move, in the alphabetical order of the names. The moves of a
    /// PSVN file may share a name.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = Move> + use<> {
        (0..self.moves.entries.len()).map(Move)
    }

    /// The name of one of this puzzle's moves.
    pub fn move_name(&self, which: Move) -> &str {
        &self.moves.entries[which.0].name
    }

    /// The move with this name. Another letter case will do if that can mean only one move, except
    /// in twisty puzzles and the files of other programs, where `r` is not `R`.
    pub fn find_move(&self, name: &str) -> Option<Move> {
        if self.is_case_sensitive { self.moves.find_exactly(name) } else { self.moves.find(name) }
    }

    /// The state after a move, or `None` if the move cannot be played there.
    pub fn play(&self, state: &State, which: Move) -> Option<State> {
        if self.generated.is_some() {
            return self
                .successors(state)
                .into_iter()
                .find_map(|(own, next)| (own == which).then_some(next));
        }
        let entry = &self.moves.entries[which.0];
        let branches = &self.rules.actions[entry.branches.clone()];
        if !self.fits_bandages(state) {
            return self.play_unless_torn(&branches[0], state);
        }
        branches.iter().filter_map(|branch| self.rules.play(branch, state)).nth(entry.result)
    }

    /// Whether each bandage in `state` has a placement that moves can reach from the
    /// start or a goal.
    #[inline]
    fn fits_bandages(&self, state: &State) -> bool {
        self.glued.iter().all(|glued| glued.fits(state, &self.rules.values))
    }

    /// Plays an action by testing the bandages directly, instead of the conditions
    /// that encode them.
    fn play_unless_torn(&self, action: &Action, state: &State) -> Option<State> {
        let values = &self.rules.values;
        let mut next = state.clone();
        action.rearrange(&state.0, &mut next.0, values);
        let is_torn = self.glued.iter().any(|glued| glued.is_torn(action, state, values));
        (!is_torn && self.rules.allows(&next)).then_some(next)
    }

    /// Whether a search may begin at this state. If not, the state has no solution.
    pub(crate) fn can_search_from(&self, state: &State) -> bool {
        self.rules.allows(state) && self.fits_bandages(state)
    }

    /// The board that generates the moves, if the puzzle has one.
    pub(crate) fn own_board(&self) -> Option<&dyn Board> {
        self.generated.as_ref()?.generator.board()
    }

    /// The game, if the puzzle's states are all the boards of one.
    pub(crate) fn game(&self) -> Option<&Arc<Game>> {
        self.generated.as_ref()?.generator.game()
    }

    /// The distinct costs of a move's branches, in rising order.
    pub(crate) fn costs_of(&self, which: Move) -> Vec<Cost> {
        match &self.generated {
            Some(generated) => vec![generated.cost(which)],
            None => self.branches(which).iter().map(Action::cost).sorted().dedup().collect(),
        }
    }

    pub(crate) fn branches(&self, which: Move) -> &[Action] {
        &self.rules.actions[self.moves.entries[which.0].branches.clone()]
    }

    /// Whether the puzzle is a board whose moves cost what its metric says.
    pub(crate) fn has_own_costs(&self) -> bool {
        self.own_board().and(self.generated.as_ref()).is_some_and(|own| own.has_own_costs)
    }

    /// A text that two definitions share exactly when they have the same board,
    /// whatever the starts.
    pub(crate) fn board_identity(&self) -> String {
        let board = self.own_board().expect("only a board has one");
        format!(
            "{} {}",
            board.identity(),
            self.moves().map(|played| self.move_name(played)).join(" ")
        )
    }

    /// The number of positions of a board that has no start, if that number is known.
    pub(crate) fn count_positions(&self) -> Option<u64> {
        self.own_board().filter(|_| self.start_state().is_none())?.count_positions()
    }

    /// An estimate of the most moves that one state has.
    pub(crate) fn most_moves(&self) -> usize {
        self.generated.as_ref().map_or(self.moves.entries.len(), |own| own.generator.most_moves())
    }

    pub(crate) fn start_state(&self) -> Option<&State> {
        self.question_kind.has_start().then(|| &self.rules.goals[0])
    }

    /// Whether a state's successors are those of the rules' actions, in their order. The name of a
    /// move's second result can sort out of that order, and an action may only repeat another.
    pub(crate) fn keeps_order_of_actions(&self) -> bool {
        let entries = &self.moves.entries;
        let firsts = entries.iter().filter(|entry| entry.result == 0);
        firsts.map(|entry| entry.branches.len()).sum::<usize>() == self.rules.actions.len()
            && entries.is_sorted_by_key(|entry| (entry.branches.start, entry.result))
    }

    /// The move that each action belongs to. `None` if that depends on the state, or if the moves
    /// are not in the order of the actions.
    pub(crate) fn move_of_each_action(&self) -> Option<Vec<Move>> {
        let entries = &self.moves.entries;
        if !self.keeps_order_of_actions() || entries.iter().any(|entry| entry.result > 0) {
            return None;
        }
        let each = self.moves().zip(entries);
        Some(each.flat_map(|(own, entry)| entry.branches.clone().map(move |_| own)).collect())
    }

    pub(crate) fn has_letter_moves(&self) -> bool {
        self.moves.entries.iter().all(|entry| entry.name.chars().count() == 1)
    }

    /// The length of the longest move name, in bytes.
    pub(crate) fn longest_move_name(&self) -> usize {
        self.moves.longest_name
    }

    /// The colour that fills the cells of an any-colour goal.
    pub(crate) fn filling_colour(&self, state: &State) -> Option<Value> {
        let QuestionKind::AnyColour(cells) = &self.question_kind else { return None };
        cells.iter().map(|&cell| state.0[cell]).all_equal_value().ok()
    }

    /// The number of cells that each value has in the first goal.
    pub(crate) fn colour_sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.rules.values.count()];
        for &colour in &self.rules.goals[0].0 {
            sizes[usize::from(colour)] += 1;
        }
        sizes
    }

    /// Whether all goals have the same pieces.
    pub(crate) fn has_one_inventory(&self) -> bool {
        self.inventories.len() == 1
    }

    /// Whether the puzzle is a 3x3x3 cube, or a part of one, with the turns of all six faces.
    pub(crate) fn is_a_cube(&self) -> bool {
        self.cube_rotations.is_some() && self.overrides().moves.is_empty() && self.rules.is_group()
    }

    /// Refuses a state whose pieces cannot be an instance of this puzzle.
    pub(crate) fn check_pieces(&self, state: &State) -> std::result::Result<(), String> {
        if let Some(generated) = &self.generated {
            return generated.check(state);
        }
        let values = &self.rules.values;
        let has_one_kind = values.kind(0).len() == values.count();
        if has_one_kind {
            return Ok(());
        }
        let pieces = Inventory::of(state, values);
        match &self.question_kind {
            QuestionKind::AnyColour(cells) => pieces.check_fills(cells.len(), &self.notation),
            _ => pieces.check_among(&self.inventories, &self.notation),
        }
    }

    /// Refuses a state that might be solvable, but whose bandages the moves have no conditions for.
    /// This happens only if the start's bandages can never lie as a goal's do.
    fn check_bandages(&self, state: &State) -> std::result::Result<(), String> {
        let fits_a_goal = || self.listed_goals().iter().any(|goal| self.fits_bandages(goal));
        if !self.fits_bandages(state) && !fits_a_goal() {
            return Err("this state cannot be reached from the start, because of its glued pieces; solve it without the start"
                .to_owned());
        }
        Ok(())
    }

    /// A hash that tells this question from every other: the puzzle with the options that change it.
    /// Options that are only spelled differently make the same question.
    pub(crate) fn question_hash(&self) -> String {
        let patterns = self.only.iter().map(|pattern| self.notation.format_pattern(pattern));
        let text =
            format!("{} {} {}", self.fingerprint(), self.has_pairs(), patterns.sorted().join(", "));
        blake3::hash(text.as_bytes()).to_hex()[..32].to_owned()
    }

    /// A hash of everything that the puzzle's results depend on.
    pub(crate) fn fingerprint(&self) -> String {
        let mut rules = self.rules.fingerprint();
        if let Some(generated) = &self.generated {
            rules = format!("{rules} on {}", generated.identity);
            if !self.costs.are_unit() {
                rules = format!("{rules} at {}", generated.costs_hash().to_hex());
            }
        }
        match &self.question_kind {
            QuestionKind::AnyColour(cells) => format!("{rules} in {}", cells.iter().join(" ")),
            QuestionKind::Goals | QuestionKind::Pairs | QuestionKind::AllBoards => rules,
            QuestionKind::AnyStep(steps) => {
                let goals = steps.goals().iter().map(|goal| self.format(goal));
                format!("{rules} to any of {}", goals.sorted().join(" "))
            }
            QuestionKind::FromStart(goal) => format!("{rules} to {}", goal.fingerprint()),
            QuestionKind::Forward { .. } => format!("{rules} forwards"),
        }
    }
}
