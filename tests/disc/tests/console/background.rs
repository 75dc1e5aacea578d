//! Reads that go on while the program does something else.

use dc_gdrom::{Buffer, Drive, Error, FileSystem, Route, SeekFrom};
use dc_hal::Peripherals;
use dc_hal::time::{self, Duration, Instant};

use crate::{LARGE_FILE, is_from_large_file, observe, on_every_route};

const FRAME: Duration = Duration::from_micros(16_667);

#[dc_boot::test]
fn interrupts_finish_a_read_that_is_never_polled(console: Peripherals) -> Result<(), Error> {
    let mut token = console.gdrom;
    for route in [Route::Direct, Route::Bios] {
        let drive = Drive::with_config(token, dc_gdrom::Config::new().with_route(route))?;
        let mut file = FileSystem::mount(drive.clone())?.open(LARGE_FILE)?;
        file.seek(SeekFrom::Start(77))?;
        let read = file.start_read(Buffer::new(100_000).unwrap());
        assert!(!read.is_done());
        time::delay(Duration::from_millis(500));
        assert!(read.is_done());
        let (buffer, count) = read.wait();
        assert!(count? == 100_000 && is_from_large_file(&buffer, 77));
        drop(file);
        token = drive.free().unwrap();
    }
    Ok(())
}

#[dc_boot::test(timeout = 30)]
fn music_keeps_up_while_a_level_loads(console: Peripherals) -> Result<(), Error> {
    /// Of stereo ADPCM at 44.1 kHz.
    const HALF_A_SECOND: usize = 22_050;
    dc_boot::testing::require_disc();
    let disc = FileSystem::mount(Drive::new(console.gdrom)?)?;
    let mut music = disc.open(LARGE_FILE)?;
    music.set_urgent(true);
    let mut level = disc.start_load(LARGE_FILE);
    let (mut buffer, mut chunks) = (Buffer::new(HALF_A_SECOND).unwrap(), 0);
    while !level.is_done() {
        let (read, due) = (music.start_read(buffer), Instant::now() + Duration::from_millis(500));
        while Instant::now() < due {
            level.is_done();
            time::delay(FRAME);
        }
        assert!(read.is_done(), "chunk {chunks} is late");
        let count;
        (buffer, count) = read.wait();
        assert!(count? == HALF_A_SECOND && is_from_large_file(&buffer, chunks * HALF_A_SECOND));
        chunks += 1;
    }
    assert!(chunks > 1 && is_from_large_file(&level.wait()?, 0));
    Ok(())
}

#[dc_boot::test]
fn a_dropped_read_leaves_its_memory_alone(console: Peripherals) -> Result<(), Error> {
    const SIZE: usize = 128 * 1024;
    on_every_route(console, |disc| {
        let mut file = disc.open(LARGE_FILE)?;
        drop(file.start_read(Buffer::new(SIZE).unwrap()));
        // The heap hands the same block out again.
        let successor = Buffer::new(SIZE).unwrap();
        let mut bytes = [0; 3000];
        file.read_exact(&mut bytes)?;
        assert!(is_from_large_file(&bytes, SIZE));
        dc_hal::cache::flush(&*successor);
        assert!(successor.words().iter().all(|&word| word == 0));
        Ok(())
    })
}

#[dc_boot::test]
fn reading_on_in_odd_pieces_never_seeks(console: Peripherals) -> Result<(), Error> {
    on_every_route(console, |disc| {
        let (mut file, mut bytes) = (disc.open(LARGE_FILE)?, [0; 9001]);
        file.read_exact(&mut bytes[..1])?;
        let seeks = observe("disc seeks");
        for length in [5, 9001, 2048, 100, 4090, 7000, 1, 9001] {
            let position = file.position() as usize;
            file.read_exact(&mut bytes[..length])?;
            assert!(is_from_large_file(&bytes[..length], position));
        }
        assert_eq!(observe("disc seeks"), seeks);
        Ok(())
    })
}

/// Naming a machine boots a new one, in which nothing has read the settings yet.
#[dc_boot::test(machine = "region=usa")]
fn the_flash_settings_do_not_wait_for_a_load(console: Peripherals) -> Result<(), Error> {
    let disc = FileSystem::mount(Drive::new(console.gdrom)?)?;
    let load = disc.open(LARGE_FILE)?.start_read(Buffer::new(1 << 20).unwrap());
    time::delay(Duration::from_millis(20));
    assert!(dc_hal::flash::settings().is_ok() && !load.is_done());
    Ok(())
}
