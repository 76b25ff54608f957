//! The built-in families. Each makes a [`Declaration`], just as a definition file does.

mod arguments;
mod boards;
mod family;
mod hanoi;
mod lights_out;
mod lock;
mod magic_squares;
mod rings;
mod sequences;
mod sliding;
mod twisty;
mod well;

use arguments::Arguments;
use family::Built;
pub use family::Family;

use super::declaration::Declaration;
use super::parameters::Parameters;
use super::readers::naming_rule;
use super::source::Overrides;
use crate::support::error::{Error, Result};
use crate::support::phrases::{excerpt, hint};

/// The built-in families. [`Definition::open`](crate::Definition::open) opens their members.
pub fn families() -> impl Iterator<Item = &'static Family> {
    let files = [
        lock::FAMILIES,
        well::FAMILIES,
        sliding::FAMILIES,
        magic_squares::FAMILIES,
        boards::FAMILIES,
        hanoi::FAMILIES,
        lights_out::FAMILIES,
        twisty::FAMILIES,
        sequences::FAMILIES,
        rings::FAMILIES,
    ];
    files.into_iter().flatten()
}

/// The family that `family[:size][,option=value]...` names, and the text of its arguments.
pub(super) fn family_of(spec: &str) -> Result<(&'static Family, String)> {
    let typed: String = spec.split_whitespace().collect();
    let (name, arguments) = typed.split_once([':', ',']).unwrap_or((&typed, ""));
    let name = name.to_lowercase();
    let Some(family) = families().find(|family| family.name() == name) else {
        let hint = if name.contains(['.', '/', '\\']) {
            format!("; {}", naming_rule())
        } else if name.starts_with(|c: char| c.is_ascii_digit()) {
            "; write a family and then its size, as in pancake:5 or sliding:4x4".to_owned()
        } else {
            hint(&name, families().map(Family::name))
        };
        return Err(Error::UnknownPuzzle { name, hint });
    };
    Ok((family, arguments.to_owned()))
}

impl Parameters {
    /// Takes apart a name of the catalog, such as `topspin:9,k=4`, or that of a level in a file, such
    /// as `microban, level 3 of 155`. Any other name has no family.
    pub(crate) fn of(name: &str) -> Self {
        if let Some((file, rest)) = name.rsplit_once(", level ")
            && let Some((level, _)) = rest.split_once(" of ")
        {
            return Self::new(file, [("level", level)]);
        }
        let Ok((family, arguments)) = family_of(name) else { return Self::default() };
        let is_number = |text: &str| text.parse::<u32>().is_ok();
        let mut values = Vec::new();
        for part in arguments.split(',').filter(|part| !part.is_empty()) {
            match (part.split_once('='), part.split_once(['x', '×', '*'])) {
                (Some(option), _) => values.push(option),
                (_, Some((first, second))) if is_number(first) && is_number(second) => {
                    values.extend(family.dimensions.into_iter().zip([first, second]));
                }
                _ if is_number(part) => values.push(("n", part)),
                _ => values.push(("variant", part)),
            }
        }
        Self::new(family.name(), values)
    }
}

/// Builds the puzzle that `family[:size][,option=value]...` names.
pub(super) fn build(spec: &str, overrides: &Overrides) -> Result<Declaration> {
    let typed: String = spec.split_whitespace().collect();
    let (family, arguments) = family_of(spec)?;
    match build_member(family, &arguments, overrides) {
        Ok(mut declaration) => {
            if declaration.name.is_empty() {
                declaration.name = typed.to_lowercase();
            }
            if declaration.about.is_empty() {
                family.rules.clone_into(&mut declaration.about);
            }
            Ok(declaration)
        }
        Err(cause) => {
            // The family's example helps only if the mistake is not in a named option.
            let example = format!(" (for example: {})", family.example());
            let example = if arguments.contains('=') { "" } else { &example };
            Err(Error::Input(format!("{}: {cause}{example}", excerpt(&typed, 300))))
        }
    }
}

fn build_member(family: &Family, arguments: &str, overrides: &Overrides) -> Built {
    let mut arguments = Arguments::parse(arguments, overrides)?;
    let declaration = (family.build)(&mut arguments)?;
    arguments.finish()?;
    Ok(declaration)
}
