//! The assembler's objects and errors.

use dc_sh4::{Binding, RelocationKind, assemble, assemble_at, parse_instruction};

#[test]
fn a_naked_function_becomes_a_section_with_relocations() {
    let object = assemble(
        r#".pushsection .text.entry,"ax", @progbits
        .option push
        .balign 2
        .globl entry
        .hidden entry
        .type entry, @function
        entry: .cfi_startproc
            mov.l 1f, r0
            bra "other crate" + 4
            nop
            .align 2
        1:  .long table - 8, 1b
        .size entry, . - entry
        .popsection
        .data
        .weak table
        .byte 1
        table: .byte 2"#,
    )
    .unwrap();
    let [text, data] = &object.sections[..] else { panic!("{object:?}") };
    assert_eq!((&*text.name, text.alignment, text.executable), (".text.entry", 4, true));
    assert_eq!((&*data.name, &data.bytes[..], data.executable), (".data", &[1, 2][..], false));
    assert_eq!(text.bytes[..8], [0x01, 0xD0, 0x00, 0xA0, 0x09, 0x00, 0x09, 0x00]);

    let relocations: Vec<_> = text.relocations.iter().map(|r| (r.offset, r.kind, &*r.symbol, r.addend)).collect();
    assert_eq!(relocations[0], (2, RelocationKind::Branch12, "other crate", 4));
    assert_eq!(relocations[1], (8, RelocationKind::Absolute32, "table", -8));

    let describe = |name| object.symbol(name).map(|s| (s.section, s.offset, s.size, s.binding));
    assert_eq!(describe("entry"), Some((Some(0), 0, 16, Binding::Global)));
    assert_eq!(describe("table"), Some((Some(1), 1, 0, Binding::Weak)));
    assert_eq!(describe(relocations[2].2), Some((Some(0), 8, 0, Binding::Local)));
    assert_eq!(describe("other crate"), None);
}

#[test]
fn a_flat_image_aligns_by_address_and_joins_sections() {
    let bytes = assemble_at("mov.l 1f,r0; .align 2; 1: .long x; .data; .align 3; x: .byte 7", 0x1002);
    assert_eq!(bytes.unwrap(), [0x00, 0xD0, 0x08, 0x10, 0, 0, 7]);
}

#[test]
fn mistakes_are_named_with_their_line() {
    for (text, cause) in [
        ("frob r1", "not an SH-4 instruction"),
        ("mov.b @(1,r1),r2", "fit no form"),
        ("fadd fr1,dr2", "fit no form"),
        ("mov #256,r0", "from -128 to 127"),
        ("mov.l @(6,r1),r2", "a multiple of 4 from 0 to 60"),
        ("rts; bra .", "delay slot"),
        ("bra .; mov.l @(6,pc),r0", "delay slot"),
        ("jmp @r0; ldc r0,sr", "delay slot"),
        ("bt 1f; .space 300; 1:", "from -256 to 254"),
        ("bt elsewhere", "same section"),
        ("bra 1f", "no label `1:` follows"),
        ("bra 1b", "no label `1:` comes before"),
        ("a: a:", "already defined"),
        ("nop; .long 0", "misaligned"),
        (".byte 256", "does not fit"),
        (".byte 1/0", "division by zero"),
        ("a = b; b = a; .long a", "in terms of itself"),
        ("nop; .org 0", "past that"),
        (".space 1<<40", "32 MiB"),
        (".rept 1<<60; .endr", "16 MiB"),
        (".macro m; m; .endm; m", "nest"),
        (".if 1", "no `.endif`"),
        (".ascii \"open", "closing quote"),
    ] {
        let error = assemble(&format!("/* one\n*/\n{text}")).unwrap_err();
        assert!(error.line == 3 && error.message.contains(cause), "{text}: {error}");
    }
    assert!(assemble_at(".long missing", 0).unwrap_err().message.contains("not defined"));
    for text in ["", "nop; nop", "a: nop", ".word 9", "bra away", "a = 1"] {
        assert!(parse_instruction(text).is_err(), "{text}");
    }
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let text = include_str!("sampler.s");
    for variant in [text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("\u{feff}{text}")] {
        assert_eq!(assemble(&variant), assemble(text));
    }
}

#[test]
fn damaged_text_never_panics() {
    let original: Vec<char> = include_str!("sampler.s").chars().collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for _ in 0..3000 {
        let mut text = original.clone();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..text.len());
            match random.u8(..3) {
                0 => text[at] = original[random.usize(..original.len())],
                1 => text.insert(at, random.choice("\"'\\(),:;=-é\0".chars().collect::<Vec<_>>()).unwrap()),
                _ => drop(text.drain(at..text.len().min(at + random.usize(..30)))),
            }
        }
        let text = String::from_iter(text);
        refused += usize::from(assemble(&text).and(assemble_at(&text, random.u32(..) & !3)).is_err());
    }
    assert!((500..2900).contains(&refused), "{refused}");
}
