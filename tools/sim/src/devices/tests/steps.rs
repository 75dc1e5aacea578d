//! What a careful program does, step by step. Numbers are written out, so that no test shares one with a device.

use crate::devices::Width;

pub const EVENTS: u32 = 0x005F_6900;
pub const ERRORS: u32 = 0x005F_6908;
pub const PVR: u32 = 0x005F_8000;
pub const DRIVE: u32 = 0x005F_7000;
pub const TA: u32 = 0x1000_0000;
pub const TEXTURES: u32 = 0x0400_0000;
pub const VRAM: u32 = 0x0500_0000;

pub const PARAMETERS: u32 = 0x0020_0000;
pub const BACKGROUND: u32 = 0x0029_0000;
pub const OBJECT_LISTS: u32 = 0x002A_0000;
pub const REGIONS: u32 = 0x0030_0000;
pub const FRAMEBUFFER: u32 = 0x0060_0000;

pub const MAPLE_TABLE: u32 = 0x0C10_0000;
pub const MAPLE_REPLY: u32 = 0x0C10_1000;
pub const STORAGE: u32 = 0x0200_0000;

pub const OPAQUE: u32 = 0;
pub const OPAQUE_MODIFIER: u32 = 1;
pub const TRANSLUCENT: u32 = 2;
pub const TRANSLUCENT_MODIFIER: u32 = 3;
pub const PUNCH_THROUGH: u32 = 4;
pub const LIST_EVENTS: [u32; 5] = [1 << 7, 1 << 8, 1 << 9, 1 << 10, 1 << 21];

/// Replace the destination; no fog.
pub const SOLID: u32 = 0x2080_0000;
/// Blend by the vertices' alpha; no fog.
pub const BLENDED: u32 = 0x9490_0000;
/// Pass if as near or nearer.
pub const NEAREST: u32 = 0xC000_0000;
pub const TEXTURED: u32 = 8;
pub const GOURAUD: u32 = 2;
pub const SHADOWED: u32 = 0x80;

/// A polygon header.
#[derive(Clone, Copy)]
pub struct Style {
    pub flags: u32,
    pub isp: u32,
    pub tsp: u32,
    pub texture: u32,
}

pub const PLAIN: Style = Style { flags: 0, isp: NEAREST, tsp: SOLID, texture: 0 };

impl Style {
    pub fn header(self, list: u32) -> [u32; 8] {
        [0x808C_0000 | list << 24 | self.flags, self.isp, self.tsp, self.texture, 0, 0, 0, 0]
    }
}

pub fn vertex(last: bool, position: [f32; 3], uv: [f32; 2], colours: [u32; 2]) -> [u32; 8] {
    let ([x, y, z], [u, v]) = (position.map(f32::to_bits), uv.map(f32::to_bits));
    [0xE000_0000 | u32::from(last) << 28, x, y, z, u, v, colours[0], colours[1]]
}

/// A strip over the rectangle [left, top, right, bottom], with texture coordinates from 0 to `reach`.
pub fn rectangle([left, top, right, bottom]: [f32; 4], depth: f32, reach: f32, colours: [u32; 2]) -> Vec<u32> {
    let corner = |index: usize| {
        let (x, y) = (index % 2, index / 2);
        vertex(index == 3, [[left, right][x], [top, bottom][y], depth], [x as f32 * reach, y as f32 * reach], colours)
    };
    (0..4).flat_map(corner).collect()
}

/// A list of one rectangle.
pub fn polygon(list: u32, style: Style, area: [f32; 4], depth: f32, colour: u32) -> Vec<u32> {
    [&style.header(list)[..], &rectangle(area, depth, 1.0, [colour, 0])].concat()
}

/// A modifier volume over `area` between two depths. Its sides face the viewer edge on, and are left out.
pub fn volume(list: u32, [left, top, right, bottom]: [f32; 4], depths: [f32; 2], instruction: u32) -> Vec<u32> {
    let mut words = Vec::new();
    for index in 0..4 {
        let (z, last) = (depths[index / 2], index == 3);
        let [x, y] = if index % 2 == 0 { [left, top] } else { [right, bottom] };
        words.extend([
            0x8000_0000 | list << 24 | u32::from(last) << 6,
            if last { instruction << 29 } else { 0 },
            0,
            0,
            0,
            0,
            0,
            0,
        ]);
        words.push(0xF000_0000);
        words.extend([x, y, z, right, top, z, left, bottom, z, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0].map(f32::to_bits));
    }
    words
}

/// Something that can make accesses, by physical address: the test bench, or an SH-4 program being written.
pub trait Console {
    fn put_as(&mut self, address: u32, width: Width, value: u32);
    /// Reads `count` addresses, four bytes apart.
    fn touch(&mut self, address: u32, width: Width, count: u32);
    fn wait_as(&mut self, address: u32, width: Width, mask: u32, value: u32);
    /// Sends 32 bytes at a time. What the last lacks is undefined.
    fn burst(&mut self, address: u32, words: &[u32]);

    fn put(&mut self, address: u32, value: u32) {
        self.put_as(address, Width::Long, value);
    }

    fn put_words(&mut self, address: u32, words: &[u32]) {
        for (address, &word) in (address..).step_by(4).zip(words) {
            self.put(address, word);
        }
    }

    fn set_pvr(&mut self, registers: &[(u32, u32)]) {
        for &(offset, value) in registers {
            self.put(PVR + offset, value);
        }
    }

    fn wait(&mut self, address: u32, mask: u32, value: u32) {
        self.wait_as(address, Width::Long, mask, value);
    }

    fn await_event(&mut self, event: u32) {
        self.wait(EVENTS, event, event);
        self.put(EVENTS, event);
    }

    fn await_frames(&mut self, count: u32) {
        self.put(EVENTS, 8);
        (0..count).for_each(|_| self.await_event(8));
    }

    /// Sets up VGA with a 32-bit framebuffer of so many tiles, and a region array with all five lists.
    fn set_up_screen(&mut self, [columns, rows]: [u32; 2]) {
        let (width, height) = (columns * 32, rows * 32);
        self.set_pvr(&[
            (0x08, 0),
            (0x20, PARAMETERS),
            (0x2C, REGIONS),
            (0x7C, 0x0027_DF77),
            (0x78, 0),
            (0x74, 0),
            (0x80, 7),
        ]);
        self.set_pvr(&[
            (0xD0, 0x100),
            (0xD8, 0x020C_0359),
            (0xDC, 0x0028_0208),
            (0xCC, 0x0015_0208),
            (0xE8, 0x0016_0000),
        ]);
        self.set_pvr(&[(0x44, 0x0080_000D), (0x50, FRAMEBUFFER), (0x5C, 1 << 20 | (height - 1) << 10 | (width - 1))]);
        self.set_pvr(&[
            (0x48, 6),
            (0x4C, width / 2),
            (0x60, FRAMEBUFFER),
            (0x68, (width - 1) << 16),
            (0x6C, (height - 1) << 16),
        ]);
        self.set_pvr(&[
            (0xEC, 0xA8),
            (0xF0, 0x0028_0028),
            (0x88, 1e-4f32.to_bits()),
            (0x8C, 1 << 24 | (BACKGROUND - PARAMETERS) << 1),
        ]);
        self.set_pvr(&[
            (0x13C, (rows - 1) << 16 | (columns - 1)),
            (0x140, 0x0001_1111),
            (0x124, OBJECT_LISTS),
            (0x12C, REGIONS - 32),
        ]);
        self.set_pvr(&[(0x164, OBJECT_LISTS + 0x1_0000), (0x128, PARAMETERS), (0x130, BACKGROUND)]);
        self.put_regions([columns, rows], 0);
        self.put_background(0xFF00_0000);
    }

    fn put_regions(&mut self, [columns, rows]: [u32; 2], flags: u32) {
        let mut words = vec![0x1000_0000, 1 << 31, 1 << 31, 1 << 31, 1 << 31, 1 << 31];
        let tiles = columns * rows;
        for tile in 0..tiles {
            words.push(u32::from(tile == tiles - 1) << 31 | flags | (tile / columns) << 8 | (tile % columns) << 2);
            words.extend((0..5).map(|list| OBJECT_LISTS + 32 * (list * tiles + tile)));
        }
        self.put_words(VRAM + REGIONS, &words);
    }

    fn put_background(&mut self, colour: u32) {
        let corner = |[x, y]: [f32; 2]| [x.to_bits(), y.to_bits(), 1e-4f32.to_bits(), colour];
        let corners = [[0.0, 0.0], [640.0, 0.0], [0.0, 480.0]].map(corner);
        self.put_words(VRAM + BACKGROUND, &[&[0xE000_0000, SOLID, 0], corners.as_flattened()].concat());
    }

    fn begin_lists(&mut self) {
        self.put(PVR + 0x144, 1 << 31);
        self.touch(PVR + 0x144, Width::Long, 1);
    }

    /// Sends `words`, or a blank header if there are none, and ends the list.
    fn send_list(&mut self, list: u32, words: &[u32]) {
        let blank = PLAIN.header(list);
        self.burst(TA, &[if words.is_empty() { &blank } else { words }, &[0; 8]].concat());
        self.await_event(LIST_EVENTS[list as usize]);
    }

    /// Sends all five lists. Each part begins with a header, which says where it belongs.
    fn send_scene(&mut self, parts: &[Vec<u32>]) {
        self.begin_lists();
        for list in 0..5 {
            let words: Vec<u32> = parts.iter().filter(|part| part[0] >> 24 & 7 == list).flatten().copied().collect();
            self.send_list(list, &words);
        }
    }

    fn render(&mut self) {
        self.put(PVR + 0x14, 1);
        self.await_event(4);
    }

    fn unlock_drive(&mut self) {
        self.put(0x005F_74E4, 0x001F_FFFF);
        self.touch(0, Width::Long, 0x8_0000);
    }

    /// Waits for the drive to stop being busy, and to want data or not.
    fn await_drive(&mut self, wants_data: bool) {
        self.wait_as(DRIVE + 0x18, Width::Byte, 0x88, u32::from(wants_data) << 3);
    }

    fn send_packet(&mut self, start: &[u8], use_dma: bool) {
        let mut packet = [0; 12];
        packet[..start.len()].copy_from_slice(start);
        self.put_as(DRIVE + 0x84, Width::Byte, use_dma.into());
        self.put_as(DRIVE + 0x9C, Width::Byte, 0xA0);
        self.await_drive(true);
        for &word in packet.as_chunks().0 {
            self.put_as(DRIVE + 0x80, Width::Word, u16::from_le_bytes(word).into());
        }
    }

    fn set_up_maple(&mut self) {
        for (address, value) in [(0x6C8C, 0x6155_407F), (0x6C80, 0xC350_0000), (0x6C10, 0), (0x6C14, 1)] {
            self.put(0x005F_0000 + address, value);
        }
    }

    /// Starts a transfer of one frame. Device 0x20 is the controller, and 1 and 2 are its slots.
    fn start_maple(&mut self, port: u32, device: u32, command: u32, payload: &[u32]) {
        let length = payload.len() as u32;
        let header = length << 24 | port << 22 | (port << 6 | device) << 8 | command;
        self.put_words(MAPLE_TABLE, &[&[1 << 31 | port << 16 | length, MAPLE_REPLY, header], payload].concat());
        self.put(0x005F_6C04, MAPLE_TABLE);
        self.put(0x005F_6C18, 1);
    }

    fn maple(&mut self, port: u32, device: u32, command: u32, payload: &[u32]) {
        self.start_maple(port, device, command, payload);
        self.wait(0x005F_6C18, 1, 0);
    }

    /// Sends one phase of a block to the VMU in A1. Phase 4 completes the block.
    fn vmu_phase(&mut self, block: u32, phase: usize, data: &[u32; 128]) {
        let words = data.get(32 * phase..32 * (phase + 1)).unwrap_or(&[]);
        let location = block << 24 | (phase as u32) << 8;
        self.maple(0, 1, if phase == 4 { 13 } else { 12 }, &[&[STORAGE, location], words].concat());
    }

    fn vmu_write(&mut self, block: u32, data: &[u32; 128]) {
        for phase in 0..5 {
            self.await_frames(2);
            self.vmu_phase(block, phase, data);
        }
    }
}
