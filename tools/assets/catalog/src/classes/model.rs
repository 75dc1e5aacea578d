//! Models.

use super::{Class, Output};

/// Becomes a mesh.
pub static MODEL: Class = Class {
    name: "model",
    extensions: &["obj", "dcmesh"],
    output: Output::Extension("dcmesh"),
    marker: "Model",
    ..Class::BASE
};
