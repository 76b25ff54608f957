//! Generators in GAP's notation, as CayleyPy and cubing.js write them.

use indexmap::IndexMap;
use itertools::Itertools;

use super::source_text::SourceText;
use crate::definition::{Action, CellSet, Declaration, MAX_CELLS, NamedMove, Notation, State};
use crate::support::error::Result;
use crate::support::phrases::{excerpt, number_within, quoted, unknown};
use crate::support::text::{in_ascii_form, uncommented};

type Parsed<T> = std::result::Result<T, String>;

const STATEMENTS: &str = "only `NAME := (1,2)(3,4,5);`, `Gen := [A, B];`, `G := Group(A, B);` and \
                          `ip := [[1,2],[3]];` are read";

/// CayleyPy's files begin the name of each move with this prefix.
const MOVE_PREFIX: &str = "M_";
const LISTS_OF_MOVES: [&str; 3] = ["Gen", "Gens", "Generators"];

#[derive(Clone)]
struct Generator {
    line: usize,
    /// The cycles, with points counted from 0.
    cycles: Vec<Vec<usize>>,
}

/// A list or a group of permutations.
struct Listing {
    variable: String,
    line: usize,
    generators: Vec<(String, Generator)>,
    /// Whether the list holds the moves, as shown by its name or by a `Group` that is made of it.
    is_of_moves: bool,
}

#[derive(Default)]
struct Assignments {
    permutations: IndexMap<String, Generator>,
    /// The list of moves. Without a list, the moves are the permutations themselves.
    listing: Option<Listing>,
    look_alikes: Option<Vec<Vec<usize>>>,
}

pub(super) fn read(source: SourceText<'_>) -> Result<Declaration> {
    let code = in_ascii_form(&source.text.lines().map(uncommented).join("\n"));
    let mut assignments = Assignments::default();
    let mut line = 1;
    for statement in code.split(';') {
        let (blank, words) = statement.split_at(statement.len() - statement.trim_start().len());
        line += blank.matches('\n').count();
        if !words.is_empty() {
            assignments.add(words, line).map_err(|cause| source.error(line, cause))?;
        }
        line += words.matches('\n').count();
    }
    let look_alikes = assignments.look_alikes.take().unwrap_or_default();
    let generators = assignments.into_moves().map_err(|(line, cause)| source.error(line, cause))?;
    let moved = generators.iter().flat_map(|(_, generator)| &generator.cycles).flatten();
    let Some(&last_moved) = moved.max() else {
        return Err(source.error(line, "the file has no generator that moves a point"));
    };
    let last = look_alikes.iter().flatten().copied().fold(last_moved, usize::max);

    let mut declaration = solved(last + 1, &look_alikes);
    for (variable, Generator { line, cycles }) in generators {
        let name = match variable.strip_prefix(MOVE_PREFIX) {
            None | Some("") => &variable,
            Some(rest) => rest,
        };
        declaration.declare(name, line).map_err(|cause| source.error(line, cause))?;
        let steps = cycles.into_iter().flat_map(|cycle| Action::cycle(cycle).steps().to_vec());
        declaration.moves.push(NamedMove::new(name, Action::new(steps)));
    }
    Ok(Declaration { inverses: true, is_case_sensitive: true, ..declaration })
}

/// A puzzle without moves yet. Each piece's label is the least point that looks like it, from 1.
fn solved(points: usize, look_alikes: &[Vec<usize>]) -> Declaration {
    let mut labels = (1..=points).collect_vec();
    for class in look_alikes {
        let least = class.iter().min().map_or(0, |least| least + 1);
        class.iter().for_each(|&point| labels[point] = least);
    }
    let set = CellSet::plain(points, labels.iter().sorted().dedup());
    let notation = Notation::new(vec![set]).expect("there are no more labels than cells");
    let value = |label: &usize| notation.value(0, &label.to_string()).expect("it is a label");
    let goal = State::of(labels.iter().map(value));
    Declaration::new(notation, goal, Vec::new())
}

impl Assignments {
    fn add(&mut self, statement: &str, line: usize) -> Parsed<()> {
        let unsupported = || {
            format!("{} is not supported: {STATEMENTS}", quoted(&excerpt(statement.trim_end(), 40)))
        };
        let (variable, value) = statement.split_once(":=").ok_or_else(unsupported)?;
        if value.contains(":=") {
            return Err("a `;` is missing after this statement".to_owned());
        }
        let variable = variable.trim();
        if variable.is_empty() || !variable.chars().all(|c| c.is_alphanumeric() || c == '_') {
            return Err(unsupported());
        }
        let value = value.trim();
        let list = inside(value, '[', ']');
        let group = value.strip_prefix("Group").and_then(|rest| inside(rest, '(', ')'));
        let group = group.map(|arguments| inside(arguments, '[', ']').unwrap_or(arguments));
        let is_new = match (list, group, &mut self.listing) {
            (Some(classes), ..) if variable.eq_ignore_ascii_case("ip") => {
                self.look_alikes.replace(disjoint_lists(classes, '[', ']')?).is_none()
            }
            // `G := Group(Gen);` makes a group of the earlier list, so that list holds the moves.
            (_, Some(argument), Some(listing)) if argument == listing.variable => {
                listing.is_of_moves = true;
                true
            }
            (Some(members), ..) | (_, Some(members), _) => {
                let listing = Listing {
                    variable: variable.to_owned(),
                    line,
                    generators: self.generators(members, line)?,
                    is_of_moves: group.is_some()
                        || LISTS_OF_MOVES.iter().any(|name| name.eq_ignore_ascii_case(variable)),
                };
                if self.listing.replace(listing).is_some() {
                    return Err("a second list of generators: a file defines one puzzle".to_owned());
                }
                true
            }
            _ if value.starts_with('(') => {
                let generator = Generator { line, cycles: disjoint_lists(value, '(', ')')? };
                self.permutations.insert(variable.to_owned(), generator).is_none()
            }
            _ => return Err(unsupported()),
        };
        if is_new { Ok(()) } else { Err(format!("{} is assigned twice", quoted(variable))) }
    }

    /// Returns the moves, or a line and an error if it is unclear which permutations are moves.
    fn into_moves(self) -> std::result::Result<Vec<(String, Generator)>, (usize, String)> {
        let unclear = |variable: &str| {
            format!(
                "it is not clear what {} is for; list the moves as `Gen := [A, B];`",
                quoted(variable)
            )
        };
        if let Some(Listing { variable, line, generators, is_of_moves }) = self.listing {
            return if is_of_moves { Ok(generators) } else { Err((line, unclear(&variable))) };
        }
        let (marked, others): (Vec<_>, Vec<_>) = self
            .permutations
            .into_iter()
            .partition(|(variable, _)| variable.starts_with(MOVE_PREFIX));
        match others.first() {
            None => Ok(marked),
            Some(_) if marked.is_empty() => Ok(others),
            Some((variable, generator)) => Err((generator.line, unclear(variable))),
        }
    }

    /// Parses a list of variables and permutations. An unnamed second entry is called `g2`.
    fn generators(&self, members: &str, line: usize) -> Parsed<Vec<(String, Generator)>> {
        let mut is_in_cycle = false;
        let members = members.split(|c: char| {
            is_in_cycle = c == '(' || is_in_cycle && c != ')';
            c == ',' && !is_in_cycle
        });
        let mut generators = Vec::new();
        for (number, member) in (1..).zip(members.map(str::trim).filter(|own| !own.is_empty())) {
            generators.push(match self.permutations.get(member) {
                Some(generator) => (member.to_owned(), generator.clone()),
                None if member.starts_with('(') => (
                    format!("g{number}"),
                    Generator { line, cycles: disjoint_lists(member, '(', ')')? },
                ),
                None => return Err(unknown("permutation", member, self.permutations.keys())),
            });
        }
        Ok(generators)
    }
}

fn inside(text: &str, open: char, close: char) -> Option<&str> {
    Some(text.trim().strip_prefix(open)?.strip_suffix(close)?.trim())
}

/// Parses disjoint lists of points in these brackets. The returned points count from 0.
fn disjoint_lists(text: &str, open: char, close: char) -> Parsed<Vec<Vec<usize>>> {
    let mut lists = Vec::new();
    for list in text.trim().split_inclusive(close) {
        // Commas may separate lists, but not the cycles of a permutation.
        let list = if open == '[' { list.trim_start().trim_start_matches(',') } else { list };
        let points = inside(list, open, close).ok_or_else(|| {
            format!("expected points such as {open}1,2,3{close}, not {}; products and powers are not supported", quoted(list.trim()))
        })?;
        if points.is_empty() {
            continue;
        }
        let points = points.split(',');
        let points = points.map(|point| number_within("a point", point.trim(), 1..=MAX_CELLS));
        lists.push(points.map_ok(|point| point - 1).collect::<Parsed<Vec<usize>>>()?);
    }
    match lists.iter().flatten().duplicates().next() {
        Some(point) => Err(format!("point {} appears twice", point + 1)),
        None => Ok(lists),
    }
}
