//! Video memory as the rest of the console sees it.
//!
//! Renders are lazy. A started render waits here, undrawn, until something looks at its framebuffer, and is dropped if
//! a later render covers it first. No program can tell: a render keeps a copy of memory if its textures are overwritten.

use std::ops::Range;

use super::footprint::{Footprint, Purpose};
use super::render;
use super::scene::Scene;
use super::vram::{SIZE, Vram};
use crate::Rule;
use crate::devices::bus::Signals;

const PAGE: u32 = 1024;
const MOST_UNDRAWN: usize = 6;

struct Undrawn {
    scene: Scene,
    textures: Option<Vram>,
}

impl Undrawn {
    fn draws_in(&self, range: &Range<u32>) -> bool {
        self.scene.footprint.within(range).any(|purpose| purpose == Purpose::Framebuffer)
    }
}

pub(super) struct VideoMemory {
    vram: Vram,
    undrawn: Vec<Undrawn>,
    /// What the render in progress uses.
    in_use: Footprint,
    /// The pages in which an access may concern a render. All others take the short way.
    watched: Vec<bool>,
    #[cfg(test)]
    pub draws: usize,
}

impl VideoMemory {
    pub fn new() -> VideoMemory {
        VideoMemory {
            vram: Vram::new(),
            undrawn: Vec::new(),
            in_use: Footprint::default(),
            watched: vec![false; (SIZE / PAGE) as usize],
            #[cfg(test)]
            draws: 0,
        }
    }

    /// Memory as it is, with stale contents in the framebuffers of undrawn renders.
    pub fn without_renders(&self) -> &Vram {
        &self.vram
    }

    /// Memory with every render that reaches `range` drawn.
    pub fn settled(&mut self, range: &Range<u32>) -> &Vram {
        while let Some(index) = self.undrawn.iter().position(|undrawn| undrawn.draws_in(range)) {
            self.draw(index);
        }
        &self.vram
    }

    pub fn read(&mut self, offset: u32) -> u32 {
        if self.watched[(offset / PAGE) as usize] {
            self.settled(&(offset..offset + 4));
        }
        self.vram.word(offset)
    }

    pub fn write(&mut self, offset: u32, value: u32, lanes: u32, writer: &str, signals: &mut Signals) {
        let offset = offset % SIZE;
        if self.watched[(offset / PAGE) as usize] {
            let word = offset..offset + 4;
            if let Some(purpose) = self.in_use.within(&word).next() {
                let detail = format!(
                    "{writer} wrote to {:#010x} while a render was using it for {purpose}",
                    0x0500_0000 + offset
                );
                signals.broken(Rule::MidRenderChange, detail);
            }
            self.settled(&word);
            self.preserve_textures(&word);
        }
        self.vram.set(offset, value, lanes);
    }

    /// Marks a word as holding garbage.
    pub fn forget(&mut self, offset: u32) {
        self.vram.forget(offset);
    }

    pub fn begin_render(&mut self, scene: Scene) {
        let spans = scene.footprint.spans();
        for (_, span) in spans.iter().filter(|(purpose, _)| purpose.is_texture()) {
            self.settled(span);
        }
        self.undrawn.retain(|undrawn| !scene.covers(&undrawn.scene));
        for (_, span) in spans.iter().filter(|(purpose, _)| *purpose == Purpose::Framebuffer) {
            self.settled(span);
            self.preserve_textures(span);
        }
        if self.undrawn.len() == MOST_UNDRAWN {
            self.draw(0);
        }
        self.in_use = scene.footprint.clone();
        self.undrawn.push(Undrawn { scene, textures: None });
        self.watch();
    }

    pub fn end_render(&mut self) {
        self.in_use = Footprint::default();
        self.watch();
    }

    fn preserve_textures(&mut self, range: &Range<u32>) {
        let mut copied = false;
        for undrawn in &mut self.undrawn {
            if undrawn.textures.is_none() && undrawn.scene.footprint.within(range).any(Purpose::is_texture) {
                undrawn.textures = Some(self.vram.clone());
                copied = true;
            }
        }
        if copied {
            self.watch();
        }
    }

    fn draw(&mut self, index: usize) {
        let Undrawn { scene, textures } = self.undrawn.remove(index);
        let image = render::draw(&scene, textures.as_ref().unwrap_or(&self.vram));
        scene.target.store(&image, &mut self.vram);
        self.watch();
        #[cfg(test)]
        {
            self.draws += 1;
        }
    }

    fn watch(&mut self) {
        let awaited = self.undrawn.iter().flat_map(|undrawn| {
            let spans = undrawn.scene.footprint.spans().iter();
            spans.filter(|(purpose, _)| {
                *purpose == Purpose::Framebuffer || purpose.is_texture() && undrawn.textures.is_none()
            })
        });
        self.watched.fill(false);
        for (_, span) in awaited.chain(self.in_use.spans()) {
            self.watched[(span.start / PAGE) as usize..span.end.div_ceil(PAGE) as usize].fill(true);
        }
    }
}
