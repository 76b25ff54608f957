//! States as SVG: a sprite for each kind of piece, and a place for each cell's sprite.

use std::f64::consts::TAU;

use maud::{Markup, html};

use crate::puzzle::{Definition, Look, Question, State, Style, Value};

/// The side of a cell.
const CELL: i32 = 40;
/// The height of a pancake or a disc.
const LAYER: i32 = 18;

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
        Look::Stickers => Some(
            ["F", "R", "B", "D", "", "", "L", "U"]
                .iter()
                .position(|&face| face == notation.label(value))
                .unwrap_or(usize::from(value) % 8),
        ),
        Look::Colours => Some(usize::from(value) % 8),
        Look::Lights => (notation.values.orientation(value) > 0 || bits && value == 1).then_some(6),
        Look::Ring if bits => (value == 1).then_some(6),
        _ => None,
    }
}

/// A sprite's number, and where its top left corner goes.
pub(super) type Placed = [i32; 3];

pub(super) struct Drawing<'a> {
    definition: &'a Definition,
    pub(super) width: i32,
    pub(super) height: i32,
    /// The place of each cell, unless it depends on the state.
    places: Vec<(i32, i32)>,
}

impl<'a> Drawing<'a> {
    pub(super) fn new(definition: &'a Definition) -> Self {
        let (cells, rows) = (definition.notation.cells() as i32, &definition.picture.rows);
        let mut drawing =
            Self { definition, width: 0, height: 0, places: vec![(0, 0); cells as usize] };
        (drawing.width, drawing.height) = match definition.picture.look {
            Look::Stack => {
                drawing.places = (0..cells).map(|cell| (0, cell * LAYER)).collect();
                (drawing.widest(), cells * LAYER + 6)
            }
            Look::Pegs => (drawing.pegs() * drawing.widest(), (cells + 1) * LAYER + 26),
            Look::Ring => {
                let radius = (f64::from(cells * (CELL + 2)) / TAU).max(f64::from(CELL));
                let angle = |cell: i32| TAU * f64::from(cell) / f64::from(cells);
                let place = |cell| {
                    (
                        (radius * (1.0 + angle(cell).sin())).round() as i32,
                        (radius * (1.0 - angle(cell).cos())).round() as i32,
                    )
                };
                drawing.places = (0..cells).map(place).collect();
                (2 * radius as i32 + CELL + 2, 2 * radius as i32 + CELL + 2)
            }
            look => {
                let height = if look == Look::Wheels { 2 * CELL + 8 } else { CELL };
                for (y, row) in (0..).zip(rows) {
                    for (x, cell) in (0..).zip(row).filter_map(|(x, cell)| Some((x, (*cell)?))) {
                        drawing.places[cell] = (x * CELL, y * height);
                    }
                }
                (
                    rows.iter().map(Vec::len).max().unwrap_or(0) as i32 * CELL,
                    rows.len() as i32 * height,
                )
            }
        };
        drawing
    }

    fn pegs(&self) -> i32 {
        self.definition.notation.sets.iter().map(|set| i32::from(set.turns)).max().unwrap_or(1)
    }

    /// The width of the pancake or disc of this size, from 0.
    fn layer_width(&self, size: usize) -> i32 {
        let step = if self.definition.picture.look == Look::Pegs { 8 } else { 16 };
        30 + step * size as i32
    }

    fn widest(&self) -> i32 {
        let notation = &self.definition.notation;
        let sizes = if self.definition.picture.look == Look::Pegs {
            notation.cells()
        } else {
            notation.sets.iter().map(|set| set.labels.len()).sum()
        };
        self.layer_width(sizes)
    }

    pub(super) fn place(&self, state: &State) -> Vec<Placed> {
        if self.definition.picture.look != Look::Pegs {
            return state
                .0
                .iter()
                .zip(&self.places)
                .map(|(&value, &(x, y))| [value.into(), x, y])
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
        html! {
            @match (self.definition.picture.look, &self.definition.question) {
                (Look::Stack, _) => rect.frame y=(floor + 1) width=(self.width) height="4" rx="2" {},
                (Look::Pegs, _) => {
                    rect.frame y=(floor + LAYER) width=(self.width) height="4" rx="2" {}
                    @for peg in 0..self.pegs() {
                        @let x = peg * self.widest() + self.widest() / 2;
                        rect.frame x=(x - 2) y="4" width="4" height=(floor + LAYER - 4) rx="2" {}
                        text x=(x) y=(floor + LAYER + 16) { (self.definition.notation.text(peg as Value)) }
                    }
                }
                (Look::Ring, _) => {
                    circle.track cx=(self.width / 2 - 1) cy=(self.width / 2 - 1) r=((self.width - CELL) / 2 - 1) {}
                    text.small x=(self.width / 2 - 1) y=(CELL + 10) { "▲ first" }
                }
                (_, Question::AnyColour(cells)) => @for (x, y) in cells.iter().map(|&cell| self.places[cell]) {
                    rect.goal x=(x - 2) y=(y - 2) width=(CELL + 4) height=(CELL + 4) rx="8" {}
                },
                _ => {}
            }
        }
    }

    pub(super) fn sprite(&self, number: i32) -> Markup {
        let (notation, value) = (&self.definition.notation, number as Value);
        match self.definition.picture.look {
            Look::Pegs => self.layer(number as usize, &(number + 1).to_string(), None),
            Look::Stack => {
                let size =
                    (0..value).filter(|&smaller| notation.values.orientation(smaller) == 0).count()
                        - usize::from(notation.values.orientation(value) > 0);
                let burnt_side = (notation.values.kind(value).len() > 1)
                    .then(|| if notation.values.orientation(value) == 0 { LAYER - 5 } else { 1 });
                self.layer(size, notation.text(value), burnt_side)
            }
            Look::Wheels => {
                let turned =
                    |twist: usize| notation.text(notation.values.turned(value, twist as u16));
                html! {
                    rect.tile x="2" y="2" width=(CELL - 4) height=(2 * CELL + 4) rx="10" {}
                    rect.window x="2" y="28" width=(CELL - 4) height="32" {}
                    text.small x="20" y="16" { (turned(notation.values.kind(value).len() - 1)) }
                    text x="20" y="44" { (turned(0)) }
                    text.small x="20" y="72" { (turned(1)) }
                }
            }
            look => self.tile(value, if look == Look::Ring { 18 } else { 6 }),
        }
    }

    fn layer(&self, size: usize, text: &str, burnt_side: Option<i32>) -> Markup {
        let (width, middle) = (self.layer_width(size), self.widest() / 2);
        html! {
            rect.layer x=(middle - width / 2) y="1" width=(width) height=(LAYER - 2) rx="7" {}
            @if let Some(y) = burnt_side { rect.burnt x=(middle - width / 2 + 3) y=(y) width=(width - 6) height="4" rx="2" {} }
            text.on-layer x=(middle) y=(LAYER / 2 + burnt_side.map_or(0, |y| if y == 1 { 2 } else { -1 })) { (text) }
        }
    }

    fn tile(&self, value: Value, corner: i32) -> Markup {
        let (definition, notation) = (self.definition, &self.definition.notation);
        let is_blank = notation.label(value) == "x"
            || definition
                .mechanism
                .actions
                .iter()
                .flat_map(|action| action.conditions())
                .any(|rule| rule.holds && rule.value == value);
        let is_dial = (0..notation.cells()).any(|cell| {
            notation.values_of(cell).contains(&value)
                && notation.sets[notation.set_of(cell)].style == Style::Dials
        });
        let (turns, label) = (notation.values.kind(value).len() as u32, notation.label(value));
        let paint = colour(definition, value).map(|index| PALETTE[index]);
        let fill = paint.map(|([r, g, b], _)| format!("fill:#{r:02x}{g:02x}{b:02x}"));
        let ink = paint.map_or("", |(_, light)| if light { "fill:#fff;" } else { "fill:#000;" });
        html! {
            rect.tile.blank[is_blank && !is_dial && paint.is_none()] x="2" y="2" width=(CELL - 4) height=(CELL - 4) rx=(corner) style=[fill] {}
            @if turns > 1 && !is_dial {
                path.pointer.turned[notation.values.orientation(value) > 0] d="M20 3l-5 6h10z" transform={ "rotate(" (360 * u32::from(notation.values.orientation(value)) / turns) " 20 20)" } {}
            }
            @if !is_blank || is_dial || label != "x" {
                text x="20" y="20" style={ (ink) "font-size:" (17.min(52 / label.chars().count().max(1)).max(4)) "px" } { (label) }
            }
        }
    }
}
