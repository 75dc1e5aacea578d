//! Pictures.

use super::{Class, Output};

/// Becomes a texture.
pub static TEXTURE: Class = Class {
    name: "texture",
    extensions: &["png", "jpg", "jpeg", "bmp", "tif", "tiff", "tga", "pcx", "pvr", "dctex"],
    has_signature: |head| {
        let signatures: [&[u8]; 8] =
            [b"\x89PNG", b"\xFF\xD8\xFF", b"II*\0", b"MM\0*", b"II+\0", b"MM\0+", b"GBIX", b"PVRT"];
        signatures.iter().any(|signature| head.starts_with(signature))
            || matches!(head, [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..])
    },
    output: Output::Extension("dctex"),
    marker: "Texture",
    parts: |catalog, source| match &*source.extension() {
        "pvr" => catalog.find_beside(source.name(), &format!("{}.pvp", source.stem())).into_iter().collect(),
        _ => Vec::new(),
    },
    ..Class::BASE
};

/// Becomes a picture in the form that Dreamcrawler reads.
pub static RAW: Class =
    Class { name: "raw", extensions: &["raw"], output: Output::Extension("raw"), marker: "Raw", ..Class::BASE };
