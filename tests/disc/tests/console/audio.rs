//! CD audio. Song 1 is a second of 440 Hz on the left, padded to four; song 2 is 4.5 s of 1 kHz on both sides.

use alloc::vec::Vec;

use dc_boot::testing;
use dc_gdrom::{CdAudio, Config, Drive, Error, ErrorKind, FileSystem, Repeat, Route, Status};
use dc_hal::Peripherals;
use dc_hal::time::{self, Duration};

use crate::{LARGE_FILE, act};

fn on_both_routes(console: Peripherals, test: fn(&Drive, CdAudio) -> Result<(), Error>) -> Result<(), Error> {
    dc_boot::testing::require_disc();
    let drive = Drive::new(console.gdrom)?;
    test(&drive, CdAudio::new(drive.clone()))?;
    let drive = Drive::with_config(drive.free().unwrap(), Config::new().with_route(Route::Bios))?;
    test(&drive, CdAudio::new(drive.clone()))
}

/// The song's position in milliseconds, after that many more.
fn elapsed_after(player: &CdAudio, milliseconds: u64) -> Option<u128> {
    time::delay(Duration::from_millis(milliseconds));
    player.position().unwrap().map(|position| position.elapsed.as_millis())
}

/// The pitch on each side during the next quarter of a second, to the nearest 20 Hz.
fn pitches() -> [u32; 2] {
    testing::observe("sound").unwrap_or_else(|| testing::skip("needs the simulator"));
    time::delay(Duration::from_millis(250));
    let facts: Vec<u32> = testing::observe("sound").unwrap().split(' ').map(|fact| fact.parse().unwrap()).collect();
    [facts[3], facts[4]].map(|rises| (rises * 44_100 / facts[0].max(1) + 10) / 20 * 20)
}

#[dc_boot::test]
fn a_song_plays_pauses_resumes_and_stops(console: Peripherals) -> Result<(), Error> {
    on_both_routes(console, |drive, mut player| {
        for absent in [0, 3] {
            assert_eq!(player.play(absent, Repeat::Once).unwrap_err().kind(), ErrorKind::NoSuchSong);
        }
        player.play(2, Repeat::Once)?;
        assert!(matches!(elapsed_after(&player, 300), Some(270..340)));
        assert_eq!(drive.status(), Status::Playing);
        player.pause()?;
        let held = player.position()?.unwrap();
        assert_eq!((held.song, held.is_paused, held.length.as_millis()), (2, true, 4506));
        assert_eq!(elapsed_after(&player, 200), Some(held.elapsed.as_millis()));
        player.resume()?;
        assert!(matches!(elapsed_after(&player, 200), Some(460..560)));
        player.stop()?;
        assert_eq!(elapsed_after(&player, 50), None);
        assert_eq!(drive.status(), Status::Ready);
        Ok(())
    })
}

#[dc_boot::test(timeout = 60)]
fn a_song_ends_or_starts_again(console: Peripherals) -> Result<(), Error> {
    on_both_routes(console, |_, mut player| {
        // A request that is dropped is still carried out.
        drop(player.start_play(1, Repeat::Forever)?);
        assert!(matches!(elapsed_after(&player, 4500), Some(200..550)));
        player.play(1, Repeat::Once)?;
        assert!(elapsed_after(&player, 3900).is_some());
        assert_eq!(elapsed_after(&player, 200), None);
        Ok(())
    })
}

#[dc_boot::test]
fn reading_a_file_ends_the_song(console: Peripherals) -> Result<(), Error> {
    on_both_routes(console, |drive, mut player| {
        let mut file = FileSystem::mount(drive.clone())?.open(LARGE_FILE)?;
        player.play(2, Repeat::Forever)?;
        player.pause()?;
        file.read_exact(&mut [0; 10])?;
        assert_eq!((player.position()?, player.resume().unwrap_err().kind()), (None, ErrorKind::NotPaused));
        Ok(())
    })
}

#[dc_boot::test]
fn each_song_is_heard_until_it_is_paused_or_the_lid_opens(console: Peripherals) -> Result<(), Error> {
    on_both_routes(console, |_, mut player| {
        player.play(1, Repeat::Once)?;
        assert_eq!(pitches(), [440, 0]);
        player.pause()?;
        time::delay(Duration::from_millis(30));
        assert_eq!(pitches(), [0, 0]);
        player.play(2, Repeat::Once)?;
        assert_eq!(pitches(), [1000, 1000]);
        act("disc open");
        assert_eq!((elapsed_after(&player, 30), pitches()), (None, [0, 0]));
        act("disc close");
        Ok(())
    })
}
