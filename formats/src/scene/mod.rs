//! Scenes, prefabs, environments and projects.
//!
//! Reading allocates nothing: text is borrowed from the file, and a [`List`] decodes each item as it is reached. The
//! bytes need no alignment. Angles are in radians, times in seconds, and colours are red, green, blue and alpha. Other
//! assets are named by the paths that the console opens. `docs/assets/scenes.md` says how to write the sources.
//!
//! ```
//! use dc_formats::scene::{Component, Id, Scene};
//!
//! # let file = Scene::default().to_bytes();
//! for entity in Scene::parse(&file)?.entities {
//!     let is_hero = entity.id == Id::named("hero");
//!     for component in entity.components {
//!         match component {
//!             Component::Model(model) => println!("{} shows {}", entity.name, model.path),
//!             Component::Custom(own) if own.is("Health") => println!("{}", own.get_or("Points", 3)?),
//!             _ => {}
//!         }
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod codec;
mod components;
mod gui;
mod list;
mod object;
mod settings;

use alloc::vec::Vec;

use crate::signature::Signature;
use crate::{Error, error::require};
use codec::{Field, Reader, choices, records};
pub use components::*;
pub use gui::*;
pub use list::{Iter, List};
pub use object::{FromValue, Object, Property, PropertyError, Value};
pub use settings::*;

const SIGNATURE: Signature = Signature::new(*b"DCSC", 1);

/// Red, green, blue and alpha.
pub type Color = [u8; 4];

const WHITE: Color = [255; 4];
const BLACK: Color = [0, 0, 0, 255];

/// Names an entity within its scene, and stays the same from build to build, so a saved game may hold it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub u64);

impl Id {
    /// The id of the entity that a source declares as `Entity: NAME`.
    pub const fn named(name: &str) -> Self {
        Self(0xCBF2_9CE4_8422_2325).hash_in(name.as_bytes())
    }

    /// The id that a prefab's entity has in the instance whose root has the id `instance`.
    pub const fn within(self, instance: Self) -> Self {
        Self::named("").hash_in(&instance.0.to_le_bytes()).hash_in(&self.0.to_le_bytes())
    }

    /// FNV-1a.
    const fn hash_in(mut self, mut bytes: &[u8]) -> Self {
        while let [byte, rest @ ..] = bytes {
            self.0 = (self.0 ^ *byte as u64).wrapping_mul(0x100_0000_01B3);
            bytes = rest;
        }
        self
    }
}

impl Field<'_> for Id {
    fn read(reader: &mut Reader) -> Result<Self, Error> {
        u64::read(reader).map(Self)
    }

    fn write(&self, out: &mut Vec<u8>) {
        self.0.write(out);
    }
}

choices! {
    /// What a [`Scene`] is for.
    #[non_exhaustive]
    pub enum SceneKind {
        /// A level.
        World = 0,
        /// A menu, or another screen of controls.
        Ui = 1,
        /// Something to put in other scenes. Its first entity is its root, and all the others are below that.
        Prefab = 2,
    }
}

records! {
    /// A `.dcscene` or `.dcprefab` file.
    pub struct Scene<'a> {
        /// Its title.
        name: &'a str,
        /// What it is for.
        kind: SceneKind = SceneKind::World,
        /// What is drawn behind everything.
        background: Background<'a> = Background::Sky,
        /// Its light, sky and fog.
        environment: Environment<'a>,
        /// The space in which its controls are laid out.
        canvas: Canvas,
        /// The debug views that it starts with.
        debug: DebugSettings,
        /// Every asset that it names, once each and in order of path, so that they can be loaded ahead. Scenes are
        /// left out.
        assets: List<'a, &'a str>,
        /// Its entities. A parent comes before its children.
        entities: List<'a, Entity<'a>>,
    }

    /// A thing in a scene.
    pub struct Entity<'a> {
        /// The converter gives no two in a scene the same.
        id: Id,
        /// What it is called; may be empty.
        name: &'a str,
        /// A word that it may share with others; may be empty.
        tag: &'a str,
        /// Its parent's place in [`Scene::entities`], which is less than its own.
        parent: Option<u32>,
        /// Where it is, from its parent.
        transform: Transform,
        /// One at most of each sort, but for behaviours and the game's own.
        components: List<'a, Component<'a>>,
    }

    /// Scales, then rotates, then moves. Y is up, and an entity faces along its −Z.
    pub struct Transform {
        /// The move.
        translation: [f32; 3],
        /// A unit quaternion: x, y, z, w.
        rotation: [f32; 4] = [0.0, 0.0, 0.0, 1.0],
        /// The factor along each axis.
        scale: [f32; 3] = [1.0; 3],
    }
}

impl<'a> Scene<'a> {
    /// Checks a `.dcscene` or `.dcprefab` file, in time proportional to its size. Afterwards every number is finite,
    /// and every parent comes before its children.
    pub fn parse(file: &'a [u8]) -> Result<Self, Error> {
        let scene: Self = codec::read_file(SIGNATURE, "dcscene", file)?;
        let is_prefab = scene.kind == SceneKind::Prefab;
        require(!(is_prefab && scene.entities.is_empty()), "a prefab has no root")?;
        for (index, entity) in (0..).zip(scene.entities) {
            match entity.parent {
                Some(parent) => require(parent < index, "an entity comes before its parent")?,
                None => require(index == 0 || !is_prefab, "a prefab has two roots")?,
            }
        }
        Ok(scene)
    }

    /// Makes the file.
    pub fn to_bytes(&self) -> Vec<u8> {
        codec::write_file(SIGNATURE, self)
    }
}
