//! `dc-engine`, as released.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cell::Cell as Shared;
use core::ops::RangeInclusive;

use dc_engine::adventure::{Value, Verb};
use dc_engine::asset;
use dc_engine::audio::ClipType;
use dc_engine::cache::{Budget, Stage};
use dc_engine::files::SeekFrom;
use dc_engine::land::{Buildings, Cell, Clusters, Level, Noise, Paint, Place, Prop, Roads, Scatter, Spot, Terrain};
use dc_engine::maple::{Save, Slot};
use dc_engine::population::SpawnOperator;
use dc_engine::prelude::*;
use dc_engine::pvr::PixelFormat;
use dc_engine::save::Problem;
use dc_engine::scene::{SpawnZone, Stock};
use dc_engine::testing::observe;
use dc_engine::{ErrorKind, files, video};

dc_engine::assets!();
use assets::engine as ours;

/// What `play_and_save` left on the card in release 0.1.
const SAVE_0_1: &[u8] = include_bytes!("../../samples/0.1/saves/tale.vms");
const SAVE_NAME: &str = "RELEASED.SAV";

/// Takes frames' steps, without drawing, until something is so.
#[track_caller]
fn until(engine: &mut Engine, is_so: impl Fn(&Engine) -> bool) -> Result<(), Error> {
    let mut frames = 0..300;
    while !is_so(engine) {
        assert!(frames.next().is_some(), "it did not happen in five seconds");
        engine.gpu.wait_for_vblank()?;
        while engine.step()? {}
    }
    Ok(())
}

#[track_caller]
fn assert_near(found: Option<Vec3>, expected: Vec3) {
    assert!(found.is_some_and(|found| found.abs_diff_eq(expected, 0.03)), "{found:?} is not {expected}");
}

#[test]
fn a_world_holds_a_tree_of_entities() -> Result<(), Error> {
    struct Health(u8);
    let mut world = World::new();
    let ship = world.spawn((Transform::at(Vec3::X).with_scale(Vec3::splat(2.0)), Health(3), Persistent));
    let (gun, rock) = (world.spawn_child(ship, (Transform::at(Vec3::Y),)), world.spawn((Health(9),)));
    world.set_name(gun, "gun");
    world.set_tag(rock, "Rock");
    world.set_id(ship, Id::named("ship"))?;
    assert_eq!((world.find_in(ship, "gun"), world.by_id(Id::named("ship"))), (Some(gun), Some(ship)));
    assert!(world.tagged("Rock").eq([rock]) && world.children(ship).eq([gun]));
    assert_eq!(world.position(gun), Some(vec3(1.0, 2.0, 0.0)));
    assert!(world.set_parent(ship, Some(gun)).is_err());
    world.query_mut::<Without<&mut Health, &Persistent>>().into_iter().for_each(|health| health.0 -= 1);
    assert_eq!([ship, rock].map(|it| world.get::<Health>(it).unwrap().0), [3, 8]);
    world.clear();
    assert_eq!((world.len(), world.contains(rock)), (2, false));
    assert_near(Some(Transform::IDENTITY.looking_at(Vec3::X).forward()), Vec3::X);
    Ok(())
}

/// Saves hold only the seed, so the same seed must give the same numbers in every release.
#[test]
fn a_seed_gives_the_same_numbers() {
    let mut random = Random::new(7);
    assert_eq!([random.bits(), random.below(1000), random.seed()], [588_686_121, 451, 1_013_904_249]);
    let noise = Noise::new(64).with_octaves(3).with_salt(1).at(7, Spot::new(100, -30));
    assert!((noise - 0.25427).abs() < 1e-4, "{noise}");
}

struct Riser(f32);

impl FromScene for Riser {
    fn from_scene(settings: &Settings, _: &mut Engine) -> Result<Self, Error> {
        Ok(Self(settings.get_or("Speed", 1.0)?))
    }
}

impl Behavior for Riser {
    fn step(&mut self, me: Entity, engine: &mut Engine) -> Result<(), Error> {
        engine.world.transform_mut(me).unwrap().translation.y += self.0 * engine.clock.delta();
        Ok(())
    }
}

#[dc_engine::test]
fn a_game_is_played_and_drawn(console: Peripherals) -> Result<(), Error> {
    const RED: Color = Color::rgb(255, 0, 0);
    const FIRE: Action = Action::new("fire", Button::X);
    let mut engine = Engine::new(console)?.with_physics().with_effects().with_audio()?.with_behavior::<Riser>("Riser");
    engine.load_scene(ours::MILL_CHSCENE)?;
    let (floor, wheel) = (engine.world.find("floor").unwrap(), engine.world.find("wheel"));
    let ball =
        engine.world.spawn((Transform::at(vec3(-3.0, 1.0, 0.0)), Collider::sphere(0.5), RigidBody::dynamic(1.0)));
    let hero = engine.world.spawn((Transform::at(vec3(0.0, 1.02, 3.0)), Character::new()));
    engine.world.get_mut::<Character>(hero).unwrap().walk(Vec3::X * 2.0);
    engine.simulate(30)?;
    assert_near(engine.world.position(wheel.unwrap()), vec3(5.0, 4.0, 0.0));
    assert_near(engine.world.position(ball), vec3(-3.0, 0.5, 0.0));
    assert_near(engine.world.position(hero), vec3(1.0, 1.0, 3.0));
    assert!(engine.physics.touching(ball).eq([floor]) && engine.scenes.is(ours::MILL_CHSCENE));
    let hit = engine.physics.ray_cast(Vec3::Y * 4.0, Vec3::NEG_Y, 9.0, Filter::SCENERY).unwrap();
    assert!(hit.entity == floor && (hit.distance - 4.0).abs() < 0.01);

    let beep = engine.cache.load(ours::BEEP_WAV)?;
    let voice = engine.audio.play_with(&beep, Play::new().with_volume(0.5).with_looping(true));
    engine.audio.set_volume(ClipType::Music, 0.25);
    engine.input.bind(FIRE, Button::Y | Button::RIGHT_TRIGGER);
    assert_eq!(engine.input.binding(FIRE).to_string(), "Y or Right trigger");
    assert!(!engine.input.pressed(FIRE) && engine.input.direction(Direction::MOVE) == Vec2::ZERO);

    let canvas = engine.cache.add_canvas("red", 8, 8, PixelFormat::Rgb565)?;
    canvas.draw(|pixels| pixels.fill(RED));
    let cube = Primitive::new(Shape::Cube { size: Vec3::ONE }).visual(&engine.cache)?;
    let cube =
        engine.world.spawn((cube.with_material(Material::default().with_texture(canvas.texture().clone()).unlit()),));
    engine.world.spawn((Transform::at(Vec3::Z * 4.0), Camera::perspective(1.0).with_range(0.5, 50.0)));
    engine.particles.burst(&Effect::new(ParticleStyle::default().with_life([5.0; 2])), Vec3::Z * 9.0, 4);
    engine.sky = Sky::Color(Color::rgb(0, 0, 255));
    engine.gui.rect(Rect::SCREEN.place(Anchor::TopLeft, [16.0; 2]), Color::WHITE);
    engine.gui.text_in(Rect::SAFE, &TextStyle::new().with_anchor(Anchor::Bottom), format_args!("Gold {}", 12));
    engine.draw()?;
    engine.gpu.finish()?;
    for (place, color) in [("320 240", 0x80_0000), ("8 8", 0x80_8080), ("600 100", 0x00_0080)] {
        let seen = observe(&format!("screen pixel {place}")).map(|seen| u32::from_str_radix(&seen, 16).unwrap());
        assert!(seen.is_none_or(|seen| seen & 0x80_8080 == color), "{place}: {seen:x?}");
    }
    assert_eq!((engine.renderer.statistics().triangles, engine.particles.len()), (12, 4));
    assert!(engine.audio.is_playing(voice) && beep.stage() == Stage::Uploaded && engine.world.despawn(cube));

    let menu = engine.add_menu("Paused", [Widget::button("Resume"), Widget::slider("Music", 0.8, 0.0..=1.0)]);
    engine.clock.pause();
    engine.draw()?;
    assert_eq!((engine.gui.focus(), menu.pressed(&engine.gui)), (Some(menu.items[0]), None));

    let (mut file, mut signature) = (engine.cache.files().open(ours::TALE_DCSTORY)?, [0; 2]);
    file.read_exact(&mut signature)?;
    assert_eq!((&signature, file.seek(SeekFrom::End(0))?), (b"DC", file.len()));
    let error = engine.cache.load_path::<asset::Data>("absent.bin").unwrap_err();
    assert_eq!((error.subject(), error.kind()), ("absent.bin", &ErrorKind::File(files::ErrorKind::NotFound)));
    assert_eq!(engine.warnings().next(), None);
    Ok(())
}

dc_engine::saved! {
    #[derive(Debug, PartialEq)]
    enum Weapon { Fists, Bow }

    #[derive(Debug, PartialEq)]
    struct Progress { name: String, gold: u32, weapons: Vec<Weapon>, place: Option<[f32; 2]> }
}

fn progress() -> Progress {
    Progress { name: "Éda".into(), gold: 300, weapons: [Weapon::Bow, Weapon::Fists].into(), place: Some([1.0, -2.0]) }
}

/// The game that the sample is a save of, and a count of the times that the herb has been used on Tam.
fn tale(console: Peripherals) -> Result<(Engine, Rc<Shared<u32>>), Error> {
    let engine = Engine::new(console)?.with_saves(SaveFile::new(SAVE_NAME, "Tale").with_version(3)).with_land(16);
    let mut engine = engine.with_story(ours::TALE_DCSTORY)?.with_adventure(ours::TALE_ADVENTURE)?;
    let coin = engine.load_prefab(ours::COIN_CHPREFAB)?;
    engine.land.add(Terrain::hills(4.0, 64));
    engine.land.add(Scatter::new([coin], 4));
    engine.adventure.bind("open_country", |engine, _| engine.enter_land(Spot::new(8, 8), 0.0));
    let uses = Rc::new(Shared::new(0));
    let count = uses.clone();
    engine.adventure.bind("note", move |_, event| {
        assert_eq!((event.verb, event.subject, event.item), (Verb::UseItem, "tam", Some("herb")));
        count.set(count.get() + 1);
        Ok(())
    });
    Ok((engine, uses))
}

fn arrive(engine: &mut Engine, room: &str) -> Result<(), Error> {
    until(engine, |engine| engine.adventure.room() == Some(room) && !engine.scenes.is_changing())?;
    engine.simulate(2)
}

fn outcome(engine: &mut Engine) -> Result<Option<Outcome>, Error> {
    until(engine, |engine| !engine.saves.is_busy())?;
    Ok(engine.saves.outcome())
}

/// Those of the fragment at the origin, from the least X.
fn coins(engine: &Engine) -> Vec<(Entity, Vec3)> {
    let all = engine.world.tagged("Coin").map(|coin| (coin, engine.world.position(coin).unwrap()));
    let mut coins: Vec<_> = all.filter(|coin| engine.land.cell_at(coin.1) == Cell::new(0, 0)).collect();
    coins.sort_by(|a, b| a.1.x.total_cmp(&b.1.x));
    coins
}

#[dc_engine::test]
#[ignore = "prints a sample for a new release, in hexadecimal"]
fn play_and_save(console: Peripherals) -> Result<(), Error> {
    let (mut engine, _) = tale(console)?;
    engine.make_land(7)?;
    engine.start_adventure()?;
    arrive(&mut engine, "yard")?;
    assert!(engine.interact(engine.entity_of("herb")?.unwrap(), Verb::Take)?);
    assert!(engine.adventure.take("coin", 2)?);
    engine.adventure.give_to("tam", "coin", 2)?;
    engine.adventure.set("yard", "open", true)?;
    engine.adventure.set("tam", "trust", -4)?;
    engine.adventure.set("herb", "weight", 0.25)?;
    engine.adventure.set("tam", "mood", "glad")?;
    engine.enter_room("moor", "")?;
    arrive(&mut engine, "moor")?;
    engine.adventure.send("tam", "yard", "well")?;

    let coins = coins(&engine);
    engine.land.take(&mut engine.world, coins[0].0)?;
    engine.land.set_mark(&engine.world, coins[1].0, 9)?;
    engine.land.keep_place(&engine.world, coins[2].0)?;
    let turned = Transform::at(vec3(15.5, 6.0, 2.0)).looking_at(vec3(99.0, 6.0, 2.0));
    engine.world.set_transform(coins[2].0, turned.with_scale(Vec3::splat(2.0)));
    engine.world.teleport(engine.world.player().unwrap(), vec3(3.0, 5.0, 9.0));

    engine.start_story("market")?;
    engine.choose_in_story(0)?;
    engine.adventure.use_item("herb", "tam")?;
    engine.enter_room("yard", "well")?;
    engine.saves.put("progress", &progress())?;
    engine.start_save("On the moor")?;
    assert_eq!(outcome(&mut engine)?, Some(Outcome::Saved));
    let file = engine.input.maple().vmu(Slot::A1).unwrap().start_read(SAVE_NAME).wait().unwrap();
    println!("{}", file.iter().map(|byte| format!("{byte:02x}")).collect::<String>());
    Ok(())
}

fn put_on_card(engine: &mut Engine, file: Vec<u8>) -> Result<(), Error> {
    until(engine, |engine| engine.input.maple().vmu(Slot::A1).is_some())?;
    engine.input.maple().vmu(Slot::A1).unwrap().start_write(SAVE_NAME, file).wait().unwrap();
    Ok(())
}

#[dc_engine::test]
fn a_save_of_release_0_1_is_loaded_whole(console: Peripherals) -> Result<(), Error> {
    let (mut engine, uses) = tale(console)?;
    put_on_card(&mut engine, SAVE_0_1.into())?;
    engine.start_load();
    assert_eq!(outcome(&mut engine)?, Some(Outcome::Loaded));
    arrive(&mut engine, "moor")?;
    let header = Save::parse(SAVE_0_1).unwrap();
    assert_eq!((header.label, header.description), (&b"Tale"[..], &b"On the moor"[..]));
    assert!(engine.saves.names().eq(["progress", "land", "story", "adventure"]));
    assert_eq!(engine.saves.get("progress")?, Some(progress()));

    let (land, coins) = (&engine.land, coins(&engine));
    assert_eq!((land.seed(), land.change_count(), land.move_count()), (Some(7), 2, 1));
    assert!(coins.iter().map(|coin| land.mark(coin.0)).eq([9, 0, 0]));
    for (coin, position) in
        coins.iter().zip([vec3(3.125, -0.987, 11.047), vec3(6.719, -0.896, 12.359), vec3(15.5, 6.0, 2.0)])
    {
        assert_near(Some(coin.1), position);
    }
    let moved = engine.world.transform(coins[2].0).unwrap();
    assert!(moved.scale == Vec3::splat(2.0) && moved.forward().abs_diff_eq(Vec3::X, 0.01));

    let adventure = &engine.adventure;
    assert!(adventure.items().map(|(item, count)| (item.name, count)).eq([("coin", 1), ("herb", 1)]));
    assert_eq!((adventure.count_of("tam", "coin")?, adventure.room_of("tam")?), (2, Some("yard")));
    assert_eq!([adventure.get("yard", "open")?, adventure.get("tam", "trust")?], [true.into(), Value::Int(-4)]);
    assert_eq!([adventure.get("herb", "weight")?, adventure.get("tam", "mood")?], [Value::Float(0.25), "glad".into()]);
    assert!(adventure.has_visited("yard")? && adventure.is_busy() && uses.get() == 0);
    assert_near(engine.world.position(engine.world.player().unwrap()), vec3(3.0, 5.0, 9.0));

    let story = &engine.story;
    assert_eq!((story.speaker(), story.text(), story.tags()), (Some("Tam"), "Anything else?", &["nod".into()][..]));
    assert!(story.choices().map(|choice| choice.text.as_str()).eq(["Salt", "No"]));
    assert_eq!([story.get("gold"), story.get("name")], [Some(Value::Int(3)), Some("Wren".into())]);
    assert_eq!(story.visits("market"), Some(1));
    engine.choose_in_story(1)?;
    assert_eq!(engine.story.text(), "You have bread, milk, and 3 left.");

    // What was waiting for the conversation now happens.
    engine.advance_story()?;
    arrive(&mut engine, "yard")?;
    assert_eq!((uses.get(), engine.entity_of("herb")?), (1, None));
    for character in ["wren", "tam"] {
        assert_near(engine.world.position(engine.entity_of(character)?.unwrap()), vec3(7.0, 0.0, 1.0));
    }

    // The adventure's section, as a release from far in the future would write it.
    let mut data = header.data.to_vec();
    let tag = data.windows(3).position(|bytes| bytes == b"Ad\x01").unwrap();
    data[tag + 2] = 200;
    put_on_card(&mut engine, Save::new("Tale", "", header.icon, &data).to_bytes().unwrap())?;
    engine.saves.start_search();
    assert_eq!(outcome(&mut engine)?, Some(Outcome::Failed(Problem::Newer)));
    Ok(())
}

struct Flock(Prefab);

impl SpawnOperator for Flock {
    fn bounds(&mut self, _: Cell, _: &Engine) -> RangeInclusive<u32> {
        1..=3
    }

    fn spawn(&mut self, _: Cell, place: Transform, engine: &mut Engine) -> Result<Entity, Error> {
        let bird = engine.spawn_prefab(&self.0, place)?;
        engine.add_behavior(bird, Riser(0.0));
        Ok(bird)
    }
}

/// What would be slow to run, or needs large assets. It only has to compile.
fn a_larger_game(console: Peripherals, model: asset::Asset<asset::Model>) -> Result<(), Error> {
    let engine = Engine::new(console)?.with_player_controls().with_effects().with_gui().with_debug().with_land(32);
    let (bird, model) = (engine.load_prefab(ours::COIN_CHPREFAB)?, engine.cache.load(model)?);
    let mut engine = engine.with_population::<Riser>(Flock(bird.clone()));
    engine.cache.set_budget(Budget::default().with_video(4 << 20));
    let mut film = video::Player::open_path(&mut engine, "opening.dcvid")?;
    while film.time() < film.duration() && film.draw(&mut engine)? != Some(video::Ending::Skipped) {}

    let hut = Prop::solid(&model, &Collider::cuboid(Vec3::ONE))?;
    let towns = Clusters::new("town", 4, 30.0).with(Level::new(8.0)).with(Roads::new(4.0));
    engine.land.add(towns.with(Buildings::new([hut.clone()], 6, 4.0)));
    engine.land.add(Paint::new(|ground| if ground.height > 5.0 { Color::WHITE } else { ground.color }));
    engine.land.add(Place::new(hut, Spot::new(4, 4)).facing(Vec2::X));
    let nest = engine.world.spawn((SpawnZone::new(Vec3::ONE), Light::point(Color::WHITE, 6.0)));
    engine.stock_zone(nest, Stock::new(bird, 2..=4).counting::<Riser>());

    let controls = Player::default().with_jump_force(8.0);
    let hero = engine.world.spawn((Visual::new(model), Character::new(), controls, Shadow::new(0.5), Listener));
    engine.world.spawn_child(hero, (Attachment::new("hand"), Emitter::new(&Effect::new(Default::default()), 9.0)));
    engine.world.spawn((Camera::default().with_rig(Rig::follow(hero, 6.0)),));
    engine.renderer.sun = Some(Sun::new(Vec3::NEG_Y, Color::WHITE));
    engine.renderer.fog = Some(Fog::new(Color::BLACK, 20.0, 60.0));
    engine.manners.on_reset = OnReset::Scene(Transition::to(ours::MILL_CHSCENE).with_fade(0.5));
    while !engine.was_reset() {
        while engine.step()? {
            engine.animator(hero).into_iter().for_each(|animator| animator.play("walk"));
            engine.input.rumble(engine.population.total::<Riser>() as f32 / 100.0, 0.1);
            engine.debug.arrow(Vec3::ZERO, engine.land.shift(), Color::WHITE);
        }
        engine.draw()?;
    }
    engine.leave()
}

const _: fn(Peripherals, asset::Asset<asset::Model>) -> Result<(), Error> = a_larger_game;
