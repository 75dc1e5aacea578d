//! The system bus's interrupt controller: three groups of events, and a mask of each for three levels.

use super::bus::Signals;
use super::clock::NEVER;
use super::registers::{Access, Registers, registers};

registers! { TABLE:
    ISTNRM  0x005F_6900 ReadWrite(0x003F_FFFF), 0;
    ISTEXT  0x005F_6904 ReadWrite(0), 0;
    ISTERR  0x005F_6908 ReadWrite(u32::MAX), 0;
    IML2NRM 0x005F_6910 ReadWrite(0x003F_FFFF), 0;
    IML2EXT 0x005F_6914 ReadWrite(0xF), 0;
    IML2ERR 0x005F_6918 ReadWrite(u32::MAX), 0;
    IML4NRM 0x005F_6920 ReadWrite(0x003F_FFFF), 0;
    IML4EXT 0x005F_6924 ReadWrite(0xF), 0;
    IML4ERR 0x005F_6928 ReadWrite(u32::MAX), 0;
    IML6NRM 0x005F_6930 ReadWrite(0x003F_FFFF), 0;
    IML6EXT 0x005F_6934 ReadWrite(0xF), 0;
    IML6ERR 0x005F_6938 ReadWrite(u32::MAX), 0;
    PDTNRM  0x005F_6940 ReadWrite(0x003F_FFFF), 0;
    PDTEXT  0x005F_6944 ReadWrite(0xF), 0;
    G2DTNRM 0x005F_6950 ReadWrite(0x003F_FFFF), 0;
    G2DTEXT 0x005F_6954 ReadWrite(0xF), 0;
}

/// The bits of ISTNRM.
#[derive(Clone, Copy)]
pub(super) enum Event {
    RenderDoneVideo = 0,
    RenderDoneIsp = 1,
    RenderDoneTsp = 2,
    VblankIn = 3,
    VblankOut = 4,
    Hblank = 5,
    YuvDone = 6,
    OpaqueDone = 7,
    OpaqueModifierDone = 8,
    TranslucentDone = 9,
    TranslucentModifierDone = 10,
    MapleDone = 12,
    GdromDmaDone = 14,
    SoundDmaDone = 15,
    Channel2Done = 19,
    PunchThroughDone = 21,
}

/// The bits of ISTERR.
#[derive(Clone, Copy)]
pub(super) enum Fault {
    ParameterOverflow = 2,
    ObjectListOverflow = 3,
    IllegalParameter = 4,
    MapleAddress = 8,
    GdromAddress = 12,
    SoundAddress = 15,
}

const NO_REQUEST: u8 = 15;

pub(super) struct Interrupts {
    registers: Registers,
    delayed: Vec<(u64, Event)>,
    irl: u8,
}

impl Interrupts {
    pub fn new() -> Interrupts {
        Interrupts { registers: Registers::new(TABLE), delayed: Vec::new(), irl: NO_REQUEST }
    }

    pub fn raise(&mut self, event: Event) {
        self.registers[ISTNRM] |= 1 << event as u32;
        self.update();
    }

    pub fn raise_at(&mut self, cycle: u64, event: Event) {
        self.delayed.push((cycle, event));
    }

    pub fn fault(&mut self, fault: Fault) {
        self.registers[ISTERR] |= 1 << fault as u32;
        self.update();
    }

    /// The drive's line is a level, which only the drive can clear.
    pub fn set_drive_line(&mut self, asserted: bool) {
        self.registers[ISTEXT] = asserted.into();
        self.update();
    }

    pub fn irl(&self) -> u8 {
        self.irl
    }

    pub fn next_event(&self) -> u64 {
        self.delayed.iter().map(|&(cycle, _)| cycle).min().unwrap_or(NEVER)
    }

    pub fn advance(&mut self, now: u64) {
        while let Some(index) = self.delayed.iter().position(|&(cycle, _)| cycle <= now) {
            let (_, event) = self.delayed.swap_remove(index);
            self.raise(event);
        }
    }

    fn update(&mut self) {
        let registers = &self.registers;
        let requests = |masks| [0, 4, 8].iter().any(|group| registers[ISTNRM + group] & registers[masks + group] != 0);
        let levels = [(IML6NRM, 9), (IML4NRM, 11), (IML2NRM, 13)];
        self.irl = levels.iter().find(|&&(masks, _)| requests(masks)).map_or(NO_REQUEST, |&(_, irl)| irl);
    }
}

impl Signals {
    pub(super) fn read_interrupt_register(&mut self, address: u32) -> u32 {
        let registers = &self.interrupts.registers;
        match address {
            ISTNRM => {
                registers[ISTNRM] | u32::from(registers[ISTEXT] != 0) << 30 | u32::from(registers[ISTERR] != 0) << 31
            }
            _ if registers.describe(address).is_some() => registers[address],
            _ => self.unmodelled_read(address),
        }
    }

    pub(super) fn write_interrupt_register(&mut self, address: u32, value: u32) {
        let registers = &mut self.interrupts.registers;
        match address {
            ISTNRM | ISTERR => registers[address] &= !value,
            ISTEXT => {}
            _ => match registers.describe(address).map(|register| register.access) {
                Some(Access::ReadWrite(mask)) => registers[address] = value & mask,
                _ => self.unmodelled_write(address, value),
            },
        }
        self.interrupts.update();
    }
}
