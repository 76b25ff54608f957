//! Making sure that the processes of a cluster have made the same plan.

use xxhash_rust::xxh3::xxh3_64;

use crate::graph::{Graph, Identity};
use crate::index::{INDEX_VERSION, Layout};
use crate::search::{Context, Method};
use crate::support::error::{Error, Result};

/// Fails if the processes have different plans. All processes must call this together.
pub(super) fn check_agreement(
    graph: &dyn Graph,
    method: Method,
    layout: Option<&Layout>,
    context: &Context,
) -> Result<()> {
    if context.processes().count() == 1 {
        return Ok(());
    }
    let identity = match graph.identity(None) {
        Identity::Fingerprint(fingerprint) => fingerprint,
        Identity::Packing(text) => graph.title() + &text,
    };
    let aspects = [
        ("version of antipodes", format!("{} {INDEX_VERSION}", env!("CARGO_PKG_VERSION"))),
        ("puzzle", identity),
        ("engine", method.to_string()),
        ("memory limit", format!("{:?}", layout.map(Layout::encoding))),
        ("engine", format!("{layout:?}")),
        ("maximum distance", format!("{:?}", context.options.max_distance)),
        ("use of a work folder", context.work_dir().is_some().to_string()),
    ];
    for (aspect, text) in aspects {
        let hashes = context.processes().gather(xxh3_64(text.as_bytes()));
        if let Some(other) = hashes.iter().position(|&hash| hash != hashes[0]) {
            return Err(Error::Input(format!(
                "processes 0 and {other} differ in their {aspect}: all must run the same command \
                 on the same files"
            )));
        }
    }
    Ok(())
}
