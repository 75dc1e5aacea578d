//! CUE and GDI images, and padding.

use std::fs;

use dc_disc::{Format, Layout};

use crate::support::*;

fn text(shop: &Workshop, name: &str) -> String {
    String::from_utf8(shop.get(name)).unwrap().replace("\r\n", "\n")
}

fn user_data(mode1: &[u8]) -> Vec<u8> {
    mode1.chunks(2352).flat_map(|sector| &sector[16..][..2048]).copied().collect()
}

fn add_song(shop: &Workshop, disc: &mut dc_disc::Disc) {
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: 44_100,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::create(shop.path("song.wav"), spec).unwrap();
    (1..=1000_i16).for_each(|sample| writer.write_sample(sample).unwrap());
    writer.finalize().unwrap();
    disc.add_audio(shop.path("song.wav")).unwrap();
}

#[test]
fn a_cue_sheet_has_the_sectors_of_the_cdi() {
    let shop = Workshop::new();
    let mut disc = shop.sample_disc(&noise(1, 5000), Layout::DataData);
    add_song(&shop, &mut disc);
    let cdi = shop.image(&disc);
    disc.write(shop.path("a b.cue"), Format::Cue).unwrap();
    let expected = "REM SESSION 01\n\
        FILE \"a b (Track 01).bin\" BINARY\n  TRACK 01 MODE2/2352\n    INDEX 01 00:00:00\n\
        FILE \"a b (Track 02).bin\" BINARY\n  TRACK 02 AUDIO\n    INDEX 00 00:00:00\n    INDEX 01 00:02:00\n\
        REM SESSION 02\n\
        FILE \"a b (Track 03).bin\" BINARY\n  TRACK 03 MODE2/2352\n    INDEX 01 00:00:00\n";
    assert_eq!(text(&shop, "a b.cue"), expected);
    for (track, pregap) in cdi.tracks().iter().zip([0, 150, 0]) {
        let sectors: Vec<u8> = (track.start..track.end()).flat_map(|lba| cdi.read_raw_sector(lba).unwrap()).collect();
        assert!(shop.get(&format!("a b (Track {:02}).bin", track.number))[pregap * 2352..] == sectors, "{track:?}");
    }
}

#[test]
fn a_gdi_has_its_files_at_the_rim_and_its_program_last_and_unscrambled() {
    let (shop, program) = (Workshop::new(), noise(2, 4096));
    let mut disc = shop.sample_disc(&program, Layout::AudioData);
    add_song(&shop, &mut disc);
    let summary = disc.write(shop.path("gd/disc.gdi"), Format::Gdi).unwrap();
    assert!(summary.sectors == 549_150 && summary.bytes < 8 << 20, "{summary:?}");

    let last = user_data(&shop.get("gd/track05.bin"));
    let start = 549_150 - last.len() / 2048;
    let expected = format!(
        "5\n1 0 4 2352 track01.bin 0\n2 450 0 2352 track02.raw 0\n3 45000 4 2352 track03.bin 0\n\
         4 45450 0 2352 track04.raw 0\n5 {start} 4 2352 track05.bin 0\n"
    );
    assert_eq!(text(&shop, "gd/disc.gdi"), expected);
    assert!(last[..last.len() - 150 * 2048].ends_with(&program));
    assert_eq!(shop.get("gd/track04.raw")[..4], [1, 0, 2, 0]);

    let third = user_data(&shop.get("gd/track03.bin"));
    assert_eq!(third[..19 * 2048], last[..19 * 2048]);
    assert_eq!(&third[0x25..0x2E], b"GD-ROM1/1");
    let entries = [0x4100_0000 + 45_150, 0x0100_0000 + 45_600, 0x4100_0096 + start as u32, u32::MAX];
    assert_eq!(third[0x100..0x114], [b"TOC1", entries.map(u32::to_le_bytes).as_flattened()].concat());

    let Some(isoinfo) = outside("DC_ISOINFO", "isoinfo") else { return };
    // A sparse file, with the tracks where a drive has them.
    let mut flat = fs::File::create(shop.path("flat.iso")).unwrap();
    for (lba, data) in [(45_000, &third), (start, &last)] {
        std::io::Seek::seek(&mut flat, std::io::SeekFrom::Start(lba as u64 * 2048)).unwrap();
        std::io::Write::write_all(&mut flat, data).unwrap();
    }
    for (name, bytes) in sample_files().into_iter().filter(|(name, _)| name.starts_with("levels")) {
        let arguments = ["-i", "flat.iso", "-T", "45000", "-J", "-x", &format!("/{name};1")];
        assert!(shop.run(&isoinfo, &arguments) == bytes, "{name}");
    }
}

#[test]
fn nothing_of_the_users_is_replaced_and_a_failure_leaves_the_old_image() {
    let shop = Workshop::new();
    let disc = shop.sample_disc(&[9, 0], Layout::AudioData);
    disc.write(shop.path("gd/one.gdi"), Format::Gdi).unwrap();
    assert_refused(disc.write(shop.path("gd/two.gdi"), Format::Gdi), &["two.gdi", "one.gdi", "its own folder"]);
    assert_refused(disc.write(shop.path("a\"b.cue"), Format::Cue), &["cannot quote"]);

    let listing = || fs::read_dir(shop.path("gd")).unwrap().map(|file| fs::read(file.unwrap().path()).unwrap());
    let before: Vec<_> = listing().collect();
    shop.put("files/two.dots.tar.gz", "another size");
    assert_refused(disc.write(shop.path("gd/one.gdi"), Format::Gdi), &["changed"]);
    assert!(listing().eq(before));

    let mut disc = shop.disc(&[9, 0], Layout::AudioData);
    disc.add_folder(shop.put("data/track03.bin", "mine").parent().unwrap()).unwrap();
    assert_refused(disc.write(shop.path("data/disc.gdi"), Format::Gdi), &["track03.bin", "among the files"]);
}

#[test]
fn padding_moves_the_files_to_the_rim() {
    if std::env::var_os("DC_SOAK").is_none_or(|value| value != "1") {
        return eprintln!("skipped: set DC_SOAK=1 to write 800 MB");
    }
    let shop = Workshop::new();
    let mut disc = shop.sample_disc(&noise(3, 5000), Layout::AudioData);
    disc.is_padded = true;
    let image = shop.image(&disc);
    assert_eq!(image.lead_out(), 357_000);
    assert!(image.files().unwrap().iter().all(|file| file.start > 356_000));
    assert_eq!((files_of(&image), image.boot_file().unwrap()), (sample_files(), noise(3, 5000)));
}
