//! Plays moving 4:2:0 pictures, which DMA takes through the YUV converter into a stride texture.

#![no_std]
#![no_main]

use dc_hal::{Peripherals, dma::Buffer};
use dc_pvr::{Config, Error, Filter, Gpu, Layout, PixelFormat, Sprite, Style};

const COLUMNS: usize = 10;
const ROWS: usize = 8;
const MACROBLOCK_BYTES: usize = 384;

/// In a real player, a decoder would do this.
fn decode(time: usize, macroblocks: &mut [u8]) {
    for (index, macroblock) in macroblocks.chunks_mut(MACROBLOCK_BYTES).enumerate() {
        let (column, row) = (index % COLUMNS, index / COLUMNS);
        macroblock[..64].fill(40 + 20 * column as u8);
        macroblock[64..128].fill(40 + 24 * row as u8);
        macroblock[128..].fill(if (column + row + time / 30).is_multiple_of(4) { 200 } else { 110 });
    }
}

#[dc_boot::entry]
fn main(console: Peripherals) -> Result<(), Error> {
    let mut gpu = Gpu::new(console.video, console.store_queues, Config::new())?;
    let mut texture = gpu.create_texture(Layout::rows(PixelFormat::Yuv422, 16 * COLUMNS as u32, 16 * ROWS as u32)?)?;
    let buffer = || Buffer::new(COLUMNS * ROWS * MACROBLOCK_BYTES).expect("two pictures fit in RAM");
    let (mut ready, mut next) = (buffer(), buffer());
    decode(0, &mut ready);
    for time in 1.. {
        let upload = gpu.start_yuv_update(texture, ready).map_err(|(error, ..)| error)?;
        decode(time, &mut next);
        ready = next;
        (texture, next) = upload.wait()?;

        let screen = Sprite::new([0.0; 2], [640.0, 480.0], 1.0).with_uv([0.0; 2], texture.uv_extent());
        let mut frame = gpu.frame();
        frame.sprites(&Style::new().with_texture(&texture).with_filter(Filter::Nearest)).sprite(&screen);
        frame.commit()?;
    }
    Ok(())
}
