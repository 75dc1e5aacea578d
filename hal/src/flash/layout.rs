//! Where the settings lie in the 128 KiB of flash memory.
//!
//! The factory's are ASCII digits. The owner's partition is a log of 64-byte blocks: a header, records from oldest to
//! newest, and last a bitmap with a zero for each record in use.

use super::{Audio, Broadcast, Language, Region, Settings};

const REGION: usize = 0x1_A002;
const FACTORY_LANGUAGE: usize = 0x1_A003;
const BROADCAST: usize = 0x1_A004;

const BLOCK: usize = 64;
const PARTITION: usize = 0x1_C000;
/// A signature and the partition's number.
const HEADER: &[u8] = b"KATANA_FLASH____\x02";
const RECORDS: usize = 254;
const BITMAP: usize = PARTITION + (1 + RECORDS) * BLOCK;

const SETTINGS_RECORD: [u8; 2] = [5, 0];
const LANGUAGE: usize = 7;
const IS_MONO: usize = 8;
const STARTS_IN_MENU: usize = 9;
const CHECKSUM: usize = BLOCK - 2;

const REGIONS: [Region; 3] = [Region::Japan, Region::Usa, Region::Europe];
const BROADCASTS: [Broadcast; 4] = [Broadcast::Ntsc, Broadcast::Pal, Broadcast::PalM, Broadcast::PalN];
const LANGUAGES: [Language; 6] =
    [Language::Japanese, Language::English, Language::German, Language::French, Language::Spanish, Language::Italian];

pub(super) fn read(byte_at: &dyn Fn(usize) -> u8) -> Settings {
    let digit = |offset| usize::from(byte_at(offset).wrapping_sub(b'0'));
    let record = newest_settings(byte_at).unwrap_or([0xFF; BLOCK]);
    let language = LANGUAGES.get(usize::from(record[LANGUAGE])).or_else(|| LANGUAGES.get(digit(FACTORY_LANGUAGE)));
    Settings {
        region: REGIONS.get(digit(REGION)).copied(),
        broadcast: BROADCASTS.get(digit(BROADCAST)).copied().unwrap_or(Broadcast::Ntsc),
        language: language.copied().unwrap_or(Language::English),
        audio: if record[IS_MONO] == 1 { Audio::Mono } else { Audio::Stereo },
        auto_start: record[STARTS_IN_MENU] != 1,
    }
}

fn newest_settings(byte_at: &dyn Fn(usize) -> u8) -> Option<[u8; BLOCK]> {
    let holds = |start: usize, bytes: &[u8]| bytes.iter().zip(start..).all(|(&byte, offset)| byte_at(offset) == byte);
    if !holds(PARTITION, HEADER) {
        return None;
    }
    let in_use = (0..RECORDS).take_while(|index| byte_at(BITMAP + index / 8) & 0x80 >> (index % 8) == 0).count();
    (1..in_use + 1)
        .rev()
        .map(|block| PARTITION + block * BLOCK)
        .filter(|&start| holds(start, &SETTINGS_RECORD))
        .map(|start| core::array::from_fn(|offset| byte_at(start + offset)))
        .find(|record: &[u8; BLOCK]| record[CHECKSUM..] == checksum(&record[..CHECKSUM]).to_le_bytes())
}

/// CRC-16/GENIBUS.
fn checksum(bytes: &[u8]) -> u16 {
    let shift = |sum: u16, _| if sum & 0x8000 != 0 { sum << 1 ^ 0x1021 } else { sum << 1 };
    !bytes.iter().fold(0xFFFF, |sum, &byte| (0..8).fold(sum ^ u16::from(byte) << 8, shift))
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;

    /// A European console, with a record for each of `choices`: language, mono and start in the menu.
    fn flash(choices: &[[u8; 3]]) -> Vec<u8> {
        let mut flash = std::vec![0xFF; 0x2_0000];
        flash[0x1_A000..][..5].copy_from_slice(b"00221");
        flash[PARTITION..][..HEADER.len()].copy_from_slice(HEADER);
        for (index, choice) in choices.iter().enumerate() {
            let record = &mut flash[PARTITION + (index + 1) * BLOCK..][..BLOCK];
            record[..2].copy_from_slice(&SETTINGS_RECORD);
            record[7..10].copy_from_slice(choice);
            let sum = checksum(&record[..CHECKSUM]);
            record[CHECKSUM..].copy_from_slice(&sum.to_le_bytes());
            flash[0x1_FFC0 + index / 8] &= !(0x80 >> (index % 8));
        }
        flash
    }

    fn choices(flash: &[u8]) -> (Language, Audio, bool) {
        let settings = read(&|offset| flash[offset]);
        (settings.language, settings.audio, settings.auto_start)
    }

    #[test]
    fn the_checksum_has_the_catalogued_check_value() {
        assert_eq!(checksum(b"123456789"), 0xD64E);
    }

    #[test]
    fn the_newest_whole_record_counts() {
        let mut full = [[3, 0, 0]; RECORDS];
        full[RECORDS - 1] = [5, 1, 1];
        let mut flash = flash(&full);
        assert_eq!(choices(&flash), (Language::Italian, Audio::Mono, false));
        flash[BITMAP - 20] = 0;
        assert_eq!(choices(&flash), (Language::French, Audio::Stereo, true));
    }

    #[test]
    fn without_a_record_the_factory_chooses() {
        let flash = flash(&[]);
        let settings = read(&|offset| flash[offset]);
        assert_eq!((settings.region, settings.broadcast), (Some(Region::Europe), Broadcast::Pal));
        assert_eq!(choices(&flash), (Language::German, Audio::Stereo, true));
    }

    #[test]
    fn blank_memory_gives_the_defaults() {
        for fill in [0, 0xFF] {
            let settings = read(&|_| fill);
            assert_eq!((settings.region, settings.broadcast), (None, Broadcast::Ntsc));
            assert_eq!(settings.language, Language::English);
        }
    }

    #[test]
    fn one_damaged_byte_never_invents_a_choice() {
        let whole = flash(&[[3, 0, 0], [5, 1, 1]]);
        let known = [choices(&whole), choices(&flash(&[[3, 0, 0]])), choices(&flash(&[]))];
        for offset in (PARTITION..PARTITION + 4 * BLOCK).chain(BITMAP..BITMAP + BLOCK) {
            for flipped in [1, 4, 0x80, 0xFF] {
                let mut flash = whole.clone();
                flash[offset] ^= flipped;
                assert!(known.contains(&choices(&flash)), "{offset:#x}");
            }
        }
    }
}
