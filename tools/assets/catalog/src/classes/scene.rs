//! Scenes, and the files that go with them.

use super::{Class, Output};

/// A level or a menu.
pub static SCENE: Class = Class {
    name: "scene",
    extensions: &["chscene", "dcscene"],
    output: Output::Extension("dcscene"),
    marker: "Scene",
    ..Class::BASE
};

/// Entities to put in scenes.
pub static PREFAB: Class = Class {
    name: "prefab",
    extensions: &["chprefab", "dcprefab"],
    output: Output::Extension("dcprefab"),
    marker: "Prefab",
    ..Class::BASE
};

/// Light, sky and fog.
pub static ENVIRONMENT: Class = Class {
    name: "environment",
    extensions: &["chenv", "dcenv"],
    output: Output::Extension("dcenv"),
    marker: "Environment",
    ..Class::BASE
};

/// What holds for a whole game.
pub static PROJECT: Class = Class {
    name: "project",
    extensions: &["chproject", "dcproject"],
    output: Output::Extension("dcproject"),
    marker: "Project",
    ..Class::BASE
};
