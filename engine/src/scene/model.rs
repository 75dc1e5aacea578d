//! Models as entities.

use alloc::vec::Vec;

use crate::asset::{Asset, Model};
use crate::cache::Source;
use crate::render::Visual;
use crate::{Engine, Entity, Error, Transform};

impl Engine {
    /// Makes an entity that shows a model, which is loaded first unless the cache has it.
    pub fn spawn_model<S: Source<Kind = Model>>(&mut self, model: Asset<S>, place: Transform) -> Result<Entity, Error> {
        Ok(self.world.spawn((place, Visual::new(self.cache.load(model)?))))
    }

    /// The same, and then [splits](Self::split_model) it.
    pub fn spawn_model_tree(&mut self, model: Asset<Model>, place: Transform) -> Result<Entity, Error> {
        let root = self.spawn_model(model, place)?;
        self.split_model(root).inspect_err(|_| _ = self.world.despawn(root))?;
        Ok(root)
    }

    /// Replaces an entity's [`Visual`] with a tree of entities below it: one for each node of the model, with the node's
    /// name. They share the model's meshes, and the game can move, hide or despawn each.
    ///
    /// A skinned mesh belongs to no one node, so a model that has one is refused.
    pub fn split_model(&mut self, root: Entity) -> Result<(), Error> {
        let whole =
            self.world.get::<Visual>(root).map(|visual| (*visual).clone()).filter(|visual| visual.node.is_none());
        let whole = whole.ok_or_else(|| Error::new(self.world.describe(root), "it has no whole model to split"))?;
        let data = whole.model.wait()?;
        if data.model().meshes().any(|mesh| !mesh.joints().is_empty()) {
            return Err(Error::new(
                whole.model.path(),
                "a skinned model cannot be split; use an Attachment on a joint",
            ));
        }
        self.world.remove::<Visual>(root);
        let mut entities = Vec::with_capacity(data.model().nodes().len());
        for node in data.model().nodes() {
            let parent = node.parent().map_or(root, |index| entities[index]);
            let entity = self.world.spawn_child(parent, (Transform::from(node.rest()),));
            self.world.set_name(entity, node.name());
            if node.mesh().is_some() {
                self.world.insert_one(entity, whole.clone().with_node(node.index() as u16));
            }
            entities.push(entity);
        }
        Ok(())
    }
}
