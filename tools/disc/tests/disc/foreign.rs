//! Images laid out as other tools make them, in each version of CDI. Nothing here shares code with the crate's writer.

use dc_disc::{Image, Layout, Rule};

use crate::support::*;

const VERSIONS: [Version; 3] = [Version::Two, Version::Three, Version::ThreeAndAHalf];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Version {
    Two = 4,
    Three = 5,
    ThreeAndAHalf = 6,
}

#[derive(Clone)]
struct Track {
    mode: u32,
    pregap: u32,
    start: u32,
    sectors: Vec<Vec<u8>>,
}

impl Track {
    fn audio(start: u32, sectors: usize) -> Self {
        Self { mode: 0, pregap: 150, start, sectors: vec![vec![0; 2352]; sectors] }
    }

    /// One of our own data tracks, with `size` bytes of each sector.
    fn data(image: &Image, index: usize, size: usize) -> Self {
        let track = image.tracks()[index];
        let kept = if size == 2048 { 24..2072 } else { 2352 - size..2352 };
        let sectors = (track.start..track.end()).map(|lba| image.read_raw_sector(lba).unwrap()[kept.clone()].to_vec());
        Self { mode: 2, pregap: 150, start: track.start, sectors: sectors.collect() }
    }

    fn describe(&self, version: Version, footer: &mut Vec<u8>) {
        let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
        let length = self.sectors.len() as u32;
        let size_code = [2048, 2336, 2352].iter().position(|&size| size == self.sectors[0].len()).unwrap() as u32;
        let is_newest = version == Version::ThreeAndAHalf;
        footer.extend(if is_newest { words(&[1, 0, 0]) } else { words(&[0]) });
        footer.extend(b"\0\0\x01\0\0\0\xFF\xFF\xFF\xFF".repeat(2));
        footer.extend(b"\0\0\0\0\x0BC:\\GAM\xC9.CDI");
        footer.extend([0; 19]);
        footer.extend(if is_newest { words(&[0x8000_0000, 360_000, 0]) } else { words(&[0]) });
        footer.extend([2, 0]);
        footer.extend(words(&[self.pregap, length, is_newest.into()]));
        if is_newest {
            footer.extend([&b"\x07CD-Text"[..], &[0; 17]].concat());
        }
        footer.extend([0, 0]);
        footer.extend(words(&[self.mode, 0, 0, 0, self.start + 150 - self.pregap, self.pregap + length]));
        footer.extend(words(&[0, 0, 0, 0, size_code]));
        footer.extend([0; 29]);
        footer.extend(match version {
            Version::Two => vec![],
            Version::Three => vec![0; 9],
            Version::ThreeAndAHalf => [&[0; 5][..], &[0xFF; 4], &[0; 78]].concat(),
        });
    }
}

fn image_of(shop: &Workshop, version: Version, sessions: &[&[&Track]]) -> Image {
    let (mut bytes, mut footer) = (Vec::new(), vec![sessions.len() as u8, 0]);
    for tracks in sessions {
        footer.extend([tracks.len() as u8, 0]);
        for track in *tracks {
            bytes.extend(vec![0; track.pregap as usize * track.sectors[0].len()]);
            bytes.extend(track.sectors.concat());
            track.describe(version, &mut footer);
        }
        footer.extend(vec![0; if version == Version::Two { 12 } else { 13 }]);
    }
    let last = if version == Version::ThreeAndAHalf { footer.len() + 8 } else { bytes.len() };
    footer.extend([0x8000_0000 + version as u32, last as u32].map(u32::to_le_bytes).concat());
    Image::open(shop.put("foreign.cdi", [bytes, footer].concat())).unwrap()
}

struct Parts {
    shop: Workshop,
    silence: Track,
    /// The second session of an audio/data disc.
    at_11702: Track,
    /// The two sessions of a data/data disc.
    at_0: Track,
    signpost: Track,
}

impl Parts {
    fn new(sector_size: usize) -> Self {
        let shop = Workshop::new();
        shop.put("files/folder/file", "text");
        let ours = |layout| {
            let mut disc = shop.disc(&noise(1, 9999), layout);
            disc.add_folder(shop.path("files")).unwrap();
            shop.image(&disc)
        };
        let at_11702 = Track::data(&ours(Layout::AudioData), 1, sector_size);
        let data_data = ours(Layout::DataData);
        let [at_0, mut signpost] = [0, 1].map(|index| Track::data(&data_data, index, sector_size));
        // cdi4dc copies 18 sectors, which leaves out the terminator.
        signpost.sectors[18..].iter_mut().for_each(|sector| sector.fill(0));
        Self { shop, silence: Track::audio(0, 302), at_11702, at_0, signpost }
    }

    /// The rules that a disc breaks, which are the same in every version. No disc here has the licence block.
    fn rules(&self, sessions: &[&[&Track]]) -> Vec<Rule> {
        let [two, three, mut newest] = VERSIONS.map(|version| broken_rules(&image_of(&self.shop, version, sessions)));
        assert!(two == newest && three == newest, "{two:?} {three:?} {newest:?}");
        newest.retain(|&rule| rule != Rule::LicenceAbsent);
        newest
    }
}

#[test]
fn both_layouts_are_read_and_pass_in_every_version_and_sector_size() {
    for size in [2048, 2336, 2352] {
        let Parts { shop, silence, at_11702, at_0, signpost } = Parts::new(size);
        for [first, second] in [[silence, at_11702], [at_0, signpost]] {
            for version in VERSIONS {
                // The empty session is that of a disc which was left open.
                let image = image_of(&shop, version, &[&[&first], &[&second], &[]]);
                assert_eq!(broken_rules(&image), [Rule::LicenceAbsent], "{version:?}, {size}");
                assert!(image.boot_file().unwrap() == noise(1, 9999));
                assert_eq!(files_of(&image)["folder/file"], b"text");
            }
        }
    }
}

#[test]
fn sessions_and_gaps_must_be_those_that_a_drive_makes() {
    let parts = Parts::new(2336);
    let Parts { silence, at_11702, at_0, signpost, .. } = &parts;
    let moved = |track: &Track, start| Track { start, ..track.clone() };

    assert_eq!(parts.rules(&[&[at_0]]), [Rule::Layout], "one session");
    assert_eq!(parts.rules(&[&[&Track::audio(0, 300)], &[at_11702]]), [], "no run-out");
    assert_eq!(parts.rules(&[&[&Track::audio(0, 305)], &[at_11702]]), [Rule::Layout]);
    assert_eq!(parts.rules(&[&[silence], &[&Track { pregap: 149, ..at_11702.clone() }]]), [Rule::Layout]);
    assert_eq!(parts.rules(&[&[silence], &[at_11702, &moved(signpost, 12_154)]]), [Rule::Layout]);
    assert_eq!(parts.rules(&[&[silence], &[&Track::audio(11_702, 302)]]), [Rule::HardwareId]);
    assert_eq!(parts.rules(&[&[silence], &[&moved(at_0, 11_702)]]), [Rule::Extents], "relative addresses");

    let gapless = [at_0, &Track::audio(452, 300), &Track { pregap: 0, ..Track::audio(752, 300) }];
    assert_eq!(parts.rules(&[&gapless, &[&moved(signpost, 12_452)]]), []);
    assert_eq!(parts.rules(&[&[at_0], &[&moved(signpost, 20_000)]]), [], "a signpost works anywhere");
    assert_eq!(parts.rules(&[&[at_0], &[&moved(signpost, 359_600)]]), [Rule::Capacity]);
}

#[test]
fn faults_are_found_in_a_data_data_disc() {
    let parts = Parts::new(2048);
    let rules = |change: fn(&mut Track, &mut Track)| {
        let (mut first, mut second) = (parts.at_0.clone(), parts.signpost.clone());
        change(&mut first, &mut second);
        parts.rules(&[&[&first], &[&second]])
    };
    assert_eq!(rules(|first, _| first.sectors[0][0] = 0), [], "only the last session's IP.BIN is read");
    assert_eq!(rules(|_, second| second.sectors[0].fill(0)), [Rule::HardwareId]);
    assert_eq!(rules(|_, second| second.sectors[0][0x60] = b'2'), [Rule::BootFile]);
    assert_eq!(rules(|_, second| second.sectors.truncate(20)), [Rule::ShortTrack]);
    assert_eq!(rules(|first, _| first.sectors.rotate_right(1)), [Rule::Extents]);
    assert_eq!(rules(|_, second| second.mode = 1), [Rule::TrackMode]);
}
