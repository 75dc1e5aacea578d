//! Shows a crash on the television, whatever the video hardware was doing.

mod font;
mod page;

use core::cell::RefCell;

use dc_hal::av;
use dc_hal::crash::{self, Screen};
use dc_hal::interrupt::{self, Mutex};
use dc_hal::time::{self, Duration};

use crate::registers::{self, Unit};
use crate::video::signal;
use crate::{ColorDepth, Config, Mode, Resolution, memory};
use page::{COLUMNS, Page, ROWS};

const BACKGROUND: u16 = 0x100C;
const INK: u16 = 0xEF7D;
const CELL: [usize; 2] = [font::WIDTH + 1, font::HEIGHT + 2];
/// The margins are what a television may crop.
const CORNER: [usize; 2] = [(640 - COLUMNS * CELL[0]) / 2, (480 - ROWS * CELL[1]) / 2];
const THREE_FIELDS: Duration = Duration::from_millis(60);

static PAGE: Mutex<RefCell<Page>> = Mutex::new(RefCell::new(Page::new()));

/// Has a panic or fault shown on the television from now on.
///
/// Starting a [`Gpu`](crate::Gpu) or a [`Framebuffer`](crate::Framebuffer) does this too. Call it in a program that has
/// neither, or that could crash sooner.
pub fn enable_crash_screen() {
    crash::set_screen(&Screen { write: |bytes| with_page(|page| page.write(bytes)), show: || with_page(show) });
}

fn with_page(action: impl FnOnce(&mut Page)) {
    interrupt::free(|cs| _ = PAGE.borrow(cs).try_borrow_mut().map(|mut page| action(&mut page)));
}

fn show(page: &mut Page) {
    if page.is_empty() {
        return;
    }
    registers::reset(Unit::All);
    let mode = Mode::detect(&Config::new().with_resolution(Resolution::High).with_color_depth(ColorDepth::Rgb565));
    signal::set_mode(mode);
    signal::select(0, mode.line_bytes());
    // If the bus to that register has hung, the output stays as it was, which is most likely right.
    _ = av::set_video_output(mode.cable());
    signal::show();
    // Flycast notices drawing only once a field has begun with this framebuffer.
    _ = time::wait_until(THREE_FIELDS, || false);
    draw(page);
    // The picture is out before the host hears that the program has ended.
    _ = time::wait_until(THREE_FIELDS, || false);
}

fn draw(page: &Page) {
    let screen = memory::buffer_address(0);
    for pair in 0..640 * 480 / 2 {
        // SAFETY: this is video memory, which nothing else uses any more.
        unsafe { screen.add(pair).write_volatile(u32::from(BACKGROUND) * 0x1_0001) };
    }
    for (row, line) in page.lines().iter().enumerate() {
        for (column, &character) in line.iter().enumerate().filter(|&(_, &character)| character > b' ') {
            let corner = (CORNER[1] + row * CELL[1]) * 640 + CORNER[0] + column * CELL[0];
            for [x, y] in font::pixels(character) {
                // SAFETY: as above; it takes writes of 16 bits.
                unsafe { screen.cast::<u16>().add(corner + y * 640 + x).write_volatile(INK) };
            }
        }
    }
}
