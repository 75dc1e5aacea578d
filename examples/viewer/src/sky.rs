//! An evening sky behind the model.

use dc_pvr::{Color, Frame, Style, Vertex};

/// Fractions of the way down the screen, and their colours.
const BANDS: [(f32, Color); 4] = [
    (0.0, Color::rgb(36, 42, 104)),
    (0.4, Color::rgb(104, 88, 164)),
    (0.75, Color::rgb(222, 138, 164)),
    (1.0, Color::rgb(255, 200, 156)),
];
const DEPTH: f32 = 0.001;

pub const VERTICES: usize = 2 * BANDS.len();

pub fn draw(frame: &mut Frame<'_>, [width, height]: [f32; 2]) {
    let rows = BANDS.map(|(down, color)| [0.0, width].map(|x| Vertex::new(x, down * height, DEPTH).with_color(color)));
    frame.draw(&Style::new()).strip(rows.as_flattened());
}
