//! Everything that must hold before a model file is used.

use bytemuck::{Pod, bytes_of, cast_slice};

use super::layout::{
    AnimationRecord, BatchRecord, Header, MaterialRecord, MeshRecord, NONE, NodeRecord, PartRecord, ROTATION, SCALE,
    Span, TRANSLATION, TrackRecord,
};
use super::space::dot;
use super::{Batch, Joint, Material, RotationKey, Run, VectorKey, Vertex};
use crate::{Error, error::require};

struct Checker<'a> {
    file: &'a [u8],
    header: &'a Header,
    /// Records that all pointed at the same large array would take quadratic time to check.
    unclaimed: usize,
}

pub(super) fn check(file: &[u8], header: &Header) -> Result<(), Error> {
    let mut checker = Checker { file, header, unclaimed: file.len() };
    finite(&header.bounds)?;
    for record in checker.claim::<MaterialRecord>(header.materials)? {
        checker.claim::<u8>(record.name)?;
        checker.claim::<u8>(record.texture)?;
        Material::read(file, record)?;
    }
    checker.claim(header.meshes)?.iter().try_for_each(|mesh| checker.mesh(mesh))?;
    (0..).zip(checker.claim(header.nodes)?).try_for_each(|(index, node)| checker.node(index, node))?;
    checker.claim(header.animations)?.iter().try_for_each(|animation| checker.animation(animation))
}

impl<'a> Checker<'a> {
    fn claim<T: Pod>(&mut self, span: Span) -> Result<&'a [T], Error> {
        let items = span.slice(self.file)?;
        self.unclaimed = self.unclaimed.checked_sub(size_of_val(items)).ok_or(Error::Invalid("arrays overlap"))?;
        Ok(items)
    }

    fn name(&mut self, span: Span) -> Result<(), Error> {
        self.claim::<u8>(span)?;
        span.text(self.file).map(drop)
    }

    fn node(&mut self, index: u32, node: &NodeRecord) -> Result<(), Error> {
        self.name(node.name)?;
        require(node.parent == NONE || node.parent < index, "a node comes before its parent")?;
        require(node.mesh == NONE || node.mesh < self.header.meshes.count, "a node's mesh does not exist")?;
        finite(&node.rest)?;
        unit(node.rest.rotation)
    }

    fn mesh(&mut self, mesh: &MeshRecord) -> Result<(), Error> {
        finite(&[mesh.bounds.min, mesh.bounds.max, mesh.origin, mesh.step])?;
        for joint in self.claim::<Joint>(mesh.joints)? {
            require(joint.node < self.header.nodes.count, "a joint's node does not exist")?;
            finite(&joint.inverse_bind)?;
            finite(&joint.bounds)?;
        }
        for part in self.claim::<PartRecord>(mesh.parts)? {
            require(part.material < self.header.materials.count, "a part's material does not exist")?;
            self.claim(part.batches)?.iter().try_for_each(|batch| self.batch(batch, mesh.joints.count))?;
        }
        Ok(())
    }

    fn batch(&mut self, record: &BatchRecord, joint_count: u32) -> Result<(), Error> {
        finite(&record.bounds)?;
        finite(&[record.uv_origin, record.uv_step])?;
        let len = self.claim::<Vertex>(record.vertices)?.len();
        require(len <= Batch::MAX_VERTICES, "a batch has more than 256 vertices")?;
        self.claim::<u32>(record.for_each_vertex(record.colors))?;

        let skinned = if joint_count == 0 { 0 } else { len };
        let runs = self.claim::<Run>(record.runs)?;
        let weights = self.claim::<u8>(record.for_each_vertex(record.weights))?;
        let covered: u64 = runs.iter().map(|run| u64::from(run.len)).sum();
        require(covered == skinned as u64 && weights.len() == skinned, "a skin does not cover its vertices")?;
        let mut joints = runs.iter().flat_map(|run| run.joints);
        require(joints.all(|joint| u32::from(joint) < joint_count), "a run's joint does not exist")?;

        self.claim::<u8>(record.strips)?;
        let mut stripped = 0;
        for strip in Batch::read(self.file, record).strips() {
            require(strip.len() >= 3, "a strip has fewer than three vertices")?;
            require(strip.iter().all(|&index| usize::from(index) < len), "a strip's vertex does not exist")?;
            stripped += 1 + strip.len();
        }
        require(stripped == record.strips.count as usize, "a batch ends in the middle of a strip")
    }

    fn animation(&mut self, animation: &AnimationRecord) -> Result<(), Error> {
        self.name(animation.name)?;
        require((0.0..=f32::MAX).contains(&animation.duration), "an animation's duration is not a time")?;
        for track in self.claim::<TrackRecord>(animation.tracks)? {
            require(track.node < self.header.nodes.count, "a track's node does not exist")?;
            require(track.keys.count > 0, "a track has no keys")?;
            let mut latest = 0.0;
            let mut in_order = |time: f32| {
                let earliest = core::mem::replace(&mut latest, time);
                require((earliest..=animation.duration).contains(&time), "a track's keys are out of order")
            };
            match track.channel {
                TRANSLATION | SCALE => (self.claim::<VectorKey>(track.keys)?.iter())
                    .try_for_each(|key| in_order(key.time).and(finite(key)))?,
                ROTATION => (self.claim::<RotationKey>(track.keys)?.iter())
                    .try_for_each(|key| in_order(key.time).and(unit(key.rotation())))?,
                _ => return Err(Error::Invalid("a track has an unknown channel")),
            }
        }
        Ok(())
    }
}

/// For a value that is made of `f32` alone.
fn finite<T: Pod>(value: &T) -> Result<(), Error> {
    require(cast_slice::<u8, f32>(bytes_of(value)).iter().all(|n| n.is_finite()), "a number is not finite")
}

fn unit(rotation: [f32; 4]) -> Result<(), Error> {
    require((0.999..1.001).contains(&dot(rotation, rotation)), "a rotation's length is not one")
}
