//! Runs Dreamcast programs and their tests in an emulator, in the simulator or on a console.
//!
//! A program talks to its runner over the console link: plain text, with control messages such as its exit code
//! framed as `ESC _ dc:KEY=VALUE ESC \`. [`run`] passes on the text and acts on the messages.
//!
//! Errors are [`anyhow::Error`]s, meant to be shown with `{:#}`.

mod console;
mod crash;
mod dcload;
mod flycast;
mod gdb;
mod image;
mod link;
mod lxdream;
mod orders;
mod picture;
mod process;
mod program;
mod sent_screen;
mod settings;
mod simulator;
mod stream;
#[doc(hidden)]
pub mod testing;
mod text_mode;
mod xvfb;

pub use dc_sim::{Cable, InputScript, Rule, Symbols};
pub use dcload::{Address, Dcload};
pub use flycast::find_flycast;
pub use gdb::{Gdb, GdbServer, find_gdb};
pub use image::Image;
pub use lxdream::find_lxdream;
pub use orders::Orders;
pub use picture::Picture;
pub use program::{Outcome, RunOptions, run};
pub use settings::MachineSettings;
pub use simulator::profile_files;

// For `cargo dc` alone, as `testing` is.
#[doc(hidden)]
pub use {
    crash::CrashTrace,
    dcload::{FolderState, find_dc_tool},
    flycast::flycast_can_play,
    xvfb::find_xvfb,
};

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

/// Where a program runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Platform {
    /// The user's copy of the Flycast emulator.
    Flycast,
    /// The strict simulator, which is built in.
    Simulator,
    /// The user's copy of the lxdream emulator.
    Lxdream,
    /// A real console, at the end of [`Setup::dcload`].
    Console,
}

impl Platform {
    /// Whether the program runs at its own pace, out of our sight. It then needs [`Orders`], and limits are in real time.
    pub fn is_remote(self) -> bool {
        matches!(self, Self::Lxdream | Self::Console)
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Flycast => "Flycast",
            Self::Simulator => "the simulator",
            Self::Lxdream => "lxdream",
            Self::Console => "a real console",
        })
    }
}

/// The machine that a program runs on, and what is plugged into it.
#[derive(Clone, Debug)]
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
    /// Has the program wait for GDB.
    pub gdb: Option<Gdb>,
    /// Where the simulator writes a profile: see [`profile_files`].
    pub profile: Option<PathBuf>,
    /// The WAV file that the simulator writes its sound to.
    pub wav: Option<PathBuf>,
    /// The link to a real console.
    pub dcload: Option<Arc<Dcload>>,
    /// What a program on a [remote](Platform::is_remote) platform does for us.
    pub orders: Orders,
}

impl Setup {
    /// The platform, for the end of a sentence: `in Flycast`, `on serial:/dev/ttyUSB0`.
    #[doc(hidden)]
    pub fn whereabouts(&self) -> String {
        self.dcload.as_ref().map_or(format!("in {}", self.platform), |link| format!("on {}", link.address()))
    }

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
            gdb: None,
            profile: None,
            wav: None,
            dcload: None,
            orders: Orders::default(),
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
