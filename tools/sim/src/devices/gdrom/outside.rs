//! What reaches the drive other than through its registers: scripts, tests' questions, and the BIOS's calls.

use dc_disc::Image;

use super::bios::Context;
use super::packets::FIRST_FAD;
use super::{Gdrom, LOCK_STATE, UNLOCKED, mechanism};
use crate::Rule;
use crate::devices::bus::{Host, Report, Signals};
use crate::devices::{Devices, DiscAction};

const VECTOR: u32 = 0x8C00_00BC;
pub(crate) const BIOS_DRIVE_ENTRY: u32 = 0x8C00_10BC;
pub(crate) const LOADER_DRIVE_ENTRY: u32 = 0x8C00_4200;

/// A loader that hooks the BIOS's calls.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Loader {
    Absent,
    /// It has yet to write the vector.
    Arriving,
    Resident,
}

impl Gdrom {
    pub fn apply(&mut self, action: DiscAction, signals: &mut Signals) {
        let outcome = self.try_apply(action, signals.now);
        signals.reports.extend(outcome.err().map(Report::Failed));
        self.drive.firmware.notice_change();
    }

    fn try_apply(&mut self, action: DiscAction, now: u64) -> Result<(), String> {
        let tray = &mut self.drive.firmware.tray;
        match action {
            DiscAction::OpenLid => tray.set_lid(true, now),
            DiscAction::CloseLid => tray.set_lid(false, now),
            DiscAction::Remove => tray.remove(),
            DiscAction::Insert(path) => {
                tray.insert(path.map(Image::open).transpose().map_err(|error| error.to_string())?, now);
            }
            DiscAction::Scratch { place, once } => tray.scratch(place, once)?,
            DiscAction::Clean => tray.clean(),
            DiscAction::Silent => self.drive.is_silent = true,
            DiscAction::Answer => self.drive.is_silent = false,
            DiscAction::Hook => {
                tray.remove();
                self.loader = Loader::Arriving;
            }
        }
        Ok(())
    }

    pub(super) fn install_loader(&mut self, host: &mut dyn Host) {
        if self.loader == Loader::Arriving {
            host.poke(VECTOR, &LOADER_DRIVE_ENTRY.to_le_bytes());
            self.loader = Loader::Resident;
        }
    }

    pub fn observe(&self, words: &[&str], now: u64) -> Option<String> {
        let firmware = &self.drive.firmware;
        Some(match words {
            ["state"] => firmware.state_name(now).into(),
            ["seeks"] => firmware.mechanism.seeks.to_string(),
            ["rate"] => mechanism::bytes_per_second(firmware.mechanism.position().max(FIRST_FAD)).to_string(),
            _ => return None,
        })
    }
}

impl Devices {
    pub fn has_disc_loader(&self) -> bool {
        self.gdrom.loader == Loader::Resident
    }

    /// Makes a GD-ROM call with r4, r5 and r7, to the BIOS or to the loader that has hooked it, and gives r0.
    pub fn call_bios(&mut self, now: u64, is_loader: bool, arguments: [u32; 3], host: &mut dyn Host) -> u32 {
        self.advance(now, host);
        let Gdrom { drive, bios, registers, .. } = &mut self.gdrom;
        if !is_loader && registers[LOCK_STATE] != UNLOCKED {
            self.signals.broken(Rule::DriveLocked, "a GD-ROM call was made to the BIOS while the drive was locked");
        }
        let mut context =
            Context { firmware: &mut drive.firmware, is_silent: drive.is_silent, signals: &mut self.signals, host };
        let result =
            if is_loader { bios.call_loader(arguments, &mut context) } else { bios.call(arguments, &mut context) };
        self.schedule();
        result
    }
}
