//! Making definitions from their names, files and texts.

use std::path::Path;

use super::declaration::Declaration;
use super::puzzle::{Definition, QuestionKind};
use super::ranges::has_range;
use super::source::{FormatSource, GoalFile, Overrides, Source};
use super::{catalog, readers};
use crate::support::error::{Error, Result, Setting};
use crate::support::memory::MIB;
use crate::support::phrases::{bytes, excerpt};
use crate::support::text::{decode, open, read_all};

/// The size limit of a definition file, in bytes.
pub(crate) const MAX_FILE: u64 = 16 * MIB;

/// Reads the text of a file that defines a puzzle, or a part of one.
pub(super) fn read_file(path: &str) -> Result<String> {
    let path = Path::new(path);
    Ok(decode(&read_all(path, open(path)?, MAX_FILE)?))
}

impl Definition {
    /// Opens a family such as `pancake:9` or `magic-well`, or the path of a `.toml`, `.tws`,
    /// `.def`, `.ksolve`, `.json`, `.gap`, `.psvn`, `.xsb`, `.sok` or `.txt` file.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownPuzzle`], [`Error::Unreadable`] or [`Error::Syntax`], among others.
    pub fn open(spec: &str) -> Result<Self> {
        Self::open_with(spec, Overrides::new())
    }

    /// Does [`open`](Self::open) and [`with`](Self::with) in one step, so it also accepts a puzzle
    /// that is valid only with the overrides.
    pub fn open_with(spec: &str, overrides: Overrides) -> Result<Self> {
        if has_range(spec) {
            return Err(Error::Input(format!(
                "{}: a range stands for several puzzles, and only an analysis takes those",
                excerpt(spec, 300)
            )));
        }
        let text = readers::has_reader(spec).then(|| read_file(spec)).transpose()?;
        Self::from_source(Source { spec: spec.to_owned(), text, overrides })
    }

    /// Reads the text of a definition file. The extension of `name` tells its format.
    ///
    /// ```
    /// use antipodes::Definition;
    ///
    /// let text = "goal = \"1 2 3\"\n[moves]\nA = \"(1 2 3)\"";
    /// assert_eq!(Definition::from_text("three.toml", text)?.name(), "three");
    /// # Ok::<(), antipodes::Error>(())
    /// ```
    pub fn from_text(name: &str, text: &str) -> Result<Self> {
        if text.len() as u64 > MAX_FILE {
            return Err(Error::Input(format!(
                "{name}: larger than the limit of {}",
                bytes(MAX_FILE)
            )));
        }
        let text = Some(decode(text.as_bytes()));
        Self::from_source(Source { spec: name.to_owned(), text, overrides: Overrides::new() })
    }

    /// Returns the puzzle with other goals, moves or metric. `overrides` replaces any earlier ones.
    pub fn with(&self, overrides: Overrides) -> Result<Self> {
        Self::from_source(Source { overrides, ..self.source.clone() })
    }

    /// Everything that the puzzle was made from, as one text that
    /// [`from_source_text`](Self::from_source_text) reads in any process.
    pub fn source_text(&self) -> String {
        serde_json::to_string(&self.source).expect("a source is plain data")
    }

    /// Makes the puzzle that [`source_text`](Self::source_text) describes.
    pub fn from_source_text(text: &str) -> Result<Self> {
        let source = serde_json::from_str(text);
        Self::from_source(source.map_err(|error| Error::Input(format!("not a puzzle: {error}")))?)
    }

    /// Like [`open`](Self::open), but only for puzzles that
    /// [`Search::run`](crate::Search::run) takes.
    ///
    /// # Errors
    ///
    /// [`Error::Input`] if the name or the file is wrong, or if the goal is any one colour: such a
    /// puzzle has no table of its own.
    pub fn load(spec: &str) -> Result<Self> {
        let definition = Self::open(spec).map_err(Error::broadened)?;
        definition.check_has_goals()?;
        Ok(definition)
    }

    /// Opens another board of the catalog, with this puzzle's overrides of metric and judge format.
    pub(crate) fn other_board(&self, spec: &str) -> Result<Self> {
        let Overrides { metric, judge, .. } = self.overrides().clone();
        Self::open_with(spec, Overrides { metric, judge, ..Overrides::new() })
    }

    /// Refuses a puzzle that has no list of goals to search from.
    pub(crate) fn check_has_goals(&self) -> Result<()> {
        if self.question_kind == QuestionKind::AllBoards {
            return Err(Error::Input(format!(
                "{} is all boards of a game, which can be analyzed, solved and generated; only a \
                 single board has a table, a graph or a diameter, or can verify a solver",
                self.name
            )));
        }
        if matches!(self.question_kind, QuestionKind::AnyColour(_)) {
            return Err(Error::Input(format!(
                "{}: the goal is any one colour, so the puzzle has no table of its own; analyze it, or make a table of its one-colour form",
                self.name
            )));
        }
        Ok(())
    }

    pub(crate) fn from_source(source: Source) -> Result<Self> {
        let mut definition = Declaration::of_source(&source)?.finish(source)?;
        if definition.source.text.is_some() {
            // A table carries its source to other machines, where local folders mean nothing.
            let spec = &mut definition.source.spec;
            *spec = Path::new(spec).file_name().unwrap_or_default().to_string_lossy().into_owned();
        }
        Ok(definition)
    }
}

impl Declaration {
    /// What a family or a file declares, before most of the user's changes.
    pub(super) fn of_source(source: &Source) -> Result<Self> {
        if let Some(level) =
            source.overrides.level.clone().filter(|_| !readers::has_levels(&source.spec))
        {
            let cause = format!("{}: only a Sokoban file has levels", source.spec);
            return Err(Error::Override { setting: Setting::Level, value: level, cause });
        }
        if let Some(GoalFile { name, .. }) = &source.overrides.goal_file
            && !readers::has_extension(&source.spec, &["json"])
        {
            let cause = format!("{}: only a KPuzzle takes its goal from a file", source.spec);
            return Err(Error::Override { setting: Setting::Goal, value: name.clone(), cause });
        }
        let mut declaration = match &source.text {
            Some(text) => readers::read(&source.spec, text, &source.overrides)?,
            None => catalog::build(&source.spec, &source.overrides)?,
        };
        if declaration.name.is_empty() {
            declaration.name = source.stem();
        }
        if let Some(family) = &source.overrides.family {
            family.check_all().map_err(Error::Input)?;
            declaration.name = family.in_name(&declaration.name);
            declaration.family = Some(family.clone());
        }
        declaration.adopt_format(&source.overrides)?;
        Ok(declaration)
    }
}

impl Overrides {
    /// Adds a goal as [`goal`](Self::goal) does, unless the text ends in `.json`. Such a text names
    /// the file of a KPuzzle pattern, which replaces the `defaultPattern`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or a goal file was already given.
    pub fn goal_or_file(self, goal: &str) -> Result<Self> {
        if !readers::has_extension(goal, &["json"]) {
            return Ok(self.goal(goal));
        }
        if self.goal_file.is_some() {
            let cause = "only one goal can be a file".to_owned();
            return Err(Error::Override { setting: Setting::Goal, value: goal.to_owned(), cause });
        }
        let path = Path::new(goal);
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let text = read_file(goal)?;
        Ok(Self { goal_file: Some(GoalFile { name, text }), ..self })
    }

    /// Writes cases and answers in another judge format: a built-in one such as `eight`, or one
    /// from a `.toml` file. States and moves then have the names that the format gives them.
    ///
    /// # Errors
    ///
    /// If the file cannot be read.
    pub fn judge(self, format: &str) -> Result<Self> {
        let path = Path::new(format);
        if !readers::has_extension(format, &["toml"]) {
            let judge = Some(FormatSource { name: format.to_owned(), text: None });
            return Ok(Self { judge, ..self });
        }
        let text = read_file(format)?;
        Ok(self.judge_text(&path.file_name().unwrap_or_default().to_string_lossy(), &text))
    }

    /// Like [`judge`](Self::judge), but takes the text of a format file. Messages call it `name`.
    ///
    /// ```
    /// use antipodes::{Definition, Input, Judge, Overrides, Search};
    ///
    /// let format = r#"answer = "Case {number}: {distance}""#;
    /// let pancakes = Definition::open_with("pancake:3", Overrides::new().judge_text("mine", format))?;
    /// let judge = Judge::new(&pancakes, &Search::new());
    /// let mut output = Vec::new();
    /// judge.solve(judge.read(Input::stream("input", "1 3 2".as_bytes()))?, &mut output)?;
    /// assert_eq!(output, b"Case 1: 3\n");
    /// # Ok::<(), antipodes::Error>(())
    /// ```
    pub fn judge_text(self, name: &str, text: &str) -> Self {
        let text = Some(decode(text.as_bytes()));
        Self { judge: Some(FormatSource { name: name.to_owned(), text }), ..self }
    }
}
