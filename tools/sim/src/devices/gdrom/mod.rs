//! The G1 bus: the lock that hides the GD-ROM drive after a CD boots, and DMA from the drive.

mod ata;
mod bios;
mod mechanism;
mod outside;
mod packets;
mod player;
mod tray;

pub(super) use ata::DATA;
pub(crate) use outside::{BIOS_DRIVE_ENTRY, LOADER_DRIVE_ENTRY};

use super::bus::{Host, Protection, Signals, Width, bit};
use super::clock::NEVER;
use super::interrupts::{Event, Fault};
use super::registers::{Registers, registers};
use crate::Rule;
use ata::Drive;
use bios::Bios;
use outside::Loader;

registers! { TABLE:
    GDSTAR     0x005F_7404 Aligned(0x1FFF_FFE0), 0;
    GDLEN      0x005F_7408 Aligned(0x01FF_FFFE), 0;
    GDDIR      0x005F_740C ReadWrite(1), 0;
    GDEN       0x005F_7414 ReadWrite(1), 0;
    GDST       0x005F_7418 ReadWrite(1), 0;
    G1RRC      0x005F_7480 WriteOnly(0x1FFF), 0;
    G1RWC      0x005F_7484 WriteOnly(0x1FFF), 0;
    G1FRC      0x005F_7488 WriteOnly(0x1FFF), 0;
    G1FWC      0x005F_748C WriteOnly(0x1FFF), 0;
    G1CRC      0x005F_7490 WriteOnly(0xFFF), 0;
    G1CWC      0x005F_7494 WriteOnly(0xFFF), 0;
    G1GDRC     0x005F_74A0 WriteOnly(0xFFFF), 0;
    G1GDWC     0x005F_74A4 WriteOnly(0xFFFF), 0;
    G1SYSM     0x005F_74B0 ReadOnly, 1;
    G1CRDYC    0x005F_74B4 WriteOnly(1), 0;
    GDAPRO     0x005F_74B8 WriteOnly(u32::MAX), 0;
    ROM_LENGTH 0x005F_74E4 WriteOnly(0x001F_FFFF), 0;
    LOCK_STATE 0x005F_74EC ReadOnly, LOCKED;
    GDSTARD    0x005F_74F4 ReadOnly, 0;
    GDLEND     0x005F_74F8 ReadOnly, 0;
}

const CHECKING: u32 = 0;
const LOCKED: u32 = 2;
const UNLOCKED: u32 = 3;
const ROM_BYTES: u32 = 2 << 20;

pub(super) struct Gdrom {
    registers: Registers,
    protection: Protection,
    drive: Drive,
    bios: Bios,
    loader: Loader,
    /// How much of the boot ROM has crossed the bus in order since the check began.
    rom_checked: u32,
    dma_remaining: u32,
    next_dma: u64,
}

impl Gdrom {
    pub fn new(disc: Option<dc_disc::Image>) -> Gdrom {
        Gdrom {
            registers: Registers::new(TABLE),
            protection: Protection::new("GDAPRO", 0x8843),
            drive: Drive::new(disc),
            bios: Bios::new(),
            loader: Loader::Absent,
            rom_checked: 0,
            dma_remaining: 0,
            next_dma: NEVER,
        }
    }

    /// There is no ROM, only filler: the lock watches the reads, and that is all that they are for.
    pub fn read_boot_rom(&mut self, address: u32, width: Width) -> u32 {
        if self.registers[LOCK_STATE] == CHECKING && address == self.rom_checked && width == Width::Long {
            self.rom_checked += 4;
            if self.rom_checked > self.registers[ROM_LENGTH] {
                self.registers[LOCK_STATE] = if self.rom_checked == ROM_BYTES { UNLOCKED } else { LOCKED };
            }
        }
        0xFFFD_FFFD
    }

    fn reaches_drive(&self, address: u32, signals: &mut Signals) -> bool {
        let unlocked = self.registers[LOCK_STATE] == UNLOCKED;
        if !unlocked {
            let detail = format!("the drive's register {address:#010x} was accessed while the drive was locked");
            signals.broken(Rule::DriveLocked, detail);
        }
        unlocked
    }

    pub fn read_drive(&mut self, address: u32, width: Width, signals: &mut Signals) -> u32 {
        if self.reaches_drive(address, signals) { self.drive.read(address, width, signals) } else { u32::MAX }
    }

    pub fn write_drive(&mut self, address: u32, width: Width, value: u32, signals: &mut Signals) {
        if self.reaches_drive(address, signals) {
            self.drive.write(address, width, value, signals);
        }
    }

    pub fn read(&self, address: u32, signals: &mut Signals) -> u32 {
        self.registers.read(address, signals)
    }

    pub fn write(&mut self, address: u32, value: u32, signals: &mut Signals) {
        if self.dma_remaining > 0 && matches!(address, GDSTAR | GDLEN | GDDIR | GDST) {
            if address != GDST || bit(value, 0) {
                let name = self.registers.name(address);
                signals.broken(Rule::DmaSetup, format!("{name} was written while the drive's DMA was running"));
            }
            return;
        }
        self.registers.write(address, value, signals);
        match address {
            GDAPRO => self.protection.write(value),
            ROM_LENGTH => (self.registers[LOCK_STATE], self.rom_checked) = (CHECKING, 0),
            GDEN if !bit(value, 0) => self.dma_remaining = 0,
            GDST if bit(value, 0) => self.start_dma(signals),
            _ => {}
        }
        self.registers[GDST] = (self.dma_remaining > 0).into();
    }

    fn start_dma(&mut self, signals: &mut Signals) {
        let (address, length) = (self.registers[GDSTAR], self.registers[GDLEN]);
        if self.registers[GDEN] == 0 || self.registers[GDDIR] == 0 || length == 0 {
            signals.broken(Rule::DmaSetup, "the drive's DMA was started with GDEN, GDDIR or GDLEN at 0");
        } else if matches!(address >> 24, 0x04 | 0x05 | 0x10..=0x13) {
            signals.unmodelled("DMA from the drive to video memory");
        } else if self.protection.permits(address, length, signals) {
            (self.registers[GDSTARD], self.registers[GDLEND]) = (address, 0);
            self.dma_remaining = length;
            self.next_dma = signals.now + 1;
        } else {
            signals.interrupts.fault(Fault::GdromAddress);
        }
    }

    pub fn next_event(&self) -> u64 {
        if self.loader == Loader::Arriving { 0 } else { self.drive.next_event().min(self.next_dma) }
    }

    pub fn advance(&mut self, signals: &mut Signals, host: &mut dyn Host) {
        self.install_loader(host);
        self.drive.advance(signals);
        self.next_dma = NEVER;
        let bytes = self.drive.take_for_dma(self.dma_remaining as usize, signals.now);
        if bytes.is_empty() {
            return;
        }
        host.dma_write(self.registers[GDSTARD], &bytes);
        let length = bytes.len() as u32;
        self.registers[GDSTARD] += length;
        self.registers[GDLEND] += length;
        self.dma_remaining -= length;
        if self.dma_remaining == 0 {
            self.registers[GDST] = 0;
            signals.interrupts.raise(Event::GdromDmaDone);
        }
    }
}
