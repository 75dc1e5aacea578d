//! The game's loop, and what must hold between its chapters.

use dc_aica::{Aica, Settings};
use dc_hal::Peripherals;
use dc_hal::time::{self, Duration};
use dc_maple::{Maple, Slot};
use dc_pvr::{Color, Config, Gpu, Resolution, Sprite, Style};
use fastrand::Rng;

use crate::disc::Disc;
use crate::levels::{Level, Loader};
use crate::music::Music;
use crate::saves::Saves;
use crate::signs::{Sign, Signs};
use crate::{act, observe, pad};

/// By this age a level's first frame is on the screen.
const FRAMES_TO_SHOW: u32 = 3;

pub struct Game {
    pub signs: Signs,
    gpu: Gpu,
    aica: Aica,
    maple: Maple,
    disc: Disc,
    music: Music,
    loader: Loader,
    saves: Saves,
    /// With the frame that it came in.
    level: Option<(Level, u32)>,
    frames: u32,
    texture_memory: usize,
    random: Rng,
}

impl Game {
    pub fn new(console: Peripherals, mut random: Rng) -> Self {
        act("A2 plug rumble");
        time::delay(Duration::from_millis(200));
        // The simulator's work for a frame grows with its tiles.
        let config = Config::new().with_resolution(Resolution::Low);
        let gpu = Gpu::new(console.video, console.store_queues, config).unwrap();
        let (maple, disc, [channel, _]) = (Maple::new(console.maple), Disc::new(console.gdrom), console.dma);
        Self {
            signs: Signs::default(),
            aica: Aica::new(console.sound).unwrap(),
            music: Music::new(&disc),
            loader: Loader::new(&disc, channel, random.fork()),
            saves: Saves::new(maple.vmu(Slot::A1).unwrap()),
            level: None,
            frames: 0,
            texture_memory: gpu.free_texture_memory(),
            gpu,
            maple,
            disc,
            random,
        }
    }

    pub fn frames(&self) -> u32 {
        self.frames
    }

    pub fn is_card_idle(&self) -> bool {
        self.saves.is_idle()
    }

    pub fn step(&mut self) {
        let Self { signs, gpu, aica, maple, disc, .. } = self;
        if pad::step(maple, self.frames, signs)
            && let Some((level, _)) = &self.level
        {
            signs.sound(aica.play(&level.hit, Settings::new().with_pan(self.random.f32() - 0.5)));
        }
        self.saves.step(maple.vmu(Slot::A1), signs);
        // Six times a second is plenty for two seconds of buffer, and keeps the hour short.
        if self.frames.is_multiple_of(10) {
            disc.recover(&mut self.music.file, signs);
            self.music.step(aica, disc, signs, &mut self.random);
        }
        // The old level goes while it is still being drawn and heard.
        if let Some(level) = self.loader.step(gpu, aica, disc, signs) {
            self.level = Some((level, self.frames));
        }
        self.draw();
    }

    fn draw(&mut self) {
        let mut frame = self.gpu.frame();
        if let Some((level, since)) = &self.level {
            frame.sprites(&Style::new().with_texture(&level.floor)).sprite(&Sprite::new([0.0; 2], [64.0; 2], 1.0));
            if self.frames == since + FRAMES_TO_SHOW {
                assert_eq!(observe("screen pixel 60 60"), level.floor_color);
                self.signs.note(Sign::LevelShown);
            }
        }
        let hero = Sprite::new([(self.frames % 300) as f32, 100.0], [16.0; 2], 2.0);
        let mut frame = frame.translucent();
        frame.sprites(&Style::new().with_color(Color::rgba(255, 255, 255, 128))).sprite(&hero);
        frame.commit().unwrap();
        self.frames += 1;
    }

    /// Lets go of all that the game has loaded, checks the devices and their memory, and gives the heap's free bytes.
    pub fn end_chapter(&mut self) -> usize {
        while !self.saves.is_idle() {
            self.step();
        }
        self.level = None;
        self.loader.cancel();
        self.music.stop();
        self.saves.check_card(self.maple.vmu(Slot::A1).unwrap());
        pad::check_accessories(&self.maple, self.random.usize(..48));
        assert_eq!(self.gpu.free_texture_memory(), self.texture_memory, "video memory has leaked");
        assert_eq!((self.aica.memory().unwrap().used, self.aica.free_channels()), (0, Ok(64)), "sound has leaked");
        let peaks = || observe("sound").split(' ').skip(1).take(2).all(|peak| peak != "0");
        assert!(peaks(), "the chapter was silent");
        time::delay(Duration::from_millis(20));
        assert!(!peaks(), "a sound plays on");
        dc_boot::free_heap_memory()
    }

    /// No request, file or sound may be left to hold on to a driver.
    pub fn free(self) {
        let Self { aica, disc, music, loader, .. } = self;
        let drive = disc.files.drive().clone();
        drop((disc, music, loader));
        assert!(drive.free().is_ok() && aica.free().is_ok());
    }
}
