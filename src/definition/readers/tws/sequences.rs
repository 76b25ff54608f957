//! `MoveSequence` and `MoveAlias`: moves that are made of others.

use super::lines::Line;
use crate::definition::moves::{Alias, stem};
use crate::definition::readers::source_text::SourceText;
use crate::definition::{Action, Declaration, NamedMove, Values, power_by_name};
use crate::support::error::Result;
use crate::support::phrases::{quoted, unknown};

/// Adds sequences and aliases as moves, each once all the moves that it uses are there.
pub(super) fn add(
    source: SourceText<'_>,
    mut lines: Vec<Line<'_>>,
    declaration: &mut Declaration,
) -> Result<()> {
    let Declaration { notation, moves, aliases, .. } = declaration;
    let orientations = notation.orientations();
    while !lines.is_empty() {
        let known = Known { moves, orientations: &orientations, values: &notation.values };
        let is_ready = |line: &Line<'_>| line.tokens[2..].iter().all(|name| known.has(name));
        // If no line is ready, take the first, which then reports the error.
        let Line { number, tokens } = lines.remove(lines.iter().position(is_ready).unwrap_or(0));
        let mut product = Action::default();
        for name in &tokens[2..] {
            let next = known.action(name).map_err(|cause| source.error(number, cause))?;
            product = product.then(&next, &orientations);
        }
        if tokens[0].eq_ignore_ascii_case("MoveAlias") {
            aliases.push(Alias { name: tokens[1].to_owned(), meaning: tokens[2].to_owned() });
        }
        moves.push(NamedMove::new(tokens[1], product));
    }
    Ok(())
}

/// The moves that have been read so far.
struct Known<'a> {
    moves: &'a [NamedMove],
    orientations: &'a [u16],
    values: &'a Values,
}

impl Known<'_> {
    fn has(&self, name: &str) -> bool {
        self.as_elsewhere(name).is_some() || self.as_in_twsearch(name).is_some()
    }

    /// The action of a name in a sequence. Fails if the name is unknown or ambiguous.
    fn action(&self, name: &str) -> std::result::Result<Action, String> {
        match (self.as_elsewhere(name), self.as_in_twsearch(name)) {
            (Some(own), Some((base, theirs))) if own != theirs => Err(format!(
                "{} is ambiguous: twsearch takes it for a power of {}, and another move has that \
                 name; rename one of them",
                quoted(name),
                quoted(base)
            )),
            (Some(action), _) | (None, Some((_, action))) => Ok(action),
            (None, None) if name.contains(['[', ']', '(', ')', ':']) || stem(name).is_empty() => {
                Err(format!(
                    "{} is not a move: a sequence has no commutators, conjugates or powers of \
                     groups, so write its moves out",
                    quoted(name)
                ))
            }
            (None, None) => Err(unknown("move", name, self.moves.iter().map(|named| &named.name))),
        }
    }

    /// What the name means in a solution, or in a list of moves to use.
    fn as_elsewhere(&self, name: &str) -> Option<Action> {
        power_by_name(name, self.moves, self.orientations, self.values)?.branches.pop()
    }

    /// The base move and the action that twsearch reads: the first move with a power of this name.
    fn as_in_twsearch(&self, name: &str) -> Option<(&str, Action)> {
        self.moves.iter().find_map(|base| {
            let suffix = name.strip_prefix(&base.name)?;
            Some((base.name.as_str(), self.power(&base.branches[0], suffix)?))
        })
    }

    /// The power that `suffix` names. twsearch counts the shorter way round, forwards on a tie.
    fn power(&self, action: &Action, suffix: &str) -> Option<Action> {
        if suffix.is_empty() {
            return Some(action.clone());
        }
        let digits = suffix.strip_suffix('\'').unwrap_or(suffix);
        let turns: u64 = if digits.is_empty() { 1 } else { digits.parse().ok()? };
        if !digits.is_empty() && (turns < 2 || turns.to_string() != digits) {
            return None;
        }
        let order = action.order(self.orientations, u32::MAX.into())?;
        let back = order.checked_sub(turns)?;
        if digits == suffix {
            (turns <= back).then(|| action.power(turns, self.orientations))
        } else {
            (turns < back).then(|| action.power(back, self.orientations))
        }
    }
}
