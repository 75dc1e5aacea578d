//! What each instruction does, the FPU's arithmetic aside.

use dc_sh4::Op;

use super::decode::Decoded;
use super::exception::{Exception, Fault};
use super::registers::{fpscr, sr};
use crate::Machine;
use crate::memory::LineOperation;
use crate::word::Word;

pub(super) enum Flow {
    Next,
    Jump(u32),
    /// A delay slot follows, and then the target if the branch is taken.
    Delayed(Option<u32>),
}

impl Machine {
    /// Changes no register if the instruction faults.
    #[inline(always)]
    pub(super) fn execute(&mut self, inst: &Decoded) -> Result<Flow, Fault> {
        let (n, m) = (usize::from(inst.n % 16), usize::from(inst.m % 16));
        let (rn, rm) = (self.cpu.r[n], self.cpu.r[m]);
        let imm = Word::new(inst.imm as u32);
        // Garbage cancels against itself, as in `xor r0,r0`.
        let cancelled = |word: Word| if n == m { Word::new(word.value) } else { word };

        macro_rules! load_increment {
            ($size:literal, $($register:tt)+) => {{
                let value = self.load::<$size>(rm)?;
                self.cpu.r[m] = rm.offset($size);
                self.cpu.$($register)+ = value;
            }};
        }
        macro_rules! store_decrement {
            ($size:literal, $value:expr) => {{
                self.store::<$size>(rn.offset(-$size), $value)?;
                self.cpu.r[n] = rn.offset(-$size);
            }};
        }
        macro_rules! shift_out {
            ($bit:literal, $result:expr) => {
                (self.cpu.r[n], self.cpu.t) = ($result, rn.map(|bits| bits >> $bit & 1))
            };
        }

        match inst.op {
            Op::Mov => self.cpu.r[n] = rm,
            Op::MovImm => self.cpu.r[n] = imm,
            Op::Mova => self.cpu.r[0] = Word::new(self.near(inst) & !3),
            Op::Movt => self.cpu.r[n] = self.cpu.t,
            Op::SwapB => self.cpu.r[n] = rm.map(|b| b & !0xFFFF | u32::from((b as u16).swap_bytes())),
            Op::SwapW => self.cpu.r[n] = rm.map(|bits| bits.rotate_left(16)),
            Op::Xtrct => self.cpu.r[n] = rm.zip(rn, |high, low| high << 16 | low >> 16),
            Op::ExtuB => self.cpu.r[n] = rm.part(0, 1),
            Op::ExtuW => self.cpu.r[n] = rm.part(0, 2),
            Op::ExtsB => self.cpu.r[n] = rm.sign_extended(1),
            Op::ExtsW => self.cpu.r[n] = rm.sign_extended(2),

            Op::LoadWPc => self.cpu.r[n] = self.load::<2>(Word::new(self.near(inst)))?,
            Op::LoadLPc => self.cpu.r[n] = self.load::<4>(Word::new(self.near(inst) & !3))?,
            Op::LoadB => self.cpu.r[n] = self.load::<1>(rm)?,
            Op::LoadW => self.cpu.r[n] = self.load::<2>(rm)?,
            Op::LoadL | Op::LoadLDisp => self.cpu.r[n] = self.load::<4>(rm + imm)?,
            Op::LoadBInc => load_increment!(1, r[n]),
            Op::LoadWInc => load_increment!(2, r[n]),
            Op::LoadLInc => load_increment!(4, r[n]),
            Op::LoadBDisp => self.cpu.r[0] = self.load::<1>(rm + imm)?,
            Op::LoadWDisp => self.cpu.r[0] = self.load::<2>(rm + imm)?,
            Op::LoadBR0 => self.cpu.r[n] = self.load::<1>(rm + self.cpu.r[0])?,
            Op::LoadWR0 => self.cpu.r[n] = self.load::<2>(rm + self.cpu.r[0])?,
            Op::LoadLR0 => self.cpu.r[n] = self.load::<4>(rm + self.cpu.r[0])?,
            Op::LoadBGbr => self.cpu.r[0] = self.load::<1>(self.cpu.gbr + imm)?,
            Op::LoadWGbr => self.cpu.r[0] = self.load::<2>(self.cpu.gbr + imm)?,
            Op::LoadLGbr => self.cpu.r[0] = self.load::<4>(self.cpu.gbr + imm)?,

            Op::StoreB => self.store::<1>(rn, rm)?,
            Op::StoreW => self.store::<2>(rn, rm)?,
            Op::StoreL | Op::StoreLDisp => self.store::<4>(rn + imm, rm)?,
            Op::StoreBDec => store_decrement!(1, rm),
            Op::StoreWDec => store_decrement!(2, rm),
            Op::StoreLDec => store_decrement!(4, rm),
            Op::StoreBDisp => self.store::<1>(rn + imm, self.cpu.r[0])?,
            Op::StoreWDisp => self.store::<2>(rn + imm, self.cpu.r[0])?,
            Op::StoreBR0 => self.store::<1>(rn + self.cpu.r[0], rm)?,
            Op::StoreWR0 => self.store::<2>(rn + self.cpu.r[0], rm)?,
            Op::StoreLR0 => self.store::<4>(rn + self.cpu.r[0], rm)?,
            Op::StoreBGbr => self.store::<1>(self.cpu.gbr + imm, self.cpu.r[0])?,
            Op::StoreWGbr => self.store::<2>(self.cpu.gbr + imm, self.cpu.r[0])?,
            Op::StoreLGbr => self.store::<4>(self.cpu.gbr + imm, self.cpu.r[0])?,

            Op::Movca => self.allocate_and_store(rn, self.cpu.r[0])?,
            Op::Pref => self.prefetch(rn)?,
            Op::Ocbi => self.operate_on_line(rn, LineOperation::Invalidate)?,
            Op::Ocbp => self.operate_on_line(rn, LineOperation::Purge)?,
            Op::Ocbwb => self.operate_on_line(rn, LineOperation::WriteBack)?,

            Op::Add => self.cpu.r[n] = rn + rm,
            Op::AddImm => self.cpu.r[n] = rn + imm,
            Op::Sub => self.cpu.r[n] = cancelled(rn - rm),
            Op::Neg => self.cpu.r[n] = Word::new(0) - rm,
            Op::Addc => (self.cpu.r[n], self.cpu.t) = add_with_carry(rn, rm, self.cpu.t),
            Op::Subc => (self.cpu.r[n], self.cpu.t) = subtract_with_borrow(cancelled(rn), cancelled(rm), self.cpu.t),
            Op::Negc => (self.cpu.r[n], self.cpu.t) = subtract_with_borrow(Word::new(0), rm, self.cpu.t),
            Op::Addv | Op::Subv => {
                let (a, b) = (rn.value as i32, rm.value as i32);
                let (value, overflow) = if inst.op == Op::Addv { a.overflowing_add(b) } else { a.overflowing_sub(b) };
                self.cpu.r[n] = Word::carried(value as u32, rn.undefined | rm.undefined);
                self.cpu.t = Word::flag(overflow, rn.undefined | rm.undefined != 0);
            }
            Op::Dt => (self.cpu.r[n], self.cpu.t) = (rn.offset(-1), (rn ^ Word::new(1)).is_zero()),
            Op::Div0s => {
                self.set_division_bits(rm.value >> 31 != 0, rn.value >> 31 != 0);
                self.cpu.t = (rn ^ rm).map(|bits| bits >> 31);
            }
            Op::Div0u => {
                self.set_division_bits(false, false);
                self.cpu.t = Word::new(0);
            }
            Op::Div1 => self.division_step(n, rm),
            Op::MulL => self.cpu.macl = multiply(rn, rm),
            Op::MulsW => self.cpu.macl = multiply(rn.sign_extended(2), rm.sign_extended(2)),
            Op::MuluW => self.cpu.macl = multiply(rn.part(0, 2), rm.part(0, 2)),
            Op::Dmuls | Op::Dmulu => {
                let widen = |w: Word| if inst.op == Op::Dmuls { w.value as i32 as u64 } else { w.value.into() };
                let high = widen(rn).wrapping_mul(widen(rm)) >> 32;
                self.cpu.mach = Word::derived(high as u32, rn.undefined | rm.undefined);
                self.cpu.macl = multiply(rn, rm);
            }
            Op::MacL => self.multiply_accumulate::<4>(n, m)?,
            Op::MacW => self.multiply_accumulate::<2>(n, m)?,

            Op::CmpEqImm => self.cpu.t = (self.cpu.r[0] ^ imm).is_zero(),
            Op::CmpEq => self.cpu.t = cancelled(rn ^ rm).is_zero(),
            Op::CmpHi => self.cpu.t = rn.is_above(rm),
            Op::CmpHs => self.cpu.t = rm.is_above(rn).inverted_flag(),
            Op::CmpGt => self.cpu.t = rn.is_greater(rm),
            Op::CmpGe => self.cpu.t = rm.is_greater(rn).inverted_flag(),
            Op::CmpPl => self.cpu.t = rn.is_greater(Word::new(0)),
            Op::CmpPz => self.cpu.t = (!rn).map(|bits| bits >> 31),
            Op::CmpStr => {
                self.cpu.t = (0..4).fold(Word::new(0), |t, byte| t | (rn ^ rm).part(byte, 1).is_zero());
            }
            Op::Tst => self.cpu.t = (rn & rm).is_zero(),
            Op::TstImm => self.cpu.t = (self.cpu.r[0] & imm).is_zero(),
            Op::TstB => self.cpu.t = (self.load::<1>(self.cpu.gbr + self.cpu.r[0])? & imm).is_zero(),

            Op::And => self.cpu.r[n] = rn & rm,
            Op::Or => self.cpu.r[n] = rn | rm,
            Op::Xor => self.cpu.r[n] = cancelled(rn ^ rm),
            Op::Not => self.cpu.r[n] = !rm,
            Op::AndImm => self.cpu.r[0] = self.cpu.r[0] & imm,
            Op::OrImm => self.cpu.r[0] = self.cpu.r[0] | imm,
            Op::XorImm => self.cpu.r[0] = self.cpu.r[0] ^ imm,
            Op::AndB | Op::OrB | Op::XorB => {
                let address = self.cpu.gbr + self.cpu.r[0];
                let old = self.load::<1>(address)?;
                let new = match inst.op {
                    Op::AndB => old & imm,
                    Op::OrB => old | imm,
                    _ => old ^ imm,
                };
                self.store::<1>(address, new)?;
            }
            Op::Tas => self.cpu.t = self.test_and_set(rn)?.is_zero(),

            Op::Shll | Op::Shal => shift_out!(31, rn.map(|bits| bits << 1)),
            Op::Shlr => shift_out!(0, rn.map(|bits| bits >> 1)),
            Op::Shar => shift_out!(0, rn.map(|bits| (bits as i32 >> 1) as u32)),
            Op::Rotl => shift_out!(31, rn.map(|bits| bits.rotate_left(1))),
            Op::Rotr => shift_out!(0, rn.map(|bits| bits.rotate_right(1))),
            Op::Rotcl => shift_out!(31, rn.zip(self.cpu.t, |bits, t| bits << 1 | t)),
            Op::Rotcr => shift_out!(0, rn.zip(self.cpu.t, |bits, t| bits >> 1 | t << 31)),
            Op::Shll2 => self.cpu.r[n] = rn.map(|bits| bits << 2),
            Op::Shlr2 => self.cpu.r[n] = rn.map(|bits| bits >> 2),
            Op::Shll8 => self.cpu.r[n] = rn.map(|bits| bits << 8),
            Op::Shlr8 => self.cpu.r[n] = rn.map(|bits| bits >> 8),
            Op::Shll16 => self.cpu.r[n] = rn.map(|bits| bits << 16),
            Op::Shlr16 => self.cpu.r[n] = rn.map(|bits| bits >> 16),
            Op::Shad => self.cpu.r[n] = shift(rn, rm, |bits| bits as i32 as u64),
            Op::Shld => self.cpu.r[n] = shift(rn, rm, u64::from),

            Op::Bt if self.condition(self.near(inst), false) => return Ok(Flow::Jump(self.near(inst))),
            Op::Bf if !self.condition(self.near(inst), false) => return Ok(Flow::Jump(self.near(inst))),
            Op::Bt | Op::Bf => {}
            Op::BtS => return Ok(Flow::Delayed(self.condition(self.near(inst), true).then_some(self.near(inst)))),
            Op::BfS => return Ok(Flow::Delayed((!self.condition(self.near(inst), true)).then_some(self.near(inst)))),
            Op::Bra => return Ok(Flow::Delayed(Some(self.near(inst)))),
            Op::Bsr => return Ok(self.call(Word::new(self.near(inst)))),
            Op::Braf => return Ok(self.jump(self.far(rn))),
            Op::Bsrf => return Ok(self.call(self.far(rn))),
            Op::Jmp => return Ok(self.jump(rn)),
            Op::Jsr => return Ok(self.call(rn)),
            Op::Rts => return Ok(self.jump(self.cpu.pr)),
            Op::Rte => {
                let flow = self.jump(self.cpu.spc);
                self.begin_return();
                return Ok(flow);
            }
            Op::Trapa => {
                self.onchip.tra = imm.value << 2;
                return Err(self.raise(Exception::Trap));
            }

            Op::Nop => {}
            Op::Clrt => self.cpu.t = Word::new(0),
            Op::Sett => self.cpu.t = Word::new(1),
            Op::Clrs => self.cpu.sr &= !sr::S,
            Op::Sets => self.cpu.sr |= sr::S,
            Op::Clrmac => (self.cpu.mach, self.cpu.macl) = Default::default(),
            Op::Sleep => {
                self.is_asleep = true;
                self.attend();
            }
            Op::Ldtlb => self.mmu.load_entry(),

            Op::LdcSr => self.load_status(rm),
            Op::LdcGbr => self.cpu.gbr = rm,
            Op::LdcVbr => self.cpu.vbr = rm,
            Op::LdcSsr => self.cpu.ssr = rm,
            Op::LdcSpc => self.cpu.spc = rm,
            Op::LdcDbr => self.cpu.dbr = rm,
            Op::LdcBank => self.cpu.bank[n % 8] = rm,
            Op::LdsMach => self.cpu.mach = rm,
            Op::LdsMacl => self.cpu.macl = rm,
            Op::LdsPr => self.cpu.pr = rm,
            Op::LdsFpul => self.cpu.fpul = rm,
            Op::LdsFpscr => self.load_fpscr(rm),
            Op::LdcSrInc | Op::LdsFpscrInc => {
                let value = self.load::<4>(rm)?;
                self.cpu.r[m] = rm.offset(4);
                if inst.op == Op::LdcSrInc { self.load_status(value) } else { self.load_fpscr(value) }
            }
            Op::LdcGbrInc => load_increment!(4, gbr),
            Op::LdcVbrInc => load_increment!(4, vbr),
            Op::LdcSsrInc => load_increment!(4, ssr),
            Op::LdcSpcInc => load_increment!(4, spc),
            Op::LdcDbrInc => load_increment!(4, dbr),
            Op::LdcBankInc => load_increment!(4, bank[n % 8]),
            Op::LdsMachInc => load_increment!(4, mach),
            Op::LdsMaclInc => load_increment!(4, macl),
            Op::LdsPrInc => load_increment!(4, pr),
            Op::LdsFpulInc => load_increment!(4, fpul),

            Op::StcSr => self.cpu.r[n] = self.cpu.status(),
            Op::StcGbr => self.cpu.r[n] = self.cpu.gbr,
            Op::StcVbr => self.cpu.r[n] = self.cpu.vbr,
            Op::StcSsr => self.cpu.r[n] = self.cpu.ssr,
            Op::StcSpc => self.cpu.r[n] = self.cpu.spc,
            Op::StcSgr => self.cpu.r[n] = self.cpu.sgr,
            Op::StcDbr => self.cpu.r[n] = self.cpu.dbr,
            Op::StcBank => self.cpu.r[n] = self.cpu.bank[m % 8],
            Op::StsMach => self.cpu.r[n] = self.cpu.mach,
            Op::StsMacl => self.cpu.r[n] = self.cpu.macl,
            Op::StsPr => self.cpu.r[n] = self.cpu.pr,
            Op::StsFpul => self.cpu.r[n] = self.cpu.fpul,
            Op::StsFpscr => self.cpu.r[n] = Word::new(self.cpu.fpscr),
            Op::StcSrDec => store_decrement!(4, self.cpu.status()),
            Op::StcGbrDec => store_decrement!(4, self.cpu.gbr),
            Op::StcVbrDec => store_decrement!(4, self.cpu.vbr),
            Op::StcSsrDec => store_decrement!(4, self.cpu.ssr),
            Op::StcSpcDec => store_decrement!(4, self.cpu.spc),
            Op::StcSgrDec => store_decrement!(4, self.cpu.sgr),
            Op::StcDbrDec => store_decrement!(4, self.cpu.dbr),
            Op::StcBankDec => store_decrement!(4, self.cpu.bank[m % 8]),
            Op::StsMachDec => store_decrement!(4, self.cpu.mach),
            Op::StsMaclDec => store_decrement!(4, self.cpu.macl),
            Op::StsPrDec => store_decrement!(4, self.cpu.pr),
            Op::StsFpulDec => store_decrement!(4, self.cpu.fpul),
            Op::StsFpscrDec => store_decrement!(4, Word::new(self.cpu.fpscr)),

            Op::Fmov if self.move_size() == 4 => self.cpu.fr[n] = self.cpu.fr[m],
            Op::Fmov => *self.pair(n) = *self.pair(m),
            Op::Fload => self.load_float(n, rm)?,
            Op::FloadR0 => self.load_float(n, rm + self.cpu.r[0])?,
            Op::FloadInc => {
                self.load_float(n, rm)?;
                self.cpu.r[m] = rm.offset(self.move_size());
            }
            Op::Fstore => self.store_float(rn, m)?,
            Op::FstoreR0 => self.store_float(rn + self.cpu.r[0], m)?,
            Op::FstoreDec => {
                let address = rn.offset(-self.move_size());
                self.store_float(address, m)?;
                self.cpu.r[n] = address;
            }
            Op::Fldi0 => self.cpu.fr[n] = Word::new(0),
            Op::Fldi1 => self.cpu.fr[n] = Word::new(1_f32.to_bits()),
            Op::Flds => self.cpu.fpul = self.cpu.fr[m],
            Op::Fsts => self.cpu.fr[n] = self.cpu.fpul,
            Op::Fabs => self.cpu.fr[n] = self.cpu.fr[n].map(|bits| bits << 1 >> 1),
            Op::Fneg => self.cpu.fr[n].value ^= 1 << 31,
            Op::Fschg | Op::Frchg => {
                let bit = if inst.op == Op::Fschg { fpscr::SZ } else { fpscr::FR };
                self.cpu.set_fpscr(self.cpu.fpscr ^ bit);
                self.decoder.set_mode(self.cpu.mode());
            }
            Op::Fadd | Op::Fsub | Op::Fmul | Op::Fdiv | Op::Fsqrt | Op::FcmpEq | Op::FcmpGt | Op::Float | Op::Ftrc => {
                self.scalar_arithmetic(inst.op, n, m)?;
            }
            Op::Fcnvsd | Op::Fcnvds | Op::Fmac | Op::Fipr | Op::Ftrv | Op::Fsca | Op::Fsrra => {
                self.special_arithmetic(inst.op, n, m)?;
            }
        }
        Ok(Flow::Next)
    }

    /// The address that a displacement leads to.
    #[inline(always)]
    fn near(&self, inst: &Decoded) -> u32 {
        self.cpu.pc.wrapping_add(4).wrapping_add_signed(inst.imm.into())
    }

    #[inline(always)]
    fn far(&self, distance: Word) -> Word {
        Word::new(self.cpu.pc.wrapping_add(4)) + distance
    }

    #[inline(always)]
    fn condition(&mut self, target: u32, is_delayed: bool) -> bool {
        if self.cpu.t.undefined != 0 {
            self.branch_on_garbage(target, is_delayed);
        }
        self.cpu.t.value != 0
    }

    #[inline(always)]
    fn jump(&mut self, target: Word) -> Flow {
        Flow::Delayed(Some(self.require_defined(target, "a branch's target")))
    }

    #[inline(always)]
    fn call(&mut self, target: Word) -> Flow {
        let flow = self.jump(target);
        self.cpu.pr = Word::new(self.cpu.pc.wrapping_add(4));
        flow
    }

    fn set_division_bits(&mut self, m: bool, q: bool) {
        self.cpu.sr = self.cpu.sr & !(sr::M | sr::Q) | (u32::from(m) * sr::M) | (u32::from(q) * sr::Q);
    }

    fn division_step(&mut self, n: usize, divisor: Word) {
        let (m, q) = (self.cpu.sr & sr::M != 0, self.cpu.sr & sr::Q != 0);
        let (old, t) = (self.cpu.r[n], self.cpu.t);
        let shifted = old.value << 1 | t.value;
        let (value, carry) =
            if q == m { shifted.overflowing_sub(divisor.value) } else { shifted.overflowing_add(divisor.value) };
        let q = (old.value >> 31 != 0) ^ carry ^ m;
        let undefined = old.undefined | divisor.undefined | t.undefined;
        self.set_division_bits(m, q);
        (self.cpu.r[n], self.cpu.t) = (Word::derived(value, undefined), Word::flag(q == m, undefined != 0));
    }

    #[inline(never)]
    fn multiply_accumulate<const SIZE: u32>(&mut self, n: usize, m: usize) -> Result<(), Fault> {
        let a = self.load::<SIZE>(self.cpu.r[n])?;
        let b = self.load::<SIZE>(self.cpu.r[m].offset(if n == m { SIZE as i32 } else { 0 }))?;
        let cpu = &mut self.cpu;
        for register in [n, m] {
            cpu.r[register] = cpu.r[register].offset(SIZE as i32);
        }
        let product = i64::from(a.value as i32) * i64::from(b.value as i32);
        let undefined = a.undefined | b.undefined | cpu.macl.undefined;
        let saturates = cpu.sr & sr::S != 0;
        if saturates && SIZE == 2 {
            let sum = i64::from(cpu.macl.value as i32) + product;
            let limited = sum.clamp(i32::MIN.into(), i32::MAX.into());
            cpu.macl = Word::derived(limited as u32, undefined);
            if limited != sum {
                cpu.mach = Word::derived(1, undefined);
            }
            return Ok(());
        }
        let old = (u64::from(cpu.mach.value) << 32 | u64::from(cpu.macl.value)) as i64;
        let sum = if saturates {
            old.saturating_add(product).clamp(-1 << 47, (1 << 47) - 1)
        } else {
            old.wrapping_add(product)
        };
        cpu.mach = Word::derived((sum >> 32) as u32, undefined | cpu.mach.undefined);
        cpu.macl = Word::derived(sum as u32, undefined);
        Ok(())
    }
}

fn add_with_carry(a: Word, b: Word, carry: Word) -> (Word, Word) {
    let carries = |a: u32, b: u32, carry: u32| (u64::from(a) + u64::from(b) + u64::from(carry)) >> 32 != 0;
    let least = |word: Word| word.value & !word.undefined;
    let most = |word: Word| word.value | word.undefined;
    let is_undefined = carries(least(a), least(b), least(carry)) != carries(most(a), most(b), most(carry));
    (a + b + carry, Word::flag(carries(a.value, b.value, carry.value), is_undefined))
}

fn subtract_with_borrow(a: Word, b: Word, borrow: Word) -> (Word, Word) {
    let (difference, carry) = add_with_carry(a, !b, borrow.inverted_flag());
    (difference, carry.inverted_flag())
}

fn multiply(a: Word, b: Word) -> Word {
    let is_zero = a == Word::new(0) || b == Word::new(0);
    Word::carried(a.value.wrapping_mul(b.value), if is_zero { 0 } else { a.undefined | b.undefined })
}

/// Shifts left, or right by 1 to 32 places if `amount` is negative.
#[inline(always)]
fn shift(word: Word, amount: Word, widen: impl Fn(u32) -> u64) -> Word {
    let places = amount.value % 32;
    let shifted =
        word.map(|bits| if amount.value >> 31 == 0 { bits << places } else { (widen(bits) >> (32 - places)) as u32 });
    if amount.undefined & 0x8000_001F == 0 { shifted } else { Word { undefined: !0, ..shifted } }
}
