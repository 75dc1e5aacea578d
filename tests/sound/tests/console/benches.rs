use dc_aica::{Aica, Effect, Encoding, Header, Settings};
use dc_boot::testing::Bencher;
use dc_hal::time::Duration;

use crate::{format, load_tone, sine};

fn aica() -> Aica {
    // SAFETY: a benchmark runs alone, and uses no other token.
    Aica::new(unsafe { dc_hal::Peripherals::steal() }.sound).unwrap()
}

#[dc_boot::bench]
fn adjust_a_voice(bencher: &mut Bencher) {
    let mut aica = aica();
    let tone = load_tone(&mut aica, Encoding::Pcm16);
    let voice = aica.play(&tone, Settings::default()).unwrap();
    bencher.iter(|| aica.adjust(voice, |settings| settings.volume = 0.5));
}

#[dc_boot::bench]
fn load_10000_bytes(bencher: &mut Bencher) {
    let (mut aica, samples) = (aica(), sine(Encoding::Pcm8, 100.0, 10_000));
    let effect = Effect::new(Header::effect(format(Encoding::Pcm8, 1), 10_000), &[&samples]).unwrap();
    bencher.iter(|| aica.load(&effect));
}

/// A sixtieth of a second of stereo.
fn feed_one_frame(bencher: &mut Bencher, encoding: Encoding) {
    let mut stream = aica().stream(format(encoding, 2), Duration::MAX).unwrap();
    let samples = sine(encoding, 100.0, 736);
    bencher.iter(|| (stream.write(&samples, &samples), stream.reset()));
}

#[dc_boot::bench]
fn stream_a_frame_of_adpcm(bencher: &mut Bencher) {
    feed_one_frame(bencher, Encoding::Adpcm);
}

#[dc_boot::bench]
fn stream_a_frame_of_pcm16(bencher: &mut Bencher) {
    feed_one_frame(bencher, Encoding::Pcm16);
}
