//! Masks a puzzle that has a goal with `?` and no start: pieces that the goal omits look alike.
//!
//! Masking makes a pattern database of any puzzle. Pieces that a rule names, such as a blank, stay
//! distinct and may end in any open cell. A dial in an open cell may end in any position.

use itertools::Itertools;

use super::declaration::{Declaration, most_goals};
use super::marks::Mark;
use super::notation::{CellSet, Label, LabelStyle};
use super::pattern::{Pattern, complete, stock_of};
use super::puzzle::QuestionKind;
use super::state::{State, Value};
use crate::support::error::{Error, Result};
use crate::support::phrases::{counted, quoted};

impl Declaration {
    /// Takes `goals` as the puzzle's goals, and coarsens the notation and the rules to match.
    pub(super) fn mask(&mut self, goals: &[Vec<Mark>]) -> Result<()> {
        let is_ruled = self.ruled_kinds();
        // Each goal of a twisty puzzle hides its own stickers. Other goals share their pieces.
        let group = if self.stickers.has_stickers() { 1 } else { goals.len() };
        let kept = goals.chunks(group).map(|goals| self.kept_pieces(goals)).collect_vec();
        let sets = (0..self.notation.sets.len()).map(|set| self.masked_set(set, goals, &is_ruled));
        let sets = sets.collect::<Result<_>>()?;
        let (notation, renamed) = self.notation.coarser(sets).map_err(Error::Input)?;
        let rename = |&value: &Value| renamed[usize::from(value)];
        let kept = kept.iter().map(|own| own.iter().map(rename).collect_vec()).collect_vec();
        let solved = State::of(self.goals[0].0.iter().map(rename));
        self.notation = notation;
        self.rename_values(&renamed);

        let limit = most_goals(self.notation.cells());
        let mut states = Vec::new();
        for (marks, kept) in goals.iter().zip(kept.iter().cycle()) {
            let pattern: Pattern =
                marks.iter().map(|mark| mark.value().as_ref().map(rename)).collect();
            let fillers = self.fillers(&pattern, kept);
            if !complete(&self.notation, &pattern, fillers, limit, &mut states)? {
                let most = counted(limit, "goal");
                return Err(Error::Input(format!("the `?`s make more than the limit of {most}")));
            }
        }
        self.solved = states.contains(&solved).then_some(solved);
        self.goals = states;
        self.condition = None;
        self.question_kind = QuestionKind::Goals;
        Ok(())
    }

    /// The values that the conditions of moves name, or will once they are bandaged.
    fn conditioned(&self) -> impl Iterator<Item = Value> + '_ {
        let branches = self.moves.iter().flat_map(|named| &named.branches);
        let named = branches.flat_map(|branch| branch.conditions()).map(|rule| rule.value);
        named.chain(self.bandages.iter().flat_map(|bandage| bandage.pieces.iter().copied()))
    }

    /// For each upright value, whether a condition or a restriction names its kind.
    fn ruled_kinds(&self) -> Vec<bool> {
        let mut named = self.conditioned().collect_vec();
        named.extend(self.illegal.iter().chain(self.barred.iter().flatten()).map(|fact| fact.1));
        named.extend(self.forbidden.iter().flat_map(State::values));
        named.extend(self.only.iter().flatten().flatten());
        stock_of(&named, &self.notation.values).into_iter().map(|count| count > 0).collect()
    }

    /// The pieces that do not become `?`. A kind is kept whole if a condition names it, or if a
    /// restriction names it and no goal does. Otherwise as many are kept as any goal names.
    fn kept_pieces(&self, goals: &[Vec<Mark>]) -> Vec<Value> {
        let values = &self.notation.values;
        let named = |marks: &Vec<Mark>| marks.iter().filter_map(Mark::value).collect_vec();
        let stocks = goals.iter().map(|marks| stock_of(&named(marks), values)).collect_vec();
        let all = stock_of(&self.goals[0].0, values);
        let conditioned = stock_of(&self.conditioned().collect_vec(), values);
        let mut kept = Vec::new();
        for (kind, is_ruled) in self.ruled_kinds().into_iter().enumerate() {
            let most_named = stocks.iter().map(|stock| stock[kind]).max().unwrap_or(0);
            let keeps_all = conditioned[kind] > 0 || is_ruled && most_named == 0;
            let count = if keeps_all { all[kind] } else { most_named };
            kept.extend(std::iter::repeat_n(kind as Value, count));
        }
        kept
    }

    /// The cell set at `index`, with only the labels that still matter after masking.
    fn masked_set(&self, index: usize, goals: &[Vec<Mark>], is_ruled: &[bool]) -> Result<CellSet> {
        let notation = &self.notation;
        let set = &notation.sets[index];
        let first: usize = notation.sets[..index].iter().map(|earlier| earlier.cells).sum();
        let marks =
            goals.iter().flat_map(|marks| &marks[first..][..set.cells]).copied().collect_vec();
        if set.style == LabelStyle::Dials {
            return Ok(set.clone());
        }
        let has_open_cells = marks.contains(&Mark::Open);
        let kinds =
            notation.values_of(first).filter(|&value| notation.values.upright(value) == value);
        let mut labels = Vec::new();
        for (kind, label) in kinds.zip(&set.labels) {
            let is_named = notation.values.kind(kind).any(|own| marks.contains(&Mark::Piece(own)));
            let is_turned = marks.contains(&Mark::Turned(kind));
            let is_ruled = is_ruled[usize::from(kind)];
            if is_turned && (is_named || is_ruled) {
                return Err(Error::Input(format!(
                    "{} cannot have `:?`, since the goal or a rule also gives it an orientation",
                    quoted(&label.text)
                )));
            }
            // A whole twisty puzzle is read by all of its colours, and then masked.
            if is_named || is_turned || is_ruled || !has_open_cells || self.stickers.has_stickers()
            {
                labels.push(Label {
                    orientation_blind: label.orientation_blind || is_turned,
                    ..label.clone()
                });
            }
        }
        if has_open_cells {
            labels.push(Label { text: "?".to_owned(), orientation_blind: true });
        }
        Ok(CellSet { labels, ..set.clone() })
    }

    /// Counts, by kind, the pieces for a pattern's open cells: the unplaced `kept`
    /// pieces, and `?`s.
    fn fillers(&self, pattern: &Pattern, kept: &[Value]) -> Vec<usize> {
        let notation = &self.notation;
        let mut spare = stock_of(kept, &notation.values);
        for &value in pattern.iter().flatten() {
            let left = &mut spare[usize::from(notation.values.upright(value))];
            *left = left.saturating_sub(1);
        }
        let open = pattern.iter().positions(Option::is_none).collect_vec();
        for cells in open.chunk_by(|&a, &b| notation.set_of(a) == notation.set_of(b)) {
            let values = notation.values_of(cells[0]);
            let placed: usize = values.clone().map(|value| spare[usize::from(value)]).sum();
            match notation.unnamed_piece(cells[0]) {
                Some(unnamed) => spare[usize::from(unnamed)] += cells.len().saturating_sub(placed),
                None => spare[usize::from(values.start)] = cells.len(),
            }
        }
        spare
    }

    fn rename_values(&mut self, renamed: &[Value]) {
        let rename = |value: &mut Value| *value = renamed[usize::from(*value)];
        for branch in self.moves.iter_mut().flat_map(|named| &mut named.branches) {
            branch.rename_values(renamed);
        }
        self.forbidden.iter_mut().flat_map(|State(cells)| cells).for_each(rename);
        self.only.iter_mut().flatten().flatten().for_each(rename);
        self.bandages.iter_mut().flat_map(|bandage| &mut bandage.pieces).for_each(rename);
        for (_, value) in self.illegal.iter_mut().chain(self.barred.iter_mut().flatten()) {
            rename(value);
        }
    }
}
