//! The built-in families. Each makes a [`Declaration`], just as a definition file does.

mod arguments;
mod hanoi;
mod lights_out;
mod lock;
mod rings;
mod sequences;
mod sliding;
mod twisty;
mod well;

use arguments::Arguments;

use crate::definition::Declaration;
use crate::support::phrases::unknown;

/// A puzzle, or what is wrong with its arguments.
type Built = Result<Declaration, String>;

pub(crate) struct Family {
    /// How to ask for it, with every option. Its name is what comes before the colon.
    pub(crate) example: &'static str,
    pub(crate) about: &'static str,
    build: fn(&mut Arguments) -> Built,
}

impl Family {
    const fn new(
        example: &'static str,
        about: &'static str,
        build: fn(&mut Arguments) -> Built,
    ) -> Self {
        Self { example, about, build }
    }

    fn name(&self) -> &'static str {
        self.example.split(':').next().unwrap_or_default()
    }
}

pub(crate) fn families() -> impl Iterator<Item = &'static Family> {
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
pub(crate) fn build(spec: &str) -> Built {
    let spec: String = spec.to_lowercase().split_whitespace().collect();
    let (name, rest) = spec.split_once([':', ',']).unwrap_or((&spec, ""));
    let family = families().find(|family| family.name() == name).ok_or_else(|| {
        format!(
            "{}\n`antipodes list` shows the families; a file's name must end in .toml or .tws",
            unknown("puzzle", name, families().map(Family::name))
        )
    })?;
    let built = Arguments::parse(rest).and_then(|mut arguments| {
        let declaration = (family.build)(&mut arguments)?;
        arguments.finish().map(|()| declaration)
    });
    let declaration =
        built.map_err(|cause| format!("{spec}: {cause} (for example: {})", family.example))?;
    Ok(Declaration { name: spec, ..declaration })
}
