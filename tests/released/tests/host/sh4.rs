//! `dc-sh4`, as released.

use dc_sh4::{Access, Binding, Group, Inst, Mode, Op, RelocationKind, resources};
use dc_sh4::{assemble, assemble_at, decode, disassemble, parse_instruction};

#[test]
fn instructions_are_encoded_decoded_and_printed() {
    let load = Inst::new(Op::LoadLDisp, 1, 15, 8);
    assert_eq!(load.encode(), Ok(0x51F2));
    assert_eq!(decode(0x51F2), Some(load));
    assert_eq!(parse_instruction("mov.l @(8,r15),r1").unwrap(), load);
    assert_eq!(load.to_string(), "mov.l @(8,r15),r1");
    assert_eq!(decode(0xFFFD), None);
    assert!(Inst { imm: 64, ..load }.encode().unwrap_err().to_string().contains("from 0 to 60"));

    let branch = Inst::new(Op::Bra, 0, 0, -4);
    assert_eq!(branch.target(0x8C01_0000), Some(0x8C01_0000));
    assert_eq!(disassemble(0xAFFE, 0x8C01_0000), branch.at(0x8C01_0000).to_string());
    assert!(Op::ALL.contains(&Op::Fadd) && Op::Fadd.mnemonic() == "fadd");
}

#[test]
fn instructions_tell_their_effects_and_timing() {
    let add = parse_instruction("fadd fr2,fr4").unwrap();
    assert_eq!(add.writes(Mode::SINGLE), resources::float(4));
    assert_eq!(add.writes(Mode::DOUBLE), resources::float(4) | resources::float(5));
    assert_ne!(add.reads(Mode::SINGLE) & resources::FPSCR, 0);
    assert_eq!(
        (add.op.float_n(), add.op.float_m(), add.op.general_n()),
        (Some(Access::ReadWrite), Some(Access::Read), None)
    );
    let timing = add.op.timing(Mode::SINGLE);
    assert_eq!((timing.group, timing.issue, timing.latency), (Group::Fe, 1, 3));
    assert_eq!(add.delay(Mode::SINGLE, add, Mode::SINGLE), 3);
    assert!(Group::Fe.pairs_with(Group::Ls) && !Group::Ls.pairs_with(Group::Ls));

    assert!(Op::Bra.is_branch() && Op::Bra.has_delay_slot() && Op::Bra.is_illegal_in_slot());
    assert!(Op::LoadLDisp.loads() && !Op::LoadLDisp.stores() && Op::Fadd.uses_fpu());
    assert_eq!(Op::LoadLDisp.access_size(Mode::SINGLE), Some(4));
    assert!(Op::MovImm.fits(-128) && !Op::MovImm.fits(300));
}

#[test]
fn text_is_assembled() {
    let text = ".macro twice what; .rept 2; \\what; .endr; .endm\n1: twice nop\nbra 1b; nop; .long 1b";
    assert_eq!(assemble_at(text, 0x8C01_0000).unwrap(), [9, 0, 9, 0, 0xFC, 0xAF, 9, 0, 0, 0, 1, 0x8C]);

    let object = assemble("rts; nop; .data; .global table; table: .long elsewhere + 4").unwrap();
    let table = object.symbol("table").unwrap();
    let data = &object.sections[table.section.unwrap()];
    assert_eq!((table.binding, data.name.as_str(), data.executable), (Binding::Global, ".data", false));
    let relocation = &data.relocations[0];
    assert_eq!(
        (relocation.kind, relocation.symbol.as_str(), relocation.addend),
        (RelocationKind::Absolute32, "elsewhere", 4)
    );

    let error = assemble("nop\nfrobnicate r1").unwrap_err();
    assert_eq!(error.line, 2);
    let _: &dyn std::error::Error = &error;
}
