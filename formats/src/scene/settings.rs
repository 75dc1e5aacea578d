//! What holds for a whole scene, or a whole game.

use alloc::vec::Vec;

use super::codec::{self, choices, records};
use super::{Color, WHITE};
use crate::Error;
use crate::signature::Signature;

const ENVIRONMENT: Signature = Signature::new(*b"DCEN", 1);
const PROJECT: Signature = Signature::new(*b"DCPJ", 1);

choices! {
    /// What is drawn behind everything.
    #[non_exhaustive]
    pub enum Background<'a> {
        /// One colour.
        Color(Color) = 0,
        /// A texture that fills the screen.
        Texture(&'a str) = 1,
        /// The environment's sky, or black if it has none.
        Sky = 2,
    }

    /// How a texture wraps the sky.
    #[non_exhaustive]
    pub enum SkyMapping {
        /// Longitude across, latitude down.
        Sphere = 0,
        /// A cube's faces, unfolded to a cross four wide and three high.
        Cross = 1,
        /// A cube's six faces.
        Cubemap = 2,
    }

    /// What the renderer shows of surfaces.
    #[non_exhaustive]
    pub enum DebugView {
        /// The picture as players see it.
        Full = 0,
        /// Normals as colours.
        Normals = 1,
        /// Light alone.
        Lighting = 2,
        /// Colour and texture alone.
        Albedo = 3,
    }

    /// How colliders are drawn.
    pub enum ColliderStyle {
        /// Edges.
        Wire = 0,
        /// Faces.
        Solid = 1,
        /// Edges and faces.
        Both = 2,
    }
}

records! {
    /// Light, sky and fog: part of a scene, or a `.dcenv` file.
    pub struct Environment<'a> {
        /// The way that the sun's light travels, as a unit vector.
        sun_direction: [f32; 3] = [-0.577_350_26; 3],
        /// The sun's colour.
        sun_color: Color = WHITE,
        /// The light that reaches everything, where 1 is full.
        ambient: f32 = 0.3,
        /// The sky's texture.
        sky: Option<&'a str>,
        /// How that wraps the sky.
        sky_mapping: SkyMapping = SkyMapping::Sphere,
        /// The fog, if there is any.
        fog: Option<Fog>,
    }

    /// Fades things with distance.
    pub struct Fog {
        /// What they fade to.
        color: Color = [130, 130, 130, 255],
        /// For fog that thickens exponentially.
        density: f32 = 0.01,
        /// The distance at which it starts.
        start: f32 = 10.0,
        /// The distance at which it hides everything.
        end: f32 = 100.0,
    }

    /// The debug views that a scene starts with.
    pub struct DebugSettings {
        /// What is shown of surfaces.
        view: DebugView = DebugView::Full,
        /// Draw colliders.
        colliders: bool,
        /// How to draw them.
        collider_style: ColliderStyle = ColliderStyle::Wire,
        /// Draw lines from parents to children.
        hierarchy: bool,
        /// Draw a grid on the ground.
        grid: bool,
        /// Mark the selected entity.
        selection: bool,
        /// Mark lights.
        lights: bool,
        /// Draw spawn zones.
        spawn_zones: bool,
        /// The distance between the grid's lines.
        grid_spacing: f32 = 1.0,
        /// The distance between its heavy lines.
        grid_major_spacing: f32 = 10.0,
        /// Its width.
        grid_size: f32 = 100.0,
        /// Its colour.
        grid_color: Color = [255, 255, 255, 102],
    }

    /// A `.dcproject` file.
    pub struct Project<'a> {
        /// The game's title.
        name: &'a str,
        /// The scene to load first.
        start_scene: Option<&'a str>,
        /// The downward acceleration.
        gravity: f32 = 9.81,
        /// The time that one step of the game covers.
        fixed_timestep: f32 = 1.0 / 60.0,
        /// Scales all sound.
        master_volume: f32 = 1.0,
        /// Scales music.
        music_volume: f32 = 1.0,
        /// Scales effects.
        effects_volume: f32 = 1.0,
        /// Show the bars for CPU, GPU and memory.
        show_stats: bool,
    }
}

impl<'a> Environment<'a> {
    /// Checks a `.dcenv` file.
    pub fn parse(file: &'a [u8]) -> Result<Self, Error> {
        codec::read_file(ENVIRONMENT, "dcenv", file)
    }

    /// Makes the file.
    pub fn to_bytes(&self) -> Vec<u8> {
        codec::write_file(ENVIRONMENT, self)
    }
}

impl<'a> Project<'a> {
    /// Checks a `.dcproject` file.
    pub fn parse(file: &'a [u8]) -> Result<Self, Error> {
        codec::read_file(PROJECT, "dcproject", file)
    }

    /// Makes the file.
    pub fn to_bytes(&self) -> Vec<u8> {
        codec::write_file(PROJECT, self)
    }
}
