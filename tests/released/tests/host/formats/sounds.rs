//! `.dcsnd`.

use dc_formats::sound::{ClipType, Cursor, Effect, Encoding, Format, Header, adpcm};

use super::sample;

#[test]
fn effects_open() {
    let files = ["pcm16.dcsnd", "pcm8.dcsnd", "adpcm.dcsnd"].map(sample);
    let [wide, narrow, coded] = files.each_ref().map(|file| Effect::parse(file).unwrap());
    assert_fields!(wide.header().format, encoding: Encoding::Pcm16, channels: 2, rate: 44_100);
    assert_fields!(wide.header(), frames: 3, loop_start: Some(1), clip_type: ClipType::Speech, clip_number: Some(12));
    assert_eq!(wide.channels(), [[1, 0, 0, 128, 255, 127], [2, 0, 3, 0, 4, 0]]);
    assert_fields!(narrow.header().format, encoding: Encoding::Pcm8, channels: 1, rate: 8000);
    assert_fields!(narrow.header(), frames: 4, loop_start: None, clip_type: ClipType::Ambient, clip_number: None);
    assert_eq!(narrow.channels(), [[0, 127, 0, 128]]);
    assert_eq!(*coded.header(), Header::effect(Format { encoding: Encoding::Adpcm, channels: 1, rate: 22_050 }, 6));
    assert_eq!(Vec::from_iter(adpcm::decode(coded.channels()[0])), [238, 808, -558, 971, 1167, 991]);
}

#[test]
fn a_stream_opens_and_loops() {
    let file = sample("stream.dcsnd");
    let header = Header::parse(&file).unwrap();
    assert_fields!(header.format, encoding: Encoding::Pcm8, channels: 2, rate: 32_000);
    assert_fields!(header, frames: 2100, loop_start: Some(2090), is_stream: true, clip_type: ClipType::Music);
    let (mut cursor, mut heard) = (Cursor::new(header).unwrap(), Vec::new());
    for wanted in [2048..6144, 6144..10_240, 6144..10_240] {
        assert_eq!(cursor.wanted(), Some(wanted.clone()));
        let [left, right] = cursor.samples(&file[wanted.clone()], wanted.start).unwrap();
        heard.extend(left.iter().zip(right).map(|(&left, &right)| [left, right].map(u32::from)));
        cursor.advance(left.len());
    }
    assert_eq!(heard, Vec::from_iter((0..2100).chain(2090..2100).map(|frame| [frame % 251, frame % 7])));
}

#[test]
fn an_effect_is_made() {
    let code = adpcm::State::START.nearest_code(-1000);
    assert_eq!((code, adpcm::State::START.after(code)), (15, adpcm::State { level: -238, step: 304 }));
    let header = Header::effect(Format { encoding: Encoding::Adpcm, channels: 1, rate: 8000 }, 2);
    let (samples, file) = ([code], header.write(&[&[code]]).unwrap());
    assert_eq!(Effect::parse(&file), Effect::new(header, &[&samples]));
    assert_eq!(header.file_len(), file.len());
    assert!(Format { rate: 1, ..header.format }.check().is_err());
}
