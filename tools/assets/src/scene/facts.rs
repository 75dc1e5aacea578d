//! What `inspect` says of a source, and of its result.

use std::collections::BTreeMap;

use dc_formats::scene::{Environment, Project, Scene};
use serde_json::{Map, Value, json};

use super::yaml::{Body, Node};
use crate::Facts;

pub type Describe = fn(Facts, &[u8]) -> Result<Facts, dc_formats::Error>;

pub const SCENE: Describe = |facts, file| {
    let scene = Scene::parse(file)?;
    Ok(facts
        .with("name", scene.name)
        .with("entities", scene.entities.len())
        .with("assets", Vec::from_iter(scene.assets)))
};

pub const ENVIRONMENT: Describe = |facts, file| {
    let environment = Environment::parse(file)?;
    Ok(facts.with("ambient", environment.ambient).with("sky", environment.sky).with("fog", environment.fog.is_some()))
};

pub const PROJECT: Describe = |facts, file| {
    let project = Project::parse(file)?;
    let facts = facts.with("name", project.name).with("start_scene", project.start_scene.unwrap_or_default());
    Ok(facts.with("gravity", project.gravity).with("fixed_timestep", project.fixed_timestep))
};

/// Adds what only a source can tell, spelled as it is there.
pub fn of_source(mut facts: Facts, document: Node) -> Facts {
    if let Some(Body::List(entities)) = document.get("Entities").map(|node| node.body) {
        let mut counts = BTreeMap::<&str, usize>::new();
        for component in entities.iter().flat_map(Node::entries).filter(|entry| !entry.is("Entity")) {
            *counts.entry(component.key).or_default() += 1;
        }
        let counts = counts.into_iter().map(|(key, count)| (super::yaml::brief(key), Value::from(count)));
        facts = facts.with("components", Map::from_iter(counts));
    }
    if let Some(environment) = document.get("Environment") {
        facts = facts.with("sections", Vec::from_iter(environment.entries().iter().map(|entry| entry.key)));
    }
    if let Some(project) = document.get("Project") {
        facts =
            facts.with("start_scene", json!(project.get("StartScene").and_then(|node| node.scalar()).unwrap_or("")));
    }
    facts
}
