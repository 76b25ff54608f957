//! Eccentricities, the radius and the diameter: exact where affordable, and otherwise bounds.

mod method;
mod result;
mod searches;

pub(super) use method::{first_bounds, of_colours, of_pairs, of_table};
pub use result::Diameter;
