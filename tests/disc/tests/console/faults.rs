//! Errors that a game recovers from.

use dc_gdrom::{Buffer, Drive, Error, ErrorKind, File, FileSystem, Status};
use dc_hal::Peripherals;
use dc_hal::time::{self, Duration};

use crate::{LARGE_FILE, act, is_from_large_file, on_every_route};

fn read_on(file: &mut File) -> Result<(), ErrorKind> {
    let (position, mut buffer) = (file.position() as usize, Buffer::new(20_000).unwrap());
    file.read_exact(&mut buffer).map_err(|error| error.kind())?;
    assert!(is_from_large_file(&buffer, position));
    Ok(())
}

#[dc_boot::test(timeout = 30)]
fn opening_the_lid_fails_the_reads_under_way_until_a_remount(console: Peripherals) -> Result<(), Error> {
    on_every_route(console, |disc| {
        let mut file = disc.open(LARGE_FILE)?;
        let loads = [disc.start_load(LARGE_FILE), disc.start_load(LARGE_FILE)];
        act("+10 disc open");
        assert_eq!(loads.map(|load| load.wait().unwrap_err().kind()), [ErrorKind::NoDisc; 2]);
        assert_eq!((disc.drive().status(), read_on(&mut file)), (Status::LidOpen, Err(ErrorKind::NoDisc)));
        assert_eq!(disc.remount().unwrap_err().kind(), ErrorKind::NoDisc);
        act("disc close");
        assert_eq!(disc.drive().status(), Status::Busy);
        disc.remount()?;
        assert_eq!((disc.drive().status(), read_on(&mut file)), (Status::Ready, Err(ErrorKind::DiscChanged)));
        file.reopen()?;
        Ok(read_on(&mut file)?)
    })
}

#[dc_boot::test(timeout = 30)]
fn a_disc_changed_between_reads_is_never_taken_for_the_old_one(console: Peripherals) -> Result<(), Error> {
    on_every_route(console, |disc| {
        let mut file = disc.open(LARGE_FILE)?;
        act("disc swap");
        time::delay(Duration::from_secs(2));
        assert_eq!([read_on(&mut file), read_on(&mut file)], [Err(ErrorKind::DiscChanged); 2]);
        assert_eq!(disc.open(LARGE_FILE).unwrap_err().kind(), ErrorKind::DiscChanged);
        disc.remount()?;
        Ok(read_on(&mut disc.open(LARGE_FILE)?)?)
    })
}

#[dc_boot::test]
fn an_empty_drive_is_an_error_until_a_disc_goes_in(console: Peripherals) -> Result<(), Error> {
    act("disc remove");
    dc_boot::testing::require_disc();
    let drive = Drive::new(console.gdrom)?;
    assert_eq!(
        (FileSystem::mount(drive.clone()).unwrap_err().kind(), drive.status()),
        (ErrorKind::NoDisc, Status::NoDisc)
    );
    act("disc insert");
    FileSystem::mount(drive)?.open(LARGE_FILE).map(drop)
}

#[dc_boot::test(timeout = 30)]
fn a_bad_sector_is_retried_and_then_reported(console: Peripherals) -> Result<(), Error> {
    on_every_route(console, |disc| {
        let mut file = disc.open(LARGE_FILE)?;
        act("disc bad any once");
        act("disc bad any once");
        assert_eq!(read_on(&mut file), Ok(()));
        act("disc bad file large.bin");
        assert_eq!((read_on(&mut file), file.position()), (Err(ErrorKind::Unreadable), 20_000));
        assert_eq!(disc.read("sizes/2049.txt")?.len(), 2049);
        act("disc clean");
        Ok(read_on(&mut file)?)
    })
}

#[dc_boot::test(timeout = 60)]
fn a_silent_drive_times_out_and_works_when_it_answers_again(console: Peripherals) -> Result<(), Error> {
    on_every_route(console, |disc| {
        let mut file = disc.open(LARGE_FILE)?;
        act("+0..+20 disc silent");
        assert_eq!(read_on(&mut file), Ok(()));
        let loads = [disc.start_load(LARGE_FILE), disc.start_load(LARGE_FILE)];
        act("+10 disc silent");
        assert_eq!(loads.map(|load| load.wait().unwrap_err().kind()), [ErrorKind::DriveFault; 2]);
        act("disc answer");
        time::delay(Duration::from_millis(100));
        assert_eq!(disc.drive().status(), Status::Ready);
        Ok(read_on(&mut file)?)
    })
}
