//! Burning, with a mock in place of the program and the drive.
//! These tests start after the check of the licence block, which they cannot assume to have.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::*;
use crate::sector::{DATA, RAW};
use crate::{BootFile, Disc, Layout};

const BLANK: &str = "ATIP info from disk:\n  Is not erasable\n  ATIP start of lead out: 359849 (79:59/74)\n";

struct Bench {
    folder: TempDir,
    image: Image,
    options: BurnOptions,
}

impl Bench {
    fn new(layout: Layout) -> Self {
        Self::with_songs(layout, &[])
    }

    fn with_songs(layout: Layout, songs: &[Vec<i16>]) -> Self {
        let folder = TempDir::with_prefix("a drive's $HOME ").unwrap();
        let mut disc = Disc::new(BootFile::from_bytes((0..=255).cycle().take(5000).collect()));
        disc.layout = layout;
        for (index, samples) in songs.iter().enumerate() {
            let path = folder.path().join(format!("{index}.wav"));
            let sample_format = hound::SampleFormat::Int;
            let spec = hound::WavSpec { channels: 2, sample_rate: 44_100, bits_per_sample: 16, sample_format };
            let mut writer = hound::WavWriter::create(&path, spec).unwrap();
            samples.iter().for_each(|&sample| writer.write_sample(sample).unwrap());
            writer.finalize().unwrap();
            disc.add_audio(path).unwrap();
        }
        disc.write_cdi(folder.path().join("game.cdi")).unwrap();
        let image = Image::open(folder.path().join("game.cdi")).unwrap();
        let options = BurnOptions { device: Some(folder.path().display().to_string()), speed: Some(4), dry_run: false };
        let bench = Self { folder, image, options };
        bench.set("atip", BLANK);
        bench.set("msinfo-after", "0,11702\n");
        bench
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn set(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// Gives what was reported.
    fn burn_with(&self, program: &str) -> Result<String> {
        let mock = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mock-burner");
        std::os::unix::fs::symlink(mock, self.path(program)).unwrap();
        let mut reported = String::new();
        let burner = Burner::at(self.path(program))?;
        burner.record(&self.image, &self.options, &mut |step| reported += &format!("{step}\n"))?;
        Ok(reported)
    }

    fn writes(&self) -> Vec<String> {
        let log = fs::read_to_string(self.path("log")).unwrap_or_default();
        log.lines().filter(|line| line.contains("-tao")).map(String::from).collect()
    }

    fn burnt(&self, track: &str) -> Vec<u8> {
        fs::read(self.path(track)).unwrap()
    }

    fn sectors(&self, start: u32, count: u32) -> Vec<u8> {
        self.image.read_extent(start, count * DATA as u32).unwrap()
    }
}

#[test]
fn audio_data_is_burnt_in_two_sessions() {
    let bench = Bench::new(Layout::AudioData);
    assert!(!bench.burn_with("cdrecord").unwrap().contains("warning"));
    assert_eq!(
        bench.writes(),
        ["-v -tao -multi speed=4 -audio -swab track01.raw", "-v -tao -eject speed=4 -xa track02.iso"]
    );
    assert!(bench.burnt("track01.raw") == [0; 300 * RAW]);
    assert!(bench.burnt("track02.iso") == bench.sectors(11_702, 302));
}

#[test]
fn data_data_is_burnt_wherever_the_second_session_starts() {
    let bench = Bench::new(Layout::DataData);
    bench.set("msinfo-after", "0,11704\n");
    bench.burn_with("wodim").unwrap();
    assert_eq!(bench.writes()[0], "-v -tao -multi speed=4 -xa track01.iso");
    assert!(bench.burnt("track01.iso") == bench.sectors(0, 300));
    assert!(bench.burnt("track02.iso") == bench.sectors(11_702, 302));
}

#[test]
fn audio_tracks_are_burnt_whole_in_the_first_session() {
    let songs = [310, 320].map(|sectors| Vec::from_iter((0..sectors * RAW / 2).map(|index| (index + sectors) as i16)));
    for (layout, options, names) in [
        (Layout::AudioData, "-audio -swab track01.raw -audio -swab track02.raw", ["track01.raw", "track02.raw"]),
        (
            Layout::DataData,
            "-xa track01.iso -audio -swab track02.raw -audio -swab track03.raw",
            ["track02.raw", "track03.raw"],
        ),
    ] {
        let bench = Bench::with_songs(layout, &songs);
        bench.set("msinfo-after", &format!("0,{}\n", bench.image.boot_track().unwrap().start));
        bench.burn_with("cdrecord").unwrap();
        assert_eq!(bench.writes()[0], format!("-v -tao -multi speed=4 {options}"));
        for (name, samples) in names.iter().zip(&songs) {
            assert!(bench.burnt(name).into_iter().eq(samples.iter().flat_map(|sample| sample.to_le_bytes())), "{name}");
        }
    }
}

#[test]
fn files_keep_their_addresses_when_the_drive_starts_early() {
    let bench = Bench::new(Layout::AudioData);
    bench.set("msinfo-after", "0,11700\n");
    bench.burn_with("cdrecord").unwrap();
    let track = bench.burnt("track02.iso");
    assert!(track.starts_with(&bench.sectors(11_702, 19)));
    assert!(track[(11_721 - 11_700) * DATA..] == bench.sectors(11_721, 283));
}

#[test]
fn cdrskin_gets_mode_1_and_a_warning() {
    let bench = Bench::new(Layout::AudioData);
    assert!(bench.burn_with("cdrskin").unwrap().contains("Mode 1"));
    assert_eq!(bench.writes()[1], "-v -tao -eject speed=4 -data track02.iso");
}

#[test]
fn a_rewritable_disc_gets_a_warning() {
    let bench = Bench::new(Layout::AudioData);
    bench.set("atip", &BLANK.replace("not ", ""));
    assert!(bench.burn_with("cdrecord").unwrap().contains("CD-RW"));
}

#[test]
fn trouble_stops_the_burn_at_once() {
    let small = BLANK.replace("359849", "12005");
    for (file, text, cause, writes) in [
        ("atip", "wodim: No disk / Wrong disk!", "No disk / Wrong disk!", 0),
        ("atip", &small, "holds 12005", 0),
        ("msinfo", "0,11702\n", "has been written to", 0),
        ("msinfo", "wodim: Cannot read first writable address\n", "has been written to", 0),
        ("broken", "", "failed on session 1", 1),
        ("msinfo-after", "", "multi-session", 1),
        ("msinfo-after", "0,11704\n", "data-data layout", 1),
    ] {
        let bench = Bench::new(Layout::AudioData);
        bench.set(file, text);
        let message = bench.burn_with("cdrecord").unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
        assert_eq!(bench.writes().len(), writes, "{message}");
    }
}

#[test]
fn a_dry_run_leaves_the_drive_alone() {
    let mut bench = Bench::new(Layout::AudioData);
    bench.options.dry_run = true;
    let reported = bench.burn_with("cdrecord").unwrap();
    assert!(reported.contains("-audio -swab track01.raw\n") && reported.ends_with("-xa track02.iso\n"), "{reported}");
    assert!(!bench.path("log").exists());

    let mut assumed = String::new();
    Burner::default().record(&bench.image, &bench.options, &mut |step| assumed += &format!("{step}\n")).unwrap();
    assert!(assumed.contains("\ncdrecord ") && assumed.ends_with("-xa track02.iso\n"), "{assumed}");
}

/// Real wodim parses its whole command line before it opens the drive, which here does not exist.
#[test]
fn real_wodim_accepts_the_options() {
    let Ok(wodim) = Burner::at("wodim") else { return eprintln!("skipped: wodim is not on PATH") };
    let mut bench = Bench::with_songs(Layout::DataData, &[vec![1; 2], vec![2; 2]]);
    bench.options.device = Some(bench.path("absent").display().to_string());
    let drive = Drive::new(&wodim, &bench.options).unwrap();
    assert!(drive.writes_mode2());
    for session in Session::both(&bench.image).unwrap() {
        session.extract(bench.folder.path(), 0).unwrap();
        let mut command = std::process::Command::new(wodim.path());
        let output = command.args(drive.write_arguments(&session)).current_dir(&bench.folder).output().unwrap();
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(complaint.contains("Cannot open SCSI driver"), "{complaint}");
    }
}

/// cdrskin's emulated drive takes neither audio nor `-multi`, which leaves the last session.
#[test]
fn real_cdrskin_accepts_the_last_session_on_its_emulated_drive() {
    let Ok(cdrskin) = Burner::at("cdrskin") else { return eprintln!("skipped: cdrskin is not on PATH") };
    let mut bench = Bench::new(Layout::AudioData);
    bench.options.device = Some("stdio:/dev/null".into());
    let drive = Drive::new(&cdrskin, &bench.options).unwrap();
    assert!(!drive.writes_mode2());
    let [_, last] = Session::both(&bench.image).unwrap();
    last.extract(bench.folder.path(), 0).unwrap();
    let mut command = std::process::Command::new(cdrskin.path());
    command.arg("--allow_emulated_drives").args(drive.write_arguments(&last));
    let output = command.current_dir(&bench.folder).output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && said.contains("= 302 sectors"), "{output:?}");
}
