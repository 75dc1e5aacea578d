//! Saves and dates.

use dc_formats::vmu::{Eyecatch, Icon, Save, Timestamp};

#[test]
fn a_save_comes_back_and_any_damage_is_noticed() {
    let mut random = fastrand::Rng::with_seed(1);
    let frames = [1, 2, 3].map(|step| Icon::frame(|x, y| (x * step + y) as u8));
    for _ in 0..200 {
        let data: Vec<u8> = (0..random.usize(1..2000)).map(|_| random.u8(..)).collect();
        let mut save = Save::new("Label", "A description", Icon::new([7; 16], &frames[..random.usize(1..=3)]), &data);
        save.eyecatch = [
            Eyecatch::None,
            Eyecatch::Direct(&[1; 8064]),
            Eyecatch::Palette256(&[2; 4544]),
            Eyecatch::Palette16(&[3; 2048]),
        ][random.usize(..4)];
        let mut file = save.to_bytes().unwrap();
        assert_eq!((Save::parse(&file), file.len()), (Ok(save), 512 * save.blocks()));
        assert!(Save::parse(&file[..random.usize(..file.len() - 511)]).is_err());
        let damaged = random.usize(..file.len() - 511);
        file[damaged] ^= 1 << random.u8(..8);
        assert!(Save::parse(&file).is_err());
    }
}

#[test]
fn what_the_header_cannot_hold_is_refused() {
    let icon = Icon::new([0; 16], &[[0; 512]]);
    for (save, cause) in [
        (Save::new("Seventeen letters", "", icon, &[]), "16 bytes"),
        (Save::new("", &"x".repeat(33), icon, &[]), "32 bytes"),
        (Save::new("", "", Icon::new([0; 16], &[]), &[]), "1 to 3 frames"),
        (Save::new("", "", icon, &[0; 1 << 17]), "fit a card"),
    ] {
        assert!(save.to_bytes().unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn weekdays_count_from_monday() {
    for (year, month, day, weekday) in [(2000, 1, 1, 5), (1999, 9, 9, 3), (2024, 2, 29, 3), (2100, 3, 1, 0)] {
        assert_eq!(Timestamp { year, month, day, ..Timestamp::default() }.weekday(), weekday);
    }
}
