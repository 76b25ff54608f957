//! Table files. `docs/formats.md` describes them.

mod header;
mod open;
mod pages;
mod save;
mod saved;

pub use open::TableFile;
