//! Walks the region array, object lists and parameters as the core does, and checks them on the way.

use std::collections::{BTreeMap, HashMap};

use super::triangle::{Layout, Triangle};
use super::{Region, Scene};
use crate::Rule;
use crate::devices::bus::{Signals, bit, bits};
use crate::devices::pvr::Settings;
use crate::devices::pvr::control::{END_OF_LIST, LINK, List, Material, QUAD_ARRAY, TILE, TRIANGLE_ARRAY};
use crate::devices::pvr::footprint::{Footprint, Purpose};
use crate::devices::pvr::registers::*;
use crate::devices::pvr::render::Target;
use crate::devices::pvr::ta::Ta;
use crate::devices::pvr::texture::Texture;
use crate::devices::pvr::vram::{SIZE, Vram, texture_spans};

/// Limits far beyond what the hardware could draw, which end a walk through garbage or round a loop.
const MOST_REGIONS: usize = 1 << 15;
const MOST_STEPS: usize = 1 << 22;

/// The bits of a region's first word that mean nothing.
const RESERVED_REGION_BITS: u32 = 0x0FFF_C003;

/// Why the walk cannot go on.
type Malformed = String;

/// Where each of a region's lists starts, unless it is empty.
type Pointers = [Option<u32>; 5];

struct Reader<'a> {
    vram: &'a Vram,
    settings: &'a Settings,
    footprint: Footprint,
    triangles: Vec<Triangle>,
    order: Vec<u32>,
    /// By object and first vertex: each triangle's index, unless it is culled.
    seen: HashMap<(u32, u32), Option<u32>>,
    /// How far down each texture is drawn.
    textures: BTreeMap<Material, f32>,
    parameter_bytes: u32,
    steps: usize,
}

fn address(offset: u32) -> String {
    format!("{:#010x}", 0x0500_0000 + offset % SIZE)
}

impl Scene {
    /// The scene that a render started now would draw, unless the core would hang.
    pub(in crate::devices::pvr) fn read(
        vram: &Vram,
        settings: &Settings,
        ta: &Ta,
        signals: &mut Signals,
    ) -> Option<Scene> {
        let reader = Reader {
            vram,
            settings,
            footprint: Footprint::default(),
            triangles: Vec::new(),
            order: Vec::new(),
            seen: HashMap::new(),
            textures: BTreeMap::new(),
            parameter_bytes: 0,
            steps: 0,
        };
        reader.read(ta, signals).map_err(|why| signals.broken(Rule::RegionArray, why)).ok()
    }
}

impl Reader<'_> {
    fn read(mut self, ta: &Ta, signals: &mut Signals) -> Result<Scene, Malformed> {
        let entries = self.read_region_array(signals)?;
        let pointers = entries.iter().flat_map(|(_, pointers)| List::ALL.into_iter().zip(*pointers));
        let pointers = pointers.filter_map(|(list, pointer)| Some((list, pointer?)));
        ta.check_lists(pointers, self.settings.registers[FPU_PARAM_CFG], signals);
        let mut regions = Vec::with_capacity(entries.len());
        for (mut region, pointers) in entries {
            for (list, pointer) in List::ALL.into_iter().zip(pointers) {
                let start = self.order.len();
                if let Some(pointer) = pointer {
                    let [x, y] = region.origin.map(|pixel| pixel as usize / TILE);
                    self.read_list(pointer, list).map_err(|why| format!("in {list} of tile ({x}, {y}), {why}"))?;
                }
                region.lists[list as usize] = start..self.order.len();
            }
            regions.push(region);
        }
        let background = self.read_background(signals);
        let palette_banks = self.check_textures(signals);
        let stored = regions.iter().filter(|region| region.stores).map(|region| region.origin);
        let target = Target::new(&self.settings.registers, stored, signals);
        for span in target.spans() {
            self.footprint.add(Purpose::Framebuffer, span);
        }
        self.footprint.tidy();
        if let Some((first, second, offset)) = self.footprint.collision() {
            signals.broken(Rule::VramOverlap, format!("{first} and {second} share the memory at {}", address(offset)));
        }
        let Reader { footprint, triangles, order, parameter_bytes, .. } = self;
        let settings = self.settings.clone();
        Ok(Scene { settings, regions, background, target, footprint, parameter_bytes, palette_banks, triangles, order })
    }

    /// Each entry, with the pointers of its lists that are not empty.
    fn read_region_array(&mut self, signals: &mut Signals) -> Result<Vec<(Region, Pointers)>, Malformed> {
        let registers = &self.settings.registers;
        let has_punch_through = bit(registers[FPU_PARAM_CFG], 21);
        let words = if has_punch_through { 6 } else { 5 };
        let base = registers[REGION_BASE];
        let mut entries = Vec::new();
        for (index, at) in (base..).step_by(4 * words).enumerate() {
            let entry = || format!("entry {index} of the region array, at {},", address(at));
            if index == MOST_REGIONS || !(at..).step_by(4).take(words).all(|at| self.vram.is_defined(at)) {
                return Err(format!("{} was never written: is REGION_BASE right, and the last entry marked?", entry()));
            }
            let control = self.vram.word(at);
            if control & RESERVED_REGION_BITS != 0 {
                let hint = format!("FPU_PARAM_CFG says that entries have {words} words");
                return Err(format!("{} begins with {control:#010x}, which is no tile ({hint})", entry()));
            }
            let pointers = std::array::from_fn(|list| {
                let pointer = self.vram.word(at + 4 + 4 * list as u32);
                (list + 1 < words && !bit(pointer, 31)).then_some(pointer & (SIZE - 4))
            });
            if index == 0 && pointers != [None; 5] {
                let detail =
                    "the region array does not begin with a dummy entry, without which the hardware can lose tiles";
                signals.broken(Rule::RegionArray, detail);
            }
            let region = Region {
                origin: [bits(control, 7, 2), bits(control, 13, 8)].map(|tile| tile * TILE as u32),
                clears: !bit(control, 30),
                stores: !bit(control, 28),
                presorted: if has_punch_through { bit(control, 29) } else { bit(registers[ISP_FEED_CFG], 0) },
                lists: Default::default(),
            };
            entries.push((region, pointers));
            if bit(control, 31) {
                break;
            }
        }
        self.footprint.add(Purpose::RegionArray, base..base + (4 * words * entries.len()) as u32);
        Ok(entries)
    }

    fn layout(&self, skip: u32, shadowed: bool) -> Layout {
        Layout { skip, shadowed, two_volumes: shadowed && !bit(self.settings.registers[FPU_SHAD_SCALE], 8) }
    }

    fn read_list(&mut self, mut at: u32, list: List) -> Result<(), Malformed> {
        let mut block = at;
        loop {
            self.steps += 1;
            if self.steps + self.order.len() > MOST_STEPS {
                return Err("the links form a loop".into());
            }
            if !self.vram.is_defined(at) {
                return Err(format!("the word at {} was never written", address(at)));
            }
            let entry = self.vram.word(at);
            at += 4;
            let layout = self.layout(bits(entry, 23, 21), bit(entry, 24));
            let object = self.settings.registers[PARAM_BASE] + 4 * bits(entry, 20, 0);
            match entry & LINK {
                _ if !bit(entry, 31) => {
                    for first in (0..6).filter(|first| bit(entry, 30 - first)) {
                        self.add(object, first, layout, false, list)?;
                    }
                }
                kind @ (TRIANGLE_ARRAY | QUAD_ARRAY) => {
                    let is_sprite = kind == QUAD_ARRAY;
                    let bytes = layout.header_bytes() + (3 + u32::from(is_sprite)) * layout.vertex_bytes();
                    for index in 0..=bits(entry, 28, 25) {
                        self.add(object + index * bytes, 0, layout, is_sprite, list)?;
                    }
                }
                LINK => {
                    if self.footprint.spans().len() < MOST_STEPS / 8 {
                        self.footprint.add(Purpose::ObjectLists, block..at);
                    }
                    if entry & END_OF_LIST == END_OF_LIST {
                        return Ok(());
                    }
                    at = entry & (SIZE - 4);
                    block = at;
                }
                _ => return Err(format!("{entry:#010x} at {} is no pointer", address(at - 4))),
            }
        }
    }

    fn add(&mut self, object: u32, first: u32, layout: Layout, is_sprite: bool, list: List) -> Result<(), Malformed> {
        if let Some(&index) = self.seen.get(&(object, first)) {
            self.order.extend(index);
            return Ok(());
        }
        let end = object + layout.header_bytes() + (first + 3 + u32::from(is_sprite)) * layout.vertex_bytes();
        if !self.vram.is_defined(object) || !self.vram.is_defined(end - 4) {
            return Err(format!(
                "the polygon at {} was never written: does PARAM_BASE match TA_ISP_BASE?",
                address(object)
            ));
        }
        self.footprint.add(Purpose::Parameters, object..end);
        self.parameter_bytes += if first == 0 { end - object } else { layout.vertex_bytes() };

        let triangle = Triangle::read(self.vram, object, first, layout, is_sprite);
        // A volume's last triangle closes it even if it draws nothing.
        let closes_volume = list.holds_volumes() && triangle.isp.volume_instruction() != 0;
        let kept = closes_volume || !triangle.is_culled(f32::from_bits(self.settings.registers[FPU_CULL_VAL]));
        let index = kept.then_some(self.triangles.len() as u32);
        if kept {
            if !list.holds_volumes() {
                self.note_textures(&triangle);
            }
            self.triangles.push(triangle);
        }
        self.seen.insert((object, first), index);
        self.order.extend(index);
        Ok(())
    }

    fn note_textures(&mut self, triangle: &Triangle) {
        if !triangle.isp.textured() {
            return;
        }
        for (volume, &material) in triangle.materials.iter().enumerate() {
            let bottom = self.textures.entry(material).or_default();
            for v in triangle.vertices.iter().map(|vertex| vertex.paints[volume].uv[1]) {
                *bottom = bottom.max(if v < 0.0 { 1.0 } else { v });
            }
        }
    }

    fn read_background(&mut self, signals: &mut Signals) -> Triangle {
        let registers = &self.settings.registers;
        let tag = registers[ISP_BACKGND_T];
        let layout = self.layout(bits(tag, 26, 24), bit(tag, 27));
        let (object, first) = (registers[PARAM_BASE] + 4 * bits(tag, 23, 3), bits(tag, 2, 0));
        let span = object..object + layout.header_bytes() + (first + 3) * layout.vertex_bytes();
        let background = Triangle::read(self.vram, object, first, layout, false);
        let depth = f32::from_bits(registers[ISP_BACKGND_D]);
        let problem = if !span.clone().step_by(4).all(|at| self.vram.is_defined(at)) {
            Some("was not written in full".to_string())
        } else if layout.skip < background.isp.paint_words() {
            Some(format!("needs a skip of {} in ISP_BACKGND_T, not {}", background.isp.paint_words(), layout.skip))
        } else if !background.determinant().is_normal() {
            Some("has three vertices that do not make a triangle".to_string())
        } else if !background.vertices.iter().all(|vertex| vertex.z.is_finite() && vertex.z > 0.0) {
            Some("has a vertex whose depth is not finite and positive".to_string())
        } else {
            (!(0.0..f32::INFINITY).contains(&depth)).then(|| format!("has the depth {depth} in ISP_BACKGND_D"))
        };
        if let Some(problem) = problem {
            signals.broken(Rule::RegionArray, format!("the background at {} {problem}", address(object)));
        }
        self.footprint.add(Purpose::Background, span);
        self.note_textures(&background);
        background
    }

    /// Gives the palette banks in use.
    fn check_textures(&mut self, signals: &mut Signals) -> u64 {
        let mut banks = 0;
        for (&material, &bottom) in &self.textures {
            let texture = Texture::new(material, self.settings.texture_stride());
            if let Some(problem) = texture.problem().or_else(|| texture.stride_problem()) {
                signals.broken(Rule::IllegalTexture, problem);
            }
            for span in texture_spans(texture.extent(bottom)) {
                self.footprint.add(Purpose::Texture(texture.offset), span);
            }
            banks |= texture.palette_banks();
        }
        banks
    }
}
