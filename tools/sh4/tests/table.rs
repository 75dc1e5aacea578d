//! Round trips over every opcode, and the table's effects and timings.

use dc_sh4::resources::{BACK_BANK, FPSCR, FPUL, T, float, general};
use dc_sh4::{Access, Group, Inst, Mode, Op, assemble_at, decode, disassemble, parse_instruction};

#[test]
fn every_instruction_survives_encoding_and_printing() {
    for opcode in 0..=u16::MAX {
        let address = 0x8C01_0000 + 2 * u32::from(opcode % 2);
        let text = disassemble(opcode, address);
        assert_eq!(assemble_at(&text, address).unwrap(), opcode.to_le_bytes(), "{text}");
        if let Some(inst) = decode(opcode) {
            assert_eq!(inst.encode(), Ok(opcode));
            assert_eq!(parse_instruction(&inst.to_string()), Ok(inst));
        }
    }
}

#[test]
fn whatever_encodes_decodes_to_the_same_text() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..100_000 {
        let op = *random.choice(Op::ALL).unwrap();
        let imm = random.i32(..) >> random.u32(..32);
        let inst = Inst::new(op, random.u8(..18), random.u8(..18), imm);
        if let Ok(opcode) = inst.encode() {
            assert_eq!(decode(opcode).unwrap().to_string(), inst.to_string());
        }
    }
}

#[test]
fn effects_follow_the_fpu_mode() {
    let floats = |numbers: &[u8]| numbers.iter().fold(0, |set, &number| set | float(number));
    for (text, mode, reads, writes) in [
        ("addc r1,r2", Mode::SINGLE, general(1) | general(2) | T, general(2) | T),
        ("fadd fr2,fr4", Mode::SINGLE, floats(&[2, 4]) | FPSCR, float(4)),
        ("fadd dr2,dr4", Mode::DOUBLE, floats(&[2, 3, 4, 5]) | FPSCR, floats(&[4, 5])),
        ("fmov @r4+,dr2", Mode::PAIRED, general(4) | FPSCR, general(4) | floats(&[2, 3])),
        ("fmov dr2,xd4", Mode::PAIRED, floats(&[2, 3]) | FPSCR, BACK_BANK),
        ("fipr fv0,fv8", Mode::SINGLE, floats(&[0, 1, 2, 3, 8, 9, 10, 11]) | FPSCR, float(11)),
        ("fsca fpul,dr6", Mode::SINGLE, FPUL | FPSCR, floats(&[6, 7])),
        ("fsts fpul,fr3", Mode::DOUBLE, FPUL | FPSCR, float(3)),
    ] {
        let inst = parse_instruction(text).unwrap();
        assert_eq!((inst.reads(mode), inst.writes(mode)), (reads, writes), "{text}");
    }
}

#[test]
fn register_fields_say_how_they_are_used() {
    assert_eq!(Op::LoadLInc.general_m(), Some(Access::ReadWrite));
    assert_eq!(Op::LoadLInc.general_n(), Some(Access::Write));
    assert_eq!((Op::Fstore.general_n(), Op::Fstore.general_m()), (Some(Access::Read), None));
    assert_eq!(Op::LdcBank.general_n(), None);
    for &op in Op::ALL {
        let text = Inst::new(op, 12, 8, 0).to_string().replace("fr", "").replace("dr", "").replace("shlr", "");
        let names = |register| text.contains(register) && !text.contains(&format!("{register}_"));
        assert_eq!(op.general_n().is_some(), names("r12"), "{op:?}");
        assert_eq!(op.general_m().is_some(), names("r8"), "{op:?}");
    }
}

#[test]
fn timing_depends_on_precision() {
    assert_eq!(Op::Fdiv.timing(Mode::SINGLE).latency, 12);
    assert_eq!(Op::Fdiv.timing(Mode::DOUBLE).latency, 25);
    assert_eq!(Op::FcmpEq.timing(Mode::DOUBLE).group, Group::Co);
    assert!(Group::Mt.pairs_with(Group::Mt) && !Group::Ex.pairs_with(Group::Ex));
}

#[test]
fn a_delay_depends_on_both_instructions() {
    for (earlier, later, mode, cycles) in [
        ("add r1,r2", "mov r3,r4", Mode::SINGLE, 0),
        ("mov.l @r1+,r2", "add r2,r3", Mode::SINGLE, 2),
        ("mov.l @r1+,r2", "add r1,r3", Mode::SINGLE, 1),
        ("mov.l @r1,r2", "shld r2,r3", Mode::SINGLE, 3),
        ("mov.l @r1,r2", "shld r3,r2", Mode::SINGLE, 2),
        ("fadd fr0,fr1", "fmul fr1,fr2", Mode::SINGLE, 3),
        ("fadd fr0,fr1", "fmov fr1,@r4", Mode::SINGLE, 2),
        ("fadd fr0,fr1", "fldi0 fr1", Mode::SINGLE, 1),
        ("fdiv fr0,fr1", "fldi0 fr1", Mode::SINGLE, 11),
        ("fdiv fr0,fr1", "fsqrt fr2", Mode::SINGLE, 11),
        ("ftrc fr0,fpul", "sts fpul,r0", Mode::SINGLE, 1),
        ("fmov fr4,fr0", "fipr fv0,fv8", Mode::SINGLE, 3),
        ("ftrv xmtrx,fv4", "fmul fr4,fr0", Mode::SINGLE, 5),
        ("ftrv xmtrx,fv4", "fmul fr7,fr0", Mode::SINGLE, 7),
        ("ftrv xmtrx,fv4", "fmov @r1,xd0", Mode::PAIRED, 5),
        ("fadd dr0,dr2", "fsts fpul,fr0", Mode::DOUBLE, 2),
        ("fschg", "fmov @r1,fr0", Mode::SINGLE, 1),
        ("mul.l r1,r2", "sts.l macl,@-r3", Mode::SINGLE, 5),
        ("mac.l @r1+,@r2+", "mac.l @r1+,@r2+", Mode::SINGLE, 2),
        ("movca.l r0,@r1", "mov.l r2,@(4,r1)", Mode::SINGLE, 3),
    ] {
        let [a, b] = [earlier, later].map(|text| parse_instruction(text).unwrap());
        assert_eq!(a.delay(mode, b, mode), cycles, "{earlier}; {later}");
    }
}

#[test]
fn no_delay_is_longer_than_the_longest() {
    for mode in [Mode::SINGLE, Mode::DOUBLE, Mode::PAIRED] {
        for (&a, &b) in Op::ALL.iter().flat_map(|a| Op::ALL.iter().map(move |b| (a, b))) {
            for m in [0, 4] {
                let delay = Inst::new(a, 0, m, 0).delay(mode, Inst::new(b, m, 0, 0), mode);
                assert!(delay <= a.longest_delay(mode), "{a:?}; {b:?}");
            }
        }
    }
}
