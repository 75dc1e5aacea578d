//! This package's assets, read from its disc. Run with `cargo dc test -p file-tests`.

#![no_std]
#![cfg(target_vendor = "sega")]

extern crate alloc;

use alloc::{format, string::ToString, vec};

use dc_boot::testing::{act, skip};
use dc_engine::asset::{Asset, Model};
use dc_engine::files::{Error, ErrorKind, Files, SeekFrom};
use dc_hal::Peripherals;
use dc_hal::time::{self, Duration, Instant};

dc_engine::assets!();

const COUNTING: &[u8] = include_bytes!("../assets/text/counting.txt");

#[dc_boot::test]
fn constants_name_packed_and_loose_files(console: Peripherals) -> Result<(), Error> {
    dc_boot::testing::require_disc();
    let files = Files::new(console.gdrom)?;
    let triangle: Asset<Model> = assets::TRIANGLE_OBJ;
    assert_eq!(dc_formats::model::Model::parse(&files.read(triangle)?).unwrap().triangle_count(), 1);
    assert_eq!(*files.read(assets::text::CAFE_2_TXT)?, *b"packed\n");
    assert_eq!(*files.read(assets::loose::NOTE_TXT)?, *b"loose\n");
    assert!(*files.read("/TEXT\\Counting.txt")? == *COUNTING);
    let is_on_disc = |path| files.disc().unwrap().open(path).is_ok();
    assert!(is_on_disc("loose/note.txt") && !is_on_disc("text/counting.txt"));
    let paths = files.list()?;
    assert!(["loose/note.txt", "text/counting.txt"].iter().all(|path| paths.contains(&path.to_string())));
    assert_eq!(files.open("drafts/idea.txt").unwrap_err().kind(), ErrorKind::NotFound);

    files.require_data_version(assets::DATA_VERSION)?;
    let stale = files.require_data_version(13).unwrap_err().to_string();
    assert!(stale.starts_with("resources.pack: its data version is 12"), "{stale}");
    Ok(())
}

#[dc_boot::test(machine = "loader=ip")]
fn under_dcload_the_host_stands_in_for_the_disc(console: Peripherals) -> Result<(), Error> {
    let files = Files::new(console.gdrom)?;
    assert!(files.disc().is_none());
    assert!(*files.read("text/counting.txt")? == *COUNTING);
    assert_eq!(*files.read("Loose/Note.txt")?, *b"loose\n");
    assert_eq!(files.open("absent").unwrap_err().kind(), ErrorKind::NotFound);
    Ok(())
}

#[dc_boot::test]
fn a_later_pack_hides_earlier_files_and_may_be_balanced(console: Peripherals) -> Result<(), Error> {
    let mut files = Files::new(console.gdrom)?;
    files.mount(assets::EXTRA_PACK)?;
    assert_eq!(*files.read(assets::loose::NOTE_TXT)?, *b"patched\n");
    let squares = files.read("squares.txt")?;
    let expected = (0..3000_u32).flat_map(|n| format!("{:>15}\n", n % 100 * (n % 100)).into_bytes());
    assert!(squares.iter().copied().eq(expected));
    Ok(())
}

#[dc_boot::test]
fn streams_seek_in_packed_and_loose_files(console: Peripherals) -> Result<(), Error> {
    dc_boot::testing::require_disc();
    let files = Files::new(console.gdrom)?;
    let loose = files.disc().unwrap().read("resources.pack").unwrap();
    assert!(loose.len() > 32 << 10, "it must have several blocks");
    for (path, expected) in [(assets::text::COUNTING_TXT.path(), COUNTING), ("resources.pack", &loose)] {
        let mut file = files.open(path)?;
        for (start, len) in [(32_760, 20), (1, 2), (0, 32_769), (expected.len() - 3, 10), (expected.len() + 1, 1)] {
            let mut bytes = vec![0; len];
            file.seek(SeekFrom::Start(start as u64))?;
            let count = file.read(&mut bytes)?;
            let rest = expected.get(start..).unwrap_or_default();
            assert!(bytes[..count] == rest[..len.min(rest.len())], "{path} at {start}");
        }
    }
    Ok(())
}

#[dc_boot::test]
fn loading_in_the_background_never_waits_for_the_drive(console: Peripherals) -> Result<(), Error> {
    dc_boot::testing::require_disc();
    let files = Files::new(console.gdrom)?;
    let mut loads = [assets::text::COUNTING_TXT.path(), "loose/note.txt", "absent"].map(|path| files.start_load(path));
    let mut frames = 0;
    loop {
        let start = Instant::now();
        if loads.each_mut().map(|load| load.is_done()) == [true; 3] {
            break;
        }
        // Well under a seek.
        assert!(start.elapsed() < Duration::from_millis(30));
        time::delay(Duration::from_millis(10));
        frames += 1;
    }
    let [counting, note, absent] = loads.map(|load| load.wait());
    assert!(frames >= 2 && *counting? == *COUNTING && *note? == *b"loose\n");
    assert_eq!(absent.err().map(|error| error.kind()), Some(ErrorKind::NotFound));
    Ok(())
}

#[dc_boot::test]
fn a_stream_carries_on_after_the_lid_was_opened(console: Peripherals) -> Result<(), Error> {
    dc_boot::testing::require_disc();
    let files = Files::new(console.gdrom)?;
    let (mut file, mut bytes) = (files.open(assets::text::COUNTING_TXT)?, vec![0; COUNTING.len()]);
    if !act("disc open") {
        skip("needs the simulator");
    }
    assert!(matches!(file.read(&mut bytes).unwrap_err().kind(), ErrorKind::Disc(_)));
    assert!(act("disc close"));
    while files.disc().unwrap().remount().is_err() {
        time::delay(Duration::from_millis(100));
    }
    file.read_exact(&mut bytes)?;
    assert!(bytes == COUNTING);
    Ok(())
}
