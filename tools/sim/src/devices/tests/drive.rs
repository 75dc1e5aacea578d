//! The GD-ROM drive, with a disc that `dc-disc` builds.

use std::fs;

use super::Random;
use super::bench::Bench;
use super::steps::*;
use crate::devices::{Setup, Width};

const FILE_SECTORS: u32 = 200;

/// An ELF file whose only segment is `code`, at the address where programs start.
pub fn elf(code: &[u8]) -> Vec<u8> {
    let (start, size) = (0x8C01_0000, code.len() as u32);
    let header = [0x464C_457F, 0x0001_0101, 0, 0, 0x002A_0002, 1, start, 52, 84, 9, 0x0020_0034, 0x0028_0001, 0x1_0002];
    let segment = [1, 164, start, start, size, size, 7, 4];
    // Flycast insists on a table of section names. This one is the first byte of the null section's header.
    let sections = [[0; 10], [0, 3, 0, 0, 84, 1, 0, 0, 1, 0]].into_iter().flatten();
    header.into_iter().chain(segment).chain(sections).flat_map(u32::to_le_bytes).chain(code.iter().copied()).collect()
}

/// An unlocked drive, the contents of the one large file on its disc, and that file's address.
fn loaded() -> (Bench, Vec<u8>, u32) {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let mut random = Random(4);
    let contents: Vec<u8> = (0..FILE_SECTORS * 2048).map(|_| random.word() as u8).collect();
    fs::create_dir(path("files")).unwrap();
    fs::write(path("files/noise"), &contents).unwrap();
    fs::write(path("program.elf"), elf(&[9, 0, 9, 0])).unwrap();
    let mut disc = dc_disc::Disc::new(dc_disc::BootFile::from_elf(path("program.elf")).unwrap());
    disc.add_folder(path("files")).unwrap();
    disc.write_cdi(path("disc.cdi")).unwrap();
    let image = dc_disc::Image::open(path("disc.cdi")).unwrap();
    let fad = image.files().unwrap().iter().find(|file| file.size as usize == contents.len()).unwrap().start + 150;
    let mut bench = Bench::with(Setup { disc: Some(image), ..Setup::default() });
    bench.unlock_drive();
    (bench, contents, fad)
}

fn read_packet(parts: u8, fad: u32, sectors: u32) -> Vec<u8> {
    [&[0x30, parts], &fad.to_be_bytes()[1..], &[0, 0], &sectors.to_be_bytes()[..]].concat()
}

impl Bench {
    fn drive_register(&mut self, offset: u32) -> u32 {
        self.get_as(DRIVE + offset, Width::Byte)
    }

    /// Gives a packet's data, or the sense key and code of its failure.
    fn ask(&mut self, packet: &[u8]) -> Result<Vec<u8>, [u8; 2]> {
        self.send_packet(packet, false);
        let mut bytes = Vec::new();
        loop {
            self.wait(0x005F_6904, 1, 1);
            match self.drive_register(0x9C) & 9 {
                0 => return Ok(bytes),
                1 => return self.ask(&[0x13, 0, 0, 0, 10]).and_then(|sense| Err([sense[2], sense[8]])),
                _ => {}
            }
            for _ in 0..(self.drive_register(0x90) | self.drive_register(0x94) << 8) / 2 {
                bytes.extend((self.get_as(DRIVE + 0x80, Width::Word) as u16).to_le_bytes());
            }
        }
    }

    fn receive_by_dma(&mut self, address: u32, length: u32) {
        self.put(0x005F_74B8, 0x8843_407F);
        self.put_words(0x005F_7404, &[address, length, 1]);
        self.put_words(0x005F_7414, &[1, 1]);
        self.await_event(1 << 14);
    }
}

#[test]
fn only_the_whole_rom_read_in_order_unlocks() {
    let mut bench = Bench::new();
    for (length, first, words, state) in [(0x3FF, 0, 256, 2), (0x1F_FFFF, 4, 0x7_FFFF, 0), (0x1F_FFFF, 0, 0x8_0000, 3)]
    {
        bench.put(0x005F_74E4, length);
        bench.touch(first, Width::Long, words);
        assert_eq!(bench.get(0x005F_74EC), state);
    }
}

#[test]
fn the_table_of_contents_and_sessions_describe_the_disc() {
    let (mut bench, ..) = loaded();
    let toc = bench.ask(&[0x14, 0, 0, 1, 152]).unwrap();
    // An audio track at 150, and a data track at 11,852.
    assert_eq!(toc[..12], [0x01, 0, 0, 150, 0x41, 0, 0x2E, 0x4C, 255, 255, 255, 255]);
    assert_eq!(toc[396..404], [0x01, 1, 0, 0, 0x41, 2, 0, 0]);
    assert_eq!(bench.ask(&[0x15, 0, 0, 0, 6]).unwrap()[2..], [2, toc[405], toc[406], toc[407]]);
    assert_eq!(bench.ask(&[0x15, 0, 2, 0, 6]).unwrap()[2..], [2, 0, 0x2E, 0x4C]);
    assert_eq!(bench.drive_register(0x8C), 0x21);
    bench.assert_clean();
}

#[test]
fn sectors_arrive_by_pio_and_by_dma() {
    let (mut bench, contents, fad) = loaded();
    assert_eq!(bench.ask(&read_packet(0x20, fad + 1, 3)).unwrap(), contents[2048..][..3 * 2048]);
    let raw = bench.ask(&read_packet(0x10, fad, 1)).unwrap();
    assert_eq!((raw.len(), raw[15], &raw[24..2072]), (2352, 2, &contents[..2048]));

    // One read may fill several buffers, which need not end with sectors.
    bench.send_packet(&read_packet(0x26, fad, 4), true);
    bench.receive_by_dma(0x0C20_0000, 3008);
    assert_eq!((bench.drive_register(0x18), bench.get(0x005F_74F8)), (0x80, 3008));
    bench.receive_by_dma(0x0C30_0000, 8192 - 3008);
    bench.await_drive(false);
    assert_eq!(bench.ram.at(0x0C20_0000, 3009), [&contents[..3008], &[0]].concat());
    assert_eq!(bench.ram.at(0x0C30_0000, 8192 - 3008), &contents[3008..8192]);
    bench.assert_clean();
}

#[test]
fn seeking_is_slow_and_reading_on_is_not() {
    let (mut bench, _, fad) = loaded();
    let read = |bench: &mut Bench, first, sectors| {
        bench.time(|bench| {
            bench.send_packet(&read_packet(0x20, fad + first, sectors), true);
            bench.receive_by_dma(0x0C20_0000, sectors * 2048);
            bench.await_drive(false);
        })
    };
    assert!((100.0..115.0).contains(&read(&mut bench, 0, 1)));
    // Near the inner edge, a little over 600 KB/s.
    assert!((290.0..341.0).contains(&read(&mut bench, 1, 100)));
    bench.run_for(100_000_000);
    assert!(read(&mut bench, 101, 10) < 3.0, "the drive reads ahead");
    assert!(read(&mut bench, 0, 1) > 100.0);
}

#[test]
fn failures_say_why_and_a_read_can_be_abandoned() {
    let (mut bench, contents, fad) = loaded();
    assert_eq!(bench.ask(&read_packet(0x20, 400_000, 1)), Err([5, 0x21]));
    assert_eq!(bench.ask(&read_packet(0x20, 5000, 1)), Err([3, 0x11]));
    assert_eq!(bench.ask(&read_packet(0x24, 150, 1)), Err([5, 0x64]));
    bench.send_packet(&read_packet(0x20, fad, 9), false);
    bench.await_drive(true);
    bench.put_as(DRIVE + 0x9C, Width::Byte, 0);
    bench.await_drive(false);
    assert_eq!(bench.drive_register(0x84), 4);
    assert_eq!(bench.ask(&read_packet(0x20, fad, 1)).unwrap(), contents[..2048]);
    bench.assert_clean();

    let mut empty = Bench::new();
    empty.unlock_drive();
    assert_eq!(empty.ask(&[0]), Err([2, 0x3A]));
}

const NOT_READY: Result<Vec<u8>, [u8; 2]> = Err([2, 0x3A]);

#[test]
fn a_swapped_disc_spins_up_and_is_reported_once() {
    let (mut bench, _, fad) = loaded();
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("program.elf"), elf(&[9, 0, 9, 0])).unwrap();
    let mut other = dc_disc::Disc::new(dc_disc::BootFile::from_elf(path("program.elf")).unwrap());
    other.layout = dc_disc::Layout::DataData;
    other.write_cdi(path("other disc.cdi")).unwrap();

    bench.devices.act("disc open").unwrap();
    assert_eq!((bench.ask(&read_packet(0x20, fad, 1)), bench.drive_register(0x8C)), (NOT_READY, 6));
    bench.devices.act("disc remove").unwrap();
    bench.devices.act("disc close").unwrap();
    assert_eq!((bench.ask(&[0]), bench.drive_register(0x8C)), (NOT_READY, 7));
    bench.devices.act(&format!("disc swap \"{}\"", path("other disc.cdi").display())).unwrap();
    assert_eq!(bench.ask(&[0]), Err([2, 4]));
    bench.run_for(310_000_000);
    assert_eq!(bench.ask(&[0]), Err([6, 0x28]));
    assert_eq!(bench.ask(&[0x14, 0, 0, 0, 4]).unwrap(), [0x41, 0, 0, 150]);
    bench.assert_clean();
}

#[test]
fn a_bad_sector_fails_once_or_until_it_is_cleaned() {
    let (mut bench, _, fad) = loaded();
    let mut outcomes = |line: &str| {
        bench.devices.act(line).unwrap();
        [(); 2].map(|()| bench.ask(&read_packet(0x20, fad, 2)).err())
    };
    let unreadable = Some([3, 0x11]);
    assert_eq!(outcomes(&format!("disc bad {} once", fad - 149)), [unreadable, None]);
    assert_eq!(outcomes(&format!("disc bad {}..{}", fad - 148, fad)), [None; 2]);
    assert_eq!(outcomes("disc bad file /NOISE"), [unreadable; 2]);
    assert_eq!(outcomes("disc clean"), [None; 2]);
}

#[test]
fn audio_takes_a_second_for_75_sectors_and_repeats() {
    let (mut bench, ..) = loaded();
    let status = |bench: &mut Bench| bench.ask(&[0x10, 0, 0, 0, 10]).map(|reply| (reply[0], reply[7])).unwrap();
    assert_eq!(bench.ask(&[0x20, 1, 0, 0x2E, 0x4C]), Err([5, 0x64]));
    bench.ask(&[0x20, 1, 0, 0, 150, 0, 1, 0, 0, 0, 250]).unwrap();
    bench.run_for(200_000_000);
    assert_eq!(status(&mut bench), (3, 225));
    bench.ask(&[0x21, 4]).unwrap();
    bench.run_for(200_000_000);
    assert_eq!(status(&mut bench), (1, 225));
    bench.ask(&[0x20, 7]).unwrap();
    bench.run_for(200_000_000);
    assert!(matches!(status(&mut bench), (3, 190..200)));
    bench.run_for(200_000_000);
    assert_eq!(status(&mut bench), (1, 249));
}

#[test]
fn the_bios_needs_the_lock_open_and_its_pump_called() {
    let mut locked = Bench::new();
    locked.devices.call_bios(0, false, [0, 0, 3], &mut locked.ram);
    assert_eq!(locked.broken(), [crate::Rule::DriveLocked]);

    let (mut bench, contents, fad) = loaded();
    let call = |bench: &mut Bench, arguments| {
        bench.run_for(100_000_000);
        bench.devices.call_bios(bench.now, false, arguments, &mut bench.ram)
    };
    bench.put_words(0x0C10_0000, &[0, 0x2000, 2048, 2048, fad, 2, 0x0C20_0000, 0]);
    call(&mut bench, [0x8C10_0000, 0, 10]);
    let id = call(&mut bench, [17, 0x8C10_0010, 0]);
    let [check, pump] = [[id, 0x8C10_0020, 1], [0, 0, 2]];
    assert_eq!([check, pump, check, pump, check, check].map(|step| call(&mut bench, step)), [1, 0, 1, 0, 2, 0]);
    assert_eq!(bench.ram.at(0x0C20_0000, 4096), &contents[..4096]);
    bench.assert_clean();
}

#[test]
fn a_mistaken_disc_line_says_what_to_write() {
    for (line, cure) in [
        ("disc eject", "is not open, close"),
        ("disc open wide", "nothing follows"),
        ("disc bad", "write a sector"),
        ("disc bad once", "write a sector"),
        ("disc bad 9..9", "is empty"),
        ("disc bad 99999999999", "whole number"),
        ("disc swap a b", "one image"),
        ("+1..+2 disc close", "has no end"),
    ] {
        let message = crate::InputScript::parse_line(line).unwrap_err().to_string();
        assert!(message.contains(cure), "{line}: {message}");
    }
}
