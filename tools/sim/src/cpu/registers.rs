//! The programmer's registers.

use dc_sh4::Mode;

use crate::word::Word;

/// Bits of the status register.
pub(crate) mod sr {
    pub(crate) const S: u32 = 1 << 1;
    pub(crate) const IMASK: u32 = 0xF0;
    pub(crate) const Q: u32 = 1 << 8;
    pub(crate) const M: u32 = 1 << 9;
    pub(crate) const FD: u32 = 1 << 15;
    pub(crate) const BL: u32 = 1 << 28;
    pub(crate) const RB: u32 = 1 << 29;
    pub(crate) const MD: u32 = 1 << 30;
    pub(crate) const STORED: u32 = S | IMASK | Q | M | FD | BL | RB | MD;
}

/// Bits of the floating-point status and control register.
pub(super) mod fpscr {
    pub(crate) const ROUND_TO_ZERO: u32 = 1;
    pub(crate) const FLAG_SHIFT: u32 = 2;
    pub(crate) const ENABLE_SHIFT: u32 = 7;
    pub(crate) const CAUSE_SHIFT: u32 = 12;
    pub(crate) const CAUSES: u32 = 0x3F << CAUSE_SHIFT;
    pub(crate) const DN: u32 = 1 << 18;
    pub(crate) const PR: u32 = 1 << 19;
    pub(crate) const SZ: u32 = 1 << 20;
    pub(crate) const FR: u32 = 1 << 21;
    pub(crate) const STORED: u32 = 0x003F_FFFF;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Registers {
    pub(crate) r: [Word; 16],
    /// Whichever bank of r0 to r7 is not in use.
    pub(crate) bank: [Word; 8],
    pub(crate) fr: [Word; 16],
    pub(crate) xf: [Word; 16],
    /// The instruction that is running, or between instructions the next.
    pub(crate) pc: u32,
    pub(crate) t: Word,
    /// Without T.
    pub(crate) sr: u32,
    pub(crate) fpscr: u32,
    pub(crate) fpul: Word,
    pub(crate) mach: Word,
    pub(crate) macl: Word,
    pub(crate) pr: Word,
    pub(crate) gbr: Word,
    pub(crate) vbr: Word,
    pub(crate) ssr: Word,
    pub(crate) spc: Word,
    pub(crate) sgr: Word,
    pub(crate) dbr: Word,
}

impl Registers {
    pub(crate) fn garbage(seed: u32) -> Registers {
        let mut index = !0;
        let mut next = || {
            index -= 1;
            Word::garbage(seed, index)
        };
        Registers {
            r: std::array::from_fn(|_| next()),
            bank: std::array::from_fn(|_| next()),
            fr: std::array::from_fn(|_| next()),
            xf: std::array::from_fn(|_| next()),
            pc: 0,
            t: next().map(|bits| bits & 1),
            sr: sr::MD,
            fpscr: 0,
            fpul: next(),
            mach: next(),
            macl: next(),
            pr: next(),
            gbr: next(),
            vbr: next(),
            ssr: next(),
            spc: next(),
            sgr: next(),
            dbr: next(),
        }
    }

    pub(crate) fn is_privileged(&self) -> bool {
        self.sr & sr::MD != 0
    }

    pub(super) fn mode(&self) -> Mode {
        Mode { pr: self.fpscr & fpscr::PR != 0, sz: self.fpscr & fpscr::SZ != 0 }
    }

    pub(crate) fn status(&self) -> Word {
        Word { value: self.sr | self.t.value, undefined: self.t.undefined }
    }

    pub(super) fn set_status(&mut self, status: Word) {
        let uses_bank_1 = |sr: u32| sr & (sr::MD | sr::RB) == sr::MD | sr::RB;
        if uses_bank_1(self.sr) != uses_bank_1(status.value) {
            self.r[..8].swap_with_slice(&mut self.bank);
        }
        self.sr = status.value & sr::STORED;
        self.t = status.map(|bits| bits & 1);
    }

    pub(super) fn set_fpscr(&mut self, value: u32) {
        if (self.fpscr ^ value) & fpscr::FR != 0 {
            std::mem::swap(&mut self.fr, &mut self.xf);
        }
        self.fpscr = value & fpscr::STORED;
    }
}
