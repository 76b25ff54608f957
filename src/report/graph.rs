//! A puzzle's graph, as a list of edges for other programs.

use std::io::Write;
use std::path::Path;

use itertools::Itertools;

use super::csv::Rows;
use super::presentation::{Presentation, solution_text};
use crate::analysis::table_for_export;
use crate::definition::{Definition, State};
use crate::search::{Piece, Search, write_in_order};
use crate::support::error::{AtPath, OUTPUT, Result};
use crate::support::phrases::escaped;
use crate::table::GraphTable;

/// The edges of this many states make one piece of the output.
const PIECE_STATES: usize = 256;

/// How the edges of a graph are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum GraphFormat {
    /// The columns `from`, `to` and `move`, and `cost` if moves have costs
    #[default]
    Csv,
    /// A directed graph for Graphviz, with a double outline round each goal
    Dot,
}

impl Search {
    /// Searches a puzzle, and writes each move between two of its states.
    ///
    /// The graph has the solvable states, or with a start every state that the start reaches. A
    /// [`max_distance`](Self::max_distance) keeps only the states within that distance of a
    /// goal, or of the start.
    ///
    /// ```
    /// use antipodes::{Definition, GraphFormat, Search};
    ///
    /// let mut text = Vec::new();
    /// Search::new().write_graph(&Definition::open("pancake:2")?, GraphFormat::Csv, &mut text)?;
    /// assert_eq!(text, b"from,to,move\n1 2,2 1,F2\n2 1,1 2,F2\n");
    /// # Ok::<(), antipodes::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Among others, [`Error::Shortage`](crate::Error::Shortage) past 500 million edges. Nothing
    /// is written then.
    pub fn write_graph(
        &self,
        definition: &Definition,
        format: GraphFormat,
        out: &mut dyn Write,
    ) -> Result<()> {
        let table = table_for_export(definition, self)?;
        let is_shown =
            |state: &State| definition.rules.allows(state) && definition.is_counted(state.values());
        let is_goal = |state: &State| definition.has_goal_at(state);
        Edges {
            table: &table,
            presentation: &definition,
            format,
            is_shown: &is_shown,
            is_goal: &is_goal,
        }
        .write(out)
    }
}

impl GraphTable<'_> {
    /// Writes each move between two of the table's counted states.
    pub(crate) fn write_graph(
        &self,
        presentation: &dyn Presentation,
        format: GraphFormat,
        out: &mut dyn Write,
    ) -> Result<()> {
        let is_shown = |state: &State| self.space.question().counts(state);
        let is_goal = |state: &State| self.space.is_goal(state);
        Edges { table: self, presentation, format, is_shown: &is_shown, is_goal: &is_goal }
            .write(out)
    }
}

type Test<'a> = &'a (dyn Fn(&State) -> bool + Sync);

/// The moves among those states of a table that are shown.
struct Edges<'a> {
    table: &'a GraphTable<'a>,
    presentation: &'a dyn Presentation,
    format: GraphFormat,
    is_shown: Test<'a>,
    is_goal: Test<'a>,
}

impl Edges<'_> {
    fn has_costs(&self) -> bool {
        !self.table.space.costs.are_unit()
    }

    fn write(&self, out: &mut dyn Write) -> Result<()> {
        let table = self.table;
        if self.format == GraphFormat::Dot {
            writeln!(out, "digraph {} {{", dot_text(&table.space.graph().title())).at(OUTPUT)?;
        } else {
            let columns = &["from", "to", "move", "cost"][..3 + usize::from(self.has_costs())];
            Rows::new(out, Path::new(OUTPUT), columns)?.finish()?;
        }
        let shown = table.states().map_ok(|(state, _)| state).filter_ok(self.is_shown);
        let chunks = shown.chunks(PIECE_STATES);
        let pieces = chunks.into_iter().map(|states| {
            Ok(EdgesFrom { edges: self, states: states.collect::<Result<Vec<_>>>()?.into_iter() })
        });
        write_in_order(pieces, table.spare_memory() / 4, &table.context, out)?;
        if self.format == GraphFormat::Dot {
            writeln!(out, "}}").at(OUTPUT)?;
        }
        out.flush().at(OUTPUT)
    }

    /// The cells of a CSV row, for each edge that leaves a state.
    fn rows_from(&self, state: &State) -> Result<Vec<Vec<String>>> {
        let space = &self.table.space;
        let is_closed = self.table.is_complete() && (space.is_forward || space.is_reversible());
        let from = self.presentation.state_text(state);
        let mut successors = Vec::new();
        space.graph().each_successor(state, &mut |played, cost, next| {
            successors.push((played, cost, next));
        });
        let mut rows = Vec::new();
        for (played, cost, next) in successors {
            if (self.is_shown)(&next) && (is_closed || self.table.contains(&next)?) {
                let name = solution_text(self.presentation, &|| Ok(state.clone()), &[played])?;
                let mut row = vec![from.clone(), self.presentation.state_text(&next), name];
                row.extend(self.has_costs().then(|| cost.to_string()));
                rows.push(row);
            }
        }
        Ok(rows)
    }

    fn write_from(&self, state: &State, text: &mut Vec<u8>) -> Result<()> {
        let rows = self.rows_from(state)?;
        if self.format == GraphFormat::Csv {
            let mut out = Rows::continued(text, Path::new(OUTPUT));
            rows.into_iter().try_for_each(|row| out.push(row))?;
            return out.finish();
        }
        let node = dot_text(&self.presentation.state_text(state));
        if (self.is_goal)(state) {
            writeln!(text, "  {node} [peripheries=2];").at(OUTPUT)?;
        } else if rows.is_empty() {
            writeln!(text, "  {node};").at(OUTPUT)?;
        }
        for row in rows {
            let cost = row.get(3).map(|cost| format!(", cost={cost}")).unwrap_or_default();
            writeln!(
                text,
                "  {node} -> {} [label={}{cost}];",
                dot_text(&row[1]),
                dot_text(&row[2])
            )
            .at(OUTPUT)?;
        }
        Ok(())
    }
}

/// Text in the quotes of the DOT language.
fn dot_text(text: &str) -> String {
    format!("\"{}\"", escaped(text).replace('\\', r"\\").replace('"', "\\\""))
}

/// The edges that leave some states, as one piece of the output.
struct EdgesFrom<'a> {
    edges: &'a Edges<'a>,
    states: std::vec::IntoIter<State>,
}

impl Piece for EdgesFrom<'_> {
    fn extend(&mut self, text: &mut Vec<u8>, enough: usize) -> Result<bool> {
        while text.len() < enough
            && let Some(state) = self.states.next()
        {
            self.edges.write_from(&state, text)?;
        }
        Ok(self.states.len() == 0)
    }
}
