//! From ELF to flat boot file.

use dc_disc::BootFile;

use crate::support::*;

fn flatten(file: &[u8]) -> dc_disc::Result<Vec<u8>> {
    let shop = Workshop::new();
    BootFile::from_elf(shop.put("game.elf", file)).map(|program| program.bytes().to_vec())
}

#[test]
fn segments_are_placed_by_address_in_any_window() {
    let file = elf(0xAC01_0000, &[(0x0C01_0006, b"cd"), (LOAD_ADDRESS, b"ab"), (0, b"")]);
    assert_eq!(flatten(&file).unwrap(), b"ab\0\0\0\0cd");
}

#[test]
fn each_unsuitable_elf_gets_its_own_error() {
    let good = elf(LOAD_ADDRESS, &[(LOAD_ADDRESS, b"code")]);
    let patched = |patches: &[(usize, u8)]| {
        let mut file = good.clone();
        patches.iter().for_each(|&(at, byte)| file[at] = byte);
        file
    };
    for (file, cause) in [
        (b"code".to_vec(), "not an ELF"),
        (patched(&[(4, 2), (18, 62)]), "x86"),
        (patched(&[(5, 2), (18, 0), (19, 42)]), "big-endian"),
        (patched(&[(16, 1)]), "object file"),
        (patched(&[(52, 3)]), "dynamically linked"),
        (patched(&[(75, 1)]), "needs 16777220 bytes of RAM"),
        (good[..good.len() - 1].to_vec(), "incomplete"),
        (elf(LOAD_ADDRESS, &[]), "no code"),
        (elf(0x40_0000, &[(0x40_0000, b"code")]), "loads at 0x00400000"),
        (elf(0x8C02_0000, &[(0x8C02_0000, b"code")]), "loads at 0x8C020000"),
        (elf(LOAD_ADDRESS + 2, &[(LOAD_ADDRESS, b"code")]), "entry point at 0x8C010002"),
        (elf(LOAD_ADDRESS, &[(LOAD_ADDRESS, b"code"), (LOAD_ADDRESS + 2, b"data")]), "two things"),
        (elf(LOAD_ADDRESS, &[(LOAD_ADDRESS, b"code"), (0x8CFF_FFFE, b"data")]), "bytes of RAM"),
    ] {
        assert_refused(flatten(&file), &["game.elf", cause]);
    }
}

#[test]
fn random_damage_never_panics() {
    let good = elf(LOAD_ADDRESS, &[(LOAD_ADDRESS, b"code"), (LOAD_ADDRESS + 8, b"data")]);
    let mut random = fastrand::Rng::with_seed(5);
    let refused = (0..500).filter(|_| {
        let mut file = good.clone();
        file[random.usize(..good.len())] = random.u8(..);
        flatten(&file).is_err()
    });
    assert!((50..450).contains(&refused.count()));
}

#[test]
fn gnu_ld_output_flattens_as_objcopy_flattens_it() {
    let Some(assembler) = outside("DC_SH_AS", "sh-elf-as") else { return };
    let sibling = |name| assembler.with_file_name(format!("sh-elf-{name}"));
    let shop = Workshop::new();
    shop.put(
        "a.s",
        ".global start\nstart: bra start\nnop\n.section .rodata\n.long 7\n.data\n.long start\n.bss\n.space 99\n",
    );
    shop.run(&assembler, &["-little", "a.s", "-o", "a.o"]);
    // Large pages put the ELF's own headers into the first segment, and the script loads data away from its address.
    shop.put(
        "a.ld",
        "SECTIONS { .text 0x8C010000 : { *(.text .rodata) } .data 0x8C800000 : AT(0x8C010040) { *(.data) } }",
    );
    for options in
        [&["-Ttext=0x8C010000", "--build-id"][..], &["-Ttext=0x8C010000", "-z", "max-page-size=0x100000"], &["-Ta.ld"]]
    {
        shop.run(&sibling("ld"), &[&["-EL", "-m", "shlelf", "-e", "start", "a.o", "-o", "a.elf"], options].concat());
        shop.run(&sibling("objcopy"), &["-R", ".stack", "-R", ".note.*", "-O", "binary", "a.elf", "a.bin"]);
        assert!(flatten(&shop.get("a.elf")).unwrap() == shop.get("a.bin"), "{options:?}");
    }
}
