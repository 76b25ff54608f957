//! The one rule for titles, whether the cases are states, boards or scrambles.
//!
//! A line is a title only if it stands above the first case, begins with a word of prose, and could
//! not be a mistyped case. The user is told of each title. Any other line that is no case and no
//! comment is refused, because skipping a case would put every later answer on the wrong line.

use itertools::Itertools;

use crate::support::text::tokens;

/// The end of an error about a line above the first case that begins with a word.
pub(super) const IF_A_TITLE: &str = "if it is a title, start it with `# `";

/// What programs write for a value that is missing.
const MISSING: [&str; 6] = ["na", "n/a", "nan", "nil", "none", "null"];

/// What an input notation knows about its own words, so that titles can be told from cases.
pub(super) trait Vocabulary {
    /// Whether a text is one label or one move.
    fn is_symbol(&self, text: &str) -> bool;

    /// Whether a line, which has these words, has a case in it or has the shape of one.
    fn could_be_a_case(&self, line: &str, words: &[&str]) -> bool;

    /// Whether a line above the first case is a title.
    fn is_title(&self, line: &str) -> bool {
        let words = tokens(line).collect_vec();
        let is_missing = |word: &&str| MISSING.contains(&word.to_lowercase().as_str());
        words.first().is_some_and(|first| self.is_prose(first))
            && !words.iter().all(is_missing)
            && 2 * words.iter().filter(|word| self.is_symbol(word)).count() <= words.len()
            && !self.could_be_a_case(line, &words)
    }

    /// Whether a word looks like prose: it is capitalised like `Card`, or at least two and at least
    /// half of its characters are letters that are not symbols. Prose never triples a letter.
    fn is_prose(&self, word: &str) -> bool {
        let is_strange = |c: &char| c.is_alphabetic() && !self.is_symbol(&c.to_string());
        let strange = word.chars().filter(is_strange).count();
        let has_a_run =
            word.chars().dedup_with_count().any(|(times, c)| times > 2 && c.is_alphabetic());
        let is_capitalised = word.starts_with(char::is_uppercase)
            && word.chars().skip(1).all(char::is_lowercase)
            && word.chars().unique().count() > 3;
        let is_mostly_strange = strange >= 2 && 2 * strange >= word.chars().count();
        (is_capitalised && strange > 0 || is_mostly_strange) && !has_a_run && !self.is_symbol(word)
    }
}

/// Whether a word is in Latin letters of one case, as a run of labels or moves would be typed.
pub(super) fn has_one_letter_case(word: &str) -> bool {
    word.is_ascii() && !(word.contains(char::is_uppercase) && word.contains(char::is_lowercase))
}
