//! Where a definition comes from, and the user's changes to it.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::moves::Metric;
use super::parameters::Parameters;
use crate::support::phrases::shell_word;
use crate::support::text::tokens;

/// Changes that turn a puzzle into another question about it.
///
/// `Display` writes the overrides as the program's flags, which is how reports show them.
///
/// ```
/// use antipodes::{Definition, Metric, Overrides, Search};
///
/// let overrides = Overrides::new().metric(Metric::Quarter).moves(["R", "U"]);
/// let cube = Definition::open("cube222")?.with(overrides)?;
/// assert_eq!(Search::new().run(&cube)?.max_distance(), 17);
/// # Ok::<(), antipodes::Error>(())
/// ```
// Tables store their overrides, so a field that a file lacks takes its default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[must_use]
pub struct Overrides {
    pub(super) goals: Vec<String>,
    pub(super) forbidden: Vec<String>,
    pub(super) moves: Vec<String>,
    pub(super) metric: Option<Metric>,
    pub(super) start: Option<String>,
    pub(super) no_start: bool,
    pub(super) forward: bool,
    pub(super) level: Option<String>,
    pub(super) costs: Vec<(String, i64)>,
    pub(super) only: Vec<String>,
    pub(super) judge: Option<FormatSource>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) goal_file: Option<GoalFile>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) family: Option<Parameters>,
    #[serde(default = "Reading::original")]
    pub(super) reading: Reading,
}

/// Which meaning a definition has where `CHANGELOG.md` lists a correction.
///
/// A table carries the text of its puzzle, and holds the distances of what that text meant when
/// the table was built. So a table from before the corrections is opened with the original meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Reading {
    Original,
    #[default]
    Corrected,
}

impl Reading {
    fn original() -> Self {
        Self::Original
    }
}

/// A KPuzzle pattern, which takes the place of the puzzle's own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct GoalFile {
    pub(super) name: String,
    pub(super) text: String,
}

/// A judge format: either the name of a built-in one, or a file's name with its text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct FormatSource {
    pub(super) name: String,
    pub(super) text: Option<String>,
}

impl Overrides {
    /// Makes overrides that change nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Searches towards this state instead of the puzzle's goals. Call it again for several.
    ///
    /// With `?` in some cells, the pieces that the goal does not name look alike, which makes a
    /// pattern database. If there is a start, they stay distinct and a `?` matches any of them.
    pub fn goal(mut self, state: impl Into<String>) -> Self {
        self.goals.push(state.into());
        self
    }

    /// Never enters this state, in which a `?` is any piece. Call it again for several.
    pub fn forbid(mut self, state: impl Into<String>) -> Self {
        self.forbidden.push(state.into());
        self
    }

    /// Counts, lists and tests only the states that fit this pattern, in which a `?` is any piece.
    /// Call it again to count those that fit any of several.
    ///
    /// No distance changes, and a [`Table`](crate::Table) still has every state.
    pub fn only(mut self, pattern: impl Into<String>) -> Self {
        self.only.push(pattern.into());
        self
    }

    /// Uses only these moves, with the inverses or powers that the metric gives them. One text
    /// may list several, as in `"R U"`.
    pub fn moves<S: Into<String>>(mut self, names: impl IntoIterator<Item = S>) -> Self {
        for list in names {
            let list = list.into();
            let names: Vec<String> = tokens(&list).map(str::to_owned).collect();
            // An empty list is refused as a name, and must not mean all moves.
            self.moves.extend(if names.is_empty() { vec![list] } else { names });
        }
        self
    }

    /// Counts moves in this metric.
    pub fn metric(self, metric: Metric) -> Self {
        Self { metric: Some(metric), ..self }
    }

    /// Gives `cost` to a move, and to the inverse or powers that the metric adds. Naming an added
    /// move, such as `R2`, sets its cost alone. A distance is then the least total cost.
    /// A cost is a whole number from 0 to 1,000,000.
    ///
    /// The name `?` stands for any move, in states where it changes only `?` pieces and a blank.
    pub fn cost(mut self, name: impl Into<String>, cost: impl Into<i64>) -> Self {
        self.costs.push((name.into(), cost.into()));
        self
    }

    /// Counts only the states that `state` reaches. Distances are still to a goal.
    pub fn start(self, state: impl Into<String>) -> Self {
        Self { start: Some(state.into()), no_start: false, ..self }
    }

    /// Drops the puzzle's start, and counts every state that can be solved. For a board, every
    /// position of its pieces is considered.
    pub fn no_start(self) -> Self {
        Self { start: None, no_start: true, ..self }
    }

    /// Counts by distance *from* the start, or from the goals if there is none.
    pub fn forward(self) -> Self {
        Self { forward: true, ..self }
    }

    /// Takes this level of a Sokoban file: its number from 1, or its title. In a
    /// [`Sweep`](crate::Sweep), `all` stands for every level.
    pub fn level(self, level: impl Into<String>) -> Self {
        Self { level: Some(level.into()), ..self }
    }

    /// Makes the puzzle a member of a family, so that reports compare and plot it with the other
    /// members. The puzzle's name gains the parameters, unless it already shows their values.
    pub fn family<N: Into<String>, V: ToString>(
        self,
        name: &str,
        parameters: impl IntoIterator<Item = (N, V)>,
    ) -> Self {
        Self { family: Some(Parameters::new(name, parameters)), ..self }
    }

    /// Whether these changes come from a table that has the [original](Reading::Original) reading.
    pub(super) fn has_original_reading(&self) -> bool {
        self.reading == Reading::Original
    }

    /// Whether the puzzle has a start after these overrides, given whether it `has_its_own`.
    pub(super) fn leave_a_start(&self, has_its_own: bool) -> bool {
        self.start.is_some() || has_its_own && !self.no_start
    }

    /// Whether the overrides suit any board, as they set no goal, cost, direction or `forbid`.
    pub(crate) fn suit_any_board(&self) -> bool {
        self.goals.is_empty() && self.forbidden.is_empty() && self.costs.is_empty() && !self.forward
    }
}

impl fmt::Display for Overrides {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut flags = Vec::new();
        flags
            .extend(self.goal_file.iter().map(|file| format!("--goal {}", shell_word(&file.name))));
        flags.extend(self.goals.iter().map(|state| format!("--goal {}", shell_word(state))));
        flags.extend(self.forbidden.iter().map(|state| format!("--forbid {}", shell_word(state))));
        flags.extend(self.only.iter().map(|pattern| format!("--only {}", shell_word(pattern))));
        if !self.moves.is_empty() {
            flags.push(format!("--moves {}", bare_if_plain(&self.moves.join(","))));
        }
        if let Some(metric) = self.metric {
            flags.push(format!("--metric {metric}"));
        }
        for (name, cost) in &self.costs {
            flags.push(format!("--cost {}", bare_if_plain(&format!("{name}={cost}"))));
        }
        flags.extend(self.level.iter().map(|level| format!("--level {}", shell_word(level))));
        flags.extend(self.start.iter().map(|state| format!("--start {}", shell_word(state))));
        if self.no_start {
            flags.push("--no-start".to_owned());
        }
        if self.forward {
            flags.push("--forward".to_owned());
        }
        flags.extend(
            self.judge.iter().map(|format| format!("--judge {}", shell_word(&format.name))),
        );
        f.write_str(&flags.join(" "))
    }
}

/// A flag's value, in quotes only if a shell would need them.
fn bare_if_plain(value: &str) -> String {
    let is_plain = value.chars().all(|c| c.is_alphanumeric() || ",_-+=".contains(c));
    if is_plain { value.to_owned() } else { shell_word(value) }
}

/// Everything needed to rebuild a definition. A table stores its source.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Source {
    /// A family with its options, or a file's name, whose extension tells its format.
    pub(crate) spec: String,
    /// The file's text, or `None` for a family.
    pub(crate) text: Option<String>,
    #[serde(rename = "tweaks")]
    pub(crate) overrides: Overrides,
}

impl Source {
    /// A file's name without its folder and extension.
    pub(crate) fn stem(&self) -> String {
        Path::new(&self.spec).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}
