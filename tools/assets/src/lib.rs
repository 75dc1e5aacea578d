//! Converts the files that artists save to what the Dreamcast reads.
//!
//! [`convert_folder`] is what `cargo dc build` runs on a package's `assets/` folder; [`convert`] and [`inspect`] work
//! on files named by hand. The results are in the layouts of [`dc_formats`]. `docs/assets.md` is the manual.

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

pub use archive::{Mode, PackSettings, PackSummary, pack, stage_disc, unpack};
pub use by_hand::{convert, inspect};
pub use dc_catalog::{Error, Result};
pub use facts::Facts;
pub use folder::{Asset, Failure, Progress, Report, convert_folder};
pub use job::Job;
pub use model::blender;
pub use options::Options;
pub use products::program_memory;
pub use settings::Settings;
pub use story::open_story;
pub use usage::{Memory, Usage, format_size};
pub use video::ffmpeg_version;
