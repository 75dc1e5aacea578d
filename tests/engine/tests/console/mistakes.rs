//! What a game's author is told after a slip.

use alloc::string::ToString;

use dc_engine::prelude::*;
use dc_engine::pvr::Config;
use dc_engine::testing::{observe, skip};

use crate::assets;

#[dc_engine::test]
fn a_component_from_code_names_the_part_that_it_lacks(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?.with_shadows();
    let ball = engine.world.spawn((Shadow::new(1.0),));
    engine.draw()?;
    assert_eq!(engine.warnings().count(), 0);
    engine.world.insert_one(ball, Collider::sphere(1.0));
    engine.draw()?;
    engine.world.spawn((Collider::sphere(1.0),));
    engine.draw()?;
    assert!(engine.warnings().eq(["`Collider` does nothing; call Engine::with_physics"]));
    let herb = engine.load_prefab(assets::adventure::HERB_CHPREFAB)?;
    engine.spawn_prefab(&herb, Transform::IDENTITY)?;
    let warning = engine.warnings().nth(1);
    assert_eq!(warning, Some("`Item` of herb does nothing; call Engine::with_adventure before loading it"));
    Ok(())
}

#[dc_engine::test]
fn a_misspelt_key_is_named(console: Peripherals) -> Result<(), Error> {
    struct Lift(f32, f32);
    impl FromScene for Lift {
        fn from_scene(settings: &Settings, _: &mut Engine) -> Result<Self, Error> {
            Ok(Self(settings.get("TopSpeed")?, settings.get_or("Period", 4.0)?))
        }
    }
    let mut engine = Engine::new(console)?.with_component::<Lift>("Lift");
    engine.load_scene(assets::core::SLIPS_CHSCENE)?;
    assert!(engine.world.query_mut::<&Lift>().into_iter().map(|lift| (lift.0, lift.1)).eq([(2.0, 4.0)]));
    assert!(engine.warnings().eq(["`Lift` of lift does not read `Perod`; check its spelling"]));
    Ok(())
}

#[dc_engine::test]
fn a_camera_that_is_nowhere_is_an_error(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?;
    let camera = engine.world.spawn((Transform::at(Vec3::NAN), Camera::default()));
    engine.world.set_name(camera, "eye");
    assert!(engine.draw().unwrap_err().to_string().starts_with("eye: the camera's position is not a number"));
    engine.world.teleport(camera, Vec3::ZERO);
    engine.draw()
}

#[dc_engine::test]
fn a_view_that_never_fits_says_so_on_the_screen(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::with_config(console, Config::new().with_vertices(2000))?;
    let mut corner_after = |frames, rectangles| {
        for _ in 0..frames {
            (0..rectangles).for_each(|_| engine.gui.rect(Rect::new(0.0, 0.0, 8.0, 8.0), Color::WHITE));
            engine.draw()?;
        }
        engine.gpu.finish()?;
        let Some(seen) = observe("screen pixel 4 4") else { skip("needs the simulator") };
        let [_, red, _, blue] = u32::from_str_radix(&seen, 16).unwrap().to_be_bytes();
        Ok::<_, Error>((red > 200, blue > 80))
    };
    assert_eq!(corner_after(1, 1)?, (true, true));
    assert_eq!(corner_after(2, 600)?, (true, true), "the last picture stays for a moment");
    assert_eq!(corner_after(31, 600)?, (false, true), "the notice is blue");
    assert_eq!(corner_after(1, 0)?, (false, false));
    Ok(())
}
