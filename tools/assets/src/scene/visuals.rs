//! The components that decide what the world looks like.

use dc_formats::scene::{
    Animation, Camera, CameraMode, Component, Light, LightKind, Model, Primitive, Projection, Shape, Sprite,
};

use super::entity::Draft;
use super::fields::{Choices, Fields, choose};
use super::import::Wanted;
use super::values::{FromNode, UnitColor};
use super::yaml::Body;
use crate::Result;

const SHAPES: &Choices<Option<Shape>> = &[
    (0, "none", None),
    (1, "cube", Some(Shape::Cube)),
    (2, "sphere", Some(Shape::Sphere)),
    (3, "plane", Some(Shape::Plane)),
    (4, "cylinder", Some(Shape::Cylinder)),
    (5, "cone", Some(Shape::Cone)),
    (6, "torus", Some(Shape::Torus)),
    (7, "knot", Some(Shape::Knot)),
    (8, "hemisphere", Some(Shape::Hemisphere)),
];
const PROJECTIONS: &Choices<Projection> =
    &[(0, "perspective", Projection::Perspective), (1, "orthographic", Projection::Orthographic)];
const CAMERA_MODES: &Choices<CameraMode> =
    &[(0, "fixed", CameraMode::Fixed), (1, "orbit", CameraMode::Orbit), (2, "follow", CameraMode::Follow)];
const LIGHTS: &Choices<LightKind> =
    &[(0, "point", LightKind::Point), (1, "spot", LightKind::Spot), (2, "directional", LightKind::Directional)];
/// Keeps a primitive's vertices within 16-bit indices.
const MAX_DIVISIONS: u32 = 255;

/// The editor names its built-in shapes as models, such as `:cube:`.
pub fn built_in_shape(path: &str) -> Option<&str> {
    path.strip_prefix(':')?.strip_suffix(':')
}

pub fn model<'a>(fields: &mut Fields<'a>, draft: &mut Draft<'a, '_>) -> Result<()> {
    let mut model = Model::default();
    fields.set("Tint", &mut model.tint)?;
    fields.set("CastsShadow", &mut model.casts_shadow)?;
    fields.ignore("ModelUUID|ModelHandle");
    fields.drop("MaterialPaths|Materials");
    if let Some(node) = fields.node.get("ModelPath")
        && let Some(name) = node.scalar().and_then(built_in_shape)
    {
        fields.ignore("ModelPath");
        draft.components.extend(choose(fields.import, node.with(Body::Plain(name)), SHAPES)?.map(|shape| {
            let mut primitive = Primitive::default();
            (primitive.shape, primitive.color) = (shape, model.tint);
            Component::Primitive(primitive)
        }));
    } else if let Some(path) = fields.main_link("ModelPath|Path", Wanted::MODEL)? {
        model.path = path;
        draft.components.push(Component::Model(model));
    }
    Ok(())
}

pub fn primitive<'a>(fields: &mut Fields<'a>, draft: &mut Draft<'a, '_>) -> Result<()> {
    let (mut primitive, mut alpha) = (Primitive::default(), 1.0);
    let mut shape = Some(primitive.shape);
    fields.choice("Type", &mut shape, SHAPES)?;
    fields.size("Dimensions", &mut primitive.dimensions)?;
    fields.amount("Radius", &mut primitive.radius)?;
    fields.amount("InnerRadius", &mut primitive.inner_radius)?;
    fields.amount("Height", &mut primitive.height)?;
    fields.within("Slices", &mut primitive.slices, 1..=MAX_DIVISIONS)?;
    fields.within("Stacks", &mut primitive.stacks, 1..=MAX_DIVISIONS)?;
    primitive.texture = fields.link("AlbedoPath|TexturePath", Wanted::TEXTURE)?;
    fields.size("Tiling", &mut primitive.tiling)?;
    primitive.color = fields.get::<UnitColor>("AlbedoColor|Color")?.map_or(primitive.color, |color| color.0);
    primitive.emissive = fields.get::<UnitColor>("EmissiveColor")?.map_or(primitive.emissive, |color| color.0);
    let glow = fields.get("EmissiveIntensity")?.unwrap_or(1.0);
    fields.within("Alpha", &mut alpha, 0.0..=1.0)?;
    let scale = |channel: &mut u8, factor: f32| *channel = (f32::from(*channel) * factor).round() as u8;
    primitive.emissive[..3].iter_mut().for_each(|channel| scale(channel, glow));
    scale(&mut primitive.color[3], alpha);
    primitive.is_translucent = fields.get("Transparent")?.unwrap_or(primitive.color[3] < u8::MAX);
    fields.ignore("MeshPath");
    fields.drop("NormalPath|MetallicRoughnessPath|EmissivePath|Metalness");
    fields.drop_unless("Roughness", 0.5);
    if let Some(shape) = shape {
        primitive.shape = shape;
        draft.components.retain(|component| !matches!(component, Component::Primitive(_)));
        draft.components.push(Component::Primitive(primitive));
    }
    Ok(())
}

pub fn sprite<'a>(fields: &mut Fields<'a>, draft: &mut Draft<'a, '_>) -> Result<()> {
    let mut sprite = Sprite::default();
    fields.set("View", &mut sprite.view)?;
    fields.size("Size", &mut sprite.size)?;
    fields.set("Tint", &mut sprite.tint)?;
    fields.set("FlipX", &mut sprite.flip_x)?;
    fields.set("FlipY", &mut sprite.flip_y)?;
    fields.set("Billboard", &mut sprite.is_billboard)?;
    fields.set("ZOrder", &mut sprite.z_order)?;
    fields.ignore("TextureUUID|TextureHandle");
    if let Some(path) = fields.main_link("TexturePath|Path", Wanted::PICTURE)? {
        sprite.path = path;
        draft.components.push(Component::Sprite(sprite));
    }
    Ok(())
}

pub fn animation<'a>(fields: &mut Fields<'a>, draft: &mut Draft<'a, '_>) -> Result<()> {
    let mut animation = Animation::default();
    fields.set("Clip", &mut animation.clip)?;
    fields.set("Speed", &mut animation.speed)?;
    fields.amount("BlendDuration", &mut animation.blend_duration)?;
    fields.set("Loop|DefaultIsLooping|IsLooping", &mut animation.loops)?;
    fields.set("PlayOnStart|IsPlaying", &mut animation.plays_on_start)?;
    fields.ignore("GraphUUID");
    fields.drop("GraphPath|Variables|AnimationPath|CurrentAnimationIndex");
    draft.components.push(Component::Animation(animation));
    Ok(())
}

pub fn camera<'a>(fields: &mut Fields<'a>, draft: &mut Draft<'a, '_>) -> Result<()> {
    let mut camera = Camera::default();
    fields.set("Primary", &mut camera.is_primary)?;
    match fields.take("Projection|ProjectionType") {
        Some(node) if node.scalar().is_none() => Fields::read(fields.import, node, |fields| {
            fields.choice("Projection", &mut camera.projection, PROJECTIONS)?;
            lens(fields, &mut camera)
        })?,
        Some(node) => camera.projection = choose(fields.import, node, PROJECTIONS)?,
        None => {}
    }
    // The one spelling that is in radians.
    fields.within("PerspectiveFOV", &mut camera.field_of_view, 0.01..=3.13)?;
    lens(fields, &mut camera)?;
    fields.require(camera.near < camera.far, "`Near` must be less than `Far`")?;
    camera.mode = match fields.take("Mode|IsOrbitCamera") {
        Some(node) if node.is("Mode") => choose(fields.import, node, CAMERA_MODES)?,
        Some(node) if bool::from_node(fields.import, node)? => CameraMode::Orbit,
        _ => CameraMode::Fixed,
    };
    fields.set("TargetEntityTag|Target|Tag", &mut camera.target)?;
    fields.amount("OrbitDistance|Distance", &mut camera.distance)?;
    camera.yaw = fields.get("OrbitYaw|Yaw")?.map_or(camera.yaw, f32::to_radians);
    fields.angle("OrbitPitch|Pitch", &mut camera.pitch, -90.0..=90.0)?;
    fields.set("LookSensitivity", &mut camera.look_sensitivity)?;
    fields.ignore("FixedAspectRatio");
    draft.components.push(Component::Camera(camera));
    Ok(())
}

fn lens(fields: &mut Fields, camera: &mut Camera) -> Result<()> {
    fields.angle("VerticalFOV|FOV", &mut camera.field_of_view, 1.0..=179.0)?;
    fields.positive("OrthographicSize", &mut camera.orthographic_size)?;
    fields.positive("Near|NearClip|PerspectiveNear", &mut camera.near)?;
    fields.positive("Far|FarClip|PerspectiveFar", &mut camera.far)
}

pub fn light<'a>(fields: &mut Fields<'a>, draft: &mut Draft<'a, '_>) -> Result<()> {
    let mut light = Light::default();
    fields.choice("Type", &mut light.kind, LIGHTS)?;
    fields.set("LightColor|Color", &mut light.color)?;
    fields.amount("Intensity", &mut light.intensity)?;
    fields.amount("Radius", &mut light.radius)?;
    fields.angle("InnerCutoff", &mut light.inner_cutoff, 0.0..=180.0)?;
    fields.angle("OuterCutoff", &mut light.outer_cutoff, 0.0..=180.0)?;
    light.inner_cutoff = light.inner_cutoff.min(light.outer_cutoff);
    fields.set("Shadows", &mut light.casts_shadows)?;
    draft.components.push(Component::Light(light));
    Ok(())
}
