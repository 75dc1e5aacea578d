//! A model file's tables.

use super::layout::{AnimationRecord, CHECKED, Header, MaterialRecord, MeshRecord, NONE, NodeRecord, SIGNATURE};
use super::{Affine, Animation, Bounds, EXTENSION, Material, Mesh, Transform, check};
use crate::Error;

/// A checked model file.
#[derive(Clone, Copy, Debug)]
pub struct Model<'a> {
    file: &'a [u8],
    bounds: Bounds,
    materials: &'a [MaterialRecord],
    meshes: &'a [MeshRecord],
    nodes: &'a [NodeRecord],
    animations: &'a [AnimationRecord],
}

impl<'a> Model<'a> {
    /// Checks a `.dcmesh` file, in time proportional to its size.
    ///
    /// The bytes must be aligned to 4, and are fastest to draw when aligned to 32, as a [`Buffer`](crate::Buffer) is.
    /// Afterwards every index is in range and every number is finite.
    pub fn parse(file: &'a [u8]) -> Result<Self, Error> {
        check::check(file, &SIGNATURE.read_header(EXTENSION, file)?)?;
        Self::reopen(file)
    }

    /// Opens, in constant time, a file that [`Model::parse`] has accepted before. This spares whoever owns the bytes
    /// from keeping a borrow of them. With any other file, later calls may panic.
    pub fn reopen(file: &'a [u8]) -> Result<Self, Error> {
        let header: Header = SIGNATURE.read_header(EXTENSION, file)?;
        Ok(Self {
            file,
            bounds: header.bounds,
            materials: header.materials.slice(file)?,
            meshes: header.meshes.slice(file)?,
            nodes: header.nodes.slice(file)?,
            animations: header.animations.slice(file)?,
        })
    }

    /// The box around the whole model at rest.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The materials.
    pub fn materials(&self) -> impl ExactSizeIterator<Item = Material<'a>> + use<'a> {
        let file = self.file;
        self.materials.iter().map(move |record| Material::read(file, record).expect(CHECKED))
    }

    /// The meshes.
    pub fn meshes(&self) -> impl ExactSizeIterator<Item = Mesh<'a>> + use<'a> {
        let file = self.file;
        self.meshes.iter().map(move |record| Mesh { file, record })
    }

    /// The mesh that [`Node::mesh`] names.
    ///
    /// # Panics
    ///
    /// If there is none at `index`.
    #[inline]
    pub fn mesh(&self, index: usize) -> Mesh<'a> {
        Mesh { file: self.file, record: &self.meshes[index] }
    }

    /// The nodes, each after its parent.
    #[inline]
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node<'a>> + Clone + use<'a> {
        let file = self.file;
        self.nodes.iter().enumerate().map(move |(index, record)| Node { file, record, index })
    }

    /// The animations.
    pub fn animations(&self) -> impl ExactSizeIterator<Item = Animation<'a>> + use<'a> {
        let Self { file, nodes, .. } = *self;
        self.animations.iter().map(move |record| Animation { file, record, nodes })
    }

    /// The first animation of this name, in any ASCII letter case.
    pub fn animation_named(&self, name: &str) -> Option<Animation<'a>> {
        self.animations().find(|animation| animation.name().eq_ignore_ascii_case(name))
    }

    /// Turns a pose, where each node is within its parent, into placements: where each is within the model.
    ///
    /// # Panics
    ///
    /// If either slice does not have one element for each node.
    pub fn place(&self, pose: &[Transform], placements: &mut [Affine]) {
        assert!(pose.len() == self.nodes.len() && placements.len() == pose.len(), "give one element for each node");
        for (node, transform) in self.nodes().zip(pose) {
            let local = transform.to_affine();
            placements[node.index] = node.parent().map_or(local, |parent| placements[parent] * local);
        }
    }

    /// How many triangles the model draws. A mesh counts once for each node that shows it.
    pub fn triangle_count(&self) -> usize {
        let counts: alloc::vec::Vec<usize> = self.meshes().map(|mesh| mesh.triangle_count()).collect();
        self.nodes().filter_map(|node| node.mesh()).fold(0, |total, mesh| total.saturating_add(counts[mesh]))
    }
}

/// A place in a model's tree: an object, a bone, or a marker.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    file: &'a [u8],
    record: &'a NodeRecord,
    index: usize,
}

impl<'a> Node<'a> {
    /// Its position in [`Model::nodes`], and in a pose.
    #[inline]
    pub fn index(&self) -> usize {
        self.index
    }

    /// The artist's name for it, which may be empty.
    pub fn name(&self) -> &'a str {
        self.record.name.text(self.file).expect(CHECKED)
    }

    /// Its parent's index, which is less than its own.
    #[inline]
    pub fn parent(&self) -> Option<usize> {
        (self.record.parent != NONE).then_some(self.record.parent as usize)
    }

    /// The index of the mesh that it shows.
    #[inline]
    pub fn mesh(&self) -> Option<usize> {
        (self.record.mesh != NONE).then_some(self.record.mesh as usize)
    }

    /// Where it is within its parent while no animation moves it.
    #[inline]
    pub fn rest(&self) -> Transform {
        self.record.rest
    }
}
