//! `.dcvid`.

use dc_formats::sound::adpcm::State;
use dc_formats::sound::{Encoding, Format};
use dc_formats::video::{Decoder, Encoder, HEAD_LEN, HEADER_LEN, Header, Packet, Picture, planes};

use super::sample;

/// FNV-1a. Later pictures build on earlier ones, so every bit counts.
fn hash(picture: &Picture) -> u64 {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
    planes(picture.words()).into_iter().flatten().fold(0xCBF2_9CE4_8422_2325, step)
}

#[test]
fn a_video_opens_and_decodes_to_the_same_pixels() {
    let file = sample("ball.dcvid");
    let header = Header::parse(&file).unwrap();
    let sound = Some(Format { encoding: Encoding::Adpcm, channels: 2, rate: 8000 });
    assert_fields!(header, frame_rate: [25, 2], frames: 4, sound: sound, peak_rate: 4156, file_len: 4188);
    assert_eq!((header.start_of(3), header.frame_at(239_999), header.samples_before(3)), (240_000, 2, 1920));

    // A key frame, a move by half pixels, a repeat, and a move with a new patch.
    let hashes = [0x70C3_AC4C_A29B_F24F, 0x2A84_DC57_A75C_614D, 0x2A84_DC57_A75C_614D, 0x1764_2AFF_C7E6_5B6C];
    let (mut rest, mut shown, mut decoders) = (&file[HEADER_LEN..], Picture::default(), [State::START; 2]);
    for (frame, expected) in (0..).zip(hashes) {
        let (packet, body);
        packet = Packet::parse(&header, rest).unwrap();
        (body, rest) = rest[HEAD_LEN..].split_at(packet.body_len());
        packet.check(body).unwrap();
        assert_fields!(packet, frame: u32::from(frame), is_key: frame == 0, decoders: decoders);
        assert_eq!(packet.sound(body), [[0x91 + frame; 320], [0x2A + frame; 320]]);
        decoders = [0, 1].map(|side| decoders[side].after_all(packet.sound(body)[side]));
        if !packet.picture(body).is_empty() {
            let previous = std::mem::take(&mut shown);
            Decoder::new(packet.is_key).finish(packet.picture(body), previous.words(), shown.words_mut()).unwrap();
        }
        assert_eq!((hash(&shown), shown.color(55, 43)), (expected, [239, 161, 20]), "frame {frame}");
    }
    assert!(rest.is_empty());
}

#[test]
fn a_video_is_made() {
    let header = Header { frame_rate: [30, 1], frames: 1, sound: None, peak_rate: 10_000, file_len: 0 };
    let (mut file, mut encoder) = (header.to_bytes().unwrap().to_vec(), Encoder::default());
    let (coded, _) = encoder.encode(&Picture::from_fn(|_, _| [90; 3]), true, 6, Encoder::MIN_ROOM).unwrap();
    Packet::write(&mut file, 0, &[], true, &coded);
    assert_eq!(Header::parse(&file), Ok(header));
    assert_eq!(Packet::parse(&header, &file[HEADER_LEN..]).unwrap().body_len(), coded.len());
    let (mut decoder, previous, mut shown) = (Decoder::new(true), Picture::default(), Picture::default());
    while !decoder.advance(&coded, previous.words(), shown.words_mut()).unwrap() {}
    assert_eq!((shown.color(319, 239), &shown), ([90; 3], encoder.shown()));
}
