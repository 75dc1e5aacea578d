//! The stopped program, as the protocol sees it.

use dc_gdb::{Debuggee, Registers, Watch};
use dc_hal::gdb_link;

use super::super::exception::Context;
use super::memory;
use super::watch::Watchpoint;

pub(super) struct Program<'a> {
    /// There is none while a crash is being reported.
    pub context: Option<&'a mut Context>,
    pub watchpoint: &'a mut Option<Watchpoint>,
}

fn float_bank(context: &Context) -> usize {
    (context.fpscr >> 21 & 1) as usize
}

impl Debuggee for Program<'_> {
    fn send(&mut self, bytes: &[u8]) {
        gdb_link::send(bytes);
    }

    fn registers(&self) -> Registers {
        let mut registers = Registers::default();
        if let Some(context) = &self.context {
            let Context { pc, pr, gbr, mach, macl, sr, fpul, fpscr, .. } = **context;
            let vbr: u32;
            // SAFETY: this only reads a register.
            unsafe { core::arch::asm!("stc vbr, {}", out(reg) vbr, options(nomem, nostack)) };
            let control = [pc, pr, gbr, vbr, mach, macl, sr, fpul, fpscr];
            let values = context.general.iter().chain(&control).chain(&context.float_banks[float_bank(context)]);
            registers.0.iter_mut().zip(values).for_each(|(register, &value)| *register = Some(value));
        }
        registers
    }

    fn set_registers(&mut self, registers: &Registers) {
        let Some(context) = &mut self.context else { return };
        let bank = float_bank(context);
        for number in 0..16 {
            context.general[number] = registers[number];
            context.float_banks[bank][number] = registers[Registers::FR0 + number];
        }
        (context.pc, context.pr) = (registers[Registers::PC], registers[Registers::PR]);
        (context.gbr, context.sr) = (registers[Registers::GBR], registers[Registers::SR]);
        (context.mach, context.macl) = (registers[Registers::MACH], registers[Registers::MACL]);
        (context.fpul, context.fpscr) = (registers[Registers::FPUL], registers[Registers::FPSCR]);
    }

    fn read(&self, address: u32, bytes: &mut [u8]) -> bool {
        memory::read(address, bytes)
    }

    fn write(&mut self, address: u32, bytes: &[u8]) -> bool {
        memory::write(address, bytes)
    }

    fn can_break_at(&self, address: u32) -> bool {
        memory::can_break_at(address)
    }

    fn add_watch(&mut self, watch: Watch) -> bool {
        if self.watchpoint.is_none() {
            *self.watchpoint = Watchpoint::new(watch);
        }
        self.watchpoint.as_ref().is_some_and(|watchpoint| watchpoint.watch == watch)
    }

    fn remove_watch(&mut self, watch: Option<Watch>) {
        self.watchpoint.take_if(|watchpoint| watch.is_none_or(|watch| watch == watchpoint.watch));
    }
}
