//! Archives: cfnptr packs, AGS libraries, and packs of ours.

use super::{Class, Output};
use crate::{Catalog, Source};

/// Becomes a pack of its own.
pub static ARCHIVE: Class = Class {
    name: "archive",
    extensions: &["pack", "ags", "vox"],
    has_signature: |head| [&b"PACK\x02"[..], b"CLIB\x1A", b"DCPK"].iter().any(|start| head.starts_with(start)),
    output: Output::Extension("pack"),
    marker: "Pack",
    parts,
    ..Class::BASE
};

/// A split AGS library goes on in `NAME.001` and so forth.
fn parts(catalog: &Catalog, source: &Source) -> Vec<Source> {
    let part = |number| catalog.find_beside(source.name(), &format!("{}.{number:03}", source.stem()));
    (1..=u8::MAX).map_while(part).collect()
}
