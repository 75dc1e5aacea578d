//! Atomics. With one processor, an operation is atomic if no interrupt can come in the middle of it.

use super::Legaliser;
use crate::error::{Result, refuse};
use crate::lir::{Assembly, Op, Value, Words};
use crate::llvm::{Access, Comparison, Operand, Type};

impl Legaliser<'_> {
    fn masked<T>(&mut self, body: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let state = self.library_call("__sh4_atomic_begin", &[], &Type::WORD)?;
        let result = body(self)?;
        self.library_call("__sh4_atomic_end", &state, &Type::Void)?;
        Ok(result)
    }

    /// Runs a load or store so that it is as atomic as `access` asks.
    pub(super) fn indivisibly<T>(
        &mut self,
        ty: &Type,
        access: Access,
        body: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if !access.atomic {
            return body(self);
        }
        if ty.size() > 4 {
            return self.masked(body);
        }
        self.fence();
        let result = body(self)?;
        self.fence();
        Ok(result)
    }

    /// Costs nothing, but keeps the scheduler from moving an access across.
    pub(super) fn fence(&mut self) -> Words {
        let blocks = &mut self.build.function.assembly;
        blocks.push(Assembly { volatile: true, touches_memory: true, ..Assembly::default() });
        let op = Op::Assembly(blocks.len() - 1);
        self.build.effect_with_results(op, &[], &[])
    }

    /// Replaces the value at `address` with the first thing that `change` gives, and gives the second.
    fn read_modify_write(
        &mut self,
        ty: &Type,
        address: Value,
        change: impl FnOnce(&mut Self, Words) -> Result<(Words, Words)>,
    ) -> Result<Words> {
        let access = Access { align: ty.align(), volatile: true, atomic: true };
        self.masked(|this| {
            let old = this.load(ty, address, access)?;
            let (new, result) = change(this, old)?;
            this.store(ty, &new, address, access)?;
            Ok(result)
        })
    }

    pub(super) fn atomic_update(&mut self, operation: &str, address: &Operand, value: &Operand) -> Result<Words> {
        let (address, given, bits) = (self.word(address)?, self.words(value)?, value.ty.bits());
        self.read_modify_write(&value.ty, address, |this, old| {
            let new = match operation {
                "xchg" => given,
                "add" => this.add(&old, &given),
                "sub" => this.subtract(&old, &given),
                "and" => this.bitwise(Op::And, &old, &given),
                "or" => this.bitwise(Op::Or, &old, &given),
                "xor" => this.bitwise(Op::Xor, &old, &given),
                "nand" => {
                    let (both, ones) = (this.bitwise(Op::And, &old, &given), this.constant(u128::MAX, bits));
                    this.bitwise(Op::Xor, &both, &ones)
                }
                "max" | "min" | "umax" | "umin" => {
                    this.extreme(operation.ends_with("max"), !operation.starts_with('u'), &old, &given, bits)
                }
                _ => refuse!("the atomic operation `{operation}` is not supported"),
            };
            Ok((new, old))
        })
    }

    pub(super) fn compare_exchange(&mut self, address: &Operand, expected: &Operand, new: &Operand) -> Result<Words> {
        let (address, wanted, replacement) = (self.word(address)?, self.words(expected)?, self.words(new)?);
        self.read_modify_write(&new.ty, address, |this, mut old| {
            let matches = this.compare(Comparison::Equal, &old, &wanted, new.ty.bits());
            let stored = this.select(matches, &replacement, &old);
            old.push(matches);
            Ok((stored, old))
        })
    }
}
