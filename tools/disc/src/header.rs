//! The first 256 bytes of IP.BIN, which describe the disc in space-padded text.

use std::ops::Range;

use crc::{CRC_16_IBM_3740, Crc};

use crate::error::{Error, Result};

pub(crate) const SIZE: usize = 0x100;
pub(crate) const HARDWARE_ID: &[u8; 16] = b"SEGA SEGAKATANA ";
pub(crate) const BOOT_FILE_NAME: &str = "1ST_READ.BIN";
/// Each letter has a place of its own in the header, and a region slot, in this order.
pub(crate) const REGION_LETTERS: [char; 3] = ['J', 'U', 'E'];

const SEGA: &str = "SEGA ENTERPRISES";

const HARDWARE_MAKER: Range<usize> = 0x10..0x20;
const DEVICE: Range<usize> = 0x20..0x30;
const REGIONS: Range<usize> = 0x30..0x38;
const PERIPHERALS: Range<usize> = 0x38..0x40;
const PRODUCT: Range<usize> = 0x40..0x4A;
const VERSION: Range<usize> = 0x4A..0x50;
const DATE: Range<usize> = 0x50..0x60;
const BOOT_FILE: Range<usize> = 0x60..0x70;
const MAKER: Range<usize> = 0x70..0x80;
const TITLE: Range<usize> = 0x80..0x100;

/// What a disc says about itself. Setters ignore spaces around a value, and refuse one that does not fit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    bytes: [u8; SIZE],
}

impl Default for Header {
    /// All regions and VGA. The date is fixed, so that the same input gives the same image.
    fn default() -> Self {
        let mut header = Self { bytes: [b' '; SIZE] };
        header.bytes[..HARDWARE_ID.len()].copy_from_slice(HARDWARE_ID);
        header.put(HARDWARE_MAKER, SEGA);
        header.put(REGIONS, "JUE");
        header.put(PERIPHERALS, "E000F10");
        header.put(PRODUCT, "T0000");
        header.put(VERSION, "V1.000");
        header.put(DATE, "20000101");
        header.put(BOOT_FILE, BOOT_FILE_NAME);
        header.put(MAKER, "HOMEBREW");
        header.put(TITLE, "UNTITLED");
        header.update_crc();
        header
    }
}

impl Header {
    /// Sets the title: up to 128 ASCII characters.
    pub fn set_title(&mut self, title: &str) -> Result<()> {
        self.put_checked("title", TITLE, title)
    }

    /// Sets the name of whoever made the software: up to 16 ASCII characters.
    pub fn set_maker(&mut self, maker: &str) -> Result<()> {
        self.put_checked("maker", MAKER, maker)
    }

    /// Sets the product number, by which emulators and loaders tell games apart: up to 10 ASCII characters.
    pub fn set_product(&mut self, product: &str) -> Result<()> {
        self.put_checked("product number", PRODUCT, product)?;
        self.update_crc();
        Ok(())
    }

    /// Sets the version: `V1.000`, or `1.2` (stored as `V1.200`), or `1.2.3` (stored as `V1.203`).
    pub fn set_version(&mut self, version: &str) -> Result<()> {
        let number = version.trim();
        let parts: Vec<&str> = number.strip_prefix(['V', 'v']).unwrap_or(number).split('.').collect();
        let digits = |part, most| is_digits(part) && part.len() <= most;
        let text = match parts[..] {
            [major] if digits(major, 1) => format!("V{major}.000"),
            [major, rest] if digits(major, 1) && digits(rest, 3) => format!("V{major}.{rest:0<3}"),
            [major, minor, patch] if digits(major, 1) && digits(minor, 1) && digits(patch, 2) => {
                format!("V{major}.{minor}{patch:0>2}")
            }
            _ => {
                return Err(invalid(
                    "version",
                    version,
                    "does not fit one digit and three decimals; write it like V1.000",
                ));
            }
        };
        self.put(VERSION, &text);
        self.update_crc();
        Ok(())
    }

    /// Sets the release date, as `YYYY-MM-DD` or `YYYYMMDD`. Every file on the disc gets this date too.
    pub fn set_date(&mut self, date: &str) -> Result<()> {
        let Some(Date { year, month, day }) = Date::parse(date.trim()) else {
            return Err(invalid("date", date, "is not a day from 1900 to 2155; write it as YYYY-MM-DD"));
        };
        self.put(DATE, &format!("{year}{month:02}{day:02}"));
        Ok(())
    }

    /// Sets the consoles that may boot the disc: any of `J` (Japan), `U` (America) and `E` (Europe).
    pub fn set_regions(&mut self, regions: &str) -> Result<()> {
        let mut letters = regions.to_ascii_uppercase();
        letters.retain(|letter| letter != ',' && !letter.is_whitespace());
        if letters.is_empty() || !letters.chars().all(|letter| REGION_LETTERS.contains(&letter)) {
            return Err(invalid("regions", regions, "must be one or more of J, U and E; JUE boots everywhere"));
        }
        let places = REGION_LETTERS.map(|letter| if letters.contains(letter) { letter } else { ' ' });
        self.put(REGIONS, &String::from_iter(places));
        Ok(())
    }

    /// Sets the seven hexadecimal digits that list supported peripherals. A 1 in the sixth allows VGA.
    pub fn set_peripherals(&mut self, peripherals: &str) -> Result<()> {
        let digits = peripherals.trim().to_ascii_uppercase();
        if !is_peripherals(&digits) {
            return Err(invalid("peripherals", peripherals, "must be seven hexadecimal digits, like E000F10"));
        }
        if !digits.ends_with('0') {
            return Err(invalid(
                "peripherals",
                peripherals,
                "must end in 0: the last digit marks a Windows CE program",
            ));
        }
        self.put(PERIPHERALS, &digits);
        Ok(())
    }

    /// The title.
    pub fn title(&self) -> String {
        self.text(TITLE)
    }

    /// Whoever made the software.
    pub fn maker(&self) -> String {
        self.text(MAKER)
    }

    /// The product number.
    pub fn product(&self) -> String {
        self.text(PRODUCT)
    }

    /// The version, like `V1.000`.
    pub fn version(&self) -> String {
        self.text(VERSION)
    }

    /// The release date, as `YYYYMMDD`.
    pub fn date(&self) -> String {
        self.text(DATE)
    }

    /// The letters of the regions whose consoles may boot the disc. A letter out of its place does not count.
    pub fn regions(&self) -> String {
        let places = REGION_LETTERS.into_iter().zip(&self.bytes[REGIONS]);
        places.filter(|&(letter, &found)| letter == char::from(found)).map(|(letter, _)| letter).collect()
    }

    /// The hexadecimal digits that list supported peripherals.
    pub fn peripherals(&self) -> String {
        self.text(PERIPHERALS)
    }

    /// Whether a console boots the disc with a VGA cable.
    pub fn allows_vga(&self) -> bool {
        self.has_peripheral_bit(5)
    }

    /// The name of the file that the console loads.
    pub fn boot_file_name(&self) -> String {
        self.text(BOOT_FILE)
    }

    pub(crate) fn from_ip_bin(ip_bin: &[u8]) -> Self {
        Self { bytes: std::array::from_fn(|at| ip_bin[at]) }
    }

    /// The bytes for a new disc. A header read from another disc may have named another boot file.
    pub(crate) fn to_bytes(&self) -> [u8; SIZE] {
        let mut header = self.clone();
        header.put(BOOT_FILE, BOOT_FILE_NAME);
        header.bytes
    }

    /// What is unusual in the fields that the boot ROM does not compare.
    pub(crate) fn oddities(&self) -> Vec<String> {
        let (crc, digits) = (self.crc(), self.peripherals());
        let (maker, device) = (self.text(HARDWARE_MAKER), self.text(DEVICE));
        let is_text = self.bytes.iter().all(|byte| matches!(byte, b' '..=b'~'));
        let oddities = [
            (!is_text, "is not ASCII padded with spaces".into()),
            (maker != SEGA, format!("has {maker:?} where {SEGA:?} belongs")),
            (
                !device.starts_with(&crc),
                format!("has {device:?}, but its product number and version have the CRC {crc}"),
            ),
            (!is_peripherals(&digits), format!("has {digits:?} for its peripherals, not seven hexadecimal digits")),
            (self.has_peripheral_bit(6), "marks the program as one for Windows CE".into()),
        ];
        oddities.into_iter().filter_map(|(applies, oddity)| applies.then_some(oddity)).collect()
    }

    fn has_peripheral_bit(&self, digit: usize) -> bool {
        char::from(self.bytes[PERIPHERALS][digit]).to_digit(16).is_some_and(|bits| bits & 1 != 0)
    }

    pub(crate) fn release_date(&self) -> Date {
        Date::parse(&self.date()).unwrap_or(Date { year: 2000, month: 1, day: 1 })
    }

    fn text(&self, field: Range<usize>) -> String {
        let printable = |&byte: &u8| match byte {
            0 => ' ',
            b' '..=b'~' => char::from(byte),
            _ => '?',
        };
        String::from_iter(self.bytes[field].iter().map(printable)).trim().to_owned()
    }

    fn put(&mut self, field: Range<usize>, text: &str) {
        let field = &mut self.bytes[field];
        field.fill(b' ');
        field[..text.len()].copy_from_slice(text.as_bytes());
    }

    fn put_checked(&mut self, name: &str, field: Range<usize>, value: &str) -> Result<()> {
        let text = value.trim();
        if let Some(odd) = text.chars().find(|character| !matches!(character, ' '..='~')) {
            return Err(invalid(name, value, &format!("has {odd:?} in it; use plain ASCII")));
        }
        if text.is_empty() || text.len() > field.len() {
            let cause = format!("has {} characters; give it from 1 to {}", text.len(), field.len());
            return Err(invalid(name, value, &cause));
        }
        self.put(field, text);
        Ok(())
    }

    fn crc(&self) -> String {
        format!("{:04X}", Crc::<u16>::new(&CRC_16_IBM_3740).checksum(&self.bytes[PRODUCT.start..VERSION.end]))
    }

    fn update_crc(&mut self) {
        self.put(DEVICE, &format!("{} CD-ROM1/1", self.crc()));
    }
}

fn invalid(field: &str, value: &str, cause: &str) -> Error {
    Error::new(format!("the disc's {field} {value:?} {cause}"))
}

fn is_peripherals(text: &str) -> bool {
    text.len() == 7 && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A day that ISO 9660 can record.
#[derive(Clone, Copy)]
pub(crate) struct Date {
    pub(crate) year: u16,
    pub(crate) month: u8,
    pub(crate) day: u8,
}

impl Date {
    /// Takes the year first only: 01/02/2024 would be a guess.
    fn parse(text: &str) -> Option<Self> {
        let parts: Vec<&str> = if text.len() == 8 && is_digits(text) {
            vec![&text[..4], &text[4..6], &text[6..]]
        } else {
            text.split(['-', '/', '.']).collect()
        };
        let [year, month, day] = parts[..] else {
            return None;
        };
        if !parts.iter().all(|part| is_digits(part)) {
            return None;
        }
        let date = Self { year: year.parse().ok()?, month: month.parse().ok()?, day: day.parse().ok()? };
        let leap = date.year.is_multiple_of(if date.year.is_multiple_of(100) { 400 } else { 4 });
        let days = match date.month {
            2 => 28 + u8::from(leap),
            4 | 6 | 9 | 11 => 30,
            1..=12 => 31,
            _ => return None,
        };
        ((1900..=2155).contains(&date.year) && (1..=days).contains(&date.day)).then_some(date)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Setter = fn(&mut Header, &str) -> Result<()>;
    type Getter = fn(&Header) -> String;

    #[test]
    fn the_default_has_the_known_crc() {
        let bytes = Header::default().to_bytes();
        assert_eq!(&bytes[0x20..0x50], b"B6D8 CD-ROM1/1  JUE     E000F10 T0000     V1.000");
    }

    #[test]
    fn spellings_are_normalised() {
        let cases: [(Setter, Getter, &str, &str); 10] = [
            (Header::set_version, Header::version, "1.2.3", "V1.203"),
            (Header::set_version, Header::version, "v0.5", "V0.500"),
            (Header::set_version, Header::version, "2", "V2.000"),
            (Header::set_date, Header::date, "2024-02-29", "20240229"),
            (Header::set_date, Header::date, "2024/2/9", "20240209"),
            (Header::set_date, Header::date, " 20000229\r\n", "20000229"),
            (Header::set_regions, Header::regions, "e, j", "JE"),
            (Header::set_regions, Header::text_of_regions, "EJ", "J E"),
            (Header::set_peripherals, Header::peripherals, "0799a10", "0799A10"),
            (Header::set_maker, Header::maker, " Sixteen letters! ", "Sixteen letters!"),
        ];
        for (set, get, typed, stored) in cases {
            let mut header = Header::default();
            set(&mut header, typed).unwrap();
            assert_eq!(get(&header), stored);
        }
    }

    impl Header {
        fn text_of_regions(&self) -> String {
            self.text(REGIONS)
        }
    }

    #[test]
    fn bad_values_are_refused_and_change_nothing() {
        let cases: [(Setter, &[&str]); 7] = [
            (Header::set_title, &["", "Café", "two\nlines"]),
            (Header::set_maker, &["Seventeen letters"]),
            (Header::set_product, &["T-123456789"]),
            (Header::set_version, &["", "10.0", "0.10.0", "1.0000", "1.0.0-beta", "1,5"]),
            (Header::set_date, &["2100-02-29", "01/02/2024", "24-01-02", "2024-13-01", "2024-+1-02", "２０２４"]),
            (Header::set_regions, &["", "USA", "PAL"]),
            (Header::set_peripherals, &["E000F1", "G000F10", "E000F11"]),
        ];
        for (set, values) in cases {
            for value in values {
                let mut header = Header::default();
                let message = set(&mut header, value).unwrap_err().to_string();
                assert!(message.contains(&format!("{value:?}")), "{message}");
                assert_eq!(header, Header::default());
            }
        }
    }
}
