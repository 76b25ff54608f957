//! One family of the catalog.

use super::arguments::Arguments;
use crate::definition::Declaration;

/// A puzzle, or what is wrong with its arguments.
pub(super) type Built = Result<Declaration, String>;

/// A built-in family of puzzles. [`families`](crate::families) lists them.
#[derive(Debug)]
pub struct Family {
    example: &'static str,
    about: &'static str,
    pub(super) build: fn(&mut Arguments) -> Built,
}

impl Family {
    pub(super) const fn new(
        example: &'static str,
        about: &'static str,
        build: fn(&mut Arguments) -> Built,
    ) -> Self {
        Self { example, about, build }
    }

    /// Its name, such as `topspin`.
    pub fn name(&self) -> &'static str {
        self.example.split_once(':').map_or(self.example, |(name, _)| name)
    }

    /// A member with every option written out, such as `topspin:10,k=4`.
    pub fn example(&self) -> &'static str {
        self.example
    }

    /// Its rules, in a few words.
    pub fn about(&self) -> &'static str {
        self.about
    }
}
