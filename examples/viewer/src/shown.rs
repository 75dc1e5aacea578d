//! A model with its textures, in its current pose.

use alloc::{rc::Rc, string::String, vec, vec::Vec};

use dc_formats::model::{self, Affine, Batch, Bounds, Material, Mesh, Model, Opacity, Transform};
use dc_hal::{math, println};
use dc_pvr::list::Polygons;
use dc_pvr::{Filter, Frame, Gpu, Image, PixelFormat, Style, Texture, Vertex, Wrap};

use crate::about;
use crate::camera::{Camera, Fit};
use crate::disc::Disc;
use crate::project::Projector;

/// How many moments of an animation are kept on the screen.
const FITTED_MOMENTS: usize = 8;

/// The list that a surface's transparency calls for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    Opaque,
    CutOut,
    Translucent,
}

pub struct Shown<'a> {
    model: Model<'a>,
    /// One for each material.
    looks: Vec<Look<'a>>,
    fit: Fit,
    /// Nothing while it stands at rest.
    animation: Option<usize>,
    time: f32,
    pose: Vec<Transform>,
    placements: Vec<Affine>,
    /// Strips share vertices, so each of a batch's is projected and lit once, into here.
    projected: [Vertex; Batch::MAX_VERTICES],
}

struct Look<'a> {
    material: Material<'a>,
    texture: Option<Rc<Texture>>,
    layer: Layer,
}

/// Every batch that the model draws, with its node and its mesh.
pub fn batches(model: Model<'_>) -> impl Iterator<Item = (usize, Mesh<'_>, Batch<'_>)> {
    meshes(model)
        .flat_map(|(node, mesh)| mesh.parts().flat_map(|part| part.batches()).map(move |batch| (node, mesh, batch)))
}

fn meshes(model: Model<'_>) -> impl Iterator<Item = (usize, Mesh<'_>)> {
    model.nodes().filter_map(move |node| Some((node.index(), model.mesh(node.mesh()?))))
}

impl<'a> Shown<'a> {
    pub fn load(model: Model<'a>, path: &str, disc: &Disc, gpu: &mut Gpu) -> Result<Self, String> {
        // Many OBJ files come with a picture but nothing that ties the two together.
        let names_no_texture = model.materials().all(|material| material.texture.is_none());
        let has_uvs = batches(model).any(|(_, _, batch)| batch.uv_grid.step != [0.0; 2]);
        let guess = disc.likely_texture(path).filter(|_| names_no_texture && has_uvs);

        let (mut textures, mut looks) = (Textures::default(), Vec::new());
        for material in model.materials() {
            let texture = material.texture.or(guess).map(|path| textures.get(path, disc, gpu)).transpose()?;
            looks.push(Look { material, layer: layer(&material, texture.as_deref()), texture });
        }
        let mut shown = Self {
            model,
            looks,
            fit: Fit::new(model.bounds(), core::iter::empty()),
            animation: None,
            time: 0.0,
            pose: vec![Transform::IDENTITY; model.nodes().len()],
            placements: vec![Affine::IDENTITY; model.nodes().len()],
            projected: [Vertex::new(0.0, 0.0, 1.0); _],
        };
        shown.refit();
        Ok(shown)
    }

    /// Goes on to the next animation, or after the last, back to rest.
    pub fn play_next(&mut self) {
        let next = self.animation.map_or(0, |index| index + 1);
        self.animation = self.model.animations().nth(next).map(|animation| {
            println!("playing {:?}", animation.name());
            next
        });
        self.refit();
    }

    pub fn advance(&mut self, seconds: f32) {
        let duration = self.duration();
        if duration > 0.0 {
            let time = self.time + seconds;
            self.go_to(time - duration * math::floor(time / duration));
        }
    }

    fn duration(&self) -> f32 {
        self.animation
            .and_then(|index| self.model.animations().nth(index))
            .map_or(0.0, |animation| animation.duration())
    }

    fn go_to(&mut self, time: f32) {
        self.time = time;
        match self.animation.and_then(|index| self.model.animations().nth(index)) {
            Some(animation) => animation.sample(time, &mut self.pose),
            None => self.pose.iter_mut().zip(self.model.nodes()).for_each(|(transform, node)| *transform = node.rest()),
        }
        self.model.place(&self.pose, &mut self.placements);
    }

    /// Fits all that the animation sweeps through into the camera's ball, and starts it.
    fn refit(&mut self) {
        let (duration, mut moments) = (self.duration(), Vec::new());
        for moment in (0..if duration > 0.0 { FITTED_MOMENTS } else { 1 }).rev() {
            self.go_to(duration * moment as f32 / (FITTED_MOMENTS - 1) as f32);
            moments.push(self.placements.clone());
        }
        let model = self.model;
        let points = || {
            let posed = |placements| {
                batches(model).flat_map(move |(node, mesh, batch)| mesh.positions(batch, node, placements))
            };
            moments.iter().map(Vec::as_slice).flat_map(posed)
        };
        self.fit = Fit::new(Bounds::around(points()), points());
    }

    /// Nothing is culled, since many models have open or inside-out faces.
    pub fn draw(&mut self, frame: &mut Frame<'_, impl Polygons>, camera: &Camera, screen: [f32; 2], layer: Layer) {
        let projector = Projector { camera, view: camera.matrix(screen), fit: self.fit, placements: &self.placements };
        for (node, mesh) in meshes(self.model) {
            for part in mesh.parts().filter(|part| self.looks[part.material()].layer == layer) {
                let look = &self.looks[part.material()];
                let mut strips = frame.draw(&look.style());
                for batch in part.batches() {
                    projector.project(node, mesh, batch, &look.material, &mut self.projected);
                    for strip in batch.strips() {
                        strips.strip_with(strip, |&index| self.projected[usize::from(index)]);
                    }
                }
            }
        }
    }
}

impl Look<'_> {
    fn style(&self) -> Style<'_> {
        let [u, v] = self.material.wrap.map(|wrap| match wrap {
            model::Wrap::Repeat => Wrap::Repeat,
            model::Wrap::Mirror => Wrap::Mirror,
            model::Wrap::Clamp => Wrap::Clamp,
        });
        let filter = if self.material.is_pixelated { Filter::Nearest } else { Filter::Bilinear };
        Style::new().with_texture(self.texture.as_deref()).with_wrap(u, v).with_filter(filter)
    }
}

fn layer(material: &Material<'_>, texture: Option<&Texture>) -> Layer {
    match (material.opacity, texture.map(Texture::format)) {
        (Opacity::Translucent, _) | (Opacity::OfTexture, Some(PixelFormat::Argb4444)) => Layer::Translucent,
        (Opacity::Opaque, _) | (Opacity::OfTexture, None | Some(PixelFormat::Rgb565 | PixelFormat::Yuv422)) => {
            Layer::Opaque
        }
        _ => Layer::CutOut,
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
