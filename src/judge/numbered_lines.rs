//! Instances of sliding puzzles as papers list them: a number, the cells, and perhaps the length of a
//! shortest solution.

use itertools::Itertools;

use crate::definition::{Definition, DrawingStyle};
use crate::support::text::tokens;

/// Returns the cells of such a line, or `None` if the line has another form. `follows_one` tells
/// whether an earlier line was numbered. An error says why the line is ambiguous.
pub(super) fn without_numbers(
    definition: &Definition,
    line: &str,
    follows_one: bool,
) -> Result<Option<String>, String> {
    let slides = definition.picture.style == DrawingStyle::Tiles && !definition.rules.is_group();
    if !slides || definition.has_pairs() {
        return Ok(None);
    }
    let is_a_number = |word: &str| word.trim_end_matches(['.', ':']).parse::<u32>().is_ok();
    let words = tokens(line).collect_vec();
    let Some(([number, cells @ ..], length)) =
        words.split_at_checked(definition.notation.cells() + 1)
    else {
        return Ok(None);
    };
    let text = cells.join(" ");
    let has_the_form =
        is_a_number(number) && length.len() <= 1 && length.iter().all(|own| is_a_number(own));
    // After a numbered line, a mistake in the cells is reported as such.
    if !has_the_form || !follows_one && definition.parse(&text).is_err() {
        return Ok(None);
    }
    if !follows_one && words.last() == Some(number) && length.is_empty() {
        return Err(format!(
            "the state could begin or end with {number}; if the line is numbered, write `{number}.`"
        ));
    }
    Ok(Some(text))
}
