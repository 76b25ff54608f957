//! Playing a sequence of moves, as people write one.

use std::borrow::Cow;

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use super::action::{Action, Step};
use super::brackets::{Turn, written_out};
use super::cube_notation::{LayerTurn, rotated};
use super::move_list::Move;
use super::moves::{power_by_name, stem};
use super::puzzle::Definition;
use super::rules::Rules;
use super::source::Overrides;
use super::state::State;
use crate::support::error::{Error, Result};
use crate::support::phrases::{excerpt, hint, quoted};
use crate::support::text::{in_ascii_form, tokens};

/// The greatest exponent of a move whose powers the metric does not list.
const MAX_EXPONENT: usize = 1_000;

type Parsed<T> = std::result::Result<T, String>;

/// The states that a list of move names can lead to, each with its least cost, cheapest first. There
/// are several only if moves share a name.
pub(crate) type Ends = SmallVec<[(State, u64); 1]>;

impl Definition {
    /// The state after a sequence of moves such as `R U2 F'`. It is played `from` a state, or else
    /// from the puzzle's start, or else from its first goal.
    ///
    /// The moves may be any of the puzzle's, chosen or not, and `R2` is `R` twice in any metric.
    /// Brackets make groups such as `(R U)2` and `(R U)'`, commutators such as `[R, U]`, and
    /// conjugates such as `[F: R U]`. The 3x3x3 cube also takes wide turns, slices and rotations.
    ///
    /// # Errors
    ///
    /// [`Error::Input`] with the first move that is unknown, or cannot be played.
    pub fn apply(&self, moves: &str, from: Option<&State>) -> Result<State> {
        let origin =
            from.or(self.start_state()).or(self.solved.as_ref()).unwrap_or(&self.rules.goals[0]);
        self.with_every_move()?.played(moves, origin.clone()).map_err(Error::Input)
    }

    /// This puzzle with all its moves, even if the user chose only some.
    pub(crate) fn with_every_move(&self) -> Result<Cow<'_, Self>> {
        if self.overrides().moves.is_empty() {
            return Ok(Cow::Borrowed(self));
        }
        let overrides =
            Overrides { moves: Vec::new(), costs: Vec::new(), ..self.overrides().clone() };
        self.with(overrides).map(Cow::Owned)
    }

    /// The state that scrambles are played from. This is the first goal, or the start if no goal is
    /// listed or no move leaves that goal.
    pub(crate) fn scrambled_from(&self) -> Result<State> {
        let listed = self.listed_goals();
        let goal = self.solved.as_ref().or(listed.first()).filter(|goal| self.is_goal(goal));
        let can_be_left =
            |goal: &State| self.start_state().is_none() || !self.successors(goal).is_empty();
        goal.filter(|goal| can_be_left(goal)).or(self.start_state()).cloned().ok_or_else(|| {
            Error::Input(format!(
                "{}: this puzzle has no single goal to play scrambles from; give a start",
                self.name
            ))
        })
    }

    /// Plays the moves in `text` from `state`. An error says which move is wrong. If moves share
    /// names, the text may lead to several states, and then only a goal among them is an answer.
    pub(crate) fn played(&self, text: &str, mut state: State) -> Parsed<State> {
        let has_colons = text.contains(':') && self.scramble_names().any(|name| name.contains(':'));
        let turns = written_out(text, has_colons, |part| self.move_names_in(part).collect())?;
        let mut turns = (1..).zip(turns).collect_vec();
        self.keep_centres_still(&mut turns, &mut state)?;
        let mut ends = smallvec![(state, 0)];
        for (number, turn) in turns {
            ends = self.after(turn, ends).map_err(|cause| format!("move {number}{cause}"))?;
        }
        let count = ends.len();
        let end = ends.into_iter().map(|(end, _)| end).find(|end| count == 1 || self.is_goal(end));
        end.ok_or_else(|| {
            format!("rules share these names, so the moves can lead to {count} different states")
        })
    }

    /// Plays each move that has the name of `which`, from each of the `ends`. The result is empty if
    /// none of those moves is legal.
    #[inline]
    pub(crate) fn play_by_name(&self, ends: &Ends, which: Move) -> Ends {
        let mut later = Ends::new();
        for (state, cost) in ends {
            for played in self.moves.namesakes(which) {
                if let Some(next) = self.play(state, played) {
                    later.push((next, cost + u64::from(self.cost(state, &played))));
                }
            }
        }
        if later.len() > 1 {
            later.sort_unstable();
            later.dedup_by(|dearer, cheaper| dearer.0 == cheaper.0);
            later.sort_by_key(|&(_, cost)| cost);
        }
        later
    }

    /// If some of the numbered `turns` move the centres of a cube, this rewrites all as face turns,
    /// and holds the `origin` as the cube is held after them.
    fn keep_centres_still(
        &self,
        turns: &mut Vec<(usize, Turn<'_>)>,
        origin: &mut State,
    ) -> Parsed<()> {
        let Some(rotations) = &self.cube_rotations else { return Ok(()) };
        let layers = turns.iter().map(|&(number, Turn { name, is_undone })| {
            let turn = LayerTurn::parse(&in_ascii_form(name), is_undone);
            turn.ok_or_else(|| format!("move {number}: {}", self.unknown_move(name)))
        });
        if !layers.clone().flatten().any(LayerTurn::moves_centres) {
            return Ok(());
        }
        let (face_turns, rotation) = rotations.as_face_turns(&layers.collect::<Parsed<Vec<_>>>()?);
        // The solved puzzle looks the same however it is held, whichever stickers the goal hides.
        if !origin.values().iter().any(|&value| self.stickers.hides(value)) {
            *origin = rotated(origin, &rotation);
        } else if !rotation.is_sorted() && self.scrambled_from().ok().as_ref() != Some(origin) {
            return Err("the moves turn the whole cube, but the state hides some stickers".into());
        }
        let numbered = |(position, name)| (position + 1, Turn { name, is_undone: false });
        *turns = face_turns.into_iter().map(numbered).collect();
        Ok(())
    }

    /// The ends after one turn. An error continues a sentence that begins with the turn's number.
    fn after(&self, Turn { name, is_undone }: Turn<'_>, mut ends: Ends) -> Parsed<Ends> {
        let is_illegal = |state: &State| {
            let state = excerpt(&self.format(state), 200);
            format!(", {}, cannot be played from {state}", quoted(name))
        };
        if let Some(action) = self.scramble_move(name) {
            let Rules { orientations, values, .. } = &self.rules;
            let action = if is_undone { action.inverse(orientations, values) } else { action };
            let next =
                self.rules.play(&action, &ends[0].0).ok_or_else(|| is_illegal(&ends[0].0))?;
            return Ok(smallvec![(next, 0)]);
        }
        let (mut which, times) =
            self.find_power(name).ok_or_else(|| format!(": {}", self.unknown_move(name)))?;
        if is_undone {
            let lacking = || format!(": the puzzle has no move that undoes {}", quoted(name));
            which = self.inverse_of(which, &ends[0].0).ok_or_else(lacking)?;
        }
        for _ in 0..times {
            let later = self.play_by_name(&ends, which);
            if later.is_empty() {
                return Err(is_illegal(&ends[0].0));
            }
            ends = later;
        }
        Ok(ends)
    }

    /// The move that undoes this one, if the puzzle has it. A generated move is only known to undo
    /// another from this `state`.
    fn inverse_of(&self, which: Move, state: &State) -> Option<Move> {
        if self.generated.is_some() {
            let leads_back = |next: &State| self.play(next, which).as_ref() == Some(state);
            return Some(self.successors(state).into_iter().find(|(_, next)| leads_back(next))?.0);
        }
        let steps = |actions: &[Action]| -> Vec<Vec<Step>> {
            actions.iter().map(|action| action.steps().to_vec()).sorted().collect()
        };
        let name = self.move_name(which);
        let undone = steps(&self.rules.undos[self.moves.entries[which.0].branches.clone()]);
        let named = name.strip_suffix('\'').map_or_else(|| format!("{name}'"), str::to_owned);
        let mut candidates = self.moves.find_exactly(&named).into_iter().chain(self.moves());
        candidates.find(|&other| steps(self.branches(other)) == undone)
    }

    /// The action of a name that only a scramble may use, such as a rotation or a power of one.
    fn scramble_move(&self, name: &str) -> Option<Action> {
        if self.scramble_moves.is_empty() || self.find_move(name).is_some() {
            return None;
        }
        let Rules { orientations, values, .. } = &self.rules;
        power_by_name(&in_ascii_form(name), &self.scramble_moves, orientations, values)?
            .branches
            .pop()
    }

    /// Every move name that a scramble may use, except for further powers.
    pub(crate) fn scramble_names(&self) -> impl Iterator<Item = &str> {
        let own = self.moves().map(|own| self.move_name(own));
        own.chain(self.scramble_moves.iter().map(|named| named.name.as_str()))
    }

    fn unknown_move(&self, name: &str) -> String {
        let mut known = self.scramble_names();
        if !self.is_case_sensitive {
            return format!("unknown move {}{}", quoted(name), hint(name, known));
        }
        // Give no hint: on a twisty puzzle, the most similar name is quite a different move.
        let known = excerpt(&known.join(" "), 400);
        let more =
            if self.cube_rotations.is_some() { ", Rw or r and so on, M E S, x y z" } else { "" };
        format!("unknown move {}; the moves are {known}{more}, and their powers", quoted(name))
    }

    /// Whether `word` consists only of move names.
    pub(crate) fn names_moves(&self, word: &str) -> bool {
        self.move_names_in(word).all(|name| self.names_a_move(name))
    }

    fn names_a_move(&self, name: &str) -> bool {
        self.find_power(name).is_some()
            || self.scramble_move(name).is_some()
            || self.cube_rotations.is_some()
                && LayerTurn::parse(&in_ascii_form(name), false).is_some()
    }

    /// The move names in `text`, without the `.` that marks a pause. If every move is one letter,
    /// the names need no separator.
    fn move_names_in<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        let has_letters = self.has_letter_moves();
        let words = tokens(text).filter(|&word| word != "." || self.names_a_move(word));
        words.flat_map(move |word| {
            let is_run = has_letters && !self.names_a_move(word);
            word.split_inclusive(move |_| is_run)
        })
    }

    /// The move that `name` stands for, and how many times it is played.
    fn find_power(&self, name: &str) -> Option<(Move, usize)> {
        if let Some(which) = self.find_move(name) {
            return Some((which, 1));
        }
        let name = in_ascii_form(name);
        let (base, suffix) = name.split_at(stem(&name).len());
        let digits = suffix.trim_matches(['\'', '^']);
        let times = digits.parse().ok().filter(|times| (2..=MAX_EXPONENT).contains(times))?;
        let which = match suffix.matches('\'').count() {
            0 => self.find_move(base),
            1 => self.find_move(&format!("{base}'")),
            _ => None,
        };
        Some((which?, times))
    }
}
