//! Scenes, prefabs, behaviours and transitions.

use alloc::string::ToString;
use alloc::vec::Vec;

use dc_engine::cache::LoadingPicture;
use dc_engine::prelude::*;
use dc_engine::testing::observe;

use crate::assets::core as assets;
use crate::rooms::{self, Health, Turret, play};

fn assert_at(engine: &Engine, entity: Entity, expected: Vec3) {
    let position = engine.world.position(entity).unwrap();
    assert!(position.abs_diff_eq(expected, 1e-3), "{position} is not {expected}");
}

#[track_caller]
fn assert_screen(engine: &mut Engine, expected: &str) -> Result<(), Error> {
    engine.gpu.finish()?;
    engine.gpu.wait_for_vblank()?;
    assert_eq!(observe("screen pixel 320 400").as_deref().unwrap_or(expected), expected);
    Ok(())
}

#[dc_engine::test]
fn a_project_starts_a_scene_whose_behaviors_spawn_and_despawn(console: Peripherals) -> Result<(), Error> {
    let mut engine = rooms::start(console)?;
    engine.load_project(assets::GAME_CHPROJECT)?;
    assert!(engine.scenes.is(assets::HALL_CHSCENE));
    assert_eq!((engine.clock.delta(), engine.physics.gravity.y), (0.02, -4.0));
    let hero = engine.world.by_id(Id::named("hero")).unwrap();
    assert_eq!((engine.world.player(), engine.world.get::<Health>(hero).unwrap().0), (Some(hero), 5));

    let sail = engine.world.find_in(engine.world.find("mill").unwrap(), "sail").unwrap();
    let tower = engine.world.find("tower").unwrap();
    assert_at(&engine, sail, vec3(5.0, 2.0, 0.0));
    assert_eq!(engine.world.get::<Visual>(sail).unwrap().model, engine.world.get::<Visual>(tower).unwrap().model);

    let prefab = engine.load_prefab(assets::TURRET_CHPREFAB)?;
    let second = engine.spawn_prefab(&prefab, Transform::at(Vec3::Z))?;
    let muzzle = engine.world.behavior_mut::<Turret>(second).unwrap().muzzle;
    assert_eq!(engine.world.parent(muzzle), Some(second));
    assert_at(&engine, muzzle, vec3(0.0, 1.0, 1.0));
    let shots: Result<Vec<usize>, Error> =
        (0..6).map(|_| engine.simulate(1).map(|()| engine.world.tagged("Shot").count())).collect();
    assert_eq!(shots?, [0, 2, 2, 2, 2, 2]);
    assert_eq!(engine.world.behavior_mut::<Turret>(second).unwrap().fired, 3);

    // The shrine is turned, so its long side lies along Z.
    for (place, respawned) in
        [(vec3(22.5, 0.0, 0.0), vec3(0.0, 0.5, 0.0)), (vec3(20.0, 0.0, 2.5), vec3(19.0, 1.0, 0.0))]
    {
        engine.world.teleport(hero, place);
        engine.simulate(1)?;
        assert!(engine.respawn());
        assert_at(&engine, hero, respawned);
    }

    let error = engine.load_scene(assets::FAULTY_CHSCENE).unwrap_err().to_string();
    assert!(error.starts_with("core/faulty.dcscene: imp: `points` of `Health` has the wrong sort"), "{error}");
    assert_eq!(engine.world.len(), 2, "only the hero and its hat are left");
    Ok(())
}

#[dc_engine::test]
fn a_scene_gives_a_model_another_texture(console: Peripherals) -> Result<(), Error> {
    let mut engine = rooms::start(console)?;
    engine.load_scene(assets::PAINTED_CHSCENE)?;
    play(&mut engine, 2)?;
    assert_screen(&mut engine, "00fc00")?;
    let error = engine.load_scene(assets::UNPAINTED_CHSCENE).unwrap_err().to_string();
    assert!(error.ends_with("ghost: `ModelTexture` needs a `Model` beside it"), "{error}");
    Ok(())
}

#[dc_engine::test]
fn a_door_fades_to_another_scene_and_carries_the_hero_there(console: Peripherals) -> Result<(), Error> {
    let mut engine = rooms::start(console)?;
    engine.load_scene(assets::HALL_CHSCENE)?;
    play(&mut engine, 2)?;
    assert_screen(&mut engine, "f80000")?;
    let hero = engine.world.player().unwrap();
    engine.world.get_mut::<Health>(hero).unwrap().0 = 2;
    let shared = engine.cache.request(assets::GREEN_PNG).id();

    engine.world.teleport(hero, vec3(40.0, 0.0, 0.0));
    engine.simulate(1)?;
    assert!(engine.scenes.is_changing());
    let steps = engine.clock.steps();
    while engine.scenes.fade() < 1.0 {
        engine.draw()?;
    }
    assert_screen(&mut engine, "000000")?;
    assert!(engine.step()? && engine.scenes.just_loaded() && !engine.step()?);
    assert_eq!(engine.clock.steps(), steps + 1, "neither the fade nor the load is played");
    assert_at(&engine, hero, vec3(7.0, 0.0, 1.0));
    assert_eq!(engine.cache.request(assets::GREEN_PNG).id(), shared);
    assert!(engine.cache.find::<dc_engine::asset::Texture>(assets::RED_PNG.path()).is_none());
    play(&mut engine, 6)?;
    assert!(engine.scenes.is(assets::CELLAR_CHSCENE) && !engine.scenes.is_changing() && !engine.scenes.just_loaded());
    assert_screen(&mut engine, "0000f8")?;

    engine.go_to(assets::HALL_CHSCENE);
    play(&mut engine, 1)?;
    assert_eq!(engine.world.tagged("Player").collect::<Vec<_>>(), [hero]);
    assert_eq!((engine.world.children(hero).count(), engine.world.get::<Health>(hero).unwrap().0), (1, 2));
    assert_at(&engine, hero, vec3(0.0, 0.5, 0.0));

    engine.go_to(Transition::to(assets::HALL_CHSCENE).arriving_at("attic"));
    let error = engine.step().unwrap_err().to_string();
    assert_eq!(error, "core/hall.dcscene: arrival `attic`: the scene has no entity of that name");
    Ok(())
}

#[dc_engine::test]
fn a_long_load_shows_the_loading_picture_while_the_music_plays(console: Peripherals) -> Result<(), Error> {
    crate::pads::only_in_a_soak();
    let mut engine = rooms::start(console)?;
    engine.loading = LoadingPicture::default().with_background(Color::rgb(0, 255, 0)).with_bar(Color::CLEAR);
    engine.load_scene(assets::HALL_CHSCENE)?;
    let music = engine.audio.play_music(&engine.cache.load(crate::assets::audio::TUNE_WAV)?);
    play(&mut engine, 60)?;
    let steps = engine.clock.steps();
    engine.load_scene(assets::VAULT_CHSCENE)?;
    assert_screen(&mut engine, "00fc00")?;
    play(&mut engine, 1)?;
    assert!(engine.audio.is_playing(music));
    assert_eq!((engine.audio.statistics().starvations, engine.clock.steps()), (0, steps + 1));
    Ok(())
}
