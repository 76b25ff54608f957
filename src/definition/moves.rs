//! From the moves that a definition declares to the moves that cost 1.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::action::{Action, Condition};
use super::rules::{Cell, Value, Values};
use crate::support::phrases::{grouped, quoted, unknown};
use crate::support::text::is_separator;

/// The highest order of a move whose powers are all moves.
const MAX_ORDER: u64 = 1_000;
/// The most moves, powers included.
const MAX_MOVES: usize = 10_000;
/// The most cells that all moves together may touch.
const MAX_STEPS: usize = 5_000_000;

/// Which powers of a declared move cost 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Metric {
    /// Every power of a turn costs 1
    Half,
    /// Only a turn and its inverse cost 1
    Quarter,
}

/// A named move. At most one of its cases applies to any state.
#[derive(Clone, Debug)]
pub(crate) struct NamedMove {
    pub(crate) name: String,
    pub(crate) cases: Vec<Action>,
}

impl NamedMove {
    pub(crate) fn new(name: impl Into<String>, action: Action) -> Self {
        Self { name: name.into(), cases: vec![action] }
    }

    /// Refuses cases that can apply at once.
    pub(super) fn check_cases(&self, unique_pieces: &[bool]) -> Result<(), String> {
        let overlap =
            |&[a, b]: &[usize; 2]| !exclusive(&self.cases[a], &self.cases[b], unique_pieces);
        let Some([first, second]) = (0..self.cases.len()).array_combinations().find(overlap) else {
            return Ok(());
        };
        let (name, rule) = (
            quoted(&self.name),
            "their conditions must exclude each other, and a goal must have just one blank",
        );
        Err(format!(
            "cases {} and {} of move {name} can apply at once: {rule}",
            first + 1,
            second + 1
        ))
    }

    /// Its one action, if it can always be played.
    pub(crate) fn unconditional(&self) -> Option<&Action> {
        match &self.cases[..] {
            [action] if action.conditions().is_empty() => Some(action),
            _ => None,
        }
    }
}

/// Refuses a name that could not be read back from a list of moves.
pub(crate) fn check_move_name(name: &str) -> Result<(), String> {
    let breaks = |c: char| is_separator(c) || c.is_control() || c == char::REPLACEMENT_CHARACTER;
    if name.is_empty() || name.contains(breaks) || name.eq_ignore_ascii_case("unsolvable") {
        let rule = "a name is one word of UTF-8 text, without commas, quotes or brackets";
        return Err(format!("{} cannot name a move: {rule}", quoted(name)));
    }
    Ok(())
}

/// The move that `name` stands for: a declared one, or a power of one such as `U2` or `R'`.
pub(crate) fn power_by_name(
    name: &str,
    declared: &[NamedMove],
    orientations: &[u16],
    values: &Values,
) -> Option<NamedMove> {
    if let Some(exact) = declared.iter().find(|base| base.name == name) {
        return Some(exact.clone());
    }
    let (stem, inverted) = name.strip_suffix('\'').map_or((name, false), |stem| (stem, true));
    let (base, exponent) = declared
        .iter()
        .filter_map(|base| {
            let suffix = stem.strip_prefix(&base.name)?;
            // `U12` is a mistake, not the square of `U1`.
            let runs_on =
                base.name.ends_with(|c: char| c.is_ascii_digit()) && !suffix.starts_with('^');
            match suffix.trim_start_matches('^') {
                "" => Some((base, 1)),
                digits if runs_on || digits.starts_with(['+', '0']) => None,
                digits => Some((base, digits.parse().ok()?)),
            }
        })
        .max_by_key(|(base, _)| base.name.len())?;
    let mut cases = match exponent {
        1 => base.cases.clone(),
        _ => vec![base.unconditional()?.power(exponent, orientations)],
    };
    if inverted {
        cases = cases.iter().map(|case| case.inverse(orientations, values)).collect();
    }
    Some(NamedMove { name: name.to_owned(), cases })
}

/// Decides which moves cost 1.
pub(super) struct Expansion<'a> {
    pub(super) declared: &'a [NamedMove],
    pub(super) metric: Metric,
    pub(super) inverses: bool,
    pub(super) orientations: &'a [u16],
    pub(super) values: &'a Values,
}

/// The moves sorted by name, and pairs of another name and the name that it means.
type Expanded = (Vec<NamedMove>, Vec<(String, String)>);

impl Expansion<'_> {
    /// The moves named in `only`, or all, with their inverses or powers.
    ///
    /// An error comes with the name of the move at fault, if it is a declared one.
    pub(super) fn expand(&self, only: &[String]) -> Result<Expanded, (Option<String>, String)> {
        let mut moves = if only.is_empty() {
            self.declared.to_vec()
        } else {
            self.choose(only).map_err(|cause| (None, cause))?
        };
        let mut taken: FxHashSet<String> =
            moves.iter().chain(self.declared).map(|base| base.name.clone()).collect();
        let names_by_effect = |moves: &[NamedMove]| -> FxHashMap<Vec<Action>, String> {
            moves.iter().rev().map(|base| (base.cases.clone(), base.name.clone())).collect()
        };
        let (mut present, declared) = (names_by_effect(&moves), names_by_effect(self.declared));
        let steps =
            |base: &NamedMove| base.cases.iter().map(|case| case.steps().len()).sum::<usize>();
        let mut size: usize = moves.iter().map(steps).sum();
        let mut aliases = Vec::new();

        for base in moves.clone() {
            let at_fault = |cause: String| (Some(base.name.clone()), cause);
            for (suffix, cases) in self.powers(&base).map_err(at_fault)? {
                let mut name = format!("{}{suffix}", base.name);
                let mut separator = String::new();
                while !taken.insert(name.clone()) {
                    separator.push('^');
                    name = format!("{}{separator}{suffix}", base.name);
                }
                if let Some(twin) = present.get(&cases) {
                    aliases.push((name, twin.clone()));
                    continue;
                }
                let name = declared.get(&cases).cloned().unwrap_or(name);
                present.insert(cases.clone(), name.clone());
                let power = NamedMove { name, cases };
                size += steps(&power);
                moves.push(power);
            }
            if moves.len() > MAX_MOVES || size > MAX_STEPS {
                let (most, cells) = (grouped(MAX_MOVES), grouped(MAX_STEPS));
                return Err(at_fault(format!(
                    "the limit is {most} moves that touch {cells} cells in all, powers included"
                )));
            }
        }
        moves.sort_by(|a, b| a.name.cmp(&b.name));
        Ok((moves, aliases))
    }

    fn choose(&self, names: &[String]) -> Result<Vec<NamedMove>, String> {
        let mut chosen: Vec<NamedMove> = Vec::new();
        for name in names.iter().map(|name| name.trim()) {
            let known = self.declared.iter().map(|base| &base.name);
            let base = power_by_name(name, self.declared, self.orientations, self.values)
                .ok_or_else(|| format!("--moves: {}", unknown("move", name, known)))?;
            if chosen.iter().all(|other| other.name != base.name) {
                chosen.push(base);
            }
        }
        Ok(chosen)
    }

    /// The other powers of `base` that cost 1, each with the suffix that names it.
    fn powers(&self, base: &NamedMove) -> Result<Vec<(String, Vec<Action>)>, String> {
        let name = quoted(&base.name);
        if self.metric == Metric::Quarter {
            let back = base.cases.iter().map(|case| case.inverse(self.orientations, self.values));
            return Ok(self
                .inverses
                .then(|| ("'".to_owned(), back.collect()))
                .into_iter()
                .collect());
        }
        let action = base.unconditional().ok_or_else(|| {
            format!(
                "move {name} cannot always be played, so it has no powers; use --metric quarter"
            )
        })?;
        let order = action.order(self.orientations, MAX_ORDER).ok_or_else(|| {
            format!("move {name} has more than {MAX_ORDER} powers, the limit of the half metric; use --metric quarter")
        })?;
        // `U1` squared is `U1^2`, not `U12`.
        let caret = if base.name.ends_with(|c: char| c.is_ascii_digit()) { "^" } else { "" };
        let mut power = action.clone();
        let named = (2..order).map(|exponent| {
            power = power.then(action, self.orientations);
            let suffix = match order - exponent {
                1 => "'".to_owned(),
                back if back < exponent => format!("{caret}{back}'"),
                _ => format!("{caret}{exponent}"),
            };
            (suffix, vec![power.clone()])
        });
        Ok(named.collect())
    }
}

/// The moves `d`, `l`, `r` and `u` of a blank on a grid, and `d2` and so on up to `longest`.
pub(crate) fn slides(grid: &[Vec<Option<usize>>], blank: Value, longest: usize) -> Vec<NamedMove> {
    let mut moves = Vec::new();
    for (letter, down, right) in [("d", 1, 0), ("l", 0, -1), ("r", 0, 1), ("u", -1, 0)] {
        for length in 1..=longest as isize {
            let case = |row: usize, column: usize| {
                let cell = |step: isize| {
                    *grid
                        .get(row.checked_add_signed(down * step)?)?
                        .get(column.checked_add_signed(right * step)?)?
                };
                let path: Vec<usize> = (0..=length).map(cell).collect::<Option<_>>()?;
                let here = Condition { cell: path[0] as Cell, value: blank, holds: true };
                Some(Action::cycle(path.into_iter().rev()).when([here]))
            };
            let places = grid
                .iter()
                .enumerate()
                .flat_map(|(row, cells)| (0..cells.len()).map(move |column| (row, column)));
            let name = if length == 1 { letter.to_owned() } else { format!("{letter}{length}") };
            moves.push(NamedMove {
                name,
                cases: places.filter_map(|(row, column)| case(row, column)).collect(),
            });
        }
    }
    moves.retain(|slide| !slide.cases.is_empty());
    moves
}

/// Whether no state meets the conditions of both actions. `unique_pieces` tells which values belong to
/// a piece that a state has just one of.
fn exclusive(first: &Action, second: &Action, unique_pieces: &[bool]) -> bool {
    let denies = |one: &Action, other: &Action| {
        one.conditions().iter().filter(|needed| needed.holds).any(|needed| {
            let elsewhere = |rule: &Condition| {
                rule.holds && rule.value == needed.value && rule.cell != needed.cell
            };
            !other.permits(needed.cell, needed.value)
                || unique_pieces[usize::from(needed.value)]
                    && other.conditions().iter().any(elsewhere)
        })
    };
    denies(first, second) || denies(second, first)
}
