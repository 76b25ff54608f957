//! Running the program in a folder of its own.

use std::path::{Path, PathBuf};

use assert_cmd::Command;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_antipodes");
pub const CSV_FILES: [&str; 3] = ["distribution.csv", "summary.csv", "hardest.csv"];

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn copy_folder(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

pub fn numbers(text: &str) -> Vec<u128> {
    text.split_whitespace().map(|number| number.parse().unwrap()).collect()
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub errors: String,
}

impl Run {
    /// Standard output, of a run that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self.out
    }

    /// Asserts the exit code, and that some output has each of the texts.
    #[track_caller]
    pub fn says(&self, code: i32, texts: &[&str]) {
        let said = |text: &&str| self.out.contains(text) || self.errors.contains(text);
        assert!(
            self.code == Some(code) && texts.iter().all(said),
            "wanted {code} and {texts:?}, got {:?}\n{}\n{}",
            self.code,
            self.out,
            self.errors
        );
    }
}

pub struct Folder(TempDir);

impl Folder {
    /// With the example puzzles in it, and the odd ones of the tests.
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        let places = ["examples/puzzles", "tests/data/puzzles"];
        for example in places.iter().flat_map(|place| project(place).read_dir().unwrap()) {
            let example = example.unwrap();
            std::fs::copy(example.path(), folder.path("").join(example.file_name())).unwrap();
        }
        folder
    }

    /// Also with the files that are written as other programs and their users write them.
    pub fn with_field_files() -> Self {
        let folder = Self::new();
        copy_folder(&project("tests/data/field"), &folder.path(""));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs the program with these words as its arguments.
    pub fn run(&self, words: &str) -> Run {
        self.feed(words, "")
    }

    pub fn feed(&self, words: &str, input: impl AsRef<[u8]>) -> Run {
        self.execute(
            Command::new(PROGRAM).args(words.split_whitespace()).write_stdin(input.as_ref()),
        )
    }

    /// The same, with further arguments that are not split.
    pub fn run_with(&self, words: &str, more: &[&str]) -> Run {
        self.execute(Command::new(PROGRAM).args(words.split_whitespace()).args(more))
    }

    pub fn execute(&self, command: &mut Command) -> Run {
        let output = command.current_dir(self.0.path()).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let run = Run {
            code: output.status.code(),
            out: text(output.stdout),
            errors: text(output.stderr),
        };
        assert!(!run.errors.contains("panicked"), "{}", run.errors);
        run
    }

    /// Runs a line of shell, in which `antipodes` is the program.
    #[cfg(unix)]
    pub fn shell(&self, line: &str) -> Run {
        let script = format!("antipodes() {{ \"$0\" \"$@\"; }}; {line}");
        self.execute(Command::new("sh").args(["-c", &script, PROGRAM]))
    }

    pub fn column(&self, file: &str, heading: &str) -> Vec<String> {
        let mut reader = csv::Reader::from_path(self.path(file)).unwrap();
        let index = reader.headers().unwrap().iter().position(|other| other == heading).unwrap();
        reader.records().map(|row| row.unwrap()[index].to_owned()).collect()
    }

    /// The distribution that `analyze` finds with these arguments.
    #[track_caller]
    pub fn counts(&self, words: &str) -> Vec<u128> {
        let json: serde_json::Value =
            serde_json::from_str(&self.run(&format!("analyze --json {words}")).ok()).unwrap();
        json[0]["distribution"]
            .as_array()
            .unwrap()
            .iter()
            .map(|level| level["count"].as_str().unwrap().parse().unwrap())
            .collect()
    }

    /// The CSV files in a folder of reports.
    pub fn csv_files(&self, folder: &str) -> [String; 3] {
        CSV_FILES.map(|file| self.read(&format!("{folder}/{file}")))
    }
}
