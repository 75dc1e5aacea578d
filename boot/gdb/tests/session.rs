//! The protocol on a bad line, and stepping against the instruction table. Tests with GDB itself are `cargo-dc`'s.

use dc_gdb::{Debuggee, Registers, Session, State, Stop, Watch, instruction};

const START: u32 = 0x8C01_0000;

struct Program {
    registers: Registers,
    memory: Vec<u8>,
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
        let start = address.wrapping_sub(START) as usize;
        self.memory.get(start..start + bytes.len()).map(|memory| bytes.copy_from_slice(memory)).is_some()
    }

    fn write(&mut self, _: u32, _: &[u8]) -> bool {
        false
    }

    fn can_break_at(&self, address: u32) -> bool {
        self.read(address, &mut [0; 2])
    }

    fn add_watch(&mut self, _: Watch) -> bool {
        false
    }

    fn remove_watch(&mut self, _: Option<Watch>) {}
}

fn start() -> (Session, Program) {
    let mut registers = Registers::default();
    registers.0[Registers::PC] = Some(START);
    let memory = dc_sh4::assemble_at("1: bra 1b; add #1,r0; nop", START).unwrap();
    (Session::new(), Program { registers, memory, sent: Vec::new() })
}

fn frame(body: &str) -> String {
    format!("${body}#{:02x}", body.bytes().fold(0, u8::wrapping_add))
}

fn say(session: &mut Session, program: &mut Program, bytes: impl AsRef<[u8]>) -> String {
    bytes.as_ref().iter().for_each(|&byte| session.receive(byte, program));
    String::from_utf8(std::mem::take(&mut program.sent)).unwrap()
}

#[test]
fn a_damaged_packet_is_sent_again_in_either_direction() {
    let (mut session, mut program) = start();
    assert_eq!(say(&mut session, &mut program, "$m8c010002,2#00"), "-");
    assert_eq!(say(&mut session, &mut program, frame(&"m".repeat(5000))), "-");
    assert_eq!(say(&mut session, &mut program, frame("m8c010002,2")), format!("+{}", frame("0170")));
    assert_eq!(say(&mut session, &mut program, "-"), frame("0170"));
}

#[test]
fn a_bad_request_gets_an_error() {
    let (mut session, mut program) = start();
    for request in ["m0,4", "mffffffff,ffffffff", "m1ffffffff,1", "M0,1:00", "Z0,8c010001,2", "Z0,0,2", "G00", "mx"] {
        let reply = say(&mut session, &mut program, frame(request));
        assert!(reply.starts_with("+$E") && reply[1..] == frame(&reply[2..5]), "{request}: {reply}");
    }
}

#[test]
fn noise_never_ends_the_session() {
    let words = ["m", "M", "X", "G", "Z0", "z2", "Z3", "vCont;", "r", "s", "c", "Hg", "T", "p", "qSupported:", "D"];
    let parts = [",", ":", ";", ".", "0", "2", "-1", "8c010000", "ffffffff", "fffffffffffffffff", "}", "*", "\x03"];
    let mut random = fastrand::Rng::with_seed(1);
    let (mut session, mut program) = start();
    for _ in 0..5000 {
        let mut body = random.choice(words).unwrap().to_owned();
        (0..random.usize(..6)).for_each(|_| body += random.choice(parts).unwrap());
        let mut bytes = frame(&body).into_bytes();
        if random.bool() {
            let index = random.usize(..bytes.len());
            bytes[index] = random.u8(..);
        }
        say(&mut session, &mut program, bytes);
        assert!(say(&mut session, &mut program, frame("m8c010002,2")).ends_with(&frame("0170")), "{body}");
    }
}

#[test]
fn a_step_stops_once_at_a_breakpoint_in_a_delay_slot() {
    let (mut session, mut program) = start();
    say(&mut session, &mut program, frame("Z0,8c010002,2"));
    let stop = say(&mut session, &mut program, frame("s"));
    assert!(stop.contains("swbreak") && stop.contains("10:0200018c"), "{stop}");
    assert_eq!(say(&mut session, &mut program, frame("s")), "+");
    assert_eq!((session.state(), program.registers[Registers::PC]), (State::Stepping, START));
}

#[test]
fn a_range_is_stepped_in_silence_until_control_c() {
    let (mut session, mut program) = start();
    say(&mut session, &mut program, frame("vCont;r8c010000,8c010004"));
    session.report(Stop::Stepped, &mut program);
    assert_eq!(session.state(), State::Stepping);
    assert!(say(&mut session, &mut program, "\x03").starts_with("$T02"));
}

#[test]
fn stepping_agrees_with_the_instruction_table() {
    let mut registers = Registers(std::array::from_fn(|number| Some(START + 0x100 * number as u32)));
    for (opcode, t) in (0..=u16::MAX).flat_map(|opcode| [(opcode, 0), (opcode, 1)]) {
        let Some(inst) = dc_sh4::decode(opcode) else { continue };
        registers.0[Registers::SR] = Some(t);
        let (pc, text) = (registers[Registers::PC], dc_sh4::disassemble(opcode, 0));
        let named = || registers[text.rsplit('r').next().unwrap().parse::<usize>().unwrap()];
        let expected = match (inst.op.mnemonic(), t) {
            ("bra" | "bsr", _) | ("bt" | "bt/s" | "bt.s", 1) | ("bf" | "bf/s" | "bf.s", 0) => inst.target(pc).unwrap(),
            ("braf" | "bsrf", _) => (pc + 4).wrapping_add(named()),
            ("jmp" | "jsr", _) => named(),
            ("rts", _) => registers[Registers::PR],
            ("rte", _) => registers[Registers::SPC],
            _ => pc + if inst.op.has_delay_slot() { 4 } else { 2 },
        };
        assert_eq!(instruction::next_address(opcode, &registers), expected, "{text}");
        assert_eq!(instruction::has_delay_slot(opcode), inst.op.has_delay_slot(), "{text}");
        let notices = text.split([' ', '\t', ',']).any(|word| ["sr", "sleep", "rte"].contains(&word));
        assert_eq!(instruction::depends_on_interrupt_mask(opcode), notices, "{text}");
    }
    assert!(dc_sh4::decode(instruction::BREAKPOINT).is_none());
}
