//! What is drawn behind everything.

mod draw;

use dc_formats::scene::{self, Background, Component, Scene, SkyMapping};

use crate::asset::Texture;
use crate::cache::Handle;
use crate::color;
use crate::module::{Module, Order};
use crate::render::Painter;
use crate::{Color, Engine, Entity, Error, println};

/// What is behind everything. Each scene sets it. All but a plain colour need [`Engine::with_sky`].
///
/// Fog and lights leave it alone. A sky turns with the camera, and never comes nearer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Sky {
    /// One colour, which costs nothing.
    Color(Color),
    /// Colours that change with the height above the horizon.
    Gradient {
        /// Straight up.
        zenith: Color,
        /// All round.
        horizon: Color,
        /// Straight down.
        nadir: Color,
    },
    /// A picture that fills the screen, and stays still.
    Picture(Handle<Texture>),
    /// A panorama: longitude across, with −Z in the middle, and latitude down.
    Sphere(Handle<Texture>),
    /// A cube unfolded to a cross, four wide and three high. The row is left, front (−Z), right and back.
    Cross(Handle<Texture>),
    /// A cube's faces in the order right, left, up, down, front and back: in a row, in a column, or three by two.
    ///
    /// The picture's shape says which. One shaped like a cross, lying or standing, or like a panorama is taken for that.
    Cubemap(Handle<Texture>),
}

impl Default for Sky {
    fn default() -> Self {
        Self::Color(Color::BLACK)
    }
}

impl Sky {
    fn texture(&self) -> Option<&Handle<Texture>> {
        match self {
            Self::Color(_) | Self::Gradient { .. } => None,
            Self::Picture(texture) | Self::Sphere(texture) | Self::Cross(texture) | Self::Cubemap(texture) => {
                Some(texture)
            }
        }
    }
}

/// Every game has this one.
pub(crate) static BACKGROUND: Module =
    Module { scene: Some(begin_scene), frame: Some(set_background), ..Module::new(Order::Effects) };

static MODULE: Module = Module { component: Some(add_component), frame: Some(prepare), ..Module::new(Order::Effects) };

impl Engine {
    /// Draws the gradient, picture or sky that [`sky`](Self::sky) holds.
    #[must_use]
    pub fn with_sky(self) -> Self {
        self.with_painters(&MODULE, &[Painter::Opaque(draw::draw)])
    }
}

fn begin_scene(engine: &mut Engine, scene: &Scene<'_>) -> Result<(), Error> {
    let texture = |path| engine.cache.request_path(path);
    engine.sky = match (scene.background, scene.environment.sky, scene.environment.sky_mapping) {
        (Background::Color(color), ..) => Sky::Color(color::from_scene(color)),
        (Background::Texture(path), ..) => Sky::Picture(texture(path)),
        (Background::Sky, Some(path), SkyMapping::Sphere) => Sky::Sphere(texture(path)),
        (Background::Sky, Some(path), SkyMapping::Cross) => Sky::Cross(texture(path)),
        (Background::Sky, Some(path), SkyMapping::Cubemap) => Sky::Cubemap(texture(path)),
        _ => Sky::default(),
    };
    if let Some(texture) = engine.sky.texture().filter(|_| !engine.has_added(&MODULE)) {
        println!("warning: {} is not drawn behind the scene; call Engine::with_sky", texture.path());
    }
    Ok(())
}

fn set_background(engine: &mut Engine) -> Result<(), Error> {
    engine.gpu.set_background(match engine.sky {
        Sky::Color(color) | Sky::Gradient { horizon: color, .. } => color,
        _ => Color::BLACK,
    });
    Ok(())
}

fn add_component(engine: &mut Engine, _: Entity, component: &Component<'_>) -> Result<bool, Error> {
    let Component::Custom(own) = component else { return Ok(false) };
    if !own.is("SkyGradient") {
        return Ok(false);
    }
    let (zenith, horizon): (scene::Color, _) = (own.get("Zenith")?, own.get("Horizon")?);
    let [zenith, horizon, nadir] = [zenith, horizon, own.get_or("Nadir", horizon)?].map(color::from_scene);
    engine.sky = Sky::Gradient { zenith, horizon, nadir };
    Ok(true)
}

fn prepare(engine: &mut Engine) -> Result<(), Error> {
    engine.sky.texture().map_or(Ok(()), |texture| texture.prepare(&mut engine.gpu).map(drop))
}
