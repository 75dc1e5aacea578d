//! Converts the files that artists save to what the Dreamcast reads.
//!
//! [`convert_folder`] is what `cargo dc build` runs on a package's `assets/` folder; [`convert`] and [`inspect`] work
//! on files named by hand. The results are in the layouts of [`dc_formats`]. `docs/assets.md` is the manual.
//!
//! Tables of settings and the values of [`Facts`] are those of `serde_json` 1.

#![forbid(unsafe_code)]

// The frame.
mod by_hand;
mod facts;
mod files;
mod folder;
mod job;
mod kind;
mod options;
mod parallel;
mod products;
mod settings;
mod usage;

// The kinds of asset.
mod adventure;
mod archive;
mod font;
mod model;
mod picture;
mod plain;
mod scene;
mod sound;
mod sprites;
mod story;
mod video;

pub use archive::{Mode, PackSettings, PackSummary, Staged, pack, stage_disc, unpack};
pub use by_hand::{Converted, convert, inspect};
pub use dc_catalog::{Error, Result};
pub use facts::Facts;
pub use folder::{Asset, Failure, Progress, Report, convert_folder};
use job::Job;
use options::Options;
pub use settings::Settings;
pub use story::open_story;
pub use usage::{Memory, Usage};
// For `cargo-dc`.
#[doc(hidden)]
pub use {model::blender, products::program_memory, usage::format_size, video::ffmpeg_version};
