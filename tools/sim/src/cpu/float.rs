//! The FPU's instructions.

use dc_sh4::Op;

use super::exception::{Exception, Fault};
use super::ieee::{Unit, cause};
use super::registers::fpscr;
use crate::Machine;
use crate::word::Word;

impl Machine {
    /// The size in bytes of what `fmov` moves.
    #[inline(always)]
    pub(super) fn move_size(&self) -> i32 {
        if self.cpu.fpscr & fpscr::SZ == 0 { 4 } else { 8 }
    }

    /// An even number names a pair of the front bank, and an odd one of the back.
    pub(super) fn pair(&mut self, number: usize) -> &mut [Word; 2] {
        let bank = if number.is_multiple_of(2) { &mut self.cpu.fr } else { &mut self.cpu.xf };
        &mut bank.as_chunks_mut().0[number / 2]
    }

    #[inline(always)]
    pub(super) fn load_float(&mut self, n: usize, address: Word) -> Result<(), Fault> {
        if self.move_size() == 4 {
            self.cpu.fr[n] = self.load::<4>(address)?;
        } else {
            *self.pair(n) = self.load_pair(address)?;
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn store_float(&mut self, address: Word, m: usize) -> Result<(), Fault> {
        if self.move_size() == 4 {
            self.store::<4>(address, self.cpu.fr[m])
        } else {
            let pair = *self.pair(m);
            self.store_pair(address, pair)
        }
    }

    /// The bits of a single or a double, and whether any are undefined.
    #[inline(always)]
    fn float<const DOUBLE: bool>(&self, number: usize) -> (u64, u32) {
        let low = self.cpu.fr[(number | usize::from(DOUBLE)) % 16];
        let high = if DOUBLE { self.cpu.fr[number & 14] } else { Word::new(0) };
        (u64::from(high.value) << 32 | u64::from(low.value), high.undefined | low.undefined)
    }

    #[inline(always)]
    fn set_float<const DOUBLE: bool>(&mut self, number: usize, bits: u64, undefined: u32) {
        self.cpu.fr[(number | usize::from(DOUBLE)) % 16] = Word::derived(bits as u32, undefined);
        if DOUBLE {
            self.cpu.fr[number & 14] = Word::derived((bits >> 32) as u32, undefined);
        }
    }

    /// Records an instruction's causes in FPSCR, and faults if one is enabled.
    #[inline(always)]
    fn conclude(&mut self, causes: u32) -> Result<(), Fault> {
        let causes = if causes & cause::ERROR != 0 { cause::ERROR } else { causes };
        self.cpu.fpscr = self.cpu.fpscr & !fpscr::CAUSES
            | causes << fpscr::CAUSE_SHIFT
            | (causes & !cause::ERROR) << fpscr::FLAG_SHIFT;
        if causes & (self.cpu.fpscr >> fpscr::ENABLE_SHIFT | cause::ERROR) != 0 {
            return Err(self.raise(Exception::Fpu));
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn scalar_arithmetic(&mut self, op: Op, n: usize, m: usize) -> Result<(), Fault> {
        if self.cpu.fpscr & fpscr::PR == 0 { self.scalar::<false>(op, n, m) } else { self.scalar::<true>(op, n, m) }
    }

    #[inline(never)]
    fn scalar<const DOUBLE: bool>(&mut self, op: Op, n: usize, m: usize) -> Result<(), Fault> {
        let mut unit = Unit::<DOUBLE>::new(self.cpu.fpscr);
        let ((a, a_undefined), (b, b_undefined)) = (self.float::<DOUBLE>(n), self.float::<DOUBLE>(m));
        let undefined = a_undefined | b_undefined;
        let (result, undefined) = match op {
            Op::Float => (f64::from(self.cpu.fpul.value as i32).into(), self.cpu.fpul.undefined),
            Op::Fsqrt => {
                let a = unit.input(a);
                (unit.root(a), a_undefined)
            }
            Op::Ftrc => {
                let value = unit.tolerant_input(b);
                let integer = unit.truncate(value);
                self.conclude(unit.causes)?;
                self.cpu.fpul = Word::derived(integer, b_undefined);
                return Ok(());
            }
            Op::FcmpEq | Op::FcmpGt => {
                let (a, b) = (unit.tolerant_input(a), unit.tolerant_input(b));
                let is_invalid = op == Op::FcmpGt && a.partial_cmp(&b).is_none();
                self.conclude(unit.causes | (u32::from(is_invalid) * cause::INVALID))?;
                self.cpu.t = Word::flag(if op == Op::FcmpGt { a > b } else { a == b }, undefined != 0);
                return Ok(());
            }
            _ => {
                let (a, b) = (unit.input(a), unit.input(b));
                let result = match op {
                    Op::Fadd => unit.sum(a, b),
                    Op::Fsub => unit.sum(a, -b),
                    Op::Fmul => unit.product(a, b),
                    _ => unit.quotient(a, b),
                };
                (result, undefined)
            }
        };
        let bits = unit.round(result);
        self.conclude(unit.causes)?;
        self.set_float::<DOUBLE>(n, bits, undefined);
        Ok(())
    }

    /// The instructions that have one precision. A console only approximates the last four; here
    /// they are worked out in double precision and rounded.
    #[inline(never)]
    pub(super) fn special_arithmetic(&mut self, op: Op, n: usize, m: usize) -> Result<(), Fault> {
        let mut unit = Unit::<false>::new(self.cpu.fpscr);
        let mut undefined = 0;
        let mut input = |word: &Word| {
            undefined |= word.undefined;
            unit.input(word.value.into())
        };
        let fr = &self.cpu.fr;
        let vector = |number: usize| fr.as_chunks::<4>().0[number / 4].each_ref();
        let dot = |a: [f64; 4], b: [f64; 4]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
        let (destination, result) = match op {
            Op::Fcnvsd => {
                let value = input(&self.cpu.fpul);
                let mut unit = unit.convert::<true>();
                let bits = unit.round(value.into());
                self.conclude(unit.causes)?;
                self.set_float::<true>(n, bits, undefined);
                return Ok(());
            }
            Op::Fcnvds => {
                let (bits, undefined) = self.float::<true>(m);
                let mut unit = unit.convert::<true>();
                let value = unit.input(bits);
                let mut unit = unit.convert::<false>();
                let bits = unit.round(value.into());
                self.conclude(unit.causes)?;
                self.cpu.fpul = Word::derived(bits as u32, undefined);
                return Ok(());
            }
            Op::Fmac => {
                let (product, addend) = (input(&fr[0]) * input(&fr[m]), input(&fr[n]));
                (n, unit.sum(product, addend))
            }
            Op::Fipr => (n | 3, dot(vector(m).map(&mut input), vector(n).map(&mut input)).into()),
            Op::Fsrra => {
                let root = input(&fr[n]).sqrt();
                (n, unit.quotient(1.0, root))
            }
            Op::Ftrv => {
                let (vector, matrix) = (vector(n).map(&mut input), self.cpu.xf.each_ref().map(&mut input));
                let results = [0, 1, 2, 3]
                    .map(|row| unit.round(dot([0, 4, 8, 12].map(|column| matrix[column + row]), vector).into()));
                self.conclude(unit.causes)?;
                for (row, bits) in results.into_iter().enumerate() {
                    self.set_float::<false>(n + row, bits, undefined);
                }
                return Ok(());
            }
            _ => {
                let angle = self.cpu.fpul.part(0, 2);
                *self.pair(n) =
                    [0, 0x4000].map(|phase| Word::derived(sine(angle.value + phase).to_bits(), angle.undefined));
                return Ok(());
            }
        };
        let bits = unit.round(result);
        self.conclude(unit.causes)?;
        self.set_float::<false>(destination, bits, undefined);
        Ok(())
    }
}

/// The sine of an angle in 65,536ths of a turn, exact at the quarter turns.
fn sine(angle: u32) -> f32 {
    let within_half = angle % 0x8000;
    let from_zero = within_half.min(0x8000 - within_half);
    let magnitude = (f64::from(from_zero) * (std::f64::consts::PI / 32768.0)).sin() as f32;
    if angle & 0x8000 == 0 { magnitude } else { 0.0 - magnitude }
}
