//! The `antipodes` program.

fn main() -> std::process::ExitCode {
    antipodes::cli::main()
}
