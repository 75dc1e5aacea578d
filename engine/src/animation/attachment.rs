//! Entities that ride on joints.

use alloc::string::String;

use super::animator::{Animator, find_joint};
use crate::math::{Affine3, to_affine3};
use crate::render::Visual;
use crate::world::World;
use crate::{Entity, Error, Transform, asset, cache::Handle};

/// Keeps an entity on a joint, or any other node, of its parent's model. Each step overwrites its [`Transform`].
///
/// A name that the model lacks makes [`Engine::step`](crate::Engine::step) return an error that lists its joints.
#[derive(Clone, Debug)]
pub struct Attachment {
    /// Where it is, from the joint.
    pub offset: Transform,
    joint: String,
    /// The joint's place in a model. It is looked up again if the parent comes to show another.
    found: Option<(Handle<asset::Model>, usize)>,
}

impl Attachment {
    /// At the joint of this name, in any ASCII letter case.
    pub fn new(joint: &str) -> Self {
        Self { offset: Transform::IDENTITY, joint: joint.into(), found: None }
    }

    /// Sets [`offset`](Self::offset).
    #[must_use]
    pub fn with_offset(self, offset: Transform) -> Self {
        Self { offset, ..self }
    }

    /// Where the joint is within a parent's model, posed or at rest. `None` if there is no model, or it is loading.
    fn place(&mut self, world: &World, parent: Entity) -> Result<Option<Affine3>, Error> {
        if let Ok(mut animator) = world.ecs().get::<&mut Animator>(parent) {
            return Ok(self.find(animator.model())?.and_then(|node| animator.joint_at(node)));
        }
        let Some(visual) = world.get::<Visual>(parent) else { return Ok(None) };
        Ok(self.find(&visual.model)?.zip(visual.model.get()).map(|(node, data)| to_affine3(&data.rest()[node])))
    }

    fn find(&mut self, model: &Handle<asset::Model>) -> Result<Option<usize>, Error> {
        if self.found.as_ref().is_none_or(|(known, _)| known != model) {
            self.found = find_joint(model, &self.joint)?.map(|node| (model.clone(), node));
        }
        Ok(self.found.as_ref().map(|&(_, node)| node))
    }
}

/// Puts attached entities on their joints: all of them, or only those that have yet to be put there.
pub(super) fn follow(world: &mut World, only_new: bool) -> Result<(), Error> {
    let mut has_moved = false;
    for (entity, attachment, transform) in world.routine::<(Entity, &mut Attachment, &mut Transform)>().query().iter() {
        if !(only_new && attachment.found.is_some())
            && let Some(parent) = world.parent(entity)
            && let Some(joint) = attachment.place(world, parent)?
        {
            *transform = Transform::from_affine(&(joint * attachment.offset.to_affine()));
            has_moved = true;
        }
    }
    // A step is followed by an update anyway.
    if has_moved && only_new {
        world.update();
    }
    Ok(())
}
