//! Expands the declared moves into everything that counts as one move, such as inverses and powers.

use std::fmt;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::action::{Action, Condition};
use super::branches::Stock;
use super::state::{Cell, Value, Values};
use crate::support::phrases::{grouped, hint, quoted};
use crate::support::text::is_separator;

/// The highest order of a move whose powers are all moves.
const MAX_ORDER: u64 = 1_000;
/// The most moves, powers included.
pub(super) const MAX_UNIT_MOVES: usize = 10_000;
/// The most cells that all moves together may touch.
const MAX_STEPS: usize = 5_000_000;

/// What counts as one move. `Half` and `Quarter` are for declared moves, and the rest for boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Metric {
    /// Every power of a move costs 1.
    Half,
    /// Only a move and its inverse cost 1.
    Quarter,
    /// A piece may go any distance: a car along its lane, a block along any path, and a peg over
    /// one peg after another.
    Move,
    /// A piece goes to the next cell, or a peg makes one jump.
    Step,
    /// In Sokoban, a push costs 1, and walking costs 0.
    Push,
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Half => "half",
            Self::Quarter => "quarter",
            Self::Move => "move",
            Self::Step => "step",
            Self::Push => "push",
        })
    }
}

/// A move with its name and its branches, which are alternative actions. At most one branch of a
/// declared move applies to any state. If two branches can end in the same state, the move's
/// inverse has several results there.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct NamedMove {
    pub(super) name: String,
    pub(super) branches: Vec<Action>,
}

/// Another name for a move.
#[derive(Clone)]
pub(super) struct Alias {
    pub(super) name: String,
    pub(super) meaning: String,
}

/// What a name means once every alias in it is replaced: `B'` is `R'` if `B` is `A` and `A` is `R`.
pub(super) fn without_aliases(name: &str, aliases: &[Alias], declared: &[NamedMove]) -> String {
    let mut name = name.to_owned();
    // An alias is listed after the aliases that it uses.
    for alias in aliases.iter().rev() {
        let Some(suffix) = name.strip_prefix(&alias.name) else { continue };
        let is_plain = !alias.meaning.ends_with(|c: char| c.is_ascii_digit() || c == '\'');
        let replaced = format!("{}{suffix}", alias.meaning);
        // A move that is declared as `R2` need not be the square of `R`.
        let is_a_power = is_plain
            && stem(&name) == alias.name
            && declared.iter().all(|named| named.name != replaced);
        if suffix.is_empty() || is_a_power {
            name = replaced;
        }
    }
    name
}

/// A name without what could be its exponent.
pub(super) fn stem(name: &str) -> &str {
    name.trim_end_matches(|c: char| c.is_ascii_digit() || "'^~".contains(c))
}

/// Why a move cannot be used. Each variant holds the move's name and the cause.
pub(super) enum MoveError {
    /// The user asked for a move that the puzzle lacks.
    NotDeclared {
        name: String,
        cause: String,
    },
    Invalid {
        name: String,
        cause: String,
    },
}

impl NamedMove {
    pub(super) fn new(name: impl Into<String>, action: Action) -> Self {
        Self { name: name.into(), branches: vec![action] }
    }

    fn invalid(&self, cause: String) -> MoveError {
        MoveError::Invalid { name: self.name.clone(), cause }
    }

    /// Refuses branches that can apply at once.
    pub(super) fn check_branches(&self, stock: &Stock<'_>) -> Result<(), MoveError> {
        let Some([first, second]) = stock.first_overlap(&self.branches) else { return Ok(()) };
        Err(self.invalid(format!(
            "cases {} and {} of move {} can apply at once: their conditions must exclude each \
             other, and a goal must have just one blank",
            first + 1,
            second + 1,
            quoted(&self.name)
        )))
    }

    /// The move's only action, if that action has no conditions.
    pub(super) fn unconditional(&self) -> Option<&Action> {
        match &self.branches[..] {
            [action] if action.conditions().is_empty() => Some(action),
            _ => None,
        }
    }

    fn steps(&self) -> usize {
        self.branches.iter().map(|branch| branch.steps().len()).sum()
    }

    /// Whether a number right after the name would seem to be part of it.
    fn ends_in_a_digit(&self) -> bool {
        self.name.ends_with(|c: char| c.is_ascii_digit())
    }

    /// The suffix that names a power of this move. `U1` squared is `U1^2`, not `U12`.
    fn suffix(&self, exponent: u64) -> String {
        match exponent {
            1 => String::new(),
            _ if self.ends_in_a_digit() => format!("^{exponent}"),
            _ => exponent.to_string(),
        }
    }

    /// The exponent that `name` gives this move, as `U2` gives `U` a 2.
    fn exponent_in(&self, name: &str) -> Option<u64> {
        let suffix = name.strip_prefix(&self.name)?;
        // `U12` is a mistake, not the square of `U1`.
        let runs_on = self.ends_in_a_digit() && !suffix.starts_with('^');
        match suffix.trim_start_matches('^') {
            "" => Some(1),
            digits if runs_on || digits.starts_with(['+', '0']) => None,
            digits => digits.parse().ok(),
        }
    }
}

/// Refuses a name that could not be read back from a list of moves.
pub(super) fn check_move_name(name: &str) -> Result<(), String> {
    let breaks = |c: char| is_separator(c) || c.is_control() || c == char::REPLACEMENT_CHARACTER;
    if name.is_empty() || name.contains(breaks) || name.eq_ignore_ascii_case("unsolvable") {
        let rule = "a name is one word of UTF-8 text, without commas, quotes or brackets";
        return Err(format!("{} cannot name a move: {rule}", quoted(name)));
    }
    Ok(())
}

/// The move that `name` stands for: a declared one, or a power of one such as `U2` or `R'`.
pub(super) fn power_by_name(
    name: &str,
    declared: &[NamedMove],
    orientations: &[u16],
    values: &Values,
) -> Option<NamedMove> {
    if let Some(exact) = declared.iter().find(|named| named.name == name) {
        return Some(exact.clone());
    }
    let forwards = name.strip_suffix('\'').unwrap_or(name);
    let (base, exponent) = declared
        .iter()
        .filter_map(|base| Some((base, base.exponent_in(forwards)?)))
        .max_by_key(|(base, _)| base.name.len())?;
    let mut branches = match exponent {
        1 => base.branches.clone(),
        _ => vec![base.unconditional()?.power(exponent, orientations)],
    };
    if forwards != name {
        branches = branches.iter().map(|branch| branch.inverse(orientations, values)).collect();
    }
    Some(NamedMove { name: name.to_owned(), branches })
}

/// Decides what counts as one move. Stored files depend on the names that it gives the moves.
pub(super) struct Expansion<'a> {
    pub(super) declared: &'a [NamedMove],
    pub(super) metric: Metric,
    pub(super) inverses: bool,
    pub(super) orientations: &'a [u16],
    pub(super) values: &'a Values,
}

/// A power of a move, with the suffix that it adds to the move's name.
struct Power {
    suffix: String,
    branches: Vec<Action>,
}

impl Expansion<'_> {
    /// The moves named in `only`, or all, with their inverses or powers, sorted by name. A power
    /// that does what another move does is only an alias.
    pub(super) fn expand(
        &self,
        only: &[String],
    ) -> Result<(Vec<NamedMove>, Vec<Alias>), MoveError> {
        let bases = if only.is_empty() { self.declared.to_vec() } else { self.choose(only)? };
        let mut taken: FxHashSet<String> =
            bases.iter().chain(self.declared).map(|named| named.name.clone()).collect();
        let declared = names_by_effect(self.declared);
        let mut present = names_by_effect(&bases);
        let mut steps: usize = bases.iter().map(NamedMove::steps).sum();
        let mut moves = bases.clone();
        let mut aliases = Vec::new();

        let mut spellings = Vec::new();
        for base in &bases {
            let powers = self.powers(base)?;
            if self.metric == Metric::Half {
                spellings.extend(other_spellings(base, &powers));
            }
            for Power { suffix, branches } in powers {
                let name = take_free_name(&base.name, &suffix, &mut taken);
                if let Some(twin) = present.get(&branches) {
                    aliases.push(Alias { name, meaning: twin.clone() });
                    continue;
                }
                let name = declared.get(&branches).cloned().unwrap_or(name);
                present.insert(branches.clone(), name.clone());
                let power = NamedMove { name, branches };
                steps += power.steps();
                moves.push(power);
            }
            if moves.len() > MAX_UNIT_MOVES || steps > MAX_STEPS {
                return Err(base.invalid(format!(
                    "the limit is {} moves that touch {} cells in all, powers included",
                    grouped(MAX_UNIT_MOVES),
                    grouped(MAX_STEPS)
                )));
            }
        }
        for NamedMove { name, branches } in spellings {
            if !taken.contains(&name) {
                aliases.push(Alias { name, meaning: present[&branches].clone() });
            }
        }
        moves.sort_by(|a, b| a.name.cmp(&b.name));
        Ok((moves, aliases))
    }

    pub(super) fn choose(&self, names: &[String]) -> Result<Vec<NamedMove>, MoveError> {
        let mut chosen = Vec::new();
        for name in names.iter().unique() {
            let Some(named) = power_by_name(name, self.declared, self.orientations, self.values)
            else {
                let known = self.declared.iter().map(|named| &named.name);
                let cause = format!("unknown move {}{}", quoted(name), hint(name, known));
                return Err(MoveError::NotDeclared { name: name.to_owned(), cause });
            };
            chosen.push(named);
        }
        Ok(chosen)
    }

    /// The other powers of `base` that count as one move.
    fn powers(&self, base: &NamedMove) -> Result<Vec<Power>, MoveError> {
        match self.metric {
            Metric::Half => self.all_powers(base),
            Metric::Quarter if self.inverses => {
                let undo = |branch: &Action| branch.inverse(self.orientations, self.values);
                let branches = base.branches.iter().map(undo).collect();
                Ok(vec![Power { suffix: "'".to_owned(), branches }])
            }
            Metric::Quarter | Metric::Move | Metric::Step | Metric::Push => Ok(Vec::new()),
        }
    }

    fn all_powers(&self, base: &NamedMove) -> Result<Vec<Power>, MoveError> {
        let name = quoted(&base.name);
        let Some(action) = base.unconditional() else {
            return Err(base.invalid(format!(
                "move {name} cannot always be played, so it has no powers; use the quarter metric"
            )));
        };
        let Some(order) = action.order(self.orientations, MAX_ORDER) else {
            return Err(base.invalid(format!(
                "move {name} has more than {MAX_ORDER} powers, the limit of the half metric; use \
                 the quarter metric"
            )));
        };
        let mut powers = Vec::new();
        let mut power = action.clone();
        for exponent in 2..order {
            power = power.then(action, self.orientations).at_cost(action.cost());
            let back = order - exponent;
            let suffix =
                if back < exponent { base.suffix(back) + "'" } else { base.suffix(exponent) };
            powers.push(Power { suffix, branches: vec![power.clone()] });
        }
        Ok(powers)
    }
}

/// Names each power of `base` both forwards and backwards: a cube's `R2` is also `R2'`, and `R'` is
/// `R3`. `powers` must hold every power from the second on.
fn other_spellings(base: &NamedMove, powers: &[Power]) -> Vec<NamedMove> {
    let order = powers.len() as u64 + 2;
    let all = [&base.branches].into_iter().chain(powers.iter().map(|power| &power.branches));
    let mut spellings = Vec::new();
    for (exponent, branches) in (1..).zip(all) {
        for suffix in [base.suffix(exponent), base.suffix(order - exponent) + "'"] {
            let name = format!("{}{suffix}", base.name);
            spellings.push(NamedMove { name, branches: branches.clone() });
        }
    }
    spellings
}

/// The name of the first move that has each list of branches.
fn names_by_effect(moves: &[NamedMove]) -> FxHashMap<Vec<Action>, String> {
    moves.iter().rev().map(|named| (named.branches.clone(), named.name.clone())).collect()
}

/// Joins `base` and `suffix` with enough carets to make an unused name, and adds it to `taken`.
pub(super) fn take_free_name(base: &str, suffix: &str, taken: &mut FxHashSet<String>) -> String {
    let mut carets = String::new();
    loop {
        let name = format!("{base}{carets}{suffix}");
        if taken.insert(name.clone()) {
            return name;
        }
        carets.push('^');
    }
}

/// The moves `d`, `l`, `r` and `u` of a blank on a grid, and `d2` and so on up to `longest`.
pub(super) fn slides(grid: &[Vec<Option<usize>>], blank: Value, longest: usize) -> Vec<NamedMove> {
    let mut moves = Vec::new();
    for (letter, direction) in [("d", [1, 0]), ("l", [0, -1]), ("r", [0, 1]), ("u", [-1, 0])] {
        for length in 1..=longest {
            let mut branches = Vec::new();
            for (row, cells) in grid.iter().enumerate() {
                for column in 0..cells.len() {
                    let Some(path) = path(grid, [row, column], direction, length) else { continue };
                    let blank_is_here =
                        Condition { cell: path[0] as Cell, value: blank, holds: true };
                    branches.push(Action::cycle(path.into_iter().rev()).when([blank_is_here]));
                }
            }
            if !branches.is_empty() {
                let name =
                    if length == 1 { letter.to_owned() } else { format!("{letter}{length}") };
                moves.push(NamedMove { name, branches });
            }
        }
    }
    moves
}

/// The cells from a grid square to the square `length` steps away, if the grid has them all.
fn path(
    grid: &[Vec<Option<usize>>],
    [row, column]: [usize; 2],
    [down, right]: [isize; 2],
    length: usize,
) -> Option<Vec<usize>> {
    let mut cells = Vec::new();
    for step in 0..=length as isize {
        let row = grid.get(row.checked_add_signed(down * step)?)?;
        cells.push((*row.get(column.checked_add_signed(right * step)?)?)?);
    }
    Some(cells)
}
