//! The sprites of a definition's pieces.

use itertools::Itertools;
use maud::{Markup, html};

use super::palette::{Paint, colour};
use super::sprite::{CELL, LAYER, scaled};
use crate::definition::{Definition, DrawingStyle, LabelStyle, Point, Value, Values};

/// The number of pancakes that are smaller than the pancake `value`.
pub(super) fn pancake_size(values: &Values, value: Value) -> usize {
    (0..values.upright(value)).filter(|&smaller| values.orientation(smaller) == 0).count()
}

/// The width of a pancake or disc. The smallest has size 0.
fn layer_width(definition: &Definition, size: usize) -> i32 {
    let step = if definition.picture.style == DrawingStyle::Pegs { 8 } else { 16 };
    30 + step * size as i32
}

/// The room for a stack, or for one peg.
pub(super) fn stack_width(definition: &Definition) -> i32 {
    let notation = &definition.notation;
    let sizes = match definition.picture.style {
        DrawingStyle::Pegs => notation.cells(),
        _ => notation.sets.iter().map(|set| set.labels.len()).sum(),
    };
    layer_width(definition, sizes)
}

/// Which side of a layer is burnt.
#[derive(Clone, Copy)]
enum Burnt {
    Neither,
    Under,
    Over,
}

pub(super) fn disc(definition: &Definition, size: usize) -> Markup {
    layer(definition, size, &(size + 1).to_string(), Burnt::Neither)
}

pub(super) fn pancake(definition: &Definition, value: Value) -> Markup {
    let values = &definition.notation.values;
    let burnt = match values.orientation(value) {
        _ if values.kind(value).len() == 1 => Burnt::Neither,
        0 => Burnt::Under,
        _ => Burnt::Over,
    };
    layer(definition, pancake_size(values, value), definition.notation.text(value), burnt)
}

fn layer(definition: &Definition, size: usize, text: &str, burnt: Burnt) -> Markup {
    let width = layer_width(definition, size);
    let middle = stack_width(definition) / 2;
    let (crust_y, text_y) = match burnt {
        Burnt::Neither => (None, LAYER / 2),
        Burnt::Under => (Some(LAYER - 5), LAYER / 2 - 1),
        Burnt::Over => (Some(1), LAYER / 2 + 2),
    };
    html! {
        rect.layer x=(middle - width / 2) y="1" width=(width) height=(LAYER - 2) rx="7" {}
        @if let Some(y) = crust_y {
            rect.burnt x=(middle - width / 2 + 3) y=(y) width=(width - 6) height="4" rx="2" {}
        }
        text.on-layer x=(middle) y=(text_y) { (text) }
    }
}

/// A lock's wheel, with the labels before and after its own.
pub(super) fn wheel(definition: &Definition, value: Value) -> Markup {
    let notation = &definition.notation;
    let before = notation.values.twisted(value, notation.values.kind(value).len() as u16 - 1);
    let after = notation.values.twisted(value, 1);
    html! {
        rect.tile x="2" y="2" width=(CELL - 4) height=(2 * CELL + 4) rx="10" {}
        rect.window x="2" y="28" width=(CELL - 4) height="32" {}
        text.small x="20" y="16" { (notation.text(before)) }
        text x="20" y="44" { (notation.text(value)) }
        text.small x="20" y="72" { (notation.text(after)) }
    }
}

pub(super) fn polygon(definition: &Definition, corners: &[Point], value: Value) -> Markup {
    let count = corners.len() as f64;
    let middle = corners
        .iter()
        .fold((0.0, 0.0), |(x, y), corner| (x + corner.0 / count, y + corner.1 / count));
    let (x, y) = scaled(middle);
    let points =
        corners.iter().map(|&corner| scaled(corner)).map(|(x, y)| format!("{x},{y}")).join(" ");
    let paint = colour(definition, value).map(Paint::of);
    html! {
        polygon.sticker points=(points) style=[paint.map(Paint::fill)] {}
        text x=(x) y=(y) style={ (paint.map_or("", Paint::ink)) "font-size:13px" } {
            (definition.notation.label(value))
        }
    }
}

/// A peg, or nothing, which shows the hole behind it.
pub(super) fn peg(definition: &Definition, value: Value) -> Markup {
    html! {
        @if let Some(paint) = colour(definition, value).map(Paint::of) {
            circle.peg cx="20" cy="20" r="16" style=(paint.fill()) {}
        }
    }
}

/// A square or a bead, with a pointer if the piece can be turned.
pub(super) fn tile(definition: &Definition, value: Value) -> Markup {
    let notation = &definition.notation;
    let label = notation.label(value);
    let is_dial = is_dial(definition, value);
    let paint = colour(definition, value).map(Paint::of);
    let is_hollow = !is_dial && paint.is_none() && is_blank(definition, value);
    let corner = if definition.picture.style == DrawingStyle::Ring { 18 } else { 6 };
    let orientations = notation.values.kind(value).len();
    let degrees = 360 * usize::from(notation.values.orientation(value)) / orientations;
    let font_size = (44 / label.chars().count().max(1)).clamp(4, 17);
    html! {
        rect.tile.blank[is_hollow] x="2" y="2" width=(CELL - 4) height=(CELL - 4) rx=(corner)
            style=[paint.map(Paint::fill)] {}
        @if orientations > 1 && !is_dial {
            path.pointer.turned[notation.values.orientation(value) > 0] d="M20 3l-5 6h10z"
                transform={ "rotate(" (degrees) " 20 20)" } {}
        }
        @if is_dial || label != "x" {
            text x="20" y="20"
                style={ (paint.map_or("", Paint::ink)) "font-size:" (font_size) "px" } { (label) }
        }
    }
}

/// Whether the value is written `x`, or some move needs it in a cell.
fn is_blank(definition: &Definition, value: Value) -> bool {
    let mut conditions = definition.rules.actions.iter().flat_map(|action| action.conditions());
    definition.notation.label(value) == "x"
        || conditions.any(|condition| condition.holds && condition.value == value)
}

fn is_dial(definition: &Definition, value: Value) -> bool {
    let notation = &definition.notation;
    let mut holders =
        (0..notation.cells()).filter(|&cell| notation.values_of(cell).contains(&value));
    holders.any(|cell| notation.sets[notation.set_of(cell)].style == LabelStyle::Dials)
}
