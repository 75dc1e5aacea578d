use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;

use super::*;
use crate::math::{self, Affine3, Quat, Random, Vec3, vec3};

fn placed(world: &World, entity: Entity) -> Placement {
    *world.get::<Placement>(entity).unwrap()
}

fn step(world: &mut World, change: impl FnOnce(&mut World)) {
    world.settle();
    world.set_stepping(true);
    change(world);
    world.update();
    world.set_stepping(false);
}

fn any_transform(random: &mut Random) -> Transform {
    let rotation = math::rotation(random.direction(), random.between(-3.0, 3.0));
    Transform::at(random.direction()).with_rotation(rotation).with_scale(Vec3::splat(random.between(0.8, 1.2)))
}

/// The same tree as a list of entities and their parents, in the order in which those were set.
#[derive(Default)]
struct Plain(Vec<(Entity, Option<Entity>)>);

impl Plain {
    fn parent(&self, entity: Entity) -> Option<Entity> {
        self.0.iter().find(|entry| entry.0 == entity).unwrap().1
    }

    fn is_within(&self, entity: Entity, root: Entity) -> bool {
        entity == root || self.parent(entity).is_some_and(|parent| self.is_within(parent, root))
    }

    fn matrix(&self, world: &World, entity: Entity) -> Affine3 {
        let outer = self.parent(entity).map_or(Affine3::IDENTITY, |parent| self.matrix(world, parent));
        outer * world.transform(entity).unwrap().to_affine()
    }

    fn edit(&mut self, world: &mut World, random: &mut Random) {
        let [entity, other] = [(); 2].map(|()| random.pick(&self.0).map(|entry| entry.0));
        let other = other.filter(|_| random.chance(0.8));
        match (random.below(10), entity) {
            (0, Some(entity)) => {
                self.0 = self.0.iter().copied().filter(|entry| !self.is_within(entry.0, entity)).collect();
                assert!(world.despawn(entity) && !world.despawn(entity));
            }
            (1..=2, Some(entity)) => {
                let is_ring = other.is_some_and(|parent| self.is_within(parent, entity));
                let before = world.placement(entity).unwrap();
                assert_eq!(world.reparent(entity, other).is_err(), is_ring);
                assert!(world.placement(entity).unwrap().abs_diff_eq(before, 1e-3));
                if !is_ring {
                    self.0.retain(|entry| entry.0 != entity);
                    self.0.push((entity, other));
                }
            }
            (3..=5, Some(entity)) => world.set_transform(entity, any_transform(random)),
            _ => {
                let parts = (any_transform(random),);
                let entity =
                    if let Some(parent) = other { world.spawn_child(parent, parts) } else { world.spawn(parts) };
                self.0.push((entity, other));
            }
        }
    }
}

#[test]
fn any_edits_leave_the_tree_and_its_placements_as_a_plain_list_has_them() {
    for seed in 0..20 {
        let (mut random, mut world, mut plain) = (Random::new(seed), World::new(), Plain::default());
        for _ in 0..40 {
            step(&mut world, |world| (0..4).for_each(|_| plain.edit(world, &mut random)));
            assert_eq!(world.len(), plain.0.len());
            for &(entity, parent) in &plain.0 {
                let expected = plain.matrix(&world, entity);
                assert_eq!(world.parent(entity), parent);
                assert!(placed(&world, entity).matrix().abs_diff_eq(expected, 1e-3), "seed {seed}");
                assert!(world.position(entity).unwrap().abs_diff_eq(expected.translation, 1e-3));
                let children = plain.0.iter().filter(|entry| entry.1 == Some(entity)).map(|entry| entry.0);
                assert!(world.children(entity).eq(children));
                let below = plain.0.iter().filter(|entry| plain.is_within(entry.0, entity)).count();
                assert_eq!(world.descendants(entity).count() + 1, below);
            }
        }
    }
}

#[test]
fn only_what_changed_is_recomputed_and_only_once() {
    let mut world = World::new();
    let [child, root, bystander] = [(); 3].map(|()| world.spawn(()));
    world.set_parent(child, Some(root)).unwrap();
    let revisions = |world: &World| [root, child, bystander].map(|entity| placed(world, entity).revision());
    let before = revisions(&world);
    step(&mut world, |_| {});
    assert_eq!(revisions(&world), before);
    step(&mut world, |world| [root, child].into_iter().for_each(|it| world.set_transform(it, Transform::at(Vec3::X))));
    assert_eq!(revisions(&world), [before[0] + 1, before[1] + 1, before[2]]);
}

#[test]
fn steps_are_drawn_gliding_and_jumps_are_not() {
    let mut world = World::new();
    let cart = world.spawn(());
    let drawn = |world: &World, entity| placed(world, entity).drawn(0.25).translation;
    let mut rider = cart;
    step(&mut world, |world| {
        world.set_position(cart, vec3(4.0, 0.0, 0.0));
        rider = world.spawn_child(cart, ());
        world.set_transform(rider, Transform::at(Vec3::Y));
    });
    assert_eq!([drawn(&world, cart), drawn(&world, rider)], [Vec3::X, vec3(1.0, 1.0, 0.0)]);
    step(&mut world, |_| {});
    assert_eq!(drawn(&world, cart), vec3(4.0, 0.0, 0.0));
    step(&mut world, |world| world.teleport(cart, Vec3::Z));
    assert_eq!([drawn(&world, cart), drawn(&world, rider)], [Vec3::Z, vec3(0.0, 1.0, 1.0)]);
    step(&mut world, |world| world.transform_mut(cart).unwrap().rotate(Vec3::Y, 3.0));
    assert!((placed(&world, cart).drawn(0.5).matrix3.determinant() - 1.0).abs() < 1e-3, "a sharp turn keeps its size");
}

#[test]
fn a_pose_in_the_world_is_reached_below_a_turned_and_scaled_parent() {
    let (mut random, mut world) = (Random::new(1), World::new());
    let parent = world.spawn((any_transform(&mut random),));
    let child = world.spawn_child(parent, ());
    world.set_pose(child, Vec3::ONE, Quat::IDENTITY);
    world.update();
    assert!(placed(&world, child).position().abs_diff_eq(Vec3::ONE, 1e-4));
    assert!(placed(&world, child).forward().abs_diff_eq(Vec3::NEG_Z, 1e-4));
    for target in [Vec3::Y, Vec3::NEG_Y, Vec3::Z, random.direction()] {
        assert!(Transform::IDENTITY.looking_at(target).forward().abs_diff_eq(target, 1e-4));
    }
}

#[test]
fn names_tags_and_ids_go_with_their_entities() {
    let mut world = World::new();
    let entities: Vec<Entity> = (0..300).map(|_| world.spawn(())).collect();
    for (number, &entity) in (0..).zip(&entities) {
        world.set_name(entity, &format!("coin {number}"));
        world.set_tag(entity, if number % 3 == 0 { "gold" } else { "" });
        world.set_id(entity, Id(number << 32)).unwrap();
    }
    assert_eq!((world.find("coin 7"), world.by_id(Id(7 << 32))), (Some(entities[7]), Some(entities[7])));
    assert!(world.set_id(entities[1], Id(0)).unwrap_err().to_string().starts_with("coin 1: another entity"));
    world.despawn(entities[9]);
    let heir = world.spawn(());
    assert_eq!((world.find("coin 9"), world.by_id(Id(9 << 32)), world.id(heir)), (None, None, None));
    world.set_name(heir, "heir");
    assert_eq!((world.name(entities[9]), world.tagged("gold").count(), world.find("")), ("", 99, None));
}

#[test]
fn clearing_keeps_what_is_persistent_where_it_was() {
    let mut world = World::new();
    let raft = world.spawn((Transform::at(Vec3::X),));
    let hero = world.spawn_child(raft, (Persistent, Transform::at(Vec3::Y)));
    let hat = world.spawn_child(hero, ());
    world.clear();
    assert_eq!((world.len(), world.parent(hat), world.position(hat)), (2, Some(hero), Some(vec3(1.0, 1.0, 0.0))));
}

#[test]
fn a_very_deep_tree_needs_no_stack() {
    let mut world = World::new();
    let root = world.spawn(());
    let tip = (0..20_000).fold(root, |parent, _| world.spawn_child(parent, ()));
    step(&mut world, |world| world.set_position(root, Vec3::X));
    assert_eq!(placed(&world, tip).position(), Vec3::X);
    world.despawn(root);
    assert!(world.is_empty());
}
