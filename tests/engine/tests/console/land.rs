//! Land that is made, dropped and made again.

use alloc::string::ToString;
use alloc::vec::Vec;

use dc_engine::boot::{allocation_count, free_heap_memory};
use dc_engine::hal::time::Duration;
use dc_engine::land::{
    Buildings, Cell, Cluster, Clusters, Fragment, Level, Noise, Paint, Place, Plan, Prop, Roads, Scatter, Spot, Terrain,
};
use dc_engine::prelude::*;
use dc_engine::testing::{observe, skip};
use test_models as models;

use crate::assets::land as assets;

const SIZE: u32 = 32;
const TOWN: Spot = Spot::new(48, 48);
const CRATE: Spot = Spot::new(50, 44);
const POST: Spot = Spot::new(44, 44);
const LIFT: f32 = 1.02;
const GREEN: Color = Color::rgb(0, 255, 0);
const RED: Color = Color::rgb(255, 0, 0);
const BLUE: Color = Color::rgb(0, 0, 255);

fn start(console: Peripherals) -> Result<(Engine, Entity), Error> {
    let mut engine = Engine::new(console)?.with_physics().with_land(SIZE).with_saves(SaveFile::new("LAND.SAV", "Land"));
    let post = Prop::solid(&models::square(&engine.cache, 1, BLUE)?, &Collider::capsule(0.5, 4.0))?;
    let (coin, chest) = (engine.load_prefab(assets::COIN_CHPREFAB)?, engine.load_prefab(assets::CRATE_CHPREFAB)?);
    let camp = engine.load_scene_as_prefab(assets::CAMP_CHSCENE)?;
    let roads = Roads::new(4.0).with_texture(models::checker(&engine.cache, 2, [RED; 2])?);
    let towns = Clusters::new("town", 3, 22.0).with_site(TOWN).with(Level::new(12.0)).with(roads);
    let towns = towns.with(|town: &mut Cluster| {
        town.reserve(town.site().center, 9.0);
        Ok(())
    });
    const HILLS: Noise = Noise::new(64);
    let land = &mut engine.land;
    land.add(Terrain::new(|seed, spot| 6.0 * HILLS.at(seed, spot)));
    land.add(towns.with(Buildings::new([camp], 3, 3.5)));
    land.add(Paint::new(|_| GREEN));
    land.add(Place::new(chest, CRATE).with_lift(0.5));
    land.add(Place::new(post.clone(), POST).with_lift(1.0));
    land.add(Scatter::new([post], 3));
    land.add(Scatter::new([coin], 2));
    let hero = engine.world.spawn((Character::new(), Persistent));
    engine.world.set_player(hero);
    engine.make_land(11)?;
    engine.enter_land(TOWN, LIFT)?;
    Ok((engine, hero))
}

fn spot_of(engine: &Engine, entity: Entity) -> Spot {
    engine.land.spot_at(engine.world.position(entity).unwrap())
}

/// Where the coins and lamps are, and what a ray from above meets, all over the loaded fragments.
fn survey(engine: &mut Engine) -> Vec<[i32; 3]> {
    engine.simulate(1).unwrap();
    let center = engine.land.position(TOWN).with_y(0.0);
    let round = |at: Vec3| ((at - center) * 16.0 + 0.37).to_array().map(|along| math::floor(along) as i32);
    let things = engine.world.tagged("Coin").chain(engine.world.tagged("Lamp"));
    let mut found: Vec<_> = things.map(|thing| round(engine.world.position(thing).unwrap())).collect();
    for n in 0..100 {
        let above = center + vec3((n % 10) as f32 * 15.3 - 70.0, 50.0, (n / 10) as f32 * 15.3 - 70.0);
        let hit = engine.physics.ray_cast(above, Vec3::NEG_Y, 99.0, Filter::SCENERY).unwrap();
        let height = engine.land.height_at(above).unwrap();
        assert!((hit.point.y - height).abs() < 0.01 || hit.point.y > height + 1.0, "{hit:?} is not at {height}");
        found.push(round(hit.point));
    }
    found.sort_unstable();
    found
}

/// Moves the hero, and plays steps until the land has caught up. Gives the sum of its shifts.
fn hop(engine: &mut Engine, hero: Entity, way: Vec2) -> Result<Vec3, Error> {
    let to = engine.land.position(spot_of(engine, hero) + way);
    engine.world.teleport(hero, to + Vec3::Y * 5.0);
    let mut shift = Vec3::ZERO;
    for _ in 0..2 {
        engine.simulate(1)?;
        shift += engine.land.shift();
    }
    engine.finish_land().map(|()| shift)
}

#[dc_engine::test(timeout = 60)]
fn the_land_is_the_same_whatever_the_budget_and_the_way_there(console: Peripherals) -> Result<(), Error> {
    let (mut engine, hero) = start(console)?;
    let first = survey(&mut engine);
    assert!(first.len() > 120 && engine.world.tagged("Tent").count() >= 3, "{}", first.len());
    assert!(engine.land.loaded().count() == 25 && engine.land.loaded().all(|it| it.distance(Cell::new(1, 1)) <= 2));

    engine.enter_land(TOWN + vec2(32.0, 0.0), LIFT)?;
    engine.land.budget = Duration::ZERO;
    engine.world.teleport(hero, engine.land.position(TOWN) + Vec3::Y * LIFT);
    engine.simulate(20)?;
    assert_eq!(engine.land.loaded().count(), 20, "one slice a step has not yet made a fragment");
    // It turns back in the middle of a fragment's making, and then comes again.
    hop(&mut engine, hero, vec2(32.0, 32.0))?;
    engine.land.budget = Duration::from_micros(700);
    engine.world.teleport(hero, engine.land.position(TOWN) + Vec3::Y * LIFT);
    engine.simulate(120)?;
    assert_eq!(engine.land.loaded().count(), 25);
    assert_eq!(survey(&mut engine), first);

    engine.make_land(12)?;
    assert_eq!(engine.world.len(), 1);
    engine.enter_land(TOWN, LIFT)?;
    assert!(survey(&mut engine) != first);
    Ok(())
}

#[dc_engine::test(timeout = 60)]
fn changes_survive_unloading_scenes_and_saving(console: Peripherals) -> Result<(), Error> {
    let (mut engine, hero) = start(console)?;
    let untouched = survey(&mut engine);
    let [coin, lamp, tent] = ["Coin", "Lamp", "Tent"].map(|tag| engine.world.tagged(tag).next().unwrap());
    let (chest, marked) = (engine.world.find("crate").unwrap(), spot_of(&engine, tent));
    engine.land.take(&mut engine.world, coin)?;
    engine.land.take(&mut engine.world, lamp)?;
    engine.land.set_mark(&engine.world, tent, 300)?;
    engine.land.keep_place(&engine.world, chest)?;
    assert!(engine.land.take(&mut engine.world, hero).is_err() && engine.land.take(&mut engine.world, coin).is_err());
    let left = survey(&mut engine);
    assert_eq!(left.len(), untouched.len() - 2);

    // The crate is carried until its own fragment has gone, and is put down.
    let next = TOWN + vec2(96.0, 0.0);
    for share in [0.33, 0.67, 1.0] {
        engine.world.teleport(chest, engine.land.position(TOWN + (next - TOWN) * share) + Vec3::Y * 0.5);
        engine.enter_land(TOWN + (next - TOWN) * share + vec2(3.0, 0.0), LIFT)?;
    }
    engine.simulate(2)?;
    assert!(!engine.land.is_loaded(Cell::new(1, 1)) && engine.world.contains(chest));
    engine.start_save("")?;
    engine.finish_saving();

    let check = |engine: &mut Engine| {
        engine.enter_land(TOWN, LIFT).unwrap();
        assert!(survey(engine) == left && engine.world.find("crate").is_none());
        let marks = engine.world.tagged("Tent").map(|tent| (spot_of(engine, tent), engine.land.mark(tent)));
        assert!(marks.filter(|&(_, mark)| mark != 0).eq([(marked, 300)]));
        engine.enter_land(next + vec2(3.0, 0.0), LIFT).unwrap();
        assert!(spot_of(engine, engine.world.find("label").unwrap()).distance(next) < 0.1);
    };
    check(&mut engine);
    engine.load_scene(assets::CAMP_CHSCENE)?;
    assert!(!engine.land.is_entered() && engine.land.loaded().count() == 0);
    ["tent", "lamp"].into_iter().for_each(|name| _ = engine.world.despawn(engine.world.find(name).unwrap()));
    check(&mut engine);

    engine.make_land(99)?;
    engine.start_load();
    crate::pads::until(&mut engine, |engine| engine.land.seed() == Some(11));
    assert_eq!((engine.land.change_count(), engine.land.move_count()), (3, 1));
    check(&mut engine);
    Ok(())
}

#[dc_engine::test(timeout = 60)]
fn the_origin_follows_the_player_unnoticed_and_memory_stays_flat(console: Peripherals) -> Result<(), Error> {
    let (mut engine, hero) = start(console)?;
    let camera = engine.world.spawn((Camera::default().with_rig(Rig::follow(hero, 4.0)),));
    // The origin goes to this town's fragment, and moves on when the hero is 17 fragments from there.
    let far = Spot::new(15_000_000, -15_000_000);
    engine.enter_land(far + vec2(-520.0, 0.0), LIFT)?;
    engine.enter_land(far + vec2(-0.5, 0.0), LIFT)?;
    engine.simulate(30)?;
    let ball = engine.world.spawn((
        Transform::at(engine.land.position(far + vec2(0.0, 9.0)) + Vec3::Y * 9.0),
        Collider::sphere(0.5),
        RigidBody::dynamic(1.0),
    ));
    engine.world.get_mut::<Character>(hero).unwrap().walk(Vec3::X * 3.0);
    let (mut shift, entities) = (Vec3::ZERO, [hero, camera, ball]);
    for _ in 0..20 {
        let before = entities.map(|entity| spot_of(&engine, entity));
        engine.simulate(1)?;
        shift += engine.land.shift();
        let moves = [0, 1, 2].map(|n| spot_of(&engine, entities[n]).distance(before[n]));
        assert!((0.03..0.07).contains(&moves[0]) && moves[1] < 0.2 && moves[2] == 0.0, "{moves:?}");
        assert!(engine.world.get::<Character>(hero).unwrap().is_grounded());
    }
    assert!(shift.x == -544.0 && engine.world.position(hero).unwrap().x < 2.0, "{shift}");
    engine.world.get_mut::<Character>(hero).unwrap().walk(Vec3::ZERO);
    engine.world.despawn(ball);

    let mut free = [0; 2];
    for free in &mut free {
        for way in [96.0, -96.0] {
            hop(&mut engine, hero, vec2(way, 0.0))?;
        }
        *free = free_heap_memory();
    }
    assert!(free[0].abs_diff(free[1]) < 1024, "{free:?}");
    (0..2).try_for_each(|_| engine.draw())?;
    let allocations = allocation_count();
    (0..3).try_for_each(|_| engine.draw())?;
    assert_eq!(allocation_count(), allocations);
    Ok(())
}

#[dc_engine::test(timeout = 60)]
fn ground_roads_and_props_are_drawn_and_solid_and_mistakes_are_named(console: Peripherals) -> Result<(), Error> {
    let (mut engine, hero) = start(console)?;
    engine.world.teleport(hero, engine.land.position(POST + vec2(0.0, 2.0)) + Vec3::Y * LIFT);
    engine.world.get_mut::<Character>(hero).unwrap().walk(Vec3::NEG_Z * 6.0);
    engine.simulate(11)?;
    assert!(spot_of(&engine, hero).distance(POST) > 0.9, "the post has not stopped the hero");

    let road = engine.land.roads().find(|road| road.ends()[0] == TOWN).unwrap().at(10.0).0;
    let [road, grass, post] = [road, TOWN + vec2(-6.0, 6.0), POST].map(|spot| engine.land.position(spot));
    let middle = engine.land.position(TOWN);
    engine.world.spawn((Transform::at(middle + vec3(0.0, 20.0, 22.0)).looking_at(middle), Camera::default()));
    (engine.renderer.ambient, engine.renderer.sun) = (Vec3::ONE, None);
    engine.draw()?;
    engine.gpu.finish()?;
    for (at, color) in [(road, RED), (grass, GREEN), (post + Vec3::Y, BLUE)] {
        let pixel = engine.renderer.view().to_screen(at).unwrap();
        let Some(seen) = observe(&alloc::format!("screen pixel {} {}", pixel.x as u32, pixel.y as u32)) else {
            skip("needs the simulator");
        };
        assert_eq!(u32::from_str_radix(&seen, 16).unwrap() & 0xE0_E0E0, color.0 & 0xE0_E0E0, "at {at}");
    }

    assert!(engine.enter_land(Spot::new(i32::MAX, 0), 0.0).unwrap_err().to_string().contains("16 million"));
    engine.land.add(|plan: &mut Plan| {
        plan.add(|fragment: &mut Fragment| {
            fragment.shape(fragment.area(), |_, _| f32::NAN);
            Ok(())
        });
        Ok(())
    });
    engine.make_land(1)?;
    let error = engine.enter_land(TOWN, LIFT).unwrap_err().to_string();
    assert!(error.starts_with("land: fragment (1, 1): a height is not a number"), "{error}");
    Ok(())
}

#[dc_engine::bench]
fn make_and_drop_25_fragments(bencher: &mut dc_engine::testing::Bencher, console: Peripherals) {
    let (mut engine, _) = start(console).unwrap();
    bencher.iter(|| {
        engine.leave_land();
        engine.enter_land(TOWN, LIFT).unwrap();
    });
}
