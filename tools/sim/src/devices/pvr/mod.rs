//! The PVR: video memory, video output, the tile accelerator (TA) that bins polygons, and the core that draws them.

mod control;
mod cost;
mod display;
mod footprint;
mod memory;
mod registers;
mod render;
mod scene;
mod ta;
mod texture;
mod video;
mod vram;
mod yuv;

pub use display::Picture;
pub use video::Cable;

use super::bus::{Burst, Signals, bit};
use super::clock::NEVER;
use super::interrupts::Event;
use super::registers::Registers;
use crate::Rule;
use memory::VideoMemory;
use registers::*;
use scene::Scene;
use ta::Ta;
use video::{Beam, Video};
use yuv::Converter;

/// All that a render reads besides video memory.
#[derive(Clone)]
struct Settings {
    registers: Registers,
    fog_table: [u32; 128],
    palette: [u32; 1024],
}

struct RunningRender {
    ends: u64,
    /// A bit for every 16 palette entries that it uses.
    palette_banks: u64,
}

pub(super) struct Pvr {
    settings: Settings,
    memory: VideoMemory,
    video: Video,
    ta: Ta,
    converter: Converter,
    render: Option<RunningRender>,
}

impl Pvr {
    pub fn new(cable: Cable) -> Pvr {
        let mut registers = Registers::new(TABLE);
        let video = Video::new(cable, &mut registers);
        let fog_table = std::array::from_fn(|index| vram::garbage(index) & 0xFFFF);
        let settings = Settings { registers, fog_table, palette: std::array::from_fn(vram::garbage) };
        Pvr {
            settings,
            memory: VideoMemory::new(),
            video,
            ta: Ta::new(),
            converter: Converter::default(),
            render: None,
        }
    }

    pub fn read(&mut self, address: u32, signals: &mut Signals) -> u32 {
        let registers = &self.settings.registers;
        match address {
            SPG_STATUS => self.video.status(registers, signals.now),
            FB_C_SOF => registers[FB_R_SOF1],
            TA_NEXT_OPB => self.ta.next_block() / 4,
            TA_ITP_CURRENT => self.ta.next_parameter(),
            TA_YUV_TEX_CNT => self.converter.count,
            TA_LIST_INIT | TA_LIST_CONT => {
                self.ta.confirm();
                0
            }
            _ if FOG_TABLE.contains(&address) => self.settings.fog_table[(address - FOG_TABLE.start) as usize / 4],
            _ if PALETTE.contains(&address) => self.settings.palette[(address - PALETTE.start) as usize / 4],
            _ => registers.read(address, signals),
        }
    }

    pub fn stable_until(&self, now: u64, address: u32) -> u64 {
        if address == SPG_STATUS { self.video.status_stable_until(&self.settings.registers, now) } else { NEVER }
    }

    pub fn write(&mut self, address: u32, value: u32, signals: &mut Signals) {
        if FOG_TABLE.contains(&address) {
            self.settings.fog_table[(address - FOG_TABLE.start) as usize / 4] = value & 0xFFFF;
            return;
        }
        if PALETTE.contains(&address) {
            return self.write_palette((address - PALETTE.start) as usize / 4, value, signals);
        }
        let registers = &mut self.settings.registers;
        let Some(old) = registers.write(address, value, signals) else { return };
        if self.render.is_some() && old != registers[address] && READ_BY_RENDER.contains(&address) {
            signals.broken(Rule::MidRenderChange, format!("{} was changed during a render", registers.name(address)));
        }
        match address {
            SOFTRESET => {
                if bit(value, 0) {
                    self.ta.reset();
                }
                if bit(value, 1) {
                    self.stop_render();
                }
            }
            TA_YUV_TEX_BASE => self.converter.begin(),
            STARTRENDER => self.start_render(signals),
            TA_LIST_INIT | TA_LIST_CONT if bit(value, 31) => self.ta.begin(registers, address == TA_LIST_CONT, signals),
            FB_R_CTRL if bit(value, 22) => signals.unmodelled("the strip buffer"),
            SCALER_CTL if bit(value, 17) => signals.unmodelled("rendering one field at a time"),
            TEXT_CONTROL if value >> 16 & 3 != 0 => signals.unmodelled("big-endian VQ data"),
            FB_R_CTRL | SPG_CONTROL | SPG_LOAD | SPG_HBLANK_INT | SPG_VBLANK_INT => {
                self.video.retime(registers, signals.now)
            }
            _ => {}
        }
    }

    fn write_palette(&mut self, index: usize, value: u32, signals: &mut Signals) {
        let old = std::mem::replace(&mut self.settings.palette[index], value);
        if old != value && self.render.as_ref().is_some_and(|render| render.palette_banks >> (index / 16) & 1 != 0) {
            signals.broken(
                Rule::MidRenderChange,
                format!("palette entry {index} was changed during a render that uses it"),
            );
        }
    }

    fn start_render(&mut self, signals: &mut Signals) {
        if self.render.is_some() {
            return signals.broken(Rule::MidRenderChange, "a render was started before the last one had ended");
        }
        if bit(self.settings.registers[SOFTRESET], 1) {
            return signals.broken(Rule::EarlyRender, "a render was started while SOFTRESET holds the core in reset");
        }
        // A core that meets a malformed list hangs, and so raises no event.
        let Some(scene) = Scene::read(self.memory.without_renders(), &self.settings, &self.ta, signals) else { return };
        self.render =
            Some(RunningRender { ends: signals.now + cost::render_cycles(&scene), palette_banks: scene.palette_banks });
        self.memory.begin_render(scene);
    }

    fn stop_render(&mut self) {
        self.render = None;
        self.memory.end_render();
    }

    /// Takes half or all of a record of a display list.
    pub fn write_list(&mut self, burst: &Burst, signals: &mut Signals) {
        self.ta.write(burst, &mut self.memory, signals);
    }

    /// Takes a twelfth of a macroblock.
    pub fn write_yuv(&mut self, burst: &Burst, signals: &mut Signals) {
        self.converter.write(burst, &self.settings.registers, &mut self.memory, signals);
    }

    /// Answers a test's question about `video`.
    pub fn observe(&self, words: &[&str]) -> Option<String> {
        (words == ["signal"]).then(|| self.video.describe(&self.settings.registers))
    }

    pub fn read_vram(&mut self, address: u32) -> u32 {
        self.memory.read(vram::offset(address))
    }

    pub fn write_vram(&mut self, address: u32, value: u32, lanes: u32, signals: &mut Signals) {
        self.memory.write(vram::offset(address), value, lanes, "the program", signals);
    }

    pub fn write_vram_burst(&mut self, address: u32, burst: &Burst, signals: &mut Signals) {
        for (index, word) in (0..).zip(burst.words) {
            self.write_vram(address + 4 * index, word, u32::MAX, signals);
            // Padding may be copied along with a texture: it counts only if a render depends on it.
            if bit(burst.undefined.into(), index) {
                self.memory.forget(vram::offset(address + 4 * index));
            }
        }
    }

    pub fn next_event(&self) -> u64 {
        self.video.next_event().min(self.render.as_ref().map_or(NEVER, |render| render.ends))
    }

    /// `video_bits` are those of the register that video shares with sound.
    pub fn advance(&mut self, video_bits: u32, signals: &mut Signals) -> Beam {
        if self.render.as_ref().is_some_and(|render| render.ends <= signals.now) {
            self.stop_render();
            for event in [Event::RenderDoneIsp, Event::RenderDoneTsp, Event::RenderDoneVideo] {
                signals.interrupts.raise(event);
            }
        }
        self.video.advance(&self.settings.registers, video_bits, signals)
    }

    pub fn frames(&self) -> u64 {
        self.video.frames()
    }

    #[cfg(test)]
    pub fn draws(&self) -> usize {
        self.memory.draws
    }

    pub fn picture(&mut self) -> Picture {
        display::scan_out(&self.settings.registers, &mut self.memory)
    }
}
