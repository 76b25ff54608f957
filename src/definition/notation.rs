//! The text form of states.

use std::borrow::Cow;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::state::{State, Value, Values};
use crate::support::phrases::{counted, escaped, excerpt, quoted};
use crate::support::text::{in_ascii_form, repetition, split_repetition, tokens, uncommented};

/// The most values that a puzzle may have: kinds of piece times their orientations.
pub(super) const MAX_VALUES: usize = 60_000;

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
struct LabelReader {
    values: Range<Value>,
    by_text: FxHashMap<String, Value>,
    /// A fast table of the one-character ASCII labels, which are nearly all that is ever read.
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
    /// Whether a `|` is written between two sets.
    pub(super) marks_sets: bool,
    /// The cells that a `/` may stand before.
    pub(super) row_starts: Vec<usize>,
    /// The set of each cell.
    set_of: Vec<usize>,
    /// How each value is written.
    spellings: Vec<Spelling>,
    /// The byte of each value if every value is written as one byte, and otherwise empty.
    bytes: Vec<u8>,
    /// The label reader of each set.
    readers: Vec<LabelReader>,
}

#[derive(Clone, Debug)]
struct Spelling {
    /// The label with its orientation.
    text: String,
    label: String,
    /// The text padded with spaces, unless it is too long. A fixed-size copy is far quicker.
    padded: Option<[u8; PADDED]>,
}

const PADDED: usize = 8;
/// How many cells are written at a time.
const CELLS_AT_ONCE: usize = 32;

impl Spelling {
    fn new(text: &str, label: &str) -> Self {
        let mut padded = [b' '; PADDED];
        padded.iter_mut().zip(text.bytes()).for_each(|(place, byte)| *place = byte);
        let padded = (text.len() < PADDED).then_some(padded);
        Self { text: text.to_owned(), label: label.to_owned(), padded }
    }
}

impl Notation {
    pub(crate) fn new(sets: Vec<CellSet>) -> Result<Self, String> {
        let mut notation = Self {
            sets: Vec::new(),
            values: Values::default(),
            joined: false,
            marks_sets: true,
            row_starts: Vec::new(),
            set_of: Vec::new(),
            spellings: Vec::new(),
            bytes: Vec::new(),
            readers: Vec::new(),
        };
        for set in sets {
            notation.add(set)?;
        }
        if notation.spellings.iter().all(|spelling| spelling.text.len() == 1) {
            notation.bytes = notation.spellings.iter().flat_map(|own| own.text.bytes()).collect();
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
        let mut accepted = match set.style {
            LabelStyle::Dials => self.add_dial(&set),
            LabelStyle::Labels | LabelStyle::Signed => self.add_pieces(&set),
        };
        self.escape_labels(first, &mut accepted)?;
        assert_eq!(self.spellings.len(), self.values.count(), "each value has a spelling");
        let values = first as Value..self.values.count() as Value;
        self.readers.push(LabelReader::new(values, &accepted, set.is_joinable()));
        self.set_of.extend(std::iter::repeat_n(self.sets.len(), set.cells));
        self.sets.push(set);
        Ok(())
    }

    /// Escapes control characters in the values from `first` on. Both spellings can then be read.
    fn escape_labels(
        &mut self,
        first: usize,
        accepted: &mut Vec<(String, Value)>,
    ) -> Result<(), String> {
        for (value, spelling) in self.spellings.iter_mut().enumerate().skip(first) {
            let Cow::Owned(text) = escaped(&spelling.text) else { continue };
            if accepted.iter().any(|(other, _)| *other == text) {
                return Err(format!("two labels would both be written {}", quoted(&text)));
            }
            accepted.push((text.clone(), value as Value));
            *spelling = Spelling::new(&text, &escaped(&spelling.label));
        }
        Ok(())
    }

    /// Whether each value is written as one character.
    pub(crate) fn can_be_joined(&self) -> bool {
        self.spellings.iter().all(|spelling| spelling.text.chars().count() == 1)
    }

    /// Adds one kind, whose orientations are the labels. Returns each text with its value.
    fn add_dial(&mut self, set: &CellSet) -> Vec<(String, Value)> {
        let first = self.values.add_kind(set.orientations);
        let mut accepted = Vec::new();
        for (value, Label { text, .. }) in (first..).zip(&set.labels) {
            self.spellings.push(Spelling::new(text, text));
            accepted.push((text.clone(), value));
        }
        accepted
    }

    /// Adds a kind for each label. Returns each text that may be read, with its value.
    fn add_pieces(&mut self, set: &CellSet) -> Vec<(String, Value)> {
        let signed = set.style == LabelStyle::Signed;
        let mut accepted = Vec::new();
        for Label { text: label, orientation_blind } in &set.labels {
            let shown = if *orientation_blind { 1 } else { set.orientations };
            let upright = self.values.add_kind(shown);
            for twist in 0..set.orientations {
                let text = match twist {
                    0 => label.clone(),
                    _ if signed => format!("-{label}"),
                    _ => format!("{label}:{twist}"),
                };
                if twist < shown {
                    self.spellings.push(Spelling::new(&text, label));
                }
                accepted.push((text, self.values.twisted(upright, twist)));
            }
            let explicit = if signed { format!("+{label}") } else { format!("{label}:0") };
            accepted.push((explicit, upright));
            if *orientation_blind {
                accepted.push((format!("{label}:?"), upright));
            }
        }
        accepted
    }

    /// Also reads `x`, `0`, `_` and `.` as `blank` in the first set, unless they could
    /// mean other pieces.
    pub(crate) fn alias_blank(&mut self, blank: Value) {
        let reader = &mut self.readers[0];
        for sign in ["x", "0", "_", "."] {
            if reader.any.is_none() && reader.look_up(sign).is_none() {
                reader.accept(sign, blank);
            }
        }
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

    /// The `?` piece of the set that `cell` is in, if the set has one.
    pub(crate) fn unnamed_piece(&self, cell: usize) -> Option<Value> {
        self.readers[self.set_of[cell]].by_text.get("?").copied()
    }

    pub(crate) fn text(&self, value: Value) -> &str {
        &self.spellings[usize::from(value)].text
    }

    /// The value's text without its orientation.
    pub(crate) fn label(&self, value: Value) -> &str {
        &self.spellings[usize::from(value)].label
    }

    /// Appends a state as UTF-8. The text has no comma, quote or control character.
    #[inline]
    pub(crate) fn write(&self, mut cells: &[Value], out: &mut Vec<u8>) {
        if self.joined && self.sets.len() == 1 && !self.bytes.is_empty() {
            return out.extend(cells.iter().map(|&value| self.bytes[usize::from(value)]));
        }
        for (index, set) in self.sets.iter().enumerate() {
            if index > 0 {
                out.extend_from_slice(self.between_sets().as_bytes());
            }
            let own = cells.split_off(..set.cells).expect("a state has a value for each cell");
            for values in own.chunks(CELLS_AT_ONCE) {
                self.write_spaced(values, out);
            }
            out.truncate(out.len() - usize::from(!self.joined));
        }
    }

    fn between_sets(&self) -> &'static str {
        if self.marks_sets { " | " } else { " " }
    }

    /// Appends each of a few values, and a space after it unless labels are joined.
    #[inline]
    fn write_spaced(&self, values: &[Value], out: &mut Vec<u8>) {
        let space = usize::from(!self.joined);
        let mut line = [0; PADDED * CELLS_AT_ONCE];
        let mut end = 0;
        for &value in values {
            let Spelling { text, padded, .. } = &self.spellings[usize::from(value)];
            if let Some(padded) = padded {
                line[end..][..PADDED].copy_from_slice(padded);
                end += text.len() + space;
            } else {
                out.extend_from_slice(&line[..std::mem::take(&mut end)]);
                out.extend(text.bytes().chain((space == 1).then_some(b' ')));
            }
        }
        out.extend_from_slice(&line[..end]);
    }

    pub(crate) fn format(&self, state: &State) -> String {
        let mut text = Vec::new();
        self.write(&state.0, &mut text);
        String::from_utf8(text).expect("labels are text")
    }

    /// The value that `text` means in `cell`.
    pub(crate) fn value(&self, cell: usize, text: &str) -> Option<Value> {
        self.readers[self.set_of[cell]].look_up(text)
    }

    /// Each text that is read in a set, with its value.
    pub(super) fn texts_read_in(&self, set: usize) -> impl Iterator<Item = (&str, Value)> {
        self.readers[set].by_text.iter().map(|(text, &value)| (text.as_str(), value))
    }

    /// The value that an unknown label reads as in `cell`, if unknown labels are accepted.
    pub(super) fn wildcard(&self, cell: usize) -> Option<Value> {
        self.readers[self.set_of[cell]].any
    }

    /// Appends the cells that one token gives. Past the last cell, the next state begins.
    ///
    /// `*3` repeats the label before it, so `a*3` is `a a a`, and `ab*3` is `a b b b` where labels
    /// need no separator.
    pub(crate) fn read_token(&self, token: &str, cells: &mut Vec<Value>) -> Result<(), String> {
        // Reports put an apostrophe before what a spreadsheet would take for a formula.
        let mut rest = token.strip_prefix('\'').filter(|rest| !rest.is_empty()).unwrap_or(token);
        while let Some((labels, times, after)) = split_repetition(rest)
            && !self.has_starred_labels()
        {
            if times > self.cells() {
                let cells = counted(self.cells(), "cell");
                return Err(format!("{} is more than the puzzle's {cells}", quoted(token)));
            }
            let known = cells.len();
            self.read_labels(labels, cells)?;
            let last = match cells.len() - known {
                0 | 1 => labels,
                _ => labels.split_inclusive(|_| true).next_back().expect("it has labels"),
            };
            cells.truncate(known.max(cells.len().saturating_sub(1)));
            (0..times).try_for_each(|_| self.read_labels(last, cells))?;
            rest = after;
        }
        if rest.is_empty() { Ok(()) } else { self.read_labels(rest, cells) }
    }

    /// Whether a `*` is part of a label, and so repeats nothing.
    pub(super) fn has_starred_labels(&self) -> bool {
        self.sets.iter().flat_map(|set| &set.labels).any(|label| label.text.contains('*'))
    }

    /// Appends the cells of one label, or of a run of labels that have one character each.
    fn read_labels(&self, token: &str, cells: &mut Vec<Value>) -> Result<(), String> {
        if self.is_one_label(token, self.set_after(cells.len())) {
            return self.read_label(token, token, cells);
        }
        for (start, c) in token.char_indices() {
            if c != '/' || self.row_starts.is_empty() {
                self.read_label(&token[start..start + c.len_utf8()], token, cells)?;
            } else if !self.row_starts.contains(&(cells.len() % self.cells())) {
                let cell = cells.len() % self.cells();
                return Err(format!("the `/` after cell {cell} is not at the end of a row"));
            }
        }
        Ok(())
    }

    /// Reads a line that has one character for each cell and nothing else. Most lines of a long
    /// input are like this, and need not be split into tokens.
    #[inline]
    pub(crate) fn read_joined(&self, line: &str) -> Option<State> {
        let mut state = State::of([]);
        self.read_joined_into(line.as_bytes(), &mut state).map(|()| state)
    }

    /// Like [`Self::read_joined`], but fills an empty `state` in place to avoid moving it.
    #[inline]
    pub(crate) fn read_joined_into(&self, line: &[u8], state: &mut State) -> Option<()> {
        let [reader] = &self.readers[..] else { return None };
        if line.len() != self.cells() || !self.joined {
            return None;
        }
        for &byte in line {
            state.0.push((*reader.by_byte.get(usize::from(byte))?)?);
        }
        Some(())
    }

    /// The set of the next cell, once `read` cells have been read.
    #[inline]
    fn set_after(&self, read: usize) -> usize {
        if self.sets.len() == 1 { 0 } else { self.set_of[read % self.cells()] }
    }

    /// Whether a token is one label, and not a run of labels of one character each.
    fn is_one_label(&self, token: &str, set: usize) -> bool {
        let reader = &self.readers[set];
        // Where any label reads as `?`, a run must be a whole state, or have only known labels.
        let is_known = |label: &str| reader.by_text.contains_key(label);
        !reader.joinable
            || reader.any.is_some()
                && token.chars().count() != self.cells()
                && !(token.contains('?') && token.split_inclusive(|_| true).all(is_known))
            || token.contains(':')
            || token.starts_with('\\') && reader.look_up(token).is_some()
            || self.sets[set].style == LabelStyle::Signed
    }

    #[inline]
    fn read_label(&self, label: &str, token: &str, cells: &mut Vec<Value>) -> Result<(), String> {
        let reader = &self.readers[self.set_after(cells.len())];
        let value = reader.look_up(label).or(reader.any);
        cells.push(value.ok_or_else(|| self.unknown(cells.len(), label, token))?);
        Ok(())
    }

    /// The message for a `text`, all or part of `token`, that is no label for `cell`.
    pub(crate) fn unknown(&self, cell: usize, text: &str, token: &str) -> String {
        let CellSet { noun, labels, orientations, style, .. } = &self.sets[self.set_after(cell)];
        let place = if text == token { String::new() } else { format!(" in {}", quoted(token)) };
        let mut known = excerpt(&labels.iter().map(|label| &label.text).join(" "), 100);
        if *style == LabelStyle::Labels && *orientations > 1 {
            known += &format!(", each with an orientation up to `:{}`", orientations - 1);
        }
        format!("unknown {noun} {}{place}; the {noun}s are {known}", quoted(text))
    }

    /// Writes out each repetition of a whole word, up to one more time than a state has cells. The
    /// [original](super::source::Reading::Original) reading takes `ab*2` for `ab ab`.
    pub(super) fn with_words_repeated(&self, text: &str) -> String {
        if self.has_starred_labels() {
            return text.to_owned();
        }
        let repeated = text.lines().map(uncommented).flat_map(tokens).map(repetition);
        repeated
            .flat_map(|(token, times)| std::iter::repeat_n(token, times.min(self.cells() + 1)))
            .join(" ")
    }

    /// Reads exactly one state.
    pub(crate) fn parse(&self, text: &str) -> Result<State, String> {
        let mut cells = Vec::new();
        for token in text.lines().map(uncommented).flat_map(tokens) {
            self.read_token(token, &mut cells)?;
        }
        if cells.len() != self.cells() {
            return Err(format!(
                "found {}, but the puzzle has {}",
                counted(cells.len(), "cell"),
                self.cells()
            ));
        }
        Ok(State::from_values(&cells[..]))
    }

    /// A copy of this notation that also reads the texts in `texts(set)` as their paired values.
    pub(super) fn also_reading(&self, texts: impl Fn(usize) -> Vec<(String, Value)>) -> Self {
        let mut notation = self.clone();
        for (set, reader) in notation.readers.iter_mut().enumerate() {
            for (text, value) in texts(set) {
                reader.by_text.remove(&text);
                reader.accept(&text, value);
            }
        }
        notation
    }

    /// Returns a notation for `sets`, which have fewer labels, and the new value of each old value.
    /// The new notation reads every text that this one does.
    pub(super) fn coarser(&self, sets: Vec<CellSet>) -> Result<(Self, Vec<Value>), String> {
        let mut coarser =
            Self { joined: self.joined, row_starts: self.row_starts.clone(), ..Self::new(sets)? };
        let mut renamed = Vec::new();
        for (old, new) in self.readers.iter().zip(&mut coarser.readers) {
            let spellings = &coarser.spellings;
            let same_label =
                |&own: &Value, value| spellings[usize::from(own)].label == self.label(value);
            renamed.extend(old.values.clone().map(|value| {
                let own = new.by_text.get(self.text(value)).filter(|own| same_label(own, value));
                own.copied().or(new.any).expect("a set that loses labels has a `?`")
            }));
            let unnamed = new.any;
            *new = LabelReader::new(new.values.clone(), &[], old.joinable);
            new.any = old.any.and(unnamed);
            for (text, &value) in &old.by_text {
                new.accept(text, renamed[usize::from(value)]);
            }
            unnamed.into_iter().for_each(|value| new.accept("?", value));
            for value in new.values.clone().filter(|&own| coarser.values.kind(own).len() == 1) {
                new.accept(&format!("{}:?", spellings[usize::from(value)].label), value);
            }
        }
        Ok((coarser, renamed))
    }

    /// The notation of `sets`, which must differ from this notation's only in their label texts.
    pub(super) fn with_labels_of(&self, sets: Vec<CellSet>) -> Result<Self, String> {
        let mut notation = Self { row_starts: self.row_starts.clone(), ..Self::new(sets)? };
        notation.marks_sets = self.marks_sets;
        notation.joined = self.joined && notation.can_be_joined();
        for (old, new) in self.readers.iter().zip(&mut notation.readers) {
            new.any = old.any;
        }
        Ok(notation)
    }

    /// Makes an unknown label an error, instead of reading it as the `?` piece.
    pub(super) fn without_wildcard(mut self) -> Self {
        self.readers.iter_mut().for_each(|reader| reader.any = None);
        self
    }

    /// Writes a pattern as it is typed, with `?` for each open cell.
    pub(crate) fn format_pattern(&self, pattern: &[Option<Value>]) -> String {
        let mut cells = pattern.iter().map(|value| value.map_or("?", |value| self.text(value)));
        let between = if self.joined { "" } else { " " };
        self.sets
            .iter()
            .map(|set| cells.by_ref().take(set.cells).join(between))
            .join(self.between_sets())
    }
}

impl LabelReader {
    fn new(values: Range<Value>, accepted: &[(String, Value)], joinable: bool) -> Self {
        let any = accepted.iter().find(|(text, _)| text == "?").map(|&(_, value)| value);
        let mut reader =
            Self { values, by_text: FxHashMap::default(), by_byte: [None; 128], joinable, any };
        for (text, value) in accepted {
            reader.accept(text, *value);
        }
        // Another letter case is accepted where it can mean only one piece.
        let lowered = accepted.iter().map(|(text, value)| (text.to_lowercase(), *value));
        for (text, meanings) in lowered.into_group_map() {
            if let [value] = meanings[..] {
                reader.accept(&text, value);
            }
        }
        reader
    }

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
        let plain = || in_ascii_form(text).to_lowercase();
        self.by_text.get(text).or_else(|| self.by_text.get(&plain())).copied()
    }
}
