//! Models.

use super::{Class, Output, plain};
use crate::{Catalog, Source, text};

/// Becomes a model.
pub static MODEL: Class = Class {
    name: "model",
    extensions: &["obj", "gltf", "glb", "dae", "stl", "3ds", "fbx", "blend", "dcmesh"],
    output: Output::Extension("dcmesh"),
    marker: "Model",
    parts: gltf_buffers,
    ..Class::BASE
};

/// Becomes a model in the form that Dreamcrawler reads.
pub static MESH: Class = Class {
    name: "mesh",
    extensions: &["mesh"],
    output: Output::Extension("mesh"),
    marker: "Mesh",
    parts: gltf_buffers,
    ..Class::BASE
};

/// The files that a glTF names and that are not assets themselves.
fn gltf_buffers(catalog: &Catalog, source: &Source) -> Vec<Source> {
    if source.extension() != "gltf" {
        return Vec::new();
    }
    let json = text::decode(&source.read().unwrap_or_default());
    let uris = json.split("\"uri\"").skip(1).filter_map(|rest| rest.split('"').nth(1));
    let found =
        uris.filter(|uri| !uri.starts_with("data:")).filter_map(|uri| catalog.find(source.name(), &unescape(uri)));
    found.filter(|file| *file.class() == plain::COPY).collect()
}

/// Undoes those of JSON's escapes that a path can have.
fn unescape(text: &str) -> String {
    let (mut units, mut characters) = (Vec::new(), text.chars());
    while let Some(first) = characters.next() {
        match if first == '\\' { characters.next().unwrap_or(first) } else { first } {
            'u' if first == '\\' => {
                units.extend(u16::from_str_radix(&String::from_iter(characters.by_ref().take(4)), 16))
            }
            plain => units.extend_from_slice(plain.encode_utf16(&mut [0; 2])),
        }
    }
    String::from_utf16_lossy(&units)
}
