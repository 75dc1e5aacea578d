//! Fly the ship with the stick or the d-pad, and collect the gems. Hold A to go faster.

#![no_std]
#![no_main]

use dc_engine::prelude::*;

// Each file in assets/ is converted for the console, and gets a constant here.
dc_engine::assets!();

const BOOST: Action = Action::new("boost", Button::A);
const HOVER: Vec3 = vec3(0.0, 1.0, 0.0);

struct Game {
    ship: Entity,
    gem: Entity,
    score: u32,
    random: Random,
}

impl Game {
    fn new(engine: &mut Engine) -> Result<Self, Error> {
        let (zenith, horizon) = (Color::rgb(60, 120, 220), Color::rgb(110, 175, 245));
        engine.sky = Sky::Gradient { zenith, horizon, nadir: Color::rgb(255, 225, 200) };
        engine.renderer.ambient = Vec3::splat(0.5);
        engine.world.spawn((Camera::default(), Transform::at(vec3(0.0, 5.0, 13.0)).looking_at(-HOVER)));
        engine.spawn_model(assets::ISLAND_OBJ, Transform::IDENTITY)?;
        let ship = engine.spawn_model(assets::SHIP_OBJ, Transform::at(HOVER + vec3(-2.0, 0.0, 3.0)))?;
        let gem = engine.spawn_model(assets::GEM_OBJ, Transform::at(HOVER + vec3(2.0, 0.0, 0.0)))?;
        engine.world.insert_one(ship, Shadow::new(0.7));
        engine.world.insert_one(gem, Shadow::new(0.4));
        Ok(Self { ship, gem, score: 0, random: Random::new(1) })
    }

    /// Plays a sixtieth of a second.
    fn step(&mut self, engine: &mut Engine) {
        let (stick, seconds) = (engine.input.direction(Direction::MOVE), engine.clock.delta());
        let velocity = vec3(stick.x, 0.0, -stick.y) * if engine.input.held(BOOST) { 9.0 } else { 5.0 };

        let Some(ship) = engine.world.transform_mut(self.ship) else { return };
        ship.rotation = ship.rotation.lerp(ship.looking_at(ship.translation + velocity).rotation, 0.2);
        ship.translation = HOVER + (ship.translation - HOVER + velocity * seconds).clamp_length_max(5.0);
        let ship_position = ship.translation;

        let Some(gem) = engine.world.transform_mut(self.gem) else { return };
        gem.rotate(Vec3::Y, 2.0 * seconds);
        if gem.translation.distance(ship_position) < 1.2 {
            let place = HOVER + vec3(self.random.between(-3.5, 3.5), 0.0, self.random.between(-3.5, 3.5));
            engine.world.teleport(self.gem, place);
            engine.input.rumble(0.5, 0.1);
            self.score += 1;
        }
    }
}

#[dc_engine::entry]
fn main(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?.with_sky().with_shadows();
    let mut game = Game::new(&mut engine)?;
    loop {
        while engine.step()? {
            game.step(&mut engine);
        }
        engine.gui.text([48.0, 36.0], format_args!("Gems: {}", game.score));
        engine.gui.text([48.0, 62.0], "Fly with the stick. Hold A to boost.");
        engine.draw()?;
    }
}

// Run this with `cargo dc test`.
#[dc_engine::test]
fn touching_a_gem_scores_and_moves_it(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?;
    let mut game = Game::new(&mut engine)?;
    let place = engine.world.position(game.gem).unwrap();
    engine.world.teleport(game.ship, place);
    game.step(&mut engine);
    assert_eq!(game.score, 1);
    assert_ne!(engine.world.position(game.gem), Some(place));
    Ok(())
}
