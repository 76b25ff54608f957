//! The manual's examples. A `console` block is run, and the lines under a command must be whole
//! lines of its output, in order. `...` stands for further lines, or for the rest of one.
#![cfg(unix)]

use std::path::Path;

use crate::common::{Folder, PROGRAM, project};

/// The fenced blocks of a page: what follows the opening fence, and the lines inside.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

fn assert_shows(output: &str, shown: &str) {
    let mut printed = output.lines();
    for line in shown.lines().filter(|line| *line != "...") {
        let is_found = match line.strip_suffix("...") {
            Some(start) => printed.any(|other| other.starts_with(start)),
            None => printed.any(|other| other == line),
        };
        assert!(is_found, "the manual shows\n{line}\nbut the output is\n{output}");
    }
}

fn run_page(path: &Path) -> usize {
    let (folder, page, mut commands) = (Folder::new(), std::fs::read_to_string(path).unwrap(), 0);
    std::os::unix::fs::symlink(project("examples"), folder.path("examples")).unwrap();
    let search_path = format!(
        "{}:{}",
        Path::new(PROGRAM).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    for (kind, block) in blocks(&page) {
        // A file names itself in its first line.
        if let Some(name) = block
            .lines()
            .next()
            .and_then(|line| line.strip_prefix("# "))
            .filter(|name| !name.contains(' '))
        {
            folder.write(name, block);
        }
        for example in format!("\n{block}").split("\n$ ").skip(1).filter(|_| kind == "console") {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let run = folder.execute(
                assert_cmd::Command::new("sh").args(["-c", command]).env("PATH", &search_path),
            );
            let code = command.rsplit_once("# exit ").map_or(0, |(_, code)| code.parse().unwrap());
            run.says(code, &[]);
            assert_shows(&[run.out, run.errors].concat(), shown);
            commands += 1;
        }
    }
    commands
}

#[test]
fn the_commands_in_the_manual_run() {
    let pages = project("docs")
        .read_dir()
        .unwrap()
        .map(|page| page.unwrap().path())
        .chain([project("README.md")]);
    let pages = pages.filter(|page| page.extension().is_some_and(|extension| extension == "md"));
    assert!(pages.map(|page| run_page(&page)).sum::<usize>() > 20);
}

#[test]
fn every_flag_is_in_the_manual() {
    let (manual, page) = (
        std::fs::read_to_string(project("docs/commands.md")).unwrap(),
        Folder::new().run("man").ok().replace("\\-", "-"),
    );
    let flags =
        page.split("\\fB--").skip(1).map(|rest| format!("--{}", rest.split('\\').next().unwrap()));
    let missing: Vec<String> = flags.filter(|flag| !manual.contains(flag)).collect();
    assert!(page.contains("--work-dir") && missing.is_empty(), "{missing:?}");
}
