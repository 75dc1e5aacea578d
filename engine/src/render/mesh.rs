//! Draws the batches of one item: cull, skin, project, light, clip and send.

use dc_formats::model::Vertex;
use dc_hal::cache;
use dc_hal::math as fpu;
use dc_pvr::{Color, Control};

use super::clip::{Outline, Unclipped};
use super::instance::{Ball, Instance};
use super::lighting::{self, Lighting, MeshSpace};
use super::look::{self, Look};
use super::loops::{FULL_LIGHT, Lens, Prefetch, Record, Records, fast};
use super::output::Output;
use super::queue::{Item, Key, Queue};
use super::strips::{Pieces, Verdict};
use super::view::Sight;
use super::workspace::Workspace;
use super::{DebugView, Statistics, Surface, View, skin};
use crate::math::Vec3;

/// The buffers that drawing reuses.
#[derive(Default)]
pub(super) struct Scratch {
    workspace: Workspace,
    pieces: Pieces,
}

/// What every item of a frame is drawn with.
pub(super) struct MeshPainter<'a> {
    pub queue: &'a Queue,
    pub view: &'a View,
    pub lighting: &'a Lighting,
    pub mode: DebugView,
    pub scratch: &'a mut Scratch,
    pub statistics: &'a mut Statistics,
}

impl MeshPainter<'_> {
    /// Draws items that share a header.
    ///
    /// The instruction cache is direct-mapped too. All that most batches need is inlined here, and the rest is kept
    /// out, so that this is one stretch of less than its 8 KiB and cannot evict itself.
    #[inline(never)]
    pub fn draw(&mut self, keys: &[Key], output: &mut Output<'_>) {
        for &key in keys {
            if !output.has_overflowed() {
                self.draw_item(self.queue.item(key), output);
            }
        }
    }

    #[inline(always)]
    fn draw_item(&mut self, item: &Item, output: &mut Output<'_>) {
        let (instance, look) = (&self.queue.instances[item.instance], &item.look);
        let Some(part) = instance.data.model().mesh(instance.mesh).parts().nth(item.part) else { return };
        let bones = &self.queue.bones[instance.bones.clone()];
        let lens = Lens::new(instance.matrix(&self.view.matrix));
        let tint = lighting::channels(look.color) * FULL_LIGHT;
        let daylight = if look.is_unlit { None } else { self.lighting.daylight(&instance.placement.matrix3, tint) };
        let highlight = if look.has_highlight() { look.emission } else { 0 };

        for index in 0..part.batches().len() {
            let batch = part.batch(index);
            // A skinned batch's own sphere holds it only at rest.
            let ball = match bones {
                [] => Ball::from(batch.bounds).placed(&instance.placement, instance.stretch),
                _ => instance.ball,
            };
            let sight = match instance.sight {
                Sight::Whole => Sight::Whole,
                _ => self.view.sight(ball.center, ball.radius),
            };
            if sight == Sight::Hidden {
                self.statistics.culled_batches += 1;
                continue;
            }

            cache::prefetch(batch.vertices.as_ptr());
            let colors = if matches!(self.mode, DebugView::Full | DebugView::Albedo) { batch.colors } else { &[] };
            let (mut records, room) = self.scratch.workspace.for_batch(&batch, !bones.is_empty());
            // A batch's colours follow its vertices, and then come up to three bytes of strips for each.
            let (vertices, prefetch) = match (bones, colors) {
                ([], []) => (batch.vertices, Prefetch::new(&batch.vertices[batch.vertices.len().min(2)..], 19)),
                ([], _) => (batch.vertices, Prefetch::new(&batch.vertices[batch.vertices.len().min(2)..], 23)),
                (_, []) => (skin::pose(&batch, bones, room), Prefetch::new(batch.strip_bytes, 3)),
                (_, _) => (skin::pose(&batch, bones, room), Prefetch::new(colors, 8)),
            };

            let daylight = daylight.as_ref().filter(|_| !self.lighting.has_lamp_near(&ball));
            let is_summed = daylight.is_none() && !(look.is_unlit && colors.is_empty());
            let tint = if colors.is_empty() { tint } else { tint * (1.0 / 255.0) };
            let shade = match (is_summed, look.is_unlit) {
                (false, _) => [Control::More as u32, look.color.0, highlight],
                (true, true) => tint.to_array().map(f32::to_bits),
                (true, false) => (tint * self.lighting.ambient).to_array().map(f32::to_bits),
            };
            let uv = look.texture.is_some().then(|| look.uv.grid(batch.uv_grid));
            fast::project(vertices, prefetch, &lens, uv.as_ref(), shade, &mut records);

            let verdict = match (sight, instance.sight) {
                (Sight::Crossing, Sight::Crossing) => {
                    self.scratch.pieces.find(batch.strip_bytes, &records, &self.view.limits)
                }
                _ => Verdict::Send,
            };
            if verdict == Verdict::Drop {
                self.statistics.culled_batches += 1;
                continue;
            }

            if let Some(daylight) = daylight {
                fast::shade(vertices, colors, daylight, &mut records);
                self.statistics.lit_vertices += vertices.len();
            } else if is_summed {
                if !look.is_unlit {
                    let lights = add_lights(self.lighting, instance, vertices, &ball, tint, &mut records);
                    self.statistics.lit_vertices += lights * vertices.len();
                }
                fast::pack(colors, look.color.to_rgba()[3], highlight, &mut records);
            } else if self.mode == DebugView::Normals {
                show_normals(instance, vertices, &mut records);
            }
            if look.emission != highlight || (look.surface != Surface::Opaque && !colors.is_empty()) {
                touch_up(look, colors, &mut records);
            }

            self.statistics.batches += 1;
            let pieces = &self.scratch.pieces;
            output.strips(&records, if verdict == Verdict::Send { batch.strip_bytes } else { &pieces.kept });
            if verdict == Verdict::Split {
                self.statistics.clipped_batches += 1;
                send_cut(&pieces.cut, vertices, &records, instance, self.view, output);
            }
        }
    }
}

#[inline(never)]
fn add_lights(
    lighting: &Lighting,
    instance: &Instance,
    vertices: &[Vertex],
    ball: &Ball,
    tint: Vec3,
    records: &mut Records<'_>,
) -> usize {
    lighting.apply(vertices, &MeshSpace::new(&instance.placement, &instance.grid), ball, tint, records)
}

/// Does what too few batches need for the fast loops to do it: vertices' alpha, and emission without a texture.
#[inline(never)]
fn touch_up(look: &Look, colors: &[u32], records: &mut Records<'_>) {
    if look.surface != Surface::Opaque {
        for (record, color) in records.iter_mut().zip(colors) {
            let alpha = look::scale((record.color >> 24) as u8, (color >> 24) as u8);
            record.color = record.color & 0x00FF_FFFF | alpha << 24;
        }
    }
    if look.emission != 0 && !look.has_highlight() {
        records.iter_mut().for_each(|record| record.color = look::add(record.color, look.emission));
    }
}

#[cold]
#[inline(never)]
fn show_normals(instance: &Instance, vertices: &[Vertex], records: &mut Records<'_>) {
    let space = MeshSpace::new(&instance.placement, &instance.grid);
    for (vertex, record) in vertices.iter().zip(records.iter_mut()) {
        let normal = space.axes * Vec3::from(vertex.normal.map(f32::from)) * (127.5 / Vertex::NORMAL_SCALE) + 128.0;
        record.color = Color::rgba(normal.x as u8, normal.y as u8, normal.z as u8, (record.color >> 24) as u8).0;
    }
}

/// The records have lost w, so these triangles' corners are transformed again.
#[inline(never)]
fn send_cut(
    triangles: &[[u8; 3]],
    vertices: &[Vertex],
    records: &[Record],
    instance: &Instance,
    view: &View,
    output: &mut Output<'_>,
) {
    fpu::load_matrix(&instance.matrix(&view.matrix));
    let corner = |index: u8| {
        let ([x, y, z], record) = (vertices[usize::from(index)].position, &records[usize::from(index)]);
        let position = fpu::transform([x.into(), y.into(), z.into(), 1.0]);
        Unclipped { position, uv: record.uv, color: Color(record.color) }
    };
    let mut outline = Outline::new();
    for &[a, b, c] in triangles {
        view.limits.clip(&[corner(a), corner(b), corner(c)], &mut outline);
        if !outline.vertices().is_empty() {
            output.outline(&outline, Color(records[usize::from(a)].highlight));
        }
    }
}
