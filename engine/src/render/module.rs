//! The renderer's part in loading a scene, in a step, and in getting ready for a frame.

use dc_formats::scene::{self, CameraMode, Component, Scene};

use super::{Camera, DebugView, Fog, Light, Projection, Renderer, Rig, RigMode, Sun, View, Visual, rig};
use crate::color;
use crate::math::{Vec2, Vec3};
use crate::module::{Module, Order};
use crate::world::{Placement, World};
use crate::{Engine, Entity, Error};

pub(crate) static MODULE: Module = Module {
    scene: Some(begin_scene),
    component: Some(add_component),
    step: Some(step),
    frame: Some(aim),
    ..Module::new(Order::Render)
};

impl Renderer {
    /// Takes the light and the fog of a scene or a `.chenv` file.
    pub fn set_environment(&mut self, environment: &scene::Environment<'_>) {
        self.ambient = Vec3::splat(environment.ambient);
        self.sun =
            Some(Sun { direction: environment.sun_direction.into(), color: color::from_scene(environment.sun_color) });
        self.fog =
            environment.fog.map(|fog| Fog { color: color::from_scene(fog.color), start: fog.start, end: fog.end });
    }

    /// The camera that the world is seen from.
    pub fn active_camera(&self, world: &World) -> Option<Entity> {
        self.camera.filter(|&chosen| world.has::<Camera>(chosen)).or_else(|| {
            let mut cameras = world.routine::<(Entity, &Camera)>();
            let mut cameras = cameras.query();
            cameras.iter().min_by_key(|(entity, camera)| (!camera.is_primary, entity.id())).map(|(entity, _)| entity)
        })
    }
}

fn begin_scene(engine: &mut Engine, scene: &Scene<'_>) -> Result<(), Error> {
    let renderer = &mut engine.renderer;
    renderer.set_environment(&scene.environment);
    (renderer.mode, renderer.motion, renderer.has_warned) = (scene.debug.view, None, false);
    Ok(())
}

fn add_component(engine: &mut Engine, entity: Entity, component: &Component<'_>) -> Result<bool, Error> {
    match component {
        Component::Model(model) => {
            let visual = Visual::new(engine.cache.request_path(model.path)).with_tint(color::from_scene(model.tint));
            engine.world.insert_one(entity, Visual { casts_shadow: model.casts_shadow, ..visual })
        }
        Component::Light(light) => engine.world.insert_one(entity, light_of(light)),
        Component::Camera(camera) => engine.world.insert_one(entity, camera_of(camera)),
        _ => return Ok(false),
    };
    Ok(true)
}

fn light_of(light: &scene::Light) -> Light {
    Light {
        kind: light.kind,
        color: color::from_scene(light.color),
        intensity: light.intensity,
        radius: light.radius,
        inner_angle: light.inner_cutoff,
        outer_angle: light.outer_cutoff,
        casts_shadows: light.casts_shadows,
    }
}

fn camera_of(camera: &scene::Camera<'_>) -> Camera {
    let rig = |mode| Rig {
        mode,
        sensitivity: camera.look_sensitivity,
        ..Rig::orbit(camera.target, camera.distance).with_angles(camera.yaw, camera.pitch)
    };
    Camera {
        projection: match camera.projection {
            scene::Projection::Perspective => Projection::Perspective { field_of_view: camera.field_of_view },
            scene::Projection::Orthographic => Projection::Orthographic { height: camera.orthographic_size },
        },
        near: camera.near,
        far: camera.far,
        is_primary: camera.is_primary,
        rig: match camera.mode {
            CameraMode::Orbit => Some(rig(RigMode::Orbit)),
            CameraMode::Follow => Some(rig(RigMode::Follow)),
            _ => None,
        },
    }
}

fn step(engine: &mut Engine) -> Result<(), Error> {
    if let Some(camera) = engine.renderer.active_camera(&engine.world) {
        // The target may have been moved by an earlier module in this very step.
        if engine.world.get_mut::<Camera>(camera).is_some_and(|camera| camera.rig.is_some()) {
            engine.world.update();
            rig::steer(engine, camera, engine.clock.delta());
        }
    }
    Ok(())
}

/// Works out the frame's view, which later modules need too.
fn aim(engine: &mut Engine) -> Result<(), Error> {
    let entity = engine.renderer.active_camera(&engine.world);
    // A rig that has had no step yet, as in a scene that starts paused.
    if let Some(entity) = entity
        && engine.renderer.motion.is_none_or(|motion| motion.camera != entity)
        && engine.world.get_mut::<Camera>(entity).is_some_and(|camera| camera.rig.is_some())
    {
        rig::steer(engine, entity, 0.0);
        engine.world.update();
    }

    let (renderer, mode) = (&mut engine.renderer, engine.gpu.mode());
    let size = Vec2::new(mode.width() as f32, mode.height() as f32);
    let fog = renderer.fog.filter(|_| renderer.mode == DebugView::Full);
    renderer.view = match entity.and_then(|entity| engine.world.query_one_mut::<(&Camera, &Placement)>(entity)) {
        Some((camera, placement)) => View::new(camera, &placement.drawn(engine.clock.alpha()), size, fog.as_ref()),
        None => super::default_view(size, fog.as_ref()),
    };
    if let Some(camera) = entity.filter(|_| !renderer.view.eye.is_finite()) {
        let problem = "the camera's position is not a number; check its transform, and its target's";
        return Err(Error::new(engine.world.describe(camera), problem));
    }
    if let Some(fog) = fog {
        engine.gpu.set_fog_color(fog.color);
        let table = Some((fog.range(), renderer.view.is_flat));
        if core::mem::replace(&mut renderer.fog_table, table) != table {
            engine.gpu.set_fog_table(renderer.view.fog_table(&fog));
        }
    }
    Ok(())
}
