//! What the driver costs the processor. Each draws 10,000 vertices into a frame, and drops it.

use core::hint::black_box;

use dc_boot::testing::Bencher;
use dc_hal::Peripherals;
use dc_pvr::{Config, Control, Frame, Gpu, Style, Vertex};

const STRIPS: usize = 500;
const STRIP: [(); 20] = [(); 20];
/// Off the screen, so that the simulator has little to do.
const VERTEX: Vertex = Vertex::new(-9.0, -9.0, 1.0);

fn time(bencher: &mut Bencher, console: Peripherals, draw: impl Fn(&mut Frame<'_>)) {
    let mut gpu = Gpu::new(console.video, console.store_queues, Config::new()).unwrap();
    bencher.iter(|| draw(&mut gpu.frame()));
}

#[dc_boot::bench]
fn no_vertices(bencher: &mut Bencher, console: Peripherals) {
    time(bencher, console, |_| {});
}

#[dc_boot::bench]
fn strips_of_20(bencher: &mut Bencher, console: Peripherals) {
    time(bencher, console, |frame| {
        let (mut batch, vertex, strip) = (frame.draw(&Style::new()), black_box(VERTEX), black_box(&STRIP[..]));
        (0..STRIPS).for_each(|_| batch.strip_with(strip, |()| vertex));
    });
}

#[dc_boot::bench]
fn reserved_strips_of_20(bencher: &mut Bencher, console: Peripherals) {
    time(bencher, console, |frame| {
        let (mut batch, vertex, length) = (frame.draw(&Style::new()), black_box(VERTEX), black_box(STRIP.len()));
        let mut reserved = batch.reserve(STRIPS * length).unwrap();
        for _ in 0..STRIPS {
            // SAFETY: the strips are whole, and add up to what was reserved.
            unsafe {
                (1..length).for_each(|_| reserved.send(Control::More, vertex));
                reserved.send(Control::Last, vertex);
            }
        }
    });
}
