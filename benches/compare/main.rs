//! Speed and memory, each as a ratio to a peer or a baseline that is measured in the same run.
//!
//! `cargo bench` runs every group, and `cargo bench -- engines verify` only those;
//! `cargo bench -- peers lrx11.tws` runs one file. Set `TWSEARCH` to the path of twsearch for the
//! comparisons with it, and `ANTIPODES_RELEASE` to an earlier build of antipodes for the group
//! `release`. Results are Markdown tables.

mod bandwidth;
mod baselines;
mod bits;
mod far;
mod games;
mod large;
mod measure;
mod peers;
mod psvn;
mod questions;
mod release;
mod scale;
mod sparse;

const GROUPS: [(&str, fn()); 16] = [
    ("release", release::compare),
    ("peers", peers::twsearch),
    ("psvn", psvn::compare),
    ("lock", baselines::lock),
    ("engines", baselines::engines),
    ("sparse", sparse::compare),
    ("questions", questions::compare),
    ("far", far::compare),
    ("games", games::compare),
    ("bandwidth", bandwidth::compare),
    ("verify", baselines::verify),
    ("diameter", baselines::diameter),
    ("scale", scale::tenfold),
    ("bits", bits::compare),
    ("large", large::disk),
    ("mpi", large::mpi),
];

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if arguments.first().is_some_and(|first| first == sparse::CHILD) {
        return sparse::child(&arguments[1..]);
    }
    // `cargo test --benches` runs this too, in a build that is not worth timing.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return;
    }
    let wanted: Vec<&String> = arguments
        .iter()
        .filter(|argument| !argument.starts_with('-') && !argument.ends_with(".tws"))
        .collect();
    if let Some(unknown) = wanted.iter().find(|name| GROUPS.iter().all(|group| group.0 != **name)) {
        eprintln!("no group {unknown}; the groups are {}", GROUPS.map(|group| group.0).join(" "));
        std::process::exit(2);
    }
    for (name, run) in GROUPS
        .iter()
        .filter(|group| wanted.is_empty() || wanted.iter().any(|name| *name == group.0))
    {
        println!("\n## {name}\n");
        run();
    }
}
