//! The line of a solver's standard error that says what went wrong.

/// Words that the runtimes of common languages print in an error message.
const SIGNS: [&str; 5] = ["exception", "error", "panic", "assert", "terminate called"];

/// Returns the last line that names an error and is not a stack frame, or else the very last line.
pub(super) fn last_words(errors: &str) -> Option<String> {
    let lines: Vec<&str> = errors.lines().filter(|line| !line.trim().is_empty()).collect();
    let names_a_fault = |line: &&str| {
        let line = line.to_lowercase();
        !line.starts_with(char::is_whitespace) && SIGNS.iter().any(|sign| line.contains(sign))
    };
    let Some(place) = lines.iter().rposition(names_a_fault) else {
        return lines.last().map(|line| line.trim().to_owned());
    };
    // Rust and C++ give the message on the next line.
    let line = lines[place].trim_end();
    Some(match lines.get(place + 1).map(|next| next.trim()) {
        Some(next) if line.ends_with(':') || next.starts_with("what()") => format!("{line} {next}"),
        _ => line.to_owned(),
    })
}

#[test]
fn the_exception_is_found_among_the_frames() {
    let java = "Exception in thread \"main\" java.lang.NullPointerException\n\tat Main.error(Main.java:4)\n";
    assert!(last_words(java).unwrap().ends_with("NullPointerException"));
    let python =
        "Traceback (most recent call last):\n  File \"a.py\"\n    x[9]\nIndexError: too far\n";
    assert_eq!(last_words(python).unwrap(), "IndexError: too far");
    let rust = "thread 'main' panicked at a.rs:1:2:\nno way\nnote: run with `RUST_BACKTRACE=1`\n";
    assert!(last_words(rust).unwrap().ends_with("a.rs:1:2: no way"));
    let cpp = "terminate called after throwing an instance of 'std::out_of_range'\n  what():  at\n";
    assert!(last_words(cpp).unwrap().ends_with("what():  at"));
    assert_eq!(last_words("one\n two\n\n").unwrap(), "two");
}
