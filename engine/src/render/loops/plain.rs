//! The loops in plain Rust.

use core::array::from_fn;

use dc_formats::model::{Grid, Vertex};
use dc_hal::math::{self, Matrix};
use dc_pvr::Control;

use super::{Bone, FULL_LIGHT, Record, Records, Share};

/// Moves a run of vertices by a bone's share. `posed` starts with one spare vertex, which is left as it was.
pub fn skin(vertices: &[Vertex], weights: &[u8], bone: &Bone, share: Share, posed: &mut [Vertex]) {
    let (slope, base) = share.line();
    for ((vertex, &weight), posed) in vertices.iter().zip(weights).zip(&mut posed[1..]) {
        let part = slope * f32::from(weight) + base;
        let [x, y, z] = from_fn(|axis| f32::from(vertex.normal[axis]) * bone.normal_scale[axis]);
        let mix = |old: [i16; 3], new: [f32; 4]| {
            from_fn(|axis| ((new[axis] * part) as i16).wrapping_add(if share == Share::Second { old[axis] } else { 0 }))
        };
        *posed = Vertex {
            position: mix(posed.position, transform(&bone.matrix, vertex)),
            normal: mix(posed.normal, bone.matrix.transform([x, y, z, 0.0])),
            uv: vertex.uv,
        };
    }
}

/// Fills the records, giving each the same three words of shade.
///
/// The fast loop prefetches `extra` bytes for each vertex from beyond the last, where a batch keeps its other arrays.
pub fn project(
    vertices: &[Vertex],
    _extra: usize,
    matrix: &Matrix,
    uv: &Grid<2>,
    shade: [u32; 3],
    records: &mut Records<'_>,
) {
    for (vertex, record) in vertices.iter().zip(records.iter_mut()) {
        let [x, y, z, w] = transform(matrix, vertex);
        record.position = [x, y, z].map(|n| n * (1.0 / w));
        record.uv = uv.point(vertex.uv);
        record.set_shade(shade);
    }
}

/// Adds `color` times the dot product of each stored normal with `towards`, where that is positive.
pub fn add_directional(vertices: &[Vertex], towards: [f32; 3], color: [f32; 3], records: &mut Records<'_>) {
    for (vertex, record) in vertices.iter().zip(records.iter_mut()) {
        record.add_light(color, facing(vertex, towards));
    }
}

/// The same for a light that fades evenly to nothing at a distance of one.
///
/// `to_light` gives the way from a stored position to the light, and a small w that keeps the distance from zero.
pub fn add_point(vertices: &[Vertex], to_light: &Matrix, color: [f32; 3], records: &mut Records<'_>) {
    for (vertex, record) in vertices.iter().zip(records.iter_mut()) {
        let [x, y, z, w] = transform(to_light, vertex);
        let distance = math::sqrt(x * x + y * y + z * z + w * w);
        record.add_light(color, facing(vertex, [x, y, z]) / distance * (1.0 - distance).max(0.0));
    }
}

/// Completes the records. Unless `colors` is empty, each sum is multiplied by a channel from 0 to 255.
pub fn pack(colors: &[u32], alpha: u8, highlight: u32, records: &mut Records<'_>) {
    for (index, record) in records.iter_mut().enumerate() {
        let [_, factors @ ..] = colors.get(index).map_or([1; 4], |color| color.to_be_bytes());
        let light = record.shade().map(f32::from_bits);
        let [red, green, blue] = from_fn(|n| (light[n] * f32::from(factors[n]) * (256.0 / FULL_LIGHT)) as u8);
        record.set_shade([Control::More as u32, u32::from_be_bytes([alpha, red, green, blue]), highlight]);
    }
}

/// Writes a record for each index of each strip, and says how many strips there were.
///
/// # Safety
///
/// `strips` must be laid out as [`strip_bytes`](dc_formats::model::Batch::strip_bytes), with every index in range, and
/// `output` must take them all.
pub unsafe fn send(records: &[Record], mut strips: &[u8], mut output: *mut Record) -> usize {
    let mut count = 0;
    while let Some(strip) = crate::render::strips::next(&mut strips) {
        for (place, &index) in strip.iter().enumerate() {
            let mut record = records[usize::from(index)];
            if place + 1 == strip.len() {
                record.control = Control::Last as u32;
            }
            // SAFETY: the caller vouches for the room.
            unsafe { output.write(record) };
            output = output.wrapping_add(1);
        }
        count += 1;
    }
    count
}

fn transform(matrix: &Matrix, vertex: &Vertex) -> [f32; 4] {
    let [x, y, z] = vertex.position.map(f32::from);
    matrix.transform([x, y, z, 1.0])
}

fn facing(vertex: &Vertex, towards: [f32; 3]) -> f32 {
    (0..3).map(|axis| f32::from(vertex.normal[axis]) * towards[axis]).sum::<f32>().max(0.0)
}
