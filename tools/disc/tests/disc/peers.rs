//! Agreement with tools that others wrote.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::process::Command;

use dc_disc::{Image, Layout, Licence, Logo, Track, TrackKind};

use crate::support::*;

fn user_data(image: &Image, track: &Track) -> Vec<u8> {
    (track.start..track.end()).flat_map(|lba| image.read_sector(lba).unwrap()).collect()
}

fn data_tracks(image: &Image) -> impl Iterator<Item = &Track> {
    image.tracks().iter().filter(|track| track.kind != TrackKind::Audio)
}

#[test]
fn cdirip_extracts_both_layouts() {
    let Some(cdirip) = outside("DC_CDIRIP", "cdirip") else { return };
    for layout in LAYOUTS {
        let shop = Workshop::new();
        let image = shop.image(&shop.sample_disc(&noise(1, 9999), layout));
        let said = String::from_utf8(shop.run(&cdirip, &["game.cdi", ".", "-iso", "-raw", "-full"])).unwrap();
        assert!(said.contains("Found 2 session(s)"), "{said}");
        for track in data_tracks(&image) {
            assert!(
                said.contains(&format!("Mode2/2336  Size: {:<6}  LBA: {:<6}", track.sectors, track.start)),
                "{said}"
            );
            assert!(shop.get(&format!("tdata{:02}.iso", track.number)) == user_data(&image, track));
        }
        assert!(layout != Layout::AudioData || shop.get("taudio01.raw") == vec![0; 302 * 2352]);
    }
}

#[test]
fn isoinfo_lists_and_extracts_every_file() {
    let Some(isoinfo) = outside("DC_ISOINFO", "isoinfo") else { return };
    for layout in LAYOUTS {
        let shop = Workshop::new();
        let image = shop.image(&shop.sample_disc(&[9, 0], layout));
        // The whole CD as a drive shows it, so that the second session is the way in.
        let mut whole = Vec::new();
        for track in data_tracks(&image) {
            whole.resize(track.start as usize * 2048, 0);
            whole.extend(user_data(&image, track));
        }
        shop.put("cd.iso", whole);
        let session = image.boot_track().unwrap().start.to_string();
        let ask = |options: &[&str]| shop.run(&isoinfo, &[&["-i", "cd.iso", "-T", &session], options].concat());
        let paths = |options: &[&str]| {
            let listing = String::from_utf8_lossy(&ask(options)).into_owned();
            Vec::from_iter(listing.lines().filter(|line| line.ends_with(";1")).map(String::from))
        };

        let files = sample_files();
        let long = paths(&["-J", "-f"]);
        assert_eq!(long.len(), files.len() + 1);
        // isoinfo shows only the low byte of each character.
        for (name, bytes) in files.iter().filter(|(name, _)| name.is_ascii()) {
            let path = format!("/{name};1");
            assert!(long.contains(&path), "{path} is not in {long:?}");
            assert!(ask(&["-J", "-x", &path]) == *bytes, "{path}");
        }

        let short = paths(&["-f"]);
        assert_eq!(BTreeSet::from_iter(&short).len(), files.len() + 1);
        let others = short.iter().filter(|path| *path != "/1ST_READ.BIN;1");
        let contents: BTreeSet<Vec<u8>> = others.map(|path| ask(&["-x", path])).collect();
        assert!(contents == files.into_values().collect());
    }
}

/// `DC_EDC_FILTER` reads raw Mode 2 Form 1 sectors and writes them with sync, address, EDC and ECC made afresh.
#[test]
fn another_encoder_gives_the_same_error_codes() {
    let Some(filter) = outside("DC_EDC_FILTER", "edc-filter") else { return };
    let shop = Workshop::new();
    let image = shop.image(&shop.sample_disc(&noise(1, 9999), Layout::DataData));
    let addresses = data_tracks(&image).flat_map(|track| track.start..track.end());
    let ours: Vec<u8> = addresses.flat_map(|lba| image.read_raw_sector(lba).unwrap()).collect();
    let mut blanked = ours.clone();
    blanked.chunks_mut(2352).for_each(|sector| sector[2072..].fill(0));
    let input = File::open(shop.put("sectors", blanked)).unwrap();
    assert!(Command::new(filter).stdin(input).output().unwrap().stdout == ours);
}

#[test]
fn another_descrambler_gives_the_program_back() {
    let Some(scramble) = outside("DC_SCRAMBLE", "scramble") else { return };
    for size in [2, 32, 65, 4097, 123_456, (4 << 20) + 70_001] {
        let shop = Workshop::new();
        let program = noise(size as u64, size);
        let image = shop.image(&shop.disc(&program, Layout::AudioData));
        shop.put("scrambled", image.read_file(&image.files().unwrap()[0]).unwrap());
        shop.run(&scramble, &["-d", "scrambled", "plain"]);
        assert!(shop.get("plain") == program, "{size} bytes");
    }
}

#[test]
fn makeip_gives_the_same_header_slots_and_logo() {
    let Some(makeip) = outside("DC_MAKEIP", "makeip") else { return };
    let shop = Workshop::new();
    let logo = concat!(env!("CARGO_MANIFEST_DIR"), "/logo.png");
    let fields = "Area Symbols: JE\nProduct No: HB-0042\nVersion: V2.105\nRelease Date: 20240229\n\
                  SW Maker Name: Maker\nGame Title: A Title\n";
    shop.put("ip.txt", fields);
    shop.run(&makeip, &["-l", logo, "ip.txt", "IP.BIN"]);

    let mut disc = shop.disc(&[9, 0], Layout::AudioData);
    disc.header.set_regions("JE").unwrap();
    disc.header.set_product("HB-0042").unwrap();
    disc.header.set_version("2.1.5").unwrap();
    disc.header.set_date("2024-02-29").unwrap();
    disc.header.set_maker("Maker").unwrap();
    disc.header.set_title("A Title").unwrap();
    disc.logo = Some(Logo::from_png(logo).unwrap());
    disc.licence = Some(Licence::extract(shop.path("IP.BIN")).unwrap());
    let (ours, theirs) = (shop.image(&disc).ip_bin().unwrap(), shop.get("IP.BIN"));
    assert!(ours[..0x3800] == theirs[..0x3800], "all before bootstrap 1");
    assert!(ours[0x3820..0x5820] == theirs[0x3820..0x5820], "the logo");
}

#[test]
fn images_made_by_genisoimage_and_cdi4dc_are_read_and_pass_the_check() {
    let Some(cdi4dc) = outside("DC_CDI4DC", "cdi4dc") else { return };
    let Some(genisoimage) = outside("DC_GENISOIMAGE", "genisoimage") else { return };
    let shop = Workshop::new();
    let program = noise(1, 9999);
    let ours = shop.image(&shop.sample_disc(&program, Layout::AudioData));
    shop.put("IP.BIN", ours.ip_bin().unwrap());
    let boot_file = ours.files().unwrap().into_iter().find(|file| file.path == "1ST_READ.BIN").unwrap();
    shop.put("files/1ST_READ.BIN", ours.read_file(&boot_file).unwrap());

    for (session, layout) in [(&["-C", "0,11702"][..], &[][..]), (&[], &["-d"])] {
        let options = ["-G", "IP.BIN", "-J", "-joliet-long", "-input-charset", "utf-8", "-r", "-o", "cd.iso", "files"];
        shop.run(&genisoimage, &[session, &options].concat());
        shop.run(&cdi4dc, &[&["cd.iso", "theirs.cdi"], layout].concat());
        let theirs = Image::open(shop.path("theirs.cdi")).unwrap();
        assert!(files_of(&theirs) == sample_files());
        assert!(theirs.boot_file().unwrap() == program);
        assert_eq!(broken_rules(&theirs), broken_rules(&ours), "{:?}", theirs.check());
        fs::remove_file(shop.path("theirs.cdi")).unwrap();
    }
}
