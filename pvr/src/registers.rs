//! The PowerVR2's registers, under the names that the hardware's documents give them.

use volatile_register::RW;

type Register = RW<u32>;

#[repr(C)]
pub(crate) struct Registers {
    _000: [Register; 2],
    pub softreset: Register,
    _00c: [Register; 2],
    pub startrender: Register,
    _018: [Register; 2],
    pub param_base: Register,
    _024: [Register; 2],
    pub region_base: Register,
    pub span_sort_cfg: Register,
    _034: [Register; 3],
    pub vo_border_col: Register,
    pub fb_r_ctrl: Register,
    pub fb_w_ctrl: Register,
    pub fb_w_linestride: Register,
    pub fb_r_sof1: Register,
    pub fb_r_sof2: Register,
    _058: Register,
    pub fb_r_size: Register,
    pub fb_w_sof1: Register,
    pub fb_w_sof2: Register,
    pub fb_x_clip: Register,
    pub fb_y_clip: Register,
    _070: Register,
    pub fpu_shad_scale: Register,
    pub fpu_cull_val: Register,
    pub fpu_param_cfg: Register,
    pub half_offset: Register,
    pub fpu_perp_val: Register,
    pub isp_backgnd_d: Register,
    pub isp_backgnd_t: Register,
    _090: [Register; 2],
    pub isp_feed_cfg: Register,
    _09c: Register,
    pub sdram_refresh: Register,
    _0a4: Register,
    pub sdram_cfg: Register,
    _0ac: Register,
    pub fog_col_ram: Register,
    pub fog_col_vert: Register,
    pub fog_density: Register,
    pub fog_clamp_max: Register,
    pub fog_clamp_min: Register,
    _0c4: Register,
    pub spg_hblank_int: Register,
    pub spg_vblank_int: Register,
    pub spg_control: Register,
    pub spg_hblank: Register,
    pub spg_load: Register,
    pub spg_vblank: Register,
    pub spg_width: Register,
    pub text_control: Register,
    pub vo_control: Register,
    pub vo_startx: Register,
    pub vo_starty: Register,
    pub scaler_ctl: Register,
    _0f8: [Register; 4],
    pub pal_ram_ctrl: Register,
    _10c: Register,
    pub fb_burstctrl: Register,
    _114: Register,
    pub y_coeff: Register,
    pub pt_alpha_ref: Register,
    _120: Register,
    pub ta_ol_base: Register,
    pub ta_isp_base: Register,
    pub ta_ol_limit: Register,
    pub ta_isp_limit: Register,
    pub ta_next_opb: Register,
    _138: Register,
    pub ta_glob_tile_clip: Register,
    pub ta_alloc_ctrl: Register,
    pub ta_list_init: Register,
    pub ta_yuv_tex_base: Register,
    pub ta_yuv_tex_ctrl: Register,
    _150: [Register; 5],
    pub ta_next_opb_init: Register,
    _168: [Register; 38],
    pub fog_table: [Register; crate::fog::ENTRIES],
    _400: [Register; 768],
    pub palette_ram: [Register; crate::palette::ENTRIES],
}

pub(crate) fn registers() -> &'static Registers {
    // SAFETY: the struct matches the block at this uncached address, where every register is 32 bits wide.
    unsafe { dc_hal::mmio::block(0xA05F_8000) }
}

/// The parts that SOFTRESET can reset.
#[derive(Clone, Copy)]
pub(crate) enum Unit {
    Accelerator = 0b001,
    Renderer = 0b010,
    All = 0b111,
}

/// Makes a unit abandon its work. Video output carries on.
pub(crate) fn reset(unit: Unit) {
    // SAFETY: a reset starts nothing, and leaves memory and the other registers alone.
    unsafe {
        registers().softreset.write(unit as u32);
        registers().softreset.write(0);
    }
}

/// Many registers hold two numbers.
pub(crate) const fn halves(high: u32, low: u32) -> u32 {
    high << 16 | low
}

#[cfg(test)]
mod tests {
    use core::mem::offset_of;

    use super::Registers;

    #[test]
    fn registers_are_at_their_addresses() {
        assert_eq!(offset_of!(Registers, startrender), 0x14);
        assert_eq!(offset_of!(Registers, region_base), 0x2C);
        assert_eq!(offset_of!(Registers, fb_r_size), 0x5C);
        assert_eq!(offset_of!(Registers, fpu_param_cfg), 0x7C);
        assert_eq!(offset_of!(Registers, isp_feed_cfg), 0x98);
        assert_eq!(offset_of!(Registers, sdram_cfg), 0xA8);
        assert_eq!(offset_of!(Registers, spg_load), 0xD8);
        assert_eq!(offset_of!(Registers, y_coeff), 0x118);
        assert_eq!(offset_of!(Registers, ta_list_init), 0x144);
        assert_eq!(offset_of!(Registers, ta_next_opb_init), 0x164);
        assert_eq!(offset_of!(Registers, fog_table), 0x200);
        assert_eq!(offset_of!(Registers, palette_ram), 0x1000);
    }
}
