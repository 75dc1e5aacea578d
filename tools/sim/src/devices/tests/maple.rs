//! Controllers, hot-plugging and VMUs.

use std::path::Path;

use super::bench::Bench;
use super::steps::*;
use crate::Rule;
use crate::devices::{Devices, InputScript, Setup};

const CONTROLLER: u32 = 0x0100_0000;
const ABSENT: u32 = u32::MAX;

fn scripted(script: &str, vmu: Option<&Path>) -> Bench {
    let input = InputScript::parse(script, Path::new("test")).unwrap();
    let mut bench = Bench::with(Setup { input, vmu: vmu.map(Path::to_owned), ..Setup::default() });
    bench.set_up_maple();
    bench
}

impl Bench {
    /// The reply's first word, at `frame`.
    fn probe(&mut self, frame: u64, port: u32, device: u32) -> u32 {
        self.run_to_frame(frame);
        self.maple(port, device, 1, &[]);
        self.get(MAPLE_REPLY)
    }

    fn vmu_read(&mut self, block: u32) -> [u32; 128] {
        self.maple(0, 1, 11, &[STORAGE, block << 24]);
        assert_eq!(self.get_words(MAPLE_REPLY, 3), [0x8201_0008, STORAGE, block << 24]);
        self.get_words(MAPLE_REPLY + 12, 128).try_into().unwrap()
    }
}

#[test]
fn a_controller_reports_what_the_script_does() {
    let mut bench = scripted("2..4 A press start x\n3 A stick 1 -1\n3 A trigger left 1", None);
    for (frame, expected) in [(1, [0xFFFF, 0x8080_8080]), (2, [0xFBF7, 0x8080_8080]), (4, [0xFF00_FFFF, 0x8080_00FF])] {
        bench.run_to_frame(frame);
        bench.maple(0, 0x20, 9, &[CONTROLLER]);
        assert_eq!(bench.get_words(MAPLE_REPLY, 4), [0x0321_0008, CONTROLLER, expected[0], expected[1]]);
    }
    bench.assert_clean();
}

#[test]
fn junk_fills_only_the_inputs_that_are_not_advertised() {
    let mut bench = scripted("0 A junk", None);
    let reports = [(); 8].map(|()| {
        bench.maple(0, 0x20, 9, &[CONTROLLER]);
        [bench.get(MAPLE_REPLY + 8), bench.get(MAPLE_REPLY + 12)]
    });
    assert!(reports.iter().all(|[buttons, axes]| buttons | 0xF901 == 0xFFFF && axes & 0xFFFF == 0x8080));
    assert!(reports.iter().any(|[buttons, axes]| *buttons != 0xFFFF && axes >> 16 != 0x8080));
}

#[test]
fn a_late_reply_is_lost_and_holds_the_wire() {
    let mut bench = scripted("0 A1 slow 0.5\n2 A1 slow 40", None);
    let replies = [(1, 1), (2, 1), (3, 0x20), (5, 0x20)].map(|(frame, device)| bench.probe(frame, 0, device));
    assert_eq!(replies, [0x1C01_0005, ABSENT, ABSENT, 0x1C21_0005]);
}

#[test]
fn filling_a_card_leaves_its_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = scripted("0 A1 fill 2", Some(&folder.path().join("card.bin")));
    assert_eq!(bench.vmu_read(254)[..2], [0xFFFC_FFFC, 0x0002_FFFA]);
    bench.vmu_write(0, &[1; 128]);
    bench.assert_clean();
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_rumble_pack_has_one_motor_and_must_be_stopped() {
    for (effects, is_wrong) in [(&[0x001A_7001][..], true), (&[0x001A_7011], true), (&[0x001A_7011, 0x10], false)] {
        let mut bench = scripted("0 A2 plug rumble", None);
        effects.iter().for_each(|&effect| bench.maple(0, 2, 14, &[0x0001_0000, effect]));
        bench.devices.finish();
        assert_eq!(bench.broken(), Vec::from_iter(is_wrong.then_some(Rule::Rumble)), "{effects:x?}");
    }
}

#[test]
fn devices_come_and_go() {
    let mut bench = scripted("5..40 C plug controller\n10..30 C2 plug vmu\n20..22 C busy", None);
    let replies = [(4, 0x20), (5, 0x20), (6, 2), (10, 0x20), (17, 0x20), (18, 2), (20, 0x20), (30, 0x20), (40, 0x20)];
    assert_eq!(
        replies.map(|(frame, device)| bench.probe(frame, 2, device)),
        [ABSENT, 0x1CA0_8005, ABSENT, ABSENT, 0x1CA2_8005, 0x1C82_8005, 0x00A2_80FC, 0x1CA0_8005, ABSENT]
    );
    bench.assert_clean();
}

#[test]
fn an_empty_port_takes_the_whole_timeout_and_vblank_can_start_a_transfer() {
    let mut bench = scripted("", None);
    assert!((1.0..1.1).contains(&bench.time(|bench| bench.maple(3, 0x20, 1, &[]))));
    bench.put(MAPLE_REPLY, 0);
    bench.put(0x005F_6C10, 1);
    bench.run_to_frame(2);
    assert_eq!(bench.get(MAPLE_REPLY), ABSENT);
}

#[test]
fn a_vmu_starts_formatted_and_keeps_its_blocks_in_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("card.bin");
    let data = std::array::from_fn(|index| index as u32 * 0x0101_0301);
    let mut bench = scripted("", Some(&file));
    let (root, fat) = (bench.vmu_read(255), bench.vmu_read(254));
    assert_eq!((root[0], &root[16..21]), (0x5555_5555, &[0xFF, 0x00FE_00FF, 0x00FD_0001, 13, 0x001F_00C8][..]));
    assert_eq!([fat[0], fat[120], fat[126], fat[127]], [0xFFFC_FFFC, 0xFFFA_FFFC, 0x00FC_00FB, 0xFFFA_FFFA]);
    bench.vmu_write(199, &data);
    bench.assert_clean();
    assert_eq!(std::fs::read(&file).unwrap()[199 * 512 + 4..][..4], [1, 3, 1, 1]);
    assert_eq!(scripted("", Some(&file)).vmu_read(199), data);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_file_that_is_no_vmu_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("notes.txt"), "precious").unwrap();
    for (name, cause) in [("notes.txt", "131072 bytes"), ("missing/card.bin", "folder"), (".", "cannot read")] {
        let message = Devices::new(Setup { vmu: Some(folder.path().join(name)), ..Setup::default() }).err().unwrap();
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
    assert_eq!(std::fs::read(folder.path().join("notes.txt")).unwrap(), b"precious");
}

#[test]
fn a_save_must_be_created_and_deleted_in_a_safe_order() {
    let safe = [vec!["data", "fat", "entry"], vec!["data", "fat", "entry", "no entry", "no fat"]];
    let unsafe_ = [vec!["data", "entry"], vec!["fat", "entry", "data"], vec!["data", "fat", "entry", "no fat"]];
    for order in safe.iter().chain(&unsafe_) {
        let mut bench = scripted("", None);
        let empty_fat = bench.vmu_read(254);
        let (mut fat, mut directory) = (empty_fat, [0; 128]);
        fat[99] = 0xFFFA_FFFC;
        directory[..7].copy_from_slice(&[199 << 16 | 0x33, u32::from_le_bytes(*b"SAVE"), 0, 0, 0, 0, 1]);
        for &step in order {
            match step {
                "data" => bench.vmu_write(199, &[7; 128]),
                "fat" => bench.vmu_write(254, &fat),
                "entry" => bench.vmu_write(253, &directory),
                "no fat" => bench.vmu_write(254, &empty_fat),
                _ => bench.vmu_write(253, &[0; 128]),
            }
        }
        assert_eq!(bench.broken(), if safe.contains(order) { vec![] } else { vec![Rule::VmuWrite] }, "{order:?}");
    }
}
