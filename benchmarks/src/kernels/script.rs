//! Interprets the byte code of a register machine.

use crate::{Kernel, Random, checksum};

const LENGTH: usize = 400;
const REGISTERS: usize = 16;
const CALLS: u32 = 25;

#[derive(Clone, Copy)]
#[repr(u8)]
enum Op {
    Load,
    Add,
    Subtract,
    Multiply,
    Xor,
    Shift,
    Least,
    SkipIfLess,
    SkipIfEven,
    Return,
}

/// `c` is a register, a constant or a number of instructions, as `op` needs.
#[derive(Clone, Copy)]
#[repr(C)]
struct Instruction {
    op: Op,
    a: u8,
    b: u8,
    c: u8,
}

#[repr(C)]
pub struct State {
    registers: [i32; REGISTERS],
    code: [Instruction; LENGTH],
}

fn interpret(code: &[Instruction], registers: &mut [i32; REGISTERS]) {
    let mut next = 0;
    loop {
        let instruction = code[next];
        next += 1;
        let [a, b, c] = [instruction.a, instruction.b, instruction.c].map(usize::from);
        match instruction.op {
            Op::Load => registers[a] = (b << 8 | c) as i32,
            Op::Add => registers[a] = registers[b].wrapping_add(registers[c]),
            Op::Subtract => registers[a] = registers[b].wrapping_sub(registers[c]),
            Op::Multiply => registers[a] = registers[b].wrapping_mul(registers[c]),
            Op::Xor => registers[a] ^= registers[b],
            Op::Shift => registers[a] = registers[b] >> c,
            Op::Least => registers[a] = registers[b].min(registers[c]),
            Op::SkipIfLess if registers[a] < registers[b] => next += c % 4,
            Op::SkipIfEven if registers[a] % 2 == 0 => next += c % 4,
            Op::SkipIfLess | Op::SkipIfEven => {}
            Op::Return => return,
        }
    }
}

impl Kernel for State {
    fn new(random: &mut Random) -> Self {
        use Op::*;
        let ops = [Load, Add, Subtract, Multiply, Xor, Shift, Least, SkipIfLess, SkipIfEven];
        let registers = core::array::from_fn(|_| random.word() as i32);
        let mut code = [Instruction { op: Return, a: 0, b: 0, c: 0 }; LENGTH];
        for instruction in &mut code[..LENGTH - 4] {
            let op = ops[random.below(ops.len() as u32) as usize];
            let [a, b, c] = [(); 3].map(|()| random.below(REGISTERS as u32) as u8);
            *instruction = Instruction { op, a, b, c };
        }
        Self { registers, code }
    }

    #[inline(never)]
    fn run(&mut self) {
        let mut total = 0_i32;
        for call in 0..CALLS {
            self.registers[call as usize % REGISTERS] = total;
            interpret(&self.code, &mut self.registers);
            total = self.registers.iter().fold(total, |total, &value| total.wrapping_add(value));
        }
        self.registers[0] = total;
    }

    fn checksum(&self) -> u32 {
        checksum::of_words(self.registers.map(i32::cast_unsigned))
    }
}
