//! Dates, as a VMU keeps them.

use core::fmt;

/// A local date and time. One that comes from a card may hold any numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timestamp {
    /// From 0 to 9999.
    pub year: u16,
    /// From 1.
    pub month: u8,
    /// From 1.
    pub day: u8,
    /// From 0 to 23.
    pub hour: u8,
    /// From 0 to 59.
    pub minute: u8,
    /// From 0 to 59.
    pub second: u8,
}

impl Default for Timestamp {
    fn default() -> Self {
        Self { year: 2000, month: 1, day: 1, hour: 0, minute: 0, second: 0 }
    }
}

impl Timestamp {
    /// The day of the week. Monday is 0.
    pub fn weekday(self) -> u8 {
        // Years that begin in March have their leap day last. Weekdays repeat after 400 of them.
        let months = 12 * (u32::from(self.year) + 400) + u32::from(self.month) - 3;
        let (year, month) = (months / 12, months % 12);
        ((year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + u32::from(self.day) + 1) % 7) as u8
    }

    pub(super) fn to_bcd(self) -> [u8; 8] {
        let Self { year, month, day, hour, minute, second } = self;
        [(year / 100) as u8, (year % 100) as u8, month, day, hour, minute, second, self.weekday()]
            .map(|number| ((number / 10 % 10) << 4) | (number % 10))
    }

    pub(super) fn from_bcd(bytes: &[u8]) -> Self {
        let [century, year, month, day, hour, minute, second] =
            core::array::from_fn(|index| (bytes[index] >> 4) * 10 + (bytes[index] & 15));
        Self { year: u16::from(century) * 100 + u16::from(year), month, day, hour, minute, second }
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { year, month, day, hour, minute, second } = self;
        write!(f, "{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
    }
}
