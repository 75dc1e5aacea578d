//! What passes between the devices and the CPU side.

use std::fmt;

use super::aica::CdAudio;
use super::interrupts::Interrupts;
use crate::{Rule, Violation};

/// Main RAM and the SH-4's DMA controller, as the devices see them. Addresses are physical, and in main RAM.
pub(crate) trait Host {
    /// Reads one aligned line past the cache.
    fn dma_read(&mut self, address: u32) -> Burst;
    /// Writes past the cache.
    fn dma_write(&mut self, address: u32, bytes: &[u8]);
    /// Reads a word at the processor's address as the processor would, or `None` outside RAM.
    fn peek(&self, address: u32) -> Option<u32>;
    /// Writes at the processor's address as the processor would. False outside RAM.
    fn poke(&mut self, address: u32, bytes: &[u8]) -> bool;
    /// Channel 2's source address, or why the channel is not set up to send `length` bytes.
    fn channel2_source(&mut self, length: u32) -> Result<u32, String>;
    /// Tells channel 2 that its transfer has ended.
    fn channel2_done(&mut self);
}

/// The 32 bytes that cross the bus together.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Burst {
    pub words: [u32; 8],
    /// Bit n is set if word n is undefined.
    pub undefined: u8,
}

/// The size of one access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Width {
    Byte,
    Word,
    Long,
}

impl Width {
    pub(super) fn shift(address: u32) -> u32 {
        (address & 3) * 8
    }

    /// The bits of the aligned 32-bit word that an access at `address` covers.
    pub(super) fn lanes(self, address: u32) -> u32 {
        let bits = match self {
            Width::Byte => 0xFF,
            Width::Word => 0xFFFF,
            Width::Long => u32::MAX,
        };
        bits << Width::shift(address)
    }
}

impl fmt::Display for Width {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bits", self.lanes(0).count_ones())
    }
}

/// A reason to stop the run.
#[derive(Debug)]
pub(crate) enum Report {
    /// The program broke a rule.
    Broken(Violation),
    /// A file of the host's failed.
    Failed(String),
}

/// What every device shares: the time, the interrupt controller, and the reports not yet collected.
pub(super) struct Signals {
    pub now: u64,
    pub interrupts: Interrupts,
    pub reports: Vec<Report>,
    pub cd_audio: CdAudio,
}

impl Signals {
    pub fn new() -> Signals {
        Signals { now: 0, interrupts: Interrupts::new(), reports: Vec::new(), cd_audio: CdAudio::default() }
    }

    #[cold]
    pub fn broken(&mut self, rule: Rule, detail: impl Into<String>) {
        self.reports.push(Report::Broken(Violation { rule, detail: detail.into() }));
    }

    pub fn unmodelled(&mut self, what: impl fmt::Display) {
        self.broken(Rule::Unmodelled, format!("{what} is not modelled"));
    }

    /// Reports the read, and gives what an undriven bus would.
    pub fn unmodelled_read(&mut self, address: u32) -> u32 {
        self.unmodelled(format_args!("reading {address:#010x}"));
        u32::MAX
    }

    pub fn unmodelled_write(&mut self, address: u32, value: u32) {
        self.unmodelled(format_args!("writing {value:#x} to {address:#010x}"));
    }
}

/// Bits `high` down to `low` of `word`, numbered as in the manuals.
pub(super) const fn bits(word: u32, high: u32, low: u32) -> u32 {
    word >> low & u32::MAX >> (31 - (high - low))
}

pub(super) const fn bit(word: u32, number: u32) -> bool {
    word >> number & 1 != 0
}

pub(super) fn is_main_ram(address: u32, length: u32) -> bool {
    address >= 0x0C00_0000 && u64::from(address) + u64::from(length) <= 0x1000_0000
}

pub(super) fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// A DMA protection register: the megabytes that one device may reach.
pub(super) struct Protection {
    name: &'static str,
    key: u32,
    lowest: u32,
    highest: u32,
}

impl Protection {
    /// Allows nothing until it is written with `key` in its upper half.
    pub fn new(name: &'static str, key: u32) -> Protection {
        Protection { name, key, lowest: 0x7F, highest: 0 }
    }

    pub fn write(&mut self, value: u32) {
        if value >> 16 == self.key {
            (self.lowest, self.highest) = (bits(value, 14, 8), bits(value, 6, 0));
        }
    }

    /// Reports a transfer that leaves main RAM or the allowed range.
    pub fn permits(&self, address: u32, length: u32, signals: &mut Signals) -> bool {
        let allowed = self.lowest..=self.highest;
        let last = address.wrapping_add(length.max(1) - 1);
        let problem = if !is_main_ram(address, length) {
            "are not in main RAM".to_string()
        } else if ![address, last].iter().all(|&end| allowed.contains(&bits(end, 26, 20))) {
            format!("are protected by {}: write {:#06x}407f to it to allow main RAM", self.name, self.key)
        } else {
            return true;
        };
        signals.broken(Rule::DmaSetup, format!("the {length} bytes at {address:#010x} {problem}"));
        false
    }
}
