//! The text form of states.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::rules::{State, Value, Values};
use crate::support::phrases::{counted, excerpt, quoted};
use crate::support::text::{narrowed, uncommented, words};

/// The most values that a puzzle may have: kinds of piece times their orientations.
const MAX_VALUES: usize = 60_000;

/// How a set's pieces are written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum LabelStyle {
    /// `a` upright, and `a:1`, `a:2`, … when turned.
    Labels,
    /// `a` upright and `-a` upside down.
    Signed,
    /// All pieces are one kind of dial, and each label is one of its positions.
    Dials,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Label {
    pub(crate) text: String,
    /// Whether the piece looks the same however it is turned.
    pub(crate) orientation_blind: bool,
}

/// Consecutive cells that share their labels and number of orientations.
#[derive(Clone, Debug)]
pub(crate) struct CellSet {
    pub(crate) cells: usize,
    pub(crate) orientations: u16,
    pub(crate) style: LabelStyle,
    pub(crate) labels: Vec<Label>,
    /// What a label is called in a message: `colour`, `digit`.
    pub(crate) noun: &'static str,
}

impl CellSet {
    /// Pieces without orientation.
    pub(crate) fn plain<L: ToString>(cells: usize, labels: impl IntoIterator<Item = L>) -> Self {
        let label = |text: L| Label { text: text.to_string(), orientation_blind: false };
        let labels = labels.into_iter().map(label).collect();
        Self { cells, orientations: 1, style: LabelStyle::Labels, labels, noun: "piece" }
    }

    pub(crate) fn dials<L: ToString>(cells: usize, positions: impl IntoIterator<Item = L>) -> Self {
        let set = Self::plain(cells, positions);
        Self {
            orientations: set.labels.len() as u16,
            style: LabelStyle::Dials,
            noun: "position",
            ..set
        }
    }

    /// Whether all labels are one character, so that they need no separators.
    pub(crate) fn is_joinable(&self) -> bool {
        self.labels.iter().all(|label| label.text.chars().count() == 1)
    }

    pub(crate) fn called(self, noun: &'static str) -> Self {
        Self { noun, ..self }
    }
}

/// Reads the labels of one set.
#[derive(Clone, Debug)]
struct Reader {
    values: Range<Value>,
    by_text: FxHashMap<String, Value>,
    /// The one-character labels among ASCII, which is nearly all that is ever read.
    by_byte: [Option<Value>; 128],
    joinable: bool,
    /// The `?` piece, which stands for any label that the goal does not name.
    any: Option<Value>,
}

#[derive(Clone, Debug)]
pub(crate) struct Notation {
    pub(crate) sets: Vec<CellSet>,
    pub(crate) values: Values,
    /// Whether a state is written without spaces, as a lock's code is.
    pub(crate) joined: bool,
    /// The set of each cell.
    set_of: Vec<usize>,
    /// The text of each value, and its label alone.
    texts: Vec<(String, String)>,
    readers: Vec<Reader>,
}

impl Notation {
    pub(crate) fn new(sets: Vec<CellSet>) -> Result<Self, String> {
        let set_of =
            sets.iter().enumerate().flat_map(|(index, set)| vec![index; set.cells]).collect();
        let (values, texts, readers) = (Values::default(), Vec::new(), Vec::new());
        let mut notation = Self { sets: Vec::new(), values, joined: false, set_of, texts, readers };
        for set in sets {
            notation.add(set)?;
        }
        Ok(notation)
    }

    fn add(&mut self, set: CellSet) -> Result<(), String> {
        let first = self.values.count();
        let kinds = if set.style == LabelStyle::Dials { 1 } else { set.labels.len() };
        if first + kinds * usize::from(set.orientations) > MAX_VALUES {
            return Err(format!(
                "pieces times orientations come to more than the limit of {MAX_VALUES}"
            ));
        }
        let mut spellings = Vec::new();
        for (index, Label { text, orientation_blind }) in set.labels.iter().enumerate() {
            if set.style == LabelStyle::Dials {
                if index == 0 {
                    self.values.add_kind(set.orientations);
                }
                spellings.push((text.clone(), self.texts.len() as Value));
                self.texts.push((text.clone(), text.clone()));
                continue;
            }
            let upright =
                self.values.add_kind(if *orientation_blind { 1 } else { set.orientations });
            for turn in 0..set.orientations {
                let spelling = match (turn, &set.style) {
                    (0, _) => text.clone(),
                    (_, LabelStyle::Signed) => format!("-{text}"),
                    _ => format!("{text}:{turn}"),
                };
                if turn == 0 || !orientation_blind {
                    self.texts.push((spelling.clone(), text.clone()));
                }
                spellings.push((spelling, self.values.twisted(upright, turn)));
            }
            let explicit = if set.style == LabelStyle::Signed {
                format!("+{text}")
            } else {
                format!("{text}:0")
            };
            spellings.push((explicit, upright));
        }
        let mut reader = Reader {
            values: first as Value..self.values.count() as Value,
            by_text: FxHashMap::default(),
            by_byte: [None; 128],
            joinable: set.is_joinable(),
            any: spellings.iter().find(|(text, _)| text == "?").map(|&(_, value)| value),
        };
        spellings.iter().for_each(|(text, value)| reader.accept(text, *value));
        // Another letter case is accepted where it can mean only one piece.
        let folded =
            spellings.iter().map(|(text, value)| (text.to_lowercase(), *value)).into_group_map();
        for (text, values) in folded.iter().filter(|(_, values)| values.len() == 1) {
            reader.accept(text, values[0]);
        }
        self.readers.push(reader);
        self.sets.push(set);
        Ok(())
    }

    /// Also reads `text` as `value`, in the first set.
    pub(crate) fn alias(&mut self, text: &str, value: Value) {
        self.readers[0].accept(text, value);
    }

    pub(crate) fn cells(&self) -> usize {
        self.set_of.len()
    }

    pub(crate) fn set_of(&self, cell: usize) -> usize {
        self.set_of[cell]
    }

    /// Each cell's number of orientations.
    pub(crate) fn orientations(&self) -> Vec<u16> {
        self.set_of.iter().map(|&set| self.sets[set].orientations).collect()
    }

    /// The values that `cell` can hold.
    pub(crate) fn values_of(&self, cell: usize) -> Range<Value> {
        self.readers[self.set_of[cell]].values.clone()
    }

    pub(crate) fn text(&self, value: Value) -> &str {
        &self.texts[usize::from(value)].0
    }

    /// The value's text without its orientation.
    pub(crate) fn label(&self, value: Value) -> &str {
        &self.texts[usize::from(value)].1
    }

    pub(crate) fn write(&self, state: &State, out: &mut String) {
        for (cell, &value) in state.0.iter().enumerate() {
            if cell > 0 && self.set_of[cell] != self.set_of[cell - 1] {
                out.push_str(" | ");
            } else if cell > 0 && !self.joined {
                out.push(' ');
            }
            out.push_str(self.text(value));
        }
    }

    pub(crate) fn format(&self, state: &State) -> String {
        let mut text = String::new();
        self.write(state, &mut text);
        text
    }

    /// The value that `text` means in `cell`.
    pub(crate) fn value(&self, cell: usize, text: &str) -> Option<Value> {
        self.readers[self.set_of[cell]].look_up(text)
    }

    /// Appends the cells that one word gives. Past the last cell, the next state begins.
    pub(crate) fn read_word(&self, word: &str, cells: &mut Vec<Value>) -> Result<(), String> {
        let set_at =
            |read: usize| if self.sets.len() == 1 { 0 } else { self.set_of[read % self.cells()] };
        // Reports put an apostrophe before what a spreadsheet would take for a formula.
        let word = word.strip_prefix('\'').filter(|rest| !rest.is_empty()).unwrap_or(word);
        let set = set_at(cells.len());
        let reader = &self.readers[set];
        let turned = || word.contains(':') || self.sets[set].style == LabelStyle::Signed;
        if !reader.joinable
            || reader.any.is_some() && word.chars().count() != self.cells()
            || turned()
        {
            let value = reader.look_up(word).or(reader.any);
            cells.push(value.ok_or_else(|| self.unknown(cells.len(), word, word))?);
            return Ok(());
        }
        for (start, c) in word.char_indices() {
            let (set, text) = (set_at(cells.len()), &word[start..start + c.len_utf8()]);
            cells.push(
                self.readers[set]
                    .look_up(text)
                    .or(self.readers[set].any)
                    .ok_or_else(|| self.unknown(cells.len(), text, word))?,
            );
        }
        Ok(())
    }

    /// The message for a `text`, all or part of `word`, that is no label for `cell`.
    pub(crate) fn unknown(&self, cell: usize, text: &str, word: &str) -> String {
        let CellSet { noun, labels, orientations, style, .. } =
            &self.sets[self.set_of[cell % self.cells()]];
        let place = if text == word { String::new() } else { format!(" in {}", quoted(word)) };
        let known = excerpt(&labels.iter().map(|label| &label.text).join(" "), 100);
        let turned = match style {
            LabelStyle::Labels if *orientations > 1 => {
                format!(", each with an orientation up to `:{}`", orientations - 1)
            }
            _ => String::new(),
        };
        format!("unknown {noun} {}{place}; the {noun}s are {known}{turned}", quoted(text))
    }

    /// Reads exactly one state.
    pub(crate) fn parse(&self, text: &str) -> Result<State, String> {
        let mut cells = Vec::new();
        for word in text.lines().map(uncommented).flat_map(words) {
            self.read_word(word, &mut cells)?;
        }
        if cells.len() != self.cells() {
            return Err(format!(
                "found {}, but the puzzle has {}",
                counted(cells.len(), "cell"),
                self.cells()
            ));
        }
        Ok(State::from(&cells[..]))
    }
}

impl Reader {
    fn accept(&mut self, text: &str, value: Value) {
        let value = *self.by_text.entry(text.to_owned()).or_insert(value);
        if let &[byte] = text.as_bytes() {
            self.by_byte[usize::from(byte)] = Some(value);
        }
    }

    #[inline]
    fn look_up(&self, text: &str) -> Option<Value> {
        if let &[byte] = text.as_bytes()
            && let Some(value) = self.by_byte[usize::from(byte)]
        {
            return Some(value);
        }
        let plain = || text.chars().map(narrowed).collect::<String>().to_lowercase();
        self.by_text.get(text).or_else(|| self.by_text.get(&plain())).copied()
    }
}
