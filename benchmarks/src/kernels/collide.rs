//! Tests every pair of balls, and pushes apart and bounces those that overlap.

use dc_hal::math::sqrt;

use crate::vector::Vector;
use crate::{Kernel, Random, checksum};

const BALLS: usize = 80;
const FRAMES: u32 = 3;

#[repr(C)]
struct Ball {
    centre: Vector,
    radius: f32,
    velocity: Vector,
}

#[repr(C)]
pub struct State {
    count: usize,
    balls: [Ball; BALLS],
}

fn collide(a: &mut Ball, b: &mut Ball) {
    let between = b.centre - a.centre;
    let reach = a.radius + b.radius;
    let squared = between.dot(between);
    if squared < reach * reach {
        let distance = sqrt(squared);
        let normal = between * (1.0 / distance);
        let push = normal * (0.5 * (reach - distance));
        a.centre -= push;
        b.centre += push;
        let closing = (a.velocity - b.velocity).dot(normal);
        if closing > 0.0 {
            a.velocity -= normal * closing;
            b.velocity += normal * closing;
        }
    }
}

impl Kernel for State {
    fn new(random: &mut Random) -> Self {
        let balls = core::array::from_fn(|_| Ball {
            centre: Vector::random(random, 4.0),
            radius: 1.0 + random.within(0.4),
            velocity: Vector::random(random, 0.2),
        });
        Self { count: BALLS, balls }
    }

    #[inline(never)]
    fn run(&mut self) {
        for _ in 0..FRAMES {
            let mut rest = &mut self.balls[..self.count];
            while let [ball, others @ ..] = rest {
                for other in others.iter_mut() {
                    collide(ball, other);
                }
                ball.centre += ball.velocity;
                rest = others;
            }
        }
    }

    fn checksum(&self) -> u32 {
        checksum::of_floats(self.balls.iter().flat_map(|ball| [ball.centre, ball.velocity]).flat_map(Vector::to_array))
    }
}
