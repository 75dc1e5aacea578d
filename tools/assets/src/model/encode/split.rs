//! Divides a surface into compact groups of triangles that each fit a batch.

use dc_formats::model::{Batch, Bounds, Grid};

use super::Point;

/// Cuts repeat the vertices along them, so each group is aimed a little short of full.
const AIM: usize = Batch::MAX_VERTICES * 13 / 16;

/// A triangle's middle, and its position in the surface.
type Item = ([f32; 3], usize);

pub(super) fn split(points: &[Point], triangles: &[[u32; 3]], grid: &Grid<3>) -> Vec<Vec<[u32; 3]>> {
    // The two halves of an upright square have the same box, and so stay together.
    let middle =
        |triangle: &[u32; 3]| Bounds::around(triangle.map(|n| grid.point(points[n as usize].position))).center();
    let mut items: Vec<Item> = triangles.iter().map(middle).zip(0..).collect();
    let (mut pending, mut groups) = (vec![&mut items[..]], Vec::new());
    let (mut last_seen, mut round) = (vec![0; points.len()], 0u32);
    while let Some(items) = pending.pop() {
        round += 1;
        let corners = items.iter().flat_map(|&(_, index)| triangles[index]);
        let vertices = corners.filter(|&n| std::mem::replace(&mut last_seen[n as usize], round) != round).count();
        if vertices <= Batch::MAX_VERTICES {
            items.sort_unstable_by_key(|&(_, index)| index);
            groups.push(items.iter().map(|&(_, index)| triangles[index]).collect());
            continue;
        }
        let Bounds { min, max } = Bounds::around(items.iter().map(|&(middle, _)| middle));
        let axis = (0..3).max_by(|&a, &b| (max[a] - min[a]).total_cmp(&(max[b] - min[b]))).unwrap_or(0);
        let pieces = vertices.div_ceil(AIM);
        let cut = items.len() * (pieces / 2) / pieces;
        items.select_nth_unstable_by(cut, |a, b| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1)));
        let (low, high) = items.split_at_mut(cut);
        pending.extend([high, low]);
    }
    groups
}
