//! `dc-gdrom`, as released.

use alloc::string::ToString;
use alloc::vec::Vec;

use dc_gdrom::{
    Buffer, CdAudio, Config, Drive, Error, ErrorKind, FileSystem, Repeat, Route, SECTOR_SIZE, Sector, SectorSource,
    SeekFrom, Status,
};
use dc_hal::Peripherals;

const ROOT: u32 = 18;
const DATA: u32 = 19;
const DATA_LEN: u32 = 3000;

/// An ISO 9660 volume with one file, whose every byte is the number of its sector.
struct Image;

fn write_record(bytes: &mut [u8], name: &[u8], sector: u32, len: u32) {
    bytes[0] = 33 + name.len() as u8;
    bytes[2..6].copy_from_slice(&sector.to_le_bytes());
    bytes[10..14].copy_from_slice(&len.to_le_bytes());
    (bytes[25], bytes[32]) = (if sector == ROOT { 2 } else { 0 }, name.len() as u8);
    bytes[33..][..name.len()].copy_from_slice(name);
}

impl SectorSource for Image {
    fn open_volume(&mut self) -> Result<u32, Error> {
        Ok(0)
    }

    fn read_sectors(&mut self, first: u32, sectors: &mut [Sector]) -> Result<(), Error> {
        for (number, sector) in (first..).zip(sectors) {
            sector.fill(if number < DATA { 0 } else { number as u8 });
            match number {
                16 => {
                    sector[..6].copy_from_slice(b"\x01CD001");
                    sector[128..130].copy_from_slice(&(SECTOR_SIZE as u16).to_le_bytes());
                    write_record(&mut sector[156..], &[0], ROOT, SECTOR_SIZE as u32);
                }
                ROOT => write_record(sector, b"LEVEL.BIN;1", DATA, DATA_LEN),
                21.. => return Err(ErrorKind::Unreadable.into()),
                _ => {}
            }
        }
        Ok(())
    }
}

fn mount() -> Result<FileSystem, Error> {
    FileSystem::mount(Drive::from_source(Image)?)
}

#[test]
fn files_are_listed_and_read() -> Result<(), Error> {
    let disc = mount()?;
    let entries = disc.read_dir("/")?.collect::<Result<Vec<_>, _>>()?;
    assert!(entries.iter().map(|entry| (entry.name(), entry.len(), entry.is_dir())).eq([("LEVEL.BIN", 3000, false)]));
    assert!(disc.metadata("")?.is_dir());
    assert_eq!(disc.read("level.bin")?[2047..2049], [19, 20]);

    let (mut file, mut pair) = (disc.open("/Level.bin")?, [0; 2]);
    assert_eq!((file.len(), file.is_empty(), file.seek(SeekFrom::Start(2047))?), (3000, false, 2047));
    file.read_exact(&mut pair)?;
    assert_eq!((pair, file.position()), ([19, 20], 2049));
    disc.remount()?;
    file.reopen()?;
    file.seek(SeekFrom::End(-1))?;
    assert_eq!(file.read_exact(&mut pair).map_err(|error| error.kind()), Err(ErrorKind::UnexpectedEnd));
    assert_eq!(file.read(&mut pair)?, 1);
    Ok(())
}

#[test]
fn files_are_read_in_the_background() -> Result<(), Error> {
    let disc = mount()?;
    let mut load = disc.start_load("level.bin");
    assert!((0..100).any(|_| load.is_done()));
    assert_eq!(load.wait()?.len(), 3000);

    let mut file = disc.start_open("level.bin").wait()?;
    file.set_urgent(true);
    let [first, second] = [(); 2].map(|()| file.start_read(Buffer::new(SECTOR_SIZE).unwrap()));
    assert_eq!((first.position(), second.position()), (0, 2048));
    let (buffer, count) = second.wait();
    assert_eq!((buffer[0], count?, first.is_done()), (20, 952, true));
    Ok(())
}

#[test]
fn errors_have_a_kind_and_name_their_path() -> Result<(), Error> {
    let disc = mount()?;
    let error = disc.open("absent").unwrap_err();
    assert_eq!((error.kind(), error.path()), (ErrorKind::NotFound, Some("absent")));
    assert!(error.to_string().contains("absent"));
    assert_eq!(disc.open("/").unwrap_err().kind(), ErrorKind::NotAFile);
    assert_eq!(disc.read_dir("level.bin").unwrap_err().kind(), ErrorKind::NotAFolder);
    assert_eq!(disc.drive().read_sectors(21, &mut [[0; SECTOR_SIZE]]).unwrap_err().kind(), ErrorKind::Unreadable);
    assert_eq!(CdAudio::new(disc.drive().clone()).play(1, Repeat::Once).unwrap_err().kind(), ErrorKind::NoSuchSong);
    Ok(())
}

#[test]
fn a_drive_describes_its_disc() -> Result<(), Error> {
    let drive = Drive::from_source(Image)?;
    let toc = drive.toc()?;
    assert!(toc.tracks().iter().map(|track| (track.number, track.start, track.is_data)).eq([(1, 0, true)]));
    assert_eq!((toc.songs().count(), drive.status(), drive.route()), (0, Status::Ready, None));
    Ok(())
}

/// These need a disc with songs, which `disc-tests` has.
#[test]
fn the_rest_compiles() {
    fn play(console: Peripherals) -> Result<(), Error> {
        let token = Drive::new(console.gdrom)?.free().unwrap();
        let mut player = CdAudio::new(Drive::with_config(token, Config::new().with_route(Route::Bios).without_dma())?);
        player.start_play(1, Repeat::Forever)?.wait()?;
        player.pause()?;
        if player.position()?.is_some_and(|at| at.is_paused && at.song == 1 && at.elapsed < at.length) {
            player.resume()?;
        }
        if player.start_stop().is_done() { Ok(()) } else { player.stop() }
    }

    let _: fn(Peripherals) -> _ = play;
}
