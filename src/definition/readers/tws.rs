//! The definition format of ksolve and twsearch.

use std::ops::{Range, RangeInclusive};

use itertools::Itertools;

use super::SourceText;
use crate::definition::{
    Action, Cell, CellSet, Declaration, Label, LabelStyle, MAX_CELLS, Metric, NamedMove, Notation,
    State, Step, Value, check_move_name, power_by_name,
};
use crate::support::error::Result;
use crate::support::phrases::{counted, grouped, quoted, unknown};
use crate::support::text::{narrowed, uncommented, words};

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
const MAX_PIECES: usize = 255;
const MAX_ORIENTATIONS: usize = 127;
/// The most moves, sequences and aliases that a file may declare.
const MAX_NAMES: usize = 2_000;

/// A line's number and its words. It has at least one.
type Line<'a> = (usize, Vec<&'a str>);

struct SetLine<'a> {
    name: &'a str,
    cells: Range<usize>,
    orientations: u16,
}

/// What a block says of one set: a line of pieces, and perhaps one of orientations.
type Rows<'a> = Vec<Line<'a>>;

struct Reader<'a> {
    source: SourceText<'a>,
    lines: std::vec::IntoIter<Line<'a>>,
    name: String,
    sets: Vec<SetLine<'a>>,
    /// Once the solved state has been read, with the number of its first piece.
    solved: Option<(Declaration, usize)>,
    /// Sequences and aliases, which may use moves from further down.
    derived: Vec<Line<'a>>,
}

pub(super) fn read(source: SourceText<'_>) -> Result<Declaration> {
    let lines = (1..).zip(source.text.lines().map(|line| words(uncommented(line)).collect_vec()));
    let lines = lines.filter(|(_, words)| !words.is_empty()).collect_vec().into_iter();
    let mut reader = Reader {
        source,
        lines,
        name: String::new(),
        sets: Vec::new(),
        solved: None,
        derived: Vec::new(),
    };
    while let Some(line) = reader.lines.next() {
        reader.statement(line)?;
    }
    reader.finish()
}

/// Whether twsearch takes the name for a rotation of the whole puzzle.
fn is_rotation(name: &str) -> bool {
    let axis = name.strip_suffix(['2', '\'']).unwrap_or(name);
    let faces = name.strip_suffix('v').unwrap_or_default();
    ["x", "y", "z"].contains(&axis)
        || !faces.is_empty() && faces.chars().all(|c| c == '_' || c.is_ascii_uppercase())
}

impl<'a> Reader<'a> {
    fn statement(&mut self, line: Line<'a>) -> Result<()> {
        let (source, number) = (self.source, line.0);
        let fail = |cause: &str| Err(source.error(number, cause));
        let keyword = KEYWORDS.into_iter().find(|keyword| keyword.eq_ignore_ascii_case(line.1[0]));
        let keyword = keyword.ok_or_else(|| {
            source.error(
                number,
                format!("{} (a comment starts with #)", unknown("keyword", line.1[0], KEYWORDS)),
            )
        })?;
        match (keyword, &line.1[1..], self.solved.is_some()) {
            ("Name", words @ [_, ..], _) => self.name = words.join(" "),
            ("Set", &[name, pieces, orientations], false) => {
                self.set(number, name, pieces, orientations)?
            }
            ("Solved" | "StartState", [], false) => {
                self.solved(number, usize::from(keyword == "Solved"))?
            }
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
            ("Set" | "Solved" | "StartState", _, true) => {
                return fail(&format!("`{keyword}` cannot come after the solved state"));
            }
            ("Name", ..) => return fail("expected `Name NAME`"),
            ("Set", ..) => return fail("expected `Set NAME PIECES ORIENTATIONS`"),
            ("Solved" | "StartState", ..) => {
                return fail(&format!("expected `{keyword}` alone on its line"));
            }
            (_, _, false) => {
                return fail(&format!("`{keyword}` must come after the `Solved` block"));
            }
            ("Illegal", ..) => return fail("expected `Illegal SET POSITION PIECE...`"),
            ("MoveSequence", ..) => return fail("expected `MoveSequence NAME MOVE...`"),
            ("MoveAlias", ..) => return fail("expected `MoveAlias NAME MOVE`"),
            _ => return fail(&format!("expected `{keyword} NAME`")),
        }
        Ok(())
    }

    fn number(
        &self,
        line: usize,
        what: &str,
        word: &str,
        range: RangeInclusive<usize>,
    ) -> Result<usize> {
        let number = word
            .chars()
            .map(narrowed)
            .collect::<String>()
            .parse()
            .ok()
            .filter(|number| range.contains(number));
        number.ok_or_else(|| {
            self.source.error(
                line,
                format!(
                    "{what} must be a number from {} to {}, not {}",
                    range.start(),
                    range.end(),
                    quoted(word)
                ),
            )
        })
    }

    fn set(&mut self, line: usize, name: &'a str, pieces: &str, orientations: &str) -> Result<()> {
        let pieces = self.number(line, "a set's number of pieces", pieces, 1..=MAX_PIECES)?;
        let orientations = self.number(
            line,
            "a set's number of orientations",
            orientations,
            1..=MAX_ORIENTATIONS,
        )? as u16;
        let first = self.sets.last().map_or(0, |set| set.cells.end);
        if self.sets.iter().any(|set| set.name == name) {
            return Err(self.source.error(line, format!("duplicate set {}", quoted(name))));
        } else if first + pieces > MAX_CELLS {
            return Err(self.source.error(
                line,
                format!("the sets have more than the limit of {} pieces", grouped(MAX_CELLS)),
            ));
        }
        self.sets.push(SetLine { name, cells: first..first + pieces, orientations });
        Ok(())
    }

    fn find_set(&self, line: usize, name: &str) -> Result<usize> {
        let exact = self.sets.iter().position(|set| set.name == name);
        let found = exact.or_else(|| {
            self.sets.iter().positions(|set| set.name.eq_ignore_ascii_case(name)).exactly_one().ok()
        });
        found.ok_or_else(|| {
            self.source.error(line, unknown("set", name, self.sets.iter().map(|set| set.name)))
        })
    }

    /// The rows of each set, up to `End`.
    fn block(&mut self, opened: usize) -> Result<Vec<Rows<'a>>> {
        let source = self.source;
        let mut rows: Vec<Rows<'a>> = vec![Vec::new(); self.sets.len()];
        let mut current: Option<usize> = None;
        loop {
            let (line, words) =
                self.lines.next().ok_or_else(|| source.error(opened, "this block has no `End`"))?;
            let named = self.sets.iter().any(|set| [set.name] == words[..]);
            if words[0].starts_with(|c: char| narrowed(c).is_ascii_digit() || c == '?' || c == '-')
                && !(named && current.is_none())
            {
                let set = current.filter(|&set| rows[set].len() < 2).ok_or_else(|| {
                    source.error(line, "expected a set's name or `End`, not numbers")
                })?;
                let SetLine { name, cells, .. } = &self.sets[set];
                if words.len() != cells.len() {
                    return Err(source.error(
                        line,
                        format!(
                            "found {}, but set {name} has {}",
                            counted(words.len(), "number"),
                            counted(cells.len(), "piece")
                        ),
                    ));
                }
                rows[set].push((line, words));
                continue;
            }
            if let Some(set) = current.filter(|&set| rows[set].is_empty()) {
                return Err(source
                    .error(line, format!("expected the pieces of set {}", self.sets[set].name)));
            } else if !named && words.len() == 1 && words[0].eq_ignore_ascii_case("End") {
                return Ok(rows);
            } else if words.len() > 1 {
                return Err(source.error(
                    line,
                    format!(
                        "expected a set's name alone, or the `End` of the block on line {opened}"
                    ),
                ));
            }
            let set = self.find_set(line, words[0])?;
            if !rows[set].is_empty() {
                return Err(
                    source.error(line, format!("duplicate set {} in this block", quoted(words[0])))
                );
            }
            current = Some(set);
        }
    }

    /// A set's pieces, counted from `first`. A set that is left out has each in its place.
    fn pieces(
        &self,
        set: &SetLine<'_>,
        rows: &Rows<'_>,
        first: usize,
        last: usize,
    ) -> Result<Vec<usize>> {
        let Some((line, words)) = rows.first() else {
            return Ok((first..first + set.cells.len()).collect());
        };
        words.iter().map(|word| self.number(*line, "a piece", word, first..=last)).collect()
    }

    /// A set's orientations. `None` stands for `?`, which only a state may have.
    fn orientations(
        &self,
        set: &SetLine<'_>,
        rows: &Rows<'_>,
        is_state: bool,
    ) -> Result<Vec<Option<u16>>> {
        let Some((line, words)) = rows.get(1) else { return Ok(vec![Some(0); set.cells.len()]) };
        let orientation = |&word: &&str| match word {
            "?" if is_state => Ok(None),
            _ => Ok(Some(self.number(
                *line,
                "an orientation",
                word,
                0..=usize::from(set.orientations) - 1,
            )? as u16)),
        };
        words.iter().map(orientation).collect()
    }

    fn solved(&mut self, line: usize, first: usize) -> Result<()> {
        if self.sets.is_empty() {
            return Err(self.source.error(line, "expected a `Set` before the solved state"));
        }
        let (mut sets, mut texts) = (Vec::new(), Vec::new());
        for (rows, set) in self.block(line)?.iter().zip(&self.sets) {
            let pieces = self
                .pieces(set, rows, first, MAX_PIECES)?
                .into_iter()
                .zip(self.orientations(set, rows, true)?)
                .collect_vec();
            let kinds = pieces
                .iter()
                .map(|&(piece, turn)| (piece, turn.is_none() && set.orientations > 1))
                .sorted()
                .dedup()
                .collect_vec();
            if let Some(((piece, _), _)) = kinds.iter().tuple_windows().find(|(a, b)| a.0 == b.0) {
                return Err(self.source.error(rows[1].0, format!("pieces numbered {piece} look alike, so all or none must have the orientation `?`")));
            }
            let labels = kinds
                .iter()
                .map(|&(piece, orientation_blind)| Label {
                    text: piece.to_string(),
                    orientation_blind,
                })
                .collect();
            sets.push(CellSet {
                cells: set.cells.len(),
                orientations: set.orientations,
                style: LabelStyle::Labels,
                labels,
                noun: "piece",
            });
            texts.extend(
                pieces.iter().map(|(piece, turn)| format!("{piece}:{}", turn.unwrap_or(0))),
            );
        }
        let notation = Notation::new(sets).map_err(|cause| self.source.error(line, cause))?;
        let goal = State::of(
            texts.iter().enumerate().filter_map(|(cell, text)| notation.value(cell, text)),
        );
        self.solved = Some((
            Declaration {
                inverses: true,
                metric: Metric::Half,
                ..Declaration::new(notation, goal, Vec::new())
            },
            first,
        ));
        Ok(())
    }

    fn declare(&mut self, line: usize, name: &str) -> Result<()> {
        check_move_name(name).map_err(|cause| self.source.error(line, cause))?;
        let Some((declaration, _)) = &mut self.solved else { return Ok(()) };
        match declaration.move_lines.insert(name.to_owned(), line) {
            Some(earlier) => Err(self.source.error(
                line,
                format!("duplicate move {}: line {earlier} has it too", quoted(name)),
            )),
            None if declaration.move_lines.len() > MAX_NAMES => Err(self
                .source
                .error(line, format!("more than the limit of {} moves", grouped(MAX_NAMES)))),
            None => Ok(()),
        }
    }

    /// In a `Move` pieces count from 1, and a twist belongs to the slot that a piece leaves.
    fn base_move(&mut self, line: usize, name: &str, is_move: bool) -> Result<()> {
        self.declare(line, name)?;
        let (first, mut steps) = (usize::from(is_move), Vec::new());
        for (rows, set) in
            self.block(line)?.iter().zip(&self.sets).filter(|(rows, _)| !rows.is_empty())
        {
            let sources = self.pieces(set, rows, first, set.cells.len() + first - 1)?;
            if let Some(piece) = sources.iter().duplicates().next() {
                return Err(self.source.error(
                    rows[0].0,
                    format!("move {} is not a permutation: {piece} appears twice", quoted(name)),
                ));
            }
            let twists = self.orientations(set, rows, false)?;
            steps.extend(sources.iter().map(|source| source - first).enumerate().map(
                |(to, from)| Step {
                    to: (set.cells.start + to) as Cell,
                    from: (set.cells.start + from) as Cell,
                    twist: twists[if is_move { from } else { to }].unwrap_or(0),
                },
            ));
        }
        self.solved.iter_mut().for_each(|(declaration, _)| {
            declaration.moves.push(NamedMove::new(name, Action::new(steps.iter().copied())))
        });
        Ok(())
    }

    /// Pieces count from 1 here, even after a `StartState`.
    fn illegal(&mut self, line: usize, set: &str, position: &str, pieces: &[&str]) -> Result<()> {
        let cells = self.sets[self.find_set(line, set)?].cells.clone();
        let cell = cells.start + self.number(line, "the position", position, 1..=cells.len())? - 1;
        let pieces: Vec<usize> = pieces
            .iter()
            .map(|piece| self.number(line, "a piece", piece, 1..=MAX_PIECES))
            .try_collect()?;
        let Some((declaration, first)) = &mut self.solved else { return Ok(()) };
        for piece in pieces {
            let value: Option<Value> =
                declaration.notation.value(cell, &(piece + *first - 1).to_string());
            let value = value.ok_or_else(|| {
                self.source.error(line, format!("set {set} has no piece {piece}"))
            })?;
            let kind = declaration.notation.values.kind(value);
            if kind.contains(&declaration.goals[0].0[cell]) {
                return Err(self.source.error(line, "this makes the solved state illegal"));
            }
            declaration.illegal.extend(kind.map(|value| (cell as Cell, value)));
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Declaration> {
        let (source, last) = (self.source, self.source.text.lines().count().max(1));
        let (mut declaration, _) =
            self.solved.ok_or_else(|| source.error(last, "the file has no `Solved` block"))?;
        let (orientations, values) =
            (declaration.notation.orientations(), declaration.notation.values.clone());
        let find =
            |name: &str, moves: &[NamedMove]| power_by_name(name, moves, &orientations, &values);
        while !self.derived.is_empty() {
            let ready = self.derived.iter().position(|(_, words)| {
                words[2..].iter().all(|name| find(name, &declaration.moves).is_some())
            });
            let (line, words) = self.derived.remove(ready.unwrap_or(0));
            let product = words[2..].iter().try_fold(Action::default(), |product, name| {
                let next = find(name, &declaration.moves).ok_or_else(|| {
                    source.error(
                        line,
                        unknown("move", name, declaration.moves.iter().map(|base| &base.name)),
                    )
                });
                next.map(|next| product.then(&next.cases[0], &orientations))
            })?;
            if words[0].eq_ignore_ascii_case("MoveAlias") {
                declaration.aliases.push((words[1].to_owned(), words[2].to_owned()));
            }
            declaration.moves.push(NamedMove::new(words[1], product));
        }
        // Symmetries are found from the moves and the goal, so declared rotations have no other
        // use.
        declaration.moves.retain(|base| {
            !is_rotation(&base.name)
                && declaration.aliases.iter().all(|(alias, _)| *alias != base.name)
        });
        if declaration.moves.is_empty() {
            return Err(source
                .error(last, "the file has no moves; names such as x, y, z and Uv are rotations"));
        }
        Ok(Declaration { name: self.name, ..declaration })
    }
}
