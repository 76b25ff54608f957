//! The `man` and `completions` commands.

use std::io::{self, Write};

use antipodes::Result;
use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use super::output::{failed, print, stream};

pub(super) fn completions(mut program: Command, shell: Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program, "antipodes", &mut script);
    print(String::from_utf8_lossy(&script))
}

/// Prints the manual as one page, with a section for each command.
pub(super) fn page(program: Command) -> Result<()> {
    let mut program = program.disable_help_subcommand(true);
    program.build();
    stream(|out| {
        Man::new(program.clone()).render(out).map_err(failed)?;
        write_sections(&program, out).map_err(failed)
    })
}

fn write_sections(parent: &Command, out: &mut dyn Write) -> io::Result<()> {
    for command in parent.get_subcommands() {
        if command.has_subcommands() {
            write_sections(command, out)?;
            continue;
        }
        let page = Man::new(command.clone());
        let mut text = Vec::new();
        page.render_synopsis_section(&mut text)?;
        page.render_description_section(&mut text)?;
        page.render_options_section(&mut text)?;
        let name = command.get_bin_name().unwrap_or_default().to_uppercase();
        write!(out, ".SH \"{name}\"\n{}", String::from_utf8_lossy(&text).replace(".SH ", ".SS "))?;
    }
    Ok(())
}
