//! Writes a model file.

use alloc::{vec, vec::Vec};

use bytemuck::{Pod, Zeroable};

use super::layout::{
    AnimationRecord, BatchRecord, Header, MaterialRecord, MeshRecord, NONE, NodeRecord, PartRecord, ROTATION, SCALE,
    SIGNATURE, Span, TRANSLATION, TrackRecord,
};
use super::{Batch, Bounds, Grid, Joint, Keys, Material, Model, Track, Transform};
use crate::{Buffer, Error, buffer::LINE, error::require};

/// Collects the pieces of a `.dcmesh` file. Each kind is numbered from zero in the order added, and a piece may name
/// one of another kind that is added later. [`Builder::finish`] reports any mistake.
#[derive(Debug)]
pub struct Builder {
    file: Vec<u8>,
    materials: Vec<MaterialRecord>,
    meshes: Vec<MeshRecord>,
    nodes: Vec<NodeRecord>,
    animations: Vec<AnimationRecord>,
    /// Of the next mesh.
    parts: Vec<PartRecord>,
    has_uneven_batch: bool,
}

impl Builder {
    /// Starts an empty model.
    pub fn new() -> Self {
        Self {
            file: vec![0; size_of::<Header>()],
            materials: Vec::new(),
            meshes: Vec::new(),
            nodes: Vec::new(),
            animations: Vec::new(),
            parts: Vec::new(),
            has_uneven_batch: false,
        }
    }

    /// Adds a material, and returns its number.
    pub fn add_material(&mut self, material: Material<'_>) -> usize {
        let name = pack(&mut self.file, material.name.as_bytes());
        let texture = pack(&mut self.file, material.texture.unwrap_or_default().as_bytes());
        self.materials.push(material.record(name, texture));
        self.materials.len() - 1
    }

    /// Adds a part to the mesh that [`Builder::add_mesh`] will end.
    pub fn add_part<'b>(&mut self, material: usize, batches: impl IntoIterator<Item = Batch<'b>>) {
        let records: Vec<_> = batches.into_iter().map(|batch| self.add_batch(batch)).collect();
        let batches = align(&mut self.file, &records);
        self.parts.push(PartRecord { batches, material: material as u32, reserved: 0 });
    }

    /// A batch's arrays lie together, so that they never evict each other from the direct-mapped cache.
    fn add_batch(&mut self, batch: Batch<'_>) -> BatchRecord {
        let lengths = [batch.colors.len(), batch.weights.len()];
        self.has_uneven_batch |= lengths.iter().any(|&len| len != 0 && len != batch.vertices.len());
        let file = &mut self.file;
        BatchRecord {
            bounds: batch.bounds,
            uv_origin: batch.uv_grid.origin,
            uv_step: batch.uv_grid.step,
            vertices: align(file, batch.vertices),
            colors: pack(file, batch.colors).offset,
            runs: pack(file, batch.runs),
            weights: pack(file, batch.weights).offset,
            strips: pack(file, batch.strip_bytes),
        }
    }

    /// Makes a mesh of the parts added since the last, and returns its number.
    pub fn add_mesh(&mut self, bounds: Bounds, grid: Grid<3>, joints: &[Joint]) -> usize {
        let parts = align(&mut self.file, &core::mem::take(&mut self.parts));
        let joints = pack(&mut self.file, joints);
        self.meshes.push(MeshRecord { bounds, origin: grid.origin, step: grid.step, parts, joints });
        self.meshes.len() - 1
    }

    /// Adds a node after its parent, and returns its number.
    pub fn add_node(&mut self, name: &str, parent: Option<usize>, mesh: Option<usize>, rest: Transform) -> usize {
        let [parent, mesh] = [parent, mesh].map(|index| index.map_or(NONE, |index| index as u32));
        let name = pack(&mut self.file, name.as_bytes());
        self.nodes.push(NodeRecord { name, parent, mesh, rest, ..Zeroable::zeroed() });
        self.nodes.len() - 1
    }

    /// Adds an animation that lasts `duration` seconds.
    pub fn add_animation<'t>(&mut self, name: &str, duration: f32, tracks: impl IntoIterator<Item = Track<'t>>) {
        let file = &mut self.file;
        let record = |track: Track<'_>| {
            let (channel, keys) = match track.keys {
                Keys::Translation(keys) => (TRANSLATION, pack(file, keys)),
                Keys::Rotation(keys) => (ROTATION, pack(file, keys)),
                Keys::Scale(keys) => (SCALE, pack(file, keys)),
            };
            TrackRecord { keys, node: track.node as u32, channel }
        };
        let tracks: Vec<_> = tracks.into_iter().map(record).collect();
        let (name, tracks) = (pack(file, name.as_bytes()), align(file, &tracks));
        self.animations.push(AnimationRecord { name, tracks, duration, ..Zeroable::zeroed() });
    }

    /// Returns the file, or the error that [`Model::parse`] would give for it. `bounds` holds the model at rest.
    pub fn finish(mut self, bounds: Bounds) -> Result<Buffer, Error> {
        require(!self.has_uneven_batch, "a batch needs one colour and weight for each vertex, or none")?;
        require(self.parts.is_empty(), "a part belongs to no mesh")?;
        let header = Header {
            signature: SIGNATURE,
            bounds,
            materials: align(&mut self.file, &self.materials),
            meshes: align(&mut self.file, &self.meshes),
            nodes: align(&mut self.file, &self.nodes),
            animations: align(&mut self.file, &self.animations),
        };
        require(u32::try_from(self.file.len()).is_ok(), "a model must be smaller than 4 GiB")?;
        self.file[..size_of::<Header>()].copy_from_slice(bytemuck::bytes_of(&header));
        let file = Buffer::from(&self.file[..]);
        Model::parse(&file)?;
        Ok(file)
    }
}

impl Default for Builder {
    fn default() -> Self {
        Self::new()
    }
}

/// Appends an array at the start of a cache line.
fn align<T: Pod>(file: &mut Vec<u8>, items: &[T]) -> Span {
    file.resize(file.len().next_multiple_of(LINE), 0);
    pack(file, items)
}

/// Appends an array as early as its type allows.
fn pack<T: Pod>(file: &mut Vec<u8>, items: &[T]) -> Span {
    if items.is_empty() {
        return Span::zeroed();
    }
    file.resize(file.len().next_multiple_of(align_of::<T>()), 0);
    let span = Span { offset: file.len() as u32, count: items.len() as u32 };
    file.extend_from_slice(bytemuck::cast_slice(items));
    span
}
