//! A fragment as its operators describe it.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::decal::Decal;
use super::heights::{Heights, SIDE, TILES};
use super::spot::{TICKS, share_along};
use super::{Area, Cell, Prop, Spot};
use crate::asset::Texture;
use crate::cache::Handle;
use crate::math::{Random, Vec2, Vec3};
use crate::scene::Prefab;
use crate::{Color, Error, Transform};

/// The most props in a fragment, and the most prefabs.
const MOST_PIECES: usize = 1024;

/// Something that an operator puts on the land.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Piece {
    /// Scenery, which is cheap and never changes.
    Prop(Prop),
    /// The entities of a prefab or [a scene](crate::Engine::load_scene_as_prefab), which the player can change.
    Prefab(Prefab),
}

impl From<Prop> for Piece {
    fn from(prop: Prop) -> Self {
        Self::Prop(prop)
    }
}

impl From<Prefab> for Piece {
    fn from(prefab: Prefab) -> Self {
        Self::Prefab(prefab)
    }
}

/// All that is within a radius of a line.
struct Clearing {
    from: Vec2,
    way: Vec2,
    radius: f32,
}

/// What a fragment's operators work on. Its entities are made from this when the last has run.
///
/// It starts level and white, and has ground only if an operator [shapes](Self::shape) it.
pub struct Fragment {
    /// Numbers that follow from the seed, the fragment, the operator and the part.
    pub random: Random,
    cell: Cell,
    corner: Spot,
    size: u32,
    seed: u32,
    /// Which part this is, of how many.
    pub(super) part: (u32, u32),
    pub(super) has_ground: bool,
    pub(super) heights: Heights,
    pub(super) colors: Vec<Color>,
    pub(super) texture: Option<(Handle<Texture>, u32)>,
    pub(super) decals: Vec<Decal>,
    /// Their transforms are from the corner, and from the ground.
    pub(super) props: Vec<(Prop, Transform)>,
    pub(super) things: Vec<(Prefab, Transform)>,
    clearings: Vec<Clearing>,
}

crate::describe::debug_with!(Fragment { cell });

impl Fragment {
    pub(super) fn new(cell: Cell, size: u32, seed: u32) -> Self {
        Self {
            random: Random::new(seed),
            cell,
            corner: Spot::corner_of(cell, size),
            size,
            seed,
            part: (0, 1),
            has_ground: false,
            heights: Heights::new(size),
            colors: vec![Color::WHITE; (TILES + 1) * (TILES + 1)],
            texture: None,
            decals: Vec::new(),
            props: Vec::new(),
            things: Vec::new(),
            clearings: Vec::new(),
        }
    }

    /// Which one it is.
    pub fn cell(&self) -> Cell {
        self.cell
    }

    /// Where it has its least X and Z.
    pub fn corner(&self) -> Spot {
        self.corner
    }

    /// Its side.
    pub fn size(&self) -> f32 {
        self.size as f32
    }

    /// The land's seed.
    pub fn seed(&self) -> u32 {
        self.seed
    }

    /// Which of the operator's [parts](super::FragmentOperator::parts) this is, from 0.
    pub fn part(&self) -> u32 {
        self.part.0
    }

    /// What an operator must touch to be run on it: itself, and one tile beyond.
    pub fn area(&self) -> Area {
        Area::between(self.point(0, 0), self.point(SIDE - 1, SIDE - 1))
    }

    /// The strip of [its area](Self::area) that falls to this part, where the parts share it out.
    pub fn band(&self) -> Area {
        let (part, parts) = (i64::from(self.part.0), i64::from(self.part.1));
        let Area { min, max } = self.area();
        let edge = |part: i64| min.z + (i64::from(max.z + 1 - min.z) * part / parts) as i32;
        Area { min: Spot { z: edge(part), ..min }, max: Spot { z: edge(part + 1) - 1, ..max } }
    }

    /// A tile's side, in a spot's steps.
    fn stride(&self) -> i32 {
        self.size as i32 * (TICKS / TILES as i32)
    }

    /// Counts from the point beyond the corner.
    #[inline]
    fn point(&self, x: usize, z: usize) -> Spot {
        let along = |corner: i32, index: usize| corner.saturating_add((index as i32 - 1) * self.stride());
        Spot { x: along(self.corner.x, x), z: along(self.corner.z, z) }
    }

    /// The columns and the rows of the points in an area.
    fn points_in(&self, area: Area) -> [Range<usize>; 2] {
        let (first, stride) = (self.point(0, 0), self.stride());
        let before = |first: i32, limit: i32| {
            ((limit.saturating_sub(first).clamp(0, SIDE as i32 * stride) + stride - 1) / stride) as usize
        };
        let span = |first: i32, min: i32, max: i32| before(first, min)..before(first, max.saturating_add(1));
        [span(first.x, area.min.x, area.max.x), span(first.z, area.min.z, area.max.z)]
    }

    /// Gives each of the ground's points in an area a new height, from its spot and its height so far.
    ///
    /// Neighbours share points, so a height that depends on which fragment it is leaves a crack.
    pub fn shape(&mut self, area: Area, mut height: impl FnMut(Spot, f32) -> f32) {
        self.has_ground = true;
        let [columns, rows] = self.points_in(area);
        for z in rows {
            for x in columns.clone() {
                let spot = self.point(x, z);
                let own = &mut self.heights.points[z * SIDE + x];
                *own = height(spot, *own);
            }
        }
    }

    /// Gives each of the ground's points in an area a new colour, which multiplies the texture.
    pub fn paint(&mut self, area: Area, mut color: impl FnMut(&Ground) -> Color) {
        let [columns, rows] = self.points_in(area).map(|span| span.start.max(1) - 1..span.end.clamp(1, SIDE - 1) - 1);
        for z in rows {
            for x in columns.clone() {
                let (spot, height, normal) =
                    (self.point(x + 1, z + 1), self.heights.corner(x, z), self.heights.normal(x, z));
                let own = &mut self.colors[z * (TILES + 1) + x];
                *own = color(&Ground { seed: self.seed, spot, height, normal, color: *own });
            }
        }
    }

    /// Covers the ground with a texture, which repeats so many times along each side.
    pub fn set_texture(&mut self, texture: &Handle<Texture>, repeats: u32) {
        self.texture = Some((texture.clone(), repeats));
    }

    /// The ground so far, at a spot in the fragment. The colour is that of the nearest point.
    pub fn ground_at(&self, spot: Spot) -> Ground {
        let point = spot - self.corner;
        let [x, z] = (point / self.heights.tile + 0.5).to_array().map(|along| (along as usize).min(TILES));
        let (height, normal) = (self.heights.plane(point).0, self.heights.facing(point));
        Ground { seed: self.seed, spot, height, normal, color: self.colors[z * (TILES + 1) + x] }
    }

    /// Lays a picture on the ground, such as a stretch of road. What lies outside the fragment is cut off.
    ///
    /// `corners` go round a convex polygon of 3 to 8 sides, each with its place in the texture. The first three of those
    /// set the rest, and the texture may repeat 30 times. Where pictures overlap, the higher `layer` shows.
    pub fn drape(&mut self, texture: &Handle<Texture>, layer: u8, corners: &[(Spot, Vec2)]) -> Result<(), Error> {
        let decal = Decal::new(texture, layer, corners.iter().map(|&(spot, uv)| (spot - self.corner, uv)))?;
        self.decals.extend(decal.filter(|decal| decal.reaches(self.size as f32)));
        Ok(())
    }

    /// Keeps later scattering away from all that is within a radius of a line. For a circle, give one spot twice.
    pub fn reserve(&mut self, from: Spot, to: Spot, radius: f32) {
        self.clearings.push(Clearing { from: from - self.corner, way: to - from, radius });
    }

    /// Whether a circle is clear of all that is reserved.
    pub fn is_free(&self, center: Spot, radius: f32) -> bool {
        let center = center - self.corner;
        self.clearings.iter().all(|clearing| {
            let (point, both) = (center - clearing.from, radius + clearing.radius);
            point.distance_squared(clearing.way * share_along(point, clearing.way)) >= both * both
        })
    }

    /// Puts a piece on the ground at a spot, if that is in this fragment. `pose` then moves, turns and scales it.
    ///
    /// It stands on the finished ground, whatever later operators do to that.
    pub fn put(&mut self, piece: &Piece, spot: Spot, mut pose: Transform) -> Result<(), Error> {
        let side = (self.size as i32 * TICKS) as u32;
        if spot.x.wrapping_sub(self.corner.x) as u32 >= side || spot.z.wrapping_sub(self.corner.z) as u32 >= side {
            return Ok(());
        }
        let point = spot - self.corner;
        pose.translation += Vec3::new(point.x, 0.0, point.y);
        match piece {
            Piece::Prop(prop) if self.props.len() < MOST_PIECES => self.props.push((prop.clone(), pose)),
            Piece::Prefab(prefab) if self.things.len() < MOST_PIECES => self.things.push((prefab.clone(), pose)),
            _ => return Err(Error::new("", "a fragment holds at most 1,024 props and 1,024 prefabs")),
        }
        Ok(())
    }

    /// A piece's pose, from the corner at a height of zero.
    pub(super) fn grounded(&self, mut pose: Transform) -> Transform {
        pose.translation.y += self.heights.plane(Vec2::new(pose.translation.x, pose.translation.z)).0;
        pose
    }
}

/// The ground at one spot, as the operators so far have left it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// The land's seed.
    pub seed: u32,
    /// Where it is.
    pub spot: Spot,
    /// How high.
    pub height: f32,
    /// The way that it faces. Y is 1 on the level, and less on a slope.
    pub normal: Vec3,
    /// What multiplies its texture.
    pub color: Color,
}
