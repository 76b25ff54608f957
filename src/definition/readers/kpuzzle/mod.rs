//! KPuzzle JSON, the definition format of cubing.js and twips.
//!
//! In this format an orbit is a set of cells that exchange pieces, such as a cube's corners.

mod algs;
mod schema;

use std::fmt::Display;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::de::DeserializeOwned;

use super::orbits::{ONLY_ROTATIONS, Orbit, Piece, declaration_of, is_rotation};
use super::source_text::SourceText;
use crate::definition::{Action, Cell, Declaration, MAX_CELLS, MAX_ORIENTATIONS, NamedMove, Step};
use crate::support::error::{Error, Result};
use crate::support::phrases::{counted, escaped, grouped, quoted, unknown};
use algs::Algs;
use schema::{Entries, KPuzzle, OrbitPattern, OrbitShape, Pattern, Transformation};

type Parsed<T> = std::result::Result<T, String>;

/// An offset in a file, for errors. Each call of `at` advances it past the next use of a key.
#[derive(Clone, Copy)]
struct Place<'a> {
    source: SourceText<'a>,
    offset: usize,
}

impl Place<'_> {
    fn at(self, key: &str) -> Self {
        let written = format!("\"{key}\"");
        let found = self.source.text[self.offset..].find(&written);
        Self { offset: self.offset + found.map_or(0, |start| start + written.len()), ..self }
    }

    fn line(self) -> usize {
        self.source.line_at(self.offset)
    }

    fn error(self, cause: impl Display) -> Error {
        self.source.error(self.line(), cause)
    }
}

fn parse<T: DeserializeOwned>(source: SourceText<'_>, what: &str) -> Result<T> {
    serde_json::from_str(source.text).map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&message[..], |(cause, _)| cause);
        source.error(error.line().max(1), format!("not {what}: {}", escaped(cause)))
    })
}

pub(super) fn read(source: SourceText<'_>) -> Result<Declaration> {
    let file: KPuzzle = parse(source, "a KPuzzle definition")?;
    let top = Place { source, offset: 0 };
    let shapes = file.orbits.listed();
    check_shapes(&shapes).map_err(|cause| top.at("orbits").error(cause))?;
    let mut declaration = solved(&file.default_pattern, &shapes, top.at("defaultPattern"))?;
    if let Some(goal) = &source.overrides.goal_file {
        let source = SourceText::new(&goal.name, &goal.text, source.overrides);
        declaration =
            solved(&parse(source, "a KPuzzle pattern")?, &shapes, Place { source, offset: 0 })?;
    }

    let mut known = IndexMap::new();
    for (name, orbits) in &file.moves.0 {
        let place = top.at("moves").at(name);
        declaration.declare(name, place.line()).map_err(|cause| place.error(cause))?;
        known.insert(name.as_str(), action(orbits, &shapes, place)?);
    }
    let derived = file.derived_moves.map(|entries| entries.0).unwrap_or_default();
    let notation = declaration.notation.clone();
    let mut algs = Algs::new(known, &derived, &notation);
    let names = derived.keys().filter(|&name| !file.moves.0.contains_key(name));
    let place = |name| top.at("derivedMoves").at(name);
    let fault = |name, cause| place(name).error(format!("move {}: {cause}", quoted(name)));
    for name in names.clone() {
        declaration.declare(name, place(name).line()).map_err(|cause| place(name).error(cause))?;
        algs.named(name).map_err(|cause| fault(name, cause))?;
    }
    // A name can be checked for ambiguity only now that all moves are known.
    for name in names {
        algs.spelled(&derived[name]).map_err(|cause| fault(name, cause))?;
    }
    let moves = algs.known.into_iter().map(|(name, action)| NamedMove::new(name, action));
    (declaration.scramble_moves, declaration.moves) =
        moves.partition(|named| is_rotation(&named.name));
    if declaration.moves.is_empty() {
        return Err(top.at("moves").error(ONLY_ROTATIONS));
    }
    Ok(Declaration { name: file.name, ..declaration })
}

fn check_shapes(shapes: &[OrbitShape]) -> Parsed<()> {
    let cells = shapes.iter().fold(0, |sum: usize, shape| sum.saturating_add(shape.num_pieces));
    if let Some(name) = shapes.iter().map(|shape| &shape.orbit_name).duplicates().next() {
        Err(format!("duplicate orbit {}", quoted(name)))
    } else if !(1..=MAX_CELLS).contains(&cells) || shapes.iter().any(|shape| shape.num_pieces == 0)
    {
        Err(format!(
            "each orbit must have a piece, and all together at most {}",
            grouped(MAX_CELLS)
        ))
    } else if shapes.iter().any(|shape| !(1..=MAX_ORIENTATIONS).contains(&shape.num_orientations)) {
        Err(format!("`numOrientations` must be from 1 to {MAX_ORIENTATIONS}"))
    } else {
        Ok(())
    }
}

/// Refuses an entry for an unknown orbit, but only if an orbit is missing, which suggests a typo. A
/// puzzle is often made from another by dropping an orbit from `orbits` alone, which twips allows.
fn check_names<T>(entries: &Entries<T>, shapes: &[OrbitShape], place: Place<'_>) -> Result<()> {
    let names = || shapes.iter().map(|shape| &shape.orbit_name);
    if names().all(|name| entries.0.contains_key(name)) {
        return Ok(());
    }
    match entries.0.keys().find(|key| !names().contains(key)) {
        Some(key) => Err(place.at(key).error(unknown("orbit", key, names()))),
        None => Ok(()),
    }
}

/// A number below `bound` for each piece of an orbit. All are 0 if the list is left out.
fn numbers(
    key: &str,
    list: Option<&Vec<usize>>,
    shape: &OrbitShape,
    bound: usize,
) -> Parsed<Vec<usize>> {
    let list = list.cloned().unwrap_or_else(|| vec![0; shape.num_pieces]);
    if list.len() != shape.num_pieces {
        let found = counted(list.len(), "number");
        let wanted = counted(shape.num_pieces, "piece");
        return Err(format!(
            "`{key}` has {found}, but orbit {} has {wanted}",
            quoted(&shape.orbit_name)
        ));
    }
    match list.iter().find(|&&number| number >= bound) {
        Some(number) => {
            Err(format!("`{key}` must have numbers from 0 to {}, not {number}", bound - 1))
        }
        None => Ok(list),
    }
}

fn solved(pattern: &Pattern, shapes: &[OrbitShape], place: Place<'_>) -> Result<Declaration> {
    check_names(pattern, shapes, place)?;
    let mut orbits = Vec::new();
    for shape in shapes {
        let name = &shape.orbit_name;
        let own = pattern
            .0
            .get(name)
            .ok_or_else(|| place.error(format!("the pattern lacks orbit {}", quoted(name))))?;
        orbits.push(orbit(own, shape).map_err(|cause| place.at(name).error(cause))?);
    }
    declaration_of(&orbits).map_err(|cause| place.error(cause))
}

fn orbit(pattern: &OrbitPattern, shape: &OrbitShape) -> Parsed<Orbit> {
    let all = shape.num_orientations;
    let labels = numbers("pieces", Some(&pattern.pieces), shape, MAX_CELLS)?;
    let twists = numbers("orientation", pattern.orientation.as_ref(), shape, all)?;
    let moduli = numbers("orientationMod", pattern.orientation_mod.as_ref(), shape, all + 1)?;
    if let Some(other) = moduli.iter().find(|modulus| ![0, 1, all].contains(modulus)) {
        return Err(format!(
            "an `orientationMod` of {other} is not supported: a twist counts whole (0) or not at all (1)"
        ));
    }
    let pieces = itertools::izip!(labels, twists, moduli).map(|(number, twist, modulus)| Piece {
        number,
        orientation: (modulus != 1).then_some(twist as u16),
    });
    Orbit::new(pieces.collect(), all as u16).map_err(|number| {
        format!("pieces numbered {number} look alike, so they must have one `orientationMod`")
    })
}

/// A move's action. Cell `i` takes the piece from cell `permutation[i]`. Omitted orbits stay still.
fn action(
    orbits: &Entries<Transformation>,
    shapes: &[OrbitShape],
    place: Place<'_>,
) -> Result<Action> {
    check_names(orbits, shapes, place)?;
    let mut steps = Vec::new();
    let mut first = 0;
    for shape in shapes {
        if let Some(own) = orbits.0.get(&shape.orbit_name) {
            let own = steps_of(own, shape, first);
            steps.extend(own.map_err(|cause| place.at(&shape.orbit_name).error(cause))?);
        }
        first += shape.num_pieces;
    }
    Ok(Action::new(steps))
}

/// The steps of a move within one orbit, whose cells begin at `first`.
fn steps_of(change: &Transformation, shape: &OrbitShape, first: usize) -> Parsed<Vec<Step>> {
    let sources = numbers("permutation", Some(&change.permutation), shape, shape.num_pieces)?;
    if let Some(source) = sources.iter().duplicates().next() {
        return Err(format!("this is not a permutation: {source} appears twice"));
    }
    let twists = numbers(
        "orientationDelta",
        change.orientation_delta.as_ref(),
        shape,
        shape.num_orientations,
    )?;
    let steps = itertools::izip!(first.., sources, twists).map(|(to, from, twist)| Step {
        to: to as Cell,
        from: (first + from) as Cell,
        twist: twist as u16,
    });
    Ok(steps.collect())
}
