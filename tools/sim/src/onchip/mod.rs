//! The SH-4's on-chip modules, and the addresses of their registers.

mod breaks;
mod counters;
mod dmac;
mod interrupts;
mod scif;
mod tmu;

pub(crate) use counters::Counts;
pub(crate) use dmac::DmaHost;
pub(crate) use interrupts::Request;

use crate::cpu::Freeze;
use crate::devices::Cable;
use crate::word::Word;
use crate::{LoaderKind, Machine, Rule};

pub(crate) const NEVER: u64 = u64::MAX;
/// Processor cycles in one of the peripheral clock.
const PERIPHERAL_CYCLE: u64 = 4;
/// An estimate of what an access to a module on the peripheral bus costs.
const PERIPHERAL_ACCESS: u64 = 3 * PERIPHERAL_CYCLE;
const PROCESSOR_VERSION: u32 = 0x0402_05C1;
/// PCTRA's bits that make the two cable pins outputs.
const CABLE_OUTPUTS: u32 = 0x0005_0000;
/// STBCR's bit that turns `sleep` into standby, and those that stop the DMAC, the SCIF and the TMU.
const MODULE_STOPS: u32 = 0x80 | 0x1C;

#[derive(Clone, Copy)]
enum Register {
    Pteh,
    Ptel,
    Ttb,
    Tea,
    Mmucr,
    Ccr,
    Tra,
    Expevt,
    Intevt,
    Version,
    Ptea,
    Qacr(usize),
    BreakAsid(usize),
    Break(u32),
    CounterControl(usize),
    CounterHalf(usize, bool),
    Pctra,
    Pdtra,
    Dmac(u32),
    Stbcr,
    Icr,
    Priority(usize),
    Tmu(u32),
    Scif(u32),
}

impl Register {
    /// The register at `address`, and its width in bytes.
    fn at(address: u32) -> Option<(Register, u32)> {
        let offset = address & 0xFF;
        let index = |first: u32, step: u32| ((offset - first) / step) as usize;
        let module = |register: Register, width: Option<u32>| Some((register, width?));
        if !address.is_multiple_of(4) {
            return None;
        }
        Some(match address {
            0xFF00_0000 => (Register::Pteh, 4),
            0xFF00_0004 => (Register::Ptel, 4),
            0xFF00_0008 => (Register::Ttb, 4),
            0xFF00_000C => (Register::Tea, 4),
            0xFF00_0010 => (Register::Mmucr, 4),
            0xFF00_0014 | 0xFF00_0018 => (Register::BreakAsid(index(0x14, 4)), 1),
            0xFF00_001C => (Register::Ccr, 4),
            0xFF00_0020 => (Register::Tra, 4),
            0xFF00_0024 => (Register::Expevt, 4),
            0xFF00_0028 => (Register::Intevt, 4),
            0xFF00_0030 => (Register::Version, 4),
            0xFF00_0034 => (Register::Ptea, 4),
            0xFF00_0038 | 0xFF00_003C => (Register::Qacr(index(0x38, 4)), 4),
            0xFF00_0084 | 0xFF00_0088 => (Register::CounterControl(index(0x84, 4)), 2),
            0xFF10_0004..=0xFF10_0010 => (Register::CounterHalf(index(4, 8), offset & 4 != 0), 4),
            0xFF20_0000..=0xFF20_0020 => (Register::Break(offset), breaks::width(offset)),
            0xFF80_002C => (Register::Pctra, 4),
            0xFF80_0030 => (Register::Pdtra, 2),
            0xFFA0_0000..=0xFFA0_0040 => (Register::Dmac(offset), 4),
            0xFFC0_0004 => (Register::Stbcr, 1),
            0xFFD0_0000 => (Register::Icr, 2),
            0xFFD0_0004..=0xFFD0_000C => (Register::Priority(index(4, 4)), 2),
            0xFFD8_0000..=0xFFD8_00FF => module(Register::Tmu(offset), tmu::width(offset))?,
            0xFFE8_0000..=0xFFE8_0024 => (Register::Scif(offset), scif::width(offset)),
            _ => return None,
        })
    }
}

/// Why a module would not take an access.
struct Refusal(Rule, String);

pub(crate) struct OnChip {
    pub(crate) tra: u32,
    pub(crate) expevt: u32,
    pub(crate) intevt: u32,
    pub(crate) breaks: breaks::Breaks,
    pub(crate) dmac: dmac::Dmac,
    pub(crate) scif: scif::Scif,
    tmu: tmu::Tmu,
    counters: [counters::Counter; 2],
    /// IPRA, IPRB and IPRC.
    priorities: [u32; 3],
    cable: Cable,
    pctra: u32,
    pdtra: u32,
    stbcr: u32,
}

impl OnChip {
    pub(crate) fn new(cable: Cable) -> OnChip {
        OnChip {
            tra: 0,
            expevt: 0,
            intevt: 0,
            breaks: breaks::Breaks::default(),
            dmac: dmac::Dmac::default(),
            scif: scif::Scif::new(),
            tmu: tmu::Tmu::new(),
            counters: Default::default(),
            priorities: [0; 3],
            cable,
            pctra: 0,
            pdtra: 0,
            stbcr: 0,
        }
    }

    pub(crate) fn next_event(&self) -> u64 {
        self.tmu.next_event().min(self.scif.next_event()).min(self.dmac.next_event())
    }

    fn port_a(&self) -> u32 {
        let pins = if self.pctra & CABLE_OUTPUTS == 0 { self.cable.sense() << 8 } else { self.pdtra & 0x300 };
        self.pdtra & !0x300 | pins
    }
}

impl Machine {
    pub(crate) fn advance_onchip(&mut self) {
        let now = self.cycles();
        self.onchip.tmu.advance(now);
        self.onchip.scif.advance(now);
        self.advance_dmac();
    }

    pub(crate) fn follow_serial_script(&mut self) {
        for action in self.devices.serial_actions.drain(..) {
            self.onchip.scif.apply(action, self.pipeline.now());
        }
    }

    fn begin_onchip_access(&mut self, address: u32, size: u32) -> Option<Register> {
        let Some((register, width)) = Register::at(address) else {
            self.broke(Rule::Unmodelled, format_args!("{address:#010x} was accessed, where no register is modelled"));
            return None;
        };
        match register {
            Register::Scif(_) => self.guard_loader_hardware(LoaderKind::Serial, "the serial port", address),
            Register::CounterControl(0) | Register::CounterHalf(0, _) => {
                self.guard_loader_hardware(LoaderKind::Ip, "the first performance counter", address);
            }
            _ => {}
        }
        if size != width {
            let detail =
                format_args!("the {}-bit register at {address:#010x} was accessed as {} bits", 8 * width, 8 * size);
            self.broke(Rule::RegisterAccess, detail);
        }
        if address >= 0xFFC0_0000 {
            self.pipeline.freeze(Freeze::Data, PERIPHERAL_ACCESS);
        }
        self.counts.onchip_accesses += 1;
        if self.onchip.next_event() <= self.cycles() {
            self.advance_onchip();
            self.attend();
        }
        Some(register)
    }

    pub(crate) fn read_onchip(&mut self, address: u32, size: u32) -> Word {
        let Some(register) = self.begin_onchip_access(address, size) else { return Word::new(0) };
        let now = self.cycles();
        let value = match register {
            Register::Pteh => self.mmu.pteh,
            Register::Ptel => self.mmu.ptel,
            Register::Ttb => self.mmu.ttb,
            Register::Tea => self.mmu.tea,
            Register::Ptea => self.mmu.ptea,
            Register::Mmucr => self.mmu.control(),
            Register::Ccr => self.memory.ccr(),
            Register::Tra => self.onchip.tra,
            Register::Expevt => self.onchip.expevt,
            Register::Intevt => self.onchip.intevt,
            Register::Version => PROCESSOR_VERSION,
            Register::Qacr(number) => return self.store_queues.qacr(number),
            Register::BreakAsid(channel) => self.onchip.breaks.asids[channel],
            Register::Break(offset) => self.onchip.breaks.read(offset),
            Register::CounterControl(number) => self.onchip.counters[number].control,
            Register::CounterHalf(number, is_high) => {
                self.note_clock_read();
                (self.read_counter(number) >> if is_high { 32 } else { 0 }) as u32
            }
            Register::Pctra => self.onchip.pctra,
            Register::Pdtra => self.onchip.port_a(),
            Register::Dmac(offset) => self.polled(address, self.onchip.dmac.read(offset)),
            Register::Stbcr => self.onchip.stbcr,
            // The NMI pin is high.
            Register::Icr => 0x8000,
            Register::Priority(number) => self.onchip.priorities[number],
            Register::Tmu(offset) => {
                self.note_clock_read();
                self.onchip.tmu.read(offset, now)
            }
            Register::Scif(offset) => match self.onchip.scif.read(offset, now) {
                Ok(value) if offset == scif::RECEIVE_DATA => {
                    self.note_device_write();
                    self.attend();
                    value
                }
                Ok(value) => self.polled(address, value),
                Err(Refusal(rule, detail)) => {
                    self.broke(rule, format_args!("{detail}"));
                    0
                }
            },
        };
        Word::new(value).part(0, size)
    }

    fn polled(&mut self, address: u32, value: u32) -> u32 {
        self.note_poll(address, value, NEVER);
        value
    }

    pub(crate) fn write_onchip(&mut self, address: u32, size: u32, word: Word) {
        let Some(register) = self.begin_onchip_access(address, size) else { return };
        if let Register::Qacr(number) = register {
            return self.store_queues.set_qacr(number, word);
        }
        let value = self.require_defined(word, "a value written to an on-chip register");
        if let Err(Refusal(rule, detail)) = self.write_register(register, value) {
            self.broke(rule, format_args!("{value:#x} was written to {address:#010x}: {detail}"));
        }
        if !matches!(register, Register::Tmu(_) | Register::Break(_)) {
            self.note_device_write();
        }
        self.attend();
    }

    fn write_register(&mut self, register: Register, value: u32) -> Result<(), Refusal> {
        let now = self.cycles();
        match register {
            Register::Pteh => self.mmu.pteh = value & !0x300,
            Register::Ptel => self.mmu.ptel = value & 0x1FFF_FDFF,
            Register::Ttb => self.mmu.ttb = value,
            Register::Tea => self.mmu.tea = value,
            Register::Ptea => self.mmu.ptea = value & 0xF,
            Register::Mmucr => {
                self.mmu.set_control(value);
                self.memory.forget_shortcuts();
            }
            Register::Ccr => self.write_ccr(value),
            Register::Tra => self.onchip.tra = value & 0x3FC,
            Register::Expevt => self.onchip.expevt = value & 0xFFF,
            Register::Intevt => self.onchip.intevt = value & 0xFFF,
            Register::Version | Register::CounterHalf(..) | Register::Qacr(_) => {
                return Err(Refusal(Rule::RegisterAccess, "it can only be read".into()));
            }
            Register::BreakAsid(channel) => self.onchip.breaks.asids[channel] = value,
            Register::Break(offset) => {
                if self.onchip.breaks.write(offset, value) {
                    self.memory.forget_shortcuts();
                }
            }
            Register::CounterControl(number) => self.control_counter(number, value)?,
            Register::Pctra => self.onchip.pctra = value,
            Register::Pdtra => self.onchip.pdtra = value,
            Register::Dmac(offset) => self.onchip.dmac.write(offset, value, now)?,
            Register::Stbcr if value & MODULE_STOPS != 0 => return Err(unmodelled("standby")),
            Register::Stbcr => self.onchip.stbcr = value,
            Register::Icr if value & 0x80 != 0 => return Err(unmodelled("the use of IRL as four separate requests")),
            // Its other bits concern NMI, which a console does not use.
            Register::Icr => {}
            Register::Priority(number) => self.onchip.priorities[number] = value,
            Register::Tmu(offset) => self.onchip.tmu.write(offset, value, now)?,
            Register::Scif(offset) => self.onchip.scif.write(offset, value, now)?,
        }
        Ok(())
    }
}

fn unmodelled(what: &str) -> Refusal {
    Refusal(Rule::Unmodelled, format!("{what} is not modelled"))
}
