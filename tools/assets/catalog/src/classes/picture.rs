//! Pictures.

use super::{Class, Output};

/// Becomes a texture.
pub static TEXTURE: Class = Class {
    name: "texture",
    extensions: &["png", "jpg", "jpeg", "dctex"],
    has_signature: |head| matches!(head, [0x89, b'P', b'N', b'G', ..] | [0xFF, 0xD8, 0xFF, ..]),
    output: Output::Extension("dctex"),
    marker: "Texture",
    ..Class::BASE
};
