//! Flat pictures in the world.

mod draw;
mod reel;

use alloc::{borrow::ToOwned, string::String};

use dc_formats::scene::Component;

use crate::cache::{Handle, Region};
use crate::color;
use crate::math::{Vec2, vec2};
use crate::module::{Module, Order};
use crate::render::Painter;
use crate::{Color, Engine, Entity, Error, asset};
use reel::Reel;

/// Room for a view's name, so that changing views does not allocate.
const NAME_BYTES: usize = 32;

/// Which way a [`Sprite`] is turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Facing {
    /// With its entity, in whose XY plane it lies. It is seen from both sides, and reads rightly from +Z.
    Fixed,
    /// Square to the camera, like a glow.
    Camera,
    /// Towards the camera, but only about the vertical, like a tree.
    Upright,
}

/// What is on show.
#[derive(Clone)]
struct Picture {
    region: Region,
    /// Its top left and bottom right, as shares of the artist's picture, whose clear margins may have been trimmed.
    corners: [Vec2; 2],
    is_flipped: bool,
}

#[derive(Clone)]
struct Film {
    atlas: Handle<asset::Sprites>,
    name: String,
    repeats: bool,
    /// `None` until the name has been looked up.
    reel: Option<Reel>,
    event: u32,
}

/// Shows a picture at its entity, whose scale multiplies its size. It needs [`Engine::with_sprites`].
///
/// Lights do not affect it, and fog does. It is cut out or blended as its texture's format and its tint require.
#[derive(Clone)]
pub struct Sprite {
    /// Its width and height. They start as 1.
    pub size: Vec2,
    /// The point of it that is at the entity, from (0, 0) at the top left to (1, 1). It starts in the middle.
    pub pivot: Vec2,
    /// Multiplies its colours and its opacity.
    pub tint: Color,
    /// Which way it is turned. It starts as [`Facing::Camera`].
    pub facing: Facing,
    /// Mirrors it left to right.
    pub flip_x: bool,
    /// Mirrors it top to bottom.
    pub flip_y: bool,
    /// Of two in the same place, the higher is in front. Each one counts as a thousandth of a unit.
    pub z_order: i32,
    /// Whether it adds light to what is behind it.
    pub is_additive: bool,
    /// Whether its texels are drawn as squares.
    pub is_pixelated: bool,
    /// Whether it is drawn.
    pub is_visible: bool,
    /// How fast a view plays, where 1 is as it was made.
    pub speed: f32,
    picture: Option<Picture>,
    film: Option<Film>,
}

crate::describe::debug_with!(Sprite { size, tint, facing, is_visible });

impl Sprite {
    /// Shows a texture, or a [`Region`] of one.
    pub fn new(picture: impl Into<Region>) -> Self {
        let picture = Picture { region: picture.into(), corners: [Vec2::ZERO, Vec2::ONE], is_flipped: false };
        Self::showing(Some(picture), None)
    }

    /// Shows something from an atlas, as [`play`](Self::play) does.
    pub fn from_atlas(atlas: Handle<asset::Sprites>, name: &str) -> Self {
        let mut film = Film { atlas, name: String::with_capacity(NAME_BYTES), repeats: true, reel: None, event: 0 };
        film.name.push_str(name);
        Self::showing(None, Some(film))
    }

    fn showing(picture: Option<Picture>, film: Option<Film>) -> Self {
        Self {
            size: Vec2::ONE,
            pivot: Vec2::splat(0.5),
            tint: Color::WHITE,
            facing: Facing::Camera,
            flip_x: false,
            flip_y: false,
            z_order: 0,
            is_additive: false,
            is_pixelated: false,
            is_visible: true,
            speed: 1.0,
            picture,
            film,
        }
    }

    /// Sets [`size`](Self::size).
    #[must_use]
    pub fn with_size(self, size: Vec2) -> Self {
        Self { size, ..self }
    }

    /// Sets [`tint`](Self::tint).
    #[must_use]
    pub fn with_tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Sets [`facing`](Self::facing).
    #[must_use]
    pub fn with_facing(self, facing: Facing) -> Self {
        Self { facing, ..self }
    }

    /// Sets [`is_additive`](Self::is_additive).
    #[must_use]
    pub fn additive(self) -> Self {
        Self { is_additive: true, ..self }
    }

    /// Repeats a view of its atlas (`walk`) or one of a view's loops (`walk/left`), or shows a sprite by name or number.
    ///
    /// If that is repeating already nothing changes, so this can be called every step. A name that the atlas lacks is
    /// an error from the next step or frame.
    pub fn play(&mut self, name: &str) {
        if self.film.as_ref().is_some_and(|film| !film.repeats || film.name != name) {
            self.begin(name, true);
        }
    }

    /// Plays a view or a loop from its start, once, and holds its last frame.
    pub fn play_once(&mut self, name: &str) {
        self.begin(name, false);
    }

    /// Whether the view from [`play_once`](Self::play_once) has reached its end.
    pub fn is_finished(&self) -> bool {
        self.film.as_ref().and_then(|film| film.reel).is_some_and(|reel| reel.is_finished)
    }

    /// The event of the frame that the last step reached, if it has one.
    pub fn event(&self) -> Option<u32> {
        self.film.as_ref().map(|film| film.event).filter(|&event| event != 0)
    }

    /// Starts something from an atlas, which need not be the one that it has shown.
    pub(crate) fn play_from(&mut self, atlas: &Handle<asset::Sprites>, name: &str, repeats: bool) {
        match &mut self.film {
            Some(film) => film.atlas = atlas.clone(),
            None => self.film = Self::from_atlas(atlas.clone(), name).film,
        }
        self.begin(name, repeats);
    }

    fn begin(&mut self, name: &str, repeats: bool) {
        if let Some(film) = &mut self.film {
            name.clone_into(&mut film.name);
            (film.repeats, film.reel) = (repeats, None);
        }
    }

    fn is_pending(&self) -> bool {
        self.film.as_ref().is_some_and(|film| film.reel.is_none())
    }

    fn advance(&mut self, seconds: f32) -> Result<(), Error> {
        let Some(film) = &mut self.film else { return Ok(()) };
        film.event = 0;
        if film.reel.as_mut().is_some_and(|reel| !reel.wait(seconds * self.speed * 1000.0)) {
            return Ok(());
        }
        let Some(atlas) = film.atlas.get() else { return Ok(()) };
        let sheet = atlas.sheet();
        let frame = if let Some(reel) = &mut film.reel {
            film.event = reel.turn(sheet, film.repeats);
            reel.frame
        } else {
            let reel = Reel::find(sheet, &film.name).ok_or_else(|| {
                let cause = format_args!("there is no sprite, view or view/loop `{}`", film.name);
                Error::other(film.atlas.path(), cause)
            })?;
            (film.reel, film.event) = (Some(reel), reel.frame.event);
            reel.frame
        };
        self.picture = sheet.get(frame.sprite).filter(|sprite| !sprite.region.is_empty()).map(|sprite| {
            let whole = Vec2::from(sprite.size.map(|side| f32::from(side.max(1))));
            let [trim, shift] = [sprite.region.offset, frame.offset].map(|offset| Vec2::from(offset.map(f32::from)));
            // The frame's offset is not mirrored with its sprite.
            let start = trim + if frame.is_flipped() { vec2(-shift.x, shift.y) } else { shift };
            let end = start + Vec2::from(sprite.region.size.map(f32::from));
            Picture {
                region: atlas.region(&sprite),
                corners: [start / whole, end / whole],
                is_flipped: frame.is_flipped(),
            }
        });
        Ok(())
    }
}

static MODULE: Module = Module {
    method: "with_sprites",
    component: Some(add_component),
    spawned: Some(restyle),
    step: Some(step),
    frame: Some(draw::prepare),
    ..Module::new(Order::Effects)
};

impl Engine {
    /// Draws and animates [`Sprite`]s, and makes them from the `Sprite` of scenes.
    #[must_use]
    pub fn with_sprites(self) -> Self {
        self.cache.register::<asset::Sprites>();
        self.with_painters(
            &MODULE,
            &[
                Painter::CutOut(|stage, frame| draw::draw(stage, frame, false)),
                Painter::Translucent(|stage, frame| draw::draw(stage, frame, true)),
            ],
        )
    }
}

/// What a scene's `Sprite` has no keys for, until that has been read too.
struct SpriteStyle {
    is_additive: bool,
    is_pixelated: bool,
    is_upright: bool,
    pivot: Vec2,
    speed: f32,
}

fn add_component(engine: &mut Engine, entity: Entity, component: &Component<'_>) -> Result<bool, Error> {
    if let Component::Custom(own) = component
        && own.is("SpriteStyle")
    {
        let style = SpriteStyle {
            is_additive: own.get_or("Additive", false)?,
            is_pixelated: own.get_or("Pixelated", false)?,
            is_upright: own.get_or("Upright", false)?,
            pivot: own.get_or("Pivot", [0.5; 2])?.into(),
            speed: own.get_or("Speed", 1.0)?,
        };
        return Ok(engine.world.insert_one(entity, style));
    }
    let Component::Sprite(source) = component else { return Ok(false) };
    let plain = if source.path.ends_with(dc_formats::sprites::EXTENSION) {
        Sprite::from_atlas(engine.cache.request_path(source.path), source.view)
    } else {
        Sprite::new(engine.cache.request_path::<asset::Texture>(source.path))
    };
    let mut sprite = Sprite {
        size: source.size.into(),
        tint: color::from_scene(source.tint),
        facing: if source.is_billboard { Facing::Camera } else { Facing::Fixed },
        flip_x: source.flip_x,
        flip_y: source.flip_y,
        z_order: source.z_order,
        ..plain
    };
    sprite.advance(0.0)?;
    Ok(engine.world.insert_one(entity, sprite))
}

fn restyle(engine: &mut Engine, entities: &[Entity]) -> Result<(), Error> {
    for &entity in entities {
        let Some(style) = engine.world.remove::<SpriteStyle>(entity) else { continue };
        let Some(sprite) = engine.world.get_mut::<Sprite>(entity) else {
            return Err(Error::new(engine.world.name(entity), "a SpriteStyle needs a Sprite beside it"));
        };
        (sprite.is_additive, sprite.is_pixelated) = (style.is_additive, style.is_pixelated);
        (sprite.pivot, sprite.speed) = (style.pivot, style.speed);
        if style.is_upright {
            sprite.facing = Facing::Upright;
        }
    }
    Ok(())
}

fn step(engine: &mut Engine) -> Result<(), Error> {
    let seconds = engine.clock.delta();
    engine.world.routine_mut::<&mut Sprite>().try_for_each(|sprite| sprite.advance(seconds))
}
