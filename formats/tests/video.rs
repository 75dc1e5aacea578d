//! The video codec and its packets.

use dc_formats::sound::adpcm::State;
use dc_formats::sound::{Encoding, Format};
use dc_formats::video::{
    Decoder, Encoder, HEAD_LEN, HEIGHT, Header, MAX_PACKET_LEN, MAX_PICTURE_LEN, Packet, Picture, WIDTH, planes,
};
use fastrand::Rng;

const STEREO: Option<Format> = Some(Format { encoding: Encoding::Adpcm, channels: 2, rate: 44_100 });
const HEADER: Header = Header { frame_rate: [30_000, 1001], frames: 35_000, sound: STEREO, peak_rate: 9, file_len: 99 };

fn waves([left, top]: [f32; 2]) -> Picture {
    Picture::from_fn(|x, y| {
        let (x, y) = (x as f32 + left, y as f32 + top);
        let detail = 40.0 * (x / 3.1 + (y / 17.0).sin()).sin() * (y / 2.7).cos();
        [x / 23.0, y / 19.0, (x + y) / 31.0].map(|angle| (128.0 + 80.0 * angle.sin() + detail) as u8)
    })
}

fn noise(random: &mut Rng) -> Picture {
    let mut picture = Picture::default();
    picture.words_mut().fill_with(|| (random.u32(..) & 0x0101_0101) * 255);
    picture
}

fn decode(coded: &[u8], is_key: bool, previous: &Picture) -> Result<Picture, dc_formats::Error> {
    let mut picture = Picture::default();
    Decoder::new(is_key).finish(coded, previous.words(), picture.words_mut()).map(|()| picture)
}

fn psnr(a: &Picture, b: &Picture) -> f64 {
    let [a, b] = [a, b].map(|picture| planes(picture.words()).concat());
    let error: f64 = a.iter().zip(&b).map(|(&a, &b)| f64::from(a.abs_diff(b)).powi(2)).sum();
    10.0 * (255.0 * 255.0 * a.len() as f64 / error).log10()
}

#[test]
fn colours_come_back() {
    let mut random = Rng::with_seed(1);
    let colors: Vec<[u8; 3]> = (0..WIDTH / 2).map(|_| [0; 3].map(|_| random.u8(16..240))).collect();
    let picture = Picture::from_fn(|x, _| colors[x / 2]);
    for x in 0..WIDTH {
        let shown = picture.color(x, HEIGHT - 1);
        assert!((0..3).all(|at| shown[at].abs_diff(colors[x / 2][at]) <= 2), "{shown:?} for {:?}", colors[x / 2]);
    }
    assert_eq!(Picture::default().color(9, 9), [0; 3]);
}

#[test]
fn motion_in_any_direction_is_cheap_and_errors_do_not_build_up() {
    let (mut encoder, mut shown, mut lens) = (Encoder::default(), Picture::default(), Vec::new());
    let places = [[0.0, 0.0], [3.0, 0.0], [3.5, -2.0], [1.0, -4.5], [1.0, -3.0], [-1.5, -1.5]];
    for (index, source) in places.map(waves).iter().enumerate() {
        let (coded, step) = encoder.encode(source, index == 0, 6, MAX_PICTURE_LEN).unwrap();
        shown = decode(&coded, index == 0, &shown).unwrap();
        assert!(shown == *encoder.shown() && step == 6);
        assert!(psnr(source, &shown) > 42.0, "{} dB", psnr(source, &shown));
        lens.push(coded.len());
    }
    assert!(lens[1..].iter().all(|&len| len < lens[0] / 2), "{lens:?}");
    assert_eq!(encoder.encode(&shown, false, 6, 0).unwrap().0, [], "a still picture takes nothing");
}

#[test]
fn any_picture_keeps_to_its_room() {
    let (mut random, mut encoder) = (Rng::with_seed(2), Encoder::default());
    let chequered = Picture::from_fn(|x, y| [[0, 0, 255], [128, 255, 0]][(x / 8 + y / 8) % 2]);
    for (source, is_key, room) in [
        (noise(&mut random), true, Encoder::MIN_ROOM),
        (noise(&mut random), false, usize::MAX),
        (chequered, true, Encoder::MIN_ROOM),
        (waves([0.0; 2]), false, 5000),
    ] {
        let before = encoder.shown().clone();
        let (coded, _) = encoder.encode(&source, is_key, 1, room).unwrap();
        assert!(coded.len() <= room.min(MAX_PICTURE_LEN));
        assert!(decode(&coded, is_key, &before).unwrap() == *encoder.shown());
    }
    let before = encoder.shown().clone();
    assert!(encoder.encode(&noise(&mut random), true, 6, 100).is_none() && before == *encoder.shown());
}

#[test]
fn damaged_pictures_are_refused_or_decoded_without_a_panic() {
    let (mut random, mut encoder, mut refused) = (Rng::with_seed(3), Encoder::default(), 0);
    let samples = [0, 1].map(|at| encoder.encode(&waves([at as f32 * 2.5; 2]), at == 0, 12, 9000).unwrap().0);
    let rounds = if std::env::var_os("DC_SOAK").is_some_and(|soak| soak == "1") { 20_000 } else { 200 };
    for round in 0..rounds {
        let mut coded = samples[round % 2].clone();
        let at = random.usize(..coded.len());
        match random.u8(..4) {
            0 => coded.truncate(at),
            1 => random.fill(&mut coded[at..]),
            _ => coded[at] ^= 1 << random.u8(..8),
        }
        refused += usize::from(decode(&coded, round % 2 == 0, encoder.shown()).is_err());
    }
    assert!(refused > rounds / 4, "{refused}");
}

#[test]
fn headers_keep_time_exactly_and_refuse_what_cannot_play() {
    assert_eq!(Header::parse(&HEADER.to_bytes().unwrap()), Ok(HEADER));
    assert_eq!((HEADER.start_of(30_000), HEADER.samples_before(30_000)), (1_001_000_000, 44_144_096));
    for frame in (1..HEADER.frames).step_by(7) {
        let start = HEADER.start_of(frame);
        assert_eq!([start - 1, start].map(|time| HEADER.frame_at(time)), [frame - 1, frame]);
    }
    let slowest = Header { frame_rate: [10, 1], ..HEADER };
    assert!((0..100).all(|frame| HEAD_LEN + MAX_PICTURE_LEN + 2 * slowest.side_len(frame) <= MAX_PACKET_LEN));
    for wrong in [
        Header { frame_rate: [0, 0], ..HEADER },
        Header { frame_rate: [61, 1], ..HEADER },
        Header { frames: 0, ..HEADER },
        Header { frames: 36_000, ..HEADER },
        Header { peak_rate: 500_001, ..HEADER },
        Header { sound: STEREO.map(|format| Format { rate: 48_000, ..format }), ..HEADER },
    ] {
        assert!(wrong.to_bytes().is_err(), "{wrong:?}");
    }
}

#[test]
fn any_changed_bit_of_a_packet_is_noticed() {
    let (left, right) = (vec![1; HEADER.side_len(7)], vec![2; HEADER.side_len(7)]);
    let (mut file, loud) = (Vec::new(), State { level: -9, step: 300 });
    Packet::write(&mut file, 7, &[(State::START, &left), (loud, &right)], true, b"picture!");
    let read = |file: &[u8]| Packet::parse(&HEADER, file).and_then(|it| it.check(&file[HEAD_LEN..]).map(|()| it));
    let (packet, body) = (read(&file).unwrap(), &file[HEAD_LEN..]);
    assert_eq!((packet.frame, packet.is_key, packet.decoders[1]), (7, true, loud));
    assert_eq!((packet.sound(body), packet.picture(body)), ([&left[..], &right], &b"picture!"[..]));
    for bit in 0..8 * file.len() {
        let mut damaged = file.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(read(&damaged).is_err());
    }
}
