//! Moves particles under gravity and drag. They bounce off the floor, and start again when their time is up.

use crate::vector::Vector;
use crate::{Kernel, Random, checksum};

const PARTICLES: usize = 256;
const FRAMES: u32 = 24;

#[repr(C)]
struct Particle {
    position: Vector,
    velocity: Vector,
    life: f32,
    size: f32,
}

#[repr(C)]
pub struct State {
    count: usize,
    step: f32,
    gravity: Vector,
    source: Vector,
    particles: [Particle; PARTICLES],
}

fn advance(particles: &mut [Particle], gravity: Vector, source: Vector, step: f32) {
    let drag = 1.0 - 0.4 * step;
    for particle in particles {
        particle.velocity = (particle.velocity + gravity * step) * drag;
        particle.position += particle.velocity * step;
        if particle.position.y < 0.0 {
            particle.position.y = -particle.position.y;
            particle.velocity.y *= -0.6;
        }
        particle.life -= step;
        if particle.life < 0.0 {
            particle.life += 2.0;
            particle.position = source;
        }
        particle.size = 0.1 + 0.25 * particle.life;
    }
}

impl Kernel for State {
    fn new(random: &mut Random) -> Self {
        let source = Vector { x: 0.5, y: 1.0, z: -0.5 };
        let particles = core::array::from_fn(|_| Particle {
            position: source,
            velocity: Vector::random(random, 6.0),
            life: 1.0 + random.within(1.0),
            size: 0.0,
        });
        Self { count: PARTICLES, step: 0.03, gravity: Vector { x: 0.3, y: -9.8, z: 0.1 }, source, particles }
    }

    #[inline(never)]
    fn run(&mut self) {
        for _ in 0..FRAMES {
            advance(&mut self.particles[..self.count], self.gravity, self.source, self.step);
        }
    }

    fn checksum(&self) -> u32 {
        checksum::of_floats(self.particles.iter().flat_map(|it| it.position.to_array().into_iter().chain([it.size])))
    }
}
