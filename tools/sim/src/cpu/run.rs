//! The interpreter's loop: fetch, check, issue, execute.

use super::decode::check;
use super::exception::{Exception, Fault};
use super::execute::Flow;
use super::registers::{fpscr, sr};
use crate::word::Word;
use crate::{Machine, Rule};

impl Machine {
    /// Runs one instruction, with its delay slot, and then more until `deadline` or until something
    /// needs attention.
    pub(crate) fn interpret(&mut self, deadline: u64) {
        self.pipeline.set_deadline(deadline);
        if self.interpret_until_fault().is_err() {
            self.take_fault();
        }
    }

    fn interpret_until_fault(&mut self) -> Result<(), Fault> {
        // While in a delay slot: the branch's target, if it is taken.
        let mut after_slot = None;
        let mut slot_check = 0;
        let mut pc = self.cpu.pc;
        loop {
            let opcode = self.fetch(pc)?;
            let inst = self.decoder.decode(opcode);
            let checks = inst.checks & (self.decoder.checks | slot_check);
            if checks != 0 {
                self.check(opcode, checks)?;
            }
            self.pipeline.issue(opcode, self.decoder.mode);
            self.executed[inst.op as usize] += 1;
            let flow = self.execute(inst)?;
            if self.profiler.is_some() {
                self.charge_profile();
            }
            pc = pc.wrapping_add(2);
            match flow {
                Flow::Next if slot_check == 0 => {}
                Flow::Next => {
                    (self.in_slot, slot_check) = (false, 0);
                    if let Some(target) = after_slot {
                        self.pipeline.take_branch();
                        pc = target;
                    }
                }
                Flow::Jump(target) => {
                    self.pipeline.take_branch();
                    pc = target;
                }
                Flow::Delayed(target) => {
                    (self.in_slot, slot_check, after_slot) = (true, check::NOT_IN_SLOT, target);
                    self.cpu.pc = pc;
                    continue;
                }
            }
            self.cpu.pc = pc;
            if self.pipeline.is_due() {
                return Ok(());
            }
        }
    }

    #[cold]
    fn check(&mut self, opcode: u16, checks: u16) -> Result<(), Fault> {
        let pc = self.cpu.pc;
        let text = std::fmt::from_fn(|f| f.write_str(&dc_sh4::disassemble(opcode, pc)));
        if checks & check::NOT_IN_SLOT != 0 {
            self.broke(Rule::DelaySlot, format_args!("`{text}` is in a delay slot"));
        }
        if checks & (check::UNDEFINED | check::NOT_IN_SLOT | check::PRIVILEGED) != 0 {
            return Err(self.raise(if self.in_slot { Exception::SlotIllegal } else { Exception::Illegal }));
        }
        if checks & check::FPU != 0 {
            return Err(self.raise(if self.in_slot { Exception::SlotFpuDisabled } else { Exception::FpuDisabled }));
        }
        if checks & check::MODAL != 0 {
            let detail = format_args!("an interrupt handler ran `{text}` before loading FPSCR");
            self.broke(Rule::HandlerFpscr, detail);
        }
        let mode = self.cpu.mode();
        if checks & check::WRONG_MODE != 0 {
            let (pr, sz) = (u8::from(mode.pr), u8::from(mode.sz));
            self.broke(Rule::FpuMode, format_args!("`{text}` is undefined while PR={pr} and SZ={sz}"));
        }
        if checks & check::ARITHMETIC != 0 {
            self.broke(Rule::FpuMode, format_args!("`{text}` ran while DN=0"));
        }
        Ok(())
    }

    /// Brings the decoder up to date with SR and FPSCR.
    pub(crate) fn refresh_mode(&mut self) {
        let when = |applies: bool, check: u16| u16::from(applies) * check;
        let inherits_fpscr = self.handlers.last().is_some_and(|handler| handler.inherits_fpscr);
        self.decoder.checks = check::UNDEFINED
            | when(!self.cpu.is_privileged(), check::PRIVILEGED)
            | when(self.cpu.sr & sr::FD != 0, check::FPU)
            | when(self.cpu.fpscr & fpscr::DN == 0, check::ARITHMETIC)
            | when(inherits_fpscr, check::MODAL);
        self.decoder.set_mode(self.cpu.mode());
    }

    pub(crate) fn load_status(&mut self, status: Word) {
        self.require_defined(status.map(|bits| bits & sr::STORED), "a value loaded into SR");
        if self.cpu.is_privileged() && status.value & sr::MD == 0 {
            self.memory.forget_shortcuts();
        }
        self.cpu.set_status(status);
        self.refresh_mode();
        if self.request.is_some() {
            self.attend();
        }
    }

    pub(crate) fn load_fpscr(&mut self, value: Word) {
        self.require_defined(value.map(|bits| bits & fpscr::STORED), "a value loaded into FPSCR");
        if let Some(handler) = self.handlers.last_mut() {
            handler.inherits_fpscr = false;
        }
        self.cpu.set_fpscr(value.value);
        self.refresh_mode();
    }

    /// The value of `word`, which is about to matter.
    #[inline(always)]
    pub(crate) fn require_defined(&mut self, word: Word, what: &'static str) -> u32 {
        if word.undefined != 0 {
            self.report_undefined(word, what);
        }
        word.value
    }

    #[cold]
    fn report_undefined(&mut self, Word { value, undefined }: Word, what: &str) {
        let detail = format_args!("{what} is {value:#010x}, of which bits {undefined:#010x} are garbage");
        self.broke(Rule::Uninitialized, detail);
    }
}
