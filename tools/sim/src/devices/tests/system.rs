//! Interrupts, channel-2 DMA, video memory, video timing and the G2 bus.

use super::Random;
use super::bench::Bench;
use super::rendering::{WHOLE, small_screen};
use super::steps::*;
use crate::Rule;
use crate::devices::bus::to_bytes;
use crate::devices::clock::CYCLES_PER_SECOND;
use crate::devices::{Cable, Host, Setup, Width};

#[test]
fn the_highest_unmasked_level_is_requested_until_its_event_is_cleared() {
    let mut bench = Bench::new();
    bench.run_to_frame(1);
    assert_eq!(bench.devices.irl(), 15);
    for (masks, irl) in [(0x6910, 13), (0x6920, 11), (0x6930, 9)] {
        bench.put(0x005F_0000 + masks, 8);
        assert_eq!(bench.devices.irl(), irl);
    }
    bench.put(EVENTS, 8);
    assert_eq!((bench.devices.irl(), bench.get(EVENTS) & 24), (15, 16));
}

#[test]
fn the_two_views_of_video_memory_alias() {
    let mut bench = Bench::new();
    bench.put_words(TEXTURES + 0x1000, &[1, 2, 3, 4]);
    bench.put_as(TEXTURES + 0x100E, Width::Word, 0xABCD);
    assert_eq!(bench.get_words(VRAM + 0x800, 2), [1, 3]);
    assert_eq!(bench.get_words(VRAM + 0x40_0800, 2), [2, 0xABCD_0004]);
    assert_eq!(bench.get_as(VRAM + 0x40_0807, Width::Byte), 0xAB);
    bench.assert_clean();
}

#[test]
fn channel_2_takes_time_to_reach_either_view_or_the_tile_accelerator() {
    let mut bench = small_screen();
    let send = |bench: &mut Bench, destination, words: &[u32]| {
        bench.ram.channel2_source = 0x0C20_0000;
        bench.ram.dma_write(0x0C20_0000, &to_bytes(words));
        bench.put_words(0x005F_6800, &[destination, 4 * words.len() as u32, 1]);
        assert_eq!(bench.get(0x005F_6808), 1);
        bench.await_event(1 << 19);
        assert_eq!(bench.get_words(0x005F_6804, 2), [0, 0]);
    };
    let words: Vec<u32> = (0..1000).collect();
    bench.put(0x005F_6888, 1);
    send(&mut bench, 0x1100_0000, &words);
    send(&mut bench, 0x1301_0000, &words);
    assert_eq!(bench.get_words(TEXTURES, 1000), words);
    assert_eq!(bench.get_words(VRAM + 0x1_0000, 1000), words);

    bench.send_scene(&[]);
    bench.begin_lists();
    send(&mut bench, TA, &[polygon(OPAQUE, PLAIN, WHOLE, 1.0, 0xFF12_3456), vec![0; 8]].concat());
    (1..5).for_each(|list| bench.send_list(list, &[]));
    bench.render();
    assert_eq!((bench.pixel(3, 3), bench.ram.channel2_transfers), (0xFF12_3456, 3));
    bench.assert_clean();
}

#[test]
fn each_standard_mode_suits_its_cable_and_runs_at_its_rate() {
    // FB_R_CTRL, SPG_CONTROL, SPG_LOAD and the line of the vblank interrupt.
    let vga = [0x80_0001, 0x100, 0x020C_0359, 0x208];
    let televisions = [
        ([1, 0x150, 0x020C_0359, 0x102], 59.94),
        ([1, 0x140, 0x0106_0359, 0x102], 59.83),
        ([1, 0x190, 0x0270_035F, 0x134], 50.0),
        ([1, 0x180, 0x0138_035F, 0x134], 49.92),
    ];
    for cable in [Cable::Vga, Cable::Rgb, Cable::Composite] {
        for (mode, rate) in televisions.into_iter().chain([(vga, 59.94)]) {
            let mut bench = Bench::with(Setup { cable, ..Setup::default() });
            bench.set_pvr(&[(0x44, mode[0]), (0xD0, mode[1]), (0xD8, mode[2]), (0xCC, mode[3])]);
            bench.await_frames(2);
            let found = 100_000.0 / bench.time(|bench| bench.await_frames(100));
            assert!((found - rate).abs() < 0.01, "{found} Hz for {rate}");
            let suits = (mode == vga) == (cable == Cable::Vga);
            assert_eq!(bench.broken(), if suits { vec![] } else { vec![Rule::VideoMode] });
        }
    }
}

/// The lines and fields are those that lxdream's testdisp.c expects of a console.
#[test]
fn an_interlaced_counter_counts_half_lines() {
    let mut bench = Bench::with(Setup { cable: Cable::Rgb, ..Setup::default() });
    bench.set_pvr(&[(0xD8, 0x0270_035F), (0xCC, 0x0015_0136)]);
    let status = [16, 8, 16, 8].map(|event| {
        bench.await_event(event);
        bench.get(PVR + 0x10C)
    });
    assert_eq!(status, [0x202A, 0x226C, 0x242B, 0x266D]);
}

#[test]
fn hblank_comes_on_one_line_or_on_many() {
    for (setting, expected) in [(100, 1), (0x1000 | 100, 6), (0x2000, 525)] {
        let mut bench = Bench::new();
        bench.set_pvr(&[(0xC8, setting)]);
        bench.run_to_frame(1);
        let mut count = 0;
        while bench.devices.frames() == 1 {
            count += 1;
            bench.put(EVENTS, 32);
            bench.wait(EVENTS, 32, 32);
        }
        // The single line's interrupt comes once more, in the frame that ends the loop.
        assert_eq!(count, expected + u32::from(expected == 1));
    }
}

#[test]
fn interlaced_fields_are_woven_and_low_resolutions_doubled() {
    let mut bench = Bench::with(Setup { cable: Cable::Rgb, ..Setup::default() });
    bench.put_words(VRAM, &[1, 2, 3, 4]);
    bench.set_pvr(&[(0x44, 0xD), (0x50, 0), (0x54, 4), (0x5C, 2 << 20 | 1 << 10)]);
    let blues = |bench: &mut Bench| bench.devices.picture().rgb.chunks(3).map(|pixel| pixel[2]).collect::<Vec<_>>();
    assert_eq!(blues(&mut bench), [1, 2, 3, 4]);
    bench.set_pvr(&[(0xD0, 0x140), (0xE8, 0x100)]);
    assert_eq!(blues(&mut bench), [1, 1, 1, 1, 3, 3, 3, 3]);
    bench.set_pvr(&[(0xE8, 8), (0x40, 9)]);
    assert_eq!(blues(&mut bench), [9; 640 * 480]);
}

#[test]
fn sound_dma_fills_sound_ram_and_can_be_suspended() {
    let mut bench = Bench::new();
    let words: Vec<u32> = (0..64).collect();
    bench.put_words(0x0C20_0000, &words);
    bench.put(0x005F_78BC, 0x4659_007F);
    bench.put_words(0x005F_7800, &[0x0080_1000, 0x0C20_0000, 0x8000_0100, 0, 4, 1, 1, 1]);
    bench.run_for(100_000);
    assert_eq!(bench.get(0x005F_7818), 1);
    bench.put(0x005F_781C, 0);
    bench.await_event(1 << 15);
    assert_eq!(bench.get_words(0x0080_1000, 64), words);
    bench.assert_clean();
}

#[test]
fn the_clock_counts_seconds_from_where_it_is_set() {
    let mut bench = Bench::new();
    for (offset, value) in [(8, 1), (4, 0xFFFF), (0, 7), (4, 0)] {
        bench.put(0x0071_0000 + offset, value);
    }
    bench.run_for(3 * CYCLES_PER_SECOND);
    bench.wait(0x005F_688C, 0x31, 0);
    assert_eq!(bench.get_words(0x0071_0000, 2), [8, 2]);
    bench.assert_clean();
}

#[test]
fn no_access_to_an_unknown_address_goes_unreported() {
    let mut bench = Bench::new();
    bench.unlock_drive();
    let holes =
        [0x680C, 0x690C, 0x6C00, 0x7000, 0x7400, 0x7884, 0x7C1C, 0x800C, 0x8400, 0xA000].map(|low| 0x005F_0000 + low);
    for address in
        holes.into_iter().chain([0x0040_0000, 0x0060_0000, 0x0070_0048, 0x0100_0000, 0x0480_0000, 0x1400_0000])
    {
        bench.wait(0x005F_688C, 0x31, 0);
        bench.get(address);
        assert!(bench.broken().contains(&Rule::Unmodelled), "reading {address:#x}");
        bench.put(address, 0);
        assert!(bench.broken().contains(&Rule::Unmodelled), "writing {address:#x}");
    }
}

#[test]
fn random_register_traffic_is_survived() {
    let (mut bench, mut random) = (Bench::new(), Random(3));
    bench.unlock_drive();
    for _ in 0..if std::env::var_os("DC_SOAK").is_some_and(|value| value == "1") { 3_000_000 } else { 30_000 } {
        let (block, words) = random.pick(&[
            (0x6800, 40),
            (0x6900, 22),
            (0x6C00, 36),
            (0x7080, 8),
            (0x7400, 48),
            (0x7800, 48),
            (0x8000, 90),
        ]);
        let (address, noise) = (0x005F_0000 + block + 4 * random.below(words), random.word());
        let values = [
            0,
            1,
            1,
            0xA0,
            1 << 31,
            0x0C00_0000,
            0x0080_0000,
            0x6155_407F,
            0x8843_407F,
            0x4659_007F,
            noise & 0xFFE0,
            noise,
        ];
        match random.below(4) {
            0 => _ = bench.get(address),
            _ => bench.put(address, random.pick(&values)),
        }
        bench.run_for(random.below(5000).into());
        bench.devices.take_reports();
        assert!(bench.devices.next_event() > bench.now);
    }
}
