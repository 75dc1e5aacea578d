//! COLLADA's skins.

use std::collections::HashMap;

use glam::DAffine3;
use roxmltree::NodeId;

use super::Reader;
use super::xml::{self, Element, child, children};
use crate::Result;
use crate::model::scene::{Influence, Joint, Mesh};

/// The nodes that a joint's name may mean.
pub(super) struct Bones<'a>(HashMap<&'a str, Vec<(Element<'a>, usize)>>);

impl<'a> Bones<'a> {
    pub fn new(root: Element<'a>, nodes: &HashMap<NodeId, usize>) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for attribute in ["sid", "id", "name"] {
            for element in root.descendants() {
                if let Some((name, &node)) = element.attribute(attribute).zip(nodes.get(&element.id())) {
                    by_name.entry(name).or_default().push((element, node));
                }
            }
        }
        Self(by_name)
    }

    /// Two skeletons may use the same names, so one under `roots` is preferred.
    fn find(&self, name: &str, roots: &[Element<'a>]) -> Option<usize> {
        let is_foreign = |element: &Element<'a>| !element.ancestors().any(|ancestor| roots.contains(&ancestor));
        self.0.get(name)?.iter().min_by_key(|(element, _)| is_foreign(element)).map(|&(_, node)| node)
    }
}

/// A bind shape should place a mesh in the world, but from 2.80 on, Blender's places it within its parent.
fn has_local_bind_shapes(root: Element) -> bool {
    let tool = child(root, "asset").and_then(|asset| xml::descendant(asset, "authoring_tool")).map(xml::text);
    tool.and_then(|tool| tool.strip_prefix("Blender ")).is_some_and(|release| release >= "2.8")
}

impl<'a> Reader<'a> {
    pub(super) fn add_skin(
        &mut self,
        mesh: &mut Mesh,
        skin: Element<'a>,
        bones: &Bones<'a>,
        instance: Element<'a>,
        node: usize,
    ) -> Result<()> {
        let shape = child(skin, "bind_shape_matrix").map(|shape| self.xml.array(shape)).transpose()?;
        let mut shape = shape.map_or(DAffine3::IDENTITY, xml::matrix);
        if has_local_bind_shapes(skin.document().root_element()) {
            let parents = std::iter::successors(self.scene.nodes[node].parent, |&node| self.scene.nodes[node].parent);
            shape = parents.fold(shape, |inner, parent| self.scene.nodes[parent].rest.matrix() * inner);
        }
        let roots: Vec<_> =
            children(instance, "skeleton").filter_map(|root| self.xml.find(xml::text(root), "node")).collect();
        let joints = self.xml.require(skin, "joints")?;
        let matrices = self.source(self.input(joints, "INV_BIND_MATRIX")?)?;
        let names = self.xml.follow(self.input(joints, "JOINT")?, "source", "source")?;
        let names = child(names, "Name_array").or(child(names, "IDREF_array")).map_or("", xml::text);

        // The last joint is the mesh's own node, for the vertices that no bone moves.
        let unmoved = Joint { node, inverse_bind: shape };
        let joint = |(n, name)| {
            let inverse_bind = xml::matrix(matrices.get(n, [0.0; 16])?.map(f64::from)) * shape;
            Some(Joint { node: bones.find(name, &roots)?, inverse_bind })
        };
        mesh.joints = names.split_whitespace().enumerate().map(|named| joint(named).unwrap_or(unmoved)).collect();
        let last = mesh.joints.len();
        mesh.joints.push(unmoved);

        let table = self.xml.require(skin, "vertex_weights")?;
        let (width, weight_input) = (self.width(table)?, self.input(table, "WEIGHT")?);
        let weights = self.source(weight_input)?;
        let joint_at = self.xml.count(self.input(table, "JOINT")?, "offset", 0)?;
        let weight_at = self.xml.count(weight_input, "offset", 0)?;
        let counts: Vec<usize> = self.xml.numbers(self.xml.require(table, "vcount")?)?;
        let indices: Vec<isize> = self.xml.numbers(self.xml.require(table, "v")?)?;
        let mut pairs = indices.chunks_exact(width).map(|indices| {
            let weight = weights.get(indices[weight_at] as usize, [0.0]).unwrap_or_default()[0];
            ((indices[joint_at] as usize).min(last), f64::from(weight))
        });
        for position in 0..mesh.geometry.positions.len() {
            let count = counts.get(position).copied().unwrap_or(0);
            mesh.influences.push(Influence::strongest(pairs.by_ref().take(count), last));
        }
        Ok(())
    }
}
