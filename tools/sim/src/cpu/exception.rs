//! Entering and leaving the handlers of exceptions and interrupts.

use super::registers::{Registers, sr};
use crate::boot::LOADER_VECTORS;
use crate::memory::SavedQueues;
use crate::word::Word;
use crate::{Machine, Rule, Stop};

/// Handlers that never return, as in a thread switch, must not pile up.
const DEEPEST_NESTING: usize = 16;

/// The instruction was abandoned. The machine holds the exception, or has stopped.
pub(crate) struct Fault;

/// Each has its EXPEVT code as its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exception {
    TlbMissRead = 0x040,
    TlbMissWrite = 0x060,
    FirstPageWrite = 0x080,
    ProtectedRead = 0x0A0,
    ProtectedWrite = 0x0C0,
    AddressRead = 0x0E0,
    AddressWrite = 0x100,
    Fpu = 0x120,
    TlbMultipleHit = 0x140,
    Trap = 0x160,
    Illegal = 0x180,
    SlotIllegal = 0x1A0,
    UserBreak = 0x1E0,
    FpuDisabled = 0x800,
    SlotFpuDisabled = 0x820,
}

impl Exception {
    fn description(self) -> &'static str {
        match self {
            Exception::TlbMissRead | Exception::TlbMissWrite => "a TLB miss",
            Exception::FirstPageWrite => "the first write to a page",
            Exception::ProtectedRead | Exception::ProtectedWrite => "an access to a protected page",
            Exception::AddressRead | Exception::AddressWrite => "an address error",
            Exception::Fpu => "an FPU exception",
            Exception::TlbMultipleHit => "an address that two TLB entries map",
            Exception::Trap => "a `trapa`",
            Exception::Illegal | Exception::SlotIllegal => "an illegal instruction",
            Exception::UserBreak => "a user break",
            Exception::FpuDisabled | Exception::SlotFpuDisabled => "a use of the disabled FPU",
        }
    }
}

/// A handler that has not returned yet.
pub(crate) struct Handler {
    /// The state of the code that it stopped.
    pub(crate) interrupted: Registers,
    /// Only for an interrupt: the handler of an exception may change what it likes.
    queues: Option<SavedQueues>,
    pub(super) inherits_fpscr: bool,
}

impl Handler {
    pub(crate) fn is_for_interrupt(&self) -> bool {
        self.queues.is_some()
    }
}

impl Machine {
    #[cold]
    pub(crate) fn raise(&mut self, exception: Exception) -> Fault {
        self.exception = Some(exception);
        Fault
    }

    pub(super) fn take_fault(&mut self) {
        self.attend();
        let Some(exception) = self.exception.take().filter(|_| self.stop.is_none()) else { return };
        let resume = match exception {
            Exception::Trap => self.cpu.pc.wrapping_add(2),
            _ if self.in_slot => self.cpu.pc.wrapping_sub(2),
            _ => self.cpu.pc,
        };
        self.in_slot = false;
        self.enter_exception(exception, resume);
    }

    pub(crate) fn enter_exception(&mut self, exception: Exception, resume: u32) {
        let (what, code) = (exception.description(), exception as u32);
        let is_blocked = self.cpu.sr & sr::BL != 0;
        if is_blocked {
            let detail = format_args!("{what} (EXPEVT {code:#05x}) happened while SR.BL was set");
            self.broke(Rule::BlockedFault, detail);
        }
        if is_blocked || exception == Exception::TlbMultipleHit {
            let backtrace = self.backtrace();
            return self.halt(Stop::Reset { backtrace });
        }
        self.onchip.expevt = code;
        let vector = match exception {
            Exception::UserBreak if self.onchip.breaks.uses_dbr() => self.cpu.dbr,
            Exception::TlbMissRead | Exception::TlbMissWrite => self.vector(0x400, what),
            _ => self.vector(0x100, what),
        };
        // A crash report prints the registers, whatever is in them.
        self.cpu.r.iter_mut().chain([&mut self.cpu.t, &mut self.cpu.pr]).for_each(|word| word.undefined = 0);
        self.enter_handler(vector, resume, None);
    }

    pub(crate) fn enter_interrupt(&mut self, code: u32) {
        self.onchip.intevt = code;
        self.counts.interrupts += 1;
        let vector = self.vector(0x600, "an interrupt");
        self.enter_handler(vector, self.cpu.pc, Some(self.store_queues.save()));
    }

    fn vector(&mut self, offset: i32, what: &str) -> Word {
        if self.cpu.vbr.value == LOADER_VECTORS {
            let detail = format_args!("{what} happened while VBR still held the loader's value");
            self.broke(Rule::NoHandler, detail);
        }
        self.cpu.vbr.offset(offset)
    }

    fn enter_handler(&mut self, vector: Word, resume: u32, queues: Option<SavedQueues>) {
        let vector = self.require_defined(vector, "a handler's address");
        if self.handlers.len() == DEEPEST_NESTING {
            self.handlers.remove(0);
        }
        let inherits_fpscr = queues.is_some();
        self.handlers.push(Handler { interrupted: self.cpu.clone(), queues, inherits_fpscr });
        let cpu = &mut self.cpu;
        (cpu.spc, cpu.ssr, cpu.sgr) = (Word::new(resume), cpu.status(), cpu.r[15]);
        cpu.set_status(cpu.ssr | Word::new(sr::MD | sr::RB | sr::BL));
        cpu.pc = vector;
        self.refresh_mode();
        self.pipeline.take_exception();
    }

    pub(super) fn begin_return(&mut self) {
        self.is_returning = true;
        self.load_status(self.cpu.ssr);
        self.attend();
    }

    /// After `rte` and its delay slot, checks that an interrupt left no trace.
    pub(crate) fn finish_return(&mut self) {
        let handler = self.handlers.pop();
        self.refresh_mode();
        let Some(Handler { interrupted: before, queues: Some(queues), .. }) = handler else { return };
        if before.pc != self.cpu.pc {
            return;
        }
        let changed = changed_registers(&before, &self.cpu);
        // Another thread may happen to have stopped at the same instruction.
        let is_thread_switch = before.r[15] != self.cpu.r[15] && changed.len() > 1;
        if !changed.is_empty() && !is_thread_switch {
            let (names, code) = (changed.join(", "), self.onchip.intevt);
            let detail = format_args!("the handler of interrupt {code:#05x} changed {names}");
            self.broke(Rule::HandlerClobber, detail);
        }
        self.store_queues.note_interference(&queues);
    }
}

fn changed_registers(before: &Registers, after: &Registers) -> Vec<String> {
    let files = [("r", &before.r, &after.r), ("fr", &before.fr, &after.fr), ("xf", &before.xf, &after.xf)];
    let numbered = files.into_iter().flat_map(|(prefix, before, after)| {
        (0..16).filter(|&n| before[n].value != after[n].value).map(move |n| format!("{prefix}{n}"))
    });
    let named = |cpu: &Registers| {
        [
            ("pr", cpu.pr.value),
            ("gbr", cpu.gbr.value),
            ("mach", cpu.mach.value),
            ("macl", cpu.macl.value),
            ("fpul", cpu.fpul.value),
            ("fpscr", cpu.fpscr),
            ("the flags in sr", cpu.sr & (sr::S | sr::M | sr::Q) | cpu.t.value),
        ]
    };
    let named = named(before).into_iter().zip(named(after)).filter(|(before, after)| before != after);
    numbered.chain(named.map(|((name, _), _)| name.to_owned())).collect()
}
