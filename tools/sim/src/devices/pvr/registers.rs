//! The registers of the PVR's core, video output and tile accelerator.

use std::ops::Range;

use crate::devices::registers::registers;

pub(super) const FOG_TABLE: Range<u32> = 0x005F_8200..0x005F_8400;
pub(super) const PALETTE: Range<u32> = 0x005F_9000..0x005F_A000;

registers! { TABLE:
    pub ID                0x005F_8000 ReadOnly, 0x17FD_11DB;
    pub REVISION          0x005F_8004 ReadOnly, 0x11;
    pub SOFTRESET         0x005F_8008 ReadWrite(7), 0;
    pub STARTRENDER       0x005F_8014 ReadWrite(0), 0;
    pub TEST_SELECT       0x005F_8018 ReadWrite(0x7FF), 0;
    pub PARAM_BASE        0x005F_8020 ReadWrite(0x00F0_0000), 0;
    pub REGION_BASE       0x005F_802C ReadWrite(0x00FF_FFFC), 0;
    pub SPAN_SORT_CFG     0x005F_8030 ReadWrite(0x0001_0101), 0;
    pub VO_BORDER_COL     0x005F_8040 ReadWrite(0x01FF_FFFF), 0;
    pub FB_R_CTRL         0x005F_8044 ReadWrite(0x00FF_FF7F), 0;
    pub FB_W_CTRL         0x005F_8048 ReadWrite(0x00FF_FF0F), 0;
    pub FB_W_LINESTRIDE   0x005F_804C ReadWrite(0x1FF), 0;
    pub FB_R_SOF1         0x005F_8050 ReadWrite(0x00FF_FFFC), 0;
    pub FB_R_SOF2         0x005F_8054 ReadWrite(0x00FF_FFFC), 0;
    pub FB_R_SIZE         0x005F_805C ReadWrite(0x3FFF_FFFF), 0;
    pub FB_W_SOF1         0x005F_8060 ReadWrite(0x01FF_FFFC), 0;
    pub FB_W_SOF2         0x005F_8064 ReadWrite(0x01FF_FFFC), 0;
    pub FB_X_CLIP         0x005F_8068 ReadWrite(0x07FF_07FF), 0;
    pub FB_Y_CLIP         0x005F_806C ReadWrite(0x03FF_03FF), 0;
    pub FPU_SHAD_SCALE    0x005F_8074 ReadWrite(0x1FF), 0;
    pub FPU_CULL_VAL      0x005F_8078 ReadWrite(0x7FFF_FFFF), 0;
    pub FPU_PARAM_CFG     0x005F_807C ReadWrite(0x003F_FFFF), 0x0007_DF77;
    pub HALF_OFFSET       0x005F_8080 ReadWrite(7), 7;
    pub FPU_PERP_VAL      0x005F_8084 ReadWrite(0x7FFF_FFFF), 0;
    pub ISP_BACKGND_D     0x005F_8088 ReadWrite(0xFFFF_FFF0), 0;
    pub ISP_BACKGND_T     0x005F_808C ReadWrite(0x1FFF_FFFF), 0;
    pub ISP_FEED_CFG      0x005F_8098 ReadWrite(0x00FF_FFF9), 0x0040_2000;
    pub SDRAM_REFRESH     0x005F_80A0 ReadWrite(0xFF), 0x20;
    pub SDRAM_ARB_CFG     0x005F_80A4 ReadWrite(0x003F_FFFF), 0x1F;
    pub SDRAM_CFG         0x005F_80A8 ReadWrite(0x1FFF_FFFF), 0x15D1_C951;
    pub FOG_COL_RAM       0x005F_80B0 ReadWrite(0x00FF_FFFF), 0;
    pub FOG_COL_VERT      0x005F_80B4 ReadWrite(0x00FF_FFFF), 0;
    pub FOG_DENSITY       0x005F_80B8 ReadWrite(0xFFFF), 0;
    pub FOG_CLAMP_MAX     0x005F_80BC ReadWrite(0xFFFF_FFFF), 0;
    pub FOG_CLAMP_MIN     0x005F_80C0 ReadWrite(0xFFFF_FFFF), 0;
    pub SPG_TRIGGER_POS   0x005F_80C4 ReadOnly, 0;
    pub SPG_HBLANK_INT    0x005F_80C8 ReadWrite(0x03FF_33FF), 0x031D_0000;
    pub SPG_VBLANK_INT    0x005F_80CC ReadWrite(0x03FF_03FF), 0x0015_0102;
    pub SPG_CONTROL       0x005F_80D0 ReadWrite(0x3FF), 0x150;
    pub SPG_HBLANK        0x005F_80D4 ReadWrite(0x03FF_03FF), 0x007E_0345;
    pub SPG_LOAD          0x005F_80D8 ReadWrite(0x03FF_03FF), 0x020C_0359;
    pub SPG_VBLANK        0x005F_80DC ReadWrite(0x03FF_03FF), 0x0024_0204;
    pub SPG_WIDTH         0x005F_80E0 ReadWrite(0xFFFF_FF7F), 0x07D6_C63F;
    pub TEXT_CONTROL      0x005F_80E4 ReadWrite(0x0003_1F1F), 0;
    pub VO_CONTROL        0x005F_80E8 ReadWrite(0x003F_01FF), 0x0016_0000;
    pub VO_STARTX         0x005F_80EC ReadWrite(0x3FF), 0xA4;
    pub VO_STARTY         0x005F_80F0 ReadWrite(0x03FF_03FF), 0x0012_0012;
    pub SCALER_CTL        0x005F_80F4 ReadWrite(0x0007_FFFF), 0x400;
    pub PAL_RAM_CTRL      0x005F_8108 ReadWrite(3), 0;
    pub SPG_STATUS        0x005F_810C ReadOnly, 0;
    pub FB_BURSTCTRL      0x005F_8110 ReadWrite(0x000F_FF3F), 0x0009_0639;
    pub FB_C_SOF          0x005F_8114 ReadOnly, 0;
    pub Y_COEFF           0x005F_8118 ReadWrite(0xFFFF), 0;
    pub PT_ALPHA_REF      0x005F_811C ReadWrite(0xFF), 0xFF;
    pub TA_OL_BASE        0x005F_8124 ReadWrite(0x00FF_FFE0), 0;
    pub TA_ISP_BASE       0x005F_8128 ReadWrite(0x00FF_FFFC), 0;
    pub TA_OL_LIMIT       0x005F_812C ReadWrite(0x00FF_FFE0), 0;
    pub TA_ISP_LIMIT      0x005F_8130 ReadWrite(0x00FF_FFFC), 0;
    pub TA_NEXT_OPB       0x005F_8134 ReadOnly, 0;
    pub TA_ITP_CURRENT    0x005F_8138 ReadOnly, 0;
    pub TA_GLOB_TILE_CLIP 0x005F_813C ReadWrite(0x000F_003F), 0;
    pub TA_ALLOC_CTRL     0x005F_8140 ReadWrite(0x0013_3333), 0;
    pub TA_LIST_INIT      0x005F_8144 ReadWrite(0), 0;
    pub TA_YUV_TEX_BASE   0x005F_8148 ReadWrite(0x00FF_FFF8), 0;
    pub TA_YUV_TEX_CTRL   0x005F_814C ReadWrite(0x0101_3F3F), 0;
    pub TA_YUV_TEX_CNT    0x005F_8150 ReadOnly, 0;
    pub TA_LIST_CONT      0x005F_8160 ReadWrite(0), 0;
    pub TA_NEXT_OPB_INIT  0x005F_8164 ReadWrite(0x00FF_FFE0), 0;
}

/// The registers that a render keeps reading until it ends.
pub(super) const READ_BY_RENDER: [u32; 21] = [
    PARAM_BASE,
    REGION_BASE,
    FB_W_CTRL,
    FB_W_LINESTRIDE,
    FB_W_SOF1,
    FB_X_CLIP,
    FB_Y_CLIP,
    FPU_SHAD_SCALE,
    FPU_CULL_VAL,
    FPU_PARAM_CFG,
    HALF_OFFSET,
    ISP_BACKGND_D,
    ISP_BACKGND_T,
    FOG_COL_RAM,
    FOG_COL_VERT,
    FOG_DENSITY,
    FOG_CLAMP_MAX,
    FOG_CLAMP_MIN,
    TEXT_CONTROL,
    PAL_RAM_CTRL,
    PT_ALPHA_REF,
];
