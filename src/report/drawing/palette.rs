//! The colours of pieces.

use serde::{Deserialize, Serialize};

use crate::definition::{Definition, DrawingStyle, Look, Value};

/// A colour, and whether text on it must be white.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Paint {
    rgb: [u8; 3],
    is_dark: bool,
}

/// Okabe and Ito's colours, which colour-blind readers can tell apart. The first four are the
/// Magic Well's green, red, blue and yellow.
const PALETTE: [Paint; 8] = [
    Paint { rgb: [0x00, 0x9e, 0x73], is_dark: false },
    Paint { rgb: [0xd5, 0x5e, 0x00], is_dark: false },
    Paint { rgb: [0x00, 0x72, 0xb2], is_dark: true },
    Paint { rgb: [0xf0, 0xe4, 0x42], is_dark: false },
    Paint { rgb: [0xcc, 0x79, 0xa7], is_dark: false },
    Paint { rgb: [0x56, 0xb4, 0xe9], is_dark: false },
    Paint { rgb: [0xe6, 0x9f, 0x00], is_dark: false },
    Paint { rgb: [0xf4, 0xf4, 0xf4], is_dark: false },
];
const GREY: Paint = Paint { rgb: [0x99, 0x99, 0x99], is_dark: false };
/// The colour number of a sticker that a goal hides. Such a sticker is drawn in `GREY`.
const HIDDEN: usize = usize::MAX;
/// The face of a cube that has each colour.
const FACES: [&str; 8] = ["F", "R", "B", "D", "", "", "L", "U"];
const GREEN: usize = 0;
const RED: usize = 1;
const BLUE: usize = 2;
const YELLOW: usize = 3;
const PINK: usize = 4;
const SKY_BLUE: usize = 5;
/// Orange is also the colour of a light that is on, and of a peg.
const ORANGE: usize = 6;

impl Paint {
    pub(super) fn of(colour: usize) -> Self {
        if colour == HIDDEN { GREY } else { PALETTE[colour % PALETTE.len()] }
    }

    /// Returns the colour of a board's look `number`. Only blocks that the goal wants are red.
    pub(super) fn of_look(look: &Look, number: usize) -> Self {
        const OTHER_BLOCKS: [usize; 5] = [BLUE, YELLOW, GREEN, SKY_BLUE, PINK];
        Self::of(match look {
            Look::Block { is_wanted: true, .. } => RED,
            Look::Block { .. } => OTHER_BLOCKS[number % OTHER_BLOCKS.len()],
            Look::Crate { is_on_target: true } => GREEN,
            Look::Crate { .. } => ORANGE,
            Look::Player | Look::Wall => BLUE,
        })
    }

    pub(super) fn hex(self) -> String {
        let [red, green, blue] = self.rgb;
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    /// The style of a shape in this colour.
    pub(super) fn fill(self) -> String {
        format!("fill:{}", self.hex())
    }

    /// The style of text on this colour.
    pub(super) fn ink(self) -> &'static str {
        if self.is_dark { "fill:#fff;" } else { "fill:#000;" }
    }

    /// Puts `text` on the nearest colour of the 6 by 6 by 6 cube that every modern terminal has.
    pub(super) fn on_terminal(self, text: &str) -> String {
        const BLACK: u8 = 16;
        const WHITE: u8 = 231;
        let nearest =
            self.rgb.iter().fold(0, |index, &part| 6 * index + part.saturating_sub(35) / 40);
        let ink = if self.is_dark { WHITE } else { BLACK };
        console::style(text)
            .on_color256(BLACK + nearest)
            .color256(ink)
            .force_styling(true)
            .to_string()
    }
}

/// The colour of a value, if the puzzle's pieces are told apart by colour.
pub(super) fn colour(definition: &Definition, value: Value) -> Option<usize> {
    let notation = &definition.notation;
    let is_set_bit = notation.values.count() == 2 && notation.cells() > 2 && value == 1;
    match definition.picture.style {
        DrawingStyle::Stickers => Some(match notation.label(value) {
            "?" => HIDDEN,
            "o" => PINK,
            label => FACES.iter().position(|&face| face == label).unwrap_or(value.into()),
        }),
        DrawingStyle::Colours => Some(value.into()),
        DrawingStyle::Lights | DrawingStyle::Holes
            if is_set_bit || notation.values.orientation(value) > 0 =>
        {
            Some(ORANGE)
        }
        DrawingStyle::Ring if is_set_bit => Some(ORANGE),
        _ => None,
    }
}
