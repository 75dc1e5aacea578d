//! Every mode, on every cable and in every region; and the plain framebuffer.

use alloc::{format, vec};

use dc_boot::testing::{observe, screenshot};
use dc_hal::{Peripherals, time::Instant};
use dc_pvr::{Cable, Color, ColorDepth, Config, Error, Framebuffer, Gpu, Resolution, Sprite, Style, Television};

use crate::card::{BLACK, BLUE, GREEN, QUARTERS, RED, WHITE, is_near};

/// Checks pixels of a screen of 640x480, where the runner can see them.
#[track_caller]
fn check_screen(expected: &[([u32; 2], Color)]) {
    let Some(size) = observe("screen size") else { return };
    assert_eq!(size, "640 480");
    for ([x, y], color) in expected {
        let found = Color(u32::from_str_radix(&observe(&format!("screen pixel {x} {y}")).unwrap(), 16).unwrap());
        assert!(is_near(found, *color), "({x}, {y}) is {found:06X?}, and should be {color:06X?}");
    }
}

fn draw_quarters(gpu: &mut Gpu) {
    let mut frame = gpu.frame();
    let [width, height] = frame.size().map(|side| side as f32 / 2.0);
    for (color, corner) in QUARTERS.into_iter().zip([[0.0, 0.0], [width, 0.0], [0.0, height], [width, height]]) {
        frame.sprites(&Style::new().with_color(color)).sprite(&Sprite::new(corner, [width, height], 1.0));
    }
    frame.commit().unwrap();
    gpu.finish().unwrap();
}

fn check_mode(gpu: &mut Gpu, cable: Cable, television: Television) {
    let mode = gpu.mode();
    let scan = if mode.width() == 640 { "interlaced" } else { "progressive" };
    let (sync, rate, scan) = match (cable, television) {
        (Cable::Vga, _) => ("vga", 60, "progressive"),
        (_, Television::Pal) => ("pal", 50, scan),
        _ => ("ntsc", 60, scan),
    };
    assert_eq!((mode.cable(), mode.refresh_rate()), (cable, rate));
    draw_quarters(gpu);
    let start = Instant::now();
    (0..2).for_each(|_| gpu.wait_for_vblank().unwrap());
    let micros = start.elapsed().as_micros() as u32;
    assert!(micros.abs_diff(2_000_000 / rate) < 300, "two fields took {micros} microseconds in {mode:?}");
    if let Some(signal) = observe("video signal") {
        assert_eq!(signal, format!("{sync} {rate} {scan}"));
    }
    check_screen(&[([0, 0], RED), ([320, 237], GREEN), ([319, 242], BLUE), ([639, 479], WHITE)]);
}

/// The console's own standard comes first, and is not asked for.
fn check_every_mode(console: Peripherals, cable: Cable, own: Television) {
    let (mut video, mut queues) = (console.video, console.store_queues);
    for resolution in [Resolution::High, Resolution::Low] {
        let mut gpu = Gpu::new(video, queues, Config::new().with_resolution(resolution)).unwrap();
        check_mode(&mut gpu, cable, own);
        for television in [Television::Ntsc, Television::Pal, Television::Pal60] {
            gpu.set_television(television).unwrap();
            if television != own && cable != Cable::Vga {
                check_mode(&mut gpu, cable, television);
            }
            assert_eq!(gpu.mode().television(), (cable != Cable::Vga).then_some(television));
        }
        (video, queues) = gpu.free();
    }
}

macro_rules! consoles {
    ($($name:ident: $machine:literal, $cable:ident, $own:ident;)*) => {$(
        #[dc_boot::test(machine = $machine)]
        fn $name(console: Peripherals) {
            check_every_mode(console, Cable::$cable, Television::$own);
        }
    )*};
}

consoles! {
    every_mode_on_vga_in_japan: "cable=vga region=japan", Vga, Ntsc;
    every_mode_on_vga_in_the_usa: "cable=vga region=usa", Vga, Ntsc;
    every_mode_on_vga_in_europe: "cable=vga region=europe", Vga, Pal;
    every_mode_on_rgb_in_japan: "cable=rgb region=japan", Rgb, Ntsc;
    every_mode_on_rgb_in_the_usa: "cable=rgb region=usa", Rgb, Ntsc;
    every_mode_on_rgb_in_europe: "cable=rgb region=europe", Rgb, Pal;
    every_mode_on_composite_in_japan: "cable=composite region=japan", Composite, Ntsc;
    every_mode_on_composite_in_the_usa: "cable=composite region=usa", Composite, Ntsc;
    every_mode_on_composite_in_europe: "cable=composite region=europe", Composite, Pal;
    every_mode_on_composite_in_brazil: "cable=composite region=usa broadcast=pal-m", Composite, Pal60;
}

#[dc_boot::test(machine = "cable=rgb region=europe")]
fn low_resolution_fills_a_pal_screen(console: Peripherals) {
    let config = Config::new().with_resolution(Resolution::Low).with_television(Television::Pal);
    let mut gpu = Gpu::new(console.video, console.store_queues, config).unwrap();
    draw_quarters(&mut gpu);
    screenshot("low-pal");
}

/// Naming a machine gives the next test a new one: after this, Flycast misses a lone rendered frame.
#[dc_boot::test(machine = "cable=vga")]
fn the_framebuffer_shows_what_was_drawn_once_it_is_flipped(console: Peripherals) {
    let (mut video, mut queues) = (console.video, console.store_queues);
    for (depth, bytes) in [(ColorDepth::Rgb565, 2), (ColorDepth::Rgb888, 4)] {
        let config = Config::new().with_resolution(Resolution::Low).with_color_depth(depth);
        let mut screen = Framebuffer::new(video, queues, config).unwrap();
        assert!(matches!(screen.copy_page(&[0; 32]), Err(Error::Unsuitable(_))));
        screen.copy_page(&vec![255; 320 * 240 * bytes]).unwrap();
        check_screen(&[([300, 300], BLACK)]);
        screen.flip().unwrap();

        screen.clear(BLUE);
        screen.fill([-5, -5], [106, 56], RED);
        screen.fill([300, 200], [u32::MAX; 2], GREEN);
        screen.fill([i32::MAX, i32::MIN], [u32::MAX; 2], WHITE);
        screen.set_pixel([151, 100], WHITE);
        screen.draw([-1, 150], 2, &QUARTERS);
        check_screen(&[([300, 300], WHITE)]);
        screen.flip().unwrap();
        check_screen(&[([201, 101], RED), ([202, 101], BLUE), ([639, 479], GREEN), ([302, 200], WHITE)]);
        check_screen(&[([300, 200], BLUE), ([0, 300], GREEN), ([0, 302], WHITE), ([639, 300], BLUE)]);
        screenshot(&format!("framebuffer-{bytes}"));
        (video, queues) = screen.free();
    }
}
