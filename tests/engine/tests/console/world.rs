//! What the world costs.

use alloc::vec::Vec;

use dc_engine::prelude::*;
use dc_engine::testing::Bencher;

/// Fifty entities, each with two children.
fn crowd() -> (World, Vec<Entity>) {
    let mut world = World::new();
    let roots: Vec<Entity> = (0..50).map(|_| world.spawn(())).collect();
    for &root in roots.iter().chain(&roots) {
        world.spawn_child(root, (Transform::at(Vec3::Y),));
    }
    (world, roots)
}

#[dc_engine::bench]
fn update_150_still_entities(bencher: &mut Bencher) {
    let (mut world, _) = crowd();
    bencher.iter(|| world.update());
}

#[dc_engine::bench]
fn update_150_entities_of_which_30_move(bencher: &mut Bencher) {
    let (mut world, roots) = crowd();
    bencher.iter(|| {
        roots[..10].iter().for_each(|&root| world.transform_mut(root).unwrap().translation.x += 1.0);
        world.update();
    });
}

#[dc_engine::bench]
fn get_a_component(bencher: &mut Bencher) {
    let (mut world, roots) = crowd();
    bencher.iter(|| world.transform_mut(core::hint::black_box(roots[7])).is_some());
}

#[dc_engine::bench]
fn spawn_and_despawn(bencher: &mut Bencher) {
    let (mut world, _) = crowd();
    bencher.iter(|| {
        let entity = world.spawn((Transform::IDENTITY, 7_u32));
        world.despawn(entity)
    });
}
