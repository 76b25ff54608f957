//! Numbers and names, as messages spell them.

use std::fmt::Display;

/// `1234567` as `1,234,567`.
pub(crate) fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A count with its noun: `1 state`, `2,000 states`.
pub(crate) fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// A size in the largest unit that it fills.
pub(crate) fn bytes(size: u64) -> String {
    const UNITS: [&str; 7] = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    match size.max(1).ilog(1024) as usize {
        0 => format!("{size} bytes"),
        unit => format!("{:.1} {}", size as f64 / 1024_f64.powi(unit as i32), UNITS[unit]),
    }
}

/// A user's text in backticks, cut short and without control characters.
pub(crate) fn quoted(text: &str) -> String {
    format!("`{}`", excerpt(text, 60))
}

/// The first `length` characters, made safe to print on a terminal.
pub(crate) fn excerpt(text: &str, length: usize) -> String {
    let printable = |c: char| match c {
        '\t' => ' ',
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    let mut shown: String = text.chars().take(length).map(printable).collect();
    if text.chars().nth(length).is_some() {
        shown.push('…');
    }
    shown
}

/// The message for a name that is not among `known`, with the nearest one or else the list.
pub(crate) fn unknown<S: AsRef<str>>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = S>,
) -> String {
    let known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
    let typed = excerpt(name, 60).to_lowercase();
    let nearest = known
        .iter()
        .map(|other| (strsim::damerau_levenshtein(&typed, &other.to_lowercase()), other))
        .min_by_key(|&(edits, _)| edits)
        .filter(|&(edits, _)| edits <= (typed.chars().count() + 1) / 3);
    let hint = match nearest {
        Some((_, other)) => format!("; did you mean {}?", quoted(other)),
        None if known.is_empty() => String::new(),
        None => format!("; expected one of: {}", excerpt(&known.join(" "), 400)),
    };
    format!("unknown {what} {}{hint}", quoted(name))
}
