//! The definition format of ksolve and twsearch.

mod ksolve;
mod lines;
mod scrambles;
mod sequences;
mod words;

use std::ops::{Range, RangeInclusive};

use itertools::Itertools;

use super::orbits::{ONLY_ROTATIONS, Orbit, Piece, declaration_of, is_rotation};
use super::source_text::SourceText;
use crate::definition::{Action, Cell, Declaration, MAX_CELLS, NamedMove, Step};
use crate::support::error::Result;
use crate::support::phrases::{counted, grouped, number_within, quoted, unknown};
use crate::support::text::{ascii_form, in_ascii_form};
use ksolve::Extensions;
use lines::Line;

const KEYWORDS: [&str; 9] = [
    "Name",
    "Set",
    "Solved",
    "StartState",
    "Move",
    "MoveTransformation",
    "MoveSequence",
    "MoveAlias",
    "Illegal",
];
/// The limits of twsearch itself, for one set.
const MAX_SET_PIECES: usize = 255;
const MAX_SET_ORIENTATIONS: usize = 127;

struct DeclaredSet<'a> {
    name: &'a str,
    cells: Range<usize>,
    orientations: u16,
}

/// A set's lines in a block: none, a line of pieces, or lines of pieces and of orientations.
type SetLines<'a> = Vec<Line<'a>>;

/// What is known once the solved state has been read.
struct Solved {
    declaration: Declaration,
    /// The number of a set's first piece: 1 in `Solved`, and 0 in `StartState`.
    first_piece: usize,
}

struct TwsReader<'a> {
    source: SourceText<'a>,
    lines: std::vec::IntoIter<Line<'a>>,
    name: String,
    sets: Vec<DeclaredSet<'a>>,
    solved: Option<Solved>,
    /// Sequences and aliases, which may use moves from further down.
    derived: Vec<Line<'a>>,
    /// The data that only ksolve's format has, or `None` in a file of twsearch.
    ksolve: Option<Extensions>,
}

pub(super) fn read(source: SourceText<'_>) -> Result<Declaration> {
    TwsReader::of(source, None)?.finish()
}

pub(super) fn read_ksolve(source: SourceText<'_>) -> Result<Declaration> {
    TwsReader::of(source, Some(Extensions::default()))?.finish()
}

/// What is wrong with a statement that has the wrong tokens, or stands in the wrong place.
fn misuse(keyword: &str, after_solved: bool) -> String {
    match (keyword, after_solved) {
        ("Set" | "Solved" | "StartState", true) => {
            format!("`{keyword}` cannot come after the solved state")
        }
        ("Name", _) => "expected `Name NAME`".into(),
        ("Set", _) => "expected `Set NAME PIECES ORIENTATIONS`".into(),
        ("Solved" | "StartState", _) => format!("expected `{keyword}` alone on its line"),
        (_, false) => format!("`{keyword}` must come after the `Solved` block"),
        ("Illegal", _) => "expected `Illegal SET POSITION PIECE...`".into(),
        ("MoveSequence", _) => "expected `MoveSequence NAME MOVE...`".into(),
        ("MoveAlias", _) => "expected `MoveAlias NAME MOVE`".into(),
        ("Move" | "MoveTransformation", _) => format!("expected `{keyword} NAME`"),
        _ => format!("expected `{keyword}` alone on its line"),
    }
}

impl<'a> TwsReader<'a> {
    /// Reads all statements.
    fn of(source: SourceText<'a>, ksolve: Option<Extensions>) -> Result<Self> {
        let mut reader = Self {
            source,
            lines: Vec::new().into_iter(),
            name: String::new(),
            sets: Vec::new(),
            solved: None,
            derived: Vec::new(),
            ksolve,
        };
        reader.begin(source);
        while let Some(line) = reader.lines.next() {
            reader.statement(line)?;
        }
        Ok(reader)
    }

    /// Makes the reader continue with the lines of `source`.
    fn begin(&mut self, source: SourceText<'a>) {
        let mut lines = lines::split(source.text);
        if self.ksolve.is_some() {
            let sets = self.sets.iter().map(|set| (set.name, set.cells.len()));
            lines = words::in_usual_layout(lines, sets.collect());
        }
        self.source = source;
        self.lines = lines.into_iter();
    }

    fn fail<T>(&self, line: usize, cause: impl std::fmt::Display) -> Result<T> {
        Err(self.source.error(line, cause))
    }

    fn declaration(&mut self) -> &mut Declaration {
        &mut self.solved.as_mut().expect("moves come after the solved state").declaration
    }

    fn statement(&mut self, line: Line<'a>) -> Result<()> {
        let number = line.number;
        let first = line.tokens[0];
        let more = self.ksolve.as_ref().map_or(&[][..], |_| &ksolve::KEYWORDS);
        let keywords = KEYWORDS.iter().chain(more).copied();
        let Some(keyword) = keywords.clone().find(|known| known.eq_ignore_ascii_case(first)) else {
            let cause = unknown("keyword", first, keywords);
            return self.fail(number, format!("{cause} (a comment starts with #)"));
        };
        match (keyword, &line.tokens[1..], self.solved.is_some()) {
            ("Name", name @ [_, ..], _) => self.name = name.join(" "),
            ("Set", &[name, pieces, orientations], false) => {
                self.set(number, name, pieces, orientations)?
            }
            ("Solved", [], false) => self.solved_state(number, 1)?,
            ("StartState", [], false) => self.solved_state(number, 0)?,
            ("Move" | "MoveTransformation", &[name], true) => {
                self.base_move(number, name, keyword == "Move")?
            }
            ("MoveSequence", &[name, _, ..], true) | ("MoveAlias", &[name, _], true) => {
                self.declare(number, name)?;
                self.derived.push(line);
            }
            ("Illegal", [set, position, pieces @ ..], true) => {
                self.illegal(number, set, position, pieces)?
            }
            (_, [], true) if more.contains(&keyword) => self.ksolve_block(number, keyword)?,
            (_, _, after_solved) => return self.fail(number, misuse(keyword, after_solved)),
        }
        Ok(())
    }

    fn number(
        &self,
        line: usize,
        what: &str,
        token: &str,
        range: RangeInclusive<usize>,
    ) -> Result<usize> {
        number_within(what, &in_ascii_form(token), range).or_else(|cause| self.fail(line, cause))
    }

    fn set(&mut self, line: usize, name: &'a str, pieces: &str, orientations: &str) -> Result<()> {
        let pieces = self.number(line, "a set's number of pieces", pieces, 1..=MAX_SET_PIECES)?;
        let what = "a set's number of orientations";
        let orientations = self.number(line, what, orientations, 1..=MAX_SET_ORIENTATIONS)? as u16;
        let first = self.sets.last().map_or(0, |set| set.cells.end);
        if self.sets.iter().any(|set| set.name == name) {
            return self.fail(line, format!("duplicate set {}", quoted(name)));
        }
        if first + pieces > MAX_CELLS {
            let most = grouped(MAX_CELLS);
            return self.fail(line, format!("the sets have more than the limit of {most} pieces"));
        }
        self.sets.push(DeclaredSet { name, cells: first..first + pieces, orientations });
        Ok(())
    }

    /// The index of the set with this name. Letter case is ignored if that leaves a single match.
    fn find_set(&self, line: usize, name: &str) -> Result<usize> {
        if let Some(exact) = self.sets.iter().position(|set| set.name == name) {
            return Ok(exact);
        }
        let alike = self.sets.iter().positions(|set| set.name.eq_ignore_ascii_case(name));
        let names = self.sets.iter().map(|set| set.name);
        alike.exactly_one().or_else(|_| self.fail(line, unknown("set", name, names)))
    }

    /// Reads a block up to its `End`, and returns the lines of each set.
    fn block(&mut self, opened: usize) -> Result<Vec<SetLines<'a>>> {
        let mut block: Vec<SetLines<'a>> = vec![Vec::new(); self.sets.len()];
        let mut current: Option<usize> = None;
        while let Some(line) = self.lines.next() {
            let first = line.tokens[0];
            let names_a_set = self.sets.iter().any(|set| [set.name] == line.tokens[..]);
            let is_numeric =
                first.starts_with(|c: char| ascii_form(c).is_ascii_digit() || "?-".contains(c));
            if is_numeric && !(names_a_set && current.is_none()) {
                let Some(set) = current.filter(|&set| block[set].len() < 2) else {
                    return self.fail(line.number, "expected a set's name or `End`, not numbers");
                };
                self.check_length(&line, &self.sets[set])?;
                block[set].push(line);
                continue;
            }
            if let Some(set) = current.filter(|&set| block[set].is_empty()) {
                let name = self.sets[set].name;
                return self.fail(line.number, format!("expected the pieces of set {name}"));
            }
            if line.tokens.len() > 1 {
                let cause = format!(
                    "expected a set's name alone, or the `End` of the block on line {opened}"
                );
                return self.fail(line.number, cause);
            }
            if !names_a_set && first.eq_ignore_ascii_case("End") {
                return Ok(block);
            }
            let set = self.find_set(line.number, first)?;
            if !block[set].is_empty() {
                let cause = format!("duplicate set {} in this block", quoted(first));
                return self.fail(line.number, cause);
            }
            current = Some(set);
        }
        self.fail(opened, "this block has no `End`")
    }

    fn check_length(&self, line: &Line<'_>, set: &DeclaredSet<'_>) -> Result<()> {
        if line.tokens.len() == set.cells.len() {
            return Ok(());
        }
        let found = counted(line.tokens.len(), "number");
        let wanted = counted(set.cells.len(), "piece");
        self.fail(line.number, format!("found {found}, but set {} has {wanted}", set.name))
    }

    /// Reads a set's pieces, which must be in `range`. An omitted set has each piece in its place.
    fn pieces(
        &self,
        set: &DeclaredSet<'_>,
        lines: &SetLines<'_>,
        range: RangeInclusive<usize>,
    ) -> Result<Vec<usize>> {
        let Some(Line { number, tokens }) = lines.first() else {
            return Ok(range.take(set.cells.len()).collect());
        };
        tokens.iter().map(|token| self.number(*number, "a piece", token, range.clone())).collect()
    }

    /// A set's orientations. `None` stands for `?`, which only a state may have.
    fn orientations(
        &self,
        set: &DeclaredSet<'_>,
        lines: &SetLines<'_>,
        is_state: bool,
    ) -> Result<Vec<Option<u16>>> {
        let Some(Line { number, tokens }) = lines.get(1) else {
            return Ok(vec![Some(0); set.cells.len()]);
        };
        let mut orientations = Vec::new();
        for &token in tokens {
            if is_state && token == "?" {
                orientations.push(None);
            } else {
                // In ksolve, twisting a piece without orientations marks it as carried along.
                let can_mark = self.ksolve.is_some() && !is_state && set.orientations == 1;
                let range = 0..=if can_mark {
                    MAX_SET_ORIENTATIONS
                } else {
                    usize::from(set.orientations) - 1
                };
                orientations
                    .push(Some(self.number(*number, "an orientation", token, range)? as u16));
            }
        }
        Ok(orientations)
    }

    fn pieces_of_state(
        &self,
        set: &DeclaredSet<'_>,
        lines: &SetLines<'_>,
        first_piece: usize,
    ) -> Result<Vec<Piece>> {
        let numbers = self.pieces(set, lines, first_piece..=MAX_SET_PIECES)?;
        let pieces = numbers.into_iter().zip(self.orientations(set, lines, true)?);
        Ok(pieces.map(|(number, orientation)| Piece { number, orientation }).collect())
    }

    fn solved_state(&mut self, line: usize, first_piece: usize) -> Result<()> {
        if self.sets.is_empty() {
            return self.fail(line, "expected a `Set` before the solved state");
        }
        let mut orbits = Vec::new();
        for (lines, set) in self.block(line)?.iter().zip(&self.sets) {
            let pieces = self.pieces_of_state(set, lines, first_piece)?;
            orbits.push(Orbit::new(pieces, set.orientations).or_else(|piece| {
                let cause = format!(
                    "pieces numbered {piece} look alike, so all or none must have the \
                     orientation `?`"
                );
                self.fail(lines[1].number, cause)
            })?);
        }
        let declaration = declaration_of(&orbits).or_else(|cause| self.fail(line, cause))?;
        self.solved = Some(Solved { declaration, first_piece });
        Ok(())
    }

    fn declare(&mut self, line: usize, name: &str) -> Result<()> {
        self.declaration().declare(name, line).or_else(|cause| self.fail(line, cause))
    }

    /// Reads a move. In a `Move`, pieces count from 1 and a twist belongs to the slot that a piece
    /// leaves. In a `MoveTransformation`, pieces count from 0 and a twist belongs to the slot
    /// entered.
    fn base_move(&mut self, line: usize, name: &str, is_move: bool) -> Result<()> {
        self.declare(line, name)?;
        let first = usize::from(is_move);
        let mut steps = Vec::new();
        let mut marked = Vec::new();
        for (lines, set) in self.block(line)?.iter().zip(&self.sets) {
            let sources = self.pieces(set, lines, first..=first + set.cells.len() - 1)?;
            if let Some(piece) = sources.iter().duplicates().next() {
                let cause =
                    format!("move {} is not a permutation: {piece} appears twice", quoted(name));
                return self.fail(lines[0].number, cause);
            }
            let twists = self.orientations(set, lines, false)?;
            for (to, source) in sources.into_iter().enumerate() {
                let from = source - first;
                let twist = twists[if is_move { from } else { to }].expect("only a state has `?`");
                let [from, to] = [from, to].map(|slot| (set.cells.start + slot) as Cell);
                steps.push(Step { to, from, twist: twist % set.orientations });
                if from == to && twist >= set.orientations {
                    marked.push(to);
                }
            }
        }
        self.declaration().moves.push(NamedMove::new(name, Action::new(steps)));
        if let Some(extensions) = &mut self.ksolve {
            extensions.marked.push(marked);
        }
        Ok(())
    }

    /// Reads `Illegal`. As in twsearch, piece `n` is the set's `n`th smallest label.
    fn illegal(&mut self, line: usize, set: &str, position: &str, pieces: &[&str]) -> Result<()> {
        let place = self.find_set(line, set)?;
        let cells = self.sets[place].cells.clone();
        let cell = cells.start + self.number(line, "the position", position, 1..=cells.len())? - 1;
        for piece in pieces {
            let piece = self.number(line, "a piece", piece, 1..=MAX_SET_PIECES)?;
            let Solved { declaration, first_piece } =
                self.solved.as_mut().expect("`Illegal` comes after the solved state");
            let labels = &declaration.notation.sets[place].labels;
            let label = if self.source.overrides.has_original_reading() {
                Some((piece - 1 + *first_piece).to_string())
            } else {
                labels.get(piece - 1).map(|label| label.text.clone())
            };
            let Some(value) = label.and_then(|label| declaration.notation.value(cell, &label))
            else {
                let kinds = counted(labels.len(), "different piece");
                let cause = format!("set {set} has no piece {piece}: it has {kinds}, from 1");
                return self.fail(line, cause);
            };
            let kind = declaration.notation.values.kind(value);
            if kind.contains(&declaration.goals[0].0[cell]) {
                return self.fail(line, "this makes the solved state illegal");
            }
            declaration.illegal.extend(kind.map(|value| (cell as Cell, value)));
        }
        Ok(())
    }

    fn finish(self) -> Result<Declaration> {
        let source = self.source;
        let last = source.text.lines().count().max(1);
        let Some(Solved { mut declaration, .. }) = self.solved else {
            return Err(source.error(last, "the file has no `Solved` block"));
        };
        if let Some(extensions) = &self.ksolve {
            extensions.keep_marks(&mut declaration).map_err(|cause| source.error(last, cause))?;
        }
        sequences::add(source, self.derived, &mut declaration)?;
        let aliases = &declaration.aliases;
        // In ksolve a rotation is a move like any other.
        let is_a_rotation = |named: &NamedMove| self.ksolve.is_none() && is_rotation(&named.name);
        let rotations = declaration.moves.iter().filter(|named| is_a_rotation(named));
        declaration.scramble_moves = rotations.cloned().collect();
        declaration.moves.retain(|named| {
            !is_a_rotation(named) && aliases.iter().all(|alias| alias.name != named.name)
        });
        if declaration.moves.is_empty() {
            let cause =
                if self.ksolve.is_some() { "the file has no moves" } else { ONLY_ROTATIONS };
            return Err(source.error(last, cause));
        }
        Ok(Declaration { name: self.name, ..declaration })
    }
}
