//! Dates in the clock's range, in which every fourth year is a leap year.

use core::fmt;

const FIRST_YEAR: u16 = 1950;
const SECONDS_PER_DAY: u32 = 86_400;
/// The days from 1 January 1948 to 1950. Counting from a leap year makes every four years alike.
const DAYS_SINCE_LEAP_YEAR: u32 = 731;
const DAYS_IN_FOUR_YEARS: u32 = 1461;
const SECONDS_BEFORE_UNIX_EPOCH: i64 = 7305 * 86_400;

/// A day of the week. Monday is 0, as on a memory card.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Weekday {
    Monday,
    Tuesday,
    Wednesday,
    Thursday,
    Friday,
    Saturday,
    Sunday,
}

/// There is no such date or time, or the clock cannot hold it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InvalidDateTime;

impl fmt::Display for InvalidDateTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("not a date and time from 1950-01-01 00:00:00 to 2086-02-06 06:28:15")
    }
}

impl core::error::Error for InvalidDateTime {}

/// A date and a time of day, from 1950 to February 2086. It displays as `1999-09-09 21:05:00`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DateTime(u32);

fn month_lengths(year: u16) -> [u32; 12] {
    [31, if year.is_multiple_of(4) { 29 } else { 28 }, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
}

impl DateTime {
    /// Months and days count from 1, and hours from 0 to 23.
    pub fn new(year: u16, month: u8, day: u8, hour: u8, minute: u8, second: u8) -> Result<Self, InvalidDateTime> {
        let lengths = month_lengths(year);
        let earlier_months = usize::from(month).wrapping_sub(1);
        let is_day = lengths.get(earlier_months).is_some_and(|&length| (1..=length).contains(&day.into()));
        if year < FIRST_YEAR || !is_day || hour > 23 || minute > 59 || second > 59 {
            return Err(InvalidDateTime);
        }
        let days = (u32::from(year - (FIRST_YEAR - 2)) * DAYS_IN_FOUR_YEARS).div_ceil(4) - DAYS_SINCE_LEAP_YEAR
            + lengths[..earlier_months].iter().sum::<u32>()
            + u32::from(day - 1);
        let time = (u32::from(hour) * 60 + u32::from(minute)) * 60 + u32::from(second);
        days.checked_mul(SECONDS_PER_DAY).and_then(|start| start.checked_add(time)).map(Self).ok_or(InvalidDateTime)
    }

    /// From the clock's own count, which starts with 1950.
    pub const fn from_seconds(seconds: u32) -> Self {
        Self(seconds)
    }

    /// The seconds since the start of 1950.
    pub const fn seconds(self) -> u32 {
        self.0
    }

    /// From seconds since the start of 1970.
    pub fn from_unix_seconds(seconds: i64) -> Result<Self, InvalidDateTime> {
        u32::try_from(seconds.saturating_add(SECONDS_BEFORE_UNIX_EPOCH)).map(Self).map_err(|_| InvalidDateTime)
    }

    /// The seconds since the start of 1970, in the clock's own time zone.
    pub const fn unix_seconds(self) -> i64 {
        self.0 as i64 - SECONDS_BEFORE_UNIX_EPOCH
    }

    fn date(self) -> (u16, u8, u8) {
        let days = self.0 / SECONDS_PER_DAY + DAYS_SINCE_LEAP_YEAR;
        let years = 4 * days / DAYS_IN_FOUR_YEARS;
        let year = FIRST_YEAR - 2 + years as u16;
        let (mut month, mut day) = (1, days - (years * DAYS_IN_FOUR_YEARS).div_ceil(4));
        for length in month_lengths(year) {
            let Some(rest) = day.checked_sub(length) else { break };
            (month, day) = (month + 1, rest);
        }
        (year, month, day as u8 + 1)
    }

    /// From 1950 to 2086.
    pub fn year(self) -> u16 {
        self.date().0
    }

    /// From 1 to 12.
    pub fn month(self) -> u8 {
        self.date().1
    }

    /// From 1 to 31.
    pub fn day(self) -> u8 {
        self.date().2
    }

    /// From 0 to 23.
    pub fn hour(self) -> u8 {
        (self.0 / 3600 % 24) as u8
    }

    /// From 0 to 59.
    pub fn minute(self) -> u8 {
        (self.0 / 60 % 60) as u8
    }

    /// From 0 to 59.
    pub fn second(self) -> u8 {
        (self.0 % 60) as u8
    }

    /// The day of the week.
    pub fn weekday(self) -> Weekday {
        use Weekday::{Friday, Monday, Saturday, Sunday, Thursday, Tuesday, Wednesday};
        [Sunday, Monday, Tuesday, Wednesday, Thursday, Friday, Saturday][(self.0 / SECONDS_PER_DAY % 7) as usize]
    }
}

impl fmt::Display for DateTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (year, month, day) = self.date();
        write!(f, "{year}-{month:02}-{day:02} {:02}:{:02}:{:02}", self.hour(), self.minute(), self.second())
    }
}

impl fmt::Debug for DateTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_agree_with_gnu_date() {
        for (unix, text) in [
            (-631_152_000, "1950-01-01 00:00:00 Sunday"),
            (-562_982_401, "1952-02-28 23:59:59 Thursday"),
            (0, "1970-01-01 00:00:00 Thursday"),
            (936_911_100, "1999-09-09 21:05:00 Thursday"),
            (951_868_799, "2000-02-29 23:59:59 Tuesday"),
            (978_307_199, "2000-12-31 23:59:59 Sunday"),
            (3_663_815_295, "2086-02-06 06:28:15 Wednesday"),
        ] {
            let time = DateTime::from_unix_seconds(unix).unwrap();
            assert_eq!((std::format!("{time} {:?}", time.weekday()).as_str(), time.unix_seconds()), (text, unix));
        }
    }

    #[test]
    fn every_date_is_one_day_after_the_last_and_reads_back() {
        let mut days = 0;
        for (year, month) in (1949..=2087).flat_map(|year| (0..=13).map(move |month| (year, month))) {
            for day in 0..=32 {
                if let Ok(time) = DateTime::new(year, month, day, 0, 0, 0) {
                    assert_eq!((time.seconds(), time.date()), (days * SECONDS_PER_DAY, (year, month, day)));
                    days += 1;
                }
            }
        }
        assert_eq!(days, u32::MAX / SECONDS_PER_DAY + 1);
    }

    #[test]
    fn what_the_clock_cannot_hold_is_refused() {
        assert_eq!(DateTime::new(2086, 2, 6, 6, 28, 15), Ok(DateTime(u32::MAX)));
        for (year, hour, minute, second) in
            [(2086, 6, 28, 16), (2000, 24, 0, 0), (2000, 0, 60, 0), (2000, 0, 0, 60), (0, 0, 0, 0), (u16::MAX, 0, 0, 0)]
        {
            assert_eq!(DateTime::new(year, 2, 6, hour, minute, second), Err(InvalidDateTime));
        }
        for unix in [i64::MIN, -631_152_001, i64::MAX] {
            assert_eq!(DateTime::from_unix_seconds(unix), Err(InvalidDateTime));
        }
    }
}
