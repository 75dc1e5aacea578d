//! The GDB stub, which the feature `gdb` adds.
//!
//! All of it runs in [`on_exception`], on the fault stack, with interrupts masked and the breakpoints out of the code. The
//! rest of the runtime gets there by a `trapa`.

mod memory;
mod patches;
mod program;
mod step;
mod watch;

use dc_gdb::{Debuggee, Session, Signal, State, Stop};
use dc_hal::{gdb_link, system};

use super::exception::{self, Context, EXPEVT, ILLEGAL, SLOT_ILLEGAL, TRA, TRAP, USER_BREAK, read};
use program::Program;
use step::Step;
use watch::Watchpoint;

const REQUEST_TRAP: u32 = 0xDB;

enum Request<'a> {
    /// Listen to GDB. If it stops the program, that is where the interrupt with this context came.
    Attend(Option<&'a mut Context>),
    Print(&'a [u8]),
    Crash(&'a mut Context, Signal),
    Exit(u8),
}

struct Stub {
    session: Session,
    watchpoint: Option<Watchpoint>,
    step: Option<Step>,
}

impl Stub {
    const NEW: Self = Self { session: Session::new(), watchpoint: None, step: None };
}

static mut STUB: Stub = Stub::NEW;
static mut HAS_STARTED: bool = false;
/// From the start of [`on_exception`] until its end, which a crash never reaches.
static mut IS_INSIDE: bool = false;
static mut IS_BORROWED: bool = false;

/// Waits for GDB to connect, and to let the program go.
pub(super) fn start() {
    crate::send_control("gdb", "waiting");
    gdb_link::claim(|text| ask(Request::Print(text)));
    if gdb_link::has_serial_port() {
        // Each interrupt looks for Ctrl-C.
        system::interrupt_every_millisecond();
    }
    // SAFETY: handlers only read it.
    unsafe { (&raw mut HAS_STARTED).write_volatile(true) };
    ask(Request::Attend(None));
}

/// Call at each interrupt. True if GDB had something to say, and may have stopped the program.
pub(super) fn attend(context: &mut Context) -> bool {
    // SAFETY: this only reads it.
    let is_wanted = unsafe { HAS_STARTED } && gdb_link::has_input();
    if is_wanted {
        ask(Request::Attend(Some(context)));
    }
    is_wanted
}

/// Lets GDB look at a program whose crash has been reported.
pub(super) fn show_crash(context: &mut Context, is_panic: bool) {
    system::stop_devices();
    dc_hal::crash::show();
    ask(Request::Crash(context, if is_panic { Signal::SIGABRT } else { Signal::SIGSEGV }));
}

pub(super) fn exit(code: u8) {
    ask(Request::Exit(code));
}

fn ask(mut request: Request<'_>) {
    // SAFETY: the flag changes only while this code is not running, and the trap keeps every register.
    unsafe {
        if IS_INSIDE {
            with_stub(|stub| stub.grant(&mut request, None));
        } else {
            core::arch::asm!("trapa #{}", const REQUEST_TRAP, in("x10") &raw mut request, options(nostack));
        }
    }
}

/// Does nothing if the stub is at work already, as when `gdbstub` logs something.
///
/// # Safety
///
/// Call inside [`on_exception`].
unsafe fn with_stub<T: Default>(action: impl FnOnce(&mut Stub) -> T) -> T {
    let stub = &raw mut STUB;
    // SAFETY: interrupts are masked, and the flag keeps this the only reference.
    unsafe {
        if IS_BORROWED {
            return T::default();
        }
        IS_BORROWED = true;
        let result = action(&mut *stub);
        IS_BORROWED = false;
        result
    }
}

/// Takes the place of [`exception::on_fault`] in the vector.
pub(super) extern "C" fn on_exception(context: &mut Context) {
    // SAFETY: interrupts are masked. A second entry abandons the first, whose stack it has taken, and is a crash.
    unsafe {
        if IS_INSIDE {
            if IS_BORROWED {
                (STUB, IS_BORROWED) = (Stub::NEW, false);
                with_stub(|stub| stub.grant(&mut Request::Exit(0), None));
            }
            return exception::on_fault(context);
        }
        patches::lift();
        IS_INSIDE = true;
        if !with_stub(|stub| stub.handle(context)) {
            exception::on_fault(context);
        }
        if with_stub(|stub| stub.session.state() == State::Killed) {
            super::exit(0);
        }
        let watch_cycle = with_stub(Stub::prepare);
        IS_INSIDE = false;
        patches::plant(watch_cycle);
    }
}

impl Stub {
    /// False if the exception is none of the stub's business.
    fn handle(&mut self, context: &mut Context) -> bool {
        if let Some(step) = &mut self.step {
            step.restore_mask(context);
        }
        let arrival = if self.step.is_some() { Stop::Stepped } else { Stop::Breakpoint };
        let stop = match read(EXPEVT) {
            TRAP if read(TRA) == 4 * REQUEST_TRAP => {
                // SAFETY: `ask` put it there, and waits.
                self.grant(unsafe { &mut *(context.general[0] as *mut Request<'_>) }, Some(context));
                return true;
            }
            ILLEGAL if patches::was_at(context.pc) => Some(arrival),
            SLOT_ILLEGAL if patches::was_at(context.pc.wrapping_add(2)) => Some(arrival),
            USER_BREAK if watch::take_break() => {
                self.watchpoint.as_ref().filter(|point| point.was_touched()).map(|point| Stop::Watch(point.watch))
            }
            _ => return false,
        };
        self.converse(stop, context);
        true
    }

    /// `caller` is the context of the `trapa`, if there was one.
    fn grant(&mut self, request: &mut Request<'_>, caller: Option<&mut Context>) {
        let program = &mut Program { context: None, watchpoint: &mut self.watchpoint };
        match request {
            Request::Attend(Some(context)) => return self.converse(None, context),
            Request::Crash(context, signal) => return self.converse(Some(Stop::Signal(*signal)), context),
            Request::Exit(code) => return self.session.exit(*code, program),
            Request::Print(text) if self.session.is_awaited() => self.session.print(text, program),
            Request::Print(text) => program.send(text),
            Request::Attend(None) => {}
        }
        if let Some(context) = caller {
            self.converse(None, context);
        }
    }

    /// Talks to GDB until the program may go on.
    fn converse(&mut self, stop: Option<Stop>, context: &mut Context) {
        let Self { session, watchpoint, step } = self;
        let program = &mut Program { context: Some(context), watchpoint };
        if let Some(stop) = stop {
            *step = None;
            session.report(stop, program);
        }
        let mut input = [0; 1024];
        while session.state() == State::Stopped || gdb_link::has_input() {
            let count = gdb_link::receive(&mut input);
            if count == 0 {
                session.detach(program);
            }
            for &byte in &input[..count] {
                session.receive(byte, program);
                step.take_if(|_| session.state() == State::Stopped);
            }
        }
        if session.state() == State::Stepping && step.is_none() {
            *step = Step::begin(&program.registers(), context);
        }
    }

    /// Chooses what will stop the program next, and gives the value for BBRB.
    fn prepare(&mut self) -> u16 {
        self.step.take_if(|_| self.session.state() != State::Stepping);
        let target = self.step.as_ref().map(|step| core::slice::from_ref(&step.target));
        // SAFETY: the breakpoints are out, and each address has passed `can_break_at`.
        unsafe { patches::choose(target.unwrap_or(self.session.breakpoints())) };
        self.watchpoint.as_mut().map_or(0, Watchpoint::prepare)
    }
}
