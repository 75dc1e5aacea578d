//! The settings of the line.

use super::Error;
use super::registers::{FifoControl, Mode};
use crate::time::{Duration, PERIPHERAL_CLOCK_HZ};

/// The rate with the divider and the prescaler at their smallest.
const FASTEST_BAUD_RATE: u32 = PERIPHERAL_CLOCK_HZ / 32;

/// A check bit after each byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parity {
    /// No such bit.
    None,
    /// It makes the number of ones even.
    Even,
    /// It makes the number of ones odd.
    Odd,
}

/// Settings that the port can meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Config {
    pub(super) divider: u8,
    pub(super) mode: Mode,
    pub(super) fifo_control: FifoControl,
}

impl Config {
    /// What the console link uses: 57,600 baud.
    pub const CONSOLE: Self = match Self::new(57_600) {
        Ok(config) => config,
        Err(_) => unreachable!(),
    };

    /// The rate nearest `baud_rate`, which must be within 4%, with eight data bits, no parity, one stop bit and no flow
    /// control. The port has 1,558,590 baud divided by any number up to 256, and by 1, 4, 16 or 64.
    pub const fn new(baud_rate: u32) -> Result<Self, Error> {
        let mut prescaler = 0;
        while prescaler < 4 && baud_rate != 0 {
            let fastest = FASTEST_BAUD_RATE >> (2 * prescaler);
            let ratio = (fastest + baud_rate / 2) / baud_rate;
            if ratio != 0 && ratio <= 256 && (fastest / ratio).abs_diff(baud_rate) <= baud_rate / 25 {
                let mode = Mode::from_bits_retain(prescaler);
                return Ok(Self { divider: (ratio - 1) as u8, mode, fifo_control: FifoControl::RECEIVE_AT_HALF });
            }
            prescaler += 1;
        }
        Err(Error::UnreachableBaudRate)
    }

    /// Sends and checks a parity bit.
    #[must_use]
    pub const fn with_parity(mut self, parity: Parity) -> Self {
        self.mode = self.mode.difference(Mode::PARITY.union(Mode::ODD)).union(match parity {
            Parity::None => Mode::empty(),
            Parity::Even => Mode::PARITY,
            Parity::Odd => Mode::PARITY.union(Mode::ODD),
        });
        self
    }

    /// Sends two stop bits, which helps a receiver whose rate is a little off.
    #[must_use]
    pub const fn with_two_stop_bits(mut self) -> Self {
        self.mode = self.mode.union(Mode::TWO_STOP_BITS);
        self
    }

    /// Uses RTS and CTS, so that neither end sends more than the other can take.
    #[must_use]
    pub const fn with_flow_control(mut self) -> Self {
        self.fifo_control = self.fifo_control.union(FifoControl::FLOW_CONTROL);
        self
    }

    /// The true rate.
    pub const fn baud_rate(self) -> u32 {
        FASTEST_BAUD_RATE / self.division()
    }

    const fn division(self) -> u32 {
        (self.divider as u32 + 1) << (2 * self.mode.intersection(Mode::PRESCALER).bits())
    }

    /// At least as long as `count` bits take.
    pub(super) const fn time_of_bits(self, count: u32) -> Duration {
        Duration::from_nanos(1_000_000_000_u32.div_ceil(FASTEST_BAUD_RATE) as u64 * (self.division() * count) as u64)
    }
}

impl Default for Config {
    fn default() -> Self {
        Self::CONSOLE
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dividers_agree_with_the_manuals_formula() {
        let registers = |rate| Config::new(rate).map(|config| (config.mode.bits(), config.divider));
        assert_eq!(registers(57_600), Ok((0, 26)));
        assert_eq!(registers(115_200), Ok((0, 13)));
        assert_eq!(registers(1_562_500), Ok((0, 0)));
        assert_eq!(registers(2400), Ok((1, 161)));
        assert_eq!(registers(110), Ok((3, 220)));
        for unreachable in [0, 1, 75, 460_800, 1_000_000, u32::MAX] {
            assert_eq!(registers(unreachable), Err(Error::UnreachableBaudRate), "{unreachable}");
        }
    }

    #[test]
    fn every_rate_of_the_port_can_be_asked_for() {
        for division in (0..4).flat_map(|prescaler| (1..=256).map(move |ratio| ratio << (2 * prescaler))) {
            let rate = 49_874_880 / 32 / division;
            assert!(Config::new(rate).unwrap().baud_rate().abs_diff(rate) <= 1, "{rate}");
        }
    }
}
