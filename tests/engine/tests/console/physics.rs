//! Physics with the SH-4's own arithmetic, and what it costs. The host's tests go into far more cases.

use alloc::vec::Vec;
use core::hint::black_box;

use dc_engine::physics::{Physics, TriangleMesh};
use dc_engine::prelude::*;
use dc_engine::testing::{Bencher, act, skip};

use crate::assets::physics::{MOON_CHPROJECT, YARD_CHSCENE};

#[derive(Default)]
struct Lab {
    world: World,
    physics: Physics,
}

impl Lab {
    fn with_mesh(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        let mut lab = Self::default();
        lab.world.spawn((Collider::mesh(TriangleMesh::new(triangles).unwrap()),));
        lab
    }

    fn cube(&mut self, at: Vec3) -> Entity {
        self.world.spawn((Transform::at(at), Collider::cuboid(Vec3::ONE), RigidBody::dynamic(10.0)))
    }

    fn run(&mut self, steps: u32) {
        for _ in 0..steps {
            self.physics.step(&mut self.world, 1.0 / 60.0).unwrap();
            self.world.update();
        }
    }

    fn at(&self, entity: Entity) -> Vec3 {
        self.world.position(entity).unwrap()
    }
}

/// A wall or a floor of squares one unit wide.
fn sheet(corner: Vec3, (along, length): (Vec3, u8), (across, width): (Vec3, u8)) -> impl Iterator<Item = [Vec3; 3]> {
    (0..length).flat_map(move |u| (0..width).map(move |v| (u, v))).flat_map(move |(u, v)| {
        let at = corner + along * f32::from(u) + across * f32::from(v);
        [[at, at + along, at + along + across], [at, at + along + across, at + across]]
    })
}

fn floor() -> impl Iterator<Item = [Vec3; 3]> {
    sheet(vec3(-4.0, 0.0, -4.0), (Vec3::Z * 4.0, 2), (Vec3::X * 4.0, 2))
}

/// Four rooms in a square, each 10 wide and 3 high, with a pillar: 2,176 triangles.
fn dungeon() -> Vec<[Vec3; 3]> {
    let mut triangles = Vec::new();
    for corner in [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::X + Vec3::Z].map(|corner| corner * 11.0) {
        triangles.extend(sheet(corner, (Vec3::Z, 10), (Vec3::X, 10)));
        for (corner, size, height) in [(corner, 10, 4), (corner + vec3(7.0, 0.0, 7.0), 1, 3)] {
            let far = corner + vec3(1.0, 0.0, 1.0) * f32::from(size);
            for (start, along) in [(corner, Vec3::X), (corner, Vec3::Z), (far, -Vec3::X), (far, -Vec3::Z)] {
                triangles.extend(sheet(start, (along, size), (Vec3::Y, height)));
            }
        }
    }
    triangles
}

/// The dungeon with 20 triggers, 12 crates along its walls, and a character.
struct Crawl {
    lab: Lab,
    hero: Entity,
    crates: Vec<Entity>,
    steps: u16,
}

impl Crawl {
    fn new() -> Self {
        let (mut lab, mut random) = (Lab::with_mesh(dungeon()), Random::new(1));
        let strewn = (1..20).map(|_| vec3(random.between(1.0, 20.0), 1.0, random.between(1.0, 20.0)));
        for at in strewn.chain([vec3(6.0, 1.0, 2.2)]) {
            lab.world.spawn((Transform::at(at), Collider::sphere(0.6).trigger()));
        }
        let places =
            (0..12_u8).map(|number| vec3(0.7 + f32::from(number % 2) * 11.0, 0.5, 0.8 + f32::from(number / 2) * 1.6));
        let crates = places.map(|at| lab.cube(at)).collect();
        let hero =
            lab.world.spawn((Transform::at(vec3(6.0, 0.91, 0.5)), Collider::capsule(0.4, 1.8), Character::new()));
        lab.run(35);
        assert_eq!(lab.physics.statistics().awake, 0);
        Self { lab, hero, crates, steps: 0 }
    }

    /// The character runs a loop each second, into a wall, along it and through a trigger.
    fn step(&mut self) {
        self.steps += 1;
        let (sin, cos) = math::sin_cos(f32::from(self.steps % 60) * (core::f32::consts::TAU / 60.0));
        self.lab.world.get_mut::<Character>(self.hero).unwrap().walk(vec3(cos, 0.0, sin - 0.2) * 6.0);
        self.lab.run(1);
    }

    /// Twenty rays fan out from the character, and each ends on something.
    fn look(&self) {
        let eye = self.lab.at(self.hero);
        for ray in 0..20_u8 {
            let (sin, cos) = math::sin_cos(f32::from(ray) * 0.314);
            assert!(self.lab.physics.ray_cast(eye, vec3(cos, -0.05, sin), 20.0, Filter::SOLID).is_some());
        }
    }

    fn stir(&mut self, number: usize) {
        self.lab.world.get_mut::<RigidBody>(self.crates[number]).unwrap().apply_force(Vec3::X);
    }
}

#[test]
fn stacked_boxes_come_to_rest() {
    let mut lab = Lab::with_mesh(floor());
    let tower = (0..5_u8).map(|storey| vec3(-2.5, 0.5 + f32::from(storey), 0.03 * f32::from(storey % 2)));
    let rows = (0..3_u8).flat_map(|row| (0..3 - row).map(move |column| (f32::from(row), f32::from(column))));
    let pyramid = rows.map(|(row, column)| vec3((column + row * 0.5) * 1.1, row + 0.5, 0.0));
    let boxes: Vec<_> = tower.chain(pyramid).map(|home| (lab.cube(home * vec3(1.0, 1.02, 1.0)), home)).collect();
    lab.run(70);
    assert_eq!(lab.physics.statistics().awake, 0);
    for (cube, home) in boxes {
        assert!(math::length(lab.at(cube) - home) < 0.02, "{} is not at {home}", lab.at(cube));
    }
}

#[test]
fn fast_bodies_do_not_pass_through_walls() {
    let mut lab = Lab::with_mesh(sheet(vec3(3.0, -32.0, -32.0), (Vec3::Y * 8.0, 8), (Vec3::Z * 8.0, 8)));
    lab.world.spawn((Transform::at(Vec3::X * -3.0), Collider::cuboid(vec3(0.01, 64.0, 64.0))));
    let shapes = [Collider::sphere(0.03), Collider::cuboid(Vec3::splat(0.05))];
    let shots = [-400.0, -50.0, 50.0, 400.0].into_iter().flat_map(|speed| shapes.clone().map(|shape| (speed, shape)));
    let shots = shots.zip(0_u8..).map(|((speed, shape), lane)| {
        let body = RigidBody::dynamic(0.1).with_velocity(vec3(speed, 1.0, 2.0));
        lab.world.spawn((Transform::at(Vec3::Z * f32::from(lane)), shape, body))
    });
    let shots: Vec<_> = shots.collect();
    lab.run(8);
    for shot in shots {
        assert!((2.5..3.0).contains(&lab.at(shot).x.abs()), "one ended at {}", lab.at(shot));
    }
}

#[test]
fn a_steady_step_allocates_nothing() {
    let mut crawl = Crawl::new();
    let (before, mut events) = (dc_engine::boot::allocation_count(), 0);
    for step in 0..80 {
        if step % 40 == 0 {
            crawl.stir(step / 40);
            crawl.look();
        }
        crawl.step();
        events += crawl.lab.physics.events().len();
    }
    assert_eq!(dc_engine::boot::allocation_count(), before);
    assert!(events >= 2);
}

#[dc_engine::test]
fn a_scenes_player_climbs_a_model_and_leaves_by_a_trigger(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?.with_physics().with_primitives();
    engine.load_scene(YARD_CHSCENE)?;
    let [hero, ball, twin] = ["hero", "ball", "twin"].map(|name| engine.world.find(name).unwrap());
    let hit = engine.physics.ray_cast(vec3(-15.0, 9.0, 27.0), Vec3::NEG_Y, 20.0, Filter::SCENERY).unwrap();
    assert!(hit.entity == twin && (hit.point.y - 4.0).abs() < 0.01);

    engine.world.get_mut::<Character>(hero).unwrap().walk(Vec3::X * 6.0);
    engine.simulate(66)?;
    let [hero, ball] = [hero, ball].map(|entity| engine.world.position(entity).unwrap());
    assert!(math::length(hero - vec3(4.6, 2.91, 0.0)) < 0.02, "{hero}");
    assert!(math::length(ball - vec3(-6.0, 0.25, 2.0)) < 0.01, "{ball}");
    assert!(!engine.scenes.is_changing());
    engine.simulate(8)?;
    assert!(engine.scenes.is_changing());
    while engine.scenes.is_changing() {
        engine.draw()?;
    }
    engine.simulate(1)?;
    assert_eq!(engine.physics.statistics().colliders, 2);
    Ok(())
}

#[dc_engine::test]
fn the_pad_walks_a_player_away_from_the_camera_and_jumps(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?.with_player_controls().with_primitives();
    engine.load_project(MOON_CHPROJECT)?;
    if !act("+2..+22 A stick 0 -1") || !act("+6..+8 A press a") {
        skip("needs the simulator");
    }
    let (hero, mut highest) = (engine.world.find("hero").unwrap(), 0.0_f32);
    for _ in 0..42 {
        engine.draw()?;
        highest = highest.max(engine.world.position(hero).unwrap().y);
    }
    let end = engine.world.transform(hero).unwrap();
    assert!((-2.3..-1.8).contains(&end.translation.x) && end.translation.z.abs() < 0.01, "{end:?}");
    assert!(end.forward().x < -0.99, "{end:?}");
    // A jump at 5, against twice the project's gravity of 5.
    assert!((highest - 1.01 - 1.25).abs() < 0.01, "{highest}");
    Ok(())
}

/// One crate is woken, and takes half of the steps to fall asleep again.
#[dc_engine::bench]
fn sixty_steps_of_the_dungeon(bencher: &mut Bencher) {
    let mut crawl = Crawl::new();
    bencher.iter(|| {
        crawl.stir(1);
        for _ in 0..60 {
            crawl.step();
            crawl.look();
        }
    });
}

#[dc_engine::bench]
fn a_step_at_rest(bencher: &mut Bencher) {
    let mut crawl = Crawl::new();
    bencher.iter(|| crawl.lab.run(1));
}

#[dc_engine::bench]
fn a_step_with_one_crate_awake(bencher: &mut Bencher) {
    let mut crawl = Crawl::new();
    bencher.iter(|| {
        crawl.stir(1);
        crawl.lab.run(1);
    });
}

#[dc_engine::bench]
fn sixty_steps_of_the_character(bencher: &mut Bencher) {
    let mut crawl = Crawl::new();
    bencher.iter(|| (0..60).for_each(|_| crawl.step()));
}

#[dc_engine::bench]
fn twenty_rays(bencher: &mut Bencher) {
    let mut crawl = Crawl::new();
    (0..25).for_each(|_| crawl.step());
    bencher.iter(|| crawl.look());
}

#[dc_engine::bench]
fn a_sphere_cast(bencher: &mut Bencher) {
    let mut lab = Lab::with_mesh(dungeon());
    lab.run(1);
    bencher.iter(|| {
        lab.physics.sphere_cast(black_box(vec3(6.0, 1.0, 3.0)), 0.3, vec3(1.0, 0.4, 0.3), 6.0, Filter::SCENERY).unwrap()
    });
}

#[dc_engine::bench]
fn a_step_of_a_tower_of_ten(bencher: &mut Bencher) {
    let mut lab = Lab::with_mesh(floor());
    let boxes: Vec<_> = (0..10_u8).map(|storey| lab.cube(vec3(1.0, 0.5 + f32::from(storey), 0.0))).collect();
    bencher.iter(|| {
        lab.world.get_mut::<RigidBody>(boxes[0]).unwrap().apply_force(Vec3::X);
        lab.run(1);
    });
}

#[dc_engine::bench]
fn indexing_the_dungeon(bencher: &mut Bencher) {
    let triangles = dungeon();
    assert_eq!(triangles.len(), 2176);
    assert!(TriangleMesh::new(triangles.iter().copied()).unwrap().memory_used() < 2176 * 30);
    bencher.iter(|| TriangleMesh::new(triangles.iter().copied()).unwrap());
}
