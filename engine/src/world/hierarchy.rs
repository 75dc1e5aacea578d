//! Parents and children. Nothing here recurses, so a tree may be of any depth.

use core::iter::successors;

use super::{Entity, Transform, World, slot};
use crate::Error;

/// An entity's place in the tree.
#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    pub parent: Option<Entity>,
    pub first_child: Option<Entity>,
    next: Option<Entity>,
    /// The first child's is the last child.
    previous: Option<Entity>,
    /// The step in which it last moved without crossing the space between.
    pub jumped_in: u32,
    /// Its placement is waiting to be recomputed.
    pub is_stale: bool,
}

impl World {
    #[inline]
    fn node(&self, entity: Entity) -> Option<&Node> {
        self.contains(entity).then(|| &self.nodes[slot(entity)])
    }

    /// The entity that this one's [`Transform`] is relative to.
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.node(entity)?.parent
    }

    /// Its parent, then that one's, and so on.
    pub fn ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        successors(self.parent(entity), |&above| self.nodes[slot(above)].parent)
    }

    /// Its children, in the order in which they were added.
    pub fn children(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        successors(self.node(entity).and_then(|node| node.first_child), |&child| self.nodes[slot(child)].next)
    }

    /// All that are below it, each before its own children.
    pub fn descendants(&self, root: Entity) -> impl Iterator<Item = Entity> {
        successors(self.node(root).and_then(|node| node.first_child), move |&entity| self.next_below(root, entity))
    }

    /// The entity after `entity` in a walk of `root`'s tree.
    #[inline]
    pub(super) fn next_below(&self, root: Entity, mut entity: Entity) -> Option<Entity> {
        let mut found = self.nodes[slot(entity)].first_child;
        while found.is_none() && entity != root {
            let node = &self.nodes[slot(entity)];
            (found, entity) = (node.next, node.parent?);
        }
        found
    }

    /// Puts an entity below another, or below none. It keeps its [`Transform`], and so may move in the world.
    ///
    /// This fails if either has been despawned, or if the entity would be below itself.
    pub fn set_parent(&mut self, entity: Entity, parent: Option<Entity>) -> Result<(), Error> {
        if !self.contains(entity) || parent.is_some_and(|parent| !self.contains(parent)) {
            return Err(Error::new(self.describe(entity), "set_parent was given an entity that has been despawned"));
        }
        if parent.is_some_and(|parent| parent == entity || self.ancestors(parent).any(|above| above == entity)) {
            return Err(Error::new(self.describe(entity), "it cannot be put below itself or its own descendants"));
        }
        self.unlink(entity);
        self.link(entity, parent);
        self.jump(entity);
        self.touch();
        Ok(())
    }

    /// The same, but changes the entity's [`Transform`] so that it stays where it is.
    pub fn reparent(&mut self, entity: Entity, parent: Option<Entity>) -> Result<(), Error> {
        let (was_below, placement) = (self.parent(entity), self.placement(entity));
        self.set_parent(entity, parent)?;
        if let Some(placement) = placement.filter(|_| was_below != parent) {
            let inside = self.parent_inverse(entity).map_or(placement, |inverse| inverse * placement);
            self.set_transform(entity, Transform::from_affine(&inside));
            self.jump(entity);
        }
        Ok(())
    }

    pub(super) fn link(&mut self, entity: Entity, parent: Option<Entity>) {
        let Some(parent) = parent else { return };
        let first = *self.nodes[slot(parent)].first_child.get_or_insert(entity);
        if let Some(last) = self.nodes[slot(first)].previous.replace(entity) {
            self.nodes[slot(last)].next = Some(entity);
            self.nodes[slot(entity)].previous = Some(last);
        }
        self.nodes[slot(entity)].parent = Some(parent);
    }

    pub(super) fn unlink(&mut self, entity: Entity) {
        let node = &mut self.nodes[slot(entity)];
        let (Some(parent), Some(previous), next) = (node.parent.take(), node.previous.take(), node.next.take()) else {
            return;
        };
        if self.nodes[slot(parent)].first_child == Some(entity) {
            self.nodes[slot(parent)].first_child = next;
        } else {
            self.nodes[slot(previous)].next = next;
        }
        if let Some(after) = next.or(self.nodes[slot(parent)].first_child) {
            self.nodes[slot(after)].previous = Some(previous);
        }
    }
}
