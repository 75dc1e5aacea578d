//! The sound chip, driven through its registers.

use super::bench::Bench;
use super::steps::Console;
use crate::Rule;
use crate::devices::clock::CYCLES_PER_SECOND;

const CHIP: u32 = 0x0070_0000;
const LOOPING: u32 = 1 << 9;

fn put(bench: &mut Bench, address: u32, words: &[u32]) {
    for (address, &word) in (address..).step_by(4).zip(words) {
        bench.put(address, word);
        bench.wait(0x005F_688C, 0x31, 0);
    }
}

/// Starts channel 0 on `samples`. `change` gets its eleven registers first.
fn start(samples: &[u32], change: impl FnOnce(&mut Vec<u32>)) -> Bench {
    let mut bench = Bench::new();
    let mut registers = vec![0, 0x100, 0, 2 * samples.len() as u32, 0x1F, 0x3C1F, 0, 0, 0, 0xF00, 0x24];
    change(&mut registers);
    put(&mut bench, 0x0080_0100, samples);
    put(&mut bench, CHIP + 0x2800, &[15]);
    put(&mut bench, CHIP, &registers);
    bench.devices.take_sound();
    put(&mut bench, CHIP, &[registers[0] | 0xC000]);
    bench
}

fn listen(bench: &mut Bench, milliseconds: u64) -> Vec<[i16; 2]> {
    bench.run_for(CYCLES_PER_SECOND * milliseconds / 1000);
    bench.devices.take_sound()
}

fn left_side(bench: &mut Bench, count: usize) -> Vec<i16> {
    listen(bench, 2).into_iter().map(|[left, _]| left).skip_while(|&sample| sample == 0).take(count).collect()
}

#[test]
fn half_speed_interpolates_and_then_the_sound_ends() {
    let mut bench = start(&[0x2000_1000], |registers| registers[6] = 0x7800);
    assert_eq!(left_side(&mut bench, 6), [0x1000, 0x1800, 0x2000, 0x1000, 0, 0]);
    assert_eq!(bench.get(CHIP + 0x2810), 0xFFFF);
    assert_eq!(bench.get(CHIP + 0x2810), 0x7FFF);
    bench.assert_clean();
}

#[test]
fn only_plain_adpcm_restores_its_decoder_at_the_loop() {
    for (format, expected) in [(2, [15, 30, 45, 60, 15, 30]), (3, [15, 30, 45, 60, 75, 90])] {
        let mut bench = start(&[0], |registers| (registers[0], registers[3]) = (LOOPING | format << 7, 4));
        assert_eq!(left_side(&mut bench, 6), expected);
    }
}

#[test]
fn level_pan_and_release_attenuate() {
    let mut bench = start(&[0x4000_4000], |r| (r[0], r[5], r[9], r[10]) = (LOOPING, 0x3C14, 0xF12, 0x1024));
    assert_eq!(listen(&mut bench, 1).last(), Some(&[0x2000, 0x1000]));
    // Rate 40 falls by 96 dB in 170 ms, and so by 6 dB in 11.
    put(&mut bench, CHIP, &[0x8000 | LOOPING]);
    assert!((0xF00..0x1100).contains(&listen(&mut bench, 11).last().unwrap()[0]));
}

#[test]
fn cd_audio_is_joined_without_gaps_at_the_level_that_is_set() {
    let mut bench = Bench::new();
    put(&mut bench, CHIP + 0x2800, &[15]);
    put(&mut bench, CHIP + 0x2040, &[0xF1F, 0xD0F]);
    bench.devices.take_sound();
    for lateness in [0, 90_000, 0] {
        bench.devices.signals.cd_audio.play(bench.now, &[0, 0x10, 0, 0x40].repeat(588));
        bench.run_for(CYCLES_PER_SECOND / 75 + lateness);
    }
    let heard: Vec<_> = listen(&mut bench, 20).into_iter().skip_while(|&frame| frame == [0; 2]).collect();
    assert_eq!(heard[..3 * 588], [[0x1000, 0x2000]; 3 * 588]);
    assert_eq!(heard[3 * 588], [0; 2]);
}

#[test]
fn sounds_that_a_console_cannot_play_break_a_rule() {
    type Change = fn(&mut Vec<u32>);
    let cases: [(Rule, Change); 8] = [
        (Rule::SoundSample, |registers| registers[3] = 0xFFFF),
        (Rule::SoundSample, |registers| registers[3] = 0x1_0000),
        (Rule::SoundSample, |registers| (registers[0], registers[3]) = (LOOPING | 3 << 7, 6)),
        (Rule::SoundSample, |registers| registers[1] += 1),
        (Rule::SoundSample, |registers| (registers[0], registers[3]) = (0x1F, 0x8000)),
        (Rule::SoundSetup, |registers| registers[3] = 40),
        (Rule::SoundSetup, |registers| registers.truncate(10)),
        (Rule::Unmodelled, |registers| registers[10] = 0),
    ];
    for (index, (rule, change)) in cases.into_iter().enumerate() {
        let mut bench = start(&[0; 2], change);
        listen(&mut bench, 10);
        assert_eq!(bench.broken().first(), Some(&rule), "case {index}");
    }
    let mut bench = start(&[0; 2], |_| {});
    bench.assert_clean();
    put(&mut bench, CHIP + 0x280C, &[0x100]);
    bench.get(CHIP + 0x2814);
    assert_eq!(bench.broken(), [Rule::SoundSetup]);
}
