//! `[package.metadata.dreamcast.pack]`.

use std::path::Path;

use dc_catalog::text::suggest;
use dc_formats::pack::Codec;
use serde_json::Value;

use crate::{Error, Options, Result};

const KEYS: [&str; 4] = ["mode", "threshold", "data-version", "sound-pack"];

/// How assets go onto the disc.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// In a pack, compressed with LZ4 HC: larger, and less work to decode.
    Fast,
    /// In a pack, compressed with Zstandard: smaller, and so sooner loaded from a disc.
    #[default]
    Balanced,
    /// As loose files. A pack that is made by hand in this mode is not compressed.
    Raw,
}

impl Mode {
    pub(super) fn codec(self) -> Codec {
        match self {
            Self::Fast => Codec::Lz4,
            Self::Balanced => Codec::Zstandard,
            Self::Raw => Codec::None,
        }
    }
}

/// How packs are made.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PackSettings {
    /// The compression.
    pub mode: Mode,
    /// A file is stored as it is unless compression saves this fraction of it.
    pub threshold: f32,
    /// A number by which a game can refuse a stale pack.
    pub data_version: u32,
    /// Whether sounds go in a second pack.
    pub sound_pack: bool,
}

impl Default for PackSettings {
    fn default() -> Self {
        Self { mode: Mode::default(), threshold: 0.05, data_version: 0, sound_pack: false }
    }
}

impl PackSettings {
    /// Changes what a table of settings names; null changes nothing. Errors name `origin`.
    pub fn with_table(mut self, table: &Value, origin: &Path) -> Result<Self> {
        let values = match table {
            Value::Null => return Ok(self),
            Value::Object(values) => values.clone(),
            _ => return Err(Error::new(origin, "`pack` must be a table, as in pack = { mode = \"fast\" }")),
        };
        if let Some(key) = values.keys().find(|key| !KEYS.contains(&key.as_str())) {
            return Err(Error::new(origin, format!("`pack` has no setting `{key}`; {}", suggest(key, KEYS))));
        }
        self.apply(&Options { asset: origin.to_owned(), values }).map(|()| self)
    }

    pub(super) fn apply(&mut self, options: &Options) -> Result<()> {
        let modes = [("fast", Mode::Fast), ("balanced", Mode::Balanced), ("raw", Mode::Raw)];
        self.mode = options.choice("mode", &modes)?.unwrap_or(self.mode);
        self.threshold = options.number("threshold", 0.0..=1.0)?.unwrap_or(self.threshold);
        self.data_version = options.integer("data-version", 0..=u32::MAX)?.unwrap_or(self.data_version);
        self.sound_pack = options.flag("sound-pack")?.unwrap_or(self.sound_pack);
        Ok(())
    }
}
