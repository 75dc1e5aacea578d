//! A VMU's files.

use alloc::vec::Vec;
use alloc::{format, vec};

use dc_hal::Peripherals;
use dc_maple::{Error, Icon, Maple, Save, Slot, Vmu};

use crate::{act, observe, pass, start};

fn card(maple: &Maple) -> Vmu<'_> {
    maple.vmu(Slot::A1).unwrap()
}

fn blocks(seed: u8, count: usize) -> Vec<u8> {
    (0..512 * count).map(|index| (index / 3) as u8 ^ seed).collect()
}

#[dc_boot::test]
fn a_save_is_created_replaced_listed_and_deleted(console: Peripherals) {
    let maple = Maple::new(console.maple);
    let vmu = card(&maple);
    let empty = vmu.start_list().wait().unwrap();
    for data in [&b"first"[..], &[9; 700]] {
        let save = Save::new("Test", "A test", Icon::new([0xF00F; 16], &[[1; 512]]), data);
        let writing = vmu.start_write("TEST.SAV", save.to_bytes().unwrap());
        assert!(!writing.is_done() && vmu.start_list().wait() == Err(Error::Busy));
        writing.wait().unwrap();
        assert_eq!(Save::parse(&vmu.start_read("TEST.SAV").wait().unwrap()), Ok(save));
        assert_eq!(vmu.start_list().wait().unwrap().free_blocks, empty.free_blocks - save.blocks());
    }
    vmu.start_delete("TEST.SAV").wait().unwrap();
    assert_eq!((vmu.start_read("TEST.SAV").wait(), vmu.start_list().wait()), (Err(Error::NotFound), Ok(empty)));
}

#[dc_boot::test(timeout = 120)]
fn a_pull_after_any_block_leaves_the_file_old_or_new_and_the_rest_whole(console: Peripherals) {
    let mut maple = start(console, &["A1 answer"]);
    card(&maple).start_write("OTHER", blocks(1, 2)).wait().unwrap();
    let mut old = None;
    for new in [Some(blocks(2, 2)), Some(blocks(3, 1)), None] {
        let change = |maple: &Maple, file: &Option<Vec<u8>>| match file {
            Some(bytes) => card(maple).start_write("FILE", bytes.clone()).wait(),
            None => card(maple).start_delete("FILE").wait(),
        };
        for written in 1.. {
            act(&format!("A1 unplug after {written}"));
            let result = change(&maple, &new);
            pass(&mut maple, 3);
            assert!(maple.vmu(Slot::A1).is_none());
            act("A1 plug again");
            pass(&mut maple, 20);
            let found = card(&maple).start_read("FILE").wait().ok();
            assert!(found == new || found == old && result == Err(Error::Removed), "after {written}");
            assert!(card(&maple).start_read("OTHER").wait() == Ok(blocks(1, 2)));
            // The next write takes back whatever the pull has left behind.
            card(&maple).start_write("OTHER", blocks(1, 2)).wait().unwrap();
            assert_eq!(observe("A1 free"), format!("{}", 198 - found.as_ref().map_or(0, |bytes| bytes.len() / 512)));
            if result.is_ok() {
                assert!(written >= 2);
                break;
            } else if found != old {
                change(&maple, &old).unwrap();
            }
        }
        old = new;
    }
}

#[dc_boot::test(timeout = 60)]
fn a_minigame_on_a_fragmented_or_full_card_reads_back_or_fails(console: Peripherals) {
    let maple = start(console, &["A1 fill 12", "A1 fragment"]);
    let vmu = card(&maple);
    let before = vmu.start_read("FILLER___001").wait().unwrap();
    assert_eq!(vmu.start_write_minigame("GAME", blocks(1, 7)).wait(), Err(Error::Full { needed: 7, free: 6 }));
    vmu.start_write_minigame("GAME", blocks(1, 6)).wait().unwrap();
    assert_eq!(vmu.start_write("MORE", vec![1]).wait(), Err(Error::Full { needed: 1, free: 0 }));
    assert!(vmu.start_read("GAME").wait() == Ok(blocks(1, 6)) && vmu.start_read("FILLER___001").wait() == Ok(before));
    assert_eq!(vmu.start_list().wait().unwrap().find("GAME").unwrap().first_block, 0);
}

#[dc_boot::test(timeout = 60)]
fn a_write_outlasts_short_faults_and_reports_long_ones(console: Peripherals) {
    let mut maple = start(console, &["A1 answer"]);
    for (seed, (line, result)) in (0..).zip([
        ("+9..+20 A1 silent", Ok(())),
        ("+10..+30 A1 busy", Ok(())),
        ("+11..+16 A unplug", Ok(())),
        ("+12 A2 plug rumble", Ok(())),
        ("+9..+110 A1 silent", Err(Error::NoAnswer)),
        ("+9..+140 A1 busy", Err(Error::NoAnswer)),
        ("+1..+62 A1 worn", Err(Error::Faulty)),
    ]) {
        act(line);
        assert_eq!(card(&maple).start_write("FILE", blocks(seed, 2)).wait(), result, "{line}");
        pass(&mut maple, 20);
        assert!(card(&maple).start_read("FILE").wait() == Ok(blocks(seed.min(3), 2)), "{line}");
    }
    act("+10 A1 plug vmu");
    assert_eq!(card(&maple).start_delete("FILE").wait(), Err(Error::Removed));
    assert_eq!(observe("A1 writes"), "0");
}

#[dc_boot::test]
fn an_unformatted_card_says_so_and_can_be_formatted(console: Peripherals) {
    let maple = start(console, &["A1 erase"]);
    assert_eq!(card(&maple).start_list().wait(), Err(Error::Unformatted));
    card(&maple).start_format().wait().unwrap();
    assert_eq!((card(&maple).start_list().wait().unwrap().free_blocks, observe("A1 free").as_str()), (200, "200"));
}

#[dc_boot::test]
fn stopping_the_driver_completes_the_block_under_way(console: Peripherals) {
    let mut maple = start(console, &["A1 answer"]);
    let writing = card(&maple).start_write("FILE", blocks(1, 9));
    pass(&mut maple, 15);
    let maple = Maple::new(maple.free());
    assert_eq!(writing.wait(), Err(Error::Removed));
    assert_eq!(card(&maple).start_list().wait().unwrap().free_blocks, 200);
}
