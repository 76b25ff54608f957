//! The report page in a real browser.

use crate::common::{Folder, project};

/// Steps the first board by button and by key, and records its colours on the way.
const DRIVER: &str = r#"<script>
const figure = document.querySelector(".instance");
const board = () => [...figure.querySelectorAll("use")].map((use) => document.querySelector(use.getAttribute("href")).textContent).join("");
const press = (key) => figure.dispatchEvent(new KeyboardEvent("keydown", { key }));
const seen = [board()];
for (let move = 0; move < 16; move++) figure.querySelector("[data-action=next]").click();
seen.push(board());
press("ArrowRight");
seen.push(board(), figure.querySelector("output").textContent);
press("Home");
seen.push(board());
document.title = seen.join(" ");
</script>"#;

#[test]
#[ignore = "needs chromium"]
fn a_hardest_board_steps_to_its_goal() {
    let folder = Folder::new();
    folder.write(
        "page.html",
        std::fs::read_to_string(project("reports/magic-well/report.html")).unwrap() + DRIVER,
    );
    let mut browser = assert_cmd::Command::new("chromium");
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
    let page = folder.execute(browser.arg("--dump-dom").arg(folder.path("page.html"))).ok();

    let title = page.split_once("<title>").unwrap().1.split_once("</title>").unwrap().0;
    let [start, almost, end, status, again] = title.split(' ').collect::<Vec<_>>()[..] else {
        panic!("{title}")
    };
    let is_open = |board: &str| {
        [11, 12, 16, 17, 21, 22, 23]
            .iter()
            .all(|cell| board.as_bytes()[cell - 1] == board.as_bytes()[9])
    };
    assert_eq!((is_open(almost), is_open(end), status, again), (false, true, "solved", start));
}
