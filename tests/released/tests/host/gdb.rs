//! `dc-gdb`, as released.

use dc_gdb::{Debuggee, Registers, Session, Signal, State, Stop, Watch, WatchKind};

const START: u32 = 0x8C01_0000;

#[derive(Default)]
struct Program {
    registers: Registers,
    memory: [u8; 8],
    watches: Vec<Watch>,
    sent: Vec<u8>,
}

impl Debuggee for Program {
    fn send(&mut self, bytes: &[u8]) {
        self.sent.extend(bytes);
    }

    fn registers(&self) -> Registers {
        self.registers.clone()
    }

    fn set_registers(&mut self, registers: &Registers) {
        self.registers = registers.clone();
    }

    fn read(&self, address: u32, bytes: &mut [u8]) -> bool {
        let at = address.wrapping_sub(START) as usize;
        self.memory.get(at..at + bytes.len()).map(|memory| bytes.copy_from_slice(memory)).is_some()
    }

    fn write(&mut self, address: u32, bytes: &[u8]) -> bool {
        let at = address.wrapping_sub(START) as usize;
        self.memory.get_mut(at..at + bytes.len()).map(|memory| memory.copy_from_slice(bytes)).is_some()
    }

    fn can_break_at(&self, address: u32) -> bool {
        self.read(address, &mut [0; 2])
    }

    fn add_watch(&mut self, watch: Watch) -> bool {
        self.watches.push(watch);
        true
    }

    fn remove_watch(&mut self, watch: Option<Watch>) {
        self.watches.retain(|kept| watch.is_some_and(|watch| watch != *kept));
    }
}

impl Program {
    fn heard(&mut self) -> String {
        String::from_utf8(std::mem::take(&mut self.sent)).unwrap()
    }

    fn ask(&mut self, session: &mut Session, body: &str) -> String {
        let packet = format!("${body}#{:02x}", body.bytes().fold(0, u8::wrapping_add));
        packet.bytes().for_each(|byte| session.receive(byte, self));
        self.heard()
    }
}

#[test]
fn a_session_reads_writes_breaks_watches_and_ends() {
    let (session, program) = (&mut Session::new(), &mut Program::default());
    program.registers.0[Registers::PC] = Some(START);
    assert_eq!((session.state(), program.registers[Registers::SP]), (State::Stopped, 0));
    assert_eq!(program.ask(session, "M8c010000,2:0900"), "+$OK#9a");
    assert_eq!(program.ask(session, "m8c010000,2"), "+$0900#c9");

    program.ask(session, "Z0,8c010000,2");
    program.ask(session, "Z2,8c010004,4");
    assert_eq!(session.breakpoints(), [START]);
    let watch = Watch { address: START + 4, length: 4, kind: WatchKind::Write };
    assert_eq!(program.watches, [watch]);

    for (stop, reply) in [
        (Stop::Breakpoint, "$T05swbreak:"),
        (Stop::Watch(watch), "$T05watch:8c010004;"),
        (Stop::Signal(Signal::SIGSEGV), "$T0b"),
    ] {
        program.ask(session, "c");
        assert!(session.state() == State::Running && session.is_awaited());
        session.report(stop, program);
        assert!(program.heard().starts_with(reply), "{stop:?}");
    }

    program.ask(session, "c");
    session.print(b"hi", program);
    assert!(program.heard().starts_with("$O6869#"));
    session.exit(7, program);
    assert!(program.heard().starts_with("$W07#"));
    assert_eq!((session.state(), program.watches.len()), (State::Detached, 0));
}
