//! Files that are not converted.

use super::{Class, Output};

/// Goes onto the disc as it is.
pub static COPY: Class = Class { name: "copy", ..Class::BASE };

/// Stays off the disc: material libraries, which go into models, and painting programs' own files.
pub static SKIP: Class = Class {
    name: "skip",
    extensions: &["mtl", "xcf", "psd", "kra", "aseprite"],
    output: Output::Nothing,
    ..Class::BASE
};
