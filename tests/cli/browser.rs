//! The report pages in real browsers. `browser.js` has the checks, which run on pages in frames.

use std::collections::BTreeMap;

use assert_cmd::Command;

use crate::common::{Folder, project};

/// The number of checks that `browser.js` makes.
const CHECKS: usize = 50;

/// Writes `checks.html`, with the text of each page and the script that checks them.
fn folder_with_pages() -> Folder {
    let folder = Folder::new();
    let puzzles = "klotski rush-hour rush-hour:ooBoAABxoooooooo peg-solitaire:triangle cube222 lock \
                   sliding:2x3 rush-hour:all,size=4 magic-squares";
    folder.run(&format!("analyze {puzzles}")).ok();
    folder.run("analyze levels.sok --metric push").ok();
    let mut pages = BTreeMap::from([("index".to_owned(), folder.read("reports/index.html"))]);
    for entry in folder.path("reports").read_dir().unwrap().map(Result::unwrap) {
        if let Ok(page) = std::fs::read_to_string(entry.path().join("report.html")) {
            pages.insert(entry.file_name().into_string().unwrap(), page);
        }
    }
    let well = std::fs::read_to_string(project("reports/magic-well/report.html")).unwrap();
    pages.insert("magic-well".to_owned(), well);
    let pages = serde_json::to_string(&pages).unwrap().replace('<', "\\u003c");
    let script = include_str!("browser.js");
    folder.write(
        "checks.html",
        format!("<!DOCTYPE html><body><script>const PAGES = {pages};\n{script}</script>"),
    );
    folder
}

fn assert_passed(output: &str) {
    let verdict = output.split_once("VERDICT ").and_then(|(_, rest)| rest.split_once(" END"));
    assert_eq!(
        verdict.map(|(verdict, _)| verdict),
        Some(format!("{CHECKS} checks, failed: none").as_str())
    );
}

#[test]
#[ignore = "needs Chromium"]
fn the_pages_work_in_chromium() {
    let folder = folder_with_pages();
    let mut browser = Command::new("chromium");
    browser.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]);
    // As root, Chromium starts only without its sandbox.
    #[cfg(unix)]
    browser.args(
        (std::os::unix::fs::MetadataExt::uid(&folder.path("").metadata().unwrap()) == 0)
            .then_some("--no-sandbox"),
    );
    browser.arg(format!("--user-data-dir={}", folder.path("profile").display()));
    assert_passed(&folder.execute(browser.arg("--dump-dom").arg(folder.path("checks.html"))).ok());
}

#[test]
#[ignore = "needs Firefox"]
fn the_pages_work_in_firefox() {
    let folder = folder_with_pages();
    std::fs::create_dir(folder.path("profile")).unwrap();
    folder.write("profile/user.js", r#"user_pref("browser.dom.window.dump.enabled", true);"#);
    let mut browser = Command::new("firefox-esr");
    browser.env("HOME", folder.path("")).args(["--headless", "--offline", "--profile", "profile"]);
    // Firefox quits once it has taken a screenshot of the loaded page.
    let page = format!("file://{}", folder.path("checks.html").display());
    browser.arg("--screenshot").arg(folder.path("page.png")).arg(page);
    assert_passed(&folder.execute(&mut browser).ok());
}
