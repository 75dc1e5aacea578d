//! The devices with plain RAM in the CPU's place.

use super::steps::Console;
use crate::Rule;
use crate::devices::clock::CYCLES_PER_SECOND;
use crate::devices::{Burst, Devices, Host, Report, Setup, Width};

#[derive(Default)]
pub struct Ram {
    pub bytes: Vec<u8>,
    pub channel2_source: u32,
    pub channel2_transfers: usize,
}

impl Ram {
    pub fn at(&mut self, address: u32, length: usize) -> &mut [u8] {
        &mut self.bytes[(address & 0x00FF_FFFF) as usize..][..length]
    }
}

impl Host for Ram {
    fn dma_read(&mut self, address: u32) -> Burst {
        let words = self.at(address, 32).as_chunks().0;
        Burst { words: std::array::from_fn(|index| u32::from_le_bytes(words[index])), undefined: 0 }
    }

    fn dma_write(&mut self, address: u32, bytes: &[u8]) {
        for (address, &byte) in (address..).zip(bytes) {
            self.at(address, 1)[0] = byte;
        }
    }

    fn peek(&self, address: u32) -> Option<u32> {
        self.bytes[(address & 0x00FF_FFFF) as usize..].first_chunk().copied().map(u32::from_le_bytes)
    }

    fn poke(&mut self, address: u32, bytes: &[u8]) -> bool {
        self.dma_write(address, bytes);
        true
    }

    fn channel2_source(&mut self, _length: u32) -> Result<u32, String> {
        Ok(self.channel2_source)
    }

    fn channel2_done(&mut self) {
        self.channel2_transfers += 1;
    }
}

pub struct Bench {
    pub devices: Devices,
    pub ram: Ram,
    pub now: u64,
}

fn is_ram(address: u32) -> bool {
    address >> 24 == 0x0C
}

impl Bench {
    pub fn new() -> Bench {
        Bench::with(Setup::default())
    }

    pub fn with(setup: Setup) -> Bench {
        Bench { devices: Devices::new(setup).unwrap(), ram: Ram { bytes: vec![0; 16 << 20], ..Ram::default() }, now: 0 }
    }

    pub fn get_as(&mut self, address: u32, width: Width) -> u32 {
        if is_ram(address) {
            return u32::from_le_bytes(self.ram.at(address, 4).try_into().unwrap());
        }
        self.now += 4;
        self.devices.read(self.now, address, width, &mut self.ram)
    }

    pub fn get(&mut self, address: u32) -> u32 {
        self.get_as(address, Width::Long)
    }

    pub fn get_words(&mut self, address: u32, count: usize) -> Vec<u32> {
        (address..).step_by(4).take(count).map(|address| self.get(address)).collect()
    }

    pub fn run_for(&mut self, cycles: u64) {
        self.now += cycles;
        self.devices.advance(self.now, &mut self.ram);
    }

    pub fn run_to_frame(&mut self, frame: u64) {
        while self.devices.frames() < frame {
            self.run_for(self.devices.next_event().saturating_sub(self.now));
        }
    }

    /// The milliseconds that `work` takes on the console.
    pub fn time(&mut self, work: impl FnOnce(&mut Bench)) -> f64 {
        let start = self.now;
        work(self);
        (self.now - start) as f64 * 1000.0 / CYCLES_PER_SECOND as f64
    }

    /// The rules broken since the last call.
    pub fn broken(&mut self) -> Vec<Rule> {
        let rule = |report| match report {
            Report::Broken(violation) => violation.rule,
            Report::Failed(message) => panic!("{message}"),
        };
        self.devices.take_reports().into_iter().map(rule).collect()
    }

    #[track_caller]
    pub fn assert_clean(&mut self) {
        let reports = self.devices.take_reports();
        assert!(reports.is_empty(), "{:#?}", &reports[..reports.len().min(3)]);
    }
}

impl Console for Bench {
    fn put_as(&mut self, address: u32, width: Width, value: u32) {
        if is_ram(address) {
            return self.ram.dma_write(address, &value.to_le_bytes());
        }
        self.now += 4;
        self.devices.write(self.now, address, width, value, &mut self.ram);
    }

    fn touch(&mut self, address: u32, width: Width, count: u32) {
        for index in 0..count {
            self.get_as(address + 4 * index, width);
        }
    }

    fn wait_as(&mut self, address: u32, width: Width, mask: u32, value: u32) {
        let limit = self.now + 5 * CYCLES_PER_SECOND;
        while self.get_as(address, width) & mask != value {
            assert!(self.now < limit, "{address:#x} never gave {value:#x}: {:?}", self.devices.take_reports());
            self.now = self.devices.stable_until(self.now, address);
        }
    }

    fn burst(&mut self, address: u32, words: &[u32]) {
        for (address, words) in (address..).step_by(32).zip(words.chunks(8)) {
            let mut burst = Burst { words: [0; 8], undefined: (0xFF_u32 << words.len()) as u8 };
            burst.words[..words.len()].copy_from_slice(words);
            self.now += 12;
            self.devices.write_burst(self.now, address, &burst, &mut self.ram);
        }
    }
}
