//! Building a definition in code.
//!
//! The builder writes a definition file and reads it back. A built puzzle therefore has the same
//! meaning and limits as a file, and is stored in its tables in the same way.

use itertools::Itertools;
use toml::{Table, Value};

use super::action::{Action, Step};
use super::moves::Metric;
use super::puzzle::Definition;
use crate::group::is_permutation;
use crate::support::error::{Error, Result};
use crate::support::phrases::quoted;

/// Builds a [`Definition`] in code. The methods match the keys of a definition file.
///
/// ```
/// use antipodes::{Definition, Search};
///
/// let wheels = Definition::builder("Two wheels")
///     .goal("1 2 3 4 5 6 7")
///     .cycles("L", "(1 2 3 4)")
///     .permutation("R", &[0, 1, 2, 6, 3, 4, 5])
///     .build()?;
/// assert_eq!(Search::new().run(&wheels)?.max_distance(), 14);
/// # Ok::<(), antipodes::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct DefinitionBuilder {
    name: String,
    keys: Table,
    moves: Table,
    costs: Table,
    /// The first error in the calls so far, which `build` reports.
    fault: Option<String>,
}

impl Definition {
    /// Begins a definition with this name.
    pub fn builder(name: &str) -> DefinitionBuilder {
        let builder = DefinitionBuilder {
            name: name.to_owned(),
            keys: Table::new(),
            moves: Table::new(),
            costs: Table::new(),
            fault: None,
        };
        builder.set("name", name)
    }
}

impl DefinitionBuilder {
    /// Adds a solved state: a label for each cell, with `|` between sets of cells.
    pub fn goal(mut self, state: &str) -> Self {
        append(&mut self.keys, "goal", state.into());
        self
    }

    /// Describes the rules in a few sentences, for readers of the puzzle's report.
    pub fn about(self, rules: &str) -> Self {
        self.set("about", rules)
    }

    /// Counts only the states that `state` reaches. Goals with `?` are then tested, never listed.
    pub fn start(self, state: &str) -> Self {
        self.set("start", state)
    }

    /// Counts by distance from the start, or from the goals if there is none.
    pub fn forward(self) -> Self {
        self.set("forward", true)
    }

    /// Adds a state that may not be entered, with `?` for any piece.
    pub fn forbid(mut self, state: &str) -> Self {
        append(&mut self.keys, "forbid", state.into());
        self
    }

    /// Adds a pattern of the states that are counted, with `?` for any piece.
    pub fn only(mut self, pattern: &str) -> Self {
        append(&mut self.keys, "only", pattern.into());
        self
    }

    /// Lists all the pieces, which goals with `?` and [`fill`](Self::fill) need.
    pub fn pieces(self, state: &str) -> Self {
        self.set("pieces", state)
    }

    /// Makes the goal that any one colour fills these cells, counted from 1.
    pub fn fill(self, cells: &[u16]) -> Self {
        self.set("fill", cells.iter().map(|&cell| i64::from(cell)).collect_vec())
    }

    /// Makes each instance a pair of a start and a target.
    pub fn pairs(self) -> Self {
        self.set("pairs", true)
    }

    /// Sets how many orientations a piece has: one number, or one for each set of cells.
    pub fn orientations(self, counts: &[u8]) -> Self {
        self.set("orientations", counts.to_vec())
    }

    /// Makes each cell a dial with these positions, such as `1-9`: one entry, or one for each set.
    pub fn dials(self, positions: &[&str]) -> Self {
        self.set("dials", positions.to_vec())
    }

    /// Sets whether each move can also be played backwards, as it can by default.
    pub fn inverses(self, inverses: bool) -> Self {
        self.set("inverses", inverses)
    }

    /// Sets which powers of a move count as one move. The quarter metric is the default.
    pub fn metric(self, metric: Metric) -> Self {
        self.set("metric", metric.to_string())
    }

    /// Arranges the cell numbers on a grid, with a row on each line and `.` for a gap.
    pub fn layout(self, rows: &str) -> Self {
        self.set("layout", rows)
    }

    /// Sets the label of the empty cell, which slides on the grid by `u`, `d`, `l` and `r`.
    pub fn blank(self, label: &str) -> Self {
        self.set("blank", label)
    }

    /// Sets how pieces are drawn, such as `tiles` or `ring`.
    pub fn look(self, style: &str) -> Self {
        self.set("look", style)
    }

    /// Sets a built-in judge format, such as `lines` or `eight`. For any other format, use
    /// [`Overrides::judge_text`](crate::Overrides::judge_text).
    pub fn judge(self, format: &str) -> Self {
        self.set("judge", format)
    }

    /// Adds a move, as cycles of cells from 1: `(1 2+ 3)(4 5)`.
    pub fn cycles(mut self, name: &str, cycles: &str) -> Self {
        if self.moves.insert(name.to_owned(), cycles.into()).is_some() {
            self.fault.get_or_insert(format!("duplicate move {}", quoted(name)));
        }
        self
    }

    /// Adds a case of a move, which is legal only `when` conditions such as `1=x 3!=a` hold.
    pub fn case(mut self, name: &str, cycles: &str, when: &str) -> Self {
        let case =
            Table::from_iter([("cycles".into(), cycles.into()), ("when".into(), when.into())]);
        if !append(&mut self.moves, name, case.into()) {
            self.fault.get_or_insert(format!("duplicate move {}", quoted(name)));
        }
        self
    }

    /// Adds a move that gives each cell `i` the piece of cell `sources[i]`. Cells count from 0.
    pub fn permutation(mut self, name: &str, sources: &[u16]) -> Self {
        if !is_permutation(sources, sources.len()) {
            let cause = format!("move {} must list each cell once, from 0", quoted(name));
            self.fault.get_or_insert(cause);
            return self;
        }
        let steps = (0..).zip(sources).map(|(to, &from)| Step { to, from, twist: 0 });
        self.cycles(name, &Action::new(steps).cycles())
    }

    /// Makes the puzzle a group of matrices whose entries are taken modulo this number.
    pub fn modulo(self, modulo: i64) -> Self {
        self.set("modulo", modulo)
    }

    /// Adds a move that multiplies the state by this square matrix, from the left. The puzzle needs
    /// a [`modulo`](Self::modulo), and its goal is the identity matrix unless it is given another.
    pub fn matrix<R: AsRef<[i64]>>(mut self, name: &str, rows: &[R]) -> Self {
        let rows = rows.iter().map(|row| row.as_ref().to_vec()).collect_vec();
        if self.moves.insert(name.to_owned(), rows.into()).is_some() {
            self.fault.get_or_insert(format!("duplicate move {}", quoted(name)));
        }
        self
    }

    /// Gives a move this cost, as [`Overrides::cost`](crate::Overrides::cost) does.
    pub fn cost(mut self, name: &str, cost: impl Into<i64>) -> Self {
        self.costs.insert(name.to_owned(), Value::Integer(cost.into()));
        self
    }

    /// The text of the equivalent definition file.
    pub fn to_toml(&self) -> String {
        let mut file = self.keys.clone();
        file.insert("moves".into(), self.moves.clone().into());
        if !self.costs.is_empty() {
            file.insert("cost".into(), self.costs.clone().into());
        }
        file.to_string()
    }

    /// Checks the puzzle and returns its definition.
    ///
    /// # Errors
    ///
    /// [`Error::Input`] with the first thing that is wrong.
    pub fn build(&self) -> Result<Definition> {
        if let Some(cause) = &self.fault {
            return Err(Error::Input(format!("{}: {cause}", self.name)));
        }
        // The file's stem names the folder of its reports.
        let mut parts =
            self.name.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty());
        let stem = parts.join("-").to_lowercase();
        let file = format!("{}.toml", if stem.is_empty() { "puzzle" } else { &stem });
        Definition::from_text(&file, &self.to_toml()).map_err(|error| match error {
            // The user has seen no file, so a line number would mean nothing.
            Error::Syntax { cause, .. } => Error::Input(format!("{}: {cause}", self.name)),
            other => other,
        })
    }

    fn set(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.keys.insert(key.to_owned(), value.into());
        self
    }
}

/// Adds to the list under `key`. Returns false if something else is there.
fn append(table: &mut Table, key: &str, value: Value) -> bool {
    let Value::Array(list) = table.entry(key).or_insert(Value::Array(Vec::new())) else {
        return false;
    };
    list.push(value);
    true
}
