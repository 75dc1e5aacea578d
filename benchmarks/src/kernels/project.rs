//! Transforms, lights and projects the vertices of a mesh's instances, in scalar arithmetic.

use crate::vector::Vector;
use crate::{Kernel, Random, checksum};

const VERTICES: usize = 200;
const INSTANCES: usize = 14;

#[repr(C)]
struct Vertex {
    position: Vector,
    normal: Vector,
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Projected {
    position: Vector,
    colour: u32,
}

#[repr(C)]
struct Instance {
    rows: [Vector; 3],
    offset: Vector,
    light: Vector,
}

#[repr(C)]
pub struct State {
    count: usize,
    /// Of each instance's last vertex, as the next instance overwrites it.
    colours: u32,
    instances: [Instance; INSTANCES],
    vertices: [Vertex; VERTICES],
    output: [Projected; VERTICES],
}

fn project(instance: &Instance, vertices: &[Vertex], output: &mut [Projected]) {
    for (vertex, output) in vertices.iter().zip(output) {
        let [x, y, z] = instance.rows.map(|row| row.dot(vertex.position));
        let seen = Vector { x, y, z } + instance.offset;
        let depth = 1.0 / seen.z;
        let facing = vertex.normal.dot(instance.light);
        let brightness = if facing > 0.0 { 40.0 + 70.0 * facing } else { 40.0 };
        *output = Projected {
            position: Vector { x: 320.0 + 400.0 * seen.x * depth, y: 240.0 - 400.0 * seen.y * depth, z: depth },
            colour: 0xFF00_0000 | (brightness as i32 as u32 * 0x01_0101),
        };
    }
}

impl Kernel for State {
    fn new(random: &mut Random) -> Self {
        let instances = core::array::from_fn(|_| Instance {
            rows: core::array::from_fn(|_| Vector::random(random, 1.0)),
            offset: Vector::random(random, 4.0) + Vector { x: 0.0, y: 0.0, z: 20.0 },
            light: Vector::random(random, 1.0),
        });
        let vertices = core::array::from_fn(|_| Vertex {
            position: Vector::random(random, 2.0),
            normal: Vector::random(random, 1.0),
        });
        Self { count: VERTICES, colours: 0, instances, vertices, output: [Projected::default(); VERTICES] }
    }

    #[inline(never)]
    fn run(&mut self) {
        for instance in &self.instances {
            project(instance, &self.vertices[..self.count], &mut self.output);
            self.colours ^= self.output[VERTICES - 1].colour;
        }
    }

    fn checksum(&self) -> u32 {
        let words = |it: &Projected| it.position.to_array().map(f32::to_bits).into_iter().chain([it.colour]);
        checksum::of_words(self.output.iter().flat_map(words).chain([self.colours]))
    }
}
