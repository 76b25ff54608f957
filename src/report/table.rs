//! A table as text.

use std::fmt::{self, Display, Formatter};
use std::io::Write;
use std::path::Path;

use itertools::Itertools;

use super::csv::{Rows, is_formula};
use super::presentation::Presentation;
use crate::definition::Notation;
use crate::search::{Piece, write_in_order};
use crate::support::error::{AtPath, OUTPUT, Result};
use crate::support::phrases::{bytes, counted, excerpt};
use crate::table::{GraphTable, Node, SolutionTree, TableFile};

/// How many nodes, each with its subtree, make one piece of the output.
const PIECE_NODES: usize = 64;

impl GraphTable<'_> {
    /// Writes each counted state with its distance as CSV.
    pub(crate) fn write_csv(
        &self,
        presentation: &dyn Presentation,
        out: &mut dyn Write,
    ) -> Result<()> {
        let mut rows = Rows::new(out, Path::new(OUTPUT), &["state", "distance"])?;
        let question = self.space.question();
        if !self.space.costs.are_unit() || !question.only.is_empty() {
            for entry in self.states().filter_ok(|(state, _)| question.counts(state)) {
                let (state, distance) = entry?;
                rows.push([presentation.state_text(&state), distance.to_string()])?;
            }
            return rows.finish();
        }
        rows.finish()?;
        let tree = SolutionTree::of(self)?;
        let depth = tree.wide_distance();
        let memory = self.spare_memory() / 4;
        let piece_nodes = (memory / 1024 / self.space.state_bytes()).clamp(1, PIECE_NODES as u64);
        let notation = presentation.plain_notation();
        let chunks = SolutionTree::walk(&tree, depth).chunks(piece_nodes as usize);
        let pieces = chunks.into_iter().map(|nodes| {
            let mut pending: Vec<Node> = nodes.collect::<Result<_>>()?;
            pending.reverse();
            Ok(Subtrees { presentation, notation, tree: &tree, depth, pending })
        });
        write_in_order(pieces, memory, &self.context, out)?;
        out.flush().at(OUTPUT)
    }
}

/// The rows of some consecutive nodes, and of all descendants of the nodes at `depth`.
struct Subtrees<'a> {
    presentation: &'a dyn Presentation,
    notation: Option<&'a Notation>,
    tree: &'a SolutionTree<'a>,
    depth: u32,
    /// A stack of the nodes that are still to be written.
    pending: Vec<Node>,
}

impl Piece for Subtrees<'_> {
    fn extend(&mut self, text: &mut Vec<u8>, enough: usize) -> Result<bool> {
        while text.len() < enough
            && let Some(node) = self.pending.pop()
        {
            if node.distance >= self.depth {
                self.tree.push_children(&node, &mut self.pending)?;
            }
            self.write_row(&node, text)?;
        }
        Ok(self.pending.is_empty())
    }
}

impl Subtrees<'_> {
    fn write_row(&self, node: &Node, text: &mut Vec<u8>) -> Result<()> {
        let mut digits = itoa::Buffer::new();
        let distance = digits.format(node.distance);
        let Some(notation) = self.notation else {
            let mut rows = Rows::continued(text, Path::new(OUTPUT));
            rows.push([&self.presentation.state_text(&node.state), distance])?;
            return rows.finish();
        };
        // A definition's state never needs quotes, and checking for them would double the time.
        let cells = node.state.values();
        if is_formula(notation.text(cells[0])) {
            text.push(b'\'');
        }
        notation.write(cells, text);
        text.push(b',');
        text.extend(distance.bytes());
        text.push(b'\n');
        Ok(())
    }
}

/// Shows a table file on one line, with its puzzle, its number of states and its size.
impl Display for TableFile {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let states = self.level_sizes().total();
        let reach = match self.stopped_at() {
            Some(distance) => format!("stopped at distance {distance}"),
            None => format!("maximum distance {}", self.level_sizes().max_distance()),
        };
        write!(
            f,
            "{}: {}, {}, {reach}, {}",
            self.path().display(),
            excerpt(self.puzzle_name(), 200),
            counted(states, "state"),
            bytes(self.bytes()),
        )?;
        if states > 0 {
            write!(f, " ({:.2} bits a state)", 8.0 * self.bytes() as f64 / states as f64)?;
        }
        Ok(())
    }
}
