//! Input as people type and save it, and input that is wrong.

use crate::common::Folder;

const BOARD: &str = "1 1 1 1 3 2 3 2 3 1 3 2 2 3 1 2 2 2 3 1 2 1 3 3";

/// The text as other tools and people would save it.
fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(order).collect()
    };
    let forms = [
        format!("\u{feff}{text}"),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.trim_end().into(),
        text.replace('\n', "  \n\n"),
        format!("# née\n{text}"),
    ];
    forms
        .into_iter()
        .map(String::into_bytes)
        .chain([
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
            [b"# n\xe9e\n", text.as_bytes()].concat(),
        ])
        .collect()
}

#[test]
fn a_board_reads_the_same_however_it_is_written() {
    let cross =
        "    1   1\n    1   1\n3 2 3 2 3 1 3\n    2   2\n3 1 2 2 2 3 1\n    2   1\n    3   3\n";
    let typed =
        [",", ", ", ";", "\t", "\u{3000}", "", "\n"].map(|separator| BOARD.replace(' ', separator));
    let others = [
        format!("Test boards, set 2\n{BOARD}\n"),
        format!("{BOARD} 0"),
        BOARD.replace('1', "１"),
        format!("\"{BOARD}\""),
    ];
    let folder = Folder::new();
    folder.run("table build rotation-game --out t").ok();
    for input in typed.into_iter().chain(others).map(String::into_bytes).chain(saved_forms(cross)) {
        assert_eq!(
            folder.feed("solve rotation-game --table t", &input).ok(),
            "AC\n2\n",
            "{}",
            input.escape_ascii()
        );
    }
}

#[test]
fn definitions_read_the_same_however_they_are_saved() {
    let folder = Folder::new();
    let tws = "Name ring\nSet P 5 1\nSolved\nP\n1 2 3 4 5\nEnd\nMove A\nP\n2 3 4 5 1\nEnd\nMove B\nP\n2 1 3 4 5\nEnd\n";
    for (name, text) in
        [("мой пазл.TOML", &folder.read("magic-squares.toml")[..]), ("输入 1.tws", tws)]
    {
        let info = |content: &[u8]| {
            folder.write(name, content);
            folder.run_with("info", &[name]).ok()
        };
        let clean = info(text.as_bytes());
        let recased = text
            .replace("goal", "Goal")
            .replace("Solved", "SOLVED")
            .replace("End", "end")
            .replace("2 1 3", "2,1,3");
        saved_forms(text)
            .iter()
            .chain([&recased.into_bytes()])
            .for_each(|form| assert_eq!(info(form), clean));
    }
}

#[test]
fn the_locks_count_may_be_missing_or_look_like_a_code() {
    let solve = |input: &str| Folder::new().feed("solve lock", input).ok();
    for input in [
        "1234 2144",
        "1 1234 2144",
        "1234\n2144\n",
        "1\n1234,2144",
        "start,target\n1234,2144\n",
        "1 2 3 4\n2 1 4 4",
    ] {
        assert_eq!(solve(input), "2\n", "{input}");
    }
    assert_eq!(solve(&format!("1111\n{}", "1234\n2144\n".repeat(1111))), "2\n".repeat(1111));
    assert_eq!(solve(&format!("1111\n{}1234\n", "1111\n".repeat(2))), "0\n6\n");
    assert_eq!(solve("0\n") + &solve(""), "");
}

#[test]
fn wrong_instances_name_their_line_and_cause() {
    let short = &BOARD[2..];
    for (puzzle, input, line, cause) in [
        ("rotation-game", format!("{BOARD}\n{short}\n"), 2, "it has 23 cells, and needs 24"),
        ("rotation-game", format!("{short}\n{BOARD} 1\n"), 2, "starts on line 1 does not end"),
        ("rotation-game", format!("{BOARD} 1\n"), 1, "found 25 cells"),
        ("rotation-game", format!("\n5 {short}\n"), 2, "unknown colour `5`"),
        ("rotation-game", format!("{BOARD}\n0\n{BOARD}"), 3, "ends the input"),
        ("lock", "1\n1234 2104\n".into(), 2, "unknown digit `0` in `2104`"),
        ("lock", "3\n1234 2144\n".into(), 1, "is 3, but the input has 1 case"),
        ("lock", "1111\n1234 2144\n1234\n".into(), 3, "has no target"),
        ("lock", "1\n123 42144\n".into(), 2, "`123` has 3 digits"),
        ("lock", format!("{}1234 2104\n", "1234 2144\n\n1234\n2144\n".repeat(3)), 13, "digit `0`"),
        ("lock", format!("{}1234 2144 1111\n", "1234 2144\n".repeat(3)), 4, "not whole cases"),
        ("lock", "NaN,2144\n1111,9999\n".into(), 1, "unknown digit `N`"),
        ("pancake:4", "1 2 2 4\n".into(), 1, "`2` appears 2 times"),
        ("pancake:4", "some words\n".into(), 1, "only text"),
        ("few.toml", "a a b b c c\n".into(), 1, "2 of colour a, 2 of colour b, 2 of colour c"),
    ] {
        let folder = Folder::new();
        folder.write(
            "few.toml",
            "pieces = \"a a a b b c\"\nfill = [1, 2, 3]\n[moves]\nA = \"(1 2 3 4 5 6)\"",
        );
        folder.write("in.txt", input);
        let run = folder.run(&format!("solve {puzzle} in.txt"));
        run.says(2, &[&format!("in.txt:{line}: "), cause]);
        assert_eq!(run.out, "");
    }
}

#[test]
fn a_line_that_could_be_a_case_is_neither_dropped_nor_joined() {
    let edges = "UR UF UL UB DR DF DL DB FR FL BL BR URF UFL ULB UBR DFR DLF DBL DRB";
    let eoline = format!("{edges}\ne e e e e DB e DF e e e e ? ? ? ? ? ? ? ?\n");
    for (puzzle, input, line, cause) in [
        ("lock:digits=0-9 --goal 0000", "42\n17\n1234\n", 1, "the code `42` has 2 digits"),
        ("lock:digits=0-9 --goal 0000", "4\n2\n1\n7\n", 1, "lost its leading zeros"),
        ("hanoi:4", "12\n21\n", 1, "lost its leading zeros"),
        ("lock", "#N/A,2144\n1111,9999\n", 1, "`#N/A` is not a piece"),
        ("lock", "1111,9999\n1234,#VALUE!\n1234,#REF!\n", 2, "`#VALUE!` is not a piece"),
        ("lock", "####,2144\n1111,9999\n", 1, "looks like a case"),
        ("lock", "#1 1234 2144\n", 1, "looks like a case"),
        ("lock", "NaN,NaN\n1111,9999\n", 1, "unknown digit"),
        ("lock", "1111,2222,3333\n4444,5555,6666\n", 1, "not whole cases"),
        ("lock", "1111\t2222\n3333\t\n4444\t\n", 3, "beside an empty field"),
        ("lock", "\"1111\",\"2222\"\n\"\",\"3333\"\n\"4444\",\"\"\n", 2, "beside an empty field"),
        ("lock", "1111,2222\n#NV,#NV\n", 2, "looks like a case"),
        ("lock:digits=0-9", "0,7\n3,4\n0,0\n1,2\n", 1, "lost its leading zeros"),
        ("lights-out:3x3", "110\n11\n1011\n", 2, "lost its leading zeros"),
        ("lock", "1234,\n2144,\n", 2, "beside an empty field"),
        (
            "lock:wheels=5",
            "start,target\n12345 11111\n11111\n22222 33333\n44444",
            4,
            "not whole cases",
        ),
        ("eoline.toml", &eoline, 1, "as long as a case"),
        ("cube222", "WWWWRRRRGGGGYYYYOOOOBBBB\nUUUURRRRFFFFDDDDLLLLBBBB\n", 1, "unknown face `W`"),
    ] {
        Folder::new()
            .feed(&format!("solve {puzzle}"), input)
            .says(2, &[&format!(":{line}: "), cause]);
    }
}

#[test]
fn comments_titles_and_rows_that_could_be_no_case_are_still_read() {
    for (puzzle, input, answer) in [
        ("lock", "#cases\n# 1111 9999\n#1111 9999\n####\n1234 2144 #first\n", "2\n"),
        ("lights-out:3x3", "110\n100\n000\n", "1\n"),
        ("lights-out:3x3", "110 100 000", "1\n"),
        (
            "lock",
            "Test case 1\nProblem 1\n#TODO!\n#seed 1234\n[1234,\n 2144]\n1234 2144 #OK?",
            "2\n2\n",
        ),
        ("sliding:3x3", "Example 1:\n1\n2\n3\n4\n5\n6\n7\n0\n8\n", "1\n"),
        ("cube222", "My cubes\nUUUU\nRRRR\nFFFF\nDDDD\nLLLL\nBBBB\n", "0\n"),
    ] {
        let run = Folder::new().feed(&format!("solve {puzzle} --answer distance"), input);
        assert_eq!(run.ok(), answer);
    }
}

#[test]
fn wrong_arguments_get_a_suggestion() {
    for (words, advice) in [
        ("info pancakes:9", "did you mean `pancake`?"),
        ("info lock:wheel=5", "did you mean `wheels`?"),
        ("info magic-well:one-colours", "did you mean `one-colour`?"),
        ("info pancake", "needs a size (for example: pancake:11)"),
        ("info sliding:3x99", "from 1 to 16"),
        ("info dino-cube --moves UFL,URF", "did you mean `UFR`?"),
        ("info pancake:4 --goal 123", "found 3 cells, but the puzzle has 4"),
        ("info pancake:4 --forbid 1234", "is forbidden"),
        ("info sliding:2x2 --metric half", "no powers"),
        ("info sliding:2x3 --goal 1234xx", "just one blank"),
        ("info pancake:9 --moves F2,F30", "unknown move `F30`"),
        ("info pancake:4 --forbid 1123", "`1` appears 2 times"),
        ("table build eight.toml --out eight.toml", "eight.toml: this file is not replaced"),
        ("info missing.toml", "cannot read missing.toml"),
        ("analyze pancake:4 pancake:4", "share the folder"),
        ("analyze --memory lots", "such as 512M"),
        ("generate pancake:4 --count 1 --distance 9", "the greatest is 4"),
    ] {
        Folder::new().run(words).says(2, &[advice]);
    }
}

#[test]
fn every_listed_family_loads() {
    let folder = Folder::new();
    let list = folder.run("list").ok();
    let examples: Vec<&str> = list
        .lines()
        .take_while(|line| !line.is_empty())
        .map(|line| line.split(' ').next().unwrap())
        .collect();
    assert!(examples.len() > 20);
    examples.iter().for_each(|example| folder.run(&format!("info {example}")).says(0, &["engine"]));
}

#[test]
fn odd_spellings_that_version_0_1_took_are_still_read() {
    let folder = Folder::new();
    folder.write("dos.toml", "goal = \"1 2\"\r\n[moves]\r\nA = \"(1 2)\"\r\n\u{1a}");
    for memory in [".5G", "+1G", "512MiB", "0.5gb"] {
        let joined = "\u{feff}1 2\n\u{feff}2 1\n";
        assert_eq!(folder.feed(&format!("solve dos.toml --memory {memory}"), joined).ok(), "\nA\n");
    }
}

#[test]
fn utf_16_without_a_mark_gets_a_message() {
    let folder = Folder::new();
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    folder.write("wide.toml", wide("goal = \"1 2\"\n"));
    folder.run("info wide.toml").says(2, &["wide.toml:1:", "byte-order mark"]);
    folder.feed("solve lock", wide("1234 2144\n")).says(2, &[":1:", "byte-order mark"]);
    assert_eq!(folder.feed("solve lock", b"1234 2144 # caf\xe9\n").ok(), "2\n");
}
