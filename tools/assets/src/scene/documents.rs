//! The top level of each sort of file.

use dc_formats::scene::{Background, Canvas, ColliderStyle, DebugSettings, DebugView, Project, Scene, SceneKind};

use super::cast::Roster;
use super::entity;
use super::environment::Layers;
use super::fields::{Choices, Fields};
use super::import::{Import, Wanted};
use super::values::UnitColor;
use super::yaml::Node;
use crate::Result;

#[derive(Clone, Copy)]
enum Backdrop {
    Color,
    Texture,
    Sky,
}

const KINDS: &Choices<SceneKind> = &[(0, "world", SceneKind::World), (1, "ui", SceneKind::Ui)];
const BACKDROPS: &Choices<Backdrop> =
    &[(0, "color", Backdrop::Color), (1, "texture", Backdrop::Texture), (2, "sky", Backdrop::Sky)];
const SCALE_MODES: &Choices<bool> = &[(0, "constant", false), (1, "scaled", true)];
const VIEWS: &Choices<DebugView> = &[
    (0, "full", DebugView::Full),
    (1, "normals", DebugView::Normals),
    (2, "lighting", DebugView::Lighting),
    (3, "albedo", DebugView::Albedo),
];
const COLLIDER_STYLES: &Choices<ColliderStyle> =
    &[(0, "wire", ColliderStyle::Wire), (1, "solid", ColliderStyle::Solid), (2, "both", ColliderStyle::Both)];

/// A scene's top level, whether its keys stand beside `Scene` or below it.
pub fn unnest<'a>(import: &Import<'a>, document: Node<'a>) -> Node<'a> {
    let Some(nested) = document.get("Scene").filter(|node| !node.entries().is_empty()) else { return document };
    let beside = document.entries().iter().filter(|entry| !entry.is("Scene"));
    document.with(import.map(&Vec::from_iter(beside.chain(nested.entries()).copied())))
}

pub fn scene<'a>(import: &'a Import<'a>, document: Node<'a>) -> Result<Vec<u8>> {
    if document.get("Scene").or(document.get("Entities")).is_none() {
        return Err(import.error(document, "this is no scene, or it is cut short: it has no `Scene` or `Entities`"));
    }
    let (mut scene, mut layers) = (Scene::default(), Layers::default());
    let entities = Fields::read(import, unnest(import, document), |fields| {
        fields.set("Scene|Name", &mut scene.name)?;
        fields.choice("SceneType", &mut scene.kind, KINDS)?;
        fields.section("Background", |fields| background(fields, &mut scene.background))?;
        fields.section("Canvas", |fields| canvas(fields, &mut scene.canvas))?;
        fields.section("DebugSettings", |fields| debug(fields, &mut scene.debug))?;
        fields.section("Grid", |fields| grid(fields, &mut scene.debug))?;
        if let Some(node) = fields.take("EnvironmentPath")
            && let Some(source) = import.find(node, Wanted::ENVIRONMENT)?
        {
            layers.add_file(import, import.open(&source)?)?;
        }
        layers.add(fields)?;
        // A place for anchors.
        fields.ignore("Templates");
        Ok(fields.take("Entities").unwrap_or_default())
    })?;
    scene.environment = layers.finish(import)?;
    scene.entities = entity::read_all(import, Roster { entities, is_prefab: false, root: None })?;
    scene.assets = import.assets();
    Ok(scene.to_bytes())
}

fn background<'a>(fields: &mut Fields<'a>, background: &mut Background<'a>) -> Result<()> {
    let texture = fields.take("TexturePath").filter(|node| !node.is_blank());
    let mut mode = if texture.is_some() { Backdrop::Texture } else { Backdrop::Color };
    fields.choice("Mode", &mut mode, BACKDROPS)?;
    let color = Background::Color(fields.get("Color")?.unwrap_or([0, 0, 0, 255]));
    *background = match (mode, texture) {
        (Backdrop::Sky, _) => Background::Sky,
        (Backdrop::Texture, Some(node)) => {
            fields.import.link(node, Wanted::TEXTURE)?.map_or(color, Background::Texture)
        }
        _ => color,
    };
    Ok(())
}

fn canvas(fields: &mut Fields, canvas: &mut Canvas) -> Result<()> {
    fields.set("ReferenceResolution", &mut canvas.reference_resolution)?;
    let is_a_screen = canvas.reference_resolution.iter().all(|&side| side >= 1.0);
    fields.require(is_a_screen, "`ReferenceResolution` must be 1 or more each way")?;
    fields.choice("ScaleMode", &mut canvas.is_scaled, SCALE_MODES)?;
    fields.within("MatchWidthOrHeight", &mut canvas.match_height, 0.0..=1.0)
}

fn debug(fields: &mut Fields, debug: &mut DebugSettings) -> Result<()> {
    fields.choice("DiagnosticMode", &mut debug.view, VIEWS)?;
    fields.set("DrawColliders", &mut debug.colliders)?;
    fields.choice("CollisionWireframeMode", &mut debug.collider_style, COLLIDER_STYLES)?;
    fields.set("DrawHierarchy", &mut debug.hierarchy)?;
    fields.set("DrawGrid", &mut debug.grid)?;
    fields.set("DrawSelection", &mut debug.selection)?;
    fields.set("DrawLights", &mut debug.lights)?;
    fields.drop("DrawCollisionModelBox");
    fields.set("DrawSpawnZones", &mut debug.spawn_zones)
}

fn grid(fields: &mut Fields, debug: &mut DebugSettings) -> Result<()> {
    fields.positive("Spacing", &mut debug.grid_spacing)?;
    fields.positive("SecondarySpacing", &mut debug.grid_major_spacing)?;
    debug.grid_color = fields.get::<UnitColor>("Color")?.map_or(debug.grid_color, |color| color.0);
    fields.drop("FadeStart|FadeEnd");
    fields.positive("PlaneSize", &mut debug.grid_size)
}

pub fn prefab<'a>(import: &'a Import<'a>, document: Node<'a>) -> Result<Vec<u8>> {
    let (mut prefab, (roster, name)) = (Scene::default(), Roster::of_prefab(import, document)?);
    (prefab.name, prefab.kind) = (name, SceneKind::Prefab);
    prefab.entities = entity::read_all(import, roster)?;
    prefab.assets = import.assets();
    Ok(prefab.to_bytes())
}

pub fn environment<'a>(import: &'a Import<'a>, document: Node<'a>) -> Result<Vec<u8>> {
    let mut layers = Layers::default();
    layers.add_file(import, document)?;
    Ok(layers.finish(import)?.to_bytes())
}

pub fn project<'a>(import: &'a Import<'a>, document: Node<'a>) -> Result<Vec<u8>> {
    if document.get("Project").is_none_or(|node| node.is_blank()) {
        return Err(import.error(document, "this is no project, or it is cut short: it has no `Project`"));
    }
    let mut project = Project::default();
    Fields::read(import, document, |fields| fields.section("Project", |fields| project_keys(fields, &mut project)))?;
    Ok(project.to_bytes())
}

fn project_keys<'a>(fields: &mut Fields<'a>, project: &mut Project<'a>) -> Result<()> {
    fields.set("Name", &mut project.name)?;
    project.start_scene = fields.link("StartScene", Wanted::SCENE)?;
    fields.section("Physics", |fields| {
        fields.set("Gravity", &mut project.gravity)?;
        fields.within("FixedTimestep", &mut project.fixed_timestep, 0.001..=1.0)
    })?;
    fields.section("Audio", |fields| {
        fields.amount("MasterVolume", &mut project.master_volume)?;
        fields.amount("MusicVolume", &mut project.music_volume)?;
        fields.amount("SFXVolume", &mut project.effects_volume)
    })?;
    fields.section("Runtime", |fields| {
        fields.drop("Fullscreen|EnableConsole|TargetFPS");
        fields.set("ShowStats", &mut project.show_stats)
    })?;
    fields.ignore("AssetDirectory|ActiveScene|BuildConfig");
    fields.drop("IconPath|Animation|Render|Mesh|Window|Scripting|Export");
    Ok(())
}
