//! Parsers and serialisers, given good and bad input.

use alloc::{collections::BTreeMap, string::String, vec::Vec};
use core::hint::black_box;

use dc_test_report::{Noise, Report, text};
use serde::{Deserialize, Serialize};

use crate::sample;

pub fn base64(report: &mut Report) {
    use base64::{
        Engine,
        engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD},
    };

    for length in [0, 1, 2, 3, 25, 26, 100, 1000] {
        let encoded = STANDARD.encode(sample(length));
        report.put((encoded.as_str(), STANDARD.decode(&encoded).unwrap().as_slice()));
        report.put(text!("{:?}", URL_SAFE_NO_PAD.decode(&encoded)));
    }
    report.line("round trip");
}

pub fn httparse(report: &mut Report) {
    let message = b"POST /scores?game=reverie&level=12 HTTP/1.1\r\nHost: example.com\r\n\
                    Content-Length: 4\r\nX-Long-Header-Name-For-Wide-Compares:  padded value \r\n\r\nbody";
    let mut noise = Noise::new(7);
    for round in 0..60 {
        let mut message = *black_box(message);
        if round > 0 {
            message[noise.below(message.len())] = noise.word() as u8 & 0x7F;
        }
        let mut headers = [httparse::EMPTY_HEADER; 4];
        let mut request = httparse::Request::new(&mut headers);
        let status = request.parse(&message[..message.len() - round % 9]);
        report.put(text!("{status:?}"));
        if matches!(status, Ok(httparse::Status::Complete(_))) {
            report.put(text!("{request:?}"));
        }
    }
    report.line("requests");
}

pub fn semver(report: &mut Report) {
    use semver::{Version, VersionReq};

    let texts = "1.2.3 1.2.3-alpha.10 1.2.3-alpha.9+a.long.build.label 0.0.18446744073709551615 2.0.0 1.02.3 1.2";
    let mut versions = Vec::new();
    for text in black_box(texts).split(' ') {
        match Version::parse(text) {
            Ok(version) => versions.push(version),
            Err(error) => report.put(text!("{error}")),
        }
    }
    versions.sort();
    for requirement in black_box(["^1.2", ">=1.2.3-alpha.9, <2", "~0.0", "*"]) {
        let requirement = VersionReq::parse(requirement).unwrap();
        for version in &versions {
            report.put((requirement.matches(version), text!("{requirement} {version}")));
        }
    }
    report.line("matching");
}

#[derive(Debug, Deserialize, Serialize)]
struct Save {
    name: String,
    position: [f32; 3],
    played: f64,
    seed: i128,
    items: Vec<Item>,
    flags: BTreeMap<u16, Option<bool>>,
}

#[derive(Debug, Deserialize, Serialize)]
enum Item {
    Key,
    Coins(u64),
    Weapon { mark: char, wear: i8 },
}

fn save(noise: &mut Noise) -> Save {
    let item = |noise: &mut Noise| match noise.below(3) {
        0 => Item::Key,
        1 => Item::Coins(noise.wide() as u64 >> noise.below(64)),
        _ => Item::Weapon { mark: '剣', wear: noise.word() as i8 },
    };
    Save {
        name: "Ryo \"\u{1}\" 涼\n".into(),
        position: core::array::from_fn(|_| noise.float()),
        played: f64::from(noise.word()) / 8.0,
        seed: noise.wide() as i128,
        items: (0..noise.below(7)).map(|_| item(noise)).collect(),
        flags: (0..4).map(|_| (noise.word() as u16, [None, Some(true), Some(false)][noise.below(3)])).collect(),
    }
}

pub fn postcard(report: &mut Report) {
    let mut noise = Noise::new(8);
    for _ in 0..10 {
        let save = save(&mut noise);
        let bytes = postcard::to_allocvec(&save).unwrap();
        let mut framed = postcard::to_allocvec_cobs(&save).unwrap();
        report.put((bytes.as_slice(), framed.as_slice()));
        report.put(text!("{:?}", postcard::from_bytes_cobs::<Save>(&mut framed)));
        report.put(postcard::from_bytes::<Save>(&bytes[..noise.below(bytes.len())]).is_err());
    }
    report.line("round trip");
}

pub fn serde_json(report: &mut Report) {
    let mut noise = Noise::new(9);
    for _ in 0..10 {
        let json = serde_json::to_string_pretty(&save(&mut noise)).unwrap();
        report.put((json.as_str(), text!("{:?}", serde_json::from_str::<Save>(&json))));
        report.put(text!("{:?}", serde_json::from_slice::<Save>(&json.as_bytes()[..noise.below(json.len())])));
    }
    report.line("round trip");

    let json = r#"{"a": [1, -2, 2.5e3, 18446744073709551615, null], "b": {"\ud83c\udf00": "\t"}}"#;
    let value: serde_json::Value = serde_json::from_str(black_box(json)).unwrap();
    report.check("values", (value["a"][2].as_f64(), text!("{value}")));
}
