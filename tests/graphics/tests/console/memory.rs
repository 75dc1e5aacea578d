//! Textures come, change and go while frames are in flight. The simulator stops if one is disturbed.

use alloc::{vec, vec::Vec};
use core::iter;

use dc_hal::{Peripherals, dma::Buffer};
use dc_pvr::{Error, Gpu, Image, Layout, PixelFormat::Rgb565, Texture};

use crate::card::*;

fn draw(gpu: &mut Gpu, texture: &Texture) {
    let mut frame = gpu.frame();
    frame.draw(&textured(texture)).strip(&square(0, 1.0, WHITE));
    frame.commit().unwrap();
}

fn fill_memory(gpu: &mut Gpu) -> Vec<Texture> {
    let mut fill =
        |side| iter::from_fn(|| gpu.create_texture(Layout::twiddled(Rgb565, side, side).unwrap()).ok()).collect();
    let [large, small]: [Vec<_>; 2] = [fill(128), fill(8)];
    large.into_iter().chain(small).collect()
}

#[dc_boot::test]
fn a_dropped_texture_outlives_the_frame_that_draws_it(console: Peripherals) {
    let mut gpu = start(console);
    let free = gpu.free_texture_memory();
    let mut texture = small_quarters(&mut gpu, Rgb565);
    let rest = fill_memory(&mut gpu);
    let black = Image::new(Rgb565, 8, 8, &[0; 128]).unwrap();
    for _ in 0..2 {
        let mut frame = gpu.frame();
        frame.draw(&textured(&texture)).strip(&square(0, 1.0, WHITE));
        drop(texture);
        assert!(matches!(frame.load_texture(&black), Err(Error::OutOfVideoMemory { wanted: 128, .. })));
        frame.commit().unwrap();
        drop(gpu.load_texture(&black).unwrap());
        check_pixels(&mut gpu, &[QUARTERS]);
        texture = small_quarters(&mut gpu, Rgb565);
    }
    drop((texture, rest));
    assert_eq!(gpu.free_texture_memory(), free);
}

#[dc_boot::test]
fn an_update_spares_the_frame_in_flight_with_or_without_free_memory(console: Peripherals) {
    let mut gpu = start(console);
    let mut texture = small_quarters(&mut gpu, Rgb565);
    let solid = |color: dc_pvr::Color| vec![Rgb565.pack(color.to_rgba()).to_le_bytes(); 64].into_flattened();
    draw(&mut gpu, &texture);
    gpu.update_texture(&mut texture, &solid(RED)).unwrap();
    check_pixels(&mut gpu, &[QUARTERS]);

    let _rest = fill_memory(&mut gpu);
    draw(&mut gpu, &texture);
    let upload = gpu.start_update(texture, Buffer::from_slice(&solid(GREEN)).unwrap()).unwrap();
    let (texture, _) = upload.wait().unwrap();
    check_pixels(&mut gpu, &[[RED; 4]]);
    draw(&mut gpu, &texture);
    check_pixels(&mut gpu, &[[GREEN; 4]]);
}

#[dc_boot::test]
fn an_upload_runs_in_the_background_and_may_be_dropped_or_forgotten(console: Peripherals) {
    let mut gpu = start(console);
    let (free, is_timed) = (gpu.free_texture_memory(), crate::has_whole_hardware());
    let start = |gpu: &mut Gpu| {
        let texture = gpu.create_texture(Layout::twiddled(Rgb565, 256, 256).unwrap()).unwrap();
        gpu.start_update(texture, Buffer::new(128 << 10).unwrap()).unwrap()
    };
    let upload = start(&mut gpu);
    assert!(!upload.is_done() || !is_timed);
    gpu.frame().commit().unwrap();
    assert!(upload.is_done());
    drop((upload, start(&mut gpu)));
    assert_eq!(gpu.free_texture_memory(), free);
    core::mem::forget(start(&mut gpu));
    assert_eq!(start(&mut gpu).wait().unwrap().1.len(), 128 << 10);
}

#[dc_boot::test]
fn an_upload_that_stalls_times_out(console: Peripherals) {
    crate::needs_whole_hardware("Flycast's DMA takes no time");
    let mut gpu = start(console);
    let texture = gpu.create_texture(Layout::twiddled(Rgb565, 256, 256).unwrap()).unwrap();
    let upload = gpu.start_update(texture, Buffer::new(128 << 10).unwrap()).unwrap();
    // SAFETY: this is SB_C2DST, and stopping the channel harms only the texture.
    unsafe { core::ptr::with_exposed_provenance_mut::<u32>(0xA05F_6808).write_volatile(0) };
    gpu.frame().commit().unwrap();
    assert!(matches!(upload.wait(), Err(Error::TimedOut(_))));
}
