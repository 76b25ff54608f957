//! What `analyze` writes, and what it leaves alone.

use std::process::{Command, Stdio};

use crate::common::{Folder, PROGRAM};

#[test]
fn reports_are_the_same_on_every_engine() {
    let folder = Folder::new();
    for (puzzle, name) in
        [("burnt-pancake:6", "burnt-pancake-6"), ("sliding:2x4", "sliding-2x4"), ("lx:7", "lx-7")]
    {
        let files = [
            "--engine blocks",
            "--engine blocks --kernel portable --threads 1",
            "--engine dense --threads 3",
            "--engine sparse --no-symmetry",
        ]
        .map(|flags| {
            folder.run(&format!("analyze {puzzle} --classes --count-solutions {flags}")).ok();
            folder.csv_files(&format!("reports/{name}"))
        });
        assert!(files.iter().all(|other| *other == files[0]), "{files:#?}");
    }
}

#[test]
fn the_columns() {
    let folder = Folder::new();
    folder.run("analyze pancake:3 --count-solutions --classes").ok();
    assert!(
        folder
            .read("reports/pancake-3/hardest.csv")
            .ends_with("solution,solution_count,class_size\n1 3 2,3,F2 F3 F2,2,1\n")
    );
    folder.run("analyze hanoi:1,pegs=4 --hardest 2").ok();
    let expected = [
        "distance,count,cumulative,share\n0,1,1,0.25\n1,3,4,0.75\n",
        "puzzle,counted,total,max_distance,hardest_count,mean_distance,diameter_min,diameter_max,complete,options,start_distance,unsolvable\n\"hanoi:1,pegs=4\",states,4,1,3,0.750000,1,1,true,,,\n",
        "instance,distance,solution\n1,1,10\n2,1,20\n",
    ];
    assert_eq!(folder.csv_files("reports/hanoi-1-pegs-4"), expected);
    folder.run("analyze pancake:5 --max-distance 2").ok();
    assert!(folder.read("reports/pancake-5/summary.csv").ends_with(",2,,false,,,\n"));
}

#[test]
fn users_text_stays_text() {
    let folder = Folder::new();
    folder.write("odd.toml", "name = \"=1+1<script>\"\ngoal = \"-1 <b> @c\"\n[moves]\n\"<script>\" = \"(1 2)\"\n\"=1+1\" = \"(2 3)\"\n");
    folder.run("analyze odd.toml").ok();
    assert_eq!(folder.column("reports/odd/summary.csv", "puzzle"), ["'=1+1<script>"]);
    let (page, rest) = (
        folder.read("reports/odd/report.html"),
        folder.read("reports/index.html") + &folder.read("reports/odd/distribution.svg"),
    );
    assert_eq!(
        (
            page.matches("<script>").count(),
            page.matches("<b>").count(),
            rest.matches("<script>").count()
        ),
        (1, 0, 0)
    );

    folder.run("analyze burnt-pancake:2").ok();
    let cell = &folder.column("reports/burnt-pancake-2/hardest.csv", "instance")[0];
    assert_eq!(cell, "'-1 -2");
    assert_eq!(folder.feed("solve burnt-pancake:2", cell).ok(), "F1 F2 F1 F2\n");
}

#[test]
fn control_characters_and_formulas_after_a_semicolon_stay_text() {
    let folder = Folder::new();
    let cases = folder.run("generate odd-names.toml --count 20").ok();
    let verified = folder.run("verify odd-names.toml --sample 5 --out . -- cat");
    let texts = [
        folder.feed("solve odd-names.toml", &cases).ok(),
        cases,
        verified.out + &verified.errors + &folder.read("failures.csv"),
        folder.run("analyze odd-names.toml").ok(),
        folder.run("analyze odd-names.toml --json").ok(),
        folder.csv_files("reports/odd-names").concat(),
        folder.read("reports/odd-names/distribution.svg"),
    ];
    for text in texts {
        assert!(!text.contains(['\u{1b}', '\u{9b}', '\u{7}', '\u{202e}', '\u{ffff}']), "{text:?}");
    }
    folder.run("analyze semi.toml").ok();
    assert_eq!(folder.column("reports/semi/summary.csv", "puzzle"), ["a;'=1+1;"]);
}

#[test]
fn a_folder_describes_one_puzzle_and_names_its_options() {
    let folder = Folder::new();
    let files = || {
        let entries = folder.path("s/cube222").read_dir().unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
        names.sort();
        names
    };
    let options = || folder.column("s/cube222/summary.csv", "options");
    folder.run("analyze cube222 --metric quarter --out s").ok();
    folder.write("s/cube222/notes.txt", "mine");
    folder.run("diameter cube222 --metric quarter --out s").ok();
    assert_eq!(options(), ["'--metric quarter"]);
    assert_eq!(files().len(), 8);
    assert!(folder.read("s/index.html").contains("cube222 --metric quarter"));

    folder.run("diameter cube222 --out s").ok();
    assert_eq!(options(), ["'--metric quarter"]);
    assert_eq!(files().len(), 8);
    assert_eq!(folder.column("s/cube222-plain/summary.csv", "options"), [""]);
    let index = folder.read("s/index.html");
    assert!(index.contains("cube222-plain/summary.csv") && index.contains("cube222/report.html"));
}

#[test]
fn an_unwritable_folder_fails_before_the_search() {
    let folder = Folder::new();
    folder.write("file", "");
    let run = folder.run("analyze pancake:9 --out file/reports");
    run.says(3, &["file/reports"]);
    assert!(!run.errors.contains("level"));
}

#[test]
fn the_sparse_engine_reports_the_levels_that_fit() {
    let folder = Folder::new();
    folder
        .run("analyze pancake:10 --engine sparse --memory 24M --threads 2")
        .says(3, &["memory limit of 24.0 MiB", "--work-dir", "--max-distance 8"]);
    assert_eq!(
        folder.column("reports/pancake-10/distribution.csv", "count"),
        ["1", "9", "72", "575", "3963", "22825", "106461", "377863", "919365"]
    );
    assert_eq!(folder.column("reports/pancake-10/summary.csv", "complete"), ["false"]);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::new();
    folder.run("table build pancake:8 --out t").ok();
    for words in ["analyze pancake:5 lrx:5", "table export t", "list", "completions bash", "man"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(PROGRAM);
        command
            .args(words.split(' '))
            .current_dir(folder.path(""))
            .stdin(Stdio::null())
            .stdout(writer.try_clone().unwrap())
            .stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(0), "{words}");
    }
    assert!(folder.path("reports/lrx-5/summary.csv").exists());
}

#[test]
fn boards_are_coloured_unless_the_user_says_no() {
    let draw = |no_color: &str| {
        let mut command = assert_cmd::Command::new(PROGRAM);
        Folder::new()
            .execute(
                command
                    .args(["info", "magic-well"])
                    .env("CLICOLOR_FORCE", "1")
                    .env("NO_COLOR", no_color),
            )
            .ok()
    };
    assert!(draw("").contains('\u{1b}') && !draw("1").contains('\u{1b}'));
}
