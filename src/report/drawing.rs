//! States as SVG: a sprite for each kind of piece, and a place for each cell's sprite.

use std::f64::consts::TAU;

use itertools::Itertools;
use maud::{Markup, html};

use crate::definition::{
    Decoration, Definition, DrawingStyle, LabelStyle, Point, Problem, State, Value,
};

/// The side of a cell.
const CELL: i32 = 40;
/// The height of a pancake or a disc.
const LAYER: i32 = 20;
const MARGIN: i32 = 4;

/// Okabe and Ito's colours, which colour-blind readers can tell apart, each with its text colour.
/// The first four are the Magic Well's green, red, blue and yellow.
pub(super) const PALETTE: [([u8; 3], bool); 8] = [
    ([0x00, 0x9e, 0x73], false),
    ([0xd5, 0x5e, 0x00], false),
    ([0x00, 0x72, 0xb2], true),
    ([0xf0, 0xe4, 0x42], false),
    ([0xcc, 0x79, 0xa7], false),
    ([0x56, 0xb4, 0xe9], false),
    ([0xe6, 0x9f, 0x00], false),
    ([0xf4, 0xf4, 0xf4], false),
];

/// The entry of the palette for a value, if the puzzle's pieces are told apart by colour.
pub(super) fn colour(definition: &Definition, value: Value) -> Option<usize> {
    let notation = &definition.notation;
    let bits = notation.values.count() == 2 && notation.cells() > 2;
    match definition.picture.look {
        DrawingStyle::Stickers => Some(
            ["F", "R", "B", "D", "", "", "L", "U"]
                .iter()
                .position(|&face| face == notation.label(value))
                .unwrap_or(usize::from(value) % 8),
        ),
        DrawingStyle::Colours => Some(usize::from(value) % 8),
        DrawingStyle::Lights => {
            (notation.values.orientation(value) > 0 || bits && value == 1).then_some(6)
        }
        DrawingStyle::Ring if bits => (value == 1).then_some(6),
        _ => None,
    }
}

/// A sprite's number, and where its top left corner goes.
pub(super) type Placed = [i32; 3];

pub(super) struct Drawing<'a> {
    definition: &'a Definition,
    /// The left, top, width and height of all that is drawn.
    pub(super) view: [i32; 4],
    /// The place of each cell, unless it depends on the state.
    places: Vec<(i32, i32)>,
    marks: Vec<Decoration>,
}

fn scaled((x, y): Point) -> (i32, i32) {
    ((x * f64::from(CELL)).round() as i32, (y * f64::from(CELL)).round() as i32)
}

impl<'a> Drawing<'a> {
    pub(super) fn new(definition: &'a Definition) -> Self {
        let (cells, picture) = (definition.notation.cells() as i32, &definition.picture);
        let mut drawing =
            Self { definition, view: [0; 4], places: Vec::new(), marks: picture.marks.clone() };
        let around = |middle: Point| (scaled(middle).0 - CELL / 2, scaled(middle).1 - CELL / 2);
        let mut size =
            (CELL, if picture.look == DrawingStyle::Wheels { 2 * CELL + 8 } else { CELL });
        drawing.places = match picture.look {
            _ if drawing.has_polygons() => {
                size = (0, 0);
                vec![(0, 0); cells as usize]
            }
            _ if !picture.shapes.is_empty() => {
                picture.shapes.iter().map(|shape| around(shape[0])).collect()
            }
            DrawingStyle::Stack => {
                size = (drawing.widest(), LAYER + 6);
                (0..cells).map(|cell| (0, cell * LAYER)).collect()
            }
            DrawingStyle::Pegs => {
                size = (drawing.pegs() * drawing.widest(), (cells + 1) * LAYER + 26);
                vec![(0, 0); cells as usize]
            }
            DrawingStyle::Ring => {
                let radius = (1.1 * f64::from(cells) / TAU).max(1.3);
                drawing.marks.extend([
                    Decoration::Circle((0.0, 0.0), radius),
                    Decoration::Text((0.0, -radius - 0.7), "first"),
                ]);
                let angles =
                    (0..cells).map(|cell| (TAU * f64::from(cell) / f64::from(cells)).sin_cos());
                angles.map(|(right, up)| around((radius * right, -radius * up))).collect()
            }
            _ => {
                let grid = (0..)
                    .zip(&picture.rows)
                    .flat_map(|(y, row)| (0..).zip(row).map(move |(x, cell)| (cell, x, y)));
                grid.filter(|place| place.0.is_some())
                    .sorted()
                    .map(|(_, x, y)| (x * size.0, y * size.1))
                    .collect()
            }
        };
        drawing.view = drawing.bounds(size);
        drawing
    }

    fn has_polygons(&self) -> bool {
        self.definition.picture.shapes.iter().any(|shape| shape.len() > 1)
    }

    /// The view that shows every mark, and a sprite of this size in every place.
    fn bounds(&self, (width, height): (i32, i32)) -> [i32; 4] {
        let sprites = self
            .places
            .iter()
            .filter(|_| width > 0)
            .flat_map(|&(x, y)| [(x, y), (x + width, y + height)]);
        let marks = self.marks.iter().flat_map(|mark| {
            let (&(x, y), reach) = match mark {
                Decoration::Circle(middle, radius) => (middle, *radius),
                Decoration::Text(middle, _) => (middle, 0.2),
            };
            [(x - reach, y - reach), (x + reach, y + reach)]
        });
        let points =
            marks.chain(self.definition.picture.shapes.concat()).map(scaled).chain(sprites);
        let [left, top, right, bottom] = points.fold(
            [i32::MAX, i32::MAX, i32::MIN, i32::MIN],
            |[left, top, right, bottom], (x, y)| {
                [left.min(x), top.min(y), right.max(x), bottom.max(y)]
            },
        );
        [left - MARGIN, top - MARGIN, right - left + 2 * MARGIN, bottom - top + 2 * MARGIN]
    }

    fn pegs(&self) -> i32 {
        self.definition
            .notation
            .sets
            .iter()
            .map(|set| i32::from(set.orientations))
            .max()
            .unwrap_or(1)
    }

    /// The width of the pancake or disc of this size, from 0.
    fn layer_width(&self, size: usize) -> i32 {
        let step = if self.definition.picture.look == DrawingStyle::Pegs { 8 } else { 16 };
        30 + step * size as i32
    }

    fn widest(&self) -> i32 {
        let notation = &self.definition.notation;
        let sizes = if self.definition.picture.look == DrawingStyle::Pegs {
            notation.cells()
        } else {
            notation.sets.iter().map(|set| set.labels.len()).sum()
        };
        self.layer_width(sizes)
    }

    pub(super) fn place(&self, state: &State) -> Vec<Placed> {
        if self.definition.picture.look != DrawingStyle::Pegs {
            // A polygon needs a sprite for each cell and value.
            let stride = if self.has_polygons() {
                self.definition.notation.values.count() as i32
            } else {
                0
            };
            let cells = (0..).zip(&state.0).zip(&self.places);
            return cells
                .map(|((cell, &value), &(x, y))| [cell * stride + i32::from(value), x, y])
                .collect();
        }
        let peg =
            |disc: usize| i32::from(self.definition.notation.values.orientation(state.0[disc]));
        let below = |disc: usize| {
            (disc + 1..state.0.len()).filter(|&larger| peg(larger) == peg(disc)).count() as i32
        };
        (0..state.0.len())
            .map(|disc| {
                [
                    disc as i32,
                    peg(disc) * self.widest(),
                    (state.0.len() as i32 - below(disc)) * LAYER,
                ]
            })
            .collect()
    }

    /// What lies under the sprites.
    pub(super) fn background(&self) -> Markup {
        let floor = self.definition.notation.cells() as i32 * LAYER;
        let width = self.view[2] - 2 * MARGIN;
        html! {
            @for mark in &self.marks {
                @match *mark {
                    Decoration::Circle(middle, radius) => {
                        circle.track cx=(scaled(middle).0) cy=(scaled(middle).1)
                            r=(scaled((radius, 0.0)).0) {}
                    }
                    Decoration::Text(middle, text) => text.small x=(scaled(middle).0)
                        y=(scaled(middle).1) {
                        (text)
                    },
                }
            }
            @match (self.definition.picture.look, &self.definition.problem) {
                (DrawingStyle::Stack, _) => rect.frame y=(floor + 1) width=(width) height="4" rx="2" {},
                (DrawingStyle::Pegs, _) => {
                    rect.frame y=(floor + LAYER) width=(width) height="4" rx="2" {}
                    @for peg in 0..self.pegs() {
                        @let x = peg * self.widest() + self.widest() / 2;
                        rect.frame x=(x - 2) y="4" width="4" height=(floor + LAYER - 4) rx="2" {}
                        text x=(x) y=(floor + LAYER + 16) {
                            (self.definition.notation.text(peg as Value))
                        }
                    }
                }
                (_, Problem::AnyColour(cells)) => @for (x, y) in
                cells.iter().map(|&cell| self.places[cell]) {
                    rect.goal x=(x - 2) y=(y - 2) width=(CELL + 4) height=(CELL + 4) rx="8" {}
                },
                _ => {}
            }
        }
    }

    pub(super) fn sprite(&self, number: i32) -> Markup {
        let (notation, value) = (&self.definition.notation, number as Value);
        match self.definition.picture.look {
            _ if self.has_polygons() => {
                let values = notation.values.count();
                self.polygon(
                    &self.definition.picture.shapes[number as usize / values],
                    (number as usize % values) as Value,
                )
            }
            DrawingStyle::Pegs => self.layer(number as usize, &(number + 1).to_string(), None),
            DrawingStyle::Stack => {
                let size =
                    (0..value).filter(|&smaller| notation.values.orientation(smaller) == 0).count()
                        - usize::from(notation.values.orientation(value) > 0);
                let burnt_side = (notation.values.kind(value).len() > 1)
                    .then(|| if notation.values.orientation(value) == 0 { LAYER - 5 } else { 1 });
                self.layer(size, notation.text(value), burnt_side)
            }
            DrawingStyle::Wheels => {
                let turned =
                    |twist: usize| notation.text(notation.values.twisted(value, twist as u16));
                html! {
                    rect.tile x="2" y="2" width=(CELL - 4) height=(2 * CELL + 4) rx="10" {}
                    rect.window x="2" y="28" width=(CELL - 4) height="32" {}
                    text.small x="20" y="16" { (turned(notation.values.kind(value).len() - 1)) }
                    text x="20" y="44" { (turned(0)) }
                    text.small x="20" y="72" { (turned(1)) }
                }
            }
            look => self.tile(value, if look == DrawingStyle::Ring { 18 } else { 6 }),
        }
    }

    fn layer(&self, size: usize, text: &str, burnt_side: Option<i32>) -> Markup {
        let (width, middle) = (self.layer_width(size), self.widest() / 2);
        html! {
            rect.layer x=(middle - width / 2) y="1" width=(width) height=(LAYER - 2) rx="7" {}
            @if let Some(y) = burnt_side {
                rect.burnt x=(middle - width / 2 + 3) y=(y) width=(width - 6) height="4" rx="2" {}
            }
            text.on-layer x=(middle)
                y=(LAYER / 2 + burnt_side.map_or(0, |y| if y == 1 { 2 } else { -1 })) { (text) }
        }
    }

    /// The styles of a piece and of its label.
    fn paint(&self, value: Value) -> (Option<String>, &'static str) {
        match colour(self.definition, value).map(|index| PALETTE[index]) {
            Some(([r, g, b], light)) => (
                Some(format!("fill:#{r:02x}{g:02x}{b:02x}")),
                if light { "fill:#fff;" } else { "fill:#000;" },
            ),
            None => (None, ""),
        }
    }

    fn polygon(&self, corners: &[Point], value: Value) -> Markup {
        let count = corners.len() as f64;
        let (x, y) = scaled(
            corners
                .iter()
                .fold((0.0, 0.0), |(x, y), corner| (x + corner.0 / count, y + corner.1 / count)),
        );
        let points =
            corners.iter().map(|&corner| scaled(corner)).map(|(x, y)| format!("{x},{y}")).join(" ");
        let (fill, ink) = self.paint(value);
        html! {
            polygon.sticker points=(points) style=[fill] {}
            text x=(x) y=(y) style={ (ink) "font-size:13px" } {
                (self.definition.notation.label(value))
            }
        }
    }

    fn tile(&self, value: Value, corner: i32) -> Markup {
        let (definition, notation) = (self.definition, &self.definition.notation);
        let is_blank = notation.label(value) == "x"
            || definition
                .rules
                .actions
                .iter()
                .flat_map(|action| action.conditions())
                .any(|rule| rule.holds && rule.value == value);
        let is_dial = (0..notation.cells()).any(|cell| {
            notation.values_of(cell).contains(&value)
                && notation.sets[notation.set_of(cell)].style == LabelStyle::Dials
        });
        let (orientations, label) =
            (notation.values.kind(value).len() as u32, notation.label(value));
        let (fill, ink) = self.paint(value);
        let size = (44 / label.chars().count().max(1)).clamp(4, 17);
        html! {
            rect.tile.blank[is_blank && !is_dial && fill.is_none()]
                x="2" y="2" width=(CELL - 4) height=(CELL - 4) rx=(corner) style=[fill] {}
            @if orientations > 1 && !is_dial {
                path.pointer.turned[notation.values.orientation(value) > 0] d="M20 3l-5 6h10z"
                    transform={ "rotate(" (360 * u32::from(notation.values.orientation(value)) / orientations) " 20 20)" } {}
            }
            @if !is_blank || is_dial || label != "x" {
                text x="20" y="20" style={ (ink) "font-size:" (size) "px" } { (label) }
            }
        }
    }
}
