//! Discs are built, and read back.

use std::collections::BTreeMap;
use std::fs::{self, File};

use dc_disc::{Layout, Rule, TrackKind};

use crate::support::*;

#[test]
fn both_layouts_give_back_what_went_in() {
    for layout in LAYOUTS {
        let shop = Workshop::new();
        let program = noise(9, 10_001);
        let mut disc = shop.sample_disc(&program, layout);
        disc.header.set_title("Round trip").unwrap();
        let image = shop.image(&disc);
        assert!(files_of(&image) == sample_files());
        assert!(image.boot_file().unwrap() == program);
        assert_eq!(image.header().unwrap(), disc.header);
        assert_eq!(broken_rules(&image), [Rule::LicenceAbsent]);

        let [first, second] = image.tracks() else { panic!("{:?}", image.tracks()) };
        assert_eq!((first.start, second.start), (0, first.sectors + 11_400));
        assert_eq!((first.session, second.session, second.kind), (1, 2, TrackKind::Mode2));
        match layout {
            Layout::AudioData => assert_eq!((first.kind, second.start), (TrackKind::Audio, 11_702)),
            _ => assert_eq!((first.kind, second.sectors), (TrackKind::Mode2, 302)),
        }
        assert_eq!(layout.to_string().parse::<Layout>().unwrap(), layout);
    }
}

#[test]
fn random_trees_come_back() {
    for seed in 0..25 {
        let mut random = fastrand::Rng::with_seed(seed);
        let shop = Workshop::new();
        let mut files = BTreeMap::new();
        for number in 0..random.usize(1..150) {
            let folders: String =
                (0..random.usize(..4)).map(|_| random.choice(["a/", "b.c/", "b-c/", "é/"]).unwrap()).collect();
            let tail: String =
                (0..random.usize(..90)).map(|_| random.choice(['x', '.', ' ', '_', 'ß']).unwrap()).collect();
            let (name, bytes) = (format!("{folders}{tail}{number}"), noise(seed, random.usize(..5000)));
            shop.put(&format!("files/{name}"), &bytes);
            files.insert(name, bytes);
        }
        let mut disc = shop.disc(&[9, 0], LAYOUTS[seed as usize % 2]);
        disc.add_folder(shop.path("files")).unwrap();
        let image = shop.image(&disc);
        assert!(files_of(&image) == files, "seed {seed}");
        assert_eq!(broken_rules(&image), [Rule::LicenceAbsent], "seed {seed}");
    }
}

#[test]
fn the_same_input_gives_the_same_bytes() {
    let (one, other) = (Workshop::new(), Workshop::new());
    for (name, bytes) in sample_files().into_iter().rev() {
        let file = File::options().write(true).open(other.put(&format!("elsewhere/{name}"), bytes)).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    let mut disc = other.disc(&[9, 0], Layout::AudioData);
    disc.add_folder(other.path("elsewhere")).unwrap();
    let summary = disc.write_cdi(other.path("new folder/other name.cdi")).unwrap();
    one.image(&one.sample_disc(&[9, 0], Layout::AudioData));
    assert!(one.get("game.cdi") == other.get("new folder/other name.cdi"));
    assert_eq!((summary.bytes, summary.files), (one.get("game.cdi").len() as u64, sample_files().len() + 1));
}

#[test]
fn folders_merge_and_clashes_are_refused() {
    let shop = Workshop::new();
    for name in ["one/art/a", "two/art/b", "three/art/A", "four/ART/c", "five/1st_read.bin"] {
        shop.put(name, name);
    }
    let mut disc = shop.disc(&[9, 0], Layout::AudioData);
    disc.add_folder(shop.path("one")).unwrap();
    disc.add_folder(shop.path("two")).unwrap();
    assert_refused(disc.add_folder(shop.path("three")), &["three", "one", "same name"]);
    assert_refused(disc.add_folder(shop.path("four")), &["ART", "the folder art"]);
    assert_refused(disc.add_folder(shop.path("five")), &["boot file"]);
    assert_refused(disc.add_folder(shop.path("absent")), &["cannot read", "absent"]);
    assert_eq!(Vec::from_iter(files_of(&shop.image(&disc)).into_keys()), ["art/a", "art/b"]);
}

#[cfg(unix)]
#[test]
fn what_a_disc_cannot_hold_is_refused() {
    let shop = Workshop::new();
    let mut disc = shop.disc(&[9, 0], Layout::AudioData);
    shop.put("odd/a;1", "");
    assert_refused(disc.add_folder(shop.path("odd")), &["a;1", "rename"]);
    shop.put(&format!("long/{}", "n".repeat(104)), "");
    assert_refused(disc.add_folder(shop.path("long")), &["104 characters"]);
    shop.put("loop/file", "");
    std::os::unix::fs::symlink(".", shop.path("loop/again")).unwrap();
    assert_refused(disc.add_folder(shop.path("loop")), &["symbolic link"]);
    shop.put("special/file", "");
    shop.run("mkfifo".as_ref(), &["special/pipe"]);
    assert_refused(disc.add_folder(shop.path("special")), &["pipe", "cannot go on a disc"]);
    assert_refused(dc_disc::Image::open(shop.path("special/pipe")), &["give the path of a file"]);
}

#[test]
fn too_much_is_refused_before_anything_is_written() {
    let shop = Workshop::new();
    let mut disc = shop.disc(&[9, 0], Layout::DataData);
    let sparse = File::create(shop.put("files/film", "")).unwrap();
    sparse.set_len(5 << 30).unwrap();
    assert_refused(disc.add_folder(shop.path("files")), &["film", "5121 MiB"]);
    sparse.set_len(680 << 20).unwrap();
    disc.add_folder(shop.path("files")).unwrap();
    assert_refused(disc.write_cdi(shop.path("game.cdi")), &["remove 1 MiB"]);
    assert!(!shop.path("game.cdi").exists());
}

#[test]
fn a_failed_build_leaves_the_old_image_and_no_litter() {
    let shop = Workshop::new();
    let disc = shop.sample_disc(&[9, 0], Layout::AudioData);
    let output = shop.put("out/game.cdi", "old");
    shop.put("files/two.dots.tar.gz", "another size");
    assert_refused(disc.write_cdi(&output), &["two.dots.tar.gz", "changed"]);
    assert_eq!(shop.get("out/game.cdi"), b"old");
    assert_eq!(fs::read_dir(shop.path("out")).unwrap().count(), 1);
    assert_refused(disc.write_cdi(shop.path("files/empty")), &["among the files"]);
    assert_refused(disc.write_cdi(shop.path("out")), &["is a folder"]);
}
