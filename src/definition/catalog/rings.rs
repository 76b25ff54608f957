//! Hungarian rings: two rings of distinct balls that cross once or twice.

use std::f64::consts::TAU;

use super::arguments::Arguments;
use super::family::{Built, Family};
use crate::definition::{
    Action, CellSet, Declaration, Decoration, DrawingStyle, NamedMove, Notation, Picture, Point,
    State, Value,
};

pub(super) const FAMILIES: &[Family] = &[Family::new(
    "hungarian-rings:6x6,left-gap=2,right-gap=2",
    "two rings that cross twice, a gap of so many slots apart; with gaps of 0 they cross once",
    rings,
)
.with_rules(
    "Two rings of numbered balls share the balls where they cross. L turns the left ring by \
         one place and R the right one; L' and R' turn them back.",
)
.with_dimensions(["left", "right"])];

fn rings(arguments: &mut Arguments) -> Built {
    let (left, right) = arguments.dimensions(2..=100)?;
    let left_gap = arguments.number("left-gap", 2.min(left - 1), 0..=left - 1)?;
    let right_gap = arguments.number("right-gap", left_gap.min(right - 1), 0..=right - 1)?;
    if (left_gap == 0) != (right_gap == 0) {
        return Err("either both gaps are 0, or neither is".into());
    }
    let mut own = left..;
    let cell = |slot| match slot {
        0 => Some(0),
        _ if slot == right_gap => Some(left_gap),
        _ => own.next(),
    };
    let right_ring: Vec<usize> = (0..right).filter_map(cell).collect();
    let moves = vec![
        NamedMove::new("L", Action::cycle(0..left)),
        NamedMove::new("R", Action::cycle(right_ring.clone())),
    ];
    let notation = Notation::new(vec![CellSet::plain(own.start, 1..=own.start).called("ball")])?;
    let declaration = Declaration::new(notation, State::of(0..own.start as Value), moves);
    let (outlines, decorations) =
        two_circles([((0..left).collect(), left_gap), (right_ring, right_gap)], own.start);
    Ok(Declaration {
        inverses: true,
        picture: Picture {
            style: DrawingStyle::Ring,
            outlines,
            decorations,
            ..declaration.picture
        },
        ..declaration
    })
}

/// Draws the balls on two equal circles. Each ring is its cells and its second crossing's slot.
fn two_circles(
    rings: [(Vec<usize>, usize); 2],
    balls: usize,
) -> (Vec<Vec<Point>>, Vec<Decoration>) {
    // The angle of the arc that lies inside the other circle.
    let inner = if rings[0].1 == 0 { 0.0 } else { TAU / 3.0 };
    let angle = |slots: usize, gap: usize, slot: usize| match slot.checked_sub(gap) {
        None => inner * slot as f64 / gap as f64,
        Some(past) => inner + (TAU - inner) * past as f64 / (slots - gap) as f64,
    };
    let steps = rings.iter().flat_map(|(cells, gap)| {
        [0, cells.len() - 1]
            .map(|slot| angle(cells.len(), *gap, slot + 1) - angle(cells.len(), *gap, slot))
    });
    let radius = (1.2 / steps.fold(TAU, f64::min)).max(1.5);

    let mut outlines = vec![Vec::new(); balls];
    let mut decorations = Vec::new();
    for ((cells, gap), side) in rings.iter().zip([-1.0, 1.0]) {
        let middle = side * radius * (inner / 2.0).cos();
        decorations.push(Decoration::Circle((middle, 0.0), radius));
        for (slot, &cell) in cells.iter().enumerate() {
            let (down, inwards) = (angle(cells.len(), *gap, slot) - inner / 2.0).sin_cos();
            outlines[cell] = vec![(middle - side * radius * inwards, radius * down)];
        }
    }
    (outlines, decorations)
}
