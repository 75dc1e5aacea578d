//! The way into the BIOS's GD-ROM calls. There is no code at their entry points: the call is made as the first
//! instruction is fetched, and the processor is then handed a return.

use crate::cpu::Freeze;
use crate::devices::{BIOS_DRIVE_ENTRY, LOADER_DRIVE_ENTRY};
use crate::word::Word;
use crate::{Machine, Rule};

const RTS: u16 = 0x000B;
const NOP: u16 = 0x0009;
/// An estimate.
const CALL_CYCLES: u64 = 300;

impl Machine {
    /// The instruction at `address`, if that is in one of the calls.
    pub(crate) fn fetch_from_bios(&mut self, address: u32) -> Option<u16> {
        let entry = address & !2;
        let is_loader = entry == LOADER_DRIVE_ENTRY && self.devices.has_disc_loader();
        if entry != BIOS_DRIVE_ENTRY && !is_loader || self.memory.owns_loader_ram {
            return None;
        } else if address != entry {
            return self.in_slot.then_some(NOP);
        }
        let [first, second, group, function] = [4, 5, 6, 7].map(|number| self.cpu.r[number].value);
        if group != 0 {
            self.insist(Rule::Unmodelled, format_args!("the BIOS's call {group:#x} at 0x8C0000BC is not modelled"));
            return Some(RTS);
        }
        self.note_device_write();
        self.pipeline.freeze(Freeze::Fetch, CALL_CYCLES);
        let arguments = [first, second, function];
        let result = self.with_devices(|devices, now, host| devices.call_bios(now, is_loader, arguments, host));
        self.cpu.r[0] = Word::new(result);
        Some(RTS)
    }
}
