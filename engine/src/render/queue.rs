//! Finds what is in view, and puts it in an order that needs few headers and keeps meshes in the cache.

use alloc::rc::Rc;
use alloc::vec::Vec;

use dc_formats::model::Affine;
use dc_pvr::Gpu;

use super::instance::{Ball, Instance, stretch};
use super::look::Look;
use super::loops::Bone;
use super::view::Sight;
use super::{DebugView, Statistics, Surface, View, Visual, skin};
use crate::Error;
use crate::animation::Animator;
use crate::cache::ModelData;
use crate::math::{Affine3, to_affine3};
use crate::world::{Placement, World};

/// An animation may carry a model this many times its radius from its middle. One that could be in view then is posed,
/// and its meshes are culled where they really are.
const ANIMATION_REACH: f32 = 3.0;

/// What a frame will draw. The buffers are kept from frame to frame.
pub(super) struct Queue {
    pub instances: Vec<Instance>,
    pub bones: Vec<Bone>,
    items: Vec<Item>,
    order: Vec<Key>,
}

impl Default for Queue {
    /// Has room for a busy scene, so that more coming into view allocates nothing.
    fn default() -> Self {
        Self {
            instances: Vec::with_capacity(128),
            bones: Vec::with_capacity(128),
            items: Vec::with_capacity(256),
            order: Vec::with_capacity(256),
        }
    }
}

/// A part of an instance's mesh.
pub(super) struct Item {
    pub instance: usize,
    pub part: usize,
    pub look: Look,
}

/// From the top: the look's header key, a hash of the part, and the item's index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key(u64);

impl Key {
    const MOST_ITEMS: usize = 1 << 16;

    fn new(look: &Look, part_hash: u16, item: usize) -> Self {
        Self(u64::from(look.header_key()) << Look::KEY_BITS | u64::from(u32::from(part_hash) << 16 | item as u32))
    }

    pub fn shares_header(&self, other: &Self) -> bool {
        self.0 >> Look::KEY_BITS == other.0 >> Look::KEY_BITS
    }
}

/// What [`Queue::fill`] needs besides the world.
pub(super) struct Context<'a> {
    pub view: &'a View,
    pub mode: DebugView,
    pub blend: f32,
    pub gpu: &'a mut Gpu,
    pub statistics: &'a mut Statistics,
}

impl Queue {
    /// Lets go of the frame's models and textures, so that the cache may unload them.
    pub fn clear(&mut self) {
        self.instances.clear();
        self.bones.clear();
        self.items.clear();
        self.order.clear();
    }

    /// Takes what can be seen of every entity. As in drawing, the usual case is all inlined, for the cache's sake.
    #[inline(never)]
    pub fn fill(&mut self, world: &mut World, context: &mut Context<'_>) -> Result<(), Error> {
        for (visual, placement, animator) in world.routine_mut::<(&Visual, &Placement, Option<&mut Animator>)>() {
            if visual.is_visible {
                self.add(visual, &placement.drawn(context.blend), animator, context)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn add(
        &mut self,
        visual: &Visual,
        placement: &Affine3,
        animator: Option<&mut Animator>,
        context: &mut Context<'_>,
    ) -> Result<(), Error> {
        let Some(data) = visual.model.get() else { return Ok(()) };
        let before = self.instances.len();
        // A lone mesh is culled soon enough by its own bounds.
        let is_in_view = visual.node.is_some()
            || data.rest().len() == 1
            || may_show(&data, placement, if animator.is_some() { ANIMATION_REACH } else { 1.0 }, context.view);
        if is_in_view {
            // An animator that was made for another model has nothing to say about this one.
            let nodes = animator.map(|animator| pose(animator, context.blend));
            let nodes = nodes.filter(|nodes| nodes.len() == data.rest().len());
            self.add_nodes(visual, &data, placement, nodes.unwrap_or(data.rest()), context)?;
        }
        let statistics = &mut *context.statistics;
        *if self.instances.len() > before { &mut statistics.models } else { &mut statistics.culled_models } += 1;
        Ok(())
    }

    #[inline(always)]
    fn add_nodes(
        &mut self,
        visual: &Visual,
        data: &Rc<ModelData>,
        entity: &Affine3,
        nodes: &[Affine],
        context: &mut Context<'_>,
    ) -> Result<(), Error> {
        let (first, count) = visual.node.map_or((0, usize::MAX), |node| (node.into(), 1));
        for node in data.model().nodes().skip(first).take(count) {
            let Some(index) = node.mesh() else { continue };
            let mesh = data.model().mesh(index);
            let (first_bone, is_skinned) = (self.bones.len(), !mesh.joints().is_empty());
            let placement = match (visual.node.is_some(), is_skinned) {
                (false, false) => *entity * to_affine3(&nodes[node.index()]),
                (false, true) | (true, false) => *entity,
                // Joints put a skin within the model, and the entity stands for the node.
                (true, true) => without(entity, &nodes[node.index()]),
            };
            let (ball, grid, is_mirrored) = if is_skinned {
                let pose = skin::add_bones(&mesh, nodes, &mut self.bones);
                (pose.ball, pose.grid, pose.is_mirrored)
            } else {
                (Ball::around(mesh.bounds()), mesh.grid(), false)
            };
            let stretch = stretch(&placement.matrix3);
            let ball = ball.placed(&placement, stretch);
            let sight = context.view.sight(ball.center, ball.radius);
            if sight == Sight::Hidden {
                self.bones.truncate(first_bone);
                continue;
            }
            self.add_parts(visual, data, index, is_mirrored != (placement.matrix3.determinant() < 0.0), context)?;
            let (data, bones) = (Rc::clone(data), first_bone..self.bones.len());
            self.instances.push(Instance { data, mesh: index, placement, stretch, grid, ball, sight, bones });
        }
        Ok(())
    }

    /// They are the next instance's.
    #[inline(always)]
    fn add_parts(
        &mut self,
        visual: &Visual,
        data: &ModelData,
        mesh: usize,
        is_mirrored: bool,
        context: &mut Context<'_>,
    ) -> Result<(), Error> {
        let mesh_hash = (core::ptr::from_ref(data).addr() >> 2) + (mesh << 4);
        // More items than this have more vertices than any frame can.
        for (part, source) in data.model().mesh(mesh).parts().enumerate().take(Key::MOST_ITEMS - self.items.len()) {
            if let Some(look) = Look::new(visual, data, source.material(), is_mirrored, context.mode, context.gpu)? {
                self.order.push(Key::new(&look, (mesh_hash + part) as u16, self.items.len()));
                self.items.push(Item { instance: self.instances.len(), part, look });
            }
        }
        Ok(())
    }

    /// The keys of the opaque, cut-out and translucent lists.
    pub fn lists(&self) -> [&[Key]; 3] {
        let start = |surface: Surface| self.order.partition_point(|&key| self.item(key).look.surface < surface);
        let (cut_out, translucent) = (start(Surface::CutOut), start(Surface::Translucent));
        [&self.order[..cut_out], &self.order[cut_out..translucent], &self.order[translucent..]]
    }

    #[inline(never)]
    pub fn sort(&mut self) {
        self.order.sort_unstable();
    }

    #[inline]
    pub fn item(&self, key: Key) -> &Item {
        &self.items[usize::from(key.0 as u16)]
    }
}

#[inline(never)]
fn may_show(data: &ModelData, placement: &Affine3, reach: f32, view: &View) -> bool {
    let ball = Ball::around(data.model().bounds()).placed(placement, stretch(&placement.matrix3) * reach);
    view.sight(ball.center, ball.radius) != Sight::Hidden
}

#[inline(never)]
fn pose(animator: &mut Animator, blend: f32) -> &[Affine] {
    animator.placements(blend)
}

#[cold]
#[inline(never)]
fn without(placement: &Affine3, last: &Affine) -> Affine3 {
    *placement * to_affine3(last).inverse()
}
