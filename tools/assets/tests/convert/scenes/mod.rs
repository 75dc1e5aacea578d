//! Scenes, prefabs, environments and projects.

mod corpus;
mod editor;
mod manual;
mod mistakes;
mod properties;

use dc_formats::scene::{Entity, Scene};

use crate::{Project, TRIANGLE, white_png};

const EDITOR: &str = include_str!("editor.chscene");
const BEEP: &[u8] =
    b"RIFF\x28\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0data\x04\0\0\0\x01\x02\x03\x04";

/// What an entity's one component of a sort holds.
macro_rules! component {
    ($entity:expr, $sort:ident) => {{
        let mut found = $entity.components.iter().filter_map(|component| match component {
            dc_formats::scene::Component::$sort(held) => Some(held),
            _ => None,
        });
        let only = found.next().expect(stringify!($sort));
        assert!(found.next().is_none());
        only
    }};
}
use component;

/// One of the manual's examples, by how it starts.
fn example(start: &str) -> &'static str {
    let pages = [
        include_str!("../../../../../docs/assets/scenes.md"),
        include_str!("../../../../../docs/assets/scene-components.md"),
    ];
    let mut blocks = pages.into_iter().flat_map(|page| page.split("```")).filter_map(|text| text.strip_prefix("yaml"));
    blocks.find(|block| block.trim_start().starts_with(start)).unwrap().trim_start()
}

/// The manual's examples and the fixtures, with all that they name.
fn game() -> Project {
    let project = Project::new();
    project.put("models/hero.obj", TRIANGLE).put("stone.png", white_png()).put("sfx/pas léger.wav", BEEP);
    project.put("cellar.chscene", example("Scene: Cellar")).put("menu.chscene", example("Scene: Menu"));
    project.put("prefabs/turret.chprefab", example("Prefab:")).put("game.chproject", example("Project:"));
    project.put("dusk.chenv", include_str!("dusk.chenv"));
    project
}

fn entities(file: &[u8]) -> Vec<Entity<'_>> {
    Scene::parse(file).unwrap().entities.iter().collect()
}

/// The warnings of a build, without the folder that it ran in.
fn warnings(project: &Project) -> Vec<String> {
    let folder = project.asset("").display().to_string();
    project.convert().unwrap().warnings.iter().map(|warning| warning.replace(&folder, "")).collect()
}
