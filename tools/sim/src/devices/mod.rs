//! Everything outside the SH-4 and main RAM: the system bus and the devices behind it.
//!
//! Devices run on events. The CPU side calls [`Devices::advance`] when [`Devices::next_event`] falls due, and passes
//! every access by physical address. After a broken rule a device carries on as the hardware would, so that any rule
//! can be switched off.

mod aica;
mod bus;
mod clock;
mod flash;
mod g2;
mod gdrom;
mod input;
mod interrupts;
mod maple;
mod observe;
mod pvr;
mod registers;
mod script;
mod system;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::path::PathBuf;

pub use aica::SOUND_RATE;
pub(crate) use bus::{Burst, Host, Report, Width};
pub use flash::{Broadcast, Language, Locale, Region};
pub(crate) use gdrom::{BIOS_DRIVE_ENTRY, LOADER_DRIVE_ENTRY};
pub use input::SerialAction;
pub use input::SoundAction;
pub use input::{Action, Answer, Button, Cues, InputEvent, InputScript, Pad, PortAction};
pub use input::{CardAction, Peripheral};
pub use input::{DiscAction, DiscPlace};
pub use pvr::{Cable, Picture};

use crate::Rule;
use bus::Signals;
use flash::Flash;
use g2::G2;
use gdrom::Gdrom;
use maple::Maple;
use pvr::Pvr;
use system::System;

/// What is plugged into the console.
#[derive(Default)]
pub(crate) struct Setup {
    pub cable: Cable,
    pub locale: Locale,
    pub disc: Option<dc_disc::Image>,
    pub input: InputScript,
    /// The file of the VMU in slot A1. Without one the card is blank, and lost at the end.
    pub vmu: Option<PathBuf>,
}

/// Who answers at a physical address.
#[derive(Clone, Copy, PartialEq)]
enum Area {
    BootRom,
    Flash,
    System,
    Interrupts,
    Maple,
    Drive,
    G1,
    G2Control,
    Pvr,
    G2Register,
    SoundRam,
    Vram,
    TaInput,
    Nothing,
}

impl Area {
    fn of(address: u32) -> Area {
        match address {
            0x1000_0000..0x1400_0000 => Area::TaInput,
            0x0000_0000..0x0020_0000 => Area::BootRom,
            0x0020_0000..0x0022_0000 => Area::Flash,
            0x005F_6800..0x005F_6900 | 0x005F_7C00..0x005F_7D00 => Area::System,
            0x005F_6900..0x005F_6A00 => Area::Interrupts,
            0x005F_6C00..0x005F_6D00 => Area::Maple,
            0x005F_7000..0x005F_7100 => Area::Drive,
            0x005F_7400..0x005F_7500 => Area::G1,
            0x005F_7800..0x005F_7900 => Area::G2Control,
            0x005F_8000..0x005F_A000 => Area::Pvr,
            0x0070_0000..0x0072_0000 => Area::G2Register,
            0x0080_0000..0x00A0_0000 => Area::SoundRam,
            0x0400_0000..0x0480_0000 | 0x0500_0000..0x0580_0000 => Area::Vram,
            _ => Area::Nothing,
        }
    }

    fn takes_only_longs(self) -> bool {
        use Area::{G1, G2Control, G2Register, Interrupts, Maple, Pvr, System};
        matches!(self, System | Interrupts | Maple | G1 | G2Control | Pvr | G2Register)
    }
}

/// The console's devices, in the state that its BIOS leaves after booting a CD.
pub(crate) struct Devices {
    signals: Signals,
    system: System,
    flash: Flash,
    /// For the serial port, which is on the processor's side.
    pub serial_actions: Vec<SerialAction>,
    g2: G2,
    gdrom: Gdrom,
    maple: Maple,
    pvr: Pvr,
    /// What the input script has yet to do, in order.
    script: VecDeque<InputEvent>,
    /// The rest of it, which waits for its cues.
    uncued: VecDeque<InputEvent>,
    cues: Cues,
    next_event: u64,
}

impl Devices {
    /// Fails if a VMU's file cannot be used.
    pub fn new(setup: Setup) -> Result<Devices, String> {
        let mut devices = Devices {
            signals: Signals::new(),
            system: System::new(),
            flash: Flash::new(setup.locale),
            serial_actions: Vec::new(),
            g2: G2::new(setup.cable),
            gdrom: Gdrom::new(setup.disc),
            maple: Maple::new(&setup.input, setup.vmu)?,
            pvr: Pvr::new(setup.cable),
            script: VecDeque::new(),
            cues: setup.input.cues(),
            uncued: setup.input.into_events().into(),
            next_event: 0,
        };
        devices.begin_cue(0);
        Ok(devices)
    }

    /// Whether `address` is a register, which must never be cached.
    pub fn is_register(address: u32) -> bool {
        let area = Area::of(address);
        area.takes_only_longs() || area == Area::Drive
    }

    /// Whether any device accepts a write to `address`.
    pub fn takes_writes(address: u32) -> bool {
        !matches!(Area::of(address), Area::BootRom | Area::Flash | Area::Nothing)
    }

    /// The CPU cycles that one uncached access waits. These are estimates, not measurements.
    pub fn access_cycles(address: u32, write: bool) -> u32 {
        match Area::of(address) {
            Area::Drive => 40,
            Area::G2Register | Area::SoundRam if !write => 200,
            _ if write => 12,
            _ => 40,
        }
    }

    pub fn read(&mut self, now: u64, address: u32, width: Width, host: &mut dyn Host) -> u32 {
        let area = self.begin_access(now, address, width, host);
        let signals = &mut self.signals;
        let whole = address & !3;
        let long = match area {
            Area::BootRom => self.gdrom.read_boot_rom(whole, width),
            Area::Flash => self.flash.read(whole, self.gdrom.read(flash::DRIVE_DMA, signals), signals),
            Area::System if whole == g2::FIFO_STATUS => self.g2.read_fifo_status(now),
            Area::System => self.system.read(whole, signals),
            Area::Interrupts => signals.read_interrupt_register(whole),
            Area::Maple => self.maple.read(whole, signals),
            Area::Drive => self.gdrom.read_drive(address, width, signals),
            Area::G1 => self.gdrom.read(whole, signals),
            Area::G2Control => self.g2.read_control(whole, signals),
            Area::Pvr if whole == maple::TRIGGER_POSITION => self.maple.gun_latch(),
            Area::Pvr => self.pvr.read(whole, signals),
            Area::G2Register | Area::SoundRam => self.g2.read(whole, signals),
            Area::Vram => self.pvr.read_vram(whole),
            Area::TaInput | Area::Nothing => signals.unmodelled_read(address),
        };
        // Reading the drive's data register starts its next step.
        if area == Area::Drive {
            self.schedule();
        }
        (long & width.lanes(address)) >> Width::shift(address)
    }

    pub fn write(&mut self, now: u64, address: u32, width: Width, value: u32, host: &mut dyn Host) {
        let area = self.begin_access(now, address, width, host);
        let signals = &mut self.signals;
        let (whole, lanes) = (address & !3, width.lanes(address));
        let long = value << Width::shift(address) & lanes;
        match area {
            Area::System => self.system.write(whole, long, signals, host),
            Area::Interrupts => signals.write_interrupt_register(whole, long),
            Area::Maple => self.maple.write(whole, long, signals),
            Area::Drive => self.gdrom.write_drive(address, width, long, signals),
            Area::G1 => self.gdrom.write(whole, long, signals),
            Area::G2Control => self.g2.write_control(whole, long, signals),
            Area::Pvr => self.pvr.write(whole, long, signals),
            Area::G2Register | Area::SoundRam => self.g2.write(whole, long, lanes, signals),
            Area::Vram if width == Width::Byte => {
                signals.broken(Rule::VramByteWrite, format!("a byte was written to {address:#010x}"));
            }
            Area::Vram => return self.pvr.write_vram(whole, long, lanes, signals),
            Area::TaInput => signals.broken(
                Rule::TaSequence,
                format!(
                    "{width} were written to {address:#010x}, which takes 32 bytes at a time, from a store queue or DMA"
                ),
            ),
            Area::BootRom | Area::Flash | Area::Nothing => signals.unmodelled_write(address, value),
        }
        self.schedule();
    }

    /// Takes 32 bytes from a store queue or the cache.
    pub fn write_burst(&mut self, now: u64, address: u32, burst: &Burst, host: &mut dyn Host) {
        self.advance(now, host);
        match Area::of(address) {
            Area::TaInput => {
                self.system.write_to_ta(address, burst, &mut self.pvr, &mut self.signals);
                self.next_event = self.next_event.min(self.signals.interrupts.next_event());
            }
            Area::Vram => self.pvr.write_vram_burst(address, burst, &mut self.signals),
            _ => {
                for (address, word) in (address..).step_by(4).zip(burst.words) {
                    self.write(now, address, Width::Long, word, host);
                }
            }
        }
    }

    fn begin_access(&mut self, now: u64, address: u32, width: Width, host: &mut dyn Host) -> Area {
        self.advance(now, host);
        let area = Area::of(address);
        if width != Width::Long && area.takes_only_longs() {
            let detail = format!("the 32-bit register at {:#010x} was accessed as {width}", address & !3);
            self.signals.broken(Rule::RegisterAccess, detail);
        }
        area
    }

    /// The cycle at which [`Devices::advance`] next has work to do.
    pub fn next_event(&self) -> u64 {
        self.next_event
    }

    /// Runs every event up to cycle `now`, each at its own time.
    pub fn advance(&mut self, now: u64, host: &mut dyn Host) {
        while self.next_event <= now {
            let signals = &mut self.signals;
            signals.now = signals.now.max(self.next_event);
            signals.interrupts.advance(signals.now);
            self.system.advance(&mut self.pvr, signals, host);
            self.g2.advance(signals, host);
            self.gdrom.advance(signals, host);
            let beam = self.pvr.advance(self.g2.video_bits(), signals);
            if beam.new_frame {
                self.follow_script();
            }
            let signals = &mut self.signals;
            if beam.left_vblank {
                self.maple.scan(&mut self.pvr, signals);
                self.maple.vblank_trigger(signals);
            }
            self.maple.advance(signals, host);
            self.schedule();
        }
        self.signals.now = self.signals.now.max(now);
    }

    fn schedule(&mut self) {
        self.next_event = (self.signals.interrupts.next_event())
            .min(self.system.next_event())
            .min(self.g2.next_event(&self.signals))
            .min(self.gdrom.next_event())
            .min(self.maple.next_event())
            .min(self.pvr.next_event());
    }

    /// The cycle until which reading `address` again and again gives one value and has no further effect.
    pub fn stable_until(&self, now: u64, address: u32) -> u64 {
        let own = match Area::of(address) {
            Area::Pvr => self.pvr.stable_until(now, address),
            Area::System | Area::G2Register => self.g2.stable_until(now, address),
            Area::Drive if address == gdrom::DATA => now,
            _ => clock::NEVER,
        };
        own.min(self.next_event)
    }

    /// The level on the SH-4's interrupt pins: 9, 11 or 13, or 15 for none.
    pub fn irl(&self) -> u8 {
        self.signals.interrupts.irl()
    }

    pub fn has_reports(&self) -> bool {
        !self.signals.reports.is_empty()
    }

    pub fn take_reports(&mut self) -> Vec<Report> {
        std::mem::take(&mut self.signals.reports)
    }

    /// Reports what a program that has ended left half done.
    pub fn finish(&mut self) {
        self.maple.finish(&mut self.signals);
    }

    /// How many fields the video output has sent.
    pub fn frames(&self) -> u64 {
        self.pvr.frames()
    }

    /// The sound since the last call.
    pub fn take_sound(&mut self) -> Vec<[i16; 2]> {
        self.g2.aica.take_output(&mut self.signals)
    }

    /// What the screen shows now.
    pub fn picture(&mut self) -> Picture {
        self.pvr.picture()
    }

    /// Sets the controls of the controller in `port`, 0 to 3.
    pub fn set_pad(&mut self, port: usize, pad: Pad) {
        self.maple.set_pad(port, pad);
    }
}
