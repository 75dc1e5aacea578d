//! Hearts, gold, what is left to fight, and passing messages.

use alloc::string::{String, ToString};
use core::fmt::Display;

use dc_engine::asset::{Font, Sprites};
use dc_engine::prelude::*;

use crate::actors::TURRET;
use crate::assets::ui;
use crate::room::Room;
use crate::{Health, Progress};

const ICON: [f32; 2] = [32.0; 2];
const BANNER_SECONDS: f32 = 5.0;
const NOTICE_SECONDS: f32 = 3.0;
const FADE_SECONDS: f32 = 0.5;
const INK: Color = Color::rgba(12, 8, 20, 190);

pub struct Hud {
    icons: Handle<Sprites>,
    heading: Handle<Font>,
    notice: String,
    notice_seconds: f32,
}

impl Hud {
    pub fn load(engine: &Engine) -> Self {
        let (icons, heading) = (engine.cache.request(ui::ICONS_SPRITES), engine.cache.request(ui::HEADING_FNT));
        Self { icons, heading, notice: String::new(), notice_seconds: 0.0 }
    }

    /// Shows a line for a few seconds.
    pub fn notify(&mut self, text: impl Display) {
        (self.notice, self.notice_seconds) = (text.to_string(), NOTICE_SECONDS);
    }

    pub fn draw_notice(&mut self, engine: &mut Engine) {
        self.notice_seconds -= engine.clock.frame_delta();
        if self.notice_seconds > 0.0 {
            let style = TextStyle::new().with_size(20.0).with_anchor(Anchor::Top);
            engine.gui.text_in(Rect::SAFE.place(Anchor::Top, [220.0, 80.0]).moved(20.0, 6.0), &style, &self.notice);
        }
    }

    pub fn draw_status(&self, engine: &mut Engine, progress: &Progress) {
        let Engine { world, gui, .. } = engine;
        if let Some(health) = world.player().and_then(|hero| world.get::<Health>(hero)) {
            for heart in 0..health.most {
                let place = Rect::SAFE.place(Anchor::TopLeft, ICON).moved(f32::from(heart) * 29.0, 0.0);
                gui.sprite(place, &self.icons, if heart < health.points { "heart" } else { "lost" }, 0.0, Color::WHITE);
            }
        }
        let turrets = world.tagged(TURRET).count() as u32;
        let style = TextStyle::new().with_anchor(Anchor::Right);
        for (icon, count, down) in [("coin", progress.gold, 0.0), ("turret", turrets, 34.0)] {
            let row = Rect::SAFE.place(Anchor::TopRight, [120.0, ICON[1]]).moved(0.0, down);
            gui.sprite(row.place(Anchor::Right, ICON), &self.icons, icon, 0.0, Color::WHITE);
            gui.text_in(row.moved(-38.0, 0.0), &style, count);
        }
        if turrets == 0
            && let Some(health) = world.tagged("Warden").next().and_then(|warden| world.get::<Health>(warden))
        {
            let bar = Rect::SAFE.place(Anchor::Bottom, [340.0, 16.0]);
            let share = f32::from(health.points) / f32::from(health.most);
            gui.rect(bar, INK);
            gui.bar(bar.inset(3.0), share, Color::rgb(255, 110, 30), Color::rgb(60, 30, 40));
            gui.text_in(bar.moved(0.0, -22.0), &TextStyle::new().with_anchor(Anchor::Center), "The Warden");
        }
    }

    /// Names the room, for its first few seconds.
    pub fn draw_banner(&self, engine: &mut Engine, room: &Room, seconds: f32) {
        let opacity = (seconds.min(BANNER_SECONDS - seconds) / FADE_SECONDS).min(1.0);
        if opacity <= 0.0 {
            return;
        }
        let band = Rect::new(0.0, 350.0, 640.0, 130.0);
        engine.gui.gradient(band, Color::CLEAR, Color::rgba(0, 0, 0, (opacity * 230.0) as u8));
        let mut style = TextStyle::new().with_anchor(Anchor::Top).with_shadow(false);
        style.color = Color::rgba(255, 255, 255, (opacity * 255.0) as u8);
        engine.gui.text_in(band.moved(0.0, 76.0), &style, &room.hint);
        engine.gui.text_in(band.moved(0.0, 34.0), &style.with_font(self.heading.clone()).with_size(40.0), &room.name);
    }
}
