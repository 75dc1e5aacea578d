//! What a debugger does to the machine: stopping it, and getting at its registers. The program notices none of it.

use dc_gdb::{Registers as Numbered, Watch, WatchKind, instruction};

use crate::cpu::{Registers, sr};
use crate::memory::{LINE, PHYSICAL};
use crate::word::Word;
use crate::{Machine, Stop};

#[derive(Default)]
pub(crate) struct Debugger {
    /// Physical addresses.
    breakpoints: Vec<u32>,
    watches: Vec<Watch>,
    /// While stepping: how many handlers are running. Deeper ones run to their end unseen.
    step_depth: Option<usize>,
    pub(crate) pause: Option<dc_gdb::Stop>,
    /// The registers in the middle of the instruction that broke a rule.
    pub(crate) culprit: Option<Registers>,
}

impl Debugger {
    pub(crate) fn follows_instructions(&self) -> bool {
        self.step_depth.is_some() || !self.breakpoints.is_empty()
    }

    pub(crate) fn watches_line(&self, address: u32) -> bool {
        self.watches.iter().any(|watch| overlaps(watch, address / LINE * LINE, LINE))
    }
}

fn overlaps(watch: &Watch, address: u32, size: u32) -> bool {
    let (start, physical) = (watch.address & PHYSICAL, address & PHYSICAL);
    address >> 29 != 7 && physical < start + watch.length && start < physical + size
}

impl Machine {
    /// Has [`Machine::run`] pause before an instruction that is at one of `breakpoints`, or whose delay slot is.
    pub fn break_at(&mut self, breakpoints: &[u32]) {
        self.debugger.step_depth = None;
        self.debugger.breakpoints = breakpoints.iter().map(|address| address & PHYSICAL).collect();
    }

    /// Has it pause after the next instruction and its delay slot instead.
    pub fn break_after_step(&mut self) {
        let depth = self.handlers.len().saturating_sub(self.is_returning.into());
        self.debugger.step_depth.get_or_insert(depth);
    }

    /// The watchpoints, after whose accesses it pauses.
    pub fn watches_mut(&mut self) -> &mut Vec<Watch> {
        self.memory.forget_shortcuts();
        &mut self.debugger.watches
    }

    /// Why it paused, if that was for a debugger. It goes no further until this has been called.
    pub fn take_pause(&mut self) -> Option<dc_gdb::Stop> {
        self.debugger.pause.take().inspect(|_| self.debugger.step_depth = None)
    }

    pub(crate) fn interpret_for_debugger(&mut self, deadline: u64) {
        loop {
            if self.debugger.step_depth.is_none() && self.is_at_breakpoint() {
                self.debugger.pause = Some(dc_gdb::Stop::Breakpoint);
                return;
            }
            let is_step = self.debugger.step_depth.is_some_and(|depth| self.handlers.len() <= depth);
            self.interpret(0);
            if is_step {
                self.debugger.pause.get_or_insert(dc_gdb::Stop::Stepped);
            }
            if is_step || self.needs_attention || self.cycles() >= deadline {
                return;
            }
        }
    }

    fn is_at_breakpoint(&self) -> bool {
        let pc = self.cpu.pc;
        let opcode = || self.memory.peek(pc).map(|word| word.part(pc, 2).value as u16);
        self.debugger.breakpoints.iter().any(|breakpoint| match breakpoint.wrapping_sub(pc & PHYSICAL) {
            0 => true,
            2 => opcode().is_some_and(instruction::has_delay_slot),
            _ => false,
        })
    }

    #[inline(always)]
    pub(crate) fn note_access_for_debugger(&mut self, address: u32, size: u32, is_write: bool) {
        let other = if is_write { WatchKind::Read } else { WatchKind::Write };
        let mut watches = self.debugger.watches.iter();
        if let Some(&watch) = watches.find(|watch| watch.kind != other && overlaps(watch, address, size)) {
            self.debugger.pause = Some(dc_gdb::Stop::Watch(watch));
            self.attend();
        }
    }

    /// The registers. Once the program has crashed or broken a rule, they are those of that moment.
    pub fn registers(&self) -> Numbered {
        let crash = self.handlers.iter().rev().find(|handler| !handler.is_for_interrupt());
        let crash = crash.filter(|_| matches!(self.stop, Some(Stop::Exit(_)))).map(|handler| &handler.interrupted);
        let mut cpu = self.debugger.culprit.as_ref().or(crash).unwrap_or(&self.cpu).clone();
        let mut numbered = Numbered::default();
        for (number, value) in numbered.0.iter_mut().enumerate() {
            *value = Some(match number {
                Numbered::PC => cpu.pc,
                Numbered::SR => cpu.status().value,
                Numbered::FPSCR => cpu.fpscr,
                _ => plain_register(&mut cpu, number).value,
            });
        }
        numbered
    }

    /// Changes the registers that differ from [`Machine::registers`]. The others stay garbage, if they were.
    pub fn set_registers(&mut self, new: &Numbered) {
        let old = self.registers();
        for number in (0..Numbered::COUNT).filter(|&number| new[number] != old[number]) {
            let value = new[number];
            match number {
                Numbered::PC => (self.cpu.pc, self.is_asleep) = (value, false),
                Numbered::SR => self.load_status(Word::new(value)),
                Numbered::FPSCR => self.load_fpscr(Word::new(value)),
                _ => *plain_register(&mut self.cpu, number) = Word::new(value),
            }
        }
    }
}

fn plain_register(cpu: &mut Registers, number: usize) -> &mut Word {
    match number {
        ..=Numbered::SP => &mut cpu.r[number],
        Numbered::PR => &mut cpu.pr,
        Numbered::GBR => &mut cpu.gbr,
        Numbered::VBR => &mut cpu.vbr,
        Numbered::MACH => &mut cpu.mach,
        Numbered::MACL => &mut cpu.macl,
        Numbered::FPUL => &mut cpu.fpul,
        Numbered::SSR => &mut cpu.ssr,
        Numbered::SPC => &mut cpu.spc,
        Numbered::R0_BANK_0.. => {
            let is_in_use = (number >= Numbered::R0_BANK_1) == (cpu.is_privileged() && cpu.sr & sr::RB != 0);
            let index = (number - Numbered::R0_BANK_0) % 8;
            if is_in_use { &mut cpu.r[index] } else { &mut cpu.bank[index] }
        }
        _ => &mut cpu.fr[number - Numbered::FR0],
    }
}
