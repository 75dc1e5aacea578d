//! The shape of a shadow's volume: a cone that stands on its tip.

use crate::math::{Vec3, vec3};

const SIDES: usize = 12;
/// The near plane can cut each face into two, and adds a piece of lid for each.
pub(super) const MAX_TRIANGLES: usize = 3 * (2 * SIDES - 2);

/// A closed surface, with room to be cut.
pub(super) struct Volume {
    points: [Vec3; SIDES + 1],
}

impl Volume {
    /// The faces, as places in [`points`](Self::points).
    pub const FACES: [[u8; 3]; 2 * SIDES - 2] = {
        let mut faces = [[0; 3]; 2 * SIDES - 2];
        let mut side = 0;
        while side < SIDES {
            let next = ((side + 1) % SIDES) as u8;
            faces[side] = [side as u8, next, SIDES as u8];
            if side >= 2 {
                faces[SIDES + side - 2] = [0, side as u8, side as u8 - 1];
            }
            side += 1;
        }
        faces
    };

    pub fn new(top: Vec3, radius: f32, tip: Vec3) -> Self {
        let mut points = [tip; SIDES + 1];
        for (side, point) in (0..).zip(&mut points[..SIDES]) {
            let (sin, cos) = dc_hal::math::sin_cos_turns(side * (65_536 / SIDES) as u16);
            *point = top + vec3(sin, 0.0, cos) * radius;
        }
        Self { points }
    }

    pub fn points(&self) -> &[Vec3; SIDES + 1] {
        &self.points
    }

    /// Gives the faces of the part in which `height` is positive, with a lid on the cut. The hardware counts the faces
    /// in front of a pixel, so a volume that was left open would darken all that is seen through the hole.
    pub fn cut(&self, height: impl Fn(Vec3) -> f32, mut face: impl FnMut([Vec3; 3])) {
        let heights = self.points.map(height);
        let mut hub = None;
        for corners in Self::FACES {
            let (mut kept, mut cuts) = (heapless::Vec::<Vec3, 4>::new(), heapless::Vec::<Vec3, 2>::new());
            for edge in 0..3 {
                let [from, to] = [corners[edge], corners[if edge == 2 { 0 } else { edge + 1 }]].map(usize::from);
                if heights[from] > 0.0 {
                    _ = kept.push(self.points[from]);
                }
                if (heights[from] > 0.0) != (heights[to] > 0.0) {
                    // Both faces of an edge must cut it at the very same point.
                    let (from, to) = (from.min(to), from.max(to));
                    let point = self.points[from].lerp(self.points[to], heights[from] / (heights[from] - heights[to]));
                    _ = (kept.push(point), cuts.push(point));
                }
            }
            (2..kept.len()).for_each(|last| face([kept[0], kept[last - 1], kept[last]]));
            if let [from, to] = cuts[..] {
                let hub = *hub.get_or_insert(from);
                if hub != from && hub != to {
                    face([hub, from, to]);
                }
            }
        }
    }
}

#[cfg(all(test, not(target_vendor = "sega")))]
mod tests {
    use alloc::{collections::BTreeMap, vec::Vec};

    use super::*;
    use crate::math::Random;

    #[test]
    fn a_cut_volume_stays_closed_and_in_front() {
        let mut random = Random::new(5);
        let mut lids = 0;
        for _ in 0..500 {
            let volume = Volume::new(random.direction(), random.between(0.1, 2.0), Vec3::Y * -3.0);
            let (normal, offset) = (random.direction(), random.between(-2.0, 2.0));
            let mut faces = Vec::new();
            volume.cut(|point| point.dot(normal) + offset, |face| faces.push(face));
            assert!(faces.len() <= MAX_TRIANGLES);
            assert!(faces.as_flattened().iter().all(|point| point.dot(normal) + offset > -1e-4));
            lids += usize::from(!faces.is_empty() && faces.len() != Volume::FACES.len());

            let mut edges = BTreeMap::new();
            for [a, b, c] in faces.iter().map(|face| face.map(|point| point.to_array().map(f32::to_bits))) {
                for (from, to) in [(a, b), (b, c), (c, a)] {
                    *edges.entry((from.min(to), from.max(to))).or_insert(0) += 1;
                }
            }
            assert!(edges.values().all(|&uses| uses == 2));
        }
        assert!(lids > 100);
    }
}
