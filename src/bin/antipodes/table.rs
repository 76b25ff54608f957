//! The `table` command.

use std::path::{Path, PathBuf};

use antipodes::{Error, KeepTable, Result, TableFile, progress_bar};
use clap::Subcommand;

use super::FAULT_FOUND;
use super::memory_guard;
use super::options::{PuzzleOptions, ResourceOptions};
use super::output::{message, print, stream};

#[derive(Subcommand)]
pub(super) enum TableCommand {
    /// Search a puzzle, and save every state's distance
    #[command(after_help = "Example:\n  antipodes table build magic-well --out well.table")]
    Build {
        /// A family such as pancake:11, or a definition file
        puzzle: String,

        /// The file to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,

        /// Save only the states up to this distance
        #[arg(long, value_name = "N")]
        max_distance: Option<u32>,

        #[command(flatten)]
        options: Box<PuzzleOptions>,
    },
    /// Check that a table file is not damaged
    Check {
        /// The table
        file: PathBuf,
        #[command(flatten)]
        resources: ResourceOptions,
    },
    /// Print every state of a table with its distance, as CSV
    Export {
        /// The table
        file: PathBuf,
        #[command(flatten)]
        resources: ResourceOptions,
    },
}

impl TableCommand {
    pub(super) fn run(&self, quiet: bool) -> Result<u8> {
        match self {
            Self::Build { puzzle, out, max_distance, options } => {
                build(puzzle, out, *max_distance, options, quiet)?
            }
            Self::Check { file, resources } => match check(file, resources, quiet) {
                Err(fault @ Error::Damaged { .. }) => {
                    message(format_args!("error: {fault}"));
                    return Ok(FAULT_FOUND);
                }
                checked => print(format_args!("ok {}\n", checked?))?,
            },
            Self::Export { file, resources } => {
                let table = checked(file, resources, quiet)?.into_table()?;
                stream(|out| table.write_csv(out))?;
            }
        }
        Ok(0)
    }
}

fn build(
    puzzle: &str,
    out: &Path,
    max_distance: Option<u32>,
    options: &PuzzleOptions,
    quiet: bool,
) -> Result<()> {
    let (definition, mut search) = options.start(puzzle, quiet)?;
    if let Some(distance) = max_distance {
        search = search.max_distance(distance);
    }
    search.keep_table(KeepTable::Always).plan(&definition.table_puzzle()?)?.save(out)?;
    print(format_args!("{}\n", TableFile::open(out)?))
}

/// Opens a file, and compares all of its checksums.
fn checked(path: &Path, resources: &ResourceOptions, quiet: bool) -> Result<TableFile> {
    let mut search = resources.start(false)?;
    if !quiet {
        search = search.on_progress(progress_bar());
    }
    memory_guard::loaded();
    let file = TableFile::open(path)?.with_settings(&search);
    file.check()?;
    Ok(file)
}

/// Returns the line that describes a sound table.
fn check(path: &Path, resources: &ResourceOptions, quiet: bool) -> Result<String> {
    let file = checked(path, resources, quiet)?;
    let description = file.to_string();
    // Loading the table checks that it fits the definition stored with it.
    if file.has_definition() {
        file.into_table()?;
    }
    Ok(description)
}
