//! IP.BIN: the 32 KiB at the front of the boot track, which the console runs before the program.

use std::ops::Range;

use crate::header::{self, Header};
use crate::licence::Licence;
use crate::logo::{self, Logo};
use crate::track::{HIGH_DENSITY_START, PREGAP, Track};

pub(crate) const SIZE: usize = 0x8000;
pub(crate) const SECTORS: u32 = 16;
pub(crate) const LICENCE: Range<usize> = 0x300..0x3700;

const UNCACHED_ADDRESS: u32 = 0xAC00_8000;
/// Where the header names the medium, after its CRC.
const MEDIUM: Range<usize> = 0x25..0x2B;
const TABLE_OF_CONTENTS: Range<usize> = 0x100..0x288;
pub(crate) const REGION_SLOTS: Range<usize> = 0x3700..0x3800;
pub(crate) const BOOTSTRAP_1: Range<usize> = 0x3800..0x6000;
pub(crate) const LOGO: Range<usize> = 0x3820..0x3820 + logo::MAX_BYTES;
const BOOTSTRAP_2: Range<usize> = 0x6000..SIZE;

pub(crate) const SLOT_SIZE: usize = 32;
/// The boot ROM compares these texts, spelling and all.
const SLOT_TEXTS: [&str; 3] = ["For JAPAN,TAIWAN,PHILIPINES.", "For USA and CANADA.", "For EUROPE."];
/// Slots are executed: `bra` to the next one, and `nop`.
pub(crate) const SKIP_SLOT: [u8; 4] = [0x0E, 0xA0, 0x09, 0x00];

pub(crate) fn build(header: &Header, licence: Option<&Licence>, logo: Option<&Logo>) -> Vec<u8> {
    let mut ip_bin = vec![0; SIZE];
    ip_bin[..header::SIZE].copy_from_slice(&header.to_bytes());
    match licence {
        Some(licence) => ip_bin[LICENCE].copy_from_slice(licence.bytes()),
        None => put_stub(&mut ip_bin),
    }
    for (index, slot) in ip_bin[REGION_SLOTS].chunks_mut(SLOT_SIZE).enumerate() {
        slot.copy_from_slice(&region_slot(index));
    }
    assemble(&mut ip_bin, BOOTSTRAP_1, dc_bootstrap::FIRST);
    assemble(&mut ip_bin, BOOTSTRAP_2, dc_bootstrap::SECOND);
    if let Some(logo) = logo {
        ip_bin[LOGO][..logo.bytes().len()].copy_from_slice(logo.bytes());
    }
    ip_bin
}

/// A GD-ROM's IP.BIN says what it is on, and repeats the outer area's table of contents.
pub(crate) fn describe_gd(ip_bin: &mut [u8], tracks: &[Track]) {
    ip_bin[MEDIUM].copy_from_slice(b"GD-ROM");
    let outer = tracks.iter().filter(|track| track.start >= HIGH_DENSITY_START);
    let entries = outer.map(|track| ((track.start + PREGAP) | u32::from(track.control() << 4 | 1) << 24).to_le_bytes());
    let words = [*b"TOC1"].into_iter().chain(entries).chain(std::iter::repeat([0xFF; 4]));
    ip_bin[TABLE_OF_CONTENTS].as_chunks_mut().0.iter_mut().zip(words).for_each(|(place, word)| *place = word);
}

/// Puts our stand-in where the licence block goes.
pub(crate) fn put_stub(ip_bin: &mut [u8]) {
    ip_bin[LICENCE].fill(0);
    assemble(ip_bin, LICENCE, dc_bootstrap::STUB);
}

fn assemble(ip_bin: &mut [u8], place: Range<usize>, source: &str) {
    let code = dc_sh4::assemble_at(source, UNCACHED_ADDRESS + place.start as u32).expect("the bootstraps assemble");
    ip_bin[place][..code.len()].copy_from_slice(&code);
}

fn region_slot(index: usize) -> Vec<u8> {
    let mut slot = [&SKIP_SLOT, SLOT_TEXTS.get(index).unwrap_or(&"").as_bytes()].concat();
    slot.resize(SLOT_SIZE, b' ');
    slot
}

pub(crate) fn has_region_slot(ip_bin: &[u8], index: usize) -> bool {
    ip_bin[REGION_SLOTS][index * SLOT_SIZE..].starts_with(&region_slot(index))
}

/// Whether the licence block's place holds at most a short stub, as opposed to a damaged block.
pub(crate) fn lacks_licence(ip_bin: &[u8]) -> bool {
    const LONGEST_STUB: usize = 256;
    ip_bin[LICENCE][LONGEST_STUB..].iter().all(|&byte| byte == 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bootstrap_1_keeps_clear_of_the_logo() {
        let ip_bin = build(&Header::default(), None, None);
        assert!(ip_bin[LOGO].iter().all(|&byte| byte == 0));
        assert_ne!(ip_bin[LOGO.end..][..2], [0, 0]);
    }
}
