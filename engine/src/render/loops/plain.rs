//! The loops in plain Rust.

use core::array::from_fn;

use dc_formats::model::{Grid, Vertex};
use dc_hal::math::{self, Matrix};
use dc_pvr::Control;

use super::{Bone, Daylight, FULL_LIGHT, Lens, Prefetch, Record, Records, UPPER};

/// Moves a run of vertices by a bone. `posed` starts with one spare vertex, which is left as it was.
pub fn place(vertices: &[Vertex], bone: &Bone, posed: &mut [Vertex]) {
    for (vertex, posed) in vertices.iter().zip(&mut posed[1..]) {
        let [position, normal] = moved(vertex, bone).map(|vector| from_fn(|axis| vector[axis] as i16));
        *posed = Vertex { position, normal, uv: vertex.uv };
    }
}

/// Adds to each of those vertices its weight times what another bone makes of it.
pub fn pull(vertices: &[Vertex], weights: &[u8], bone: &Bone, posed: &mut [Vertex]) {
    for ((vertex, &weight), posed) in vertices.iter().zip(weights).zip(&mut posed[1..]) {
        for (sum, vector) in [&mut posed.position, &mut posed.normal].into_iter().zip(moved(vertex, bone)) {
            *sum = from_fn(|axis| sum[axis].wrapping_add((vector[axis] * f32::from(weight)) as i32 as i16));
        }
    }
}

/// Fills the records, giving each the same three words of shade. Without `uv`, the fast loop leaves rubbish there.
pub fn project(
    vertices: &[Vertex],
    _: Prefetch,
    lens: &Lens,
    uv: Option<&Grid<2>>,
    shade: [u32; 3],
    records: &mut Records<'_>,
) {
    for (vertex, record) in vertices.iter().zip(records.iter_mut()) {
        let [x, y, z] = vertex.position.map(f32::from);
        let [w, position @ ..] = lens.0.transform([x, y * UPPER, z, 1.0]);
        record.position = position.map(|n| n * (1.0 / w));
        record.uv = uv.map_or([0.0; 2], |uv| uv.point(vertex.uv));
        record.set_shade(shade);
    }
}

/// Sets the red, green and blue of each record's colour to the light on it, times the vertex's own unless `colors` is empty.
pub fn shade(vertices: &[Vertex], colors: &[u32], light: &Daylight, records: &mut Records<'_>) {
    for (index, (vertex, record)) in vertices.iter().zip(records.iter_mut()).enumerate() {
        let [_, own @ ..] = colors.get(index).map_or([255; 4], |color| color.to_be_bytes());
        let cosine = facing(vertex, light.towards) / Vertex::NORMAL_SCALE;
        let sum = |n: usize| (light.ambient[n] + light.sun[n] * cosine) / FULL_LIGHT;
        let [red, green, blue] = from_fn(|n| (sum(n) * f32::from(own[n]) * (256.0 / 255.0)) as u8);
        record.color = u32::from_be_bytes([(record.color >> 24) as u8, red, green, blue]);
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

fn moved(vertex: &Vertex, bone: &Bone) -> [[f32; 4]; 2] {
    let [x, y, z] = from_fn(|axis| f32::from(vertex.normal[axis]) * bone.normal_scale[axis]);
    [transform(&bone.matrix, vertex), bone.matrix.transform([x, y, z, 0.0])]
}

fn transform(matrix: &Matrix, vertex: &Vertex) -> [f32; 4] {
    let [x, y, z] = vertex.position.map(f32::from);
    matrix.transform([x, y, z, 1.0])
}

fn facing(vertex: &Vertex, towards: [f32; 3]) -> f32 {
    (0..3).map(|axis| f32::from(vertex.normal[axis]) * towards[axis]).sum::<f32>().max(0.0)
}
