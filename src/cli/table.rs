//! `table`

use std::path::{Path, PathBuf};

use clap::Subcommand;

use super::options::PuzzleOptions;
use super::output::{STDOUT, message, print, stream};
use crate::analysis::tabled;
use crate::definition::Definition;
use crate::report::csv::Rows;
use crate::search::Search;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::FileSet;
use crate::support::phrases::{bytes, counted, excerpt};
use crate::table::{Table, TableFile};

#[derive(Subcommand)]
pub(super) enum TableCommand {
    /// Search a puzzle, and save every state's distance
    #[command(after_help = "Example:\n  antipodes table build magic-well --out well.table")]
    Build {
        /// A family such as pancake:11, or a .toml or .tws file
        puzzle: String,

        /// The file to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,

        #[command(flatten)]
        options: PuzzleOptions,
    },
    /// Read a table through, and compare all of its checksums
    Check {
        /// The table
        file: PathBuf,
    },
    /// Print every state of a table with its distance, as CSV
    Export {
        /// The table
        file: PathBuf,
    },
}

impl TableCommand {
    pub(super) fn run(&self, quiet: bool) -> Result<u8> {
        match self {
            Self::Build { puzzle, out, options } => {
                let (definition, search) = options.start(puzzle, quiet)?;
                if out.canonicalize().is_ok_and(|out| {
                    Path::new(puzzle).canonicalize().is_ok_and(|puzzle| puzzle == out)
                }) {
                    return Err(Error::Input(format!(
                        "{puzzle}: --out would replace the puzzle's own file"
                    )));
                }
                let (mut batch, name) = FileSet::for_file(out)?;
                let table = search.whole_table(tabled(&definition, &search)?)?;
                if table.bytes_to_write() > search.room() / 2 {
                    let need = bytes(2 * table.bytes_to_write() + Search::overhead());
                    return Err(Error::TooLarge(format!(
                        "sorting the table needs {need}; try a larger --memory"
                    )));
                }
                batch.write(name, |out, path| table.write(out, path))?;
                batch.commit_durably()?;
                table.discard_work();
                print(describe(out, &table)?)?;
            }
            Self::Check { file } => match open_checked(file) {
                Err(fault @ Error::Damaged { .. }) => {
                    message(format_args!("error: {fault}"));
                    return Ok(1);
                }
                table => print(format_args!("ok {}", describe(file, &table?)?))?,
            },
            Self::Export { file } => {
                let table = open_checked(file)?;
                stream(|out| {
                    let mut rows = Rows::new(out, STDOUT.as_ref(), &["state", "distance"])?;
                    for entry in table.states() {
                        let (state, distance) = entry?;
                        rows.push([table.puzzle().format(&state), distance.to_string()])?;
                    }
                    rows.finish()
                })?;
            }
        }
        Ok(0)
    }
}

/// Opens a table for the puzzle that it carries.
fn open_checked(path: &Path) -> Result<Table<'static, Definition>> {
    let file = TableFile::open(path)?;
    file.check()?;
    let definition = Definition::from_origin(file.origin().clone())?;
    file.into_table(tabled(&definition.into(), &Search::new())?)
}

fn describe(path: &Path, table: &Table<'_, Definition>) -> Result<String> {
    let (size, states) = (path.metadata().at(path)?.len(), table.counts().iter().sum::<u64>());
    Ok(format!(
        "{}: {}, {}, maximum distance {}, {} ({:.2} bits a state)\n",
        path.display(),
        excerpt(&table.puzzle().name, 200),
        counted(states, "state"),
        table.max_distance(),
        bytes(size),
        8.0 * size as f64 / states as f64,
    ))
}
