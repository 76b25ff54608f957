//! The scramble files of ksolve+ and twsearch.

use super::ksolve::Extensions;
use super::lines::{self, Line};
use super::{Solved, TwsReader};
use crate::definition::readers::has_extension;
use crate::definition::readers::orbits::Piece;
use crate::definition::readers::source_text::SourceText;
use crate::definition::{Declaration, Definition, Metric, Source, State};
use crate::support::error::Result;
use crate::support::phrases::unknown;

const KEYWORDS: [&str; 10] = [
    "Scramble",
    "ScrambleState",
    "StartState",
    "ScrambleAlg",
    "RandomScramble",
    "MaxDepth",
    "Slack",
    "MoveLimits",
    "HTM",
    "QTM",
];

fn keyword_of(line: &Line<'_>) -> Option<&'static str> {
    KEYWORDS.into_iter().find(|known| known.eq_ignore_ascii_case(line.tokens[0]))
}

/// Whether a line is a numbered case such as `#1 R U`, which ksolve would take for a comment.
fn is_numbered(line: &str) -> bool {
    let after_mark = line.trim_start().strip_prefix('#');
    after_mark.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// Whether a scramble is the first thing after any settings, or `None` if the lines end too soon.
/// A title over plain cases may begin with a keyword too, so the lines after it count.
fn opens_a_scramble(lines: &[Line<'_>], definition: &str) -> Option<bool> {
    let mut lines = lines.iter();
    while let Some(line) = lines.next() {
        match keyword_of(line) {
            None => return Some(false),
            Some("ScrambleAlg") => return Some(true),
            Some("Scramble" | "ScrambleState" | "StartState") => {
                return lines.next().map(|line| names_a_set(line, definition));
            }
            Some(_setting) => {}
        }
    }
    None
}

fn names_a_set(line: &Line<'_>, definition: &str) -> bool {
    let [name] = line.tokens[..] else { return false };
    lines::split(definition).iter().any(|declaration| match declaration.tokens[..] {
        [keyword, set, ..] => keyword.eq_ignore_ascii_case("Set") && set.eq_ignore_ascii_case(name),
        _ => false,
    })
}

impl Definition {
    /// Whether the definition is from a twsearch or ksolve file, whose sets a scramble can name.
    pub(crate) fn takes_scramble_files(&self) -> bool {
        self.source.text.is_some() && has_extension(&self.source.spec, &["tws", "def", "ksolve"])
    }

    /// Whether an input with this beginning is a scramble file, or `None` if more input is needed.
    /// A complete case must never give `None`, because its writer may be waiting for the answer.
    pub(crate) fn is_scramble_file(&self, beginning: &str, cases_are_moves: bool) -> Option<bool> {
        let own = self.source.text.as_deref().expect("it takes scramble files");
        let beginning = beginning.trim_end_matches('\u{1a}').replace('\r', "\n");
        let lines = lines::split(&beginning);
        let has_end = lines.iter().any(|line| line.tokens[0].eq_ignore_ascii_case("End"));
        if has_end {
            return Some(keyword_of(&lines[0]).is_some());
        }
        // Cases that begin with `#` are missing from `lines`, which treats them as comments.
        let is_marked_case = |line: &str| {
            if cases_are_moves { is_numbered(line) } else { self.judge_format.is_marked_case(line) }
        };
        match opens_a_scramble(&lines, own) {
            Some(true) => None,
            Some(false) => Some(false),
            None => beginning.lines().any(is_marked_case).then_some(false),
        }
    }

    /// The state of each scramble in a file.
    pub(crate) fn read_scramble_file(&self, name: &str, text: &str) -> Result<Vec<State>> {
        let Source { spec, text: own, overrides } = &self.source;
        let own = own.as_deref().expect("it takes scramble files");
        let dialect = (!has_extension(spec, &["tws"])).then(Extensions::default);
        // Read the definition again to learn its sets, and then continue with the scramble file.
        let mut reader = TwsReader::of(SourceText::new(spec, own, overrides), dialect)?;
        reader.begin(SourceText::new(name, text.trim_end(), overrides));
        let with_every_move = self.with_every_move()?;
        let mut states = Vec::new();
        while let Some(line) = reader.lines.next() {
            match keyword_of(&line) {
                Some("Scramble") => states.push(reader.scrambled_state(line.number, 1, self)?),
                Some("ScrambleState" | "StartState") => {
                    states.push(reader.scrambled_state(line.number, 0, self)?)
                }
                Some("ScrambleAlg") => {
                    let mut state = self.scrambled_from()?;
                    for Line { number, tokens } in reader.lines_until_end(line.number)? {
                        state = with_every_move
                            .played(&tokens.join(" "), state)
                            .or_else(|cause| reader.fail(number, cause))?;
                    }
                    states.push(state);
                }
                _ => check_setting(&line, self.metric)
                    .or_else(|cause| reader.fail(line.number, cause))?,
            }
        }
        Ok(states)
    }
}

/// Refuses a statement that would change the answers.
fn check_setting(line: &Line<'_>, metric: Metric) -> std::result::Result<(), String> {
    let Some(keyword) = keyword_of(line) else {
        return Err(unknown("keyword", line.tokens[0], KEYWORDS));
    };
    let instead = match (keyword, &line.tokens[1..], metric) {
        ("Slack", ["0"], _) | ("HTM", [], Metric::Half) | ("QTM", [], Metric::Quarter) => {
            return Ok(());
        }
        ("HTM" | "QTM", ..) => {
            return Err(format!(
                "`{keyword}` is not the metric of this run, which is {metric}; all scrambles have that of --metric"
            ));
        }
        ("RandomScramble", ..) => "`antipodes generate` makes random states",
        ("MaxDepth", ..) => "use --max-distance",
        ("MoveLimits", ..) => "--moves can leave moves out",
        _ => "all solutions are shortest ones",
    };
    Err(format!("`{keyword}` is not supported; {instead}"))
}

impl TwsReader<'_> {
    /// Reads a state whose pieces count from `first_piece`, however the solved state numbers them.
    /// As in twsearch, an omitted set has the pieces of the solved state, with orientation 0.
    fn scrambled_state(
        &mut self,
        opened: usize,
        first_piece: usize,
        definition: &Definition,
    ) -> Result<State> {
        const OPEN: &str = "`?` in a scramble is not supported, but for an orientation that the \
                            solved state ignores; leave pieces open with `?` in --goal";
        let block = self.block(opened)?;
        let Solved { declaration, first_piece: first_label } =
            self.solved.as_ref().expect("the definition was read before");
        let Declaration { notation, goals, .. } = declaration;
        let mut texts = Vec::new();
        for (lines, set) in block.iter().zip(&self.sets) {
            if lines.is_empty() {
                let solved = &goals[0].values()[set.cells.clone()];
                texts.extend(solved.iter().map(|&value| notation.label(value).to_owned()));
                continue;
            }
            let is_open = |token: &&str| token.starts_with('?');
            if lines[0].tokens.iter().any(is_open) {
                return self.fail(lines[0].number, OPEN);
            }
            for piece in self.pieces_of_state(set, lines, first_piece)? {
                let piece = Piece { number: piece.number - first_piece + first_label, ..piece };
                let value = notation.value(set.cells.start, &piece.text());
                let shows_orientation =
                    value.is_some_and(|own| notation.values.kind(own).len() > 1);
                if piece.orientation.is_none() && shows_orientation {
                    return self.fail(lines[1].number, OPEN);
                }
                texts.push(piece.text());
            }
        }
        let text = texts.join(" ");
        let state = definition.notation.parse(&text).and_then(|state| definition.instance(state));
        state.or_else(|cause| self.fail(opened, cause))
    }
}
