//! What each kind of asset becomes in RAM. Every file is checked once, when it is filled.

mod atlas;
mod model;
mod scene;
mod sound;
mod texture;

pub use self::atlas::{FontData, SpritesData};
pub use self::model::ModelData;
pub use self::scene::{EnvironmentData, ProjectData, SceneData};
pub use self::sound::SoundData;
pub use self::texture::{TextureData, TextureInfo};
use super::record::Head;
use super::{Cache, Handle};
use crate::files::Buffer;
use crate::{Error, asset};

/// A kind of asset that a [`Handle`] can hold. It is not for games to implement: their own files are [`asset::Data`].
pub trait Kind: Sized + 'static {
    /// What [`Handle::get`] gives.
    type Data: 'static;

    /// Its copy in video or sound memory, and the facts that outlast its bytes.
    #[doc(hidden)]
    type Device: Default + 'static;

    #[doc(hidden)]
    const EXTENSIONS: &'static [&'static str];

    #[doc(hidden)]
    const HEAD: Option<Head> = None;

    #[doc(hidden)]
    fn decode(file: Buffer, path: &str, cache: &Cache) -> Result<Self::Data, Error>;

    #[doc(hidden)]
    fn size(data: &Self::Data) -> usize;

    #[doc(hidden)]
    fn textures(_data: &Self::Data) -> &[Handle<asset::Texture>] {
        &[]
    }

    #[doc(hidden)]
    fn note(_device: &Self::Device, _data: &Self::Data) {}

    #[doc(hidden)]
    fn is_lent(_device: &Self::Device) -> bool {
        false
    }

    #[doc(hidden)]
    fn unload(_device: &Self::Device) {}
}

/// What a file holds, as [`assets!`](crate::assets) names it. Dreamcrawler's files become ordinary kinds.
pub trait Source {
    /// The kind that it is loaded as.
    type Kind: Kind;
}

impl<K: Kind> Source for K {
    type Kind = K;
}

impl Source for asset::Mesh {
    type Kind = asset::Model;
}

impl Source for asset::Raw {
    type Kind = asset::Texture;
}

impl Source for asset::BinFont {
    type Kind = asset::Font;
}

impl Kind for asset::Data {
    type Data = Buffer;
    type Device = ();
    const EXTENSIONS: &'static [&'static str] = &[];

    fn decode(file: Buffer, _path: &str, _cache: &Cache) -> Result<Buffer, Error> {
        Ok(file)
    }

    fn size(data: &Buffer) -> usize {
        data.len()
    }
}

/// Names the asset in a format's error.
pub(super) fn about(path: &str) -> impl Fn(dc_formats::Error) -> Error + Copy {
    move |cause| Error::new(path, cause)
}
