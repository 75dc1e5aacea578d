//! Draws a scene tile by tile. Like the hardware, it finds what is in front first, and shades only that.

mod colour;
mod plane;
mod sampler;
mod shader;
mod target;
mod volumes;

pub(super) use target::Target;

use super::control::{List, TILE};
use super::registers::ISP_BACKGND_D;
use super::scene::{Region, Scene, Triangle};
use super::vram::Vram;
use colour::Colour;
use plane::Plane;
use shader::{Context, Shader};
use target::Image;
use volumes::Volumes;

const PIXELS: usize = TILE * TILE;

/// The depth test of punch-through and sorted polygons, whatever their own: as near, or nearer.
const NOT_BEHIND: u32 = 0b110;

/// The tag of a pixel that an earlier pass has finished.
const FINISHED: u32 = u32::MAX;

fn passes(test: u32, new: f32, old: f32) -> bool {
    test >> (u32::from(new >= old) + u32::from(new > old)) & 1 != 0
}

/// Calls `visit` with the index and depth of each pixel of the tile that `triangle` covers.
fn rasterise(scene: &Scene, region: &Region, triangle: &Triangle, mut visit: impl FnMut(usize, f32)) {
    let mut plane = None;
    triangle.for_each_span(region.origin, scene.sample_offset(), |row, columns| {
        let depth = plane.get_or_insert_with(|| Plane::depth(triangle, region.origin, scene.sample_offset()));
        for column in columns {
            visit(row * TILE + column, depth.at(column as f32, row as f32));
        }
    });
}

/// A triangle in the current tile, with its shaders once a pixel needs them.
struct Surface<'a> {
    triangle: &'a Triangle,
    /// Outside and inside a modifier volume.
    shaders: [Option<Box<Shader>>; 2],
}

struct Tile<'a> {
    context: Context<'a>,
    depth: [f32; PIXELS],
    /// Which of `surfaces` is in front.
    tags: [u32; PIXELS],
    /// The accumulation buffer, and the secondary one.
    colours: [[Colour; 2]; PIXELS],
    surfaces: Vec<Surface<'a>>,
    volumes: Volumes,
    /// The depth and tag of the translucent surfaces at each pixel.
    layers: Vec<Vec<(f32, u32)>>,
}

pub(super) fn draw(scene: &Scene, textures: &Vram) -> Image {
    let mut image = scene.target.blank_image();
    let mut tile = Tile {
        context: Context::new(scene, textures),
        depth: [0.0; PIXELS],
        tags: [FINISHED; PIXELS],
        colours: [[Colour::default(); 2]; PIXELS],
        surfaces: Vec::new(),
        volumes: Volumes::new(),
        layers: vec![Vec::new(); PIXELS],
    };
    for region in &scene.regions {
        tile.draw_solids(region);
        tile.draw_translucent(region);
        if region.stores {
            image.put_tile(region.origin, tile.colours.iter().map(|[primary, _]| primary.pack()));
        }
    }
    image
}

impl<'a> Tile<'a> {
    fn add(&mut self, triangle: &'a Triangle) -> u32 {
        self.surfaces.push(Surface { triangle, shaders: [None, None] });
        self.surfaces.len() as u32 - 1
    }

    /// The shader of a surface, as the modifier volumes affect it at this pixel and depth.
    fn shader(&mut self, region: &Region, tag: u32, pixel: usize, depth: f32) -> (&Shader, &Context<'a>) {
        let Surface { triangle, shaders } = &mut self.surfaces[tag as usize];
        let modified = triangle.shadowed && self.volumes.modify(pixel, depth);
        let new = || Box::new(Shader::new(triangle, modified, region.origin, &self.context));
        (shaders[usize::from(modified)].get_or_insert_with(new), &self.context)
    }

    fn draw_solids(&mut self, region: &Region) {
        let scene = self.context.scene;
        self.surfaces.clear();
        self.volumes.clear();
        self.tags.fill(FINISHED);
        if region.clears {
            let background = self.add(&scene.background);
            self.tags.fill(background);
            self.depth.fill(f32::from_bits(scene.settings.registers[ISP_BACKGND_D]));
        }
        for triangle in scene.triangles_of(region, List::Opaque) {
            let (tag, test, writes) = (self.add(triangle), triangle.isp.depth_test(), triangle.isp.writes_depth());
            rasterise(scene, region, triangle, |pixel, depth| {
                if passes(test, depth, self.depth[pixel]) {
                    self.tags[pixel] = tag;
                    if writes {
                        self.depth[pixel] = depth;
                    }
                }
            });
        }
        for triangle in scene.triangles_of(region, List::PunchThrough) {
            let tag = self.add(triangle);
            rasterise(scene, region, triangle, |pixel, depth| {
                if passes(NOT_BEHIND, depth, self.depth[pixel]) {
                    let (shader, context) = self.shader(region, tag, pixel, depth);
                    if context.punches_through(shader.shade(pixel, context)) {
                        (self.tags[pixel], self.depth[pixel]) = (tag, depth);
                    }
                }
            });
        }
        self.volumes.gather(scene, region, List::OpaqueModifier);
        for pixel in 0..PIXELS {
            if self.tags[pixel] != FINISHED {
                let (shader, context) = self.shader(region, self.tags[pixel], pixel, self.depth[pixel]);
                self.colours[pixel][0] = shader.shade(pixel, context);
            }
        }
    }

    fn draw_translucent(&mut self, region: &Region) {
        let scene = self.context.scene;
        self.volumes.gather(scene, region, List::TranslucentModifier);
        for triangle in scene.triangles_of(region, List::Translucent) {
            let tag = self.add(triangle);
            let test = if region.presorted { triangle.isp.depth_test() } else { NOT_BEHIND };
            rasterise(scene, region, triangle, |pixel, depth| {
                if passes(test, depth, self.depth[pixel]) {
                    self.layers[pixel].push((depth, tag));
                    if region.presorted && triangle.isp.writes_depth() {
                        self.depth[pixel] = depth;
                    }
                }
            });
        }
        for pixel in 0..PIXELS {
            if self.layers[pixel].is_empty() {
                continue;
            }
            let mut layers = std::mem::take(&mut self.layers[pixel]);
            if !region.presorted {
                layers.sort_by(|a, b| a.0.total_cmp(&b.0));
            }
            let mut buffers = self.colours[pixel];
            for (depth, tag) in layers.drain(..) {
                let (shader, context) = self.shader(region, tag, pixel, depth);
                shader.blend(shader.shade(pixel, context), &mut buffers);
            }
            (self.colours[pixel], self.layers[pixel]) = (buffers, layers);
        }
    }
}
