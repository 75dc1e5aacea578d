//! Modifier volumes. A point is inside one if an odd number of its faces lie in front.

use super::{PIXELS, rasterise};
use crate::devices::pvr::control::List;
use crate::devices::pvr::registers::FPU_CULL_VAL;
use crate::devices::pvr::scene::{Region, Scene};

pub(super) struct Volumes {
    /// For each volume that is closed in this tile: whether its inside is modified, and not its outside.
    includes: Vec<bool>,
    /// The volume and depth of each face over each pixel, in order of volume.
    faces: Vec<Vec<(usize, f32)>>,
    is_clear: bool,
}

impl Volumes {
    pub fn new() -> Volumes {
        Volumes { includes: Vec::new(), faces: vec![Vec::new(); PIXELS], is_clear: true }
    }

    pub fn clear(&mut self) {
        if !std::mem::replace(&mut self.is_clear, true) {
            self.includes.clear();
            self.faces.iter_mut().for_each(Vec::clear);
        }
    }

    pub fn gather(&mut self, scene: &Scene, region: &Region, list: List) {
        self.clear();
        for triangle in scene.triangles_of(region, list) {
            self.is_clear = false;
            let volume = self.includes.len();
            if !triangle.is_culled(f32::from_bits(scene.settings.registers[FPU_CULL_VAL])) {
                rasterise(scene, region, triangle, |pixel, depth| self.faces[pixel].push((volume, depth)));
            }
            if let instruction @ (1 | 2) = triangle.isp.volume_instruction() {
                self.includes.push(instruction == 1);
            }
        }
    }

    /// Whether the volumes modify a surface at this pixel and depth.
    pub fn modify(&self, pixel: usize, depth: f32) -> bool {
        let mut modified = self.includes.first() == Some(&false);
        for faces in self.faces[pixel].chunk_by(|a, b| a.0 == b.0) {
            if faces.iter().filter(|&&(_, face)| face > depth).count() % 2 == 1 {
                modified = self.includes.get(faces[0].0).copied().unwrap_or(modified);
            }
        }
        modified
    }
}
