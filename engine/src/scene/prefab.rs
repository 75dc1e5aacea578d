//! Entities that are made during play from a file.

use alloc::sync::Arc;

use dc_formats::scene::SceneKind;

use crate::asset::{self, Asset};
use crate::cache::{AnyHandle, Handle};
use crate::{Engine, Entity, Error, Transform};

/// A loaded prefab. It holds the assets that it needs, so spawning it never waits for the disc. Clones are cheap.
#[derive(Clone)]
pub struct Prefab {
    file: Handle<asset::Prefab>,
    _assets: Arc<[AnyHandle]>,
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
        let assets = self.request_assets(data.scene());
        assets.iter().try_for_each(AnyHandle::wait).map_err(|error| error.within(path))?;
        Ok(Prefab { file, _assets: assets.into() })
    }

    /// Makes a prefab's entities, and gives their root. That goes to `place`, but keeps its own turn and size too.
    pub fn spawn_prefab(&mut self, prefab: &Prefab, place: Transform) -> Result<Entity, Error> {
        let data = prefab.file.wait()?;
        let own = data.scene().entities.iter().next().map_or(Transform::IDENTITY, |root| root.transform.into());
        let place = place.with_rotation(place.rotation * own.rotation).with_scale(place.scale * own.scale);
        let root = self.spawn_records(data.scene(), Some(place)).map_err(|error| error.within(prefab.file.path()))?;
        Ok(root.expect("Scene::parse refuses a prefab without a root"))
    }
}
