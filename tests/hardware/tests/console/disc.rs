//! The drive, reading this package's assets.

use alloc::boxed::Box;
use alloc::vec::Vec;
use alloc::{format, vec};

use dc_gdrom::{Drive, Error, ErrorKind, FileSystem, SECTOR_SIZE, SectorSource, SeekFrom};
use dc_hal::Peripherals;
use dc_hal::bus::Event;
use dc_hal::cache::Aligned;

const GUARD: u8 = 0xEE;
const LARGE: &[u8] = include_bytes!("../../assets/sizes/9000.txt");
const ENDING_MID_SECTOR: [&[u8]; 4] = [
    include_bytes!("../../assets/sizes/1.txt"),
    include_bytes!("../../assets/sizes/2047.txt"),
    include_bytes!("../../assets/sizes/2048.txt"),
    include_bytes!("../../assets/sizes/2049.txt"),
];

fn mount(console: Peripherals) -> Result<FileSystem, Error> {
    FileSystem::mount(Drive::new(console.gdrom)?)
}

fn assert_drive_is_idle() {
    // SAFETY: these are the alternate status and the DMA state, and reading them changes nothing.
    let (status, dma) =
        unsafe { ((0xA05F_7018 as *const u8).read_volatile(), (0xA05F_7418 as *const u32).read_volatile()) };
    assert_eq!((status & 0x89, dma), (0, 0), "busy, requesting data or in error");
}

#[dc_boot::test]
fn folders_and_long_names(console: Peripherals) -> Result<(), Error> {
    let disc = mount(console)?;
    let entries = disc.read_dir("a folder")?.collect::<Result<Vec<_>, _>>()?;
    let listing: Vec<_> = entries.iter().map(|entry| (entry.name(), entry.len())).collect();
    assert_eq!(listing, [("A Name Longer Than ISO 9660 Allows.text", 10)]);
    assert_eq!(disc.read("/A FOLDER/a name longer than iso 9660 allows.text")?, b"Found it.\n");
    assert_eq!(disc.read("absent").unwrap_err().kind(), ErrorKind::NotFound);
    Ok(())
}

#[dc_boot::test]
fn files_that_end_mid_sector_leave_the_drive_idle(console: Peripherals) -> Result<(), Error> {
    let disc = mount(console)?;
    for expected in ENDING_MID_SECTOR {
        let mut buffer = Aligned([GUARD; 2 * SECTOR_SIZE]);
        let count = disc.open(&format!("sizes/{}.txt", expected.len()))?.read(&mut *buffer)?;
        assert_eq!(&buffer[..count], expected);
        assert!(buffer[count..].iter().all(|&byte| byte == GUARD));
        assert_drive_is_idle();
    }
    Ok(())
}

#[dc_boot::test]
fn a_small_read_then_a_large_one_at_every_alignment(console: Peripherals) -> Result<(), Error> {
    let disc = mount(console)?;
    let mut file = disc.open("sizes/9000.txt")?;
    for start in 32..64 {
        let mut buffer = Aligned([GUARD; 4224]);
        let (middle, end) = (start + 5, start + 5 + 4096);
        file.seek(SeekFrom::Start(0))?;
        file.read_exact(&mut buffer[start..middle])?;
        file.read_exact(&mut buffer[middle..end])?;
        assert!(buffer[start..end] == LARGE[..end - start], "wrong data at offset {start}");
        assert!(buffer[..start].iter().chain(&buffer[end..]).all(|&byte| byte == GUARD), "overrun at offset {start}");
    }
    Ok(())
}

#[dc_boot::test]
fn dma_and_pio_read_the_same_sectors(console: Peripherals) -> Result<(), Error> {
    const SECTORS: usize = 40;
    let mut drive = Drive::new(console.gdrom)?;
    let start = drive.open_volume()?;
    // Dirty lines in the cache must not land on top of what DMA brings.
    let mut by_dma = Box::new(Aligned([[GUARD; SECTOR_SIZE]; SECTORS]));
    let mut by_pio = vec![0; 1 + SECTORS * SECTOR_SIZE];
    Event::GdromDmaDone.clear();
    drive.read_sectors(start, by_pio[1..].as_chunks_mut().0)?;
    assert!(!Event::GdromDmaDone.is_pending());
    by_dma[SECTORS - 1].fill(1);
    drive.read_sectors(start, &mut by_dma.0)?;
    assert!(Event::GdromDmaDone.is_pending());
    assert!(by_dma[0].starts_with(b"SEGA SEGAKATANA "));
    assert!(*by_dma.as_flattened() == by_pio[1..]);
    Ok(())
}

#[dc_boot::test]
fn the_table_of_contents_has_both_sessions(console: Peripherals) -> Result<(), Error> {
    let toc = Drive::new(console.gdrom)?.toc()?;
    let tracks: Vec<_> = toc.tracks().iter().map(|track| (track.number, track.start, track.is_data)).collect();
    assert_eq!(tracks, [(1, 0, false), (2, 11702, true)]);
    assert!(toc.end() >= 11702 + 300);
    Ok(())
}
