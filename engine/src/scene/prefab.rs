//! Entities that are made during play from a file.

use alloc::sync::Arc;

use dc_formats::scene::{Scene, SceneKind};

use super::spawn::Top;
use crate::asset::{self, Asset};
use crate::cache::{AnyHandle, Handle};
use crate::{Engine, Entity, Error, Transform};

/// A loaded prefab. It holds the assets that it needs, so spawning it never waits for the disc. Clones are cheap.
#[derive(Clone)]
pub struct Prefab {
    file: File,
    _assets: Arc<[AnyHandle]>,
}

crate::describe::debug_with!(Prefab {});

#[derive(Clone)]
enum File {
    Prefab(Handle<asset::Prefab>),
    Scene(Handle<asset::Scene>),
}

impl Prefab {
    pub(crate) fn path(&self) -> &str {
        match &self.file {
            File::Prefab(file) => file.path(),
            File::Scene(file) => file.path(),
        }
    }
}

impl Engine {
    /// Waits for a prefab and its assets.
    pub fn load_prefab(&self, prefab: Asset<asset::Prefab>) -> Result<Prefab, Error> {
        self.load_prefab_path(prefab.path())
    }

    pub(super) fn load_prefab_path(&self, path: &str) -> Result<Prefab, Error> {
        let file = self.cache.request_path::<asset::Prefab>(path);
        let data = file.wait()?;
        if data.scene().kind != SceneKind::Prefab {
            return Err(Error::new(path, "it is a scene; use load_scene"));
        }
        self.with_assets(File::Prefab(file), data.scene(), path)
    }

    /// Waits for a scene and its assets, to spawn it as often as a prefab: below a new root, and without ids.
    ///
    /// Its light, sky and fog are not used.
    pub fn load_scene_as_prefab(&self, scene: Asset<asset::Scene>) -> Result<Prefab, Error> {
        self.load_any_as_prefab(scene.path())
    }

    pub(crate) fn load_any_as_prefab(&self, path: &str) -> Result<Prefab, Error> {
        if !path.ends_with(".dcscene") {
            return self.load_prefab_path(path);
        }
        let file = self.cache.request_path::<asset::Scene>(path);
        let data = file.wait()?;
        self.with_assets(File::Scene(file), data.scene(), path)
    }

    fn with_assets(&self, file: File, scene: &Scene<'_>, path: &str) -> Result<Prefab, Error> {
        let assets = self.request_assets(scene);
        assets.iter().try_for_each(AnyHandle::wait).map_err(|error| error.within(path))?;
        Ok(Prefab { file, _assets: assets.into() })
    }

    /// Makes a prefab's entities, and gives their root. That goes to `place`, but keeps its own turn and size too.
    pub fn spawn_prefab(&mut self, prefab: &Prefab, place: Transform) -> Result<Entity, Error> {
        let data = match &prefab.file {
            File::Prefab(file) => file.wait()?,
            File::Scene(file) => {
                let (data, root) = (file.wait()?, self.world.spawn((place,)));
                let spawned =
                    self.spawn_records(data.scene(), Top::Below(root)).inspect_err(|_| _ = self.world.despawn(root));
                return spawned.map(|_| root).map_err(|error| error.within(file.path()));
            }
        };
        let own = data.scene().entities.iter().next().map_or(Transform::IDENTITY, |root| root.transform.into());
        let place = place.with_rotation(place.rotation * own.rotation).with_scale(place.scale * own.scale);
        let root =
            self.spawn_records(data.scene(), Top::FirstAt(place)).map_err(|error| error.within(prefab.path()))?;
        Ok(root.expect("Scene::parse refuses a prefab without a root"))
    }
}
