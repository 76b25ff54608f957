//! A table as text.

use std::fmt::{self, Display, Formatter};
use std::io::Write;
use std::path::Path;

use itertools::Itertools;

use super::csv::Rows;
use crate::definition::Definition;
use crate::puzzle::Puzzle;
use crate::search::{Piece, write_in_order};
use crate::support::error::{AtPath, OUTPUT, Result};
use crate::support::phrases::{bytes, counted, excerpt};
use crate::table::{Node, SolutionTree, Table, TableFile};

/// How many nodes, each with its subtree, make one piece of the output.
const PIECE_NODES: usize = 64;

impl<'p, P: Puzzle + 'p> Table<'p, P> {
    /// Writes every state with its distance as CSV, in the order of [`states`](Self::states).
    pub fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        Rows::new(out, Path::new(OUTPUT), &["state", "distance"])?.finish()?;
        let tree = SolutionTree::of(self);
        let depth = tree.wide_distance();
        let memory = self.spare_memory() / 4;
        let piece_nodes = (memory / 1024 / self.space.state_bytes()).clamp(1, PIECE_NODES as u64);
        let chunks = SolutionTree::walk(&tree, depth).chunks(piece_nodes as usize);
        let pieces = chunks.into_iter().map(|nodes| {
            let mut pending: Vec<Node<P::State>> = nodes.collect::<Result<_>>()?;
            pending.reverse();
            Ok(Subtrees { puzzle: self.puzzle(), tree: &tree, depth, pending })
        });
        write_in_order(pieces, memory, &self.context, out)?;
        out.flush().at(OUTPUT)
    }
}

/// The rows of some consecutive nodes, and of all that lies below those at `depth`.
struct Subtrees<'a, 'p, P: Puzzle> {
    puzzle: &'a P,
    tree: &'a SolutionTree<'a, 'p, P>,
    depth: u32,
    /// The next one is last.
    pending: Vec<Node<P::State>>,
}

impl<'p, P: Puzzle + 'p> Piece for Subtrees<'_, 'p, P> {
    fn extend(&mut self, text: &mut Vec<u8>, enough: usize) -> Result<bool> {
        let definition = Definition::behind(self.puzzle);
        let mut length = text.len();
        let mut rows = Rows::continued(text, Path::new(OUTPUT));
        let mut state = String::new();
        let mut digits = itoa::Buffer::new();
        while length < enough
            && let Some(node) = self.pending.pop()
        {
            if node.distance >= self.depth {
                self.tree.push_children(&node, &mut self.pending)?;
            }
            state.clear();
            match definition {
                Some((definition, cast)) => {
                    definition.notation.write((cast.values)(&node.state), &mut state)
                }
                None => state += &self.puzzle.state_text(&node.state),
            }
            let distance = digits.format(node.distance);
            rows.push([&state[..], distance])?;
            length += state.len() + distance.len() + ",\n".len();
        }
        rows.finish()?;
        Ok(self.pending.is_empty())
    }
}

/// One line, with its puzzle, its number of states and its size.
impl Display for TableFile {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let states: u64 = self.counts().iter().sum();
        write!(
            f,
            "{}: {}, {}, maximum distance {}, {} ({:.2} bits a state)",
            self.path().display(),
            excerpt(self.puzzle_name(), 200),
            counted(states, "state"),
            self.counts().len() - 1,
            bytes(self.bytes()),
            8.0 * self.bytes() as f64 / states as f64,
        )
    }
}
