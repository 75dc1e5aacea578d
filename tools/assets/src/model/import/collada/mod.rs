//! Reads COLLADA 1.4 and 1.5.

mod material;
mod mesh;
mod skin;
mod xml;

use std::collections::HashMap;
use std::f64::consts::FRAC_PI_2;

use glam::{DAffine3, DQuat, DVec3};
use roxmltree::NodeId;

use crate::model::material::Material;
use crate::model::placement::{move_roots, resize};
use crate::model::scene::{Mesh, Scene};
use crate::model::space::{turn, z_up_to_y_up};
use crate::{Job, Result};
use xml::{Element, Xml, child, children, descendant};

struct Reader<'a> {
    xml: Xml<'a>,
    scene: Scene,
    materials: HashMap<NodeId, usize>,
    sources: mesh::Sources,
    /// Where each `<node>` first went in the scene.
    nodes: HashMap<NodeId, usize>,
}

pub(super) fn read(job: &Job) -> Result<Scene> {
    let text = job.text()?;
    let document = xml::parse(job, &text)?;
    let root = document.root_element();
    let xml = Xml::new(job, root);
    let chosen = child(root, "scene").and_then(|scene| child(scene, "instance_visual_scene"));
    let chosen = chosen.and_then(|instance| xml.find(instance.attribute("url")?, "visual_scene"));
    let chosen = chosen.or_else(|| descendant(root, "visual_scene"));
    let chosen = chosen.ok_or_else(|| job.error("it has no COLLADA <visual_scene>; export it again"))?;

    let (scene, materials, sources, nodes) = Default::default();
    let mut reader = Reader { xml, scene, materials, sources, nodes };
    let instances = reader.add_nodes(chosen)?;
    reader.add_meshes(root, &instances)?;
    if children(root, "library_animations").any(|library| descendant(library, "channel").is_some()) {
        job.warn("its animation is left out; export glTF or FBX to keep it");
    }

    let stated = |name| child(child(root, "asset")?, name);
    let tool = stated("contributor").and_then(|contributor| child(contributor, "authoring_tool"));
    if tool.is_some_and(|tool| xml::text(tool).starts_with("Blender ")) {
        reader.scene.materials.iter_mut().for_each(Material::convert_linear_colors);
    }
    if let Some((unit, metres)) = stated("unit").and_then(|unit| Some((unit, unit.attribute("meter")?))) {
        resize(&mut reader.scene, reader.xml.number(unit, metres.trim())?);
    }
    match stated("up_axis").map(xml::text) {
        Some("Z_UP") => move_roots(&mut reader.scene, z_up_to_y_up(), DVec3::ZERO),
        Some("X_UP") => move_roots(&mut reader.scene, DQuat::from_rotation_z(FRAC_PI_2), DVec3::ZERO),
        _ => {}
    }
    Ok(reader.scene)
}

impl<'a> Reader<'a> {
    /// Returns each instance of a geometry or a controller, with its node.
    fn add_nodes(&mut self, visual_scene: Element<'a>) -> Result<Vec<(Element<'a>, usize)>> {
        let mut pending: Vec<_> = visual_scene.children().rev().map(|element| (element, None)).collect();
        let mut instances = Vec::new();
        // Nodes that instance each other multiply, or never end.
        let mut allowance = 1_000_000 + visual_scene.document().descendants().len();
        while let Some((element, parent)) = pending.pop() {
            match (element.tag_name().name(), parent) {
                ("node", _) => {
                    allowance = allowance.checked_sub(element.children().count()).ok_or_else(|| {
                        self.xml.error(element, "its nodes instance each other too often; export it again")
                    })?;
                    let name = element.attribute("name").or(element.attribute("id")).unwrap_or_default();
                    let node = self.scene.add_node_at(name, parent, self.matrix(element)?);
                    let node = node.map_err(|cause| self.xml.error(element, cause))?;
                    self.nodes.entry(element.id()).or_insert(node);
                    pending.extend(element.children().rev().map(|child| (child, Some(node))));
                }
                ("instance_node", _) => pending.push((self.xml.follow(element, "url", "node")?, parent)),
                ("instance_geometry" | "instance_controller", Some(node)) => instances.push((element, node)),
                _ => {}
            }
        }
        Ok(instances)
    }

    fn matrix(&self, node: Element) -> Result<DAffine3> {
        let xml = &self.xml;
        node.children().try_fold(DAffine3::IDENTITY, |outer, step| {
            let inner = match step.tag_name().name() {
                "matrix" => xml::matrix(xml.array(step)?),
                "translate" => DAffine3::from_translation(xml.array(step)?.into()),
                "scale" => DAffine3::from_scale(xml.array(step)?.into()),
                "rotate" => {
                    let [axis @ .., degrees] = xml.array::<4>(step)?;
                    DAffine3::from_quat(turn(axis.into(), degrees.to_radians()))
                }
                "lookat" => {
                    let numbers = xml.array::<9>(step)?;
                    let [eye, target, up] = [0, 3, 6].map(|at| DVec3::from_slice(&numbers[at..]));
                    Some(DAffine3::look_at_rh(eye, target, up).inverse())
                        .filter(DAffine3::is_finite)
                        .unwrap_or_default()
                }
                "skew" => {
                    xml.job.warn("<skew> is left out; export it with its transforms as matrices");
                    DAffine3::IDENTITY
                }
                _ => DAffine3::IDENTITY,
            };
            Ok(outer * inner)
        })
    }

    fn add_meshes(&mut self, root: Element<'a>, instances: &[(Element<'a>, usize)]) -> Result<()> {
        let (bones, mut meshes) = (skin::Bones::new(root, &self.nodes), HashMap::new());
        for &(instance, node) in instances {
            let is_controlled = instance.tag_name().name() == "instance_controller";
            let target = self.xml.follow(instance, "url", if is_controlled { "controller" } else { "geometry" })?;
            let key = (target.id(), self.bindings(instance)?, is_controlled.then_some(node));
            let mesh = match meshes.get(&key) {
                Some(&mesh) => mesh,
                None => {
                    let mut mesh = Mesh::rigid(self.geometry(self.geometry_under(target)?, &key.1)?);
                    if let Some(skin) = child(target, "skin") {
                        self.add_skin(&mut mesh, skin, &bones, instance, node)?;
                    }
                    self.scene.add_mesh(mesh).map_err(|cause| self.xml.error(instance, cause))?
                }
            };
            meshes.insert(key, mesh);
            self.scene.show(node, mesh).map_err(|cause| self.xml.error(instance, cause))?;
        }
        Ok(())
    }

    /// A skin may work on a morph, which works on a geometry.
    fn geometry_under(&self, mut target: Element<'a>) -> Result<Element<'a>> {
        for kind in ["skin", "morph"] {
            let Some(controller) = child(target, kind) else { continue };
            let morph = controller.attribute("source").and_then(|source| self.xml.find(source, "controller"));
            target = morph
                .filter(|&morph| morph != target)
                .map_or_else(|| self.xml.follow(controller, "source", "geometry"), Ok)?;
            if kind == "morph" {
                self.xml.job.warn(super::MORPHS_LEFT_OUT);
            }
        }
        Ok(target)
    }
}
