//! Raw CD sectors, with the error detection (EDC) and correction (ECC) codes of ECMA-130.

use crc::{CRC_32_CD_ROM_EDC, Crc, Table};

use crate::track::PREGAP;

/// Bytes of user data in a sector.
pub(crate) const DATA: usize = 2048;
/// Bytes in a whole sector.
pub(crate) const RAW: usize = 2352;
/// Bytes of sync pattern, address and mode at the front of a data sector.
pub(crate) const HEAD: usize = 16;
/// Where a Mode 2 sector's user data starts, after two copies of the subheader.
pub(crate) const MODE2_DATA: usize = 24;

pub(crate) type Data = [u8; DATA];
pub(crate) type Raw = [u8; RAW];

const ADDRESS: usize = 12;
const SUBMODE: usize = 18;
const SUBMODE_DATA: u8 = 0x08;
const SUBMODE_FORM2: u8 = 0x20;
const FORM2_EDC: usize = RAW - 4;

/// The ECC sees the sector from its address on as 26 rows of 43 words. P parity is the last two rows.
const ROW: usize = 86;
const ROWS: usize = 26;
const P_PARITY: usize = ADDRESS + (ROWS - 2) * ROW;
const Q_PARITY: usize = ADDRESS + ROWS * ROW;

static EDC: Crc<u32, Table<16>> = Crc::<u32, Table<16>>::new(&CRC_32_CD_ROM_EDC);

/// Multiplies by α in GF(2⁸), whose polynomial is 0x11D.
const fn times_alpha(value: u8) -> u8 {
    (value << 1) ^ (((value as i8) >> 7) as u8 & 0x1D)
}

const OVER_ALPHA_PLUS_ONE: [u8; 256] = {
    let mut table = [0; 256];
    let mut value = 0;
    while value < 256 {
        table[times_alpha(value as u8) as usize ^ value] = value as u8;
        value += 1;
    }
    table
};

/// The two Reed-Solomon parity symbols of `N` code words at once, which lets the compiler vectorise.
fn parity<const N: usize>(symbols: &[[u8; N]]) -> [[u8; N]; 2] {
    let mut sum = [0; N];
    let mut weighted = [0; N];
    for row in symbols {
        for lane in 0..N {
            sum[lane] ^= row[lane];
            weighted[lane] = times_alpha(weighted[lane] ^ row[lane]);
        }
    }
    let first: [u8; N] =
        std::array::from_fn(|lane| OVER_ALPHA_PLUS_ONE[usize::from(times_alpha(weighted[lane]) ^ sum[lane])]);
    [first, std::array::from_fn(|lane| first[lane] ^ sum[lane])]
}

fn add_ecc(sector: &mut Raw) {
    let p = parity::<ROW>(sector[ADDRESS..P_PARITY].as_chunks().0);
    sector[P_PARITY..Q_PARITY].copy_from_slice(p.as_flattened());

    // Q's code words run diagonally: word `column` of diagonal `d` is in row `d + column`.
    // 64 lanes for 52 bytes keep the vector loop free of a remainder.
    let words = sector[ADDRESS..Q_PARITY].as_chunks::<2>().0;
    let mut diagonals = [[0; 64]; ROW / 2];
    for (column, symbols) in diagonals.iter_mut().enumerate() {
        let mut row = column % ROWS;
        for symbol in &mut symbols.as_chunks_mut::<2>().0[..ROWS] {
            *symbol = words[row * (ROW / 2) + column];
            row = if row == ROWS - 1 { 0 } else { row + 1 };
        }
    }
    for (place, q) in sector[Q_PARITY..].chunks_mut(2 * ROWS).zip(parity(&diagonals)) {
        place.copy_from_slice(&q[..2 * ROWS]);
    }
}

fn add_edc(sector: &mut Raw, from: usize, at: usize) {
    let edc = EDC.checksum(&sector[from..at]);
    sector[at..at + 4].copy_from_slice(&edc.to_le_bytes());
}

fn add_mode1_codes(sector: &mut Raw) {
    add_edc(sector, 0, HEAD + DATA);
    add_ecc(sector);
}

/// Mode 2 codes take the address as zero, so the sector's head must still be blank.
fn add_form1_codes(sector: &mut Raw) {
    add_edc(sector, HEAD, MODE2_DATA + DATA);
    add_ecc(sector);
}

fn with_submode(submode: u8) -> Raw {
    let mut sector = [0; RAW];
    sector[SUBMODE] = submode;
    sector[SUBMODE + 4] = submode;
    sector
}

/// Writes the sync pattern, the address in BCD minutes, seconds and frames, and the mode.
pub(crate) fn set_head(sector: &mut Raw, lba: u32, mode: u8) {
    let bcd = |value: u32| (value / 10 * 16 + value % 10) as u8;
    let frame = lba + PREGAP;
    sector[..ADDRESS].fill(0);
    sector[1..ADDRESS - 1].fill(0xFF);
    sector[ADDRESS..HEAD].copy_from_slice(&[bcd(frame / 4500), bcd(frame / 75 % 60), bcd(frame % 75), mode]);
}

pub(crate) fn mode1(data: &Data, lba: u32) -> Raw {
    let mut sector = [0; RAW];
    set_head(&mut sector, lba, 1);
    sector[HEAD..][..DATA].copy_from_slice(data);
    add_mode1_codes(&mut sector);
    sector
}

/// A Mode 2 Form 1 sector, with a blank head.
pub(crate) fn form1(data: &Data) -> Raw {
    let mut sector = with_submode(SUBMODE_DATA);
    sector[MODE2_DATA..][..DATA].copy_from_slice(data);
    add_form1_codes(&mut sector);
    sector
}

/// An empty Mode 2 Form 2 sector with a blank head, as in a pregap.
pub(crate) fn empty_form2() -> Raw {
    let mut sector = with_submode(SUBMODE_FORM2);
    add_edc(&mut sector, HEAD, FORM2_EDC);
    sector
}

pub(crate) fn mode1_is_intact(sector: &Raw) -> bool {
    let mut expected = *sector;
    add_mode1_codes(&mut expected);
    expected == *sector
}

pub(crate) fn is_form2(sector: &Raw) -> bool {
    sector[SUBMODE] & SUBMODE_FORM2 != 0
}

pub(crate) fn mode2_is_intact(sector: &Raw) -> bool {
    let mut expected = *sector;
    expected[..HEAD].fill(0);
    if !is_form2(sector) {
        add_form1_codes(&mut expected);
    } else if sector[FORM2_EDC..] != [0; 4] {
        // Form 2 has no ECC, and may leave its EDC at zero.
        add_edc(&mut expected, HEAD, FORM2_EDC);
    }
    expected[HEAD..] == sector[HEAD..]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_data(seed: u64) -> Data {
        let mut data = [0; DATA];
        fastrand::Rng::with_seed(seed).fill(&mut data);
        data
    }

    /// ECMA-130 annex A defines the parity by its check equations, not by how to compute it.
    #[test]
    fn parity_solves_the_standards_check_equations() {
        for sector in (0..8).flat_map(|seed| [form1(&random_data(seed)), mode1(&random_data(seed), 11_702)]) {
            let is_code_word = |words: Vec<usize>| {
                (0..2).all(|half| {
                    let symbols = words.iter().map(|word| sector[12 + 2 * word + half]);
                    symbols.fold((0, 0), |(s0, s1), symbol| (s0 ^ symbol, times_alpha(s1) ^ symbol)) == (0, 0)
                })
            };
            for n in 0..43 {
                assert!(is_code_word((0..26).map(|m| 43 * m + n).collect()), "P vector {n}");
            }
            for n in 0..26 {
                let words = (0..43).map(|m| (44 * m + 43 * n) % 1118).chain([1118 + n, 1144 + n]);
                assert!(is_code_word(words.collect()), "Q vector {n}");
            }
        }
    }

    #[test]
    fn damage_to_any_byte_is_seen() {
        let (one, two) = (mode1(&random_data(1), 0), form1(&random_data(2)));
        assert!(mode1_is_intact(&one) && mode2_is_intact(&two) && mode2_is_intact(&empty_form2()));
        for at in HEAD..RAW {
            let (mut one, mut two) = (one, two);
            one[at] ^= 0x20;
            two[at] ^= 0x20;
            assert!(!mode1_is_intact(&one) && !mode2_is_intact(&two), "byte {at}");
        }
    }

    #[test]
    fn addresses_are_bcd() {
        let mut sector = [0; RAW];
        set_head(&mut sector, 11_702, 2);
        assert_eq!(sector[10..16], [0xFF, 0, 0x02, 0x38, 0x02, 2]);
    }
}
