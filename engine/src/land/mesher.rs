//! Gathers a fragment's ground, decals and props into models and colliders, a little at a time.

use alloc::vec::Vec;
use core::ops::Range;

use dc_formats::model::{self, Batch, Bounds, Builder, Grid, Material, Sphere, Vertex};

use super::Fragment;
use super::heights::TILES;
use crate::asset::{Model, Texture};
use crate::cache::{Cache, Handle};
use crate::math::{self, Vec3, vec3};
use crate::physics::TriangleMesh;
use crate::{Color, Error};

/// How many steps of the grid make a fragment's side. Vertices can so be four sides from its corner.
const STEPS: usize = 8192;
/// The ground is drawn in squares of so many tiles, each culled by itself.
const PATCH: usize = TILES / 2;

/// A material that holds its own texture.
#[derive(Clone, PartialEq)]
pub(super) struct Coat {
    pub material: Material<'static>,
    pub texture: Option<Handle<Texture>>,
}

impl Coat {
    pub fn plain(texture: Option<&Handle<Texture>>) -> Self {
        Self { material: Material::new("", Color::WHITE.0, None), texture: texture.cloned() }
    }
}

/// A finished batch, as parts of the mesher's lists.
struct Closed {
    coat: usize,
    bounds: Sphere,
    uv_grid: Grid<2>,
    vertices: Range<usize>,
    colors: Range<usize>,
    strips: Range<usize>,
}

/// Its lists keep their memory from one model to the next.
#[derive(Default)]
pub(super) struct Mesher {
    pub step: f32,
    /// The height of the grid's origin, in steps.
    base: i32,
    pub vertices: Vec<Vertex>,
    pub colors: Vec<u32>,
    pub strips: Vec<u8>,
    batches: Vec<Closed>,
    coats: Vec<Coat>,
    /// What is solid.
    pub points: Vec<Vec3>,
    pub triangles: Vec<[u16; 3]>,
}

impl Mesher {
    /// Chooses a fragment's grid, and moves its heights onto that. Neighbours so agree exactly on those that they share.
    pub fn begin(&mut self, fragment: &mut Fragment) -> Result<(), Error> {
        self.clear();
        self.points.clear();
        self.triangles.clear();
        self.step = fragment.size() / STEPS as f32;
        let (scale, middle) = (1.0 / self.step, fragment.heights.corner(TILES / 2, TILES / 2));
        let reach = 2.0 * fragment.size();
        for height in fragment.heights.points.iter_mut() {
            if !((*height - middle).abs() <= reach && height.abs() <= 8192.0) {
                let problem = "a height is not a number, is beyond 8,192, or is over two sides from that of the middle";
                return Err(Error::new("", problem));
            }
            *height = math::floor(*height * scale + 0.5) * self.step;
        }
        self.base = (middle * scale) as i32;
        Ok(())
    }

    fn clear(&mut self) {
        self.vertices.clear();
        self.colors.clear();
        self.strips.clear();
        self.batches.clear();
        self.coats.clear();
    }

    pub fn grid(&self) -> Grid<3> {
        Grid { origin: [0.0, self.base as f32 * self.step, 0.0], step: [self.step; 3] }
    }

    /// The nearest point of the grid to one from the fragment's corner.
    #[inline]
    pub fn snap(&self, point: Vec3) -> [i16; 3] {
        Self::whole(point * (1.0 / self.step) - vec3(0.0, self.base as f32, 0.0))
    }

    #[inline(always)]
    pub fn whole(point: Vec3) -> [i16; 3] {
        // The cast rounds towards zero, so it is given only positive numbers.
        let whole = |value: f32| ((value + 32_768.5) as i32).wrapping_sub(32_768) as i16;
        [whole(point.x), whole(point.y), whole(point.z)]
    }

    #[inline(always)]
    pub fn pack(normal: Vec3) -> [i16; 3] {
        Self::whole(normal * (Vertex::NORMAL_SCALE - 64.0))
    }

    pub fn coat(&mut self, coat: &Coat) -> usize {
        self.coats.iter().position(|known| known == coat).unwrap_or_else(|| {
            self.coats.push(coat.clone());
            self.coats.len() - 1
        })
    }

    /// How many vertices have been added since the last batch was closed.
    pub fn open_vertices(&self) -> usize {
        self.vertices.len() - self.batches.last().map_or(0, |last| last.vertices.end)
    }

    /// Makes a batch of all that has been added since the last.
    pub fn close(&mut self, coat: usize, uv_grid: Grid<2>) {
        let open = &self.vertices[self.vertices.len() - self.open_vertices()..];
        let Some(first) = open.first() else { return };
        let (mut min, mut max) = (first.position, first.position);
        for vertex in open {
            for axis in 0..3 {
                (min[axis], max[axis]) = (min[axis].min(vertex.position[axis]), max[axis].max(vertex.position[axis]));
            }
        }
        let [min, max] = [min, max].map(|corner| Vec3::from(self.grid().point(corner)));
        self.close_within(coat, uv_grid, (min + max) * 0.5, math::length(max - min) * 0.5);
    }

    /// The same, where a sphere round it is known.
    pub fn close_within(&mut self, coat: usize, uv_grid: Grid<2>, center: Vec3, radius: f32) {
        let [vertices, colors, strips] =
            self.batches.last().map_or([0; 3], |last| [last.vertices.end, last.colors.end, last.strips.end]);
        self.batches.push(Closed {
            coat,
            bounds: Sphere { center: center.into(), radius: radius + self.step },
            uv_grid,
            vertices: vertices..self.vertices.len(),
            colors: colors..self.colors.len(),
            strips: strips..self.strips.len(),
        });
    }

    /// Adds a quarter of the ground.
    pub fn add_patch(&mut self, fragment: &Fragment, patch: usize) {
        let (texture, repeats) = fragment.texture.as_ref().map_or((None, 1), |(it, repeats)| (Some(it), *repeats));
        let (coat, heights) = (self.coat(&Coat::plain(texture)), &fragment.heights);
        let [left, top] = [patch % 2 * PATCH, patch / 2 * PATCH];
        for z in top..=top + PATCH {
            for x in left..=left + PATCH {
                let height = self.snap(vec3(0.0, heights.corner(x, z), 0.0))[1];
                let [along_x, along_z] = [x, z].map(|index| (index * (STEPS / TILES)) as i16);
                let (position, normal) = ([along_x, height, along_z], Self::pack(heights.normal(x, z)));
                self.vertices.push(Vertex { position, normal, uv: [along_x, along_z] });
                self.colors.push(fragment.colors[z * (TILES + 1) + x].0);
            }
        }
        for row in 0..PATCH {
            self.strips.push(2 * (PATCH as u8 + 1));
            self.strips.extend((0..2 * (PATCH + 1)).map(|n| ((row + n % 2) * (PATCH + 1) + n / 2) as u8));
        }
        self.close(coat, Grid { origin: [0.0; 2], step: [repeats as f32 / STEPS as f32; 2] });
    }

    /// Makes the whole ground solid.
    pub fn add_floor(&mut self, fragment: &Fragment) {
        let (heights, first) = (&fragment.heights, self.points.len());
        for z in 0..=TILES {
            let point =
                |x: usize| vec3(x as i32 as f32 * heights.tile, heights.corner(x, z), z as i32 as f32 * heights.tile);
            self.points.extend((0..=TILES).map(point));
        }
        // In this order each half of the list, each quarter and so on is a rectangle.
        let even_bits = |n: usize| n & 1 | n >> 1 & 2 | n >> 2 & 4 | n >> 3 & 8;
        for tile in 0..TILES * TILES {
            let near = (first + even_bits(tile >> 1) * (TILES + 1) + even_bits(tile)) as u16;
            let along_z = near + TILES as u16 + 1;
            self.triangles.extend([[near, along_z, near + 1], [near + 1, along_z, along_z + 1]]);
        }
    }

    /// The file of a model of the batches so far, if there are any.
    pub fn take_file(&mut self) -> Result<Option<dc_formats::Buffer>, Error> {
        if self.batches.is_empty() {
            return Ok(None);
        }
        let mut builder = Builder::new();
        for (index, coat) in self.coats.iter().enumerate() {
            let mut material: Material<'_> = coat.material;
            material.texture = coat.texture.as_ref().map(Handle::path);
            let material = builder.add_material(material);
            let batches = self.batches.iter().filter(|batch| batch.coat == index).map(|batch| Batch {
                bounds: batch.bounds,
                uv_grid: batch.uv_grid,
                vertices: &self.vertices[batch.vertices.clone()],
                colors: &self.colors[batch.colors.clone()],
                runs: &[],
                weights: &[],
                strip_bytes: &self.strips[batch.strips.clone()],
            });
            builder.add_part(material, batches);
        }
        let corners = |Sphere { center, radius }| [-radius, radius].map(|reach| center.map(|along: f32| along + reach));
        let bounds = Bounds::around(self.batches.iter().flat_map(|batch| corners(batch.bounds)));
        let mesh = builder.add_mesh(bounds, self.grid(), &[]);
        builder.add_node("", None, Some(mesh), model::Transform::IDENTITY);
        builder.finish(bounds).map(Some).map_err(|cause| Error::new("", cause))
    }

    /// Ends the model whose file that is. The coats hold its textures until then.
    pub fn add_model(&mut self, cache: &Cache, file: dc_formats::Buffer) -> Result<Handle<Model>, Error> {
        let model = cache.add_model("land", file);
        self.clear();
        model
    }

    /// What is solid so far, if anything is.
    pub fn take_solid(&mut self) -> Option<TriangleMesh> {
        let mesh = TriangleMesh::in_order(&self.points, &self.triangles);
        self.points.clear();
        self.triangles.clear();
        mesh
    }
}
