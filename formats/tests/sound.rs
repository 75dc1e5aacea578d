//! `.dcsnd` files, whole and damaged.

use dc_formats::Error;
use dc_formats::sound::adpcm::State;
use dc_formats::sound::{ClipType, Cursor, Effect, Encoding, Format, Header, SECTOR};
use fastrand::Rng;

fn random_sound(random: &mut Rng, is_stream: bool) -> (Header, Vec<Vec<u8>>, Vec<u8>) {
    let encoding = [Encoding::Pcm16, Encoding::Pcm8, Encoding::Adpcm][random.usize(..3)];
    let format = Format { encoding, channels: random.u8(1..=2), rate: random.u32(1000..=88_200) };
    let frames = 2 * random.u32(1..5000);
    let header = Header {
        loop_start: random.bool().then(|| random.u32(..frames) & !1),
        is_stream,
        clip_type: ClipType::Ambient,
        clip_number: random.bool().then(|| random.u32(..999)),
        ..Header::effect(format, frames)
    };
    let channels: Vec<Vec<u8>> =
        (0..format.channels).map(|_| (0..header.channel_len()).map(|_| random.u8(..)).collect()).collect();
    let file = header.write(&channels.iter().map(Vec::as_slice).collect::<Vec<_>>()).unwrap();
    assert_eq!(file.len(), header.file_len());
    (header, channels, file)
}

#[test]
fn an_effect_reads_back_and_a_short_one_is_refused() {
    let mut random = Rng::with_seed(1);
    for _ in 0..100 {
        let (header, channels, file) = random_sound(&mut random, false);
        let effect = Effect::parse(&file).unwrap();
        assert_eq!(*effect.header(), header);
        assert_eq!(effect.channels(), channels);
        assert_eq!(Effect::parse(&file[..file.len() - 1]), Err(Error::Truncated));
    }
}

#[test]
fn a_cursor_gives_every_sample_in_order_and_follows_the_loop() {
    let mut random = Rng::with_seed(2);
    for _ in 0..100 {
        let (header, channels, file) = random_sound(&mut random, true);
        let mut expected = channels.last().unwrap().clone();
        if let Some(start) = header.loop_start {
            expected.extend_from_within(header.format.encoding.bytes(start)..);
        }
        let (mut cursor, mut read) = (Cursor::new(Header::parse(&file).unwrap()).unwrap(), Vec::<u8>::new());
        while read.len() < expected.len() {
            let wanted = cursor.wanted().unwrap();
            assert_eq!(wanted.start % SECTOR, 0);
            assert_eq!(cursor.samples(&file[wanted.start + 1..], wanted.start + 1), None);
            let [_, right] = cursor.samples(&file[wanted.clone()], wanted.start).unwrap();
            let taken = random.usize(1..=right.len());
            read.extend(&right[..taken]);
            cursor.advance(taken);
        }
        assert_eq!(read, expected);
        assert_eq!(cursor.wanted().is_some(), header.loop_start.is_some());
    }
}

#[test]
fn a_damaged_header_is_refused_or_stays_inside_the_file() {
    let mut random = Rng::with_seed(3);
    for round in 0..40 {
        let (.., whole) = random_sound(&mut random, round % 2 == 0);
        for _ in 0..200 {
            let mut file = whole.clone();
            file[random.usize(..32)] = random.u8(..);
            if let Ok(effect) = Effect::parse(&file) {
                assert!(effect.channels().iter().all(|channel| channel.len() == effect.header().channel_len()));
            } else if let Ok(cursor) = Header::parse(&file).and_then(Cursor::new) {
                assert!(cursor.samples(&file, 0).is_none_or(|[left, _]| !left.is_empty()));
            }
        }
    }
}

#[test]
fn following_adpcm_quickly_agrees_with_decoding_it() {
    let mut random = Rng::with_seed(4);
    for _ in 0..20_000 {
        let start = State { level: random.i16(..), step: random.u16(127..=24_576) };
        let bytes: Vec<u8> = (0..random.usize(..40)).map(|_| random.u8(..) & (random.u8(..) | 0x88)).collect();
        assert_eq!(
            start.after_all(&bytes),
            bytes.iter().fold(start, |state, &byte| state.after(byte).after(byte >> 4))
        );
    }
}
