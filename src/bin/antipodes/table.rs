//! `table`

use std::path::{Path, PathBuf};

use antipodes::{Error, Result, TableFile};
use clap::Subcommand;

use super::FAULT_FOUND;
use super::options::PuzzleOptions;
use super::output::{message, print, stream};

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
            Self::Build { puzzle, out, options } => build(puzzle, out, options, quiet)?,
            Self::Check { file } => match check(file) {
                Err(fault @ Error::Damaged { .. }) => {
                    message(format_args!("error: {fault}"));
                    return Ok(FAULT_FOUND);
                }
                checked => print(format_args!("ok {}\n", checked?))?,
            },
            Self::Export { file } => {
                let file = TableFile::open(file)?;
                file.check()?;
                let table = file.into_table()?;
                stream(|out| table.write_csv(out))?;
            }
        }
        Ok(0)
    }
}

fn build(puzzle: &str, out: &Path, options: &PuzzleOptions, quiet: bool) -> Result<()> {
    let (definition, search) = options.start(puzzle, quiet)?;
    if let (Ok(out), Ok(own)) = (out.canonicalize(), Path::new(puzzle).canonicalize())
        && out == own
    {
        return Err(Error::Input(format!("{puzzle}: --out would replace the puzzle's own file")));
    }
    search.plan(&definition.table_puzzle()?)?.save(out)?;
    print(format_args!("{}\n", TableFile::open(out)?))
}

/// Returns the line that describes a sound table.
fn check(path: &Path) -> Result<String> {
    let file = TableFile::open(path)?;
    file.check()?;
    let description = file.to_string();
    // Opening it shows that it fits the puzzle that it carries.
    if file.has_definition() {
        file.into_table()?;
    }
    Ok(description)
}
