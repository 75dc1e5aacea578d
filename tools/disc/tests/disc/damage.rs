//! Each rule catches its fault, and no damage upsets the reader.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};

use dc_disc::{BurnOptions, Burner, Image, Layout, Rule};

use crate::support::*;

const SECTOR: usize = 2336;
/// Where an audio/data image keeps the user data of LBA 11702.
const IP_BIN: usize = 452 * 2352 + 150 * SECTOR + 8;

/// A small audio/data image, whose program has constant pools as compiled code does.
struct Patient {
    shop: Workshop,
    bytes: Vec<u8>,
    program: Vec<u8>,
}

impl Patient {
    fn new() -> Self {
        let function = "mov.l 1f, r0\n.space 58, 9\n1: .long 0x8C010000\n.space 192, 9\n";
        let program = dc_sh4::assemble_at(&function.repeat(64), LOAD_ADDRESS).unwrap();
        let shop = Workshop::new();
        shop.put("files/folder/file", "text");
        let mut disc = shop.disc(&program, Layout::AudioData);
        disc.add_folder(shop.path("files")).unwrap();
        shop.image(&disc);
        Self { bytes: shop.get("game.cdi"), shop, program }
    }

    /// The place in the image of a byte of the boot track's user data.
    fn place(offset: usize) -> usize {
        IP_BIN + offset / 2048 * SECTOR + offset % 2048
    }

    fn find(&self, pattern: &[u8], from: usize) -> usize {
        from + self.bytes[from..].windows(pattern.len()).position(|window| window == pattern).unwrap()
    }

    fn footer(&self) -> usize {
        self.bytes.len() - u32::from_le_bytes(*self.bytes.last_chunk().unwrap()) as usize
    }

    fn patched(&self, patches: &[(usize, &[u8])]) -> Image {
        let mut bytes = self.bytes.clone();
        for &(at, patch) in patches {
            bytes[at..at + patch.len()].copy_from_slice(patch);
        }
        Image::open(self.shop.put("patched.cdi", bytes)).unwrap()
    }

    /// The rules broken, but for those that any patch of an unlicensed disc breaks.
    fn rules(&self, patches: &[(usize, &[u8])]) -> Vec<Rule> {
        let mut rules = broken_rules(&self.patched(patches));
        rules.retain(|rule| ![Rule::LicenceAbsent, Rule::ErrorCodes].contains(rule));
        rules
    }

    fn rules_with_boot_file(&self, stored: &[u8]) -> Vec<Rule> {
        let start = (self.patched(&[]).files().unwrap()[0].start - 11_702) as usize;
        self.rules(&Vec::from_iter((start..).map(|sector| Self::place(sector * 2048)).zip(stored.chunks(2048))))
    }
}

#[test]
fn faults_in_ip_bin_are_found() {
    let patient = Patient::new();
    let rules = |offset, patch| patient.rules(&[(Patient::place(offset), patch)]);
    assert_eq!(rules(0x80, b"another title"), []);
    assert_eq!(rules(15, b"X"), [Rule::HardwareId]);
    assert_eq!(rules(0x2000, b"X"), [Rule::Licence]);
    assert_eq!(rules(0x3724, b"f"), [Rule::RegionSlot]);
    assert_eq!(rules(0x30, b"E  "), [Rule::RegionSlot]);
    assert_eq!(rules(0x60, b"2ND"), [Rule::BootFile]);
    assert_eq!(patient.rules(&[(Patient::place(0x31), b" "), (Patient::place(0x3724), b"f")]), []);
    assert_eq!(rules(0x37E0, b"\0\0"), [Rule::RegionSlot], "a slot that no region uses is run too");
    assert_eq!(rules(0x3800, b"\0\0"), [Rule::Bootstrap]);
}

#[test]
fn oddities_in_ip_bin_are_warnings() {
    let patient = Patient::new();
    for (offset, patch, rule, words) in [
        (0x10, &b"X"[..], Rule::Header, "XEGA"),
        (0x20, b"0000", Rule::Header, "CRC B6D8"),
        (0x38, b"G", Rule::Header, "hexadecimal"),
        (0x3E, b"1", Rule::Header, "Windows CE"),
        (0xFF, b"\0", Rule::Header, "padded with spaces"),
        (0x100, b"TOC1", Rule::Header, "table of contents"),
        (0x3822, &8193u32.to_le_bytes(), Rule::Logo, "8193 bytes"),
        (0x382E, &321u32.to_le_bytes(), Rule::Logo, "321×"),
        (0x3832, &91u32.to_le_bytes(), Rule::Logo, "×91"),
        (0x383A, &129u32.to_le_bytes(), Rule::Logo, "129 colours"),
    ] {
        let findings = patient.patched(&[(Patient::place(offset), patch)]).check().unwrap();
        let warnings = Vec::from_iter(findings.iter().filter(|finding| finding.rule.is_warning()));
        assert!(matches!(warnings[..], [it] if it.rule == rule && it.message.contains(words)), "{findings:?}");
    }
    let allows_vga = |digit| patient.patched(&[(Patient::place(0x3D), digit)]).header().unwrap().allows_vga();
    assert_eq!([b"0", b"1"].map(|digit| allows_vga(digit)), [false, true]);
}

#[test]
fn a_boot_file_must_be_flat_and_named_in_capitals() {
    let patient = Patient::new();
    assert_eq!(patient.rules_with_boot_file(b"\x7FELF"), [Rule::BootFile]);
    let scrambled_elf = patient.shop.image(&patient.shop.disc(&patient.shop.get("game.elf"), Layout::AudioData));
    assert_eq!(broken_rules(&scrambled_elf), [Rule::LicenceAbsent, Rule::BootFile]);

    let record = patient.find(b"1ST_READ.BIN;1", IP_BIN);
    let findings = patient.patched(&[(Patient::place(0x60), b"1st"), (record, b"1st")]).check().unwrap();
    assert!(findings[1].rule == Rule::BootFile && findings[1].message.contains("capitals"), "{findings:?}");
}

#[test]
fn form_2_is_a_fault_only_where_it_is_read() {
    let patient = Patient::new();
    let rules = |sector: usize| patient.rules(&[(Patient::place(sector * 2048) - 6, &[0x28])]);
    let file = (patient.patched(&[]).files().unwrap()[1].start - 11_702) as usize;
    assert_eq!([0, 18, file].map(rules), [[Rule::SectorForm]; 3]);
    assert_eq!(rules(file + 1), []);
}

#[test]
fn wrong_addresses_are_found() {
    let patient = Patient::new();
    let start = patient.find(&11_702u32.to_le_bytes(), patient.footer());
    assert_eq!(patient.rules(&[(start, &11_700u32.to_le_bytes())]), [Rule::Extents]);
    let extent = patient.find(b"FILE.;1", IP_BIN) - 31;
    assert_eq!(patient.rules(&[(extent, &[40, 0, 0, 0, 0, 0, 0, 40])]), [Rule::Extents]);
    assert_eq!(patient.rules(&[(extent + 4, &[0; 4])]), [Rule::Extents]);

    let root = &patient.bytes[Patient::place(16 * 2048 + 158)..][..8];
    let folder = patient.find(b"\x06FOLDER", IP_BIN) - 30;
    assert_eq!(patient.rules(&[(folder, root)]), [Rule::Extents], "a folder that holds itself");
}

#[test]
fn a_wrongly_scrambled_boot_file_is_found() {
    let patient = Patient::new();
    let stored = |image: Image| image.read_file(&image.files().unwrap()[0]).unwrap();
    let once = stored(patient.patched(&[]));
    let twice = stored(patient.shop.image(&patient.shop.disc(&once, Layout::AudioData)));
    assert_eq!(patient.rules_with_boot_file(&once), []);
    assert_eq!(patient.rules_with_boot_file(&patient.program), [Rule::BootFile]);
    assert_eq!(patient.rules_with_boot_file(&twice), [Rule::BootFile]);
}

#[test]
fn bad_sectors_and_short_tracks_are_found() {
    let patient = Patient::new();
    let findings = patient.patched(&[(IP_BIN + 100 * SECTOR + 2300, b"X")]).check().unwrap();
    assert!(findings[1].rule == Rule::ErrorCodes && findings[1].message.contains("11802"), "{findings:?}");
    let length = patient.find(&302u32.to_le_bytes(), patient.footer());
    assert_eq!(patient.rules(&[(length, &299u32.to_le_bytes())]), [Rule::ShortTrack, Rule::Layout]);
}

#[test]
fn sectors_outside_data_tracks_are_errors() {
    let patient = Patient::new();
    let image = patient.patched(&[]);
    assert_refused(image.read_sector(301), &["audio"]);
    assert_eq!(image.read_raw_sector(301).unwrap(), [0; 2352]);
    for lba in [302, 11_701, image.lead_out(), u32::MAX] {
        assert_refused(image.read_raw_sector(lba), &["in no track"]);
    }
}

#[test]
fn files_that_are_not_whole_images_are_refused() {
    let Patient { shop, bytes, .. } = Patient::new();
    for cut in [&bytes[..0], &bytes[..7], &bytes[..bytes.len() - 1], &bytes[1..], &bytes[bytes.len() - 8..]] {
        assert_refused(Image::open(shop.put("cut.cdi", cut)), &["cut.cdi", "CDI image"]);
    }
}

#[test]
fn older_versions_and_other_sector_sizes_read_alike() {
    let patient = Patient::new();
    let original = patient.patched(&[]);
    let sectors = 11_702..original.lead_out();
    let size_code = patient.find(&11_702u32.to_le_bytes(), patient.footer()) + 24;
    let format = [0, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF];
    let first_format = patient.find(&format, patient.footer());
    let formats = [patient.find(&format, first_format + 1), first_format];

    for (version, code, kept, size) in [(4, 0, 24..2072, 2048), (5, 2, 0..2352, 2352), (5, 4, 0..2352, 2448)] {
        let mut bytes = patient.bytes[..452 * 2352].to_vec();
        bytes.resize(bytes.len() + 150 * size, 0);
        for lba in sectors.clone() {
            bytes.extend(&original.read_raw_sector(lba).unwrap()[kept.clone()]);
            bytes.resize(bytes.len() + size - kept.len(), 0);
        }
        let mut old = patient.bytes[..patient.bytes.len() - 8].to_vec();
        old[size_code] = code;
        if version == 4 {
            // Version 2 lacks the audio format, and a byte of each session's end.
            formats.iter().for_each(|&at| drop(old.drain(at..at + 88)));
        }
        let tail = [0x8000_0000 + version, bytes.len() as u32].map(u32::to_le_bytes).concat();
        let path = patient.shop.put("old.cdi", [&bytes, &old[patient.footer()..], &tail].concat());

        let image = Image::open(path).unwrap();
        assert_eq!(image.tracks(), original.tracks());
        assert!(image.boot_file().unwrap() == patient.program);
        for lba in sectors.clone() {
            assert!(image.read_raw_sector(lba).unwrap() == original.read_raw_sector(lba).unwrap(), "{size}: {lba}");
        }
    }
}

#[test]
fn random_damage_never_panics() {
    let patient = Patient::new();
    let path = patient.shop.path("game.cdi");
    let mut file = File::options().write(true).open(&path).unwrap();
    let mut poke =
        |at: usize, byte: u8| file.seek(SeekFrom::Start(at as u64)).and_then(|_| file.write_all(&[byte])).unwrap();
    let mut random = fastrand::Rng::with_seed(3);
    let mut refused = 0;
    for _ in 0..3000 {
        let in_footer = random.usize(patient.footer()..patient.bytes.len());
        let in_folders = Patient::place(random.usize(16..28) * 2048 + random.usize(..200));
        let places = [in_footer, in_folders];
        places.iter().for_each(|&at| poke(at, random.u8(..)));
        let read = Image::open(&path).and_then(|image| {
            image.read_raw_sector(image.lead_out().saturating_sub(1))?;
            image.boot_file()?;
            image.files()?.iter().try_for_each(|file| image.read_file(file).map(drop))
        });
        refused += usize::from(read.is_err());
        places.iter().for_each(|&at| poke(at, patient.bytes[at]));
    }
    assert!((100..2900).contains(&refused), "{refused} were refused");
}

#[test]
fn burning_refuses_before_it_runs_the_burner() {
    let patient = Patient::new();
    // Running this file would be an error of another kind.
    let burner = Burner::at(patient.shop.put("not a program", "")).unwrap();
    let burn = |name| burner.burn(patient.shop.path(name), &BurnOptions::default(), &mut |step| panic!("{step}"));
    assert_refused(burn("game.cdi"), &["nothing was burnt", "cargo dc licence"]);

    let start = patient.find(&11_702u32.to_le_bytes(), patient.footer());
    patient.patched(&[(start, &359_700u32.to_le_bytes())]);
    assert_refused(burn("patched.cdi"), &["nothing was burnt", "80-minute"]);
    assert_refused(Burner::at("no-such-burner"), &["no such program"]);
}
