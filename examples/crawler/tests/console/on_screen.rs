//! Counts triangles one by one. The renderer's own count includes some that are off the screen or face away.

use alloc::vec::Vec;

use dc_engine::asset::Model;
use dc_engine::math::Affine3;
use dc_engine::prelude::*;
use dc_engine::render::View;

/// What the latest frame showed. Counting is slow, so it is left until the script has ended.
pub struct Snapshot {
    view: View,
    models: Vec<(Handle<Model>, Affine3)>,
}

impl Snapshot {
    pub fn take(engine: &Engine) -> Self {
        let mut query = engine.world.query::<(&Visual, &Placement)>();
        let shown = query.iter().filter(|(visual, _)| visual.is_visible);
        let models = shown.map(|(visual, placement)| (visual.model.clone(), *placement.matrix())).collect();
        Self { view: *engine.renderer.view(), models }
    }

    /// Those that face the camera and have their middle on the screen. Skinned models stand at rest.
    pub fn lit_textured_triangles(&self) -> Result<usize, Error> {
        let mut count = 0;
        for (model, placement) in &self.models {
            let data = model.wait()?;
            for node in data.model().nodes() {
                let Some(mesh) = node.mesh().map(|mesh| data.model().mesh(mesh)) else { continue };
                for part in mesh.parts() {
                    let material = &data.materials()[part.material()];
                    if material.is_unlit || material.texture.is_none() {
                        continue;
                    }
                    for batch in part.batches() {
                        let place = |index: u8| {
                            let stored = mesh.grid().point(batch.vertices[usize::from(index)].position);
                            placement.transform_point3(data.rest()[node.index()].point(stored).into())
                        };
                        count += batch.triangles().filter(|corners| self.shows(corners.map(place))).count();
                    }
                }
            }
        }
        Ok(count)
    }

    fn shows(&self, [a, b, c]: [Vec3; 3]) -> bool {
        let is_on_screen = |point: Vec2| (0.0..640.0).contains(&point.x) && (0.0..480.0).contains(&point.y);
        (b - a).cross(c - a).dot(self.view.eye - a) > 0.0
            && self.view.to_screen((a + b + c) / 3.0).is_some_and(is_on_screen)
    }
}
