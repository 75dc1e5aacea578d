//! Files, sectors and the table of contents.

use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;

use dc_gdrom::{CdAudio, Config, Drive, Error, ErrorKind, FileSystem, Repeat, Route, SECTOR_SIZE, SeekFrom};
use dc_hal::Peripherals;
use dc_hal::bus::Event;
use dc_hal::cache::Aligned;

use crate::{LARGE_FILE, act, is_from_large_file, on_every_route};

const GUARD: u8 = 0xEE;
const LARGE: &[u8] = include_bytes!("../../files/sizes/9000.txt");
const ENDING_MID_SECTOR: [&[u8]; 4] = [
    include_bytes!("../../files/sizes/1.txt"),
    include_bytes!("../../files/sizes/2047.txt"),
    include_bytes!("../../files/sizes/2048.txt"),
    include_bytes!("../../files/sizes/2049.txt"),
];

fn assert_drive_is_idle() {
    // SAFETY: these are the alternate status and the DMA state, and reading them changes nothing.
    let (status, dma) =
        unsafe { ((0xA05F_7018 as *const u8).read_volatile(), (0xA05F_7418 as *const u32).read_volatile()) };
    assert_eq!((status & 0x89, dma), (0, 0), "busy, requesting data or in error");
}

#[dc_boot::test]
fn folders_and_long_names(console: Peripherals) -> Result<(), Error> {
    on_every_route(console, |disc| {
        let entries = disc.read_dir("a folder")?.collect::<Result<Vec<_>, _>>()?;
        let listing: Vec<_> = entries.iter().map(|entry| (entry.name(), entry.len())).collect();
        assert_eq!(listing, [("A Name Longer Than ISO 9660 Allows.text", 10)]);
        assert_eq!(disc.read("/A FOLDER/a name longer than iso 9660 allows.text")?, b"Found it.\n");
        assert_eq!(disc.read("absent").unwrap_err().kind(), ErrorKind::NotFound);
        Ok(())
    })
}

#[dc_boot::test]
fn files_that_end_mid_sector_leave_the_drive_idle(console: Peripherals) -> Result<(), Error> {
    on_every_route(console, |disc| {
        for expected in ENDING_MID_SECTOR {
            let mut buffer = Aligned([GUARD; 2 * SECTOR_SIZE]);
            let count = disc.open(&format!("sizes/{}.txt", expected.len()))?.read(&mut *buffer)?;
            assert_eq!(&buffer[..count], expected);
            assert!(buffer[count..].iter().all(|&byte| byte == GUARD));
            assert_drive_is_idle();
        }
        Ok(())
    })
}

#[dc_boot::test(timeout = 60)]
fn a_small_read_then_a_large_one_at_every_alignment(console: Peripherals) -> Result<(), Error> {
    on_every_route(console, |disc| {
        let mut file = disc.open("sizes/9000.txt")?;
        for start in 32..64 {
            let mut buffer = Aligned([GUARD; 4224]);
            let (middle, end) = (start + 5, start + 5 + 4096);
            // The cache holds the sectors at both ends, and the whole one between them comes from the drive each time.
            file.seek(SeekFrom::Start(0))?;
            file.read_exact(&mut buffer[start..middle])?;
            file.read_exact(&mut buffer[middle..end])?;
            assert!(buffer[start..end] == LARGE[..end - start], "wrong data at offset {start}");
            assert!(
                buffer[..start].iter().chain(&buffer[end..]).all(|&byte| byte == GUARD),
                "overrun at offset {start}"
            );
        }
        Ok(())
    })
}

#[dc_boot::test]
fn dma_and_pio_read_the_same_sectors(console: Peripherals) -> Result<(), Error> {
    const SECTORS: usize = 40;
    let mut token = console.gdrom;
    let mut copies = Vec::new();
    for (config, uses_dma) in [(Config::new(), true), (Config::new().without_dma(), false)] {
        let drive = Drive::with_config(token, config)?;
        let start = drive.toc()?.tracks()[2].start;
        // Dirty lines in the cache must not land on top of what DMA brings.
        let mut sectors = Box::new(Aligned([[GUARD; SECTOR_SIZE]; SECTORS]));
        Event::GdromDmaDone.clear();
        drive.read_sectors(start, &mut sectors.0)?;
        assert_eq!(Event::GdromDmaDone.is_pending(), uses_dma);
        copies.push(sectors);
        token = drive.free().unwrap();
    }
    assert!(copies[0][0].starts_with(b"SEGA SEGAKATANA ") && copies[0] == copies[1]);
    Ok(())
}

#[dc_boot::test]
fn the_table_of_contents_has_both_sessions(console: Peripherals) -> Result<(), Error> {
    on_every_route(console, |disc| {
        let toc = disc.drive().toc()?;
        let tracks: Vec<_> = toc.tracks().iter().map(|track| (track.number, track.start, track.is_data)).collect();
        assert_eq!(tracks, [(1, 0, false), (2, 452, false), (3, 12_192, true)]);
        assert!(toc.songs().eq([0..300, 452..790]));
        assert!(toc.end() >= 12_192 + 512);
        Ok(())
    })
}

#[dc_boot::test]
fn the_route_is_direct_where_nothing_has_hooked_the_bios(console: Peripherals) -> Result<(), Error> {
    dc_boot::testing::require_disc();
    let drive = Drive::new(console.gdrom)?;
    assert_eq!(drive.route(), Some(Route::Direct));
    assert!(drive.clone().free().is_err());
    Ok(())
}

#[dc_boot::test]
fn a_loader_serves_the_files_with_the_drive_empty(console: Peripherals) -> Result<(), Error> {
    act("disc hook");
    dc_boot::testing::require_disc();
    let direct = Drive::with_config(console.gdrom, Config::new().with_route(Route::Direct))?;
    assert_eq!(direct.toc().unwrap_err().kind(), ErrorKind::NoDisc);
    let drive = Drive::new(direct.free().unwrap())?;
    assert_eq!(drive.route(), Some(Route::Bios));
    let disc = FileSystem::mount(drive.clone())?;
    assert_eq!(disc.read("sizes/9000.txt")?, LARGE);
    let large = disc.start_load(LARGE_FILE).wait()?;
    assert!(large.len() == 1 << 20 && is_from_large_file(&large, 0));
    assert_eq!(CdAudio::new(drive).play(1, Repeat::Once).unwrap_err().kind(), ErrorKind::NotOffered);
    Ok(())
}
