//! Writing out the brackets in a sequence of moves: groups such as `(R U)3` and `(R U)'`, commutators
//! such as `[R, U]`, and conjugates such as `[F: R U]`.

use crate::support::phrases::grouped;
use crate::support::text::{ascii_form, in_ascii_form};

/// The most moves that a sequence may have once its brackets are written out.
const MAX_TURNS: usize = 1_000_000;

/// One move name in a sequence.
#[derive(Clone, Copy)]
pub(super) struct Turn<'t> {
    pub(super) name: &'t str,
    /// Whether the move is played backwards, as it is in a group with a prime.
    pub(super) is_undone: bool,
}

/// A bracket that is still open.
struct Bracket {
    opener: char,
    /// Where its turns begin among all turns.
    first: usize,
    /// Each comma and colon in it, with the number of its turns before that mark.
    marks: Vec<(char, usize)>,
}

/// Lists the turns of a text. `names_in` splits a text without brackets into move names. A colon is
/// part of a name if the puzzle `has_colons` in its names.
pub(super) fn written_out<'t>(
    mut text: &'t str,
    has_colons: bool,
    names_in: impl Fn(&'t str) -> Vec<&'t str>,
) -> Result<Vec<Turn<'t>>, String> {
    // Square brackets around quoted names are a list, as a program prints one.
    let is_a_list = text.contains('"') || text.contains("['");
    let mut turns = Vec::new();
    let mut open: Vec<Bracket> = Vec::new();
    loop {
        let is_in_square = open.last().is_some_and(|bracket| bracket.opener == '[');
        let is_mark = |c: char| match ascii_form(c) {
            '(' | ')' => true,
            '[' | ']' => !is_a_list,
            ',' => is_in_square,
            ':' => is_in_square && !has_colons,
            _ => false,
        };
        let end = text.find(is_mark).unwrap_or(text.len());
        turns
            .extend(names_in(&text[..end]).into_iter().map(|name| Turn { name, is_undone: false }));
        let mut rest = text[end..].chars();
        let mark = rest.next().map(ascii_form);
        text = rest.as_str();
        match (mark, open.last_mut()) {
            (None, None) => return Ok(turns),
            (None, Some(bracket)) => return Err(format!("a `{}` is not closed", bracket.opener)),
            (Some(opener @ ('(' | '[')), _) => {
                open.push(Bracket { opener, first: turns.len(), marks: Vec::new() })
            }
            (Some(mark @ (',' | ':')), Some(own)) => {
                own.marks.push((mark, turns.len() - own.first))
            }
            (Some(closer), _) => {
                let is_its_own = |own: &mut Bracket| (own.opener == '(') == (closer == ')');
                let bracket = open
                    .pop_if(is_its_own)
                    .ok_or(format!("a `{closer}` has no opening bracket"))?;
                if text.strip_prefix('x').is_some_and(|rest| rest.starts_with(char::is_numeric)) {
                    return Err(format!(
                        "write `{closer}3` to repeat a group, or a space before a move named `x`"
                    ));
                }
                let after = text.trim_start_matches(|c| ascii_form(c).is_ascii_digit());
                let after = after.strip_prefix(|c| ascii_form(c) == '\'').unwrap_or(after);
                let suffix = in_ascii_form(&text[..text.len() - after.len()]);
                let inside = combined(&turns.split_off(bracket.first), &bracket.marks)?;
                turns.extend(repeated(inside, &suffix, MAX_TURNS.saturating_sub(turns.len()))?);
                text = after;
            }
        }
    }
}

/// Writes out what is in one bracket. `[A: B]` is `A B A'`, `[A, B]` is `A B A' B'`, and `[A: B, C]`
/// is `[A: [B, C]]`. Several commas only separate the moves of a list.
fn combined<'t>(turns: &[Turn<'t>], marks: &[(char, usize)]) -> Result<Vec<Turn<'t>>, String> {
    let (setup, marks) = match *marks {
        [(':', end), ref later @ ..] => (end, later),
        _ => (0, marks),
    };
    let undone_parts = match *marks {
        [] => vec![&turns[..setup]],
        [(',', end)] => vec![&turns[setup..end], &turns[end..], &turns[..setup]],
        _ if setup == 0 && marks.iter().all(|&(mark, _)| mark == ',') => Vec::new(),
        _ => return Err("square brackets hold `[A, B]` or `[A: B]`; add more brackets".to_owned()),
    };
    let undone = undone_parts.into_iter().flat_map(undone);
    Ok(turns.iter().copied().chain(undone).collect())
}

fn undone<'t>(turns: &[Turn<'t>]) -> Vec<Turn<'t>> {
    turns.iter().rev().map(|turn| Turn { is_undone: !turn.is_undone, ..*turn }).collect()
}

/// Repeats or inverts `group`, or both, as `suffix` says. The result may have up to `most` turns.
fn repeated<'t>(group: Vec<Turn<'t>>, suffix: &str, most: usize) -> Result<Vec<Turn<'t>>, String> {
    let digits = suffix.trim_end_matches('\'');
    let times = if digits.is_empty() { 1 } else { digits.parse().unwrap_or(usize::MAX) };
    if times.saturating_mul(group.len().max(1)) > most {
        return Err(format!(
            "the repeated brackets come to more than the limit of {} moves",
            grouped(MAX_TURNS)
        ));
    }
    Ok(if digits == suffix { group } else { undone(&group) }.repeat(times))
}
