//! Ranges of a family, several metrics, and the pages that compare and explain them.

use crate::common::Folder;

/// The figures are OEIS A058986.
#[test]
fn a_range_ends_with_a_table_and_a_sequence() {
    let folder = Folder::new();
    let printed = folder.run("analyze pancake:4..10").ok();
    assert!(printed.ends_with("God's number of pancake, for n = 4..10: 4, 5, 7, 8, 9, 10, 11\n"));
    let overview = |heading| folder.column("reports/overview.csv", heading).join(" ");
    assert_eq!(overview("n"), "4 5 6 7 8 9 10");
    assert_eq!(overview("max_distance"), "4 5 7 8 9 10 11");
    assert_eq!(overview("family"), ["pancake"; 7].join(" "));
    let levels = folder.read("reports/distributions.csv");
    assert!(levels.starts_with("puzzle,options,distance,count\npancake:4,,0,1\npancake:4,,1,3\n"));
    assert_eq!(levels.lines().count(), 1 + 5 + 6 + 8 + 9 + 10 + 11 + 12);
    let index = folder.read("reports/index.html");
    assert!(index.contains(">4, 5, 7, 8, 9, 10, 11<") && index.contains("mean distance over n"));
}

#[test]
fn only_variants_of_one_puzzle_get_a_suffix() {
    let folder = Folder::new();
    folder.run("analyze cube222 --metric half,quarter --work-dir work").ok();
    assert_eq!(folder.column("reports/cube222-half/summary.csv", "max_distance"), ["11"]);
    assert_eq!(folder.column("reports/cube222-quarter/summary.csv", "max_distance"), ["14"]);
    folder.run("analyze lrx:4..5 --metric half").ok();
    assert!(folder.path("reports/lrx-5/report.html").exists());
}

#[test]
fn a_member_that_cannot_run_is_reported_and_the_others_do() {
    let folder = Folder::new();
    let run = folder.run("analyze topspin:4..5,k=4..5");
    run.says(2, &["skipped topspin:4,k=5", "invalid", "1 of 4 puzzles"]);
    assert_eq!(folder.column("reports/overview.csv", "k"), ["4", "4", "5"]);

    let run = folder.run("analyze pancake:9..12 --memory 24M --out small");
    run.says(3, &["skipped pancake:12", "too large"]);
    assert!(folder.path("small/pancake-10/report.html").exists());
    assert!(!folder.path("small/pancake-12").exists());

    folder.run("analyze pancake:20..900 pancake:800..901").says(3, &["882 of 882 puzzles"]);

    let before = folder.read("reports/overview.csv");
    folder.run("analyze pancake:20..21").says(3, &["2 of 2 puzzles"]);
    assert_eq!(folder.read("reports/overview.csv"), before);
}

#[test]
fn a_bad_range_is_refused_before_any_search() {
    let folder = Folder::new();
    folder.run("analyze pancake:4 pancake:9..4").says(2, &["backwards"]);
    folder.run("analyze pancake:1..1000000000").says(2, &["limit of 1,000 puzzles"]);
    folder.run("analyze pancke:4..5").says(2, &["did you mean `pancake`"]);
    folder.run("analyze missing.toml --metric half,quarter").says(2, &["cannot read"]);
    folder.run("info pancake:4..5").says(2, &["only an analysis"]);
    folder.run("info cube222 --metric half,quarter").says(2, &["only `analyze`"]);
    assert!(!folder.path("reports").exists());
}

#[test]
fn the_index_lists_the_reports_of_every_run() {
    let folder = Folder::new();
    for puzzle in ["pancake:10", "pancake:4..5", "pancake:9", "pancake:6 --max-distance 2", "lx:4"]
    {
        folder.run(&format!("analyze {puzzle}")).ok();
    }
    folder.write("reports/lx-4/summary.csv", "edited");
    folder.run("diameter hanoi:3").ok();
    let index = folder.read("reports/index.html");
    let links =
        ["hanoi-3/summary.csv", "lx-4/report.html", "pancake-4/", "pancake-9/", "pancake-10/"];
    assert!(links.map(|link| index.find(link).expect(link)).is_sorted());
    // A search that stopped early is no term, and a gap ends a sequence.
    assert!(index.contains(">4, 5<") && index.contains(">10, 11<"));
}

#[test]
fn a_page_states_its_rules_goal_moves_and_metric() {
    let folder = Folder::new();
    folder.write("bare.toml", "goal = \"1 2 3\"\n[moves]\nA = { cycles = \"(1 2 3)\", cost = 2 }");
    folder.write("told.toml", "about = \"<b> & three\"\ngoal = \"1 2 3\"\n[moves]\nA = \"(1 2)\"");
    folder.run("analyze bare.toml told.toml cube222 klotski").ok();
    let page = |name| folder.read(&format!("reports/{name}/report.html"));
    for text in ["<dd>1 2 3</dd>", "<dt>A'</dt><dd>(1 3 2)</dd>", "2 for A A'", "can exceed God's"]
    {
        assert!(page("bare").contains(text), "{text}");
    }
    assert!(page("told").contains("<p>&lt;b&gt; &amp; three</p>"));
    assert!(page("cube222").contains("each turn counts 1, whatever its angle"));
    assert!(
        page("klotski").contains("Blocks slide") && page("klotski").contains("block B covers b4")
    );
    for family in antipodes::families() {
        folder.run(&format!("info {}", family.example())).says(0, &["\nrules   "]);
    }
}

#[test]
fn a_sweep_prints_only_its_table_and_writes_files_for_a_paper() {
    let folder = Folder::new();
    let run = folder.run("analyze pancake:2..4");
    assert!(run.out.starts_with("puzzle ") && run.out.lines().count() == 6, "{}", run.out);
    assert!(!run.errors.contains("level") && !run.errors.contains("engine"), "{}", run.errors);
    assert_eq!(folder.read("reports/pancake-max-distance.b.txt"), "2 1\n3 3\n4 4\n");
    let triangle = [1, 1, 1, 2, 2, 1, 1, 3, 6, 11, 3];
    let lines: String =
        (2..).zip(triangle).map(|(index, term)| format!("{index} {term}\n")).collect();
    assert_eq!(folder.read("reports/pancake-counts.b.txt"), lines);
    assert!(folder.read("reports/pancake.md").ends_with("| 4 | 24 | 4 | 3 | 2.500 |\n"));
    assert!(
        folder
            .read("reports/pancake.tex")
            .contains("4 & 24 & 4 & 3 & 2.500 \\\\\n\\hline\n\\end{tabular}")
    );
    assert!(folder.read("reports/pancake.svg").contains("<polyline"));

    // A later run extends the files, and a b-file has no gap.
    folder.run("analyze pancake:5").ok();
    folder.run("analyze pancake:7").ok();
    assert_eq!(folder.read("reports/pancake-max-distance.b.txt"), "2 1\n3 3\n4 4\n5 5\n");
    folder.run("analyze topspin:6..7,k=3..4").ok();
    assert!(
        folder.path("reports/topspin-k-3.tex").exists()
            && folder.path("reports/topspin-k-4.md").exists()
    );

    folder.write("reports/pancake.tex", "edited");
    folder.run("analyze lrx:4..5").ok();
    folder.run("analyze pancake:2..6").ok();
    assert_eq!(folder.read("reports/pancake.tex"), "edited");
    assert!(folder.read("reports/pancake-v2.tex").contains("6 & 720 & 7"));

    // A partial search replaces no exact figure, and no puzzle is counted twice.
    folder.run("analyze pancake:4..6 --max-distance 2").ok();
    assert!(folder.read("reports/pancake.md").contains("| 6 | 720 | 7 |"));
    assert_eq!(folder.read("reports/distributions.csv").matches("pancake:4,,0,1").count(), 1);
}

#[test]
fn the_overview_keeps_each_file_that_shares_a_title_and_only_its_newest_version() {
    let folder = Folder::new();
    let write = |file: &str, goal: &str| {
        folder
            .write(file, format!("name = \"Shift\"\ngoal = \"{goal}\"\n[moves]\nL = \"({goal})\""));
    };
    let totals_after = |command: &str| {
        folder.run(command).ok();
        let overview = folder.read("reports/overview.csv");
        let rows = overview.lines().filter_map(|row| row.strip_prefix("Shift,states,"));
        let mut totals: Vec<_> = rows.map(|row| &row[..1]).collect();
        totals.sort_unstable();
        totals.join(" ")
    };
    write("a.toml", "1 2 3");
    write("a-big.toml", "1 2 3 4");
    assert_eq!(totals_after("analyze a.toml a-big.toml"), "3 4");
    assert_eq!(totals_after("analyze pancake:3..4"), "3 4");
    write("a.toml", "1 2 3 4 5");
    assert_eq!(totals_after("analyze a.toml pancake:3"), "4 5");
    assert_eq!(totals_after("analyze a-big.toml --max-distance 1"), "4 5");
}

#[test]
fn the_files_for_a_paper_have_the_newest_report_of_each_member() {
    let folder = Folder::new();
    let analyze = |more: &str| {
        for (size, goal) in [(3, "1 2 3"), (4, "1 2 3 4")] {
            let family = format!("family = \"shift\"\nparameters = {{ n = {size} }}");
            let text = format!("{family}\ngoal = \"{goal}\"\n[moves]\nL = \"({goal})\"\n{more}");
            folder.write(&format!("shift{size}.toml"), &text);
        }
        folder.run("analyze shift3.toml shift4.toml").ok();
        folder.read("reports/shift.md")
    };
    let first = analyze("");
    assert_ne!(analyze("X = \"(1 2)\""), first);
    assert_eq!(analyze(""), first);
    folder.run("analyze pancake:3").ok();
    assert_eq!(folder.read("reports/shift.md"), first);
    assert!(folder.read("reports/index.html").contains("shift3 (in shift3-2)"));

    folder.write("z.toml", folder.read("shift4.toml") + "X = \"(1 2)\"");
    folder.run("analyze z.toml").ok();
    assert!(folder.read("reports/shift.md").contains("| 4 | 24 |"));
}

#[test]
fn an_unsolvable_board_stays_in_the_overview() {
    let folder = Folder::new();
    folder.run("analyze rush-hour:ooBoAABxoooooooo pancake:3").ok();
    folder.run("analyze pancake:4").ok();
    assert!(folder.read("reports/overview.csv").contains("states,0,0,0,0.000000,"));
    assert!(folder.read("reports/index.html").contains("This puzzle cannot be solved."));
}

#[test]
fn only_a_typing_slip_gets_a_suggestion() {
    let folder = Folder::new();
    folder.run("info pancacke:5").says(2, &["did you mean `pancake`"]);
    for other in ["ring-transpositions:5", "cube444", "lr:5", "clock", "cube223"] {
        let errors = folder.run(&format!("info {other}")).errors;
        assert!(!errors.contains("did you mean"), "{errors}");
    }
}
