//! Pacing, overflow and recovery.

use dc_hal::Peripherals;
use dc_hal::time::{self, Duration};
use dc_pvr::{Affects, Config, Error, Gpu, Sprite, Style, Vertex};

use crate::card::*;

/// They are all in the first tile, and cover the middle of the first square's first quarter.
fn draw_triangles(gpu: &mut Gpu, count: usize) -> Result<(), Error> {
    let mut frame = gpu.frame();
    for left in (0..count).rev() {
        let color = if left == 0 { GREEN } else { RED };
        let corners = [[8.0, 8.0], [8.0, 30.0], [30.0, 8.0]].map(|[x, y]| Vertex::new(x, y, 1.0).with_color(color));
        frame.draw(&Style::new()).strip(&corners);
    }
    frame.commit()
}

const LAST_TRIANGLE: [[dc_pvr::Color; 4]; 1] = [[GREEN, GREY, GREY, GREY]];

#[dc_boot::test(timeout = 20)]
fn six_hundred_simple_frames_take_six_hundred_vblanks(console: Peripherals) {
    let mut gpu = start(console);
    gpu.wait_for_vblank().unwrap();
    let first = gpu.vblanks();
    (0..600).for_each(|frame| draw_triangles(&mut gpu, frame % 2).unwrap());
    gpu.finish().unwrap();
    assert_eq!(gpu.vblanks() - first, 600);
}

#[dc_boot::test]
fn the_next_frame_is_built_while_this_one_renders(console: Peripherals) {
    crate::needs_whole_hardware("Flycast does not time a render by its pixels");
    let mut gpu = start(console);
    let first = gpu.vblanks();
    for _ in 0..10 {
        let mut frame = gpu.frame().translucent();
        let mut layers = frame.sprites(&Style::new());
        (0..3).for_each(|_| layers.sprite(&Sprite::new([0.0; 2], [640.0, 480.0], 1.0)));
        time::delay(Duration::from_millis(12));
        frame.commit().unwrap();
        assert!(!gpu.is_finished());
    }
    gpu.finish().unwrap();
    // One after the other, they would take twenty.
    assert!(gpu.vblanks() - first <= 12);
    let statistics = gpu.statistics();
    assert_eq!((statistics.frames, statistics.dropped, statistics.vertices), (10, 0, 12));
    let times = [statistics.build_time, statistics.wait_time, statistics.render_time];
    assert_eq!(times.map(|time| time.as_millis()), [12, 4, 12]);
}

#[dc_boot::test]
fn five_hundred_triangles_in_one_tile_are_all_drawn(console: Peripherals) {
    let mut gpu = start(console);
    let mut frame = gpu.frame();
    for number in 0..500 {
        // Each covers one pixel, and the styles alternate so that no two share an entry.
        let (x, y) = ((number % 25) as f32 + 0.25, (number / 25) as f32 + 0.25);
        let corners = [[x, y], [x, y + 0.7], [x + 0.7, y]].map(|[x, y]| Vertex::new(x, y, 1.0).with_color(GREEN));
        frame.draw(&Style::new().with_shadows(number % 2 == 0)).strip(&corners);
    }
    frame.commit().unwrap();
    check(&mut gpu, "crowd", &LAST_TRIANGLE);
    if crate::has_whole_hardware() {
        assert!((0..500).all(|number| is_near(shown(number % 25, number / 25), GREEN)));
        assert_eq!(gpu.statistics().tile_entries, 33 * 16);
    }
}

#[dc_boot::test]
fn one_vertex_too_many_drops_the_frame_before_anything_is_overwritten(console: Peripherals) {
    const LIMIT: usize = 3000;
    let mut gpu = start_with(console, CONFIG.with_vertices(LIMIT));
    let texture = small_quarters(&mut gpu, dc_pvr::PixelFormat::Rgb565);
    let (largest, corners) = (textured(&texture).with_highlights(true), square(1, 1.0, WHITE));
    let indices: alloc::vec::Vec<_> = (0..=LIMIT).collect();
    let too_many = Err(Error::TooManyVertices { limit: LIMIT });

    // A full frame of the largest vertices fits, in one strip or in the strips that waste most.
    for length in [LIMIT, 3, 10] {
        let mut frame = gpu.frame();
        let mut batch = frame.draw(&largest);
        indices[..LIMIT].chunks(length).for_each(|strip| batch.strip_with(strip, |index| corners[index % 4]));
        assert_eq!((frame.vertices_left(), frame.commit()), (0, Ok(())));
    }
    draw_triangles(&mut gpu, LIMIT / 3).unwrap();

    let mut frame = gpu.frame();
    frame.draw(&largest).strip_with(&indices, |index| corners[index % 4]);
    assert_eq!(frame.commit(), too_many);
    let mut frame = gpu.frame();
    let mut sprites = frame.sprites(&largest);
    (0..=LIMIT / 4).for_each(|_| sprites.sprite(&Sprite::new([0.0; 2], [8.0; 2], 1.0)));
    assert_eq!(frame.commit(), too_many);
    let mut frame = gpu.frame().opaque_volumes();
    frame.volume_with(Affects::Inside, &indices[..=LIMIT / 3], |_| [[1.0; 3]; 3]);
    assert_eq!(frame.commit(), too_many);

    check_pixels(&mut gpu, &LAST_TRIANGLE);
    assert_eq!(gpu.statistics().dropped, 3);
    assert_eq!(draw_triangles(&mut gpu, 1), Ok(()));
}

#[dc_boot::test(machine = "allow=ta-overflow")]
fn full_tile_lists_drop_the_frame_and_the_next_is_whole(console: Peripherals) {
    crate::needs_whole_hardware("Flycast has no tile lists");
    let mut gpu = start_with(console, CONFIG.with_tile_entries(1000));
    let screen = [[0.0, 0.0], [0.0, 480.0], [640.0, 0.0], [640.0, 480.0]].map(|[x, y]| Vertex::new(x, y, 1.0));
    draw_triangles(&mut gpu, 1).unwrap();
    for _ in 0..2 {
        let mut frame = gpu.frame();
        (0..40).for_each(|_| frame.draw(&Style::new()).strip(&screen));
        assert_eq!(frame.commit(), Err(Error::TileListsFull));
        check_pixels(&mut gpu, &LAST_TRIANGLE);
        draw_triangles(&mut gpu, 2).unwrap();
    }
    check_pixels(&mut gpu, &LAST_TRIANGLE);
}

#[dc_boot::test]
fn a_frame_may_be_dropped_or_forgotten(console: Peripherals) {
    let mut gpu = start(console);
    gpu.frame().cut_out().draw(&Style::new()).strip(&square(0, 2.0, RED));
    let mut frame = gpu.frame();
    frame.draw(&Style::new()).strip(&square(0, 2.0, RED));
    core::mem::forget(frame);
    draw_triangles(&mut gpu, 1).unwrap();
    check_pixels(&mut gpu, &LAST_TRIANGLE);
}

#[dc_boot::test]
fn a_render_that_never_ends_times_out(console: Peripherals) {
    crate::needs_whole_hardware("Flycast cannot stop a render");
    let mut gpu = start(console);
    draw_triangles(&mut gpu, 0).unwrap();
    for value in [2, 0] {
        // SAFETY: this is SOFTRESET, and stopping the core harms only the picture.
        unsafe { core::ptr::with_exposed_provenance_mut::<u32>(0xA05F_8008).write_volatile(value) };
    }
    assert!(matches!(draw_triangles(&mut gpu, 0), Err(Error::TimedOut(_))));
    draw_triangles(&mut gpu, 1).unwrap();
    check_pixels(&mut gpu, &LAST_TRIANGLE);
}

#[dc_boot::test]
fn buffers_that_do_not_fit_are_refused(console: Peripherals) {
    let config = Config::new().with_vertices(100_000);
    assert_eq!(Gpu::new(console.video, console.store_queues, config).unwrap_err(), Error::BuffersTooLarge);
}
