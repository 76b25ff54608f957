//! The files of other programs: KPuzzle JSON, GAP generators, and ksolve's definitions and scrambles.

use crate::common::{Folder, numbers};

const SAMPLES: [(&str, &str); 5] = [
    ("two-wheels.kpuzzle.json", "1 6 18 29 6"),
    ("two-wheels.gap", "1 4 10 24 58 130 292 558 765 497 146 34 1"),
    ("plain.def", "1 6 18 54 162 486 1281 1780 988 233 29 2"),
    ("bandaged.def", "1 6 12 18 36 54 99 84 100 36 21 10 3"),
    ("one-line.toml", "1 3 5 6 5 3 1"),
];

#[test]
fn each_format_gives_its_counts_on_every_engine_and_as_toml() {
    let folder = Folder::new();
    for (file, counts) in SAMPLES {
        for engine in ["auto", "sparse", "dense"] {
            assert_eq!(
                folder.counts(&format!("{file} --engine {engine}")),
                numbers(counts),
                "{file}"
            );
        }
        folder.write("own.toml", folder.run(&format!("info {file} --toml")).ok());
        assert_eq!(folder.counts("own.toml"), numbers(counts), "{file}");
    }
    assert_eq!(folder.counts("two-wheels.kpuzzle.json --moves A,B"), numbers("1 4 8 16 24 6 1"));
}

#[test]
fn a_bandaged_puzzle_keeps_its_costs_as_toml() {
    let folder = Folder::new();
    folder.write("own.toml", folder.run("info bandaged.def --cost R=2 --toml").ok());
    assert_eq!(folder.counts("own.toml"), folder.counts("bandaged.def --cost R=2"));
    assert_ne!(folder.counts("own.toml"), folder.counts("bandaged.def"));
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_counts() {
    let folder = Folder::new();
    for (file, counts) in SAMPLES {
        let saved = file.to_uppercase().replace('-', "_");
        folder.write(&saved, format!("\u{feff}{}", folder.read(file).replace('\n', "\r\n")));
        assert_eq!(folder.counts(&saved), numbers(counts), "{file}");
    }
}

#[test]
fn a_pattern_file_is_a_goal_and_stays_in_its_table() {
    let folder = Folder::new();
    folder.write(
        "pair.json",
        r#"{ "P": { "pieces": [0, 1, 2, 2, 2], "orientationMod": [1, 1, 1, 1, 1] } }"#,
    );
    let job = "two-wheels.kpuzzle.json --goal pair.json";
    assert_eq!(folder.counts(job).iter().sum::<u128>(), 5 * 4);

    folder.run(&format!("table build {job} --out pair.table")).ok();
    std::fs::remove_file(folder.path("pair.json")).unwrap();
    folder.run("table export pair.table").says(0, &["0 1 2 2 2,0\n", "1 2 0 2 2,1\n"]);

    folder.write("pair.json", "{}");
    folder.run(&format!("info {job}")).says(2, &["pair.json:1: the pattern lacks orbit `P`"]);
    folder.run("info plain.def --goal pair.json").says(2, &["only a KPuzzle"]);
}

#[test]
fn a_comment_in_a_slow_scramble_file_is_no_case() {
    let folder = Folder::new();
    folder.write("numbered.toml", "case = '#{number} {state}'\n");
    for (flags, first, later, answer) in [
        ("--scramble", "ScrambleAlg a\n#1 first try\nL R\n", "End\n", "2\n"),
        ("--scramble", "HTM\nScrambleAlg a\n#1 first try\n", "L R\nEnd\n", "2\n"),
        ("--scramble", "Scramble a\nP\n#1 first try\n", "2 1 3 4 5 6 7\nEnd\n", "8\n"),
        ("--judge numbered.toml", "# my scrambles\n", "ScrambleAlg a\nL R\nEnd\n", "2\n"),
        ("--judge numbered.toml", "Scramble a\n# note\n", "P\n2 1 3 4 5 6 7\nEnd\n", "8\n"),
    ] {
        folder.write("first", first);
        folder.write("later", later);
        let solve = format!("antipodes solve plain.def {flags} --answer distance");
        let slowly = format!("(cat first; sleep 0.3; cat later) | {solve}");
        assert_eq!(folder.shell(&slowly).ok(), answer, "{first}");
    }
}

#[test]
fn a_scramble_file_is_input() {
    let folder = Folder::new();
    assert_eq!(folder.run("solve plain.def wheels.scr --answer distance").ok(), "8\n3\n");
    let scrambles = folder.read("wheels.scr");
    for ending in ["\r\n", "\r"] {
        let input = scrambles.replace('\n', ending);
        assert_eq!(folder.feed("solve plain.def --answer distance", input).ok(), "8\n3\n");
    }
    for ending in ["", "\n\u{1a}", "\u{1a}"] {
        let input = format!("#1 of 1\nScrambleAlg a\nL R\nEnd{ending}");
        assert_eq!(folder.feed("solve plain.def --answer distance", input).ok(), "2\n");
    }
    let pieces = ["echo '#2024 contest'", "head -n 2 wheels.scr", "tail -n +3 wheels.scr"];
    let slowly = pieces.join("; sleep 0.3; ");
    let solve = format!("({slowly}) | antipodes solve plain.def --answer distance");
    assert_eq!(folder.shell(&solve).ok(), "8\n3\n");
    for (text, message) in [
        (format!("Slack 1\n{scrambles}"), "bad.scr:1: `Slack` is not supported"),
        (format!("QTM\n{scrambles}"), "bad.scr:1: `QTM` is not the metric"),
        (scrambles.replace("2 1 3", "? 1 3"), "bad.scr:3: `?` in a scramble"),
        (scrambles.replace("R2", "Q2"), "bad.scr:7: move 2: unknown move `Q2`"),
    ] {
        folder.write("bad.scr", text);
        folder.run("solve plain.def bad.scr").says(2, &[message]);
    }
}

#[test]
fn a_scramble_cannot_tear_a_bandage() {
    let folder = Folder::new();
    folder.write("torn.scr", "ScrambleAlg torn\nL2 R\nEnd\n");
    folder.run("solve bandaged.def torn.scr").says(2, &["torn.scr:2: "]);
}
