//! `dc-disc`, as released.

use std::fs;
use std::path::{Path, PathBuf};

use dc_disc::{BootFile, BurnOptions, Burner, Disc, Format, Header, Image, Layout, Licence, LicenceStore, Logo};
use dc_disc::{Rule, TrackKind};

/// Writes the smallest ELF that holds the program which `assembly` describes.
pub fn write_elf(folder: &Path, assembly: &str) -> PathBuf {
    const START: u32 = 0x8C01_0000;
    let code = dc_sh4::assemble_at(assembly, START).unwrap();
    let size = code.len() as u32;
    let header = [0x464C_457F, 0x0001_0101, 0, 0, 42 << 16 | 2, 1, START, 52, 0, 0, 32 << 16 | 52, 40 << 16 | 1, 0];
    let words = header.into_iter().chain([1, 84, START, START, size, size, 7, 4]);
    let path = folder.join("my gáme.elf");
    fs::write(&path, Vec::from_iter(words.flat_map(u32::to_le_bytes).chain(code))).unwrap();
    path
}

fn disc(folder: &Path) -> Disc {
    Disc::new(BootFile::from_elf(write_elf(folder, "1: bra 1b; nop")).unwrap())
}

/// A second of mono sound, every sample of which is 0x1234.
fn wav() -> Vec<u8> {
    let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let format = words(&[16, 1 << 16 | 1, 44_100, 88_200, 16 << 16 | 2]);
    let samples = [0x34, 0x12].repeat(44_100);
    [&b"RIFF"[..], &words(&[36 + 88_200]), b"WAVEfmt ", &format, b"data", &words(&[88_200]), &samples].concat()
}

#[test]
fn a_header_keeps_what_it_is_given() {
    let mut header = Header::default();
    header.set_title("My game").unwrap();
    header.set_maker("Us").unwrap();
    header.set_product("HB-1").unwrap();
    header.set_version("1.2.3").unwrap();
    header.set_date("2024-02-29").unwrap();
    header.set_regions("EJ").unwrap();
    header.set_peripherals("0799A00").unwrap();
    let texts = [Header::title, Header::maker, Header::product, Header::version, Header::date, Header::regions];
    assert_eq!(texts.map(|read| read(&header)), ["My game", "Us", "HB-1", "V1.203", "20240229", "JE"]);
    assert_eq!([header.peripherals(), header.boot_file_name()], ["0799A00", "1ST_READ.BIN"]);
    assert!(!header.allows_vga() && Header::default().allows_vga());
    let error: Box<dyn std::error::Error> = header.set_regions("PAL").unwrap_err().into();
    assert!(error.to_string().contains("PAL"));
}

#[test]
fn a_disc_is_written_read_and_checked_in_both_layouts() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir_all(path("files/Levels")).unwrap();
    fs::write(path("files/Levels/première carte.map"), "map").unwrap();
    fs::write(path("song.wav"), wav()).unwrap();
    let mut disc = disc(folder.path());
    disc.add_folder(path("files")).unwrap();
    disc.add_audio(path("song.wav")).unwrap();
    (disc.logo, disc.licence, disc.is_padded) = (Some(Logo::default()), None, false);

    use TrackKind::{Audio, Mode2};
    for (name, kinds) in [("audio-data", &[Audio, Mode2][..]), ("data-data", &[Mode2, Audio, Mode2])] {
        disc.layout = name.parse::<Layout>().unwrap();
        let summary = disc.write_cdi(path("game.cdi")).unwrap();
        let image = Image::open(path("game.cdi")).unwrap();
        assert_eq!(summary.bytes, fs::metadata(path("game.cdi")).unwrap().len());
        assert_eq!((summary.files, summary.sectors, image.sessions()), (2, image.lead_out(), 2));
        assert_eq!(Vec::from_iter(image.tracks().iter().map(|track| track.kind)), kinds);
        assert_eq!(image.header().unwrap(), disc.header);
        assert_eq!(image.boot_file().unwrap(), [0xFE, 0xAF, 9, 0]);
        assert!(image.read_sector(image.boot_track().unwrap().start).unwrap() == image.ip_bin().unwrap()[..2048]);

        let song = image.tracks().iter().find(|track| track.kind == Audio).unwrap();
        assert_eq!(image.read_raw_sector(song.start).unwrap()[..4], [0x34, 0x12, 0x34, 0x12]);
        let map = &image.files().unwrap()[1];
        assert_eq!((map.path.as_str(), map.size), ("Levels/première carte.map", 3));
        assert_eq!(image.read_file(map).unwrap(), b"map");

        let rules = Vec::from_iter(image.check().unwrap().iter().map(|finding| finding.rule));
        assert_eq!(rules, [Rule::LicenceAbsent]);
        assert_eq!((rules[0].name(), rules[0].is_warning()), ("disc-licence-absent", false));
    }
}

#[test]
fn sheets_name_the_files_beside_them() {
    let folder = tempfile::tempdir().unwrap();
    for (name, track) in [("my gáme.cue", "my gáme (Track 02).bin"), ("disc.gdi", "track03.bin")] {
        let path = folder.path().join(name);
        disc(folder.path()).write(&path, Format::of(name).unwrap()).unwrap();
        assert!(fs::read_to_string(path).unwrap().contains(track) && folder.path().join(track).is_file());
    }
    assert_eq!(Format::default().extension(), "cdi");
}

/// The store is a folder with the bare block in `licence.bin`. The block itself cannot be among the samples.
#[test]
fn the_licence_block_is_looked_for_in_the_same_file() {
    let folder = tempfile::tempdir().unwrap();
    let store = LicenceStore::in_folder(folder.path());
    assert_eq!(store.path(), folder.path().join("licence.bin"));
    assert!(store.load().unwrap().is_none());
    fs::write(store.path(), [0; 13_312]).unwrap();
    assert!(store.load().is_err() && Licence::extract(store.path()).is_err());
}

#[test]
fn a_disc_can_be_burnt() {
    fn burn(template: &Path, logo: &Path, image: &Path, mut disc: Disc) -> dc_disc::Result<()> {
        let store = LicenceStore::for_user()?;
        store.save(&Licence::extract(template)?)?;
        (disc.licence, disc.logo) = (store.load()?, Some(Logo::from_png(logo)?));
        disc.write(image, Format::Cdi)?;
        let mut options = BurnOptions::default();
        (options.device, options.speed, options.dry_run) = (Some("1,0,0".into()), Some(4), true);
        Burner::at(Burner::find()?.path())?.burn(image, &options, &mut |step| println!("{step}"))
    }
    let _: fn(&Path, &Path, &Path, Disc) -> dc_disc::Result<()> = burn;
    assert!(Burner::at("no such burner").is_err());
}
