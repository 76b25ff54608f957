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
    /// The rules in whole sentences, for a reader new to the puzzle. A board describes its own.
    pub(super) rules: &'static str,
    /// The names of the two numbers in a size such as `3x4`.
    pub(super) dimensions: [&'static str; 2],
    pub(super) build: fn(&mut Arguments) -> Built,
}

impl Family {
    pub(super) const fn new(
        example: &'static str,
        about: &'static str,
        build: fn(&mut Arguments) -> Built,
    ) -> Self {
        Self { example, about, rules: "", dimensions: ["rows", "columns"], build }
    }

    pub(super) const fn with_rules(self, rules: &'static str) -> Self {
        Self { rules, ..self }
    }

    pub(super) const fn with_dimensions(self, dimensions: [&'static str; 2]) -> Self {
        Self { dimensions, ..self }
    }

    /// The family's name, such as `topspin`.
    pub fn name(&self) -> &'static str {
        self.example.split_once(':').map_or(self.example, |(name, _)| name)
    }

    /// A member with every option written out, such as `topspin:10,k=4`.
    pub fn example(&self) -> &'static str {
        self.example
    }

    /// The family's rules, in a few words.
    pub fn about(&self) -> &'static str {
        self.about
    }
}
