//! `.dcmesh`: a tree of nodes that share meshes, with materials, skins and animations.
//!
//! [`Model`] reads a file and [`Builder`] writes one. Y is up, and a strip's first triangle runs anticlockwise when it
//! is seen from the front, unless its node's placement mirrors it.
//!
//! ```
//! use dc_formats::model::{Affine, Model};
//!
//! /// Where every vertex is, half a second into a walk.
//! fn walking(model: Model<'_>) -> Option<Vec<[f32; 3]>> {
//!     let mut pose: Vec<_> = model.nodes().map(|node| node.rest()).collect();
//!     model.animation_named("walk")?.sample(0.5, &mut pose);
//!     let mut placements = vec![Affine::IDENTITY; pose.len()];
//!     model.place(&pose, &mut placements);
//!
//!     let mut points = Vec::new();
//!     for node in model.nodes() {
//!         let Some(mesh) = node.mesh().map(|mesh| model.mesh(mesh)) else { continue };
//!         for batch in mesh.parts().flat_map(|part| part.batches()) {
//!             points.extend(mesh.positions(batch, node.index(), &placements));
//!         }
//!     }
//!     Some(points)
//! }
//! ```

mod animation;
mod check;
mod layout;
mod material;
mod mesh;
mod read;
mod space;
mod write;

pub use animation::{Animation, Keys, RotationKey, Track, VectorKey};
pub use material::{Material, Opacity, Wrap};
pub use mesh::{Batch, Joint, Mesh, Part, Run, Vertex};
pub use read::{Model, Node};
pub use space::{Affine, Bounds, Grid, Sphere, Transform};
pub use write::Builder;

/// The extension of model files.
pub const EXTENSION: &str = "dcmesh";
