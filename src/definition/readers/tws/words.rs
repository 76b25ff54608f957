//! ksolve reads words, not lines, and takes its blocks in any order. This module lays its files
//! out as twsearch wants them, so that one reader serves both.

use std::collections::VecDeque;

use super::lines::Line;

/// Rearranges the words so that each statement, set name and list of numbers has its own line, and
/// the solved state follows the sets. `sets` has the name and size of each set that is known.
pub(super) fn in_usual_layout<'a>(
    lines: Vec<Line<'a>>,
    mut sets: Vec<(&'a str, usize)>,
) -> Vec<Line<'a>> {
    let mut lines = VecDeque::from(lines);
    let mut laid_out = Vec::new();
    let mut is_in_position = false;
    // The number of pieces of the set that was named last.
    let mut size = None;
    while let Some(mut line) = lines.pop_front() {
        let first = line.tokens[0];
        let keyword = first.to_ascii_lowercase();
        let alike = sets.iter().filter(|set| set.0.eq_ignore_ascii_case(first));
        let set = alike.max_by_key(|set| set.0 == first);
        let length = match (is_in_position, keyword.as_str()) {
            (true, _) if is_number(first) && size.is_some() => size,
            (true, _) if set.is_some() || keyword == "end" => {
                size = set.map(|set| set.1);
                is_in_position = set.is_some();
                Some(1)
            }
            (false, "set") => Some(4),
            (false, "move") => Some(2),
            (false, "solved" | "ignore" | "block") => Some(1),
            _ => None,
        };
        let opens_position = ["move", "solved", "ignore", "scramble"].contains(&keyword.as_str());
        if let Some(length) = length {
            // A list of numbers that is too short must not absorb a name from the next line.
            while line.tokens.len() < length
                && lines.front().is_some_and(|next| !is_in_position || is_number(next.tokens[0]))
            {
                line.tokens.extend(lines.pop_front().expect("it was looked at").tokens);
            }
            if line.tokens.len() > length {
                lines.push_front(Line {
                    number: line.number,
                    tokens: line.tokens.split_off(length),
                });
            }
        }
        if let ("set", false, &[_, name, pieces, _]) =
            (&keyword[..], is_in_position, &line.tokens[..])
        {
            sets.extend(pieces.parse().ok().filter(|&size| size > 0).map(|size| (name, size)));
        }
        is_in_position |= opens_position;
        laid_out.push(line);
    }
    put_solved_first(&mut laid_out);
    laid_out
}

fn is_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit() || c == '?')
}

/// Moves the `Solved` block up, so that only names and sets come before it.
fn put_solved_first(lines: &mut [Line<'_>]) -> Option<()> {
    let is = |line: &Line<'_>, keyword: &str| line.tokens[0].eq_ignore_ascii_case(keyword);
    let first_block = lines.iter().position(|line| !is(line, "Name") && !is(line, "Set"))?;
    let solved = lines.iter().position(|line| is(line, "Solved"))?;
    let length = 1 + lines[solved..].iter().position(|line| is(line, "End"))?;
    lines[first_block..solved + length].rotate_right(length);
    Some(())
}
