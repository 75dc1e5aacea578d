//! A strict, deterministic Dreamcast simulator: a test bench for homebrew that stops at what a
//! console would punish.
//!
//! ```
//! use dc_sim::{Event, Machine, Options, Rule, Stop};
//!
//! let code = dc_sh4::assemble_at("mov #2,r1; mov.l @r1,r0", 0x8C01_0000).unwrap();
//! let mut machine = Machine::from_code(&code, Options::default()).unwrap();
//! let Event::Stopped(Stop::Broken { violation, .. }) = machine.run(1000) else { panic!() };
//! assert_eq!(violation.rule, Rule::Misaligned);
//! ```

mod bios;
mod boot;
mod console;
mod cpu;
mod debug;
mod devices;
mod loader;
mod machine;
mod memory;
mod onchip;
mod outcome;
mod profile;
mod requests;
mod rule;
mod settings;
mod waiting;
mod word;

pub use debug::{Backtrace, Frame, Location, Symbols};
pub use devices::{Broadcast, Button, Cable, InputScript, Language, Locale, Pad, Picture, Region, SOUND_RATE};
pub use loader::LoaderKind;
pub use machine::{CLOCK_HZ, Machine, Options};
pub use outcome::{Error, Event, Stop};
pub use profile::{Cost, Profile};
pub use rule::{Rule, Violation};

// What a script is made of, for dc-run to play in other emulators.
#[doc(hidden)]
pub use devices::{
    Action, Answer, CardAction, Cues, DiscAction, DiscPlace, InputEvent, Peripheral, PortAction, SerialAction,
    SoundAction,
};
