//! Addresses, loads, stores and block copies. No access is wider than its stated alignment allows.

use super::{Legaliser, class_of, scalars, word_count};
use crate::abi::STACK_ALIGN;
use crate::error::Result;
use crate::lir::{Area, Class, Local, Memory, Op, Value, Words};
use crate::llvm::{self, Access, Call, Operand, Type};

/// A block copy or fill that takes more accesses than this calls the routine instead.
const MAX_INLINE_ACCESSES: usize = 8;

/// Covers `size` bytes at `start` with the widest accesses that `align` allows, as offsets and sizes.
fn pieces(start: u32, size: u32, align: u32) -> impl Iterator<Item = (u32, u32)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let at = done;
        let bytes =
            [4, 2, 1].into_iter().find(|&bytes| bytes <= align.min(size - at) && (start + at).is_multiple_of(bytes))?;
        done += bytes;
        Some((at, bytes))
    })
}

impl Legaliser<'_> {
    pub(super) fn offset(&mut self, base: &Operand, offset: i32, indices: &[(Operand, u32)]) -> Result<Value> {
        let mut address = self.word(base)?;
        // A constant base absorbs the offset; otherwise it goes last, where a load or store can absorb it.
        let early = if self.build.function[address].op.is_constant() { offset } else { 0 };
        address = self.build.immediate(Op::Add, address, early as u32);
        for (index, stride) in indices {
            let words = self.words(index)?;
            let index = self.resize(&words, index.ty.bits(), 32, true)[0];
            let scaled = self.build.immediate(Op::Mul, index, *stride);
            address = self.build.binary(Op::Add, address, scaled);
        }
        Ok(self.build.immediate(Op::Add, address, (offset - early) as u32))
    }

    pub(super) fn alloca(&mut self, size: u32, align: u32) -> Value {
        // An over-aligned local is found inside a larger one, which spares such functions a frame pointer.
        let slack = align.saturating_sub(STACK_ALIGN);
        let locals = &mut self.build.function.locals;
        locals.push(Local { size: size.saturating_add(slack), align: align.clamp(4, STACK_ALIGN) });
        let area = Area::Local(locals.len() - 1);
        let address = self.build.leaf(Op::Stack(area, slack as i32));
        if slack == 0 { address } else { self.build.immediate(Op::And, address, align.wrapping_neg()) }
    }

    pub(super) fn shared_alloca(&mut self, group: llvm::Local, size: u32, align: u32) -> Value {
        let address = self.shared.get(&group).copied().unwrap_or_else(|| self.alloca(size, align));
        self.shared.insert(group, address);
        if let Op::Stack(Area::Local(index), _) = self.build.function[address].op {
            let local = &mut self.build.function.locals[index];
            *local = Local { size: local.size.max(size), align: local.align.max(align) };
        }
        address
    }

    /// Every local is aligned to a word, whatever the IR knows.
    fn alignment(&self, address: Value, stated: u32) -> u32 {
        match self.build.function[address].op {
            Op::Stack(_, offset) => stated.max(1 << offset.trailing_zeros().min(2)),
            _ => stated.max(1),
        }
    }

    pub(super) fn load_piece(
        &mut self,
        address: Value,
        offset: u32,
        bytes: u32,
        class: Class,
        volatile: bool,
    ) -> Value {
        self.build.effect(Op::Load(Memory { bytes, offset: offset as i32, volatile }), &[address], class)
    }

    pub(super) fn store_piece(&mut self, address: Value, offset: u32, bytes: u32, value: Value, volatile: bool) {
        let node = &self.build.function[value];
        let value = match node.op {
            // Either class of register can store a word, so take it where it already is.
            Op::Transfer if bytes == 4 => node.arguments[0],
            Op::FloatConst(bits) => self.build.int(bits),
            Op::Const(_) => self.build.extend(value, 8 * bytes, true),
            _ => self.build.without_extension(value, 8 * bytes),
        };
        self.build.effect(Op::Store(Memory { bytes, offset: offset as i32, volatile }), &[address, value], Class::Int);
    }

    pub(super) fn load(&mut self, ty: &Type, address: Value, access: Access) -> Result<Words> {
        let align = self.alignment(address, access.align);
        let mut all = Words::new();
        for (start, scalar) in scalars(ty)? {
            let mut words = Words::new();
            for index in 0..word_count(scalar.bits()) as u32 {
                let (start, size) = (start + 4 * index, (scalar.bits().div_ceil(8) - 4 * index).min(4));
                let mut word = self.build.int(0);
                for (at, bytes) in pieces(start, size, align) {
                    let class = if bytes == 4 { class_of(scalar) } else { Class::Int };
                    let mut piece = self.load_piece(address, start + at, bytes, class, access.volatile);
                    if at + bytes < size {
                        piece = self.build.extend(piece, 8 * bytes, false);
                    }
                    let placed = self.build.immediate(Op::Shl, piece, 8 * at);
                    word = self.build.binary(Op::Or, word, placed);
                }
                words.push(self.build.transfer(word, class_of(scalar)));
            }
            all.extend(self.tidy(words, scalar.bits()));
        }
        Ok(all)
    }

    pub(super) fn store(&mut self, ty: &Type, mut words: &[Value], address: Value, access: Access) -> Result<()> {
        let align = self.alignment(address, access.align);
        for (start, scalar) in scalars(ty)? {
            let (bits, own);
            bits = scalar.bits();
            (own, words) = words.split_at(word_count(bits));
            let own = if bits % 8 == 0 { own.into() } else { self.extend(own, bits, false) };
            for (index, word) in (0..).zip(own) {
                let (start, size) = (start + 4 * index, (bits.div_ceil(8) - 4 * index).min(4));
                for (at, bytes) in pieces(start, size, align) {
                    let whole = if bytes == 4 { word } else { self.build.transfer(word, Class::Int) };
                    let piece = self.build.immediate(Op::Shr, whole, 8 * at);
                    self.store_piece(address, start + at, bytes, piece, access.volatile);
                }
            }
        }
        Ok(())
    }

    /// `routine` is `memcpy`, `memmove` or `memset`.
    pub(super) fn block_operation(&mut self, routine: &str, call: &Call, arguments: &[Words]) -> Result<Words> {
        let [target, source, length, volatile] = std::array::from_fn(|index| arguments[index][0]);
        let fills = routine == "memset";
        let mut align = self.alignment(target, call.arguments[0].1.align);
        if !fills {
            align = align.min(self.alignment(source, call.arguments[1].1.align));
        }
        let volatile = self.build.function.constant(volatile) != Some(0);
        let plan = self.build.function.constant(length).map(|length| pieces(0, length, align));
        let plan = plan.map(|plan| plan.take(MAX_INLINE_ACCESSES + 1).collect::<Vec<_>>());
        let Some(plan) = plan.filter(|plan| plan.len() <= MAX_INLINE_ACCESSES) else {
            return self.library_call(routine, &[target, source, length], &Type::Void);
        };
        // Loads go in batches to hide their latency: all at once where the two ranges may overlap.
        for batch in plan.chunks(if routine == "memmove" { MAX_INLINE_ACCESSES } else { 3 }) {
            let fetch = |&(at, bytes): &(u32, u32)| match fills {
                true => self.repeat_byte(source, bytes),
                false => self.load_piece(source, at, bytes, Class::Int, volatile),
            };
            let values: Words = batch.iter().map(fetch).collect();
            for (&(at, bytes), value) in batch.iter().zip(values) {
                self.store_piece(target, at, bytes, value, volatile);
            }
        }
        Ok(Words::new())
    }

    fn repeat_byte(&mut self, byte: Value, count: u32) -> Value {
        let byte = self.build.extend(byte, 8, false);
        self.build.immediate(Op::Mul, byte, 0x0101_0101 >> (32 - 8 * count))
    }
}
