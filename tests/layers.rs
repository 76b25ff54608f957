//! The two rules of `docs/architecture.md` on imports.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// The folders of `src/`, in the order in which `lib.rs` declares them.
fn layers() -> Vec<&'static str> {
    let declared =
        include_str!("../src/lib.rs").lines().filter_map(|line| line.strip_prefix("mod "));
    declared.map(|name| name.trim_end_matches(';')).filter(|&name| name != "testing").collect()
}

/// The code of each file in a folder and below, without comments and tests.
fn sources(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut found = BTreeMap::new();
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        if path.is_dir() {
            found.extend(sources(&path));
        } else if name.ends_with(".rs") && !name.ends_with("tests.rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|line| !["#[test]", "mod tests {"].contains(line));
            let code: Vec<&str> =
                lines.filter(|line| !line.trim_start().starts_with("//")).collect();
            found.insert(path, code.join("\n"));
        }
    }
    found
}

/// The names in each path that starts with `prefix`. `a::{b, c}` is the paths `a::b` and `a::c`.
fn paths<'a>(code: &'a str, prefix: &'a str) -> impl Iterator<Item = Vec<&'a str>> {
    code.split(prefix).skip(1).flat_map(|rest| {
        let end = rest.find(|c: char| !c.is_alphanumeric() && c != '_' && c != ':').unwrap();
        let (stem, after) = rest.split_at(end);
        let listed = after.strip_prefix('{').map_or("", |list| list.split('}').next().unwrap());
        let names = listed.split(',').map(str::trim);
        names
            .map(move |name| {
                stem.split("::").chain([name]).filter(|name| !name.is_empty()).collect::<Vec<_>>()
            })
            .filter(|path| !path.is_empty())
    })
}

fn source_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

#[test]
fn a_folder_imports_only_from_those_above_it() {
    let layers = layers();
    assert!(layers.len() > 10);
    for (depth, layer) in layers.iter().enumerate() {
        for (file, code) in sources(&source_folder().join(layer)) {
            for path in paths(&code, "crate::") {
                assert!(layers[..=depth].contains(&path[0]), "{} uses {path:?}", file.display());
            }
        }
    }
}

/// The file that a path leads to from a folder, unless it stops at a folder's `mod.rs`.
fn file_at(folder: &Path, path: &[&str]) -> Option<PathBuf> {
    let mut files = (1..=path.len()).map(|length| folder.join(path[..length].join("/") + ".rs"));
    files.find(|file| file.is_file())
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut imports: BTreeMap<PathBuf, BTreeSet<PathBuf>> = BTreeMap::new();
    for (file, code) in sources(&source_folder()) {
        let folder = file.ancestors().nth(if file.ends_with("mod.rs") { 2 } else { 1 }).unwrap();
        let mut used: BTreeSet<PathBuf> =
            paths(&code, "super::").filter_map(|path| file_at(folder, &path)).collect();
        used.extend(paths(&code, "crate::").filter_map(|path| file_at(&source_folder(), &path)));
        imports.insert(file, used);
    }
    assert!(imports.values().map(BTreeSet::len).sum::<usize>() > 300);
    // Take away files that import nothing that is left. What remains is in a circle, or uses one.
    while let Some(free) =
        imports.keys().find(|file| imports[*file].iter().all(|used| !imports.contains_key(used)))
    {
        imports.remove(&free.clone());
    }
    assert!(imports.is_empty(), "{:#?}", imports.keys());
}
