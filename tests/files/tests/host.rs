//! The console's reader against the host's packer, with sound packs and damaged ones.

#![cfg_attr(target_vendor = "sega", no_std)]
#![cfg(not(target_vendor = "sega"))]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::collections::HashMap;
use std::fs;
use std::rc::Rc;

use dc_assets::{Mode, PackSettings};
use dc_engine::files::{Contents, Error, ErrorKind, Files, Host, SeekFrom};
use fastrand::Rng;

dc_engine::assets!();

const MODES: [Mode; 3] = [Mode::Raw, Mode::Fast, Mode::Balanced];

thread_local! {
    /// The bytes that this thread holds, and the most that it has held.
    static HELD: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
    /// The largest block that this thread is given.
    static LARGEST: Cell<usize> = const { Cell::new(usize::MAX) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn count(change: isize) {
    HELD.with(|held| held.update(|(now, most)| (now + change, most.max(now + change))));
}

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() > LARGEST.get() {
            return std::ptr::null_mut();
        }
        count(layout.size() as isize);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

struct Folder(HashMap<&'static str, Rc<[u8]>>);
struct Bytes(Rc<[u8]>);

impl Host for Folder {
    fn open(&self, path: &str) -> Result<Box<dyn Contents>, ErrorKind> {
        Ok(Box::new(Bytes(self.0.get(path).ok_or(ErrorKind::NotFound)?.clone())))
    }
}

impl Contents for Bytes {
    fn size(&self) -> u32 {
        self.0.len() as u32
    }

    fn read_at(&mut self, offset: u32, buffer: &mut [u8]) -> Result<(), ErrorKind> {
        buffer.copy_from_slice(&self.0[offset as usize..][..buffer.len()]);
        Ok(())
    }
}

fn mount(files: &[(&'static str, &[u8])]) -> Result<Files, Error> {
    Files::from_parts(None, Some(Rc::new(Folder(files.iter().map(|&(path, bytes)| (path, bytes.into())).collect()))))
}

fn pack(mode: Mode, files: &[(&str, &[u8])]) -> Vec<u8> {
    let (folder, mut settings) = (tempfile::tempdir().unwrap(), PackSettings::default());
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    settings.mode = mode;
    dc_assets::pack(folder.path(), &folder.path().join("a.pack"), &settings).unwrap();
    fs::read(folder.path().join("a.pack")).unwrap()
}

/// Its second block does not compress, and the others do.
fn sample(len: usize) -> Vec<u8> {
    let mut random = Rng::with_seed(len as u64);
    (0..len).map(|n| if n >> 15 == 1 || n % 9 == 0 { random.u8(..) } else { (n >> 9) as u8 }).collect()
}

#[test]
fn plain_cargo_has_the_constants_too() {
    assert_eq!((assets::TRIANGLE_OBJ.path(), assets::DATA_VERSION), ("triangle.dcmesh", 12));
    assert_eq!(assets::text::CAFE_2_TXT.path(), "text/Café (2).TXT");
}

#[test]
fn any_reads_and_seeks_match_the_original() {
    let mut random = Rng::with_seed(1);
    for (mode, len) in MODES.into_iter().flat_map(|mode| [0, 1, 32_768, 32_769, 100_000].map(|len| (mode, len))) {
        let original = sample(len);
        let files = mount(&[("resources.pack", &pack(mode, &[("packed", &original)])), ("loose", &original)]).unwrap();
        for path in ["packed", "loose"] {
            assert!(*files.read(path).unwrap() == original);
            let mut file = files.open(path).unwrap();
            for _ in 0..60 {
                if random.bool() {
                    file.seek(SeekFrom::Start(random.u64(..len as u64 + 9) & [!0, !0x7FFF][random.usize(..2)]))
                        .unwrap();
                }
                let rest = original.get(file.position() as usize..).unwrap_or_default();
                let mut bytes = vec![0; [random.usize(..9), random.usize(..70_000)][random.usize(..2)]];
                let whole = bytes.len().min(rest.len());
                let count = match random.bool() {
                    true => file.read(&mut bytes).inspect(|&count| assert_eq!(count, whole)).unwrap(),
                    false => file.try_read(&mut bytes).unwrap().unwrap(),
                };
                assert!(bytes[..count] == rest[..count] && (count == 0) == (whole == 0));
            }
            assert_eq!(file.seek(SeekFrom::End(-1 - len as i64)).unwrap_err().kind(), ErrorKind::InvalidSeek);
        }
    }
}

#[test]
fn packs_come_before_loose_files() {
    let [main, sounds] = ["a", "b"].map(|name| pack(Mode::Fast, &[(name, b"packed")]));
    let files =
        mount(&[("resources.pack", &main), ("sounds.pack", &sounds), ("a", b"loose"), ("c", b"loose")]).unwrap();
    assert_eq!(["a", "b", "./c"].map(|path| files.read(path).unwrap().len()), [6, 6, 5]);
    assert!(files.open("d").unwrap_err().to_string().starts_with("d: no such file"));
}

#[test]
fn a_stream_takes_bounded_memory() {
    let original = sample(1 << 20);
    for mode in MODES {
        let files = mount(&[("resources.pack", &pack(mode, &[("a", &original)]))]).unwrap();
        HELD.set((0, 0));
        let mut file = files.open("a").unwrap();
        while file.read(&mut [0; 1000]).unwrap() > 0 {}
        assert!((64 << 10..65 << 10).contains(&HELD.get().1), "{mode:?} took {} bytes", HELD.get().1);
    }
}

#[test]
fn no_room_for_the_decoder_is_an_error() {
    let whole = pack(Mode::Balanced, &[("a", &[7; 1000])]);
    LARGEST.set(8 << 10);
    let outcome = mount(&[("resources.pack", &whole)]).map(drop).map_err(|error| error.kind());
    LARGEST.set(usize::MAX);
    assert!(matches!(outcome, Err(ErrorKind::OutOfMemory(..11_000))), "{outcome:?}");
}

#[test]
fn damage_gives_an_error_or_the_right_bytes_with_soak() {
    let rounds = if std::env::var_os("DC_SOAK").is_some_and(|value| value == "1") { 200_000 } else { 700 };
    let (original, mut random) = (sample(5000), Rng::with_seed(2));
    for mode in MODES {
        let (whole, mut refused) = (pack(mode, &[("a", &original), ("b", b"")]), 0);
        for _ in 0..rounds {
            let mut damaged = whole.clone();
            let reach = [128, whole.len()][random.usize(..2)];
            let at = random.usize(..reach);
            match random.u8(..4) {
                0 => damaged.truncate(at),
                1 => _ = damaged.remove(at),
                _ => damaged[at] = random.u8(..),
            }
            match mount(&[("resources.pack", &damaged)]).and_then(|files| files.read("a")) {
                Ok(bytes) => assert!(*bytes == original),
                Err(error) => refused += usize::from(matches!(error.kind(), ErrorKind::Pack(_))),
            }
        }
        assert!(refused > rounds / 2, "{refused}");
    }
}
