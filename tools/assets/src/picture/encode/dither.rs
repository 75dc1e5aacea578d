//! Floyd and Steinberg's error diffusion.

use crate::picture::{Picture, Rgba};

/// Steps ahead and down, with their sixteenths of the error.
const SHARES: [(isize, usize, f32); 4] = [(1, 0, 7.0), (-1, 1, 3.0), (0, 1, 5.0), (1, 1, 1.0)];

/// The texels of a picture. `nearest` gives a colour's texel, and what that shows.
pub(super) fn diffuse(picture: &Picture, strength: f32, mut nearest: impl FnMut(Rgba) -> (u16, Rgba)) -> Vec<u16> {
    let width = picture.width as usize;
    let mut texels = vec![0; picture.pixels.len()];
    // For this row and the next, with a spare column at each end.
    let mut errors = [vec![[0.0f32; 4]; width + 2], vec![[0.0; 4]; width + 2]];
    for (y, row) in picture.pixels.chunks_exact(width).enumerate() {
        // Rows run each way in turn, so that the pattern does not lean.
        let ahead = if y % 2 == 0 { 1 } else { -1 };
        for step in 0..width {
            let x = if ahead == 1 { step } else { width - 1 - step };
            // What is clear or solid stays so, and hidden colours pass nothing on.
            let channels = match row[x][3] {
                0 => 0,
                255 => 3,
                _ => 4,
            };
            let mut wanted = row[x].map(f32::from);
            (0..channels).for_each(|c| wanted[c] = (wanted[c] + errors[0][x + 1][c]).clamp(0.0, 255.0));
            let shown;
            (texels[y * width + x], shown) = nearest(wanted.map(|channel| (channel + 0.5) as u8));
            for (across, down, share) in SHARES {
                let error = &mut errors[down][(x + 1).wrapping_add_signed(across * ahead)];
                (0..channels).for_each(|c| error[c] += (wanted[c] - f32::from(shown[c])) * share * strength / 16.0);
            }
        }
        errors.swap(0, 1);
        errors[1].fill([0.0; 4]);
    }
    texels
}
