//! The built-in families. Each makes a [`Declaration`], just as a definition file does.

mod arguments;
mod family;
mod hanoi;
mod lights_out;
mod lock;
mod rings;
mod sequences;
mod sliding;
mod twisty;
mod well;

use arguments::Arguments;
use family::Built;
pub use family::Family;

use super::declaration::Declaration;
use super::readers::naming_rule;
use crate::support::error::{Error, Result};
use crate::support::phrases::hint;

/// The built-in families, each of which [`Definition::open`](crate::Definition::open) takes.
pub fn families() -> impl Iterator<Item = &'static Family> {
    let files = [
        lock::FAMILIES,
        well::FAMILIES,
        sliding::FAMILIES,
        hanoi::FAMILIES,
        lights_out::FAMILIES,
        twisty::FAMILIES,
        sequences::FAMILIES,
        rings::FAMILIES,
    ];
    files.into_iter().flatten()
}

/// Builds `family[:size][,option=value]...`.
pub(super) fn build(spec: &str) -> Result<Declaration> {
    let spec: String = spec.to_lowercase().split_whitespace().collect();
    let (name, arguments) = spec.split_once([':', ',']).unwrap_or((&spec, ""));
    let Some(family) = families().find(|family| family.name() == name) else {
        let hint = format!("{}\n{}", hint(name, families().map(Family::name)), naming_rule());
        return Err(Error::UnknownPuzzle { name: name.to_owned(), hint });
    };
    match build_member(family, arguments) {
        Ok(declaration) => Ok(Declaration { name: spec, ..declaration }),
        Err(cause) => {
            Err(Error::Input(format!("{spec}: {cause} (for example: {})", family.example())))
        }
    }
}

fn build_member(family: &Family, arguments: &str) -> Built {
    let mut arguments = Arguments::parse(arguments)?;
    let declaration = (family.build)(&mut arguments)?;
    arguments.finish()?;
    Ok(declaration)
}
