//! What ksolve+ has beyond twsearch: bandages (pieces glued together), and hints to its solver.

use itertools::Itertools;
use num_integer::Integer;

use super::lines::Line;
use super::{MAX_SET_PIECES, Solved, TwsReader};
use crate::definition::{Action, Bandage, Cell, Declaration, MAX_ORIENTATIONS, Notation};
use crate::support::error::Result;

pub(super) const KEYWORDS: [&str; 7] = [
    "Block",
    "Ignore",
    "ForbiddenPairs",
    "ForbiddenGroups",
    "MoveLimits",
    "Multiplicators",
    "ParallelMoves",
];

fn is_keyword(word: &str) -> bool {
    super::KEYWORDS.iter().chain(&KEYWORDS).any(|known| known.eq_ignore_ascii_case(word))
}

#[derive(Default)]
pub(super) struct Extensions {
    /// For each move, its marked cells, which it carries along unchanged, like a face's centre.
    pub(super) marked: Vec<Vec<Cell>>,
}

impl<'a> TwsReader<'a> {
    pub(super) fn ksolve_block(&mut self, opened: usize, keyword: &str) -> Result<()> {
        match keyword {
            "Block" => self.bandage(opened),
            // `Ignore` only lists what a scramble may leave open.
            "Ignore" => self.block(opened).map(drop),
            "ForbiddenPairs" | "ForbiddenGroups" => {
                if !self.lines_until_end(opened)?.is_empty() {
                    let note = format!(
                        "{}:{opened}: `{keyword}` is not applied, so a solution may have two of its \
                         moves in a row. The counts are the same as ksolve's.",
                        self.source.name
                    );
                    self.declaration().notes.push(note);
                }
                Ok(())
            }
            // ksolve skips the remaining blocks too.
            _ => self.lines_until_end(opened).map(drop),
        }
    }

    pub(super) fn lines_until_end(&mut self, opened: usize) -> Result<Vec<Line<'a>>> {
        self.lines_naming(&[], opened)
    }

    /// Reads the lines up to `End`. A keyword means that `End` is missing, unless it is in `names`.
    fn lines_naming(&mut self, names: &[&str], opened: usize) -> Result<Vec<Line<'a>>> {
        let is_name = |word: &str| names.iter().any(|name| name.eq_ignore_ascii_case(word));
        let mut lines = Vec::new();
        for line in self.lines.by_ref() {
            match line.tokens[..] {
                [word] if word.eq_ignore_ascii_case("End") => return Ok(lines),
                [word] if is_name(word) => lines.push(line),
                [word, ..] if is_keyword(word) => break,
                _ => lines.push(line),
            }
        }
        self.fail(opened, "this block has no `End`")
    }

    /// Reads a `Block`: the names of sets, each followed by a line of its glued pieces.
    fn bandage(&mut self, opened: usize) -> Result<()> {
        let names = self.sets.iter().map(|set| set.name).collect_vec();
        let lines = self.lines_naming(&names, opened)?;
        let Solved { declaration, .. } = self.solved.as_ref().expect("it follows the solved state");
        let mut pieces = Vec::new();
        for pair in lines.chunks(2) {
            let ([name], Some(Line { number, tokens })) = (&pair[0].tokens[..], pair.get(1)) else {
                return self
                    .fail(pair[0].number, "expected a set's name alone, and a line of its pieces");
            };
            let set = &self.sets[self.find_set(pair[0].number, name)?];
            for token in tokens {
                let piece = self.number(*number, "a piece", token, 0..=MAX_SET_PIECES)?;
                let Some(value) = declaration.notation.value(set.cells.start, &piece.to_string())
                else {
                    return self.fail(*number, format!("set {name} has no piece {piece}"));
                };
                pieces.push(value);
            }
        }
        let pieces = pieces.into_iter().unique().collect_vec();
        if pieces.len() > 1 {
            self.declaration().bandages.push(Bandage { pieces, line: opened });
        }
        Ok(())
    }
}

impl Extensions {
    /// Makes each move twist its marked pieces, so that all its powers carry them along too. The
    /// sets of those pieces get orientations for this purpose, which no piece shows.
    pub(super) fn keep_marks(
        &self,
        declaration: &mut Declaration,
    ) -> std::result::Result<(), String> {
        let Declaration { notation, moves, bandages, .. } = declaration;
        if bandages.is_empty() {
            return Ok(());
        }
        let before = notation.orientations();
        let order_of = |action: &Action| action.order(&before, MAX_ORIENTATIONS as u64);
        let marking =
            moves.iter_mut().zip(&self.marked).filter(|(_, cells)| !cells.is_empty()).collect_vec();
        let common = marking.iter().try_fold(1, |common: u64, (named, _)| {
            Some(common.lcm(&order_of(&named.branches[0])?))
                .filter(|&own| own <= MAX_ORIENTATIONS as u64)
        });
        let common = common.ok_or_else(|| {
            format!(
                "the moves that turn pieces without orientations must all return within \
                 {MAX_ORIENTATIONS} turns together"
            )
        })?;

        let mut sets = notation.sets.clone();
        for &cell in self.marked.iter().flatten() {
            let set = &mut sets[notation.set_of(cell.into())];
            set.orientations = common as u16;
            set.labels.iter_mut().for_each(|label| label.orientation_blind = true);
        }
        *notation = Notation::new(sets)?;
        let after = notation.orientations();
        for (named, cells) in marking {
            let action = &mut named.branches[0];
            let twist = common / order_of(action).expect("it divides the common order") % common;
            let turn = Action::twisting(cells.iter().map(|&cell| cell.into()), twist as u16);
            *action = action.then(&turn, &after);
        }
        Ok(())
    }
}
