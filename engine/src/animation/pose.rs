//! Where each node of a model is within its parent.

use alloc::vec::Vec;

use dc_formats::model::{Affine, Model, Transform};
use dc_hal::cache::{self, LINE};

use super::playback::Playback;

#[derive(Debug)]
pub(super) struct Pose {
    nodes: Vec<Transform>,
    /// A clip whose tracks are all that differs from rest. Sampling it again overwrites just those.
    clip: Option<usize>,
}

impl Pose {
    pub fn with_capacity(nodes: usize) -> Self {
        Self { nodes: Vec::with_capacity(nodes), clip: None }
    }

    /// The model must be the same each time.
    pub fn sample(&mut self, model: &Model<'_>, playback: &Playback, blend: f32) {
        if self.clip.is_none() || self.clip != playback.clip {
            self.rest(model);
            self.clip = playback.clip;
        }
        if let Some(clip) = playback.clip.and_then(|index| model.animations().nth(index)) {
            let time = playback.time_at(blend);
            for track in clip.tracks() {
                let node = &mut self.nodes[track.node];
                cache::prefetch(&raw const node.rotation);
                track.apply(time, node);
            }
        }
    }

    /// [`Model::place`], fetching each placement's memory while the one before is worked out.
    pub fn place(&self, model: &Model<'_>, placements: &mut Vec<Affine>) {
        placements.resize(self.nodes.len(), Affine::IDENTITY);
        for (node, transform) in model.nodes().zip(&self.nodes) {
            let next = placements.as_ptr().wrapping_add(node.index() + 1).cast::<u8>();
            let parent = node.parent();
            cache::prefetch(next.wrapping_add(LINE / 2));
            let local = transform.to_affine();
            cache::prefetch(next.wrapping_add(size_of::<Affine>() - 1));
            placements[node.index()] = parent.map_or(local, |parent| placements[parent] * local);
        }
    }

    /// Keeps only a share of the way from another pose.
    #[inline(never)]
    pub fn fade_from(&mut self, before: &Self, share: f32) {
        self.clip = None;
        for (node, before) in self.nodes.iter_mut().zip(&before.nodes) {
            *node = before.blend(node, share);
        }
    }

    #[inline(never)]
    fn rest(&mut self, model: &Model<'_>) {
        self.nodes.clear();
        self.nodes.extend(model.nodes().map(|node| node.rest()));
    }
}
