//! `dc-aica`, as released.

use dc_aica::{Aica, Cursor, Effect, Encoding, Error, Format, Header, Pitch, Settings, Stream, Voice};
use dc_hal::Peripherals;
use dc_hal::dma::Buffer;
use dc_hal::time::{self, Duration};

const FORMAT: Format = Format { encoding: Encoding::Pcm8, channels: 1, rate: 44_100 };
const SAMPLES: [u8; 441] = [0x10; 441];

fn pause(milliseconds: u64) {
    time::delay(Duration::from_millis(milliseconds));
}

#[dc_boot::test]
fn an_effect_holds_a_channel_and_memory_while_it_plays(console: Peripherals) -> Result<(), Error> {
    let mut aica = Aica::new(console.sound)?;
    aica.set_master_volume(0.5)?;
    aica.set_mono(true)?;
    let sound = aica.load(&Effect::new(Header::effect(FORMAT, 441), &[&SAMPLES])?)?;
    assert_eq!((sound.header().frames, aica.memory()?.used), (441, 448));

    let once: Voice = aica.play(&sound, Settings::default())?;
    let looping = aica.play(&sound.with_loop(Some(0)), Settings::new().with_volume(0.25))?;
    aica.adjust(looping, |settings| settings.pan = -1.0)?;
    assert_eq!(aica.free_channels()?, 62);
    pause(30);
    assert_eq!((aica.is_playing(once)?, aica.is_playing(looping)?), (false, true));
    assert!(aica.position(once)?.is_none() && aica.position(looping)?.is_some_and(|frame| frame <= 441));

    drop(sound);
    let mut aica = aica.free().unwrap_err();
    aica.stop(looping)?;
    aica.stop_all()?;
    pause(40);
    let memory = aica.memory()?;
    assert_eq!((memory.used, memory.largest_free), (0, memory.free));
    assert!(aica.free().is_ok());
    Ok(())
}

#[dc_boot::test]
fn an_upload_gives_its_file_back(console: Peripherals) -> Result<(), Error> {
    let mut aica = Aica::new(console.sound)?;
    let file = Header::effect(FORMAT, 441).write(&[&SAMPLES])?;
    let upload = aica.start_load(Buffer::from_slice(&file).unwrap()).map_err(|(error, _)| error)?;
    time::wait_until(Duration::from_millis(100), || upload.is_done())?;
    let (sound, buffer) = upload.wait()?;
    assert_eq!((sound.header().format, &*buffer), (FORMAT, &*file));
    assert!(matches!(aica.start_load(Buffer::default()), Err((Error::Format(_), _))));
    Ok(())
}

#[dc_boot::test]
fn a_stream_plays_all_that_is_written(console: Peripherals) -> Result<(), Error> {
    let mut aica = Aica::new(console.sound)?;
    let mut stream = aica.stream(FORMAT, Duration::ZERO)?;
    assert!(stream.format() == FORMAT && stream.room() > 2048);
    assert_eq!(stream.write(&SAMPLES[..440], &[])?, 440);
    stream.adjust(|settings| settings.volume = 0.5)?;
    stream.finish()?;
    dc_hal::interrupt::sleep_until(Duration::from_secs(1), || stream.is_done())?;
    assert_eq!((stream.frames_played(), stream.starvations()), (440, 0));
    stream.reset()?;
    assert_eq!((stream.frames_played(), stream.is_done()), (0, false));
    let _: fn(&mut Stream, &mut Cursor, &[u8], usize) -> _ = Stream::feed;
    Ok(())
}

#[test]
fn settings_are_built_and_read() {
    let (short, long) = (Duration::from_millis(1), Duration::from_secs(1));
    let Settings { volume, pan, pitch, attack, is_paused, .. } = Settings::new();
    assert_eq!((volume, pan, pitch, attack, is_paused), (1.0, 0.0, Pitch::ONE, Duration::ZERO, false));
    let changed = Settings::new().with_pan(0.5).with_pitch(Pitch::from_num(2)).with_paused(true);
    let Settings { pan, pitch, attack, release, is_paused, .. } = changed.with_attack(short).with_release(long);
    assert_eq!((pan, pitch.to_num(), attack, release, is_paused), (0.5, 2, short, long, true));
}
