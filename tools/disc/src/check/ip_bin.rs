//! The rules for IP.BIN.

use std::ops::Range;

use super::{Checker, Rule};
use crate::header::{self, HARDWARE_ID, Header, REGION_LETTERS};
use crate::ip_bin::{self, BOOTSTRAP_1, LICENCE, LOGO, REGION_SLOTS, SKIP_SLOT, SLOT_SIZE};
use crate::licence::Licence;
use crate::logo;

const TABLE_OF_CONTENTS: Range<usize> = header::SIZE..LICENCE.start;

impl Checker<'_> {
    pub(super) fn ip_bin(&mut self, ip_bin: &[u8]) {
        if !ip_bin.starts_with(HARDWARE_ID) {
            let cause = "the last session does not start with the Dreamcast's hardware ID; it needs an IP.BIN";
            return self.report(Rule::HardwareId, cause);
        }
        self.licence(ip_bin);
        self.regions(ip_bin);

        let first = u16::from_le_bytes([ip_bin[BOOTSTRAP_1.start], ip_bin[BOOTSTRAP_1.start + 1]]);
        if dc_sh4::decode(first).is_none() {
            let cause =
                format!("IP.BIN has no instruction at {:#X}; make it again, with its bootstraps", BOOTSTRAP_1.start);
            self.report(Rule::Bootstrap, cause);
        }
        for oddity in Header::from_ip_bin(ip_bin).oddities() {
            self.report(Rule::Header, format!("IP.BIN's header {oddity}"));
        }
        if ip_bin[TABLE_OF_CONTENTS].iter().any(|&byte| byte != 0) {
            self.report(Rule::Header, "IP.BIN has a table of contents, as a GD-ROM's does; a CD's is blank");
        }
        if let Some(excess) = logo::excess(&ip_bin[LOGO]) {
            self.report(Rule::Logo, format!("the logo {excess}; make a smaller one"));
        }
    }

    fn licence(&mut self, ip_bin: &[u8]) {
        let cure = "run `cargo dc licence FILE`, then build the disc again";
        if ip_bin::lacks_licence(ip_bin) {
            self.report(Rule::LicenceAbsent, format!("has no licence block, so it boots in emulators only; {cure}"));
        } else if Licence::at(ip_bin, LICENCE.start).is_none() {
            self.report(Rule::Licence, format!("the licence block is altered, so a console will refuse it; {cure}"));
        }
    }

    fn regions(&mut self, ip_bin: &[u8]) {
        let regions = Header::from_ip_bin(ip_bin).regions();
        if regions.is_empty() {
            self.report(Rule::RegionSlot, "IP.BIN names no region; set the regions to JUE");
        }
        for (index, slot) in ip_bin[REGION_SLOTS].chunks(SLOT_SIZE).enumerate() {
            let cause = match REGION_LETTERS.get(index).filter(|&&letter| regions.contains(letter)) {
                Some(letter) if !ip_bin::has_region_slot(ip_bin, index) => {
                    format!("IP.BIN names region {letter}, but that region's slot is wrong")
                }
                _ if !slot.starts_with(&SKIP_SLOT) => {
                    format!("IP.BIN's region slots are executed, and slot {} does not branch over its text", index + 1)
                }
                _ => continue,
            };
            self.report(Rule::RegionSlot, format!("{cause}; make IP.BIN again"));
        }
    }
}
