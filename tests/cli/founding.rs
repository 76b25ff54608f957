//! The lock, the Magic Well and their relatives, against figures from an independent program.

use crate::common::{CSV_FILES, Folder, copy_folder, numbers, project};

const LOCK: &str = "6561 69984 361746 1216782 3014766 5758740 8255304 8669088 6928542 4426704 2406708 1171368 500850 184680 58896 14112 1890";
const WELL: &str = "37862047080 302896376640 1665930071520 7875305792640 33772891632480 128422479144960 441795011110992 1386227187697728 \
    3882516936729936 9361684638650448 18306117018051648 26544934040426496 24771403679193840 12206478239344848 2374318952465808 \
    113009973193488 529378905696 29554752";
const ONE_COLOUR: &str = "1 8 44 208 892 3392 11674 36728 104140 261962 574586 1080842 1695698 2150529 2109410 1500064 718883 222288 42600 4186 164 1";
const EASY_BOARD: &str = "1 2 3 1 4 1 2 1 3 4 4 4 3 2 2 4 4 1 3 1 4 4 3 2 2 2 3 3 1 3 1 2";
const HARD_BOARD: &str = "1 2 3 1 1 3 2 4 2 4 4 2 2 4 3 4 2 3 2 4 3 1 3 3 1 4 1 2 1 1 4 3";

#[test]
fn the_main_job_writes_the_committed_reports() {
    let folder = Folder::new();
    // The index also lists two searches that take too long to be repeated here.
    for report in ["reports/cube333-edges", "reports/rush-hour-all-size-6"] {
        copy_folder(&project(report), &folder.path(report));
    }
    folder
        .run("analyze")
        .says(0, &["43,046,721 pairs", "99,561,092,450,391,000 states", "level 21: 1 new", "█"]);
    assert_eq!(
        numbers(&folder.column("reports/lock/distribution.csv", "count").join(" ")),
        numbers(LOCK)
    );
    assert_eq!(
        numbers(&folder.column("reports/magic-well/distribution.csv", "count").join(" ")),
        numbers(WELL)
    );
    assert!(
        folder
            .read("reports/lock/summary.csv")
            .ends_with("lock,pairs,43046721,16,1890,6.904366,16,16,true,,,\n")
    );

    let per_puzzle = ["lock", "magic-well"].iter().flat_map(|puzzle| {
        CSV_FILES
            .iter()
            .chain(&["report.html", "distribution.svg"])
            .map(move |file| format!("{puzzle}/{file}"))
    });
    for file in per_puzzle
        .chain(["index.html", "overview.csv", "distributions.csv"].map(String::from))
        .map(|file| format!("reports/{file}"))
    {
        assert!(
            folder.read(&file) == std::fs::read_to_string(project(&file)).unwrap(),
            "{file} is out of date: run `cargo run --release -- analyze`"
        );
    }

    let hardest = |heading| folder.column("reports/magic-well/hardest.csv", heading);
    let answers =
        folder.feed("solve magic-well --answer moves", hardest("instance").join("\n")).ok();
    assert_eq!(answers.lines().collect::<Vec<_>>(), hardest("solution"));
    assert_eq!(answers.lines().map(str::len).collect::<Vec<_>>(), [17; 20]);
}

#[test]
fn the_lock() {
    let folder = Folder::new();
    assert_eq!(
        folder.counts("lock --goal 1111"),
        numbers("1 8 32 88 192 352 552 752 904 960 896 736 528 320 160 64 16")
    );
    assert_eq!(
        folder.counts("lock --goal 1234"),
        numbers("1 11 52 151 330 584 846 1023 1062 940 700 461 246 109 38 7")
    );
    assert_eq!(folder.counts("lock.toml --no-symmetry --threads 3"), numbers(LOCK));
    assert_eq!(
        folder.feed("solve lock", "3\n1234\n2144\n\n1111\n9999\n\n5555 5555\n").ok(),
        "2\n4\n0\n"
    );

    folder.run("analyze lock --hardest all --out all").ok();
    let pairs = folder.column("all/lock/hardest.csv", "instance");
    assert_eq!(pairs.iter().collect::<std::collections::HashSet<_>>().len(), 1890);
    assert_eq!(folder.feed("solve lock", pairs.join("\n")).ok(), "16\n".repeat(1890));
}

#[test]
fn the_lock_with_dead_ends() {
    let forbidden = "--forbid 0201 --forbid 0101 --forbid 0102 --forbid 1212 --forbid 2002";
    let solve = |flags: &str, input| {
        Folder::new().feed(&format!("solve lock:digits=0-9,swaps=no {flags}"), input).ok()
    };
    assert_eq!(solve(forbidden, "0000 0202\n0000 0201"), "6\nunsolvable\n");
    assert_eq!(solve(&format!("{forbidden} --goal 0202 --answer distance"), "0000"), "6\n");
    assert_eq!(solve("--forbid 0000", "0001 0009"), "4\n");
}

#[test]
fn one_colour_of_the_well() {
    let folder = Folder::new();
    assert_eq!(folder.counts("magic-well:one-colour"), numbers(ONE_COLOUR));
    let hardest = &folder.column("reports/magic-well-one-colour/hardest.csv", "instance")[0];
    let cells =
        (1..).zip(hardest.split(' ')).filter(|&(_, colour)| colour == "1").map(|(cell, _)| cell);
    assert_eq!(cells.collect::<Vec<u128>>(), numbers("3 4 8 14 19 25 29 30"));
}

#[test]
fn boards_of_the_well() {
    let open = "1 1 1 1 1 1 1 1 3 2 2 2 3 3 3 2 2 3 3 3 2 2 2 3 4 4 4 4 4 4 4 4";
    let nine_yellow = EASY_BOARD.replacen('1', "4", 1);
    let two_colours = "1 2 ".repeat(16);
    for puzzle in ["magic-well", "magic-well.toml"] {
        let answers = Folder::new()
            .feed(
                &format!("solve {puzzle}"),
                [EASY_BOARD, HARD_BOARD, open, &nine_yellow].join("\n"),
            )
            .ok();
        assert_eq!(answers, "4\nDF\n1\nAAABBCGAEECAECEGA\n2\n\n4\nDF\n");
    }
    // With sixteen cells of a colour, a search from the board is short enough to compare with.
    let folder = Folder::new();
    let answer = folder.feed("solve magic-well", &two_colours).ok();
    let shortest = (0..)
        .find_map(|length| {
            first_solution(&two_colours.split_whitespace().collect::<Vec<_>>(), length)
        })
        .unwrap();
    assert_eq!(answer.lines().nth(1), Some(&shortest[..]));
}

/// The first solution of this length, by trying all.
fn first_solution(board: &[&str], length: usize) -> Option<String> {
    if length == 0 {
        return [11, 12, 16, 17, 21, 22, 23]
            .iter()
            .all(|cell| board[cell - 1] == board[9])
            .then(String::new);
    }
    let (left, right) = ([1, 3, 5, 10, 16, 21, 27, 29, 31], [2, 4, 6, 12, 17, 23, 28, 30, 32]);
    let (upper, lower) = ([7, 8, 9, 10, 11, 12, 13, 14, 15], [18, 19, 20, 21, 22, 23, 24, 25, 26]);
    let moves = [
        (left, 1),
        (right, 1),
        (upper, 8),
        (lower, 8),
        (right, 8),
        (left, 8),
        (lower, 1),
        (upper, 1),
    ];
    ('A'..).zip(moves).find_map(|(name, (line, shift))| {
        let mut next = board.to_vec();
        (0..9).for_each(|place| next[line[place] - 1] = board[line[(place + shift) % 9] - 1]);
        Some(format!("{name}{}", first_solution(&next, length - 1)?))
    })
}

#[test]
fn the_rotation_game() {
    let folder = Folder::new();
    assert_eq!(
        folder.counts("rotation-game:one-colour"),
        numbers("1 8 44 208 876 3220 10498 30236 73982 146466 208170 178588 72941 10045 188")
    );
    let all = numbers(
        "38610 308880 1698840 8030880 33820248 124134840 400278348 1098954804 2316756348 \
         3172593156 1992066648 312776400 4053576 192",
    );
    assert_eq!(folder.counts("rotation-game --hardest all"), all);
    assert_eq!(folder.column("reports/rotation-game/hardest.csv", "distance"), ["13"; 192]);
    assert_eq!(
        folder.counts("rotation-game --no-symmetry --engine sparse --max-distance 5"),
        all[..6]
    );

    let input = "1 1 1 1 3 2 3 2 3 1 3 2 2 3 1 2 2 2 3 1 2 1 3 3\n1 1 1 1 1 1 2 2 2 1 1 2 2 3 3 2 2 2 3 3 3 3 3 3\n0\n";
    assert_eq!(folder.feed("solve rotation-game", input).ok(), "AC\n2\nNo moves needed\n2\n");
}

#[test]
fn eight() {
    let folder = Folder::new();
    for (puzzle, reports) in [("sliding:3x3", "sliding-3x3"), ("eight.toml", "eight")] {
        assert_eq!(folder.counts(puzzle).len(), 32);
        assert_eq!(
            folder.column(&format!("reports/{reports}/hardest.csv"), "instance"),
            ["6 4 7 8 5 x 3 2 1", "8 6 7 2 5 4 3 x 1"]
        );
        assert_eq!(
            folder.feed(&format!("solve {puzzle}"), "1 2 3 4 x 5 7 8 6\n2 1 3 4 5 6 7 8 x\n").ok(),
            "rd\nunsolvable\n"
        );
    }
}

#[test]
fn magic_squares_has_one_way_moves() {
    let folder = Folder::new();
    assert_eq!(
        folder.counts("magic-squares.toml"),
        numbers(
            "1 3 7 14 26 51 92 159 274 453 720 1115 1727 2603 3701 4729 5620 6240 5840 4492 2120 \
             328 5"
        )
    );
    assert_eq!(folder.counts("magic-squares"), folder.counts("magic-squares.toml"));
    assert_eq!(folder.feed("solve magic-squares.toml", "4 1 2 3 6 7 8 5").ok(), "B B B\n");
    assert_eq!(
        folder.feed("solve magic-squares.toml --goal 26845731", "1 2 3 4 5 6 7 8").ok(),
        "B C A B C C B\n"
    );
}
