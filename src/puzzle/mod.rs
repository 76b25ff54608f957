//! The [`Puzzle`] trait, and how a type that implements it is compiled to a graph.
//!
//! Compiling gives a graph and a question for the layers below, and a [`translator`] that converts
//! between the graph's states and moves and the puzzle's own. A puzzle written in Rust gets its
//! graph and translator from the [`adapter`]. A [`definition`] needs no conversions.

mod adapter;
mod consistency;
mod definition;
mod interface;
mod interned;
mod keys;
mod presentation;
mod ranks;
mod translator;

pub use interface::Puzzle;
pub use translator::Compilation;
pub(crate) use translator::Translator;

#[cfg(test)]
mod tests;
