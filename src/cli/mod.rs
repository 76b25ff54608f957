//! The command line: a file for each command. It is not part of the library's interface.

mod analyze;
mod check;
mod cluster;
mod diameter;
mod generate;
mod info;
mod options;
mod output;
mod progress;
mod solve;
mod table;
mod verify;

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::support::error::{Error, Result};
use cluster::Cluster;

const INTERRUPTED: i32 = 130;

/// Exact distance distributions, diameters and hardest instances of puzzles
#[derive(Parser)]
#[command(
    name = "antipodes",
    version,
    max_term_width = 100,
    after_help = "\
PUZZLE is a family such as pancake:11 or lock:wheels=5 (see `antipodes list`), or a .toml or .tws file.

Examples:
  antipodes analyze                        the lock and the Magic Well
  antipodes analyze pancake:11 my.toml     any other puzzles
  antipodes verify lock -- ./my-solver     find a solver's simplest wrong case

Exit codes: 0 done, 1 a fault was found, 2 bad input, 3 not enough memory or disk, 130 interrupted."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Show no progress
    #[arg(long, short, global = true, display_order = 900)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Analyze(analyze::Analyze),
    Solve(solve::Solve),
    Verify(verify::Verify),
    Check(check::Check),
    Generate(generate::Generate),
    /// Build, check or export a distance table
    #[command(subcommand)]
    Table(table::TableCommand),
    Diameter(diameter::Diameter),
    Info(info::Info),
    /// List the built-in puzzles
    List,
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  antipodes completions bash > ~/.local/share/bash-completion/completions/antipodes"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    #[command(after_help = "Example:\n  antipodes man > ~/.local/share/man/man1/antipodes.1")]
    Man,
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        // To a judge, the usual code for bad usage would blame the contestant.
        Err(error) if error.use_stderr() && command_name().is_some_and(|name| name == "check") => {
            let _ = error.print();
            return check::JURY_ERROR.into();
        }
        Err(error) => error.exit(),
    };
    // Without a handler, an interrupt still ends the process, only less tidily.
    let _ = ctrlc::set_handler(|| {
        crate::judge::end_all_solvers();
        output::message("\ninterrupted");
        crate::support::files::abandon_and_exit(INTERRUPTED);
    });
    match run(cli) {
        Ok(code) => code.into(),
        Err(Error::Io { source, .. }) if source.kind() == io::ErrorKind::BrokenPipe => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            output::message(format_args!("error: {error}"));
            if matches!(error, Error::TooLarge(_) | Error::Io { .. }) { 3 } else { 2 }.into()
        }
    }
}

fn command_name() -> Option<std::ffi::OsString> {
    std::env::args_os().skip(1).find(|word| !word.as_encoded_bytes().starts_with(b"-"))
}

/// Returns the exit code.
fn run(Cli { command, quiet }: Cli) -> Result<u8> {
    let done = match command {
        Command::Verify(verify) => return verify.run(quiet),
        Command::Check(check) => return Ok(check.run()),
        Command::Table(table) => return table.run(quiet),
        Command::Analyze(analyze) => Cluster::around(|cluster| analyze.run(quiet, cluster)),
        Command::Solve(solve) => solve.run(quiet),
        Command::Generate(generate) => generate.run(quiet),
        Command::Diameter(diameter) => diameter.run(quiet),
        Command::Info(info) => info.run(),
        Command::List => info::list(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "antipodes", &mut script);
            output::print(String::from_utf8_lossy(&script))
        }
        Command::Man => output::stream(|out| manual(out).map_err(output::failed)),
    };
    done.map(|()| 0)
}

/// One page, with a section for each command.
fn manual(out: &mut dyn io::Write) -> io::Result<()> {
    let mut program = Cli::command().disable_help_subcommand(true);
    program.build();
    clap_mangen::Man::new(program.clone()).render(out)?;
    let nested = program
        .get_subcommands()
        .flat_map(|command| [command].into_iter().chain(command.get_subcommands()));
    for command in nested.filter(|command| !command.has_subcommands()) {
        let (page, mut text) = (clap_mangen::Man::new(command.clone()), Vec::new());
        page.render_synopsis_section(&mut text)?;
        page.render_description_section(&mut text)?;
        page.render_options_section(&mut text)?;
        let name = command.get_bin_name().unwrap_or_default().to_uppercase();
        write!(out, ".SH \"{name}\"\n{}", String::from_utf8_lossy(&text).replace(".SH ", ".SS "))?;
    }
    Ok(())
}
