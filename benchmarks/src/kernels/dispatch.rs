//! Updates a mixed list of actors through trait objects.

use crate::{Kernel, Random, checksum};

const EACH: usize = 32;
const FRAMES: u32 = 40;

#[repr(C)]
struct Player {
    x: i32,
    y: i32,
    health: i32,
}

trait Actor {
    fn update(&mut self, player: &Player);
    fn damage(&self, player: &Player) -> i32;
}

#[repr(C)]
struct Guard {
    x: i32,
    speed: i32,
    reach: i32,
}

impl Actor for Guard {
    fn update(&mut self, _: &Player) {
        self.x += self.speed;
        if self.x.abs() > self.reach {
            self.speed = -self.speed;
        }
    }

    fn damage(&self, player: &Player) -> i32 {
        if (self.x - player.x).abs() < 16 { 3 } else { 0 }
    }
}

#[repr(C)]
struct Ghost {
    x: i32,
    y: i32,
}

impl Actor for Ghost {
    fn update(&mut self, player: &Player) {
        self.x += (player.x - self.x) / 8;
        self.y += (player.y - self.y) / 8;
    }

    fn damage(&self, player: &Player) -> i32 {
        let (x, y) = (self.x - player.x, self.y - player.y);
        i32::from(x * x + y * y < 900)
    }
}

#[repr(C)]
struct Turret {
    wait: i32,
    period: i32,
    power: i32,
}

impl Actor for Turret {
    fn update(&mut self, _: &Player) {
        self.wait = if self.wait <= 0 { self.period } else { self.wait - 1 };
    }

    fn damage(&self, _: &Player) -> i32 {
        if self.wait <= 0 { self.power } else { 0 }
    }
}

#[repr(C)]
pub struct State {
    player: Player,
    guards: [Guard; EACH],
    ghosts: [Ghost; EACH],
    turrets: [Turret; EACH],
    /// Which actor changes places with each, to mix the list.
    swaps: [u8; 3 * EACH],
}

fn play_frame(actors: &mut [&mut dyn Actor], player: &mut Player) {
    player.x += 3;
    player.y -= 2;
    for actor in actors {
        actor.update(player);
        player.health -= actor.damage(player);
    }
}

impl Kernel for State {
    fn new(random: &mut Random) -> Self {
        let mut below = |limit| random.below(limit) as i32;
        Self {
            player: Player { x: 0, y: 0, health: 100_000 },
            guards: core::array::from_fn(|_| Guard { x: 0, speed: 1 + below(9), reach: 20 + below(100) }),
            ghosts: core::array::from_fn(|_| Ghost { x: below(2000) - 1000, y: below(2000) - 1000 }),
            turrets: core::array::from_fn(|_| Turret { wait: 0, period: 2 + below(9), power: below(20) }),
            swaps: core::array::from_fn(|_| below(3 * EACH as u32) as u8),
        }
    }

    #[inline(never)]
    fn run(&mut self) {
        let mut actors = heapless::Vec::<&mut dyn Actor, { 3 * EACH }>::new();
        for ((guard, ghost), turret) in self.guards.iter_mut().zip(&mut self.ghosts).zip(&mut self.turrets) {
            actors.extend([guard as &mut dyn Actor, ghost, turret]);
        }
        for (index, &other) in self.swaps.iter().enumerate() {
            actors.swap(index, other.into());
        }
        for _ in 0..FRAMES {
            play_frame(&mut actors, &mut self.player);
        }
    }

    fn checksum(&self) -> u32 {
        let values =
            (0..EACH).flat_map(|i| [self.guards[i].x, self.ghosts[i].x, self.ghosts[i].y, self.turrets[i].wait]);
        checksum::of_words(values.chain([self.player.health]).map(i32::cast_unsigned))
    }
}
