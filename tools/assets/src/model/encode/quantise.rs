//! Grids for 16-bit coordinates, and spheres around points.

use std::array::from_fn;

use dc_formats::model::{Bounds, Grid, Sphere};

use crate::model::geometry::widen;

const REACH: f64 = i16::MAX as f64;

/// The finest grid that holds the points, among those whose steps are powers of two and that pass through zero.
/// Such grids keep round coordinates exact, so that tiles from different files meet without cracks.
pub(super) fn grid<const N: usize>(points: impl Iterator<Item = [f32; N]>) -> Grid<N> {
    let widen_range = |ranges: [[f32; 2]; N], point: [f32; N]| {
        from_fn(|axis| [ranges[axis][0].min(point[axis]), ranges[axis][1].max(point[axis])])
    };
    let axes = points.fold([[f32::MAX, f32::MIN]; N], widen_range).map(|[least, most]| axis(least, most));
    Grid { origin: axes.map(|(origin, _)| origin), step: axes.map(|(_, step)| step) }
}

fn axis(least: f32, most: f32) -> (f32, f32) {
    // An infinite origin has the file refused.
    if least >= most || !(most - least).is_finite() {
        return (if least > most { 0.0 } else { least + (most - least) }, 0.0);
    }
    let (least, most) = (f64::from(least), f64::from(most));
    let mut step = ((most - least) / (2.0 * REACH)).log2().ceil().exp2().max(f32::MIN_POSITIVE.into());
    loop {
        let origin = (((least + most) / 2.0 / step).round() * step) as f32;
        if (most - f64::from(origin)).max(f64::from(origin) - least) <= REACH * step || !origin.is_finite() {
            return (origin, step as f32);
        }
        step *= 2.0;
    }
}

pub(super) fn snap<const N: usize>(grid: &Grid<N>, point: [f32; N]) -> [i16; N] {
    // Zero over a zero step is NaN, which casts to zero.
    from_fn(|n| ((f64::from(point[n]) - f64::from(grid.origin[n])) / f64::from(grid.step[n])).round() as i16)
}

pub(super) fn sphere(points: &[[f32; 3]]) -> Sphere {
    let center = Bounds::around(points.iter().copied()).center();
    let radius = points.iter().map(|&point| widen(point).distance(widen(center))).fold(0.0, f64::max);
    Sphere { center, radius: (radius * 1.000_001) as f32 }
}
