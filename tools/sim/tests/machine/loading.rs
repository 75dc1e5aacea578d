//! Booting ELFs and discs, and the rules about discs.

use std::fs;
use std::path::{Path, PathBuf};

use dc_disc::{BootFile, Disc, Image};
use dc_sim::{Machine, Options, Rule, Stop};

use crate::{START, allowing, exit_code, finish, program};

/// The smallest ELF: a header and one segment.
fn elf(code: &[u8], address: u32) -> Vec<u8> {
    let size = code.len() as u32;
    let header = [0x464C_457F, 0x0001_0101, 0, 0, 42 << 16 | 2, 1, address, 52, 0, 0, 32 << 16 | 52, 40 << 16 | 1, 0];
    let segment = [1, 84, address, address, size, size + 64, 7, 4];
    header.into_iter().chain(segment).flat_map(u32::to_le_bytes).chain(code.iter().copied()).collect()
}

/// Ends by the serial port, since a disc has no loader to return to.
fn announcer() -> Vec<u8> {
    program(
        r#"poke w, SCIF + 8, 0x20; set r2, 3f; set r1, SCIF + 12
        .rept 13; mov.b @r2+,r0; mov.b r0,@r1; .endr
        2: bra 2b; nop
        3: .ascii "\033_dc:exit=7\033\\\n"; .balign 2"#,
    )
}

fn disc(folder: &Path) -> PathBuf {
    let (program, image) = (folder.join("a.elf"), folder.join("a.cdi"));
    fs::write(&program, elf(&announcer(), START)).unwrap();
    Disc::new(BootFile::from_elf(&program).unwrap()).write_cdi(&image).unwrap();
    image
}

#[test]
fn a_disc_boots_through_its_bootstraps_and_says_that_it_has_no_licence() {
    let folder = tempfile::tempdir().unwrap();
    let mut machine = Machine::boot(disc(folder.path()), Options::default()).unwrap();
    assert!(machine.notices()[0].contains("licence"), "{:?}", machine.notices());
    assert_eq!(exit_code(&mut machine), 7);
}

/// The real block cannot be shipped, so illegal instructions stand in for it.
#[test]
fn the_licence_screen_is_not_run() {
    let folder = tempfile::tempdir().unwrap();
    let path = disc(folder.path());
    let mut image = fs::read(&path).unwrap();
    let ip_bin = image.windows(15).position(|window| window == b"SEGA SEGAKATANA").unwrap();
    image[ip_bin + 0x300..ip_bin + 0x800].fill(0xFF);
    fs::write(&path, image).unwrap();
    let options = allowing(&[Rule::DiscLicence, Rule::DiscErrorCodes]);
    assert_eq!(exit_code(&mut Machine::boot(&path, options).unwrap()), 7);
}

#[test]
fn a_faulty_disc_breaks_its_rule() {
    const SECTOR: usize = 2336;
    /// From a track's length in the footer to its address.
    const AUDIO_ADDRESS: usize = 26;
    let folder = tempfile::tempdir().unwrap();
    let path = disc(folder.path());
    let good = fs::read(&path).unwrap();
    let find = |text: &[u8]| good.windows(text.len()).position(|window| window == text).unwrap();
    let in_ip_bin = |offset: usize| find(b"SEGA SEGAKATANA") + offset / 2048 * SECTOR + offset % 2048;
    let root_extent = find(b"\x01CD001") + 158;
    let footer = good.len() - u32::from_le_bytes(*good.last_chunk().unwrap()) as usize;
    let audio_length = Image::open(&path).unwrap().tracks()[0].sectors.to_le_bytes();
    let audio_length = footer + good[footer..].windows(4).position(|word| word == audio_length).unwrap();
    for (rule, offset, bytes) in [
        (Rule::DiscLicence, in_ip_bin(0x1000), &[0x55; 64][..]),
        (Rule::DiscHardwareId, in_ip_bin(0), b"X"),
        (Rule::DiscRegionSlot, in_ip_bin(0x3704), b"X"),
        (Rule::DiscExtents, root_extent, &[20, 0, 0, 0, 0, 0, 0, 20]),
        (Rule::DiscBootFile, in_ip_bin(0x60), b"X"),
        (Rule::DiscShortTrack, audio_length, &299_u32.to_le_bytes()),
        (Rule::DiscLayout, audio_length + AUDIO_ADDRESS, &[10]),
        (Rule::DiscSectorForm, in_ip_bin(0) - 6, &[0x28]),
        (Rule::DiscBootstrap, in_ip_bin(0x3800), &[0, 0]),
        (Rule::DiscErrorCodes, in_ip_bin(0) + 2048, &[1, 2, 3, 4]),
    ] {
        let mut image = good.clone();
        image[offset..][..bytes.len()].copy_from_slice(bytes);
        fs::write(&path, image).unwrap();
        // Every edit spoils its sector's error codes too.
        let others = if rule == Rule::DiscErrorCodes { vec![] } else { vec![Rule::DiscErrorCodes] };
        match finish(&mut Machine::boot(&path, allowing(&others)).unwrap()) {
            Stop::Broken { violation, .. } if violation.rule == rule => {}
            stop => panic!("{rule}: {stop}"),
        }
    }
    assert_eq!(exit_code(&mut Machine::boot(&path, allowing(&[Rule::DiscErrorCodes])).unwrap()), 7);
}

#[test]
fn an_elf_keeps_garbage_in_its_bss() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.elf");
    let code = dc_sh4::assemble_at("mov.l 1f,r0; jmp @r0; nop; .balign 4; 1:", START).unwrap();
    fs::write(&path, elf(&code, START)).unwrap();
    let stop = finish(&mut Machine::boot(&path, Options::default()).unwrap());
    assert!(stop.to_string().starts_with("rule `uninitialised`"), "{stop}");
}

#[test]
fn bad_files_are_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bad.elf");
    let refusal = || Machine::boot(&path, Options::default()).err().map(|error| error.to_string());
    assert!(refusal().unwrap().contains("bad.elf"));
    let good = elf(&announcer(), START);
    let mut foreign = good.clone();
    foreign[18] = 40;
    for (bytes, cause) in [
        (&b""[..], "bad.elf"),
        (b"neither an ELF nor a disc", "bad.elf"),
        (&foreign, "another processor"),
        (&good[..100], "cut short"),
        (&elf(&[9, 0], 0x40_0000), "not in RAM"),
        (&elf(&[9, 0], 0x8CFF_FFF0), "not in RAM"),
    ] {
        fs::write(&path, bytes).unwrap();
        let message = refusal().unwrap();
        assert!(message.contains("bad.elf") && message.contains(cause), "{message}");
    }
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..300 {
        let mut damaged = good.clone();
        damaged[random.usize(..84)] = random.u8(..);
        fs::write(&path, damaged).unwrap();
        assert!(refusal().is_none_or(|message| message.contains("bad.elf")));
    }
}
