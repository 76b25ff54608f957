//! Beside twsearch, on the same files and two threads.

use std::process::Command;

use crate::measure::{Measured, analyze, heading, measure, puzzle_file};

/// Each file with twsearch's flags: `-q` is the quarter metric, and `-F` keeps lists of states.
pub const FILES: [(&str, &str); 9] = [
    ("pancake11.tws", ""),
    ("pancake12.tws", ""),
    ("lrx11.tws", "-q"),
    ("corners.tws", ""),
    ("xcross-stickers.tws", "-F"),
    ("burnt-pancake8.tws", ""),
    ("topspin11.tws", "-q"),
    ("rings11.tws", "-q"),
    ("well-one-colour.tws", "-q -F"),
];

fn peer(file: &str, flags: &str) -> Option<Measured> {
    let mut command = Command::new(std::env::var_os("TWSEARCH")?);
    Some(measure(
        command
            .args(["--nowrite", "-t", "2", "-M", "4096"])
            .args(flags.split_whitespace())
            .arg("-g")
            .arg(file),
    ))
}

/// From lines such as `Dist 3 cnt 809 tot 910`.
fn peer_counts(run: &Measured) -> Vec<u64> {
    let count = |line: &str| line.strip_prefix("Dist ")?.split_whitespace().nth(2)?.parse().ok();
    run.output.lines().filter_map(count).filter(|&count| count > 0).collect()
}

pub fn twsearch() {
    heading(
        "file | states | twsearch | antipodes | times faster | states a second | memory, twsearch \
         | memory | second thread",
    );
    let named: Vec<String> = std::env::args().filter(|word| word.ends_with(".tws")).collect();
    let chosen =
        |(file, _): &(&str, &str)| named.is_empty() || named.iter().any(|name| name == file);
    let mut well = None;
    for (file, flags) in FILES.into_iter().filter(chosen) {
        let words = format!(
            "{} {}",
            puzzle_file(file),
            if flags.contains("-q") { "--metric quarter" } else { "" }
        );
        let (one, ours, theirs) = (analyze(&words, 1), analyze(&words, 2), peer(file, flags));
        let [time, ratio, memory] =
            theirs.as_ref().map_or([(); 3].map(|()| "-".to_owned()), |theirs| {
                assert_eq!(ours.counts(), peer_counts(theirs), "{file}: the two programs disagree");
                [
                    format!("{:.1} s", theirs.seconds),
                    format!("{:.0}", theirs.seconds / ours.seconds),
                    format!("{:.0} MiB", theirs.memory),
                ]
            });
        let (millions, gain) = (ours.states() / 1e6, one.seconds / ours.seconds);
        println!(
            "| {file} | {millions:.1} M | {time} | {:.3} s | {ratio} | {:.0} M | {memory} | {:.0} \
             MiB | {gain:.2} |",
            ours.seconds,
            millions / ours.seconds,
            ours.memory
        );
        well = theirs.filter(|_| file.starts_with("well"));
    }
    if std::env::var_os("TWSEARCH").is_none() {
        println!("\nSet TWSEARCH to compare with twsearch.");
    }
    let Some(well) = well else { return };

    println!();
    heading("antipodes | time | memory | twsearch | time | twsearch / antipodes");
    let row = |words: &str, ours: &Measured, label: &str, theirs: &Measured| {
        println!(
            "| {words} | {:.3} s | {:.0} MiB | {label} | {:.2} s | {:.2} |",
            ours.seconds,
            ours.memory,
            theirs.seconds,
            theirs.seconds / ours.seconds
        );
    };
    let one_colour = analyze("magic-well:one-colour", 2);
    row("magic-well:one-colour", &one_colour, "one colour", &well);
    row("magic-well", &analyze("magic-well", 2), "one colour", &well);
    // With rotations it counts classes of states, so only the depths can be compared.
    if let Some(theirs) = peer(&puzzle_file("well-rotations.tws"), "-q -F") {
        assert_eq!(one_colour.counts().len(), peer_counts(&theirs).len());
        row("magic-well:one-colour", &one_colour, "one colour, given its symmetries", &theirs);
    }
}
