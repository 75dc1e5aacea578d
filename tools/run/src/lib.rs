//! Runs Dreamcast programs and their tests in an emulator or the simulator.
//!
//! A program talks to its runner over the console link: plain text, with control messages such as its exit code
//! framed as `ESC _ dc:KEY=VALUE ESC \`. [`run`] passes on the text and acts on the messages.

mod console;
mod flycast;
mod image;
mod link;
mod picture;
mod program;
mod settings;
mod simulator;
pub mod testing;

pub use dc_sim::{Cable, InputScript, Rule};
pub use flycast::{find_flycast, find_xvfb};
pub use image::Image;
pub use picture::Picture;
pub use program::{Outcome, RunOptions, run};
pub use settings::MachineSettings;
pub use simulator::profile_files;

use std::fmt;
use std::path::PathBuf;

/// Where a program runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    /// The user's copy of the Flycast emulator.
    Flycast,
    /// The strict simulator, which is built in.
    Simulator,
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Flycast => "Flycast",
            Self::Simulator => "the simulator",
        })
    }
}

/// The machine that a program runs on, and what is plugged into it.
#[derive(Clone)]
#[non_exhaustive]
pub struct Setup {
    /// The emulator or simulator.
    pub platform: Platform,
    /// Whether to do without a window. Flycast needs this for screenshots.
    pub headless: bool,
    /// The video cable.
    pub cable: Cable,
    /// What the players do.
    pub input: InputScript,
    /// The file that holds the memory card in the first controller. It is created if need be.
    pub vmu: Option<PathBuf>,
    /// The simulator's rules that are switched off.
    pub allowed: Vec<Rule>,
    /// Picks the garbage that the simulator fills memory and registers with.
    pub seed: Option<u32>,
    /// Further settings, which overrule those above.
    pub settings: MachineSettings,
    /// Where the simulator writes a profile: see [`profile_files`].
    pub profile: Option<PathBuf>,
    /// The WAV file that the simulator writes its sound to.
    pub wav: Option<PathBuf>,
}

impl Setup {
    /// A headless machine with a VGA cable, an idle controller and a blank memory card.
    pub fn new(platform: Platform) -> Self {
        Self {
            platform,
            headless: true,
            cable: Cable::default(),
            input: InputScript::default(),
            vmu: None,
            allowed: Vec::new(),
            seed: None,
            settings: MachineSettings::default(),
            profile: None,
            wav: None,
        }
    }
}

/// Whether a window could be opened here.
pub fn has_display() -> bool {
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY"]
            .iter()
            .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()))
}
