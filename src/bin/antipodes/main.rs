//! The `antipodes` program: a file for each command, which parses, calls the library and prints.

mod advice;
mod analyze;
mod apply;
mod check;
mod choices;
mod cluster;
mod diameter;
mod generate;
mod graph;
mod info;
mod launcher;
mod manual;
mod memory_guard;
mod options;
mod output;
mod protocol;
mod solve;
mod stopping;
mod table;
mod validate;
mod verify;

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use advice::Advisor;
use antipodes::{Error, ErrorKind, Result};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use cluster::Cluster;
use protocol::Ruling;

const FAULT_FOUND: u8 = 1;
const BAD_INPUT: u8 = 2;
const NO_ROOM: u8 = 3;
const INCOMPLETE: u8 = 4;
const INTERRUPTED: u8 = 130;

/// Exact distance distributions, diameters and hardest instances of puzzles
#[derive(Parser)]
#[command(
    name = "antipodes",
    version,
    max_term_width = 100,
    after_help = "\
PUZZLE is a family such as pancake:11 or lock:wheels=5 (see `antipodes list`), or a .toml, \
.tws, .def, .ksolve, .json, .gap, .psvn, .xsb, .sok or .txt file.

Examples:
  antipodes analyze                        the lock and the Magic Well
  antipodes analyze pancake:11 my.toml     any other puzzles
  antipodes analyze pancake:4..11          a family, compared in one table
  antipodes verify lock -- ./my-solver     find a solver's simplest wrong case

Exit codes: 0 done, 1 a fault was found, 2 bad input, 3 not enough memory or disk, \
4 the solver was not tested as asked, 130 interrupted."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Show no progress, and do not say where the files went
    #[arg(long, short, global = true, display_order = 900)]
    quiet: bool,
    /// Under mpirun or srun, run a separate job in each process
    #[arg(long, global = true, display_order = 901)]
    alone: bool,
}

#[derive(Subcommand)]
enum Command {
    Analyze(analyze::Analyze),
    Solve(solve::Solve),
    Apply(apply::Apply),
    Verify(verify::Verify),
    Check(check::Check),
    Generate(generate::Generate),
    Validate(validate::Validate),
    /// Build, check or export a distance table
    #[command(subcommand)]
    Table(table::TableCommand),
    Diameter(diameter::Diameter),
    Graph(graph::Graph),
    Info(info::Info),
    /// List the built-in puzzles
    List,
    /// Print a shell's completion script
    #[command(after_help = "Example:
  antipodes completions bash > ~/.local/share/bash-completion/completions/antipodes")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    #[command(after_help = "Example:\n  antipodes man > ~/.local/share/man/man1/antipodes.1")]
    Man,
}

/// Runs the program with the process's arguments.
fn main() -> ExitCode {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    let name = arguments.iter().skip(1).position(|word| !word.as_encoded_bytes().starts_with(b"-"));
    let after_check = name.filter(|&place| arguments[place + 1] == "check").map(|place| place + 2);
    if let Some(first) = after_check {
        let own = arguments.split_off(first);
        let command = Cli::command();
        arguments.extend(protocol::usual_arguments(
            &own,
            command.find_subcommand("check").expect("it is one"),
        ));
    }
    let matches = match Cli::command().try_get_matches_from(&arguments) {
        Ok(matches) => matches,
        // A judge would read clap's exit code, 2, as the contestant's presentation error.
        Err(error) if error.use_stderr() && after_check.is_some() => {
            let _ = error.print();
            let mut command = Cli::command();
            command.build();
            let check = command.find_subcommand("check").expect("`check` is a command");
            let own = &arguments[after_check.unwrap_or_default()..];
            let positional = protocol::positional_arguments(own, check);
            protocol::withdraw_verdicts(positional.get(1..).unwrap_or_default());
            return (Ruling::JuryError as u8).into();
        }
        Err(error) => error.exit(),
    };
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let advisor = Advisor::new(Cli::command(), &matches);
    stopping::handle_signals();
    match run(cli, &advisor) {
        Ok(code) => code.into(),
        Err(Error::Io { source, .. }) if source.kind() == io::ErrorKind::BrokenPipe => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            output::message(format_args!("error: {}", advisor.explain(&error)));
            exit_code(&error).into()
        }
    }
}

fn exit_code(error: &Error) -> u8 {
    match error.kind() {
        ErrorKind::TooLarge | ErrorKind::Io => NO_ROOM,
        _ => BAD_INPUT,
    }
}

/// Returns the exit code.
fn run(Cli { command, quiet, alone }: Cli, advisor: &Advisor) -> Result<u8> {
    if let Command::Verify(_)
    | Command::Generate(_)
    | Command::Diameter(_)
    | Command::Graph(_)
    | Command::Table(table::TableCommand::Build { .. }) = command
    {
        launcher::check_is_alone(alone)?;
    }
    match command {
        Command::Verify(verify) => return verify.run(quiet),
        Command::Check(check) => return Ok(check.run(advisor)),
        Command::Validate(validate) => return validate.run(),
        Command::Table(table) => return table.run(quiet),
        Command::Analyze(analyze) => {
            Cluster::around(alone, |cluster| analyze.run(quiet, cluster, advisor))?
        }
        Command::Solve(solve) => solve.run(quiet)?,
        Command::Apply(apply) => apply.run()?,
        Command::Generate(generate) => generate.run(quiet)?,
        Command::Diameter(diameter) => diameter.run(quiet)?,
        Command::Graph(graph) => graph.run(quiet)?,
        Command::Info(info) => info.run(advisor)?,
        Command::List => info::list()?,
        Command::Completions { shell } => manual::completions(Cli::command(), shell)?,
        Command::Man => manual::page(Cli::command())?,
    }
    Ok(0)
}

#[test]
fn no_command_has_two_arguments_of_one_name() {
    Cli::command().debug_assert();
}
