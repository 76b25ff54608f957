//! Where a definition's cells lie on a page, and what is behind them.

use std::f64::consts::TAU;

use maud::{Markup, html};

use super::pieces::{self, stack_width};
use super::sprite::{CELL, LAYER, MARGIN, Placed, View, scaled};
use crate::definition::{Decoration, Definition, DrawingStyle, Point, QuestionKind, State, Value};

pub(super) struct CellDrawing<'a> {
    definition: &'a Definition,
    /// The top left corner of each cell's sprite, unless it depends on the state.
    corners: Vec<(i32, i32)>,
    /// The width and height of a sprite. `None` for polygons, which have their own coordinates.
    sprite_size: Option<(i32, i32)>,
    decorations: Vec<Decoration>,
}

/// The top left corner of a cell with this middle.
fn corner_of(middle: Point) -> (i32, i32) {
    let (x, y) = scaled(middle);
    (x - CELL / 2, y - CELL / 2)
}

impl<'a> CellDrawing<'a> {
    pub(super) fn new(definition: &'a Definition) -> Self {
        let picture = &definition.picture;
        let cells = definition.notation.cells();
        let height = if picture.style == DrawingStyle::Wheels { 2 * CELL + 8 } else { CELL };
        let mut drawing = Self {
            definition,
            corners: vec![(0, 0); cells],
            sprite_size: Some((CELL, height)),
            decorations: picture.decorations.clone(),
        };
        match picture.style {
            _ if drawing.has_polygons() => drawing.sprite_size = None,
            _ if !picture.outlines.is_empty() => {
                drawing.corners =
                    picture.outlines.iter().map(|outline| corner_of(outline[0])).collect();
            }
            DrawingStyle::Stack => {
                drawing.sprite_size = Some((stack_width(definition), LAYER + 6));
                drawing.corners = (0..cells as i32).map(|cell| (0, cell * LAYER)).collect();
            }
            DrawingStyle::Pegs => {
                let width = drawing.pegs() * stack_width(definition);
                drawing.sprite_size = Some((width, (cells as i32 + 1) * LAYER + 26));
            }
            DrawingStyle::Ring => drawing.lay_out_ring(),
            _ => drawing.lay_out_rows(height),
        }
        drawing
    }

    fn lay_out_ring(&mut self) {
        let cells = self.corners.len() as f64;
        let radius = (1.1 * cells / TAU).max(1.3);
        self.decorations.push(Decoration::Circle((0.0, 0.0), radius));
        self.decorations.push(Decoration::Text((0.0, -radius - 0.7), "first"));
        for (cell, corner) in self.corners.iter_mut().enumerate() {
            let (right, up) = (TAU * cell as f64 / cells).sin_cos();
            *corner = corner_of((radius * right, -radius * up));
        }
    }

    fn lay_out_rows(&mut self, row_height: i32) {
        for (row, cells) in (0..).zip(&self.definition.picture.rows) {
            for (column, cell) in (0..).zip(cells) {
                if let Some(cell) = *cell {
                    self.corners[cell] = (column * CELL, row * row_height);
                }
            }
        }
    }

    fn has_polygons(&self) -> bool {
        self.definition.picture.outlines.iter().any(|outline| outline.len() > 1)
    }

    fn pegs(&self) -> i32 {
        self.definition.notation.sets.iter().map(|set| set.orientations.into()).max().unwrap_or(1)
    }

    /// The view that shows every decoration, and a sprite in every place.
    pub(super) fn view(&self) -> View {
        let mut points: Vec<_> =
            self.definition.picture.outlines.iter().flatten().copied().map(scaled).collect();
        for decoration in &self.decorations {
            let ((x, y), reach) = match *decoration {
                Decoration::Circle(middle, radius) => (middle, radius),
                Decoration::Text(middle, _) => (middle, 0.2),
            };
            points.extend([scaled((x - reach, y - reach)), scaled((x + reach, y + reach))]);
        }
        if let Some((width, height)) = self.sprite_size {
            points
                .extend(self.corners.iter().flat_map(|&(x, y)| [(x, y), (x + width, y + height)]));
        }
        View::around(&points)
    }

    pub(super) fn place(&self, state: &State) -> Vec<Placed> {
        if self.definition.picture.style == DrawingStyle::Pegs {
            return self.place_discs(state);
        }
        // A polygon needs a sprite for each cell and value.
        let stride =
            if self.has_polygons() { self.definition.notation.values.count() as i32 } else { 0 };
        let cells = (0..).zip(&state.0).zip(&self.corners);
        cells
            .map(|((cell, &value), &(x, y))| Placed {
                sprite: cell * stride + i32::from(value),
                x,
                y,
            })
            .collect()
    }

    /// Places each disc's sprite on top of the larger discs of its peg.
    fn place_discs(&self, state: &State) -> Vec<Placed> {
        let mut tops = vec![state.0.len() as i32 * LAYER; self.pegs() as usize];
        let mut places = Vec::new();
        for (disc, &value) in state.0.iter().enumerate().rev() {
            let peg = self.definition.notation.values.orientation(value);
            let top = &mut tops[usize::from(peg)];
            places.push(Placed {
                sprite: disc as i32,
                x: i32::from(peg) * stack_width(self.definition),
                y: *top,
            });
            *top -= LAYER;
        }
        places.reverse();
        places
    }

    pub(super) fn sprite(&self, number: i32) -> Markup {
        let definition = self.definition;
        if self.has_polygons() {
            let values = definition.notation.values.count();
            let outline = &definition.picture.outlines[number as usize / values];
            return pieces::polygon(definition, outline, (number as usize % values) as Value);
        }
        match definition.picture.style {
            DrawingStyle::Pegs => pieces::disc(definition, number as usize),
            DrawingStyle::Stack => pieces::pancake(definition, number as Value),
            DrawingStyle::Wheels => pieces::wheel(definition, number as Value),
            DrawingStyle::Holes => pieces::peg(definition, number as Value),
            _ => pieces::tile(definition, number as Value),
        }
    }

    /// What lies under the sprites.
    pub(super) fn background(&self) -> Markup {
        let floor = self.corners.len() as i32 * LAYER;
        let width = self.view().width - 2 * MARGIN;
        html! {
            @for decoration in &self.decorations { (drawn(decoration)) }
            @match (self.definition.picture.style, &self.definition.question_kind) {
                (DrawingStyle::Stack, _) => {
                    rect.frame y=(floor + 1) width=(width) height="4" rx="2" {}
                }
                (DrawingStyle::Pegs, _) => {
                    rect.frame y=(floor + LAYER) width=(width) height="4" rx="2" {}
                    @for peg in 0..self.pegs() { (self.peg(peg, floor + LAYER)) }
                }
                (DrawingStyle::Holes, _) => {
                    @for &(x, y) in &self.corners {
                        circle.hole cx=(x + CELL / 2) cy=(y + CELL / 2) r="13" {}
                    }
                }
                (_, QuestionKind::AnyColour(cells)) => {
                    @for (x, y) in cells.iter().map(|&cell| self.corners[cell]) {
                        rect.goal x=(x - 2) y=(y - 2) width=(CELL + 4) height=(CELL + 4) rx="8" {}
                    }
                }
                _ => {}
            }
        }
    }

    /// What lies over the sprites: the names of the cells, where moves refer to them.
    pub(super) fn foreground(&self) -> Markup {
        html! {
            @for (&(x, y), name) in self.corners.iter().zip(&self.definition.picture.names) {
                text.cell-name x=(x + CELL / 2) y=(y + CELL / 2) { (name) }
            }
        }
    }

    fn peg(&self, peg: i32, floor: i32) -> Markup {
        let width = stack_width(self.definition);
        let x = peg * width + width / 2;
        html! {
            rect.frame x=(x - 2) y="4" width="4" height=(floor - 4) rx="2" {}
            text x=(x) y=(floor + 16) { (self.definition.notation.text(peg as Value)) }
        }
    }
}

fn drawn(decoration: &Decoration) -> Markup {
    match *decoration {
        Decoration::Circle(middle, radius) => {
            let (x, y) = scaled(middle);
            html! { circle.track cx=(x) cy=(y) r=(scaled((radius, 0.0)).0) {} }
        }
        Decoration::Text(middle, text) => {
            let (x, y) = scaled(middle);
            html! { text.small x=(x) y=(y) { (text) } }
        }
    }
}
