//! Formats numbers and names for messages.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::RangeInclusive;

use bytesize::ByteSize;
use thousands::Separable;

/// The most characters of a user's text that a message quotes.
const QUOTED: usize = 60;

/// Formats `1234567` as `1,234,567`.
pub(crate) fn grouped(number: impl Display) -> String {
    number.separate_with_commas()
}

/// A count with its noun: `1 state`, `2,000 states`.
pub(crate) fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// A range of numbers, such as `3 to 5`, or one number if the two are equal.
pub(crate) fn span<T: Display + PartialEq>(first: T, between: &str, last: T) -> String {
    if first == last { first.to_string() } else { format!("{first}{between}{last}") }
}

/// A size in the largest binary unit that it fills.
pub(crate) fn bytes(size: u64) -> String {
    ByteSize(size).display().iec().to_string()
}

/// Formats `2500000` as `2.5M`. Values from 10^15 up are written with a power of ten.
pub(crate) fn abbreviated(value: f64) -> String {
    // A value such as 999,960 rounds up to the next unit, so it counts as that power of ten.
    let power = (value.max(1.0) / 0.999_95).log10() as usize;
    let scaled = |power: usize| (value / 10_f64.powi(power as i32) * 10.0).round() / 10.0;
    match ["", "k", "M", "G", "T"].get(power / 3) {
        Some(unit) => format!("{}{unit}", scaled(power / 3 * 3)),
        None => format!("{}e{power}", scaled(power)),
    }
}

/// An estimated number with two digits: `6.8 million`, or `3.1e21` where words run out.
pub(crate) fn rough_count(value: f64) -> String {
    let rounded: f64 = format!("{value:.1e}").parse().expect("it was written as a number");
    let thousands = rounded.max(1.0).log10() as usize / 3;
    match ["", "", "million", "billion", "trillion"].get(thousands) {
        Some(&"") => grouped(rounded.round()),
        Some(word) => format!("{} {word}", rounded / 1000_f64.powi(thousands as i32)),
        None => format!("{value:.1e}"),
    }
}

/// An estimated time in its largest fitting unit: `about 12 minutes`.
pub(crate) fn rough_time(seconds: f64) -> String {
    let units = [
        ("year", 31_557_600.0),
        ("day", 86_400.0),
        ("hour", 3_600.0),
        ("minute", 60.0),
        ("second", 1.0),
    ];
    match units.iter().find(|(_, length)| seconds >= 1.5 * length) {
        Some((unit, length)) => {
            format!("about {} {unit}s", rough_count((seconds / length).round()))
        }
        None => "about a second".to_owned(),
    }
}

/// A user's text in backticks, cut short and without control characters.
pub(crate) fn quoted(text: &str) -> String {
    format!("`{}`", excerpt(text, QUOTED))
}

/// Quotes a user's text so that a shell reads it as one literal word.
pub(crate) fn shell_word(text: &str) -> String {
    let text = text.split_whitespace().map(escaped).collect::<Vec<_>>().join(" ");
    if text.contains(['"', '$', '`', '\\', '!']) {
        format!("'{}'", text.replace('\'', r"'\''"))
    } else {
        format!("\"{text}\"")
    }
}

/// Whether a character would steer a terminal, reorder the text around it, or break an XML file.
pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Spells each [unprintable](is_unprintable) character as TOML does: `\u001b`.
pub(crate) fn escaped(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let mut shown = String::new();
    for c in text.chars() {
        if is_unprintable(c) {
            shown += &format!("\\u{:04x}", u32::from(c));
        } else {
            shown.push(c);
        }
    }
    shown.into()
}

/// The first `length` characters, made safe to print on a terminal.
pub(crate) fn excerpt(text: &str, length: usize) -> String {
    let mut shown = String::new();
    for c in text.chars().take(length) {
        shown.push(match c {
            '\t' => ' ',
            _ if is_unprintable(c) => char::REPLACEMENT_CHARACTER,
            _ => c,
        });
    }
    if text.chars().nth(length).is_some() {
        shown.push('…');
    }
    shown
}

/// Parses `text` as a number in `range`. The error message calls the number `what`.
pub(crate) fn number_within(
    what: &str,
    text: &str,
    range: RangeInclusive<usize>,
) -> Result<usize, String> {
    match text.parse() {
        Ok(number) if range.contains(&number) => Ok(number),
        _ => Err(format!(
            "{what} must be a number from {} to {}, not {}",
            range.start(),
            range.end(),
            quoted(text)
        )),
    }
}

/// The message for a name that is not among `known`. It ends with a [`hint`].
pub(crate) fn unknown<S: AsRef<str>>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = S>,
) -> String {
    format!("unknown {what} {}{}", quoted(name), hint(name, known))
}

/// Ends an "unknown name" message: suggests the nearest known name, or else lists them all.
pub(crate) fn hint<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> String {
    let known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
    let typed = excerpt(name, QUOTED).to_lowercase();
    let edits = |other: &String| strsim::damerau_levenshtein(&typed, &other.to_lowercase());
    // A typing slip is one wrong letter, or two in a long name. A very short name is one letter away
    // from many others, so it gets a suggestion only if its letter case differs.
    let most_edits = match typed.chars().count() {
        0..=2 => 0,
        3..=7 => 1,
        _ => 2,
    };
    // Another first letter or other digits usually mean another thing: `clock`, `cube223` or `F13`.
    let outline = |name: &str| {
        let first = name.to_lowercase().chars().next();
        (first, name.matches(char::is_numeric).collect::<String>())
    };
    let is_slip = |other: &&String| edits(other) <= most_edits && outline(other) == outline(&typed);
    match known.iter().filter(is_slip).min_by_key(|other| edits(other)) {
        Some(nearest) => format!("; did you mean {}?", quoted(nearest)),
        None if known.is_empty() => String::new(),
        None => format!("; expected one of: {}", excerpt(&known.join(" "), 800)),
    }
}
