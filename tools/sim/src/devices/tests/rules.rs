//! For each way to break a device's rule, an SH-4 program that does, and its twin that does not.

use super::program::Program;
use super::steps::*;
use super::textures::{BILINEAR, COMPRESSED, MIPMAPPED, RGB565, UNTWIDDLED};
use crate::devices::Width;
use crate::{CLOCK_HZ, Event, InputScript, Machine, Options, Rule, Stop};

const AREA: [f32; 4] = [4.0, 4.0, 20.0, 20.0];
const AV_CONTROL: u32 = 0x0070_2C00;
const SOUND_RAM: u32 = 0x0080_0000;

fn run(program: &dyn Fn(&mut Program, bool), faulty: bool, mut options: Options) -> Option<Stop> {
    options.input = InputScript::parse_line("A2 plug rumble").unwrap();
    let mut text = Program::default();
    program(&mut text, faulty);
    let mut machine = Machine::from_code(&text.assemble(), options).unwrap();
    loop {
        match machine.run(CLOCK_HZ) {
            Event::Stopped(stop) => return Some(stop),
            Event::Paused => return None,
            Event::Frame | Event::Message => {}
        }
    }
}

/// `program` is told whether to make its mistake, of which the report must mention `clue`.
#[track_caller]
fn check(rule: Rule, clue: &str, program: impl Fn(&mut Program, bool)) {
    match run(&program, true, Options::default()) {
        Some(Stop::Broken { violation, .. }) if violation.rule == rule && violation.detail.contains(clue) => {}
        other => panic!("the faulty program ended with {other:?}"),
    }
    let twin = run(&program, false, Options::default());
    assert!(matches!(twin, Some(Stop::Exit(0))), "the correct program ended with {twin:?}");
}

fn either<T>(faulty: bool, wrong: T, right: T) -> T {
    if faulty { wrong } else { right }
}

/// Like [`check`], on a screen of one tile.
#[track_caller]
fn check_drawing(rule: Rule, clue: &str, program: impl Fn(&mut Program, bool)) {
    check(rule, clue, |p, faulty| {
        p.set_up_screen([1, 1]);
        program(p, faulty);
    });
}

/// The mistake is one word, written before a frame that has a textured square.
#[track_caller]
fn check_setting(rule: Rule, clue: &str, address: u32, wrong: u32, right: u32) {
    check_drawing(rule, clue, |p, faulty| {
        p.put(address, either(faulty, wrong, right));
        p.send_scene(&[textured_square(0, RGB565 | 0x100)]);
        p.render();
    });
}

/// The mistake is in the opaque list.
#[track_caller]
fn check_list(rule: Rule, clue: &str, list: impl Fn(bool) -> Vec<u32>) {
    check_drawing(rule, clue, |p, faulty| {
        p.send_scene(&[list(faulty)]);
        p.render();
    });
}

fn square() -> Vec<u32> {
    polygon(OPAQUE, PLAIN, AREA, 1.0, !0)
}

fn textured_square(tsp: u32, texture: u32) -> Vec<u32> {
    polygon(OPAQUE, Style { flags: TEXTURED, tsp: SOLID | tsp, texture, ..PLAIN }, AREA, 1.0, !0)
}

fn square_with(index: usize, word: u32) -> Vec<u32> {
    let mut words = square();
    words[index] = word;
    words
}

fn drain_g2(p: &mut Program) {
    p.wait(0x005F_688C, 0x31, 0);
}

#[test]
fn unmodelled() {
    check(Rule::Unmodelled, "0x005f8010", |p, faulty| p.touch(PVR + either(faulty, 0x10, 0x04), Width::Long, 1));
    check(Rule::Unmodelled, "sort DMA", |p, faulty| p.put(0x005F_6820, faulty.into()));
}

#[test]
fn uninitialised() {
    check_drawing(Rule::Uninitialized, "word 2", |p, faulty| {
        p.begin_lists();
        p.burst(TA, &PLAIN.header(OPAQUE)[..either(faulty, 2, 3)]);
    });
}

#[test]
fn register_access() {
    check(Rule::RegisterAccess, "16 bits", |p, faulty| p.touch(EVENTS, either(faulty, Width::Word, Width::Long), 1));
    check(Rule::RegisterAccess, "cannot be written", |p, faulty| p.put(PVR + either(faulty, 0x10C, 0x108), 0));
    check(Rule::RegisterAccess, "has 8 bits", |p, faulty| {
        p.unlock_drive();
        p.touch(DRIVE + 0x9C, either(faulty, Width::Long, Width::Byte), 1);
    });
}

#[test]
fn dma_setup() {
    check(Rule::DmaSetup, "multiple of 32", |p, faulty| p.put(0x005F_7404, either(faulty, 0x0C20_0010, 0x0C20_0020)));
    check(Rule::DmaSetup, "GDAPRO", |p, faulty| {
        p.put(0x005F_74B8, either(faulty, 0x8843_4041, 0x8843_407F));
        p.put_words(0x005F_7404, &[0x0C1F_FFE0, 2048, 1]);
        p.put_words(0x005F_7414, &[1, 1]);
    });
    check(Rule::DmaSetup, "MDAPRO", |p, faulty| {
        p.set_up_maple();
        p.put(0x005F_6C8C, either(faulty, 0x6155_4040, 0x6155_407F));
        p.maple(0, 0x20, 1, &[]);
    });
    check(Rule::DmaSetup, "DMATCR2", |p, faulty| {
        p.put_words(0x0C20_0000, &[0; 16]);
        p.put(0xFFA0_0040, 0x8201);
        p.put(0xFFA0_0020, 0x0C20_0000);
        p.put_words(0xFFA0_0028, &[either(faulty, 1, 2), 0x12C1]);
        p.put_words(0x005F_6800, &[0x1100_0000, 64, 1]);
        p.await_event(1 << 19);
    });
}

#[test]
fn drive_locked() {
    check(Rule::DriveLocked, "locked", |p, faulty| {
        p.put(0x005F_74E4, 0x001F_FFFF);
        p.touch(0, Width::Long, either(faulty, 256, 0x8_0000));
        p.send_packet(&[0], false);
    });
}

#[test]
fn drive_protocol() {
    check(Rule::DriveProtocol, "nothing to send", |p, faulty| {
        p.unlock_drive();
        p.send_packet(&[0x11, 0, 0, 0, 2], false);
        if !faulty {
            p.await_drive(true);
        }
        p.touch(DRIVE + 0x80, Width::Word, 1);
    });
}

#[test]
fn video_mode() {
    check_drawing(Rule::VideoMode, "15.7 kHz", |p, faulty| {
        p.put(PVR + 0x44, either(faulty, 1, 0x80_0001));
        p.await_frames(4);
    });
    check_drawing(Rule::VideoMode, "bits 9:8", |p, faulty| {
        p.touch(AV_CONTROL, Width::Long, 1);
        p.put(AV_CONTROL, either(faulty, 0x301, 1));
        p.await_frames(4);
    });
}

#[test]
fn ta_init() {
    check_drawing(Rule::TaInit, "was written", |p, faulty| {
        p.begin_lists();
        p.set_pvr(&[(0x08, faulty.into()), (0x08, 0)]);
        p.send_list(OPAQUE, &[]);
    });
    check_drawing(Rule::TaInit, "read back", |p, faulty| {
        p.put(PVR + 0x144, 1 << 31);
        p.touch(PVR + either(faulty, 0x04, 0x144), Width::Long, 1);
        p.send_list(OPAQUE, &[]);
    });
}

#[test]
fn ta_sequence() {
    check_drawing(Rule::TaSequence, "opened again", |p, faulty| {
        p.begin_lists();
        p.send_list(OPAQUE, &[]);
        p.send_list(either(faulty, OPAQUE, TRANSLUCENT), &[]);
    });
    check_drawing(Rule::TaSequence, "raises no event", |p, faulty| {
        p.begin_lists();
        p.burst(TA, &[PLAIN.header(OPAQUE), [0; 8]][either(faulty, 1, 0)..].concat());
    });
    check_drawing(Rule::TaSequence, "32 bytes at a time", |p, faulty| {
        p.begin_lists();
        either(faulty, Program::put_words as fn(&mut Program, u32, &[u32]), Program::burst)(p, TA, &square());
    });
    // Half of a 64-byte vertex swallows the end of the list.
    check_drawing(Rule::TaSequence, "in the middle of", |p, faulty| {
        p.begin_lists();
        let mut words = volume(OPAQUE_MODIFIER, AREA, [1.0, 2.0], 1);
        words.truncate(either(faulty, 16, 24));
        p.burst(TA, &[&words[..], &[1; 8]].concat());
        p.begin_lists();
    });
    check_list(Rule::TaSequence, "last of its strip", |faulty| square_with(32, either(faulty, 0xE, 0xF) << 28));
    check_list(Rule::TaSequence, "after 2 vertices", |faulty| square_with(16, either(faulty, 0xF, 0xE) << 28));
    check_list(Rule::TaSequence, "before the end of", |faulty| {
        [&square()[..], &PLAIN.header(either(faulty, TRANSLUCENT, OPAQUE))].concat()
    });
    check_list(Rule::TaSequence, "clip mode", |faulty| {
        let headers = [PLAIN.header(OPAQUE), Style { flags: 3 << 16, ..PLAIN }.header(OPAQUE)];
        [square(), headers[either(faulty, 1, 0)..].concat()].concat()
    });
}

#[test]
fn early_render() {
    check_drawing(Rule::EarlyRender, "the punch-through list, which has not", |p, faulty| {
        p.begin_lists();
        (0..either(faulty, 4, 5)).for_each(|list| p.send_list(list, &[]));
        p.render();
    });
    check_drawing(Rule::EarlyRender, "before the end event", |p, faulty| {
        p.begin_lists();
        (0..4).for_each(|list| p.send_list(list, &[]));
        p.burst(TA, &[PLAIN.header(PUNCH_THROUGH), [0; 8]].concat());
        if !faulty {
            p.await_event(LIST_EVENTS[4]);
        }
        p.render();
    });
}

#[test]
fn ta_overflow() {
    // The square takes 108 bytes.
    check_setting(Rule::TaOverflow, "104 bytes", PVR + 0x130, PARAMETERS + 104, PARAMETERS + 108);
    check_drawing(Rule::TaOverflow, "TA_OL_LIMIT", |p, faulty| {
        p.put(PVR + 0x12C, OBJECT_LISTS + 0x1_0000 + 96);
        p.send_scene(&[square().repeat(either(faulty, 15, 14))]);
    });
}

#[test]
fn an_overflow_that_is_allowed_raises_its_error_bit() {
    let program = |p: &mut Program, _| {
        p.set_up_screen([1, 1]);
        p.put(PVR + 0x130, PARAMETERS + 8);
        p.send_scene(&[square()]);
        p.wait(ERRORS, 4, 4);
    };
    let options = Options { allowed: vec![Rule::TaOverflow], ..Options::default() };
    assert!(matches!(run(&program, true, options), Some(Stop::Exit(0))));
}

#[test]
fn region_array() {
    let (rule, tile) = (Rule::RegionArray, VRAM + REGIONS + 24);
    check_setting(rule, "last entry marked", tile, 0, 1 << 31);
    check_setting(rule, "dummy entry", PVR + 0x2C, REGIONS + 24, REGIONS);
    check_setting(rule, "entries' size", PVR + 0x7C, 0x0007_DF77, 0x0027_DF77);
    check_setting(rule, "no tile", tile, 0x8001_0000, 1 << 31);
    check_setting(rule, "pointer burst", PVR + 0x7C, 0x0027_DFFF, 0x0027_DF77);
    check_setting(rule, "inside one of", tile + 4, OBJECT_LISTS + 4, OBJECT_LISTS);
    check_setting(rule, "PARAM_BASE", PVR + 0x20, 0x10_0000, PARAMETERS);
    check_setting(rule, "not written in full", PVR + 0x8C, 1 << 24 | 0x800, 1 << 24 | (BACKGROUND - PARAMETERS) << 1);
    check_setting(rule, "do not make a triangle", VRAM + BACKGROUND + 28, 0, 640f32.to_bits());
    check_drawing(rule, "loop", |p, faulty| {
        p.send_scene(&[]);
        p.put(VRAM + OBJECT_LISTS, either(faulty, 0xE, 0xF) << 28 | OBJECT_LISTS);
        p.render();
    });
}

#[test]
fn vram_byte_write() {
    check(Rule::VramByteWrite, "0x04000002", |p, faulty| {
        p.put_as(TEXTURES + 2, either(faulty, Width::Byte, Width::Word), 1)
    });
}

#[test]
fn vram_overlap() {
    // The texture, at 0x800 to 0x880 of the 64-bit view, also takes up 0x400400 to 0x400440.
    check_setting(Rule::VramOverlap, "texture at 0x04000800", PVR + 0x60, 0x40_0420, 0x40_0440);
    check_setting(Rule::VramOverlap, "region array", PVR + 0x60, REGIONS - 4000, REGIONS - 4096);
    check_setting(Rule::VramOverlap, "FB_W_LINESTRIDE", PVR + 0x4C, 8, 16);
}

#[test]
fn mid_render_change() {
    let during_render = |clue, texture, change: fn(&mut Program)| {
        check_drawing(Rule::MidRenderChange, clue, |p, faulty| {
            p.send_scene(&[textured_square(0, texture)]);
            p.put(PVR + 0x14, 1);
            if !faulty {
                p.await_event(4);
            }
            change(p);
        });
    };
    during_render("the texture", RGB565, |p| p.put(TEXTURES + 64, 0));
    during_render("palette entry 3", 5 << 27, |p| p.put(PVR + 0x100C, 0));
    during_render("FB_W_SOF1", RGB565, |p| p.put(PVR + 0x60, 0));
    during_render("started before", RGB565, |p| p.put(PVR + 0x14, 1));
    during_render("the tile accelerator", RGB565, |p| p.send_scene(&[]));
}

#[test]
fn illegal_texture() {
    for (clue, tsp, wrong, right) in [
        ("not square", 0o10, MIPMAPPED, 0),
        ("not twiddled", 0, MIPMAPPED | UNTWIDDLED, MIPMAPPED),
        ("is twiddled", 0, 1 << 25, 0),
        ("stride of 0", 0, UNTWIDDLED | 1 << 25, UNTWIDDLED),
        ("format 7", 0, 7 << 27, 0),
        ("filters wrongly", BILINEAR, MIPMAPPED | COMPRESSED | 6 << 27, COMPRESSED | 6 << 27),
        ("past the end", 0, 0xF_FFF1, 0xF_FFF0),
    ] {
        check_list(Rule::IllegalTexture, clue, |faulty| textured_square(tsp, either(faulty, wrong, right)));
    }
}

#[test]
fn vertex_depth() {
    for (clue, index, wrong) in
        [("1/w = -1", 11, -1.0), ("1/w = 0", 11, 0.0), ("1/w = inf", 11, f32::INFINITY), ("x = NaN", 9, f32::NAN)]
    {
        check_list(Rule::VertexDepth, clue, |faulty| square_with(index, either(faulty, wrong, 0.5).to_bits()));
    }
}

#[test]
fn maple_busy() {
    check(Rule::MapleBusy, "MDST", |p, faulty| {
        p.set_up_maple();
        p.start_maple(0, 0x20, 1, &[]);
        p.wait(0x005F_6C18, 1, faulty.into());
        p.put(0x005F_6C18, 1);
    });
}

#[test]
fn maple_resend() {
    check(Rule::MapleResend, "again", |p, faulty| {
        p.set_up_maple();
        p.vmu_phase(9, 0, &[1; 128]);
        p.vmu_phase(9, 1, &[1; 128]);
        p.wait(MAPLE_REPLY, 0xFF, 0xFC);
        for phase in either(faulty, 2, 1)..5 {
            p.await_frames(2);
            p.vmu_phase(9, phase, &[1; 128]);
        }
    });
}

#[test]
fn vmu_write() {
    for (clue, phases) in [("phase 2 after 1", &[0, 2][..]), ("ended in the middle", &[0, 1, 2, 3])] {
        check(Rule::VmuWrite, clue, |p, faulty| {
            p.set_up_maple();
            for &phase in either(faulty, phases, &[0, 1, 2, 3, 4]) {
                p.await_frames(2);
                p.vmu_phase(9, phase, &[1; 128]);
            }
        });
    }
}

#[test]
fn rumble() {
    check(Rule::Rumble, "motor 0", |p, faulty| {
        p.set_up_maple();
        p.await_frames(8);
        p.maple(0, 2, 14, &[0x0001_0000, either(faulty, 0x001A_7000, 0x001A_7010)]);
    });
}

#[test]
fn g2_access() {
    check(Rule::G2Access, "ninth", |p, faulty| p.put_words(SOUND_RAM, &[0; 9][..either(faulty, 9, 8)]));
    check(Rule::G2Access, "was read", |p, faulty| {
        p.put(SOUND_RAM, 0);
        if !faulty {
            drain_g2(p);
        }
        p.touch(SOUND_RAM, Width::Long, 1);
    });
    check(Rule::G2Access, "DMA was running", |p, faulty| {
        p.put(0x005F_78BC, 0x4659_007F);
        p.put_words(0x005F_7800, &[SOUND_RAM, 0x0C20_0000, 0x1000, 1, 4, 1, 1, either(faulty, 0, 1)]);
        p.put(SOUND_RAM, 0);
    });
}

#[test]
fn blind_av_write() {
    check(Rule::BlindAvWrite, "without a read", |p, faulty| {
        drain_g2(p);
        p.touch(either(faulty, SOUND_RAM, AV_CONTROL), Width::Long, 1);
        p.put(AV_CONTROL, 1);
    });
}
