//! The interpreter's loop: fetch, check, issue, execute.

use super::decode::{Decoded, check};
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
        // While in a delay slot: where to go next, and when the target issues if the branch is taken.
        let mut after_slot = (0, None);
        loop {
            let pc = self.cpu.pc;
            let opcode = self.fetch(pc)?;
            let inst = self.decoder.decode(opcode);
            let checks = self.decoder.checks | u8::from(self.in_slot) * check::NOT_IN_SLOT;
            if inst.checks & checks != 0 {
                self.check(opcode, inst.checks & checks)?;
            }
            self.pipeline.issue(&inst.demands);
            self.executed[inst.op as usize] += 1;
            let flow = self.execute(inst)?;
            if self.profiler.is_some() {
                self.charge_profile();
            }
            self.cpu.pc = match flow {
                Flow::Next if self.in_slot => {
                    self.in_slot = false;
                    if let Some(time) = after_slot.1 {
                        self.pipeline.take_branch(time);
                    }
                    after_slot.0
                }
                Flow::Next => pc.wrapping_add(2),
                Flow::Jump(target) => {
                    self.pipeline.take_branch(self.pipeline.target_time(&inst.demands));
                    target
                }
                Flow::Delayed(target) => {
                    after_slot = self.enter_slot(inst, target);
                    continue;
                }
            };
            if self.pipeline.is_due() {
                return Ok(());
            }
        }
    }

    #[inline(always)]
    fn enter_slot(&mut self, branch: &Decoded, target: Option<u32>) -> (u32, Option<u64>) {
        self.in_slot = true;
        self.cpu.pc = self.cpu.pc.wrapping_add(2);
        let time = target.map(|_| self.pipeline.target_time(&branch.demands));
        (target.unwrap_or(self.cpu.pc.wrapping_add(2)), time)
    }

    #[cold]
    fn check(&mut self, opcode: u16, checks: u8) -> Result<(), Fault> {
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
        let when = |applies: bool, check: u8| u8::from(applies) * check;
        let inherits_fpscr = self.handlers.last().is_some_and(|handler| handler.inherits_fpscr);
        self.decoder.set_mode(self.cpu.mode());
        self.decoder.checks = check::UNDEFINED
            | check::WRONG_MODE
            | when(!self.cpu.is_privileged(), check::PRIVILEGED)
            | when(self.cpu.sr & sr::FD != 0, check::FPU)
            | when(self.cpu.fpscr & fpscr::DN == 0, check::ARITHMETIC)
            | when(inherits_fpscr, check::MODAL);
    }

    pub(super) fn load_status(&mut self, status: Word) {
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

    pub(super) fn load_fpscr(&mut self, value: Word) {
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
        self.broke(Rule::Uninitialised, detail);
    }
}
