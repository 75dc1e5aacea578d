//! COLLADA's geometry.

use std::collections::HashMap;
use std::rc::Rc;

use roxmltree::NodeId;

use super::Reader;
use super::material::Bindings;
use super::xml::{Element, child, children, descendant};
use crate::Result;
use crate::model::geometry::{Corner, Face, Geometry, Smoothing, fan_triangle, strip_triangle};
use crate::model::import::LINES_LEFT_OUT;
use crate::model::material::pack_color;

pub(super) type Sources = HashMap<NodeId, Rc<Source>>;

/// A table of numbers.
pub(super) struct Source {
    numbers: Vec<f32>,
    stride: usize,
}

impl Source {
    /// A row. Columns that it lacks keep their values from `defaults`.
    pub fn get<const N: usize>(&self, row: usize, mut defaults: [f32; N]) -> Option<[f32; N]> {
        let numbers = self.numbers.chunks_exact(self.stride).nth(row)?;
        defaults.iter_mut().zip(numbers).for_each(|(slot, &number)| *slot = number);
        Some(defaults)
    }
}

/// One of a corner's properties, and which of the corner's indices picks it.
type Input = Option<(Rc<Source>, usize)>;

struct Inputs {
    /// How many indices a corner has.
    width: usize,
    position_at: usize,
    position_count: usize,
    normals: Input,
    uvs: Input,
    colors: Input,
}

impl Inputs {
    fn corner(&self, indices: &[i64]) -> Option<Corner> {
        fn read<const N: usize>(input: &Input, indices: &[i64], defaults: [f32; N]) -> Option<[f32; N]> {
            // A negative index means that this corner has none.
            let row = input.as_ref().and_then(|(source, at)| Some((source, usize::try_from(indices[*at]).ok()?)));
            row.map_or(Some(defaults), |(source, row)| source.get(row, defaults))
        }
        let [color @ .., alpha] = read(&self.colors, indices, [1.0; 4])?;
        Some(Corner {
            position: usize::try_from(indices[self.position_at]).ok().filter(|&index| index < self.position_count)?,
            uv: read(&self.uvs, indices, [0.0; 2])?,
            normal: read(&self.normals, indices, [0.0; 3])?,
            color: pack_color(color, alpha),
        })
    }
}

pub(super) fn inputs<'a>(parent: Element<'a>, semantic: &'a str) -> impl Iterator<Item = Element<'a>> {
    children(parent, "input").filter(move |input| input.attribute("semantic") == Some(semantic))
}

impl<'a> Reader<'a> {
    pub(super) fn input(&self, parent: Element<'a>, semantic: &'a str) -> Result<Element<'a>> {
        let input = inputs(parent, semantic).next();
        input.ok_or_else(|| self.xml.error(parent, format!("the input {semantic} is missing here; export it again")))
    }

    /// How many indices each corner or weight has.
    pub(super) fn width(&self, parent: Element<'a>) -> Result<usize> {
        children(parent, "input").try_fold(1, |width, input| Ok(width.max(self.xml.count(input, "offset", 0)? + 1)))
    }

    pub(super) fn source(&mut self, input: Element<'a>) -> Result<Rc<Source>> {
        let element = self.xml.follow(input, "source", "source")?;
        if !self.sources.contains_key(&element.id()) {
            let array = self.xml.require(element, "float_array")?;
            let mut numbers: Vec<f32> = self.xml.numbers(array)?;
            let accessor = descendant(element, "accessor").unwrap_or(element);
            let (claimed, len) = (self.xml.count(array, "count", 0)?, numbers.len());
            if claimed > len {
                return Err(self
                    .xml
                    .error(array, format!("it claims {claimed} numbers, and has {len}; export it again")));
            }
            numbers.drain(..self.xml.count(accessor, "offset", 0)?.min(len));
            let stride = self.xml.count(accessor, "stride", 1)?.max(1);
            self.sources.insert(element.id(), Rc::new(Source { numbers, stride }));
        }
        Ok(Rc::clone(&self.sources[&element.id()]))
    }

    pub(super) fn geometry(&mut self, element: Element<'a>, bindings: &Bindings) -> Result<Geometry> {
        let Some(mesh) = child(element, "mesh") else {
            self.xml.job.warn(LINES_LEFT_OUT);
            return Ok(Geometry::default());
        };
        let vertices = self.xml.require(mesh, "vertices")?;
        let points = self.source(self.input(vertices, "POSITION")?)?;
        let positions = (0..).map_while(|row| points.get(row, [0.0; 3])).collect();
        let mut geometry = Geometry { positions, faces: Vec::new() };
        for primitive in mesh.children() {
            match primitive.tag_name().name() {
                "lines" | "linestrips" => self.xml.job.warn(LINES_LEFT_OUT),
                "triangles" | "polylist" | "polygons" | "tristrips" | "trifans" => {
                    let symbol = primitive.attribute("material").unwrap_or_default();
                    let (material, uv_set) = match bindings.get(symbol) {
                        Some(&bound) => bound,
                        None => (self.material(symbol)?.unwrap_or_else(|| self.scene.plain_material()), None),
                    };
                    let inputs = self.corner_inputs(primitive, vertices, uv_set, geometry.positions.len())?;
                    self.add_faces(primitive, &inputs, material, &mut geometry.faces)?;
                }
                _ => {}
            }
        }
        Ok(geometry)
    }

    fn corner_inputs(
        &mut self,
        primitive: Element<'a>,
        vertices: Element<'a>,
        uv_set: Option<&str>,
        position_count: usize,
    ) -> Result<Inputs> {
        let (width, position_at) =
            (self.width(primitive)?, self.xml.count(self.input(primitive, "VERTEX")?, "offset", 0)?);
        let mut open = |semantic, set: Option<&str>| -> Result<Input> {
            let own = inputs(primitive, semantic).min_by_key(|input| set.is_some() && input.attribute("set") != set);
            let Some(input) = own.or_else(|| inputs(vertices, semantic).next()) else { return Ok(None) };
            let at = if own.is_some() { self.xml.count(input, "offset", 0)? } else { position_at };
            Ok(Some((self.source(input)?, at)))
        };
        let (normals, uvs, colors) = (open("NORMAL", None)?, open("TEXCOORD", uv_set)?, open("COLOR", None)?);
        Ok(Inputs { width, position_at, position_count, normals, uvs, colors })
    }

    fn add_faces(&self, primitive: Element<'a>, inputs: &Inputs, material: usize, faces: &mut Vec<Face>) -> Result<()> {
        let (xml, kind) = (&self.xml, primitive.tag_name().name());
        let corners = |list: Element| {
            let indices = xml.numbers(list)?;
            let corners: Option<Vec<_>> =
                indices.chunks_exact(inputs.width).map(|indices| inputs.corner(indices)).collect();
            corners.ok_or_else(|| xml.error(list, "a face uses a vertex that does not exist; export it again"))
        };
        let face = |corners: Vec<Corner>| {
            Face::new(corners, material, Smoothing::ByAngle).map_err(|cause| xml.error(primitive, cause))
        };
        let mut polygons: Vec<Vec<Corner>> = Vec::new();
        for list in children(primitive, "p") {
            let all = corners(list)?;
            let triangles = |triangle: fn(usize) -> [usize; 3]| {
                (0..all.len().saturating_sub(2)).map(|n| triangle(n).map(|at| all[at]).into()).collect::<Vec<_>>()
            };
            match kind {
                "triangles" => polygons.extend(all.chunks_exact(3).map(<[_]>::to_vec)),
                "tristrips" => polygons.extend(triangles(strip_triangle)),
                "trifans" => polygons.extend(triangles(fan_triangle)),
                "polygons" => polygons.push(all),
                _ => {
                    let mut rest = &all[..];
                    for len in xml.numbers::<usize>(xml.require(primitive, "vcount")?)? {
                        let polygon = rest
                            .split_off(..len)
                            .ok_or_else(|| xml.error(list, "it has fewer corners than <vcount> says"))?;
                        polygons.push(polygon.to_vec());
                    }
                }
            }
        }
        for polygon in polygons.into_iter().filter(|polygon| polygon.len() >= 3) {
            faces.push(face(polygon)?);
        }
        for pierced in children(primitive, "ph") {
            let (mut all, mut holes) = (face(corners(xml.require(pierced, "p")?)?)?.corners, Vec::new());
            for hole in children(pierced, "h") {
                holes.push(all.len());
                all.extend(face(corners(hole)?)?.corners);
            }
            faces.push(Face { holes, ..face(all)? });
        }
        Ok(())
    }
}
