//! The measures that all drawings for a page share.

use serde::{Deserialize, Serialize};

use crate::definition::Point;

/// The side of a cell.
pub(super) const CELL: i32 = 40;
/// The height of a pancake or a disc.
pub(super) const LAYER: i32 = 20;
pub(super) const MARGIN: i32 = 4;

/// A sprite's number, and where its top left corner goes.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::report) struct Placed {
    pub(in crate::report) sprite: i32,
    pub(in crate::report) x: i32,
    pub(in crate::report) y: i32,
}

/// The rectangle that a drawing shows.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(in crate::report) struct View {
    pub(in crate::report) left: i32,
    pub(in crate::report) top: i32,
    pub(in crate::report) width: i32,
    pub(in crate::report) height: i32,
}

impl View {
    /// Returns the bounding box of `points`, plus a margin. There must be at least one point.
    pub(super) fn around(points: &[(i32, i32)]) -> Self {
        let (mut left, mut top) = points[0];
        let (mut right, mut bottom) = points[0];
        for &(x, y) in points {
            left = left.min(x);
            top = top.min(y);
            right = right.max(x);
            bottom = bottom.max(y);
        }
        Self {
            left: left - MARGIN,
            top: top - MARGIN,
            width: right - left + 2 * MARGIN,
            height: bottom - top + 2 * MARGIN,
        }
    }
}

/// A point of a picture's grid, in the page's units.
pub(super) fn scaled((x, y): Point) -> (i32, i32) {
    ((x * f64::from(CELL)).round() as i32, (y * f64::from(CELL)).round() as i32)
}
