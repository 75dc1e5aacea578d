//! A mesh with its textures, and the loops that draw it.

use alloc::{rc::Rc, string::String, vec, vec::Vec};

use dc_formats::mesh::{self, Mesh, Part, Vertices};
use dc_hal::{math, println};
use dc_pvr::list::Polygons;
use dc_pvr::{Color, Frame, Gpu, Image, PixelFormat, Style, Texture, Vertex};

use crate::about;
use crate::camera::{Camera, Fit};
use crate::disc::Disc;
use crate::light::Lights;

/// The list that a surface's transparency calls for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    Opaque,
    CutOut,
    Translucent,
}

pub struct Model<'a> {
    fit: Fit,
    surfaces: Vec<Surface<'a>>,
}

struct Surface<'a> {
    part: Part<'a>,
    color: Color,
    texture: Option<Rc<Texture>>,
    /// Strips share vertices, so each is projected and lit once, into here.
    projected: Vec<Vertex>,
}

impl<'a> Model<'a> {
    pub fn load(mesh: Mesh<'a>, path: &str, disc: &Disc, gpu: &mut Gpu) -> Result<Self, String> {
        let materials: Vec<_> = mesh.materials().collect();
        // Many OBJ files come with a picture but nothing that ties the two together.
        let names_no_texture = materials.iter().all(|material| material.texture.is_none());
        let guess = disc.likely_texture(path).filter(|_| names_no_texture);

        let mut textures = Textures::default();
        let mut surfaces = Vec::new();
        for part in mesh.parts() {
            let material = materials[part.material()];
            let texture_path = material.texture.or(guess).filter(|_| part.has_uvs());
            surfaces.push(Surface {
                part,
                color: Color(material.color),
                texture: texture_path.map(|path| textures.get(path, disc, gpu)).transpose()?,
                projected: vec![Vertex::new(0.0, 0.0, 1.0); vertices(&part).len()],
            });
        }
        let positions = mesh.parts().flat_map(|part| vertices(&part)).map(|vertex| vertex.position);
        Ok(Self { fit: Fit::new(mesh.bounds(), positions), surfaces })
    }

    /// Projects and lights every vertex.
    pub fn pose(&mut self, camera: &Camera, screen: [f32; 2]) {
        let (fit, lights) = (self.fit, Lights::new(camera));
        math::load_matrix(&camera.matrix(screen));
        for surface in &mut self.surfaces {
            for (vertex, projected) in vertices(&surface.part).iter().zip(&mut surface.projected) {
                let [x, y, z] = fit.apply(vertex.position);
                let [x, y, _, w] = math::transform([x, y, z, 1.0]);
                let depth = 1.0 / w;
                *projected = Vertex::new(x * depth, y * depth, depth)
                    .with_uv(vertex.uv)
                    .with_color(lights.shade(vertex, surface.color));
            }
        }
    }

    /// Draws the latest pose. Nothing is culled, since many models have open or inside-out faces.
    pub fn draw(&self, frame: &mut Frame<'_, impl Polygons>, layer: Layer) {
        for surface in self.surfaces.iter().filter(|surface| surface.layer() == layer) {
            let projected = &surface.projected[..];
            let mut batch = frame.draw(&Style::new().with_texture(surface.texture.as_deref()));
            for strip in surface.part.strips() {
                batch.strip_with(strip, |&index| projected[usize::from(index)]);
            }
        }
    }
}

impl Surface<'_> {
    fn layer(&self) -> Layer {
        let is_solid = self.color.0 >> 24 == 255;
        match self.texture.as_deref().map(Texture::format) {
            None | Some(PixelFormat::Rgb565) if is_solid => Layer::Opaque,
            Some(PixelFormat::Argb1555) if is_solid => Layer::CutOut,
            _ => Layer::Translucent,
        }
    }
}

fn vertices<'a>(part: &Part<'a>) -> &'a [mesh::Vertex] {
    match part.vertices() {
        Vertices::Float(vertices) => vertices,
        _ => panic!("the viewer draws only meshes with full-precision vertices"),
    }
}

/// Loads each texture once, however many materials use it.
#[derive(Default)]
struct Textures<'p>(Vec<(&'p str, Rc<Texture>)>);

impl<'p> Textures<'p> {
    fn get(&mut self, path: &'p str, disc: &Disc, gpu: &mut Gpu) -> Result<Rc<Texture>, String> {
        if let Some((_, texture)) = self.0.iter().find(|(loaded, _)| *loaded == path) {
            return Ok(Rc::clone(texture));
        }
        let file = disc.read(path)?;
        let image = Image::parse(&file).map_err(about(path))?;
        let texture = Rc::new(gpu.load_texture(&image).map_err(about(path))?);
        println!("{path}: {}x{} {:?}", image.width(), image.height(), image.format());
        self.0.push((path, Rc::clone(&texture)));
        Ok(texture)
    }
}
